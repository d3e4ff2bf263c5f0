//! `construct test cases`: normal form, coverage and length.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use mvm::graph::{Flags, Graph, StateId, StepKind};
use mvm::transform::{Derived, TestOptions, TransformError, test_cases};
use proptest::prelude::*;

use super::graphs::*;

const SHORT: TestOptions = TestOptions {
    long_tests: false,
    allow_undetermined_coverage: true,
    stop_at_accepting: false,
    minimum_path_length: 0,
};

const LONG: TestOptions = TestOptions { long_tests: true, ..SHORT };

pub fn options() -> impl Strategy<Value = TestOptions> {
    (0..4, 0..6u32).prop_map(|(kind, length)| TestOptions {
        long_tests: kind == 0,
        stop_at_accepting: kind == 1,
        minimum_path_length: length.saturating_sub(2),
        ..SHORT
    })
}

fn suite(machine: &Graph, options: TestOptions) -> Graph {
    test_cases(machine, &options).unwrap().graph
}

/// The fewest tests, and then the fewest steps, that take every step of a graph of calls.
fn best_tour(machine: &Graph) -> (usize, usize) {
    let states = reachable(machine, &[0]);
    let steps = states.iter().flat_map(|&state| machine.step_ids_from(state));
    let all = steps.fold(0u32, |all, step| all | 1 << step);
    let mut queue = BinaryHeap::from([Reverse((1, 0, 0, 0u32))]);
    let mut seen = BTreeSet::new();
    loop {
        let Reverse((tests, length, state, taken)) = queue.pop().unwrap();
        if !seen.insert((state, taken)) {
            continue;
        }
        if accepts(machine, state) || !can_accept(machine, state) {
            if taken == all {
                return (tests, length);
            }
            queue.push(Reverse((tests + 1, length, 0, taken)));
        }
        for step in machine.step_ids_from(state) {
            let target = machine.steps()[step].target;
            queue.push(Reverse((tests, length + 1, target, taken | 1 << step)));
        }
    }
}

fn calls(graph: &Graph, state: StateId) -> usize {
    let labels = labels_from(graph, state);
    labels.filter(|label| label.kind == StepKind::Call).count()
}

proptest! {
    #![proptest_config(config(800))]

    #[test]
    fn suites_are_in_normal_form_and_cover_every_step(
        machine in prop_oneof![random(7, 18, 0.35, None), random(24, 50, 0.5, None)],
        options in options(),
    ) {
        let Derived { graph: suite, origins, .. } = test_cases(&machine, &options).unwrap();
        let origin = |state: StateId| origins[state as usize];
        assert!(!suite.initial().is_empty());
        assert!(suite.initial().iter().all(|&state| origin(state) == 0));
        assert_eq!(texts(reachable_labels(&suite)), texts(reachable_labels(&machine)));
        for step in suite.steps() {
            let mut originals = machine.steps_from(origin(step.source)).iter();
            assert!(originals.any(|s| (s.label, s.target) == (step.label, origin(step.target))));
        }
        for state in suite.state_ids() {
            assert!(calls(&suite, state) <= 1);
            let kept = answers(&suite, state);
            assert_eq!(kept, answers(&machine, origin(state)));
            // Wherever a test is, it can come to an end, and that end accepts if any could.
            let mut ends = reachable(&suite, &[state]);
            ends.retain(|&end| calls(&suite, end) == 0);
            assert!(ends.iter().any(|&end| accepts(&suite, end) || !can_accept(&machine, origin(end))));
            if suite.steps_from(state).is_empty() && !accepts(&suite, state) {
                assert!(!can_accept(&machine, origin(state)));
                assert!(suite.flags(state).has(Flags::NON_ACCEPTING_END));
            }
        }
    }

    #[test]
    fn long_tests_are_as_few_and_as_short_as_brute_force_finds(machine in random(5, 10, 0.0, None)) {
        let suite = suite(&machine, LONG);
        assert_eq!((suite.initial().len(), length(&suite)), best_tour(&machine));
    }

    #[test]
    fn a_test_expects_all_that_the_steps_so_far_allow(
        machine in random(5, 12, 0.5, Some(2)),
        options in options(),
    ) {
        let suite = suite(&machine, options);
        let mut pending: Vec<_> = suite.initial().iter().map(|&id| (id, BTreeSet::from([0]))).collect();
        let (mut seen, mut taken) = (BTreeSet::new(), BTreeSet::new());
        while let Some((state, possible)) = pending.pop() {
            if !seen.insert((state, possible.clone())) {
                continue;
            }
            let allowed = possible.iter().flat_map(|&id| answers(&machine, id)).collect();
            assert_eq!(answers(&suite, state), allowed);
            assert_eq!(texts(labels_from(&suite, state)).len(), suite.steps_from(state).len());
            for step in suite.steps_from(state) {
                let mut steps: Vec<_> = possible.iter().flat_map(|&id| machine.step_ids_from(id)).collect();
                steps.retain(|&id| machine.steps()[id].label == step.label);
                assert!(!steps.is_empty());
                pending.push((step.target, steps.iter().map(|&id| machine.steps()[id].target).collect()));
                taken.extend(steps);
            }
        }
        let all = reachable(&machine, &[0]).into_iter().flat_map(|id| machine.step_ids_from(id));
        assert_eq!(taken, all.collect());
    }
}

