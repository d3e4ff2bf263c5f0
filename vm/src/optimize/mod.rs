//! The optimiser, which runs before both tiers.
//!
//! It needs no SSA form. Most registers are written once, so what is known of them holds
//! everywhere; of the others it knows what a path without joins shows. Each pass feeds the next.

mod available;
mod constants;
mod dead;
mod flow;
mod fold;
mod garbage;
mod inline;
mod kinds;
mod liveness;
mod objects;
mod propagate;
mod usage;

pub(crate) use available::only_reads;
pub(crate) use constants::{Constants, Known};
#[cfg(feature = "jit")]
pub(crate) use flow::predecessor_counts;
pub(crate) use flow::tidy;
pub(crate) use inline::{splice, split};
pub(crate) use kinds::enforce as enforce_kinds;
#[cfg(feature = "jit")]
pub(crate) use liveness::Liveness;
pub(crate) use usage::Usage;

use crate::bytecode::Function;
use crate::code::Code;
use crate::program::FuncId;

const MOST_SIMPLIFY_ROUNDS: usize = 8;
const MOST_INLINE_ROUNDS: usize = 10;

/// Folds constants, forwards copies and addresses, and drops what is dead.
pub(crate) fn simplify(code: &Code, function: Function) -> Function {
    simplify_in_rounds(code, function, MOST_SIMPLIFY_ROUNDS)
}

/// Smooths the seams of a function that is put together from simplified ones.
pub(crate) fn polish(code: &Code, function: Function) -> Function {
    simplify_in_rounds(code, function, 1)
}

fn simplify_in_rounds(code: &Code, mut function: Function, rounds: usize) -> Function {
    flow::tidy(&mut function);
    if function.is_huge() {
        return function;
    }
    for _ in 0..rounds {
        let mut changed = propagate::run(code, &mut function);
        changed |= flow::thread_jumps(&mut function);
        flow::tidy(&mut function);
        changed |= dead::remove(&mut function);
        changed |= objects::dissolve(code, &mut function);
        if !changed {
            break;
        }
    }
    flow::tidy(&mut function);
    dead::renumber(&mut function);
    function
}

/// Inlines into a simplified function, from the outside in, so that each round sees the constants
/// and exact types that the last one uncovered.
pub(crate) fn optimize(code: &Code, func: FuncId, mut function: Function) -> Function {
    for _ in 0..MOST_INLINE_ROUNDS {
        if function.is_huge() || !inline::run(code, func, &mut function) {
            break;
        }
        function = simplify(code, function);
    }
    // The steps of a packed machine are short.
    if code.extension.is_none() && !function.is_huge() && garbage::offer(code, &mut function) {
        flow::tidy(&mut function);
    }
    function
}
