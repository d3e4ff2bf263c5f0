//! A pass says what it has not seen, and a failure says why, once.

use mvm_tests::Folder;
use serde_json::json;

use super::{Output, run};

/// Runs a command on the members of one class, which start at line 3, and on a machine over them.
fn judge(members: &str, actions: &[&str], machine: &str, command: &str) -> Output {
    let actions: String = actions.iter().map(|it| format!("action abstract static {it};\n")).collect();
    let cord = format!(
        "config Actions {{ {actions} }}
        machine Program() : Actions {{ construct model program from Actions }}
        machine Main() : Actions {{ {machine} }}"
    );
    let csharp = format!("using Microsoft.Modeling;\nstatic class Lift {{\n{members}\n}}");
    run(&Folder::with(&[("Model.cs", &csharp), ("Config.cord", &cord)]), &format!("{command} -m Main"))
}

const RISE: &str = "static int floor; [Rule] static void Up() { Condition.IsTrue(floor < 3); floor++; }";

#[test]
fn a_run_that_only_sampled_values_is_no_pass() {
    let members = "static bool isStuck;
        [Rule] static void Load(int grams) {
            Condition.IsTrue(grams > 0 && grams < 900000); Condition.IsTrue(grams % 250 == 0);
            isStuck = grams % 7919 == 7000; }
        [StateInvariant] static bool Moves => !isStuck;";
    let command = "check . --json --switch DefaultParameterExpansionLimit=50000";

    let output = judge(members, &["void S.Load(int grams)"], "Program", command);

    assert!(matches!(output.code, 1 | 3), "{output:?}");
    assert!(output.code == 1 || output.json()["stopped_by"] == "sampling", "{output:?}");
}

#[test]
fn a_rule_that_never_fires_is_named_and_fails_a_strict_run() {
    let members = format!("{RISE}\n[Rule] static void Roof() {{ Condition.IsTrue(floor == 4); }}");
    let check = |command| judge(&members, &["void S.Up()", "void S.Roof()"], "Program", command);

    let (lenient, strict) = (check("check . --json"), check("check . --strict"));

    assert_eq!((lenient.code, strict.code), (0, 1));
    assert!(lenient.stderr.contains("`Lift.Roof` never fires") && lenient.stderr.contains("Model.cs:4"));
    let rules = lenient.json()["rules"].as_array().unwrap().clone();
    let steps: Vec<_> = rules.iter().map(|rule| json!([rule["name"], rule["steps"]])).collect();
    assert_eq!(steps, [json!(["Lift.Up", 3]), json!(["Lift.Roof", 0])]);
}

#[test]
fn a_strict_run_passes_only_without_warnings() {
    let check = |actions: &[&str]| judge(RISE, actions, "Program", "check . --strict");

    let (whole, lacking) = (check(&["void S.Up()"]), check(&["void S.Up()", "void S.Down()"]));

    assert_eq!((whole.code, lacking.code), (0, 1));
    assert!(lacking.stderr.contains("Down"), "{lacking:?}");
}

#[test]
fn a_requirement_that_no_step_captures_is_a_warning() {
    let members = RISE.replace("floor++;", "if (++floor > 5) Requirement.Capture(\"reaches the roof\");");

    let output = judge(&members, &["void S.Up()"], "Program", "check .");

    assert!(output.stderr.contains("captures the requirement \"reaches the roof\""), "{output:?}");
}

#[test]
fn a_blocked_scenario_names_the_action_and_the_condition() {
    let output = judge(RISE, &["void S.Up()"], "(Up; Up; Up; Up) || Program", "check . --json");

    let refusal = &output.json()["refused_steps"][0];
    assert_eq!(output.code, 1);
    assert!(refusal["step"].as_str().unwrap().contains("Up"), "{refusal}");
    assert!(refusal["location"].as_str().unwrap().contains("Model.cs:3"), "{refusal}");
}

#[test]
fn error_states_of_one_cause_share_a_trace() {
    let members = "static int floor;
        [Rule] static void Go(int to) { Condition.IsTrue(floor == 0); floor = to; }
        [StateInvariant] static bool IsBelowRoof => floor < 4;
        [StateInvariant] static bool IsAboveGround => floor > -2;";

    let output = judge(members, &["void S.Go(int to) where to in {-2..6}"], "Program", "check . --json");

    let causes = output.json()["error_states"].as_array().unwrap().clone();
    let causes: Vec<_> = causes.iter().map(|it| json!([it["trace"], it["count"]])).collect();
    assert_eq!(causes, [json!([["Go(-2)"], 1]), json!([["Go(4)"], 3])]);
}

#[test]
fn a_long_trace_is_printed_whole_and_not_saved() {
    let folder = super::project();
    let invariant = "static long left, right; [StateInvariant] static bool IsNear => left < 6000;";
    let source = folder.read("Model.cs").replace("static long left, right;", invariant);
    folder.write("Model.cs", source.replace("right++;", "Condition.IsTrue(left < 0);"));

    let output = run(&folder, "check . -m Endless --json");

    assert_eq!(output.json()["error_states"][0]["trace"].as_array().map(Vec::len), Some(6000));
    assert!(!folder.path().join(".mvm/Endless.check").exists());
}

#[test]
fn a_construct_that_drops_error_states_says_so() {
    let members = format!("{RISE} [StateInvariant] static bool IsLow => floor < 3;");

    let output =
        judge(&members, &["void S.Up()"], "construct accepting paths for Program", "check . --strict");

    assert!(output.code == 1 && output.stderr.contains("leaves out the error states"), "{output:?}");
}

#[test]
fn rules_that_share_a_return_each_count_their_own_steps() {
    let members = "[Rule(Action = \"Go(1)\")] static void First() { }
        [Rule(Action = \"Go(2)\")] static void Second() { }";

    let output = judge(members, &["void S.Go(int to)"], "Program", "run . --json");

    assert_eq!([0, 1].map(|rule| output.json()["rules"][rule]["steps"].clone()), [json!(1), json!(1)]);
}
