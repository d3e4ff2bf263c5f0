//! Adapter processes that hang, die, flood or break the protocol.

use mvm_tests::Folder;

use super::PYTHON;
use crate::cli::{Output, command};

const BELL: &str = "config A {
        action abstract static void S.Press();
        action abstract event static void S.Ring(int n);
        switch QuiescenceTimeout = 600000;
    }
    machine M() : A { Press; Ring(1) }";

fn bell() -> Folder {
    Folder::with(&[("Bell.cord", BELL), ("unruly.py", include_str!("fixtures/unruly.py"))])
}

fn test(folder: &Folder, options: &[&str], habit: &str) -> std::process::Command {
    let adapter = ["--", PYTHON, "-S", "unruly.py", habit, "pids"];
    command(folder, &[&["test", ".", "--shrink-time=0"], options, &adapter].concat())
}

#[track_caller]
fn check(habit: &str, options: &[&str], code: i32, words: &[&str]) {
    let folder = bell();
    let output = Output::from(test(&folder, options, habit).output().unwrap());
    assert_eq!(output.code, code, "{output:?}");
    for word in words {
        assert!(output.stdout.contains(word) || output.stderr.contains(word), "{word}: {output:?}");
    }
    assert_all_ended(&folder);
}

/// The adapter and the helper that it started are gone, or only wait to be reaped.
fn assert_all_ended(folder: &Folder) {
    for pid in folder.read("pids").split_whitespace() {
        let is_gone = |_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            let status = std::fs::read_to_string(format!("/proc/{pid}/status"));
            status.ok().is_none_or(|status| status.contains("zombie"))
        };
        assert!((0..2_000).any(is_gone), "process {pid} is still running");
    }
}

#[test]
fn a_well_behaved_adapter_passes_and_events_before_reset_are_discarded() {
    check("none", &[], 0, &["M: passed", "covered 2 of 2 steps"]);
    check("windows", &[], 0, &["passed"]);
    check("noisy", &[], 0, &["passed"]);
}

#[test]
fn a_hang_fails_within_the_time_limit() {
    check("hangs", &["--reply-timeout=2s"], 1, &["did not answer `call` within 2s"]);
    check("floods-idle", &["--reply-timeout=2s"], 1, &["did not answer `call`"]);
}

#[test]
fn a_crash_fails_with_its_status_and_last_words() {
    check("dies", &[], 1, &["the adapter ended", "7", "| last words"]);
}

#[test]
fn a_breach_of_the_protocol_gives_no_verdict() {
    check("babbles", &[], 3, &["a line that is not JSON: hello, world"]);
    check("wrong-id", &[], 3, &["answers no open request"]);
    check("newer", &[], 3, &["must answer `initialize`"]);
    check("floods", &["--max-message=10K"], 3, &["floods"]);
    check("never-ends-a-line", &[], 3, &["--max-message"]);
}

#[test]
fn idle_spares_the_wait_only_when_it_speaks_of_the_last_call() {
    check("early-idle", &[], 1, &["did not come"]);
    check("late-idle", &[], 0, &["passed"]);
}

#[test]
fn a_command_that_does_not_exist_gives_no_verdict() {
    let output = crate::cli::mvm(&bell(), &["test", ".", "--", "./no-such-adapter"]);
    assert_eq!(output.code, 3);
    assert!(output.stderr.contains("cannot start the adapter `./no-such-adapter`"));
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_adapter_too() {
    let folder = bell();
    let mut mvm = test(&folder, &[], "hangs").stderr(std::process::Stdio::null()).spawn().unwrap();
    while !std::fs::read_to_string(folder.path().join("pids")).is_ok_and(|it| it.ends_with('\n')) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let signal = format!("kill -TERM {}", mvm.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(mvm.wait().unwrap().code(), Some(3));
    assert_all_ended(&folder);
}
