//! What passes and fails, steering, coverage and shrinking, against systems in this process.

use std::time::Duration;

use mvm::Machine;
use mvm::testing::{self, AdapterError, Options, Reason, Reply, Verdict, json};
use mvm_tests::ok;

use super::{assert_passed, both_ways, failure, machine, offline, on_the_fly, options, system};

const BELL: &str = "action abstract static void S.Press();
    action abstract static void S.Other();
    action abstract event static void S.Ring(int n);";

fn scenario(body: &str) -> Machine {
    machine("", BELL, body)
}

/// The reason for which both ways of testing fail a system that rings like this at each press.
fn verdict(body: &str, rings: &[i32]) -> Option<Reason> {
    let mut bell = system(|(), call, events| {
        for ring in rings.iter().filter(|_| call.action == "S.Press") {
            events.raise("S.Ring", [json!(ring)]);
        }
        Ok(Reply::void())
    });
    let [first, second] = both_ways(&scenario(body), &mut bell)
        .map(|report| (!report.passed()).then(|| failure(&report).reason.clone()));
    assert_eq!(first, second);
    first
}

#[test]
fn only_the_head_of_the_queue_is_matched() {
    let body = "Press; Ring(1); Ring(2)";
    assert_eq!(verdict(body, &[1, 2]), None);
    assert_eq!(verdict(body, &[2, 1]), Some(Reason::UnexpectedEvent));
    assert_eq!(verdict(body, &[1]), Some(Reason::Silence));
}

#[test]
fn an_event_left_at_the_end_is_judged() {
    assert_eq!(verdict("Press; Ring(1)", &[1, 1]), Some(Reason::UnexpectedEvent));
    assert_eq!(verdict("Press; Ring(1); Ring(1)?", &[1, 1]), None);
    assert_eq!(verdict("Press; Ring(1); Ring(1)?", &[1]), None);
}

#[test]
fn a_wrong_event_fails_where_a_call_is_offered_too() {
    let body = "Press; (Ring(1) | Other; Ring(2))";
    assert_eq!(verdict(body, &[2]), Some(Reason::UnexpectedEvent));
}

#[test]
fn a_state_without_events_leaves_the_queue_alone() {
    assert_eq!(verdict("Press; Other; Ring(1)", &[1]), None);
}

#[test]
fn equal_labels_to_different_states_allow_either() {
    let body = "(Press; Ring(1)) | (Press; Ring(2))";
    assert_eq!((verdict(body, &[1]), verdict(body, &[2])), (None, None));
    assert_eq!(verdict(body, &[3]), Some(Reason::UnexpectedEvent));
}

#[test]
fn an_optional_event_is_not_required_on_the_way_to_acceptance() {
    assert_eq!(verdict("Press; (Ring(1) | Other; Other)", &[]), None);
}

#[test]
fn a_lost_event_fails_although_calls_stay_possible() {
    assert_eq!(verdict("Press; Other*; Ring(1)", &[]), Some(Reason::Silence));
}

#[test]
fn the_models_own_errors_and_dead_ends_fail() {
    assert!(matches!(verdict("Press; Ring(1): fail", &[1]), Some(Reason::ModelError(_))));
    let dead = "Press; (Ring(1) | ((Ring(2); Other) || Ring(2)))";
    assert_eq!(verdict(dead, &[2]), Some(Reason::DeadEnd));
}

#[test]
fn a_late_event_is_awaited_until_the_quiescence_timeout() {
    let mut bell = system(|(), _, events| {
        let events = events.clone();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(60));
            events.raise("S.Ring", [json!(1)]);
        });
        Ok(Reply::void())
    });
    bell.asynchronous = true;
    let machine = scenario("Press; Ring(1)");
    assert_passed(&offline(&machine, &mut bell));
    let hasty = options(&machine).with(|it| it.quiescence_timeout = Duration::ZERO);
    let report = ok(testing::on_the_fly(&machine, &mut bell, &hasty));
    assert_eq!(failure(&report).reason, Reason::Silence);
}

