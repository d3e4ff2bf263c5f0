//! `mvm replay`: checks a trace against the model, or runs it against an adapter.

use std::path::PathBuf;

use serde_json::json;

use super::adapter::AdapterArgs;
use super::terminal::{self, counted};
use super::test::machine_to_test;
use super::{Exit, ModelArgs, verdicts};
use crate::testing::{self, Legality, Log};
use crate::{Error, Machine, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// A trace that `mvm test` saved, or a log of adapter protocol messages
    trace: PathBuf,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let log = Log::open(&args.trace)?;
    let session = args.adapter.open(&args.model)?;
    let machine = session.machine(&machine_to_test(&session)?)?;
    let options = args.adapter.options(&session, &machine);
    match args.adapter.process(&machine, &options) {
        Some(mut adapter) => {
            let report = testing::replay(&machine, &log, &mut adapter, &options)?;
            verdicts::publish(&report, &[], &args.model, &args.adapter)
        }
        None if log.is_empty() => Err(Error::Usage(format!("{} holds no step", args.trace.display()))),
        None => check(&machine, &log, args),
    }
}

fn check(machine: &Machine, log: &Log, args: &Args) -> Result<Exit> {
    let (name, path) = (machine.name(), args.trace.display());
    let (exit, json, text) = match testing::check_log(machine, log)? {
        Legality::Legal { steps, accepted } => (
            Exit::Done,
            json!({"machine": name, "verdict": "passed", "steps": steps, "accepted": accepted}),
            format!(
                "{name} allows {path}: {}{}",
                counted(steps as u64, "step"),
                if accepted { "" } else { ", ending where the model does not accept" }
            ),
        ),
        Legality::Illegal { line, failure } => (
            Exit::Finding,
            json!({"machine": name, "verdict": "failed", "line": line, "failure": failure.to_json()}),
            format!("{path}:{line}: step {} is illegal: {failure}", failure.steps()),
        ),
    };
    terminal::say(if args.model.json { json.to_string() } else { text.trim_end().into() });
    Ok(exit)
}
