//! Holds random scenarios against a semantics that is defined on sets of traces.

use std::collections::BTreeSet;

use mvm::Graph;
use mvm::graph::Flags;
use mvm_tests::{model, ok};
use proptest::prelude::*;

const DEPTH: usize = 4;
const EVENTS: [char; 3] = ['A', 'B', 'C'];

type Traces = BTreeSet<String>;

/// A scenario with its meaning.
#[derive(Clone, Debug)]
struct Scenario {
    text: String,
    /// Every path, accepted or not.
    paths: Traces,
    accepted: Traces,
    offers: BTreeSet<char>,
}

fn one_of(text: String, events: &[char], offers: &[char]) -> Scenario {
    let accepted: Traces = events.iter().map(char::to_string).collect();
    Scenario {
        text,
        paths: &accepted | &Traces::from([String::new()]),
        accepted,
        offers: offers.iter().copied().collect(),
    }
}

fn concatenations(firsts: &Traces, seconds: &Traces) -> Traces {
    let all = firsts.iter().flat_map(|first| seconds.iter().map(move |second| format!("{first}{second}")));
    all.filter(|trace| trace.len() <= DEPTH).collect()
}

fn sequence(a: &Scenario, b: &Scenario) -> Scenario {
    Scenario {
        text: format!("({}; {})", a.text, b.text),
        paths: &a.paths | &concatenations(&a.accepted, &b.paths),
        accepted: concatenations(&a.accepted, &b.accepted),
        offers: &a.offers | &b.offers,
    }
}

fn union(a: &Scenario, b: &Scenario) -> Scenario {
    Scenario {
        text: format!("({} | {})", a.text, b.text),
        paths: &a.paths | &b.paths,
        accepted: &a.accepted | &b.accepted,
        offers: &a.offers | &b.offers,
    }
}

fn repeat(body: &Scenario, min: usize, max: Option<usize>) -> Scenario {
    let mut rounds = Scenario { offers: body.offers.clone(), ..one_of(String::new(), &[], &[]) };
    rounds.accepted.insert(String::new());
    let mut accepted = Traces::new();
    for done in 0..=max.unwrap_or(min + DEPTH) {
        if done > 0 {
            rounds = Scenario { text: String::new(), ..sequence(&rounds, body) };
        }
        accepted.extend(rounds.accepted.iter().filter(|_| done >= min).cloned());
    }
    let text = format!("({}{{{min},{}}})", body.text, max.map_or(String::new(), |max| max.to_string()));
    Scenario { text, accepted, ..rounds }
}

/// The ways to merge two traces, in which they take the `shared` events together.
fn merges(a: &str, b: &str, shared: &BTreeSet<char>, before: String, found: &mut Traces) {
    let (x, y) = (a.chars().next(), b.chars().next());
    if before.len() > DEPTH {
        return;
    }
    if let Some(x) = x.filter(|x| !shared.contains(x)) {
        merges(&a[1..], b, shared, format!("{before}{x}"), found);
    }
    match y {
        Some(y) if !shared.contains(&y) => merges(a, &b[1..], shared, format!("{before}{y}"), found),
        Some(y) if x == Some(y) => merges(&a[1..], &b[1..], shared, format!("{before}{y}"), found),
        None if x.is_none() => _ = found.insert(before),
        _ => {}
    }
}

fn parallel(a: &Scenario, operator: &str, b: &Scenario) -> Scenario {
    let (shared, offers) = match operator {
        "||" => (EVENTS.into(), &a.offers & &b.offers),
        "|||" => (BTreeSet::new(), &a.offers | &b.offers),
        _ => (&a.offers & &b.offers, &a.offers | &b.offers),
    };
    let merged = |left: &Traces, right: &Traces| {
        let mut found = Traces::new();
        left.iter().for_each(|x| right.iter().for_each(|y| merges(x, y, &shared, String::new(), &mut found)));
        found
    };
    let text = format!("({} {operator} {})", a.text, b.text);
    Scenario { text, paths: merged(&a.paths, &b.paths), accepted: merged(&a.accepted, &b.accepted), offers }
}

