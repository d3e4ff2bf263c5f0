//! The states seen so far. A state's hash picks one [`Shard`], which only one thread touches.

use std::io;

use super::hardware::{self, Pages, Vectors};
use super::route::{Lane, first_word};
use super::states::States;
use super::table::Table;

/// How many states ahead of the one being inserted its bucket is fetched.
const LOOKAHEAD: usize = 128;

/// An exact set of states.
pub(super) enum Shard {
    OneWord(Inline<1>),
    TwoWords(Inline<2>),
    Wide(Indexed),
}

macro_rules! each_kind {
    ($shard:expr, $set:ident => $body:expr) => {
        match $shard {
            Shard::OneWord($set) => $body,
            Shard::TwoWords($set) => $body,
            Shard::Wide($set) => $body,
        }
    };
}

impl Shard {
    pub fn new(width: Option<usize>) -> io::Result<Self> {
        Ok(match width {
            Some(1) => Self::OneWord(Inline::new()?),
            Some(2) => Self::TwoWords(Inline::new()?),
            _ => Self::Wide(Indexed::new(width)?),
        })
    }

    pub fn bytes(&self) -> usize {
        each_kind!(self, set => set.bytes())
    }

    /// The bytes that [`Self::reserve`] would add.
    pub fn growth(&self, more: usize) -> usize {
        each_kind!(self, set => set.table.bytes_for(more) - set.table.bytes())
    }

    pub fn reserve(&mut self, more: usize) -> io::Result<()> {
        each_kind!(self, set => set.table.reserve(more))
    }

    /// Adds the states of a lane, for which room is reserved. Sets `fresh` to the places in the
    /// lane of those that are new.
    pub fn insert(&mut self, states: &States, lane: &Lane, fresh: &mut Vec<u32>) -> io::Result<()> {
        hardware::with_vectors(
            #[inline(always)]
            |vectors| each_kind!(self, set => set.insert(vectors, states, lane, fresh)),
        )
    }

    pub fn for_each(&mut self, visit: impl FnMut(&[u64])) {
        each_kind!(self, set => set.for_each(visit));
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

    fn bytes(&self) -> usize {
        self.table.bytes()
    }

    #[inline(always)]
    fn insert(
        &mut self,
        vectors: Vectors,
        states: &States,
        lane: &Lane,
        fresh: &mut Vec<u32>,
    ) -> io::Result<()> {
        let (hashes, positions) = (lane.hashes(), lane.positions());
        let rows = states.rows.words.as_chunks::<W>().0;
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
        Ok(())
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

/// Wider states lie end to end in an arena, each after its length if that varies. A slot of the
/// table has the upper half of the hash, and the place in the arena.
pub(super) struct Indexed {
    table: Table<1>,
    width: Option<usize>,
    arena: Pages,
    /// The words in use. The first state's worth is left empty, so that no place is zero.
    used: usize,
}

const UPPER_HALF: u64 = !(u32::MAX as u64);

impl Indexed {
    fn new(width: Option<usize>) -> io::Result<Self> {
        Ok(Self { table: Table::new()?, width, arena: Pages::zeroed(1 << 16)?, used: width.unwrap_or(1) })
    }

    fn bytes(&self) -> usize {
        self.table.bytes() + self.used * size_of::<u64>()
    }

    /// The words that a place counts in.
    fn unit(&self) -> usize {
        self.width.unwrap_or(1)
    }

    fn reserve_words(&mut self, more: usize) -> io::Result<()> {
        let needed = self.used + more;
        if needed / self.unit() > u32::MAX as usize {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        match needed * size_of::<u64>() {
            bytes if bytes > self.arena.bytes() => self.arena.grow(bytes.next_power_of_two()),
            _ => Ok(()),
        }
    }

    #[inline(always)]
    fn insert(
        &mut self,
        vectors: Vectors,
        states: &States,
        lane: &Lane,
        fresh: &mut Vec<u32>,
    ) -> io::Result<()> {
        self.reserve_words(states.rows.words.len() + lane.hashes().len())?;
        let (unit, width, hashes) = (self.unit(), self.width, lane.hashes());
        let positions = lane.positions();
        let arena = self.arena.as_mut::<u64>();
        let probe = self.table.probe(vectors);
        let start_of = |slot: u64| slot as u32 as usize * unit;
        for &hash in hashes.iter().take(LOOKAHEAD) {
            probe.prefetch(hash);
        }
        fresh.clear();
        for (place, &hash) in hashes.iter().enumerate() {
            if let Some(&later) = hashes.get(place + LOOKAHEAD) {
                probe.prefetch(later);
            }
            if let Some(&sooner) = hashes.get(place + LOOKAHEAD / 2) {
                let bucket = &probe.buckets[probe.home(sooner)];
                let likely = bucket[tagged(vectors, bucket, sooner).trailing_zeros() as usize % 8];
                hardware::prefetch(arena.as_ptr().wrapping_add(start_of(likely)));
            }
            let state = states.get(positions[place] as usize);
            let mut index = probe.home(hash);
            'probing: loop {
                let bucket = &mut probe.buckets[index];
                let empty = vectors.equal_words(*bucket, [0; 8]);
                let mut candidates = tagged(vectors, bucket, hash) & !empty;
                while candidates != 0 {
                    let slot = bucket[candidates.trailing_zeros() as usize];
                    if are_equal(stored(arena, start_of(slot), width), state) {
                        break 'probing;
                    }
                    candidates &= candidates - 1;
                }
                if empty != 0 {
                    bucket[empty.trailing_zeros() as usize] = hash & UPPER_HALF | (self.used / unit) as u64;
                    if width.is_none() {
                        arena[self.used] = state.len() as u64;
                        self.used += 1;
                    }
                    arena[self.used..][..state.len()].copy_from_slice(state);
                    self.used += state.len();
                    fresh.push(place as u32);
                    break;
                }
                index = probe.after(index);
            }
        }
        self.table.len += fresh.len();
        Ok(())
    }

    fn for_each(&mut self, mut visit: impl FnMut(&[u64])) {
        let mut start = self.unit();
        let arena = self.arena.as_mut::<u64>();
        while start < self.used {
            let state = stored(arena, start, self.width);
            visit(state);
            start += state.len() + usize::from(self.width.is_none());
        }
    }
}

#[inline(always)]
fn stored(arena: &[u64], start: usize, width: Option<usize>) -> &[u64] {
    match width {
        Some(width) => &arena[start..][..width],
        None => &arena[start + 1..][..arena[start] as usize],
    }
}

/// One bit for each slot that has the upper half of `hash`.
#[inline(always)]
fn tagged(vectors: Vectors, bucket: &[u64; 8], hash: u64) -> u32 {
    vectors.equal_words(bucket.map(|slot| slot & UPPER_HALF), [hash & UPPER_HALF; 8])
}

/// States of equal hash are nearly always equal, so there is no gain in stopping at a difference.
#[inline(always)]
fn are_equal(left: &[u64], right: &[u64]) -> bool {
    let differences = left.iter().zip(right).fold(0, |bits, (a, b)| bits | a ^ b);
    differences == 0 && left.len() == right.len()
}
