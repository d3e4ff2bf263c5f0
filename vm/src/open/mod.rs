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
mod choice;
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
mod tag;
mod term;
mod trail;
mod twins;
mod unify;
mod witness;

pub use candidate::Candidate;
pub use cell::Cell;
pub use cells::{Capture, Cells, Cut};
pub use choice::Choosing;
pub use constraint::{Constraint, Relation};
pub use cover::choose_rows;
pub use domain::Domain;
pub(crate) use execute::{compute, computes, resolve};
pub use goal::{Goals, Settings, Strategy, too_many_rows};
pub use natives::{CAPTURE_NATIVES, CHOICE_NATIVES, COMBINATION_NATIVES, register};
pub use split::UNBOUNDED;
pub(crate) use tag::{Tag, TakenTags, may_be_open};
pub use term::{CellId, CellList, Term};
pub use trail::{Fork, Trail};
