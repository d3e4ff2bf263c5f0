//! Constructs as behaviors: inside sequences, under variables and beside partners.

use mvm_tests::{model, ok};

use super::{assert_runs, cord, csharp, graph_of};

const COUNTER: &str = "public static int n;
    [Rule] static int Add(int k) { Condition.IsTrue(k > 0 && k <= 3 - n); return n += k; }
    [Rule] static void Reset() { Condition.IsTrue(n > 0); n = 0; }
    [AcceptingStateCondition] static bool IsZero => n == 0;";
const ACTIONS: &str = "int S.Add(int k)\n void S.Reset()\n void S.Hello()";

#[test]
fn a_construct_starts_from_the_data_that_it_finds_and_hands_its_own_on() {
    let behavior =
        "Hello; {. M.n = 2; .} : (construct accepting paths for (Add; Reset) || Model); (Add(1) || Model)";
    assert_runs(COUNTER, ACTIONS, behavior, &["Hello; Add(1)/3; Reset; Add(1)/1 (stuck)"]);
}

#[test]
fn a_construct_sees_the_variables_around_it() {
    let behavior =
        "let int k where k in {1, 2} in construct accepting paths for (Add(k); Add(k)?; Reset) || Model";
    assert_runs(
        COUNTER,
        ACTIONS,
        behavior,
        &["Add(1)/1; Reset", "Add(1)/1; Add(1)/2; Reset", "Add(2)/2; Reset"],
    );
}

#[test]
fn a_scenario_slices_a_construct_and_a_construct_a_model() {
    assert_runs(
        COUNTER,
        ACTIONS,
        "(construct accepting paths for Model) || (Add({2, 3}); Reset)",
        &["Add(2)/2; Reset", "Add(3)/3; Reset"],
    );
    assert_runs(
        COUNTER,
        ACTIONS,
        "Model || construct accepting paths for Add({1, 3}); Reset",
        &["Add(1)/1; Reset", "Add(3)/3; Reset"],
    );
}

#[test]
fn a_construct_that_cannot_be_composed_says_so() {
    let cord = cord(ACTIONS, "Model || construct accepting paths for let int k in Add(k); Add(k)");
    let error = ok(model(&csharp(COUNTER), &cord).machine("Main")).graph().unwrap_err().to_string();
    assert!(error.contains("cannot be composed") && error.contains("Config.cord"), "{error}");
}

#[test]
fn a_completer_finishes_a_call_that_the_depth_cut() {
    let behavior =
        r#"construct bounded exploration where PathDepth = 1, Completer = "Model" for Add(2) || Model"#;
    assert_runs(COUNTER, ACTIONS, behavior, &["Add(2)/2; Reset"]);
}

#[test]
fn bounds_cut_the_model_and_never_its_suite() {
    let explore = |bound: u32| {
        let cord = cord(&format!("{ACTIONS}\n switch StepBound = {bound}"), "construct test cases for Model");
        mvm_tests::explore(&csharp(COUNTER), &cord, "Main")
    };
    let steps = graph_of(COUNTER, ACTIONS, "Model").steps().len() as u32;
    assert!(explore(steps + 1).is_complete());
    assert!(!explore(steps - 1).is_complete());
}

#[test]
fn cleanup_merges_states_and_keeps_runs() {
    let members =
        "static int unread; [Rule] static void Set(int k) { Condition.In(k, 1, 2, 3); unread = k; }";
    let plain = graph_of(members, "void S.Set(int k)", "Model");
    let clean = graph_of(members, "void S.Set(int k)\n switch EnableExplorationCleanup = true", "Model");
    assert_eq!((plain.counts().states, clean.counts().states), (4, 1));
    assert_eq!(super::runs(&plain), super::runs(&clean));
}
