//! A run that meets a limit ends with what it has, and without a verdict.

use super::{project, run};

#[test]
fn the_memory_limit_ends_a_run_that_is_then_not_saved() {
    let folder = project();
    let output = run(&folder, "check . -m Endless --max-memory 1M --json");
    let result = output.json();
    assert_eq!((output.code, result["stopped_by"].as_str()), (3, Some("memory")));
    assert!(result["states"].as_u64() > Some(0));
    assert!(!folder.path().join(".mvm/Endless.check").exists());
}

#[test]
fn an_endless_loop_and_a_huge_allocation_are_located_on_both_tiers() {
    let folder = project();
    let source = folder.read("Model.cs");
    for (body, option) in [
        ("while (true) left ^= 1;", "--max-step-work 100000"),
        ("for (string s = \"x\"; ; s += s) left = s.Length;", "--max-step-memory 1M"),
    ] {
        folder.write("Model.cs", source.replace("left++;", body));
        for engine in ["interp", "jit"] {
            let output = run(&folder, &format!("run . -m Endless {option} --engine {engine}"));
            assert_eq!(output.code, 3, "{output:?}");
            assert!(output.stderr.contains("Model.cs:11"), "{}", output.stderr);
        }
    }
}

#[test]
fn endless_recursion_is_an_error_state() {
    let folder = project();
    folder.write("Model.cs", folder.read("Model.cs").replace("left++;", "Left(); left++;"));
    let output = run(&folder, "run . -m Endless --json");
    let location = output.json()["error_states"][0]["location"].to_string();
    assert!(output.code == 1 && location.contains("Model.cs:11"), "{output:?}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_what_was_found() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let folder = project();
    let announcing = "if (++left == 1 && right == 0) System.Console.WriteLine(\"under way\");";
    folder.write("Model.cs", folder.read("Model.cs").replace("left++;", announcing));
    let mut checking = super::command(&folder, &["check", ".", "-m", "Endless", "--json"]);
    let mut child = checking.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|line| line.unwrap() == "under way"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = super::Output::from(child.wait_with_output().unwrap());
    assert_eq!((output.code, output.json()["stopped_by"].as_str()), (3, Some("interrupt")));
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_work_under_a_limit_on_address_space() {
    let script = r#"ulimit -v 400000 && exec "$0" run . --threads 32 --json"#;
    let (folder, mut shell) = (project(), std::process::Command::new("sh"));
    shell.args(["-c", script, env!("CARGO_BIN_EXE_mvm-under-test")]);
    let output = super::Output::from(shell.current_dir(folder.path()).output().unwrap());
    assert_eq!((output.code, output.stdout.lines().count()), (1, 4), "{output:?}");
}
