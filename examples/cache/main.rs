//! Tests a Rust cache in process, on the fly.
//!
//!     CACHE_VARIANT=read-keeps-age cargo run --example cache

mod adapter;

use std::process::ExitCode;

use mvm::Model;
use mvm::testing::{self, Options};

fn main() -> mvm::Result<ExitCode> {
    let model = Model::from_texts([
        ("Model.cs", include_str!("Model.cs")),
        ("Config.cord", include_str!("Config.cord")),
    ])?;
    let machine = model.machine("Lru")?;
    let options = Options::of(machine.switches()).with(|it| it.max_steps = Some(1_000_000));
    let report = testing::on_the_fly(&machine, &mut adapter::create(), &options)?;
    for (_, failure) in report.failures() {
        println!("{failure}");
    }
    print!("{} after {} steps; {}", report.verdict(), report.steps, report.coverage);
    Ok(ExitCode::from(u8::from(!report.passed())))
}
