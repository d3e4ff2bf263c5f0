//! The states whose steps a walker has listed lately, so that coming back runs no model code.

use std::ops::Range;

use hashbrown::HashTable;

use super::snapshot::hash;
use super::{Rows, Transition};

/// All is forgotten at this many transitions or states, or at this many words of states.
const MOST_ENTRIES: usize = 1 << 15;
const MOST_WORDS: usize = 1 << 21;

#[derive(Default)]
pub(super) struct Known {
    pub states: Rows,
    ids: HashTable<u32>,
    /// By state: its places in `transitions` and `targets`, once it is expanded.
    pub steps: Vec<Option<Range<usize>>>,
    pub transitions: Vec<Transition>,
    pub targets: Vec<usize>,
}

impl Known {
    #[inline]
    pub fn find(&self, state: &[u64], hash: u64) -> Option<usize> {
        self.ids.find(hash, |&id| self.states.get(id as usize) == state).map(|&id| id as usize)
    }

    #[inline]
    pub fn find_or_add(&mut self, state: &[u64]) -> usize {
        let own = hash(state);
        self.find(state, own).unwrap_or_else(|| {
            let id = self.steps.len();
            self.states.push(state);
            self.steps.push(None);
            self.ids.insert_unique(own, id as u32, |&id| hash(self.states.get(id as usize)));
            id
        })
    }

    /// Gives state `id` the transitions that were last appended, which lead to `targets`.
    pub fn link(&mut self, id: usize, targets: &Rows) -> Range<usize> {
        let range = self.targets.len()..self.transitions.len();
        for target in targets.iter() {
            let target = self.find_or_add(target);
            self.targets.push(target);
        }
        self.steps[id] = Some(range.clone());
        range
    }

    pub fn is_full(&self) -> bool {
        self.transitions.len().max(self.steps.len()) > MOST_ENTRIES || self.states.words.len() > MOST_WORDS
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.ids.clear();
        self.steps.clear();
        self.transitions.clear();
        self.targets.clear();
    }
}
