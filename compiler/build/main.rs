//! Embeds the C# in `prelude/` and indexes it, so that a model parses only the files that it needs.
//!
//! The index relies on the prelude's layout: block namespaces that start in the first column, and
//! top-level types that start, with their accessibility, in the fifth.

mod template;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=prelude");
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let (mut files, mut types, mut extensions) = (String::new(), String::new(), String::new());
    for (file, (path, text)) in sources(&root, "prelude")?.iter().enumerate() {
        let path = path.trim_start_matches("prelude/");
        writeln!(files, "PreludeFile {{ path: {path:?}, text: {text:?} }},")?;
        for section in text.split("\nnamespace ").skip(1) {
            let namespace = section.split_whitespace().next().unwrap_or_default();
            for (name, arity) in section.lines().filter_map(declared_type) {
                writeln!(
                    types,
                    "PreludeType {{ namespace: {namespace:?}, name: {name:?}, arity: {arity}, file: {file} }},"
                )?;
            }
            for name in extension_methods(section) {
                writeln!(extensions, "({namespace:?}, {name:?}, {file}),")?;
            }
        }
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for (name, items) in [("files.rs", files), ("types.rs", types), ("extensions.rs", extensions)] {
        fs::write(out.join(name), format!("&[\n{items}]"))?;
    }
    Ok(())
}

/// The path and the text of each file in and below a folder, with templates expanded.
fn sources(root: &Path, folder: &str) -> io::Result<Vec<(String, String)>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(root.join(folder))? {
        let path = format!("{folder}/{}", entry?.file_name().display());
        // A checkout may have changed the ends of lines.
        let read = || fs::read_to_string(root.join(&path)).map(|text| text.replace("\r\n", "\n"));
        if root.join(&path).is_dir() {
            found.extend(sources(root, &path)?);
        } else if let Some(stem) = path.strip_suffix(".cs.in") {
            found.extend(template::files(stem, &read()?));
        } else if path.ends_with(".cs") {
            found.push((path.clone(), read()?));
        }
    }
    found.sort();
    Ok(found)
}

/// The name and arity of the top-level type that a line declares.
fn declared_type(line: &str) -> Option<(&str, usize)> {
    let line = line.strip_prefix("    public").or_else(|| line.strip_prefix("    internal"))?;
    if line.starts_with(" delegate ") {
        return Some(last_name(line.split('(').next()?));
    }
    let head = line.split([':', '{']).next()?.split(" where ").next()?;
    Some(last_name(head))
}

fn extension_methods(section: &str) -> Vec<&str> {
    let mut names: Vec<&str> = section
        .split("public static ")
        .filter_map(|member| {
            let signature = member.split(['{', ';', '=']).next()?;
            let (head, _) = signature.split_once("this ")?;
            Some(last_name(head.trim_end().strip_suffix('(')?).0)
        })
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The name that `head` ends in, and how many type parameters follow it.
fn last_name(head: &str) -> (&str, usize) {
    let head = head.trim_end();
    let (head, arity) = match head.rsplit_once('<') {
        Some((head, parameters)) if parameters.ends_with('>') => (head, parameters.split(',').count()),
        _ => (head, 0),
    };
    (head.rsplit(' ').next().unwrap_or(head), arity)
}
