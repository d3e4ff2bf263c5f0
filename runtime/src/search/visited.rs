//! The states seen so far. A state's hash picks one [`Shard`], which only one thread touches.

use std::io;

use super::hardware::{self, Vectors};
use super::index::Index;
use super::route::{Lane, first_word};
use super::table::Table;
use crate::space::Batch;

/// How many states ahead of the one being inserted its bucket is fetched.
pub(super) const LOOKAHEAD: usize = 128;

/// A part of an exact set of states.
pub(super) enum Shard {
    OneWord(Inline<1>),
    TwoWords(Inline<2>),
    Numbered(Index),
}

macro_rules! each_kind {
    ($shard:expr, $set:ident => $body:expr) => {
        match $shard {
            Shard::OneWord($set) => $body,
            Shard::TwoWords($set) => $body,
            Shard::Numbered($set) => $body,
        }
    };
}

impl Shard {
    /// Only if states `need_numbers`, or are wide, does it leave them in the archive.
    pub fn new(width: Option<usize>, need_numbers: bool) -> io::Result<Self> {
        Ok(match width.filter(|_| !need_numbers) {
            Some(1) => Self::OneWord(Inline::new()?),
            Some(2) => Self::TwoWords(Inline::new()?),
            _ => Self::Numbered(Index::new()?),
        })
    }

    pub fn bytes(&self) -> usize {
        each_kind!(self, set => set.table.bytes())
    }

    pub fn clear(&mut self) {
        each_kind!(self, set => set.table.clear())
    }

    /// The bytes that [`Self::reserve`] would add.
    pub fn growth(&self, more: usize) -> usize {
        each_kind!(self, set => set.table.bytes_for(more) - set.table.bytes())
    }

    pub fn reserve(&mut self, more: usize) -> io::Result<()> {
        each_kind!(self, set => set.table.reserve(more))
    }

    /// Adds the states of a lane, for which room is reserved, if it holds states itself. Sets `fresh`
    /// to the places in the lane of those that are new.
    pub fn insert_inline(&mut self, states: Batch<'_>, lane: &Lane, fresh: &mut Vec<u32>) {
        hardware::with_vectors(
            #[inline(always)]
            |vectors| match self {
                Shard::OneWord(set) => set.insert(vectors, states, lane, fresh),
                Shard::TwoWords(set) => set.insert(vectors, states, lane, fresh),
                Shard::Numbered(_) => {}
            },
        )
    }

    /// Visits the states that it holds itself.
    pub fn for_each(&mut self, visit: impl FnMut(&[u64])) {
        match self {
            Shard::OneWord(set) => set.for_each(visit),
            Shard::TwoWords(set) => set.for_each(visit),
            Shard::Numbered(_) => {}
        }
    }
}

/// Narrow states lie in the table itself, with the hash in place of the first word.
pub(super) struct Inline<const W: usize> {
    table: Table<W>,
    /// The table cannot hold the key of all zeros.
    has_zero: bool,
}

impl<const W: usize> Inline<W> {
    fn new() -> io::Result<Self> {
        Ok(Self { table: Table::new()?, has_zero: false })
    }

    #[inline(always)]
    fn insert(&mut self, vectors: Vectors, states: Batch<'_>, lane: &Lane, fresh: &mut Vec<u32>) {
        let (hashes, positions) = (lane.hashes(), lane.positions());
        let rows = states.words.as_chunks::<W>().0;
        let mut probe = self.table.probe(vectors);
        for &hash in hashes.iter().take(LOOKAHEAD) {
            probe.prefetch(hash);
        }
        let key_at = |place: usize, hash: u64| match W {
            1 => [hash; W],
            _ => {
                let mut key = rows[positions[place] as usize];
                key[0] = hash;
                key
            }
        };
        // Most states are known, and ruling those out takes no branch.
        fresh.resize(hashes.len(), 0);
        let (places, mut doubtful) = (fresh.as_mut_slice(), 0);
        for (place, &hash) in hashes.iter().enumerate() {
            probe.prefetch(hashes[(place + LOOKAHEAD).min(hashes.len() - 1)]);
            let is_known = probe.is_at_home(key_at(place, hash)) & (hash != 0);
            places[doubtful] = place as u32;
            doubtful += usize::from(!is_known);
        }
        let mut count = 0;
        for at in 0..doubtful {
            probe.prefetch_overflow(hashes[places[(at + LOOKAHEAD / 2).min(doubtful - 1)] as usize]);
            let place = places[at] as usize;
            let key = key_at(place, hashes[place]);
            let is_new = match key == [0; W] {
                true => !std::mem::replace(&mut self.has_zero, true),
                false => probe.insert(key),
            };
            places[count] = place as u32;
            count += usize::from(is_new);
        }
        fresh.truncate(count);
        self.table.len += fresh.len();
    }

    fn for_each(&mut self, mut visit: impl FnMut(&[u64])) {
        let mut visit_key = |mut key: [u64; W]| {
            key[0] = first_word(key[0], &key[1..]);
            visit(&key);
        };
        if self.has_zero {
            visit_key([0; W]);
        }
        self.table.for_each(visit_key);
    }
}
