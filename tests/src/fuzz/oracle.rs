//! Holds generated model programs in plain C# against a search on real .NET.
//!
//! Both sides sum a search up in one line: the states that are no errors, their transitions, and the
//! number and a hash of the *sights*. A sight is the view of a state, an action, and the view after it.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};

use mvm::graph::Counts;
use mvm::{Engine, Machine, Value};
use serde_json::json;

use super::Dice;
use super::machines::{Generated, Library};
use crate::{ok, repository};

fn generate(seed: u64) -> Generated {
    Generated::new(&mut Dice::new(seed), Library::Plain)
}

/// FNV-1a, as in the searcher.
fn hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Starts the line of a seed, so that a line recorded for another program is not taken for a fault of mvm.
fn heading(seed: u64, program: &Generated) -> String {
    format!("seed {seed} source {:08x}: ", hash(&program.members))
}

/// One line for each seed. It needs Python and a .NET SDK.
pub fn search_on_dotnet(seeds: impl Iterator<Item = u64>) -> String {
    let programs = seeds.map(|seed| {
        let program = generate(seed);
        json!({ "heading": heading(seed, &program), "members": program.members, "sees_order": program.sees_order })
    });
    let mut command = Command::new("python3");
    command.arg("-B").arg(repository().join("tests/dotnet/search.py"));
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Python");
    let input = serde_json::Value::from_iter(programs).to_string();
    child.stdin.take().expect("it is piped").write_all(input.as_bytes()).expect("the script reads its input");
    let output = child.wait_with_output().expect("the script runs");
    assert!(output.status.success(), "the search on .NET failed");
    String::from_utf8(output.stdout).expect("the lines are ASCII")
}

/// `line` is what the search on .NET gave for `seed`.
pub fn assert_agrees(seed: u64, line: &str) {
    let program = generate(seed);
    let expected = line.strip_prefix(&heading(seed, &program));
    let expected = expected.expect("the generator has changed: run this test once with MVM_UPDATE_COUNTS=1");
    let engine = [Engine::Interp, Engine::Jit][seed as usize % 2];
    let machine = ok(program.model(engine).machine("Program"));
    let states = walk(&machine);
    assert_eq!(summary(&states, program.sees_order), expected, "\n{}\n", program.members);
    let transitions = states.iter().map(|state| state.steps.len() as u64).sum();
    let walked = Counts { states: states.len() as u64, transitions };
    assert_eq!(ok(machine.explore(&Default::default())).counts, walked, "\n{}\n", program.members);
}

#[derive(Default)]
struct State {
    is_error: bool,
    /// What `Look` returns, if it is enabled.
    view: String,
    /// The name of each step's action, and its target.
    steps: Vec<(String, usize)>,
}

fn walk(machine: &Machine) -> Vec<State> {
    let mut walker = ok(machine.walker());
    let (mut snapshots, mut states) = (vec![walker.snapshot()], Vec::new());
    let mut numbers = HashMap::from([(walker.snapshot(), 0)]);
    while let Some(snapshot) = snapshots.get(states.len()).cloned() {
        ok(walker.restore(&snapshot));
        let mut state = State { is_error: ok(walker.fault()).is_some(), ..State::default() };
        for index in 0..ok(walker.steps()).len() {
            ok(walker.restore(&snapshot));
            let step = ok(walker.take(index));
            if let Some(Value::String(text)) = step.answer.as_ref().and_then(|answer| answer.result.as_ref())
            {
                state.view = text.to_string();
            }
            let action = step.label.action.as_ref().expect("each step has an action").member.clone();
            let target = numbers.entry(walker.snapshot()).or_insert_with_key(|new| {
                snapshots.push(new.clone());
                snapshots.len() - 1
            });
            state.steps.push((action, *target));
        }
        states.push(state);
    }
    states
}

fn summary(states: &[State], sees_order: bool) -> String {
    let view = |at: usize| if states[at].is_error { "error" } else { &states[at].view };
    let steps = states.iter().flat_map(|state| state.steps.iter().map(|step| (&state.view, step)));
    let mut sights: Vec<String> =
        steps.map(|(before, (action, target))| format!("{before} -{action}-> {}\n", view(*target))).collect();
    let sound = states.iter().filter(|state| !state.is_error).count();
    let counts =
        if sees_order { String::new() } else { format!("{sound} states, {} transitions, ", sights.len()) };
    sights.sort();
    sights.dedup();
    format!("{counts}{} sights {:08x}", sights.len(), hash(&sights.concat()))
}
