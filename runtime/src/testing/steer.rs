//! Chooses calls that lead toward the steps which have not run yet.

use std::collections::VecDeque;

use super::judge::Stop;
use super::lockstep::Lockstep;
use super::route::{Lead, Reach};
use super::space::{Edge, EdgeId, Space};
use crate::graph::StepKind;
use crate::semantics::next_random;

/// The state of coverage-guided walking, which lasts from one test to the next.
pub(super) struct Steering {
    /// How often the system may decline a step before it is no longer aimed for.
    pub tolerance: u32,
    /// For each edge, how often in a row the system declined it.
    misses: Vec<u32>,
    /// For each move, how often it was chosen.
    uses: Vec<u64>,
    route: VecDeque<EdgeId>,
    calls: Vec<EdgeId>,
    random: Random,
}

/// What came of one step of steering.
#[derive(PartialEq)]
pub(super) enum Progress {
    Moved,
    /// No uncovered step is within reach.
    NoGoal,
}

impl Steering {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            tolerance: 2,
            misses: Vec::new(),
            uses: Vec::new(),
            route: VecDeque::new(),
            calls: Vec::new(),
            random: Random(seed),
        }
    }

    /// A number below `bound`.
    pub(super) fn draw(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    pub(super) fn begin_test(&mut self) {
        self.route.clear();
    }

    /// Aims again for the steps that were given up.
    pub(super) fn forgive(&mut self) {
        self.misses.clear();
    }

    /// The steps that are left of the way to the current goal.
    pub(super) fn distance(&self) -> u64 {
        self.route.len() as u64
    }

    /// Takes one step toward an uncovered one that is at most `depth` steps away.
    pub(super) fn advance(&mut self, run: &mut Lockstep, depth: u64) -> Result<Progress, Stop> {
        if self.route.is_empty() {
            self.plan(run, depth)?;
        }
        let Some(edge) = self.route.pop_front() else {
            return Ok(Progress::NoGoal);
        };
        // Counted ahead, so that a step which ends the test is not aimed for again and again.
        let misses = grown(&mut self.misses, edge);
        *misses += 1;
        if run.attempt(edge)? {
            *misses = 0;
        } else {
            self.route.clear();
        }
        // A return is aimed for together with its call.
        let returns = |edge: &EdgeId| run.judge.space.edges[*edge].kind == StepKind::Return;
        match self.route.front().is_some_and(returns) {
            true => self.advance(run, depth),
            false => Ok(Progress::Moved),
        }
    }

    /// Takes any step. False if none can be taken.
    pub(super) fn wander(&mut self, run: &mut Lockstep) -> Result<bool, Stop> {
        if run.event_before_call()? {
            return Ok(true);
        }
        run.judge.calls(&mut self.calls);
        if self.calls.is_empty() {
            return Ok(run.judge.offer().events && run.await_event()?);
        }
        let call = self.calls[self.random.below(self.calls.len())];
        run.call(call)?;
        Ok(true)
    }

    fn plan(&mut self, run: &mut Lockstep, depth: u64) -> Result<(), Stop> {
        let (misses, tolerance) = (&self.misses, self.tolerance);
        let is_given_up = |id: EdgeId| misses.get(id).is_some_and(|&count| count >= tolerance);
        let edges = &run.judge.space.edges;
        run.judge.calls(&mut self.calls);
        (self.calls).retain(|&id| edges[id].wanted && !edges[id].taken && !is_given_up(id));
        if !self.calls.is_empty() {
            // The less used of two draws, so that rare actions and arguments get their turn.
            let mut draw = || self.calls[self.random.below(self.calls.len())];
            let drawn = [draw(), draw()].map(|id| (*grown(&mut self.uses, edges[id].action.id), id));
            let (_, call) = if drawn[0].0 <= drawn[1].0 { drawn[0] } else { drawn[1] };
            self.uses[edges[call].action.id] += 1;
            self.route.push_back(call);
            return Ok(());
        }
        let lead = |_: &Space, id, edge: &Edge| match edge.taken {
            _ if is_given_up(id) => Lead::Avoid,
            true => Lead::Follow,
            false if edge.wanted => Lead::Goal,
            false => Lead::Avoid,
        };
        let reach = Reach { new_states: 0, depth };
        let route = run.router.onward(&mut run.judge, reach, lead)?;
        self.route = route.unwrap_or_default();
        Ok(())
    }
}

fn grown<T: Clone + Default>(counts: &mut Vec<T>, index: usize) -> &mut T {
    if counts.len() <= index {
        counts.resize(index + 1, T::default());
    }
    &mut counts[index]
}

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        ((u128::from(next_random(&mut self.0)) * bound as u128) >> 64) as usize
    }
}