fn scenario() -> impl Strategy<Value = Scenario> {
    let event = || proptest::sample::select(&EVENTS[..]);
    let any = || one_of("_".into(), &EVENTS, &EVENTS);
    let all_but = |event: char| EVENTS.into_iter().filter(|&other| other != event).collect::<Vec<_>>();
    let leaf = prop_oneof![
        8 => event().prop_map(|event| one_of(event.to_string(), &[event], &[event])),
        1 => event().prop_map(move |event| one_of(format!("!event {event}"), &all_but(event), &EVENTS)),
        1 => Just(any()),
    ];
    leaf.prop_recursive(4, 12, 2, move |inner| {
        (inner.clone(), inner, 0..10, 0..3usize, proptest::option::of(0..2usize)).prop_map(
            move |(a, b, operator, min, more)| {
                let named = |operator: &str, meaning: Scenario| Scenario {
                    text: format!("({} {operator} {})", a.text, b.text),
                    ..meaning
                };
                match operator {
                    0 | 1 => sequence(&a, &b),
                    2 => union(&a, &b),
                    3 => named("&", union(&sequence(&a, &b), &sequence(&b, &a))),
                    4 => named("->", sequence(&sequence(&a, &repeat(&any(), 0, None)), &b)),
                    5 => parallel(&a, "||", &b),
                    6 => parallel(&a, "|||", &b),
                    7 => parallel(&a, "|?|", &b),
                    _ if a.accepted.is_empty() => a,
                    _ => repeat(&a, min, more.map(|more| min + more)),
                }
            },
        )
    })
}

/// All paths, and those that are accepted.
fn traces(graph: &Graph) -> (Traces, Traces) {
    let mut reached: BTreeSet<_> = graph.initial().iter().map(|&state| (String::new(), state)).collect();
    for _ in 0..DEPTH {
        for (trace, state) in reached.clone() {
            let steps = graph.steps_from(state).iter();
            reached.extend(
                steps.map(|step| (format!("{trace}{}", &graph.label(step.label).text[6..7]), step.target)),
            );
        }
    }
    let accepted = reached.iter().filter(|(_, state)| graph.flags(*state).has(Flags::ACCEPTING));
    (
        reached.iter().map(|(trace, _)| trace.clone()).collect(),
        accepted.map(|(trace, _)| trace.clone()).collect(),
    )
}

#[test]
fn random_scenarios_have_the_traces_of_the_naive_semantics() {
    let scenarios = super::samples(scenario(), 150);
    let actions: String =
        EVENTS.map(|event| format!("action abstract event static void S.{event}();")).concat();
    let machines = scenarios
        .iter()
        .enumerate()
        .map(|(n, scenario)| format!("machine M{n}() : Events {{ {} }}\n", scenario.text));
    let cord = format!(
        "config Events {{ {actions} switch StateBound = none; switch StepBound = none; switch PathDepthBound = {DEPTH}; }}\n{}",
        machines.collect::<String>()
    );
    let model = model("", &cord);
    for (n, scenario) in scenarios.into_iter().enumerate() {
        let graph = ok(ok(model.machine(&format!("M{n}"))).graph());
        assert_eq!(traces(&graph), (scenario.paths, scenario.accepted), "{}", scenario.text);
    }
}

const CALLS: &str = "void S.A()\n void S.B()\n void S.F(int x)\n int S.G(out bool done)";

#[test]
fn a_loop_returns_to_the_state_that_it_left() {
    let counts = super::graph_of("", CALLS, "(A; (B | F(1)))*").counts();
    assert_eq!((counts.states, counts.transitions), (2, 3));
}

#[test]
fn the_operand_that_calls_takes_the_return() {
    super::assert_runs("", CALLS, "(A ||| (_; _)) || (A; B)", &["A (stuck)", "A; B"]);
}

#[test]
fn halves_of_an_action_branch_on_its_outputs() {
    let behavior = "call G(out _); (return G(out true)/1; A | return G(out false))";
    super::assert_runs("", CALLS, behavior, &["G(out _)/[out True]:1; A", "G(out _)/[out False]:_"]);
}

#[test]
fn negation_excludes_only_the_matching_values() {
    let behavior = "construct parameter expansion for (!call F({2, 3}); _) || F({1..4})";
    super::assert_runs("", CALLS, behavior, &["F(1)", "F(4)"]);
}

#[test]
fn a_scenario_alone_keeps_its_variables() {
    super::assert_runs("", CALLS, "let int x in F(x); F(_); F(x)", &["F(x); F(_); F(x)"]);
}

#[test]
fn a_variable_is_fresh_in_each_round_and_gone_after_it() {
    let behavior = "construct parameter expansion for (let int x where x in {1, 2} in F(x); F(x))*";
    let counts = super::graph_of("", CALLS, behavior).counts();
    assert_eq!((counts.states, counts.transitions), (3, 4));
}

#[test]
fn patterns_of_one_bind_are_alternatives_and_nested_binds_all_hold() {
    let behavior = "construct parameter expansion for bind F(1), F({3, 4}) in bind F({1..3}) in F";
    super::assert_runs("", CALLS, behavior, &["F(1)", "F(3)"]);
}
