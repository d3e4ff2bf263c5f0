//! The commands that explore nothing: `list`, `validate`, `eval` and `disasm`.

use serde_json::json;

use super::terminal::{counted, note, say, styles_notes};
use super::{Exit, ModelArgs};
use crate::{Error, Report, Result};

#[derive(clap::Args)]
pub(super) struct EvalArgs {
    #[command(flatten)]
    model: ModelArgs,
    /// A C# expression
    #[arg(allow_hyphen_values = true)]
    expression: String,
}

#[derive(clap::Args)]
pub(super) struct DisasmArgs {
    #[command(flatten)]
    model: ModelArgs,
    /// Static methods, such as Model.Add [default: all, or with -m all code that the machine reaches]
    functions: Vec<String>,
    /// Show the code as both tiers run it
    #[arg(long)]
    optimized: bool,
}

pub(super) fn list(args: &ModelArgs) -> Result<Exit> {
    let session = args.open()?;
    let names = session.select(|_| true)?;
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    for name in &names {
        let switches = session.switches(session.info(name)?);
        if args.json {
            let all = switches.iter().map(|(name, value)| (name.to_owned(), json!(value)));
            say(json!({"machine": name, "switches": all.collect::<serde_json::Map<_, _>>()}));
        } else {
            let set: Vec<String> =
                switches.written().map(|(name, value)| format!("{name}={value}")).collect();
            say(format!("{name:width$}  {}", set.join(" ")).trim_end());
        }
    }
    Ok(Exit::Done)
}

pub(super) fn validate(args: &ModelArgs) -> Result<Exit> {
    let (report, machines) = match args.builder().build() {
        Ok(model) => (model.validate(), model.machines().len()),
        Err(Error::Model(report)) => (report, 0),
        Err(other) => return Err(other),
    };
    note(report.render(styles_notes()));
    let errors = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let warnings = report.diagnostics.len() - errors;
    super::warnings::count_all(&report);
    if args.json {
        let diagnostics = diagnostics_as_json(&report);
        say(
            json!({"machines": machines, "errors": errors, "warnings": warnings, "diagnostics": diagnostics}),
        );
    } else {
        let counts = [(machines, "machine"), (errors, "error"), (warnings, "warning")];
        say(counts.map(|(count, noun)| counted(count as u64, noun)).join(", "));
    }
    Ok(if errors > 0 { Exit::BadInput } else { Exit::Done })
}

fn diagnostics_as_json(report: &Report) -> Vec<serde_json::Value> {
    let diagnostics = report.diagnostics.iter().map(|diagnostic| {
        let location = diagnostic.location(&report.sources);
        json!({
            "severity": diagnostic.severity(),
            "message": diagnostic.message(),
            "file": location.as_ref().map(|location| location.path.to_string_lossy()),
            "line": location.as_ref().map(|location| location.line),
            "column": location.as_ref().map(|location| location.column),
            "help": diagnostic.help(),
        })
    });
    diagnostics.collect()
}

pub(super) fn eval(args: &EvalArgs) -> Result<Exit> {
    let mut limits = args.model.limits();
    limits.fuel = args.model.max_step_work.unwrap_or(u64::MAX);
    let model = args.model.builder().limits(limits).build()?;
    let warnings = model.warnings();
    super::warnings::count_all(&warnings);
    if !warnings.diagnostics.is_empty() {
        note(format_args!("{}\n", warnings.render(styles_notes())));
    }
    let value = model.eval(&args.expression)?;
    match args.model.json {
        true => say(json!({"value": value})),
        false => say(value),
    }
    Ok(Exit::Done)
}

pub(super) fn disasm(args: &DisasmArgs) -> Result<Exit> {
    let session = args.model.open()?;
    let mut listings = Vec::new();
    for name in &args.model.machines {
        listings.push(session.machine(name)?.disassemble(args.optimized));
    }
    if listings.is_empty() || !args.functions.is_empty() {
        let functions: Vec<&str> = args.functions.iter().map(String::as_str).collect();
        listings.push(session.model().disassemble(&functions, args.optimized)?);
    }
    for listing in listings {
        match args.model.json {
            true => say(json!({"bytecode": listing})),
            false => say(listing.trim_end()),
        }
    }
    Ok(Exit::Done)
}
