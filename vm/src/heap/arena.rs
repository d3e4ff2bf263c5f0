//! Bump allocation. A step's objects are dropped together, so there is no garbage collector.

use std::ops::Range;

use super::{Addr, Region};
use crate::scalar::Word;

const FIRST_CHUNK_WORDS: usize = 16 << 10;
const LARGEST_CHUNK_WORDS: usize = 4 << 20;

pub(crate) struct Arena {
    pub next: Addr,
    pub end: Addr,
    chunks: Vec<Region>,
    words: usize,
    limit_words: usize,
}

impl Arena {
    pub fn new(limit_bytes: usize) -> Arena {
        let first = Region::new(FIRST_CHUNK_WORDS);
        let limit_words = limit_bytes / 8;
        Arena { next: first.start, end: first.end(), words: first.words, chunks: vec![first], limit_words }
    }

    /// Words that hold anything, or none past the limit.
    #[inline(always)]
    pub fn take(&mut self, words: usize) -> Option<Addr> {
        if words > self.end.words_since(self.next) {
            self.grow(words)?;
        }
        let taken = self.next;
        self.next = taken.plus(words);
        Some(taken)
    }

    #[cold]
    fn grow(&mut self, needed: usize) -> Option<()> {
        let room = self.limit_words.saturating_sub(self.words);
        let words = (self.words * 2).min(LARGEST_CHUNK_WORDS).min(room).max(needed);
        let chunk = (words <= room).then(|| Region::try_dense(words))??;
        (self.next, self.end) = (chunk.start, chunk.end());
        self.words += words;
        self.chunks.push(chunk);
        Some(())
    }

    #[inline]
    pub fn start(&self) -> Addr {
        self.chunks[0].start
    }

    pub fn last_chunk(&self) -> Range<Addr> {
        self.chunks[self.chunks.len() - 1].start..self.end
    }

    /// Every word that was taken before `mark`, which lies in the last chunk.
    pub fn words_before(&self, mark: Addr) -> impl Iterator<Item = &[Word]> {
        self.chunks.iter().map(move |chunk| chunk.start.slice(mark.words_since(chunk.start).min(chunk.words)))
    }

    #[inline]
    pub fn is_contiguous(&self) -> bool {
        self.chunks.len() == 1
    }

    pub fn holds(&self, address: Addr) -> bool {
        self.chunks.iter().any(|chunk| (chunk.start..chunk.end()).contains(&address))
    }

    pub fn used_bytes(&self) -> usize {
        (self.words - self.end.words_since(self.next)) * 8
    }

    pub fn bytes(&self) -> usize {
        self.words * 8
    }

    /// Drops every object. Afterwards one chunk has room for as many as there were.
    pub fn clear(&mut self) {
        if !self.is_contiguous() {
            self.chunks.truncate(1);
            if let Some(merged) = Region::try_dense(self.words) {
                self.chunks[0] = merged;
            }
        }
        self.rewind(self.start());
    }

    /// Drops the objects from `mark` on, which lies in the first chunk.
    #[inline]
    pub fn rewind(&mut self, mark: Addr) {
        self.chunks.truncate(1);
        let first = &self.chunks[0];
        (self.next, self.end, self.words) = (mark, first.end(), first.words);
    }
}
