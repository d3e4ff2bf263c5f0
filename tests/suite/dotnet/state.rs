//! The library's types as model state: equal contents are one state, and different futures are two.

use mvm::explore::{Exploration, Keep, Options};
use mvm::{Engine, Machine, Model};
use mvm_tests::ok;

const CORD: &str = "
config Main
{
    action abstract static void Adapter.Step(int x) where x in {0..2};
    switch StateBound = 2000;
    switch StepBound = 20000;
    switch PathDepthBound = 2000;
}
machine Program() : Main { construct model program from Main }";

/// A machine that calls `Step(x)` for 0, 1 and 2. `members` and `step` start on the second line.
#[track_caller]
fn machine(members: &str, step: &str, engine: Engine) -> Machine {
    let source = format!(
        "using System; using System.Collections.Generic; using System.Linq; using System.Text; using Microsoft.Modeling;
        static class Model {{ {members} [Rule] static void Step(int x) {{ {step} }}
        static void Check(bool holds) {{ if (!holds) throw new InvalidOperationException(); }} }}"
    );
    let builder = Model::builder().engine(engine).text("Model.cs", &source);
    ok(ok(builder.text("Config.cord", CORD).build()).machine("Program"))
}

/// With and without a graph, on both tiers.
#[track_caller]
fn explorations(members: &str, step: &str) -> [Exploration; 2] {
    [(Engine::Interp, Keep::Contents), (Engine::Jit, Keep::Verdict)].map(|(engine, keep)| {
        ok(machine(members, step, engine).explore(&Options::default().with(|it| it.keep = keep)))
    })
}

/// Gives the number of states.
#[track_caller]
pub fn assert_holds(members: &str, step: &str) -> u64 {
    let [recorded, fast] = explorations(members, step);
    for exploration in [&recorded, &fast] {
        assert!(
            exploration.is_complete() && exploration.error_count == 0,
            "{members} {step} {}",
            exploration.summary()
        );
    }
    assert_eq!(recorded.counts.states, fast.counts.states, "{members} {step}");
    fast.counts.states
}

#[track_caller]
pub fn assert_states(members: &str, step: &str, expected: u64) {
    assert_eq!(assert_holds(members, step), expected, "{members} {step}");
}

/// The shortest way to an `InvalidOperationException` has so many calls.
#[track_caller]
pub fn assert_fails(members: &str, step: &str, calls: usize) {
    for exploration in explorations(members, step) {
        let finding = exploration.errors.first().unwrap_or_else(|| panic!("no error in {members} {step}"));
        assert!(
            finding.fault.message.contains("InvalidOperationException"),
            "{step}: {}",
            finding.fault.message
        );
        assert_eq!(mvm::explore::transitions(&finding.trace).len(), calls, "{members} {step}");
    }
}

pub fn diagnostics(members: &str, step: &str) -> String {
    machine(members, step, Engine::Interp).warnings().render(false)
}

/// Of at most two elements, each 0, 1 or 2.
const SHORT_SEQUENCES: u64 = 1 + 3 + 9;
const SUBSETS: u64 = 8;

#[test]
fn spare_room_and_versions_are_not_state() {
    for (ty, add, remove) in [
        ("List", "Add", "RemoveAt(0)"),
        ("Queue", "Enqueue", "Dequeue()"),
        ("Stack", "Push", "Pop()"),
        ("LinkedList", "AddLast", "RemoveFirst()"),
    ] {
        assert_states(
            &format!("static {ty}<int> items = new {ty}<int>();"),
            &format!(
                "if (items.Count < 2) {{ items.{add}(x); return; }}
                for (int i = 0; i < 5 * x; i++) items.{add}(x);
                while (items.Count > x) items.{remove};"
            ),
            SHORT_SEQUENCES,
        );
    }
}

#[test]
fn a_string_builder_is_its_text() {
    assert_states(
        "static StringBuilder text = new StringBuilder();",
        "if (text.Length == 2) text.Append('-', 40).Clear(); else text.Append(x);",
        SHORT_SEQUENCES,
    );
}

#[test]
fn order_is_not_state_where_nothing_enumerates() {
    assert_states(
        "static HashSet<int> set = new HashSet<int>();",
        "if (!set.Remove(x)) set.Add(x);",
        SUBSETS,
    );
    assert_states(
        "static Dictionary<string, int> map = new Dictionary<string, int>(); static List<int> other = new List<int>();",
        r#"if (map.Keys.Contains("k" + x) || map.ContainsValue(other.Sum() - 1)) map.Remove("k" + x); else map["k" + x] = x;"#,
        SUBSETS,
    );
}

#[test]
fn a_hash_index_is_not_state() {
    assert_states(
        "static HashSet<int> set = new HashSet<int>(Enumerable.Range(10, 40));",
        "for (int i = 10; i < 20 + 10 * x; i++) if (!set.Contains(i)) throw new Exception();
        if (!set.Remove(x)) set.Add(x);
        if (!set.Contains(49)) throw new Exception();",
        SUBSETS,
    );
}

#[test]
fn order_is_state_where_it_can_be_seen() {
    let arrangements = 1 + 3 + 6 + 6;
    assert_states(
        "static HashSet<int> set = new HashSet<int>();",
        "set.Add(x); foreach (int item in set) { }",
        arrangements,
    );
    assert_states(
        "static Dictionary<int, int> map = new Dictionary<int, int>();",
        "map[x] = 1; map.Values.First();",
        arrangements,
    );
}

#[test]
fn a_hole_that_changes_no_future_order_is_not_state() {
    assert_states(
        "static Dictionary<int, int> map = new Dictionary<int, int> { [7] = 7 };",
        "for (int i = 0; i < x; i++) map.Add(i, i);
        for (int i = x - 1; i >= 0; i--) map.Remove(i);
        map.Keys.First();",
        1,
    );
}

#[test]
fn sorted_collections_are_their_contents() {
    assert_states(
        "static SortedSet<int> set = new SortedSet<int>();",
        "if (!set.Remove(x)) set.Add(x); set.Sum();",
        SUBSETS,
    );
    assert_states(
        "static SortedDictionary<int, int> map = new SortedDictionary<int, int>();",
        "if (!map.Remove(x)) map[x] = 1;",
        SUBSETS,
    );
}

#[test]
fn delegates_and_boxes_count_by_shape() {
    assert_states("static Func<int, int> next = n => n; static object box = 0;", "box = next(x);", 3);
}

#[test]
fn native_values_are_state() {
    assert_states(
        "static DateTime day = new DateTime(2020, 1, 1); static decimal cost = 0.0m; static Set<TimeSpan> seen = new Set<TimeSpan>();",
        "day = new DateTime(2020, 1, 1).AddDays(x); cost = x * 0.5m; seen = new Set<TimeSpan>(TimeSpan.FromDays(x)).Remove(TimeSpan.Zero);",
        3,
    );
}

#[test]
fn random_values_depend_on_the_state_alone() {
    assert_states(
        "static Guid id; static int pick = -1;",
        "if (pick < 0) { id = Guid.NewGuid(); pick = new Random().Next(1000); }",
        2,
    );
}
