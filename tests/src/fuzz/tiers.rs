//! The ways of running generated code, against each other. An input is the generator's choices.

use mvm::Engine;

use super::machines::{Generated, Library};
use super::{Dice, Outcome, Target, mutate, programs, walks};
use crate::tiers::{assert_packed_agrees, eval_unoptimized};
use crate::{eval_on_both_tiers, ok};

/// Unoptimised, interpreted and compiled.
pub const PROGRAMS: Target =
    Target { name: "programs", seeds: || choices(4_096), mutate: mutate::bytes, check: check_program };

/// On general states, on packed ones, and by a walker.
pub const MACHINES: Target =
    Target { name: "machines", seeds: || choices(128), mutate: mutate::bytes, check: check_machine };

fn choices(length: usize) -> Vec<Vec<u8>> {
    (0..32).map(|seed| Dice::new(seed).bytes(length)).collect()
}

fn check_program(choices: &[u8]) -> Outcome {
    let (source, call) = (programs::generate(&mut Dice::loaded(choices)), "Program.Run()");
    assert_eq!(eval_on_both_tiers(&source, call), eval_unoptimized(&source, call), "{source}");
    Outcome::Used
}

fn check_machine(choices: &[u8]) -> Outcome {
    assert_machine_agrees(&mut Dice::loaded(choices));
    Outcome::Used
}

/// Generates a machine, and runs it in all three ways.
pub fn assert_machine_agrees(dice: &mut Dice) {
    let engine = dice.pick(&[Engine::Interp, Engine::Jit]);
    let program = Generated::new(dice, Library::Modeling);
    let (csharp, cord) = (program.csharp(), &program.cord);
    let exploration = assert_packed_agrees(&csharp, cord, &[(engine, 1)]);
    let machine = ok(program.model(engine).machine("Main"));
    walks::walk_blindly(&machine, dice);
    assert_eq!(walks::search(&machine), exploration.counts, "{csharp}\n{cord}");
}
