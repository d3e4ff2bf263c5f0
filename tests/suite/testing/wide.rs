//! Long logs, and machines whose states have too many steps to list each time.

use std::fmt::Write;

use mvm::Machine;
use mvm::testing::{self, Invocation, Legality, Log, Options, Reason, Reply, Report, Verdict, json};
use mvm_tests::{Folder, ok};

use super::{assert_passed, failure, machine, system};

/// Enough calls for the start of a log to be forgotten.
const CALLS: i64 = 1_100;

const TILL: &str = "enum Coin { Penny, Pound } static class R { static long sum;
    [Rule] static long Pay(int count, Coin coin) {
        Condition.IsTrue(count != 13); return sum += coin == Coin.Pound ? 100 * count : count; }
    [Rule] static void Ring(string word) { Condition.IsTrue(word != \"never\"); sum++; } }";
const TILL_ACTIONS: &str = r#"action abstract static long S.Pay(int count, Coin coin) where count in {1..400};
    action abstract event static void S.Ring(string word) where word in {"ding", "dong", "never"};"#;

fn call(action: &str, arguments: testing::Json, result: i64) -> String {
    let call = json!({"method": "call", "params": {"action": action, "args": arguments}});
    format!("{call}\n{}\n", json!({"result": {"value": result}}))
}

fn ring(word: &str) -> String {
    format!("{}\n", json!({"method": "event", "params": {"action": "S.Ring", "args": [word]}}))
}

/// Payments, each followed by an event if `rings`; and the sum at the end.
fn payments(rings: bool) -> (String, i64) {
    let (mut text, mut sum) = (String::new(), 0);
    for count in (0..CALLS).map(|number| 20 + number % 300) {
        sum += 100 * count;
        text += &call("S.Pay", json!([count, "Pound"]), sum);
        if rings {
            text += &ring("dong");
            sum += 1;
        }
    }
    (text, sum)
}

fn check(machine: &Machine, text: &str) -> mvm::Result<Legality> {
    // Only a large file is read while it is judged.
    let folder = Folder::with(&[("log.jsonl", &format!("{text}\n{}", " ".repeat(1 << 20)))]);
    testing::check_log(machine, &Log::open(folder.path().join("log.jsonl"))?)
}

fn pay(sum: &mut i64, call: &Invocation) -> Reply {
    *sum += call.args[0].as_i64().unwrap() * if call.args[1] == "Pound" { 100 } else { 1 };
    Reply { value: json!(*sum), outs: Vec::new() }
}

#[test]
fn the_end_of_a_long_log_is_judged_like_its_start() {
    let (till, (start, sum)) = (machine(TILL, TILL_ACTIONS, "P"), payments(true));
    let steps = 2 * CALLS as usize;
    let legal = format!("{start}{}{{\"method\": \"idle\"}}", call("S.Pay", json!([3, 0]), sum + 3));
    assert_eq!(ok(check(&till, &legal)), Legality::Legal { steps: steps + 1, accepted: true });
    for (end, reason, expected) in [
        (call("S.Pay", json!([3, "Penny"]), 0), Reason::WrongReturn, 1),
        (call("S.Pay", json!([401, "Penny"]), sum + 401), Reason::IllegalCall, 798),
        (ring("never"), Reason::UnexpectedEvent, 2),
    ] {
        let Legality::Illegal { line, failure } = ok(check(&till, &format!("{start}{end}"))) else {
            panic!("{end} passed");
        };
        assert_eq!(line, 3 * CALLS as usize + 1 + usize::from(reason == Reason::WrongReturn));
        assert_eq!(
            (&failure.reason, failure.expected.len(), failure.steps()),
            (&reason, expected, steps + 1)
        );
        assert!(failure.trace.len() < steps && failure.to_string().contains(&format!("{steps}. event")));
    }
}

#[test]
fn a_broken_line_of_a_long_log_is_an_error_even_after_an_illegal_step() {
    let text = format!("{}{}oops", ring("never"), payments(true).0);
    let error = check(&machine(TILL, TILL_ACTIONS, "P"), &text).unwrap_err().to_string();
    assert!(error.contains(&format!("log.jsonl:{}: this line is not JSON", 3 * CALLS + 2)), "{error}");
}

#[test]
fn a_long_log_has_only_the_rows_that_a_strategy_selects() {
    let rules = "static class R { static long n; [Rule] static long Tick(int by) => n += by;
        [Rule] static void Set(bool a, bool b, bool c) { Combination.Pairwise(a, b, c); } }";
    let actions = "action abstract static long S.Tick(int by) where by in {1..500};
         action abstract static void S.Set(bool a, bool b, bool c);";
    let machine = machine(rules, actions, "P");
    let ticks: String = (1..=100).map(|n| call("S.Tick", json!([1]), n)).collect();
    let set = |row: u8| call("S.Set", json!([row & 1 > 0, row & 2 > 0, row & 4 > 0]), 0);
    let is_legal = |text: String| matches!(ok(check(&machine, &text)), Legality::Legal { .. });
    let (selected, others): (Vec<u8>, Vec<u8>) = (0..8).partition(|&row| is_legal(set(row)));
    assert!(is_legal(selected.iter().fold(ticks.clone(), |text, &row| text + &set(row))));
    assert!(!is_legal(ticks + &set(others[0])));
}

#[test]
fn a_long_log_follows_objects_and_returns_that_the_system_chooses() {
    let rules = r#"class Jar { long held; [Rule(Action = "new this.Jar()")] Jar() {}
        [Rule(Action = "call this.Take(most)")] void Ask(int most) { held += most; }
        [Rule(Action = "return this.Take(_)/got")] void Give(int got) { 
            Condition.IsTrue(got >= 0 && got <= 20 && got <= held); held -= got; } }"#;
    let actions = "action abstract Jar(); action abstract int Jar.Take(int most) where most in {1..50};";
    let machine = machine(rules, actions, "P");
    let take = |jar: &str, most: i64, got: i64| {
        call("Jar.Take", json!([most]), got).replace("\"args\"", &format!("\"target\":\"{jar}\",\"args\""))
    };
    let mut text = String::new();
    for jar in ["a", "b"] {
        _ = writeln!(text, r#"{{"method":"call","params":{{"action":"Jar.Jar"}}}}"#);
        _ = writeln!(text, r#"{{"result":{{"value":"{jar}"}}}}"#);
    }
    text += &take("b", 9, 0).repeat(100);
    assert!(matches!(ok(check(&machine, &(text.clone() + &take("b", 1, 2)))), Legality::Legal { .. }));
    assert!(matches!(ok(check(&machine, &(text + &take("c", 1, 0)))), Legality::Illegal { .. }));
}

#[test]
fn a_long_log_is_replayed_to_its_end() {
    let (till, log) = (machine(TILL, TILL_ACTIONS, "P"), Log::parse(&payments(false).0).unwrap());
    let mut calls = 0;
    let mut tiring = system(|sum, call, _| {
        calls += 1;
        *sum += i64::from(calls == CALLS);
        Ok(pay(sum, call))
    });
    let report = ok(testing::replay(&till, &log, &mut tiring, &Options::of(till.switches())));
    assert_eq!((&failure(&report).reason, failure(&report).steps()), (&Reason::WrongReturn, CALLS as usize));
    assert!(!report.coverage.complete);
}

fn walk(machine: &Machine, steps: u64, mut answer: impl FnMut(&mut i64, &Invocation) -> Reply) -> Report {
    let mut options = Options::of(machine.switches());
    (options.max_steps, options.shrink_time) = (Some(steps), Default::default());
    ok(testing::on_the_fly(machine, &mut system(|sum, call, _| Ok(answer(sum, call))), &options))
}

#[test]
fn a_walk_draws_from_wide_domains_and_says_that_there_is_more() {
    let till = machine(TILL, TILL_ACTIONS, "P");
    let mut counts = Vec::new();
    let report = walk(&till, 800, |sum, call| {
        counts.push(call.args[0].as_i64().unwrap());
        pay(sum, call)
    });
    assert_passed(&report);
    assert!(!report.coverage.complete && report.coverage.steps < 100_000, "{}", report.coverage);
    let distinct = std::collections::BTreeSet::from_iter(&counts[200..]);
    assert!(distinct.len() > 250 && distinct.iter().all(|&&count| count != 13 && count <= 400));
}

#[test]
fn a_walk_that_draws_still_finds_the_one_row_that_a_rule_allows() {
    let rules = "static class R { static long sum; static bool isLocked;
        [Rule] static long Add(int n) { Condition.IsFalse(isLocked); isLocked = true; return sum += n; }
        [Rule] static long Open(int n) { Condition.IsTrue(isLocked && n == 427); isLocked = false; return sum; }
        [AcceptingStateCondition] static bool IsOpen => !isLocked; }";
    let actions = "action abstract static long S.Add(int n) where n in {1..999};
        action abstract static long S.Open(int n) where n in {1..999};";
    let report = walk(&machine(rules, actions, "P"), 200, |sum, call| {
        *sum += if call.action == "S.Add" { call.args[0].as_i64().unwrap() } else { 0 };
        Reply { value: json!(*sum), outs: Vec::new() }
    });
    assert!(report.cases[0].verdict == Verdict::Passed && report.steps >= 200, "{report:?}");
}

#[test]
fn a_walker_performs_one_row_of_a_wide_domain() {
    let till = machine(TILL, TILL_ACTIONS, "P");
    let (mut alone, mut listing) = (ok(till.walker()), ok(till.walker()));
    for count in [7, 13, 400, 401, 1] {
        ok(listing.steps());
        let expected = ok(listing.perform("Pay", (count, "Pound"))).cloned();
        assert_eq!(expected.is_some(), count != 13 && count != 401);
        assert_eq!(ok(alone.perform("Pay", (count, "Pound"))).cloned(), expected);
        assert_eq!(alone.snapshot(), listing.snapshot());
    }
    assert!(ok(alone.perform("Ring", ("never",))).is_none() && ok(alone.perform("Nothing", ())).is_none());
    assert_eq!(ok(alone.perform("Ring", ("ding",))).unwrap().to_string(), "event Ring(\"ding\")");
}
