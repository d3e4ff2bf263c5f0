//! The C# compiler's messages, its laziness and its limits. What programs mean is tested in `dotnet`.

mod diagnostics;
mod language;
mod limits;
mod linking;

use mvm::{Error, Model, Report};
use mvm_tests::ok;

/// What keeps `Test.Run()` from compiling or running.
#[track_caller]
fn refusal(source: &str) -> Report {
    match Model::from_texts([("Test.cs", source)]).and_then(|model| model.eval("Test.Run()")) {
        Err(Error::Model(report)) => report,
        other => panic!("expected the model to be refused, not {other:?}"),
    }
}

/// The messages of `refusal`.
#[track_caller]
fn messages(source: &str) -> Vec<String> {
    let report = refusal(source);
    report.diagnostics.iter().map(|diagnostic| diagnostic.message().to_owned()).collect()
}

#[track_caller]
fn result(source: &str) -> String {
    ok(ok(Model::from_texts([("Test.cs", source)])).eval("Test.Run()"))
}
