//! The file system, as a project made on Windows expects it: backslashes, and any letter case.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;

const MAX_FILE_SIZE: u64 = 256 << 20;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::unlocated(format!("cannot read `{}`: {cause}", path.display()))
}

pub fn read(path: &Path) -> Result<String, Diagnostic> {
    let metadata = fs::metadata(path).map_err(|error| unreadable(path, error))?;
    if !metadata.is_file() {
        return Err(unreadable(path, "it is not a regular file"));
    }
    if metadata.len() > MAX_FILE_SIZE {
        return Err(unreadable(path, format!("it is larger than {} MB", MAX_FILE_SIZE >> 20)));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(path, error))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// `written`, taken from `folder`, with `.` and `..` worked out. The file need not exist.
pub fn join(folder: &Path, written: &str) -> PathBuf {
    let mut path = folder.to_owned();
    for component in Path::new(&written.replace('\\', "/")).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            _ => path.push(component),
        }
    }
    path
}

/// The existing path that differs from `path` at most in letter case.
pub fn existing(path: &Path) -> Option<PathBuf> {
    let exists = path.ancestors().find(|ancestor| ancestor.exists())?;
    let rest = path.strip_prefix(exists).ok()?;
    rest.iter().try_fold(exists.to_owned(), |folder, name| {
        let name = name.to_string_lossy().to_lowercase();
        let is_named = |path: &PathBuf| {
            path.file_name().is_some_and(|found| found.to_string_lossy().to_lowercase() == name)
        };
        entries(&folder).into_iter().find(is_named)
    })
}

/// What a folder holds, in order of name; nothing if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = found.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// The C# and Cord files in and below `folder`, apart from build output and hidden ones. The order
/// is that of their names, and the same on every system.
pub fn sources_below(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        entry.depth() == 0 || !(name.starts_with('.') || name == "bin" || name == "obj")
    };
    let is_source = |path: &Path| has_extension(path, "cs") || has_extension(path, "cord");
    let mut paths = Vec::new();
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(is_wanted);
    let mut seen = ahash::AHashSet::new();
    while let Some(entry) = walk.next() {
        match &entry {
            // Links can lead to one folder by several ways.
            Ok(entry) if entry.file_type().is_dir() => match seen.insert(entry.path().canonicalize().ok()) {
                true => {}
                false => walk.skip_current_dir(),
            },
            Ok(entry) if is_source(entry.path()) => paths.push(entry.path().to_owned()),
            Err(error) if let Some(path) = error.path().filter(|path| is_source(path)) => {
                return Err(unreadable(path, error));
            }
            _ => {}
        }
    }
    Ok(paths)
}
