//! The arguments of the commands that talk to an adapter process.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use super::arguments::{ModelArgs, parse_size};
use super::session::Session;
use crate::testing::{Options, Process};
use crate::{Machine, Result, SwitchValue};

#[derive(clap::Args)]
pub(super) struct AdapterArgs {
    /// Decides the random choices of the tester and of the model [default: the switch RandomSeed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// How long the adapter may take to answer [default: QuiescenceTimeout, but at least 10s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    reply_timeout: Option<Duration>,
    /// The longest line that the adapter may write [default: 16M]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_message: Option<u64>,
    /// The command that starts the adapter
    #[arg(last = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl AdapterArgs {
    /// Opens the model with the seed as its switch `RandomSeed`, where the tester finds it too.
    pub fn open(&self, model: &ModelArgs) -> Result<Session> {
        let mut model = model.clone();
        let seed = self.seed.map(|seed| SwitchValue::Number(seed.cast_signed().into()));
        model.switches.extend(seed.map(|seed| ("RandomSeed".to_owned(), seed)));
        model.open()
    }

    pub fn options(&self, session: &Session, machine: &Machine) -> Options {
        let usual = Options::of(machine.switches());
        let max_message = self.max_message.map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
        Options {
            reply_timeout: self.reply_timeout,
            max_message: max_message.unwrap_or(usual.max_message),
            cancel: session.cancel().clone(),
            ..usual
        }
    }

    /// The adapter, if a command is given.
    pub fn process(&self, machine: &Machine, options: &Options) -> Option<Process> {
        let (program, arguments) = self.command.split_first()?;
        #[cfg(windows)]
        let program = batch_file(program).unwrap_or_else(|| program.into());
        let mut command = Command::new(program);
        command.args(arguments);
        Some(Process::new(command, machine, options))
    }
}

/// Windows itself finds only `.exe` files by a bare name, and tools such as `npm` are `.cmd` files.
#[cfg(windows)]
fn batch_file(program: &OsString) -> Option<PathBuf> {
    let is_batch =
        |extension: &std::ffi::OsStr| ["cmd", "bat"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    which::which(program).ok().filter(|path| path.extension().is_some_and(is_batch))
}

/// A number without a unit is seconds.
pub(super) fn parse_duration(text: &str) -> Result<Duration, &'static str> {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "ms" => Some(0.001),
        "" | "s" => Some(1.0),
        "m" | "min" => Some(60.0),
        "h" => Some(3600.0),
        _ => None,
    };
    let seconds = number.trim().parse::<f64>().ok().zip(unit);
    seconds
        .and_then(|(number, unit)| Duration::try_from_secs_f64(number * unit).ok())
        .ok_or("expected a time such as 500ms, 30s or 5m")
}
