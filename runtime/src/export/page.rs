//! The viewer: one HTML page that holds its style, its script and the graph.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use ahash::AHashMap;
use serde::Serialize;

use super::contents::{Entry, Tables};
use super::picture::constraints_of;
use super::xml::Escaped;
use crate::explore::{Exploration, Variety};
use crate::graph::{
    Budget, Counts, Flags, Graph, Location, Requirement, StateId, Step, StepId, StepKind, Stopped,
};

const PAGE: &str = include_str!("viewer/page.html");
const STYLE: &str = include_str!("viewer/style.css");

/// The script's modules, each after those that it imports.
const MODULES: [&str; 10] = [
    include_str!("viewer/dom.js"),
    include_str!("viewer/graph.js"),
    include_str!("viewer/view.js"),
    include_str!("viewer/layout.js"),
    include_str!("viewer/camera.js"),
    include_str!("viewer/drawing.js"),
    include_str!("viewer/fields.js"),
    include_str!("viewer/panels.js"),
    include_str!("viewer/controls.js"),
    include_str!("viewer/app.js"),
];

/// How many lines of a rule the page shows.
const EXCERPT_LINES: usize = 16;

/// A test run, in the steps of the graph that it is laid over.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    /// The steps that ran.
    pub covered: Vec<StepId>,
    /// The steps from an initial state to where a test failed.
    pub failing_trace: Vec<StepId>,
    /// Why it failed.
    pub message: Option<String>,
}

pub(super) fn write(
    exploration: &Exploration,
    graph: &Graph,
    overlay: Option<&Overlay>,
    out: &mut impl Write,
    budget: &Budget,
) -> io::Result<()> {
    for (position, piece) in PAGE.split("@@").enumerate() {
        match piece {
            _ if position % 2 == 0 => out.write_all(piece.as_bytes())?,
            "title" => write!(out, "{}", Escaped(&graph.header.machine))?,
            "style" => out.write_all(STYLE.as_bytes())?,
            "data" => {
                let mut json = serde_json::Serializer::with_formatter(&mut *out, InsideScript);
                Data::new(exploration, graph, overlay, &mut Tables::default(), budget)?
                    .serialize(&mut json)?;
            }
            _ => write_script(out)?,
        }
    }
    Ok(())
}

/// A page opened as a file cannot import modules, so they become one script.
fn write_script(out: &mut impl Write) -> io::Result<()> {
    let mut lines = MODULES.iter().flat_map(|module| module.lines());
    while let Some(line) = lines.next() {
        if !line.starts_with("import ") {
            writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
        } else if !line.ends_with(';') {
            lines.find(|rest| rest.ends_with(';'));
        }
    }
    Ok(())
}

/// JSON without a `<`, which could end the element that holds it.
struct InsideScript;

impl serde_json::ser::Formatter for InsideScript {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
        for (position, piece) in text.split('<').enumerate() {
            if position > 0 {
                out.write_all(b"\\u003c")?;
            }
            out.write_all(piece.as_bytes())?;
        }
        Ok(())
    }
}

/// What `viewer/graph.js` reads, and describes field by field.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    machine: &'a str,
    is_suite: bool,
    counts: Counts,
    stopped_by: Vec<&'static str>,
    variety: &'a [Variety],
    initial: &'a [StateId],
    flags: Vec<Flags>,
    details: Vec<u32>,
    faults: BTreeMap<StateId, (String, Option<String>)>,
    #[serde(serialize_with = "flattened")]
    steps: &'a [Step],
    labels: Vec<LabelData<'a>>,
    strings: Vec<&'a str>,
    entries: Vec<&'a Entry>,
    excerpts: BTreeMap<String, String>,
    overlay: Option<&'a Overlay>,
}

fn flattened<S: serde::Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().flat_map(|step| [step.source, step.label, step.target]))
}

