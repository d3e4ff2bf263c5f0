//! How often the tests are to take each step, in which order, and where they start and end.

use std::ops::Range;

use super::components::components;
use super::course::arrivals;
use super::flow::Network;
use crate::graph::{Budget, StateId, StepId, Stopped};
use crate::transform::paths::Paths;
use crate::transform::terrain::Terrain;

/// What one more test costs a tour: so much that it has as few as it can.
const TEST_COST: i64 = 1 << 40;

pub(super) struct Plan {
    /// How many more times to take each step.
    takes: Vec<u32>,
    /// The planned calls of all states, by state, in the order in which to make them.
    calls: Vec<u32>,
    /// For each state, those of `calls` that may still be planned.
    cursors: Vec<Range<u32>>,
    /// How many more tests are to end in each state.
    ends: Vec<u32>,
    /// The initial state of each planned test.
    pub starts: Vec<StateId>,
}

impl Plan {
    /// Leaves it to the walk how to get from one new step to the next. In each state, loops come
    /// first, and the calls after which there is no way back come last.
    pub fn each_step_once(terrain: &Terrain, budget: &Budget) -> Result<Self, Stopped> {
        let graph = terrain.graph;
        let targets = |state| graph.step_ids_from(state).map(|step| terrain.target(step));
        let components = components(graph.states().len(), targets, budget)?;
        budget.allocate(graph.steps().len() * size_of::<u32>())?;
        let takes = (0..graph.steps().len()).map(|id| terrain.is_coverable(id).into()).collect();
        let order = |source: StateId, call| {
            let target = terrain.target(call);
            let loops = match terrain.extent(call).length {
                1 => terrain.observations(target).any(|answer| terrain.target(answer) == source),
                _ => target == source,
            };
            let leaves = components[source as usize] != components[target as usize];
            u8::from(leaves) << 2 | u8::from(!loops) << 1 | u8::from(terrain.home.step(source) == Some(call))
        };
        Self::new(terrain, takes, vec![0; graph.states().len()], Vec::new(), order, budget)
    }

    /// A postman's tour: the fewest tests, and then the fewest steps, that take every step.
    pub fn tour(terrain: &Terrain, budget: &Budget) -> Result<Self, Stopped> {
        let graph = terrain.graph;
        budget.allocate(graph.states().len() * 20)?;
        let junctions = Junctions::new(terrain);
        let (start, end) = (junctions.count, junctions.count + 1);
        let mut network = Network::new(junctions.count as usize + 2);
        let (mut step_edges, mut end_edges) = (Vec::new(), Vec::new());
        for (state, node) in junctions.all() {
            budget.allocate((1 + terrain.moves(state).len()) * 24)?;
            let has_calls = terrain.calls(state).len() > 0;
            for (position, step) in terrain.moves(state).enumerate() {
                let (mut last, mut cost) = (step, 0);
                for step in junctions.stretch(step) {
                    (last, cost) = (step, cost + terrain.weight(step) as i64);
                }
                let target = junctions.node(terrain.target(last));
                // A branch beside the one that a test arrives for needs no arrival of its own.
                let is_beside = !terrain.is_call(step) && (has_calls || position > 0);
                network.shift(if is_beside { end } else { node }, target);
                step_edges.push((step as u32, network.connect(node, target, cost)));
            }
            if terrain.home.step(state).is_none() {
                end_edges.push((state, network.connect(node, end, 0)));
            }
        }
        network.connect(end, start, TEST_COST);
        let start_edges: Vec<_> = (graph.initial().iter())
            .map(|&state| {
                network.shift(end, junctions.node(state));
                (state, network.connect(start, junctions.node(state), 0))
            })
            .collect();

        let flows = network.balance(budget)?;
        let flow = |edge: u32| flows[edge as usize];
        budget.allocate(graph.steps().len() * size_of::<u32>())?;
        let mut takes = vec![0; graph.steps().len()];
        for (first, edge) in step_edges {
            (junctions.stretch(first as StepId)).for_each(|step| takes[step] = 1 + flow(edge));
        }
        let mut ends = vec![0; graph.states().len()];
        for (state, edge) in end_edges {
            ends[state as usize] = flow(edge);
        }
        let repeat = |(state, edge)| std::iter::repeat_n(state, 1 + flow(edge) as usize);
        let starts = start_edges.into_iter().flat_map(repeat).collect();
        // A walk that leaves each state by its exit only when nothing else is left there takes
        // every planned step: it is an Euler tour.
        let is_end = |state: StateId| ends[state as usize] > 0;
        let exits = Paths::toward(
            graph,
            is_end,
            |step| (takes[step] > 0).then(|| terrain.extent(step).length.into()),
            budget,
        )?;
        let is_exit = |state, call| u8::from(exits.step(state) == Some(call));
        Self::new(terrain, takes, ends, starts, is_exit, budget)
    }

