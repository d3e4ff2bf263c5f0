//! Exploration cleanup: merges states that behave alike, and drops duplicate steps.

use std::ops::Range;

use ahash::{AHashSet, RandomState};
use indexmap::IndexMap;

use super::paths::Groups;
use super::{Derived, subgraph};
use crate::graph::{Flags, Graph, LabelId, StateId};

/// The quotient of `graph` by strong bisimulation, which has the same traces, requirements and
/// verdicts. Error states, and those whose steps are not all known, stay apart.
pub fn clean_up(graph: &Graph) -> Derived {
    let mut partition = Partition::new(graph.states().len());
    partition.split(graph.state_ids(), |id| {
        let flags = graph.flags(id);
        (flags, flags.has(Flags::ERROR | Flags::STOPPED).then_some(id))
    });
    refine(graph, &mut partition);

    let mut firsts = vec![None; partition.ranges.len()];
    let representatives: Vec<StateId> = (graph.state_ids().zip(&partition.blocks))
        .map(|(state, &block)| *firsts[block as usize].get_or_insert(state))
        .collect();
    let initial = graph.initial().iter();
    let mut initial: Vec<_> = initial.map(|&id| representatives[id as usize]).collect();
    let mut seen = AHashSet::new();
    initial.retain(|&state| seen.insert(state));
    let mut seen = AHashSet::new();
    subgraph(graph, &initial, |id| {
        let step = graph.steps()[id];
        let target = representatives[step.target as usize];
        let is_new = seen.insert((step.source, step.label, target));
        is_new.then_some(target)
    })
}

/// Splits blocks until the states of each have equal steps into equal blocks.
fn refine(graph: &Graph, partition: &mut Partition) {
    let incoming = Groups::incoming(graph);
    let mut suspects: Vec<StateId> = graph.state_ids().collect();
    while !suspects.is_empty() {
        let signature = |&state: &StateId| {
            let steps = graph.steps_from(state).iter();
            let mut steps: Vec<(LabelId, u32)> =
                steps.map(|step| (step.label, partition.blocks[step.target as usize])).collect();
            steps.sort_unstable();
            steps.dedup();
            steps
        };
        let signatures: Vec<_> = suspects.iter().map(signature).collect();
        let mut signatures = signatures.into_iter();
        let moved = partition.split(suspects.iter().copied(), |_| signatures.next());
        let steps = moved.iter().flat_map(|&state| incoming.get(state));
        suspects = steps.map(|&id| graph.steps()[id as usize].source).collect();
        suspects.sort_unstable();
        suspects.dedup();
    }
}

/// Blocks of states, each a range of one list.
struct Partition {
    states: Vec<StateId>,
    positions: Vec<usize>,
    blocks: Vec<u32>,
    ranges: Vec<Range<usize>>,
}

impl Partition {
    fn new(count: usize) -> Self {
        Self {
            states: (0..count as StateId).collect(),
            positions: (0..count).collect(),
            blocks: vec![0; count],
            ranges: std::iter::once(0..count).collect(),
        }
    }

    /// Parts `states` from the rest of their blocks, and from each other by key. Returns the
    /// states whose block number changed.
    fn split<K: std::hash::Hash + Eq>(
        &mut self,
        states: impl Iterator<Item = StateId>,
        mut key: impl FnMut(StateId) -> K,
    ) -> Vec<StateId> {
        let mut groups = IndexMap::<_, Vec<StateId>, RandomState>::default();
        for state in states {
            let group = groups.entry((self.blocks[state as usize], key(state)));
            group.or_default().push(state);
        }
        let mut moved = Vec::new();
        for group in groups.values() {
            let smaller = self.detach(group);
            moved.extend(&self.states[smaller]);
        }
        moved
    }

    /// Parts `group` from the rest of its block. The larger side keeps the block's number, so a
    /// state is renumbered only a logarithmic number of times. Returns the other side.
    fn detach(&mut self, group: &[StateId]) -> Range<usize> {
        let block = self.blocks[group[0] as usize] as usize;
        let whole = self.ranges[block].clone();
        for (&state, position) in group.iter().zip(whole.clone()) {
            let (displaced, vacated) = (self.states[position], self.positions[state as usize]);
            self.states.swap(position, vacated);
            self.positions.swap(state as usize, displaced as usize);
        }
        let middle = whole.start + group.len();
        let (mut smaller, mut larger) = (whole.start..middle, middle..whole.end);
        if smaller.len() > larger.len() {
            std::mem::swap(&mut smaller, &mut larger);
        }
        if !smaller.is_empty() {
            for &state in &self.states[smaller.clone()] {
                self.blocks[state as usize] = self.ranges.len() as u32;
            }
            self.ranges[block] = larger;
            self.ranges.push(smaller.clone());
        }
        smaller
    }
}
