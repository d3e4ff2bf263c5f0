//! `mvm view`: writes the viewer's page for a machine or a `.seexpl` file, and opens it.

use std::env;
use std::path::PathBuf;
use std::time::Instant;

use super::arguments::parse_size;
use super::{Exit, ModelArgs, browser, files, terminal};
use crate::explore::{Exploration, Keep, Options};
use crate::export::{self, Format};
use crate::graph::{Budget, Counts};
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Write this file instead of opening a browser; the extension picks the format
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Only print where the page is
    #[arg(long)]
    no_open: bool,
    /// The most that a .seexpl file may unpack to [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Resources")]
    max_unpacked: Option<u64>,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let out = (args.out.as_deref()).map(|path| Format::of(path).map(|format| (path, format)));
    let out = out.transpose()?;
    let input = &args.model.path;
    let (exploration, saved_page, budget) = if matches!(Format::of(input), Ok(Format::Seexpl)) {
        let limit = args.max_unpacked.unwrap_or(export::DEFAULT_UNPACKED_LIMIT);
        let cancel = terminal::interrupt().clone();
        let options = Options { max_memory: args.model.max_memory, cancel, ..Options::default() };
        let budget = options.budget(Counts::default(), None);
        (export::read_seexpl_within(input, limit, &budget)?, None, budget)
    } else {
        let session = args.model.open()?;
        let machine = session.only_machine()?;
        let start = Instant::now();
        let exploration = session.explore(&machine, Keep::Contents)?;
        let budget = session.budget(&machine, &exploration, start)?;
        let saved = session.model().folder().map(|folder| folder.join(".mvm"));
        let page = saved.map(|saved| saved.join(format!("{machine}.html")));
        (exploration, page, budget)
    };

    let file = match out {
        Some((path, format)) => {
            if let Ok(target) = path.canonicalize()
                && input.canonicalize().is_ok_and(|source| source == target)
            {
                return Err(Error::Usage("--out names the file to be read".to_owned()));
            }
            files::export(&exploration, format, path, &budget)?;
            path.to_owned()
        }
        None => write_page(&exploration, saved_page, &budget)?,
    };
    match args.model.json {
        true => terminal::say(serde_json::json!({ "file": file.to_string_lossy() })),
        false => terminal::say(file.display()),
    }
    let opens = out.is_none() && !args.no_open && !args.model.json;
    if opens && !browser::open(&file) {
        terminal::note("note: no browser could be started; open that file in one");
    }
    Ok(Exit::Done)
}

/// The page goes beside the saved results, where a reload finds the next one. Failing that, it
/// gets a temporary folder of its own.
fn write_page(exploration: &Exploration, saved_page: Option<PathBuf>, budget: &Budget) -> Result<PathBuf> {
    let write = |page: PathBuf| export::write_within(exploration, Format::Html, &page, budget).map(|()| page);
    if let Some(outcome @ (Ok(_) | Err(Error::NoVerdict(_)))) = saved_page.map(write) {
        return outcome;
    }
    let mut folder = tempfile::Builder::new();
    #[cfg(unix)]
    folder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder = folder.prefix("mvm-view-").tempdir();
    write(folder.map_err(Error::io(env::temp_dir()))?.keep().join("graph.html"))
}
