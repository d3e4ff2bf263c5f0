//! Graphs so large that suites are planned on calls joined to their returns, and budgets matter.

use std::collections::{BTreeSet, HashSet};

use mvm::explore::Options;
use mvm::graph::{Counts, Flags, Graph, StateId, StepKind, Stopped};
use mvm::transform::{self, Derived, TestOptions, TransformError, test_cases};

use super::graphs::*;

const STATES: u32 = 5000;

/// Two calls share each state inside a call, and some calls may also fail or meet an event.
/// `Wedge` leads to where nothing accepts, and `Leave` to where a bound struck.
fn machine() -> Graph {
    let mut flags: Vec<_> =
        (0..STATES).map(|id| if id % 7 == 0 { Flags::ACCEPTING } else { Flags::NONE }).collect();
    let mut add = |state_flags| {
        flags.push(state_flags);
        flags.len() as StateId - 1
    };
    let mut steps = Vec::new();
    let insides: Vec<_> = (0..STATES).map(|_| add(Flags::NONE)).collect();
    for state in 0..STATES {
        steps.push((insides[state as usize], label("return Move"), state));
        steps.push((state, label("call Next"), insides[(state as usize + 1) % insides.len()]));
        steps.push((state, label("call Jump"), insides[(state as usize * 31 + 5) % insides.len()]));
        let inside = add(Flags::NONE);
        steps.extend([(state, label("call Half"), inside), (inside, label("return Half/True"), state / 2)]);
        steps.extend((state % 9 == 1).then(|| (inside, label("return Half/False"), state)));
        steps.extend((state % 50 == 3).then(|| (state, label("event Lost"), state - 1)));
    }
    for (call, end) in [("call Wedge", Flags::NON_ACCEPTING_END), ("call Leave", Flags::STATE_BOUND)] {
        let (inside, end) = (add(Flags::NONE), add(end));
        steps.extend([(STATES - 1, label(call), inside), (inside, label("return End"), end)]);
    }
    // Reversed, so that the states inside calls come before the others.
    let last = flags.len() as StateId - 1;
    let number = |state| if state == 0 { 0 } else { last + 1 - state };
    flags[1..].reverse();
    graph_of(&flags, steps.into_iter().map(|(source, label, target)| (number(source), label, number(target))))
}

#[test]
fn a_large_suite_is_in_normal_form_and_covers_every_step() {
    let machine = machine();
    let usual = TestOptions::default();
    for options in
        [TestOptions { long_tests: true, ..usual }, TestOptions { minimum_path_length: 9, ..usual }]
    {
        let Derived { graph: suite, origins, warnings } = test_cases(&machine, &options).unwrap();
        let origin = |state: StateId| origins[state as usize];
        let mut uncovered: HashSet<_> =
            machine.steps().iter().map(|it| (it.source, it.label, it.target)).collect();
        let taken: HashSet<_> =
            suite.steps().iter().map(|it| (origin(it.source), it.label, origin(it.target))).collect();
        assert!(taken.iter().all(|step| uncovered.remove(step)));
        let uncovered = uncovered.iter().map(|&(_, label, _)| &**machine.label(label));
        assert_eq!(texts(uncovered), BTreeSet::from(["call Leave", "return End"]));

        assert_eq!(reachable(&suite, suite.initial()).len(), suite.states().len());
        let mut futures = HashSet::new();
        for state in suite.state_ids() {
            assert!(labels_from(&suite, state).filter(|label| label.kind == StepKind::Call).count() <= 1);
            assert_eq!(answers(&suite, state), answers(&machine, origin(state)));
            assert_eq!(suite.flags(state), machine.flags(origin(state)));
            if let [only] = suite.steps_from(state)
                && suite.label(only.label).text == "return Move"
            {
                assert!(futures.insert((origin(state), only.target)), "equal tails are stored once");
            }
        }
        let source =
            machine.steps().iter().find(|it| machine.label(it.label).text == "call Wedge").unwrap().source;
        assert!(warnings[0].ends_with(&format!(":\n  call Leave in S{source}")), "{warnings:?}");
        assert!(warnings[1].ends_with(&format!(":\n  call Wedge in S{source}")), "{warnings:?}");
    }
}

#[test]
fn a_long_test_takes_each_step_of_a_balanced_graph_once() {
    let moves = [("call Up", 1), ("call Down", STATES - 1), ("call Far", 70)];
    let steps = (0..STATES).flat_map(|state| {
        (1..).zip(moves).flat_map(move |(layer, (call, by))| {
            let inside = layer * STATES + state;
            [(state, label(call), inside), (inside, label("return Move"), (state + by) % STATES)]
        })
    });
    let mut flags = vec![Flags::NONE; 4 * STATES as usize];
    flags[0] = Flags::ACCEPTING;
    let machine = graph_of(&flags, steps);
    let suite =
        test_cases(&machine, &TestOptions { long_tests: true, ..TestOptions::default() }).unwrap().graph;
    assert_eq!((suite.initial().len(), suite.steps().len()), (1, machine.steps().len()));
}

#[test]
fn an_interrupt_stops_each_transform() {
    let (machine, options) = (machine(), Options::default());
    options.cancel.cancel();
    let (budget, stopped) = (options.budget(Counts::default(), None), Stopped("interrupt"));
    assert_eq!(transform::clean_up_within(&machine, &budget).err(), Some(stopped));
    assert_eq!(transform::accepting_paths_within(&machine, false, &budget).err(), Some(stopped));
    let stopped = Some(TransformError::Stopped(stopped));
    assert_eq!(transform::test_cases_within(&machine, &TestOptions::default(), &budget).err(), stopped);
    assert_eq!(transform::requirement_coverage_within(&machine, false, None, 0, &budget).err(), stopped);
}
