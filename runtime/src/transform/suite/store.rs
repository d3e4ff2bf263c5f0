//! The states of the tests, with equal tails stored once.

use ahash::RandomState;
use hashbrown::HashTable;

use crate::graph::{Budget, StateId, Stopped};

/// The number of a test's state.
pub(super) type NodeId = u32;

/// A step of the course, and the node to which it leads.
pub(super) type Branch = (u32, NodeId);

const NO_NODE: NodeId = NodeId::MAX;

struct Node {
    /// The state of the course that it copies.
    state: StateId,
    /// Its part of [`Tests::branches`].
    start: u32,
    end: u32,
    /// The first shared node whose first branch leads here. Most nodes never get a second, so few
    /// need a place in the hash table, where each look would miss the cache.
    parent: NodeId,
}

#[derive(Default)]
pub(super) struct Tests {
    nodes: Vec<Node>,
    branches: Vec<Branch>,
    /// The shared nodes that are no node's `parent`.
    others: HashTable<(u32, NodeId)>,
    hasher: RandomState,
    pub roots: Vec<NodeId>,
    /// The steps of all tests, counting one that they share once for each.
    pub length: usize,
}

impl Tests {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// A node of its own, whose branches [`Self::define`] gives later.
    pub fn reserve(&mut self, state: StateId) -> NodeId {
        self.nodes.push(Node { state, start: 0, end: 0, parent: NO_NODE });
        self.nodes.len() as NodeId - 1
    }

    pub fn define(&mut self, node: NodeId, branches: &[Branch], budget: &Budget) -> Result<(), Stopped> {
        budget.allocate(size_of::<Node>() + size_of_val(branches))?;
        let node = &mut self.nodes[node as usize];
        node.start = self.branches.len() as u32;
        self.branches.extend(branches.iter().copied());
        node.end = self.branches.len() as u32;
        Ok(())
    }

    /// The one shared node with these branches.
    pub fn share(&mut self, state: StateId, branches: &[Branch], budget: &Budget) -> Result<NodeId, Stopped> {
        let new = self.nodes.len() as NodeId;
        let is_same = |node| self.state(node) == state && self.branches(node) == branches;
        match branches.first().map(|&(_, child)| (child, self.nodes[child as usize].parent)) {
            Some((child, NO_NODE)) => self.nodes[child as usize].parent = new,
            Some((_, parent)) if is_same(parent) => return Ok(parent),
            _ => {
                // Half a hash beside each entry lets the table grow without a look at the nodes.
                let widen = |half: u32| u64::from(half) << 32 | u64::from(half);
                let hash = self.hasher.hash_one((state, branches)) as u32;
                let known = self.others.find(widen(hash), |&(other, node)| other == hash && is_same(node));
                if let Some(&(_, node)) = known {
                    return Ok(node);
                }
                budget.insert(size_of::<(u32, NodeId)>(), self.others.len(), self.others.capacity())?;
                self.others.insert_unique(widen(hash), (hash, new), |&(hash, _)| widen(hash));
            }
        }
        self.reserve(state);
        self.define(new, branches, budget)?;
        Ok(new)
    }

    pub fn state(&self, node: NodeId) -> StateId {
        self.nodes[node as usize].state
    }

    pub fn branches(&self, node: NodeId) -> &[Branch] {
        let node = &self.nodes[node as usize];
        &self.branches[node.start as usize..node.end as usize]
    }
}
