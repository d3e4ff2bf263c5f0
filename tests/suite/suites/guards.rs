//! Calls that depend on values seen earlier, held against every value that those can have.

use std::collections::BTreeSet;

use mvm::Value;
use mvm::graph::{Constraint, Flags, Graph, Label, Relation, StateId, StepKind};
use mvm::transform::test_cases;
use proptest::prelude::*;

use super::cases::options;
use super::graphs::*;

const VARIABLES: [&str; 2] = ["x", "y"];

fn relation() -> impl Strategy<Value = Option<Relation>> {
    let values = || prop::collection::vec((0..4i128).prop_map(Value::Int), 1..3);
    let range = (0..3i128).prop_map(|low| Relation::Within(vec![(low, low + 1)]));
    let listed = prop_oneof![values().prop_map(Relation::OneOf), values().prop_map(Relation::NoneOf)];
    prop::option::of(prop_oneof![listed, range])
}

fn guarded_call(number: usize, relations: [Option<Relation>; 2]) -> Label {
    let mut call = label(&format!("call A{number}"));
    for (variable, relation) in VARIABLES.into_iter().zip(relations) {
        let constraint = |relation| Constraint { variable: variable.into(), relation };
        if let Some(relation) = relation {
            call.preconstraints.push(constraint(relation));
            call.domains.push(constraint(Relation::Within(vec![(0, 3)])));
        }
    }
    call
}

fn holds(label: &Label, values: &[Value; 2]) -> bool {
    let value = |name: &str| values.get(usize::from(name == VARIABLES[1]));
    label.preconstraints.iter().all(|guard| guard.holds(value))
}

/// The call that a test makes in `state`.
fn call_made<'g>(suite: &'g Graph, state: StateId, values: &[Value; 2]) -> Option<&'g Label> {
    let mut steps = suite.steps_from(state).iter();
    let step = steps.find(|step| holds(suite.label(step.label), values))?;
    match suite.label(step.label).kind {
        StepKind::Check => labels_from(suite, step.target).next(),
        _ => Some(suite.label(step.label)),
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn each_call_runs_for_some_values_and_no_values_leave_a_test_stuck(
        guards in prop::collection::vec([relation(), relation()], 1..7),
        options in options(),
    ) {
        let calls = guards.into_iter().enumerate();
        let steps = calls.map(|(number, relations)| (0, guarded_call(number, relations), 1));
        let machine = graph_of(&[Flags::NONE, Flags::ACCEPTING], steps);
        let suite = test_cases(&machine, &options).unwrap().graph;
        let mut made = BTreeSet::new();
        for values in (0..16).map(|both| [both / 4, both % 4].map(Value::Int)) {
            let is_possible = labels_from(&machine, 0).any(|call| holds(call, &values));
            for &test in suite.initial() {
                let call = call_made(&suite, test, &values);
                assert_eq!(call.is_some(), is_possible);
                assert!(call.is_none_or(|call| holds(call, &values)));
                made.extend(call.map(|call| call.text.as_str()));
            }
        }
        assert_eq!(made, texts(labels_from(&machine, 0)));
        for state in suite.state_ids() {
            assert!(labels_from(&suite, state).filter(|l| l.kind == StepKind::Call).count() <= 1);
        }
    }
}