#[derive(Serialize)]
struct LabelData<'a> {
    kind: StepKind,
    text: &'a str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    constraints: Vec<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    requirements: &'a [Requirement],
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
}

impl<'a> Data<'a> {
    fn new<'g: 'a>(
        exploration: &'a Exploration,
        graph: &'g Graph,
        overlay: Option<&'a Overlay>,
        tables: &'a mut Tables<'g>,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        budget.allocate(graph.labels().len() * size_of::<LabelData>() + graph.states().len() * 14)?;
        let mut excerpts = Excerpts::default();
        let labels = graph.labels().iter().map(|label| LabelData {
            kind: label.kind,
            text: &label.text,
            constraints: constraints_of(label),
            requirements: &label.requirements,
            source: label.source.as_ref().map(|place| excerpts.add(place)),
        });
        let labels = labels.collect();
        let faults = graph.state_ids().filter_map(|id| {
            let fault = graph.state(id).fault()?;
            let source = fault.location.as_ref().map(|place| excerpts.add(place));
            Some((id, (fault.to_string(), source)))
        });
        let faults = faults.collect();
        let (mut details, mut no_details) = (Vec::with_capacity(3 * graph.states().len()), None);
        for state in graph.states() {
            details.extend(match state.details.as_deref() {
                Some(details) => {
                    let description = tables.string(&details.description);
                    let (fields, probes) = (tables.fields(details), tables.probes(details));
                    [description, tables.list(fields), tables.list(probes)]
                }
                None => *no_details.get_or_insert_with(|| {
                    [tables.string(""), tables.list(Vec::new()), tables.list(Vec::new())]
                }),
            });
            tables.charge(budget)?;
        }
        budget.allocate(
            tables.strings.len() * size_of::<&str>() + tables.entries.len() * size_of::<&Entry>(),
        )?;
        Ok(Self {
            machine: &graph.header.machine,
            is_suite: graph.header.is_test_suite,
            counts: exploration.counts,
            stopped_by: exploration.stopped_by.iter().map(|stop| stop.name()).collect(),
            variety: &exploration.variety,
            initial: graph.initial(),
            flags: graph.states().iter().map(|state| state.flags).collect(),
            details,
            faults,
            steps: graph.steps(),
            labels,
            strings: tables.strings.iter().copied().collect(),
            entries: tables.entries.iter().collect(),
            excerpts: excerpts.by_place,
            overlay,
        })
    }
}

/// The source lines at the places that steps and errors name.
#[derive(Default)]
struct Excerpts<'a> {
    files: AHashMap<&'a Path, String>,
    by_place: BTreeMap<String, String>,
}

impl<'a> Excerpts<'a> {
    /// Returns the name of the place. A file that cannot be read has empty excerpts.
    fn add(&mut self, place: &'a Location) -> String {
        let name = format!("{}:{}", place.path.display(), place.line);
        if !self.by_place.contains_key(&name) {
            let read = || {
                let bytes = std::fs::read(&place.path).unwrap_or_default();
                encoding_rs::UTF_8.decode(&bytes).0.into_owned()
            };
            let text = self.files.entry(&place.path).or_insert_with(read);
            self.by_place.insert(name.clone(), excerpt(text, place.line));
        }
        name
    }
}

/// The declaration or statement that starts at `line`, as far as its indentation shows it.
fn excerpt(text: &str, line: u32) -> String {
    let indent = |line: &str| line.len() - line.trim_ascii_start().len();
    let mut lines = text.lines().skip(line.saturating_sub(1) as usize).peekable();
    let margin = lines.peek().map_or(0, |first| indent(first));
    let mut kept = Vec::new();
    for line in lines.take(EXCERPT_LINES) {
        if !line.trim().is_empty() && indent(line) < margin {
            break;
        }
        kept.push(line.get(margin..).unwrap_or_default());
        if indent(line) == margin && line.trim_end().ends_with(['}', ';']) {
            break;
        }
    }
    kept.join("\n")
}
