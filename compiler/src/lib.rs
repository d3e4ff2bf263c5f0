//! Turns C# and Cord sources into bytecode and machine definitions.
//!
//! [`Project::read`] finds the files, [`Workspace::load`] parses them, and each link compiles only
//! what its machine, functions or expression can reach.

#![forbid(unsafe_code)]

pub mod cord;
pub mod csharp;
pub mod diagnostic;
pub mod machine;
mod parallel;
pub mod prelude;
mod project;
pub mod source;
pub mod syntax;
mod workspace;

pub use diagnostic::{Diagnostic, Report};
pub use project::{Input, Project};
pub use workspace::{
    Linked, LinkedExpression, LinkedFunction, LinkedFunctions, LinkedParameter, MachineInfo, Workspace,
};
