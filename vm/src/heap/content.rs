//! Equality, order and hashing by content, which collections use in place of a type's own `Equals`.

use std::cmp::Ordering;

use super::{Addr, Flag, Form, LENGTH, Layout, Obj, Sharing, SlotKind, Str};
use crate::context::Context;
use crate::fault::Stop;
use crate::scalar::Word;
use crate::{deeply, open};

/// A hash looks no deeper, so that it stays cheap for a long chain of values.
const HASHED_DEPTH: u32 = 6;

/// A hash step that is the same on every machine.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: Word) -> u64 {
    let product = u128::from(hash ^ word ^ 0x243F_6A88_85A3_08D3) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

impl Flag {
    /// On an interned value: it holds a number such as 1.0m or -0.0, so another one may equal it.
    pub(crate) const UNUSUAL: Flag = Flag::Unshared;
}

impl Obj {
    /// Whether it is interned, and equal to no other value of which this holds.
    #[inline(always)]
    pub(crate) fn is_usual_value(self) -> bool {
        self.has(Flag::Interned) && !self.has(Flag::UNUSUAL)
    }
}

/// The pairs that are being compared. Mutable values can form cycles, and a pair met again is a tie.
#[derive(Default)]
struct Path(Vec<(Obj, Obj)>);

impl Path {
    /// What `compare` gives, or none for a pair that is under way.
    #[inline]
    fn enter<T>(
        &mut self,
        layout: &Layout,
        pair: (Obj, Obj),
        compare: impl FnOnce(&mut Path) -> T,
    ) -> Option<T> {
        if layout.sharing == Sharing::Value {
            return Some(compare(self));
        }
        if self.0.contains(&pair) {
            return None;
        }
        self.0.push(pair);
        let result = compare(self);
        self.0.pop();
        Some(result)
    }
}

impl Context {
    /// Whether two concrete references are equal: values by content, objects by identity.
    #[inline]
    pub fn content_equal(&self, a: Word, b: Word) -> bool {
        self.equal_along(a, b, None)
    }

    #[inline(always)]
    fn equal_along(&self, a: Word, b: Word, path: Option<&mut Path>) -> bool {
        match (Obj::from_word(a), Obj::from_word(b)) {
            (Some(a), Some(b)) if a != b && !(a.is_usual_value() && b.is_usual_value()) => {
                self.parts_equal(a, b, path)
            }
            _ => a == b,
        }
    }

    #[inline(never)]
    fn parts_equal(&self, a: Obj, b: Obj, path: Option<&mut Path>) -> bool {
        let layout = self.layout(a.ty());
        if a.ty() != b.ty() || layout.sharing == Sharing::Identity || layout.length(a) != layout.length(b) {
            return false;
        }
        if layout.form == Form::Text {
            return *Str(a) == *Str(b);
        }
        // Objects tie in the order of a set or map, so equal ones may list them differently.
        let unordered = layout.has_unordered_keys;
        let compare = |path: &mut Path| {
            let mut same = |left, right| self.records_equal(layout, layout.slots.len(), left, right, path);
            (layout.records(a).zip(layout.records(b))).all(|(left, right)| {
                same(left, right) || (unordered && layout.records(b).any(|other| same(left, other)))
            })
        };
        path.unwrap_or(&mut Path::default()).enter(layout, (a, b), compare).unwrap_or(true)
    }

    /// Compares so many leading slots.
    fn records_equal(&self, layout: &Layout, slots: usize, left: Addr, right: Addr, path: &mut Path) -> bool {
        layout.slots[..slots].iter().enumerate().all(|(at, slot)| {
            let (x, y) = (left.get(at), right.get(at));
            match slot.kind {
                SlotKind::Transient => true,
                SlotKind::Scalar(_) => layout.likeness[at].order(left, right, at).is_eq(),
                _ if open::may_be_open(x) || open::may_be_open(y) => x == y,
                _ => x == y || deeply(|| self.equal_along(x, y, Some(path))),
            }
        })
    }

