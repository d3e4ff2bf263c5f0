//! `mvm generate`: writes test suites as source code, and the skeleton of an adapter.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::terminal::{self, counted};
use super::{Exit, ModelArgs, test, verdicts};
use crate::explore::Keep;
use crate::generate::{self, File, Language, MARK};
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

pub(super) fn run(args: &Args) -> Result<Exit> {
    let session = args.model.open()?;
    let names = session.select(|switches| switches.test_enabled)?;
    if names.is_empty() {
        let path = args.model.path.display();
        return Err(Error::Usage(format!(
            "no machine in {path} has the switch TestEnabled = true"
        )));
    }
    let project = session.model().project_folder().unwrap_or(Path::new(""));
    let mut written = HashMap::new();
    let mut skeletons = indexmap::IndexMap::<PathBuf, Vec<_>>::new();
    let mut exit = Exit::Done;
    for name in names {
        let generated = session.machine(&name).and_then(|machine| {
            let switches = machine.switches();
            let usual = || project.join(switches.generated_test_path.replace('\\', "/"));
            let folder = args.out.clone().unwrap_or_else(usual);
            let suite = test::suite(&session, &machine, Keep::Graph)?;
            let files = generate::suite(suite.cases(), switches, args.lang)?;
            let path = folder.join(&files[0].name);
            if let Some(other) = written.insert(path.clone(), name.clone()) {
                let path = path.display();
                return Err(Error::Usage(format!(
                    "{other} and {name} would both be written to {path}"
                )));
            }
            files.iter().try_for_each(|file| replace(&folder, file))?;
            let tests = suite.cases().initial().len() as u64;
            terminal::say(match args.model.json {
                true => json!({"machine": name, "tests": tests, "file": path.to_string_lossy()})
                    .to_string(),
                false => format!(
                    "{name}: wrote {} to {}",
                    counted(tests, "test"),
                    path.display()
                ),
            });
            let actions = skeletons.entry(folder).or_default();
            for action in &suite.cases().header.actions {
                if !actions.contains(action) {
                    actions.push(action.clone());
                }
            }
            Ok(())
        });
        if let Err(error) = generated {
            exit = exit.max(super::fail(&error));
        }
        if session.cancel().is_cancelled() {
            return Ok(exit.max(Exit::NoVerdict));
        }
    }
    for (folder, actions) in skeletons.iter().filter(|_| args.adapter) {
        for file in generate::adapter(actions, args.lang) {
            let path = folder.join(&file.name);
            let verb = if path.exists() { "kept" } else { "wrote" };
            if !path.exists() {
                verdicts::write(&path, file.text.as_bytes())?;
            }
            terminal::note(format_args!("{verb} {}", path.display()));
        }
    }
    Ok(exit)
}

/// Writes a generated file, but never over one that a person wrote.
fn replace(folder: &Path, file: &File) -> Result<()> {
    /// A generated file says so within this many bytes.
    const HEADING: u64 = 2048;

    let path = folder.join(&file.name);
    if let Ok(existing) = std::fs::File::open(&path) {
        let mut start = Vec::new();
        existing
            .take(HEADING)
            .read_to_end(&mut start)
            .map_err(Error::io(&path))?;
        if !start.is_empty() && !encoding_rs::UTF_8.decode(&start).0.contains(MARK) {
            return Err(Error::Usage(format!(
                "{} exists and is not marked as {MARK}; move it, or choose another folder with --out",
                path.display()
            )));
        }
    }
    verdicts::write(&path, file.text.as_bytes())
}
