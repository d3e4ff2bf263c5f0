//! The graph as JSON, with a line for each state and each step.

use std::io::{self, Write};
use std::sync::Arc;

use serde::Serialize;

use super::picture::fixed_fields;
use crate::explore::Exploration;
use crate::graph::{Details, Graph, Label, Location, Node, Probe, Requirement, StateId, StepKind};

const VERSION: u32 = 1;

pub(super) fn write(exploration: &Exploration, graph: &Graph, out: &mut impl Write) -> io::Result<()> {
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

    let no_details = Details::default();
    let states = graph.state_ids().map(|id| {
        let details = graph.state(id).details.as_deref().unwrap_or(&no_details);
        StateRecord {
            id,
            flags: graph.flags(id).names().collect(),
            description: &details.description,
            error: details.fault.as_ref().map(|fault| ErrorRecord {
                message: &fault.message,
                location: fault.location.as_ref().map(Location::to_string),
            }),
            probes: details.probes.iter().map(NodeRecord::of_probe).collect(),
            contents: NodeRecord::all(&details.contents),
        }
    });
    write_list(out, "states", states)?;

    let labels: Vec<_> = graph.labels().iter().map(|l| LabelRecord::of(l)).collect();
    let steps = graph.steps().iter().map(|step| StepRecord {
        source: step.source,
        target: step.target,
        label: &labels[step.label as usize],
    });
    write_list(out, "steps", steps)?;
    writeln!(out, "\n}}")
}

fn write_list(
    out: &mut impl Write,
    name: &str,
    items: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    write!(out, ",\n\"{name}\": [")?;
    for (position, item) in items.enumerate() {
        out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    write!(out, "\n]")
}

#[derive(Serialize)]
struct StateRecord<'g> {
    id: StateId,
    flags: Vec<&'static str>,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'g str,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorRecord<'g>>,
    probes: Vec<NodeRecord<'g>>,
    contents: Vec<NodeRecord<'g>>,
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
struct StepRecord<'g> {
    source: StateId,
    target: StateId,
    #[serde(flatten)]
    label: &'g LabelRecord<'g>,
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
