//! The order in which the encoder and the decoder visit objects, and the codes that they exchange.

use crate::heap::{Layout, Obj, Sharing};
use crate::program::TypeId;

/// How a reference starts. From `INTERNED` on, codes alternate between the type of an interned
/// value and the number of a known object.
pub(crate) const NULL: u64 = 0;
pub(super) const NEW_OBJECT: u64 = 1;
pub(super) const OPEN: u64 = 2;
pub(crate) const INTERNED: u64 = 3;
pub(super) const KNOWN_OBJECT: u64 = 4;

/// What follows `NEW_OBJECT`.
pub(super) struct NewObject {
    pub ty: TypeId,
    /// It is the array behind a `Storage::LivePrefix` field.
    pub is_list: bool,
}

impl NewObject {
    #[inline(always)]
    pub fn code(self) -> u64 {
        u64::from(self.ty.0) << 1 | u64::from(self.is_list)
    }

    #[inline(always)]
    pub fn of(code: u64) -> NewObject {
        NewObject { ty: TypeId((code >> 1) as u32), is_list: code & 1 != 0 }
    }
}

/// An object whose contents are still to come.
#[derive(Clone, Copy)]
pub(crate) struct Waiting {
    pub object: Obj,
    pub records: u32,
    pub padding: u32,
}

/// Breadth first, except that sets of objects wait until nothing else does: by then most of their
/// elements have numbers to be ordered by.
#[derive(Default)]
pub(crate) struct Walk {
    pub queue: Vec<Waiting>,
    done: usize,
    sets: Vec<Waiting>,
    sets_done: usize,
    /// The objects with identity, in the order met.
    pub numbered: Vec<Obj>,
    /// So many objects are marked for good, and come before those.
    pub pinned: u32,
}

impl Walk {
    #[inline]
    pub(super) fn begin(&mut self) {
        self.queue.clear();
        self.sets.clear();
        self.numbered.clear();
        (self.done, self.sets_done) = (0, 0);
    }

    /// Queues an object. Gives its mark, if a later reference can mean this same one.
    #[inline(always)]
    pub(super) fn meet(&mut self, layout: &Layout, waiting: Waiting, is_list: bool) -> Option<u32> {
        if layout.has_unordered_keys { &mut self.sets } else { &mut self.queue }.push(waiting);
        (layout.sharing != Sharing::Value && !is_list).then(|| {
            self.numbered.push(waiting.object);
            self.pinned + self.numbered.len() as u32
        })
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Waiting> {
        if self.done == self.queue.len() {
            self.queue.push(*self.sets.get(self.sets_done)?);
            self.sets_done += 1;
        }
        self.done += 1;
        Some(self.queue[self.done - 1])
    }
}
