//! `construct accepting paths`: keeps what leads to an accepting state.

use super::paths::Paths;
use super::{Derived, subgraph, warn_of};
use crate::graph::{Budget, Flags, Graph, StepId, Stopped};

/// Removes the steps after which no accepting state can be reached.
///
/// Removing an answer that the system may give is worth a warning, unless the script asked for it
/// with `remove_non_accepting_choices`.
pub fn accepting_paths(graph: &Graph, remove_non_accepting_choices: bool) -> Derived {
    Budget::waived(|budget| accepting_paths_within(graph, remove_non_accepting_choices, budget))
}

/// [`accepting_paths`] under a budget.
pub fn accepting_paths_within(
    graph: &Graph,
    remove_non_accepting_choices: bool,
    budget: &Budget,
) -> Result<Derived, Stopped> {
    let live = Paths::toward_flags(graph, Flags::ACCEPTING, budget)?;
    let is_live: Vec<bool> = graph.state_ids().map(|state| live.includes(state)).collect();
    drop(live);
    let is_live = |state| is_live[state as usize];
    let mut initial = graph.initial().to_vec();
    initial.retain(|&state| is_live(state));
    let accepts_nothing = initial.is_empty();
    if accepts_nothing {
        initial.extend(graph.initial().first());
    }
    let target = |step: StepId| Some(graph.steps()[step].target).filter(|&target| is_live(target));
    let mut derived = subgraph(graph, &initial, target, budget)?;
    if accepts_nothing {
        let warning = "no path leads to an accepting state, so no step is left";
        derived.warnings.push(warning.to_owned());
    } else if !remove_non_accepting_choices {
        let removed = graph.steps().iter().copied().filter(|step| {
            is_live(step.source) && !is_live(step.target) && graph.label(step.label).kind.is_observable()
        });
        let problem = "accepting paths removes answers that the system may give";
        derived.warnings.extend(warn_of(graph, problem, removed));
    }
    Ok(derived)
}
