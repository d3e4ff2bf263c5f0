//! Reports a test run: on the terminal, as JSON and as JUnit XML, with commands that replay failures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::adapter::AdapterArgs;
use super::files::{nearby, write};
use super::session::Session;
use super::terminal::{self, counted};
use super::{Exit, ModelArgs, junit, shell};
use crate::Result;
use crate::testing::{Case, Failure, Report, Verdict};

/// So many failures are printed in full, and so many cases are named at all.
const MAX_DETAILED: usize = 3;
const MAX_NAMED: usize = 12;

/// A failure's saved trace, and the command that runs it again.
pub(super) struct Replay {
    case: String,
    trace: PathBuf,
    command: String,
}

/// The failures worth a look: of each kind, the shortest.
fn distinct_failures(report: &Report) -> Vec<(&Case, &Failure)> {
    let mut failures: Vec<_> = report.failures().collect();
    failures.sort_by_key(|(_, failure)| failure.steps());
    let mut symptoms = HashSet::new();
    failures.retain(|(_, failure)| symptoms.insert(failure.symptom()));
    failures.truncate(MAX_DETAILED);
    failures
}

/// Saves the trace of each failure worth a look. One that cannot be saved costs only its command.
pub(super) fn save_traces(
    report: &Report,
    session: &Session,
    model: &ModelArgs,
    adapter: &AdapterArgs,
    mut first_path: Option<&Path>,
) -> Vec<Replay> {
    let folder = nearby(session.model().folder().unwrap_or(Path::new("")));
    let save = |(case, failure): (&Case, &Failure)| {
        let text = failure.trace_text(&report.machine);
        let name = format!("{}-{:.8}.jsonl", report.machine, blake3::hash(text.as_bytes()).to_hex());
        let wish = first_path.take().map(Path::to_owned);
        let usual = [folder.join(".mvm").join("failures"), std::env::temp_dir()].map(|it| it.join(&name));
        let mut paths = wish.into_iter().chain(usual);
        let trace = paths.find(|path| {
            let written = write(path, text.as_bytes());
            written.map_err(|error| terminal::note(format_args!("warning: {error}"))).is_ok()
        })?;
        Some(Replay {
            case: case.name.clone(),
            command: shell::replay_command(&model.path, &report.machine, &trace, &adapter.command),
            trace,
        })
    };
    distinct_failures(report).into_iter().filter_map(save).collect()
}

/// Prints the report, and writes the JUnit file if one is asked for.
pub(super) fn publish(
    report: &Report,
    replays: &[Replay],
    model: &ModelArgs,
    adapter: &AdapterArgs,
) -> Result<Exit> {
    if model.json {
        let mut json = report.to_json();
        for case in json["cases"].as_array_mut().into_iter().flatten() {
            if let Some(replay) = replays.iter().find(|it| case["name"] == it.case) {
                case["failure"]["trace_file"] = replay.trace.to_string_lossy().into();
                case["failure"]["replay"] = replay.command.as_str().into();
            }
        }
        terminal::say(json);
    } else {
        print(report, replays);
    }
    if let Some(why) = &report.aborted {
        terminal::note(format_args!("error: {why}"));
    }
    if let Some(path) = &adapter.junit {
        write(path, junit::text(report, |case, failure| details(case, failure, replays)).as_bytes())?;
    }
    Ok(match report.failures().next() {
        Some(_) => Exit::Finding,
        None if report.passed() => Exit::Done,
        None => Exit::NoVerdict,
    })
}

fn details(case: &Case, failure: &Failure, replays: &[Replay]) -> String {
    match replays.iter().find(|replay| replay.case == case.name) {
        Some(replay) => format!("{failure}  {:<14}{}\n", "replay:", replay.command),
        None => failure.to_string(),
    }
}

fn print(report: &Report, replays: &[Replay]) {
    let detailed = distinct_failures(report);
    for (case, failure) in &detailed {
        terminal::say(format_args!("FAILED {}: {}", case.name, details(case, failure, replays)));
    }
    let is_detailed = |case: &&Case| detailed.iter().any(|(it, _)| it.name == case.name);
    let others = report.cases.iter().filter(|case| !is_detailed(case));
    let others = others.filter_map(|case| match &case.verdict {
        Verdict::Failed(failure) => Some(format!("FAILED {}: {}", case.name, failure.symptom())),
        Verdict::Inconclusive(why) => Some(format!("INCONCLUSIVE {}: {why}", case.name)),
        Verdict::Passed | Verdict::Unfinished | Verdict::Skipped => None,
    });
    others.take(MAX_NAMED).for_each(terminal::say);
    if report.tests == 0 && report.aborted.is_some() {
        return;
    }
    let tally = ["passed", "failed", "inconclusive", "skipped"].into_iter().filter_map(|name| {
        let count = report.cases.iter().filter(|case| case.verdict.name() == name).count();
        (count > 0).then(|| format!("{count} {name}"))
    });
    let tally = match report.cases.len() {
        0 | 1 => String::new(),
        _ if report.passed() => String::new(),
        _ => format!(" ({})", tally.collect::<Vec<_>>().join(", ")),
    };
    // After a failure, most of what is left uncovered says nothing.
    let coverage = match detailed.is_empty() {
        true => report.coverage.to_string(),
        false => report.coverage.summary(),
    };
    terminal::say(format_args!(
        "{}: {}{tally}; ran {} in {}\n{}",
        report.machine,
        report.qualified_verdict(),
        counted(report.steps, "step"),
        counted(report.tests, "test"),
        coverage.trim_end(),
    ));
}
