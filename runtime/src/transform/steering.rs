//! Cuts a graph down to the ways that lead somewhere: for `point shoot` and `accept completion`.

use super::paths::Paths;
use super::{Derived, subgraph};
use crate::graph::{Budget, Flags, Graph, StateId, StepId, Stopped};

/// Keeps the steps from which a goal can still be reached.
pub(crate) fn paths_toward(
    graph: &Graph,
    is_goal: impl Fn(StateId) -> bool,
    budget: &Budget,
) -> Result<Derived, Stopped> {
    let paths = Paths::toward(graph, is_goal, |_| Some(1), budget)?;
    let target = |step: StepId| Some(graph.steps()[step].target).filter(|&target| paths.includes(target));
    subgraph(graph, graph.initial(), target, budget)
}

/// Keeps the shortest way to an accepting state, and one from each answer that a system may give on it.
pub(crate) fn shortest_completion(graph: &Graph, budget: &Budget) -> Result<Derived, Stopped> {
    let paths = Paths::toward_flags(graph, Flags::ACCEPTING, budget)?;
    let target = |id: StepId| {
        let step = graph.steps()[id];
        let (label, homeward) =
            (graph.label(step.label), graph.label(graph.steps()[paths.step(step.source)?].label));
        (label.kind.is_observable() || label.text == homeward.text).then_some(step.target)
    };
    subgraph(graph, graph.initial(), target, budget)
}
