//! Objects in memory.
//!
//! Word 0 is the header: the type in its low half, then a mark that the snapshot encoder borrows,
//! then flags. Fields follow it. Arrays, strings and immutable collections have their length
//! there instead, and then their elements. A string packs four UTF-16 units in a word.

use std::ops::Deref;

use super::Addr;
use crate::bytecode::FIRST_FIELD;
use crate::program::TypeId;
use crate::scalar::Word;

pub(crate) const LENGTH: usize = 1;
pub(crate) const FIRST_ELEMENT: usize = 2;
const MARK: Word = 0x0FFF_FFFF << 32;

#[derive(Clone, Copy)]
#[repr(u64)]
pub(crate) enum Flag {
    /// It lives in the interner, after a word that holds its content hash and its id.
    Interned = 1 << 63,
    /// It is a value from an earlier step.
    Frozen = 1 << 62,
    /// It is a value that cannot be interned.
    Unshared = 1 << 61,
    /// It is opaque, and a copy of its fields as the step found them follows it.
    Shadowed = 1 << 60,
}

/// A reference that is not null. It is valid until its context is next restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Obj(pub(crate) Addr);

impl Obj {
    /// `word` must be of a reference type, and concrete.
    #[inline(always)]
    pub(crate) fn from_word(word: Word) -> Option<Obj> {
        (word != 0).then_some(Obj(Addr(word)))
    }

    #[inline(always)]
    pub(crate) fn word(self) -> Word {
        self.0.0
    }

    #[inline(always)]
    pub(crate) fn ty(self) -> TypeId {
        TypeId(self.0.get(0) as u32)
    }

    /// A word of a field or of a boxed value, by `Field::offset`.
    #[inline(always)]
    pub(crate) fn field(self, offset: u32) -> Word {
        self.0.get((FIRST_FIELD + offset) as usize)
    }

    #[inline(always)]
    pub(crate) fn set_field(self, offset: u32, word: Word) {
        self.0.set((FIRST_FIELD + offset) as usize, word);
    }

    /// Of an array, a string or an immutable collection.
    #[inline(always)]
    pub(crate) fn length(self) -> usize {
        self.0.get(LENGTH) as usize
    }

    #[inline(always)]
    pub(crate) fn elements(self) -> Addr {
        self.0.plus(FIRST_ELEMENT)
    }

    #[inline(always)]
    pub(crate) fn has(self, flag: Flag) -> bool {
        self.0.get(0) & flag as Word != 0
    }

    #[inline(always)]
    pub(crate) fn raise(self, flag: Flag) {
        self.0.set(0, self.0.get(0) | flag as Word);
    }

    #[inline(always)]
    pub(crate) fn lower(self, flag: Flag) {
        self.0.set(0, self.0.get(0) & !(flag as Word));
    }

    #[inline(always)]
    pub(crate) fn mark(self) -> u32 {
        ((self.0.get(0) & MARK) >> 32) as u32
    }

    #[inline(always)]
    pub(crate) fn set_mark(self, mark: u32) {
        self.0.set(0, self.0.get(0) & !MARK | Word::from(mark) << 32);
    }

    /// Of an interned value: its number among those of its type, which depends on thread timing.
    #[inline(always)]
    pub(crate) fn id(self) -> u32 {
        (self.0.minus(1).get(0) >> 32) as u32
    }

    /// Of an interned value: a hash that depends on its content alone.
    #[inline(always)]
    pub(crate) fn content_hash(self) -> u32 {
        self.0.minus(1).get(0) as u32
    }
}

/// A C# string, which derefs to its UTF-16 units. It stays readable while the context allocates.
#[derive(Clone, Copy)]
pub(crate) struct Str(pub(crate) Obj);

impl Str {
    /// The units as they are packed. The last word is padded with zeros.
    #[inline]
    pub(crate) fn words(&self) -> &[Word] {
        self.0.elements().slice(self.0.length().div_ceil(4))
    }
}

impl Deref for Str {
    type Target = [u16];

    #[inline(always)]
    fn deref(&self) -> &[u16] {
        self.0.elements().slice(self.0.length())
    }
}

impl std::fmt::Display for Str {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&String::from_utf16_lossy(self))
    }
}
