//! What names in scripts and rules resolve to, seen in the steps of the machines.

use mvm::Model;
use mvm_tests::{Folder, graph, model, ok, traces};

/// Checks the traces of machine `M` up to `depth` atomic steps.
#[track_caller]
fn assert_traces(csharp: &str, cord: &str, depth: usize, expected: &[&str]) {
    let csharp = format!("using Microsoft.Modeling; {csharp}");
    assert_eq!(Vec::from_iter(traces(&graph(&csharp, cord, "M"), depth)), expected);
}

#[test]
fn switches_are_inherited_and_overridden() {
    let model = model(
        "",
        r#"config Base { switch StateBound = 1; switch StepBound = 1; switch PathDepthBound = 1; }
        config Left : Base { switch statebound = 2; switch StepBound = 2; }
        config Right : Base { switch StepBound = none; switch TestCaseName = "T_$MachineName$"; }
        machine M() : Left, Right where PathDepthBound = 0x10 { ... }"#,
    );
    let switches = &model.machines()[0].switches;
    assert_eq!(
        (switches.state_bound, switches.step_bound, switches.path_depth_bound),
        (Some(2), None, Some(16))
    );
    assert_eq!(switches.test_case_name.as_deref(), Some("T_M"));
    assert!(switches.is_set("StateBound") && !switches.is_set("StackDepth"));
}

#[test]
fn action_all_takes_members_by_visibility() {
    let csharp = "delegate void Handler(int n);
        static class A {
            static A() { }
            public static void Open() { }
            internal static void Inner() { }
            static void Hidden() { }
            public static void Dropped() { }
            public static void Odd(Absent x) { }
            public static int Size { get; }
            public static event Handler Done;
        }";
    let cord = |visibility| {
        format!(
            "config C {{ action exclude static void A.Dropped(); action all {visibility} A; }} machine M() : C {{ !return Open || !return get_Size }}"
        )
    };
    let calls = |visibility| {
        let mut found = traces(&graph(csharp, &cord(visibility), "M"), 1);
        found.retain(|label| !label.starts_with("return"));
        Vec::from_iter(found).join(" ")
    };
    assert_eq!(calls("public"), "call Open() call get_Size() event Done(_)");
    assert_eq!(calls("internal"), "call Inner() call Open() call get_Size() event Done(_)");
    assert_eq!(calls(""), "call Hidden() call Inner() call Open() call get_Size() event Done(_)");
}

#[test]
fn overloads_go_by_arguments_and_owner() {
    let cord = r#"config C {
            action abstract static void A.F(long x); action abstract static void A.F(int x);
            action abstract static void A.F(string x); action abstract static void A.F(float x, bool y);
            action abstract static void A.G(); action abstract static void B.G();
        }
        machine M() : C { F(1) | F(2L) | F("a") | F(-1.5, true) | B.G }"#;
    assert_traces(
        "",
        cord,
        1,
        &["call F(\"a\")", "call F(-1.5F,True)", "call F(1)", "call F(2)", "call G()"],
    );
}

#[test]
fn the_nearest_where_holds_under_its_own_names() {
    let cord = "config Base { action abstract static void A.F(int x) where x in {1}; }
        config Child : Base { action abstract static void A.F(int y) where (. y >= 2 & y <= 3 .); }
        config Plain : Child { action abstract static void A.F(int z); }
        machine M() : Plain { construct model program }";
    assert_traces("class T { [Rule] static void F(int n) { } }", cord, 1, &["call F(2)", "call F(3)"]);
}

#[test]
fn values_take_the_type_of_their_place() {
    let csharp = "enum Color { Red, Green } struct Box { public int W; public Color C; }
        static class T {
            public const int Two = 2;
            public static int[] Sizes = { 7 };
            [Rule] static void F(long n, Box box, Map<int, Color> map) { }
        }";
    let cord = "config C {
            action abstract static void A.F(long n, Box box, Map<int, Color> map)
                where n in {T.Two} + (. T.Sizes .), box in {Box(W = int.MaxValue, C = Green)}, map in {Map<int, Color>{1 -> Color.Red}};
        }
        machine M() : C { construct model program }";
    let rest = "Box(W=2147483647,C=Green),{1->Red})";
    assert_traces(csharp, cord, 1, &[&format!("call F(2,{rest}"), &format!("call F(7,{rest}")]);
}

#[test]
fn domains_name_fields_methods_and_cord() {
    let csharp = r#"static class Other { public static int[] Values => new[] { 3 }; }
        static class T {
            static Set<int> Field = new Set<int>(1);
            static IEnumerable<int> Method() { yield return 2; }
            [Rule] static void F([Domain("Field")] int a, [Domain("Method")] long b, [Domain("Other.Values")] int c, [Domain("{4..4}")] int d) { }
        }"#;
    let cord = "config C { action abstract static void A.F(int a, long b, int c, int d); } machine M() : C { construct model program }";
    assert_traces(csharp, cord, 1, &["call F(1,2,3,4)"]);
}

#[test]
fn a_bound_type_needs_no_source() {
    let csharp = r#"[TypeBinding("Real.Gate")] class Door {
            int[] Widths = { 5 };
            [Rule] Door() { }
            [Rule] void Open([Domain("Widths")] int width) { }
        }"#;
    let cord = "config C { action abstract Gate(); action abstract void Gate.Open(int width); }
        machine M() : C { (let Gate g in new g.Gate(); g.Open) || construct model program }";
    let found = traces(&graph(&format!("using Microsoft.Modeling; {csharp}"), cord, "M"), 3);
    assert!(
        found.len() == 1 && found.iter().all(|trace| trace.ends_with("call Door#0.Open(5)")),
        "{found:?}"
    );
}

