//! Tests a real system against a machine.
//!
//! An [`Adapter`] stands for the system: one of your own in this process, or a [`Process`] that
//! speaks the adapter protocol. [`Suite::run`] and [`on_the_fly`] drive it through one engine,
//! [`check_log`] judges a recorded [`Log`], and [`replay`] makes a log's calls again.

mod adapter;
mod bindings;
mod coverage;
mod events;
mod failure;
pub mod generated;
mod judge;
mod lockstep;
mod log;
mod offline;
mod options;
mod pattern;
mod process;
pub(crate) mod protocol;
mod report;
mod route;
mod script;
mod shrink;
mod space;
mod steer;
mod step;
mod walk;

use std::time::Instant;

pub use adapter::{Adapter, AdapterError, Invocation, Reply};
pub use coverage::{Coverage, Uncovered};
pub use events::Events;
pub use failure::{Expected, Failure, Reason, TraceStep};
pub use log::{Legality, Log};
pub use options::Options;
pub use pattern::Pattern;
pub use process::Process;
pub use report::{Case, Report, Verdict};
pub use serde_json::{Value as Json, json};
pub(crate) use step::open_argument;
pub use step::{Exchange, Step};

use self::judge::Judge;
use self::lockstep::Lockstep;
use self::space::Space;
use crate::api::Machine;
use crate::explore::{self, Expander, Exploration, Keep};
use crate::graph::Graph;
use crate::{Error, Result, transform};

/// The test cases of a machine, with the graph that they are to cover.
pub struct Suite {
    /// For `construct test cases for B`, this is `B`: it, not a case, says what the system may do.
    basis: Machine,
    exploration: Exploration,
    cases: Graph,
}

impl Suite {
    /// Explores a machine, and makes a suite of it unless it is one.
    pub fn of(machine: &Machine, options: &explore::Options) -> Result<Self> {
        let (basis, test_options) = machine.test_basis();
        let exploration =
            basis.explore(&explore::Options { keep: options.keep.max(Keep::Graph), ..options.clone() })?;
        if let Some(stop) = exploration.stopped_by.iter().find(|it| !it.is_repeatable()) {
            return Err(Error::NoVerdict(format!(
                "exploring {} was stopped by {}; on-the-fly testing needs no exploration",
                machine.name(),
                stop.name()
            )));
        }
        let graph = graph_of(&exploration);
        let cases = match graph.header.is_test_suite {
            true => graph.clone(),
            false => transform::test_cases(graph, &test_options)?.graph,
        };
        Ok(Self { basis, exploration, cases })
    }

    /// The graph that the cases cover.
    pub fn graph(&self) -> &Graph {
        graph_of(&self.exploration)
    }

    /// What exploring that graph found, such as a bound that cut it.
    pub fn exploration(&self) -> &Exploration {
        &self.exploration
    }

    /// The cases, one for each initial state.
    pub fn cases(&self) -> &Graph {
        &self.cases
    }

    /// Runs each case, then steers toward the steps that the system's choices left out.
    pub fn run(&self, adapter: &mut dyn Adapter, options: &Options) -> Result<Report> {
        let (space, origins) = Space::mirror(expander(&self.basis)?, self.graph())?;
        let mut run = Lockstep::new(space, adapter, options);
        let mut report =
            conclude(&self.basis, &mut run, |run, report| offline::run(run, &self.cases, report))?;
        let edges = &run.judge.space.edges;
        let taken = (0..edges.len()).filter(|&edge| edges[edge].taken);
        report.covered_steps = taken.filter_map(|edge| origins.get(&edge).copied()).collect();
        let path = report.failures().take(1).flat_map(|(_, failure)| &failure.path);
        report.failing_steps = path.map_while(|edge| origins.get(edge).copied()).collect();
        Ok(report)
    }
}

/// Walks a machine of any size in lockstep with the system, toward the steps that have not run.
pub fn on_the_fly(machine: &Machine, adapter: &mut dyn Adapter, options: &Options) -> Result<Report> {
    let mut run = Lockstep::new(space(machine)?, adapter, options);
    let mut report = conclude(machine, &mut run, walk::run)?;
    let (covered, least) = (report.coverage.covered_requirements.len() as u64, options.min_requirements);
    if report.passed() && covered < least {
        let why =
            format!("it covered {covered} requirements, and OnTheFlyMinimumRequirementCount is {least}");
        report.cases[0].verdict = Verdict::Inconclusive(why);
    }
    Ok(report)
}

/// Finds the first step of a log that the machine does not allow.
pub fn check_log(machine: &Machine, log: &Log) -> Result<Legality> {
    let mut judge = Judge::new(space(machine)?);
    let (mut all_steps, mut all_accepted) = (0, true);
    for test in &log.tests {
        match log::check(&mut judge, test)? {
            Legality::Legal { steps, accepted } => {
                all_steps += steps;
                all_accepted &= accepted;
            }
            illegal => return Ok(illegal),
        }
    }
    Ok(Legality::Legal { steps: all_steps, accepted: all_accepted })
}

/// Makes the calls of a log again, up to its first illegal step, and judges what the system does now.
pub fn replay(machine: &Machine, log: &Log, adapter: &mut dyn Adapter, options: &Options) -> Result<Report> {
    let mut run = Lockstep::new(space(machine)?, adapter, options);
    conclude(machine, &mut run, |run, report| {
        // A failure may need no call at all, and its trace is then empty.
        let none = [Vec::new()];
        let tests = if log.tests.is_empty() { &none[..] } else { &log.tests };
        for (number, test) in (1..).zip(tests) {
            let start = Instant::now();
            let verdict = script::replay(run, test)?;
            report.tests += 1;
            report.steps = run.steps;
            report.cases.push(Case { name: format!("replay {number}"), verdict, time: start.elapsed() });
        }
        Ok(())
    })
}

/// The name of each case of a suite: `TestCaseName` and a count, or the machine and the state.
pub(crate) fn case_names(suite: &Graph) -> Vec<String> {
    let given = suite.header.switch("TestCaseName");
    let given = given.filter(|name| !name.is_empty() && *name != "none");
    let name = |(position, state)| match given {
        Some(name) if position == 0 => name.to_owned(),
        Some(name) => format!("{name}{position}"),
        None => format!("{}S{state}", suite.header.machine),
    };
    suite.initial().iter().enumerate().map(name).collect()
}

fn graph_of(exploration: &Exploration) -> &Graph {
    exploration.graph.as_ref().expect("the graph was asked for")
}

fn expander(machine: &Machine) -> Result<Box<dyn Expander>> {
    machine.compiled().expander(&explore::Options::default())
}

fn space(machine: &Machine) -> Result<Space> {
    Space::new(expander(&machine.test_basis().0)?)
}

/// Runs tests and completes their report, also when the adapter or an interrupt cuts them short.
fn conclude<'a>(
    machine: &Machine,
    run: &mut Lockstep<'a>,
    tests: impl FnOnce(&mut Lockstep<'a>, &mut Report) -> Result<()>,
) -> Result<Report> {
    let mut report = Report { machine: machine.name().to_owned(), ..Report::default() };
    match tests(run, &mut report) {
        Err(Error::NoVerdict(why)) => report.aborted = Some(why),
        other => other?,
    }
    report.coverage.keep_larger(Coverage::of(&run.judge.space));
    Ok(report)
}