#[test]
fn errors_and_panics_fail_and_a_faulty_setup_is_inconclusive() {
    let machine = scenario("Press");
    let mut throws = system(|(), _, _| Err(AdapterError::Failed("jammed".into())));
    assert_eq!(failure(&offline(&machine, &mut throws)).reason, Reason::Error("jammed".into()));
    let mut panics = system(|(), _, _| panic!("stuck"));
    assert_eq!(failure(&offline(&machine, &mut panics)).reason, Reason::Error("panic: stuck".into()));
    for report in both_ways(&machine, &mut system(|(), call, _| Err(call.unknown()))) {
        assert!(matches!(report.cases[0].verdict, Verdict::Inconclusive(_)));
        assert_eq!((report.verdict(), report.coverage.steps_covered), ("inconclusive", 0));
    }
}

fn dice() -> Machine {
    machine(
        r#"static class Model {
            static int face;
            [Rule] static int Throw() {
                Condition.IsTrue(face == 0);
                face = Choice.Some(1, 2, 3);
                return face;
            }
            [Rule] static void Take() {
                Condition.IsTrue(face > 0);
                Requirement.Capture("took " + face);
                face = 0;
            }
        }"#,
        "action abstract static int S.Throw(); action abstract static void S.Take();",
        "P",
    )
}

#[test]
fn steering_reaches_what_the_system_rarely_chooses() {
    let mut throws = 0;
    let mut rare = system(|(), call, _| {
        throws += i32::from(call.action == "S.Throw");
        Ok(Reply::value([2, 3].get(throws as usize % 20).unwrap_or(&1).to_owned()))
    });
    for report in both_ways(&dice(), &mut rare) {
        assert_passed(&report);
        assert_eq!((report.coverage.steps_covered, report.coverage.steps), (6, 6));
    }
}

#[test]
fn coverage_counts_only_what_ran() {
    let report = offline(&dice(), &mut system(|(), _, _| Ok(Reply::value(2))));
    assert_passed(&report);
    let coverage = &report.coverage;
    assert_eq!((coverage.steps_covered, coverage.steps), (2, 6));
    assert_eq!(Vec::from_iter(&coverage.covered_requirements), ["took 2"]);
    assert_eq!(Vec::from_iter(&coverage.uncovered_requirements), ["took 1", "took 3"]);
    assert_eq!(coverage.uncovered_steps[0].step, "call Throw()/1");
}

fn counter() -> Machine {
    machine(
        r#"static class Model {
            static int total;
            [Rule] static void Add(int n) { total += n; }
            [Rule] static void Mark(int n) { }
            [Rule] static int Read() { Requirement.Capture("R7"); return total; }
        }"#,
        "action abstract static void S.Add(int n) where n in {-2..5};
         action abstract static void S.Mark(int n) where n in {1..6};
         action abstract static int S.Read();",
        "P",
    )
}

