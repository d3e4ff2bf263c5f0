//! Tests a real system against a machine.
//!
//! An [`Adapter`] stands for the system: one of your own in this process, or a [`Process`] that
//! speaks the adapter protocol. [`Suite::run`] and [`on_the_fly`] drive it through one engine,
//! [`check_log`] judges a recorded [`Log`], and [`replay`] makes a log's calls again.

mod adapter;
mod basis;
mod bindings;
mod check;
mod clues;
mod coverage;
mod events;
mod failure;
pub mod generated;
mod judge;
mod lockstep;
mod log;
mod moves;
mod names;
pub(crate) mod notation;
mod offline;
mod options;
mod process;
pub(crate) mod protocol;
mod replay;
mod report;
mod route;
mod script;
mod shrink;
mod space;
mod steer;
mod step;
mod trace;
mod walk;

use std::time::Instant;

pub use adapter::{Adapter, AdapterError, Invocation, Reply, real};
pub use check::Legality;
pub use coverage::{Coverage, Uncovered};
pub use events::Events;
pub use failure::{Expected, Failure, Reason, TraceStep};
pub use log::Log;
pub(crate) use names::{case_names, with_hash_code};
pub use options::Options;
pub use process::Process;
#[cfg(feature = "cli")]
pub(crate) use process::exit_with_adapters;
pub use report::{Case, Report, Verdict};
pub use serde_json::{Value as Json, json};
pub(crate) use step::open_argument;
pub use step::{Exchange, Step};

use self::basis::Basis;
use self::check::Checker;
use self::lockstep::Lockstep;
use self::space::{Purpose, Space};
use crate::api::Machine;
use crate::explore::{self, Bounds, Cancel, Exploration};
use crate::graph::Graph;
pub use crate::graph::pattern::Pattern;
pub use crate::graph::wire::{read_json, write_json};
use crate::{Error, Result, transform};

/// The test cases of a machine, with the graph that they are to cover.
pub struct Suite {
    basis: Basis,
    exploration: Exploration,
    cases: Graph,
}

impl Suite {
    /// Explores a machine, and makes a suite of it unless it is one. Only the bounds that are set
    /// apply, and a machine that is too large for a suite is an [`Error::NoVerdict`].
    pub fn of(machine: &Machine, options: &explore::Options) -> Result<Self> {
        let basis = Basis::of(machine, options);
        let start = Instant::now();
        let exploration = basis.explore()?;
        let too_large = |cause| {
            let name = machine.name();
            Error::NoVerdict(format!("{name} has no suite: {cause}\nhelp: mvm test --on-the-fly needs none"))
        };
        let graph = graph_of(&exploration);
        let cases = match graph.header.is_test_suite {
            true => graph.clone(),
            false => {
                let budget =
                    options.budget(exploration.counts, Bounds::of(machine.switches()).time_left(start));
                transform::test_cases_within(graph, &basis.test_options, &budget).map_err(too_large)?.graph
            }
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
        let mut space = self.basis.space(Purpose::Suite)?;
        let origins = space.mirror(self.graph(), &self.basis.budget(&self.exploration))?;
        let mut run = Lockstep::new(space, self.basis.has_events(), adapter, options);
        let mut report =
            conclude(&self.basis, &mut run, |run, report| offline::run(run, &self.cases, report))?;
        report.stopped_by.clone_from(&self.exploration.stopped_by);
        report.coverage.complete &= report.stopped_by.is_empty();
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
    let (basis, space) = unexplored(machine, &options.cancel, Purpose::Walk(options.seed))?;
    let mut run = Lockstep::new(space, basis.has_events(), adapter, options);
    let mut report = conclude(&basis, &mut run, walk::run)?;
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
    let (basis, space) = unexplored(machine, &Cancel::default(), Purpose::Log)?;
    let mut checker = Checker::new(space, log, Cancel::default())?;
    let (mut all_steps, mut all_accepted) = (0, true);
    while checker.has_more() {
        match checker.finish().map_err(|error| basis.explain(error))? {
            Legality::Legal { steps, accepted } => {
                all_steps += steps;
                all_accepted &= accepted;
            }
            illegal => {
                // A line that cannot be read is an error wherever it stands.
                while checker.has_more() {
                    checker.skip_test()?;
                }
                return Ok(illegal);
            }
        }
    }
    Ok(Legality::Legal { steps: all_steps, accepted: all_accepted })
}

/// Makes the calls of a log again, up to its first illegal step, and judges what the system does now.
pub fn replay(machine: &Machine, log: &Log, adapter: &mut dyn Adapter, options: &Options) -> Result<Report> {
    let (basis, space) = unexplored(machine, &options.cancel, Purpose::Replay)?;
    let mut checker = Checker::new(basis.space(Purpose::Log)?, log, options.cancel.clone())?;
    let mut run = Lockstep::new(space, basis.has_events(), adapter, options);
    conclude(&basis, &mut run, |run, report| {
        // A failure may need no call at all, and its trace is then empty.
        while report.tests == 0 || checker.has_more() {
            let (start, number) = (Instant::now(), report.tests + 1);
            let verdict = replay::run(run, &mut checker, &mut report.coverage)?;
            report.tests += 1;
            report.steps = run.steps;
            report.cases.push(Case { name: format!("replay {number}"), verdict, time: start.elapsed() });
        }
        Ok(())
    })
}

fn graph_of(exploration: &Exploration) -> &Graph {
    exploration.graph.as_ref().expect("the graph was asked for")
}

/// A machine's basis, and its space with only the initial states.
fn unexplored(machine: &Machine, cancel: &Cancel, purpose: Purpose) -> Result<(Basis, Space)> {
    let basis = Basis::of(machine, &explore::Options { cancel: cancel.clone(), ..Default::default() });
    let space = basis.space(purpose)?;
    Ok((basis, space))
}

/// Runs tests and completes their report, also when the adapter or an interrupt cuts them short.
fn conclude<'a>(
    basis: &Basis,
    run: &mut Lockstep<'a>,
    tests: impl FnOnce(&mut Lockstep<'a>, &mut Report) -> Result<()>,
) -> Result<Report> {
    let mut report = Report { machine: basis.name().to_owned(), ..Report::default() };
    match tests(run, &mut report).map_err(|error| basis.explain(error)) {
        Err(Error::NoVerdict(why)) => report.aborted = Some(why),
        other => other?,
    }
    report.coverage.keep_larger(Coverage::of(&run.judge.space));
    report.stopped_by = run.judge.space.stopped_by();
    report.coverage.complete &= report.stopped_by.is_empty();
    Ok(report)
}
