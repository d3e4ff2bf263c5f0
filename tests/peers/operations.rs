//! Times compiling, and the VM's step, snapshot, restore and hash: `cargo bench -p mvm-peers`.

use std::hint::black_box;
use std::path::{Path, PathBuf};

use criterion::{Criterion, criterion_group, criterion_main};
use mvm::Model;
use mvm_compiler::{Input, Project, Workspace};

use mvm_vm::native::Registry;
use mvm_vm::{FuncId, Options, Vm};

/// Each model with a rule that is enabled initially, and its arguments.
const MODELS: [(&str, &str, &str, &[u64]); 2] = [
    ("examples/turnstile", "Turnstile", "InsertCoin", &[]),
    ("tests/models/replicas", "Main", "Put", &[0, 1]),
];

fn path(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)
}

#[allow(unsafe_code)]
fn load(folder: &str, machine: &str) -> Vm {
    let (registry, input) = (Registry::standard(), Input { path: Some(path(folder)), ..Input::default() });
    let workspace = Project::read(&input).and_then(|project| Workspace::load(project, &registry));
    let linked = workspace.and_then(|workspace| workspace.link(machine, &[])).unwrap();
    // SAFETY: the program comes from the compiler, and its rules are called with numbers alone.
    unsafe { Vm::new(linked.program, registry.natives(), Options::default()) }.unwrap()
}

fn operations(criterion: &mut Criterion) {
    for (folder, machine, rule, args) in MODELS {
        let mut group = criterion.benchmark_group(folder);
        group.bench_function("compile", |timer| {
            timer.iter(|| Model::open(path(folder)).and_then(|model| model.machine(machine)).unwrap())
        });

        let vm = load(folder, machine);
        let rule =
            FuncId(vm.program().functions.iter().position(|function| function.name.ends_with(rule)).unwrap()
                as u32);
        let (mut cx, mut states) = (vm.context(), [Vec::new(), Vec::new()]);
        cx.initialize().unwrap();
        cx.snapshot(&[], &mut states[0]).unwrap();
        cx.call(rule, args).unwrap();
        cx.snapshot(&[], &mut states[1]).unwrap();

        group.bench_function("restore and step", |timer| {
            timer.iter(|| cx.restore(&states[0]).and_then(|_| cx.call(rule, black_box(args))).unwrap())
        });
        let mut bytes = Vec::new();
        group.bench_function("snapshot", |timer| {
            timer.iter(|| {
                bytes.clear();
                cx.snapshot(&[], &mut bytes).unwrap();
            });
        });
        group.bench_function("hash", |timer| timer.iter(|| cx.content_hash().unwrap()));
        let mut others = states.iter().cycle();
        group.bench_function("restore another state", |timer| {
            timer.iter(|| cx.restore(others.next().unwrap()).unwrap())
        });
        group.finish();
    }
}

criterion_group!(benches, operations);
criterion_main!(benches);
