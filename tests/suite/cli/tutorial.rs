//! Follows the tutorial word for word: runs its `console` blocks, and applies its `diff` blocks.

use std::process::Command;

use mvm_tests::Folder;

use super::{Output, mvm};
use crate::testing::{PYTHON, has_pytest};

#[test]
fn the_tutorial_is_true() {
    let folder = Folder::with(&[]);
    let blocks = include_str!("../../../docs/tutorial.md").split("```").skip(1).step_by(2);
    for block in blocks {
        match block.replace("python3", PYTHON).split_once('\n').unwrap() {
            ("diff", diff) => apply(&folder, diff),
            ("console", text) => text.split("$ ").skip(1).for_each(|exchange| follow(&folder, exchange)),
            (kind, _) => panic!("a `{kind}` block cannot be followed"),
        }
    }
}

fn apply(folder: &Folder, diff: &str) {
    let (file, lines) = diff.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
    let without = |sign| {
        String::from_iter(lines.split_inclusive('\n').filter(|it| !it.starts_with(sign)).map(|it| &it[1..]))
    };
    let (text, old) = (folder.read(file), without('+'));
    assert_eq!(text.matches(&old).count(), 1, "{old}");
    folder.write(file, text.replace(&old, &without('-')));
}

/// Runs the first line, which must print the others. A line `...` stands for any lines.
fn follow(folder: &Folder, exchange: &str) {
    let (line, expected) = exchange.split_once('\n').unwrap();
    let words = Vec::from_iter(line.split(' '));
    let output = match words[0] {
        "mvm" => mvm(folder, &words[1..]),
        _ if !has_pytest() => return,
        program => {
            Output::from(Command::new(program).args(&words[1..]).current_dir(folder.path()).output().unwrap())
        }
    };
    let is_finding = expected.starts_with("error") || expected.starts_with("FAILED");
    assert_eq!(output.code, i32::from(is_finding), "{line}: {output:?}");
    assert!(fits(&comparable(expected), &comparable(&output.stdout)), "{line} printed\n{}", output.stdout);
}

/// The lines without their times, and with one kind of slash.
fn comparable(text: &str) -> Vec<String> {
    text.lines().map(|line| line.split(", complete (").next().unwrap().replace('\\', "/")).collect()
}

fn fits(expected: &[String], printed: &[String]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((gap, rest)) if gap == "..." => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}
