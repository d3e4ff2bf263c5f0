//! A state that the host holds.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Tells one compiled machine from all others, without keeping its code alive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Identity(u64);

impl Identity {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A state of a machine. Snapshots of one machine are equal exactly if their states are, and any of
/// its walkers can restore them. Their hashes differ from run to run.
#[derive(Clone, PartialEq, Eq)]
pub struct Snapshot {
    pub(super) hash: u64,
    pub(super) machine: Identity,
    pub(super) words: Arc<[u64]>,
}

#[inline]
pub(super) fn hash(words: &[u64]) -> u64 {
    const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);
    HASHER.hash_one(words)
}

impl Snapshot {
    #[inline]
    pub(super) fn new(words: &[u64], machine: Identity) -> Self {
        Self { hash: hash(words), machine, words: words.into() }
    }
}

impl Hash for Snapshot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.hash);
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({:016x})", self.hash)
    }
}
