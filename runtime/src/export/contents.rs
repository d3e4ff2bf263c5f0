//! The contents of all states as tables, in which each string and each subtree stands once.

use ahash::{AHashMap, RandomState};
use indexmap::IndexSet;
use serde::Serialize;

use crate::graph::{Budget, Details, Node, Stopped};

/// A node whose texts and children are positions in the tables. Children come before parents.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub name: u32,
    pub type_name: u32,
    pub value: u32,
    pub children: Vec<u32>,
}

impl Serialize for Entry {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let texts = [&self.name, &self.type_name, &self.value];
        serializer.collect_seq(texts.into_iter().chain(&self.children))
    }
}

#[derive(Default)]
pub(super) struct Tables<'g> {
    pub strings: IndexSet<&'g str, RandomState>,
    pub entries: IndexSet<Entry, RandomState>,
    /// Nodes with children that several parents share need only one visit.
    visited: AHashMap<*const Node, u32>,
    /// The memory that [`Self::charge`] has told of.
    charged: usize,
}

impl<'g> Tables<'g> {
    /// Tells `budget` about how much the tables have grown.
    pub fn charge(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let bytes = self.strings.len() * 40 + self.entries.len() * 96 + self.visited.capacity() * 17;
        budget.allocate(bytes - std::mem::replace(&mut self.charged, bytes))
    }

    pub fn string(&mut self, text: &'g str) -> u32 {
        self.strings.insert_full(text).0 as u32
    }

    /// The entries of a state's fields and objects.
    pub fn fields(&mut self, details: &'g Details) -> Vec<u32> {
        details.contents.iter().map(|node| self.node(node)).collect()
    }

    pub fn probes(&mut self, details: &'g Details) -> Vec<u32> {
        let probes = details.probes.iter();
        probes.map(|probe| self.entry([&probe.name, &probe.type_name, &probe.value], Vec::new())).collect()
    }

    /// An entry that only holds others.
    pub fn list(&mut self, entries: Vec<u32>) -> u32 {
        self.entry([""; 3], entries)
    }

    fn node(&mut self, node: &'g Node) -> u32 {
        let is_leaf = node.children.is_empty();
        if !is_leaf && let Some(&known) = self.visited.get(&std::ptr::from_ref(node)) {
            return known;
        }
        let children = node.children.iter().map(|child| self.node(child)).collect();
        let entry = self.entry([&node.name, &node.type_name, &node.value], children);
        if !is_leaf {
            self.visited.insert(node, entry);
        }
        entry
    }

    fn entry(&mut self, texts: [&'g str; 3], children: Vec<u32>) -> u32 {
        let [name, type_name, value] = texts.map(|text| self.string(text));
        let entry = Entry { name, type_name, value, children };
        self.entries.insert_full(entry).0 as u32
    }
}
