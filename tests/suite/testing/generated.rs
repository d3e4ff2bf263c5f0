//! Generated suites and skeletons. The C# ones need a .NET SDK, so `tests/generated/check.sh` runs them.

#[path = "../../../examples/cache/story.rs"]
mod story;

use std::fs;
use std::process::Command;

use mvm_tests::{Folder, repository};
use serde_json::{Value as Json, json};

use super::PYTHON;
use crate::cli::{Output, mvm};

fn shop() -> Folder {
    let folder = Folder::with(&[]);
    let source = repository().join("tests/suite/testing/fixtures/shop");
    for name in ["Config.cord", "Model.cs", "Shop.cs", "Types.cs"] {
        folder.write(name, fs::read(source.join(name)).unwrap());
    }
    folder
}

#[track_caller]
fn generate(folder: &Folder, options: &[&str]) {
    let output = mvm(folder, &[&["generate", "."], options].concat());
    assert_eq!(output.code, 0, "{output:?}");
}

#[test]
fn a_python_suite_passes_a_correct_system_and_fails_each_bug() {
    let has_pytest = Command::new(PYTHON)
        .args(["-c", "import pytest"])
        .output()
        .is_ok_and(|output| output.status.success());
    if !has_pytest && std::env::var_os("CI").is_none() {
        return eprintln!("skipped, because pytest is not installed");
    }
    let folder = shop();
    let pytest = |bug| {
        let mut command = Command::new(PYTHON);
        command.args(["-m", "pytest", "-q", "-p", "no:cacheprovider", "out/tests"]);
        command.env("SHOP_BUG", bug).env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
        Output::from(command.current_dir(folder.path()).output().unwrap())
    };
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
fn the_generated_files_of_the_examples_are_current() {
    let (folder, examples) = (Folder::with(&[]), repository().join("examples"));
    for (example, language, file) in [("cache", "rust", "story.rs"), ("jobs", "python", "mvm_adapter.py")] {
        let path = examples.join(example);
        let output = mvm(&folder, &["generate", path.to_str().unwrap(), "--lang", language, "--out=."]);
        assert_eq!(output.code, 0, "{output:?}");
        let stored = fs::read_to_string(path.join(file)).unwrap();
        assert!(folder.read(file) == stored, "generate examples/{example}/{file} again");
    }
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
