//! The states of the tests, with equal tails stored once, and their conversion to a graph.

use std::ops::Range;

use ahash::{AHashMap, RandomState};
use hashbrown::HashTable;
use mvm_vm::open::Constraint;

use crate::graph::{Flags, GraphBuilder, Label, LabelId, StateId, StepId, StepKind};
use crate::transform::terrain::Terrain;
use crate::transform::{Derived, with_end_flag};

/// The number of a test's state.
pub(super) type NodeId = u32;

/// A step of the machine, and the node to which it leads.
pub(super) type Branch = (u32, NodeId);

#[derive(Default)]
pub(super) struct Tests {
    /// The state of the machine that each node copies, and its part of `branches`.
    nodes: Vec<(StateId, Range<u32>)>,
    branches: Vec<Branch>,
    shared: HashTable<(u32, NodeId)>,
    hasher: RandomState,
    pub roots: Vec<NodeId>,
    /// The steps of all tests, counting one that they share once for each.
    pub length: usize,
}

impl Tests {
    /// A node of its own, whose branches [`Self::define`] gives later.
    pub fn reserve(&mut self, state: StateId) -> NodeId {
        self.nodes.push((state, 0..0));
        self.nodes.len() as NodeId - 1
    }

    pub fn define(&mut self, node: NodeId, branches: &[Branch]) {
        let start = self.branches.len() as u32;
        self.branches.extend(branches);
        self.nodes[node as usize].1 = start..self.branches.len() as u32;
    }

    /// The one shared node with these branches.
    pub fn share(&mut self, state: StateId, branches: &[Branch]) -> NodeId {
        // Half a hash beside each entry lets the table grow without a look at the nodes.
        let widen = |half: u32| u64::from(half) << 32 | u64::from(half);
        let hash = self.hasher.hash_one((state, branches)) as u32;
        let known = self.shared.find(widen(hash), |&(other, node)| {
            other == hash && self.nodes[node as usize].0 == state && self.branches(node) == branches
        });
        if let Some(&(_, node)) = known {
            return node;
        }
        let node = self.reserve(state);
        self.define(node, branches);
        (self.shared).insert_unique(widen(hash), (hash, node), |&(hash, _)| widen(hash));
        node
    }

    fn branches(&self, node: NodeId) -> &[Branch] {
        let range = &self.nodes[node as usize].1;
        &self.branches[range.start as usize..range.end as usize]
    }

    /// The suite, numbered test by test.
    pub fn into_graph(self, terrain: &Terrain) -> Derived {
        let graph = terrain.graph;
        let mut suite = Suite {
            terrain,
            builder: GraphBuilder::derived_from(graph),
            origins: Vec::new(),
            checks: AHashMap::new(),
        };
        let bounds = (graph.states().iter()).fold(Flags::NONE, |all, state| all | state.flags);
        let mut ids: Vec<Option<StateId>> = vec![None; self.nodes.len()];
        let mut id_of = |node: NodeId, suite: &mut Suite, pending: &mut Vec<_>| {
            *ids[node as usize].get_or_insert_with(|| {
                let origin = self.nodes[node as usize].0;
                let id = suite.add_state(origin, !self.branches(node).is_empty(), bounds);
                pending.push((node, id));
                id
            })
        };
        let mut pending = Vec::new();
        for &root in &self.roots {
            let initial = id_of(root, &mut suite, &mut pending);
            suite.builder.add_initial(initial);
            while let Some((node, id)) = pending.pop() {
                let branches = self.branches(node);
                let needs_checks = branches.iter().any(|&(step, _)| {
                    terrain.is_call(step as StepId) && !suite.guard(step as StepId).is_empty()
                });
                for &(step, child) in branches {
                    let step = step as StepId;
                    let source = match needs_checks && terrain.is_call(step) {
                        true => suite.add_check(id, step),
                        false => id,
                    };
                    let target = id_of(child, &mut suite, &mut pending);
                    (suite.builder).add_step(source, graph.steps()[step].label, target);
                }
            }
        }
        let mut graph = suite.builder.finish();
        graph.header.is_test_suite = true;
        Derived { graph, origins: suite.origins, warnings: Vec::new() }
    }
}

/// A suite's graph in the making.
struct Suite<'t> {
    terrain: &'t Terrain<'t>,
    builder: GraphBuilder,
    origins: Vec<StateId>,
    /// The label of the check before each call.
    checks: AHashMap<LabelId, LabelId>,
}

impl<'t> Suite<'t> {
    /// A test that ends where only a bound kept it from going on gets the flags in `bounds`.
    fn add_state(&mut self, origin: StateId, has_steps: bool, bounds: Flags) -> StateId {
        let terrain = self.terrain;
        let mut state = terrain.graph.state(origin).clone();
        let mut steps = terrain.graph.step_ids_from(origin);
        if !has_steps && !terrain.accepts(origin) && steps.any(|id| !terrain.is_coverable(id)) {
            state.flags |= bounds & Flags::STOPPED;
        }
        self.origins.push(origin);
        self.builder.add_state(with_end_flag(state, has_steps))
    }

    fn guard(&self, call: StepId) -> &'t [Constraint] {
        let graph = self.terrain.graph;
        &graph.label(graph.steps()[call].label).preconstraints
    }

    /// Adds a check of what `call` needs, and returns the state in which it holds.
    fn add_check(&mut self, source: StateId, call: StepId) -> StateId {
        let guard = self.guard(call);
        let call = self.terrain.graph.steps()[call];
        let label = *self.checks.entry(call.label).or_insert_with(|| {
            let texts: Vec<_> = guard.iter().map(Constraint::to_string).collect();
            let text = match texts.is_empty() {
                true => "otherwise".to_owned(),
                false => format!("if {}", texts.join(" && ")),
            };
            self.builder.intern(Label { preconstraints: guard.to_vec(), ..Label::new(StepKind::Check, text) })
        });
        let target = self.add_state(call.source, true, Flags::NONE);
        self.builder.state_mut(target).flags = Flags::NONE;
        self.builder.add_step(source, label, target);
        target
    }
}
