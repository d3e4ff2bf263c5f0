//! Heap shapes: what is left of a state when its leaves are taken out. All threads share their ids.

use std::sync::Arc;

use hashbrown::HashTable;

use super::schema::{Class, Kind, Schema};
use crate::heap::{Layout, Obj, Sharing, Slot, mix};
use crate::program::TypeId;
use crate::scalar::Word;
use crate::snapshot::{INTERNED, NULL, Sink};

/// What a state holds beside its fixed fields.
pub(super) struct Shape {
    pub id: u32,
    pub codes: Box<[u32]>,
    pub leaves: Box<[Leaves]>,
    /// Its states are the errors that this move leads to, each from the state with the same fields.
    pub thrown_by: Option<u32>,
}

/// A run of leaves, in the order of the walk.
#[derive(Clone, Copy, PartialEq, Eq)]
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
fn hash(codes: &[u32]) -> u64 {
    let sum = codes
        .iter()
        .fold(0u64, |sum, &code| sum.rotate_left(5) ^ u64::from(code));
    mix(sum, codes.len() as Word)
}

impl Shapes {
    #[inline]
    pub fn find(&self, codes: &[u32], thrown_by: Option<u32>) -> Option<&Arc<Shape>> {
        self.by_codes.find(hash(codes), |shape| {
            *shape.codes == *codes && shape.thrown_by == thrown_by
        })
    }

    pub fn add(&mut self, shape: Arc<Shape>) {
        self.by_codes
            .insert_unique(hash(&shape.codes), shape, |shape| hash(&shape.codes));
    }
}

/// The kind of leaf that a code stands for. `NULL` serves for pinned objects too.
pub(super) fn kind_of(code: u64) -> Kind {
    if code == NULL {
        Kind::Pinned
    } else {
        Kind::Interned(TypeId(((code - INTERNED) / 2) as u32))
    }
}

/// Splits a heap into the codes of its shape and the numbers of its leaves.
pub(super) struct Splitter<'a> {
    pub codes: &'a mut Vec<u32>,
    pub numbers: &'a mut Vec<Word>,
    pub layouts: &'a [Layout],
    pub schema: &'a Schema,
    pub capacities: &'a [u32],
    /// A flat list that is longer than its type's capacity.
    pub too_long: Option<(TypeId, usize)>,
}

impl Splitter<'_> {
    #[inline(always)]
    fn leaf(&mut self, code: u64, number: Word) {
        self.structure(code);
        self.scalar(number);
    }
}

impl Sink for Splitter<'_> {
    #[inline(always)]
    fn structure(&mut self, code: u64) {
        self.codes.push(code as u32);
    }

    #[inline(always)]
    fn scalar(&mut self, word: Word) {
        self.numbers.push(word);
    }

    #[inline(always)]
    fn null(&mut self, slot: Slot) {
        let holds_values = self.layouts[slot.ty.index()].sharing == Sharing::Value;
        self.leaf(
            if holds_values {
                INTERNED + 2 * u64::from(slot.ty.0)
            } else {
                NULL
            },
            0,
        );
    }

    #[inline(always)]
    fn interned(&mut self, value: Obj) {
        self.leaf(
            INTERNED + 2 * u64::from(value.ty().0),
            Word::from(value.id()) + 1,
        );
    }

    #[inline(always)]
    fn pinned(&mut self, number: u32) {
        self.leaf(NULL, Word::from(number) + 1);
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
