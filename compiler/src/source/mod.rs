//! Source texts, and the way back from a [`Span`] to a path, line and column.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use mvm_vm::Span;

/// The number of a file in its [`SourceMap`], as stored in [`Span::file`]. The first is 1, so
/// the default span stands for no source.
pub type FileId = u32;

/// What to say of a U+FFFD in a name or a literal.
pub const UNDECODABLE: &str = "the file holds a byte here that is not UTF-8; save it as UTF-8 or UTF-16";

/// One decoded text.
#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: Cow<'static, str>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The path that messages show. A text that is no file has a name such as `<eval>`.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The zero-based line that holds the byte at `offset`.
    pub(crate) fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// The bytes of a zero-based line, without its line break.
    pub(crate) fn line_range(&self, line: usize) -> Range<usize> {
        let starts = self.line_starts();
        let start = starts[line] as usize;
        let next = starts.get(line + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line =
                |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
            let breaks = (0..bytes.len()).filter(ends_line);
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// Every text of one compilation. Clones share the texts.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    files: Vec<Arc<SourceFile>>,
}

impl SourceMap {
    pub fn add(&mut self, path: impl Into<PathBuf>, text: impl Into<Cow<'static, str>>) -> FileId {
        self.files.push(Arc::new(SourceFile {
            path: path.into(),
            text: text.into(),
            line_starts: OnceLock::new(),
        }));
        self.files.len() as FileId
    }

    /// `None` for the file of a span that stands for no source.
    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.checked_sub(1)? as usize).map(Arc::as_ref)
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = &SourceFile> {
        self.files.iter().map(Arc::as_ref)
    }

    /// The span of a whole file.
    pub fn whole(&self, file: FileId) -> Span {
        let end = self.file(file).map_or(0, |file| file.text.len() as u32);
        Span { file, start: 0, end }
    }

    /// The text that `span` covers; empty if it stands for no source.
    pub fn text(&self, span: Span) -> &str {
        self.file(span.file)
            .and_then(|file| file.text.get(span.start as usize..span.end as usize))
            .unwrap_or_default()
    }

    /// Where `span` starts.
    pub fn locate(&self, span: Span) -> Option<Location> {
        let file = self.file(span.file)?;
        let line = file.line_of(span.start);
        let before = file.text.get(file.line_starts()[line] as usize..span.start as usize)?;
        Some(Location {
            path: file.path.clone(),
            line: line as u32 + 1,
            column: before.chars().count() as u32 + 1,
        })
    }
}

/// A place in a file; lines and columns count from 1. Prints as `path:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Location {
    pub path: PathBuf,
    pub line: u32,
    pub column: u32,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}
