//! Limits hold while a command makes a suite that is far larger than its graph.

use mvm_tests::Folder;

use super::run;

/// Each floor needs a test of its own that climbs up to it.
fn tower() -> Folder {
    let model = "using Microsoft.Modeling;
        static class Tower {
            static int floor;
            [Rule] static void Climb() { Condition.IsTrue(floor >= 0 && floor < 4000); floor++; }
            [Rule] static int Jump() { Condition.IsTrue(floor >= 0); int height = floor; floor = -1; return height; }
        }";
    let script = "config Actions {
            action abstract static void Sut.Climb();
            action abstract static int Sut.Jump();
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;
        }
        machine Tower() : Actions { construct model program from Actions }
        machine Cases() : Actions { construct test cases for Tower }";
    Folder::with(&[("Model.cs", model), ("Config.cord", script)])
}

#[test]
fn a_suite_stops_at_the_memory_limit() {
    let folder = tower();
    for command in ["check . -m Cases", "generate . -m Tower --lang json --out tests"] {
        let output = run(&folder, &format!("{command} --max-memory 120M"));
        assert!(output.code == 3 && output.stderr.contains("memory"), "{output:?}");
    }
}

#[test]
fn a_suite_stops_at_the_time_out() {
    let folder = tower();
    for command in ["check . -m Cases", "generate . -m Tower --lang json --out tests"] {
        let output = run(&folder, &format!("{command} --switch ExplorationTimeout=500"));
        assert!(output.code == 3 && output.stderr.contains("ExplorationTimeout"), "{output:?}");
    }
}
