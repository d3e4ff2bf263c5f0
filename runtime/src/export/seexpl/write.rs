//! Writes a graph as a `.seexpl` package.

use std::collections::BTreeSet;
use std::io::{self, Seek, Write};

use mvm_vm::Value;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{RELATIONSHIP, STEP_KINDS, VERSION};
use crate::export::contents::Tables;
use crate::export::output::{Output, buffered, put};
use crate::export::xml::Escaped;
use crate::graph::{Action, ActionKind, Budget, Details, Flags, Graph, Label, Passing, Receiver, StateId};

const PROLOGUE: &str = "<?xml version=\"1.0\" encoding=\"utf-8\"?>";
const SCHEMA: &str = "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\"";
const PACKAGING: &str = "http://schemas.openxmlformats.org/package/2006";

/// From this many states and steps on, a part may need the zip format's 64-bit sizes, and
/// packing it well would take most of the time.
const LARGE: usize = 100_000;

pub(in crate::export) fn write(graph: &Graph, out: impl Write + Seek, budget: &Budget) -> io::Result<()> {
    let mut zip = ZipWriter::new(out);
    let is_large = graph.states().len() + graph.steps().len() > LARGE;
    let options = SimpleFileOptions::default()
        .compression_level(Some(if is_large { 1 } else { 2 }))
        .large_file(is_large);
    let mut part = |name: &str, write: &dyn Fn(&mut Output) -> io::Result<()>| {
        zip.start_file(name, options)?;
        buffered(&mut zip, budget, |out| {
            writeln!(out, "{PROLOGUE}")?;
            write(out)
        })
    };
    let core = core_name(&graph.header.machine);
    part("[Content_Types].xml", &write_content_types)?;
    part("_rels/.rels", &|out| write_links(out, &[("core", &core)]))?;
    part(&core, &|out| write_system(out, graph, budget))?;
    let links = [("contents", "StateContents.xml"), ("extension", "extension.xml")];
    part(&format!("_rels/{core}.rels"), &|out| write_links(out, &links))?;
    part(links[0].1, &|out| write_contents(out, graph, budget))?;
    part(links[1].1, &write_extension)?;
    zip.finish()?;
    Ok(())
}

/// The machine's name, unless that is no good as the name of a part.
fn core_name(machine: &str) -> String {
    let is_plain = machine.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let taken = ["", "StateContents", "extension"];
    match is_plain && !taken.iter().any(|name| name.eq_ignore_ascii_case(machine)) {
        true => format!("{machine}.xml"),
        false => "TransitionSystem.xml".to_owned(),
    }
}

fn write_content_types(out: &mut Output) -> io::Result<()> {
    writeln!(
        out,
        "<Types xmlns=\"{PACKAGING}/content-types\">\
         <Default Extension=\"xml\" ContentType=\"text/xml\" /><Default Extension=\"rels\" \
         ContentType=\"application/vnd.openxmlformats-package.relationships+xml\" /></Types>"
    )
}

fn write_links(out: &mut Output, links: &[(&str, &str)]) -> io::Result<()> {
    writeln!(out, "<Relationships xmlns=\"{PACKAGING}/relationships\">")?;
    for (kind, part) in links {
        let attributes = format!("Type=\"{RELATIONSHIP}{kind}\" Target=\"/{part}\" Id=\"{kind}\"");
        writeln!(out, "  <Relationship {attributes} />")?;
    }
    writeln!(out, "</Relationships>")
}

/// The signature is Spec Explorer's own hash of a model, which mvm cannot give.
fn write_extension(out: &mut Output) -> io::Result<()> {
    writeln!(
        out,
        "<ExplorationResultExtensions>\n  <Signature>{:032}</Signature>\n  \
         <IgnoreSignature>true</IgnoreSignature>\n</ExplorationResultExtensions>",
        0
    )
}

