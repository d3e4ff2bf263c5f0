//! Reads a `.seexpl` package, Spec Explorer's or mvm's, into a graph.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use ahash::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::package::{Element, Item, Package, Problem};
use super::read_contents::read_contents;
use super::{STEP_KINDS, VERSION};
use crate::explore::{Exploration, Stop, variety};
use crate::graph::{
    Budget, Details, Fault, Flags, Graph, GraphBuilder, Header, Label, Probe, Requirement, State, StateId,
    Step, StepKind, Stopped,
};
use crate::{Error, Result};

/// How many bytes a package may unpack to, unless the caller allows more.
pub const DEFAULT_UNPACKED_LIMIT: u64 = 1 << 30;

/// The graph in a `.seexpl` file, with the texts of its steps but not their typed values.
pub fn read_seexpl(path: &Path, unpacked_limit: u64) -> Result<Exploration> {
    read_seexpl_within(path, unpacked_limit, &Budget::unlimited())
}

/// [`read_seexpl`] under a budget.
pub fn read_seexpl_within(path: &Path, unpacked_limit: u64, budget: &Budget) -> Result<Exploration> {
    let file = File::open(path).map_err(Error::io(path))?;
    let graph =
        read_graph(file, unpacked_limit, budget).map_err(|problem| match problem.is::<Stopped>() {
            true => Error::NoVerdict(format!("reading {} was {problem}", path.display())),
            false => Error::Usage(format!("cannot read {} as a .seexpl: {problem}", path.display())),
        })?;
    let count = |wanted| graph.state_ids().filter(|&id| graph.flags(id).has(wanted)).count() as u64;
    let mut stopped_by = vec![
        Stop::Interrupt,
        Stop::ErrorBound,
        Stop::StateBound,
        Stop::StepBound,
        Stop::PathDepthBound,
        Stop::StepsPerStateBound,
    ];
    stopped_by.retain(|stop| count(stop.flag()) > 0);
    let error_count = count(Flags::ERROR);
    Ok(Exploration {
        counts: graph.counts(),
        variety: if stopped_by.is_empty() { Vec::new() } else { variety(&graph) },
        stopped_by,
        error_count,
        dead_end_count: count(Flags::NON_ACCEPTING_END | Flags::ERROR) - error_count,
        graph: Some(graph),
        ..Exploration::default()
    })
}

fn read_graph(file: File, unpacked_limit: u64, budget: &Budget) -> Result<Graph, Problem> {
    let mut package = Package::open(file, unpacked_limit, budget)?;
    let core = package.linked("", "core")?.ok_or("it holds no transition system")?;
    let mut system = System::default();
    package.read(&core, |item| match item {
        Item::Open(element) => system.open(&element),
        Item::Close(name, text) => system.close(name, text),
    })?;
    if let Some(part) = package.linked(&core, "contents")? {
        for (name, contents) in read_contents(&mut package, &part)? {
            if let Some((_, details)) = system.states.get_mut(&name) {
                details.contents = contents;
            }
        }
    }
    budget.allocate(
        system.states.len() * size_of::<(State, Details)>() + system.steps.len() * size_of::<Step>(),
    )?;
    system.into_graph()
}

/// A transition system as far as it has been read.
#[derive(Default)]
struct System {
    header: Header,
    initial: Vec<String>,
    states: IndexMap<String, (Flags, Details), RandomState>,
    labels: IndexSet<Label, RandomState>,
    /// Sources, labels and targets.
    steps: Vec<(String, usize, String)>,
    /// The transition whose element is open.
    step: Option<(String, Label, String)>,
}

