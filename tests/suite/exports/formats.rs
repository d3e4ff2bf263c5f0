//! What each format holds, and that a model's text stays text in it.

use std::path::Path;
use std::process::Command;

use mvm::explore::Exploration;
use mvm::export::{self, Format};
use mvm::graph::Flags;
use mvm::transform::{TestOptions, test_cases};
use serde_json::{Value, json};

use super::samples::*;
use crate::suites::graphs::{graph_of, label};

fn text(exploration: &Exploration, extension: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::read_to_string(export(exploration, folder.path(), extension)).unwrap()
}

fn xml_texts(xml: &str, tag: &str) -> Vec<String> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(xml, options).unwrap();
    let elements = document.descendants().filter(|node| node.tag_name().name() == tag);
    elements.filter_map(|node| Some(node.text()?.to_owned())).collect()
}

#[test]
fn json_has_steps_and_state_contents() {
    let graph: Value = serde_json::from_str(&text(&door(None), "json")).unwrap();
    assert_eq!((&graph["version"], &graph["stopped_by"]), (&json!(1), &json!(["StateBound"])));
    assert_eq!(graph["states"][3]["error"]["message"], "the hinge broke");
    assert_eq!(graph["states"][2]["contents"][1]["children"][0]["value"], AWKWARD);
    assert_eq!(
        graph["steps"][0],
        json!({"source": 0, "target": 1, "kind": "call", "text": "call Open(1)", "arguments": [],
               "requirements": [{"id": "Door_R1", "assumed": false}]})
    );
}

#[test]
fn graphviz_draws_the_labels_as_they_are() {
    let folder = tempfile::tempdir().unwrap();
    let path = export(&door(None), folder.path(), "dot");
    let Some(drawing) = output_of(Command::new("dot").arg("-Tsvg").arg(path)) else {
        return;
    };
    let texts = xml_texts(&drawing, "text").join("\n");
    assert!(texts.contains(&format!("event Said({AWKWARD})")), "{texts}");
    assert!(texts.contains("Open(1)/True") && !texts.contains("S1"), "{texts}");
}

#[test]
fn svg_is_well_formed_and_holds_the_labels() {
    let drawing = text(&door(None), "svg");
    assert!(xml_texts(&drawing, "title").contains(&format!("event Said({AWKWARD})")));
    assert!(xml_texts(&drawing, "text").contains(&"event Closed(code) [code != 0]".to_owned()));
}

#[test]
fn svg_of_a_large_graph_says_that_it_is_a_part() {
    let title = &xml_texts(&text(&explored(tree(5000)), "svg"), "text")[0];
    assert!(title.contains("300 of 5000 states"), "{title}");
}

#[test]
fn a_partly_symbolic_value_shows_its_settled_fields() {
    let fields = [("Size", mvm::Value::Int(3)), ("Name", mvm::Value::Open("c.Name".into()))];
    let mut read = label("event Read(c)");
    read.arguments.push(mvm::Value::Struct {
        ty: "Config".into(),
        fields: fields.map(|(name, value)| (name.into(), value)).into(),
        text: Some("c".into()),
    });
    let graph = explored(graph_of(&[Flags::ACCEPTING], [(0, read, 0)]));
    assert!(text(&graph, "dot").contains("event Read(c) [c.Size == 3]"));
    assert!(text(&graph, "json").contains(r#""constraints":["c.Size == 3"]"#));
}

#[test]
fn mermaid_labels_hold_no_syntax() {
    let chart = text(&door(None), "mmd");
    assert!(chart.contains("S0 -->|\"Open(1)/True\"| S2"), "{chart}");
    let line = chart.lines().find(|line| line.contains("Said")).unwrap();
    let label = line.strip_prefix("  S2 -.->|\"").unwrap().strip_suffix("\"| S6").unwrap();
    assert!(!label.contains(['"', '<', '|', '`', '%', '&']), "{label}");
}

#[test]
fn aut_has_a_line_for_each_step_and_one_root() {
    let lines = text(&door(None), "aut");
    assert!(lines.starts_with("des (0, 7, 7)\n(0, \"call Open(1)\", 1)\n"), "{lines}");
    assert!(lines.lines().skip(1).all(|line| line.matches('"').count() == 2));
    assert_eq!(lines.lines().count(), 8);
    let suite = test_cases(&tree(3), &TestOptions::default()).unwrap().graph;
    assert!(text(&explored(suite), "aut").starts_with("des (0, 4, 5)\n(0, \"tau\", 1)\n"));
}

#[test]
fn an_unknown_extension_lists_the_known_ones() {
    assert_eq!(Format::of(Path::new("Graph.DOT")).unwrap(), Format::Dot);
    assert!(Format::of(Path::new("graph.png")).unwrap_err().to_string().contains(".seexpl, .json"));
}

#[test]
fn a_failed_export_names_its_file_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("taken.json");
    std::fs::create_dir(&path).unwrap();
    let error = export::write(&door(None), Format::Json, &path).unwrap_err();
    assert!(error.to_string().contains("taken.json"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
