//! Writes an explored graph in the formats of other tools, and reads Spec Explorer's own.

mod contents;
mod json;
mod output;
mod page;
mod picture;
mod seexpl;
mod svg;
mod text;
mod xml;

use std::fs::File;
use std::io;
use std::path::Path;

pub use page::Overlay;
pub use seexpl::{DEFAULT_UNPACKED_LIMIT, read_seexpl, read_seexpl_within};

use self::output::{Output, buffered};

use crate::explore::{Exploration, Keep};
use crate::graph::{Budget, Graph, Stopped};
use crate::{Error, Result};

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Spec Explorer's exploration result.
    Seexpl,
    /// mvm's own format, with all that a graph holds.
    Json,
    /// Graphviz.
    Dot,
    /// A picture that needs no Graphviz.
    Svg,
    /// The viewer, as one page.
    Html,
    /// A state diagram for Markdown.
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
    write_within(exploration, format, path, &Budget::unlimited())
}

/// [`write()`] under a budget. If that runs out, the error is an [`Error::NoVerdict`].
pub fn write_within(exploration: &Exploration, format: Format, path: &Path, budget: &Budget) -> Result<()> {
    let graph = graph_of(exploration)?;
    let text = |write: &dyn Fn(&mut Output) -> io::Result<()>| {
        replace_file(path, |file| buffered(file, budget, write))
    };
    match format {
        Format::Seexpl => replace_file(path, |file| seexpl::write(graph, file, budget)),
        Format::Json => text(&|out| json::write(exploration, graph, out, budget)),
        Format::Dot => text(&|out| text::write_dot(graph, out)),
        Format::Svg => text(&|out| svg::write(graph, out)),
        Format::Html => write_page_within(exploration, None, path, budget),
        Format::Mermaid => text(&|out| text::write_mermaid(graph, out)),
        Format::Aut => text(&|out| text::write_aut(graph, out, budget)),
    }
}

/// Writes the viewer's page, with a test run laid over the graph.
pub fn write_page(exploration: &Exploration, overlay: Option<&Overlay>, path: &Path) -> Result<()> {
    write_page_within(exploration, overlay, path, &Budget::unlimited())
}

/// [`write_page`] under a budget.
pub fn write_page_within(
    exploration: &Exploration,
    overlay: Option<&Overlay>,
    path: &Path,
    budget: &Budget,
) -> Result<()> {
    let graph = graph_of(exploration)?;
    replace_file(path, |file| {
        buffered(file, budget, |out| page::write(exploration, graph, overlay, out, budget))
    })
}

fn graph_of(exploration: &Exploration) -> Result<&Graph> {
    let missing = || Error::Usage("the exploration kept no graph to write".to_owned());
    exploration.graph.as_ref().ok_or_else(missing)
}

fn replace_file(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let replace = || {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // Made as any other file is: a temporary file proper would be private to its owner.
        let mut draft =
            (tempfile::Builder::new().prefix(".mvm-")).make_in(folder, |draft| File::create_new(draft))?;
        write(draft.as_file_mut())?;
        draft.persist(path).map(drop).map_err(|failed| failed.error)
    };
    replace().map_err(|error| match error.downcast::<Stopped>() {
        Ok(stopped) => Error::NoVerdict(format!("writing {} was {stopped}", path.display())),
        Err(error) => Error::io(path)(error),
    })
}