#[test]
fn a_three_step_bug_in_a_long_walk_shrinks_to_three_steps() {
    let machine = counter();
    let mut flawed = system(|(total, marks): &mut (i32, Vec<i32>), call, _| {
        match call.action.as_str() {
            "S.Add" => *total += call.arg::<i32>(0)?,
            "S.Mark" => marks.push(call.arg(0)?),
            _ => return Ok(Reply::value(*total + i32::from(marks.ends_with(&[5, 2])))),
        }
        Ok(Reply::void())
    });
    let options = options(&machine).with(|it| (it.max_steps, it.test_length) = (Some(100_000), Some(4_000)));
    let report = ok(testing::on_the_fly(&machine, &mut flawed, &options));
    let failure = failure(&report);
    assert!(failure.shrunk_from > Some(50), "{failure}");
    assert_eq!(failure.steps(), 3, "{failure}");
    let text = failure.to_string();
    for part in ["2. call Mark(2)", "return Read/0", "return Read/1", "Model.cs:5", "R7"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_seed_repeats_its_walk_of_an_infinite_model() {
    let machine = counter();
    let walk = |seed| {
        let mut calls = Vec::new();
        let mut recorder = system(|total: &mut i32, call, _| {
            calls.push(call.clone());
            if call.action == "S.Add" {
                *total += call.arg::<i32>(0)?;
            }
            Ok(Reply::value(*total))
        });
        let options = options(&machine).with(|it| (it.seed, it.max_steps) = (seed, Some(200)));
        let report = ok(testing::on_the_fly(&machine, &mut recorder, &options));
        assert!(report.passed() && !report.coverage.complete);
        calls
    };
    assert_eq!(walk(1), walk(1));
    assert_ne!(walk(1), walk(2));
}

#[test]
fn shrinking_follows_objects_that_it_renumbers() {
    let machine = machine(
        "public class Door { public bool open; }
         static class Model {
            [Rule] static Door Make() => new Door();
            [Rule] static bool Open(Door door) { bool was = door.open; door.open = true; return was; }
         }",
        "action abstract static Door S.Make(); action abstract static bool S.Open(Door door);",
        "P",
    );
    let mut tired = system(|opened: &mut Vec<u32>, call, _| {
        if call.action == "S.Make" {
            opened.push(0);
            return Ok(Reply::value(opened.len() - 1));
        }
        let times = &mut opened[call.arg::<usize>(0)?];
        *times += 1;
        Ok(Reply::value(![1, 4].contains(times)))
    });
    assert_eq!(failure(&on_the_fly(&machine, &mut tired)).steps(), 5);
}

#[test]
fn with_no_limit_a_walk_ends_at_full_coverage() {
    let machine = scenario("(Press | Other; Other)*");
    let mut quiet = system(|(), _, _| Ok(Reply::void()));
    let report = ok(testing::on_the_fly(&machine, &mut quiet, &Options::of(machine.switches())));
    assert!(report.passed() && report.coverage.complete && report.steps < 20);
    assert_eq!(report.coverage.steps_covered, report.coverage.steps);
}

#[test]
fn a_minimum_depth_outlasts_full_coverage() {
    let clauses = format!("{BELL} switch OnTheFlyMinimumPathDepth = 100;");
    let machine = machine("", &clauses, "Press*");
    let mut quiet = system(|(), _, _| Ok(Reply::void()));
    let options = Options::of(machine.switches());
    assert_eq!(ok(testing::on_the_fly(&machine, &mut quiet, &options)).steps, 50);
}

#[test]
fn an_output_that_the_model_cannot_list_is_not_blamed_on_the_system() {
    let machine = machine(
        r#"static class Model {
            static int last;
            [Rule(Action = "call Next()")] static void Ask() { }
            [Rule(Action = "return Next/id")] static void Answer(int id) { last = id; }
        }"#,
        "action abstract static int S.Next();",
        "P",
    );
    for report in both_ways(&machine, &mut system(|(), _, _| Ok(Reply::value(7)))) {
        assert!(matches!(failure(&report).reason, Reason::ModelError(_)));
    }
}

#[test]
fn a_system_that_never_pauses_still_gets_its_calls() {
    let mut presses = 0;
    let mut ticking = system(|(), _, events| {
        presses += 1;
        (0..500).for_each(|_| events.raise("S.Ring", [json!(1)]));
        Ok(Reply::void())
    });
    assert_passed(&on_the_fly(&scenario("(Press | Ring(1))*"), &mut ticking));
    assert!(presses > 1);
}

#[test]
fn a_heartbeat_does_not_put_off_the_calls_of_a_case() {
    let machine = scenario("(Press; Other) ||| Ring(0)*");
    let mut others = 0;
    let mut beating = system(|(), call, events| {
        others += i32::from(call.action == "S.Other");
        (0..150).for_each(|_| events.raise("S.Ring", [json!(0)]));
        Ok(Reply::void())
    });
    let options = options(&machine).with(|it| it.steering_time = Duration::ZERO);
    let suite = ok(testing::Suite::of(&machine, &Default::default()));
    assert_passed(&ok(suite.run(&mut beating, &options)));
    assert!(others > 0);
}
