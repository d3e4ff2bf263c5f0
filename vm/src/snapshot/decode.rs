//! From bytes to the heap.

use std::ops::Range;

use super::{INTERNED, KNOWN_OBJECT, NEW_OBJECT, NULL, OPEN};
use crate::bytecode::FIRST_FIELD;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Form, Obj, Sharing, Slot, SlotKind};
use crate::program::TypeId;
use crate::scalar::Word;

/// Hears which bytes each word came from.
pub(crate) trait Listener {
    fn decoded(&mut self, word: Addr, slot: Slot, bytes: Range<usize>);
}

impl Listener for () {
    #[inline(always)]
    fn decoded(&mut self, _: Addr, _: Slot, _: Range<usize>) {}
}

pub(crate) struct Decoder<'a, L> {
    pub cx: &'a mut Context,
    bytes: &'a [u8],
    position: usize,
    listener: L,
}

impl<L: Listener> Decoder<'_, L> {
    /// Mirrors `Encoder::run`, and gives the number of bytes read.
    pub fn run(
        cx: &mut Context,
        bytes: &[u8],
        listener: L,
        roots: impl FnOnce(&mut Decoder<'_, L>) -> Result<(), Stop>,
    ) -> Result<usize, Stop> {
        cx.codec.queue.clear();
        cx.codec.numbered.truncate(cx.codec.pinned);
        let mut decoder = Decoder {
            cx,
            bytes,
            position: 0,
            listener,
        };
        roots(&mut decoder)?;
        let mut done = 0;
        while let Some(&(object, _)) = decoder.cx.codec.queue.get(done) {
            done += 1;
            let layout = decoder.cx.layout(object.ty());
            for record in layout.records(object) {
                decoder.record(&layout.slots, record)?;
                if layout.opaque {
                    record
                        .plus(layout.slots.len())
                        .copy_from(record, layout.slots.len());
                }
            }
        }
        Ok(decoder.position)
    }

    #[inline(always)]
    pub fn take(&mut self) -> u64 {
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

    #[inline]
    pub fn record(&mut self, slots: &[Slot], record: Addr) -> Result<(), Stop> {
        for (at, slot) in slots.iter().enumerate() {
            let start = self.position;
            let word = match slot.kind {
                SlotKind::Scalar(_) => {
                    let number = self.take();
                    (number >> 1) ^ (number & 1).wrapping_neg()
                }
                SlotKind::Reference | SlotKind::Prefix { .. } => self.reference()?,
                SlotKind::Transient => continue,
            };
            record.set(at, word);
            self.listener
                .decoded(record.plus(at), *slot, start..self.position);
        }
        Ok(())
    }

    #[inline]
    pub fn reference(&mut self) -> Result<Word, Stop> {
        Ok(match self.take() {
            NULL => 0,
            NEW_OBJECT => self.new_object()?.word(),
            OPEN => self.take(),
            code if code % 2 == KNOWN_OBJECT % 2 => {
                self.cx.codec.numbered[((code - KNOWN_OBJECT) / 2) as usize].word()
            }
            code => {
                let id = self.take() as u32;
                self.cx
                    .interned(TypeId(((code - INTERNED) / 2) as u32), id)
                    .word()
            }
        })
    }

    #[inline]
    fn new_object(&mut self) -> Result<Obj, Stop> {
        let code = self.take();
        let ty = TypeId((code >> 1) as u32);
        let layout = self.cx.layout(ty);
        let object = if layout.form != Form::Record {
            let length = self.take() as usize;
            self.cx.new_array(ty, length)?
        } else if layout.opaque {
            let object = self
                .cx
                .allocate(ty, FIRST_FIELD as usize + 2 * layout.slots.len())?;
            object.raise(Flag::Shadowed);
            object
        } else {
            self.cx.new_object(ty)?
        };
        if layout.sharing == Sharing::Value {
            object.raise(Flag::Frozen);
            object.raise(Flag::HoldsObjects);
        }
        self.cx.codec.queue.push((object, 0));
        if code & 1 != 0 {
            self.cx.codec.numbered.push(object);
        }
        Ok(object)
    }
}
