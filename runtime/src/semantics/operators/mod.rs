//! Cord's operators and constructs, and model programs, each as a [`Behavior`](super::Behavior).

pub mod build;
pub mod construct;
pub mod derive;
pub mod matcher;
pub mod model_program;
pub mod parallel;
pub mod rule;
pub mod scenario;
pub mod scope;
pub mod signature;
pub mod step_matcher;
