//! Breadth-first exploration of a machine.

mod expander;

pub use expander::{Batch, BatchExpander, Expander, Expansion, Recode, Rows, Steps, Successors};
