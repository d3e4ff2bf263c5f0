//! Writes a test suite as source code, and skeletons of the adapter that it needs.
//!
//! `outline` turns a suite's graph into routines, `notation` spells steps and values, and one
//! module for each language does the rest. `support/` holds the files that are copied as they are.

mod csharp;
mod json;
mod names;
mod outline;
mod python;
mod rust;

use std::sync::Arc;

use mvm_compiler::cord::Switches;

use crate::graph::{Action, Budget, Graph, Header, Stopped};
use crate::{Result, transform};

/// The words by which the first lines of a file say that it may be written over.
pub const MARK: &str = "auto-generated";

/// What a suite can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Language {
    /// MSTest, or the Protocol Test Framework
    Csharp,
    /// pytest
    Python,
    /// `#[test]` functions
    Rust,
    /// The suite's graph, for a runner of your own
    Json,
}

/// A file to write, named relative to the output folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// A path within the output folder.
    pub name: String,
    /// Its whole content.
    pub text: String,
}

impl File {
    fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// The source of a suite, followed by the support files that it needs.
///
/// `cases` is a graph in test normal form, such as [`Suite::cases`](crate::testing::Suite::cases).
pub fn suite(cases: &Graph, switches: &Switches, language: Language) -> Result<Vec<File>> {
    suite_within(cases, switches, language, &Budget::unlimited())
}

/// [`suite`] under a budget.
pub fn suite_within(
    cases: &Graph,
    switches: &Switches,
    language: Language,
    budget: &Budget,
) -> Result<Vec<File>> {
    let routines = outline::routines(cases, switches, budget)?;
    Ok(match language {
        Language::Csharp => csharp::suite(cases, &routines, switches, budget)?,
        Language::Python => python::suite(&cases.header, &routines, switches, budget)?,
        Language::Rust => vec![rust::suite(&cases.header, &routines, switches, budget)?],
        Language::Json => vec![json::suite(cases, switches, budget)?],
    })
}

/// One C# test that holds an explored graph, and chooses its calls as it runs; then the support files.
pub fn dynamic_suite(graph: &Graph, switches: &Switches) -> Result<Vec<File>> {
    dynamic_suite_within(graph, switches, &Budget::unlimited())
}

/// [`dynamic_suite`] under a budget.
pub fn dynamic_suite_within(graph: &Graph, switches: &Switches, budget: &Budget) -> Result<Vec<File>> {
    let deterministic = transform::determinize(graph, budget)?;
    csharp::dynamic_suite(deterministic.as_ref().map_or(graph, |found| &found.graph), switches, budget)
}

/// The skeleton of an adapter for these actions, for its user to fill in.
pub fn adapter(actions: &[Arc<Action>], language: Language) -> Vec<File> {
    match language {
        Language::Csharp => csharp::skeleton(actions),
        Language::Python => python::skeleton(actions),
        Language::Rust => vec![rust::skeleton(actions)],
        Language::Json => vec![json::skeleton(actions)],
    }
}

fn append(
    text: &mut String,
    pieces: impl IntoIterator<Item = impl AsRef<str>>,
    budget: &Budget,
) -> Result<(), Stopped> {
    for piece in pieces {
        budget.allocate(piece.as_ref().len())?;
        *text += piece.as_ref();
    }
    Ok(())
}

/// How long a test waits for an event before a call and at its end, in milliseconds.
fn proceed_timeout(header: &Header, switches: &Switches) -> u64 {
    if header.has_events() { switches.proceed_control_timeout } else { 0 }
}

/// The module that Python adapters build on.
pub fn python_adapter_support() -> File {
    File::new("mvm_adapter.py", include_str!("support/mvm_adapter.py"))
}
