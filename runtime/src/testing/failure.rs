//! A failed test: what happened, what the model expected instead, and how to say so.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::protocol::excerpt;
use super::{Exchange, write_json};
use crate::graph::{Label, StepKind};

/// Of a longer trace, only the end is printed.
const MAX_TRACE_LINES: usize = 60;
const MAX_EXPECTED_LINES: usize = 10;
const MAX_LOG_LINES: usize = 30;

/// Why a test failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Reason {
    /// The model allows no such answer to the call.
    #[error("the call returned what the model does not allow")]
    WrongReturn,
    /// The model allows no such event here.
    #[error("an event came that the model does not allow")]
    UnexpectedEvent,
    /// The model waits for an event, and none came.
    #[error("an event that the model requires did not come")]
    Silence,
    /// Only in a log: mvm itself makes no such call.
    #[error("the model does not allow this call")]
    IllegalCall,
    /// The model neither accepts nor has a step.
    #[error("reached a non-accepting end state")]
    DeadEnd,
    /// The system threw or crashed.
    #[error("the system failed: {0}")]
    Error(String),
    /// The adapter did not answer in time.
    #[error("{0}")]
    Hang(String),
    /// The model itself has failed.
    #[error("the model reached an error state: {0}")]
    ModelError(String),
}

/// A step that the model and the system agreed on.
#[derive(Clone, Debug, PartialEq)]
pub struct TraceStep {
    /// The step as the model has it.
    pub label: Arc<Label>,
    /// What went to the system, or came from it.
    pub exchange: Exchange,
}

/// A step that the model would have allowed.
#[derive(Clone, Debug, PartialEq)]
pub struct Expected {
    /// The step as the model has it.
    pub label: Arc<Label>,
    /// What its objects and variables stand for, in words.
    pub bound: Vec<String>,
}

/// Why a test has failed, and how it got there.
#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    /// What kind of thing went wrong.
    pub reason: Reason,
    /// The steps before the failure.
    pub trace: Vec<TraceStep>,
    /// The calls and events before `trace`. Only that of a long log leaves any out.
    pub earlier_steps: usize,
    /// What the model would have allowed.
    pub expected: Vec<Expected>,
    /// What the system did instead, if anything.
    pub rejected: Option<Exchange>,
    /// The end of the adapter's standard error.
    pub log: String,
    /// The length of the test that first showed the failure, if this one is shorter.
    pub shrunk_from: Option<usize>,
    /// The trace as edges of the space that was tested.
    pub(super) path: Vec<usize>,
}

impl Failure {
    /// The calls and events of the test, a rejected one included.
    pub fn steps(&self) -> usize {
        let exchanges = self.trace.iter().map(|step| &step.exchange).chain(&self.rejected);
        self.earlier_steps + exchanges.filter(|it| it.kind() != StepKind::Return).count()
    }

    /// What the system did, as text.
    pub fn observed(&self) -> String {
        match (&self.rejected, &self.reason) {
            (Some(exchange), _) => excerpt(exchange.describe(self.last_call()).as_bytes()),
            (None, Reason::Error(_)) => "an error".into(),
            (None, _) => "nothing".into(),
        }
    }

    /// Equal for failures that probably have one cause.
    pub fn symptom(&self) -> String {
        let action = match &self.rejected {
            Some(Exchange::Event(event)) => &event.action,
            _ => self.last_call(),
        };
        format!("{action}: {}", self.reason.to_string().lines().next().unwrap_or_default())
    }

    /// The rules and requirements at stake are those of the expected steps, and of the last call
    /// where that is under way or nothing is expected.
    fn labels_at_stake(&self) -> impl Iterator<Item = &Arc<Label>> {
        let mut trace = self.trace.iter().rev().map(|step| &step.label);
        let last = match self.expected.is_empty() {
            true => trace.find(|label| label.kind != StepKind::Return),
            false => trace.next().filter(|label| label.kind == StepKind::Call),
        };
        last.into_iter().chain(self.expected.iter().map(|it| &it.label))
    }

    /// The rules behind the expected steps.
    pub fn rules(&self) -> Vec<String> {
        distinct(self.labels_at_stake().filter_map(|it| Some(it.source.as_ref()?.to_string())))
    }

    /// The requirements that the expected steps capture.
    pub fn requirements(&self) -> Vec<String> {
        let requirements = self.labels_at_stake().flat_map(|label| &label.requirements);
        distinct(requirements.map(|requirement| requirement.id.clone()))
    }

