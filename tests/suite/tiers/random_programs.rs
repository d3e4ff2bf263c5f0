//! Generated programs give one result unoptimised, interpreted and compiled.

use mvm::{Engine, Model};
use mvm_compiler::{Input, Project, Workspace};
use mvm_tests::{eval_on_both_tiers, ok};
use mvm_vm::native::Registry;
use mvm_vm::{Options, Vm};

use super::dice::seeds;
use super::programs::generate;

/// Open mode runs bytecode as the compiler emitted it.
fn unoptimized(source: &str) -> String {
    let registry = Registry::standard();
    let input = Input { texts: vec![("Model.cs".into(), source.into())], ..Input::default() };
    let linked = Project::read(&input)
        .and_then(|project| Workspace::load(project, &registry))
        .and_then(|workspace| workspace.link_expression("Program.Run()"))
        .unwrap_or_else(|report| panic!("{}", report.render(false)));
    let mut cx = Vm::new(linked.program, registry.natives(), Options::default()).unwrap().context();
    cx.initialize().unwrap();
    let text = cx.call_open(linked.function, &[]).unwrap()[0];
    cx.string(text).unwrap().to_string()
}

#[test]
fn the_optimiser_and_both_tiers_agree() {
    for seed in seeds(16) {
        let source = generate(seed);
        println!("seed {seed}");
        let expected = unoptimized(&source);
        for engine in [Engine::Interp, Engine::Jit] {
            let model = ok(Model::builder().text("Model.cs", &source).engine(engine).build());
            assert_eq!(ok(model.eval("Program.Run()")), expected, "{engine:?}:\n{source}\n");
        }
    }
}

#[test]
fn division_by_a_constant_truncates_toward_zero() {
    const DIVIDENDS: [i32; 9] = [i32::MIN, -65537, -32, -17, -1, 0, 16, 65536, i32::MAX];
    for divisor in [2, 3, 16, 65537, 1 << 30, i32::MAX] {
        let source = format!(
            "static class P {{ public static string Run(params int[] all) {{
                string text = null; foreach (int n in all) text += n / {divisor} + \":\" + n % {divisor} + \" \"; return text; }} }}"
        );
        let expected: String = DIVIDENDS.map(|n| format!("{}:{} ", n / divisor, n % divisor)).concat();
        let call = format!("P.Run({})", DIVIDENDS.map(|n| n.to_string()).join(", "));
        assert_eq!(eval_on_both_tiers(&source, &call), expected);
    }
}

#[test]
fn an_index_is_checked_before_the_arguments_are_evaluated() {
    let source = "struct Tally { int sum; public void Add(int n) { sum += n; } }
        static class P { public static int Run(Tally[] all, int n) { try { all[n].Add(n++); } catch { } return n; } }";
    assert_eq!(eval_on_both_tiers(source, "P.Run(new Tally[1], 5)"), "5");
}