fn write_system(out: &mut Output, graph: &Graph, budget: &Budget) -> io::Result<()> {
    let header = &graph.header;
    writeln!(
        out,
        "<TransitionSystem {SCHEMA} Name=\"{}\" FormatVersion=\"{VERSION}\" IsTestSuite=\"{}\">",
        Escaped(&header.machine),
        header.is_test_suite
    )?;
    for (name, value) in &header.switches {
        let (name, value) = (Escaped(name), Escaped(value));
        writeln!(out, "  <ConfigSwitch Name=\"{name}\" Value=\"{value}\" />")?;
    }
    for variable in variables(graph) {
        writeln!(out, "  <Variable>{}</Variable>", Escaped(&variable))?;
    }
    for state in graph.initial() {
        writeln!(out, "  <InitialState>S{state}</InitialState>")?;
    }
    for state in graph.state_ids() {
        write_state(out, graph, state)?;
    }
    for action in &header.actions {
        writeln!(out, "  <ActionMember>{}</ActionMember>", Escaped(&member(action)))?;
    }
    let mut bodies = vec![Vec::new(); graph.labels().len()];
    for step in graph.steps() {
        let body = &mut bodies[step.label as usize];
        if body.is_empty() {
            write_label(body, graph.label(step.label))?;
            budget.allocate(size_of::<Vec<u8>>() + body.capacity())?;
        }
        put!(out, "  <Transition Source=\"S", step.source, "\" Target=\"S", step.target, "\">\n");
        out.write_all(body)?;
        out.write_all(b"  </Transition>\n")?;
    }
    for action in &header.actions {
        write_member_data(out, action)?;
    }
    writeln!(out, "</TransitionSystem>")
}

fn values(label: &Label) -> impl Iterator<Item = &Value> {
    let values = label.receiver.iter().chain(&label.arguments);
    values.chain(&label.result)
}

fn variables(graph: &Graph) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for value in graph.labels().iter().flat_map(|label| values(label)) {
        value.any(&mut |part| {
            if let Value::Open(name) = part {
                names.extend(name.split('.').next().map(str::to_owned));
            }
            false
        });
    }
    names.remove("_");
    names
}

/// The start of a `State` element, with the attributes that it has in both parts.
fn open_state(out: &mut Output, graph: &Graph, id: StateId) -> io::Result<()> {
    let state = graph.state(id);
    put!(out, "  <State Label=\"S", id, "\" Flags=\"", if state.flags == Flags::NONE { "None" } else { "" });
    for (position, name) in state.flags.names().enumerate() {
        put!(out, if position == 0 { "" } else { " " }, name);
    }
    put!(out, "\" Description=\"");
    if let Some(details) = &state.details {
        write!(out, "{}", Escaped(state.fault().map_or(&details.description, |fault| &fault.message)))?;
    }
    out.write_all(b"\"")
}

fn write_state(out: &mut Output, graph: &Graph, id: StateId) -> io::Result<()> {
    open_state(out, graph, id)?;
    write!(out, " IsVirtual=\"false\" RelationKind=\"None\"")?;
    let details = graph.state(id).details.as_deref();
    let Some(Details { probes, .. }) = details.filter(|details| !details.probes.is_empty()) else {
        return writeln!(out, " />");
    };
    writeln!(out, ">")?;
    for probe in probes {
        writeln!(
            out,
            "    <Probe Name=\"{}\" Value=\"{}\" Type=\"{}\" Kind=\"{}\" />",
            Escaped(&probe.name),
            Escaped(&probe.value),
            Escaped(&probe.type_name),
            if probe.threw { "Exception" } else { "Normal" }
        )?;
    }
    writeln!(out, "  </State>")
}

fn write_label(out: &mut impl Write, label: &Label) -> io::Result<()> {
    let mut kinds = STEP_KINDS.into_iter();
    let kind = kinds.find(|&(kind, _)| kind == label.kind).map_or("", |(_, name)| name);
    let member = label.action.as_deref().map(member).unwrap_or_default();
    writeln!(out, "    <Action Text=\"{}\">", Escaped(&label.text))?;
    writeln!(out, "      <Symbol Kind=\"{kind}\" Member=\"{}\" />", Escaped(&member))?;
    for value in values(label) {
        writeln!(out, "      <Argument>{}</Argument>", Escaped(&value.to_string()))?;
    }
    writeln!(out, "    </Action>")?;
    for (tag, constraints) in
        [("PreConstraint", &label.preconstraints), ("PostConstraint", &label.constraints)]
    {
        for constraint in constraints {
            let (text, data) = (constraint.to_string(), serde_json::to_string(constraint)?);
            let (text, data) = (Escaped(&text), Escaped(&data));
            writeln!(out, "    <{tag} Data=\"{data}\">{text}</{tag}>")?;
        }
    }
    for requirement in &label.requirements {
        let assumed = if requirement.assumed { " Assumed=\"true\"" } else { "" };
        let id = Escaped(&requirement.id);
        writeln!(out, "    <CapturedRequirement{assumed}>{id}</CapturedRequirement>")?;
    }
    Ok(())
}

