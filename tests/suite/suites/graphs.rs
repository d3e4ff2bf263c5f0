//! Graphs for the tests, written out or random, and what the tests ask of any graph.

use std::collections::BTreeSet;

use mvm::graph::{Flags, Graph, GraphBuilder, Label, Requirement, State, StateId, StepKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` asks for a longer run.
pub fn config(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |text| text.parse().unwrap());
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases) }
}

/// `call A @R1 @R2` is a call that captures two requirements.
pub fn label(text: &str) -> Label {
    let mut parts = text.split(" @");
    let kind = match text.split(' ').next() {
        Some("call") => StepKind::Call,
        Some("return") => StepKind::Return,
        _ => StepKind::Event,
    };
    let mut label = Label::new(kind, parts.next().unwrap());
    label.requirements.extend(parts.map(|id| Requirement { id: id.to_owned(), assumed: false }));
    label
}

/// A graph that starts in state 0.
pub fn graph_of(flags: &[Flags], steps: impl IntoIterator<Item = (u32, Label, u32)>) -> Graph {
    let mut builder = GraphBuilder::default();
    for &flags in flags {
        builder.add_state(State::new(flags));
    }
    builder.add_initial(0);
    for (source, label, target) in steps {
        let label = builder.intern(label);
        builder.add_step(source, label, target);
    }
    builder.finish()
}

/// `states` has a letter for each state: `a` accepts, `s` is stopped by a bound, `.` is plain.
pub fn graph(states: &str, steps: &[(u32, &str, u32)]) -> Graph {
    let flags = states.chars().map(|letter| match letter {
        'a' => Flags::ACCEPTING,
        's' => Flags::STATE_BOUND,
        _ => Flags::NONE,
    });
    let steps = steps.iter().map(|&(from, text, to)| (from, label(text), to));
    graph_of(&flags.collect::<Vec<_>>(), steps)
}

/// Graphs whose steps are calls, or events with the chance `events`. With `names`, steps share so
/// many names; without, each has its own.
pub fn random(states: u32, steps: usize, events: f64, names: Option<usize>) -> BoxedStrategy<Graph> {
    let step = (0..states, prop::bool::weighted(events), 0..states, 0..12usize);
    let accepting = prop::collection::vec(prop::bool::weighted(0.4), states as usize);
    (accepting, prop::collection::vec(step, 0..=steps))
        .prop_map(move |(accepting, steps)| {
            let flag = |&accepts: &bool| {
                if accepts { Flags::ACCEPTING } else { Flags::NONE }
            };
            let steps = steps.into_iter().enumerate();
            let steps = steps.map(|(number, (source, is_event, target, dice))| {
                let kind = if is_event { "event" } else { "call" };
                let text = match names {
                    Some(names) => format!("{kind} A{}", dice % names),
                    None if dice < 4 => format!("{kind} A{number} @R{dice}"),
                    None => format!("{kind} A{number}"),
                };
                (source, label(&text), target)
            });
            graph_of(&accepting.iter().map(flag).collect::<Vec<_>>(), steps)
        })
        .boxed()
}

pub fn reachable(graph: &Graph, starts: &[StateId]) -> BTreeSet<StateId> {
    let (mut found, mut pending) = (BTreeSet::new(), starts.to_vec());
    while let Some(state) = pending.pop() {
        if found.insert(state) {
            pending.extend(graph.steps_from(state).iter().map(|step| step.target));
        }
    }
    found
}

pub fn accepts(graph: &Graph, state: StateId) -> bool {
    graph.flags(state).has(Flags::ACCEPTING)
}

pub fn can_accept(graph: &Graph, state: StateId) -> bool {
    reachable(graph, &[state]).iter().any(|&id| accepts(graph, id))
}

pub fn labels_from(graph: &Graph, state: StateId) -> impl Iterator<Item = &Label> {
    (graph.steps_from(state).iter()).map(|step| graph.label(step.label).as_ref())
}

pub fn reachable_labels(graph: &Graph) -> impl Iterator<Item = &Label> {
    let states = reachable(graph, graph.initial()).into_iter();
    states.flat_map(|state| labels_from(graph, state))
}

pub fn texts<'a>(labels: impl Iterator<Item = &'a Label>) -> BTreeSet<&'a str> {
    labels.map(|label| label.text.as_str()).collect()
}

/// What the system may do in `state`.
pub fn answers(graph: &Graph, state: StateId) -> BTreeSet<&str> {
    texts(labels_from(graph, state).filter(|label| label.kind.is_observable()))
}

/// The steps that each test can reach, summed over the tests.
pub fn length(suite: &Graph) -> usize {
    let states = suite.initial().iter().flat_map(|&id| reachable(suite, &[id]));
    states.map(|state| suite.steps_from(state).len()).sum()
}

/// The whole paths of a graph without cycles, with their requirements.
pub fn paths(graph: &Graph) -> Vec<String> {
    let mut paths = Vec::new();
    let mut pending: Vec<_> = graph.initial().iter().map(|&id| (id, vec![])).collect();
    while let Some((state, path)) = pending.pop() {
        if graph.steps_from(state).is_empty() {
            paths.push(path.join("; "));
        }
        for (step, label) in graph.steps_from(state).iter().zip(labels_from(graph, state)) {
            let ids = label.requirements.iter().map(|found| &found.id);
            let text = ids.fold(label.text.clone(), |text, id| text + " @" + id);
            pending.push((step.target, [&path[..], &[text]].concat()));
        }
    }
    paths.sort();
    paths
}
