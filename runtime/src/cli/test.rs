//! `mvm test`: tests the system behind an adapter process.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::adapter::{AdapterArgs, parse_duration};
use super::session::Session;
use super::shell::PYTHON;
use super::{Exit, ModelArgs, terminal, verdicts};
use crate::explore::{self, Keep};
use crate::export::{self, Overlay};
use crate::testing::{self, Options, Report, Suite};
use crate::{Error, Machine, Result};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Walk the model in lockstep with the system, instead of running a suite
    #[arg(long)]
    on_the_fly: bool,
    /// End after this time, such as 90s or 5m [default: at full coverage, or after 30s]
    #[arg(long, value_name = "TIME", value_parser = parse_duration, requires = "on_the_fly")]
    max_time: Option<Duration>,
    /// End after this many calls and events
    #[arg(long, value_name = "N", requires = "on_the_fly")]
    max_steps: Option<u64>,
    /// End after this many tests
    #[arg(long, value_name = "N", requires = "on_the_fly")]
    max_tests: Option<u64>,
    /// Skip a suite's other cases after the first failure
    #[arg(long)]
    fail_fast: bool,
    /// The time for shortening a failing trace; 0 turns that off
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "20s")]
    shrink_time: Duration,
    /// Save the first failing trace here [default: in .mvm/failures]
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Write the viewer's page, with the coverage and the failing trace laid over the graph
    #[arg(long, value_name = "FILE.html", conflicts_with = "on_the_fly")]
    view: Option<PathBuf>,
    #[command(flatten)]
    adapter: AdapterArgs,
}

pub(super) fn run(args: &Args) -> Result<Exit> {
    let session = args.adapter.open(&args.model)?;
    let machine = session.machine(&machine_to_test(&session)?)?;
    let usual = args.adapter.options(&session, &machine);
    let options = Options {
        max_time: args.max_time.or(usual.max_time),
        max_steps: args.max_steps,
        max_tests: args.max_tests.or(usual.max_tests),
        fail_fast: args.fail_fast,
        shrink_time: args.shrink_time,
        ..usual
    };
    let Some(mut adapter) = args.adapter.process(&machine, &options) else {
        return Err(Error::Usage(format!(
            "name the adapter's command after `--`, as in: mvm test MODEL -- {PYTHON} adapter.py"
        )));
    };
    let (report, suite) = match args.on_the_fly {
        true => (testing::on_the_fly(&machine, &mut adapter, &options)?, None),
        false => {
            let keep = if args.view.is_some() { Keep::Contents } else { Keep::Graph };
            let suite = suite(&machine, &session.options(machine.name(), keep))?;
            (suite.run(&mut adapter, &options)?, Some(suite))
        }
    };
    drop(adapter);
    let replays = verdicts::save_traces(&report, &session, &args.model, &args.adapter, args.trace.as_deref());
    let exit = verdicts::publish(&report, &replays, &args.model, &args.adapter)?;
    if let (Some(page), Some(suite)) = (&args.view, &suite) {
        let budget = session.budget(machine.name(), suite.exploration(), Instant::now())?;
        export::write_page_within(suite.exploration(), Some(&overlay(&report)), page, &budget)?;
    }
    Ok(exit)
}

/// The machine that `-m` names, or else the only one that is meant for tests.
pub(super) fn machine_to_test(session: &Session) -> Result<String> {
    let marked = session.select(|it| it.test_enabled && it.is_set("TestEnabled"))?;
    match <[String; 1]>::try_from(marked) {
        Ok([name]) => Ok(name),
        Err(_) => session.only_machine(),
    }
}

/// Makes a machine's suite, and warns of what it leaves out.
pub(super) fn suite(machine: &Machine, options: &explore::Options) -> Result<Suite> {
    let suite = Suite::of(machine, options)?;
    for stop in &suite.exploration().stopped_by {
        let (cause, name) = (stop.name(), machine.name());
        let help = match cause.ends_with("Bound") {
            true => {
                format!("help: --switch {cause}=none lifts the bound, and mvm test --on-the-fly needs none\n")
            }
            false => String::new(),
        };
        terminal::note(format_args!(
            "warning: the graph of {name} is incomplete because of {cause}, so its suite covers only a part\n{help}"
        ));
    }
    if suite.cases().initial().is_empty() {
        let name = machine.name();
        return Err(Error::Usage(format!("{name} has no step that a test could cover")));
    }
    Ok(suite)
}

fn overlay(report: &Report) -> Overlay {
    Overlay {
        covered: report.covered_steps.clone(),
        failing_trace: report.failing_steps.clone(),
        message: report
            .failures()
            .next()
            .map(|(_, failure)| format!("{}; observed {}", failure.reason, failure.observed())),
    }
}
