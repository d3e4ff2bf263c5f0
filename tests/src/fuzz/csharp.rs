//! C#, from text to a result, on which the tiers must agree.
//!
//! An input is a file. Its first line is a comment with the expression to evaluate.

use std::path::Path;
use std::sync::LazyLock;

use mvm::{Engine, Error};

use super::{Outcome, Target, entries, frugal, mutate, read, refused};

pub const TARGET: Target =
    Target { name: "csharp", seeds, mutate: |input, dice| mutate::text(input, WORDS, dice), check };

pub const WORDS: &str = "abstract as base bool break byte case catch char checked class const continue \
    decimal default delegate double dynamic enum event explicit false finally float foreach goto implicit in \
    int interface is long nameof new null object operator out override params partial readonly record ref \
    return sbyte static string struct switch this throw true typeof uint ulong using var virtual void when \
    where with yield _ 0 1 64 1.5 1m 1u 2147483647 9223372036854775807 1e308 ? ?? ??= ?. => == != <= << >> \
    >>> && || ++ += .. ^ ~ ! [] [,] () {} <T> <int> <> $\"{ \"\"\" @ /* // \n#if\tA\n \n#else\n \n#endif\n \
    Array DateTime Enum Exception Func<int> IEnumerable<int> List<int> Nullable<int> Object T ValueType";

/// How a case of the comparison with .NET starts.
const CASE: &str = "    public static string ";

static HELPERS: LazyLock<String> = LazyLock::new(|| read("tests/dotnet/cases/Check.cs"));

fn seeds() -> Vec<Vec<u8>> {
    let wrong = entries("tests/suite/csharp/errors").into_iter();
    let wrong = wrong.map(|path| format!("//Test.Run()\n{}", read(path)));
    let files = entries("tests/dotnet/cases").into_iter();
    let files = files.filter(|path| path.with_extension("expected") == *path);
    let right = files.flat_map(|path| cases(&path.with_extension("cs")));
    right.chain(wrong).map(String::into_bytes).collect()
}

/// Each case of a file without the others, so that a mutation tends to hit code that runs.
fn cases(path: &Path) -> Vec<String> {
    let (source, class) = (read(path), path.file_stem().unwrap_or_default().display());
    let alone = |name: &str| {
        let (mut is_kept, mut follows_blank) = (true, false);
        let lines = source.split_inclusive('\n').filter(|line| {
            let is_indented_once = line.strip_prefix("    ").is_some_and(|rest| !rest.starts_with(' '));
            if let Some(case) = line.strip_prefix(CASE) {
                is_kept = case.split('(').next() == Some(name);
            } else if (follows_blank && is_indented_once) || line.starts_with('}') {
                is_kept = true;
            }
            follows_blank = *line == "\n";
            is_kept
        });
        format!("//{class}.{name}()\n{}", lines.collect::<String>())
    };
    source.lines().filter_map(|line| line.strip_prefix(CASE)?.split('(').next()).map(alone).collect()
}

fn check(input: &[u8]) -> Outcome {
    let source = String::from_utf8_lossy(input);
    let expression = source.lines().next().unwrap_or_default().trim_start_matches('/');
    let eval = |engine| {
        let builder = frugal().engine(engine).text("Check.cs", &*HELPERS).text("Model.cs", &*source);
        builder.build()?.eval(expression)
    };
    let interpreted = match eval(Engine::Interp) {
        Ok(text) => text,
        Err(error) => return refused(error),
    };
    // Compiling takes much longer than all the rest.
    if input.len().is_multiple_of(16) {
        match eval(Engine::Jit) {
            Err(Error::Limit(_)) => {}
            compiled => assert_eq!(crate::ok(compiled), interpreted),
        }
    }
    Outcome::Used
}
