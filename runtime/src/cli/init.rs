//! `mvm init`: writes a starter model, a system and its adapter.

use std::path::PathBuf;

use super::files::write;
use super::shell::{self, PYTHON};
use super::{Exit, terminal};
use crate::generate::python_adapter_support;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder to write to
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let support = python_adapter_support();
    let files = [
        ("Model.cs", include_str!("starter/Model.cs")),
        ("Config.cord", include_str!("starter/Config.cord")),
        ("adapter.py", include_str!("starter/adapter.py")),
        (&support.name, &support.text),
    ];
    let files = files.map(|(name, text)| (args.dir.join(name), text));
    if let Some((path, _)) = files.iter().find(|(path, _)| path.exists()) {
        let path = path.display();
        return Err(Error::Usage(format!("{path} exists already, so nothing was written")));
    }
    for (path, text) in &files {
        write(path, text.as_bytes())?;
        terminal::say(format_args!("wrote {}", path.display()));
    }
    let [folder, adapter] = [&args.dir, &files[2].0].map(shell::word);
    terminal::say(format_args!(
        "\nExplore the model, then test the system against it:\n  \
         mvm run {folder}\n  mvm test {folder} -- {PYTHON} {adapter}"
    ));
    Ok(Exit::Done)
}
