//! Breadth-first exploration of a machine.

mod expander;
mod options;
mod outcome;

pub use expander::{Batch, BatchExpander, Expander, Expansion, Recode, Rows, Steps, Successors};
pub use options::{Bounds, Cancel, Keep, Options, Progress};
pub use outcome::{Exploration, Finding, Stop, Trace, Variety};
