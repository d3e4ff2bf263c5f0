//! Explores the operand of a construct, and makes the construct's graph from that.

use std::time::Instant;

use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{Code, CoverageOptions, TestOptions};
use mvm_vm::Span;

use super::shared::Shared;
use super::stepper::Stepper;
use super::{Halt, state};
use crate::explore::{Bounds, Keep, Options, Recording, Rows, Stop, record};
use crate::graph::{Budget, Flags, Graph, StateId, Stopped};
use crate::transform::{self, Derived, TransformError};
use crate::{Error, Result};

pub(super) enum Transform {
    TestCases(TestOptions),
    AcceptingPaths {
        remove_non_accepting_choices: bool,
    },
    RequirementCoverage(CoverageOptions),
    CleanUp,
    /// Keeps all, and goes on from the ends that do not accept.
    Unfinished,
    /// Keeps the shortest way to an accepting state.
    Completion,
    /// Keeps the ways to the states where the code returns true, and goes on from those.
    Goals(Code),
}

/// A construct's graph, from one starting state.
pub(super) struct Derivation {
    pub graph: Graph,
    /// For each state of the graph, the operand's state that it copies.
    origins: Vec<StateId>,
    states: Rows,
    /// By the operand's state; empty if there are none.
    continues: Vec<bool>,
}

impl Derivation {
    pub fn new(
        mut operand: Stepper,
        transform: &Transform,
        machine: &Shared,
        options: &Options,
        span: Span,
    ) -> Result<Derivation> {
        let (switches, options) =
            (&machine.definition.switches, Options { keep: Keep::Graph, ..options.clone() });
        let (bounds, start) = (Bounds::of(switches), Instant::now());
        let mut within = |bounds: &Bounds| record(&mut operand, machine.header(), bounds, &options);
        let Recording { exploration, graph, states } = match transform {
            Transform::Completion if bounds.states.or(bounds.steps).is_none() => {
                until_complete(bounds.clone(), within)?
            }
            _ => within(&bounds)?,
        };
        if let Some(stop) = exploration.stopped_by.iter().find(|stop| !stop.is_repeatable()) {
            let name = &machine.definition.name;
            return Err(Error::NoVerdict(format!(
                "{name} needs the whole graph of a behavior, whose exploration was stopped: {}",
                stop.name()
            )));
        }
        let budget = options.budget(exploration.counts, bounds.time_left(start));
        let continues = match transform {
            Transform::Unfinished => {
                let is_unfinished = |state| {
                    graph.flags(state).has(Flags::NON_ACCEPTING_END) && !graph.flags(state).has(Flags::ERROR)
                };
                graph.state_ids().map(is_unfinished).collect()
            }
            Transform::Goals(goal) => {
                let is_goal = |state: StateId| {
                    budget.work(1)?;
                    Ok(!graph.flags(state).has(Flags::ERROR)
                        && holds(&mut operand, states.get(state as usize), goal)?)
                };
                graph.state_ids().map(is_goal).collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        let located = |error| match error {
            TransformError::Stopped(Stopped(cause)) => Error::NoVerdict(format!(
                "{} needs the whole result of a construct, whose making was stopped: {cause}",
                machine.definition.name
            )),
            _ => Report::new(machine.sources.clone(), [Diagnostic::error(span, error.to_string())]).into(),
        };
        let derived = transform
            .apply(&graph, &continues, switches.enable_exploration_cleanup, &budget)
            .map_err(located)?;
        derived.warnings.into_iter().for_each(|warning| machine.warn(Diagnostic::warning(span, warning)));

        // A completer may have no end, as long as a way to accept turns up.
        let has_completed = matches!(transform, Transform::Completion)
            && graph.state_ids().any(|state| graph.flags(state).has(Flags::ACCEPTING));
        if !has_completed {
            exploration.stopped_by.iter().for_each(|stop| machine.note_stopped(stop.flag()));
        }
        Ok(Derivation { graph: derived.graph, origins: derived.origins, states, continues })
    }

    /// The words of the operand's state behind a state of the graph.
    pub fn words(&self, state: StateId) -> &[u64] {
        self.states.get(self.origins[state as usize] as usize)
    }

    /// Whether the construct's second behavior may start here.
    pub fn continues(&self, state: StateId) -> bool {
        self.continues.get(self.origins[state as usize] as usize) == Some(&true)
    }
}

impl Transform {
    fn apply(
        &self,
        graph: &Graph,
        continues: &[bool],
        cleans_up: bool,
        budget: &Budget,
    ) -> Result<Derived, TransformError> {
        Ok(match self {
            Transform::TestCases(options) if cleans_up => {
                let clean = transform::clean_up_within(graph, budget)?;
                let mut suite = transform::test_cases_within(&clean.graph, options, budget)?;
                suite.origins.iter_mut().for_each(|origin| *origin = clean.origins[*origin as usize]);
                suite
            }
            Transform::TestCases(options) => transform::test_cases_within(graph, options, budget)?,
            Transform::AcceptingPaths { remove_non_accepting_choices } => {
                transform::accepting_paths_within(graph, *remove_non_accepting_choices, budget)?
            }
            Transform::RequirementCoverage(CoverageOptions { selective, requirements, minimum_count }) => {
                transform::requirement_coverage_within(
                    graph,
                    *selective,
                    requirements.as_deref(),
                    *minimum_count,
                    budget,
                )?
            }
            Transform::CleanUp => transform::clean_up_within(graph, budget)?,
            Transform::Unfinished => transform::paths_toward(graph, |_| true, budget)?,
            Transform::Completion => transform::shortest_completion(graph, budget)?,
            Transform::Goals(_) => transform::paths_toward(graph, |state| continues[state as usize], budget)?,
        })
    }
}

/// Records ever more of a completer, which may have no end, until every way through it accepts.
fn until_complete(bounds: Bounds, mut record: impl FnMut(&Bounds) -> Result<Recording>) -> Result<Recording> {
    let mut most_states = 128;
    loop {
        let recording = record(&Bounds { states: Some(most_states), ..bounds.clone() })?;
        let ways = Budget::waived(|budget| transform::shortest_completion(&recording.graph, budget)).graph;
        let is_settled = |state| {
            let flags = ways.flags(state);
            !flags.has(Flags::STOPPED) && (flags.has(Flags::ACCEPTING) || !ways.steps_from(state).is_empty())
        };
        if !recording.exploration.stopped_by.contains(&Stop::StateBound) || ways.state_ids().all(is_settled) {
            return Ok(recording);
        }
        most_states *= 8;
    }
}

/// Whether a goal holds in a state, for some of its open values.
fn holds(stepper: &mut Stepper, state: &[u64], goal: &Code) -> Result<bool> {
    let mut holds = false;
    if !state::is_inside_call(state) {
        stepper.with_attempt(state, |attempt, _, _| {
            attempt.search(
                |attempt| {
                    let arguments = attempt.arguments(goal);
                    let words = attempt.argument_words(goal, &arguments)?;
                    holds |= attempt.holds(goal.function, &words)?;
                    Ok(())
                },
                |_, fault| Err(Halt::from(Error::Thrown(Box::new(fault)))),
            )
        })?;
    }
    Ok(holds)
}
