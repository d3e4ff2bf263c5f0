//! Keeps track of the steps that no test has yet, and finds the way to the nearest one.

use crate::graph::{StateId, StepId};
use crate::transform::terrain::Terrain;

/// Steps that searches may look at, at first and for each step that a test takes. A search that
/// runs out finds nothing, which ends a test early and keeps the time linear.
const FIRST_CREDIT: usize = 5_000_000;
const CREDIT_PER_STEP: usize = 4;

/// A path, last step first.
pub(super) type Route = Vec<StepId>;

pub(super) struct Uncovered<'t> {
    terrain: &'t Terrain<'t>,
    steps: Vec<bool>,
    per_state: Vec<u32>,
    total: usize,
    /// The states from which no uncovered step can be reached.
    exhausted: Vec<bool>,
    /// How many of the states nearest to the initial ones have no uncovered step.
    done: usize,
    credit: usize,
    /// True for the states in `queue`.
    seen: Vec<bool>,
    /// The states found, each with the step to it and the position of that step's source.
    queue: Vec<(StateId, StepId, usize)>,
}

impl<'t> Uncovered<'t> {
    pub fn new(terrain: &'t Terrain<'t>) -> Self {
        let graph = terrain.graph;
        let steps = (0..graph.steps().len()).map(|step| terrain.is_coverable(step));
        let steps: Vec<bool> = steps.collect();
        let count = |state| graph.step_ids_from(state).filter(|&id| steps[id]).count() as u32;
        let per_state: Vec<u32> = graph.state_ids().map(count).collect();
        Self {
            terrain,
            total: steps.iter().filter(|&&is_open| is_open).count(),
            exhausted: vec![false; per_state.len()],
            done: 0,
            credit: FIRST_CREDIT,
            seen: vec![false; per_state.len()],
            queue: Vec::new(),
            steps,
            per_state,
        }
    }

    pub fn count(&self) -> usize {
        self.total
    }

    pub fn has(&self, step: StepId) -> bool {
        self.steps[step]
    }

    /// Notes that a test takes `step`. True if it is the first.
    pub fn cover(&mut self, step: StepId) -> bool {
        self.credit += CREDIT_PER_STEP;
        let is_first = std::mem::take(&mut self.steps[step]);
        if is_first {
            self.per_state[self.terrain.source(step) as usize] -= 1;
            self.total -= 1;
        }
        is_first
    }

    /// The cheapest way from an initial state to a state with an uncovered step.
    pub fn route_from_start(&mut self) -> Option<(StateId, Route)> {
        let approach = &self.terrain.approach;
        while self.per_state[*approach.order.get(self.done)? as usize] == 0 {
            self.done += 1;
        }
        let (mut state, mut route) = (approach.order[self.done], Vec::new());
        while let Some(step) = approach.step(state) {
            route.push(step);
            state = self.terrain.source(step);
        }
        Some((state, route))
    }

    /// A shortest way to another state with an uncovered step, through states that `may_pass`.
    pub fn route_from(&mut self, start: StateId, may_pass: impl Fn(StateId) -> bool) -> Option<Route> {
        if self.total == 0 || self.exhausted[start as usize] {
            return None;
        }
        self.queue.push((start, 0, 0));
        self.seen[start as usize] = true;
        let outcome = self.search(may_pass);
        let mut route = Vec::new();
        if outcome == Outcome::Found {
            let mut position = self.queue.len() - 1;
            while position != 0 {
                route.push(self.queue[position].1);
                position = self.queue[position].2;
            }
        }
        for (state, ..) in self.queue.drain(..) {
            self.seen[state as usize] = false;
            self.exhausted[state as usize] |= outcome == Outcome::NothingLeft;
        }
        (outcome == Outcome::Found).then_some(route)
    }

    fn search(&mut self, may_pass: impl Fn(StateId) -> bool) -> Outcome {
        let mut outcome = Outcome::NothingLeft;
        let mut position = 0;
        while let Some(&(state, ..)) = self.queue.get(position) {
            for step in self.terrain.moves(state) {
                let Some(credit) = self.credit.checked_sub(1) else {
                    return Outcome::GaveUp;
                };
                self.credit = credit;
                let target = self.terrain.target(step);
                if self.seen[target as usize] || self.exhausted[target as usize] {
                    continue;
                }
                let is_goal = self.per_state[target as usize] > 0;
                if !is_goal && !may_pass(target) {
                    outcome = Outcome::GaveUp;
                    continue;
                }
                self.seen[target as usize] = true;
                self.queue.push((target, step, position));
                if is_goal {
                    return Outcome::Found;
                }
            }
            position += 1;
        }
        outcome
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Found,
    NothingLeft,
    GaveUp,
}
