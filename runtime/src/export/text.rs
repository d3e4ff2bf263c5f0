//! The plain-text formats: DOT, Mermaid and Aldebaran.

use std::fmt::{self, Display, Formatter, Write as _};
use std::io::{self, Write};

use super::output::put;
use super::picture::{Arrow, Captions, Look, Picture};
use crate::graph::{Budget, Graph, StateId, StepKind};

pub(super) fn write_dot(graph: &Graph, out: &mut impl Write) -> io::Result<()> {
    let picture = Picture(graph);
    writeln!(out, "digraph \"{}\" {{", DotText(&graph.header.machine))?;
    writeln!(out, "  node [fontname=\"Helvetica\", shape=ellipse];")?;
    writeln!(out, "  edge [fontname=\"Helvetica\", fontsize=11];")?;
    for (number, state) in graph.initial().iter().enumerate() {
        writeln!(out, "  start{number} [shape=point];\n  start{number} -> S{state};")?;
    }
    let mut captions = Captions::new(|arrow: Arrow| {
        let style = if arrow.is_observable { ", style=dashed" } else { "" };
        format!(" [label=\"{}\"{style}];\n", DotText(&arrow.text))
    });
    for state in picture.states() {
        let look = picture.look(state);
        let [fill, outline] = look.colours();
        let shape = match look {
            Look::Plain => "style=filled",
            Look::Error => "style=filled, shape=octagon",
            Look::DeadEnd => "style=filled, shape=box",
            Look::Stopped => "style=\"filled,dashed\"",
            Look::Choice => "style=filled, shape=diamond",
        };
        let rings = if picture.accepts(state) { ", peripheries=2" } else { "" };
        put!(
            out,
            "  S",
            state,
            " [",
            shape,
            ", fillcolor=\"",
            fill,
            "\", color=\"",
            outline,
            "\"",
            rings,
            "];\n"
        );
        for step in graph.steps_from(state) {
            let (caption, target) = captions.of(&picture, step);
            put!(out, "  S", state, " -> S", target, caption);
        }
    }
    writeln!(out, "}}")
}

struct DotText<'a>(&'a str);

impl Display for DotText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        /// Graphviz refuses very long strings, but joins pieces.
        const PIECE: usize = 1000;

        for (position, c) in self.0.chars().enumerate() {
            if position % PIECE == PIECE - 1 {
                f.write_str("\\n\" + \"")?;
            }
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '&' => f.write_str("&amp;")?,
                '\n' => f.write_str("\\n")?,
                // Graphviz would copy the last two into its SVG, where XML forbids them.
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => f.write_char(' ')?,
                _ => f.write_char(c)?,
            }
        }
        Ok(())
    }
}

pub(super) fn mermaid_caveat(graph: &Graph) -> Option<String> {
    /// Only the site that draws a chart can raise this, not the chart.
    const MOST_EDGES: usize = 500;

    let steps: usize = Picture(graph).states().map(|state| graph.steps_from(state).len()).sum();
    let edges = graph.initial().len() + steps;
    (edges > MOST_EDGES).then(|| {
        format!(
            "the chart has {edges} edges, and Mermaid draws at most {MOST_EDGES} unless its settings \
             maxEdges and maxTextSize are raised; .html and .dot have no such limit"
        )
    })
}

pub(super) fn write_mermaid(graph: &Graph, out: &mut impl Write) -> io::Result<()> {
    let picture = Picture(graph);
    writeln!(out, "flowchart TD")?;
    if let Some(caveat) = mermaid_caveat(graph) {
        writeln!(out, "  %% {caveat}")?;
    }
    for (class, look, more) in [
        ("error", Look::Error, ""),
        ("deadEnd", Look::DeadEnd, ""),
        ("stopped", Look::Stopped, ",stroke-dasharray:5 3"),
    ] {
        let [fill, outline] = look.colours();
        writeln!(out, "  classDef {class} fill:{fill},stroke:{outline},color:#000{more}")?;
    }
    for (number, state) in graph.initial().iter().enumerate() {
        writeln!(out, "  start{number}((\" \")) --> S{state}")?;
    }
    let mut captions = Captions::new(|arrow: Arrow| {
        format!(" {}|\"{}\"| S", if arrow.is_observable { "-.->" } else { "-->" }, MermaidText(&arrow.text))
    });
    for state in picture.states() {
        let (open, close) = match (picture.look(state), picture.accepts(state)) {
            (Look::Error, _) => ("{{", "}}:::error"),
            (Look::DeadEnd, _) => ("[", "]:::deadEnd"),
            (Look::Stopped, true) => ("(((", "))):::stopped"),
            (Look::Stopped, false) => ("((", ")):::stopped"),
            (_, true) => ("(((", ")))"),
            (Look::Choice, false) => ("{", "}"),
            (Look::Plain, false) => ("((", "))"),
        };
        put!(out, "  S", state, open, "S", state, close, "\n");
        for step in graph.steps_from(state) {
            let (caption, target) = captions.of(&picture, step);
            put!(out, "  S", state, caption, target, "\n");
        }
    }
    Ok(())
}

/// Mermaid reads HTML, Markdown and directives in labels, so only harmless signs stand as they are.
struct MermaidText<'a>(&'a str);

impl Display for MermaidText<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| match c {
            _ if c.is_alphanumeric() || " ()[],./=!?+-'".contains(c) => f.write_char(c),
            _ if c.is_control() => f.write_char(' '),
            _ => write!(f, "#{};", u32::from(c)),
        })
    }
}

/// Atomic steps. The format has one initial state, which its readers expect to be 0, so several
/// get a common root.
pub(super) fn write_aut(graph: &Graph, out: &mut impl Write, budget: &Budget) -> io::Result<()> {
    let (states, steps, initial) = (graph.states().len(), graph.steps().len(), graph.initial());
    let number = |state: StateId| match *initial {
        [only] if state == only => 0,
        [only] if state == 0 => only,
        [_] => state,
        _ => state + 1,
    };
    if initial.len() == 1 {
        writeln!(out, "des (0, {steps}, {states})")?;
    } else {
        writeln!(out, "des (0, {}, {})", steps + initial.len(), states + 1)?;
        for &state in initial {
            writeln!(out, "(0, \"tau\", {})", number(state))?;
        }
    }
    budget.allocate(graph.labels().iter().map(|label| size_of::<String>() + label.text.len()).sum())?;
    let texts: Vec<String> = (graph.labels().iter())
        .map(|label| match label.kind {
            StepKind::Check => "tau".to_owned(),
            _ => label.text.chars().map(aut_character).collect(),
        })
        .collect();
    for step in graph.steps() {
        let text = &texts[step.label as usize];
        put!(out, "(", number(step.source), ", \"", text, "\", ", number(step.target), ")\n");
    }
    Ok(())
}

/// The format has no escapes, and a label ends at a quote or with its line.
fn aut_character(c: char) -> char {
    match c {
        '"' => '\'',
        _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}') => ' ',
        _ => c,
    }
}