#[test]
fn a_scope_matches_whole_names() {
    let csharp = r#"namespace Shop { class T { [Rule(Action = "F(1)")] static void R() { } } }
        namespace Shop.Inner { class T { [Rule(Action = "F(2)")] static void R() { } } }
        namespace Shopping { class T { [Rule(Action = "F(3)")] static void R() { } } }"#;
    let cord = |scope| {
        format!(
            r#"config C {{ action abstract static void A.F(int x); }} machine M() : C {{ construct model program where scope = "{scope}" }}"#
        )
    };
    assert_traces(csharp, &cord("Shop"), 1, &["call F(1)", "call F(2)"]);
    assert_traces(csharp, &cord("Shop.T, Shopping"), 1, &["call F(1)", "call F(3)"]);
}

#[test]
fn a_property_is_a_rule_for_each_accessor() {
    let cord =
        "config C { action abstract static int A.get_X(); action abstract static void A.set_X(int value); }
        machine M() : C { (set_X(4); get_X) || construct model program }";
    let expected = ["call set_X(4); return set_X; call get_X(); return get_X/4"];
    assert_traces("class T { [Rule] static int X { get; set; } }", cord, 4, &expected);
}

#[test]
fn only_a_modeling_assembly_contributes_rules() {
    let rule = |n| format!(r#"class T{n} {{ [Rule(Action = "F({n})")] static void R() {{ }} }}"#);
    let folder = Folder::with(&[
        (
            "m/M.csproj",
            r#"<Project Sdk="S"><ItemGroup><ProjectReference Include="../a/A.csproj;../b/B.csproj" /></ItemGroup></Project>"#,
        ),
        (
            "m/M.cord",
            "config C { action abstract static void A.F(int x); } machine M() : C { construct model program }",
        ),
        ("a/A.csproj", r#"<Project Sdk="S" />"#),
        ("a/A.cs", &format!("using Microsoft.Modeling; [assembly: ModelingAssembly] {}", rule(1))),
        ("b/B.csproj", r#"<Project Sdk="S" />"#),
        ("b/B.cs", &format!("using Microsoft.Modeling; {}", rule(2))),
    ]);
    let graph = ok(ok(ok(Model::open(folder.path())).machine("M")).graph());
    assert_eq!(Vec::from_iter(traces(&graph, 1)), ["call F(1)"]);
}

#[test]
fn a_script_prefers_its_own_usings_and_sees_those_of_the_others() {
    let model = ok(Model::from_texts([
        ("Model.cs", "namespace One { enum Kind { A } enum Size { S } } namespace Two { enum Kind { B } }"),
        ("One.cord", "using One;"),
        (
            "Two.cord",
            "using Two; config C { action abstract static void A.F(Kind k, Size s); } machine M() : C { F(Kind.B, Size.S) }",
        ),
    ]));
    let graph = ok(ok(model.machine("M")).graph());
    assert_eq!(Vec::from_iter(traces(&graph, 1)), ["call F(B,S)"]);
}

#[test]
fn ref_and_in_parameters() {
    let cord = "config C { action abstract static void A.Add(ref int x, int y) where x in {1}, y in {2}; }
        machine M() : C { construct model program }";
    let csharp = "class T { [Rule] static void Add(ref int x, in int y) { x += y; } }";
    assert_traces(csharp, cord, 2, &["call Add(ref 1,2); return Add/[ref 3]"]);
}

#[test]
fn a_type_wins_over_a_namespace_of_its_name() {
    let csharp = "namespace Gear { public enum Gear { Low, High } }
        namespace Lever { public static class Lever { public const int Notch = 3; public static void Pull(Gear.Gear g, int n) { } } }";
    let cord = "using Gear; using Lever;
        config C { action all Lever; action abstract static void A.Shift(Gear from, Gear.Gear to); }
        machine M() : C { Shift(Gear.Low, Gear.Gear.High) | Lever.Pull(Gear.High, Lever.Notch) }";
    assert_traces(csharp, cord, 1, &["call Pull(High,3)", "call Shift(Low,High)"]);
}

#[test]
fn instances_include_null_but_a_receiver_is_never_null() {
    let csharp = r#"[TypeBinding("Key")] class Key { [Rule] Key() { } [Rule] void Turn() { } }
        static class Lock { [Rule] static void Try(Key key) { } }"#;
    for (domain, clause) in [("", "where key in instances Key"), ("domain Key = instances(Key);", "")] {
        let cord = format!(
            "config C {{ action Key(); action void Key.Turn(); action abstract static void A.Try(Key key) {clause}; {domain} }}
             machine M() : C {{ (new Key; (Try | _.Turn)) || construct model program }}"
        );
        let found = traces(&graph(&format!("using Microsoft.Modeling; {csharp}"), &cord, "M"), 3);
        let last = Vec::from_iter(found.iter().filter_map(|trace| trace.rsplit("; ").next()));
        assert_eq!(last, ["call Key#0.Turn()", "call Try(Key#0)", "call Try(null)"]);
    }
}
