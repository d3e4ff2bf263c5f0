//! The `mvm` command, run as a process.

mod commands;
mod limits;
#[cfg(unix)]
mod outputs;
mod saved;
mod suite_limits;
mod tutorial;
mod verdicts;

use std::process::Command;

use mvm_tests::Folder;

/// What a finished command printed.
#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The one line of standard output.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not one JSON value: {self:?}"))
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// The command, set to run in `folder`.
pub fn command(folder: &Folder, args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mvm-under-test"));
    command.args(args).current_dir(folder.path());
    command
}

pub fn mvm(folder: &Folder, args: &[&str]) -> Output {
    command(folder, args).output().expect("mvm starts").into()
}

const DIAL: &str = "using Microsoft.Modeling;
static class Dial {
    static int position;
    [Rule] static int Turn(int by) {
        position = (position + by) % 4;
        return position;
    }
}
static class Counter {
    static long left, right;
    [Rule] static void Left() { left++; }
    [Rule] static void Right() { right++; }
}
static class Fragile {
    static int[] shelves = new int[2];
    static int next;
    [Rule] static void Left() {
        shelves[next++] = 1;
    }
}";

const SCRIPT: &str = r#"config Actions {
    action abstract static int Sut.Turn(int by) where by in {1, 2};
    action abstract static void Sut.Left();
    action abstract static void Sut.Right();
}
machine Dial() : Actions { construct model program from Actions where scope = "Dial" }
machine Endless() : Actions { construct model program from Actions where scope = "Counter" }
machine Fragile() : Actions { construct model program from Actions where scope = "Fragile" }
machine Stuck() : Actions { (Turn(1); Left) || Dial }
machine Part() : Actions where ForExploration = false { Left }"#;

/// A project with a machine for each kind of verdict.
fn project() -> Folder {
    Folder::with(&[("Model.cs", DIAL), ("Config.cord", SCRIPT)])
}

/// Runs a command line whose arguments hold no spaces.
fn run(folder: &Folder, line: &str) -> Output {
    mvm(folder, &line.split(' ').collect::<Vec<_>>())
}
