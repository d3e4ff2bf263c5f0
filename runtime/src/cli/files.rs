//! The files that commands write.

use std::fs;
use std::path::{Path, PathBuf};

use super::terminal;
use crate::explore::Exploration;
use crate::export::{self, Format};
use crate::{Error, Result};

/// The path from the working folder, if it lies there.
pub(super) fn nearby(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).components().collect()
}

/// Writes a graph, and warns if the format's usual reader will refuse it.
pub(super) fn export(exploration: &Exploration, format: Format, path: &Path) -> Result<()> {
    export::write(exploration, format, path)?;
    if let Some(caveat) = exploration.graph.as_ref().and_then(|graph| format.caveat(graph)) {
        terminal::note(format_args!("warning: {}: {caveat}", path.display()));
    }
    Ok(())
}

/// Writes a file, and the folders above it.
pub(super) fn write(path: &Path, content: &[u8]) -> Result<()> {
    let created = fs::create_dir_all(path.parent().unwrap_or(Path::new("")));
    created.and_then(|()| fs::write(path, content)).map_err(Error::io(path))
}
