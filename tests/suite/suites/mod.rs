//! Test construction and the other graph transforms, on graphs made for the purpose.

mod cases;
pub mod graphs;
mod guards;
mod large;
mod reductions;
