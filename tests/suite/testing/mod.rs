//! Testing real systems: the engine, adapter processes, the commands and generated suites.

mod bounds;
mod commands;
mod engine;
mod examples;
mod generated;
mod on_the_fly;
mod process;
mod protocol;
mod python_values;
mod rust_adapters;
mod values;
mod wide;

use std::fs;
use std::process::Command;
use std::time::Duration;

use mvm::Machine;
use mvm::testing::{self, Adapter, AdapterError, Events, Failure, Invocation, Options, Reply, Report, Suite};
use mvm_tests::{Folder, model, ok, repository};

use crate::cli::{Output, mvm};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// CI must have pytest; elsewhere what needs it is skipped.
pub fn has_pytest() -> bool {
    let import = Command::new(PYTHON).args(["-c", "import pytest"]).output();
    let has_it = std::env::var_os("CI").is_some() || import.is_ok_and(|output| output.status.success());
    if !has_it {
        eprintln!("skipped, because pytest is not installed");
    }
    has_it
}

/// A copy of the model that uses every kind of action and value.
pub fn shop() -> Folder {
    let folder = Folder::with(&[]);
    let source = repository().join("tests/suite/testing/fixtures/shop");
    for name in ["Config.cord", "Model.cs", "Shop.cs", "Types.cs"] {
        folder.write(name, fs::read(source.join(name)).unwrap());
    }
    folder
}

/// A folder with the model program `M` of these rules and clauses, and with `adapter.py`.
fn project(rules: &str, clauses: &str, adapter: &str) -> Folder {
    let csharp = format!("using System; using Microsoft.Modeling; {rules}");
    let cord = format!(
        "using System; config A {{ {clauses} }} machine M() : A {{ construct model program from A }}"
    );
    Folder::with(&[("Model.cs", &csharp), ("Config.cord", &cord), ("adapter.py", adapter)])
}

/// Runs `mvm test` on such a folder.
fn test_project(folder: &Folder, options: &[&str]) -> Output {
    mvm(folder, &[&["test", "."], options, &["--", PYTHON, "adapter.py"]].concat())
}

/// Runs the pytest suites in a folder, with a variable of the environment.
fn pytest(folder: &Folder, tests: &str, [name, value]: [&str; 2]) -> Output {
    let mut command = Command::new(PYTHON);
    command.args(["-m", "pytest", "-q", "-p", "no:cacheprovider", tests]);
    command.env(name, value).env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
    Output::from(command.current_dir(folder.path()).output().unwrap())
}

/// A system that is its state and one function. Unless it is `asynchronous`, no event is waited for.
struct System<S, F> {
    state: S,
    events: Events,
    call: F,
    asynchronous: bool,
}

fn system<S: Default, F>(call: F) -> System<S, F>
where
    F: FnMut(&mut S, &Invocation, &Events) -> Result<Reply, AdapterError>,
{
    System { state: S::default(), events: Events::default(), call, asynchronous: false }
}

impl<S: Default, F> Adapter for System<S, F>
where
    F: FnMut(&mut S, &Invocation, &Events) -> Result<Reply, AdapterError>,
{
    fn reset(&mut self, events: Events) -> Result<(), AdapterError> {
        if !self.asynchronous {
            events.synchronous();
        }
        (self.state, self.events) = (S::default(), events);
        Ok(())
    }

    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError> {
        (self.call)(&mut self.state, call, &self.events)
    }
}

/// The machine with these rules, action clauses and body. `P` is the model program.
#[track_caller]
fn machine(rules: &str, clauses: &str, body: &str) -> Machine {
    let csharp = format!("using System; using Microsoft.Modeling; {rules}");
    let cord = format!(
        "using System; config A {{ {clauses} }}
         machine P() : A {{ construct model program from A }}
         machine M() : A {{ {body} }}"
    );
    ok(model(&csharp, &cord).machine("M"))
}

fn options(machine: &Machine) -> Options {
    Options::of(machine.switches()).with(|it| {
        it.max_steps = Some(2_000);
        it.proceed_timeout = Duration::from_millis(1);
    })
}

#[track_caller]
fn offline(machine: &Machine, adapter: &mut dyn Adapter) -> Report {
    ok(ok(Suite::of(machine, &Default::default())).run(adapter, &options(machine)))
}

#[track_caller]
fn on_the_fly(machine: &Machine, adapter: &mut dyn Adapter) -> Report {
    ok(testing::on_the_fly(machine, adapter, &options(machine)))
}

#[track_caller]
fn both_ways(machine: &Machine, adapter: &mut dyn Adapter) -> [Report; 2] {
    [offline(machine, adapter), on_the_fly(machine, adapter)]
}

#[track_caller]
fn assert_passed(report: &Report) {
    let failures: String = report.failures().map(|(_, it)| it.to_string()).collect();
    assert!(report.passed(), "{failures}{}", report.to_json());
}

/// The shortest failure.
#[track_caller]
fn failure(report: &Report) -> &Failure {
    let failures = report.failures().map(|(_, failure)| failure);
    let shortest = failures.min_by_key(|failure| failure.steps());
    shortest.unwrap_or_else(|| panic!("no test failed: {}", report.to_json()))
}
