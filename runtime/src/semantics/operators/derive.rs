//! Explores the operand of a construct, and makes the construct's graph from that.

use std::sync::Arc;

use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{Code, CoverageOptions, Expression, TestOptions};
use mvm_vm::Span;

use crate::graph::{Budget, Counts, Fault, Flags, Graph, StateId, Stopped};
use crate::semantics::stepper::{Stepper, Subject};
use crate::semantics::{Focus, Halt, Node, state};
use crate::transform::{self, Derived, TransformError};
use crate::{Error, Result};

/// Explores operands, which is not the business of their meaning.
pub trait Explorer: Send + Sync {
    /// The graph of `subject` within the machine's bounds, and with at most so many states.
    fn explore(&self, subject: &Subject, most_states: Option<u64>) -> Result<Explored>;

    /// The limits on what is then done with a graph of this size.
    fn budget(&self, counts: Counts) -> Budget;
}

pub struct Explored {
    pub graph: Graph,
    /// The bounds that cut it.
    pub stopped: Flags,
    pub origins: Origins,
}

/// Gives the words of a state of a graph.
pub type Origins = Arc<dyn Fn(StateId) -> Result<Vec<u64>> + Send + Sync>;

/// A construct that makes a graph from that of its operand.
pub struct Construction {
    pub operand: Node,
    pub expression: Arc<Expression>,
    pub transform: Transform,
    pub span: Span,
}

pub enum Transform {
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
pub struct Derivation {
    pub graph: Graph,
    /// For each state of the graph, the operand's state that it copies.
    copies: Vec<StateId>,
    origins: Origins,
    /// By the operand's state; empty if there are none.
    continues: Vec<bool>,
}

impl Subject {
    pub fn construction(&self) -> Option<&Construction> {
        self.root.behavior.as_construction()
    }
}

impl Construction {
    /// The operand, where the construct starts as `around` does.
    pub fn operand(&self, around: &Subject) -> Subject {
        Subject { root: self.operand.clone(), expression: self.expression.clone(), ..around.clone() }
    }

    /// If it is `accepting paths`: whether it may remove answers without a warning.
    pub fn as_accepting_paths(&self) -> Option<bool> {
        match self.transform {
            Transform::AcceptingPaths { remove_non_accepting_choices } => Some(remove_non_accepting_choices),
            _ => None,
        }
    }

    pub fn derive(&self, around: &Subject) -> Result<Derivation> {
        let (operand, switches) = (self.operand(around), &around.machine.definition.switches);
        let explored = match self.transform {
            Transform::Completion if switches.state_bound.or(switches.step_bound).is_none() => {
                until_complete(&operand)?
            }
            _ => operand.explorer.explore(&operand, None)?,
        };
        self.derive_from(&operand, explored)
    }

    pub fn derive_from(&self, operand: &Subject, explored: Explored) -> Result<Derivation> {
        let (Explored { graph, stopped, origins }, Construction { transform, span, .. }) = (explored, self);
        let (machine, span, switches) = (&operand.machine, *span, &operand.machine.definition.switches);
        let budget = operand.explorer.budget(graph.counts());
        let continues = match transform {
            Transform::Unfinished => {
                let is_unfinished = |state| {
                    graph.flags(state).has(Flags::NON_ACCEPTING_END) && !graph.flags(state).has(Flags::ERROR)
                };
                graph.state_ids().map(is_unfinished).collect()
            }
            Transform::Goals(goal) => {
                let mut stepper = operand.stepper();
                let is_goal = |state: StateId| {
                    budget.work(1)?;
                    Ok(!graph.flags(state).has(Flags::ERROR) && holds(&mut stepper, &origins(state)?, goal)?)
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
        if let (Some(fault), None) = (first_fault(&graph), first_fault(&derived.graph)) {
            let message =
                format!("this construct leaves out the error states of its operand: {}", fault.message);
            machine.warn(
                Diagnostic::warning(span, message).with_help("check the operand as a machine of its own"),
            );
        }

        // A completer may have no end, as long as a way to accept turns up.
        let has_completed = matches!(transform, Transform::Completion)
            && graph.state_ids().any(|state| graph.flags(state).has(Flags::ACCEPTING));
        if !has_completed {
            machine.note_stopped(stopped);
        }
        Ok(Derivation { graph: derived.graph, copies: derived.origins, origins, continues })
    }
}

fn first_fault(graph: &Graph) -> Option<&Fault> {
    graph.states().iter().find_map(|state| state.details.as_ref()?.fault.as_ref())
}

impl Derivation {
    /// The words of the operand's state behind a state of the graph.
    pub fn words(&self, state: StateId) -> Result<Vec<u64>> {
        (self.origins)(self.copies[state as usize])
    }

    /// Whether the construct's second behavior may start here.
    pub fn continues(&self, state: StateId) -> bool {
        self.continues.get(self.copies[state as usize] as usize) == Some(&true)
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
fn until_complete(completer: &Subject) -> Result<Explored> {
    let mut most_states = 128;
    loop {
        let recording = completer.explorer.explore(completer, Some(most_states))?;
        let ways = Budget::waived(|budget| transform::shortest_completion(&recording.graph, budget)).graph;
        let is_settled = |state| {
            let flags = ways.flags(state);
            !flags.has(Flags::STOPPED) && (flags.has(Flags::ACCEPTING) || !ways.steps_from(state).is_empty())
        };
        if !recording.stopped.has(Flags::STATE_BOUND) || ways.state_ids().all(is_settled) {
            return Ok(recording);
        }
        most_states *= 8;
    }
}

/// Whether a goal holds in a state, for some of its open values.
fn holds(stepper: &mut Stepper, state: &[u64], goal: &Code) -> Result<bool> {
    let mut holds = false;
    if !state::is_inside_call(state) {
        stepper.with_attempt(state, Focus::ALL, |attempt, _, _| {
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
