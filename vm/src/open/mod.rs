//! Open values: parameters that have no value yet, and get one as code looks at them.
//!
//! An open value is a [`Cell`] with a [`Domain`]. In registers and on the heap it is a tagged word,
//! so copying it needs no code. Where an instruction depends on it, the domain is split and the run
//! follows one part; the caller runs again along the [`Trail`] for the others. At the end,
//! [`Cells::expand`] gives values to the parameters that are still open.

mod bounds;
mod candidate;
mod cell;
mod cells;
mod classes;
mod constraint;
mod cover;
mod domain;
mod execute;
mod expand;
mod formula;
mod goal;
mod marshal;
mod natives;
mod region;
mod sieve;
mod split;
mod survey;
mod term;
mod trail;
mod unify;
mod witness;

pub use candidate::Candidate;
pub use cell::Cell;
pub use cells::{Capture, Cells, Cut};
pub use constraint::{Constraint, Relation};
pub use cover::choose_rows;
pub use domain::Domain;
pub(crate) use execute::{compute, computes, resolve};
pub use goal::{Goals, Settings, Strategy, too_many_rows};
pub use natives::{CHOICE_NATIVES, COMBINATION_NATIVES, register};
pub use split::UNBOUNDED;
pub use term::{CellId, CellList, Term};
pub use trail::{Fork, Trail};

use crate::scalar::Word;

/// The top 40 bits of an open word: a signalling NaN, no address, and no likely `long`.
const TAG: Word = 0x7FF4_A5C3_9E00_0000;
const CELL_BITS: u32 = 24;

#[inline(always)]
pub(crate) fn is_open(word: Word) -> bool {
    word >> CELL_BITS == TAG >> CELL_BITS
}

fn tagged(cell: CellId) -> Word {
    TAG | Word::from(cell)
}

fn cell_of(word: Word) -> Option<CellId> {
    is_open(word).then_some((word ^ TAG) as CellId)
}
