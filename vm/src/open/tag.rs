//! Tells open values from numbers exactly, although a number may have any bits.
//!
//! An open word is a cell's number under a 40-bit *tag*, and no tag is reserved. While memory holds
//! no open word, a context has no tag, and every word is what it seems. For the first open word it
//! takes a tag that no word within reach has. From then on only open mode runs, which checks each
//! number that it makes. If one has the tag, the run is dropped and repeated under another.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ahash::HashSet;

use super::CellId;
use crate::context::Context;
use crate::fault::Stop;
use crate::scalar::Word;

pub(super) const CELL_BITS: u32 = 24;
/// The top 16 bits of every tag. No address has them, and few numbers do.
const FAMILY: Word = 0x7FF4;
const MEMBER_BITS: u32 = 24;
/// It is odd, so that stepping by it visits the whole family.
const STRIDE: Word = 0x9E_3779;

/// Whether some tag would make `word` open. For a reference, that says whether it is open.
#[inline(always)]
pub(crate) fn may_be_open(word: Word) -> bool {
    word >> (CELL_BITS + MEMBER_BITS) == FAMILY
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Tag(Word);

impl Tag {
    /// No word has it.
    pub const NONE: Tag = Tag(Word::MAX);
    pub(super) const FIRST: Tag = Tag(FAMILY << MEMBER_BITS | 0xA5_C39E);

    #[inline(always)]
    fn of(word: Word) -> Tag {
        Tag(word >> CELL_BITS)
    }

    fn next(self) -> Tag {
        Tag(FAMILY << MEMBER_BITS | (self.0 + STRIDE) & ((1 << MEMBER_BITS) - 1))
    }

    #[inline(always)]
    pub fn is_on(self, word: Word) -> bool {
        Tag::of(word) == self
    }

    #[inline(always)]
    pub fn cell_of(self, word: Word) -> Option<CellId> {
        self.is_on(word).then_some((word & ((1 << CELL_BITS) - 1)) as CellId)
    }

    pub fn word(self, cell: CellId) -> Word {
        debug_assert_ne!(self, Tag::NONE);
        self.0 << CELL_BITS | Word::from(cell)
    }
}

impl Default for Tag {
    fn default() -> Tag {
        Tag::NONE
    }
}

/// The tags that words of interned values have. It spares a search through all of those.
#[derive(Default)]
pub(crate) struct TakenTags {
    has_any: AtomicBool,
    tags: Mutex<HashSet<Tag>>,
}

impl TakenTags {
    pub fn note(&self, words: &[Word]) {
        for &word in words.iter().filter(|&&word| may_be_open(word)) {
            self.tags.lock().unwrap_or_else(PoisonError::into_inner).insert(Tag::of(word));
            self.has_any.store(true, Ordering::Release);
        }
    }

    fn contains(&self, tag: Tag) -> bool {
        self.has_any.load(Ordering::Acquire)
            && self.tags.lock().unwrap_or_else(PoisonError::into_inner).contains(&tag)
    }
}

impl Context {
    /// The word that stands for a cell.
    pub(super) fn open_word(&mut self, cell: CellId) -> Word {
        while self.cells.tag == Tag::NONE {
            let tag = self.spare_tag();
            let statics = self.statics.start.slice(self.statics.words);
            let outside_the_heap = [statics, self.registers(), &self.cells.handed_out];
            let mut words = self.arena.words_before(self.arena.next).chain(outside_the_heap);
            let is_taken = words.any(|words| words.iter().any(|&word| tag.is_on(word)));
            drop(words);
            if is_taken { self.reject_spare_tag() } else { self.cells.tag = tag }
        }
        self.cells.tag.word(cell)
    }

    /// The tag to try next. No interned value has it.
    pub(crate) fn spare_tag(&mut self) -> Tag {
        while self.image().interner.taken_tags.contains(self.cells.spare_tag) {
            self.reject_spare_tag();
        }
        self.cells.spare_tag
    }

    pub(crate) fn reject_spare_tag(&mut self) {
        self.cells.spare_tag = self.cells.spare_tag.next();
    }

    /// Must see each number that is made while memory may hold open values.
    #[inline]
    pub(crate) fn plain(&mut self, number: Word) -> Result<Word, Stop> {
        if self.cells.is_open(number) { Err(self.repeat_under_another_tag()) } else { Ok(number) }
    }

    /// The same for a number that the caller may keep outside the VM's memory until it makes a call.
    pub(crate) fn hand_out(&mut self, number: Word) -> Result<Word, Stop> {
        if may_be_open(number) && !self.cells.handed_out.contains(&number) {
            self.cells.handed_out.push(number);
        }
        self.plain(number)
    }

    #[cold]
    fn repeat_under_another_tag(&mut self) -> Stop {
        self.cells.spare_tag = self.cells.tag.next();
        self.checkpoint.forget_snapshot();
        self.cells.trail.repeat();
        Stop::Disabled
    }
}
