//! Writes an explored graph in the formats of other tools, and reads Spec Explorer's own.

mod contents;
mod json;
mod page;
mod picture;
mod seexpl;
mod svg;
mod text;
mod xml;

use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use page::Overlay;
pub use seexpl::{DEFAULT_UNPACKED_LIMIT, read_seexpl};

use crate::explore::{Exploration, Keep};
use crate::graph::Graph;
use crate::{Error, Result};

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Spec Explorer's exploration result.
    Seexpl,
    Json,
    /// Graphviz.
    Dot,
    Svg,
    /// The viewer, as one page.
    Html,
    Mermaid,
    /// Aldebaran, which CADP and mCRL2 read.
    Aut,
}

impl Format {
    const EXTENSIONS: [(&str, Self); 7] = [
        ("seexpl", Self::Seexpl),
        ("json", Self::Json),
        ("dot", Self::Dot),
        ("svg", Self::Svg),
        ("html", Self::Html),
        ("mmd", Self::Mermaid),
        ("aut", Self::Aut),
    ];

    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let mut formats = Self::EXTENSIONS.into_iter();
        let found = formats.find(|(known, _)| extension.eq_ignore_ascii_case(known));
        found.map(|(_, format)| format).ok_or_else(|| {
            let known = Self::EXTENSIONS.map(|(known, _)| known).join(", .");
            let path = path.display();
            Error::Usage(format!("cannot tell the format of {path}; use one of .{known}"))
        })
    }

    /// Why the usual reader of this format will refuse the graph, if it will.
    pub fn caveat(self, graph: &Graph) -> Option<String> {
        (self == Self::Mermaid).then(|| text::mermaid_caveat(graph))?
    }

    /// What an exploration must keep for this format.
    pub fn keep(self) -> Keep {
        match self {
            Self::Seexpl | Self::Json | Self::Html => Keep::Contents,
            Self::Dot | Self::Svg | Self::Mermaid | Self::Aut => Keep::Graph,
        }
    }
}

/// Writes the graph of `exploration` to `path`. A file that is there stays until this succeeds.
pub fn write(exploration: &Exploration, format: Format, path: &Path) -> Result<()> {
    let graph = graph_of(exploration)?;
    replace_file(path, |out| match format {
        Format::Seexpl => seexpl::write(graph, out),
        Format::Json => json::write(exploration, graph, out),
        Format::Dot => text::write_dot(graph, out),
        Format::Svg => svg::write(graph, out),
        Format::Html => page::write(exploration, graph, None, out),
        Format::Mermaid => text::write_mermaid(graph, out),
        Format::Aut => text::write_aut(graph, out),
    })
}

/// Writes the viewer's page, with a test run laid over the graph.
pub fn write_page(exploration: &Exploration, overlay: Option<&Overlay>, path: &Path) -> Result<()> {
    let graph = graph_of(exploration)?;
    replace_file(path, |out| page::write(exploration, graph, overlay, out))
}

fn graph_of(exploration: &Exploration) -> Result<&Graph> {
    let missing = || Error::Usage("the exploration kept no graph to write".to_owned());
    exploration.graph.as_ref().ok_or_else(missing)
}

type Output<'a> = BufWriter<&'a std::fs::File>;

fn replace_file(path: &Path, write: impl FnOnce(&mut Output) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Made as any other file is: a temporary file proper would be private to its owner.
        let draft = (tempfile::Builder::new().prefix(".mvm-"))
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
        write(&mut out)?;
        out.flush()?;
        drop(out);
        draft.persist(path).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(Error::io(path))
}
