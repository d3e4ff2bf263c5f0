//! Raw words in memory. Every access to registers, statics and objects goes through here.
//!
//! An `Addr` is trusted. It comes from a live `Region`, or from a word that type-checked bytecode
//! holds as a reference or address, and offsets come from the layout of its type or pass a bounds
//! check. Regions never move, and the only ones that threads share, the interner's, are written
//! before their objects are published and never after.
#![allow(unsafe_code)]

use std::alloc::{Layout, handle_alloc_error};
use std::{ptr, slice};

use memmap2::MmapMut;

use crate::scalar::Word;

const HUGE_PAGE_BYTES: usize = 2 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Addr(pub Word);

impl Addr {
    #[inline(always)]
    pub fn of<T>(target: *const T) -> Addr {
        Addr(target.expose_provenance() as Word)
    }

    #[inline(always)]
    fn pointer<T>(self) -> *mut T {
        ptr::with_exposed_provenance_mut(self.0 as usize)
    }

    #[inline(always)]
    pub fn plus(self, words: usize) -> Addr {
        Addr(self.0.wrapping_add(words as Word * 8))
    }

    #[inline(always)]
    pub fn minus(self, words: usize) -> Addr {
        Addr(self.0.wrapping_sub(words as Word * 8))
    }

    #[inline(always)]
    pub fn words_since(self, start: Addr) -> usize {
        (self.0.wrapping_sub(start.0) / 8) as usize
    }

    #[inline(always)]
    pub fn get(self, offset: usize) -> Word {
        // SAFETY: the address is trusted, as the module says, and words are aligned.
        unsafe { self.plus(offset).pointer::<Word>().read() }
    }

    #[inline(always)]
    pub fn set(self, offset: usize, word: Word) {
        // SAFETY: as for `get`; and no slice of these words is in use while they are written.
        unsafe { self.plus(offset).pointer::<Word>().write(word) }
    }

    /// A view that must be dropped before the items are written or their region is reused.
    #[inline(always)]
    pub fn slice<'a, T>(self, length: usize) -> &'a [T] {
        // SAFETY: the address is trusted, and callers keep to the rule above.
        unsafe { slice::from_raw_parts(self.pointer(), length) }
    }

    /// A view that must be the only access to the items while it lives.
    #[inline(always)]
    pub fn slice_mut<'a, T>(self, length: usize) -> &'a mut [T] {
        // SAFETY: the address is trusted, and callers keep to the rule above.
        unsafe { slice::from_raw_parts_mut(self.pointer(), length) }
    }

    /// The value that `Addr::of` was given, which its owner keeps alive and in place.
    #[inline(always)]
    pub fn target<'a, T>(self) -> &'a T {
        &self.slice(1)[0]
    }

    /// Copies words here. The two ranges may overlap.
    #[inline(always)]
    pub fn copy_from(self, source: Addr, words: usize) {
        // SAFETY: both addresses are trusted.
        unsafe { ptr::copy(source.pointer::<Word>(), self.pointer(), words) }
    }
}

/// Zeroed words that never move. Pages cost nothing until they are touched.
pub(crate) struct Region {
    _pages: MmapMut,
    pub start: Addr,
    pub words: usize,
}

impl Region {
    pub fn try_new(words: usize) -> Option<Region> {
        let mut pages = MmapMut::map_anon(words.max(1).checked_mul(8)?).ok()?;
        Some(Region { start: Addr::of(pages.as_mut_ptr()), words, _pages: pages })
    }

    /// For the few regions without which nothing runs: failing is like any failed allocation.
    pub fn new(words: usize) -> Region {
        Region::try_new(words).unwrap_or_else(|| handle_alloc_error(Layout::new::<Word>()))
    }

    /// A region that is likely to be filled.
    pub fn try_dense(words: usize) -> Option<Region> {
        let region = Region::try_new(words)?;
        if words * 8 >= HUGE_PAGE_BYTES {
            // Only a hint: without huge pages the region works all the same.
            #[cfg(target_os = "linux")]
            let _ = region._pages.advise(memmap2::Advice::HugePage);
        }
        Some(region)
    }

    pub fn end(&self) -> Addr {
        self.start.plus(self.words)
    }
}
