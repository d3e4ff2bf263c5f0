//! Model programs: rules, objects, features, modes and the predicates on states.

use mvm_tests::graph;

use super::{assert_runs, errors, graph_of, runs};

#[test]
fn out_and_ref_values_belong_to_the_return() {
    let members = "[Rule] static bool F(ref int n, out string s) { n *= 2; s = \"n\" + n; return n > 2; }";
    let expected = [r#"F(ref 1,out _)/[ref 2,out "n2"]:False"#, r#"F(ref 2,out _)/[ref 4,out "n4"]:True"#];
    assert_runs(members, "bool S.F(ref int n, out string s) where n in {1, 2}", "F || Model", &expected);
}

#[test]
fn a_pattern_reorders_restricts_and_supplies_values() {
    let members = r#"[Rule(Action = "F(1, b)/7")] static void One(bool b) => Condition.IsTrue(b);
                     [Rule(Action = "F(2, false)")] static void Two() { }"#;
    assert_runs(members, "int S.F(int a, bool b)", "F || Model", &["F(1,True)/7", "F(2,False)/_"]);
}

#[test]
fn a_result_that_a_scenario_refuses_leaves_the_call_stuck() {
    assert_runs("[Rule] static int F() => 1;", "int S.F()", "F/2 || Model", &["F (stuck)"]);
}

#[test]
fn a_result_binds_a_variable_for_later_steps() {
    let members =
        "static int next = 5; [Rule] static int Open() => next++; [Rule] static void Close(int id) { }";
    assert_runs(
        members,
        "int S.Open()\n void S.Close(int id)",
        "Model || let int id in Open/id; Open; Close(id)",
        &["Open/5; Open/6; Close(5)"],
    );
}

#[test]
fn a_listed_choice_splits_the_call_and_an_open_one_in_an_output_the_return() {
    let members = "[Rule] static int F(out bool b) { b = Choice.Some<bool>(); return Choice.Some(3, 4); }";
    let graph = graph_of(members, "int S.F(out bool b)", "F || Model");
    assert_eq!((graph.steps_from(graph.initial()[0]).len(), runs(&graph).len()), (2, 4));
}

#[test]
fn a_choice_that_no_label_shows_splits_the_state() {
    let members = "static int n; [Rule] static void Pick() { n = Choice.Some<int>(k => k > 0 && k < 3); } [Rule] static int Show() => n;";
    assert_runs(
        members,
        "void S.Pick()\n int S.Show()",
        "(Pick; Show) || Model",
        &["Pick; Show/1", "Pick; Show/2"],
    );
}

#[test]
fn a_domain_is_read_in_each_state_and_wins_over_that_of_the_type() {
    let members = r#"static Set<int> items = new Set<int>(); static IEnumerable<int> Items() => items;
        [Rule] static void Add(int n) { items = items.Add(n * 10); }
        [Rule] static void Take([Domain("Items")] int n) { }"#;
    let config = "void S.Add(int n)\n void S.Take(int n)\n domain int = {1, 2}";
    assert_runs(members, config, "(Add?; Take) || Model", &["Add(1); Take(10)", "Add(2); Take(20)"]);
}

#[test]
fn struct_and_collection_patterns_reach_the_rule() {
    let members = "public struct Box { public int W; public bool Open; } [Rule] static int F(Box box, Sequence<bool> bits) => box.W + bits.Count;";
    let behavior = "F(M.Box(W = {1}, Open = true), Sequence<bool>[0..1]) || Model";
    let expected =
        ["F(Box(W=1,Open=True),[])/1", "F(Box(W=1,Open=True),[False])/2", "F(Box(W=1,Open=True),[True])/2"];
    assert_runs(members, "int S.F(M.Box box, Sequence<bool> bits)", behavior, &expected);
}

const DOORS: &str = r#"using Microsoft.Modeling;
    public class Door {
        bool open;
        [Rule] public Door() { }
        [Rule] public void Toggle() { open = !open; }
        [AcceptingStateCondition] bool IsShut => !open;
    }"#;

#[test]
fn objects_are_numbered_as_labels_show_them_and_stay_in_the_state() {
    let cord = "config C { action Door(); action void Door.Toggle(); }
                machine Main() : C { (new Door; new Door; Toggle{2}) || construct model program from C }";
    let made = "new Door#0.Door; new Door#1.Door";
    let ends = [
        "0.Toggle; Door#0.Toggle",
        "1.Toggle; Door#1.Toggle",
        "0.Toggle; Door#1.Toggle (stuck)",
        "1.Toggle; Door#0.Toggle (stuck)",
    ];
    assert_eq!(runs(&graph(DOORS, cord, "Main")), ends.map(|end| format!("{made}; Door#{end}")).into());
}

#[test]
fn a_bound_caps_the_objects_of_a_type() {
    let cord = "config C { action Door(); action void Door.Toggle(); bound Door = 2; } machine Main() : C { construct model program from C }";
    assert_eq!(graph(DOORS, cord, "Main").counts().states, 1 + 2 + 4);
}

#[test]
fn features_take_a_shared_action_together() {
    let members = r#"static string log = "";
        [Feature("x")] static class X { [Rule] static void F(int n) { Condition.In(n, 1, 2); log += "x"; } }
        [Feature("y")] static class Y { [Rule] static void F(int n) { Condition.In(n, 2, 3); log += "y"; } [Rule] static string Log() => log; }"#;
    let config = "void S.F(int n)\n string S.Log()";
    assert_runs(members, config, "(F; Log) || Model", &[r#"F(2); Log/"xy""#]);
    let only = r#"(F; Log) || construct model program from C where features = "y""#;
    assert_runs(members, config, only, &[r#"F(2); Log/"y""#, r#"F(3); Log/"y""#]);
}

#[test]
fn a_later_feature_or_model_program_may_supply_the_domain() {
    let members = r#"
        [Feature("core")] public static class Core { static Set<string> seen = new Set<string>(); [Rule] static void F(string s) { seen = seen.Add(s); } }
        [Feature("data")] public static class Data { static string[] Names = { "a" }; [Rule] static void F([Domain("Names")] string s) { } }"#;
    let only = |feature: &str| format!(r#"(construct model program from C where features = "{feature}")"#);
    for model in ["Model".to_owned(), format!("{} || {}", only("core"), only("data"))] {
        assert_runs(members, "void S.F(string s)", &format!("F || {model}"), &[r#"F("a")"#]);
    }
}

#[test]
fn modes_enable_rules_accept_and_fail() {
    let members = r#"[InitialMode("idle"), AcceptingMode("done"), ErrorMode("broken")] static class Job {
        [Rule(ModeTransition = "idle->busy")] static void Start() { }
        [Rule(ModeTransition = "busy->done")] static void Finish() { }
        [Rule(ModeTransition = "busy->broken")] static void Crash() { } }"#;
    assert_runs(
        members,
        "void S.Start()\n void S.Finish()\n void S.Crash()",
        "Model",
        &["Start; Finish", "Start; Crash (error)"],
    );
}

#[test]
fn a_filter_drops_a_state_and_an_invariant_marks_one() {
    let counter = "static int n; [Rule] static void Up() { n++; }";
    assert_runs(
        &format!("{counter} [StateFilter] static bool Small => n < 2;"),
        "void S.Up()",
        "Model",
        &["", "Up"],
    );
    let graph =
        graph_of(&format!("{counter} [StateInvariant] static bool Small => n < 2;"), "void S.Up()", "Model");
    assert_eq!(runs(&graph), ["", "Up", "Up; Up (error)"].map(str::to_owned).into());
    assert!(errors(&graph)[0].contains("M.Small"));
}

#[test]
fn an_exception_is_a_step_with_its_arguments() {
    for bounds in ["", "Condition.In(n, 0, 2);"] {
        let members = format!("[Rule] static int F(int n) {{ {bounds} return 4 / n; }}");
        let behavior = if bounds.is_empty() { "F({0, 2}) || Model" } else { "F || Model" };
        assert_runs(&members, "int S.F(int n)", behavior, &["F(0) (error)", "F(2)/2"]);
    }
}

#[test]
fn a_disabled_rule_leaves_no_writes_and_no_requirements() {
    let members = r#"static int n;
        [Rule] static int F(bool b) { n++; Requirement.Capture("r" + b); Condition.IsTrue(b, "checked"); Requirement.AssumeCaptured("elsewhere"); return n; }"#;
    let graph = graph_of(members, "int S.F(bool b)", "F || Model");
    assert_eq!(runs(&graph), ["F(True)/1".to_owned()].into());
    let captured = &graph.label(graph.steps()[0].label).requirements;
    let captured: Vec<_> =
        captured.iter().map(|requirement| (requirement.id.as_str(), requirement.assumed)).collect();
    assert_eq!(captured, [("rTrue", false), ("checked", false), ("elsewhere", true)]);
}

#[test]
fn a_precondition_runs_once_at_the_start_and_on_the_way_in_elsewhere() {
    let members = "public static int n; [Rule] static int Get() => n; [Rule] static void Tick() { n++; }";
    let config = "int S.Get()\n event void S.Tick()";
    assert_eq!(graph_of(members, config, "{. M.n += 5; .} : (Get* || Model)").counts().states, 1);
    assert_runs(members, config, "Model || (Tick; {. M.n *= 10; .} : Get)", &["Tick; Get/10"]);
    assert_runs(members, config, "Model || (Tick{1,2}; (. M.n == 2 .) : Get)", &["Tick; Tick; Get/2"]);
}

#[test]
fn probes_are_kept_with_each_state() {
    let members = "static int n; [Rule] static void Up() { n++; } [Probe] static int Share => 6 / n;";
    let exploration =
        mvm_tests::explore(&super::csharp(members), &super::cord("event void S.Up()", "Up || Model"), "Main");
    let graph = exploration.graph.unwrap();
    let probes: Vec<_> =
        graph.states().iter().map(|state| &state.details.as_ref().unwrap().probes[0]).collect();
    assert!(probes[0].threw && probes[0].value.contains("DivideByZero"));
    assert_eq!((&*probes[1].name, probes[1].value.as_str()), ("M.Share", "6"));
}

#[test]
fn a_probability_draws_one_outcome_that_the_seed_decides() {
    let members = "[Rule] static int F() => Probability.Choose(Enumerable.Range(0, 1000));";
    let drawn = |seed: u32| {
        runs(&graph_of(members, &format!("int S.F()\n switch RandomSeed = {seed}"), "F || Model"))
    };
    assert_eq!((drawn(1).len(), drawn(1)), (1, drawn(1)));
    assert_ne!(drawn(1), drawn(2));
}

#[test]
fn rules_may_use_the_names_of_earlier_releases() {
    let members =
        r#"[Action("F(n)")] static void G(int n) { Combination.In(n, 1, 2); Contracts.Requires(n > 1); }"#;
    assert_runs(members, "void S.F(int n)", "F || Model", &["F(2)"]);
}

#[test]
fn a_rule_for_an_overload_that_the_config_lacks_is_left_out() {
    let members = "[Rule] static void F(bool b) => Condition.IsTrue(b); [Rule] static void F(string s) { }";
    assert_runs(members, "void S.F(bool b)\n void S.F(int a, int b)", "F(_) || Model", &["F(True)"]);
}
