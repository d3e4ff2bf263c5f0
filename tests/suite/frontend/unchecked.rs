//! A slip that would leave part of a model unchecked is an error, and a likely one a warning.

use mvm::Model;
use mvm_tests::{Folder, explore, ok};

use super::projects::sdk_project;
use super::{assert_diagnostic, report};

const LAMP: &str = "namespace Home { static class Lamp { static int level; [Rule] static void Dim() { level = 1; } MEMBERS } TYPES }";
const CONFIG: &str = "config C { action abstract static void A.Dim(); }";
const PROGRAM: &str = "machine M() : C { construct model program }";

fn lamp(members: &str, types: &str) -> String {
    format!("using Microsoft.Modeling; {}", LAMP.replace("MEMBERS", members).replace("TYPES", types))
}

#[track_caller]
fn member(members: &str, expected: &str) {
    assert_diagnostic(&lamp(members, ""), &format!("{CONFIG} {PROGRAM}"), expected);
}

#[track_caller]
fn beside(types: &str, expected: &str) {
    assert_diagnostic(&lamp("", types), &format!("{CONFIG} {PROGRAM}"), expected);
}

#[track_caller]
fn assert_quiet(csharp: &str, cord: &str) {
    assert_eq!(report(csharp, cord).to_string(), "");
}

#[test]
fn a_near_miss_of_a_modeling_attribute() {
    for (meant, slips) in [
        (
            "StateInvariant",
            "stateinvariant Invariant Invarient StateInvariants StateInvariantAttr Microsoft.Modeling.StatInvariant",
        ),
        ("AcceptingStateCondition", "AcceptingState AcceptingCondition AcceptStateCondition"),
        ("Rule", "rule Rules Rlue RuleAtribute RuleAttributeAttribute action"),
        ("StateFilter", "StateFiltre"),
    ] {
        for slip in slips.split(' ') {
            member(&format!("[§{slip}] static bool Ok() => true;"), &format!("did you mean `{meant}`?"));
        }
    }
    member("[§Untraked] static int count;", "`Untracked`");
    member("static void Set([§Domian(\"All\")] int n) { }", "`Domain`");
    beside("[§Typebinding(\"Bulb\")] class Bulb { }", "`TypeBinding`");
    beside("class Rules { [§Rules] static void Dim() { } }", "`Rule`");
    assert_diagnostic("[assembly: §ModellingAssembly]", "", "`ModelingAssembly`");
}

#[test]
fn other_attributes_pass() {
    let members = "[Role, Test, Pure, Variant, Web.Rules, Feature] static void Other() { }";
    let types = "class RoleAttribute : System.Attribute { } class FeatureAttribute : System.Attribute { } [Fixture] class Tests { }";
    assert_quiet(&lamp(members, types), &format!("{CONFIG} {PROGRAM}"));
}

#[test]
fn a_modeling_attribute_in_the_wrong_place() {
    member("static bool Ok { [§StateInvariant] get => true; }", "a whole property");
    member("[§Rule] static Lamp() { }", "has no effect here");
    member("[§Feature(\"F\")] static void Other() { }", "on a class");
    member("[§Domain(\"All\")] static void Other(int n) { }", "on a parameter");
    member("static void Other([§Domain(\"All\")] int n) { }", "warning: `[Domain]` has no effect");
    beside("[§StateInvariant] class Checks { }", "has no effect here");
    beside("class Box<T> { [§StateInvariant] static bool Ok => false; }", "without type parameters");
    beside("class Bulb { [§Untracked] int uses; }", "static field");
    beside("class View { [§Probe] static int Level => 1; }", "warning: a probe has no effect");
}

#[test]
fn an_alias_names_its_attribute() {
    let csharp = format!(
        "using Always = Microsoft.Modeling.StateInvariantAttribute; {}",
        lamp("[Always] static bool Ok => level == 0;", "")
    );
    let graph = explore(&csharp, &format!("{CONFIG} {PROGRAM}"), "M").graph.expect("a graph");
    assert!(graph.states().iter().any(|state| state.fault().is_some()));
}

#[test]
fn an_instance_condition_that_no_object_meets() {
    beside("class Checks { [StateInvariant] bool §Ok => false; }", "it is not `static`");
    beside("struct Size { int n; [StateInvariant] bool §Ok => n > 0; }", "is a value");
    beside(
        "class Bulb { int n; [StateInvariant] bool §Ok => n > 0; }",
        "warning: `Bulb.Ok` is never checked",
    );
    let made = lamp(
        "static Bulb bulb = new Led(); [StateInvariant] static bool Fitted => bulb != null;",
        "abstract class Bulb { [StateInvariant] bool Ok => true; } class Led : Bulb { }",
    );
    assert_quiet(&made, &format!("{CONFIG} {PROGRAM}"));
}

