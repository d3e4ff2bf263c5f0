//! What a step, a snapshot and a call across the boundary cost: `cargo bench -p mvm-peers`.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use mvm::{Engine, Model, Registry};

type Outcome = Result<(), Box<dyn Error>>;

/// An unoptimised build only shows that the benchmark runs.
const ROUNDS: u32 = if cfg!(debug_assertions) { 1000 } else { 1_000_000 };

const CSHARP: &str = "
using Microsoft.Modeling;
static class Clock {
    static int hour, minute;
    [Rule] static void Tick() { minute = (minute + 1) % 60; }
    [Rule] static void Chime() { hour = (hour + 1) % 12; }
}
static class Meter {
    static long total, reading;
    static bool isSealed;
    [Rule] static void Tick() { Condition.IsFalse(isSealed); total++; reading++; }
    [Rule] static void Chime() { Condition.IsTrue(reading > 1000000000); reading = 0; }
    [Rule] static void Add(int units) { Condition.IsFalse(isSealed); total += units; }
    [StateInvariant] static bool AddsUp() => reading <= total;
}
static class Calls {
    static long Sum(long n) { long s = 0; for (long i = 0; i < n; i++) s = Host.Add(s, i); return s; }
    static long calls;
    static long Twice(long n) { calls++; return 2 * n; }
}";

const CORD: &str = r#"
config Actions { action abstract static void Sut.Tick(); action abstract static void Sut.Chime(); }
machine Clock() : Actions { construct model program from Actions where scope = "Clock" }
config Metering : Actions { action abstract static void Sut.Add(int units) where units in {1000, 1000000}; }
machine Meter() : Metering { construct model program from Metering where scope = "Meter" }"#;

/// Prints the best of five runs of `work`, which does something [`ROUNDS`] times.
fn time(what: &str, mut work: impl FnMut() -> Outcome) -> Outcome {
    let mut best = f64::MAX;
    for _ in 0..5 {
        let start = Instant::now();
        work()?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("{:8.1} ns  {what}", best * 1e9 / f64::from(ROUNDS));
    Ok(())
}

fn time_each<T, E: Into<Box<dyn Error>>>(what: &str, mut once: impl FnMut(usize) -> Result<T, E>) -> Outcome {
    time(what, || {
        for round in 0..ROUNDS as usize {
            black_box(once(round).map_err(Into::into)?);
        }
        Ok(())
    })
}

fn model(engine: Engine) -> mvm::Result<Model> {
    let mut registry = Registry::standard();
    registry.function("Host.Add", |a: i64, b: i64| a + b);
    let builder = Model::builder().text("Model.cs", CSHARP).text("Config.cord", CORD);
    builder.registry(registry).engine(engine).build()
}

fn stepping() -> Outcome {
    let model = model(Engine::Auto)?;
    let mut meter = model.machine("Meter")?.walker()?;
    time_each("new state: take the first step", |_| meter.take(0).map(drop))?;
    time_each("new state: perform the last of four moves", |_| meter.perform("Add", (1_000_000,)).map(drop))?;
    time_each("new state: list three steps, and take one", |round| {
        let count = meter.steps()?.len();
        meter.take(round % count).map(drop)
    })?;
    let mut clock = model.machine("Clock")?.walker()?;
    time_each("known state: list the steps, and take one", |round| {
        black_box(clock.steps()?);
        clock.take(usize::from(round % 7 == 0)).map(drop)
    })?;
    time_each("snapshot", |_| mvm::Result::<_>::Ok(meter.snapshot()))?;
    let states = [meter.snapshot(), meter.initial()[0].clone()];
    time_each("restore", |round| meter.restore(black_box(&states[round % 2])))
}

fn mvm_calls(engine: Engine) -> Outcome {
    let mut calls = model(engine)?.instance(&["Sum", "Twice"])?;
    time(&format!("script calls host: mvm, {engine:?}"), || {
        Ok(calls.call::<i64>("Sum", (ROUNDS,)).map(drop)?)
    })?;
    time_each(&format!("host calls script: mvm, {engine:?}"), |round| calls.call::<i64>("Twice", (round,)))
}

fn lua_calls() -> Outcome {
    let lua = mlua::Lua::new();
    let add = lua.create_function(|_, (a, b): (i64, i64)| Ok(a + b))?;
    let sum = "local add, n = ...; local s = 0; for i = 0, n - 1 do s = add(s, i) end; return s";
    let sum = lua.load(sum).into_function()?;
    time("script calls host: mlua, Lua 5.4", || Ok(sum.call::<i64>((&add, ROUNDS)).map(drop)?))?;
    let twice: mlua::Function =
        lua.load("local calls = 0; return function(n) calls = calls + 1; return 2 * n end").eval()?;
    time_each("host calls script: mlua, Lua 5.4", |round| twice.call::<i64>(round))
}

fn rhai_calls() -> Outcome {
    let mut engine = rhai::Engine::new();
    engine.register_fn("add", |a: i64, b: i64| a + b);
    let script = engine
        .compile("fn sum(n) { let s = 0; for i in 0..n { s = add(s, i); } s } fn twice(n) { 2 * n }")?;
    let mut scope = rhai::Scope::new();
    let mut call = |name: &str, argument: i64| engine.call_fn::<i64>(&mut scope, &script, name, (argument,));
    time("script calls host: Rhai", || Ok(call("sum", ROUNDS.into()).map(drop)?))?;
    time_each("host calls script: Rhai", |round| call("twice", round as i64))
}

fn main() -> Outcome {
    stepping()?;
    mvm_calls(Engine::Auto)?;
    mvm_calls(Engine::Interp)?;
    lua_calls()?;
    rhai_calls()
}
