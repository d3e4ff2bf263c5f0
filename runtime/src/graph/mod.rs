//! The result of an exploration: states and atomic steps, with all that their readers need.
//!
//! A graph refers to no compiled program, so exports, test suites and saved results stand on it
//! alone. A call and its return are two steps, with a state between them.

mod action;
mod budget;
mod builder;
mod label;
pub(crate) mod pattern;
mod reach;
pub(crate) mod reals;
mod remarks;
mod state;
pub(crate) mod wire;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use action::{Action, ActionKind, DataType, Parameter, Passing, Receiver, Shape};
pub use budget::{Budget, Stopped};
pub use builder::GraphBuilder;
pub use label::{Label, Requirement, StepKind};
pub use mvm_compiler::source::Location;
pub use mvm_vm::open::{Constraint, Relation};
pub(crate) use reach::leading_to;
pub use remarks::{Refusal, Slowdown};
pub use state::{Contents, Details, Fault, Flags, Frame, Node, Probe, State};

/// The number of a state in its graph. State 3 is shown as `S3`.
pub type StateId = u32;

/// The position of a label in [`Graph::labels`].
pub type LabelId = u32;

/// The position of a step in [`Graph::steps`].
pub type StepId = usize;

/// One call, return or event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step {
    /// Where it starts.
    pub source: StateId,
    /// What happens.
    pub label: LabelId,
    /// Where it ends.
    pub target: StateId,
}

/// What a graph says of the machine that it was made from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Header {
    /// The machine's name.
    pub machine: String,
    /// Every switch with its value as text, defaults included.
    pub switches: Vec<(String, String)>,
    /// The machine's actions, also those that no step takes.
    pub actions: Vec<Arc<Action>>,
    /// True if each initial state starts one test case.
    pub is_test_suite: bool,
}

impl Header {
    /// Whether any action is an event.
    pub fn has_events(&self) -> bool {
        self.actions.iter().any(|action| action.kind == ActionKind::Event)
    }

    /// The value of a switch. Names ignore case.
    pub fn switch(&self, name: &str) -> Option<&str> {
        let mut switches = self.switches.iter();
        let (_, value) = switches.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value)
    }
}

/// The size of a graph as a user counts it: a call with its return is one transition, and the
/// state between the two is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Without those inside calls.
    pub states: u64,
    /// A call with its return counts as one.
    pub transitions: u64,
}

/// A labelled transition system. [`GraphBuilder`] makes one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// What it is a graph of.
    pub header: Header,
    initial: Vec<StateId>,
    states: Vec<State>,
    labels: Vec<Arc<Label>>,
    /// Ordered by source.
    steps: Vec<Step>,
    /// Where each state's steps start, and last where they all end.
    first_steps: Vec<u32>,
}

impl Graph {
    /// The states that the machine may start in.
    pub fn initial(&self) -> &[StateId] {
        &self.initial
    }

    /// All states, by their ids.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The ids of all states.
    pub fn state_ids(&self) -> Range<StateId> {
        0..self.states.len() as StateId
    }

    /// The state with an id.
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }

    /// The flags of that state.
    pub fn flags(&self, id: StateId) -> Flags {
        self.state(id).flags
    }

    /// Each distinct label once.
    pub fn labels(&self) -> &[Arc<Label>] {
        &self.labels
    }

    /// The label with an id.
    pub fn label(&self, id: LabelId) -> &Arc<Label> {
        &self.labels[id as usize]
    }

    /// All steps, ordered by source; those of one state are in the order they were added.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The ids of the steps that leave a state.
    pub fn step_ids_from(&self, state: StateId) -> Range<StepId> {
        self.first_steps[state as usize] as StepId..self.first_steps[state as usize + 1] as StepId
    }

    /// The steps that leave a state.
    pub fn steps_from(&self, state: StateId) -> &[Step] {
        &self.steps[self.step_ids_from(state)]
    }

    /// True for a state between a call and a return that the graph holds.
    pub fn is_inside_call(&self, state: StateId) -> bool {
        let returns = |step: &Step| self.label(step.label).kind == StepKind::Return;
        self.steps_from(state).first().is_some_and(returns)
    }

    /// True for a state that has no flags, and one return as its only step.
    pub(crate) fn only_returns(&self, state: StateId) -> bool {
        self.flags(state) == Flags::NONE && self.steps_from(state).len() == 1 && self.is_inside_call(state)
    }

    /// For each state, whether it only returns and only calls lead to it.
    pub(crate) fn passed_states(&self) -> Vec<bool> {
        let mut is_passed: Vec<bool> = self.state_ids().map(|state| self.only_returns(state)).collect();
        let others = self.steps().iter().filter(|step| self.label(step.label).kind != StepKind::Call);
        for state in others.map(|step| step.target).chain(self.initial().iter().copied()) {
            is_passed[state as usize] = false;
        }
        is_passed
    }

    /// Its size as users count it.
    pub fn counts(&self) -> Counts {
        self.count_transitions(|_, _| {})
    }

    pub(crate) fn replace_flag(&mut self, old: Flags, new: Flags) {
        let states = self.states.iter_mut().filter(|state| state.flags.has(old));
        states.for_each(|state| state.flags = state.flags.without(old) | new);
    }

    /// Also tells the first and the last label of each transition.
    pub(crate) fn count_transitions(&self, mut each: impl FnMut(LabelId, LabelId)) -> Counts {
        // A call whose return a bound cut off also leads to a state that is left out.
        let mut in_call = vec![false; self.states.len()];
        for step in &self.steps {
            let ends = Flags::ACCEPTING | Flags::ERROR | Flags::NON_ACCEPTING_END;
            in_call[step.target as usize] |=
                self.label(step.label).kind == StepKind::Call && !self.flags(step.target).has(ends);
        }
        let mut counts = Counts::default();
        for state in self.state_ids().filter(|&id| !in_call[id as usize]) {
            counts.states += 1;
            for step in self.steps_from(state) {
                let returns = if in_call[step.target as usize] { self.steps_from(step.target) } else { &[] };
                let ends = if returns.is_empty() { std::slice::from_ref(step) } else { returns };
                counts.transitions += ends.len() as u64;
                ends.iter().for_each(|end| each(step.label, end.label));
            }
        }
        counts
    }

    /// The same graph for petgraph's algorithms. Node and edge indices equal state and step ids.
    pub fn to_petgraph(&self) -> petgraph::graph::DiGraph<&State, &Label> {
        let mut graph = petgraph::Graph::with_capacity(self.states.len(), self.steps.len());
        for state in &self.states {
            graph.add_node(state);
        }
        for step in &self.steps {
            let label = self.label(step.label).as_ref();
            graph.add_edge(step.source.into(), step.target.into(), label);
        }
        graph
    }
}