    fn new(
        terrain: &Terrain,
        takes: Vec<u32>,
        ends: Vec<u32>,
        starts: Vec<StateId>,
        order: impl Fn(StateId, StepId) -> u8,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let (mut calls, mut cursors, mut ranked) = (Vec::new(), Vec::new(), Vec::new());
        for state in terrain.graph.state_ids() {
            ranked.clear();
            ranked.extend(terrain.calls(state).map(|call| (order(state, call), call as u32)));
            budget.allocate((3 + ranked.len()) * size_of::<u32>())?;
            ranked.sort_unstable();
            let first = calls.len() as u32;
            calls.extend(ranked.iter().map(|&(_, call)| call));
            cursors.push(first..calls.len() as u32);
        }
        Ok(Self { takes, calls, cursors, ends, starts })
    }

    pub fn has(&self, step: StepId) -> bool {
        self.takes[step] > 0
    }

    pub fn next_call(&mut self, state: StateId) -> Option<StepId> {
        let left = &mut self.cursors[state as usize];
        while left.start < left.end {
            let call = self.calls[left.start as usize] as StepId;
            if self.takes[call] > 0 {
                return Some(call);
            }
            left.start += 1;
        }
        None
    }

    pub fn take(&mut self, step: StepId) {
        self.takes[step] = self.takes[step].saturating_sub(1);
    }

    /// Uses up one of the ends planned for `state`, if one is left.
    pub fn take_end(&mut self, state: StateId) -> bool {
        let ends = &mut self.ends[state as usize];
        ends.checked_sub(1).map(|left| *ends = left).is_some()
    }
}

/// The states where paths start, meet, part or end. Only these need a node in the network, which
/// leaves out most states between a call and its return.
struct Junctions<'t> {
    terrain: &'t Terrain<'t>,
    nodes: Vec<Option<u32>>,
    count: u32,
}

impl<'t> Junctions<'t> {
    fn new(terrain: &'t Terrain<'t>) -> Self {
        let graph = terrain.graph;
        let mut arrivals = arrivals(graph);
        for &state in graph.initial() {
            arrivals[state as usize] = u8::MAX;
        }
        let mut numbers = 0..;
        let node = |state: StateId| {
            let has_one_way = arrivals[state as usize] == 1 && graph.steps_from(state).len() == 1;
            let is_passed = has_one_way && terrain.home.step(state).is_some();
            (terrain.approach.includes(state) && !is_passed).then(|| numbers.next())?
        };
        Self { terrain, nodes: graph.state_ids().map(node).collect(), count: numbers.start }
    }

    fn all(&self) -> impl Iterator<Item = (StateId, u32)> {
        (0..).zip(&self.nodes).filter_map(|(state, &node)| Some((state, node?)))
    }

    fn node(&self, junction: StateId) -> u32 {
        self.nodes[junction as usize].expect("stretches end at junctions")
    }

    /// The steps from `first` on to the next junction.
    fn stretch(&self, first: StepId) -> impl Iterator<Item = StepId> {
        std::iter::successors(Some(first), |&step| {
            let state = self.terrain.target(step);
            let onward = || self.terrain.home.step(state);
            self.nodes[state as usize].is_none().then(onward)?
        })
    }
}
