//! How often the tests are to take each step, in which order, and where they start and end.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::flow::Network;
use crate::graph::{StateId, StepId};
use crate::transform::paths::Paths;
use crate::transform::terrain::Terrain;

/// What one more test costs a tour: so much that it has as few as it can.
const TEST_COST: i64 = 1 << 40;

pub(super) struct Plan {
    /// How many more times to take each step.
    takes: Vec<u32>,
    /// The planned calls of all states, by state, in the order in which to make them.
    calls: Vec<StepId>,
    /// For each state, the first of `calls` that may still be planned.
    cursors: Vec<usize>,
    /// How many more tests are to end in each state.
    ends: Vec<u32>,
    /// The initial state of each planned test.
    pub starts: Vec<StateId>,
}

impl Plan {
    /// Leaves it to the walk how to get from one new step to the next. In each state, loops come
    /// first, and the calls after which there is no way back come last.
    pub fn each_step_once(terrain: &Terrain) -> Self {
        let graph = terrain.graph;
        let steps = 0..graph.steps().len();
        let takes = steps.clone().map(|id| terrain.is_coverable(id).into());
        let components = components(terrain, steps);
        let ends = vec![0; graph.states().len()];
        Self::new(terrain, takes.collect(), ends, Vec::new(), |call| {
            let (source, target) = (terrain.source(call), terrain.target(call));
            let mut answers = terrain.observations(target);
            let loops = answers.any(|answer| terrain.target(answer) == source);
            let leaves = components[source as usize] != components[target as usize];
            (leaves, !loops, terrain.homeward_call(source) == Some(call))
        })
    }

    /// A postman's tour: the fewest tests, and then the fewest steps, that take every step.
    pub fn tour(terrain: &Terrain) -> Self {
        let graph = terrain.graph;
        let junctions = Junctions::new(terrain);
        let (start, end) = (junctions.count, junctions.count + 1);
        let mut network = Network::new(junctions.count as usize + 2);
        let (mut step_edges, mut end_edges) = (Vec::new(), Vec::new());
        for (state, node) in junctions.all() {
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
                step_edges.push((step, network.connect(node, target, cost)));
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

        let flows = network.balance();
        let mut takes = vec![0; graph.steps().len()];
        for (first, edge) in step_edges {
            (junctions.stretch(first)).for_each(|step| takes[step] = 1 + flows[edge]);
        }
        let mut ends = vec![0; graph.states().len()];
        for (state, edge) in end_edges {
            ends[state as usize] = flows[edge];
        }
        let repeat = |(state, edge)| std::iter::repeat_n(state, 1 + flows[edge] as usize);
        let starts = start_edges.into_iter().flat_map(repeat).collect();
        // A walk that leaves each state by its exit only when nothing else is left there takes
        // every planned step: it is an Euler tour.
        let is_end = |state: StateId| ends[state as usize] > 0;
        let exits = Paths::toward(graph, is_end, |step| (takes[step] > 0).then_some(1));
        let is_exit = |call| exits.step(terrain.source(call)) == Some(call);
        Self::new(terrain, takes, ends, starts, is_exit)
    }

    fn new<K: Ord>(
        terrain: &Terrain,
        takes: Vec<u32>,
        ends: Vec<u32>,
        starts: Vec<StateId>,
        order: impl Fn(StepId) -> K,
    ) -> Self {
        let (mut calls, mut cursors) = (Vec::new(), Vec::new());
        for state in terrain.graph.state_ids() {
            let first = calls.len();
            cursors.push(first);
            calls.extend(terrain.calls(state));
            calls[first..].sort_by_cached_key(|&call| order(call));
        }
        Self { takes, calls, cursors, ends, starts }
    }

    pub fn has(&self, step: StepId) -> bool {
        self.takes[step] > 0
    }

    pub fn next_call(&mut self, terrain: &Terrain, state: StateId) -> Option<StepId> {
        let cursor = &mut self.cursors[state as usize];
        loop {
            let call = *self.calls.get(*cursor)?;
            if terrain.source(call) != state {
                return None;
            } else if self.takes[call] > 0 {
                return Some(call);
            }
            *cursor += 1;
        }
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
        let mut arrivals = vec![0u8; graph.states().len()];
        for step in graph.steps() {
            arrivals[step.target as usize] = arrivals[step.target as usize].saturating_add(1);
        }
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

/// For each state, the number of its strongly connected component under `steps`.
pub(super) fn components(terrain: &Terrain, steps: impl Iterator<Item = StepId>) -> Vec<u32> {
    let mut numbers = vec![0; terrain.graph.states().len()];
    let mut graph = DiGraph::<(), ()>::with_capacity(numbers.len(), 0);
    for _ in &numbers {
        graph.add_node(());
    }
    graph.extend_with_edges(steps.map(|step| (terrain.source(step), terrain.target(step))));
    for (number, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        for state in component {
            numbers[state.index()] = number as u32;
        }
    }
    numbers
}
