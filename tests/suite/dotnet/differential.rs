//! Runs the cases of `tests/dotnet/cases` on both tiers, against the results that .NET gave.

use std::fs;
use std::path::PathBuf;

use mvm::{Engine, Model};
use mvm_tests::{ok, repository};

fn cases() -> PathBuf {
    repository().join("tests/dotnet/cases")
}

fn check(class: &str) {
    let read = |name: String| fs::read_to_string(cases().join(&name)).expect(&name);
    let (source, expected) = (read(format!("{class}.cs")), read(format!("{class}.expected")));
    let expected: Vec<_> = expected.lines().filter_map(|line| line.split_once(" = ")).collect();
    let declared = source.matches("\n    public static string ").count();
    assert_eq!(expected.len(), declared, "run tests/dotnet/regenerate.py");

    // One program for the whole class keeps the test quick.
    let calls: Vec<_> = expected.iter().map(|(case, _)| format!("{class}.{case}()")).collect();
    let all = format!("string.Join(\"\\n\", {})", calls.join(", "));
    let mut failures = Vec::new();
    for engine in [Engine::Interp, Engine::Jit] {
        let builder = Model::builder().engine(engine).text("Check.cs", read("Check.cs".into()));
        let results = ok(ok(builder.text(format!("{class}.cs"), &source).build()).eval(&all));
        assert_eq!(results.split('\n').count(), expected.len());
        for ((case, wanted), got) in expected.iter().zip(results.split('\n')) {
            if got != *wanted {
                failures.push(format!("{class}.{case} on {engine:?}\n.NET: {wanted}\n mvm: {got}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

macro_rules! classes {
    ($($test:ident $class:ident,)*) => {
        const CLASSES: &[&str] = &[$(stringify!($class)),*];
        $(
            #[test]
            fn $test() {
                check(stringify!($class));
            }
        )*
    };
}

classes! {
    arithmetic Arithmetic,
    arrays Arrays,
    binding Binding,
    classes Classes,
    closures Closures,
    collections Collections,
    corners Corners,
    enums Enums,
    exceptions Exceptions,
    framework Framework,
    generics Generics,
    modern Modern,
    numbers Numbers,
    overloads Overloads,
    queries Queries,
    statements Statements,
    strings Strings,
    structs Structs,
    times Times,
}

#[test]
fn every_file_of_cases_has_a_test() {
    for entry in fs::read_dir(cases()).unwrap() {
        let path = entry.unwrap().path();
        let class = path.file_stem().unwrap().to_str().unwrap();
        assert!(class == "Check" || CLASSES.contains(&class), "{class} is not run");
    }
}
