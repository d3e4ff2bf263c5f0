//! Runs the target that `MVM_FUZZ_TARGET` names under libFuzzer. Start it with `tests/fuzz/run`.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use mvm_tests::fuzz::{Dice, Target};

static TARGET: LazyLock<&Target> =
    LazyLock::new(|| Target::named(&env::var("MVM_FUZZ_TARGET").unwrap_or_default()));

/// Adds the target's seeds to the corpus, which `run` has made the current folder.
fn sow() {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("seed-{number}"), seed).expect("a writable corpus");
    }
}

fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.check)(input);
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let dice = &mut Dice::new(seed.into());
    if dice.below(4) == 0 {
        return fuzzer_mutate(buffer, size, max_size);
    }
    let mutated = (TARGET.mutate)(&buffer[..size], dice);
    let size = mutated.len().min(max_size);
    buffer[..size].copy_from_slice(&mutated[..size]);
    size
});
