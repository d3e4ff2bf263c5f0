//! Which steps and requirements really ran, and which did not.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::space::{Edge, Space};
use crate::graph::StepKind;

/// The most uncovered steps that are named in a report, and on a terminal.
const MAX_LISTED: usize = 1_000;
const MAX_PRINTED: usize = 10;
/// How much of the way to each is shown.
const MAX_WAY: usize = 3;

/// What a run covered. A call with its return is one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Coverage {
    /// The steps that a test has taken.
    pub steps_covered: u64,
    /// The steps of the explored graph or, on the fly, of the states that were met.
    pub steps: u64,
    /// False if the machine may have more steps than those.
    pub complete: bool,
    /// The first uncovered steps.
    pub uncovered_steps: Vec<Uncovered>,
    /// Those that a test has captured.
    pub covered_requirements: BTreeSet<String>,
    /// Those that the graph has and no test has captured.
    pub uncovered_requirements: BTreeSet<String>,
}

/// A step that no test has taken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Uncovered {
    /// Its label.
    pub step: String,
    /// The last steps of a way to it.
    pub after: Vec<String>,
    /// The rule that makes it, if one does.
    pub rule: Option<String>,
}

impl Coverage {
    /// The counts, in one line.
    pub fn summary(&self) -> String {
        let known = if self.complete { "" } else { " known" };
        let steps = format!("covered {} of {}{known} steps", self.steps_covered, self.steps);
        let covered = self.covered_requirements.len();
        match covered + self.uncovered_requirements.len() {
            0 => steps,
            all => format!("{steps} and {covered} of {all}{known} requirements"),
        }
    }

    pub(super) fn of(space: &Space) -> Self {
        let mut coverage = Self { complete: !space.is_known_in_part(), ..Self::default() };
        let mut entries = vec![None; space.nodes.len()];
        for edge in space.edges.iter().rev().filter(|it| it.source < it.target) {
            entries[edge.target] = Some(edge);
        }
        for edge in &space.edges {
            coverage.complete &= edge.wanted && space.nodes[edge.target].is_expanded();
            if !edge.wanted || edge.kind == StepKind::Return {
                continue;
            }
            let onward = space.nodes[edge.target].edges().map(|id| &space.edges[id]);
            let returns = onward.filter(|it| it.kind == StepKind::Return && it.wanted);
            let mut returns = returns.map(Some).peekable();
            let alone = returns.peek().is_none().then_some(None);
            for back in returns.chain(alone) {
                coverage.count(edge, back, &entries);
            }
        }
        let Self { covered_requirements: covered, uncovered_requirements: uncovered, .. } = &mut coverage;
        uncovered.retain(|id| !covered.contains(id));
        coverage
    }

    fn count(&mut self, edge: &Edge, back: Option<&Edge>, entries: &[Option<&Edge>]) {
        let covered = edge.taken && back.is_none_or(|back| back.taken);
        self.steps += 1;
        self.steps_covered += u64::from(covered);
        let requirements = match covered {
            true => &mut self.covered_requirements,
            false => &mut self.uncovered_requirements,
        };
        for id in [edge].into_iter().chain(back).flat_map(|it| &it.action.step.requirements) {
            if !requirements.contains(id) {
                requirements.insert(id.clone());
            }
        }
        if !covered && self.uncovered_steps.len() < MAX_LISTED {
            let label = &edge.action.label;
            let last = &back.unwrap_or(edge).action.label;
            let conditions = label.preconstraints.iter().chain(&last.constraints);
            let conditions: String = conditions.map(|it| format!(" [{it}]")).collect();
            let earlier = std::iter::successors(entries[edge.source], |it| entries[it.source]);
            let earlier = earlier.filter(|it| it.kind != StepKind::Return);
            let mut after: Vec<_> =
                earlier.take(MAX_WAY + 1).map(|it| it.action.label.text.clone()).collect();
            after.iter_mut().skip(MAX_WAY).for_each(|first| *first = "...".into());
            after.reverse();
            let outputs = back.map_or("", |back| back.action.label.outputs());
            self.uncovered_steps.push(Uncovered {
                step: format!("{label}{outputs}{conditions}"),
                after,
                rule: label.source.as_ref().map(ToString::to_string),
            });
        }
    }

    /// Joins the coverage of two parts of a run whose steps cannot be told apart. Requirements add
    /// up; of steps, only the larger count is certain.
    pub(super) fn keep_larger(&mut self, mut other: Self) {
        if other.steps_covered >= self.steps_covered {
            std::mem::swap(self, &mut other);
        }
        self.covered_requirements.extend(other.covered_requirements);
        self.uncovered_requirements.extend(other.uncovered_requirements);
        (self.uncovered_requirements).retain(|id| !self.covered_requirements.contains(id));
    }
}

impl Display for Coverage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.summary())?;
        for Uncovered { step, after, .. } in self.uncovered_steps.iter().take(MAX_PRINTED) {
            match after.join("; ") {
                start if start.is_empty() => writeln!(f, "  not covered: {step}, at the start")?,
                after => writeln!(f, "  not covered: {step}, after {after}")?,
            }
        }
        let more = (self.steps - self.steps_covered).saturating_sub(MAX_PRINTED as u64);
        if more > 0 {
            writeln!(f, "  ... and {more} more steps")?;
        }
        for requirement in self.uncovered_requirements.iter().take(MAX_PRINTED) {
            writeln!(f, "  requirement not covered: {requirement}")?;
        }
        match self.uncovered_requirements.len().saturating_sub(MAX_PRINTED) {
            0 => Ok(()),
            more => writeln!(f, "  ... and {more} more requirements; --json lists them"),
        }
    }
}
