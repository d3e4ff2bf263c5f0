//! Helpers that the tests and benchmarks share. Each panics, with mvm's message, where mvm fails.

pub mod fuzz;
pub mod tiers;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use mvm::explore::{Exploration, Keep, Options, Packing};
use mvm::{Engine, Graph, Model, SwitchValue};

/// Like `unwrap`, but shows the error as a user would see it.
#[track_caller]
pub fn ok<T>(result: mvm::Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
pub fn model(csharp: &str, cord: &str) -> Model {
    ok(Model::from_texts([("Model.cs", csharp), ("Config.cord", cord)]))
}

/// Explores a machine, keeping its graph with the states' contents.
#[track_caller]
pub fn explore(csharp: &str, cord: &str, machine: &str) -> Exploration {
    explore_every_way(&model(csharp, cord), machine, Keep::Contents)
}

#[track_caller]
pub fn graph(csharp: &str, cord: &str, machine: &str) -> Graph {
    explore_every_way(&model(csharp, cord), machine, Keep::Graph).graph.expect("it was asked for")
}

/// Explores on general states. Packed ones must give the same, with the graph and without.
#[track_caller]
pub fn explore_every_way(model: &Model, machine: &str, keep: Keep) -> Exploration {
    let explore = |packing, keep, switches: &[_]| {
        let options = Options::default().with(|it| {
            it.keep = keep;
            it.packing = packing;
            it.threads = Some(1);
        });
        ok(ok(model.machine_with(machine, switches)).explore(&options))
    };
    let general = explore(Packing::Never, keep, &[]);
    assert_eq!(explore(Packing::Audited, keep, &[]), general, "packed states give another graph");
    if general.is_complete() {
        // Bounds on size would have a pass count, in place of the search.
        let lifted = ["StateBound", "StepBound"].map(|name| (name.to_owned(), SwitchValue::None));
        let counted = explore(Packing::Audited, Keep::Verdict, &lifted);
        let essence = |it: &Exploration| (it.counts, it.error_count, it.dead_end_count, it.rules.clone());
        assert_eq!(essence(&counted), essence(&general), "the search counts otherwise");
    }
    general
}

/// Every trace that has `depth` atomic steps or cannot go on, with `; ` between its labels.
pub fn traces(graph: &Graph, depth: usize) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut open: Vec<_> = graph.initial().iter().map(|&state| (state, Vec::new())).collect();
    while let Some((state, trace)) = open.pop() {
        let steps = graph.steps_from(state);
        if steps.is_empty() || trace.len() == depth {
            found.insert(trace.join("; "));
            continue;
        }
        for step in steps {
            let text = graph.label(step.label).text.as_str();
            open.push((step.target, [trace.as_slice(), &[text]].concat()));
        }
    }
    found
}

/// The value of an expression, on which the interpreter and the JIT must agree.
#[track_caller]
pub fn eval_on_both_tiers(csharp: &str, expression: &str) -> String {
    let [interpreted, compiled] = [Engine::Interp, Engine::Jit].map(|engine| {
        let builder = Model::builder().text("Model.cs", csharp).engine(engine);
        builder.build().and_then(|model| model.eval(expression))
    });
    let interpreted = ok(interpreted);
    assert_eq!(interpreted, ok(compiled), "the tiers disagree on {expression} in\n{csharp}");
    interpreted
}

/// The root of the checkout.
pub fn repository() -> PathBuf {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
    tests.parent().expect("tests/ is in the checkout").to_owned()
}

/// A temporary folder, removed when dropped.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// Takes each file as a relative path and a text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().expect("a temporary folder"));
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        let created = fs::create_dir_all(path.parent().unwrap_or(self.path()));
        created.and_then(|()| fs::write(path, content)).expect("a writable folder");
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).expect(name)
    }
}

/// A size from Linux's account of this process, such as `VmRSS`; `None` on other systems.
pub fn process_kilobytes(name: &str) -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))?;
    line.split_whitespace().next()?.parse().ok()
}
