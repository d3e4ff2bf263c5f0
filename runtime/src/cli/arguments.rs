//! The arguments that all commands on a model share.

use std::io::Write;
use std::num::NonZero;
use std::path::PathBuf;

use mvm_compiler::syntax::{HIGHEST_MAX_NESTING, MAX_NESTING};

use super::session::{Gate, Session};
use crate::explore::Packing;
use crate::{Engine, Limits, Model, ModelBuilder, Result, SwitchValue};

#[derive(Clone, clap::Args)]
pub(super) struct ModelArgs {
    /// A .cord file, a .csproj, a .sln or a folder; for eval and disasm also a .cs file
    pub path: PathBuf,
    /// The machine to use; can be repeated
    #[arg(short, long = "machine", value_name = "MACHINE")]
    pub machines: Vec<String>,
    /// Load this file or folder too
    #[arg(long = "source", value_name = "FILE|DIR")]
    pub sources: Vec<PathBuf>,
    /// Override a Cord switch, such as StateBound=none
    #[arg(long = "switch", value_name = "NAME=VALUE", value_parser = parse_switch)]
    pub switches: Vec<(String, SwitchValue)>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// Exit with 1 if there is a warning
    #[arg(long)]
    pub strict: bool,
    /// Ignore the saved result
    #[arg(long)]
    pub re_explore: bool,
    /// The value of DateTime.Now, such as 2024-02-29T12:00
    #[arg(long, value_name = "TIME", value_parser = parse_ticks)]
    pub now: Option<i64>,
    /// How model code runs; auto interprets, and compiles what gets hot
    #[arg(long, value_enum, default_value = "auto", help_heading = "Resources")]
    engine: EngineName,
    /// How states are held, which changes no result
    #[arg(long, value_enum, default_value = "auto", help_heading = "Resources", hide_short_help = true)]
    pub packing: Packing,
    /// [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Resources")]
    pub threads: Option<NonZero<usize>>,
    /// Stop at this much memory, such as 200M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Resources")]
    pub max_memory: Option<u64>,
    /// The calls and loop iterations allowed in one step [default: 100000000]
    #[arg(long, value_name = "N", help_heading = "Resources")]
    pub max_step_work: Option<u64>,
    /// The memory that one step may allocate [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Resources")]
    max_step_memory: Option<u64>,
    /// How many levels C# may nest, up to 4096; the limits on generic types grow with it
    #[arg(long, value_name = "N", default_value_t = MAX_NESTING, help_heading = "Resources")]
    #[arg(value_parser = clap::value_parser!(u32).range(i64::from(MAX_NESTING)..=HIGHEST_MAX_NESTING.into()))]
    pub max_nesting: u32,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum EngineName {
    Auto,
    Interp,
    Jit,
}

impl ModelArgs {
    pub fn open(&self) -> Result<Session> {
        Session::open(self, Gate::Run)
    }

    pub fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        limits.fuel = self.max_step_work.unwrap_or(limits.fuel);
        if let Some(bytes) = self.max_step_memory {
            limits.arena_bytes = bytes.try_into().unwrap_or(usize::MAX);
        }
        for (name, value) in &self.switches {
            if let (true, SwitchValue::Number(depth)) = (name.eq_ignore_ascii_case("StackDepth"), value) {
                limits.depth = (*depth).try_into().unwrap_or(u32::MAX);
            }
        }
        limits
    }

    pub fn builder(&self) -> ModelBuilder {
        if self.strict {
            super::warnings::make_strict();
        }
        let engine = match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Interp => Engine::Interp,
            EngineName::Jit => Engine::Jit,
        };
        let builder = Model::builder()
            .path(&self.path)
            .engine(engine)
            // An audited run repeats exactly, down to the order in which values are interned.
            .compile_in_background(self.packing != Packing::Audited)
            .limits(self.limits())
            .max_nesting(self.max_nesting);
        let builder = builder.console(|text| _ = std::io::stderr().write_all(text.as_bytes()));
        let builder = self.sources.iter().fold(builder, ModelBuilder::source);
        self.now.into_iter().fold(builder, ModelBuilder::now)
    }
}

fn parse_switch(text: &str) -> Result<(String, SwitchValue), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as StateBound=none")?;
    Ok((name.trim().to_owned(), SwitchValue::parse(value.trim())))
}

pub(super) fn parse_size(text: &str) -> Result<u64, &'static str> {
    let text = text.to_ascii_uppercase();
    let text = text.trim_end_matches('B').trim_end_matches('I');
    let power = text.chars().last().and_then(|unit| "KMGT".find(unit));
    let number = &text[..text.len() - usize::from(power.is_some())];
    let scale = 1024_f64.powi(power.map_or(0, |power| power as i32 + 1));
    match number.trim().parse::<f64>() {
        Ok(number) if number * scale >= 1.0 => Ok((number * scale) as u64),
        _ => Err("expected a size such as 200M or 8G"),
    }
}

/// A time with an offset means that moment in UTC.
fn parse_ticks(text: &str) -> Result<i64, &'static str> {
    let in_utc = |moment: jiff::Timestamp| jiff::tz::Offset::UTC.to_datetime(moment);
    let time = text.parse().map(in_utc).or_else(|_| text.parse());
    let since_epoch = time.map(|time| time.duration_since(jiff::civil::date(1, 1, 1).into()));
    match since_epoch {
        Ok(span) if !span.is_negative() => Ok((span.as_nanos() / 100) as i64),
        _ => Err("expected a date or time such as 2024-02-29 or 2024-02-29T12:00:00"),
    }
}
