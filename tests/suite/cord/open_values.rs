//! Open parameters: held against plain enumeration, and pinned in each of the ways that models use.

use std::collections::BTreeSet;

use mvm_tests::{model, ok};
use proptest::prelude::*;
use proptest::sample::select;

use super::{assert_runs, errors, graph_of};

fn number() -> impl Strategy<Value = String> + Clone {
    let leaf = prop_oneof![
        select(&["x", "y", "(int)e"][..]).prop_map(str::to_owned),
        (-2..5).prop_map(|n| format!("({n})"))
    ];
    leaf.prop_recursive(2, 4, 2, |inner| {
        prop_oneof![
            (inner.clone(), select(&["+", "-", "*", "&", "|"][..]), inner.clone())
                .prop_map(|(a, op, b)| format!("({a} {op} {b})")),
            inner.clone().prop_map(|a| format!("({a} % 3)")),
            inner.prop_map(|a| format!("(int)unchecked((byte){a})")),
        ]
    })
}

pub(super) fn condition() -> impl Strategy<Value = String> + Clone {
    let comparison = select(&["==", "!=", "<", "<=", ">", ">="][..]);
    let fixed = ["b", "e == E.Q", "s == \"k\"", "s.Length == 1", "known.Contains(x)", "names.ContainsKey(s)"];
    let leaf = prop_oneof![
        2 => (number(), comparison, number()).prop_map(|(a, op, b)| format!("{a} {op} {b}")),
        1 => select(fixed.to_vec()).prop_map(str::to_owned),
    ];
    leaf.prop_recursive(2, 5, 2, |inner| {
        let connective = select(&["&&", "||", "&", "|", "^"][..]);
        prop_oneof![
            3 => (inner.clone(), connective, inner.clone()).prop_map(|(a, op, b)| format!("({a}) {op} ({b})")),
            1 => inner.prop_map(|a| format!("!({a})")),
        ]
    })
}

/// What [`condition`] needs beside its parameters.
pub(super) const VOCABULARY: &str = r#"
    public enum E { P, Q, R = 4 }
    static Set<int> known = new Set<int>(0, 2, 9);
    static Map<string, int> names = new Map<string, int>().Add("k", 1).Add("zz", 2);"#;

#[test]
fn open_parameters_give_the_steps_that_enumeration_gives() {
    let rules = super::samples((condition(), condition(), number(), any::<bool>()), 25);
    let (mut members, mut config) = (VOCABULARY.to_owned(), String::new());
    for (n, (guard, branch, value, bounds_late)) in rules.iter().enumerate() {
        let bounds = r#"Condition.IsTrue(x >= -1 & x <= 3); Condition.In(y, -2, 0, 2, 7);"#;
        let (early, late) = if *bounds_late { ("", bounds) } else { (bounds, "") };
        members += &format!(
            r#"static int Body{n}(int x, int y, E e, bool b, string s) {{
                   if (!({guard})) return -1000;
                   return ({branch}) ? {value} : 1000;
               }}
               [Rule] static int F{n}(int x, int y, E e, bool b, string s) {{
                   Condition.In(s, "k", "m", "zz"); {early}
                   Combination.SetLimit(1000);
                   int result = Body{n}(x, y, e, b, s); {late}
                   Condition.IsTrue(result != -1000);
                   return result;
               }}
               [Rule] static string Listed{n}() => string.Join(" ",
                   from x in Enumerable.Range(-1, 5) from y in new[] {{ -2, 0, 2, 7 }} from e in new[] {{ E.P, E.Q, E.R }}
                   from b in new[] {{ false, true }} from s in new[] {{ "k", "m", "zz" }}
                   where Body{n}(x, y, e, b, s) != -1000 select $"F{n}({{x}},{{y}},{{e}},{{b}},{{s}})/{{Body{n}(x, y, e, b, s)}}");"#
        );
        config += &format!("int S.F{n}(int x, int y, M.E e, bool b, string s)\n string S.Listed{n}()\n");
    }
    let model = model(&super::csharp(&members), &super::cord(&config, "(_; _) || Model"));
    let runs = super::runs(&ok(ok(model.machine("Main")).graph()));
    let runs: Vec<String> = runs.iter().map(|run| run.replace('"', "")).collect();
    for (n, rule) in rules.iter().enumerate() {
        let listed = runs.iter().find_map(|run| run.strip_prefix(&format!("Listed{n}/"))).expect("the list");
        let found: BTreeSet<&str> =
            runs.iter().map(String::as_str).filter(|run| run.starts_with(&format!("F{n}("))).collect();
        assert_eq!(found, listed.split_whitespace().collect(), "{rule:?}");
    }
    assert!(runs.len() > 1000 && runs.iter().all(|run| !run.contains("error")));
}

