//! Drops what a long-running loop has allocated, once nothing can refer to any of it.
//!
//! Words are not told apart by type here, so a number that looks like such a reference keeps it all.

use std::ops::Range;

use super::Addr;
use crate::context::Context;
use crate::scalar::Word;

/// Less than this is not worth looking into, and fits the processor's caches.
const LEAST_WORDS: usize = 8 << 10;

impl Context {
    /// `mark` is what the last call in this activation of the loop's function gave, or zero, and
    /// `live` holds every register that the loop may still read. Gives the next mark.
    pub(crate) fn reclaim(&mut self, mark: Addr, live: &[Word]) -> Addr {
        let (chunk, young) = (self.arena.last_chunk(), mark..self.arena.next);
        if !chunk.contains(&mark) || self.exceptions.are_in_flight() {
            return young.end;
        }
        let old_words = self.arena.used_bytes() / 8 - young.end.words_since(mark) + self.statics.words;
        if young.end.words_since(mark) < LEAST_WORDS.max(old_words / 2) {
            return mark;
        }
        // Callers' registers are older than the mark, unless the loop has the address of one.
        let reaches =
            |range: &Range<Addr>, words: &[Word]| words.iter().any(|&word| range.contains(&Addr(word)));
        let reach = mark..young.end.plus(1);
        let mut old =
            self.arena.words_before(mark).chain([self.statics.start.slice(self.statics.words), live]);
        if self.stacks().iter().any(|stack| reaches(stack, live)) || old.any(|words| reaches(&reach, words)) {
            return young.end;
        }
        drop(old);
        self.exceptions.clear();
        self.arena.next = mark;
        mark
    }
}
