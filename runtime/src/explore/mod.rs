//! Explores a machine, or steps through it.
//!
//! An exploration gives the same counts, verdict and traces whatever it keeps, however its states
//! are packed, and on any number of threads.

mod accepting;
mod fields;
mod run;
mod snapshot;
mod walker;

pub use crate::search::variety::variety;
pub use crate::search::{
    Bounds, Cancel, Exploration, Finding, Keep, Options, Progress, RuleSteps, Stop, Trace, Variety,
    transitions,
};
pub use crate::space::{Packing, Transition};
pub(crate) use run::Explorer;
pub(crate) use snapshot::Identity;
pub use snapshot::Snapshot;
pub use walker::Walker;
