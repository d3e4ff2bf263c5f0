//! Tells what `run` and `check` found: as text for one machine, a table for several, or JSON.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanCount;

use super::session::{Gate, Session};
use super::terminal::{counted, say};
use super::{Exit, ModelArgs, fail, listing, shell, warnings};
use crate::Result;
use crate::explore::{Exploration, Stop};

/// The steps of a larger graph are not printed.
const MOST_PRINTED_TRANSITIONS: u64 = 40;

/// What came of one machine.
pub(super) struct Outcome {
    pub exploration: Exploration,
    pub is_cached: bool,
    pub time: Duration,
    pub files: Vec<PathBuf>,
    /// True if a limit stopped the writing of others.
    pub lacks_files: bool,
}

pub(super) struct Reporter<'a> {
    session: &'a Session,
    args: &'a ModelArgs,
    gate: Gate,
    /// The summary's rows, if there are several machines.
    table: Option<Vec<[String; 5]>>,
    /// What stopped the machines in the summary.
    stops: BTreeSet<Stop>,
    exit: Exit,
}

impl<'a> Reporter<'a> {
    pub fn new(session: &'a Session, args: &'a ModelArgs, gate: Gate, machines: usize) -> Self {
        let heading = ["Machine", "States", "Transitions", "Result", "Open with"].map(String::from);
        Self {
            session,
            args,
            gate,
            table: (machines > 1 && !args.json).then(|| vec![heading]),
            stops: BTreeSet::new(),
            exit: Exit::Done,
        }
    }

    pub fn add(&mut self, name: &str, outcome: Result<Outcome>) {
        let exit = match &outcome {
            Ok(outcome) if outcome.lacks_files => self.exit_for(&outcome.exploration).max(Exit::NoVerdict),
            Ok(outcome) => self.exit_for(&outcome.exploration),
            Err(error) => fail(error),
        };
        self.exit = self.exit.max(exit);
        warnings::count(outcome.as_ref().is_ok_and(|outcome| outcome.exploration.dead_end_count > 0));
        match (outcome, self.table.take()) {
            (Ok(outcome), None) if self.args.json => say(to_json(name, &outcome)),
            (Ok(outcome), None) => say(self.describe(name, &outcome)),
            (Err(_), None) => {}
            (outcome, Some(mut table)) => {
                let mut row = [name, "", "", "failed", ""].map(String::from);
                if let Ok(outcome) = &outcome {
                    if exit != Exit::Done {
                        say(format_args!("{}\n", self.describe(name, outcome)));
                    }
                    self.stops.extend(&outcome.exploration.stopped_by);
                    let counts = outcome.exploration.counts;
                    row[1] = HumanCount(counts.states).to_string();
                    row[2] = HumanCount(counts.transitions).to_string();
                    row[3] = verdict(&outcome.exploration) + if outcome.is_cached { " (saved)" } else { "" };
                    row[4] = shell::view_command(&self.args.path, name);
                }
                table.push(row);
                self.table = Some(table);
            }
        }
    }

    pub fn finish(self) -> Exit {
        let rows = self.table.unwrap_or_default();
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let [a, b, c, d] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
        for [name, states, transitions, result, command] in &rows {
            say(format!("{name:a$}  {states:>b$}  {transitions:>c$}  {result:d$}  {command}").trim_end());
        }
        self.stops.into_iter().filter_map(advice).for_each(say);
        self.exit
    }

    fn exit_for(&self, exploration: &Exploration) -> Exit {
        let is_check = self.gate == Gate::Check;
        if exploration.error_count > 0 || (is_check && exploration.has_findings()) {
            Exit::Finding
        } else if exploration.stopped_by.iter().any(|stop| is_check || !stop.is_repeatable()) {
            Exit::NoVerdict
        } else {
            Exit::Done
        }
    }

