//! Runs of states, of one fixed width or each of its own.

/// States stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// `None` if the length varies; only then does `ends` list where each state ends in `words`.
    pub width: Option<usize>,
    pub words: Vec<u64>,
    pub ends: Vec<usize>,
}

/// A view of states that lie end to end.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub width: Option<usize>,
    pub words: &'a [u64],
    /// Where each state ends, counted so that `words` starts at `offset`.
    pub ends: &'a [usize],
    pub offset: usize,
}

impl Rows {
    pub fn new(width: Option<usize>) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn reset(&mut self, width: Option<usize>) {
        self.width = width;
        self.words.clear();
        self.ends.clear();
    }

    #[inline(always)]
    pub fn batch(&self) -> Batch<'_> {
        Batch { width: self.width, words: &self.words, ends: &self.ends, offset: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, state: &[u64]) {
        match state {
            &[word] => self.words.push(word),
            _ => self.words.extend_from_slice(state),
        }
        self.close();
    }

    /// Ends the state whose words have just been appended.
    #[inline(always)]
    pub fn close(&mut self) {
        if self.width.is_none() {
            self.ends.push(self.words.len());
        }
    }
}

impl<'a> Batch<'a> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.width.map_or(self.ends.len(), |width| self.words.len() / width)
    }

    #[inline(always)]
    fn start(self, index: usize) -> usize {
        match self.width {
            Some(width) => index * width,
            None => index.checked_sub(1).map_or(0, |last| self.ends[last] - self.offset),
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> &'a [u64] {
        &self.words[self.start(index)..self.start(index + 1)]
    }

    pub fn slice(self, range: std::ops::Range<usize>) -> Batch<'a> {
        let words = self.start(range.start)..self.start(range.end);
        let ends = if self.width.is_none() { &self.ends[range] } else { &[] };
        Batch { offset: self.offset + words.start, words: &self.words[words], ends, ..self }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [u64]> {
        (0..self.len()).map(move |index| self.get(index))
    }
}