/// `Type.Method(ParameterType,…)`, or `Type.Event`.
fn member(action: &Action) -> String {
    let name = format!("{}.{}", action.declaring_type, action.member);
    if action.kind == ActionKind::Event {
        return name;
    }
    let types = action.parameters.iter().map(|parameter| {
        let by_reference = if parameter.passing == Passing::In { "" } else { "&" };
        format!("{}{by_reference}", parameter.data_type.name)
    });
    format!("{name}({})", types.collect::<Vec<_>>().join(","))
}

fn write_member_data(out: &mut Output, action: &Action) -> io::Result<()> {
    let kind = match action.kind {
        ActionKind::Method => "MethodInfo",
        ActionKind::Constructor => "ConstructorInfo",
        ActionKind::Event => "EventInfo",
    };
    let is_static = action.receiver == Receiver::Static;
    let (name, owner) = (Escaped(&action.member), Escaped(&action.declaring_type));
    writeln!(out, "  <MemberData xsi:type=\"{kind}\" Name=\"{name}\" IsStatic=\"{is_static}\">")?;
    writeln!(out, "    <DeclaringType FullName=\"{owner}\" />")?;
    if let Some(result) = &action.result {
        writeln!(out, "    <ReturnType FullName=\"{}\" />", Escaped(&result.name))?;
    }
    writeln!(out, "  </MemberData>")
}

fn write_contents(out: &mut Output, graph: &Graph, budget: &Budget) -> io::Result<()> {
    let mut tables = Tables::default();
    let mut states = Vec::new();
    for id in graph.state_ids() {
        if let Some(details) = &graph.state(id).details {
            budget.allocate(
                size_of::<(StateId, Vec<u32>)>() + 16 + details.contents.len() * size_of::<u32>(),
            )?;
            states.push((id, tables.fields(details)));
            tables.charge(budget)?;
        }
    }
    writeln!(out, "<StateContents>\n<SharedEntities>\n<SharedValues>")?;
    for text in &tables.strings {
        writeln!(out, "  <SharedValues>{}</SharedValues>", Escaped(text))?;
    }
    writeln!(out, "</SharedValues>\n<SharedNodes>")?;
    for entry in &tables.entries {
        let kind = if entry.children.is_empty() { "Value" } else { "Struct" };
        let (name, type_name, value) = (entry.name, entry.type_name, entry.value);
        write!(out, "  <Node Kind=\"{kind}\" Name=\"{name}\" Type=\"{type_name}\" Value=\"{value}\"")?;
        close_node(out, &entry.children)?;
    }
    for (_, fields) in &states {
        write!(out, "  <Node Kind=\"State\"")?;
        close_node(out, fields)?;
    }
    writeln!(out, "</SharedNodes>\n<SharedObjects />\n</SharedEntities>\n<States>")?;
    for (node, &(state, _)) in (tables.entries.len()..).zip(&states) {
        open_state(out, graph, state)?;
        writeln!(out, "><Content Kind=\"NR\" Value=\"{node}\" /></State>")?;
    }
    writeln!(out, "</States>\n</StateContents>")
}

fn close_node(out: &mut Output, children: &[u32]) -> io::Result<()> {
    if children.is_empty() {
        return writeln!(out, " />");
    }
    write!(out, "><Nodes>")?;
    for child in children {
        put!(out, "<Node Kind=\"NR\" Value=\"", child, "\" />");
    }
    writeln!(out, "</Nodes></Node>")
}
