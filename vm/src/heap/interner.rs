//! One shared copy of each immutable value that holds no objects, numbered densely per type.
//!
//! Nothing is ever removed, since any snapshot that a host keeps may name it. Instead the list of
//! values that snapshots may name is *closed* once it is large, and they spell out all others. So
//! an endless walk needs bounded memory, and each state still has just one encoding.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashTable;

use super::{Addr, Arena, Flag, Form, Layout, Obj, Sharing, SlotKind, mix, slots_of};
use crate::context::Context;
use crate::deeply;
use crate::fault::Stop;
use crate::open::TakenTags;
use crate::program::TypeId;
use crate::scalar::Word;

const CLOSING_BYTES: usize = 16 << 20;

pub(crate) struct Interner {
    store: Mutex<Store>,
    /// For each type, how many values there were when the list was closed. Set under the lock.
    closed_at: OnceLock<Vec<usize>>,
    may_close: bool,
    pub taken_tags: TakenTags,
}

/// Whether a value that is not yet interned must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Always,
    WhileOpen,
}

struct Store {
    arena: Arena,
    all: Seen,
}

/// Interned values by content and by id. Each thread keeps those it has met, to spare the lock.
pub(crate) struct Seen {
    by_content: HashTable<Obj>,
    by_id: Vec<Vec<Word>>,
}

/// Spreads a content hash over the bits that the table uses.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Seen {
    pub fn new(types: usize) -> Seen {
        Seen { by_content: HashTable::new(), by_id: vec![Vec::new(); types] }
    }

    #[inline]
    fn find(&self, hash: u32, value: Obj, words: usize) -> Option<Obj> {
        let same = |known: &Obj| {
            known.content_hash() == hash
                && known.ty() == value.ty()
                && (1..words).all(|at| known.0.get(at) == value.0.get(at))
        };
        self.by_content.find(spread(hash), same).copied()
    }

    fn add(&mut self, value: Obj) {
        let ids = &mut self.by_id[value.ty().index()];
        let id = value.id() as usize;
        if ids.len() <= id {
            ids.resize(id + 1, 0);
        }
        ids[id] = value.word();
        self.by_content
            .insert_unique(spread(value.content_hash()), value, |known| spread(known.content_hash()));
    }
}

impl Interner {
    pub fn new(types: usize, may_close: bool) -> Interner {
        let store = Mutex::new(Store { arena: Arena::new(usize::MAX), all: Seen::new(types) });
        Interner { store, closed_at: OnceLock::new(), may_close, taken_tags: TakenTags::default() }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_closed(&self) -> bool {
        self.closed_at.get().is_some()
    }

    /// Whether a snapshot may name this interned value by its id.
    #[inline]
    pub fn lists(&self, value: Obj) -> bool {
        self.closed_at.get().is_none_or(|counts| (value.id() as usize) < counts[value.ty().index()])
    }

    /// The shared copy of a value whose references are all interned. None if memory is out, or if
    /// it has none and needs none.
    pub fn share(&self, layout: &Layout, value: Obj, need: Need) -> Option<Obj> {
        let (hash, words) = (hash_of(layout, value), layout.size(value));
        let mut store = self.store();
        if let Some(known) = store.all.find(hash, value, words) {
            return Some(known);
        }
        if need == Need::WhileOpen && self.may_close && store.arena.used_bytes() > CLOSING_BYTES {
            self.closed_at.get_or_init(|| store.all.by_id.iter().map(Vec::len).collect());
            return None;
        }
        let id = u32::try_from(store.all.by_id[value.ty().index()].len()).ok()?;
        let prefix = store.arena.take(words + 1)?;
        prefix.set(0, Word::from(id) << 32 | Word::from(hash));
        let copy = Obj(prefix.plus(1));
        copy.0.copy_from(value.0, words);
        copy.0.set(0, Word::from(value.ty().0) | Flag::Interned as Word | Flag::Frozen as Word);
        self.taken_tags.note(copy.0.slice(words));
        if is_unusual(layout, copy) {
            copy.raise(Flag::UNUSUAL);
        }
        store.all.add(copy);
        Some(copy)
    }

    pub fn has_any(&self, ty: TypeId) -> bool {
        !self.store().all.by_id[ty.index()].is_empty()
    }

    pub fn bytes(&self) -> usize {
        let store = self.store();
        store.arena.bytes() + store.all.by_content.capacity() * 17
    }
}

fn is_unusual(layout: &Layout, value: Obj) -> bool {
    let differs = |record: Addr, at: usize| match layout.slots[at].is_reference() {
        true => Obj::from_word(record.get(at)).is_some_and(|part| part.has(Flag::UNUSUAL)),
        false => layout.likeness[at].normal(record, at) != record.get(at),
    };
    layout.records(value).any(|record| (0..layout.slots.len()).any(|at| differs(record, at)))
}

#[inline]
fn hash_of(layout: &Layout, value: Obj) -> u32 {
    let mut hash = Word::from(value.ty().0);
    if layout.form == Form::Text {
        return (1..layout.size(value)).fold(hash, |hash, at| mix(hash, value.0.get(at))) as u32;
    }
    for record in layout.records(value) {
        for (at, slot) in layout.slots.iter().enumerate() {
            let word = record.get(at);
            let inner = Obj::from_word(word).filter(|_| slot.is_reference());
            hash = mix(hash, inner.map_or(word, |inner| Word::from(inner.content_hash())));
        }
    }
    hash as u32
}

impl Context {
    /// The shared copy of `value`, which outlives every step; or none if `value` is mutable, or
    /// holds something mutable or open.
    #[inline(always)]
    pub(crate) fn intern(&mut self, value: Obj, need: Need) -> Result<Option<Obj>, Stop> {
        if value.has(Flag::Interned) {
            return Ok(Some(value));
        }
        self.intern_new(value, need)
    }

