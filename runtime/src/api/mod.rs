//! What a host holds: a [`Model`], its [`Machine`]s, and [`Instance`]s of its C# code.

mod benchmark;
mod builder;
mod convert;
mod instance;
mod json;
mod load;
mod machine;
mod model;

pub use benchmark::{Benchmark, RuleSpeed};
pub use builder::ModelBuilder;
pub use convert::{Arguments, FromValue, IntoValue};
pub use instance::Instance;
pub(crate) use load::load;
pub use machine::Machine;
pub use model::Model;
