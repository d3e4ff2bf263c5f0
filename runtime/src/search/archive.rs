//! States in the order of their numbers.

use std::io;
use std::ops::Range;

use super::Number;
use super::hardware::Pages;
use crate::space::Batch;

const FIRST_BYTES: usize = 1 << 16;

pub(super) struct Archive {
    width: Option<usize>,
    pages: Pages,
    words: usize,
    ends: Vec<usize>,
    /// The numbers of the states that it holds. Earlier ones have been dropped.
    pub held: Range<Number>,
}

impl Archive {
    pub fn new(width: Option<usize>, first: Number) -> io::Result<Self> {
        Ok(Self { width, pages: Pages::zeroed(FIRST_BYTES)?, words: 0, ends: Vec::new(), held: first..first })
    }

    pub fn width(&self) -> Option<usize> {
        self.width
    }

    pub fn bytes(&self) -> usize {
        (self.words + self.ends.len()) * size_of::<u64>()
    }

    #[inline(always)]
    pub fn all(&self) -> Batch<'_> {
        Batch { width: self.width, words: &self.pages.as_slice()[..self.words], ends: &self.ends, offset: 0 }
    }

    #[inline(always)]
    pub fn get(&self, state: Number) -> &[u64] {
        self.all().get(state - self.held.start)
    }

    pub fn batch(&self, states: Range<Number>) -> Batch<'_> {
        self.all().slice(states.start - self.held.start..states.end - self.held.start)
    }

    pub fn append(&mut self, states: Batch<'_>) -> io::Result<()> {
        let end = self.words + states.words.len();
        if end * size_of::<u64>() > self.pages.bytes() {
            self.pages.grow((end * size_of::<u64>()).next_power_of_two())?;
        }
        self.ends.try_reserve(states.ends.len())?;
        self.ends.extend(states.ends.iter().map(|own| own - states.offset + self.words));
        self.pages.as_mut()[self.words..end].copy_from_slice(states.words);
        self.words = end;
        self.held.end += states.len();
        Ok(())
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        (self.words, self.held) = (0, 0..0);
    }

    /// May drop the states before `first`. Their width must be fixed.
    pub fn release_before(&mut self, first: Number) {
        let dropped = self.batch(self.held.start..first).words.len();
        // Moving the rest then takes no longer than adding those did.
        if dropped >= self.words / 2 {
            self.pages.as_mut::<u64>().copy_within(dropped..self.words, 0);
            (self.words, self.held.start) = (self.words - dropped, first);
        }
    }
}
