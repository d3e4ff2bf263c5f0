//! What the words of a packed machine's statics are for. It never changes while the machine runs.

use std::ops::Range;

use ahash::{HashMap, HashSet};

use super::domains::{MOST_DOMAINS, OFFER_WORDS};
use super::pinning::{Cell, Pinning};
use crate::heap::{Obj, Sharing, Slot, SlotKind};
use crate::image::Image;
use crate::program::{TypeId, TypeKind};
use crate::scalar::{Scalar, Word};

/// Fields of one class share a range of values. Class 0 is that of shape ids.
pub(super) type Class = u32;
pub(super) const SHAPE_CLASS: Class = 0;

/// How a word becomes a number. Null is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Scalar,
    /// One more than the id of an interned value of just this type.
    Interned(TypeId),
    /// One more than the number of a pinned object.
    Pinned,
}

/// A cell that has the same field in every state.
#[derive(Clone, Copy)]
pub(super) struct Fixed {
    pub cell: u32,
    pub kind: Kind,
    pub class: Class,
    /// As a number.
    pub initial: Word,
    /// It is the count of a list, whose elements depend on it.
    pub counts: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Constant, or no part of the state.
    None,
    Fixed(u32),
    /// It may refer to the heap, so the shape says what it is.
    Root(u32),
}

/// The words that describe a fixed field to generated code, so that widening needs no new code.
#[derive(Clone, Copy)]
pub(crate) enum Descriptor {
    Lowest,
    Mask,
    /// What the parent has in the field.
    Stored,
    Shift,
    ByteOffset,
}

/// Words that a worker and its generated code share.
#[derive(Clone, Copy)]
pub(super) enum Register {
    /// Where the next successor goes: its tag, then the bits in which it differs from its parent.
    Cursor,
    StrideBytes,
    /// The position of the move under way, and how many choices and captures it has made. Only a
    /// step that may make any sets them.
    Position,
    Chosen,
    Captured,
    /// The first of `LOG_WORDS` addresses that the step has written.
    Log,
    /// The first word of the first domain's offer.
    Offers = Register::Log as isize + LOG_WORDS as isize,
}

pub(super) const LOG_WORDS: u32 = 32;

pub(super) const DESCRIPTOR_WORDS: u32 = 5;
const REGISTERS: u32 = Register::Offers as u32 + (MOST_DOMAINS * OFFER_WORDS) as u32;
const MEMO_WORDS: u32 = 2;

/// The statics are laid out as: cells, their shadows, descriptors, registers and memo tables.
pub(super) struct Schema {
    pub pinning: Pinning,
    pub roles: Vec<Role>,
    /// The cells before the first that can change, and after the last, are never compared.
    pub changing: Range<usize>,
    pub fixed: Vec<Fixed>,
    pub roots: Vec<(u32, Class)>,
    /// For each type, the class of its first slot.
    pub first_class: Vec<Class>,
    /// For each class, the greatest value that its type declares, if it is a small one.
    pub declared: Vec<Option<Word>>,
    /// For each array type, whether its elements are all leaves, so that a list of them has the
    /// same shape at every length.
    pub flat_lists: Vec<bool>,
    /// For each type, whether a reference of it is null or an interned value of just that type.
    pub always_interned: Vec<bool>,
    /// A walk over the heap may reorder a set of objects where it lies.
    pub sorts_in_place: bool,
}

