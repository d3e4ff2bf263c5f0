//! Equality, order and hashing by content, which collections use in place of a type's own `Equals`.

use std::cmp::Ordering;

use super::{Addr, Flag, Form, LENGTH, Obj, Sharing, Slot, SlotKind, Str};
use crate::context::Context;
use crate::fault::Stop;
use crate::scalar::{Scalar, Word};
use crate::{deeply, open};

/// A hash looks no deeper, so that it stays cheap for a long chain of values.
const HASHED_DEPTH: u32 = 6;

/// A hash step that is the same on every machine.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: Word) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

impl Context {
    /// Whether two concrete references are equal: values by content, objects by identity.
    #[inline]
    pub fn content_equal(&self, a: Word, b: Word) -> bool {
        match (Obj::from_word(a), Obj::from_word(b)) {
            (Some(a), Some(b)) if a != b && !(a.has(Flag::Interned) && b.has(Flag::Interned)) => {
                self.parts_equal(a, b)
            }
            _ => a == b,
        }
    }

    #[inline(never)]
    fn parts_equal(&self, a: Obj, b: Obj) -> bool {
        let layout = self.layout(a.ty());
        if a.ty() != b.ty() || layout.sharing == Sharing::Identity || layout.length(a) != layout.length(b) {
            return false;
        }
        if layout.form == Form::Text {
            return *Str(a) == *Str(b);
        }
        let same = |left: Addr, right: Addr| {
            layout.slots.iter().enumerate().all(|(at, slot)| {
                let (x, y) = (left.get(at), right.get(at));
                x == y
                    || slot.kind == SlotKind::Transient
                    || (slot.is_reference()
                        && !open::may_be_open(x)
                        && !open::may_be_open(y)
                        && deeply(|| self.content_equal(x, y)))
            })
        };
        // Objects tie in the order of a set or map, so equal ones may list them differently.
        let unordered = layout.has_unordered_keys;
        (layout.records(a).zip(layout.records(b))).all(|(left, right)| {
            same(left, right) || (unordered && layout.records(b).any(|other| same(left, other)))
        })
    }

    /// A hash that agrees with `content_equal`, and is the same in every run. An object counts by its type.
    pub fn value_hash(&self, value: Word) -> u64 {
        self.hash_to_depth(value, HASHED_DEPTH)
    }

    fn hash_to_depth(&self, value: Word, depth: u32) -> u64 {
        let Some(value) = Obj::from_word(value).filter(|_| !open::may_be_open(value)) else {
            return 0;
        };
        let (layout, ty) = (self.layout(value.ty()), Word::from(value.ty().0));
        if layout.sharing == Sharing::Identity || depth == 0 {
            return ty;
        }
        if layout.form == Form::Text {
            return (LENGTH..layout.size(value)).fold(0, |hash, at| mix(hash, value.0.get(at)));
        }
        let hashes = layout.records(value).map(|record| {
            layout.slots.iter().enumerate().fold(0, |hash, (at, slot)| match slot.kind {
                SlotKind::Scalar(_) => mix(hash, record.get(at)),
                SlotKind::Transient => hash,
                _ => mix(hash, self.hash_to_depth(record.get(at), depth - 1)),
            })
        });
        if layout.key_slots.is_some() { hashes.fold(ty, u64::wrapping_add) } else { hashes.fold(ty, mix) }
    }

    /// Null comes first, then types by name. Objects go by exposed number; the unexposed tie.
    pub fn content_order(&self, a: Word, b: Word) -> Ordering {
        if a == b || a == 0 || b == 0 || open::may_be_open(a) || open::may_be_open(b) {
            return a.cmp(&b);
        }
        let (a, b) = (Obj(Addr(a)), Obj(Addr(b)));
        if a.ty() != b.ty() {
            let name = |object: Obj| (&self.program().ty(object.ty()).full_name, object.ty());
            return name(a).cmp(&name(b));
        }
        let layout = self.layout(a.ty());
        if layout.sharing == Sharing::Identity {
            let rank =
                |object| self.exposed().iter().position(|&known| known == object).unwrap_or(usize::MAX);
            return rank(a).cmp(&rank(b));
        }
        if layout.form == Form::Text {
            return Str(a).cmp(&Str(b));
        }
        (layout.records(a).zip(layout.records(b)))
            .map(|(left, right)| self.record_order(&layout.slots, left, right))
            .find(|order| order.is_ne())
            .unwrap_or_else(|| layout.length(a).cmp(&layout.length(b)))
    }

    pub(crate) fn record_order(&self, slots: &[Slot], left: Addr, right: Addr) -> Ordering {
        let order = |(at, slot): (usize, &Slot)| {
            let (a, b) = (left.get(at), right.get(at));
            match slot.kind {
                SlotKind::Scalar(Scalar::U64) => a.cmp(&b),
                SlotKind::Scalar(scalar) if scalar.is_float() => {
                    f64::from_bits(a).total_cmp(&f64::from_bits(b))
                }
                SlotKind::Scalar(_) => (a as i64).cmp(&(b as i64)),
                SlotKind::Transient => Ordering::Equal,
                SlotKind::Reference | SlotKind::Prefix { .. } => deeply(|| self.content_order(a, b)),
            }
        };
        slots.iter().enumerate().map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Makes every open word inside a value concrete, in place. Objects in it are left alone.
    pub fn resolve_parts(&mut self, value: Word) -> Result<(), Stop> {
        let Some(value) = Obj::from_word(self.concrete(value)?) else {
            return Ok(());
        };
        let layout = self.layout(value.ty());
        if layout.sharing == Sharing::Identity || value.has(Flag::Interned) {
            return Ok(());
        }
        for record in layout.records(value) {
            for (at, slot) in layout.slots.iter().enumerate() {
                record.set(at, self.concrete(record.get(at))?);
                if slot.is_reference() {
                    self.charge(1)?;
                    deeply(|| self.resolve_parts(record.get(at)))?;
                }
            }
        }
        Ok(())
    }

    /// Sorts a set or map by key, then by `tie`, then as it stands.
    pub(crate) fn sort_elements(&self, collection: Obj, tie: impl Fn(Addr) -> u64) {
        let layout = self.layout(collection.ty());
        let keys = &layout.slots[..layout.key_slots.unwrap_or(0)];
        let by_key = |a: &Addr, b: &Addr| self.record_order(keys, *a, *b);
        if layout.records(collection).is_sorted_by(|a, b| by_key(a, b).is_lt()) {
            return;
        }
        let mut records: Vec<_> = layout.records(collection).map(|record| (record, tie(record))).collect();
        records.sort_by(|a, b| by_key(&a.0, &b.0).then(a.1.cmp(&b.1)));
        let words: Vec<Word> = records
            .iter()
            .flat_map(|(record, _)| record.slice::<Word>(layout.slots.len()))
            .copied()
            .collect();
        collection.elements().slice_mut(words.len()).copy_from_slice(&words);
    }
}
