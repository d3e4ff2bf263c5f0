//! What crosses the adapter protocol unchanged, and what mvm makes of unusual messages.

use std::time::{Duration, Instant};

use mvm::testing::{json, read_json, write_json};

use super::{PYTHON, project, test_project};
use crate::cli::mvm;

/// An adapter that runs `on_call` with the request's `line`, and the number of `calls` in this test.
pub fn adapter(on_call: &str) -> String {
    format!(
        r#"import json, sys
def send(text): sys.stdout.buffer.write((text + "\n").encode()); sys.stdout.flush()
def answer(member): send('{{"id": %d, %s}}' % (request["id"], member))
def reply(value): answer('"result": {{"value": %s}}' % value)
for line in map(bytes.decode, sys.stdin.buffer):
    request = json.loads(line)
    if request["method"] == "call":
        calls += 1
        {on_call}
    else:
        calls = 0
        answer('"result": {{"protocol": 1}}')
"#
    )
}

#[test]
fn handles_go_back_byte_for_byte() {
    // Neighbours differ, though a `double` or a Rust string could not tell some of them apart.
    let handles = r#"["36893488147419103232", "36893488147419103233", "1", "1.0", "2.50", "1e400", "2E+400",
        "-0", "0.1", "0.10000000000000000001", '{"z": 1,  "a":[ 1e2 ]}', r'"\u0041\/é"', r'"\ud800"',
        r'"\uD801"', r'{"\udc00": 1}', r'{"\udc01": 1}', '{"$number": "7"}', "7"]"#;
    let rules = "public class Key { } static class Ring {
        static Sequence<Key> keys = new Sequence<Key>();
        [Rule] static Key Cut() { Condition.IsTrue(keys.Count < 18); keys = keys.Add(new Key()); return keys[keys.Count - 1]; }
        [Rule] static bool Fit(Sequence<Key> all) { Condition.IsTrue(keys.Count == 18 && all == keys); return true; }
    }";
    let clauses = "action abstract static Key S.Cut(); action abstract static bool S.Fit(Sequence<Key> all);";
    let on_call = format!(
        r#"all = {handles}; reply(all[calls - 1] if calls <= 18 else json.dumps("[[%s]]" % ",".join(all) in line))"#
    );
    let folder = project(rules, clauses, &adapter(&on_call));
    let output = test_project(&folder, &[]);
    assert!(output.code == 0 && output.stdout.contains("covered 19 of 19"), "{output:?}");

    folder.write("wrong.py", adapter(&on_call.replace("in line", "not in line")));
    let failed = mvm(&folder, &["test", ".", "--trace=trace", "--shrink-time=0", "--", PYTHON, "wrong.py"]);
    assert_eq!(failed.code, 1, "{failed:?}");
    assert!(
        ["36893488147419103233", "1e400", r#""\ud801""#].iter().all(|it| folder.read("trace").contains(it))
    );
    let checked = mvm(&folder, &["replay", ".", "trace"]);
    assert!(checked.stdout.contains("step 19 is illegal: the call returned"), "{checked:?}");
    assert_eq!(mvm(&folder, &["replay", ".", "trace", "--", PYTHON, "adapter.py"]).code, 0);
}

