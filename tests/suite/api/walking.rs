//! Stepping through a machine by hand.

use std::collections::HashSet;

use mvm::{Error, FromValue, IntoValue, Machine, Walker};
use mvm_tests::{model, ok};
use serde_json::json;

const SHELF: &str = "using System.Collections.Generic;
using Microsoft.Modeling;
enum Kind { Book, Vase }
class Item { public Kind kind; }
static class Shelf {
    static List<Item> items = new List<Item>();
    [Rule] static int Put(Kind kind) {
        Condition.IsTrue(items.Count < 3);
        items.Add(new Item { kind = kind });
        return items.Count;
    }
    [Rule] static void Take() { items.RemoveAt(0); }
    [AcceptingStateCondition] static bool IsBare() => items.Count == 0;
}";

const SCRIPT: &str = "config Actions {
    action abstract static int Sut.Put(Kind kind);
    action abstract static void Sut.Take();
    switch ExplorationErrorBound = none;
}
machine Shelf() : Actions { construct model program from Actions }";

fn shelf() -> Machine {
    ok(model(SHELF, SCRIPT).machine("Shelf"))
}

fn texts(walker: &mut Walker) -> Vec<String> {
    ok(walker.steps()).iter().map(ToString::to_string).collect()
}

#[test]
fn steps_are_listed_taken_and_read() {
    let mut walker = ok(shelf().walker());
    assert!(ok(walker.is_accepting()));
    assert_eq!(ok(walker.take(1)).to_string(), "Put(Vase)/1");
    assert!(ok(walker.perform("Put", ("Book",))).is_some());
    assert!(ok(walker.perform("Put", (7,))).is_none());
    assert_eq!(texts(&mut walker), ["Put(Book)/3", "Put(Vase)/3", "Take()"]);
    let state: serde_json::Value = ok(walker.state());
    assert_eq!(state, json!({"Shelf.items": [{"kind": "Vase"}, {"kind": "Book"}]}));
    assert!(!ok(walker.is_accepting()));
    assert!(matches!(walker.take(3), Err(Error::Usage(_))));
}

#[test]
fn a_step_that_throws_leads_to_an_error_state() {
    let mut walker = ok(shelf().walker());
    assert_eq!(ok(walker.fault()), None);
    ok(walker.take(2));
    let fault = ok(walker.fault()).unwrap();
    assert_eq!(fault.location.map(|location| location.line), Some(12));
    assert!(texts(&mut walker).is_empty());
}

#[test]
fn a_search_over_snapshots_finds_what_the_explorer_does() {
    let machine = shelf();
    let graph = ok(machine.graph());
    assert_eq!(mvm_tests::fuzz::search(&machine), graph.counts());
    assert_eq!(graph.to_petgraph().edge_count(), graph.steps().len());
}

#[test]
fn a_snapshot_fits_every_walker_of_its_machine_and_no_other() {
    let machine = shelf();
    let mut walker = ok(machine.walker());
    ok(walker.take(0));
    let snapshot = walker.snapshot();
    assert!(matches!(ok(shelf().walker()).restore(&snapshot), Err(Error::Usage(_))));
    let elsewhere = std::thread::spawn(move || {
        let mut walker = ok(machine.walker());
        ok(walker.restore(&snapshot));
        texts(&mut walker)
    });
    assert_eq!(elsewhere.join().unwrap(), texts(&mut walker));
}

#[test]
fn a_snapshot_outlasts_a_walk_longer_than_the_walkers_memory() {
    let csharp = "using Microsoft.Modeling;
        static class Tally { static int count; [Rule] static void Add(int n) { count += n; } }";
    let cord = "config Actions { action abstract event static void Sut.Add(int n) where n in {1..8}; }
        machine Tally() : Actions { construct model program from Actions }";
    let mut walker = ok(ok(model(csharp, cord).machine("Tally")).walker());
    let start = walker.snapshot();
    for _ in 0..8400 {
        ok(walker.take(1));
    }
    assert_eq!(ok(walker.state::<serde_json::Value>()), json!({"Tally.count": 16800}));
    ok(walker.restore(&start));
    assert_eq!(ok(walker.state::<serde_json::Value>()), json!({"Tally.count": 0}));
}

