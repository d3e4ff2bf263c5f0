//! `mvm generate`: writes test suites as source code, and the skeleton of an adapter.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use serde_json::json;

use super::session::Session;
use super::terminal::{self, counted};
use super::threads::in_parallel;
use super::{Exit, ModelArgs, files, test};
use crate::explore::{Bounds, Keep, Options};
use crate::generate::{self, File, Language, MARK};
use crate::graph::Action;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The language to write
    #[arg(long, value_enum, default_value = "csharp")]
    lang: Language,
    /// The folder to write to [default: the switch GeneratedTestPath]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write the skeleton of an adapter, keeping any file of it that exists
    #[arg(long)]
    adapter: bool,
}

/// One machine's suite, ready to be written.
struct Generated {
    folder: PathBuf,
    files: Vec<File>,
    tests: usize,
    /// The bound that cut the graph, if any.
    stopped_by: Option<&'static str>,
    actions: Vec<Arc<Action>>,
}

/// What has been written so far.
#[derive(Default)]
struct Written {
    /// The machine of each suite's file, in lower case, as Windows and macOS compare names.
    machines: HashMap<String, String>,
    /// The actions that the suites of each folder need.
    actions: IndexMap<PathBuf, Vec<Arc<Action>>>,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let session = args.model.open()?;
    let names = session.select(|switches| switches.test_enabled)?;
    if names.is_empty() {
        let path = args.model.path.display();
        return Err(Error::Usage(format!("no machine in {path} has the switch TestEnabled = true")));
    }
    let (mut written, mut exit) = (Written::default(), Exit::Done);
    let is_asked_for = |name: &str| {
        let info = session.info(name);
        !args.model.machines.is_empty()
            || names.len() == 1
            || info.is_ok_and(|info| session.switches(info).is_set("TestEnabled"))
    };
    in_parallel(
        &names,
        session.options("", Keep::Graph).thread_count(),
        |name, threads| generate(&session, args, name, threads),
        |name, generated| match generated {
            // `TestEnabled` is true by default, also for a scenario that only slices a model.
            Err(Error::Usage(why) | Error::NoVerdict(why))
                if !is_asked_for(name) && !session.cancel().is_cancelled() =>
            {
                terminal::note(format_args!("warning: {name} gets no suite: {why}"));
            }
            generated => {
                if let Err(error) = generated.and_then(|it| written.add(args, name, it)) {
                    exit = exit.max(super::fail(&error));
                }
            }
        },
    );
    if args.adapter {
        written.add_skeletons(args.lang)?;
    }
    Ok(match exit {
        Exit::Done if written.machines.is_empty() => Exit::BadInput,
        exit => exit,
    })
}

fn generate(session: &Session, args: &Args, name: &str, threads: usize) -> Result<Generated> {
    let machine = session.machine(name)?;
    let switches = machine.switches();
    let keep = if switches.log_probes.is_some() { Keep::Contents } else { Keep::Graph };
    let options = Options { threads: Some(threads), ..session.options(name, keep) };
    let start = Instant::now();
    let suite = test::suite(&machine, &options)?;
    let budget = options.budget(suite.exploration().counts, Bounds::of(switches).time_left(start));
    let cases = suite.cases();
    let named = |error| match error {
        Error::NoVerdict(stopped) => Error::NoVerdict(format!("writing the suite of {name} was {stopped}")),
        other => other,
    };
    let (files, tests) = match switches.generate_dynamic_test && args.lang == Language::Csharp {
        true => (generate::dynamic_suite_within(suite.graph(), switches, &budget).map_err(named)?, 1),
        false => (
            generate::suite_within(cases, switches, args.lang, &budget).map_err(named)?,
            cases.initial().len(),
        ),
    };
    let project = session.model().project_folder().unwrap_or(Path::new(""));
    let usual = || files::nearby(&project.join(switches.generated_test_path.replace('\\', "/")));
    Ok(Generated {
        folder: args.out.clone().unwrap_or_else(usual),
        files,
        tests,
        stopped_by: suite.exploration().stopped_by.first().map(|stop| stop.name()),
        actions: cases.header.actions.clone(),
    })
}

impl Written {
    fn add(&mut self, args: &Args, name: &str, generated: Generated) -> Result<()> {
        let Generated { folder, tests, stopped_by, .. } = generated;
        let path = folder.join(&generated.files[0].name);
        let shown = path.to_string_lossy();
        if let Some(other) = self.machines.insert(shown.to_lowercase(), name.into()) {
            return Err(Error::Usage(format!("{other} and {name} would both be written to {shown}")));
        }
        (generated.files.iter()).try_for_each(|file| replace(&folder, file))?;
        let cut = stopped_by.map(|bound| format!(", for a graph that is incomplete because of {bound}"));
        terminal::say(match args.model.json {
            true => json!({
                "machine": name,
                "tests": tests,
                "file": shown,
                "complete": stopped_by.is_none(),
                "stopped_by": stopped_by,
            })
            .to_string(),
            false => {
                format!(
                    "{name}: wrote {} to {shown}{}",
                    counted(tests as u64, "test"),
                    cut.unwrap_or_default()
                )
            }
        });
        let actions = self.actions.entry(folder).or_default();
        for action in generated.actions {
            if !actions.contains(&action) {
                actions.push(action);
            }
        }
        Ok(())
    }

    fn add_skeletons(&self, language: Language) -> Result<()> {
        for (folder, actions) in &self.actions {
            for file in generate::adapter(actions, language) {
                let mut path = folder.join(&file.name);
                // A machine often has the name of the type that it tests.
                if self.machines.contains_key(&path.to_string_lossy().to_lowercase()) {
                    let extension = path.extension().unwrap_or_default();
                    path = path.with_extension("Adapter").with_added_extension(extension);
                }
                let verb = if path.exists() { "kept" } else { "wrote" };
                if !path.exists() {
                    files::write(&path, file.text.as_bytes())?;
                }
                terminal::note(format_args!("{verb} {}", path.display()));
            }
        }
        Ok(())
    }
}

/// Writes a generated file, but never over one that a person wrote.
fn replace(folder: &Path, file: &File) -> Result<()> {
    /// A generated file says so within this many bytes.
    const HEADING: u64 = 2048;

    let path = folder.join(&file.name);
    if let Ok(existing) = std::fs::File::open(&path) {
        let mut start = Vec::new();
        existing.take(HEADING).read_to_end(&mut start).map_err(Error::io(&path))?;
        if !start.is_empty() && !encoding_rs::UTF_8.decode(&start).0.contains(MARK) {
            return Err(Error::Usage(format!(
                "{} exists and is not marked as {MARK}; move it, or choose another folder with --out",
                path.display()
            )));
        }
    }
    files::write(&path, file.text.as_bytes())
}
