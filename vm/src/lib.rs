//! The virtual machine.

pub mod library;
pub mod native;
pub mod open;
