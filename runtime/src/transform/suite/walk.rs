//! Builds tests depth first. Every branch of a test follows the plan, then looks for steps that
//! are still uncovered, and then ends as cheaply as it can.

use ahash::AHashMap;

use super::plan::{Plan, components};
use super::search::{Route, Uncovered};
use super::store::{Branch, NodeId, Tests};
use crate::graph::{StateId, StepId};
use crate::transform::terrain::Terrain;
use crate::transform::{TestOptions, TransformError};

/// A suite may have this many steps, and this many more for each step of its machine.
const MOST_STEPS: usize = 20_000_000;
const MOST_STEPS_PER_STEP: usize = 8;

/// A short test ends, even where it could go on, once it has covered this many new steps and
/// twice as many as led to the first of them.
const ENOUGH_FOR_A_SHORT_TEST: u32 = 100;

/// A short test with a longer way to its first new step does not end before it has covered as many
/// steps as that way has. Otherwise the suite of a deep graph would be mostly such ways.
const LONG_LEAD_IN: u32 = 32;

pub(super) fn walk(
    terrain: &Terrain,
    mut plan: Plan,
    options: &TestOptions,
) -> Result<Tests, TransformError> {
    let starts = std::mem::take(&mut plan.starts);
    let mut walk = Walk {
        terrain,
        options,
        plan,
        uncovered: Uncovered::new(terrain),
        route: Route::new(),
        tests: Tests::default(),
        finished: AHashMap::new(),
        tail_loops: tail_loops(terrain),
        looping_tails: AHashMap::new(),
        open: Vec::new(),
        branches: Vec::new(),
    };
    for start in starts {
        let before = walk.uncovered.count();
        let root = walk.build_test(start)?;
        if walk.uncovered.count() < before {
            walk.tests.roots.push(root);
        }
    }
    while let Some((start, route)) = walk.uncovered.route_from_start() {
        walk.route = route;
        let root = walk.build_test(start)?;
        walk.tests.roots.push(root);
    }
    if walk.tests.roots.is_empty() {
        let empty = terrain.graph.initial().first();
        let empty = empty.map(|&state| walk.tests.reserve(state));
        walk.tests.roots.extend(empty);
    }
    Ok(walk.tests)
}

/// For each state, whether the system can bring a test that only wants to end back to it.
fn tail_loops(terrain: &Terrain) -> Vec<bool> {
    let states = terrain.approach.order.iter();
    let steps: Vec<StepId> = states.flat_map(|&id| terrain.tail_steps(id)).collect();
    let components = components(terrain, steps.iter().copied());
    let mut loops = vec![false; components.len()];
    for step in steps {
        let (source, target) = (terrain.source(step), terrain.target(step));
        loops[source as usize] |= components[source as usize] == components[target as usize];
    }
    loops
}

/// A place in a test, and the path to it.
#[derive(Clone, Copy)]
struct Place {
    state: StateId,
    length: u32,
    /// How many steps of the path no test had before.
    gained: u32,
    /// How many came before the first of those.
    lead_in: u32,
}

/// A node whose branches are being built.
struct OpenNode {
    place: Place,
    /// Its first branch in [`Walk::branches`], and the next one to build.
    first: usize,
    next: usize,
}

struct OpenBranch {
    step: StepId,
    is_new: bool,
    child: NodeId,
}

/// What a test does in a state.
enum Move {
    /// Goes on, by this step or else by the observations and the way home.
    Take(Option<StepId>),
    End,
}

struct Walk<'t> {
    terrain: &'t Terrain<'t>,
    options: &'t TestOptions,
    plan: Plan,
    uncovered: Uncovered<'t>,
    /// The steps that the current branch is to take next.
    route: Route,
    tests: Tests,
    /// Nodes of this test that an ending branch can join at no cost, by state and by the steps
    /// that are missing to `MinimumPathLength`. They are complete, so joining closes no loop.
    finished: AHashMap<(StateId, u32), NodeId>,
    tail_loops: Vec<bool>,
    /// The nodes of the tails with loops, which all tests share.
    looping_tails: AHashMap<StateId, NodeId>,
    open: Vec<OpenNode>,
    branches: Vec<OpenBranch>,
}

