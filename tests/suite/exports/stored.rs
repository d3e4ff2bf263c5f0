//! Version 1 of each stored format, as release 0.1.0 wrote it for the shop model. The files in `v1/`
//! never change: mvm must read them whole, and whatever read them must read what mvm writes now.

use mvm_tests::repository;
use serde_json::Value as Json;

use crate::cli::mvm;
use crate::testing::shop;

fn stored(name: &str) -> String {
    repository().join("tests/suite/exports/v1").join(name).to_str().unwrap().into()
}

fn stored_json(name: &str) -> Json {
    serde_json::from_slice(&std::fs::read(stored(name)).unwrap()).unwrap()
}

/// The JSON file that a command writes for the shop.
fn written(command: &[&str], file: &str) -> Json {
    let folder = shop();
    let output = mvm(&folder, command);
    assert_eq!(output.code, 0, "{output:?}");
    serde_json::from_str(&folder.read(file)).unwrap()
}

/// Only new members may have come.
fn assert_holds(new: &Json, old: &Json, path: &str) {
    match (new, old) {
        (Json::Object(_), Json::Object(members)) => {
            members.iter().for_each(|(name, old)| assert_holds(&new[name], old, &format!("{path}.{name}")));
        }
        (Json::Array(new), Json::Array(old)) if new.len() == old.len() => {
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_holds(new, old, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn a_json_graph_still_holds_all_that_it_did() {
    assert_holds(&written(&["run", ".", "--out=new.json"], "new.json"), &stored_json("graph.json"), "graph");
}

#[test]
fn a_json_suite_still_holds_all_that_it_did() {
    let suite = written(&["generate", ".", "--lang=json", "--out=."], "Visits.json");
    assert_holds(&suite, &stored_json("suite.json"), "suite");
}

#[test]
fn a_package_opens_whole() {
    let read = written(&["view", &stored("graph.seexpl"), "--out=read.json"], "read.json");
    let mut graph = stored_json("graph.json");
    // A package has the text of a step, and not its parts.
    for step in graph["steps"].as_array_mut().unwrap() {
        let parts = ["action", "receiver", "arguments", "result", "location"];
        step.as_object_mut().unwrap().retain(|name, _| !parts.contains(&name.as_str()));
    }
    assert_holds(&read, &graph, "graph");
}

#[test]
fn a_failing_trace_still_fails_at_its_last_line() {
    let folder = shop();
    let output = mvm(&folder, &["replay", ".", &stored("failure.jsonl"), "--json"]);
    let lines = std::fs::read_to_string(stored("failure.jsonl")).unwrap().lines().count();
    let verdict = output.json();
    assert_eq!((output.code, &verdict["line"]), (1, &lines.into()), "{output:?}");
    assert_eq!(verdict["failure"]["reason"], "an event that the model requires did not come");
}
