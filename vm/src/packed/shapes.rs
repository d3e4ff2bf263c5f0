//! Heap shapes: what is left of a state when its leaves are taken out. All threads share their ids.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashTable;

use super::encoding::Encoding;
use super::schema::{Class, Kind, Schema};
use crate::heap::{Addr, Layout, Need, Obj, Sharing, Slot, mix};
use crate::image::Image;
use crate::program::TypeId;
use crate::scalar::Word;
use crate::snapshot::{INTERNED, NULL, Sink};

/// Marks the code of an object at which a walk has stopped.
const OLD_OBJECT: u64 = 1 << 31;

/// What a state holds beside its fixed fields.
pub(super) struct Shape {
    pub id: u32,
    pub codes: Box<[u32]>,
    pub leaves: Box<[Leaves]>,
}

/// A run of leaves, in the order of the walk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Leaves {
    One(Class),
    /// All elements of a flat list, as many as the encoding has room for.
    List(TypeId),
}

#[derive(Default)]
pub(super) struct Shapes {
    by_codes: HashTable<Arc<Shape>>,
}

#[inline]
pub(super) fn hash(codes: &[u32]) -> u64 {
    let sum = codes.iter().fold(0u64, |sum, &code| sum.rotate_left(5) ^ u64::from(code));
    mix(sum, codes.len() as Word)
}

impl Shapes {
    #[inline]
    pub fn find(&self, codes: &[u32]) -> Option<&Arc<Shape>> {
        self.by_codes.find(hash(codes), |shape| *shape.codes == *codes)
    }

    pub fn add(&mut self, shape: Arc<Shape>) {
        self.by_codes.insert_unique(hash(&shape.codes), shape, |shape| hash(&shape.codes));
    }
}

/// The kind of leaf that a code stands for. `NULL` serves for pinned objects too.
pub(super) fn kind_of(code: u64) -> Kind {
    if code == NULL { Kind::Pinned } else { Kind::Interned(TypeId(((code - INTERNED) / 2) as u32)) }
}

#[inline(always)]
pub(super) fn null_code(layouts: &[Layout], slot: Slot) -> u64 {
    if layouts[slot.ty.index()].sharing == Sharing::Value {
        INTERNED + 2 * u64::from(slot.ty.0)
    } else {
        NULL
    }
}

/// A heap, or part of one, as the codes of its shape and the numbers of its leaves.
#[derive(Default)]
pub(super) struct Split {
    pub codes: Vec<u32>,
    pub numbers: Vec<Word>,
    /// Where each leaf was found.
    pub addresses: Vec<Addr>,
}

/// It notes the addresses of leaves only if it `TRACES`.
pub(super) struct Splitter<'a, const TRACES: bool> {
    pub split: &'a mut Split,
    layouts: &'a [Layout],
    schema: &'a Schema,
    capacities: &'a [u32],
    at: Addr,
    /// The walk stops at objects that lie here.
    pub old_objects: Range<Addr>,
    pub met_old_list: bool,
    /// A flat list that is longer than its type's capacity.
    pub too_long: Option<(TypeId, usize)>,
}

impl<'a, const TRACES: bool> Splitter<'a, TRACES> {
    #[inline]
    pub fn new(split: &'a mut Split, image: &'a Image, schema: &'a Schema, encoding: &'a Encoding) -> Self {
        split.codes.clear();
        split.numbers.clear();
        split.addresses.clear();
        let nowhere = Addr(0);
        Splitter {
            split,
            layouts: &image.layouts,
            schema,
            capacities: &encoding.capacities,
            at: nowhere,
            old_objects: nowhere..nowhere,
            met_old_list: false,
            too_long: None,
        }
    }

    /// A slot that is always a leaf has no code, so a flat list's capacity is no part of a shape.
    #[inline(always)]
    fn leaf(&mut self, slot: Slot, code: u64, number: Word) {
        if !self.schema.always_interned[slot.ty.index()] {
            self.structure(code);
        }
        self.scalar(number);
    }
}

impl<const TRACES: bool> Sink for Splitter<'_, TRACES> {
    const NEED: Need = Need::Always;

    #[inline(always)]
    fn structure(&mut self, code: u64) {
        self.split.codes.push(code as u32);
    }

    #[inline(always)]
    fn visit(&mut self, word: Addr) {
        if TRACES {
            self.at = word;
        }
    }

    #[inline(always)]
    fn stops_at(&mut self, object: Obj, is_list: bool) -> bool {
        let is_old = self.old_objects.contains(&object.0);
        if is_old {
            self.met_old_list |= is_list;
            self.structure(OLD_OBJECT | object.0.words_since(self.old_objects.start) as u64);
        }
        is_old
    }

    #[inline(always)]
    fn scalar(&mut self, word: Word) {
        self.split.numbers.push(word);
        if TRACES {
            self.split.addresses.push(self.at);
        }
    }

    #[inline(always)]
    fn null(&mut self, slot: Slot) {
        self.leaf(slot, null_code(self.layouts, slot), 0);
    }

    #[inline(always)]
    fn interned(&mut self, slot: Slot, value: Obj) {
        self.leaf(slot, INTERNED + 2 * u64::from(value.ty().0), Word::from(value.id()) + 1);
    }

    #[inline(always)]
    fn pinned(&mut self, number: u32) {
        self.structure(NULL);
        self.scalar(Word::from(number) + 1);
    }

    #[inline]
    fn list(&mut self, array: TypeId, count: usize) -> usize {
        if !self.schema.flat_lists[array.index()] {
            self.structure(count as u64);
            return count;
        }
        let capacity = self.capacities[array.index()] as usize;
        if count > capacity {
            self.too_long = Some((array, count));
        }
        capacity
    }
}
