//! A graph with symbolic outputs must allow exactly the traces of the one with its outputs expanded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mvm::graph::{Flags, Label, StateId};
use mvm::{Graph, Model, SwitchValue, Value};
use mvm_tests::{model, ok};

use super::open_values::{VOCABULARY, condition};
use super::{assert_runs, cord, csharp};

type Bindings = BTreeMap<Arc<str>, Value>;

fn values(label: &Label) -> impl Iterator<Item = &Value> {
    label.receiver.iter().chain(&label.arguments).chain(&label.result)
}

fn matches(pattern: &Value, value: &Value, bound: &mut Bindings) -> bool {
    match (pattern, value) {
        (Value::Open(name), _) => {
            &**name == "_" || bound.entry(name.clone()).or_insert_with(|| value.clone()) == value
        }
        (Value::Struct { fields, .. }, Value::Struct { fields: found, .. }) => {
            fields.iter().zip(found).all(|(field, found)| matches(&field.1, &found.1, bound))
        }
        _ => pattern == value,
    }
}

/// The bindings after a symbolic step, if it allows the concrete one.
fn take(symbolic: &Label, concrete: &Label, before: &Bindings) -> Option<Bindings> {
    let mut bound = before.clone();
    bound.retain(|name, _| !symbolic.binds.contains(name));
    let allows = (symbolic.kind, &symbolic.action) == (concrete.kind, &concrete.action)
        && symbolic.preconstraints.iter().all(|guard| guard.holds(|name| Some(&before[name])))
        && values(symbolic).zip(values(concrete)).all(|(pattern, value)| matches(pattern, value, &mut bound))
        && symbolic.constraints.iter().all(|constraint| constraint.holds(|name| Some(&bound[name])));
    allows.then_some(bound)
}

/// Walks both graphs along every label of `alphabet`.
fn assert_same_traces(symbolic: &Graph, expanded: &Graph, alphabet: &[Arc<Label>], context: &str) {
    type Place = (BTreeSet<(StateId, Bindings)>, BTreeSet<StateId>);
    let start: Place = (
        symbolic.initial().iter().map(|&state| (state, Bindings::new())).collect(),
        expanded.initial().iter().copied().collect(),
    );
    let (mut seen, mut open) = (BTreeSet::from([start.clone()]), vec![(start, String::new())]);
    while let Some(((left, right), trace)) = open.pop() {
        let accepts = |graph: &Graph, state: StateId| graph.flags(state).has(Flags::ACCEPTING);
        let verdicts = (
            left.iter().any(|(state, _)| accepts(symbolic, *state)),
            right.iter().any(|&state| accepts(expanded, state)),
        );
        assert_eq!(verdicts.0, verdicts.1, "acceptance after {trace} in {context}");
        for label in alphabet {
            let mut next = Place::default();
            for (state, bound) in &left {
                let steps = symbolic.steps_from(*state).iter();
                next.0.extend(
                    steps.filter_map(|step| {
                        Some((step.target, take(symbolic.label(step.label), label, bound)?))
                    }),
                );
            }
            let steps = right.iter().flat_map(|&state| expanded.steps_from(state));
            next.1.extend(
                steps.filter(|step| expanded.label(step.label).text == label.text).map(|step| step.target),
            );
            assert_eq!(next.0.is_empty(), next.1.is_empty(), "{trace}{label} in {context}");
            if !next.1.is_empty() && seen.insert(next.clone()) {
                open.push((next, format!("{trace}{label}; ")));
            }
        }
    }
}

fn graph(model: &Model, machine: &str, keeps_outputs: bool) -> Graph {
    let switch = [("KeepOutputParametersUnexpanded".to_owned(), SwitchValue::Bool(keeps_outputs))];
    ok(ok(model.machine_with(machine, &switch)).graph())
}