    fn describe(&self, name: &str, outcome: &Outcome) -> String {
        let exploration = &outcome.exploration;
        let mut parts = Vec::new();
        let is_small = exploration.counts.transitions <= MOST_PRINTED_TRANSITIONS;
        if let Some(graph) = exploration.graph.as_ref().filter(|_| is_small && self.gate == Gate::Run) {
            parts.push(listing::steps(graph));
        }
        for finding in &exploration.errors {
            let fault = listing::fault(&finding.fault, self.session.model().sources());
            parts.push(format!("{fault}\n{}", listing::trace(&finding.trace)));
            if let (Some(part), more @ 1..) = (parts.last_mut(), finding.count.saturating_sub(1)) {
                let _ = write!(part, "\nThe same cause leads to {}.", counted(more, "more error state"));
            }
        }
        if let Some(trace) = &exploration.dead_end {
            let severity = if self.gate == Gate::Check { "error" } else { "warning" };
            let trace = listing::trace(trace);
            parts.push(format!("{severity}: a state does not accept, and has no step\n{trace}"));
            let refusals = exploration.refusals.iter();
            parts.extend(refusals.map(|refusal| listing::refusal(refusal, self.session.model().sources())));
        }
        let mut summary = format!(
            "{name}: {}, {}, {} ({})",
            counted(exploration.counts.states, "state"),
            counted(exploration.counts.transitions, "transition"),
            verdict(exploration),
            match outcome.time.as_secs_f64() {
                _ if outcome.is_cached => "saved result".into(),
                seconds if seconds < 1.0 => format!("{:.0} ms", (seconds * 1000.0).ceil()),
                seconds => format!("{seconds:.1} s"),
            }
        );
        for advice in exploration.stopped_by.iter().filter_map(|&stop| advice(stop)) {
            let _ = write!(summary, "\n  {advice}");
        }
        let unused = exploration.rules.iter().filter(|rule| rule.steps == 0 && exploration.is_complete());
        let unused: Vec<String> = unused.map(listing::rule).collect();
        if !unused.is_empty() {
            let _ = write!(summary, "\n  No step is made by {}", listing::some_of(&unused));
        }
        if let Some(first) = exploration.variety.first() {
            let sample = counted(first.states, "state");
            let _ = write!(summary, "\n  The fields that take the most values, in a sample of {sample}:");
        }
        for variety in &exploration.variety {
            let _ = write!(summary, "\n  {:>7}  {}", variety.values, variety.field);
        }
        for file in &outcome.files {
            let _ = write!(summary, "\n  Wrote {}", file.display());
        }
        parts.push(summary);
        parts.join("\n\n")
    }
}

fn verdict(exploration: &Exploration) -> String {
    let findings = [(exploration.error_count, "error"), (exploration.dead_end_count, "non-accepting end")];
    let findings = findings.into_iter().filter(|&(count, _)| count > 0);
    let mut parts: Vec<String> = findings.map(|(count, noun)| counted(count, noun)).collect();
    parts.push(match exploration.stopped_by.as_slice() {
        [] => "complete".into(),
        stops => {
            let names: Vec<&str> = stops.iter().map(|stop| stop.name()).collect();
            format!("stopped by {}", names.join(" and "))
        }
    });
    parts.join(", ")
}

fn advice(stop: Stop) -> Option<String> {
    let option = match stop {
        Stop::Interrupt => return None,
        Stop::Memory => "a larger --max-memory".into(),
        Stop::Sample => "narrower domains, or a larger DefaultParameterExpansionLimit".into(),
        Stop::StopAtError => "--switch StopAtError=false".into(),
        _ => format!("--switch {}=none", stop.name()),
    };
    Some(format!("To go further, use {option}"))
}

fn to_json(name: &str, outcome: &Outcome) -> serde_json::Value {
    let mut object = outcome.exploration.summary();
    object["machine"] = name.into();
    object["files"] = outcome.files.iter().map(|file| file.to_string_lossy()).collect();
    object["cached"] = outcome.is_cached.into();
    object["seconds"] = outcome.time.as_secs_f64().into();
    object
}
