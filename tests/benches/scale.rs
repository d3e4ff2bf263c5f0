//! Explores 10 million states and then 100 million: `cargo bench --bench scale`.

use std::time::Instant;

use mvm::explore::Options;
use mvm_tests::{model, ok, process_kilobytes};

/// Seven dials of ten positions, and one of `last` positions.
fn explore(last: u64) {
    let csharp = format!(
        "using Microsoft.Modeling;
        static class Safe {{
            static int[] dials = new int[8];
            [Rule] static void Turn(int dial) {{ dials[dial] = (dials[dial] + 1) % (dial == 7 ? {last} : 10); }}
        }}"
    );
    let cord = "config Actions {
            action abstract static void Sut.Turn(int dial) where dial in {0..7};
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;
        }
        machine Safe() : Actions { construct model program from Actions }";
    let start = Instant::now();
    let machine = ok(model(&csharp, cord).machine("Safe"));
    let states = ok(machine.explore(&Options::default())).counts.states;
    let seconds = start.elapsed().as_secs_f64();
    assert_eq!(states, last * 10_000_000);
    print!("{states} states in {seconds:.2} s, {:.1} million a second", states as f64 / seconds / 1e6);
    match process_kilobytes("VmHWM") {
        Some(peak) => println!(", {} bytes a state", peak * 1024 / states),
        None => println!(),
    }
}

fn main() {
    explore(1);
    explore(10);
}
