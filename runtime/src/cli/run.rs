//! `mvm run` and `mvm check`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::report::{Outcome, Reporter};
use super::session::{Gate, Session};
use super::threads::in_parallel;
use super::{Exit, ModelArgs, fail, saved, terminal};
use crate::explore::{Keep, Options};
use crate::export::Format;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Write the graph as .seexpl, .json, .dot, .svg, .html, .mmd or .aut; can be repeated. With
    /// several machines, each one's name goes before the extension
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Explore again whenever a source changes
    #[arg(long)]
    watch: bool,
}

pub(super) fn run(args: &Args, gate: Gate) -> Result<Exit> {
    let outputs = args.out.iter().map(|path| Ok((path.as_path(), Format::of(path)?)));
    let outputs = outputs.collect::<Result<Vec<_>>>()?;
    let explore = || explore_all(&args.model, gate, &outputs);
    match args.watch {
        true => watch(&args.model, explore),
        false => explore(),
    }
}

/// Compares the sources' contents, which no editor's way of saving can fool.
fn watch(args: &ModelArgs, explore: impl Fn() -> Result<Exit>) -> Result<Exit> {
    const LEAST_PAUSE: Duration = Duration::from_millis(100);

    let builder = args.builder();
    let mut explored = None;
    let mut exit = Exit::Done;
    while !terminal::interrupt().is_cancelled() {
        let start = Instant::now();
        let sources = builder.read_sources();
        let seen = sources.map(|sources| saved::fingerprint(&sources)).map_err(|error| error.to_string());
        let pause = LEAST_PAUSE.max(start.elapsed() * 10);
        if explored.as_ref() != Some(&seen) {
            explored = Some(seen);
            exit = explore().unwrap_or_else(|error| fail(&error));
            terminal::note("Waiting for a change; Ctrl-C ends.");
        }
        std::thread::sleep(pause);
    }
    Ok(exit)
}

fn explore_all(args: &ModelArgs, gate: Gate, outputs: &[(&Path, Format)]) -> Result<Exit> {
    let session = Session::open(args, gate)?;
    let names = session.select(|switches| switches.for_exploration)?;
    if names.is_empty() {
        return Err(session.nothing_to_explore());
    }
    for name in &names {
        if !session.switches(session.info(name)?).for_exploration {
            return Err(Error::Usage(format!(
                "machine `{name}` has the switch ForExploration = false; \
                 explore it with --switch ForExploration=true"
            )));
        }
    }
    let keep = outputs.iter().map(|(_, format)| format.keep()).max();
    let explore = |name: &str, threads: usize| {
        let start = Instant::now();
        let options =
            Options { threads: Some(threads), ..session.options(name, keep.unwrap_or(Keep::Verdict)) };
        let (mut exploration, is_cached) = session.explore_with(name, options)?;
        let (time, mut files, mut lacks_files) = (start.elapsed(), Vec::new(), false);
        let budget = session.budget(name, &exploration, start)?;
        for &(path, format) in outputs {
            let path = if names.len() > 1 { named_for(path, name) } else { path.to_owned() };
            match super::files::export(&exploration, format, &path, &budget) {
                // What was found is still worth reporting.
                Err(error @ Error::NoVerdict(_)) => lacks_files = fail(&error) == Exit::NoVerdict,
                outcome => files.push(outcome.map(|()| path)?),
            }
        }
        exploration.graph.take_if(|_| names.len() > 1);
        Ok(Outcome { exploration, is_cached, time, files, lacks_files })
    };
    let mut reporter = Reporter::new(&session, args, gate, names.len());
    let threads = session.options("", Keep::Verdict).thread_count();
    in_parallel(&names, threads, explore, |name, outcome| reporter.add(name, outcome));
    Ok(reporter.finish())
}

/// `graph.svg` becomes `graph.Machine.svg`.
fn named_for(path: &Path, machine: &str) -> PathBuf {
    path.with_extension(machine).with_added_extension(path.extension().unwrap_or_default())
}
