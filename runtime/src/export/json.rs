//! The graph as JSON, with a line for each state and each step.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use super::output::put;
use super::picture::fixed_fields;
use crate::explore::Exploration;
use crate::graph::{Budget, Details, Flags, Graph, Label, Location, Node, Probe, Requirement, StepKind};

const VERSION: u32 = 1;

pub(super) fn write(
    exploration: &Exploration,
    graph: &Graph,
    out: &mut impl Write,
    budget: &Budget,
) -> io::Result<()> {
    let stopped_by = exploration.stopped_by.iter().map(|stop| stop.name());
    let head = [
        ("machine", serde_json::json!(graph.header.machine)),
        ("test_suite", graph.header.is_test_suite.into()),
        ("complete", exploration.is_complete().into()),
        ("stopped_by", stopped_by.collect()),
        ("switches", graph.header.switches.iter().cloned().collect()),
        ("initial", graph.initial().into()),
    ];
    write!(out, "{{\n\"version\": {VERSION}")?;
    for (name, value) in head {
        write!(out, ",\n\"{name}\": {value}")?;
    }

    let separator = |position| if position == 0 { "\n" } else { ",\n" };
    put!(out, ",\n\"states\": [");
    let mut record = Vec::new();
    // The flags that `record` was made for, if it has no details.
    let mut plain_flags = None;
    for (id, state) in graph.state_ids().zip(graph.states()) {
        if state.details.is_some() || plain_flags != Some(state.flags) {
            record.clear();
            let none = Details::default();
            serde_json::to_writer(
                &mut record,
                &StateRecord::of(state.flags, state.details.as_deref().unwrap_or(&none)),
            )?;
            plain_flags = state.details.is_none().then_some(state.flags);
        }
        put!(out, separator(id as usize), "{\"id\":", id, ",");
        out.write_all(members(&record))?;
    }

    put!(out, "\n],\n\"steps\": [");
    budget.allocate(graph.labels().len() * size_of::<Vec<u8>>())?;
    let mut records = vec![Vec::new(); graph.labels().len()];
    for (position, step) in graph.steps().iter().enumerate() {
        let record = &mut records[step.label as usize];
        if record.is_empty() {
            serde_json::to_writer(&mut *record, &LabelRecord::of(graph.label(step.label)))?;
            budget.allocate(record.capacity())?;
        }
        put!(out, separator(position), "{\"source\":", step.source, ",\"target\":", step.target, ",");
        out.write_all(members(record))?;
    }
    writeln!(out, "\n]\n}}")
}

/// An object without its opening brace, to follow other members.
fn members(object: &[u8]) -> &[u8] {
    &object[1..]
}

#[derive(Serialize)]
struct StateRecord<'g> {
    flags: Vec<&'static str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'g str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorRecord<'g>>,
    probes: Vec<NodeRecord<'g>>,
    contents: Vec<NodeRecord<'g>>,
}

impl<'g> StateRecord<'g> {
    fn of(flags: Flags, details: &'g Details) -> Self {
        Self {
            flags: flags.names().collect(),
            description: &details.description,
            error: details.fault.as_ref().map(|fault| ErrorRecord {
                message: &fault.message,
                location: fault.location.as_ref().map(Location::to_string),
            }),
            probes: details.probes.iter().map(NodeRecord::of_probe).collect(),
            contents: NodeRecord::all(&details.contents),
        }
    }
}

#[derive(Serialize)]
struct ErrorRecord<'g> {
    message: &'g str,
    location: Option<String>,
}

#[derive(Serialize)]
struct NodeRecord<'g> {
    name: &'g str,
    #[serde(rename = "type")]
    type_name: &'g str,
    value: &'g str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<NodeRecord<'g>>,
}

impl<'g> NodeRecord<'g> {
    fn all(nodes: &'g [Arc<Node>]) -> Vec<Self> {
        let record = |node: &'g Arc<Node>| Self {
            name: &node.name,
            type_name: &node.type_name,
            value: &node.value,
            children: Self::all(&node.children),
        };
        nodes.iter().map(record).collect()
    }

    fn of_probe(probe: &'g Probe) -> Self {
        Self { name: &probe.name, type_name: &probe.type_name, value: &probe.value, children: Vec::new() }
    }
}

#[derive(Serialize)]
struct LabelRecord<'g> {
    kind: StepKind,
    text: &'g str,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    receiver: Option<String>,
    arguments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    preconstraints: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    constraints: Vec<String>,
    requirements: &'g [Requirement],
    #[serde(skip_serializing_if = "Option::is_none")]
    location: Option<String>,
}

impl<'g> LabelRecord<'g> {
    fn of(label: &'g Label) -> Self {
        Self {
            kind: label.kind,
            text: &label.text,
            action: label.action.as_ref().map(|action| action.name()),
            receiver: label.receiver.as_ref().map(ToString::to_string),
            arguments: texts(&label.arguments),
            result: label.result.as_ref().map(ToString::to_string),
            preconstraints: texts(&label.preconstraints),
            constraints: (texts(&label.constraints).into_iter())
                .chain(label.arguments.iter().chain(&label.result).flat_map(fixed_fields))
                .collect(),
            requirements: &label.requirements,
            location: label.source.as_ref().map(ToString::to_string),
        }
    }
}

fn texts(items: &[impl ToString]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}
