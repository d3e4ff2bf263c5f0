//! Shortest ways through the space.

use std::collections::VecDeque;

use super::judge::Judge;
use super::space::{Edge, EdgeId, NodeId, Space};
use crate::Result;

/// What a search makes of an edge.
pub(super) enum Lead {
    Avoid,
    Follow,
    Goal,
}

/// A breadth-first search, with memory that lasts from one search to the next.
#[derive(Default)]
pub(super) struct Router {
    /// For each node, the last search that reached it and the edge by which it did.
    reached: Vec<(u64, Option<EdgeId>)>,
    search: u64,
    queue: VecDeque<(EdgeId, u64)>,
}

/// How far a search goes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The most states for which it runs the model.
    pub new_states: usize,
    pub depth: u64,
}

impl Reach {
    pub(super) fn new_states(new_states: usize) -> Self {
        Self { new_states, depth: u64::MAX }
    }
}

impl Router {
    /// The shortest way from where the judge stands. Its first step is enabled.
    pub(super) fn onward(
        &mut self,
        judge: &mut Judge,
        reach: Reach,
        lead: impl FnMut(&Space, EdgeId, &Edge) -> Lead,
    ) -> Result<Option<VecDeque<EdgeId>>> {
        if reach.new_states > 0 {
            judge.expand()?;
        }
        self.start(&judge.space, judge.nodes(), judge.enabled());
        self.run(&mut judge.space, reach, lead)
    }

    /// The shortest way from an initial state.
    pub(super) fn anew(
        &mut self,
        space: &mut Space,
        reach: Reach,
        lead: impl FnMut(&Space, EdgeId, &Edge) -> Lead,
    ) -> Result<Option<VecDeque<EdgeId>>> {
        let initial = || space.initial.iter().copied();
        let first = initial().flat_map(|node| space.nodes[node].edges());
        self.start(space, initial(), first);
        self.run(space, reach, lead)
    }

    fn start(
        &mut self,
        space: &Space,
        nodes: impl Iterator<Item = NodeId>,
        first: impl Iterator<Item = EdgeId>,
    ) {
        self.search += 1;
        self.reached.resize(space.nodes.len(), (0, None));
        nodes.for_each(|node| self.reached[node] = (self.search, None));
        self.queue.clear();
        self.queue.extend(first.map(|edge| (edge, 1)));
    }

    /// `lead` sees an edge after its target is expanded, as long as the reach allows that.
    fn run(
        &mut self,
        space: &mut Space,
        reach: Reach,
        mut lead: impl FnMut(&Space, EdgeId, &Edge) -> Lead,
    ) -> Result<Option<VecDeque<EdgeId>>> {
        let known = space.nodes.len();
        while let Some((id, depth)) = self.queue.pop_front() {
            let target = space.edges[id].target;
            if space.nodes.len() - known < reach.new_states {
                space.expand(target)?;
                self.reached.resize(space.nodes.len(), (0, None));
            }
            match lead(space, id, &space.edges[id]) {
                Lead::Goal => return Ok(Some(self.way_to(space, id))),
                Lead::Follow if self.reached[target].0 != self.search && depth < reach.depth => {
                    self.reached[target] = (self.search, Some(id));
                    let onward = space.nodes[target].edges();
                    self.queue.extend(onward.map(|edge| (edge, depth + 1)));
                }
                Lead::Follow | Lead::Avoid => {}
            }
        }
        Ok(None)
    }

    fn way_to(&self, space: &Space, last: EdgeId) -> VecDeque<EdgeId> {
        let mut way = VecDeque::from([last]);
        while let Some(edge) = self.reached[space.edges[way[0]].source].1 {
            way.push_front(edge);
        }
        way
    }
}