impl Walk<'_> {
    fn build_test(&mut self, state: StateId) -> Result<NodeId, TransformError> {
        let limit = MOST_STEPS + MOST_STEPS_PER_STEP * self.terrain.graph.steps().len();
        self.finished = AHashMap::new();
        let mut built = self.enter(Place { state, length: 0, gained: 0, lead_in: 0 });
        let mut branches = Vec::new();
        loop {
            let Some(node) = self.open.last_mut() else {
                return Ok(built.expect("the node that closes last is the root"));
            };
            if let Some(child) = built {
                self.branches[node.next].child = child;
                node.next += 1;
            }
            let place = node.place;
            built = match self.branches.get(node.next) {
                Some(branch) => self.enter(Place {
                    state: self.terrain.target(branch.step),
                    length: place.length + 1,
                    gained: place.gained + u32::from(branch.is_new),
                    lead_in: place.lead_in + u32::from(place.gained == 0 && !branch.is_new),
                }),
                None => self.close(&mut branches),
            };
            if self.tests.length > limit {
                return Err(TransformError::SuiteTooLarge { limit });
            }
        }
    }

    /// Opens a node for `place`, or returns one that is there already.
    fn enter(&mut self, place: Place) -> Option<NodeId> {
        let state = place.state;
        let missing = self.missing_length(place);
        let step = match self.decide(place) {
            Move::Take(step) => step,
            Move::End => {
                let is_leaf = self.terrain.tail_steps(state).next().is_none();
                if is_leaf && missing == 0 {
                    return Some(self.tests.share(state, &[]));
                } else if let Some(&node) = self.finished.get(&(state, missing)) {
                    return Some(node);
                } else if missing > 0 {
                    self.filler_call(state)
                } else if self.tail_loops[state as usize] {
                    return Some(self.looping_tail(state));
                } else {
                    None
                }
            }
        };
        self.open_node(place, step);
        None
    }

    fn missing_length(&self, place: Place) -> u32 {
        match self.options.long_tests {
            true => 0,
            false => (self.options.minimum_path_length).saturating_sub(place.length),
        }
    }

    fn decide(&mut self, place: Place) -> Move {
        let (terrain, state) = (self.terrain, place.state);
        if let Some(step) = self.route.pop() {
            return Move::Take(Some(step));
        }
        let is_short = !self.options.long_tests;
        let owes_more = place.lead_in > LONG_LEAD_IN.max(place.gained);
        let has_paid = place.gained > 0 && (self.options.stop_at_accepting || !owes_more);
        let may_cut = is_short && has_paid && self.missing_length(place) == 0;
        let enough = ENOUGH_FOR_A_SHORT_TEST.max(2 * place.lead_in);
        let has_enough = self.options.stop_at_accepting || place.gained >= enough;
        let cuts = may_cut && terrain.accepts(state);
        if self.uncovered.count() == 0 || cuts && has_enough {
            return Move::End;
        }
        let call = self.plan.next_call(terrain, state);
        if call.is_some() || terrain.observations(state).any(|step| self.plan.has(step)) {
            return Move::Take(call);
        }
        if cuts || may_cut && has_enough || self.plan.take_end(state) {
            return Move::End;
        }
        let may_pass = |other| !(may_cut && terrain.accepts(other));
        self.route = self.uncovered.route_from(state, may_pass).unwrap_or_default();
        self.route.pop().map_or(Move::End, |step| Move::Take(Some(step)))
    }

    /// A call that only makes a test longer.
    fn filler_call(&self, state: StateId) -> Option<StepId> {
        let terrain = self.terrain;
        let cost = |call| Some((terrain.home.cost(terrain.target(call))?, call));
        terrain.calls(state).filter_map(cost).min().map(|(_, call)| call)
    }

    /// Opens a node whose first branch is `step`, so that a route goes on undisturbed.
    fn open_node(&mut self, place: Place, step: Option<StepId>) {
        let terrain = self.terrain;
        let first = self.branches.len();
        let call = step.filter(|&step| terrain.is_call(step));
        let calls = call.or(terrain.homeward_call(place.state)).into_iter();
        let calls = calls.flat_map(|call| terrain.with_alternatives(call, |c| self.uncovered.has(c)));
        let steps = terrain.observations(place.state).chain(calls);
        self.branches.extend(steps.map(|step| OpenBranch { step, is_new: false, child: 0 }));
        let branches = &mut self.branches[first..];
        if let Some(position) = branches.iter().position(|branch| Some(branch.step) == step) {
            branches[..=position].rotate_right(1);
        }
        self.tests.length += branches.len();
        for branch in branches {
            self.plan.take(branch.step);
            branch.is_new = self.uncovered.cover(branch.step);
        }
        self.open.push(OpenNode { place, first, next: first });
    }

    fn close(&mut self, branches: &mut Vec<Branch>) -> Option<NodeId> {
        let OpenNode { place, first, .. } = self.open.pop()?;
        let built = self.branches.drain(first..);
        branches.clear();
        branches.extend(built.map(|branch| (branch.step as u32, branch.child)));
        // Observations return to the machine's order; calls keep the order of their checks.
        branches.sort_by_key(|&(step, _)| match self.terrain.is_call(step as StepId) {
            true => u32::MAX,
            false => step,
        });
        let node = self.tests.share(place.state, branches);
        let key = (place.state, self.missing_length(place));
        self.finished.insert(key, node);
        Some(node)
    }

    /// The way home from `start`, with one node for each state on it.
    fn looping_tail(&mut self, start: StateId) -> NodeId {
        let terrain = self.terrain;
        let mut pending = Vec::new();
        let mut node_of = |state, tests: &mut Tests, pending: &mut Vec<_>| {
            *self.looping_tails.entry(state).or_insert_with(|| {
                let node = tests.reserve(state);
                pending.push((state, node));
                node
            })
        };
        let root = node_of(start, &mut self.tests, &mut pending);
        while let Some((state, node)) = pending.pop() {
            let mut branches = Vec::new();
            for step in terrain.tail_steps(state) {
                self.plan.take(step);
                self.uncovered.cover(step);
                let child = node_of(terrain.target(step), &mut self.tests, &mut pending);
                branches.push((step as u32, child));
            }
            self.tests.length += branches.len();
            self.tests.define(node, &branches);
        }
        root
    }
}
