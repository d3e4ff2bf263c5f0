//! Values that are spread over columns, and interned again, give what the general encoding gives.

use mvm::Engine;
use mvm_tests::tiers::assert_packed_agrees;

/// The states of a model with one action, `Step(int i)` for `i` from 0 to `last`.
#[track_caller]
fn states(fields: &str, step: &str, last: u32) -> u64 {
    let csharp = format!(
        "using System.Linq; using Microsoft.Modeling;
        record Parcel(string Town, int Weight);
        static class Model {{ {fields} [Rule] static void Step(int i) {{ {step} }} }}"
    );
    let cord = format!(
        "config Actions {{ action abstract static void S.Step(int i) where i in {{0..{last}}};
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none; }}
        machine Main() : Actions {{ construct model program }}"
    );
    assert_packed_agrees(&csharp, &cord, &[(Engine::Interp, 1), (Engine::Jit, 2)]).counts.states
}

#[test]
fn a_set_keeps_its_order_whatever_the_order_in_which_elements_turn_up() {
    let step = "var parcel = new Parcel($\"town {7 - i}\", i % 3);
        held = held.Contains(parcel) ? held.Remove(parcel) : held.Add(parcel);
        Condition.IsTrue(held.Count == 0 || held.First().Town == held.Min(it => it.Town));";

    assert_eq!(states("static Set<Parcel> held = new();", step, 7), 256);
}

#[test]
fn a_map_changes_gains_and_loses_its_entries() {
    let step = "var queue = queues.ContainsKey(-i) ? queues[-i] : new Sequence<int>();
        queues = queue.Count == 3 ? queues.Remove(-i) : queues.Override(-i, queue.Add(i));";

    assert_eq!(states("static Map<int, Sequence<int>> queues = new();", step, 3), 256);
}

#[test]
fn a_sequence_shifts_and_may_be_null() {
    let step = "line = i == 3 ? null : line == null ? new Sequence<int>()
        : line.Count == 4 ? line.RemoveAt(0) : line.Add(i);";

    assert_eq!(states("static Sequence<int> line;", step, 3), 1 + 1 + 3 + 9 + 27 + 81);
}

#[test]
fn strings_and_records_fall_into_their_words() {
    let step = "if (i < 2) word = word.Length == 6 ? \"\" : word + i;
        else parcel = parcel with { Town = word.Length == 1 ? word : null, Weight = (parcel.Weight + 1) % 2 };";
    let fields = "static string word = \"\"; static Parcel parcel = new(null, 0);";

    assert_eq!(states(fields, step, 2), 127 * 6);
}

#[test]
fn fields_swap_their_values_and_hand_them_to_the_heap() {
    let fields = "static Set<int> a = new(), b = new(); static Set<int>[] kept;";
    let step = "if (i < 3) a = a.Add(i); else if (i == 3) (a, b) = (b, a); else { kept = [a]; a = new(); }";

    assert_eq!(states(fields, step, 4), 8 * 8 * 9);
}

#[test]
fn a_set_of_ever_new_elements_is_interned_again() {
    let step = "Condition.IsTrue(next < 200); open = i == 0 ? new Set<int>(next) : new Set<int>(next, -next); next++;";

    assert_eq!(states("static Set<int> open = new(); static int next = 1;", step, 1), 1 + 2 * 199);
}

#[test]
fn a_move_that_goes_by_key_sees_equal_keys_and_all_that_it_counts() {
    let fields = "static MapContainer<decimal, int> stock = new(); static SetContainer<int> seen = new();";
    let step = "decimal key = i % 2 == 0 ? i / 2 : i / 2 * 1.0m;
        if (i == 6) { Condition.IsTrue(stock.Count == 3); seen.Add(stock[0]); }
        else if (!stock.TryGetValue(key, out int count)) stock.Add(key, 1);
        else if (count < 2) stock[key] = 2;
        else stock.Remove(key);";

    assert_eq!(states(fields, step, 6), 5 * 5 * 5 * 4);
}
