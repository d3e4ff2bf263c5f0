//! The front end: C# and Cord syntax, projects, resolution, diagnostics and limits.

mod cord_errors;
mod limits;
mod msbuild;
mod projects;
mod resolution;
mod syntax;
mod unchecked;

use mvm::{Error, Model, Report};

/// Marks the place in a source where a diagnostic must point.
const MARK: char = '§';

/// All that loading and validating has to say.
fn report(csharp: &str, cord: &str) -> Report {
    match Model::from_texts([("Model.cs", csharp), ("Config.cord", cord)]) {
        Ok(model) => model.validate(),
        Err(Error::Model(report)) => report,
        Err(other) => panic!("{other}"),
    }
}

/// Checks that there is just one diagnostic, at the mark, and that its text holds `expected`,
/// which starts with `error` or `warning` if the kind matters.
#[track_caller]
fn assert_diagnostic(csharp: &str, cord: &str, expected: &str) {
    let (name, marked) = if csharp.contains(MARK) { ("Model.cs", csharp) } else { ("Config.cord", cord) };
    let before = marked.split(MARK).next().unwrap_or_default();
    let line = before.split('\n').count();
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let report = report(&csharp.replace(MARK, ""), &cord.replace(MARK, ""));
    let text = report.to_string();
    let is_right = report.diagnostics.len() == 1
        && text.contains(&format!("{name}:{line}:{column}\n"))
        && text.contains(expected)
        && report.has_errors() != expected.starts_with("warning");
    assert!(is_right, "expected `{expected}` in\n{marked}\nbut got\n{text}");
}
