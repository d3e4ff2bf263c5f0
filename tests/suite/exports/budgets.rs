//! Limits hold while a graph is written, as a file or as code, and while one is read.

use std::time::Duration;

use mvm::explore::{Exploration, Options};
use mvm::export::{self, DEFAULT_UNPACKED_LIMIT, Format};
use mvm::generate::{self, Language};
use mvm::graph::{Budget, Counts, Flags};
use mvm::{Error, Switches};
use mvm_tests::{Folder, ok};

use crate::suites::graphs::{graph_of, label};

fn chain() -> Exploration {
    let steps = (0..80_000).map(|id| (id, label("event Tick"), id + 1));
    Exploration { graph: Some(graph_of(&vec![Flags::ACCEPTING; 80_001], steps)), ..Exploration::default() }
}

fn out_of_time() -> Budget {
    Options::default().budget(Counts::default(), Some(Duration::ZERO))
}

fn out_of_memory() -> Budget {
    Options::default().with(|it| it.max_memory = Some(1)).budget(Counts::default(), None)
}

#[track_caller]
fn assert_stopped<T>(outcome: mvm::Result<T>, cause: &str) {
    match outcome.map(drop) {
        Err(Error::NoVerdict(why)) => assert!(why.ends_with(&format!("stopped by {cause}")), "{why}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_export_that_is_stopped_leaves_the_old_file() {
    let chain = chain();
    for extension in ["seexpl", "json", "dot", "html", "mmd", "aut"] {
        let name = format!("graph.{extension}");
        let folder = Folder::with(&[(&name, "old")]);
        let path = folder.path().join(&name);
        assert_stopped(
            export::write_within(&chain, ok(Format::of(&path)), &path, &out_of_time()),
            "ExplorationTimeout",
        );
        assert_eq!((folder.read(&name).as_str(), folder.path().read_dir().unwrap().count()), ("old", 1));
    }
}

#[test]
fn a_graph_that_fills_the_memory_can_be_written_but_not_read() {
    let folder = Folder::with(&[]);
    let path = folder.path().join("graph.seexpl");
    ok(export::write_within(&chain(), Format::Seexpl, &path, &out_of_memory()));
    assert_stopped(export::read_seexpl_within(&path, DEFAULT_UNPACKED_LIMIT, &out_of_memory()), "memory");
}

#[test]
fn generating_code_stops_at_each_limit() {
    let (cases, switches) = (chain().graph.unwrap(), Switches::default());
    for (budget, cause) in [(out_of_time(), "ExplorationTimeout"), (out_of_memory(), "memory")] {
        for language in [Language::Csharp, Language::Python, Language::Rust, Language::Json] {
            assert_stopped(generate::suite_within(&cases, &switches, language, &budget), cause);
        }
        assert_stopped(generate::dynamic_suite_within(&cases, &switches, &budget), cause);
    }
}
