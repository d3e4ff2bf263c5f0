//! The general encoding's bytes: structure and leaves in one stream, seven bits a byte.

use super::{INTERNED, NULL, Place, Sink, Source};
use crate::context::Context;
use crate::heap::{Need, Obj, Slot};
use crate::open;
use crate::program::TypeId;
use crate::scalar::Word;

pub(super) struct Writer<'a> {
    pub out: &'a mut Vec<u8>,
    /// Makes input for a hash instead: no ids, and no open values renamed.
    pub by_content: bool,
}

impl Sink for Writer<'_> {
    const NEED: Need = Need::WhileOpen;

    #[inline(always)]
    fn structure(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.out.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.out.push(number as u8);
    }

    #[inline(always)]
    fn scalar(&mut self, word: Word) {
        self.structure((word << 1) ^ (word as i64 >> 63) as u64);
    }

    #[inline(always)]
    fn null(&mut self, _: Slot) {
        self.structure(NULL);
    }

    #[inline(always)]
    fn interned(&mut self, _: Slot, value: Obj) {
        self.structure(INTERNED + 2 * u64::from(value.ty().0));
        self.structure(if self.by_content { value.content_hash() } else { value.id() }.into());
    }

    #[inline(always)]
    fn canonical(&self, cx: &mut Context, word: Word) -> Word {
        if !open::is_open(word) {
            word
        } else if self.by_content {
            cx.cells.known(word).unwrap_or(0)
        } else {
            cx.cells.canonical(word)
        }
    }
}

pub(super) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
}

impl Source for Reader<'_> {
    #[inline(always)]
    fn structure(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.bytes[self.position];
            self.position += 1;
            number |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    #[inline(always)]
    fn scalar(&mut self, _: Place) -> Word {
        let number = self.structure();
        (number >> 1) ^ (number & 1).wrapping_neg()
    }

    #[inline(always)]
    fn leaf(&mut self, cx: &mut Context, code: u64, _: Place) -> Word {
        if code == NULL {
            return 0;
        }
        let id = self.structure() as u32;
        cx.interned(TypeId(((code - INTERNED) / 2) as u32), id).word()
    }
}
