//! Saved results, in `.mvm/` beside the script. They are only a cache: a file that is damaged, or
//! cannot be written, costs time and nothing else.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::warnings::Rendered;
use crate::SourceMap;
use crate::explore::{Exploration, Keep};

/// A larger graph or trace is quicker to explore than to read. Of such a graph, only the verdict is saved.
const MOST_SAVED_STEPS: usize = 5000;

/// Stands for the texts and names of all sources.
pub(super) fn fingerprint(sources: &SourceMap) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for file in sources.files() {
        for part in [file.path().as_os_str().as_encoded_bytes(), file.text().as_bytes()] {
            hasher.update(&part.len().to_le_bytes()).update(part);
        }
    }
    hasher.finalize()
}

/// An exploration with the warnings that came with it.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub exploration: Exploration,
    pub keep: Keep,
    pub warnings: Vec<Rendered>,
}

/// The place of one machine's result.
pub(super) struct Slot {
    path: PathBuf,
    key: blake3::Hash,
}

impl Slot {
    /// `inputs` must tell all that the result depends on. `None` if this build of mvm cannot be
    /// told from another.
    pub fn new(folder: &Path, name: &str, inputs: &str) -> Option<Self> {
        let program = std::env::current_exe().and_then(fs::metadata).ok()?;
        let build = (env!("CARGO_PKG_VERSION"), program.len(), program.modified().ok()?);
        Some(Self {
            path: folder.join(".mvm").join(name),
            key: blake3::hash(format!("{build:?} {inputs}").as_bytes()),
        })
    }

    /// The saved result, if it is current and has as much as `keep` asks for.
    pub fn load(&self, keep: Keep) -> Option<Entry> {
        let bytes = fs::read(&self.path).ok()?;
        let (seal, json) = bytes.split_at_checked(blake3::OUT_LEN)?;
        let json = (self.seal(json) == *seal).then_some(json)?;
        serde_json::from_slice(json).ok().filter(|entry: &Entry| entry.keep >= keep)
    }

    pub fn save(&self, entry: &mut Entry) {
        let Exploration { errors, dead_end, graph, .. } = &mut entry.exploration;
        if errors.iter().map(|it| &it.trace).chain(&*dead_end).any(|trace| trace.len() > MOST_SAVED_STEPS) {
            return;
        }
        let large = graph.take_if(|graph| graph.steps().len() > MOST_SAVED_STEPS);
        let keep = entry.keep;
        if large.is_some() {
            entry.keep = Keep::Verdict;
        }
        let _ = self.write(entry);
        entry.keep = keep;
        entry.exploration.graph = entry.exploration.graph.take().or(large);
    }

    fn write(&self, entry: &Entry) -> io::Result<()> {
        let folder = self.path.parent().unwrap_or(&self.path);
        if fs::create_dir(folder).is_ok() {
            fs::write(folder.join(".gitignore"), "*\n")?;
        }
        let json = serde_json::to_vec(entry)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(self.seal(&json).as_bytes())?;
        file.write_all(&json)?;
        file.persist(&self.path)?;
        Ok(())
    }

    /// Fits only these inputs and exactly this content.
    fn seal(&self, json: &[u8]) -> blake3::Hash {
        blake3::keyed_hash(self.key.as_bytes(), json)
    }
}
