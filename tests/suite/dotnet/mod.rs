//! C# and its library mean what they mean on .NET, and work as model state.

mod differential;
mod identity;
mod modeling;
mod native_types;
mod state;