impl System {
    fn open(&mut self, element: &Element) -> Result<(), Problem> {
        match element.name() {
            "TransitionSystem" => {
                let version = element.optional("FormatVersion")?;
                if version.map(|text| text.parse()).transpose()? > Some(VERSION) {
                    return Err("a later release of mvm wrote it".into());
                }
                self.header.machine = element.required("Name")?;
                self.header.is_test_suite = element.has("IsTestSuite", "true")?;
            }
            "ConfigSwitch" => {
                let value = element.optional("Value")?.unwrap_or_default();
                self.header.switches.push((element.required("Name")?, value));
            }
            "State" => {
                self.states.insert(element.required("Label")?, state(element)?);
            }
            "Probe" => {
                let (_, (_, details)) = self.states.last_mut().ok_or("a probe has no state")?;
                details.probes.push(Probe {
                    name: element.required("Name")?.into(),
                    type_name: element.optional("Type")?.unwrap_or_default().into(),
                    value: element.optional("Value")?.unwrap_or_default(),
                    threw: element.has("Kind", "Exception")?,
                });
            }
            "Transition" => {
                let label = Label::new(StepKind::Call, "");
                self.step = Some((element.required("Source")?, label, element.required("Target")?));
            }
            _ => {
                if let Some((_, label, _)) = &mut self.step {
                    add_to_label(label, element)?;
                }
            }
        }
        Ok(())
    }

    fn close(&mut self, name: &str, text: &str) -> Result<(), Problem> {
        match name {
            "InitialState" => self.initial.push(text.trim().to_owned()),
            "CapturedRequirement" => {
                let label = self.step.as_mut().map(|(_, label, _)| label);
                let requirement = label.and_then(|label| label.requirements.last_mut());
                requirement.ok_or("a requirement has no transition")?.id = text.to_owned();
            }
            "Transition" => {
                let (source, label, target) = self.step.take().ok_or("transitions are nested")?;
                self.steps.push((source, self.labels.insert_full(label).0, target));
            }
            _ => {}
        }
        Ok(())
    }

    fn into_graph(mut self) -> Result<Graph, Problem> {
        // Spec Explorer sorts S10 before S2. In the order of numbers, states keep their names.
        self.states.sort_by(|a, _, b, _| (a.len(), a).cmp(&(b.len(), b)));
        self.header.is_test_suite |= self.initial.len() > 1;
        let mut builder = GraphBuilder::new(self.header);
        let id = |name: &String| match self.states.get_index_of(name) {
            Some(index) => Ok(index as StateId),
            None => Err(format!("state {name} is used but not declared")),
        };
        for name in &self.initial {
            builder.add_initial(id(name)?);
        }
        let labels: Vec<_> = self.labels.into_iter().map(|l| builder.intern(l)).collect();
        for (source, label, target) in &self.steps {
            builder.add_step(id(source)?, labels[*label], id(target)?);
        }
        for (flags, details) in self.states.into_values() {
            let details = Some(Arc::new(details));
            builder.add_state(State { flags, details });
        }
        Ok(builder.finish())
    }
}

fn state(element: &Element) -> Result<(Flags, Details), Problem> {
    let names = element.optional("Flags")?.unwrap_or_default();
    let flags = names.split(' ').filter_map(Flags::from_name);
    let flags = flags.fold(Flags::NONE, |all, flag| all | flag);
    let description = element.optional("Description")?.unwrap_or_default();
    let mut details = Details::default();
    if flags.has(Flags::ERROR) {
        details.fault = Some(Fault { message: description, ..Fault::default() });
    } else {
        details.description = description;
    }
    Ok((flags, details))
}

fn add_to_label(label: &mut Label, element: &Element) -> Result<(), Problem> {
    match element.name() {
        "Action" => label.text = element.required("Text")?,
        "Symbol" => {
            let name = element.required("Kind")?;
            let known = STEP_KINDS.into_iter().find(|&(_, known)| known == name);
            label.kind = known.map_or(StepKind::Event, |(kind, _)| kind);
        }
        tag @ ("PreConstraint" | "PostConstraint") => {
            let constraints = match tag {
                "PreConstraint" => &mut label.preconstraints,
                _ => &mut label.constraints,
            };
            if let Some(data) = element.optional("Data")? {
                constraints.push(serde_json::from_str(&data)?);
            }
        }
        "CapturedRequirement" => label
            .requirements
            .push(Requirement { id: String::new(), assumed: element.has("Assumed", "true")? }),
        _ => {}
    }
    Ok(())
}
