//! `mvm view`.

use mvm_tests::{Folder, repository};

use super::samples::{door, export};
use crate::cli::{command, mvm};

fn folder_with_recording() -> Folder {
    let folder = Folder::with(&[]);
    export(&door(None), folder.path(), "seexpl");
    folder
}

#[test]
fn a_recording_converts_to_any_format_but_never_over_itself() {
    let folder = folder_with_recording();
    let convert = |out| mvm(&folder, &["view", "graph.seexpl", "--out", out]).code;
    assert_eq!((convert("new/door.dot"), convert("./graph.seexpl")), (0, 2));
    assert!(folder.read("new/door.dot").contains("Open(1)/True"));
}

#[test]
fn a_machine_gets_a_page_with_its_fields_and_rules() {
    let example = |name| std::fs::read_to_string(repository().join("examples/mutex").join(name)).unwrap();
    let folder =
        Folder::with(&[("Model.cs", &example("Model.cs")), ("Config.cord", &example("Config.cord"))]);
    let output = mvm(&folder, &["view", ".", "-m", "Careless", "--json"]);
    let page = folder.read(output.json()["file"].as_str().unwrap());
    assert!(page.contains("Workers.isTaken") && page.contains("static bool Take("));
    assert!(folder.path().join(".mvm/Careless.html").is_file());
}

#[test]
fn a_recording_past_the_limit_is_refused() {
    let output = mvm(&folder_with_recording(), &["view", "graph.seexpl", "--max-unpacked", "1K"]);
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("--max-unpacked"), "{output:?}");
}

#[test]
fn without_a_browser_the_page_is_named() {
    let folder = folder_with_recording();
    let mut view = command(&folder, &["view", "graph.seexpl"]);
    view.env("BROWSER", folder.path().join("none"));
    view.envs(["TMPDIR", "TMP"].map(|name| (name, folder.path())));
    let output = crate::cli::Output::from(view.output().unwrap());
    assert!(output.code == 0 && output.stderr.contains("no browser"), "{output:?}");
    assert!(folder.read(output.stdout.trim()).contains("<title>Door"));
}
