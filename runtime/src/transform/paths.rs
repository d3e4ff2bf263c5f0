//! Cheapest paths between a set of states and all others.

use std::collections::BTreeMap;

use super::groups::incoming;
use crate::graph::{Budget, Flags, Graph, StateId, Step, StepId, Stopped};

/// The queue of Dijkstra's algorithm. Many nodes have the same distance, so it hands them out
/// together, and in the order in which they lie in memory.
#[derive(Default)]
pub(super) struct Levels(BTreeMap<u64, Vec<u32>>);

impl Levels {
    pub fn push(&mut self, distance: u64, node: u32) {
        self.0.entry(distance).or_default().push(node);
    }

    pub fn pop(&mut self) -> Option<(u64, Vec<u32>)> {
        let (distance, mut nodes) = self.0.pop_first()?;
        nodes.sort_unstable();
        Some((distance, nodes))
    }
}

/// A forest of cheapest paths. No step may cost nothing.
pub(super) struct Paths {
    costs: Vec<u64>,
    steps: Vec<u32>,
    /// The states that have a path, cheapest first.
    pub order: Vec<StateId>,
}

const NO_PATH: u64 = u64::MAX;
const NO_STEP: u32 = u32::MAX;

impl Paths {
    /// Paths from the initial states, over the steps that have a cost.
    pub fn from_initial(
        graph: &Graph,
        cost: impl Fn(StepId) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let next = |state| graph.step_ids_from(state).map(|step| (step as u32, graph.steps()[step].target));
        Self::of_roots(graph, graph.initial().iter().copied(), budget)?.spread(next, cost, budget)
    }

    /// Paths to the states that are goals, over the steps that have a cost.
    pub fn toward(
        graph: &Graph,
        is_goal: impl Fn(StateId) -> bool,
        cost: impl Fn(StepId) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let goals = Self::of_roots(graph, graph.state_ids().filter(|&state| is_goal(state)), budget)?;
        if goals.order.is_empty() || goals.order.len() == graph.states().len() {
            return Ok(goals);
        }
        let incoming = incoming(graph, budget)?;
        goals.spread(|state| incoming.get(state).iter().copied(), cost, budget)
    }

    /// Shortest paths to the states that have any of `flags`.
    pub fn toward_flags(graph: &Graph, flags: Flags, budget: &Budget) -> Result<Self, Stopped> {
        Self::toward(graph, |state| graph.flags(state).has(flags), |_| Some(1), budget)
    }

    fn of_roots(
        graph: &Graph,
        roots: impl Iterator<Item = StateId>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let count = graph.states().len();
        budget.allocate(count * size_of::<(u64, u32, StateId)>())?;
        let mut costs = vec![NO_PATH; count];
        let order = roots.filter(|&root| std::mem::replace(&mut costs[root as usize], 0) != 0).collect();
        Ok(Self { costs, steps: vec![NO_STEP; count], order })
    }

    fn spread<I: ExactSizeIterator<Item = (u32, StateId)>>(
        mut self,
        next: impl Fn(StateId) -> I,
        cost: impl Fn(StepId) -> Option<u64>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let mut levels = Levels([(0, std::mem::take(&mut self.order))].into());
        while let Some((so_far, states)) = levels.pop() {
            for state in states {
                if so_far > self.costs[state as usize] {
                    continue;
                }
                self.order.push(state);
                let steps = next(state);
                budget.work(1 + steps.len())?;
                for (step, neighbour) in steps {
                    let known = &mut self.costs[neighbour as usize];
                    if *known > so_far + 1
                        && let Some(total) = cost(step as StepId).map(|cost| so_far.saturating_add(cost))
                        && total < *known
                    {
                        *known = total;
                        self.steps[neighbour as usize] = step;
                        levels.push(total, neighbour);
                    }
                }
            }
        }
        Ok(self)
    }

    /// In paths from the initial states, lets `step` with this cost lead to its target if that is as cheap.
    pub fn prefer(&mut self, id: StepId, step: Step, cost: u64) {
        if self.cost(step.source).is_some_and(|so_far| Some(so_far + cost) == self.cost(step.target)) {
            self.steps[step.target as usize] = id as u32;
        }
    }

    pub fn cost(&self, state: StateId) -> Option<u64> {
        Some(self.costs[state as usize]).filter(|&cost| cost != NO_PATH)
    }

    pub fn includes(&self, state: StateId) -> bool {
        self.cost(state).is_some()
    }

    /// The step that joins `state` to the rest of its path.
    pub fn step(&self, state: StateId) -> Option<StepId> {
        let step = self.steps[state as usize];
        (step != NO_STEP).then_some(step as StepId)
    }
}
