//! Which bounds a test obeys, and what it says of them.

use mvm::Error;
use mvm::testing::{self, Reply, Suite};
use mvm_tests::ok;

use super::{assert_passed, both_ways, failure, machine, offline, options, project, system, test_project};
use crate::cli::mvm;

const CLIMB: &str = "action abstract static int S.Climb();";

fn stairs(steps: &str) -> String {
    format!(
        "static class Stairs {{
            static int height;
            [Rule] static int Climb() {{ Condition.IsTrue({steps}); return ++height; }}
        }}"
    )
}

/// A system that cannot climb beyond `top`.
fn climber(top: i32) -> impl testing::Adapter {
    system(move |height: &mut i32, _, _| {
        *height = top.min(*height + 1);
        Ok(Reply::value(*height))
    })
}

#[test]
fn no_default_bound_hides_a_bug() {
    for body in [
        "P",
        "construct test cases for P",
        "construct accepting paths for P",
        "construct test cases for construct accepting paths for P",
    ] {
        let machine = machine(&stairs("height < 150"), CLIMB, body);
        // What a look at the machine derives must not be reused.
        assert!(!ok(machine.explore(&Default::default())).is_complete());
        for report in both_ways(&machine, &mut climber(149)) {
            assert_eq!((failure(&report).steps(), report.stopped_by.len()), (150, 0), "{body}");
        }
    }
}

#[test]
fn neither_do_the_default_bounds_on_steps_per_state_and_on_errors() {
    let rules = "static class Model {
        static int height;
        [Rule] static int Climb() { Condition.IsTrue(height < 12); return ++height; }
        [Rule] static void Fall() { Condition.IsTrue(height < 99); height += 100; }
        [Rule] static int Echo(int n) { Condition.IsTrue(height == 12 && n >= 0 && n < 1100); return n; }
        [StateInvariant] static bool Stands => height < 99;
    }";
    let clauses = "action abstract event static void S.Fall(); action abstract static int S.Echo(int n);";
    let suite = ok(Suite::of(&machine(rules, &format!("{CLIMB} {clauses}"), "P"), &Default::default()));
    assert!(suite.exploration().is_complete());
    assert!(suite.cases().labels().iter().any(|label| label.text == "call Echo(1099)"));
}

#[test]
fn a_report_names_the_bound_that_cut_a_construct() {
    let clauses = format!("{CLIMB} switch PathDepthBound = 8;");
    let machine = machine(&stairs("true"), &clauses, "construct accepting paths for P");
    for report in both_ways(&machine, &mut climber(9)) {
        assert_passed(&report);
        assert_eq!(report.to_json()["stopped_by"], "PathDepthBound");
        assert!(!report.coverage.complete);
    }
}

#[test]
fn the_verdict_json_and_junit_name_a_bound_that_is_set() {
    let folder = project(&stairs("true"), &format!("{CLIMB} switch StateBound = 9;"), "");
    folder.write("adapter.py", super::protocol::adapter("reply(str(calls))"));
    let output = test_project(&folder, &["--junit=junit.xml"]);
    assert!(
        output.stdout.contains("passed, on a graph that is incomplete because of StateBound"),
        "{output:?}"
    );
    assert!(folder.read("junit.xml").contains(r#"name="stopped_by" value="StateBound""#));
    for output in [test_project(&folder, &["--json"]), mvm(&folder, &["generate", ".", "--json"])] {
        let json = output.json();
        assert_eq!(
            (output.code, &json["complete"], &json["stopped_by"]),
            (0, &false.into(), &"StateBound".into())
        );
    }
}

#[test]
fn a_completer_without_an_end_is_explored_only_as_far_as_it_is_needed() {
    let rules = "static class Stairs {
        static int height;
        [Rule] static int Climb() => ++height;
        [AcceptingStateCondition] static bool IsOnLanding => height % 100 == 0;
    }";
    let body = r#"construct accept completion where Completer = "P" for (Climb || P)"#;
    let report = offline(&machine(rules, CLIMB, body), &mut climber(100));
    assert_passed(&report);
    assert_eq!((report.steps, report.stopped_by.len()), (100, 0));
}

/// Few of its states fill the memory that a suite may take.
const HOARD: &str = "static class Hoard {
    static string pile = string.Empty;
    [Rule] static int Climb() => (pile += new string('x', 1000)).Length / 1000;
}";

#[test]
fn a_machine_too_large_for_a_suite_offers_testing_on_the_fly() {
    let is_refused =
        |error: Option<Error>| matches!(error, Some(Error::NoVerdict(why)) if why.contains("--on-the-fly"));
    let endless = machine(&stairs("true"), CLIMB, "construct test cases for P");
    assert!(is_refused(Suite::of(&endless, &Default::default()).err()));
    assert_passed(&super::on_the_fly(&endless, &mut climber(i32::MAX)));

    let derived = machine(HOARD, CLIMB, "construct accepting paths for P");
    assert!(is_refused(testing::on_the_fly(&derived, &mut climber(9), &options(&derived)).err()));
    let bounded = machine(HOARD, &format!("{CLIMB} switch StepBound = 6;"), "P");
    assert_passed(&offline(&bounded, &mut climber(9)));
}

#[test]
fn generate_passes_over_a_large_machine_that_nobody_asked_for() {
    let folder = project(HOARD, CLIMB, "");
    folder.write("Slice.cord", "machine Slice() : A { (Climb; Climb) || M }");
    let all = mvm(&folder, &["generate", "."]);
    assert!(
        all.code == 0 && all.stdout.contains("Slice: wrote") && all.stderr.contains("M gets no suite"),
        "{all:?}"
    );
    assert_eq!(mvm(&folder, &["generate", ".", "-m", "M"]).code, 3);
}
