//! Each limit and each kind of failure ends a call in the same way on every engine.

use mvm::{Engine, Limits, Model};

const SOURCE: &str = "using System;
static class P {
    static int Spin() { while (true) { } }
    static int Churn() { while (true) try { throw new Exception(); } catch { } }
    static int Fan(int n) => n == 0 ? 0 : Fan(n - 1) + Fan(n - 1);
    static int Down(int n) => n == 0 ? 0 : Down(n - 1) + 1;
    static int Guarded(int n) { try { return Guarded(n + 1); } catch { return n; } }
    class Link { public Link Next; }
    static Link chain;
    static int Hoard() { while (true) chain = new Link { Next = new Link { Next = chain } }; }
    static int Inner(int[] cells, int at) => cells[at];
    static int Outer(int at) =>
        Inner(new int[2], at) + 1;
    static int Churning(int n) { int length = 0; for (int i = 0; i < n; i++) length += (\"n\" + i).Length; return length; }
    static void Keep(ref string kept, int n) { for (int i = 0; i < n; i++) { string text = \"n\" + i; if (i == 700) kept = text; } }
    static string Keeping(int n) { string kept = null; Keep(ref kept, n); return kept; }
    static int Linking(int n) { var all = new Link[9]; for (int i = 0; i < n; i++) { var link = new Link { Next = new Link() }; if (i % 1000 == 0) all[i / 1000] = link; } return Array.FindAll(all, link => link?.Next != null && link.Next.Next == null).Length; }
    static long Sum(int n) { long sum = 0; for (int i = 0; i < n; i++) sum += i % 7; return sum; }
}";

fn on_each_engine(expression: &str, fuel: u64) -> String {
    let limits = Limits::default().with(|it| {
        it.fuel = fuel;
        it.arena_bytes = 1 << 20;
        it.depth = 512;
    });
    let [first, others @ ..] = [Engine::Interp, Engine::Jit, Engine::Auto].map(|engine| {
        let model = Model::builder().text("P.cs", SOURCE).engine(engine).limits(limits).build().unwrap();
        model.eval(expression).unwrap_or_else(|error| error.to_string())
    });
    others.iter().for_each(|other| assert_eq!(first.lines().next(), other.lines().next()));
    first
}

#[test]
fn endless_work_runs_out_of_fuel() {
    for (expression, fuel) in [("P.Spin()", 200_000), ("P.Fan(60)", 200_000), ("P.Churn()", 2_000)] {
        assert!(
            on_each_engine(expression, fuel).contains(&format!("more than {fuel} calls and loop iterations"))
        );
    }
}

#[test]
fn recursion_stops_at_the_depth_limit_and_no_handler_sees_it() {
    assert_eq!(on_each_engine("P.Down(500)", 10_000), "500");
    assert!(on_each_engine("P.Down(520)", 10_000).contains("StackDepth of 512"));
    assert!(on_each_engine("P.Guarded(0)", 10_000).contains("StackDepth of 512"));
}

#[test]
fn allocation_stops_at_the_memory_limit() {
    assert!(on_each_engine("P.Hoard()", u64::MAX).contains("limit of 1 MB"));
    assert!(on_each_engine("new long[2000000000].ToString()", 10_000).contains("limit of 1 MB"));
}

#[test]
fn a_trace_names_inlined_calls_with_their_lines() {
    let message = on_each_engine("P.Outer(2)", 10_000);
    let at = |text: &str| message.find(text).unwrap_or_else(|| panic!("no {text} in {message}"));
    assert!(at("IndexOutOfRangeException") < at("P.Inner") && at("P.Inner") < at("P.Outer"));
    assert!(at("P.cs:11") < at("P.cs:13"));
}

#[test]
fn a_long_loop_moves_to_native_code_and_keeps_its_variables() {
    assert_eq!(on_each_engine("P.Sum(700000)", u64::MAX), "2100000");
}

#[test]
fn a_long_loop_frees_its_garbage_and_nothing_else() {
    assert_eq!(on_each_engine("P.Churning(40000)", u64::MAX), "228890");
    assert_eq!(on_each_engine("P.Keeping(9000)", u64::MAX), "n700");
    assert_eq!(on_each_engine("P.Linking(9000)", u64::MAX), "9");
}

#[test]
fn a_function_too_large_to_analyse_still_runs() {
    let source = format!(
        "static class P {{ static string s; static string Last() => {}\"end\"; }}",
        "s ?? ".repeat(20_000)
    );
    for engine in [Engine::Interp, Engine::Jit] {
        let model = Model::builder().text("P.cs", &source).engine(engine).build().unwrap();
        assert_eq!(model.eval("P.Last()").unwrap(), "end");
    }
}
