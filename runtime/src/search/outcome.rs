//! What an exploration found.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::graph::{Counts, Fault, Flags, Graph, Label, Location, Refusal, StepKind};
use crate::semantics::Shared;

/// The result of exploring one machine.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exploration {
    /// The states and transitions found.
    pub counts: Counts,
    /// What left the exploration incomplete, the weightiest cause first.
    pub stopped_by: Vec<Stop>,
    /// The number of error states found.
    pub error_count: u64,
    /// For each of the first causes of errors, the error state with the shortest trace.
    pub errors: Vec<Finding>,
    /// The number of states that do not accept and have no step, errors aside.
    pub dead_end_count: u64,
    /// The shortest trace to one of those.
    pub dead_end: Option<Trace>,
    /// The steps that it tried, and the conditions that refused them.
    pub refusals: Vec<Refusal>,
    /// Every rule of the machine, in the order of the source.
    pub rules: Vec<RuleSteps>,
    /// After a stop for size: the fields that take the most values, most first.
    pub variety: Vec<Variety>,
    /// If it was asked for, or is small.
    pub graph: Option<Graph>,
}

impl Exploration {
    /// Whether every state and every step has been seen.
    pub fn is_complete(&self) -> bool {
        self.stopped_by.is_empty()
    }

    /// The counts, the verdict and the traces as a JSON object, as `mvm run --json` prints them.
    pub fn summary(&self) -> serde_json::Value {
        let findings = self.errors.iter().map(|finding| {
            json!({
                "message": finding.fault.message,
                "location": finding.fault.location.as_ref().map(Location::to_string),
                "trace": transitions(&finding.trace),
                "count": finding.count,
            })
        });
        let place = |location: &Option<Location>| location.as_ref().map(Location::to_string);
        let rules = self
            .rules
            .iter()
            .map(|it| json!({"name": it.name, "steps": it.steps, "location": place(&it.location)}));
        let refusals = self
            .refusals
            .iter()
            .map(|it| json!({"step": it.step, "reason": it.reason, "location": place(&it.location)}));
        json!({
            "states": self.counts.states,
            "transitions": self.counts.transitions,
            "complete": self.is_complete(),
            "stopped_by": self.stopped_by.first().map(|stop| stop.name()),
            "errors": self.error_count,
            "error_states": findings.collect::<Vec<_>>(),
            "non_accepting_ends": self.dead_end_count,
            "non_accepting_trace": self.dead_end.as_deref().map(transitions),
            "refused_steps": refusals.collect::<Vec<_>>(),
            "rules": rules.collect::<Vec<_>>(),
            "largest_fields": self.variety,
        })
    }

    /// Whether there is an error state or a dead end.
    pub fn has_findings(&self) -> bool {
        self.error_count + self.dead_end_count > 0
    }

    /// Whether anything other than errors stopped it.
    pub fn was_too_big(&self) -> bool {
        let mut stops = self.stopped_by.iter();
        stops.any(|stop| !matches!(stop, Stop::StopAtError | Stop::ErrorBound | Stop::Sample))
    }
}

/// The steps from an initial state to another state.
pub type Trace = Vec<Arc<Label>>;

/// The text of each transition of a trace: a call is joined with its return.
pub fn transitions(trace: &[Arc<Label>]) -> Vec<String> {
    let pairs = trace.chunk_by(|call, answer| call.kind == StepKind::Call && answer.kind == StepKind::Return);
    let text = |steps: &[Arc<Label>]| match steps {
        [call, answer] => call.joined(answer),
        _ => steps[0].text.clone(),
    };
    pairs.map(text).collect()
}

/// An error state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// What went wrong.
    pub fault: Fault,
    /// A shortest way there.
    pub trace: Trace,
    /// How many error states have the same cause, of the first few thousand.
    #[serde(default)]
    pub count: u64,
}

/// How often a rule has fired.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleSteps {
    /// `Class.Member`.
    pub name: String,
    /// Where it is declared.
    pub location: Option<Location>,
    /// The transitions that it has made.
    pub steps: u64,
}

/// `steps` has a number for each rule of the machine.
pub fn rule_steps(machine: &Shared, steps: impl IntoIterator<Item = u64>) -> Vec<RuleSteps> {
    let rules = machine.rules.values().zip(steps);
    rules
        .map(|(rule, steps)| RuleSteps { name: rule.name.clone(), location: rule.location.clone(), steps })
        .collect()
}

/// How many values a field takes in a sample of the states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variety {
    /// Its path from a static field.
    pub field: String,
    /// How many different ones the sample has.
    pub values: u64,
    /// The size of the sample.
    pub states: u64,
}

/// A reason for an incomplete exploration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stop {
    /// The host or the user cancelled.
    Interrupt,
    /// The limit on memory was reached.
    Memory,
    /// `ExplorationTimeout` passed.
    Timeout,
    /// `StopAtError` is set, and an error was found.
    StopAtError,
    /// `ExplorationErrorBound` was reached.
    ErrorBound,
    /// `StateBound` was reached.
    StateBound,
    /// `StepBound` was reached.
    StepBound,
    /// `PathDepthBound` was reached.
    PathDepthBound,
    /// `StepsPerStateBound` was reached.
    StepsPerStateBound,
    /// A rule had too many values of its parameters to try them all.
    Sample,
}

impl Stop {
    /// The name of the switch or limit.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interrupt => "interrupt",
            Self::Memory => "memory",
            Self::Timeout => "ExplorationTimeout",
            Self::StopAtError => "StopAtError",
            Self::ErrorBound => "ExplorationErrorBound",
            Self::StateBound => "StateBound",
            Self::StepBound => "StepBound",
            Self::PathDepthBound => "PathDepthBound",
            Self::StepsPerStateBound => "StepsPerStateBound",
            Self::Sample => "sampling",
        }
    }

    /// False for time, memory and interrupts, which strike at another point in each run.
    pub fn is_repeatable(self) -> bool {
        self > Self::Timeout
    }

    /// The causes of the stop flags in `flags`, where one flag stands for all that are not repeatable.
    pub(crate) fn of_flags(flags: Flags, unrepeatable: Self) -> impl Iterator<Item = Self> {
        let causes = [
            unrepeatable,
            Self::ErrorBound,
            Self::StateBound,
            Self::StepBound,
            Self::PathDepthBound,
            Self::StepsPerStateBound,
        ];
        causes.into_iter().filter(move |stop| flags.has(stop.flag()))
    }

    /// The flag of the states that it leaves unexpanded.
    pub fn flag(self) -> Flags {
        match self {
            Self::Interrupt | Self::Memory | Self::Timeout => Flags::USER_STOPPED,
            Self::StopAtError | Self::Sample => Flags::NONE,
            Self::ErrorBound => Flags::ERROR_BOUND,
            Self::StateBound => Flags::STATE_BOUND,
            Self::StepBound => Flags::STEP_BOUND,
            Self::PathDepthBound => Flags::PATH_DEPTH_BOUND,
            Self::StepsPerStateBound => Flags::STEPS_PER_STATE_BOUND,
        }
    }
}
