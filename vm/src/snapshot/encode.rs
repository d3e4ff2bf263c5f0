//! The canonical walk over the heap, which tells a sink what it meets.

use std::ops::Range;

use super::{KNOWN_OBJECT, NEW_OBJECT, NewObject, OPEN, Waiting};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Form, Layout, Need, Obj, Sharing, Slot, SlotKind, Str, mix};
use crate::open;
use crate::program::TypeId;
use crate::scalar::Word;

/// How many references deep the objects of a set are looked into to order them.
const SHAPE_DEPTH: u32 = 3;

/// Takes a state apart into the structure of its heap and the leaves at its ends.
pub(crate) trait Sink {
    /// With `Need::WhileOpen`, it takes a value that the interner does not list like an object.
    const NEED: Need;

    fn structure(&mut self, code: u64);
    fn scalar(&mut self, word: Word);
    fn null(&mut self, slot: Slot);
    fn interned(&mut self, slot: Slot, value: Obj);
    /// An object that lies among the statics.
    fn pinned(&mut self, _number: u32) {}

    /// Hears which word comes next.
    fn visit(&mut self, _word: Addr) {}

    /// Whether the sink has dealt with an object that is not interned, so that the walk leaves it alone.
    fn stops_at(&mut self, _object: Obj, _is_list: bool) -> bool {
        false
    }

    /// Hears of a list of type `array` with `count` elements, and gives the length that it stands
    /// as. The missing elements are zero.
    fn list(&mut self, _array: TypeId, count: usize) -> usize {
        self.structure(count as u64);
        count
    }

    /// What stands for a word that may be an open value.
    fn canonical(&self, _cx: &mut Context, word: Word) -> Result<Word, Stop> {
        Ok(word)
    }
}

pub(crate) struct Encoder<'a, S> {
    pub cx: &'a mut Context,
    pub sink: &'a mut S,
    layouts: &'a [Layout],
}

