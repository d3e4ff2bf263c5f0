//! Graphs, traces and faults as text.

use std::fmt::Write;

use mvm_compiler::diagnostic::{Diagnostic, Severity};
use mvm_compiler::source::Span;

use super::terminal::{counted, styles_results};
use crate::SourceMap;
use crate::explore::{RuleSteps, Trace, transitions};
use crate::graph::{Fault, Flags, Graph, Location, Refusal};

/// Of a longer trace, the middle is left out.
const MOST_PRINTED_TRACE: usize = 200;

/// Each state with its transitions, a call and its return on one line.
pub(super) fn steps(graph: &Graph) -> String {
    let mut lines = Vec::new();
    for state in graph.state_ids() {
        let is_initial = graph.initial().contains(&state);
        if graph.is_inside_call(state) && !is_initial {
            continue;
        }
        let flags = graph.flags(state);
        let notes = [
            (is_initial, "initial"),
            (flags.has(Flags::ACCEPTING), "accepting"),
            (flags.has(Flags::ERROR), "error"),
            (flags.has(Flags::NON_ACCEPTING_END) && !flags.has(Flags::ERROR), "non-accepting end"),
            (flags.has(Flags::STOPPED), "stopped"),
        ];
        let notes: Vec<&str> = notes.iter().filter(|note| note.0).map(|note| note.1).collect();
        lines.push(match notes.is_empty() {
            true => format!("S{state}"),
            false => format!("S{state} ({})", notes.join(", ")),
        });
        for step in graph.steps_from(state) {
            let label = graph.label(step.label);
            if !graph.is_inside_call(step.target) {
                lines.push(format!("  {label} -> S{}", step.target));
                continue;
            }
            for answer in graph.steps_from(step.target) {
                let text = label.joined(graph.label(answer.label));
                lines.push(format!("  {text} -> S{}", answer.target));
            }
        }
    }
    lines.join("\n")
}

pub(super) fn trace(trace: &Trace) -> String {
    let steps = transitions(trace);
    if steps.is_empty() {
        return "in the initial state".into();
    }
    let mut text = format!("after {}:", counted(steps.len() as u64, "step"));
    let hidden = MOST_PRINTED_TRACE / 2..steps.len().saturating_sub(MOST_PRINTED_TRACE / 2);
    for (index, step) in steps.iter().enumerate() {
        if !hidden.contains(&index) {
            let _ = write!(text, "\n{:>5}. {step}", index + 1);
        } else if index == hidden.start {
            text.push_str("\n       ... (--json has them all)");
        }
    }
    text
}

/// The message with its source line, then the calls that were under way.
pub(super) fn fault(fault: &Fault, sources: &SourceMap) -> String {
    let span = fault.location.as_ref().and_then(|location| span_at(location, sources));
    let diagnostic = Diagnostic::new(Severity::Error, span, &fault.message);
    let mut text = diagnostic.render(sources, styles_results());
    if fault.stack.len() > 1 {
        text += &fault.stack_text();
    }
    text
}

/// The step that a stuck state wanted, with the source line that refused it.
pub(super) fn refusal(refusal: &Refusal, sources: &SourceMap) -> String {
    let span = refusal.location.as_ref().and_then(|location| span_at(location, sources));
    let message = format!("it cannot take {}, because {}", refusal.step, refusal.reason);
    Diagnostic::new(Severity::Note, span, message).render(sources, styles_results())
}

pub(super) fn rule(rule: &RuleSteps) -> String {
    match &rule.location {
        Some(location) => format!("{} ({}:{})", rule.name, location.path.display(), location.line),
        None => rule.name.clone(),
    }
}

/// The first few of some names.
pub(super) fn some_of(names: &[String]) -> String {
    const MOST_NAMED: usize = 8;

    match names.split_at_checked(MOST_NAMED) {
        Some((first, rest @ [_, ..])) => {
            format!("{} and {} more (--json has them all)", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

fn span_at(location: &Location, sources: &SourceMap) -> Option<Span> {
    let mut files = (1..).zip(sources.files());
    let (file, source) = files.find(|(_, file)| file.path() == location.path)?;
    let lines = source.text().split_inclusive('\n').take(location.line as usize - 1);
    let line_start: usize = lines.map(str::len).sum();
    let line = source.text()[line_start..].lines().next()?;
    let (column, _) = line.char_indices().nth(location.column as usize - 1)?;
    Some(Span { file, start: (line_start + column) as u32, end: (line_start + line.trim_end().len()) as u32 })
}
