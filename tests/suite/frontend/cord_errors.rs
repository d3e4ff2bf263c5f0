//! Each mistake in a script or a rule gives one message, at its place.

use super::assert_diagnostic;

const CSHARP: &str = "
using Microsoft.Modeling;
namespace Shop {
    public enum Color { Red, Green }
    public struct Box { public int Width; }
    public delegate void Handler(int n);
    public static class Adapter {
        public static void Put(int n) { }
        public static int Take(out bool empty) { empty = true; return 0; }
        public static event Handler Full;
    }
    static class Model {
        [Rule] static void Put(int n) { }
    }
}";

const CONFIG: &str = "
using Shop;
config Main {
    action all Adapter;
    action abstract static void Other.Paint(Color color, Box box);
    action abstract static void Other.Twice(int n);
    action abstract static void Other.Twice(string s);
}
machine Plain() : Main { Put }
machine Given(int n) : Main { Put(n) }
";

#[track_caller]
fn script(cord: &str, expected: &str) {
    assert_diagnostic(CSHARP, &format!("{CONFIG}{cord}"), expected);
}

#[track_caller]
fn clause(clause: &str, expected: &str) {
    script(&format!("config C : Main {{ {clause}; }}"), expected);
}

#[track_caller]
fn body(behavior: &str, expected: &str) {
    script(&format!("machine M() : Main {{ {behavior} }}"), expected);
}

#[track_caller]
fn member(member: &str, expected: &str) {
    let csharp = CSHARP.replace("[Rule] static void Put(int n) { }", member);
    let cord = format!("{CONFIG} machine M() : Main {{ construct model program }}");
    assert_diagnostic(&csharp, &cord, expected);
}

#[test]
fn syntax() {
    body("Put(1) §Put(2)", "expected an operator such as `;`");
    body("Put(1 §2)", "expected `)`");
    body("Put | §| Put", "expected an action");
    body("Put : §nothing", "expected `fail`");
    body("{. int x = §; .}: Put", "expected an expression");
    body("§{. int x = 1; }: Put", "no closing `.}`");
    body("Put§{3,2}", "at least 3 and at most 2");
    clause("§acton all Adapter", "expected `action`");
    script("config C { switch A = 1§\n switch StateBound = 2; }", "expected `;`");
    script("machine M() : Main §{ Put", "never closed");
}

#[test]
fn configs_and_machines() {
    script("config §Main { }", "config `Main` is declared twice");
    script("machine §Plain() : Main { Put }", "machine `Plain` is declared twice");
    script("config C : §Mian { }", "did you mean `Main`");
    script("config A : B { } config B : §A { }", "inherits from itself");
    script("machine §M() { Put }", "has no config");
    script("machine M() : §Absent { Put }", "no config `Absent`");
    body("Put; §M", "M -> M");
    body("!§Plain", "only an action can be negated");
    body("§Given(1, 2)", "takes 1 argument, not 2");
    body("Given(§\"a\")", "string");
    body("Given(1)/§2", "has no result");
    body("§(Put; Put : fail)*", "cannot be repeated");
}

#[test]
fn machines_in_a_cycle() {
    let cord = format!("{CONFIG} machine A() : Main {{ B }} machine B() : Main {{ Put; A }}");
    assert!(super::report(CSHARP, &cord).to_string().contains("A -> B -> A"));
}

#[test]
fn switches() {
    clause("switch StateBound = §\"many\"", "expects a whole number from 0, or `none`");
    clause("switch StopAtError = §3", "`true` or `false`");
    clause("switch DefaultParameterExpansion = §Some", "`Product`");
    clause("switch §StateBund = 3", "warning: switch `StateBund` is unknown");
    clause("switch TestCaseName = §\"$Nothing$\"", "warning: `$Nothing$` is not defined");
}

#[test]
fn actions() {
    clause("action static void Adapter.§Putt(int n)", "did you mean `Put`");
    clause("action static void Adapter.§Put(string n)", "it has `static void Adapter.Put(int n)`");
    clause("action static void Adapter.§Full(int n)", "it has `event static void");
    clause("action static void §Absent.Put(int n)", "`abstract`");
    clause("action abstract static void A.F(§Colour c)", "Colour");
    clause("action abstract static void A.F(int a, int §a)", "named twice");
    clause("action abstract event static int A.§F()", "an event has no result");
    clause("action all §Absent", "Absent");
    clause("action static void Adapter.Put(int n) where §m in {1}", "`where` names `m`");
    clause("action static void Adapter.Put(int n) where n in {§\"a\"}", "string");
    clause("action static void Adapter.Put(int n) where {. Condition.In(§m, 1); .}", "`m`");
    clause("domain §Absent = {1}", "Absent");
}

