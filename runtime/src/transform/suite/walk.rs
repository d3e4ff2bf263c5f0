//! Builds tests depth first. Every branch of a test follows the plan, then looks for steps that
//! are still uncovered, and then ends as cheaply as it can.

use ahash::AHashMap;

use super::components::components;
use super::plan::Plan;
use super::search::{Route, Uncovered};
use super::store::{Branch, NodeId, Tests};
use crate::graph::{Budget, StateId, StepId, Stopped};
use crate::transform::terrain::Terrain;
use crate::transform::{TestOptions, TransformError};

/// A short test ends, even where it could go on, once it has covered this many new steps and
/// twice as many as led to the first of them.
const ENOUGH_FOR_A_SHORT_TEST: u32 = 100;

/// A short test with a longer way to its first new step does not end before it has covered as many
/// steps as that way has. Otherwise the suite of a deep graph would be mostly such ways.
const LONG_LEAD_IN: u32 = 32;

/// The tests, unless they have more than `limit` steps.
pub(super) fn walk(
    terrain: &Terrain,
    mut plan: Plan,
    options: &TestOptions,
    limit: usize,
    budget: &Budget,
) -> Result<Tests, TransformError> {
    budget.allocate(terrain.graph.steps().len() + terrain.graph.states().len() * 8)?;
    let starts = std::mem::take(&mut plan.starts);
    let mut walk = Walk {
        terrain,
        options,
        limit,
        budget,
        plan,
        uncovered: Uncovered::new(terrain),
        route: Route::new(),
        tests: Tests::default(),
        finished: AHashMap::new(),
        tail_loops: tail_loops(terrain, budget)?,
        looping_tails: AHashMap::new(),
        open: Vec::new(),
        branches: Vec::new(),
        unbuilt: 0,
        closing: Vec::new(),
    };
    for start in starts {
        let before = walk.uncovered.count();
        let root = walk.build_test(start)?;
        if walk.uncovered.count() < before {
            walk.tests.roots.push(root);
        }
    }
    while let Some(start) = walk.uncovered.route_from_start(&mut walk.route) {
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
fn tail_loops(terrain: &Terrain, budget: &Budget) -> Result<Vec<bool>, Stopped> {
    let targets = |state| terrain.tail_steps(state).map(|step| terrain.target(step));
    let states = terrain.graph.state_ids();
    // Calls alone lead ever nearer to an accepting state.
    if states.clone().all(|state| terrain.observations(state).len() == 0 && !terrain.is_guarded(state)) {
        return Ok(vec![false; states.len()]);
    }
    let components = components(states.len(), targets, budget)?;
    let loops =
        |state| targets(state).any(|target| components[target as usize] == components[state as usize]);
    Ok(states.map(loops).collect())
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
    first: u32,
    next: u32,
}

struct OpenBranch {
    step: u32,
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
    limit: usize,
    budget: &'t Budget,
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
    /// How many of `branches` have not been entered. With none, nothing can join a finished node.
    unbuilt: usize,
    /// The branches of the node that is being closed.
    closing: Vec<Branch>,
}

impl Walk<'_> {
    fn build_test(&mut self, state: StateId) -> Result<NodeId, TransformError> {
        self.finished = AHashMap::new();
        let mut built = self.enter(Place { state, length: 0, gained: 0, lead_in: 0 })?;
        loop {
            let Some(node) = self.open.last_mut() else {
                return Ok(built.expect("the node that closes last is the root"));
            };
            if let Some(child) = built {
                self.branches[node.next as usize].child = child;
                node.next += 1;
            }
            let place = node.place;
            built = match self.branches.get(node.next as usize) {
                Some(&OpenBranch { step, is_new, .. }) => {
                    let extent = self.terrain.extent(step as StepId);
                    let is_lead_in = place.gained == 0 && !is_new;
                    self.unbuilt -= 1;
                    self.enter(Place {
                        state: self.terrain.target(step as StepId),
                        length: place.length + u32::from(extent.length),
                        gained: place.gained + u32::from(is_new) * u32::from(extent.own),
                        lead_in: place.lead_in + u32::from(is_lead_in) * u32::from(extent.length),
                    })?
                }
                None => Some(self.close()?),
            };
            if self.tests.length > self.limit {
                return Err(TransformError::SuiteTooLarge { limit: self.limit });
            }
        }
    }

    /// Opens a node for `place`, or returns one that is there already.
    fn enter(&mut self, place: Place) -> Result<Option<NodeId>, Stopped> {
        let state = place.state;
        let missing = self.missing_length(place);
        let step = match self.decide(place)? {
            Move::Take(step) => step,
            Move::End => {
                let is_leaf = self.terrain.observations(state).len() == 0
                    && self.terrain.homeward_call(state).is_none();
                if is_leaf && missing == 0 {
                    return self.tests.share(state, &[], self.budget).map(Some);
                } else if let Some(&node) = self.finished.get(&(state, missing)) {
                    return Ok(Some(node));
                } else if missing > 0 {
                    self.filler_call(state)
                } else if self.tail_loops[state as usize] {
                    return self.looping_tail(state).map(Some);
                } else {
                    None
                }
            }
        };
        self.open_node(place, step)?;
        Ok(None)
    }

    fn missing_length(&self, place: Place) -> u32 {
        match self.options.long_tests {
            true => 0,
            false => (self.options.minimum_path_length).saturating_sub(place.length),
        }
    }

    fn decide(&mut self, place: Place) -> Result<Move, Stopped> {
        let (terrain, state) = (self.terrain, place.state);
        if let Some(step) = self.route.pop() {
            return Ok(Move::Take(Some(step)));
        }
        let is_short = !self.options.long_tests;
        let owes_more = place.lead_in > LONG_LEAD_IN.max(place.gained);
        let has_paid = place.gained > 0 && (self.options.stop_at_accepting || !owes_more);
        let may_cut = is_short && has_paid && self.missing_length(place) == 0;
        let enough = ENOUGH_FOR_A_SHORT_TEST.max(2 * place.lead_in);
        let has_enough = self.options.stop_at_accepting || place.gained >= enough;
        let cuts = may_cut && terrain.accepts(state);
        if self.uncovered.count() == 0 || cuts && has_enough {
            return Ok(Move::End);
        }
        let call = self.plan.next_call(state);
        if call.is_some() || terrain.observations(state).any(|step| self.plan.has(step)) {
            return Ok(Move::Take(call));
        }
        if cuts || may_cut && has_enough || self.plan.take_end(state) {
            return Ok(Move::End);
        }
        let may_pass = |other| !(may_cut && terrain.accepts(other));
        self.budget.work(self.uncovered.route_from(state, may_pass, &mut self.route))?;
        Ok(self.route.pop().map_or(Move::End, |step| Move::Take(Some(step))))
    }

    /// A call that only makes a test longer.
    fn filler_call(&self, state: StateId) -> Option<StepId> {
        let terrain = self.terrain;
        let cost = |call| Some((terrain.home.cost(terrain.target(call))?, call));
        terrain.calls(state).filter_map(cost).min().map(|(_, call)| call)
    }

    /// Opens a node whose first branch is `step`, so that a route goes on undisturbed.
    fn open_node(&mut self, place: Place, step: Option<StepId>) -> Result<(), Stopped> {
        let (terrain, state) = (self.terrain, place.state);
        let first = self.branches.len();
        let mut add = |step| self.branches.push(OpenBranch { step: step as u32, is_new: false, child: 0 });
        terrain.observations(state).for_each(&mut add);
        if let Some(call) =
            step.filter(|&step| terrain.is_call(step)).or_else(|| terrain.homeward_call(state))
        {
            terrain.with_alternatives(state, call, |other| self.uncovered.has(other)).for_each(add);
        }
        let branches = &mut self.branches[first..];
        if let Some(position @ 1..) = branches.iter().position(|branch| Some(branch.step as StepId) == step) {
            branches[..=position].rotate_right(1);
        }
        self.unbuilt += branches.len();
        for branch in branches.iter_mut() {
            let step = branch.step as StepId;
            self.tests.length += usize::from(terrain.extent(step).length);
            self.plan.take(step);
            branch.is_new = self.uncovered.cover(state, step);
        }
        self.open.push(OpenNode { place, first: first as u32, next: first as u32 });
        self.budget.allocate(size_of::<OpenNode>() + size_of_val(branches))
    }

    fn close(&mut self) -> Result<NodeId, Stopped> {
        let OpenNode { place, first, .. } = self.open.pop().expect("a node is open");
        self.closing.clear();
        self.closing.extend(self.branches[first as usize..].iter().map(|branch| (branch.step, branch.child)));
        self.branches.truncate(first as usize);
        // Observations return to the machine's order; calls keep the order of their checks.
        self.closing
            .sort_by_key(|&(step, _)| if self.terrain.is_call(step as StepId) { u32::MAX } else { step });
        let node = self.tests.share(place.state, &self.closing, self.budget)?;
        if self.unbuilt > 0 {
            self.budget.insert(size_of::<[u32; 3]>(), self.finished.len(), self.finished.capacity())?;
            self.finished.insert((place.state, self.missing_length(place)), node);
        }
        Ok(node)
    }

    /// The way home from `start`, with one node for each state on it.
    fn looping_tail(&mut self, start: StateId) -> Result<NodeId, Stopped> {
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
                self.uncovered.cover(state, step);
                self.tests.length += usize::from(terrain.extent(step).length);
                let child = node_of(terrain.target(step), &mut self.tests, &mut pending);
                branches.push((step as u32, child));
            }
            self.tests.define(node, &branches, self.budget)?;
        }
        Ok(root)
    }
}