    fn intern_new(&mut self, value: Obj, need: Need) -> Result<Option<Obj>, Stop> {
        let layout = self.layout(value.ty());
        if layout.sharing != Sharing::Value || value.has(Flag::Unshared) {
            return Ok(None);
        }
        if !self.intern_parts(layout, value, need)? {
            return Ok(None);
        }
        if let Some(known) = self.seen.find(hash_of(layout, value), value, layout.size(value)) {
            return Ok(Some(known));
        }
        let interner = &self.image().interner;
        let shared = interner.share(layout, value, need);
        match shared {
            Some(shared) => self.seen.add(shared),
            None if need == Need::WhileOpen && interner.is_closed() => {}
            None => return Err(self.out_of_memory()),
        }
        Ok(shared)
    }

    /// A string from a script or the host, which counts as a literal.
    pub(crate) fn new_literal(&mut self, units: &[u16]) -> Result<Word, Stop> {
        let word = self.new_string(units)?;
        let Some(string) = Obj::from_word(word).filter(|_| self.program().strings_keep_identity()) else {
            return Ok(word);
        };
        let shared = self.image().interner.share(self.layout(string.ty()), string, Need::Always);
        shared.map(Obj::word).ok_or_else(|| self.out_of_memory())
    }

    /// Replaces each reference among the words of a `ty` by its shared copy. True if all have one.
    pub fn intern_all(&mut self, ty: TypeId, words: &mut [Word]) -> Result<bool, Stop> {
        for (word, slot) in words.iter_mut().zip(slots_of(self.program(), ty)) {
            if let Some(value) = Obj::from_word(*word).filter(|_| slot.is_reference()) {
                let Some(shared) = self.intern(value, Need::Always)? else {
                    return Ok(false);
                };
                *word = shared.word();
            }
        }
        Ok(true)
    }

    /// Replaces each part by its shared copy, which no program can notice. True if all have one.
    fn intern_parts(&mut self, layout: &Layout, value: Obj, need: Need) -> Result<bool, Stop> {
        let mut settled = false;
        for record in layout.records(value) {
            for (at, slot) in layout.slots.iter().enumerate() {
                let mut word = record.get(at);
                if self.cells.is_open(word) {
                    let Some(known) = self.known(word)? else {
                        return Ok(false);
                    };
                    (word, settled) = (known, true);
                }
                if slot.kind == SlotKind::Transient {
                    word = 0;
                } else if let Some(part) = Obj::from_word(word).filter(|_| slot.is_reference()) {
                    if part.has(Flag::Interned) {
                        record.set(at, word);
                        continue;
                    }
                    if self.layout(part.ty()).sharing != Sharing::Value {
                        value.raise(Flag::Unshared);
                        return Ok(false);
                    }
                    // The flag ends a cycle, and spares a long chain from being walked once per link.
                    value.raise(Flag::Unshared);
                    let Some(shared) = deeply(|| self.intern(part, need))? else {
                        return Ok(false);
                    };
                    value.lower(Flag::Unshared);
                    word = shared.word();
                }
                record.set(at, word);
            }
        }
        if settled && layout.key_slots.is_some() {
            self.sort_elements(value, |_| 0);
        }
        Ok(true)
    }

    #[inline(always)]
    pub(crate) fn interned(&mut self, ty: TypeId, id: u32) -> Obj {
        match self.seen.by_id[ty.index()].get(id as usize) {
            Some(&word) if word != 0 => Obj(Addr(word)),
            _ => self.first_sight(ty, id),
        }
    }

    #[cold]
    fn first_sight(&mut self, ty: TypeId, id: u32) -> Obj {
        let shared = Obj(Addr(self.image().interner.store().all.by_id[ty.index()][id as usize]));
        self.seen.add(shared);
        shared
    }
}
