//! Adapter processes that hang, die, flood or break the protocol.

use std::process::Command;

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

fn test(folder: &Folder, options: &[&str], habit: &str) -> Command {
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

/// One that only waits to be reaped is not running.
fn is_running(pid: &str) -> bool {
    let listing =
        |line: &[&str]| Output::from(Command::new(line[0]).args(&line[1..]).output().unwrap()).stdout;
    if cfg!(windows) {
        let probe = "import _winapi as w, sys; print(w.WaitForSingleObject(w.OpenProcess(w.SYNCHRONIZE, 0, int(sys.argv[1])), 0) == w.WAIT_TIMEOUT)";
        listing(&[PYTHON, "-S", "-c", probe, pid]).trim() == "True"
    } else if cfg!(target_os = "linux") {
        std::fs::read_to_string(format!("/proc/{pid}/status")).is_ok_and(|status| !status.contains("zombie"))
    } else {
        listing(&["ps", "-o", "state=", "-p", pid]).trim().starts_with(|state| state != 'Z')
    }
}

/// The adapter and the helper that it started are gone.
fn assert_all_ended(folder: &Folder) {
    for pid in folder.read("pids").split_whitespace() {
        let is_gone = |_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            !is_running(pid)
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

#[cfg(windows)]
#[test]
fn a_batch_file_on_the_path_starts_by_its_bare_name() {
    let folder = bell();
    folder.write("tools/ring.cmd", "@python -S unruly.py %1 pids\r\n");
    let path = format!("{};{}", folder.path().join("tools").display(), std::env::var("PATH").unwrap());
    let mut mvm = command(&folder, &["test", ".", "--", "ring", "none"]);
    let output = Output::from(mvm.env("PATH", path).output().unwrap());
    assert_eq!(output.code, 0, "{output:?}");
    assert_all_ended(&folder);
}

#[cfg(unix)]
mod signals {
    use std::process::{Child, Stdio};
    use std::time::Duration;

    use super::*;

    fn await_adapter(folder: &Folder) {
        while !std::fs::read_to_string(folder.path().join("pids")).is_ok_and(|it| it.ends_with('\n')) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Leaves the signal time to arrive, since two that wait count as one.
    fn send(signal: &str, mvm: &Child) {
        let line = format!("kill -{signal} {}", mvm.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
        std::thread::sleep(Duration::from_millis(200));
    }

    #[test]
    fn a_signal_ends_the_adapter_too() {
        let folder = bell();
        let mut mvm = test(&folder, &[], "hangs").stderr(Stdio::null()).spawn().unwrap();
        await_adapter(&folder);
        send("TERM", &mvm);
        assert_eq!(mvm.wait().unwrap().code(), Some(3));
        assert_all_ended(&folder);
    }

    #[test]
    fn a_second_signal_ends_an_adapter_that_lingers() {
        let folder = bell();
        let mut mvm = test(&folder, &[], "lingers").stdout(Stdio::null()).spawn().unwrap();
        while !folder.path().join("lingering").exists() {
            std::thread::sleep(Duration::from_millis(10));
        }
        send("INT", &mvm);
        send("INT", &mvm);
        mvm.wait().unwrap();
        assert_all_ended(&folder);
    }

    #[test]
    fn a_run_under_nohup_outlives_a_hang_up() {
        let folder = bell();
        let plain = test(&folder, &[], "awaits-go");
        let mut nohup = Command::new("nohup");
        nohup.arg(plain.get_program()).args(plain.get_args()).current_dir(folder.path());
        let mut mvm = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        await_adapter(&folder);
        send("HUP", &mvm);
        folder.write("go", "");
        assert_eq!(mvm.wait().unwrap().code(), Some(0));
    }
}
