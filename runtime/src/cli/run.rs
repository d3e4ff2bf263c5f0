//! `mvm run` and `mvm check`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use super::report::{Outcome, Reporter};
use super::session::{Gate, Session};
use super::{Exit, ModelArgs, fail, saved, terminal};
use crate::explore::{Keep, Options};
use crate::export::{self, Format};
use crate::{Error, Result};

/// A machine needs as much stack on another thread as on the main one.
const STACK_BYTES: usize = 8 << 20;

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
        let (time, mut files) = (start.elapsed(), Vec::new());
        for &(path, format) in outputs {
            let path = if names.len() > 1 { named_for(path, name) } else { path.to_owned() };
            export::write(&exploration, format, &path)?;
            files.push(path);
        }
        exploration.graph.take_if(|_| names.len() > 1);
        Ok(Outcome { exploration, is_cached, time, files })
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

/// Gives each machine its share of `threads`, and reports on them in the order of `names`.
pub(super) fn in_parallel<T: Send>(
    names: &[String],
    threads: usize,
    explore: impl Fn(&str, usize) -> T + Sync,
    mut report: impl FnMut(&str, T),
) {
    let workers = threads.min(names.len());
    let (next, (finish, finished)) = (AtomicUsize::new(0), channel());
    std::thread::scope(|scope| {
        for _ in (0..workers).filter(|_| workers > 1) {
            let (finish, next, explore) = (finish.clone(), &next, &explore);
            let work = move || {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in claims.take_while(|&index| index < names.len()) {
                    let _ = finish.send((index, explore(&names[index], threads / workers)));
                }
            };
            // What no worker takes on is explored below.
            let _ = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
        drop(finish);
        let mut early = std::collections::HashMap::new();
        for (index, name) in names.iter().enumerate() {
            while !early.contains_key(&index)
                && let Ok((index, outcome)) = finished.recv()
            {
                early.insert(index, outcome);
            }
            report(name, early.remove(&index).unwrap_or_else(|| explore(name, threads)));
        }
    });
}