    /// As `mvm test --json` prints it.
    pub fn to_json(&self) -> Json {
        json!({
            "reason": self.reason.to_string(),
            "steps": self.steps(),
            "shrunk_from": self.shrunk_from,
            "trace": Json::from_iter(self.trace.iter().map(|step| step.label.text.as_str())),
            "expected": self.expectations(),
            "observed": self.observed(),
            "rules": self.rules(),
            "requirements": self.requirements(),
            "log": self.log,
        })
    }

    fn last_call(&self) -> &str {
        let action = self.trace.iter().rev().find_map(|step| match &step.exchange {
            Exchange::Call(call) => Some(call.action.as_str()),
            _ => None,
        });
        action.unwrap_or_default()
    }

    fn expectations(&self) -> Vec<String> {
        distinct(self.expected.iter().map(|Expected { label, bound }| {
            let constraints = label.constraints.iter().map(ToString::to_string);
            match distinct(constraints.chain(bound.iter().cloned())).join(", ") {
                none if none.is_empty() => label.text.clone(),
                conditions => format!("{label} where {conditions}"),
            }
        }))
    }

    /// A call shares its line with its return. The values of variables follow at the end.
    fn trace_lines(&self) -> Vec<String> {
        let line = |steps: &[TraceStep]| {
            let (mut text, mut seen) = (String::new(), Vec::new());
            for TraceStep { label, exchange } in steps {
                text += if label.kind == StepKind::Return { label.outputs() } else { &label.text };
                let values = label.arguments.iter().chain(&label.result).zip(exchange.values());
                let values = values.filter(|(value, _)| value.is_symbolic());
                seen.extend(
                    values
                        .map(|(value, json)| excerpt(format!("{value} is {}", write_json(json)).as_bytes())),
                );
            }
            match seen.is_empty() {
                true => text,
                false => format!("{text} where {}", seen.join(", ")),
            }
        };
        let lines = self.trace.chunk_by(|_, next| next.label.kind == StepKind::Return);
        lines.map(line).collect()
    }
}

fn distinct(texts: impl Iterator<Item = String>) -> Vec<String> {
    texts.collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// Writes a heading with the first of `lines`, and the others below.
fn section(f: &mut Formatter<'_>, heading: &str, lines: &[String]) -> fmt::Result {
    for (index, line) in lines.iter().take(MAX_EXPECTED_LINES).enumerate() {
        writeln!(f, "  {:<14}{line}", if index == 0 { heading } else { "" })?;
    }
    match lines.len().saturating_sub(MAX_EXPECTED_LINES) {
        0 => Ok(()),
        more => writeln!(f, "  {:<14}... and {more} more", ""),
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.reason)?;
        let lines = self.trace_lines();
        match self.shrunk_from {
            _ if lines.is_empty() => {}
            Some(length) => writeln!(f, "  trace, shrunk from {length} steps to {}:", self.steps())?,
            None => writeln!(f, "  trace:")?,
        }
        let hidden = lines.len().saturating_sub(MAX_TRACE_LINES);
        if hidden > 0 {
            writeln!(f, "       ... {} earlier steps", self.earlier_steps + hidden)?;
        }
        for (index, line) in lines.iter().enumerate().skip(hidden) {
            writeln!(f, "  {:>4}. {line}", self.earlier_steps + index + 1)?;
        }
        if !matches!(self.reason, Reason::DeadEnd | Reason::ModelError(_)) {
            let mut expected = self.expectations();
            if expected.is_empty() {
                expected.push(match self.reason {
                    Reason::IllegalCall => "no call".into(),
                    Reason::WrongReturn => "no return: the model allows none here".into(),
                    _ => "no event".into(),
                });
            }
            section(f, "expected:", &expected)?;
            section(f, "observed:", &[self.observed()])?;
        }
        section(f, "rule:", &self.rules())?;
        section(f, "requirements:", &self.requirements())?;
        let log: Vec<&str> = self.log.lines().collect();
        if !log.is_empty() {
            writeln!(f, "  the adapter's standard error:")?;
        }
        for line in &log[log.len().saturating_sub(MAX_LOG_LINES)..] {
            let indent = line.len() - line.trim_start_matches(' ').len();
            writeln!(f, "    | {:indent$}{}", "", excerpt(line.as_bytes()))?;
        }
        Ok(())
    }
}
