//! Runs of states, of one fixed width or each of its own.

use std::collections::TryReserveError;
use std::ops::Range;

use crate::explore::{Batch, Rows};

#[derive(Default)]
pub(super) struct States {
    /// `None` if the length varies; only then does `rows` list the ends.
    pub width: Option<usize>,
    pub rows: Rows,
}

impl States {
    pub fn new(width: Option<usize>) -> Self {
        Self { width, rows: Rows::default() }
    }

    pub fn reset(&mut self, width: Option<usize>) {
        self.width = width;
        self.rows.clear();
    }

    pub fn len(&self) -> usize {
        match self.width {
            Some(width) => self.rows.words.len() / width,
            None => self.rows.len(),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.rows.words.as_slice()) + size_of_val(self.rows.ends.as_slice())
    }

    #[inline(always)]
    fn start(&self, index: usize) -> usize {
        match self.width {
            Some(width) => index * width,
            None => index.checked_sub(1).map_or(0, |last| self.rows.ends[last]),
        }
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &[u64] {
        &self.rows.words[self.start(index)..self.start(index + 1)]
    }

    pub fn position(&self, state: &[u64]) -> Option<usize> {
        // Comparing first words in line is far quicker than a call that compares all.
        let is_it = |other: &[u64]| other.first() == state.first() && other == state;
        (0..self.len()).find(|&index| is_it(self.get(index)))
    }

    /// Adds the state whose words `write` appends.
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u64>)) {
        write(&mut self.rows.words);
        if self.width.is_none() {
            self.rows.ends.push(self.rows.words.len());
        }
    }

    #[inline(always)]
    pub fn push_from(&mut self, other: &States, index: usize) {
        match self.width {
            Some(1) => self.rows.words.push(other.rows.words[index]),
            _ => self.push_with(|words| words.extend_from_slice(other.get(index))),
        }
    }

    pub fn append(&mut self, other: &States) -> Result<(), TryReserveError> {
        let Rows { words, ends } = &mut self.rows;
        words.try_reserve(other.rows.words.len())?;
        ends.try_reserve(other.rows.ends.len())?;
        ends.extend(other.rows.ends.iter().map(|end| end + words.len()));
        words.extend_from_slice(&other.rows.words);
        Ok(())
    }

    pub fn remove_first(&mut self, count: usize) {
        let removed = self.start(count);
        self.rows.words.drain(..removed);
        if self.width.is_none() {
            self.rows.ends.drain(..count);
            self.rows.ends.iter_mut().for_each(|end| *end -= removed);
        }
    }

    /// Some of the states, as an expander takes them. `ends` is scratch space.
    pub fn batch<'a>(&'a self, range: Range<usize>, ends: &'a mut Vec<usize>) -> Batch<'a> {
        let words = self.start(range.start)..self.start(range.end);
        ends.clear();
        if self.width.is_none() {
            ends.extend(self.rows.ends[range].iter().map(|end| end - words.start));
        }
        Batch { words: &self.rows.words[words], ends }
    }
}
