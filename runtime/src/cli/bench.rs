//! `mvm bench`: how fast a machine explores, and how fast its rules run on each tier.

use std::time::Duration;

use serde_json::json;

use super::session::{Gate, Session};
use super::terminal::{counted, say};
use super::{Exit, ModelArgs};
use crate::explore::Keep;
use crate::{Benchmark, Engine, Result, RuleSpeed};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Stop each exploration after so many seconds
    #[arg(long, value_name = "N", default_value_t = 10)]
    seconds: u64,
}

/// A rule's speed on the interpreter, with its speed on the JIT.
type Speeds = Vec<(RuleSpeed, f64)>;

pub(super) fn run(args: &Args) -> Result<Exit> {
    let session = Session::open(&args.model, Gate::Check)?;
    let names = session.select(|switches| switches.for_exploration)?;
    if names.is_empty() {
        return Err(session.nothing_to_explore());
    }
    for name in names {
        let benchmark = session
            .machine(&name)?
            .benchmark(&session.options(&name, Keep::Verdict), Duration::from_secs(args.seconds))?;
        let on = |engine| {
            args.model
                .builder()
                .engine(engine)
                .build()?
                .machine_with(&name, &args.model.switches)?
                .rule_speeds()
        };
        let speeds = on(Engine::Interp)?
            .into_iter()
            .zip(on(Engine::Jit)?.iter().map(|speed| speed.per_second))
            .collect();
        if args.model.json {
            say_json(&name, &benchmark, &speeds)
        } else {
            say_table(&name, &benchmark, &speeds)
        }
    }
    Ok(Exit::Done)
}

fn per_second(count: u64, benchmark: &Benchmark) -> f64 {
    (count as f64 / benchmark.time.as_secs_f64()).round()
}

fn say_json(name: &str, benchmark: &Benchmark, speeds: &Speeds) {
    let counts = benchmark.exploration.counts;
    let rules = speeds.iter().map(|(speed, jit)| {
        json!({"name": speed.name, "evaluations": speed.evaluations, "interp_per_second": speed.per_second.round(), "jit_per_second": jit.round()})
    });
    say(json!({
        "machine": name,
        "states": counts.states,
        "transitions": counts.transitions,
        "complete": benchmark.exploration.is_complete(),
        "seconds": benchmark.time.as_secs_f64(),
        "states_per_second": per_second(counts.states, benchmark),
        "transitions_per_second": per_second(counts.transitions, benchmark),
        "packed": benchmark.packed,
        "bytes_per_state": benchmark.state_bytes,
        "slow": benchmark.slowdowns,
        "compiled_functions": benchmark.compiled_functions,
        "jit_seconds": benchmark.jit_time.as_secs_f64(),
        "rules": rules.collect::<Vec<_>>(),
    }));
}

fn say_table(name: &str, benchmark: &Benchmark, speeds: &Speeds) {
    let counts = benchmark.exploration.counts;
    let extent = if benchmark.exploration.is_complete() { "" } else { ", not complete" };
    let (states, transitions) = (counted(counts.states, "state"), counted(counts.transitions, "transition"));
    say(format!("{name}: {states} and {transitions} in {:.3} s{extent}", benchmark.time.as_secs_f64()));
    say(format!("  {} a second", counted(per_second(counts.states, benchmark) as u64, "state")));
    say(format!(
        "  {} bytes a state, {}",
        benchmark.state_bytes,
        if benchmark.packed { "packed" } else { "in the general encoding" }
    ));
    say(format!(
        "  {} compiled in {:.1} ms",
        counted(benchmark.compiled_functions as u64, "function"),
        benchmark.jit_time.as_secs_f64() * 1e3
    ));
    benchmark.slowdowns.iter().for_each(|slowdown| say(format!("  {slowdown}")));
    let heading = "million evaluations a second";
    let width = speeds.iter().map(|(speed, _)| speed.name.chars().count()).fold(heading.len(), usize::max);
    say(format!("\n  {heading:width$}  {:>8}  {:>8}", "interp", "jit"));
    for (speed, jit) in speeds {
        say(format!("  {:width$}  {:8.2}  {:8.2}", speed.name, speed.per_second / 1e6, jit / 1e6));
    }
}
