//! Keeps track of the steps that no test has yet, and finds the way to the nearest one.

use std::ops::ControlFlow::{Break, Continue};

use crate::graph::{StateId, StepId};
use crate::transform::terrain::Terrain;

/// Steps that searches may look at, at first and for each step that a test takes. A search that
/// runs out finds nothing, which ends a test early and keeps the time linear.
const FIRST_CREDIT: usize = 5_000_000;
const CREDIT_PER_STEP: usize = 4;

/// A path, last step first.
pub(super) type Route = Vec<StepId>;

/// What a search knows of a state.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// It has an uncovered step.
    Goal,
    Covered,
    /// It is in the queue.
    Seen,
    /// No uncovered step can be reached from it.
    Exhausted,
}

pub(super) struct Uncovered<'t> {
    terrain: &'t Terrain<'t>,
    steps: Vec<bool>,
    per_state: Vec<u32>,
    total: usize,
    marks: Vec<Mark>,
    /// How many of the states nearest to the initial ones have no uncovered step.
    done: usize,
    credit: usize,
    queue: Vec<Found>,
}

/// A state that a search has come to.
#[derive(Clone, Copy)]
struct Found {
    state: StateId,
    /// The step to it, and the position in the queue of that step's source.
    step: u32,
    before: u32,
    /// True if the search is still between that step's call and its return.
    is_halfway: bool,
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
            marks: per_state.iter().map(|&open| if open > 0 { Mark::Goal } else { Mark::Covered }).collect(),
            done: 0,
            credit: FIRST_CREDIT,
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

    /// Notes that a test takes `step` from `state`. True if it is the first.
    pub fn cover(&mut self, state: StateId, step: StepId) -> bool {
        self.credit += CREDIT_PER_STEP * usize::from(self.terrain.extent(step).length);
        let is_first = std::mem::take(&mut self.steps[step]);
        if is_first {
            self.per_state[state as usize] -= 1;
            if self.per_state[state as usize] == 0 {
                self.marks[state as usize] = Mark::Covered;
            }
            self.total -= 1;
        }
        is_first
    }

    /// Makes `route` the cheapest way to a state with an uncovered step, and gives its initial state.
    pub fn route_from_start(&mut self, route: &mut Route) -> Option<StateId> {
        let approach = &self.terrain.approach;
        while self.per_state[*approach.order.get(self.done)? as usize] == 0 {
            self.done += 1;
        }
        let mut state = approach.order[self.done];
        route.clear();
        while let Some(step) = approach.step(state) {
            route.push(step);
            state = self.terrain.source(step);
        }
        Some(state)
    }

    /// Adds to an empty `route` a shortest way to another state with an uncovered step, through
    /// states that `may_pass`. Returns how many states it looked at.
    pub fn route_from(
        &mut self,
        start: StateId,
        may_pass: impl Fn(StateId) -> bool,
        route: &mut Route,
    ) -> usize {
        if self.total == 0 || self.marks[start as usize] == Mark::Exhausted {
            return 0;
        }
        self.queue.push(Found { state: start, step: 0, before: 0, is_halfway: false });
        self.marks[start as usize] = Mark::Seen;
        let outcome = self.search(may_pass);
        if let Outcome::Found(last, mut position) = outcome {
            route.push(last);
            while position != 0 {
                let Found { step, before, .. } = self.queue[position as usize];
                route.push(step as StepId);
                position = before;
            }
        }
        let seen = self.queue.len();
        for Found { state, .. } in self.queue.drain(..).filter(|found| !found.is_halfway) {
            self.marks[state as usize] =
                if outcome == Outcome::NothingLeft { Mark::Exhausted } else { Mark::Covered };
        }
        if self.per_state[start as usize] > 0 && outcome != Outcome::NothingLeft {
            self.marks[start as usize] = Mark::Goal;
        }
        seen
    }

    fn search(&mut self, may_pass: impl Fn(StateId) -> bool) -> Outcome {
        let terrain = self.terrain;
        let mut outcome = Outcome::NothingLeft;
        let mut position = 0;
        while let Some(&from) = self.queue.get(position as usize) {
            let mut arrive = |found: Found| {
                let Some(credit) = self.credit.checked_sub(1) else {
                    return Break(Outcome::GaveUp);
                };
                self.credit = credit;
                match self.marks[found.state as usize] {
                    _ if found.is_halfway => self.queue.push(found),
                    Mark::Goal => return Break(Outcome::Found(found.step as StepId, found.before)),
                    Mark::Covered if may_pass(found.state) => {
                        self.marks[found.state as usize] = Mark::Seen;
                        self.queue.push(found);
                    }
                    Mark::Covered => outcome = Outcome::GaveUp,
                    Mark::Seen | Mark::Exhausted => {}
                }
                Continue(())
            };
            let onward = match from.is_halfway {
                true => arrive(Found { is_halfway: false, ..from }),
                false => terrain.moves(from.state).try_for_each(|step| {
                    let is_halfway = terrain.extent(step).length > 1;
                    arrive(Found {
                        state: terrain.target(step),
                        step: step as u32,
                        before: position,
                        is_halfway,
                    })
                }),
            };
            if let Break(outcome) = onward {
                return outcome;
            }
            position += 1;
        }
        outcome
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    /// By this step, from the state at this position of the queue.
    Found(StepId, u32),
    NothingLeft,
    GaveUp,
}
