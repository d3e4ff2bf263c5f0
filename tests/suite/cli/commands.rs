//! What each command prints, and its exit code.

use serde_json::json;

use super::{Output, mvm, project, run};

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}

fn lines(output: &Output) -> Vec<serde_json::Value> {
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_small_machine_prints_its_steps_and_verdict() {
    let output = run(&project(), "run Config.cord -m Dial");
    assert_eq!(output.code, 0);
    assert_says(&output.stderr, &["no rule for the actions `Sut.Left()`, `Sut.Right()`"]);
    let steps = "S0 (initial, accepting)\n  Turn(1)/1 -> S3\n  Turn(2)/2 -> S4\n";
    assert_says(&output.stdout, &[steps, "Dial: 4 states, 8 transitions, complete"]);
}

#[test]
fn json_has_the_fixed_fields() {
    let result = run(&project(), "run . -m Dial --json").json();
    let expected = json!({
        "machine": "Dial", "states": 4, "transitions": 8, "complete": true,
        "stopped_by": null, "errors": 0, "cached": false,
    });
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&result[field], value, "{field}");
    }
}

#[test]
fn a_bound_is_no_failure_for_run_and_shows_how_to_lift_it() {
    let output = run(&project(), "run . -m Endless");
    assert_eq!(output.code, 0);
    assert_says(&output.stdout, &["stopped by StepBound", "--switch StepBound=none", "Counter.left"]);
}

#[test]
fn an_error_shows_its_line_and_shortest_trace() {
    let output = run(&project(), "run . -m Fragile");
    assert_eq!(output.code, 1);
    let parts = ["IndexOutOfRangeException", "Model.cs:18", "shelves[next++] = 1;", "after 3 steps:"];
    assert_says(&output.stdout, &parts);
}

#[test]
fn check_passes_only_a_complete_graph_without_dead_ends() {
    let folder = project();
    let codes =
        |options: &str| ["run", "check"].map(|verb| run(&folder, &format!("{verb} . {options}")).code);
    assert_eq!(codes("-m Dial"), [0, 0]);
    assert_eq!(codes("-m Stuck"), [0, 1]);
    assert_eq!(codes("-m Fragile"), [1, 1]);
    assert_eq!(codes("-m Endless --switch PathDepthBound=6"), [0, 3]);
    let result = run(&folder, "check . -m Endless --switch PathDepthBound=60 --json").json();
    assert_eq!((&result["states"], &result["stopped_by"]), (&json!(31 * 32 / 2), &json!("PathDepthBound")));
}

#[test]
fn several_machines_keep_their_order_on_any_number_of_threads() {
    let folder = project();
    for threads in [1, 3] {
        let output = run(&folder, &format!("run . --json --re-explore --threads {threads}"));
        let names: Vec<_> = lines(&output).iter().map(|line| line["machine"].clone()).collect();
        assert_eq!((output.code, json!(names)), (1, json!(["Dial", "Endless", "Fragile", "Stuck"])));
    }
    let table = run(&folder, "run . -m Dial -m Stuck --out graph.dot").stdout;
    assert_says(&table, &["Transitions", "1 non-accepting end", "mvm view . -m Stuck"]);
    assert_says(&folder.read("graph.Dial.dot"), &["Turn(2)"]);
}

#[test]
fn a_wrong_command_line_names_the_cause() {
    let folder = project();
    for (line, cause) in [
        ("run . -m Dail", "did you mean `Dial`"),
        ("run . -m Part", "ForExploration"),
        ("run . --switch StateBond=3", "did you mean `StateBound`"),
        ("run . --switch StateBound=many", "`StateBound` expects"),
        ("run . --switch StateBound", "NAME=VALUE"),
        ("run . --max-memory lots", "200M"),
        ("run . --now noon", "2024-02-29"),
        ("run . --threads 0", "--threads"),
        ("run . --out graph.png", "seexpl"),
        ("run . -m Dial --out Model.cs/graph.dot", "graph.dot"),
        ("run Missing.cord", "Missing.cord"),
        ("eval . Dial.speed", "speed"),
    ] {
        let output = run(&folder, line);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{line}");
        assert_says(&output.stderr, &[cause]);
    }
}

#[test]
fn list_shows_every_machine_with_its_switches() {
    let folder = project();
    assert_says(&run(&folder, "list .").stdout, &["Dial\n", "Part     ForExploration=false"]);
    let machines = lines(&run(&folder, "list . --json --switch StepBound=none"));
    assert_eq!(machines.len(), 5);
    let switches = &machines[0]["switches"];
    assert_eq!((&switches["StateBound"], &switches["StepBound"]), (&json!(128), &json!(null)));
}

#[test]
fn validate_locates_errors() {
    let folder = project();
    assert_eq!(run(&folder, "validate .").code, 0);
    folder.write("Model.cs", folder.read("Model.cs").replace("left++", "lfet++"));
    let output = run(&folder, "validate . --json");
    let diagnostics = output.json()["diagnostics"].as_array().unwrap().clone();
    let error = diagnostics.iter().find(|it| it["severity"] == "error").unwrap();
    assert_eq!((output.code, &error["line"]), (2, &json!(11)));
    assert_says(&output.stderr, &["lfet++"]);
}

#[test]
fn eval_prints_a_value_and_keeps_the_console_apart() {
    let folder = project();
    folder
        .write("Say.cs", "static class Say { static int It() { System.Console.Write(\"hi\"); return 7; } }");
    let output = mvm(&folder, &["eval", "Say.cs", "-Say.It() * 6", "--engine", "jit"]);
    assert_eq!((output.code, output.stdout.as_str(), output.stderr.as_str()), (0, "-42\n", "hi"));
    let today = run(&folder, "eval . DateTime.Now.DayOfYear --now 2024-02-29T12:00 --json");
    assert_eq!(today.json(), json!({"value": "60"}));
    assert_eq!(run(&folder, "eval . int.Parse(\"x\")").code, 1);
}

#[test]
fn disasm_lists_what_is_asked_for() {
    let folder = project();
    for line in ["disasm Model.cs Dial.Turn", "disasm . -m Dial --optimized"] {
        let listing = run(&folder, line).stdout;
        assert_says(&listing, &["Dial.Turn", "Dial.position"]);
        assert!(!listing.contains("Counter.Left"), "{listing}");
    }
}