fn star() -> Graph {
    let out = [(0, "call A", 1), (0, "call B", 2), (1, "call C", 3)];
    graph("aaaa", &[&out[..], &[(3, "call Reset", 0), (2, "call Undo", 0)]].concat())
}

#[test]
fn short_tests_end_where_nothing_is_new_and_long_ones_go_on() {
    let machine = graph("aaa", &[(0, "call A", 1), (0, "call B", 1), (0, "call C", 1), (1, "call Back", 0)]);
    assert_eq!(paths(&suite(&machine, SHORT)), ["call A; call Back; call B", "call C"]);
    assert_eq!(paths(&suite(&machine, LONG)).len(), 1);
}

#[test]
fn stop_at_accepting_cuts_after_each_new_step() {
    let options = TestOptions { stop_at_accepting: true, ..SHORT };
    assert_eq!(suite(&star(), options).initial().len(), 5);
}

#[test]
fn no_test_is_cut_before_the_minimum_path_length() {
    let options = TestOptions { stop_at_accepting: true, minimum_path_length: 7, ..SHORT };
    for path in paths(&suite(&star(), options)) {
        assert!(path.split("; ").count() >= 7, "{path}");
    }
}

#[test]
fn tests_share_equal_tails() {
    let steps = [(0, "call A", 1), (0, "call B", 1), (1, "call C", 2), (2, "call D", 3)];
    let suite = suite(&graph("...a", &steps), SHORT);
    assert_eq!((suite.initial().len(), suite.steps().len(), length(&suite)), (2, 4, 6));
}

#[test]
fn every_branch_of_a_test_covers_something_new() {
    let mut steps = vec![(0, "event Left", 1), (0, "event Right", 2)];
    steps.extend([(1, "call A", 3), (1, "call B", 3), (2, "call C", 3), (2, "call D", 3)]);
    assert_eq!(suite(&graph("...a", &steps), SHORT).initial().len(), 2);
}

#[test]
fn a_test_does_not_wait_for_an_event_that_need_not_come() {
    let mut steps = vec![(0, "call A", 1), (0, "call B", 1), (1, "event Lost", 3)];
    steps.extend([(1, "call Close", 2), (2, "return Close", 3)]);
    let paths = paths(&suite(&graph("...a", &steps), SHORT));
    assert_eq!(paths.iter().filter(|path| path.ends_with("return Close")).count(), 2);
}

#[test]
fn a_hidden_choice_captures_its_requirement_when_the_result_shows_it() {
    let mut steps = vec![(0, "call Toss @Heads", 1), (0, "call Toss @Tails", 2)];
    steps.extend([(1, "return Toss/1", 3), (2, "return Toss/2", 3)]);
    assert_eq!(
        paths(&suite(&graph("...a", &steps), SHORT)),
        ["call Toss; return Toss/1 @Heads", "call Toss; return Toss/2 @Tails"]
    );
}

#[test]
fn steps_that_no_passing_test_covers_are_named() {
    let steps = [(0, "call Fine", 1), (0, "call Stuck", 2), (0, "call Unknown", 3)];
    let derived = test_cases(&graph(".a.s", &steps), &SHORT).unwrap();
    assert_eq!(paths(&derived.graph), ["call Fine", "call Stuck"]);
    let [cut, doomed] = &derived.warnings[..] else {
        panic!("{:?}", derived.warnings);
    };
    assert!(cut.contains("a bound") && cut.ends_with("call Unknown in S0"), "{cut}");
    assert!(doomed.ends_with("call Stuck in S0"), "{doomed}");
}

#[test]
fn undetermined_coverage_is_a_warning_unless_allowed() {
    let machine = graph(".a", &[(0, "event A", 1), (0, "event B", 1)]);
    assert!(test_cases(&machine, &SHORT).unwrap().warnings.is_empty());
    let warnings = test_cases(&machine, &TestOptions::default()).unwrap().warnings;
    assert!(warnings[0].contains("AllowUndeterminedCoverage"));
}

#[test]
fn a_long_chain_needs_no_deep_recursion() {
    let mut flags = vec![Flags::NONE; 30_000];
    flags.push(Flags::ACCEPTING);
    let machine = graph_of(&flags, (0..30_000).map(|id| (id, label("call Next"), id + 1)));
    assert_eq!(suite(&machine, LONG).steps().len(), 30_000);
}

#[test]
fn exponential_ambiguity_is_refused() {
    let mut steps = vec![(0, "event A", 0), (0, "event B", 0), (0, "event A", 1)];
    steps.extend((1..40).flat_map(|id| [(id, "event A", id + 1), (id, "event B", id + 1)]));
    let result = test_cases(&graph(&"a".repeat(41), &steps), &SHORT);
    assert!(matches!(result, Err(TransformError::TooAmbiguous { .. })));
}
