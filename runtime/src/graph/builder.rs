//! Builds a graph from states and steps given in any order.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Graph, Header, Label, LabelId, State, StateId, Step};

/// A graph in the making.
#[derive(Default)]
pub struct GraphBuilder {
    header: Header,
    initial: Vec<StateId>,
    states: Vec<State>,
    labels: IndexSet<Arc<Label>, ahash::RandomState>,
    steps: Vec<Step>,
}

impl GraphBuilder {
    /// Starts a graph without states.
    pub fn new(header: Header) -> Self {
        Self { header, ..Self::default() }
    }

    /// An empty graph with the header and the labels of `graph`, whose label ids stay valid.
    pub fn derived_from(graph: &Graph) -> Self {
        Self { labels: graph.labels.iter().cloned().collect(), ..Self::new(graph.header.clone()) }
    }

    /// States are numbered in the order in which they are added.
    pub fn add_state(&mut self, state: State) -> StateId {
        self.states.push(state);
        self.states.len() as StateId - 1
    }

    /// For changing a state that has been added.
    pub fn state_mut(&mut self, id: StateId) -> &mut State {
        &mut self.states[id as usize]
    }

    /// The states so far.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The steps so far.
    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// Makes a state an initial one.
    pub fn add_initial(&mut self, state: StateId) {
        self.initial.push(state);
    }

    /// The id of `label`; equal labels share one.
    pub fn intern(&mut self, label: impl Into<Arc<Label>>) -> LabelId {
        self.labels.insert_full(label.into()).0 as LabelId
    }

    /// Adds a step between two states that have been added.
    pub fn add_step(&mut self, source: StateId, label: LabelId, target: StateId) {
        self.steps.push(Step { source, label, target });
    }

    /// The graph, with its steps sorted by their sources.
    pub fn finish(mut self) -> Graph {
        let mut first_steps = vec![0; self.states.len() + 1];
        for step in &self.steps {
            first_steps[step.source as usize + 1] += 1;
        }
        for state in 0..self.states.len() {
            first_steps[state + 1] += first_steps[state];
        }
        if !self.steps.is_sorted_by_key(|step| step.source) {
            let mut free: Vec<u32> = first_steps.clone();
            for step in self.steps.clone() {
                self.steps[free[step.source as usize] as usize] = step;
                free[step.source as usize] += 1;
            }
        }
        Graph {
            header: self.header,
            initial: self.initial,
            states: self.states,
            labels: self.labels.into_iter().collect(),
            steps: self.steps,
            first_steps,
        }
    }
}