impl<S: Sink> Encoder<'_, S> {
    /// Encodes what `roots` lists, then every object that it reaches.
    #[inline]
    pub fn run(
        cx: &mut Context,
        sink: &mut S,
        roots: impl FnOnce(&mut Encoder<'_, S>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        cx.walk.begin();
        let mut encoder = Encoder { layouts: &cx.image().layouts, cx, sink };
        let outcome = roots(&mut encoder).and_then(|()| encoder.contents());
        cx.walk.numbered.iter().for_each(|object| object.set_mark(0));
        outcome
    }

    #[inline]
    fn contents(&mut self) -> Result<(), Stop> {
        // Values have no identity and are written out at each use, so a cycle of them never ends.
        let most_objects = self.cx.image().options.limits.arena_bytes / 16;
        while let Some(Waiting { object, records, padding }) = self.cx.walk.next() {
            if self.cx.walk.queue.len() > most_objects {
                return Err(self.cx.out_of_memory());
            }
            let layout = &self.layouts[object.ty().index()];
            if layout.form == Form::Text {
                Str(object).words().iter().for_each(|&word| self.sink.structure(word));
            } else if layout.has_unordered_keys && layout.sharing == Sharing::Identity {
                self.entries(layout, object, records as usize)?;
                continue;
            } else if layout.has_unordered_keys && !object.has(Flag::Interned) {
                self.sort(layout, object);
            }
            let shadow = if object.has(Flag::Shadowed) { layout.slots.len() } else { 0 };
            for record in layout.records(object).take(records as usize) {
                self.record(&layout.slots, record.plus(shadow))?;
            }
            if padding > 0 {
                self.pad(layout, object, records as usize..(records + padding) as usize);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn pad(&mut self, layout: &Layout, array: Obj, elements: Range<usize>) {
        let stride = layout.slots.len();
        for (word, slot) in (elements.start * stride..elements.end * stride).zip(layout.slots.iter().cycle())
        {
            // A word past the end of the array gets an address that nothing else has.
            let exists = word < array.length() * stride;
            self.sink.visit(if exists {
                array.elements().plus(word)
            } else {
                Addr(array.word() + ((word as Word + 1) << 48))
            });
            match slot.kind {
                SlotKind::Scalar(_) => self.sink.scalar(0),
                SlotKind::Reference | SlotKind::Prefix { .. } => self.sink.null(*slot),
                SlotKind::Transient => {}
            }
        }
    }

    #[inline(always)]
    pub fn record(&mut self, slots: &[Slot], record: Addr) -> Result<(), Stop> {
        for (at, slot) in slots.iter().enumerate() {
            self.slot(*slot, record, at)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn slot(&mut self, slot: Slot, record: Addr, at: usize) -> Result<(), Stop> {
        let word = record.get(at);
        self.sink.visit(record.plus(at));
        let prefix = match slot.kind {
            SlotKind::Scalar(_) => {
                self.sink.scalar(self.sink.canonical(self.cx, word)?);
                return Ok(());
            }
            SlotKind::Reference => None,
            SlotKind::Prefix { count } => Some(record.get(count as usize) as usize),
            SlotKind::Transient => return Ok(()),
        };
        self.reference(slot, word, prefix)
    }

    /// With `prefix`, the reference is the only one to an array, of which that many elements count.
    #[inline(always)]
    pub fn reference(&mut self, slot: Slot, word: Word, prefix: Option<usize>) -> Result<(), Stop> {
        let word = self.sink.canonical(self.cx, word)?;
        if open::may_be_open(word) {
            self.sink.structure(OPEN);
            self.sink.scalar(word);
            return Ok(());
        }
        let Some(object) = Obj::from_word(word) else {
            self.sink.null(slot);
            return Ok(());
        };
        if object.has(Flag::Interned) && self.may_name(object) {
            self.sink.interned(slot, object);
            return Ok(());
        }
        if self.sink.stops_at(object, prefix.is_some()) {
            return Ok(());
        }
        let layout = &self.layouts[object.ty().index()];
        match object.mark().checked_sub(1).filter(|_| prefix.is_none()) {
            Some(number) => match number.checked_sub(self.cx.walk.pinned) {
                Some(number) => self.sink.structure(KNOWN_OBJECT + 2 * u64::from(number)),
                None => self.sink.pinned(number),
            },
            None if layout.sharing == Sharing::Value
                && let Some(value) = self.cx.intern(object, S::NEED)?
                && self.may_name(value) =>
            {
                self.sink.interned(slot, value)
            }
            None => self.new_object(layout, object, prefix),
        }
        Ok(())
    }

    #[inline(always)]
    fn may_name(&self, interned: Obj) -> bool {
        S::NEED == Need::Always || self.cx.image().interner.lists(interned)
    }

    #[inline(always)]
    fn new_object(&mut self, layout: &Layout, object: Obj, prefix: Option<usize>) {
        let records = layout.length(object).min(prefix.unwrap_or(usize::MAX));
        self.sink.structure(NEW_OBJECT);
        self.sink.structure(NewObject { ty: object.ty(), is_list: prefix.is_some() }.code());
        let mut length = records;
        if prefix.is_some() {
            length = self.sink.list(object.ty(), records);
        } else if layout.form != Form::Record {
            self.sink.structure(records as u64);
        }
        let waiting =
            Waiting { object, records: records as u32, padding: length.saturating_sub(records) as u32 };
        if let Some(mark) = self.cx.walk.meet(layout, waiting, prefix.is_some()) {
            object.set_mark(mark);
        }
    }

    #[inline(never)]
    fn sort(&self, layout: &Layout, collection: Obj) {
        self.cx.sort_elements(collection, |element| self.shape(&layout.slots, element, SHAPE_DEPTH));
    }

    /// Encodes the entries of a table in order. They stay where they lie, since its index points at them.
    #[inline(never)]
    fn entries(&mut self, layout: &Layout, table: Obj, count: usize) -> Result<(), Stop> {
        let sorted =
            self.cx.sorted_records(table, count, |entry| self.shape(&layout.slots, entry, SHAPE_DEPTH));
        let mut encode = |entry| self.record(&layout.slots, entry);
        match sorted {
            Some(entries) => entries.into_iter().try_for_each(encode),
            None => layout.records(table).take(count).try_for_each(&mut encode),
        }
    }

    /// A hash of what a record looks like, which tells apart most objects that tie in a set's order.
    fn shape(&self, slots: &[Slot], record: Addr, depth: u32) -> u64 {
        slots.iter().enumerate().fold(0, |hash, (at, slot)| {
            let word = record.get(at);
            let part = match (slot.kind, Obj::from_word(word)) {
                _ if self.cx.cells.is_open(word) => 1,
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
            return Str(object).iter().fold(ty, |hash, &unit| mix(hash, unit.into()));
        }
        let shapes =
            layout.records(object).take(prefix).map(|record| self.shape(&layout.slots, record, depth - 1));
        // The elements of a set are not yet in their final order.
        if layout.key_slots.is_some() { shapes.fold(ty, u64::wrapping_add) } else { shapes.fold(ty, mix) }
    }
}
