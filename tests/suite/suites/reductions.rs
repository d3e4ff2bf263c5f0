//! Accepting paths, requirement coverage and cleanup.

use std::collections::BTreeSet;

use mvm::graph::{Graph, Label, StateId, Step};
use mvm::transform::{TransformError, accepting_paths, clean_up, requirement_coverage};
use proptest::prelude::*;

use super::graphs::*;

fn requirements(graph: &Graph) -> BTreeSet<&str> {
    let captured = reachable_labels(graph).flat_map(|label| &label.requirements);
    captured.map(|found| found.id.as_str()).collect()
}

/// The pairs of states of two graphs that no sequence of steps tells apart.
fn bisimilar(a: &Graph, b: &Graph) -> BTreeSet<(StateId, StateId)> {
    let pairs = a.state_ids().flat_map(|s| b.state_ids().map(move |t| (s, t)));
    let mut pairs: BTreeSet<_> = pairs.filter(|&(s, t)| accepts(a, s) == accepts(b, t)).collect();
    loop {
        let before = pairs.clone();
        pairs.retain(|&(s, t)| {
            let (left, right) = (a.steps_from(s), b.steps_from(t));
            let fit = |x: &Step, y: &Step| x.label == y.label && before.contains(&(x.target, y.target));
            left.iter().all(|x| right.iter().any(|y| fit(x, y)))
                && right.iter().all(|y| left.iter().any(|x| fit(x, y)))
        });
        if pairs == before {
            return pairs;
        }
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn accepting_paths_keep_exactly_the_steps_that_can_accept(machine in random(7, 14, 0.3, None)) {
        let steps = reachable(&machine, &[0]).into_iter().flat_map(|id| machine.steps_from(id));
        let live = steps.filter(|step| can_accept(&machine, step.target));
        let expected = texts(live.map(|step| machine.label(step.label).as_ref()));
        let kept = accepting_paths(&machine, true).graph;
        assert_eq!(texts(reachable_labels(&kept)), expected);
    }

    #[test]
    fn requirement_coverage_keeps_requirements_answers_and_ends(
        machine in random(7, 18, 0.3, None),
        selective: bool,
    ) {
        let kept = requirement_coverage(&machine, selective, None, 0).unwrap();
        assert_eq!(requirements(&kept.graph), requirements(&machine));
        if !selective {
            let captures = |label: &&Label| !label.requirements.is_empty();
            let capturing = |graph| texts(reachable_labels(graph).filter(captures));
            assert_eq!(capturing(&kept.graph), capturing(&machine));
        }
        for (state, &origin) in kept.graph.state_ids().zip(&kept.origins) {
            assert_eq!(answers(&kept.graph, state), answers(&machine, origin));
            assert_eq!(can_accept(&kept.graph, state), can_accept(&machine, origin));
        }
    }

    #[test]
    fn cleanup_gives_the_smallest_bisimilar_graph(machine in random(9, 16, 0.0, Some(2))) {
        let clean = clean_up(&machine).graph;
        assert!(bisimilar(&machine, &clean).contains(&(0, clean.initial()[0])));
        assert_eq!(bisimilar(&clean, &clean).len(), clean.states().len());
        let steps = clean.steps().iter().map(|step| (step.source, step.label, step.target));
        assert_eq!(steps.collect::<BTreeSet<_>>().len(), clean.steps().len());
    }
}

#[test]
fn removing_an_answer_is_a_warning_unless_asked_for() {
    let machine = graph(".a.", &[(0, "event Good", 1), (0, "event Bad", 2)]);
    assert!(accepting_paths(&machine, true).warnings.is_empty());
    assert!(accepting_paths(&machine, false).warnings[0].ends_with("event Bad in S0"));
}

#[test]
fn requirement_coverage_obeys_its_options() {
    let mut steps = vec![(0, "call A @R1", 1), (0, "call B @R1", 1)];
    steps.extend([(0, "call C @R2", 1), (0, "call D", 1)]);
    let machine = graph(".a", &steps);
    let kept = |selective, only| paths(&requirement_coverage(&machine, selective, only, 0).unwrap().graph);
    let only = ["R2".to_owned()];
    assert_eq!(kept(false, None), ["call A @R1", "call B @R1", "call C @R2"]);
    assert_eq!(kept(true, None), ["call A @R1", "call C @R2"]);
    assert_eq!(kept(false, Some(&only)), ["call C @R2"]);
    assert_eq!(
        requirement_coverage(&machine, false, Some(&only), 2).unwrap_err(),
        TransformError::TooFewRequirements { found: 1, minimum: 2 }
    );
}

#[test]
fn cleanup_keeps_apart_the_states_that_a_bound_stopped() {
    let machine = graph(".ss", &[(0, "call A", 1), (0, "call B", 2)]);
    assert_eq!(clean_up(&machine).graph.states().len(), 3);
}
