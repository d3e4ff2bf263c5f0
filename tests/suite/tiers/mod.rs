//! The ways of running a model must agree: unoptimised, interpreted and compiled; general and packed.

mod background;
mod bits;
mod corners;
mod kinds;
mod limits;
mod packed;
mod reference;
mod spread;
