//! The fuzz targets. The test suite runs each on a few seeded inputs, and `tests/fuzz/run` for as
//! long as you like, guided by coverage.

mod adapter;
mod cord;
mod csharp;
mod dice;
mod machines;
mod mutate;
pub mod oracle;
mod programs;
mod project;
mod seexpl;
mod tiers;
mod walks;

use std::fs;
use std::path::PathBuf;

pub use dice::Dice;
use mvm::{Error, Limits, Model, ModelBuilder, Report};
pub use tiers::assert_machine_agrees;
pub use walks::search;

pub struct Target {
    pub name: &'static str,
    /// Inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// Changes an input in a way that often leaves it well-formed.
    pub mutate: fn(&[u8], &mut Dice) -> Vec<u8>,
    /// Panics where mvm is at fault.
    pub check: fn(&[u8]) -> Outcome,
}

/// How far an input came. A target whose inputs are all refused tests little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Refused,
    Used,
}

const TARGETS: [Target; 7] = [
    csharp::TARGET,
    cord::TARGET,
    project::TARGET,
    seexpl::TARGET,
    adapter::TARGET,
    tiers::PROGRAMS,
    tiers::MACHINES,
];

impl Target {
    pub fn named(name: &str) -> &'static Target {
        let found = TARGETS.iter().find(|target| target.name == name);
        found.unwrap_or_else(|| panic!("the targets are {:?}", TARGETS.map(|target| target.name)))
    }
}

fn read(path: impl AsRef<std::path::Path>) -> String {
    let path = crate::repository().join(path);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The entries of a folder of the checkout, sorted.
fn entries(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(crate::repository().join(folder)).expect(folder);
    let mut paths: Vec<_> = entries.map(|entry| entry.expect(folder).path()).collect();
    paths.sort();
    paths
}

/// For a model whose endless loops end soon.
fn frugal() -> ModelBuilder {
    Model::builder()
        .limits(Limits::default().with(|it| {
            it.depth = 64;
            it.fuel = 20_000;
            it.arena_bytes = 4 << 20;
        }))
        .now(0)
}

/// Checks that an error is one that bad sources may cause, and that it says where.
fn refused(error: Error) -> Outcome {
    match &error {
        Error::Model(report) => assert_located(report),
        Error::Thrown(_) | Error::Limit(_) | Error::Usage(_) => {}
        _ => panic!("{error}"),
    }
    assert!(!error.to_string().is_empty());
    Outcome::Refused
}

fn assert_located(report: &Report) {
    for diagnostic in &report.diagnostics {
        assert!(diagnostic.location(&report.sources).is_some(), "no place for: {}", diagnostic.message());
    }
    assert_eq!(report.to_string().is_empty(), report.diagnostics.is_empty());
}
