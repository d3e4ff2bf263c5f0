//! `mvm init`, `mvm test` and `mvm replay`, as a user meets them.

use mvm_tests::{Folder, repository};

use super::PYTHON;
use crate::cli::mvm;

fn starter() -> Folder {
    let folder = Folder::with(&[]);
    assert_eq!(mvm(&folder, &["init"]).code, 0);
    folder
}

#[test]
fn the_starter_passes_at_once_and_is_never_written_over() {
    let folder = starter();
    for way in ["--re-explore", "--on-the-fly"] {
        let output = mvm(&folder, &["test", ".", way, "--json", "--", PYTHON, "adapter.py"]);
        assert_eq!((output.code, output.stderr.as_str()), (0, ""), "{output:?}");
        let coverage = &output.json()["coverage"];
        assert_eq!(coverage["steps_covered"], coverage["steps"]);
        assert_eq!(coverage["covered_requirements"].as_array().unwrap().len(), 2);
    }
    folder.write("Model.cs", "// mine");
    assert_eq!(mvm(&folder, &["init"]).code, 2);
    assert_eq!(folder.read("Model.cs"), "// mine");
}

#[test]
fn a_failure_says_what_went_wrong_and_can_be_replayed() {
    let folder = starter();
    let flaw = r#"print("<taking> & \x01", len(self.letters)) or self.letters.pop()"#;
    folder.write("it's.py", folder.read("adapter.py").replace("self.letters.popleft()", flaw));
    let options = ["--junit=out/junit.xml", "--view=out/run.html", "--switch", "ReRuns=2"];
    let output = mvm(&folder, &[&["test", "."], &options[..], &["--", PYTHON, "it's.py"]].concat());
    assert_eq!(output.code, 1, "{output:?}");
    for part in [
        "3. event Full()",
        "4. call Collect()",
        "expected:     return Collect/",
        "observed:     return Collect/",
        "Model.cs:",
        "requirements: The oldest letter comes first",
        "| <taking> &",
    ] {
        assert!(output.stdout.contains(part), "{part} is not in {}", output.stdout);
    }
    let junit = folder.read("out/junit.xml");
    assert!(junit.contains("<failure") && junit.contains("&lt;taking&gt; &amp;") && !junit.contains('\x01'));
    assert!(folder.read("out/run.html").contains("the model does not allow"));

    let command = output.stdout.lines().find_map(|line| line.trim().strip_prefix("replay:"));
    let words: Vec<&str> = command.unwrap().split_whitespace().collect();
    assert_eq!(words[..5], ["mvm", "replay", ".", "-m", "Mailbox"]);
    assert_eq!(words[6..8], ["--switch", "ReRuns=2"]);
    let replay = |adapter: &[&str]| mvm(&folder, &[&words[1..6], adapter].concat());
    assert_eq!(replay(&["--", PYTHON, "it's.py"]).code, 1);
    assert_eq!(replay(&["--", PYTHON, "adapter.py"]).code, 0);
    assert!(replay(&[]).stdout.contains(":8: step 4 is illegal"), "{:?}", replay(&[]));
}

fn check_log(log: impl AsRef<[u8]>) -> crate::cli::Output {
    let folder = Folder::with(&[]);
    folder.write("log.jsonl", log);
    let shop = repository().join("tests/suite/testing/fixtures/shop");
    mvm(&folder, &["replay", shop.to_str().unwrap(), "log.jsonl"])
}

/// A trace of version 1, which every later release must read.
const TRACE: &str = include_str!("fixtures/shop/trace.jsonl");

#[test]
fn a_stored_trace_is_legal_however_it_was_saved() {
    assert_eq!(check_log(TRACE).stdout, "Visits allows log.jsonl: 8 steps\n");
    let windows = format!("\u{feff}{}", TRACE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!((check_log(windows).code, check_log(utf16).code), (0, 0));
}

#[test]
fn a_long_wrong_member_is_cut_in_the_message() {
    let output = check_log(format!(r#"{{"error": "{}"}}"#, "x".repeat(5000)));
    assert!(output.code == 2 && output.stderr.len() < 500, "{output:?}");
}

#[test]
fn replay_names_the_first_illegal_step() {
    let served = r#"{"method":"event","params":{"action":"ITill.Served","args":[41]}}"#;
    for (right, wrong, code, message) in [
        ("[41]}", "[42]}", 1, "log.jsonl:14: step 8 is illegal: an event came"),
        ("\"Card\"", "\"Cash\"", 1, "log.jsonl:12: step 7 is illegal: the model does not allow this call"),
        ("[15]", "[16]", 1, "log.jsonl:8: step 3 is illegal: the call returned"),
        (served, "", 1, "log.jsonl:15: step 7 is illegal: an event that the model requires"),
        ("{\"result\":{}}", "oops", 2, "log.jsonl:10: this line is not JSON"),
        ("trace\":1", "trace\":2", 2, "log.jsonl:1: trace version 2 needs a newer mvm"),
    ] {
        let output = check_log(TRACE.replace(right, wrong));
        assert_eq!(output.code, code, "{output:?}");
        assert!(output.stdout.contains(message) || output.stderr.contains(message), "{output:?}");
    }
}
