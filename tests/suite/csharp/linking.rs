//! Only what can run is compiled, and statics are ready before it does.

use mvm::Model;
use mvm_tests::{Folder, explore, ok};

use super::{messages, result};

#[test]
fn mistakes_in_code_that_is_not_reached_cost_nothing() {
    let source = r#"
        class Helper : IAdapter
        {
            static Socket socket;
            static System.Uri address = new System.Uri("x");
            Unknown field = Nonsense();
            public static int Used = 4;
            void Unused() { int n = "text"; }
            public int Twice(Marshal value) => 0;
            public int Twice(int value) => 2 * value;
        }
        class Test { public static int Run() => new Helper().Twice(Helper.Used); }"#;
    assert_eq!(result(source), "8");
}

#[test]
fn a_virtual_method_is_compiled_only_for_classes_that_are_instantiated() {
    let source = |created: &str| {
        format!(
            "class A {{ public virtual int F() => 1; }} class B : A {{ public override int F() => wrong; }}
             class Test {{ public static int Run() {{ A a = new {created}(); return a is B ? 0 : a.F(); }} }}"
        )
    };
    assert_eq!(result(&source("A")), "1");
    assert_eq!(messages(&source("B")), ["cannot find the name `wrong`"]);
}

#[test]
fn unsupported_code_is_an_error_only_when_it_runs() {
    let source = |runs: bool| {
        format!(
            "class Test {{ static bool runs = {runs}; public static int Run() {{ if (runs) GC.Collect(); return 1; }} }}"
        )
    };
    assert_eq!(result(&source(false)), "1");
    assert_eq!(messages(&source(true)), ["mvm does not support `GC`"]);
}

#[test]
fn statics_are_initialised_after_those_that_they_use() {
    let source = "
        static class A { public static int X = Through(); static int Through() => new C().Get() + 1; }
        class C { public virtual int Get() => B.Y * 2; }
        static class B { public static int Y; static B() { Y = D.Z + 1; } }
        static class D { public static int Z = 4; }
        class Test { public static int Run() => A.X; }";
    assert_eq!(result(source), "11");
}

#[test]
fn a_type_of_an_unreferenced_project_does_not_hide_one_that_is_referenced() {
    let project = |references: &[&str]| {
        let items = references
            .iter()
            .map(|name| format!(r#"<ProjectReference Include="../{name}/{name}.csproj" />"#));
        format!(
            r#"<Project Sdk="Microsoft.NET.Sdk"><ItemGroup>{}</ItemGroup></Project>"#,
            items.collect::<String>()
        )
    };
    let folder = Folder::with(&[
        ("Main/Main.csproj", &project(&["Helper", "Other"])),
        ("Main/Test.cs", "class Test { public static int Run() => Tools.Helper.Size + Sizes.Big; }"),
        ("Helper/Helper.csproj", &project(&["Base"])),
        (
            "Helper/Helper.cs",
            "namespace Tools { public class Helper { public static int Size = Sizes.Big; } }",
        ),
        ("Base/Base.csproj", &project(&[])),
        ("Base/Sizes.cs", "public class Sizes { public const int Big = 1; }"),
        ("Other/Other.csproj", &project(&[])),
        (
            "Other/Sizes.cs",
            "public class Sizes { public const int Big = 20; } namespace Tools { public class Sizes { } }",
        ),
    ]);
    let model = ok(Model::open(folder.path().join("Main/Main.csproj")));
    assert_eq!(ok(model.eval("Test.Run()")), "21");
}

const TOGGLE: &str = "config Main { action abstract static void Adapter.Toggle(); }
    machine Program() : Main { construct model program }";

#[test]
fn the_fields_of_a_native_type_are_no_state_and_a_write_to_them_is_warned_of() {
    let source = |attribute: &str| {
        format!(
            "using Microsoft.Modeling; {attribute}
             namespace Shop {{ class Lamp {{ public bool On; }}
             static class Rules {{ static Lamp lamp = new Lamp(); [Rule] static void Toggle() {{ lamp.On = !lamp.On; }} }} }}"
        )
    };
    let states = |source: &str| explore(source, TOGGLE, "Program").graph.map(|graph| graph.states().len());
    assert_eq!(states(&source("")), Some(4));
    for name in [r#""Shop.Lamp""#, r#""Shop.*""#, "typeof(Shop.Lamp)"] {
        let source = source(&format!("[assembly: Microsoft.Xrt.Runtime.NativeType({name})]"));
        assert_eq!(states(&source), Some(2));
        let report = mvm_tests::model(&source, TOGGLE).validate();
        assert!(report.to_string().contains("lasts only until the end of its step"), "{report}");
    }
}

#[test]
fn equal_delegates_make_equal_states_whether_or_not_they_are_one_object() {
    let source = "using System; using Microsoft.Modeling;
        static class Rules
        {
            static Func<int> first = Make(1), second = first;
            static Func<int> Make(int n) => () => n;
            [Rule] static void Toggle() { Condition.IsTrue(first() == 1); second = Make(second()); }
        }";
    let graph = mvm_tests::graph(source, TOGGLE, "Program");
    assert_eq!(graph.states().len(), 2, "one state, and the one inside the call");
}
