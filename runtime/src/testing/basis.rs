//! The machine that a system is tested against, and the limit on the graphs that testing records.
//!
//! Cord's default bounds suit a first look at a model. In a test they would hide every bug beyond
//! them, so only the bounds that are set apply, and a graph that grows too large is an error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mvm_compiler::cord::Switches;

use super::space::{Purpose, Space};
use crate::explore::{self, Cancel, Exploration, Keep, Progress};
use crate::graph::Budget;
use crate::transform::TestOptions;
use crate::{Error, Machine, Result};

const MOST_TRANSITIONS: u64 = 100_000;
/// What the states may take, in bytes for each transition that is allowed.
const BYTES_PER_TRANSITION: u64 = 1_000;
/// A script that lifts `StepBound` itself expects a large graph.
const MOST_TRANSITIONS_IF_LIFTED: u64 = 1_000_000;

pub(super) struct Basis {
    /// For `construct test cases for B`, this is `B`: it, not a case, says what the system may do.
    machine: Machine,
    pub test_options: TestOptions,
    options: explore::Options,
    host_cancel: Cancel,
    most_transitions: u64,
    is_too_large: Arc<AtomicBool>,
}

impl Basis {
    pub fn of(machine: &Machine, options: &explore::Options) -> Self {
        let switches = only_set_bounds(machine.switches());
        let most_transitions = match switches.state_bound.or(switches.step_bound) {
            Some(_) => u64::MAX,
            None if switches.is_set("StepBound") => MOST_TRANSITIONS_IF_LIFTED,
            None => MOST_TRANSITIONS,
        };
        let (machine, test_options) = machine.with_bounds_of(switches).test_basis();

        // Progress also reaches the explorations that constructs make of their operands.
        let (cancel, is_too_large) = (Cancel::default(), Arc::new(AtomicBool::new(false)));
        let (host, stop, verdict) = (options.clone(), cancel.clone(), is_too_large.clone());
        let watch = move |progress: Progress| {
            host.progress.iter().for_each(|report| report(progress));
            if progress.counts.transitions.max(progress.memory / BYTES_PER_TRANSITION) > most_transitions {
                verdict.store(true, Relaxed);
            }
            if verdict.load(Relaxed) || host.cancel.is_cancelled() {
                stop.cancel();
            }
        };
        if options.cancel.is_cancelled() {
            cancel.cancel();
        }
        let (keep, host_cancel) = (options.keep.max(Keep::Graph), options.cancel.clone());
        let options = explore::Options { keep, cancel, progress: Some(Arc::new(watch)), ..options.clone() };
        Self { machine, test_options, options, host_cancel, most_transitions, is_too_large }
    }

    pub fn name(&self) -> &str {
        self.machine.name()
    }

    pub fn has_events(&self) -> bool {
        self.machine.compiled().header().has_events()
    }

    /// The whole graph, within the bounds that are set.
    pub fn explore(&self) -> Result<Exploration> {
        let exploration = self.machine.explore(&self.options).map_err(|error| self.explain(error))?;
        if self.is_too_large.load(Relaxed) || exploration.counts.transitions > self.most_transitions {
            let field =
                exploration.variety.first().map(|it| format!("; `{}` takes the most values", it.field));
            return Err(Error::NoVerdict(format!(
                "{} is too large for a suite: it has {}{}\n\
                 help: mvm test --on-the-fly tests a machine of any size; or slice it with a scenario, \
                 or set a bound such as --switch StepBound=1000",
                self.name(),
                self.excess(),
                field.unwrap_or_default()
            )));
        }
        match exploration.stopped_by.iter().find(|stop| !stop.is_repeatable()) {
            Some(stop) => Err(Error::NoVerdict(format!(
                "exploring {} was stopped by {}; mvm test --on-the-fly needs no exploration",
                self.name(),
                stop.name()
            ))),
            None => Ok(exploration),
        }
    }

    /// A space with only the initial states.
    pub fn space(&self, purpose: Purpose) -> Result<Space> {
        let subject = self.machine.subject(&self.options);
        Space::new(subject, self.options.packing, purpose).map_err(|error| self.explain(error))
    }

    /// The limits that the host has set, for work on an exploration's graph.
    pub fn budget(&self, exploration: &Exploration) -> Budget {
        explore::Options { progress: None, cancel: self.host_cancel.clone(), ..self.options.clone() }
            .budget(exploration.counts, None)
    }

    /// Gives the true cause of an error that the limit brought about.
    pub fn explain(&self, error: Error) -> Error {
        if !self.is_too_large.load(Relaxed) {
            return error;
        }
        Error::NoVerdict(format!(
            "{} is too large for a suite: a construct in it needs the whole graph of a behavior that has {}\n\
             help: test that behavior itself with mvm test --on-the-fly; or slice it with a scenario, \
             or set a bound such as --switch StepBound=1000",
            self.name(),
            self.excess()
        ))
    }

    fn excess(&self) -> String {
        let megabytes = self.most_transitions * BYTES_PER_TRANSITION / 1_000_000;
        format!("more than {} transitions, or {megabytes} MB of states", self.most_transitions)
    }
}

fn only_set_bounds(given: &Switches) -> Switches {
    let mut switches = given.clone();
    for (name, bound) in [
        ("StateBound", &mut switches.state_bound),
        ("StepBound", &mut switches.step_bound),
        ("PathDepthBound", &mut switches.path_depth_bound),
        ("StepsPerStateBound", &mut switches.steps_per_state_bound),
        // A correct system never takes the events that lead to error states, however many there are.
        ("ExplorationErrorBound", &mut switches.exploration_error_bound),
    ] {
        bound.take_if(|_| !given.is_set(name));
    }
    switches
}
