//! The general encoding's bytes: structure and leaves in one stream, seven bits a byte.

use super::{INTERNED, NULL, Place, Sink, Source};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Need, Obj, Slot};
use crate::open::{CellId, Tag};
use crate::program::TypeId;
use crate::scalar::Word;

/// Starts an open value, whose cell follows. No number is written like this, as its top bits would be zero.
const OPEN_VALUE: [u8; 2] = [0x80, 0];

pub(super) struct Writer<'a> {
    pub out: &'a mut Vec<u8>,
    /// Makes input for a hash instead: no ids, and no open values renamed.
    pub by_content: bool,
    pub tag: Tag,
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
        match self.tag.cell_of(word) {
            Some(cell) => {
                self.out.extend(OPEN_VALUE);
                self.structure(cell.into());
            }
            None => self.structure((word << 1) ^ (word as i64 >> 63) as u64),
        }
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
    fn canonical(&self, cx: &mut Context, word: Word) -> Result<Word, Stop> {
        if !self.tag.is_on(word) {
            Ok(word)
        } else if self.by_content {
            Ok(cx.known(word)?.unwrap_or(0))
        } else {
            cx.canonical(word)
        }
    }
}

pub(super) struct Reader<'a> {
    pub bytes: &'a [u8],
    pub position: usize,
    /// What it gives open values.
    tag: Tag,
    pub met_open_value: bool,
    /// It has met a number that has that tag.
    pub met_tag: bool,
}

impl Reader<'_> {
    pub fn new(bytes: &[u8], tag: Tag) -> Reader<'_> {
        Reader { bytes, position: 0, tag, met_open_value: false, met_tag: false }
    }

    #[cold]
    fn open_value(&mut self) -> Word {
        self.position += OPEN_VALUE.len();
        self.met_open_value = true;
        self.tag.word(self.structure() as CellId)
    }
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
        let signed = |number: u64| (number >> 1) ^ (number & 1).wrapping_neg();
        if self.bytes[self.position] < 0x80 {
            return signed(self.structure());
        }
        if self.bytes[self.position..].starts_with(&OPEN_VALUE) {
            return self.open_value();
        }
        let word = signed(self.structure());
        self.met_tag |= self.tag.is_on(word);
        word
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
