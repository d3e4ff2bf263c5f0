//! Opens the viewer's page in headless Chromium, where `viewer.js` plays the user.

use std::process::Command;

use mvm::explore::Exploration;
use mvm::export::{Overlay, write_page};
use mvm::transform::{TestOptions, test_cases};

use super::samples::*;

/// Runs the function `scenario` of `viewer.js`. `CHROMIUM` may name the browser.
fn drive(exploration: &Exploration, overlay: Option<&Overlay>, scenario: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    write_page(exploration, overlay, &path).unwrap();
    let script = include_str!("viewer.js");
    let page = std::fs::read_to_string(&path).unwrap();
    assert!(!page.contains("src=\"") && !page.contains("href=\"http"), "the page needs a network");
    let test = format!("<script type=\"module\">{script}\nplay({scenario});</script>");
    std::fs::write(&path, page + &test).unwrap();

    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&path.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    if let Some(result) = output_of(browser.args(["--window-size=1300,800", "--dump-dom"]).arg(&path)) {
        let start: String = result.chars().take(2000).collect();
        assert!(result.contains("<body>passed"), "{start}");
    }
}

#[test]
fn a_small_graph_can_be_inspected_searched_filtered_and_walked() {
    let rules = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&rules, "static bool Open(int key)\n{\n    return key < 2;\n}\nint other;\n").unwrap();
    drive(&door(Some(rules.path())), None, "smallGraph");
}

#[test]
fn a_large_graph_opens_at_its_initial_state_and_expands() {
    drive(&explored(tree(100_000)), None, "largeGraph");
}

#[test]
fn a_suite_is_shown_a_test_at_a_time() {
    let suite = test_cases(&tree(7), &TestOptions::default()).unwrap().graph;
    drive(&explored(suite), None, "testSuite");
}

#[test]
fn a_test_run_is_laid_over_the_graph() {
    let overlay = Overlay {
        covered: vec![0, 1, 2, 4],
        failing_trace: vec![0, 1, 4],
        message: Some("expected Wore".to_owned()),
    };
    drive(&door(None), Some(&overlay), "testRun");
}
