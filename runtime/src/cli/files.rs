//! The files that commands write.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::terminal;
use crate::explore::{Cancel, Exploration, Options, Stop};
use crate::export::{self, Format};
use crate::graph::{Budget, Stopped};
use crate::{Error, Result};

/// The path from the working folder, if it lies there.
pub(super) fn nearby(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).components().collect()
}

/// The budget for writing what an exploration found, which had `time` left.
pub(super) fn budget(exploration: &Exploration, options: Options, time: Option<Duration>) -> Budget {
    /// What a run that is out of time, or was interrupted, still gets for its files.
    const GRACE: Duration = Duration::from_secs(1);

    if options.cancel.is_cancelled() {
        let grace = Options { cancel: Cancel::default(), ..options }.budget(exploration.counts, Some(GRACE));
        return grace.blaming(Stopped(Stop::Interrupt.name()));
    }
    options.budget(exploration.counts, time.map(|time| time.max(GRACE)))
}

/// Writes a graph, and warns if the format's usual reader will refuse it.
pub(super) fn export(exploration: &Exploration, format: Format, path: &Path, budget: &Budget) -> Result<()> {
    export::write_within(exploration, format, path, budget)?;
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
