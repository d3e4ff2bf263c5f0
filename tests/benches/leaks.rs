//! Compiles, runs and drops a model 10,000 times, and fails if the process keeps growing:
//! `cargo bench --bench leaks`. A number after `--` sets the cycles.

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

fn main() {
    let cycles: u32 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000);
    let size_after = |cycles| {
        (0..cycles).for_each(|_| cycle());
        ["VmRSS", "VmSize"].map(process_kilobytes)
    };
    let [warm, half, last] = [20, cycles / 2, cycles / 2].map(size_after);
    println!("resident and mapped kB: {warm:?} at first, {half:?} halfway, {last:?} after {cycles} cycles");
    // A leak shows in both halves, while the first thread to start maps its heap and stack in only one.
    let grew = |before: Option<u64>, after| after > before.map(|before| before + TOLERATED_KILOBYTES);
    for measure in 0..warm.len() {
        assert!(
            !(grew(warm[measure], half[measure]) && grew(half[measure], last[measure])),
            "the process has grown"
        );
    }
}
