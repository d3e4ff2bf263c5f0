//! Open values.

mod constraint;

pub use constraint::{Constraint, Relation};
