//! Moves the objects that no rule can replace from the heap to the statics.

use ahash::HashMap;

use super::effects::Effects;
use crate::bytecode::Kind;
use crate::context::Context;
use crate::heap::{Addr, Flag, Obj, Sharing, Slot, SlotKind};
use crate::optimize::Known;

use crate::scalar::{Scalar, Word};

/// More than this stays in the heap, so that comparing the statics with their shadow stays cheap.
const MOST_MUTABLE_WORDS: usize = 4096;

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
    /// The program's statics, the control state, and then the pinned objects.
    pub cells: Vec<Cell>,
    /// Each object by its place in the walk over the initial state, with its first cell.
    objects: Vec<(usize, u32)>,
    /// The first cell of each pinned object that has identity.
    pub numbered: Vec<u32>,
}

impl Pinning {
    /// `cx` has just decoded the initial state.
    pub fn of(cx: &Context, effects: &Effects) -> Pinning {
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
        let control = Slot { kind: SlotKind::Scalar(Scalar::U32), ..Slot::IGNORED };
        pinning.cells.push(Cell { slot: control, known: None, initial: 0, family: fixed.len() as u32 });
        fixed.push(false);

        // A set of objects is ordered by the walk's numbers, which must then be those of the general encoding.
        let pins = !image.layouts.iter().any(|layout| layout.has_unordered_keys);
        let places: HashMap<Obj, usize> =
            cx.walk.queue.iter().enumerate().map(|(place, waiting)| (waiting.object, place)).collect();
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
                    let known = pinning.pin(cx, effects, object, places[&object], &mut fixed);
                    pinned.extend(known.map(|known| (object, known)));
                    known
                }
                Some(_) => None,
            };
            at += 1;
        }
        pinning
    }

    fn pin(
        &mut self,
        cx: &Context,
        effects: &Effects,
        object: Obj,
        place: usize,
        fixed: &mut Vec<bool>,
    ) -> Option<Known> {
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
        self.objects.push((place, first));
        if layout.sharing != Sharing::Value {
            self.numbered.push(first);
        }
        Some(Known::Pinned { slot: first, words: words as u32 })
    }

    /// Does the move in a context that has just decoded the initial state.
    pub fn install(&self, cx: &mut Context) {
        let statics = cx.statics.start;
        let mut moved = HashMap::<Word, Word>::default();
        for &(place, first) in &self.objects {
            let (object, home) = (cx.walk.queue[place].object, statics.plus(first as usize));
            home.copy_from(object.0, cx.layout(object.ty()).size(object));
            moved.insert(object.word(), home.0);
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
        for (mark, &first) in (1..).zip(&self.numbered) {
            Obj(statics.plus(first as usize)).set_mark(mark);
        }
        cx.walk.pinned = self.numbered.len() as u32;
    }
}
