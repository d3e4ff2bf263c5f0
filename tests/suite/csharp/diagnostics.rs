//! Each file in `errors/` gives exactly the diagnostics that its `//~` comments state, and no other.

use super::refusal;

/// A comment holds the start of `message; help; help`, for a diagnostic on its line.
#[track_caller]
fn check(source: &str) {
    let report = refusal(source);
    let mut expected: Vec<(u32, &str)> = (1..)
        .zip(source.lines())
        .flat_map(|(number, line)| line.split("//~").skip(1).map(move |text| (number, text.trim())))
        .collect();
    let mut unexpected = Vec::new();
    for diagnostic in &report.diagnostics {
        let line = diagnostic.location(&report.sources).map_or(0, |location| location.line);
        let kind = if diagnostic.is_error() { "" } else { "warning: " };
        let text = [&[format!("{kind}{}", diagnostic.message())], diagnostic.help()].concat().join("; ");
        match expected.iter().position(|&(at, start)| at == line && text.starts_with(start)) {
            Some(position) => _ = expected.remove(position),
            None => unexpected.push((line, text)),
        }
    }
    assert!(
        expected.is_empty() && unexpected.is_empty(),
        "missing: {expected:#?}\nunexpected: {unexpected:#?}"
    );
}

macro_rules! fixtures {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check(include_str!(concat!("errors/", stringify!($name), ".cs")));
        }
    )*};
}

fixtures!(access calls cascades declarations flow names soundness types unsupported);

#[test]
fn an_error_shows_its_line_and_a_suggestion() {
    let report =
        refusal("class Test\n{\n    static int count;\n    public static int Run() => cuont + 1;\n}");
    let expected = "\
error: cannot find the name `cuont`
 --> Test.cs:4:32
  |
4 |     public static int Run() => cuont + 1;
  |                                ^^^^^
  |
  = help: did you mean `count`?";
    assert_eq!(report.to_string(), expected);
}
