//! Moves the objects that no rule can replace from the heap to the statics.

use std::ops::Range;

use ahash::HashMap;

use super::effects::Effects;
use crate::bytecode::Kind;
use crate::context::Context;
use crate::heap::{Addr, Flag, Obj, Sharing, Slot, SlotKind};
use crate::optimize::Known;
use crate::program::TypeId;
use crate::scalar::{Scalar, Word};

/// More than this stays in the heap, so that comparing the statics with their shadow stays cheap.
const MOST_MUTABLE_WORDS: usize = 4096;

/// A state in which labels have shown more objects is not packed.
const MOST_EXPOSED: u32 = 32;

/// A word of the statics or of a pinned object.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// A list's count is named by its place among the statics.
    pub slot: Slot,
    /// None if it can change.
    pub known: Option<Known>,
    pub initial: Word,
    /// The first cell that is like it. The elements of an array are alike.
    pub family: u32,
}

#[derive(Default)]
pub(super) struct Pinning {
    /// The program's statics, the control number, the exposed objects, and then the pinned objects.
    pub cells: Vec<Cell>,
    pub control: u32,
    pub exposed: Range<u32>,
    /// The first cell of each pinned object that has identity.
    pub numbered: Vec<u32>,
}

impl Pinning {
    /// `cx` has just decoded the initial state.
    pub fn of(cx: &Context, effects: &Effects, exposes_objects: bool) -> Pinning {
        let image = cx.image();
        let mut pinning = Pinning::default();
        let mut fixed: Vec<bool> =
            (0..image.static_slots.len() as u32).map(|slot| !effects.writes_static(slot)).collect();
        for (at, &slot) in image.static_slots.iter().enumerate() {
            pinning.cells.push(Cell {
                slot,
                known: None,
                initial: cx.statics.start.get(at),
                family: at as u32,
            });
        }
        pinning.control = fixed.len() as u32;
        // Any type whose values are never interned will do for their slots.
        let class =
            (0..).map(TypeId).zip(&image.layouts).find(|(_, layout)| layout.sharing == Sharing::Identity);
        let exposed = Slot { kind: SlotKind::Reference, ty: class.map_or(TypeId(0), |(ty, _)| ty) };
        let room =
            if class.is_some() && (exposes_objects || !cx.exposed().is_empty()) { MOST_EXPOSED } else { 0 };
        pinning.exposed = pinning.control + 1..pinning.control + 1 + room;
        let control = Slot { kind: SlotKind::Scalar(Scalar::U32), ..Slot::IGNORED };
        for slot in [control].into_iter().chain(pinning.exposed.clone().map(|_| exposed)) {
            pinning.cells.push(Cell { slot, known: None, initial: 0, family: fixed.len() as u32 });
            fixed.push(false);
        }

        // A set of objects is ordered by the walk's numbers, which must then be those of the general encoding.
        let pins = !image.layouts.iter().any(|layout| layout.has_unordered_keys);
        let mut pinned = HashMap::<Obj, Known>::default();
        let mut at = 0;
        while let Some(&Cell { slot, initial, .. }) = pinning.cells.get(at) {
            let object =
                Obj::from_word(initial).filter(|object| slot.is_reference() && !object.has(Flag::Interned));
            let untracked = image.untracked_slots.get(at).filter(|_| slot.kind == SlotKind::Transient);
            let is_reference = untracked.unwrap_or(&slot).is_reference();
            pinning.cells[at].known = match object {
                _ if !fixed[at] => None,
                None if is_reference => Some(Known::Word(Kind::Reference, initial)),
                None => Some(Known::Word(Kind::Number, initial)),
                Some(object) if pinned.contains_key(&object) => pinned.get(&object).copied(),
                Some(object) if pins && slot.kind == SlotKind::Reference => {
                    let known = pinning.pin(cx, effects, object, &mut fixed);
                    pinned.extend(known.map(|known| (object, known)));
                    known
                }
                Some(_) => None,
            };
            at += 1;
        }
        pinning
    }

    fn pin(&mut self, cx: &Context, effects: &Effects, object: Obj, fixed: &mut Vec<bool>) -> Option<Known> {
        let (layout, first) = (cx.layout(object.ty()), self.cells.len() as u32);
        let words = layout.size(object);
        let body = words - layout.length(object) * layout.slots.len();
        let changes =
            |offset: usize| offset >= body && effects.writes_word(cx.image(), object.ty(), offset as u32);
        if self.cells.len() + words > MOST_MUTABLE_WORDS && (0..words).any(changes) {
            return None;
        }
        for offset in 0..words {
            let within = offset.checked_sub(body).map(|word| word % layout.slots.len());
            let mut slot = within.map_or(Slot::IGNORED, |within| layout.slots[within]);
            if let SlotKind::Prefix { count } = &mut slot.kind {
                *count += first + (offset - within.unwrap_or(0)) as u32;
            }
            let family = first + within.map_or(offset, |within| body + within) as u32;
            self.cells.push(Cell { slot, known: None, initial: object.0.get(offset), family });
            fixed.push(!changes(offset));
        }
        if layout.sharing != Sharing::Value {
            self.numbered.push(first);
        }
        Some(Known::Pinned { slot: first, words: words as u32 })
    }

    /// Restores a snapshot, and moves its pinned objects to their places. False if it has no room.
    pub fn restore(&self, cx: &mut Context, snapshot: &[u8]) -> bool {
        cx.checkpoint.forget_snapshot();
        if cx.restore(snapshot).is_err() || cx.exposed.len() > self.exposed.len() {
            return false;
        }
        // A snapshot spells out the values that it may not name, but here they are interned all the same.
        cx.walk.queue.iter().for_each(|waiting| waiting.object.lower(Flag::Unshared));
        let (statics, mut moved) = (cx.statics.start, HashMap::<Word, Word>::default());
        let mut exposed = cx.exposed.iter().map(|object| object.word());
        self.exposed.clone().for_each(|cell| statics.set(cell as usize, exposed.next().unwrap_or(0)));
        // A pinned object's cells come after one that refers to it.
        for (at, cell) in self.cells.iter().enumerate() {
            if let Some(Known::Pinned { slot, words }) = cell.known {
                let (object, home) = (Addr(statics.get(at)), statics.plus(slot as usize));
                if moved.insert(object.0, home.0).is_none() {
                    home.copy_from(object, words as usize);
                }
            }
        }
        let redirect = |record: Addr, at: usize, slot: Slot| {
            if let Some(&home) = moved.get(&record.get(at)).filter(|_| slot.is_reference()) {
                record.set(at, home);
            }
        };
        self.cells.iter().enumerate().for_each(|(at, cell)| redirect(statics, at, cell.slot));
        for waiting in &cx.walk.queue {
            let layout = cx.layout(waiting.object.ty());
            for record in layout.records(waiting.object) {
                layout.slots.iter().enumerate().for_each(|(at, slot)| redirect(record, at, *slot));
            }
        }
        cx.exposed
            .iter_mut()
            .for_each(|object| object.0.0 = *moved.get(&object.word()).unwrap_or(&object.word()));
        self.set_marks(cx, true);
        true
    }

    /// With their marks, a walk over the heap stops at pinned objects.
    pub fn set_marks(&self, cx: &mut Context, are_on: bool) {
        for (mark, &first) in (1..).zip(&self.numbered) {
            Obj(cx.statics.start.plus(first as usize)).set_mark(if are_on { mark } else { 0 });
        }
        cx.walk.pinned = if are_on { self.numbered.len() as u32 } else { 0 };
    }
}
