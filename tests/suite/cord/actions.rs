//! How configs find actions in the implementation, and how invocations name them and their values.

use mvm::Model;
use mvm_tests::graph;

use super::{assert_runs, runs};

const RULES: &str = "static class M { [Microsoft.Modeling.Rule] static void F() { } }";

#[test]
fn the_actions_of_an_adapter_class_have_no_receiver() {
    let cord = "config C { action all Ad; } machine Main() : C { (_; _) | F || construct model program }";
    for adapter in [
        "[TestAdapter] class Ad { public Ad() { } public void F() { } }",
        "interface IAd : IAdapter { } abstract class Ad : IAd { public abstract void F(); }",
        "class Ad : TestTools.ManagedAdapterBase { public void F() { } public override void Reset() { } }",
    ] {
        let graph = graph(&format!("{adapter} {RULES}"), cord, "Main");
        assert_eq!((runs(&graph), graph.header.actions.len()), (["F".to_owned()].into(), 1), "{adapter}");
    }
}

#[test]
fn an_action_with_a_type_from_a_binary_matters_only_where_it_is_used() {
    let csharp = format!("interface IAd {{ void F(); void Dial(System.Net.IPAddress to); }} {RULES}");
    let cord = |used: &str| {
        format!(
            "config C {{ action void IAd.F(); action void IAd.Dial(System.Net.IPAddress to); }}
             machine Main() : C {{ {used} }}"
        )
    };
    assert_eq!(runs(&graph(&csharp, &cord("F"), "Main")), ["F".to_owned()].into());
    assert!(error_of(&csharp, &cord("Dial")).contains("there is no `Net`"));
}

#[test]
fn an_alias_may_qualify_an_action() {
    let cord = "using Short = N.Ad; config C { action all Short; } machine Main() : C { Short.F }";
    let graph = graph("namespace N { static class Ad { public static void F() { } } }", cord, "Main");
    assert_eq!(runs(&graph), ["F".to_owned()].into());
}

#[test]
fn the_ends_of_a_range_may_be_variables_and_fields() {
    let members =
        "public static int top = 2; [Rule] static void F(int n) { } [Rule] static void G(int? n) { }";
    let check = |behavior: &str, expected: &[&str]| {
        assert_runs(members, "void S.F(int n)\n void S.G(int? n)", &format!("Model || {behavior}"), expected)
    };
    check("let int n where n in {1, 2} in F(n); F({n..2})", &["F(1); F(1)", "F(1); F(2)", "F(2); F(2)"]);
    check("F({M.top..(. M.top + 1 .)})", &["F(2)", "F(3)"]);
    check("G({1..M.top})", &["G(1)", "G(2)"]);
}

const BOXES: &str = "using Microsoft.Modeling;
    public struct Box { public int Side { get; set; } public int Area => Side * Side; }
    public class Bag { public int Size = 7; }
    static class M {
        [Rule] static void Put(Box box) { }
        [Rule] static Bag Make() => new Bag();
        [Rule] static void Show(int n) { }
    }";

fn with_boxes(behavior: &str) -> String {
    format!(
        "config C {{ action abstract static void S.Put(Box box); action abstract static Bag S.Make();
                     action abstract static void S.Show(int n); }}
         machine Main() : C {{ (construct model program) || {behavior} }}"
    )
}

#[test]
fn a_script_reads_properties_and_the_fields_of_objects() {
    let run = |behavior: &str| Vec::from_iter(runs(&graph(BOXES, &with_boxes(behavior), "Main")));
    assert_eq!(run("let Box b where b.Side in {3} in Put(b); Show(b.Area)"), ["Put(Box(Side=3)); Show(9)"]);
    assert_eq!(run("let Bag b in Make/b; Show(b.Size)"), ["Make/Bag#0; Show(7)"]);
}

#[test]
fn no_pattern_sets_a_property_with_code() {
    for behavior in ["Put(Box(Area = 4))", "let Box b where b.Area in {4} in Put(b)"] {
        assert!(error_of(BOXES, &with_boxes(behavior)).contains("`Area` is a property with code"));
    }
}

#[track_caller]
fn error_of(csharp: &str, cord: &str) -> String {
    let model = Model::builder().text("Model.cs", csharp).text("Config.cord", cord).build();
    model.and_then(|model| model.machine("Main").map(drop)).expect_err("an error").to_string()
}
