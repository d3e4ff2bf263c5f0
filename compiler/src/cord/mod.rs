//! Cord: resolves scripts against the C# declarations into machine definitions.
//!
//! [`Scripts`] holds what needs no C#: names, inheritance and switches. A [`Linker`] does the rest.

mod actions;
mod attributes;
mod behavior;
mod catalog;
mod code;
mod construct;
mod declared;
mod gaps;
mod invocation;
mod linker;
mod model_program;
mod pattern;
mod rule;
mod scripts;
mod selection;
mod signature;
mod switches;
mod types;

pub(crate) use attributes::unread_invariants;
pub(crate) use linker::Linker;
pub(crate) use scripts::Scripts;
pub use switches::{Expansion, SwitchValue, Switches, WrongSwitchType};

type Result<T> = std::result::Result<T, crate::diagnostic::Diagnostic>;

/// The entries of a list with commas, as in `Scope = "A, B"`.
fn comma_list(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|entry| !entry.is_empty()).map(String::from).collect()
}

/// Whether the dotted name `full` ends with the whole segments `written`.
pub(crate) fn ends_with_name(full: &str, written: &str) -> bool {
    full.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}
