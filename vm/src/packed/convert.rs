//! Converts between packed states and the general encoding.

use super::packer::Packer;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Obj;
use crate::program::TypeId;
use crate::scalar::Word;

impl Packer {
    /// Runs a walk that is to take pinned objects for ordinary ones.
    pub(super) fn unpinned<T>(&self, cx: &mut Context, walk: impl FnOnce(&mut Context) -> T) -> T {
        let pinning = &self.machine.schema.pinning;
        pinning.set_marks(cx, false);
        let outcome = walk(cx);
        pinning.set_marks(cx, true);
        outcome
    }

    /// Appends the snapshot of `state`.
    pub(super) fn snapshot(
        &mut self,
        cx: &mut Context,
        state: &[Word],
        out: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        self.unpack(cx, state)?;
        let outcome = self.unpinned(cx, |cx| cx.snapshot(&[], out));
        if self.machine.schema.sorts_in_place {
            self.roll_back(cx);
        }
        outcome
    }

    /// The packed form of a snapshot; none if it cannot have one. It means nothing if a value has overflowed.
    pub(super) fn pack(
        &mut self,
        cx: &mut Context,
        snapshot: &[u8],
        control: impl FnOnce(Vec<TypeId>) -> u32,
    ) -> Option<Vec<Word>> {
        let schema = &self.machine.schema;
        let is_placed = schema.pinning.restore(cx, snapshot);
        let state = is_placed.then(|| {
            let number = control(cx.exposed.iter().map(|object| object.ty()).collect());
            self.statics.set(self.machine.schema.pinning.control as usize, number.into());
            self.pack_whole(cx).ok()
        });
        self.roll_back(cx);
        self.leave_instance();
        state.flatten()
    }

    /// Lists the exposed objects of the state in memory, where natives look for them.
    #[inline]
    pub(super) fn load_exposed(&mut self, cx: &mut Context) {
        let cells = self.machine.schema.pinning.exposed.clone();
        cx.exposed.clear();
        cx.exposed.extend(cells.map_while(|cell| Obj::from_word(self.statics.get(cell as usize))));
    }

    /// The reverse, after a step has exposed more.
    pub(super) fn store_exposed(&self, cx: &Context) {
        let cells = self.machine.schema.pinning.exposed.clone();
        cells.zip(&cx.exposed).for_each(|(cell, object)| self.statics.set(cell as usize, object.word()));
    }
}
