//! Records and numbers with several forms, as the values of actions.

use std::collections::BTreeSet;

use mvm::explore::Exploration;
use mvm_tests::explore;

fn explored(types: &str, rules: &str, action: &str, scenario: &str) -> Exploration {
    let csharp = format!("using Microsoft.Modeling; {types} static class Model {{ {rules} }}");
    let cord = format!(
        "config C {{ action abstract static {action}; }}
        machine M() : C {{ ({scenario}) || construct model program from C }}"
    );
    explore(&csharp, &cord, "M")
}

#[track_caller]
fn assert_labels(exploration: &Exploration, expected: &[&str]) {
    let graph = exploration.graph.as_ref().unwrap();
    let labels = graph.labels().iter().map(|label| label.text.as_str());
    let with_values: BTreeSet<&str> = labels.filter(|text| text.contains(['(', '/'])).collect();
    assert_eq!(with_values, expected.iter().copied().collect());
}

const SEND: &str = "void S.Send(Msg m)";

#[test]
fn a_record_parameter_ranges_over_its_fields_and_its_derived_records() {
    let types = "public abstract record Msg; public record Vote(bool Yes) : Msg; public record Quit : Msg;";
    let exploration =
        explored(types, "static Msg last; [Rule] static void Send(Msg m) { last = m; }", SEND, "...");
    assert_labels(
        &exploration,
        &["call Send(Quit())", "call Send(Vote(Yes=False))", "call Send(Vote(Yes=True))"],
    );
}

#[test]
fn a_scenario_gives_a_record_by_its_fields() {
    let exploration = explored(
        "public record Msg(int To);",
        "[Rule] static void Send(Msg m) { }",
        SEND,
        "Send(Msg(To = 4))",
    );
    assert_labels(&exploration, &["call Send(Msg(To=4))"]);
}

#[test]
fn a_write_to_a_record_argument_is_an_error() {
    let rules =
        "static Msg[] all = { new Msg() }; [Rule] static void Send([Domain(\"all\")] Msg m) { m.Hops++; }";
    let exploration = explored("public record Msg { public int Hops; }", rules, SEND, "...");
    assert!(exploration.errors[0].fault.message.contains("an action's argument"));
}

#[test]
fn domains_and_patterns_compare_numbers_as_equals_does() {
    let rules = "[Rule] static void Send(Msg m) {
        Condition.In(m, new Msg(1m), new Msg(2m));
        Condition.IsTrue(new Set<Msg>(new Msg(1.0m)).Contains(m));
    }";
    assert_labels(&explored("public record Msg(decimal V);", rules, SEND, "..."), &["call Send(Msg(V=1))"]);
    let exploration =
        explored("", "[Rule] static decimal Sum() => 0.5m + 0.5m;", "decimal S.Sum()", "Sum()/1m");
    assert_labels(&exploration, &["call Sum()", "return Sum/1.0"]);
    let rules = "[Rule] static void Put(double d) { Condition.IsTrue(new Set<double>(-0.0).Contains(d)); }";
    assert_labels(
        &explored("", rules, "void S.Put(double d) where d in {0.0, 2.0}", "..."),
        &["call Put(0)"],
    );
}