#[test]
fn random_symbolic_graphs_allow_exactly_the_expanded_traces() {
    const CONFIG: &str =
        "void S.Read(out M.Setup setup)\n void S.Ask(bool b)\n event void S.Tell(int y, M.E e)";
    let (mut symbolic_steps, mut expanded_steps) = (0, 0);
    for (first, second, third) in super::samples((condition(), condition(), condition()), 10) {
        let members = format!(
            r#"{VOCABULARY}
            public struct Setup {{ public int X; public string S; }}
            static Setup kept; static int y; static E e; static bool b, free;
            static int x => kept.X; static string s => kept.S;
            [Rule(Action = "call Read(out _)")] static void Call() {{ }}
            [Rule(Action = "return Read(out setup)")] static void Read(Setup setup) {{
                Condition.IsTrue(setup.X >= 0 & setup.X < 3); Condition.In(setup.S, "k", "zz"); kept = setup;
            }}
            [Rule] static void Ask(bool b) {{ M.b = b; if ({first}) M.b = !b; }}
            [Rule] static void Tell(int y, E e) {{
                Condition.IsTrue(y >= 0 & y < 3);
                if (!free) Condition.IsTrue(({second}) || y == x);
                if ({third}) {{ M.y = y; M.e = e; }}
            }}"#
        );
        let cord = cord(CONFIG, "(Read; (Ask; Tell){1,2}) || Model")
            + "machine Free() : C { {. M.free = true; .} : Main }";
        let model = model(&csharp(&members), &cord);
        let (symbolic, expanded) = (graph(&model, "Main", true), graph(&model, "Main", false));
        assert_same_traces(&symbolic, &expanded, graph(&model, "Free", false).labels(), &members);
        symbolic_steps += symbolic.steps().len();
        expanded_steps += expanded.steps().len();
    }
    assert!(symbolic_steps < expanded_steps);
}

const KEEP: &str = "switch KeepOutputParametersUnexpanded = true\n";

#[test]
fn an_inequality_is_one_step_and_a_disjunction_two() {
    let members = "public enum Status { Ok, Busy, Gone, Late }
        [Rule] static void Bad(Status status) => Condition.IsTrue(status != Status.Ok);
        [Rule] static void Good(Status status) => Condition.IsTrue(status == Status.Ok || status == Status.Busy);";
    let config = format!("{KEEP} event void S.Bad(M.Status status)\n event void S.Good(M.Status status)");
    assert_runs(members, &config, "_ || Model", &["Bad(status) [status != Ok]", "Good(Ok)", "Good(Busy)"]);
}

#[test]
fn identifiers_that_the_system_picks_are_told_apart_and_passed_back() {
    let config = format!("{KEEP} event void S.Opened(long id)\n void S.Close(long id)");
    let both = "Opened(id); Opened(id1) [id1 != id]";
    let expected = [format!("{both}; Close(id)"), format!("{both}; Close(id1)")];
    for (collection, add, has) in [
        ("SequenceContainer<long>", "Add(id)", "Contains"),
        ("SetContainer<long>", "Add(id)", "Contains"),
        ("HashSet<long>", "Add(id)", "Contains"),
        ("MapContainer<long, int>", "Add(id, 1)", "ContainsKey"),
        ("Dictionary<long, int>", "Add(id, 1)", "ContainsKey"),
    ] {
        let members = format!(
            "static {collection} ids = new {collection}();
             [Rule] static void Opened(long id) {{ Condition.IsFalse(ids.{has}(id)); ids.{add}; }}
             [Rule] static void Close(long id) {{ Condition.IsTrue(ids.{has}(id)); ids.Remove(id); }}"
        );
        assert_runs(&members, &config, "(Opened; Opened; Close) || Model", &[&expected[0], &expected[1]]);
    }
}

#[test]
fn a_stored_compound_value_is_narrowed_field_by_field() {
    let members =
        "public class Setup : CompoundValue { public bool Fast; public bool Safe; } static Setup kept;
        [Rule] static void Seen(Setup c) { kept = c; }
        [Rule] static void Run() => Condition.IsTrue(kept.Fast);";
    let config = format!("{KEEP} event void S.Seen(M.Setup c)\n void S.Run()");
    assert_runs(
        members,
        &config,
        "(Seen; Run) || Model",
        &["Seen(Setup(Fast=c.Fast,Safe=c.Safe)); [c.Fast == True] Run"],
    );
}

#[test]
fn states_that_differ_only_in_forgotten_values_merge() {
    let members = "static int last;
        [Rule] static void Seen(int n) { Condition.IsTrue(last == 0 && n > 0); last = n; }
        [Rule] static void Forget() { Condition.IsTrue(last != 0); if (last > 5) Requirement.Capture(\"big\"); last = 0; }";
    let counts =
        super::graph_of(members, &format!("{KEEP} event void S.Seen(int n)\n void S.Forget()"), "Model")
            .counts();
    assert_eq!((counts.states, counts.transitions), (2, 3));
}
