//! A graph as a tester sees it: what it may choose, what it must expect, and the way to an end.

use std::ops::Range;

use ahash::AHashMap;

use super::guards::Guards;
use super::paths::Paths;
use crate::graph::{Budget, Flags, Graph, StateId, StepId, StepKind, Stopped};

/// What a branch that cannot accept adds to the cost of a step beside it.
const DEAD_END_COST: u64 = 1 << 12;

/// The cost of counting on an event where a call is possible: the system may stay silent.
const WAITING_COST: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Observation,
    Call,
    /// A call after which a bound stopped the exploration before any accepting state.
    Cut,
}

/// How many of a machine's steps one step stands for.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub length: u8,
    /// Of those, how many no other step stands for too.
    pub own: u8,
}

impl Extent {
    pub const STEP: Self = Self { length: 1, own: 1 };
}

/// What a walk reads of a step, side by side.
#[derive(Clone, Copy)]
struct Way {
    target: StateId,
    role: Role,
    extent: Extent,
}

/// What a walk reads of a state. Its observations and then its calls lie in [`Terrain::by_role`].
#[derive(Clone, Copy)]
struct Site {
    first: u32,
    first_call: u32,
    end: u32,
    accepts: bool,
    is_guarded: bool,
    /// True if its steps are ordered by role as they are, which saves a look at `by_role`.
    is_in_order: bool,
}

pub(super) struct Terrain<'g> {
    pub graph: &'g Graph,
    ways: Vec<Way>,
    sites: Vec<Site>,
    /// All steps, by source and role.
    by_role: Vec<u32>,
    /// How much longer a test gets by a step, with the branches that open beside it.
    weights: Vec<u64>,
    guards: AHashMap<StateId, Guards>,
    /// From the initial states.
    pub approach: Paths,
    /// To the accepting states.
    pub home: Paths,
}

impl<'g> Terrain<'g> {
    pub fn new(
        graph: &'g Graph,
        extent: impl Fn(StepId) -> Extent,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let accepts = |state| graph.flags(state).has(Flags::ACCEPTING);
        let live = Paths::toward(graph, accepts, |step| Some(extent(step).length.into()), budget)?;
        let ways = ways(graph, extent, &live, budget)?;
        budget.allocate(ways.len() * (size_of::<u64>() + size_of::<u32>()))?;
        let weights = weights(graph, &ways, &live);
        let mut by_role: Vec<u32> = (0..ways.len() as u32).collect();
        let (mut sites, mut guards) = (Vec::with_capacity(graph.states().len()), AHashMap::new());
        let has_guards = graph.labels().iter().any(|label| !label.preconstraints.is_empty());
        for state in graph.state_ids() {
            budget.allocate(size_of::<Site>())?;
            let mut site = Site::new(graph, state, &ways, &mut by_role);
            let calls = by_role[site.first_call as usize..site.end as usize].iter();
            let calls = calls.map(|&step| graph.label(graph.steps()[step as usize].label).as_ref());
            if has_guards && calls.clone().any(|call| !call.preconstraints.is_empty()) {
                let found = Guards::new(&calls.collect::<Vec<_>>());
                budget.allocate(found.bytes())?;
                guards.insert(state, found);
                site.is_guarded = true;
            }
            sites.push(site);
        }
        let cost = |step: StepId| (ways[step].role != Role::Cut).then(|| weights[step]);
        let homeward_cost = |step: StepId| {
            let has_calls = |site: Site| site.first_call < site.end;
            let waits =
                ways[step].role == Role::Observation && has_calls(sites[graph.steps()[step].source as usize]);
            Some(cost(step)? + if waits { WAITING_COST } else { 0 })
        };
        let home = Paths::toward(graph, accepts, homeward_cost, budget)?;
        let mut approach = Paths::from_initial(graph, cost, budget)?;
        // A choice as late as possible keeps the branches beside a path near to where it leads.
        for (id, way) in ways.iter().enumerate().filter(|(_, way)| way.role == Role::Observation) {
            if approach.step(way.target).is_some_and(|last| ways[last].extent.length > 1) {
                approach.prefer(id, graph.steps()[id], weights[id]);
            }
        }
        Ok(Self { graph, ways, sites, by_role, weights, guards, approach, home })
    }

    pub fn source(&self, step: StepId) -> StateId {
        self.graph.steps()[step].source
    }

    pub fn target(&self, step: StepId) -> StateId {
        self.ways[step].target
    }

    pub fn extent(&self, step: StepId) -> Extent {
        self.ways[step].extent
    }

    pub fn weight(&self, step: StepId) -> u64 {
        self.weights[step]
    }

    pub fn accepts(&self, state: StateId) -> bool {
        self.sites[state as usize].accepts
    }

    /// True if calls of `state` depend on values seen earlier.
    pub fn is_guarded(&self, state: StateId) -> bool {
        !self.guards.is_empty() && self.sites[state as usize].is_guarded
    }

    pub fn is_call(&self, step: StepId) -> bool {
        self.ways[step].role == Role::Call
    }

    /// True if some test can take `step`.
    pub fn is_coverable(&self, step: StepId) -> bool {
        self.ways[step].role != Role::Cut && self.approach.includes(self.source(step))
    }

