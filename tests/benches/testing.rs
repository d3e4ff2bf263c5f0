//! Steps a second in process and over the adapter protocol: `cargo bench --bench testing`.
//!
//! The adapter process is this program again, doing next to nothing, and a loop that only writes
//! and reads lines shows what the pipes allow.

#[allow(dead_code)]
#[path = "../../examples/cache/adapter/mod.rs"]
mod cache;

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use mvm::testing::{self, Adapter, Options, Process};
use mvm::{Machine, Model};
use mvm_tests::{model, ok, repository};

const ROUND_TRIPS: u64 = 100_000;
const PING: &str = "static class M { [Microsoft.Modeling.Rule] static void Ping(int n) { } }";
const PING_CORD: &str = "config A { action abstract static void S.Ping(int n) where n in {1..9}; }
    machine M() : A { construct model program from A }";
const PYTHON: &str = r#"
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    result = {"protocol": 1} if request["method"] == "initialize" else {}
    print(json.dumps({"id": request["id"], "result": result}) + '\n{"method":"idle"}', flush=True)
"#;

fn main() {
    if std::env::args().any(|argument| argument == "--serve") {
        return serve();
    }
    let cache = ok(ok(Model::open(repository().join("examples/cache"))).machine("Lru"));
    let rate = steps_a_second(&cache, &mut cache::CacheAdapter::new("erratic"), 10_000_000);
    println!("in process, the cache example: {rate:.0} steps/s");

    let ping = ok(model(PING, PING_CORD).machine("M"));
    for (name, command) in [("Rust", rust as fn() -> Command), ("Python", python)] {
        let mut process = Process::new(command(), &ping, &Options::of(ping.switches()));
        let rate = steps_a_second(&ping, &mut process, ROUND_TRIPS);
        let limit = round_trips_a_second(command());
        println!("empty {name} adapter: {rate:.0} steps/s; bare round trips: {limit:.0}/s");
    }
}

fn rust() -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.arg("--serve");
    command
}

fn python() -> Command {
    let mut command = Command::new("python3");
    command.args(["-c", PYTHON]);
    command
}

fn serve() {
    let mut output = std::io::stdout().lock();
    for (id, line) in (1..).zip(std::io::stdin().lock().lines()) {
        line.unwrap();
        let result = if id == 1 { r#"{"protocol":1}"# } else { "{}" };
        let lines = format!("{{\"id\":{id},\"result\":{result}}}\n{{\"method\":\"idle\"}}\n");
        output.write_all(lines.as_bytes()).unwrap();
    }
}

fn steps_a_second(machine: &Machine, adapter: &mut dyn Adapter, steps: u64) -> f64 {
    let options = Options::of(machine.switches()).with(|it| it.max_steps = Some(steps));
    let start = Instant::now();
    let report = ok(testing::on_the_fly(machine, adapter, &options));
    assert!(report.passed(), "{report:?}");
    report.steps as f64 / start.elapsed().as_secs_f64()
}

fn round_trips_a_second(mut command: Command) -> f64 {
    let start = Instant::now();
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let call = br#"{"jsonrpc":"2.0","id":1,"method":"call","params":{"action":"S.Ping","args":[1]}}
"#;
    for _ in 0..ROUND_TRIPS {
        input.write_all(call).unwrap();
        lines.nth(1).unwrap().unwrap();
    }
    drop(input);
    child.wait().unwrap();
    ROUND_TRIPS as f64 / start.elapsed().as_secs_f64()
}