#[test]
fn json_text_is_read_and_written_without_loss() {
    for text in [r#"{"a":[1,-2.5,null,true,"\"\\"],"b":{}}"#, r#"["\udc00\u000a\ud83d\ude00",1e999,[]]"#] {
        assert_eq!(write_json(&read_json(text).unwrap()), text);
    }
    assert_eq!(read_json(r#" [ "\ud83d\ude00" , 1.50 ] "#), Ok(json!(["😀", 1.5])));
    for wrong in ["", "[1,]", "{1:2}", "\"\\u12\"", "1 2", &("[".repeat(500) + &"]".repeat(500))] {
        assert!(read_json(wrong).is_err(), "{wrong}");
    }
}

const HALVES: &str = r#"static class Halves {
    static string[] Texts => new[] { "a\ud800", "a\udfff" };
    [Rule] static char Last([Domain("Texts")] string text) => text[1];
}"#;
const LAST: &str = "action abstract static char S.Last(string text);";

#[test]
fn lone_surrogates_survive() {
    let folder = project(HALVES, LAST, &adapter(r#"reply(json.dumps(request["params"]["args"][0][1]))"#));
    let output = test_project(&folder, &[]);
    assert!(output.code == 0 && output.stdout.contains("covered 2 of 2"), "{output:?}");
    folder.write("adapter.py", adapter(r#"reply(json.dumps("\ufffd"))"#));
    let output = test_project(&folder, &[]);
    assert!(output.code == 1 && output.stdout.contains(r#"call Last("a\ud800")"#), "{output:?}");

    for (language, file, part) in [
        ("json", "M.json", r#""args":["a\udfff"]"#),
        ("csharp", "M.cs", r#"Spec.Result("\udfff")"#),
        ("rust", "m.rs", "utf16([97, 57343])"),
    ] {
        assert_eq!(mvm(&folder, &["generate", ".", "--out=out", "--lang", language]).code, 0);
        let text = folder.read(&format!("out/{file}"));
        assert!(text.contains(part), "{text}");
    }
}

const ONE: &str = "static class Model { [Rule] static int Get() => 1; }";
const GET: &str = "action abstract static int S.Get();";

#[test]
fn an_error_is_shown_with_its_data_also_in_well_formed_junit() {
    let error =
        r#"answer(r'"error": {"code": 5, "message": "full \uffff\ufffe", "data": {"disk": "sda\ud800"}}')"#;
    let folder = project(ONE, GET, &adapter(error));
    let output = test_project(&folder, &["--junit=junit.xml", "--trace=trace"]);
    assert!(output.code == 1 && output.stdout.contains(r#"{"disk":"sda\ud800"}"#), "{output:?}");
    let junit = folder.read("junit.xml");
    assert!(roxmltree::Document::parse(&junit).is_ok() && junit.contains(r"full \uffff\ufffe"), "{junit}");
    assert!(mvm(&folder, &["replay", ".", "trace"]).stdout.contains("sda"));
}

#[test]
fn an_unknown_notification_is_ignored_but_an_unknown_request_is_not() {
    let folder = project(ONE, GET, &adapter(r#"send('{"method": "$/progress", "params": [1]}'); reply(1)"#));
    assert_eq!(test_project(&folder, &[]).code, 0);
    folder.write(
        "log",
        "{\"method\": \"note\"}\n{\"method\": \"call\", \"params\": {\"action\": \"S.Get\"}}\n",
    );
    assert_eq!(mvm(&folder, &["replay", ".", "log"]).code, 0);
    folder.write("adapter.py", adapter(r#"send('{"id": 1, "method": "ask"}'); reply(1)"#));
    assert_eq!(test_project(&folder, &[]).code, 3);
}

#[test]
fn the_seed_reaches_the_model_and_the_replay() {
    let rules = "static class Model { [Rule] static int Get() => new Random().Next(); }";
    let folder = project(rules, GET, &adapter("reply(-1)"));
    let failure = |options: &[&str]| {
        test_project(&folder, &[options, &["--json"]].concat()).json()["cases"][0]["failure"].take()
    };
    let seeded = failure(&["--seed=7"]);
    assert_eq!(seeded["expected"], failure(&["--switch=RandomSeed=7"])["expected"]);
    assert_ne!(seeded["expected"], failure(&[])["expected"]);
    let replay = Vec::from_iter(seeded["replay"].as_str().unwrap().split(' ').skip(1));
    assert!(mvm(&folder, &replay).stdout.contains(seeded["expected"][0].as_str().unwrap()));
}

#[test]
fn a_model_without_events_waits_for_none() {
    let folder = project(ONE, &format!("{GET} switch ProceedControlTimeout = 60000;"), &adapter("reply(1)"));
    let start = Instant::now();
    assert_eq!([&[][..], &["--on-the-fly"]].map(|way| test_project(&folder, way).code), [0, 0]);
    assert!(start.elapsed() < Duration::from_secs(50));
    for (language, file) in [("csharp", "M.cs"), ("python", "test_m.py"), ("rust", "m.rs")] {
        assert_eq!(mvm(&folder, &["generate", ".", "--out=out", "--lang", language]).code, 0);
        assert!(!folder.read(&format!("out/{file}")).contains("60000"));
    }
}
