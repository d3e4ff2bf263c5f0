//! The reader of `.seexpl` packages, and the writers on what it has read.
//!
//! An input is a package, or else its parts as text: each a name, a line end, XML and a form feed.

use std::io::{Cursor, Read, Write};

use mvm::export::{self, Format, read_seexpl};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::{Dice, Outcome, Target, mutate};
use crate::{Folder, ok};

pub const TARGET: Target = Target { name: "seexpl", seeds, mutate, check };

const STORED: &[u8] = include_bytes!("../../suite/exports/door-v1.seexpl");
const ZIP_MAGIC: &[u8] = b"PK";
const WORDS: &str = "NR OR Object Struct Type Value State S0 S1 S99 None Accepting Error Call Return Event \
    PreConstraintCheck true false 0 1 2 7 4294967295 &#0; &#x10FFFF; &lt; &x; <![CDATA[ ]]> <!-- <Nodes> </Nodes>";

fn seeds() -> Vec<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(STORED)).unwrap();
    let mut parts = Vec::new();
    for index in 0..zip.len() {
        let mut part = zip.by_index(index).unwrap();
        parts.extend([part.name_raw(), b"\n"].concat());
        part.read_to_end(&mut parts).unwrap();
        parts.push(0xc);
    }
    vec![STORED.to_vec(), parts]
}

fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    if input.starts_with(ZIP_MAGIC) { mutate::bytes(input, dice) } else { mutate::text(input, WORDS, dice) }
}

fn packed(parts: &str) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, xml) in parts.split('\u{c}').filter_map(|part| part.split_once('\n')) {
        if zip.start_file(name, options).is_ok() {
            zip.write_all(xml.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

fn check(input: &[u8]) -> Outcome {
    let folder = Folder::with(&[]);
    match input.starts_with(ZIP_MAGIC) {
        true => folder.write("in.seexpl", input),
        false => folder.write("in.seexpl", packed(&String::from_utf8_lossy(input))),
    }
    match read_seexpl(&folder.path().join("in.seexpl"), 1 << 20) {
        Ok(exploration) => {
            let extensions = ["seexpl", "json", "dot", "svg", "html", "mmd", "aut"];
            let path = folder.path().join("out").with_extension(extensions[input.len() % extensions.len()]);
            ok(export::write(&exploration, ok(Format::of(&path)), &path));
            Outcome::Used
        }
        Err(error) => {
            assert!(error.to_string().starts_with("cannot read"), "{error}");
            Outcome::Refused
        }
    }
}
