//! `construct accepting paths`: keeps what leads to an accepting state.

use super::paths::Paths;
use super::{Derived, subgraph, warn_of};
use crate::graph::{Flags, Graph};

/// Removes the steps after which no accepting state can be reached.
///
/// Removing an answer that the system may give is worth a warning, unless the script asked for it
/// with `remove_non_accepting_choices`.
pub fn accepting_paths(graph: &Graph, remove_non_accepting_choices: bool) -> Derived {
    let live = Paths::toward_flags(graph, Flags::ACCEPTING);
    let mut initial = graph.initial().to_vec();
    initial.retain(|&state| live.includes(state));
    let accepts_nothing = initial.is_empty();
    if accepts_nothing {
        initial.extend(graph.initial().first());
    }
    let mut derived = subgraph(graph, &initial, |step| {
        Some(graph.steps()[step].target).filter(|&target| live.includes(target))
    });
    if accepts_nothing {
        let warning = "no path leads to an accepting state, so no step is left";
        derived.warnings.push(warning.to_owned());
    } else if !remove_non_accepting_choices {
        let removed = (0..graph.steps().len()).filter(|&id| {
            let step = graph.steps()[id];
            let is_answer = graph.label(step.label).kind.is_observable();
            is_answer && live.includes(step.source) && !live.includes(step.target)
        });
        let problem = "accepting paths removes answers that the system may give";
        derived.warnings.extend(warn_of(graph, problem, removed));
    }
    derived
}
