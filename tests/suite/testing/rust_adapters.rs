//! Rust adapters and generated Rust tests: numbers that JSON lacks, and tests without a verdict.

/// The generated skeleton, with methods that return their argument.
#[rustfmt::skip]
#[path = "fixtures/gauge/adapter.rs"]
mod gauge;

use mvm::Model;
use mvm::generate::{self, Language};
use mvm::testing::generated::Tester;
use mvm::testing::{Invocation, Options, Suite, json};
use mvm_tests::{ok, repository};

#[test]
fn a_skeleton_carries_nan_and_the_infinities_both_ways() {
    let machine =
        ok(ok(Model::open(repository().join("tests/suite/testing/fixtures/gauge"))).machine("Gauge"));
    let suite = ok(Suite::of(&machine, &Default::default()));
    let skeleton = &generate::adapter(&suite.graph().header.actions, Language::Rust)[0].text;
    let filled = skeleton.lines().map(|line| if line.contains("todo!") { "        x" } else { line });
    assert!(filled.eq(include_str!("fixtures/gauge/adapter.rs").lines()), "{skeleton}");

    let report = ok(suite.run(&mut gauge::create(), &Options::of(machine.switches())));
    assert!(report.passed() && suite.graph().counts().transitions == 9, "{report:?}");
}

#[test]
fn only_a_real_number_is_read_from_its_name() {
    let call =
        Invocation { action: "Gauge.Read".into(), target: None, args: vec![json!("NaN"), json!("0.5")] };
    assert_eq!(call.arg::<&str>(0), Ok("NaN"));
    assert!(call.arg::<f32>(0).unwrap().is_nan());
    assert!(call.arg::<i32>(0).is_err() && call.arg::<f64>(1).is_err());
}

#[test]
#[should_panic(expected = "inconclusive: a bound")]
fn a_test_without_a_verdict_does_not_pass() {
    Tester::new(gauge::create(), 0, 0).give_up("a bound stopped the exploration here");
}
