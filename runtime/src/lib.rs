//! An embeddable VM and model checker for Spec Explorer model programs.

mod api;
pub mod behavior;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod explore;
pub mod export;
pub mod generate;
pub mod graph;
mod packed;
pub mod testing;
pub mod transform;

pub use api::{Arguments, FromValue, Instance, IntoValue, Machine, Model, ModelBuilder};
pub use error::{Error, Result};
pub use explore::{Snapshot, Transition, Walker};
pub use graph::Graph;
pub use mvm_compiler::MachineInfo;
pub use mvm_compiler::cord::{SwitchValue, Switches};
pub use mvm_compiler::diagnostic::{Diagnostic, Report};
pub use mvm_compiler::source::SourceMap;
pub use mvm_vm::native::{Exception, NativeType, Registry};
pub use mvm_vm::{Engine, Limits, Value};
pub use packed::{Benchmark, RuleSpeed};