const LOG: &str = r#"using Microsoft.Modeling;
static class Log {
    static int count;
    static Set<string> recent = new Set<string>("start");
    static string Line(int number) => new string('é', 40000) + number;
    [Rule] static void Write() { recent = recent.Remove(Line(count - 1)).Add(Line(++count)); }
    [Rule] static void Rewrite() { recent = new Set<string>(Line(count), "sta" + "rt".ToLower(), Line(count - 1)); }
    [Rule] static int Count(out bool hasStart) { hasStart = recent.Contains("start"); return recent.Count; }
}"#;

#[test]
fn states_stay_comparable_when_a_long_walk_has_filled_the_interner() {
    let cord = "config Actions {
            action abstract static void Sut.Write();
            action abstract static void Sut.Rewrite();
            action abstract static int Sut.Count(out bool hasStart);
        }
        machine Log() : Actions { construct model program from Actions }";
    let machine = ok(model(LOG, cord).machine("Log"));
    let [mut ahead, mut behind] = [(); 2].map(|()| ok(machine.walker()));
    let mut seen = Vec::new();
    for _ in 0..260 {
        ok(ahead.perform("Write", ()));
        seen.push(ahead.snapshot());
    }
    assert_eq!(seen.iter().collect::<HashSet<_>>().len(), seen.len());
    for index in [2, 130, 258] {
        ok(behind.restore(&seen[index]));
        ok(behind.perform("Write", ()));
        ok(behind.perform("Rewrite", ()));
        assert_eq!(behind.snapshot(), seen[index + 1]);
        assert_eq!(ok(behind.take(2)).to_string(), "Count(out _)/[out True]:3");
    }
}

#[test]
fn a_step_taken_again_reports_its_own_results_and_requirements() {
    let csharp = r#"using Microsoft.Modeling;
        static class Dial {
            static int at;
            [Rule] static bool Turn() { if (++at % 3 == 0) Requirement.Capture("third"); return at % 2 == 0; }
            [StateInvariant] static bool Holds() => at < 40;
        }"#;
    let cord = "config Actions { action abstract static bool Sut.Turn(); }
        machine Dial() : Actions { construct model program from Actions }";
    let mut walker = ok(ok(model(csharp, cord).machine("Dial")).walker());
    for at in 1..=40 {
        assert_eq!(ok(walker.fault()), None);
        let step = ok(walker.take(0));
        assert_eq!(step.to_string(), if at % 2 == 0 { "Turn()/True" } else { "Turn()/False" });
        assert_eq!(step.label.requirements.len(), usize::from(at % 3 == 0));
    }
    assert!(ok(walker.fault()).is_some());
    assert!(ok(walker.perform("Turn", ())).is_none());
}

#[test]
fn a_state_has_its_values_as_in_the_adapter_protocol() {
    let csharp = "static class Scale {
        static float[] marks = { 0.1F, float.NegativeInfinity };
        static decimal price = 2.5m;
        [Microsoft.Modeling.Rule] static void Take() { marks[0] = (float)price++; }
    }";
    let cord = "config Actions { action abstract static void Sut.Take(); }
        machine Scale() : Actions { construct model program from Actions }";
    let mut walker = ok(ok(model(csharp, cord).machine("Scale")).walker());
    let state: serde_json::Value = ok(walker.state());
    assert_eq!(state, json!({"Scale.marks": [0.1, "-Infinity"], "Scale.price": 2.5}));
    let marks = <serde_json::Value as FromValue>::from_value(vec![0.1_f32, f32::NEG_INFINITY].into_value());
    assert_eq!(marks.as_ref(), Ok(&state["Scale.marks"]));
}
