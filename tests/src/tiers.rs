//! Runs one model in several ways, which must agree.

use std::time::Duration;

use mvm::explore::{Exploration, Keep, Options, Packing};
use mvm::{Benchmark, Engine, Model};
use mvm_compiler::{Input, Project, Workspace};
use mvm_vm::native::Registry;
use mvm_vm::{Natives, Program, Vm};

use crate::ok;

/// For a test that works below the public interface, and so answers for the words that it passes.
#[allow(unsafe_code)]
pub fn load(program: Program, natives: &Natives, engine: Engine) -> Vm {
    // SAFETY: the callers' programs come from the compiler, or have only faults that the VM traps.
    unsafe { Vm::new(program, natives, mvm_vm::Options { engine, ..Default::default() }) }.unwrap()
}

/// Evaluates in open mode, which runs bytecode as the compiler emitted it.
pub fn eval_unoptimized(source: &str, expression: &str) -> String {
    let registry = Registry::standard();
    let input = Input { texts: vec![("Model.cs".into(), source.into())], ..Input::default() };
    let linked = Project::read(&input)
        .and_then(|project| Workspace::load(project, &registry))
        .and_then(|workspace| workspace.link_expression(expression))
        .unwrap_or_else(|report| panic!("{}", report.render(false)));
    let mut cx = load(linked.program, registry.natives(), Engine::Auto).context();
    cx.initialize().unwrap();
    let text = cx.call_open(linked.function, &[]).unwrap()[0];
    cx.text(text).unwrap()
}

/// Explores the machine `Main`.
pub fn benchmark(
    csharp: &str,
    cord: &str,
    engine: Engine,
    threads: usize,
    keep: Keep,
    packing: Packing,
) -> Benchmark {
    let model =
        ok(Model::builder().text("Model.cs", csharp).text("Config.cord", cord).engine(engine).build());
    let options = Options::default().with(|it| {
        it.threads = Some(threads);
        it.keep = keep;
        it.packing = packing;
    });
    ok(ok(model.machine("Main")).benchmark(&options, Duration::MAX))
}

/// Explores `Main` on general states, and on packed ones with each engine and number of threads.
#[track_caller]
pub fn assert_packed_agrees(csharp: &str, cord: &str, ways: &[(Engine, usize)]) -> Exploration {
    let general = benchmark(csharp, cord, Engine::Interp, 1, Keep::Graph, Packing::Never);
    assert!(!general.packed);
    for &(engine, threads) in ways {
        let packed = benchmark(csharp, cord, engine, threads, Keep::Verdict, Packing::Audited);
        assert!(packed.packed || general.exploration.counts.transitions == 0, "not packed: {csharp}\n{cord}");
        let [found, expected] = [&packed, &general].map(|run| &run.exploration);
        assert_eq!(found.counts, expected.counts, "{engine:?}: {csharp}\n{cord}");
        assert_eq!(found.summary(), expected.summary(), "{engine:?}: {csharp}\n{cord}");
    }
    let kept = benchmark(csharp, cord, ways[0].0, 2, Keep::Graph, Packing::Always);
    assert!(kept.exploration.graph == general.exploration.graph, "another graph: {csharp}\n{cord}");
    general.exploration
}