#[test]
fn a_broken_action_causes_no_more_errors() {
    script("config C { action static void §Absent.F(); } machine M() : C { F; F }", "Absent");
}

#[test]
fn invocations() {
    body("§Putt(1)", "did you mean `Put`");
    body("§Put(1, 2)", "takes 1 argument, not 2");
    body("Put(§true)", "bool");
    body("Put(§x)", "`x`");
    body("Put(out §_)", "takes no `out`");
    body("Take(§true)", "needs `out`");
    body("Put(1)/§2", "has no result");
    body("§event Put", "not an event");
    body("§call Full", "is an event");
    body("§Twice(_)", "could be several actions");
    body("§Twice(true)", "no action `Twice` takes these arguments");
    body("Other.§Put", "belongs to `Shop.Adapter`");
    body("Paint(Color.§Blue, _)", "Blue");
    body("Paint(_, Box(§Widht = 1))", "did you mean `Width`");
    body("let string s in Put(§s)", "expected `int`, found `string`");
    body("Put({§_..3})", "ends of a range");
    body("!§Put", "warning: `!Put` excludes both");
}

#[test]
fn constructs() {
    body("construct §test case for Put", "did you mean `test cases`");
    body("construct §test cases", "needs `for`");
    body("construct test cases where §Stratgy = \"x\" for Put", "did you mean `Strategy`");
    body("construct test cases where Strategy = §\"fast\" for Put", "\"ShortTests\" or \"LongTests\"");
    body("construct §bounded exploration for Put", "needs the option `PathDepth`");
    body("construct bounded exploration where PathDepth = §true for Put", "whole number");
    body("construct §point shoot with (. true .) for Put", "needs the option `Shoot`");
    body("construct §point shoot where Shoot = \"Plain\" for Put", "needs a goal");
    body("construct accept completion where Completer = §\"Plan\" for Put", "did you mean `Plain`");
    body("construct model program from §Absent", "no config `Absent`");
    body("construct model program for §Put", "takes no `for`");
    body("construct model program where Scope = §\"Shp\"", "the scope `Shp` holds no rule");
}

#[test]
fn rules() {
    member(
        "[Rule] static void Put(int n) { } [§StateInvarient] static bool Ok => true;",
        "the attribute `StateInvarient` is unknown",
    );
    member("[Rule] static void §Putt(int n) { }", "config `Main` has no action `Putt`");
    member("[Rule] static void §Put() { }", "takes 1 argument, not 0");
    member("[Rule] static void Put(string §n) { }", "expected `int`, found `string`");
    member("[Rule(Action = §\"Put(n\")] static void R(int n) { }", "expected `)`");
    member("[Rule(Action = §\"Put(1)\")] static void R(int n) { }", "does not mention `n`");
    member("[Rule(Action = §\"Put(m)\")] static void R(int n) { }", "`m`");
    member("[Rule(Action = §\"Take(out _)\")] static int R() => 1;", "write `/result`");
    member("[Rule(ModeTransition = §\"a\")] static void Put(int n) { }", "a, b -> c");
    member("[Rule] static void Put([Domain(§\"Absent\")] int n) { }", "Absent");
    member("static int One = 1; [Rule] static void Put([Domain(§\"One\")] int n) { }", "not a collection");
    member("[Rule] static void Put(int n) { } [StateInvariant] static int §Ok() => 1;", "expected `bool`");
    member("[Rule] static void Put(int n) { } [Probe] static int §P(int n) => 1;", "takes no parameters");
}

#[test]
fn features_say_what_they_leave_out() {
    let cord = format!("{CONFIG} machine M() : Main {{ construct model program where Features = \"F\" }}");
    let feature = "[Feature(\"F\")] class Extra { [Rule] static void Put(int n) { } } static class Model";
    let report = super::report(&CSHARP.replace("static class Model", feature), &cord);
    let text = report.to_string();
    assert!(!report.has_errors() && text.contains("`Shop.Model` has no `[Feature]`"), "{text}");
}
