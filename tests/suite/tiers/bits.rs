//! Every bit pattern is an ordinary number, also one that looks like an open value.

use mvm::explore::{Keep, Options};
use mvm::{Model, Registry, Value};
use mvm_tests::{model, ok};

/// The first two tags that a context tries, and an ordinary number to compare them with.
const NUMBERS: [i64; 3] = [0x7FF4_A5C3_9E00_0000, 0x7FF4_43FB_1700_0000, 0x1234_A5C3_9E00_0000];

/// The sorted labels of `Main`, with `N` for `number`. Both searches must count alike, and find no error.
fn labels(members: &str, actions: &str, behavior: &str, number: i64) -> Vec<String> {
    let csharp = format!(
        "using System; using System.Collections.Generic; using System.Linq; using Microsoft.Modeling;
        static class Model {{ public const long N = {number}; {members} }}"
    );
    let cord = format!(
        "config Actions {{ {} switch StateBound = none; switch StepBound = none; switch PathDepthBound = none; }}
        machine Program() : Actions {{ construct model program from Actions }}
        machine Main() : Actions {{ {behavior} }}",
        actions.replace("{N", &format!("{{{number}"))
    );
    let mut registry = Registry::standard();
    registry.function("Host.One", move || number).function("Host.Many", move || vec![1, number]);
    let builder = Model::builder().text("Model.cs", csharp).text("Config.cord", cord).registry(registry);
    let machine = ok(ok(builder.build()).machine("Main"));
    let [fast, recorded] = [Keep::Verdict, Keep::Contents]
        .map(|keep| ok(machine.explore(&Options::default().with(|it| it.keep = keep))));
    assert_eq!((fast.counts, fast.error_count), (recorded.counts, 0), "{members}");
    let graph = ok(machine.graph());
    let label = |step: &mvm::graph::Step| graph.label(step.label).text.replace(&number.to_string(), "N");
    let mut labels: Vec<String> = graph.steps().iter().map(label).collect();
    labels.sort();
    labels
}

#[track_caller]
fn assert_ordinary(members: &str, actions: &str, behavior: &str, expected: &str) {
    let [first, second, ordinary] = NUMBERS.map(|number| labels(members, actions, behavior, number));
    assert!(ordinary.iter().any(|label| label == expected), "{members}: {ordinary:?}");
    assert_eq!(first, ordinary, "{members}");
    assert_eq!(second, ordinary, "{members}");
}

/// Each is a declaration, and an expression that gives `N`.
const SOURCES: [(&str, &str); 13] = [
    ("", "N"),
    ("static long held = N;", "held"),
    ("static long less = N - 1;", "less + 1"),
    ("static ulong held = N;", "(long)held"),
    ("static double real = BitConverter.Int64BitsToDouble(N);", "BitConverter.DoubleToInt64Bits(real)"),
    ("static List<long> list = new() { N };", "list[0]"),
    ("static Set<long> set = new(N);", "set.Single()"),
    ("static object box = N;", "(long)box"),
    ("static string text = N.ToString();", "long.Parse(text)"),
    ("static decimal money = N;", "(long)money"),
    ("enum Wide : long { Only = N }", "(long)Enum.GetValues<Wide>()[0]"),
    ("", "Host.One()"),
    ("", "Host.Many()[1]"),
];

#[test]
fn beside_an_open_parameter() {
    for (declaration, source) in SOURCES {
        let members = format!(
            "{declaration} static int last;
            [Rule] static long Step(int x) {{ long n = {source}; Condition.IsTrue(x > last && x < 3); last = x; return n; }}"
        );
        assert_ordinary(&members, "action abstract static long S.Step(int x);", "Program", "return Step/N");
    }
}

#[test]
fn in_concrete_code() {
    let members = "static ulong bits = N; static Sequence<long> log = new();
        [Rule] static long Step() { bits ^= N; log = new((long)bits); return log[0]; }";
    assert_ordinary(members, "action abstract static long S.Step();", "Program", "return Step/N");
}

#[test]
fn as_the_value_of_a_parameter() {
    let members = "static long held; static Set<long> seen = new();
        [Rule] static void Put(long v, int x) { Condition.In(x, 1, 2); held = v; seen = new(v); }";
    for domain in ["{N}", "{N, 5}"] {
        let actions = format!("action abstract static void S.Put(long v, int x) where v in {domain};");
        assert_ordinary(members, &actions, "Program", "call Put(N,2)");
    }
    let solved = "static long held; [Rule] static void Put(long v) { Condition.IsTrue(v == N); held = v; }";
    assert_ordinary(solved, "action abstract static void S.Put(long v);", "Program", "call Put(N)");
}

#[test]
fn in_a_register_before_a_choice() {
    let members = "static long held = N;
        [Rule] static long Step() { long n = held; held = 0; return Choice.Some<bool>() ? n : 1; }";
    assert_ordinary(members, "action abstract static long S.Step();", "Program", "return Step/N");
}

#[test]
fn in_a_state_that_holds_an_open_value() {
    let members = "static long held = N, kept; static int stage;
        [Rule] static void Keep(long v) { Condition.IsTrue(stage++ == 0); Combination.KeepUnexpanded(v); kept = v; }
        [Rule] static long Read() { Condition.IsTrue(stage++ == 1); return held; }
        [Probe] static long Less() => held - 1;";
    let actions = "action abstract static void S.Keep(long v); action abstract static long S.Read();";
    assert_ordinary(members, actions, "Program", "return Read/N");
}

#[test]
fn from_and_to_the_host() {
    let csharp = "static class C { static long[] held = new long[1];
        static long[] Swap(long[] next) { var old = held; held = next; return old; }
        static (double, int) Pair(double real) => (real, 1); }";
    let mut instance = ok(model(csharp, "").instance(&[]));
    ok(instance.call::<Value>("Swap", (NUMBERS.to_vec(),)));
    assert_eq!(ok(instance.clone().call::<Vec<i64>>("Swap", (Value::Null,))), NUMBERS);
    let real = Value::Double(NUMBERS[0] as u64);
    let Value::Struct { fields, .. } = ok(instance.call("Pair", (real.clone(),))) else { panic!("no tuple") };
    assert_eq!(fields[0].1, real);
}
