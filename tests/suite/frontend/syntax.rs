//! C#'s ambiguous corners are read as C# reads them, and a slip gives one located message.

use mvm_tests::{model, ok};

use super::{assert_diagnostic, report};

const CORD: &str =
    "config C { action abstract static void A.Step(); } machine M() : C { construct model program }";

#[track_caller]
fn in_class(members: &str, expected: &str) {
    let csharp = format!("using Microsoft.Modeling;\nstatic class Model {{\n{members}\n}}");
    assert_diagnostic(&csharp, CORD, expected);
}

#[track_caller]
fn in_rule(statements: &str, expected: &str) {
    in_class(&format!("[Rule] static void Step() {{ {statements} }}"), expected);
}

#[test]
fn ambiguous_expressions() {
    let model = model(
        "static class T {
            public static int a = 1, b = 2, c = a < b ? 3 : 4, d;
            public static Dictionary<int, List<int>> map = new Dictionary<int, List<int>>(), other = null;
            public static string F(bool x, bool y) => x + \" \" + y;
            public static string F(int x) => \"one\";
            public static int G<A, B>(int x) => x;
            public static int Shifted() { int x = 64; x >>= 2; x >>>= 1; return x >> 1; }
            public static int größe = 5, @class = 6, \\u0061b = 7;
        }",
        "",
    );
    for (expression, value) in [
        ("T.c", "3"),
        ("T.F(T.a < T.b, T.c > T.d)", "True True"),
        ("T.F(T.G<int, string>(7))", "one"),
        ("(T.a) - 1", "0"),
        ("(int) - 1", "-1"),
        ("T.Shifted()", "4"),
        ("T.a >= T.b ? .5 : 1.5", "1.5"),
        ("(object)T.a is int ? 1 : 2", "1"),
        ("T.other?[1]?.Count ?? -1", "-1"),
        ("T.größe + T.@class + T.ab", "18"),
        ("0x1e+1 + 0b1_0 + 1e1", "43"),
        ("1.ToString() + '\\x41' + \"\\u0042\" + @\"\\\"\"\"", "1AB\\\""),
        ("$\"{{{T.a,3}}}{(T.a > 0 ? $\"{T.b:00}\" : \"\")}\"", "{  1}02"),
        ("$$\"\"\"{\"a\": {{T.a}}}\"\"\"", "{\"a\": 1}"),
        ("\"\"\"\n    a\n     b\n    \"\"\"", "a\n b"),
    ] {
        assert_eq!(ok(model.eval(expression)), value, "{expression}");
    }
}

#[test]
fn conditional_compilation() {
    let csharp = "#define A
#undef DEBUG
static class T {
#if A && !(B || DEBUG)
    public static int F() {
#elif A
    not \" C# {
#else
  #if A
    nor ' this
  #endif
#endif
        int x = 1;
  #region don't
#if B == false // so it is
        x += 10;
#else
        x += }
#endif
  #endregion
        return x;
    }
}";
    assert_eq!(ok(model(csharp, "").eval("T.F()")), "11");
}

#[test]
fn code_that_nothing_reaches_costs_nothing() {
    let csharp = "using Microsoft.Modeling;
        System.Console.WriteLine(await Start(args));
        unsafe class Other : Absent {
            delegate*<int, void> pointer; fixed byte bytes[4];
            void Broken() { this is not C# ` \"\\q\" }
        }
        static class Model { [Rule] static void Step() { } }";
    assert_eq!(report(csharp, CORD).to_string(), "");
}

#[test]
fn slips_in_statements() {
    in_rule("int x = 1§\n x++;", "expected `;`");
    in_rule("int x = (1 + §);", "expected an expression");
    in_rule("if (true §{ }", "expected `)`");
    in_rule("var s = §\"open;\n", "no closing quote");
    in_rule("var s = §\"C:\\models\";", "unknown escape");
    in_rule("var s = §\"caf\u{FFFD}\";", "not UTF-8");
    in_rule("var c = §'ab';", "exactly one");
    in_rule("var n = §99999999999999999999;", "too large");
    in_rule("var s = $\"{1 +§}\";", "expected an expression");
    in_rule("int x = §“1”;", "unexpected character");
}

#[test]
fn slips_in_declarations() {
    in_class("static int x = 1§\n static void F() { }", "expected `;`");
    in_class("static §Step() { }", "needs a return type");
    in_class("static void F(int§) { }", "expected a name");
    in_class("§/* open", "no closing `*/`");
    in_class("§#if A\n#else", "no `#endif`");
    in_class("§#endif", "no `#if`");
    in_class("§#error stop here", "stop here");
    assert_diagnostic("class A\n§{\n  void F()\n  {\n    if (a) {\n  }\n}", "", "indented otherwise");
    assert_diagnostic("class A\n{\n  void F() { } }\n  void G() { }\n§}", "", "closes nothing");
}

#[test]
fn each_broken_statement_is_reported() {
    let csharp = "using Microsoft.Modeling;
        static class Model { [Rule] static void Step() { F(,); if (true) { int = 2; } else { 1 +; } } }";
    assert_eq!(report(csharp, CORD).diagnostics.len(), 3);
}
