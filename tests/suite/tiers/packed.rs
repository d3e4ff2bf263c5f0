//! Packed states give what the general encoding gives, on every engine and number of threads.

use std::fs;

use mvm::Engine;
use mvm::explore::{Keep, Packing};
use mvm_tests::tiers::{assert_packed_agrees, benchmark};
use mvm_tests::{Folder, repository};

/// One of the benchmark's models, at another size.
fn sized(name: &str, size: u32) -> (String, String) {
    let read = |file| fs::read_to_string(repository().join("tests/models").join(name).join(file)).unwrap();
    let resize = |line: &str| {
        if line.contains("const int Size") {
            format!("const int Size = {size};\n")
        } else {
            format!("{line}\n")
        }
    };
    (read("Model.cs").lines().map(resize).collect(), read("Config.cord"))
}

#[test]
fn the_large_models_explore_alike_when_small() {
    for (name, size) in [("paxos", 2), ("replicas", 1), ("scheduler", 3), ("treiber", 1), ("workflow", 2)] {
        let (csharp, cord) = sized(name, size);
        let exploration = assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 2)]);
        assert!(
            exploration.is_complete() && exploration.error_count == 0 && exploration.counts.states > 100,
            "{name}"
        );
    }
}

const UNBOUNDED: &str = "switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;";

fn counters(members: &str, actions: &str) -> (String, String) {
    let csharp = format!("using System.Linq; using Microsoft.Modeling; static class Model {{ {members} }}");
    (
        csharp,
        format!(
            "config Actions {{ {actions} {UNBOUNDED} }} machine Main() : Actions {{ construct model program }}"
        ),
    )
}

#[test]
fn fields_widen_as_their_values_grow_and_fall() {
    let (csharp, cord) = counters(
        "static long up = 1; static int down;
        [Rule] static void Double() { Condition.IsTrue(up > 0); up *= 2; }
        [Rule] static void Fall() { Condition.IsTrue(down > -300000); down = down * 3 - 1; }",
        "action abstract static void S.Double(); action abstract static void S.Fall();",
    );
    assert_eq!(
        assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 1)]).counts.states,
        64 * 14
    );
}

#[test]
fn a_deep_error_has_one_shortest_trace_on_any_number_of_threads() {
    let (csharp, cord) = counters(
        "static int[] digits = new int[5];
        [Rule] static void Turn(int i) { digits[i] = (digits[i] + 1) % 10; }
        [StateInvariant] static bool Locked() => digits[0] + digits[2] + digits[4] < 24 || digits[1] < 9;",
        "action abstract static void S.Turn(int i) where i in {0..4};",
    );
    let [one, two] = [1, 2].map(|threads| {
        benchmark(
            &csharp,
            &cord,
            Engine::Auto,
            threads,
            Keep::Verdict,
            [Packing::Audited, Packing::Auto][threads - 1],
        )
    });
    assert_eq!(one.exploration.summary(), two.exploration.summary());
    assert_eq!(mvm::explore::transitions(&one.exploration.errors[0].trace).len(), 33);
    assert!(one.compiled_functions > 0, "auto compiles what is hot");
}

#[test]
fn a_domain_may_keep_growing() {
    let (csharp, cord) = counters(
        "static int[] limit = { 1 }; static int last;
        static System.Collections.Generic.IEnumerable<int> Known => Enumerable.Range(0, limit[0]);
        [Rule] static void Pick([Domain(\"Known\")] int n) { last = n; if (limit[0] < 70) limit[0]++; }",
        "action abstract static void S.Pick(int n);",
    );
    let [verdict_only, general] = [Keep::Verdict, Keep::Graph]
        .map(|keep| benchmark(&csharp, &cord, Engine::Auto, 1, keep, Packing::Auto).exploration);
    assert_eq!((verdict_only.counts, general.counts.states), (general.counts, 2 + 69 * 70 / 2));
}

#[test]
fn bench_reports_each_rule_on_each_tier() {
    let (csharp, cord) = sized("scheduler", 3);
    let folder = Folder::with(&[("Model.cs", &csharp), ("Config.cord", &cord)]);
    let report = crate::cli::mvm(&folder, &["bench", ".", "--json"]).json();
    assert!(report["packed"] == true && report["bytes_per_state"].as_u64() >= Some(8), "{report}");
    let tick = report["rules"].as_array().unwrap().iter().find(|rule| rule["name"] == "Model.Tick").unwrap();
    assert!(tick["interp_per_second"].as_f64() > Some(0.0) && tick["jit_per_second"].as_f64() > Some(0.0));
}

#[test]
fn a_move_that_reads_more_in_later_states_is_cached_rightly() {
    let (csharp, cord) = counters(
        "class Till { public int Coins; public System.Collections.Generic.List<int> Queue = new(); }
        static MapContainer<int, Till> tills = new MapContainer<int, Till>();
        static int day, late;
        [Rule] static void Open(int i) { Condition.IsFalse(tills.ContainsKey(i)); tills[i] = new Till(); }
        [Rule] static void Close(int i) { Condition.IsTrue(tills.Remove(i)); }
        [Rule] static void Join(int i) { Condition.IsTrue(tills.ContainsKey(i) && tills[i].Queue.Count < 2); tills[i].Queue.Add(day % 2); }
        [Rule] static void Leave(int i) { Condition.IsTrue(tills.ContainsKey(i)); tills[i].Queue.Clear(); }
        [Rule] static void Pay(int i) { Condition.IsTrue(tills.ContainsKey(i)); tills[i].Coins = day < 6 ? 1 : late; }
        [Rule] static void Sleep() { Condition.IsTrue(day < 7); day++; }
        [Rule] static void Dawdle() { late ^= 1; }",
        &["Open", "Close", "Join", "Leave", "Pay"]
            .map(|name| format!("action abstract static void S.{name}(int i) where i in {{0..1}};"))
            .into_iter()
            .chain(["action abstract static void S.Sleep(); action abstract static void S.Dawdle();".to_owned()])
            .collect::<String>(),
    );
    let states = assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 2)]).counts.states;
    // A till is closed, or has 0 or 1 coins and one of 3 queues on day 0, of 6 on day 1, and of 7 later.
    assert_eq!(states, 2 * (7 * 7 + 13 * 13 + 6 * 15 * 15));
}

#[test]
fn domains_that_depend_on_the_state_are_packed() {
    let (csharp, cord) = counters(
        r#"static MapContainer<string, int> stock = new MapContainer<string, int>();
        static int[] sizes = { 1, 1 };
        static int made;
        static System.Collections.Generic.IEnumerable<string> Names => stock.Keys;
        [Rule] static void Make() { Condition.IsTrue(made < 3); stock["item" + made++] = 0; }
        [Rule] static void Grow(int at) { Condition.IsTrue(sizes[at] < 3); sizes[at]++; }
        [Rule] static void Fill([Domain("Names")] string name, [Domain("sizes")] int size) { stock[name] = 6 / (size - stock[name]) % 3; }
        [Rule] static void Swap([Domain("Names")] string a, [Domain("Names")] string b) { Condition.IsTrue(a != b); stock[b] = stock[a]; stock.Remove(a); }"#,
        "action abstract static void S.Make(); action abstract static void S.Grow(int at) where at in {0, 1};
        action abstract static void S.Fill(string name, int size); action abstract static void S.Swap(string a, string b);
        switch ExplorationErrorBound = none;",
    );
    let exploration = assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 2)]);
    assert!(exploration.is_complete() && exploration.error_count > 0, "{}", exploration.summary());
}
