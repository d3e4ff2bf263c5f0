//! Decides how large chunks are and when threads share them. No result depends on it.

use std::time::{Duration, Instant};

/// A chunk's successors should fit the cache.
pub(super) const CHUNK_WORDS: usize = 6 << 10;

/// A chunk should end soon enough for an interrupt to be noticed.
const CHUNK_TIME: Duration = Duration::from_millis(4);
const MOST_CHUNK_PARENTS: usize = 4 << 10;

/// A run stays on one thread until it has lasted this long.
const ALONE_AT_FIRST: Duration = Duration::from_millis(2);

/// Less work than this is not worth handing out.
const LEAST_SHARED_WORK: Duration = Duration::from_micros(30);

/// About what a word of a successor costs after its expansion.
const TIME_PER_WORD: Duration = Duration::from_nanos(5);

/// What expanding one wave took.
#[derive(Default)]
pub(super) struct Effort {
    pub parents: usize,
    pub successor_words: usize,
    /// The sum over its chunks.
    pub work: Duration,
    /// From handing them out until all were back.
    pub elapsed: Duration,
}

pub(super) struct Pace {
    /// The most parents for a chunk.
    pub chunk_size: usize,
    time_per_parent: Duration,
    alone_until: Instant,
}

impl Pace {
    pub fn new() -> Self {
        Self { chunk_size: 1, time_per_parent: Duration::ZERO, alone_until: Instant::now() + ALONE_AT_FIRST }
    }

    /// Whether the next wave is for all threads, with this many parents left in the level.
    pub fn shares(&self, parents: usize, now: Instant) -> bool {
        let work = self.time_per_parent.as_nanos() * parents as u128;
        work > LEAST_SHARED_WORK.as_nanos() && now >= self.alone_until
    }

    /// Makes the next wave a single parent.
    pub fn start_over(&mut self) {
        (self.chunk_size, self.time_per_parent) = (1, Duration::ZERO);
    }

    pub fn learn(&mut self, effort: &Effort, now: Instant) {
        let work = effort.work + TIME_PER_WORD * effort.successor_words as u32;
        self.time_per_parent = work / effort.parents as u32;
        let by_time = CHUNK_TIME.as_nanos() / (self.time_per_parent.as_nanos() + 1);
        let by_size = CHUNK_WORDS * effort.parents / (effort.successor_words + 1);
        let most = MOST_CHUNK_PARENTS.min(self.chunk_size * 4);
        self.chunk_size = by_size.min(by_time as usize).clamp(1, most);
        // Helpers that get no processor make a wave slower than one thread would be.
        if let Some(loss) = effort.elapsed.checked_sub(work + LEAST_SHARED_WORK) {
            self.alone_until = now + (loss * 16).min(Duration::from_millis(200));
        }
    }
}
