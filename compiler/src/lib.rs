//! Turns C# and Cord sources into bytecode and machine definitions.

pub mod cord;
pub mod csharp;
pub mod diagnostic;
pub mod machine;
pub mod prelude;
pub mod project;
pub mod source;
pub mod syntax;
