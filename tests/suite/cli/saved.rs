//! Saved results are used exactly when nothing has changed, and can do no harm.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use mvm_tests::Folder;

use super::{command, project, run};

/// The states of `Dial`, and whether the result was a saved one.
#[track_caller]
fn dial(folder: &Folder, options: &str) -> (u64, bool) {
    let result = run(folder, format!("run . -m Dial --json {options}").trim_end()).json();
    (result["states"].as_u64().unwrap(), result["cached"] == true)
}

#[test]
fn any_change_to_an_input_is_noticed() {
    let folder = project();
    assert_eq!(dial(&folder, ""), (4, false));
    assert_eq!(dial(&folder, "--threads 1 --engine interp"), (4, true));
    assert_eq!(dial(&folder, "--re-explore"), (4, false));
    assert_eq!(dial(&folder, "--switch PathDepthBound=2"), (3, false));
    folder.write("Model.cs", folder.read("Model.cs").replace("% 4", "% 5"));
    assert_eq!(dial(&folder, ""), (5, false));
    folder.write("deeper/More.cs", "class More { }");
    assert_eq!(dial(&folder, ""), (5, false));
    assert_eq!(dial(&folder, ""), (5, true));
}

#[test]
fn a_saved_graph_exports_as_a_fresh_one_does() {
    let folder = project();
    dial(&folder, "");
    assert_eq!(dial(&folder, "--out fresh.json"), (4, false));
    assert_eq!(dial(&folder, "--out saved.json"), (4, true));
    assert_eq!(folder.read("fresh.json"), folder.read("saved.json"));
}

#[test]
fn a_saved_error_still_fails_with_its_trace() {
    let folder = project();
    let [fresh, saved] = [(); 2].map(|()| run(&folder, "run . -m Fragile --json"));
    assert_eq!((saved.code, saved.json()["cached"].as_bool()), (1, Some(true)));
    assert_eq!(fresh.json()["error_states"], saved.json()["error_states"]);
}

#[test]
fn a_damaged_or_unwritable_store_costs_only_time() {
    let folder = project();
    dial(&folder, "");
    let mut bytes = fs::read(folder.path().join(".mvm/Dial.run")).unwrap();
    let count = bytes.windows(10).position(|part| part == b"\"states\":4").unwrap();
    bytes[count + 9] = b'9';
    for damaged in [&bytes[..], &bytes[..50], &[]] {
        folder.write(".mvm/Dial.run", damaged);
        assert_eq!(dial(&folder, ""), (4, false));
    }
    fs::remove_dir_all(folder.path().join(".mvm")).unwrap();
    folder.write(".mvm", "a file where the folder should be");
    assert_eq!([dial(&folder, ""), dial(&folder, "")], [(4, false); 2]);
}

#[test]
fn concurrent_runs_agree() {
    let folder = project();
    std::thread::scope(|scope| {
        for options in ["", "--re-explore", "", "--re-explore"] {
            scope.spawn(|| assert_eq!(dial(&folder, options).0, 4));
        }
    });
    assert_eq!(dial(&folder, ""), (4, true));
}

#[test]
fn a_run_that_read_the_clock_is_saved_only_under_now() {
    let folder = project();
    let clocked = "static int position = System.DateTime.Now.Year / 100000;";
    folder.write("Model.cs", folder.read("Model.cs").replace("static int position;", clocked));
    let saved = ["", "", "--now 2024-01-01", "--now 2024-01-01", "--now 2024-01-02"];
    assert_eq!(saved.map(|options| dial(&folder, options).1), [false, false, false, true, false]);
}

#[test]
fn watch_explores_again_after_each_save_and_outlives_errors() {
    let folder = project();
    let mut watching = command(&folder, &["run", ".", "-m", "Dial", "--json", "--watch"]);
    let mut child = watching.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    let source = folder.read("Model.cs");
    let first = results.next().unwrap().unwrap();
    folder.write("Model.cs", source.replace("% 4", "% four"));
    let complained = notes.any(|line| line.unwrap().contains("four"));
    folder.write("Model.cs", source.replace("% 4", "% 6"));
    let second = results.next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        first.contains("\"states\":4,") && complained && second.contains("\"states\":6,"),
        "{first}\n{second}"
    );
}
