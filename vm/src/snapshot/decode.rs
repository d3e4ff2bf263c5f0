//! Builds a heap from what a source says, in the order of the encoder's walk.

use super::{KNOWN_OBJECT, NEW_OBJECT, NewObject, OPEN, Waiting};
use crate::bytecode::FIRST_FIELD;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Form, Obj, Sharing, Slot, SlotKind, Str};
use crate::program::TypeId;
use crate::scalar::Word;

/// A word that is being decoded.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub record: Addr,
    pub at: usize,
    /// The object that holds it, or none for a root.
    pub owner: Option<Obj>,
}

/// Gives back what a `Sink` took.
pub(crate) trait Source {
    fn structure(&mut self) -> u64;
    /// How the reference in `slot` starts.
    fn reference(&mut self, _slot: Slot) -> u64 {
        self.structure()
    }

    fn scalar(&mut self, place: Place) -> Word;
    /// The reference that starts with a `code` of the sink's own.
    fn leaf(&mut self, cx: &mut Context, code: u64, place: Place) -> Word;
    /// Hears that `place` holds an object.
    fn pointer(&mut self, _place: Place, _slot: Slot, _object: Obj) {}

    /// The length that a list stands as, and the room that its array gets.
    fn list(&mut self, _array: TypeId) -> (usize, usize) {
        let length = self.structure() as usize;
        (length, length)
    }
}

pub(crate) struct Decoder<'a, S> {
    pub cx: &'a mut Context,
    pub source: &'a mut S,
}

impl<S: Source> Decoder<'_, S> {
    /// Mirrors `Encoder::run`.
    pub fn run(
        cx: &mut Context,
        source: &mut S,
        roots: impl FnOnce(&mut Decoder<'_, S>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        cx.walk.begin();
        let mut decoder = Decoder { cx, source };
        roots(&mut decoder)?;
        while let Some(Waiting { object, records, .. }) = decoder.cx.walk.next() {
            let layout = decoder.cx.layout(object.ty());
            if layout.form == Form::Text {
                let words = Str(object).words().len();
                object.elements().slice_mut(words).fill_with(|| decoder.source.structure());
            }
            for record in layout.records(object).take(records as usize) {
                for (at, slot) in layout.slots.iter().enumerate() {
                    decoder.slot(*slot, Place { record, at, owner: Some(object) })?;
                }
                if layout.opaque {
                    record.plus(layout.slots.len()).copy_from(record, layout.slots.len());
                }
            }
        }
        Ok(())
    }

    pub fn record(&mut self, slots: &[Slot], record: Addr) -> Result<(), Stop> {
        slots
            .iter()
            .enumerate()
            .try_for_each(|(at, slot)| self.slot(*slot, Place { record, at, owner: None }))
    }

    #[inline(always)]
    pub fn slot(&mut self, slot: Slot, place: Place) -> Result<(), Stop> {
        let word = match slot.kind {
            SlotKind::Scalar(_) => self.source.scalar(place),
            SlotKind::Reference | SlotKind::Prefix { .. } => self.reference(slot, place)?,
            SlotKind::Transient => return Ok(()),
        };
        place.record.set(place.at, word);
        Ok(())
    }

    #[inline(always)]
    fn reference(&mut self, slot: Slot, place: Place) -> Result<Word, Stop> {
        let object = match self.source.reference(slot) {
            NEW_OBJECT => self.new_object()?,
            OPEN => return Ok(self.source.scalar(place)),
            code @ KNOWN_OBJECT.. if code % 2 == KNOWN_OBJECT % 2 => {
                self.cx.walk.numbered[((code - KNOWN_OBJECT) / 2) as usize]
            }
            code => return Ok(self.source.leaf(self.cx, code, place)),
        };
        self.source.pointer(place, slot, object);
        Ok(object.word())
    }

    #[inline]
    fn new_object(&mut self) -> Result<Obj, Stop> {
        let NewObject { ty, is_list } = NewObject::of(self.source.structure());
        let layout = self.cx.layout(ty);
        let (records, room) = match layout.form {
            Form::Record => (1, 1),
            _ if is_list => self.source.list(ty),
            _ => [self.source.structure() as usize; 2].into(),
        };
        let object = if layout.form != Form::Record {
            self.cx.new_array(ty, room)?
        } else if layout.opaque {
            let object = self.cx.allocate(ty, FIRST_FIELD as usize + 2 * layout.slots.len())?;
            object.raise(Flag::Shadowed);
            object
        } else {
            self.cx.new_object(ty)?
        };
        if layout.sharing == Sharing::Value {
            object.raise(Flag::Frozen);
            object.raise(Flag::Unshared);
        }
        self.cx.walk.meet(layout, Waiting { object, records: records as u32, padding: 0 }, is_list);
        Ok(object)
    }
}
