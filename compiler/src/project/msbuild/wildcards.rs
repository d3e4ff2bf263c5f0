//! Paths with `*`, `?` and `**`. The patterns here are escaped, and ignore letter case.

use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};

use super::text::{entries, unescape};
use crate::diagnostic::Diagnostic;
use crate::project::{Result, files};
use crate::source::Span;

const WILDCARDS: [char; 2] = ['*', '?'];

pub fn occur_in(written: &str) -> bool {
    written.contains(WILDCARDS)
}

/// The part of a pattern before the first name with a wildcard, and the rest.
fn split(written: &str) -> (&str, &str) {
    let plain = &written[..written.find(WILDCARDS).unwrap_or(written.len())];
    written.split_at(plain.rfind(['/', '\\']).map_or(0, |at| at + 1))
}

/// The files that match.
pub fn files(folder: &Path, written: &str, span: Span) -> Result<Vec<PathBuf>> {
    let (base, rest) = split(written);
    let Some(base) = files::existing(&files::join(folder, &unescape(base))) else {
        return Ok(Vec::new());
    };
    if base.parent().is_none() && rest.contains("**") {
        let message = format!("`{written}` would search the whole drive; a property may be unset");
        return Err(Diagnostic::error(span, message));
    }
    let depth = if rest.contains("**") { usize::MAX } else { rest.split(['/', '\\']).count() };
    let mut paths =
        files::below(&base, |entry| entry.depth() + usize::from(entry.file_type().is_dir()) <= depth)?;
    let matcher = Matcher::new(folder, written);
    paths.retain(|path| matcher.covers(path));
    Ok(paths)
}

/// Tells the paths that a list of names covers.
pub struct Matcher {
    plain: ahash::AHashSet<String>,
    patterns: Vec<Pattern>,
}

/// The crate would ignore the case of ASCII letters only.
fn lower(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

impl Matcher {
    pub fn new(folder: &Path, list: &str) -> Self {
        let (wild, plain): (Vec<_>, Vec<_>) = entries(list).partition(|written| occur_in(written));
        let pattern = |written: &str| {
            let folder = Pattern::escape(&folder.to_string_lossy());
            let pieces = written.split_inclusive(WILDCARDS).map(|piece| {
                let (literal, wildcard) = piece.split_at(piece.find(WILDCARDS).unwrap_or(piece.len()));
                Pattern::escape(&unescape(literal)) + wildcard
            });
            let path = lower(&files::join(Path::new(&folder), &pieces.collect::<String>()));
            let tail = if path.ends_with("**") { "/*" } else { "" };
            Pattern::new(&(path + tail)).ok()
        };
        Self {
            plain: plain.into_iter().map(|written| lower(&files::join(folder, &unescape(written)))).collect(),
            patterns: wild.into_iter().filter_map(pattern).collect(),
        }
    }

    pub fn covers(&self, path: &Path) -> bool {
        let (path, options) =
            (lower(path), MatchOptions { require_literal_separator: true, ..MatchOptions::new() });
        self.plain.contains(&path) || self.patterns.iter().any(|pattern| pattern.matches_with(&path, options))
    }
}
