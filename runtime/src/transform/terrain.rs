//! A graph as a tester sees it: what it may choose, what it must expect, and the way to an end.

use ahash::AHashMap;

use super::guards::Guards;
use super::paths::{Groups, Paths};
use crate::graph::{Flags, Graph, StateId, StepId, StepKind};

/// What a branch that cannot accept adds to the cost of a step beside it.
const DEAD_END_COST: u64 = 1 << 12;

/// The cost of counting on an event where a call is possible: the system may stay silent.
const WAITING_COST: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Observation,
    Call,
    /// A call after which a bound stopped the exploration before any accepting state.
    Cut,
}

pub(super) struct Terrain<'g> {
    pub graph: &'g Graph,
    roles: Vec<Role>,
    /// By source and role.
    steps: Groups,
    /// How much longer a test gets by a step, with the branches that open beside it.
    weights: Vec<u64>,
    guards: AHashMap<StateId, Guards>,
    /// From the initial states.
    pub approach: Paths,
    /// To the accepting states.
    pub home: Paths,
}

impl<'g> Terrain<'g> {
    pub fn new(graph: &'g Graph) -> Self {
        let live = Paths::toward_flags(graph, Flags::ACCEPTING);
        let roles = roles(graph, &live);
        let keys = graph.steps().iter().zip(&roles);
        let keys = keys.map(|(step, &role)| group(step.source, role));
        let steps = Groups::new(graph.states().len() * 3, keys);
        let weights = weights(graph, &roles, &live);
        let cost = |step: StepId| (roles[step] != Role::Cut).then_some(weights[step]);
        let accepts = |state| graph.flags(state).has(Flags::ACCEPTING);
        let home = Paths::toward(graph, accepts, |step| {
            let calls = steps.get(group(graph.steps()[step].source, Role::Call));
            let waits = roles[step] == Role::Observation && !calls.is_empty();
            Some(cost(step)? + if waits { WAITING_COST } else { 0 })
        });
        Self {
            graph,
            approach: Paths::from_initial(graph, cost),
            home,
            guards: guards(graph, &steps),
            roles,
            steps,
            weights,
        }
    }

    pub fn source(&self, step: StepId) -> StateId {
        self.graph.steps()[step].source
    }

    pub fn target(&self, step: StepId) -> StateId {
        self.graph.steps()[step].target
    }

    pub fn weight(&self, step: StepId) -> u64 {
        self.weights[step]
    }

    pub fn accepts(&self, state: StateId) -> bool {
        self.graph.flags(state).has(Flags::ACCEPTING)
    }

    pub fn is_call(&self, step: StepId) -> bool {
        self.roles[step] == Role::Call
    }

    /// True if some test can take `step`.
    pub fn is_coverable(&self, step: StepId) -> bool {
        self.roles[step] != Role::Cut && self.approach.includes(self.source(step))
    }

    pub fn observations(&self, state: StateId) -> impl ExactSizeIterator<Item = StepId> + Clone {
        self.steps_in(state, Role::Observation)
    }

    pub fn calls(&self, state: StateId) -> impl ExactSizeIterator<Item = StepId> + Clone {
        self.steps_in(state, Role::Call)
    }

    pub fn moves(&self, state: StateId) -> impl Iterator<Item = StepId> {
        self.observations(state).chain(self.calls(state))
    }

    fn steps_in(&self, state: StateId, role: Role) -> impl ExactSizeIterator<Item = StepId> + Clone {
        let steps = self.steps.get(group(state, role));
        steps.iter().map(|&step| step as StepId)
    }

    /// True if the system, and not the tester, decides how a test goes on from `state`.
    pub fn is_choice(&self, state: StateId) -> bool {
        let ways = self.observations(state).len() + self.calls(state).len().min(1);
        ways > 1 || self.guards.contains_key(&state)
    }

    /// The call that starts the cheapest way to an accepting state.
    pub fn homeward_call(&self, state: StateId) -> Option<StepId> {
        self.home.step(state).filter(|&step| self.is_call(step))
    }

    /// `call`, then calls for the values with which it is not possible: wanted ones if they fit,
    /// and otherwise, unless the test may end here, those that end it soonest.
    pub fn with_alternatives(
        &self,
        call: StepId,
        is_wanted: impl Fn(StepId) -> bool,
    ) -> impl Iterator<Item = StepId> {
        let state = self.source(call);
        let mut alternatives = Vec::new();
        if let Some(guards) = self.guards.get(&state) {
            let mut calls: Vec<_> = self.calls(state).enumerate().collect();
            calls.retain(|&(_, other)| other == call || is_wanted(other) || !self.accepts(state));
            calls.sort_by_key(|&(_, other)| {
                let cost = self.home.cost(self.target(other)).unwrap_or(u64::MAX);
                (other != call, (!is_wanted(other)).then_some(cost))
            });
            let all = self.steps.get(group(state, Role::Call));
            let chosen = guards.unshadowed(calls.iter().map(|&(position, _)| position));
            alternatives.extend(chosen.into_iter().map(|position| all[position] as StepId));
            alternatives.retain(|&other| other != call);
        }
        std::iter::once(call).chain(alternatives)
    }

    /// The steps that a test keeps in `state` when it only wants to end.
    pub fn tail_steps(&self, state: StateId) -> impl Iterator<Item = StepId> {
        let calls = self.homeward_call(state).into_iter();
        let calls = calls.flat_map(|call| self.with_alternatives(call, |_| false));
        self.observations(state).chain(calls)
    }
}

fn group(state: StateId, role: Role) -> u32 {
    state * 3 + role as u32
}

fn roles(graph: &Graph, live: &Paths) -> Vec<Role> {
    let unfinished = Paths::toward_flags(graph, Flags::STOPPED);
    let steps = graph.steps().iter();
    steps
        .map(|step| match graph.label(step.label).kind {
            StepKind::Call if !live.includes(step.target) && unfinished.includes(step.target) => Role::Cut,
            StepKind::Call => Role::Call,
            _ => Role::Observation,
        })
        .collect()
}

fn weights(graph: &Graph, roles: &[Role], live: &Paths) -> Vec<u64> {
    let branch = |step: StepId| match roles[step] {
        Role::Observation => {
            let rest = live.cost(graph.steps()[step].target);
            1 + rest.unwrap_or(DEAD_END_COST)
        }
        Role::Call | Role::Cut => 0,
    };
    let mut weights = Vec::with_capacity(roles.len());
    for state in graph.state_ids() {
        let all: u64 = graph.step_ids_from(state).map(branch).sum();
        weights.extend(graph.step_ids_from(state).map(|id| 1 + all - branch(id)));
    }
    weights
}

fn guards(graph: &Graph, steps: &Groups) -> AHashMap<StateId, Guards> {
    let label = |&step: &u32| graph.label(graph.steps()[step as usize].label).as_ref();
    let of_state = |state| {
        let calls = steps.get(group(state, Role::Call)).iter().map(label);
        let is_guarded = calls.clone().any(|call| !call.preconstraints.is_empty());
        is_guarded.then(|| (state, Guards::new(&calls.collect::<Vec<_>>())))
    };
    graph.state_ids().filter_map(of_state).collect()
}
