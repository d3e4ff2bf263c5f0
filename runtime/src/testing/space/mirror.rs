//! Finds the steps of an explored graph in the space.

use ahash::{HashMap, HashSet};

use super::{Edge, EdgeId, Node, NodeId, Space};
use crate::graph::{Budget, Graph, StepId};
use crate::{Error, Result};

impl Space {
    /// Has coverage count only the steps of `graph`, an exploration of the same machine, and gives
    /// the graph's step for each of their edges. The space must be new.
    pub fn mirror(&mut self, graph: &Graph, budget: &Budget) -> Result<HashMap<EdgeId, StepId>> {
        self.wants_all = false;
        let mut origins = HashMap::default();
        let mut pending: Vec<_> = self.initial.iter().copied().zip(graph.initial().iter().copied()).collect();
        let mut seen: HashSet<NodeId> = self.initial.iter().copied().collect();
        while let Some((node, state)) = pending.pop() {
            let all = self.expand(node)?.listed.clone();
            (budget.allocate(all.len() * size_of::<(Edge, Node, EdgeId, StepId)>()))
                .and_then(|()| budget.work(all.len()))
                .map_err(|cause| Error::NoVerdict(format!("preparing the suite was {cause}")))?;
            // A bound or the clean-up may drop steps, but those that stay keep their order.
            let mut rest = all.clone();
            for id in graph.step_ids_from(state) {
                let step = graph.steps()[id];
                let is_it = |&edge: &EdgeId| {
                    !self.edges[edge].wanted && self.edges[edge].action.label == *graph.label(step.label)
                };
                let Some(edge) = rest.find(is_it).or_else(|| all.clone().find(is_it)) else {
                    continue;
                };
                origins.insert(edge, id);
                self.untaken += 1;
                self.edges[edge].wanted = true;
                if seen.insert(self.edges[edge].target) {
                    pending.push((self.edges[edge].target, step.target));
                }
            }
        }
        Ok(origins)
    }
}
