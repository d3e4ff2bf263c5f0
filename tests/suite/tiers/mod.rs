//! The ways of running a model must agree: unoptimised, interpreted and compiled; general and packed.

mod dice;
mod limits;
mod machines;
mod packed;
mod programs;
mod random_programs;
mod reference;