#[track_caller]
fn assert_rows(members: &str, parameters: &str, body: &str, expected: &[&str]) {
    let members = format!("{members} [Rule] static void F({parameters}) {{ {body} }}");
    assert_runs(&members, &format!("void S.F({parameters})"), "F || Model", expected);
}

#[test]
fn an_equality_pins_a_parameter_of_any_type() {
    let state =
        r#"static string name = "a"; static Set<int> ids = new Set<int>(2, 1); static double rate = 0.5;"#;
    let body = "Condition.IsTrue(name == s && set.Equals(ids) && d == rate && n == long.MinValue);";
    assert_rows(
        state,
        "string s, Set<int> set, double d, long n",
        body,
        &[r#"F("a",{1,2},0.5,-9223372036854775808)"#],
    );
    assert_rows(state, "string s", "Condition.IsTrue(s.Equals(name));", &[r#"F("a")"#]);
}

#[test]
fn a_lookup_pins_a_key_in_any_collection() {
    let many = "Enumerable.Range(0, 20)";
    for (collection, test) in [
        (format!("new Set<int>({many})"), "Contains"),
        (format!("new SequenceContainer<int>({many})"), "Contains"),
        (format!("new List<int>({many})"), "Contains"),
        (format!("new HashSet<int>({many})"), "Contains"),
        (format!("{many}.ToArray()"), "Contains"),
        (format!("{many}.ToDictionary(n => n)"), "ContainsKey"),
    ] {
        assert_rows(
            "",
            "int x",
            &format!("Condition.IsTrue({collection}.{test}(x) && x > 17);"),
            &["F(18)", "F(19)"],
        );
    }
}

#[test]
fn sums_with_constants_are_solved() {
    assert_rows(
        "static int last = 7;",
        "int x",
        "Condition.IsTrue(x - 1 == last || 3 - x == last);",
        &["F(8)", "F(-4)"],
    );
}

#[test]
fn a_condition_may_come_before_the_bounds_that_make_it_decidable() {
    let body = "Condition.IsTrue(x * x == y && x < y); Condition.IsTrue(x > -3 && x < 4 && y >= 0 && y < 5);";
    assert_rows("", "int x, int y", body, &["F(-2,4)", "F(-1,1)", "F(2,4)"]);
}

#[test]
fn types_give_their_own_values() {
    let types = "[Flags] public enum Mode { Read = 1, Write = 4 } public struct Pair { public bool A; public Mode B; }
                 public class Key : CompoundValue { public bool Secret; }";
    assert_rows(types, "M.Mode m", "", &["F(Read)", "F(Write)", "F(Read|Write)"]);
    assert_rows(
        types,
        "M.Pair p",
        "Condition.IsTrue(p.B == Mode.Read);",
        &["F(Pair(A=False,B=Read))", "F(Pair(A=True,B=Read))"],
    );
    assert_rows(types, "M.Key k", "", &["F(Key(Secret=False))", "F(Key(Secret=True))"]);
    let members = format!("{types} [Rule] static void F(Mode m) {{ }}");
    assert_runs(
        &members,
        "void S.F(M.Mode m) where {. Condition.In(m, (M.Mode)2); .}",
        "F || Model",
        &["F(2)"],
    );
}

#[test]
fn a_value_that_was_stored_while_open_is_the_same_state_as_a_listed_one() {
    let members = r#"class Note : CompoundValue { public string Text; public int N; } static Note note;
        [Rule] static void Late(string s, int n) { note = new Note { Text = s, N = n + 1 }; Condition.IsTrue(s == "a" && n == 1); }
        [Rule] static void Fixed() { note = new Note { Text = "a", N = 2 }; }"#;
    assert_eq!(
        graph_of(members, "void S.Late(string s, int n)\n void S.Fixed()", "Model").counts().states,
        2
    );
}

#[test]
fn an_unbounded_parameter_is_an_error_that_names_it() {
    for (parameter, body) in [
        ("string label", ""),
        ("int label", "Condition.IsTrue(label > 3);"),
        ("long label", "Condition.IsTrue(label % 7 == 1);"),
    ] {
        let members = format!("[Rule] static void F(bool b, {parameter}) {{ {body} }}");
        let graph = graph_of(&members, &format!("void S.F(bool b, {parameter})"), "Model");
        assert!(
            matches!(errors(&graph)[..], [message] if message.contains("Condition.In(label, ")),
            "{:?}",
            errors(&graph)
        );
        assert!(super::runs(&graph).contains("<error> (error)"));
    }
}

#[test]
fn more_rows_than_the_limit_are_an_error() {
    for body in ["", "Combination.Interaction(x, y);", "Condition.IsTrue(x * y != 7);"] {
        let members = format!(
            "[Rule] static void F(int x, int y) {{ Condition.IsTrue(x >= 0 & x < 20 & y >= 0 & y < 20); {body} }}"
        );
        let graph = graph_of(
            &members,
            "void S.F(int x, int y)\n switch DefaultParameterExpansionLimit = 100",
            "F || Model",
        );
        assert!(
            matches!(errors(&graph)[..], [message] if message.contains("more than 100 combinations")),
            "{body}"
        );
    }
}

#[test]
fn coverage_finds_a_witness_for_each_path_through_wide_arithmetic() {
    let members = "[Rule] static int F(long a, long b) {
        Condition.IsTrue(a >= 0 && b >= 0);
        if ((a + b) % 4096 != 0) return 0;
        return a + b < 10000 ? (a < b ? 1 : 2) : 3;
    }";
    let cord = super::cord(
        "int S.F(long a, long b)\n switch DefaultParameterExpansion = \"Coverage\"",
        "F || Model",
    );
    let machine = ok(model(&super::csharp(members), &cord).machine("Main"));
    let runs = super::runs(&ok(machine.graph()));
    let mut results: Vec<&str> = runs.iter().filter_map(|run| run.rsplit('/').next()).collect();
    results.sort_unstable();
    assert_eq!(results, ["0", "1", "2", "3"]);
    assert!(machine.warnings().to_string().contains("steps may be missing"));
}

#[test]
fn a_sparing_strategy_keeps_every_answer_of_the_system() {
    let members = r#"[Rule(Action = "call F(_, out _)")] static void Ask() { }
        [Rule(Action = "return F(_, out answer)")] static void Hear(bool answer) { }"#;
    let cord = super::cord(
        "void S.F(bool asked, out bool answer)\n switch DefaultParameterExpansion = \"Coverage\"",
        "F || Model",
    );
    let runs = super::runs(&ok(ok(model(&super::csharp(members), &cord).machine("Main")).graph()));
    assert_eq!(runs.len(), 2, "{runs:?}");
    assert!(
        runs.iter().any(|run| run.contains("out True")) && runs.iter().any(|run| run.contains("out False"))
    );
}

#[test]
fn integers_bound_each_other() {
    let check = |body: &str, expected: &[&str]| {
        let members = format!("[Rule] static void F(int a, long b) {{ {body} }}");
        assert_runs(&members, "void S.F(int a, long b)", "F || Model", expected);
    };
    let ordered = ["F(0,1)", "F(0,2)", "F(1,2)"];
    check("Condition.IsTrue(0 <= a && a < b && b < 3);", &ordered);
    check("Condition.IsTrue(0 <= a & a < b & b < 3);", &ordered);
    check("Condition.IsTrue(a >= 0 && b < 3); if (b <= a) Condition.IsTrue(false);", &ordered);
    check(
        "Condition.IsTrue(a > 0 && b > 0 && b < 99999 && a + 2 * b < 6);",
        &["F(1,1)", "F(1,2)", "F(2,1)", "F(3,1)"],
    );
    check("Condition.IsTrue(a > 5 && b < 5 && a < b);", &["(stuck)"]);
}

#[test]
fn a_sum_that_may_wrap_around_bounds_nothing() {
    let members = "[Rule] static void F(int a, int b) => Condition.IsTrue(a > 0 && b > 0 && a + b < 4);";
    assert!(
        errors(&graph_of(members, "void S.F(int a, int b)", "F || Model"))[0].contains("nothing bounds it")
    );
}

#[test]
fn a_string_may_be_tested_for_emptiness_before_it_has_a_domain() {
    let members = r#"[Rule] static void F(string s) { Condition.IsFalse(string.IsNullOrEmpty(s)); Condition.In(s, null, "", "a"); }"#;
    assert_runs(members, "void S.F(string s)", "F || Model", &[r#"F("a")"#]);
}

#[test]
fn a_script_supplies_an_undeclared_value_of_an_enum_by_equality_too() {
    let members = "public enum E { A, B } [Rule] static void F(E e) { }";
    let check = |condition: &str, expected: &[&str]| {
        let config = format!("void S.F(M.E e) where {{. Condition.IsTrue({condition}); .}}");
        assert_runs(members, &config, "F || Model", expected);
    };
    check("e == (M.E)8", &["F(8)"]);
    check("e == M.E.A | e == (M.E)8", &["F(A)", "F(8)"]);
    check("e != (M.E)8", &["F(A)", "F(B)"]);
}
