//! Input past a limit is refused with a message, and input that is merely large works.

use mvm_tests::{model, ok};

use super::report;

const DEEP: usize = 100_000;
const CONFIG: &str = "config C { action abstract static void A.F(int x); }";

fn nested(open: &str, inner: &str, close: &str) -> String {
    [open.repeat(DEEP), inner.to_owned(), close.repeat(DEEP)].concat()
}

#[track_caller]
fn assert_refused(csharp: &str, cord: &str, expected: &str) {
    let report = report(csharp, cord);
    let found = report.diagnostics.iter().find(|it| it.message().contains(expected));
    assert!(found.is_some_and(|it| it.span().is_some()), "{:.600}", report.to_string());
}

#[test]
fn deep_csharp() {
    assert_refused(&format!("namespace {} {{ }}", nested("A.", "A", "")), "", "nested more than 256");
    let cord = format!("{CONFIG} machine M() : C {{ construct model program }}");
    for statement in [
        format!("x = {};", nested("(", "1", ")")),
        format!("x = {};", nested("-(int)", "1", "")),
        format!("x = {};", nested("F(", "1", ")")),
        format!("var f = {};", nested("a => ", "1", "")),
        format!("int[] a = {};", nested("{", "1", "}")),
        format!("var b = x is {};", nested("not ", "1", "")),
        format!("int{} a;", "[]".repeat(DEEP)),
        nested("{", "", "}"),
        nested("if (x > 0) ", ";", ""),
    ] {
        let csharp =
            format!("class T {{ [Microsoft.Modeling.Rule] static void F(int x) {{ {statement} }} }}");
        assert_refused(&csharp, &cord, "nested more than 256");
    }
    assert_refused(&nested("class A {", "", "}"), "", "nested more than 256");
    assert_refused(&nested("namespace A {", "", "}"), "", "nested more than 256");
    assert_refused(&format!("class A {{ {} x; }}", nested("A<", "A", ">")), "", "nested more than 256");
    assert_refused(&format!("class A {{ int x = {}; }}", nested("$\"{", "1", "}\"")), "", "nests too many");
    assert_refused(&format!("#if {}\n#endif", nested("(", "A", ")")), "", "cannot be read");
}

#[test]
fn deep_cord() {
    for body in [
        nested("(", "F", ")"),
        nested("a.", "F", ""),
        nested("", "F", "*"),
        nested("", "F", " & F"),
        nested("", "F", " || F ||| F"),
        nested("let int x in ", "F", ""),
        nested("{. .}: ", "F", ""),
        format!("F({})", nested("{", "1", "}")),
    ] {
        assert_refused("", &format!("{CONFIG} machine M() : C {{ {body} }}"), "nested more than 256");
    }
}

fn chain_of_machines(count: usize, body: &str) -> String {
    let machine =
        |n: usize| format!("machine M{}() : C {{ {} }}\n", n + 1, body.replace('#', &format!("M{n}")));
    format!("{CONFIG} machine M0() : C {{ F }} {}", (0..count).map(machine).collect::<String>())
}

#[test]
fn machines_that_grow_without_measure() {
    for (count, body, expected) in [(60, "#; #", "more than 1000000 parts"), (2000, "F; #", "levels deep")] {
        let error = model("", &chain_of_machines(count, body)).machine(&format!("M{count}")).err();
        assert!(error.is_some_and(|error| error.to_string().contains(expected)), "{body}");
    }
}

#[test]
fn long_chains_are_no_nesting() {
    const LONG: usize = 3000;
    let branches: String = (0..LONG).map(|n| format!("if (x == {n}) return {n}; else ")).collect();
    let choices: String = (0..LONG).map(|n| format!("x == {n} ? {n} : ")).collect();
    let csharp = format!(
        "static class T {{
            public static int Sum(int x) => x{};
            public static int Branch(int x) {{ {branches} return -1; }}
            public static int Choose(int x) => {choices} -1;
        }}",
        " + x".repeat(LONG - 1)
    );
    assert_eq!(ok(model(&csharp, "").eval("T.Sum(1) + T.Branch(2999) + T.Choose(2999)")), "8998");
}

#[test]
fn long_scripts() {
    let configs: String = (0..10_000).map(|n| format!("config C{} : C{n} {{ }}\n", n + 1)).collect();
    let steps = "F(1); ".repeat(10_000);
    let cord = format!("{CONFIG} config C0 : C {{ }} {configs} machine M() : C10000 {{ {steps} }}");
    assert_eq!(report("", &cord).to_string(), "");
}
