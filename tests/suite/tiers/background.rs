//! Compiling in the background changes no result, and leaves no thread behind.

use std::time::{Duration, Instant};
use std::{fs, thread};

use mvm::Model;
use mvm::explore::Options;
use mvm_tests::ok;

/// `Shift` is refused before it writes in some states, and after it has written in others.
const DIALS: &str = "using Microsoft.Modeling;
    static class Model {
        static int[] dials = new int[4];
        static int shifts;
        [Rule] static void Turn(int i) { Condition.IsTrue(dials[i] < 7); dials[i]++; }
        [Rule] static void Shift(int i) {
            Condition.IsTrue(shifts < 4);
            shifts++;
            Condition.IsTrue(dials[i] == 0);
        }
    }";

const SCRIPT: &str = "config Actions {
        action abstract static void Panel.Turn(int i) where i in {0..3};
        action abstract static void Panel.Shift(int i) where i in {0..3};
        switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;
    }
    machine Main() : Actions { construct model program }";

/// Only Linux tells. No other test of this process compiles in the background.
fn has_compiling_thread() -> bool {
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    tasks
        .filter_map(|task| fs::read_to_string(task.path().join("comm")).ok())
        .any(|name| name == "mvm-compile\n")
}

#[test]
fn a_run_that_compiles_in_the_background_counts_rightly_and_its_thread_ends() {
    let builder = Model::builder().text("Model.cs", DIALS).text("Config.cord", SCRIPT);
    let model = ok(builder.compile_in_background(true).build());
    let machines = [1, 2].map(|threads| {
        let machine = ok(model.machine("Main"));
        let counts = ok(machine.explore(&Options::default().with(|it| it.threads = Some(threads)))).counts;
        assert_eq!(counts.states, 8 * 8 * 8 * 8 * 5);
        assert_eq!(counts.transitions, 4 * 8 * 8 * 8 * (7 * 5 + 4));
        machine
    });
    let start = Instant::now();
    while has_compiling_thread() {
        assert!(start.elapsed() < Duration::from_secs(60), "it outlives its jobs");
        thread::sleep(Duration::from_millis(5));
    }
    drop(machines);
}
