//! Where objects live: raw memory, the arena of a step, the interner, and each type's layout.

mod allocate;
mod arena;
mod content;
mod interner;
mod layout;
mod likeness;
mod memory;
mod object;
mod reclaim;

pub(crate) use arena::Arena;
pub(crate) use content::mix;
pub(crate) use interner::{Interner, Need, Seen};
pub(crate) use layout::{Form, Layout, Sharing, Slot, SlotKind, slots_of};
pub(crate) use likeness::Likeness;
pub(crate) use memory::{Addr, Region};
pub(crate) use object::{FIRST_ELEMENT, Flag, LENGTH, Obj, Str};
