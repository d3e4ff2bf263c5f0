//! Fails if the process keeps growing over 10,000 cycles of compiling, running and dropping a model,
//! or over an endless walk: `cargo bench --bench leaks`. A number after `--` sets the cycles.

use mvm::explore::Options;
use mvm::{Engine, Model, SwitchValue};
use mvm_tests::{ok, process_kilobytes, repository};

/// What the allocator may keep without anything having leaked.
const TOLERATED_KILOBYTES: u64 = 256;

fn cycle() {
    let builder = Model::builder().path(repository().join("examples/turnstile"));
    let model = ok(builder.engine(Engine::Jit).build());
    let unbounded = ["StateBound", "StepBound"].map(|name| (name.to_owned(), SwitchValue::None));
    let machine = ok(model.machine_with("Turnstile", &unbounded));
    assert_eq!(ok(machine.explore(&Options::default())).counts.states, 3);
    ok(ok(machine.walker()).take(0));
    assert_eq!(ok(model.eval("new string('x', 2) + 1")), "xx1");
}

/// Each step and each call leaves a long string that no state has held before.
const DIARY: [(&str, &str); 2] = [
    (
        "Diary.cs",
        "static class Diary {
            static int day; static string entry;
            [Microsoft.Modeling.Rule] static void Write() { entry = new string('.', 500000) + day++; }
        }",
    ),
    (
        "Diary.cord",
        "config Actions { action abstract static void Sut.Write(); }
        machine Diary() : Actions { construct model program from Actions }",
    ),
];

fn assert_no_growth(what: &str, rounds: u32, mut round: impl FnMut()) {
    let size_after = |rounds| {
        (0..rounds).for_each(|_| round());
        ["VmRSS", "VmSize"].map(process_kilobytes)
    };
    let [warm, half, last] = [20, rounds / 2, rounds / 2].map(size_after);
    println!("resident and mapped kB: {warm:?} at first, {half:?} halfway, {last:?} after {rounds} {what}");
    // A leak shows in both halves, while the first thread to start maps its heap and stack in only one.
    let grew = |before: Option<u64>, after| after > before.map(|before| before + TOLERATED_KILOBYTES);
    for measure in 0..warm.len() {
        assert!(
            !(grew(warm[measure], half[measure]) && grew(half[measure], last[measure])),
            "the process has grown"
        );
    }
}

fn main() {
    let cycles: u32 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000);
    assert_no_growth("cycles", cycles, cycle);

    let model = ok(Model::from_texts(DIARY));
    let (mut walker, mut instance) = (ok(ok(model.machine("Diary")).walker()), ok(model.instance(&[])));
    assert_no_growth("steps and calls", cycles / 10, || {
        ok(walker.take(0));
        ok(instance.call::<()>("Write", ()));
    });
}
