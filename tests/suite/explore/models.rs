//! Whole models, from source to verdict.

use mvm::explore::{Exploration, Keep, Options, Stop};
use mvm::{Engine, Model, SwitchValue};
use mvm_tests::{explore, model, ok, repository};

fn example(folder: &str, machine: &str) -> Exploration {
    let model = ok(Model::open(repository().join("examples").join(folder)));
    ok(ok(model.machine(machine)).explore(&Options::default()))
}

fn size(exploration: &Exploration) -> (u64, u64) {
    (exploration.counts.states, exploration.counts.transitions)
}

#[test]
fn the_examples_do_what_their_comments_say() {
    assert_eq!(size(&example("turnstile", "Turnstile")), (3, 7));
    // Each of two accounts is closed or holds 0 to 3, and has 18 transitions over those five states.
    assert_eq!(size(&example("bank", "Bank")), (25, 2 * 5 * 18));
    assert!(example("bank", "Tests").is_complete());
    assert!(!example("mutex", "Careful").has_findings());
    let race = &example("mutex", "Careless").errors[0];
    assert!(race.fault.message.contains("AtMostOneIsInside"), "{}", race.fault);
    assert_eq!(
        mvm::explore::transitions(&race.trace),
        ["Look(0)", "Look(1)", "Take(0)/True", "Take(1)/True"]
    );
}

const COUNTERS: &str = "
using Microsoft.Modeling;
static class Counters {
    static int[] counts = new int[3];
    [Rule] static void Raise(int which) { Condition.IsTrue(counts[which] < 15); counts[which]++; }
    [Rule] static int Split() => 100 / (counts[0] + counts[2] == 29 ? 0 : 1);
    [StateInvariant] static bool Holds() => counts[0] != 7 || counts[1] != 13 || counts[2] != 9;
}";

const UNBOUNDED: &str = "
config Actions {
    action abstract static void Sut.Raise(int which) where which in {0..2};
    action abstract static int Sut.Split();
    switch StateBound = none; switch StepBound = none; switch PathDepthBound = none;
}
machine Deep() : Actions { construct model program from Actions }";

#[test]
fn deep_errors_are_the_same_on_every_tier_search_and_thread_count() {
    let runs = [
        (Engine::Interp, Keep::Graph, 1),
        (Engine::Interp, Keep::Verdict, 1),
        (Engine::Jit, Keep::Verdict, 2),
        (Engine::Auto, Keep::Verdict, 3),
    ];
    let [recorded, others @ ..] = runs.map(|(engine, keep, threads)| {
        let builder = Model::builder().text("Model.cs", COUNTERS).text("Config.cord", UNBOUNDED);
        let options = Options::default().with(|it| (it.keep, it.threads) = (keep, Some(threads)));
        let machine = ok(ok(builder.engine(engine).build()).machine("Deep"));
        Exploration { graph: None, ..ok(machine.explore(&options)) }
    });
    let found = recorded.errors.iter().map(|finding| {
        let line = finding.fault.location.as_ref().map(|location| location.line);
        (line, mvm::explore::transitions(&finding.trace).len())
    });
    assert_eq!(found.take(2).collect::<Vec<_>>(), [(Some(7), 29), (Some(6), 30)]);
    for other in others {
        assert_eq!(other, recorded);
    }
}

#[test]
fn both_searches_apply_the_depth_bound_alike() {
    let csharp = COUNTERS.replace("!= 13", "!= 1").replace("!= 9", "!= 2");
    let as_events = UNBOUNDED.replace("static void", "event static void");
    let only_events = as_events.replace("action abstract static int Sut.Split();", "");
    for cord in [UNBOUNDED, &as_events, &only_events] {
        let model = model(&csharp, cord);
        for depth in [0, 8, 9, 18, 20] {
            let bound = [("PathDepthBound".into(), SwitchValue::Number(depth))];
            let machine = ok(model.machine_with("Deep", &bound));
            let [fast, recorded] = [Keep::Verdict, Keep::Graph].map(|keep| {
                let exploration = ok(machine.explore(&Options::default().with(|it| it.keep = keep)));
                (exploration.counts, exploration.stopped_by, exploration.errors)
            });
            assert_eq!(fast, recorded, "at depth {depth} of {cord}");
        }
    }
}

#[test]
fn a_bound_names_the_field_that_grows() {
    let csharp = "using Microsoft.Modeling;
        class Log { public int lines; public bool isOpen; }
        static class Editor {
            static bool isDirty;
            static Log log = new Log();
            [Rule] static void Type() { isDirty = !isDirty; log.lines++; }
        }";
    let cord = "config Actions { action abstract static void Sut.Type(); }
        machine Endless() : Actions { construct model program from Actions }";
    let exploration = explore(csharp, cord, "Endless");
    assert_eq!(exploration.stopped_by, [Stop::PathDepthBound]);
    let fields = exploration.variety.iter().map(|variety| (variety.field.as_str(), variety.values));
    assert_eq!(fields.collect::<Vec<_>>(), [("Editor.log.lines", 17), ("Editor.isDirty", 2)]);
}
