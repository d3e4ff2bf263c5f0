//! What a set of functions leaves as it is, for those who plan a machine.

use super::effects::Effects;
use crate::context::Context;
use crate::heap::{Obj, SlotKind};

use crate::program::FuncId;

/// The part of the state that some functions never change.
pub struct Constants(Effects);

impl Constants {
    /// None if one of `writers` needs the general expander. Here and below, `cx` has just restored
    /// the initial state.
    pub fn under(cx: &Context, writers: impl IntoIterator<Item = FuncId>) -> Option<Constants> {
        Effects::of(cx, writers).map(Constants)
    }

    /// Whether `func` reads nothing else, and assigns to no static.
    pub fn suffice_for(&self, cx: &Context, func: FuncId) -> bool {
        Effects::of(cx, [func]).is_some_and(|reader| !reader.writes_statics() && self.0.spares(cx, &reader))
    }

    /// Replaces each static that may change, or lead to something that may, by an open value.
    pub fn forget_the_rest(&self, cx: &mut Context) {
        let image = cx.image();
        for (at, slot) in
            image.static_slots.iter().enumerate().filter(|(_, slot)| slot.kind != SlotKind::Transient)
        {
            let is_fixed = |object: Obj| {
                let layout = image.layout(object.ty());
                let holds_objects = layout
                    .slots
                    .iter()
                    .any(|slot| slot.is_reference() && image.program.may_hold_objects(slot.ty));
                let mut offsets = 1..=layout.slots.len() as u32;
                !holds_objects && !offsets.any(|offset| self.0.writes_word(image, object.ty(), offset))
            };
            let target = Obj::from_word(cx.statics.start.get(at)).filter(|_| slot.is_reference());
            if self.0.writes_static(at as u32) || !target.is_none_or(is_fixed) {
                let word = cx.unknown(slot.ty);
                cx.statics.start.set(at, word);
            }
        }
    }
}
