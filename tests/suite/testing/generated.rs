//! Generated suites and skeletons. The C# ones need a .NET SDK, so `tests/generated/check.sh` runs them.

#[path = "../../../examples/cache/story.rs"]
mod story;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use mvm_tests::{Folder, repository};
use serde_json::{Value as Json, json};

use super::{PYTHON, has_pytest, shop};
use crate::cli::{Output, mvm};

#[track_caller]
fn generate(folder: &Folder, options: &[&str]) {
    let output = mvm(folder, &[&["generate", "."], options].concat());
    assert_eq!(output.code, 0, "{output:?}");
}

#[test]
fn a_python_suite_passes_a_correct_system_and_fails_each_bug() {
    if !has_pytest() {
        return;
    }
    let folder = shop();
    let pytest = |bug| super::pytest(&folder, "out/tests", ["SHOP_BUG", bug]);
    generate(&folder, &["--lang=python", "--adapter"]);
    let unfilled = pytest("");
    assert!(unfilled.code == 0 && unfilled.stdout.contains("skipped"), "{unfilled:?}");

    folder.write("out/tests/adapter.py", include_str!("fixtures/shop/adapter.py"));
    generate(&folder, &["--lang=python", "--adapter"]);
    let correct = pytest("");
    assert!(correct.code == 0 && correct.stdout.contains(" passed"), "{correct:?}");
    for bug in ["price", "refuses", "ticket", "lost", "doubled"] {
        let output = pytest(bug);
        assert!(output.code == 1 && output.stdout.contains("expected"), "{bug}: {output:?}");
    }
    let output = mvm(&folder, &["test", ".", "--", PYTHON, "out/tests/adapter.py"]);
    assert_eq!(output.code, 0, "{output:?}");
}

#[test]
fn the_generated_suite_of_the_example_is_current() {
    let (folder, cache) = (Folder::with(&[]), repository().join("examples/cache"));
    let output = mvm(&folder, &["generate", cache.to_str().unwrap(), "--lang=rust", "--out=."]);
    assert_eq!(output.code, 0, "{output:?}");
    let stored = fs::read_to_string(cache.join("story.rs")).unwrap();
    assert!(folder.read("story.rs") == stored, "generate examples/cache/story.rs again");
}

/// The module `story` shows that it passes the correct cache.
#[test]
fn a_rust_suite_fails_each_bug() {
    for bug in ["lost-event", "doubled-event", "reordered-events", "read-keeps-age"] {
        let mut tests = Command::new(std::env::current_exe().unwrap());
        let output = Output::from(tests.arg("::story::").env("CACHE_VARIANT", bug).output().unwrap());
        assert!(output.code == 101 && output.stdout.contains("expected"), "{bug}: {output:?}");
    }
}

#[test]
fn csharp_honours_its_switches() {
    let folder = shop();
    let switches = [
        "GeneratedTestClass=Checks",
        "GeneratedTestFile=My Checks.cs",
        "TestClassBase=Mine.Base",
        "TestClassAttribute=",
        "TestMethodAttribute=Fact, Trait(\"a\", \"b\")",
        "TestCaseName=T_Visits",
    ];
    generate(&folder, &switches.map(|switch| ["--switch", switch]).concat());
    let text = folder.read("out/tests/My Checks.cs");
    for part in [
        "namespace Shop.Tests",
        "\n\n    public partial class Checks : Mine.Base",
        "[Fact, Trait(\"a\", \"b\")]\n        public void T_Visits()",
        "UnitTesting.TestInitialize]",
        "ITillInstance.PayByCard(Shop.Extras.Bag | Shop.Extras.Receipt)",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn only_the_named_probes_are_logged() {
    let model = "using Microsoft.Modeling; static class Lamp {
        static bool isOn;
        [Rule] static void Toggle() { isOn = !isOn; }
        [Probe] static bool IsOn => isOn;
        [Probe] static bool IsOff => !isOn;
    }";
    let script = r#"config A { action abstract static void S.Toggle(); switch LogProbes = "IsOn"; }
        machine M() : A { construct model program from A }"#;
    let folder = Folder::with(&[("Model.cs", model), ("Config.cord", script)]);
    for (language, file) in [("csharp", "M.cs"), ("python", "test_m.py"), ("rust", "m.rs")] {
        generate(&folder, &["--lang", language, "--out=out"]);
        let text = folder.read(&format!("out/{file}"));
        let logged = Vec::from_iter(text.split('"').filter(|part| part.starts_with("probe ")));
        assert_eq!(logged, ["False", "True", "False"].map(|value| format!("probe Lamp.IsOn = {value}")));
    }
}

#[test]
fn a_skeleton_neither_meets_its_suite_nor_breaks_its_model() {
    let folder = Folder::with(&[]);
    assert_eq!(mvm(&folder, &["init"]).code, 0);
    generate(&folder, &["--adapter"]);
    assert!(folder.read("TestSuite/Mailbox.Adapter.cs").contains("public static bool Post(string letter)"));

    let folder = shop();
    generate(&folder, &["--adapter"]);
    assert!(folder.read("out/tests/ModelingCollections.cs").contains("class Sequence<T>"));
    generate(&folder, &[]);
}

#[test]
fn regenerating_changes_nothing_and_spares_what_a_person_wrote() {
    let folder = shop();
    let json = ["--lang=json", "--out=."];
    generate(&folder, &json);
    let first = folder.read("Visits.json");
    generate(&folder, &[&json[..], &["--threads=1", "--engine=jit"]].concat());
    assert_eq!(folder.read("Visits.json"), first);

    let suite: Json = serde_json::from_str(&first).unwrap();
    let start = &suite["states"][suite["tests"][0]["start"].as_u64().unwrap() as usize];
    assert_eq!(suite["mvm_suite"], 1);
    assert_eq!(start["steps"][0]["args"], json!([{"$set": ["a \"nut\"", "tea"]}]));

    folder.write("Visits.json", "mine");
    assert_eq!(mvm(&folder, &[&["generate", "."], &json[..]].concat()).code, 2);
    assert_eq!(folder.read("Visits.json"), "mine");
}

#[test]
fn a_case_keeps_its_hash_code_when_other_cases_come() {
    let codes = |body: &str| {
        let script = format!(
            r#"config A {{
                action abstract static void S.Press(int key);
                switch TestCaseName = "T$TestCaseHashCode$";
                switch TestMethodAttribute = "Fact, Id(\"$testcasehashcode$\")";
            }}
            machine M() : A {{ {body} }}"#
        );
        let folder = Folder::with(&[("Config.cord", &script)]);
        let output = mvm(&folder, &["generate", ".", "--out=."]);
        assert_eq!((output.code, output.stderr.as_str()), (0, ""));
        let text = folder.read("M.cs");
        let codes = text.split("[Fact, Id(\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned());
        let codes = BTreeSet::from_iter(codes);
        assert!(codes.iter().all(|code| text.contains(&format!("void T{code}()"))), "{text}");
        codes
    };
    let (before, after) = (codes("Press(2) | Press(3)"), codes("(Press(1); Press(1)) | Press(3) | Press(2)"));
    assert_eq!((before.len(), after.len()), (2, 3));
    assert!(before.is_subset(&after));
}
