//! The ways of running generated code, against each other. An input is the generator's choices.

use mvm::{Engine, Model};

use super::{Dice, Outcome, Target, machines, mutate, programs, walks};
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
    let dice = &mut Dice::loaded(choices);
    let engine = dice.pick(&[Engine::Interp, Engine::Jit]);
    let (csharp, cord) = machines::generate(dice);
    let exploration = assert_packed_agrees(&csharp, &cord, &[(engine, 1)]);
    let model = Model::builder().text("Model.cs", &csharp).text("Config.cord", &cord).engine(engine).build();
    let machine = ok(ok(model).machine("Main"));
    walks::walk_blindly(&machine, dice);
    assert_eq!(walks::search(&machine), exploration.counts, "{csharp}\n{cord}");
    Outcome::Used
}
