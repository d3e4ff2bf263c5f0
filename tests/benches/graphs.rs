//! Times test construction, the other transforms and every export on graphs of two sizes.

use std::sync::Arc;
use std::time::Instant;

use mvm::explore::Exploration;
use mvm::export::{self, Format};
use mvm::graph::{Details, Flags, Graph, GraphBuilder, Label, Node, State, StepKind};
use mvm::transform::{Derived, TestOptions, accepting_paths, clean_up, test_cases};

const SIZES: [u32; 2] = [100_000, 1_000_000];
const CALLS_PER_STATE: u32 = 5;

/// Where a state's call leads, in a graph of so many states.
type Shape = fn(state: u32, call: u32, states: u32) -> u32;

type Maker = fn(transitions: u32) -> Graph;

fn scattered(state: u32, call: u32, states: u32) -> u32 {
    let mixed = u64::from(state * CALLS_PER_STATE + call + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32;
    if call == 0 { (state + 1) % states } else { mixed as u32 % states }
}

/// Two counters that go up and down, and a call that halves one of them.
fn grid(state: u32, call: u32, states: u32) -> u32 {
    let side = states.isqrt();
    let moves = [1, states - 1, side, states - side, states - (state % side).min(6) / 2];
    (state + moves[call as usize]) % states
}

fn details(state: u32) -> Option<Arc<Details>> {
    let field = |(name, value): (&str, u32)| Node {
        name: name.into(),
        type_name: "int".into(),
        value: value.to_string(),
        children: Vec::new(),
    };
    let fields = [("Model.low", state % 1000), ("Model.high", state / 1000)];
    Some(Arc::new(Details { contents: fields.map(field).map(Arc::new).into(), ..Details::default() }))
}

/// With `may_fail`, one call in ten may also return a failure and change nothing.
fn graph(transitions: u32, shape: Shape, may_fail: bool) -> Graph {
    let states = transitions / CALLS_PER_STATE;
    let mut builder = GraphBuilder::default();
    for state in 0..states {
        let (flags, details) = (Flags::ACCEPTING, details(state));
        builder.add_state(State { flags, details });
    }
    builder.add_initial(0);
    let [done, failed] = ["return Move/True", "return Move/False"]
        .map(|text| builder.intern(Label::new(StepKind::Return, text)));
    for call in 0..CALLS_PER_STATE {
        let label = builder.intern(Label::new(StepKind::Call, format!("call Move({call})")));
        for state in 0..states {
            let inside = builder.add_state(State::default());
            builder.add_step(state, label, inside);
            builder.add_step(inside, done, shape(state, call, states));
            if may_fail && call == 1 && state % 2 == 0 {
                builder.add_step(inside, failed, state);
            }
        }
    }
    builder.finish()
}

/// An explored model, whose calls share the states inside them, and which accepts only when it is
/// empty. With `may_fail`, one of its calls has a choice that only its result shows.
fn explored(transitions: u32, may_fail: bool) -> Graph {
    let side = (f64::from(transitions) / 8.0).powf(0.2).round();
    let csharp = format!(
        "using Microsoft.Modeling;
        static class Store {{
            static int[] stock = new int[5];
            [Rule] static bool Put(int shelf) {{
                Condition.IsTrue(stock[shelf] + 1 < {side});
                if ({may_fail} && shelf == 0 && Choice.Some<bool>()) return false;
                stock[shelf]++;
                return true;
            }}
            [Rule] static void Take(int shelf) {{ Condition.IsTrue(stock[shelf] > 0); stock[shelf]--; }}
            [AcceptingStateCondition] static bool IsEmpty => System.Array.TrueForAll(stock, n => n == 0);
        }}"
    );
    let cord = "config Actions {
            action abstract static bool Sut.Put(int shelf) where shelf in {0..4};
            action abstract static void Sut.Take(int shelf) where shelf in {0..4};
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;
        }
        machine Store() : Actions { construct model program from Actions }";
    mvm_tests::graph(&csharp, cord, "Store")
}

/// Freeing a result is no part of its time.
fn time<T>(job: &str, run: impl Fn(usize) -> T, describe: impl Fn(T) -> String) {
    print!("{job:28}");
    for size in 0..SIZES.len() {
        let start = Instant::now();
        let outcome = run(size);
        print!("{:8.2} s  {:32}", start.elapsed().as_secs_f64(), describe(outcome));
    }
    println!();
}

fn main() {
    println!("{:28}{:<44}{}", "transitions", SIZES[0], SIZES[1]);
    let makers: [(&str, Maker); 5] = [
        ("model", |size| explored(size, false)),
        ("model, choices", |size| explored(size, true)),
        ("grid", |size| graph(size, grid, false)),
        ("scattered", |size| graph(size, scattered, false)),
        ("with choices", |size| graph(size, scattered, true)),
    ];
    for (name, make) in makers {
        let graphs = SIZES.map(make);
        for (strategy, long_tests) in [("short", false), ("long", true)] {
            let options = TestOptions { long_tests, ..TestOptions::default() };
            let suite = |size: usize| test_cases(&graphs[size], &options).unwrap().graph;
            time(&format!("{name}: {strategy} tests"), suite, |suite| {
                format!("{} tests, {} steps", suite.initial().len(), suite.steps().len())
            });
        }
        let size_of = |derived: Derived| format!("{} transitions", derived.graph.counts().transitions);
        time(&format!("{name}: accepting"), |size| accepting_paths(&graphs[size], false), size_of);
        time(&format!("{name}: cleanup"), |size| clean_up(&graphs[size]), size_of);
    }

    let explorations = SIZES.map(|size| graph(size, scattered, false)).map(|graph| Exploration {
        counts: graph.counts(),
        graph: Some(graph),
        ..Exploration::default()
    });
    let folder = tempfile::tempdir().unwrap();
    for extension in ["seexpl", "json", "dot", "svg", "html", "mmd", "aut"] {
        let path = folder.path().join("graph").with_extension(extension);
        let write =
            |size: usize| export::write(&explorations[size], Format::of(&path).unwrap(), &path).unwrap();
        time(&format!("export: .{extension}"), write, |()| {
            format!("{} kB", path.metadata().unwrap().len() / 1000)
        });
    }
}