    pub fn observations(&self, state: StateId) -> impl ExactSizeIterator<Item = StepId> + Clone {
        let site = self.sites[state as usize];
        self.steps_at(site, site.first..site.first_call)
    }

    pub fn calls(&self, state: StateId) -> impl ExactSizeIterator<Item = StepId> + Clone {
        let site = self.sites[state as usize];
        self.steps_at(site, site.first_call..site.end)
    }

    /// The observations, and then the calls.
    pub fn moves(&self, state: StateId) -> impl ExactSizeIterator<Item = StepId> + Clone {
        let site = self.sites[state as usize];
        self.steps_at(site, site.first..site.end)
    }

    fn steps_at(&self, site: Site, places: Range<u32>) -> impl ExactSizeIterator<Item = StepId> + Clone {
        let is_in_order = site.is_in_order;
        places.map(move |place| if is_in_order { place } else { self.by_role[place as usize] } as StepId)
    }

    /// True if the system, and not the tester, decides how a test goes on from `state`.
    pub fn is_choice(&self, state: StateId) -> bool {
        let ways = self.observations(state).len() + self.calls(state).len().min(1);
        ways > 1 || self.is_guarded(state)
    }

    /// The call that starts the cheapest way to an accepting state.
    pub fn homeward_call(&self, state: StateId) -> Option<StepId> {
        self.home.step(state).filter(|&step| self.is_call(step))
    }

    /// `call`, then calls for the values with which it is not possible: wanted ones if they fit,
    /// and otherwise, unless the test may end here, those that end it soonest.
    pub fn with_alternatives(
        &self,
        state: StateId,
        call: StepId,
        is_wanted: impl Fn(StepId) -> bool,
    ) -> impl Iterator<Item = StepId> {
        let others =
            if self.is_guarded(state) { self.alternatives(state, call, &is_wanted) } else { Vec::new() };
        std::iter::once(call).chain(others)
    }

    fn alternatives(&self, state: StateId, call: StepId, is_wanted: &dyn Fn(StepId) -> bool) -> Vec<StepId> {
        let all: Vec<StepId> = self.calls(state).collect();
        let mut calls: Vec<_> = all.iter().copied().enumerate().collect();
        calls.retain(|&(_, other)| other == call || is_wanted(other) || !self.accepts(state));
        calls.sort_by_key(|&(_, other)| {
            let cost = self.home.cost(self.target(other)).unwrap_or(u64::MAX);
            (other != call, (!is_wanted(other)).then_some(cost))
        });
        let chosen = self.guards[&state].unshadowed(calls.iter().map(|&(position, _)| position));
        chosen.into_iter().map(|position| all[position]).filter(|&other| other != call).collect()
    }

    /// The steps that a test keeps in `state` when it only wants to end.
    pub fn tail_steps(&self, state: StateId) -> impl Iterator<Item = StepId> {
        let calls = self.homeward_call(state).into_iter();
        let calls = calls.flat_map(move |call| self.with_alternatives(state, call, |_| false));
        self.observations(state).chain(calls)
    }
}

impl Site {
    /// Also sorts the state's part of `by_role`.
    fn new(graph: &Graph, state: StateId, ways: &[Way], by_role: &mut [u32]) -> Self {
        let (places, role) = (graph.step_ids_from(state), |&step: &u32| ways[step as usize].role);
        let (first, steps) = (places.start as u32, &mut by_role[places]);
        let is_in_order = steps.is_sorted_by_key(role);
        if !is_in_order {
            steps.sort_by_key(role);
        }
        let [first_call, end] = [Role::Call, Role::Cut]
            .map(|next| first + steps.partition_point(|step| role(step) < next) as u32);
        let accepts = graph.flags(state).has(Flags::ACCEPTING);
        Self { first, first_call, end, accepts, is_guarded: false, is_in_order }
    }
}

fn ways(
    graph: &Graph,
    extent: impl Fn(StepId) -> Extent,
    live: &Paths,
    budget: &Budget,
) -> Result<Vec<Way>, Stopped> {
    let unfinished = Paths::toward_flags(graph, Flags::STOPPED, budget)?;
    let is_cut =
        |target| !unfinished.order.is_empty() && !live.includes(target) && unfinished.includes(target);
    budget.allocate(graph.steps().len() * size_of::<Way>())?;
    let ways = graph.steps().iter().enumerate().map(|(id, step)| {
        let role = match graph.label(step.label).kind {
            StepKind::Call if is_cut(step.target) => Role::Cut,
            StepKind::Call => Role::Call,
            _ => Role::Observation,
        };
        Way { target: step.target, role, extent: extent(id) }
    });
    Ok(ways.collect())
}

fn weights(graph: &Graph, ways: &[Way], live: &Paths) -> Vec<u64> {
    let branch = |way: &Way| match way.role {
        Role::Observation => 1 + live.cost(way.target).unwrap_or(DEAD_END_COST),
        Role::Call | Role::Cut => 0,
    };
    let mut weights = Vec::with_capacity(ways.len());
    for state in graph.state_ids() {
        let ways = &ways[graph.step_ids_from(state)];
        let all: u64 = ways.iter().map(branch).sum();
        weights.extend(ways.iter().map(|way| u64::from(way.extent.length) + all - branch(way)));
    }
    weights
}
