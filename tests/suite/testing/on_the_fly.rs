//! The switches of on-the-fly testing.

use mvm::testing::{self, Options, Reply, Report, Verdict};
use mvm_tests::ok;

use super::{assert_passed, machine, system};

/// Tests a system that takes every call and raises no event, but is always waited for.
fn walk(rules: &str, switches: &str, body: &str) -> Report {
    let clauses = format!(
        "action abstract static void S.Press(); action abstract event static void S.Ring();
         switch ProceedControlTimeout = 0; switch QuiescenceTimeout = 86400000; {switches}"
    );
    let machine = machine(rules, &clauses, body);
    let mut silent = system(|(), _, _| Ok(Reply::void()));
    silent.asynchronous = true;
    ok(testing::on_the_fly(&machine, &mut silent, &Options::of(machine.switches())))
}

fn doubt(report: &Report) -> &str {
    match &report.cases[0].verdict {
        Verdict::Inconclusive(why) => why,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_grace_period_ends_the_wait_for_an_event() {
    let switches = "switch OnTheFlyTimeout = 500; switch OnTheFlyGracePeriod = 10;";
    assert!(doubt(&walk("", switches, "Ring")).contains("grace period"));
    assert_passed(&walk("", switches, "Ring?"));
}

#[test]
fn a_test_may_end_before_optional_events() {
    let switches = "switch OnTheFlyAllowEndingAtEventStates = true; switch OnTheFlyRandomAccept = 100;
        switch OnTheFlyMaximumExperimentCount = 1;";
    assert_passed(&walk("", switches, "Press; Ring?"));
}

#[test]
fn a_test_ends_by_chance_only_where_it_accepts() {
    let switches = "switch OnTheFlyRandomAccept = 100; switch OnTheFlyMaximumExperimentCount = 5;";
    let report = walk("", switches, "(Press; Press)*");
    assert_passed(&report);
    assert_eq!((report.tests, report.steps), (5, 10));
}

#[test]
fn too_few_requirements_give_no_verdict() {
    let rules = r#"static class R { [Rule] static void Press() { Requirement.Capture("R1"); } }"#;
    let least = |count| walk(rules, &format!("switch OnTheFlyMinimumRequirementCount = {count};"), "P");
    assert_passed(&least(1));
    assert!(doubt(&least(2)).contains("covered 1 requirements"));
}
