//! Reading `.seexpl` packages: our own, ones laid out as Spec Explorer does, and broken ones.

use std::io::{Cursor, Read, Write};

use mvm::explore::{Exploration, Stop};
use mvm::export::{DEFAULT_UNPACKED_LIMIT, read_seexpl};
use mvm::graph::{Flags, Node};
use zip::write::SimpleFileOptions;

use super::samples::*;

/// `door` as the first release wrote it.
const STORED: &[u8] = include_bytes!("door-v1.seexpl");

type Parts = Vec<(String, Vec<u8>)>;

fn parts() -> Parts {
    let mut zip = zip::ZipArchive::new(Cursor::new(STORED)).unwrap();
    let part = |index| {
        let (mut file, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(file.name_raw().to_vec()).unwrap(), bytes)
    };
    (0..6).map(part).collect()
}

fn packed(parts: &Parts) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(bytes: &[u8], limit: u64) -> Result<Exploration, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    read_seexpl(file.path(), limit).map_err(|error| error.to_string())
}

fn read_edited(part: &str, edit: impl Fn(&str) -> String) -> Result<Exploration, String> {
    let mut parts = parts();
    let (_, bytes) = parts.iter_mut().find(|(name, _)| name == part).unwrap();
    *bytes = edit(str::from_utf8(bytes).unwrap()).into_bytes();
    read(&packed(&parts), DEFAULT_UNPACKED_LIMIT)
}

/// The first field of S0, where `nodes` and `objects` are the tables and the last node is S0's.
fn first_field(nodes: &[String], objects: &str) -> Node {
    let (root, nodes) = (nodes.len() - 1, nodes.concat());
    let contents = |_: &str| {
        format!(
            "\u{feff}<StateContents><SharedEntities><SharedValues><SharedValues>Doors.Model</SharedValues>\
             <SharedValues>next</SharedValues></SharedValues><SharedNodes>{nodes}</SharedNodes>\
             <SharedObjects>{objects}</SharedObjects></SharedEntities><States><State Label=\"S0\">\
             <Content Kind=\"NR\" Value=\"{root}\" /></State></States></StateContents>"
        )
    };
    let graph = read_edited("StateContents.xml", contents).unwrap().graph.unwrap();
    Node::clone(&graph.state(0).details.as_ref().unwrap().contents[0])
}

fn parent(attributes: &str, children: &str) -> String {
    format!("<Node {attributes}><Nodes>{children}</Nodes></Node>")
}

fn size(node: &Node) -> usize {
    1 + node.children.iter().map(|child| size(child)).sum::<usize>()
}

#[test]
fn a_written_package_and_the_stored_one_read_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let written = std::fs::read(export(&door(None), folder.path(), "seexpl")).unwrap();
    for bytes in [&written, STORED] {
        let found = read(bytes, DEFAULT_UNPACKED_LIMIT).unwrap();
        assert_eq!(found.graph, door(None).graph);
        assert_eq!((found.stopped_by, found.error_count), (vec![Stop::StateBound], 1));
    }
}

#[test]
fn a_graph_without_an_initial_state_can_be_written_in_every_format() {
    let found = read_edited("Door.xml", |xml| xml.replace("InitialState", "Other")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for extension in ["seexpl", "json", "dot", "svg", "html", "mmd", "aut"] {
        assert!(export(&found, folder.path(), extension).is_file());
    }
}

#[test]
fn states_sorted_as_text_keep_their_numbers() {
    let more = (7..12).rev().map(|id| format!("<State Label=\"S{id}\" Flags=\"None\" />"));
    let more = more.collect::<String>().replace("S10\" Flags=\"None", "S10\" Flags=\"Accepting");
    let found =
        read_edited("Door.xml", |xml| xml.replace("</InitialState>", &format!("</InitialState>{more}")));
    assert_eq!(found.unwrap().graph.unwrap().flags(10), Flags::ACCEPTING);
}

#[test]
fn an_object_that_holds_itself_is_shown_once() {
    let link = "<Node Kind=\"OR\" Name=\"1\" Value=\"0\" />";
    let class = parent("Kind=\"Type\" Name=\"0\"", link);
    let state = parent("Kind=\"State\"", "<Node Kind=\"NR\" Value=\"0\" />");
    let field = first_field(&[class, state], &parent("Kind=\"Object\"", link));
    assert_eq!((&*field.name, size(&field)), ("Model.next", 2));
}

#[test]
fn references_cannot_make_an_endless_tree() {
    for copies in [1, 2] {
        let before = |id| format!("<Node Kind=\"NR\" Value=\"{id}\" />").repeat(copies);
        let chain = (0..20_000).map(|id| parent("Kind=\"Struct\"", &before(id)));
        let nodes: Vec<_> = [parent("Kind=\"Value\"", "")].into_iter().chain(chain).collect();
        assert!(size(&first_field(&nodes, "")) <= 1_000_000);
    }
}

#[test]
fn what_is_wrong_is_named() {
    let replaced = |old, new| read_edited("Door.xml", |xml| xml.replace(old, new));
    for (outcome, cause) in [
        (read(STORED, 1000), "the limit is 1000"),
        (read(b"not a zip", 1000), "as a .seexpl"),
        (replaced("Target=\"S6\"", "Target=\"S9\""), "S9 is used but not declared"),
        (replaced("FormatVersion=\"1\"", "FormatVersion=\"2\""), "a later release"),
        (replaced("</TransitionSystem>", ""), "Door.xml, byte"),
    ] {
        let message = outcome.unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
