//! Exploration cleanup: merges states that behave alike, and drops duplicate steps.

use std::ops::Range;

use ahash::{AHashMap, AHashSet, RandomState};
use hashbrown::HashTable;

use super::groups::{Groups, incoming};
use super::{Derived, NO_STATE, subgraph};
use crate::graph::{Budget, Flags, Graph, StateId, StepId, Stopped};

/// The quotient of `graph` by strong bisimulation, which has the same traces, requirements and
/// verdicts. Error states, and those whose steps are not all known, stay apart.
pub fn clean_up(graph: &Graph) -> Derived {
    Budget::waived(|budget| clean_up_within(graph, budget))
}

/// [`clean_up`] under a budget.
pub fn clean_up_within(graph: &Graph, budget: &Budget) -> Result<Derived, Stopped> {
    let representatives = representatives(graph, budget)?;
    let mut initial: Vec<_> = graph.initial().iter().map(|&id| representatives[id as usize]).collect();
    let mut seen = AHashSet::new();
    initial.retain(|&state| seen.insert(state));
    // For each label, the last state that had it. Only a label that repeats needs a closer look.
    let mut last_sources = vec![NO_STATE; graph.labels().len()];
    let (mut looked_at, mut firsts) = (NO_STATE, Vec::new());
    let target = |id: StepId| {
        let with_target =
            |id: StepId| (graph.steps()[id].label, representatives[graph.steps()[id].target as usize], id);
        let (source, (label, target, _)) = (graph.steps()[id].source, with_target(id));
        if std::mem::replace(&mut last_sources[label as usize], source) != source {
            return Some(target);
        }
        if std::mem::replace(&mut looked_at, source) != source {
            firsts.clear();
            firsts.extend(graph.step_ids_from(source).map(with_target));
            firsts.sort_unstable();
            firsts.dedup_by_key(|&mut (label, target, _)| (label, target));
        }
        firsts.binary_search(&(label, target, id)).is_ok().then_some(target)
    };
    subgraph(graph, &initial, target, budget)
}

/// For each state, the first one that behaves like it.
fn representatives(graph: &Graph, budget: &Budget) -> Result<Vec<StateId>, Stopped> {
    budget.allocate(graph.states().len() * 28)?;
    let mut partition = Partition::new(graph.states().len());
    let mut suspects: Vec<StateId> = graph.state_ids().collect();
    let mut kinds = AHashMap::new();
    let by_flags = |state, _: &[u32], key: &mut Vec<u64>| {
        let (flags, count) = (graph.flags(state), kinds.len() as u64);
        key.push(*kinds.entry(flags).or_insert(count));
        key.extend(flags.has(Flags::ERROR | Flags::STOPPED).then_some(u64::from(state)));
    };
    partition.split(&suspects, by_flags, budget)?;

    // Blocks are split until the states of each have equal steps into equal blocks.
    let by_steps = |state, blocks: &[u32], key: &mut Vec<u64>| {
        let steps = graph.steps_from(state).iter();
        key.extend(steps.map(|step| u64::from(step.label) << 32 | u64::from(blocks[step.target as usize])));
        key.sort_unstable();
        key.dedup();
    };
    let incoming = incoming(graph, budget)?;
    let mut is_suspect = vec![false; suspects.len()];
    while !suspects.is_empty() {
        let moved = partition.split(&suspects, by_steps, budget)?;
        suspects.clear();
        for &(_, source) in moved.iter().flat_map(|&state| incoming.get(state)) {
            if !std::mem::replace(&mut is_suspect[source as usize], true) {
                suspects.push(source);
            }
        }
        suspects.sort_unstable();
        suspects.retain(|&state| {
            is_suspect[state as usize] = false;
            partition.ranges[partition.blocks[state as usize] as usize].len() > 1
        });
    }
    let mut firsts = vec![None; partition.ranges.len()];
    let states = graph.state_ids().zip(&partition.blocks);
    Ok(states.map(|(state, &block)| *firsts[block as usize].get_or_insert(state)).collect())
}

/// Blocks of states, each a range of one list.
struct Partition {
    states: Vec<StateId>,
    positions: Vec<u32>,
    blocks: Vec<u32>,
    ranges: Vec<Range<u32>>,
}

impl Partition {
    fn new(count: usize) -> Self {
        let all = 0..count as u32;
        Self {
            states: all.clone().collect(),
            positions: all.clone().collect(),
            blocks: vec![0; count],
            ranges: vec![all],
        }
    }

    /// Parts `states` from the rest of their blocks, and from each other by the key that `write_key`
    /// makes from the blocks. Returns the states whose block number changed.
    fn split(
        &mut self,
        states: &[StateId],
        mut write_key: impl FnMut(StateId, &[u32], &mut Vec<u64>),
        budget: &Budget,
    ) -> Result<Vec<StateId>, Stopped> {
        budget.allocate(size_of_val(states) * 2)?;
        // The keys of all groups, one after another; and their hashes and numbers.
        let (mut keys, mut starts) = (Vec::new(), vec![0]);
        let (mut table, hasher) = (HashTable::<(u64, u32)>::new(), RandomState::new());
        let (mut key, mut numbers) = (Vec::new(), Vec::with_capacity(states.len()));
        for &state in states {
            key.clear();
            write_key(state, &self.blocks, &mut key);
            key.push(self.blocks[state as usize].into());
            budget.work(key.len())?;
            let hash = hasher.hash_one(&key);
            let is_same = |&(other, group): &(u64, u32)| {
                other == hash && keys[starts[group as usize]..starts[group as usize + 1]] == key[..]
            };
            let group = match table.find(hash, is_same) {
                Some(&(_, group)) => group,
                None => {
                    budget.insert(size_of::<(u64, u32)>(), table.len(), table.capacity())?;
                    budget.allocate(size_of_val(&key[..]))?;
                    keys.extend_from_slice(&key);
                    starts.push(keys.len());
                    table.insert_unique(hash, (hash, table.len() as u32), |&(hash, _)| hash).get().1
                }
            };
            numbers.push(group);
        }
        let groups = Groups::new(table.len(), numbers.iter().copied().zip(states.iter().copied()), budget)?;
        let mut moved = Vec::new();
        for group in (0..table.len() as u32).map(|number| groups.get(number)) {
            budget.work(group.len())?;
            moved.extend_from_slice(self.detach(group));
        }
        Ok(moved)
    }

    /// Parts `group` from the rest of its block. The larger side keeps the block's number, so a
    /// state is renumbered only a logarithmic number of times. Returns the other side.
    fn detach(&mut self, group: &[StateId]) -> &[StateId] {
        let block = self.blocks[group[0] as usize] as usize;
        let whole = self.ranges[block].clone();
        if group.len() == whole.len() {
            return &[];
        }
        for (&state, position) in group.iter().zip(whole.clone()) {
            let (displaced, vacated) = (self.states[position as usize], self.positions[state as usize]);
            self.states.swap(position as usize, vacated as usize);
            self.positions.swap(state as usize, displaced as usize);
        }
        let middle = whole.start + group.len() as u32;
        let (mut smaller, mut larger) = (whole.start..middle, middle..whole.end);
        if smaller.len() > larger.len() {
            std::mem::swap(&mut smaller, &mut larger);
        }
        let moved = &self.states[smaller.start as usize..smaller.end as usize];
        for &state in moved {
            self.blocks[state as usize] = self.ranges.len() as u32;
        }
        self.ranges[block] = larger;
        self.ranges.push(smaller);
        moved
    }
}