#[test]
fn a_condition_that_is_worked_out_only_once() {
    member("[StateInvariant] static bool §Ok = level == 0;", "write `=>`");
    member("[AcceptingStateCondition] static bool §Ok { get; } = level == 0;", "write `=>`");
    let set_by_rule = lamp("[StateInvariant] static bool ok = true;", "").replace("level = 1", "ok = false");
    assert_quiet(&set_by_rule, &format!("{CONFIG} {PROGRAM}"));
}

#[test]
fn a_model_program_without_rules() {
    let csharp = lamp("", "class Checks { [StateInvariant] static bool Ok => true; }");
    let selecting =
        |options: &str| format!("{CONFIG} machine M() : C {{ construct model program where {options} }}");
    assert_diagnostic(&csharp, &selecting("Scope = §\"home\""), "did you mean `Home`?");
    assert_diagnostic(&csharp, &selecting("Scope = §\"Home, Garden\""), "`Garden` holds no rule");
    assert_diagnostic(&csharp, &selecting("Scope = §\"Home.Checks\""), "holds no rule");
    assert_diagnostic(&csharp, &selecting("Features = §\"Night\""), "the feature `Night`");
    assert_diagnostic("", &format!("{CONFIG} {}", PROGRAM.replace("construct", "§construct")), "no `[Rule]`");
    assert_diagnostic(
        &csharp.replace("Dim", "§Dimm"),
        &format!("{CONFIG} {PROGRAM}"),
        "no rule of this model program",
    );
}

#[test]
fn an_invariant_that_no_machine_has_in_scope() {
    let csharp = lamp("", "class Checks { [§StateInvariant] static bool Ok => true; }");
    let cord =
        format!("{CONFIG} machine Narrow() : C {{ construct model program where Scope = \"Home.Lamp\" }}");
    assert_diagnostic(&csharp, &cord, "warning: `Checks.Ok` is never checked");
    assert_quiet(&csharp.replace('§', ""), &format!("{cord} {PROGRAM}"));
}

#[test]
fn an_invariant_of_a_project_that_is_no_modeling_assembly() {
    let folder = Folder::with(&[
        (
            "m/M.csproj",
            &sdk_project(r#"<ItemGroup><ProjectReference Include="../c/C.csproj" /></ItemGroup>"#),
        ),
        ("c/C.csproj", &sdk_project("")),
        ("c/C.cs", "class Checks { [StateInvariant] static bool Ok => false; }"),
    ]);
    let warnings = || ok(Model::open(folder.path().join("m/M.csproj"))).warnings().to_string();
    assert!(warnings().contains("never checked"));
    folder.write("c/Info.cs", "[assembly: ModelingAssembly]");
    assert_eq!(warnings(), "");
}

#[test]
fn a_rule_without_an_action_and_an_action_without_a_rule() {
    let config = CONFIG.replace('}', "action abstract static event void A.Blown(int n); }");
    member("[Rule] static void §Flash() { }", "warning: config `C` has no action `Flash`");
    let program = PROGRAM.replace("construct", "§construct");
    assert_diagnostic(
        &lamp("", ""),
        &format!("{config} {program}"),
        "warning: there is no rule for the action `A.Blown(int)`",
    );
    assert_quiet(&lamp("", ""), &format!("{config} machine M() : C {{ Dim; Blown }}"));
}

#[test]
fn a_rule_that_gives_no_result() {
    let cord = format!("{} {PROGRAM}", CONFIG.replace('}', "action abstract static int A.Read(); }"));
    assert_diagnostic(
        &lamp("[Rule] static void §Read() { }", ""),
        &cord,
        "warning: the rule `Lamp.Read` gives no result",
    );
    for rules in [
        r#"[Rule(Action = "Read()/_")] static void Read() { }"#,
        r#"[Rule(Action = "call Read()")] static void Ask() { } [Rule(Action = "return Read/n")] static void Get(int n) { }"#,
        r#"[Rule] static void Read() { } [Feature("F")] class Meter { [Rule] static int Read() => 1; }"#,
    ] {
        assert_quiet(&lamp(rules, ""), &cord);
    }
}

#[test]
fn a_static_initialiser_that_cannot_compile() {
    member("static bool ready = §Prepair(); static bool Prepare() { level = 5; return true; }", "`Prepair`");
    member(
        "static bool ready = Prepare(); static bool Prepare() { level = §\"5\"; return true; }",
        "`string`",
    );
    member(
        "static int cores = §GC.MaxGeneration + Prepare(); static int Prepare() => level = 5;",
        "before the first state",
    );
    member("static Lamp() { §GC.Collect(); }", "before the first state");
    let harmless = "static object log = System.Activator.CreateInstance(typeof(Lamp));";
    assert_quiet(&lamp(harmless, ""), &format!("{CONFIG} {PROGRAM}"));
}
