//! Compiles, runs and drops a model 10,000 times, and fails if the process keeps growing:
//! `cargo bench --bench leaks`. A number after `--` sets the cycles.

use mvm::explore::Options;
use mvm::{Engine, Model, SwitchValue};
use mvm_tests::{ok, process_kilobytes, repository};

/// What the allocator may keep without anything having leaked.
const TOLERATED_KILOBYTES: u64 = 1024;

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
    let (warm, last) = (size_after(20), size_after(cycles));
    println!("resident and mapped kB: {warm:?} at first, {last:?} after {cycles} more cycles");
    for (warm, last) in warm.into_iter().zip(last) {
        assert!(last <= warm.map(|warm| warm + TOLERATED_KILOBYTES), "the process has grown");
    }
}
