//! The meaning of Cord and of model programs.

mod actions;
mod combinations;
mod constructs;
mod expanders;
mod manual;
mod open_values;
mod programs;
mod records;
mod scenarios;
mod symbolic;

use std::collections::BTreeSet;

use mvm::Graph;
use mvm::graph::{Flags, Label, StepKind};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

/// The same `count` values in every run.
fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).expect("a value").current()).collect()
}

/// The runs of up to four actions that accept, are stuck or fail, in the notation of the manual.
fn runs(graph: &Graph) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut open: Vec<(_, Vec<String>)> = graph.initial().iter().map(|&state| (state, Vec::new())).collect();
    while let Some((state, run)) = open.pop() {
        let ends =
            [(Flags::ERROR, " (error)"), (Flags::NON_ACCEPTING_END, " (stuck)"), (Flags::ACCEPTING, "")];
        let end = ends.into_iter().find(|&(flag, _)| graph.flags(state).has(flag));
        found.extend(end.map(|(_, mark)| (run.join("; ") + mark).trim().to_owned()));
        for step in graph.steps_from(state) {
            let (label, mut run) = (graph.label(step.label), run.clone());
            match run.last_mut() {
                Some(call) if label.kind == StepKind::Return => call.push_str(&shown(label)),
                _ if label.kind == StepKind::Check => {}
                _ => run.push(shown(label)),
            }
            open.extend((run.len() <= 4).then_some((step.target, run)));
        }
    }
    found
}

fn shown(label: &Label) -> String {
    let text = match label.kind {
        StepKind::Return => label.text.find('/').map_or("", |at| &label.text[at..]),
        _ => label.text.split_once(' ').map_or("", |(_, text)| text.trim_end_matches("()")),
    };
    let before: String = label.preconstraints.iter().map(|guard| format!("[{guard}] ")).collect();
    let after: String = label.constraints.iter().map(|constraint| format!(" [{constraint}]")).collect();
    format!("{before}{text}{after}")
}

/// The graph of `behavior`, in which `Model` is the model program of the C# `members`.
#[track_caller]
fn graph_of(members: &str, config: &str, behavior: &str) -> Graph {
    mvm_tests::graph(&csharp(members), &cord(config, behavior), "Main")
}

fn csharp(members: &str) -> String {
    format!(
        "using System; using System.Collections.Generic; using System.Linq; using Microsoft.Modeling;
         public static class M {{ {members} }}"
    )
}

/// Each line of `config` that starts with a type declares a method, and one with `event` an event.
fn cord(config: &str, behavior: &str) -> String {
    let clause = |clause: &str| match clause.split_whitespace().next() {
        Some("switch" | "domain" | "bound" | "action") => format!("{clause};\n"),
        _ => format!("action abstract static {clause};\n"),
    };
    let clauses: String = config.lines().map(str::trim).filter(|line| !line.is_empty()).map(clause).collect();
    format!(
        "config Actions {{ switch StateBound = 100000; switch StepBound = 100000; switch StepsPerStateBound = none; }}
         config C : Actions {{ {clauses} }}
         machine Model() : C {{ construct model program from C }}
         machine Main() : C {{ {behavior} }}"
    )
}

#[track_caller]
fn assert_runs(members: &str, config: &str, behavior: &str, expected: &[&str]) {
    let found = runs(&graph_of(members, config, behavior));
    assert_eq!(found, expected.iter().map(|&run| run.to_owned()).collect());
}

/// The messages of the error states.
fn errors(graph: &Graph) -> Vec<&str> {
    graph.states().iter().filter_map(|state| Some(state.fault()?.message.as_str())).collect()
}
