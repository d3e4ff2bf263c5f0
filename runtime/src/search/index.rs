//! A table that finds a state's number. A slot has the upper half of the state's hash, and one more
//! than its number; the state itself lies in the archive.

use std::io;

use super::hardware::{self, Vectors};
use super::route::Lane;
use super::table::{Probe, Table};
use super::visited::LOOKAHEAD;
use crate::space::Batch;

const UPPER_HALF: u64 = !(u32::MAX as u64);

pub(super) struct Index {
    pub table: Table<1>,
}

/// A state that the wave at hand has added, and that has no number yet.
#[derive(Clone, Copy)]
pub(super) struct Newcomer {
    pub chunk: u32,
    pub position: u32,
    slot: usize,
}

/// Where the states lie that an index knows. The first newcomer stands as the archive's length.
pub(super) struct Known<'a> {
    pub archive: Batch<'a>,
    /// The successors of each chunk.
    pub chunks: &'a [Batch<'a>],
    pub newcomers: &'a mut Vec<Newcomer>,
}

impl Index {
    pub fn new() -> io::Result<Self> {
        Ok(Self { table: Table::new()? })
    }

    /// Adds the states of a chunk's lane, for which room is reserved. Sets `fresh` to the places in
    /// the lane of those that are new, and `numbers` to what stands for each state.
    pub fn insert(
        &mut self,
        known: &mut Known<'_>,
        chunk: usize,
        lane: &Lane,
        fresh: &mut Vec<u32>,
        numbers: &mut Vec<u32>,
    ) {
        hardware::with_vectors(
            #[inline(always)]
            |vectors| match known.archive.width {
                Some(1) => self.insert_of::<1>(vectors, known, chunk, lane, fresh, numbers),
                Some(2) => self.insert_of::<2>(vectors, known, chunk, lane, fresh, numbers),
                _ => self.insert_of::<0>(vectors, known, chunk, lane, fresh, numbers),
            },
        )
    }

    /// A `WIDTH` of zero stands for any.
    #[inline(always)]
    fn insert_of<const WIDTH: usize>(
        &mut self,
        vectors: Vectors,
        known: &mut Known<'_>,
        chunk: usize,
        lane: &Lane,
        fresh: &mut Vec<u32>,
        numbers: &mut Vec<u32>,
    ) {
        let narrowed = |batch| if WIDTH == 0 { batch } else { Batch { width: Some(WIDTH), ..batch } };
        let (archive, states) = (narrowed(known.archive), narrowed(known.chunks[chunk]));
        let (hashes, positions, archived) = (lane.hashes(), lane.positions(), archive.len());
        let mut probe = self.table.probe(vectors);
        hashes.iter().take(LOOKAHEAD).for_each(|&hash| probe.prefetch(hash));
        fresh.clear();
        numbers.clear();
        for (place, &hash) in hashes.iter().enumerate() {
            if let Some(&later) = hashes.get(place + LOOKAHEAD) {
                probe.prefetch(later);
            }
            if let (Some(&sooner), Some(width)) = (hashes.get(place + LOOKAHEAD / 2), archive.width) {
                let bucket = &probe.buckets[probe.home(sooner)];
                let likely = bucket[tagged(vectors, bucket, sooner).trailing_zeros() as usize % 8];
                hardware::prefetch(
                    archive.words.as_ptr().wrapping_add((likely as u32).saturating_sub(1) as usize * width),
                );
            }
            let state = states.get(positions[place] as usize);
            let is_it = |number: usize| match number.checked_sub(archived) {
                None => are_equal(archive.get(number), state),
                Some(newcomer) => {
                    let Newcomer { chunk, position, .. } = known.newcomers[newcomer];
                    are_equal(narrowed(known.chunks[chunk as usize]).get(position as usize), state)
                }
            };
            numbers.push(find(&probe, vectors, hash, is_it).unwrap_or_else(|slot| {
                let number = archived + known.newcomers.len();
                known.newcomers.push(Newcomer { chunk: chunk as u32, position: positions[place], slot });
                fresh.push(place as u32);
                fill(&mut probe, slot, hash, number);
                number
            }) as u32);
        }
        self.table.len += fresh.len();
    }

    /// Gives the newcomers their final numbers.
    pub fn settle(&mut self, newcomers: &[Newcomer], number_of: impl Fn(Newcomer) -> usize) {
        hardware::with_vectors(|vectors| {
            let mut probe = self.table.probe(vectors);
            for &newcomer in newcomers {
                let hash = probe.buckets.as_flattened()[newcomer.slot];
                fill(&mut probe, newcomer.slot, hash, number_of(newcomer));
            }
        })
    }

    /// The number of the state with this hash for which `is_it` holds. If there is none, that state
    /// gets the number `otherwise`. Room for it must be reserved.
    #[inline]
    pub fn find_or_add(&mut self, hash: u64, otherwise: usize, is_it: impl Fn(usize) -> bool) -> usize {
        let number = hardware::with_vectors(
            #[inline(always)]
            |vectors| {
                let mut probe = self.table.probe(vectors);
                find(&probe, vectors, hash, is_it).map_err(|slot| fill(&mut probe, slot, hash, otherwise))
            },
        );
        self.table.len += usize::from(number.is_err());
        number.unwrap_or(otherwise)
    }
}

/// The number of a state, or else the slot that it would get.
#[inline(always)]
fn find(
    probe: &Probe<'_, 1>,
    vectors: Vectors,
    hash: u64,
    is_it: impl Fn(usize) -> bool,
) -> Result<usize, usize> {
    let mut index = probe.home(hash);
    loop {
        let bucket = &probe.buckets[index];
        let empty = vectors.equal_words(*bucket, [0; 8]);
        let mut candidates = tagged(vectors, bucket, hash) & !empty;
        while candidates != 0 {
            let number = bucket[candidates.trailing_zeros() as usize % 8] as u32 as usize - 1;
            if is_it(number) {
                return Ok(number);
            }
            candidates &= candidates - 1;
        }
        if empty != 0 {
            return Err(index * 8 + empty.trailing_zeros() as usize);
        }
        index = probe.after(index);
    }
}

#[inline(always)]
fn fill(probe: &mut Probe<'_, 1>, slot: usize, hash: u64, number: usize) {
    probe.buckets.as_flattened_mut()[slot] = hash & UPPER_HALF | (number as u64 + 1);
}

/// One bit for each slot that has the upper half of `hash`.
#[inline(always)]
fn tagged(vectors: Vectors, bucket: &[u64; 8], hash: u64) -> u32 {
    vectors.equal_words(bucket.map(|slot| slot & UPPER_HALF), [hash & UPPER_HALF; 8])
}

/// States of equal hash are nearly always equal, so there is no gain in stopping at a difference.
#[inline(always)]
pub(super) fn are_equal(left: &[u64], right: &[u64]) -> bool {
    let differences = left.iter().zip(right).fold(0, |bits, (a, b)| bits | a ^ b);
    differences == 0 && left.len() == right.len()
}
