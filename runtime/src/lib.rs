//! An embeddable VM and model checker for Spec Explorer model programs.
//!
//! A [`Model`] holds C# and Cord sources. It compiles a [`Machine`], which can be
//! [explored](Machine::explore), stepped through with a [`Walker`], or [tested against](testing) a
//! real system; or an [`Instance`], whose C# methods the host calls directly. A [`Registry`] gives
//! models the host's own types and functions.
//!
//! ```
//! let csharp = "
//!     using Microsoft.Modeling;
//!     static class Lamp {
//!         static bool isOn;
//!         [Rule] static bool Toggle() => isOn = !isOn;
//!     }";
//! let cord = "
//!     config Actions { action abstract static bool Switch.Toggle(); }
//!     machine Lamp() : Actions { construct model program from Actions }";
//! let model = mvm::Model::from_texts([("Lamp.cs", csharp), ("Lamp.cord", cord)])?;
//! let machine = model.machine("Lamp")?;
//! assert_eq!(machine.explore(&Default::default())?.counts.states, 2);
//!
//! let mut walker = machine.walker()?;
//! let off = walker.snapshot();
//! assert_eq!(walker.take(0)?.to_string(), "Toggle()/True");
//! walker.take(0)?;
//! assert_eq!(walker.snapshot(), off);
//! # Ok::<(), mvm::Error>(())
//! ```

#![warn(missing_docs, unnameable_types)]

mod api;
#[cfg(feature = "cli")]
pub mod cli;
mod error;
pub mod explore;
pub mod export;
pub mod generate;
pub mod graph;
mod plan;
mod search;
mod semantics;
mod space;
pub mod testing;
pub mod transform;

pub use api::{
    Arguments, Benchmark, FromValue, Instance, IntoValue, Machine, Model, ModelBuilder, RuleSpeed,
};
pub use error::{Error, Result};
pub use explore::{Snapshot, Transition, Walker};
pub use graph::Graph;
pub use mvm_compiler::MachineInfo;
pub use mvm_compiler::cord::{SwitchValue, Switches};
pub use mvm_compiler::diagnostic::{Diagnostic, Report};
pub use mvm_compiler::source::SourceMap;
pub use mvm_vm::native::{Exception, NativeType, Registry};
pub use mvm_vm::{Engine, Limits, Value};
