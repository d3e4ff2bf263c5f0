//! From the heap to bytes.

use super::{INTERNED, KNOWN_OBJECT, NEW_OBJECT, NULL, OPEN};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Form, Obj, Sharing, Slot, SlotKind, Str, mix};
use crate::open;
use crate::scalar::Word;

/// How many references deep the objects of a set are looked into to order them.
const SHAPE_DEPTH: u32 = 3;

pub(crate) struct Encoder<'a> {
    pub cx: &'a mut Context,
    pub out: &'a mut Vec<u8>,
    /// Makes input for a hash instead: no ids, and no open values renamed.
    by_content: bool,
}

/// Appends a number, seven bits a byte.
#[inline(always)]
pub(crate) fn put(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

impl Encoder<'_> {
    /// Encodes what `roots` lists, then every object that it reaches.
    pub fn run(
        cx: &mut Context,
        out: &mut Vec<u8>,
        by_content: bool,
        roots: impl FnOnce(&mut Encoder<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        cx.codec.queue.clear();
        cx.codec.numbered.truncate(cx.codec.pinned);
        let mut encoder = Encoder {
            cx,
            out,
            by_content,
        };
        let outcome = roots(&mut encoder).and_then(|()| encoder.contents());
        cx.codec.numbered[cx.codec.pinned..]
            .iter()
            .for_each(|object| object.set_mark(0));
        outcome
    }

    fn contents(&mut self) -> Result<(), Stop> {
        // Values have no identity and are written out at each use, so a cycle of them never ends.
        let most_objects = self.cx.image().options.limits.arena_bytes / 16;
        let mut done = 0;
        while let Some(&(object, records)) = self.cx.codec.queue.get(done) {
            done += 1;
            if done > most_objects {
                return Err(self.cx.out_of_memory());
            }
            let layout = self.cx.layout(object.ty());
            if layout.key_slots.is_some() {
                self.cx.sort_elements(object, |element| {
                    self.shape(&layout.slots, element, SHAPE_DEPTH)
                });
            }
            let shadow = if object.has(Flag::Shadowed) {
                layout.slots.len()
            } else {
                0
            };
            for record in layout.records(object).take(records) {
                self.record(&layout.slots, record.plus(shadow))?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn record(&mut self, slots: &[Slot], record: Addr) -> Result<(), Stop> {
        for (at, slot) in slots.iter().enumerate() {
            let word = record.get(at);
            match slot.kind {
                SlotKind::Scalar(_) => {
                    let number = self.canonical(word) as i64;
                    put(self.out, ((number << 1) ^ (number >> 63)) as u64);
                }
                SlotKind::Reference => self.reference(word, None)?,
                SlotKind::Prefix { count } => {
                    self.reference(word, Some(record.get(count as usize) as usize))?
                }
                SlotKind::Transient => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn canonical(&mut self, word: Word) -> Word {
        if !open::is_open(word) {
            word
        } else if self.by_content {
            self.cx.cells.known(word).unwrap_or(0)
        } else {
            self.cx.cells.canonical(word)
        }
    }

    /// With `prefix`, the reference is the only one to an array, of which that many elements count.
    #[inline]
    pub fn reference(&mut self, word: Word, prefix: Option<usize>) -> Result<(), Stop> {
        let word = self.canonical(word);
        if open::is_open(word) {
            put(self.out, OPEN);
            put(self.out, word);
            return Ok(());
        }
        let Some(object) = Obj::from_word(word) else {
            put(self.out, NULL);
            return Ok(());
        };
        if let Some(value) = self.cx.intern(object)? {
            put(self.out, INTERNED + 2 * u64::from(value.ty().0));
            put(
                self.out,
                if self.by_content {
                    value.content_hash()
                } else {
                    value.id()
                }
                .into(),
            );
        } else if object.mark() != 0 && prefix.is_none() {
            put(self.out, KNOWN_OBJECT + 2 * u64::from(object.mark() - 1));
        } else {
            self.new_object(object, prefix);
        }
        Ok(())
    }

    #[inline]
    fn new_object(&mut self, object: Obj, prefix: Option<usize>) {
        let layout = self.cx.layout(object.ty());
        let records = layout.length(object).min(prefix.unwrap_or(usize::MAX));
        put(self.out, NEW_OBJECT);
        let numbered = layout.sharing != Sharing::Value && prefix.is_none();
        put(
            self.out,
            u64::from(object.ty().0) << 1 | u64::from(numbered),
        );
        if layout.form != Form::Record {
            put(self.out, records as u64);
        }
        let codec = &mut self.cx.codec;
        codec.queue.push((object, records));
        if numbered {
            codec.numbered.push(object);
            object.set_mark(codec.numbered.len() as u32);
        }
    }

    /// A hash of what a record looks like, which tells apart most objects that tie in a set's order.
    fn shape(&self, slots: &[Slot], record: Addr, depth: u32) -> u64 {
        slots.iter().enumerate().fold(0, |hash, (at, slot)| {
            let word = record.get(at);
            let part = match (slot.kind, Obj::from_word(word)) {
                _ if open::is_open(word) => 1,
                (SlotKind::Scalar(_), _) => word,
                (SlotKind::Reference, Some(object)) => self.object_shape(object, usize::MAX, depth),
                (SlotKind::Prefix { count }, Some(array)) => {
                    self.object_shape(array, record.get(count as usize) as usize, depth)
                }
                _ => 0,
            };
            mix(hash, part)
        })
    }

    fn object_shape(&self, object: Obj, prefix: usize, depth: u32) -> u64 {
        let (layout, ty) = (self.cx.layout(object.ty()), Word::from(object.ty().0));
        if object.mark() != 0 || depth == 0 {
            return mix(ty, object.mark().into());
        }
        if layout.form == Form::Text {
            return Str(object)
                .iter()
                .fold(ty, |hash, &unit| mix(hash, unit.into()));
        }
        let shapes = layout
            .records(object)
            .take(prefix)
            .map(|record| self.shape(&layout.slots, record, depth - 1));
        // The elements of a set are not yet in their final order.
        if layout.key_slots.is_some() {
            shapes.fold(ty, u64::wrapping_add)
        } else {
            shapes.fold(ty, mix)
        }
    }
}