impl Schema {
    pub fn new(image: &Image, pinning: Pinning) -> Schema {
        let is_leaf = |ty: TypeId| {
            image.layout(ty).sharing == Sharing::Value
                && !image.has_subtypes(ty)
                && !image.program.may_hold_objects(ty)
        };
        let always_interned: Vec<bool> = (0..image.layouts.len() as u32).map(TypeId).map(is_leaf).collect();
        let leaf_kind = |slot: Slot| match slot.kind {
            SlotKind::Scalar(_) => Some(Kind::Scalar),
            SlotKind::Reference if always_interned[slot.ty.index()] => Some(Kind::Interned(slot.ty)),
            _ => None,
        };
        let mut declared = vec![None];
        let mut first_class = Vec::new();
        for layout in &image.layouts {
            first_class.push(declared.len() as Class);
            declared.extend(layout.slots.iter().map(|&slot| declared_range(image, slot)));
        }
        let (mut roles, mut fixed, mut roots) = (Vec::new(), Vec::<Fixed>::new(), Vec::<(u32, Class)>::new());
        let mut classes = HashMap::default();
        let count = |cell: &Cell| {
            if let SlotKind::Prefix { count } = cell.slot.kind { Some(count) } else { None }
        };
        let counts: HashSet<u32> = pinning.cells.iter().filter_map(count).collect();
        for (at, cell) in (0..).zip(&pinning.cells) {
            if cell.known.is_some() || cell.slot.kind == SlotKind::Transient {
                roles.push(Role::None);
                continue;
            }
            let class = *classes.entry(cell.family).or_insert_with(|| {
                declared.push(declared_range(image, cell.slot));
                declared.len() as Class - 1
            });
            if let Some(kind) = leaf_kind(cell.slot).filter(|_| !pinning.exposed.contains(&at)) {
                let counts = counts.contains(&at);
                roles.push(Role::Fixed(fixed.len() as u32));
                fixed.push(Fixed {
                    cell: at,
                    kind,
                    class,
                    initial: kind.number_of_leaf(cell.initial),
                    counts,
                });
            } else {
                roles.push(Role::None);
                roots.push((at, class));
            }
        }
        // The general encoding starts with the exposed objects too, and so numbers objects alike.
        roots.sort_by_key(|root| !pinning.exposed.contains(&root.0));
        (0..).zip(&roots).for_each(|(root, &(cell, _))| roles[cell as usize] = Role::Root(root));
        let changes = |cell: &Cell| cell.known.is_none();
        let changing = pinning.cells.iter().position(changes).unwrap_or(0)
            ..pinning.cells.iter().rposition(changes).map_or(0, |last| last + 1);
        let is_flat = |slots: &[Slot]| {
            slots.iter().all(|&slot| slot.kind == SlotKind::Transient || leaf_kind(slot).is_some())
        };
        let flat_lists = image.layouts.iter().map(|layout| is_flat(&layout.slots)).collect();
        let sorts_in_place = image.layouts.iter().any(|layout| layout.has_unordered_keys);
        Schema {
            always_interned,
            sorts_in_place,
            pinning,
            roles,
            changing,
            fixed,
            roots,
            first_class,
            declared,
            flat_lists,
        }
    }

    /// How far a cell's shadow lies from it.
    pub fn shadow(&self) -> u32 {
        self.roles.len() as u32
    }

    pub fn descriptor(&self, field: u32, word: Descriptor) -> u32 {
        2 * self.shadow() + field * DESCRIPTOR_WORDS + word as u32
    }

    pub fn register(&self, register: Register) -> u32 {
        self.descriptor(self.fixed.len() as u32, Descriptor::Lowest) + register as u32
    }

    /// Which of the fixed fields is the control number.
    pub fn control_field(&self) -> usize {
        self.fixed.partition_point(|field| field.cell < self.pinning.control)
    }

    pub fn control_class(&self) -> Class {
        self.fixed[self.control_field()].class
    }

    /// The slot of a memo table's address. The next holds the shift that turns a hash into an index.
    pub fn memo(&self, table: usize) -> u32 {
        self.register(Register::Cursor) + REGISTERS + table as u32 * MEMO_WORDS
    }
}

fn declared_range(image: &Image, slot: Slot) -> Option<Word> {
    match (slot.kind, &image.program.ty(slot.ty).kind) {
        (SlotKind::Scalar(Scalar::Bool), _) => Some(1),
        (SlotKind::Scalar(_), TypeKind::Enum { flags: false, members, .. }) => members
            .iter()
            .map(|member| member.1)
            .max()
            .filter(|&greatest| greatest < 2 * members.len() as Word),
        _ => None,
    }
}

impl Kind {
    /// For a word that is known to be of this kind.
    #[inline(always)]
    pub fn number_of_leaf(self, word: Word) -> Word {
        match (self, Obj::from_word(word)) {
            (Kind::Interned(_), Some(value)) => Word::from(value.id()) + 1,
            (Kind::Pinned, Some(object)) => object.mark().into(),
            _ => word,
        }
    }
}
