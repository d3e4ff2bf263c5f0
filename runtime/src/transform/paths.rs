//! Cheapest paths between a set of states and all others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::graph::{Flags, Graph, StateId, StepId};

/// Items grouped by a small whole number, each group in its original order.
pub(super) struct Groups {
    items: Vec<u32>,
    starts: Vec<u32>,
}

impl Groups {
    /// Groups the positions of `keys`, each of which is less than `count`.
    pub fn new(count: usize, keys: impl Iterator<Item = u32> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        for key in keys.clone() {
            starts[key as usize + 1] += 1;
        }
        for key in 0..count {
            starts[key + 1] += starts[key];
        }
        let mut next = starts.clone();
        let mut items = vec![0; starts[count] as usize];
        for (item, key) in keys.enumerate() {
            items[next[key as usize] as usize] = item as u32;
            next[key as usize] += 1;
        }
        Self { items, starts }
    }

    /// The steps of `graph` by target.
    pub fn incoming(graph: &Graph) -> Self {
        let targets = graph.steps().iter().map(|step| step.target);
        Self::new(graph.states().len(), targets)
    }

    pub fn get(&self, key: u32) -> &[u32] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// A forest of cheapest paths.
pub(super) struct Paths {
    costs: Vec<u64>,
    steps: Vec<Option<u32>>,
    /// The states that have a path, cheapest first.
    pub order: Vec<StateId>,
}

const NO_PATH: u64 = u64::MAX;

impl Paths {
    /// Paths from the initial states, over the steps that have a cost.
    pub fn from_initial(graph: &Graph, cost: impl Fn(StepId) -> Option<u64>) -> Self {
        let next = |state| {
            let steps = graph.step_ids_from(state);
            steps.map(|step| (step, graph.steps()[step].target))
        };
        Self::search(graph, graph.initial().iter().copied(), next, cost)
    }

    /// Paths to the states that are goals, over the steps that have a cost.
    pub fn toward(
        graph: &Graph,
        is_goal: impl Fn(StateId) -> bool,
        cost: impl Fn(StepId) -> Option<u64>,
    ) -> Self {
        let incoming = Groups::incoming(graph);
        let next = |state| {
            let steps = incoming.get(state).iter().map(|&step| step as StepId);
            steps.map(|step| (step, graph.steps()[step].source))
        };
        let goals = graph.state_ids().filter(|&state| is_goal(state));
        Self::search(graph, goals, next, cost)
    }

    /// Shortest paths to the states that have any of `flags`.
    pub fn toward_flags(graph: &Graph, flags: Flags) -> Self {
        Self::toward(graph, |state| graph.flags(state).has(flags), |_| Some(1))
    }

    fn search<I: Iterator<Item = (StepId, StateId)>>(
        graph: &Graph,
        roots: impl Iterator<Item = StateId>,
        next: impl Fn(StateId) -> I,
        cost: impl Fn(StepId) -> Option<u64>,
    ) -> Self {
        let mut costs = vec![NO_PATH; graph.states().len()];
        let mut steps = vec![None; costs.len()];
        let mut order = Vec::new();
        let mut queue = BinaryHeap::new();
        for root in roots {
            if std::mem::replace(&mut costs[root as usize], 0) != 0 {
                queue.push(Reverse((0u64, root)));
            }
        }
        while let Some(Reverse((so_far, state))) = queue.pop() {
            if so_far > costs[state as usize] {
                continue;
            }
            order.push(state);
            for (step, neighbour) in next(state) {
                let total = cost(step).map_or(NO_PATH, |cost| so_far.saturating_add(cost));
                if total < costs[neighbour as usize] {
                    costs[neighbour as usize] = total;
                    steps[neighbour as usize] = Some(step as u32);
                    queue.push(Reverse((total, neighbour)));
                }
            }
        }
        Self { costs, steps, order }
    }

    pub fn cost(&self, state: StateId) -> Option<u64> {
        Some(self.costs[state as usize]).filter(|&cost| cost != NO_PATH)
    }

    pub fn includes(&self, state: StateId) -> bool {
        self.cost(state).is_some()
    }

    /// The step that joins `state` to the rest of its path.
    pub fn step(&self, state: StateId) -> Option<StepId> {
        self.steps[state as usize].map(|step| step as StepId)
    }
}
