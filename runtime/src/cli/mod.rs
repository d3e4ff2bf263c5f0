//! The `mvm` command.

mod adapter;
mod arguments;
mod bench;
mod browser;
mod files;
mod generate;
mod init;
mod inspect;
mod junit;
mod listing;
mod replay;
mod report;
mod run;
mod saved;
mod session;
mod shell;
mod signals;
mod terminal;
mod test;
mod threads;
mod verdicts;
mod view;
mod warnings;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::arguments::ModelArgs;
use self::session::Gate;
use crate::{Error, Result};

/// Explores Spec Explorer model programs, and tests systems against them.
#[derive(Parser)]
#[command(name = "mvm", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Explore machines
    Run(run::Args),
    /// Explore as a gate for CI: no default bounds, and a dead end or a bound is never a pass
    Check(run::Args),
    /// List the machines with their switches
    List(ModelArgs),
    /// Report the errors and warnings of all machines, without exploring
    Validate(ModelArgs),
    /// Show the graph of a machine, or of a .seexpl file, in a browser
    View(view::Args),
    /// Test the system behind an adapter process
    Test(test::Args),
    /// Check a trace against the model, or run it against an adapter
    Replay(replay::Args),
    /// Write test suites as source code
    Generate(generate::Args),
    /// Write a starter model with an adapter
    Init(init::Args),
    /// Evaluate a C# expression in the model's initial state
    Eval(inspect::EvalArgs),
    /// Measure how fast machines explore, and their rules on each tier
    Bench(bench::Args),
    /// Print bytecode
    Disasm(inspect::DisasmArgs),
}

/// How a command ends. Of several machines' endings, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done,
    NoVerdict,
    Finding,
    BadInput,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(match exit {
            Exit::Done => 0,
            Exit::Finding => 1,
            Exit::BadInput => 2,
            Exit::NoVerdict => 3,
        })
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let exit = threads::with_full_stack(|| match Cli::try_parse() {
        Ok(cli) => warnings::apply_to(execute(cli.command).unwrap_or_else(|error| fail(&error))),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        Err(help) => {
            terminal::check_written(help.print());
            Exit::Done
        }
    });
    if terminal::has_lost_results() { Exit::BadInput } else { exit }.into()
}

fn execute(command: Command) -> Result<Exit> {
    match command {
        Command::Run(args) => run::run(&args, Gate::Run),
        Command::Check(args) => run::run(&args, Gate::Check),
        Command::List(args) => inspect::list(&args),
        Command::Validate(args) => inspect::validate(&args),
        Command::View(args) => view::run(&args),
        Command::Test(args) => test::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Generate(args) => generate::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Eval(args) => inspect::eval(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Disasm(args) => inspect::disasm(&args),
    }
}

/// Prints an error, and tells what it means for the exit code.
fn fail(error: &Error) -> Exit {
    match error {
        Error::Model(report) => terminal::note(report.render(terminal::styles_notes())),
        Error::Limit(_) => terminal::note(format_args!(
            "error: {error}\nhelp: --max-step-work and --max-step-memory raise the limits of one step"
        )),
        _ => terminal::note(format_args!("error: {error}")),
    }
    match error {
        Error::Thrown(_) => Exit::Finding,
        Error::Limit(_) | Error::NoVerdict(_) => Exit::NoVerdict,
        Error::Model(_) | Error::Usage(_) | Error::Io { .. } => Exit::BadInput,
    }
}