    /// Whether two elements of a set or map have equal keys.
    pub(crate) fn keys_equal(&self, layout: &Layout, left: Addr, right: Addr) -> bool {
        self.records_equal(layout, layout.key_slots.unwrap_or(0), left, right, &mut Path::default())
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
                SlotKind::Scalar(_) => mix(hash, layout.likeness[at].normal(record, at)),
                SlotKind::Transient => hash,
                _ => mix(hash, self.hash_to_depth(record.get(at), depth - 1)),
            })
        });
        if layout.key_slots.is_some() { hashes.fold(ty, u64::wrapping_add) } else { hashes.fold(ty, mix) }
    }

    /// Null comes first, then types by name. Objects go by exposed number; the unexposed tie.
    pub fn content_order(&self, a: Word, b: Word) -> Ordering {
        self.order_along(a, b, &mut Path::default())
    }

    fn order_along(&self, a: Word, b: Word, path: &mut Path) -> Ordering {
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
        let compare = |path: &mut Path| {
            (layout.records(a).zip(layout.records(b)))
                .map(|(left, right)| self.record_order(layout, layout.slots.len(), left, right, path))
                .find(|order| order.is_ne())
        };
        (path.enter(layout, (a, b), compare).flatten())
            .unwrap_or_else(|| layout.length(a).cmp(&layout.length(b)))
    }

    /// Compares so many leading slots.
    fn record_order(
        &self,
        layout: &Layout,
        slots: usize,
        left: Addr,
        right: Addr,
        path: &mut Path,
    ) -> Ordering {
        let order = |at: usize| match layout.slots[at].kind {
            SlotKind::Scalar(_) => layout.likeness[at].order(left, right, at),
            SlotKind::Transient => Ordering::Equal,
            _ => deeply(|| self.order_along(left.get(at), right.get(at), path)),
        };
        (0..slots).map(order).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    /// Makes every open word inside a value concrete, in place. Objects in it are left alone.
    pub fn resolve_parts(&mut self, value: Word) -> Result<(), Stop> {
        self.resolve_along(value, &mut Path::default())
    }

    fn resolve_along(&mut self, value: Word, path: &mut Path) -> Result<(), Stop> {
        let Some(value) = Obj::from_word(self.concrete(value)?) else {
            return Ok(());
        };
        let layout = self.layout(value.ty());
        if layout.sharing == Sharing::Identity || value.has(Flag::Interned) {
            return Ok(());
        }
        let resolve = |path: &mut Path| {
            for record in layout.records(value) {
                for (at, slot) in layout.slots.iter().enumerate() {
                    record.set(at, self.concrete(record.get(at))?);
                    if slot.is_reference() {
                        self.charge(1)?;
                        deeply(|| self.resolve_along(record.get(at), path))?;
                    }
                }
            }
            Ok(())
        };
        path.enter(layout, (value, value), resolve).unwrap_or(Ok(()))
    }

    /// Whether `test` holds for a word of a value, or of a value inside it. It is asked of each reference
    /// before that is followed. Objects and interned values are not looked into.
    pub(crate) fn any_part(&self, value: Word, test: &impl Fn(Word) -> bool) -> bool {
        self.any_along(value, test, &mut Path::default())
    }

    fn any_along(&self, value: Word, test: &impl Fn(Word) -> bool, path: &mut Path) -> bool {
        let Some(value) = Obj::from_word(value).filter(|value| !value.has(Flag::Interned)) else {
            return false;
        };
        let layout = self.layout(value.ty());
        let search = |path: &mut Path| {
            layout.records(value).any(|record| {
                layout.slots.iter().enumerate().any(|(at, slot)| {
                    let word = record.get(at);
                    test(word) || (slot.is_reference() && deeply(|| self.any_along(word, test, path)))
                })
            })
        };
        layout.sharing != Sharing::Identity && path.enter(layout, (value, value), search).unwrap_or(false)
    }

    /// The first `count` elements of a collection by key, then by `tie`; or none if they lie so.
    pub(crate) fn sorted_records(
        &self,
        collection: Obj,
        count: usize,
        tie: impl Fn(Addr) -> u64,
    ) -> Option<Vec<Addr>> {
        let layout = self.layout(collection.ty());
        let keys = layout.key_slots.unwrap_or(0);
        let by_key = |a: &Addr, b: &Addr| self.record_order(layout, keys, *a, *b, &mut Path::default());
        let records = layout.records(collection).take(count);
        if records.clone().is_sorted_by(|a, b| by_key(a, b).is_lt()) {
            return None;
        }
        let mut records: Vec<_> = records.map(|record| (record, tie(record))).collect();
        records.sort_by(|a, b| by_key(&a.0, &b.0).then(a.1.cmp(&b.1)));
        Some(records.into_iter().map(|(record, _)| record).collect())
    }

    /// Sorts a set or map by key, then by `tie`, then as it stands.
    pub(crate) fn sort_elements(&self, collection: Obj, tie: impl Fn(Addr) -> u64) {
        let stride = self.layout(collection.ty()).slots.len();
        let records = self.sorted_records(collection, usize::MAX, tie).unwrap_or_default();
        let words: Vec<Word> =
            records.iter().flat_map(|record| record.slice::<Word>(stride)).copied().collect();
        collection.elements().slice_mut(words.len()).copy_from_slice(&words);
    }
}
