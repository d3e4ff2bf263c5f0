//! Corners of the language, with the results that .NET gives.

use mvm::Model;
use mvm_tests::{eval_on_both_tiers, graph, ok, traces};

#[track_caller]
fn run(members: &str, body: &str) -> String {
    let source = format!("class Test {{ {members} public static object Run() {{ {body} }} }}");
    eval_on_both_tiers(&source, "Test.Run()")
}

#[test]
fn an_in_parameter_sees_changes_to_its_argument() {
    let members = "static int n; static int[] cells = { 0 };
        delegate int Reader(in int value);
        static int Read(in int value) { n++; cells[0]++; return value; }
        static int Second(int first, in int value) => Read(value);
        int this[in int value] => Read(value);";
    for (call, expected) in [
        ("Read(n)", "1"),
        ("Read(in cells[0])", "1"),
        ("Read(n + 0)", "0"),
        ("Read((int)n)", "0"),
        ("Second(value: n, first: 0)", "1"),
        ("new Test()[n]", "1"),
        ("new Reader(Read)(n)", "1"),
    ] {
        assert_eq!(run(members, &format!("return {call};")), expected, "{call}");
    }
}

#[test]
fn an_in_parameter_is_never_changed() {
    let members = "struct Tally {
            public int N; public int Next() => ++N;
            public static int operator +(in Tally a, in Tally b) => a.Next() + a.Next() + b.N;
            public static implicit operator long(in Tally a) => a.N;
        }
        static string Kind(int n) => \"value\"; static string Kind(in int n) => \"in\";";
    let body = "var t = new Tally { N = 3 }; return $\"{t + t} {(long)t} {Kind(t.N)} {Kind(in t.N)}\";";
    assert_eq!(run(members, body), "11 3 value in");
}

#[test]
fn a_rule_may_have_an_in_parameter() {
    let csharp = "static class M { [Microsoft.Modeling.Rule] static int Twice(in int n) => 2 * n; }";
    let cord = "config C { action abstract static int S.Twice(int n) where n in {4}; }
        machine P() : C { construct model program }";
    assert_eq!(Vec::from_iter(traces(&graph(csharp, cord, "P"), 2)), ["call Twice(4); return Twice/8"]);
}

#[test]
fn a_conditional_call_needs_its_symbol_in_the_calling_file() {
    let callee = "using System.Diagnostics; static class Log {
        public static string Text;
        [Conditional(\"VERBOSE\"), Conditional(\"LOUD\")] public static void Note(string text) { Text += text; }
        [Conditional(\"DEBUG\")] public static void Check(string text) { Text += text; } }";
    let caller = "class Test { public static string Run() { Log.Note(Log.Text = \"a\"); Log.Check(\"b\"); return Log.Text + \".\"; } }";
    for (directive, expected) in [("", "b."), ("#define LOUD", "aab."), ("#undef DEBUG", ".")] {
        let model = Model::from_texts([("Log.cs", callee), ("Test.cs", &format!("{directive}\n{caller}"))]);
        assert_eq!(ok(ok(model).eval("Test.Run()")), expected);
    }
}

#[test]
fn attributes_can_make_a_parameter_optional() {
    let members = "static int F([Optional] int a, [Optional, DefaultParameterValue(4)] int b) => 10 * a + b;";
    assert_eq!(run(members, "return F() + 100 * F(1);"), "1404");
}

#[test]
fn increments_and_switches_use_implicit_conversions() {
    let members = "struct Id { int n;
        public static implicit operator int(Id id) => id.n;
        public static implicit operator Id(int n) => new Id { n = n }; }";
    assert_eq!(run(members, "Id id = 3; id++; switch (id) { case 4: return 1; default: return 0; }"), "1");
}

#[test]
fn checked_code_calls_checked_operators() {
    let members = "struct N {
        public static int operator +(N a, N b) => 1; public static int operator checked +(N a, N b) => 2;
        public static explicit operator checked int(N a) => 4; public static explicit operator int(N a) => 3; }";
    let body = "N n = default; return $\"{n + n}{checked(n + n)}{(int)n}{checked((int)n)}\";";
    assert_eq!(run(members, body), "1234");
}

#[test]
fn partial_members_pair_by_their_parameters() {
    let members = "partial class P { public string Log;
        public partial int Size { get; } public partial int Size => 4;
        partial void Note(int n); partial void Note(string s); partial void Note(string s) { Log += s; }
        partial void Add(int n); partial void Add(Int32 n) { Log += n; }
        public string Go() { Note(1); Note(\"s\"); Add(Size); return Log; } }";
    assert_eq!(run(members, "return new P().Go();"), "s4");
}

#[test]
fn assignments_count_through_finally_and_through_boolean_sugar() {
    let members = "static Test test = new Test(); bool Get(out int n) { n = 7; return true; }";
    for body in [
        "int n; try { goto done; } finally { n = 7; } done: return n;",
        "int n; return test?.Get(out n) == true ? n : 0;",
        "return test?.Get(out var n) ?? false ? n : 0;",
        "int n; if (test != null ? test.Get(out n) : false) return n; return 0;",
        "object o = 7; if (o is int n == false) return 0; return n;",
    ] {
        assert_eq!(run(members, body), "7", "{body}");
    }
}

#[test]
fn what_the_library_lacks_is_an_error_only_when_it_runs() {
    for statement in [
        "string.Compare(\"a\", 0, \"b\", 0, 1, null, System.Globalization.CompareOptions.None);",
        "new DateTime(2000, 1, 1, 0, 0, 0, 0, 0, null, DateTimeKind.Utc);",
        "Array.Sort(new int[1], new int[1], 0, 1, null);",
        "Math.Acosh(1);",
        "throw new TypeLoadException();",
        "new Process();",
    ] {
        let source = format!(
            "using System.Diagnostics; class Test {{ public static int Run(bool needed) {{ if (needed) {{ {statement} }} return 1; }} }}"
        );
        let model = ok(Model::from_texts([("Test.cs", &*source)]));
        assert_eq!(ok(model.eval("Test.Run(false)")), "1");
        assert!(matches!(model.eval("Test.Run(true)"), Err(mvm::Error::Model(_))), "{statement}");
    }
}
