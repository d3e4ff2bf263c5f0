//! The file system, as a project made on Windows expects it: backslashes, and any letter case.

use std::path::{Component, Path, PathBuf};
use std::{fs, io};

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

/// The absolute path with its links resolved. The `\\?\` that Windows puts before it would read as a
/// wildcard in a project, and as noise in a message; file operations add it where they need it.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    Ok(match path.to_str().and_then(|text| text.strip_prefix(r"\\?\")) {
        Some(rest) if let Some(share) = rest.strip_prefix(r"UNC\") => format!(r"\\{share}").into(),
        Some(rest) if rest.get(1..2) == Some(":") => rest.into(),
        _ => path,
    })
}

/// An existing path in the letter case that it has on the disk, so that one file has one name.
fn as_stored(path: &Path) -> PathBuf {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    let stored = cfg!(any(windows, target_os = "macos")).then(|| resolved(path).ok()).flatten();
    stored.filter(|stored| lower(stored) == lower(path)).unwrap_or_else(|| path.to_owned())
}

/// The existing path that differs from `path` at most in letter case.
pub fn existing(path: &Path) -> Option<PathBuf> {
    let exists = path.ancestors().find(|ancestor| ancestor.exists())?;
    let rest = path.strip_prefix(exists).ok()?;
    rest.iter().try_fold(as_stored(exists), |folder, name| {
        let name = name.to_string_lossy().to_lowercase();
        let is_named = |path: &PathBuf| {
            path.file_name().is_some_and(|found| found.to_string_lossy().to_lowercase() == name)
        };
        entries(&folder).into_iter().find(is_named)
    })
}

/// The file of this name in `folder`, or in the nearest folder above it that has one.
pub fn above(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().filter_map(|at| existing(&join(at, name))).find(|path| path.is_file())
}

/// What a folder holds, in order of name; nothing if it cannot be read.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let found = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = found.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

fn is_source(path: &Path) -> bool {
    has_extension(path, "cs") || has_extension(path, "cord")
}

/// The C# and Cord files in and below `folder`, apart from build output and hidden ones.
pub fn sources_below(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = below(folder, |entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        !(name.starts_with('.') || name == "bin" || name == "obj")
    })?;
    paths.retain(|path| is_source(path));
    Ok(paths)
}

/// The wanted files in `folder` and in its wanted folders. The order is that of their names, and
/// the same on every system.
pub fn below(
    folder: &Path,
    is_wanted: impl Fn(&walkdir::DirEntry) -> bool,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = Vec::new();
    let walk = walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(|entry| entry.depth() == 0 || is_wanted(entry));
    let mut seen = ahash::AHashSet::new();
    while let Some(entry) = walk.next() {
        match &entry {
            // Links can lead to one folder by several ways.
            Ok(entry) if entry.file_type().is_dir() => match seen.insert(entry.path().canonicalize().ok()) {
                true => {}
                false => walk.skip_current_dir(),
            },
            Ok(entry) => paths.push(entry.path().to_owned()),
            Err(error) if let Some(path) = error.path().filter(|path| is_source(path)) => {
                return Err(unreadable(path, error));
            }
            _ => {}
        }
    }
    Ok(paths)
}
