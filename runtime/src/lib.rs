//! An embeddable VM and model checker for Spec Explorer model programs.

pub mod api;
pub mod behavior;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod explore;
pub mod export;
pub mod generate;
pub mod graph;
pub mod packed;
pub mod saved;
pub mod testing;
pub mod transform;

pub use error::{Error, Result};
pub use graph::Graph;
pub use mvm_vm::Value;
