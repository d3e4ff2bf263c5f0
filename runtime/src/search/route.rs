//! Hashes a batch of states, and deals them out to the shards of the visited set.

use super::hardware;
use crate::space::Batch;

/// Up to this many lanes, a pass without branches for each beats one pass for all.
const MOST_FILTERED: usize = 4;

/// The states of one batch that belong to one shard, in the batch's order.
#[derive(Default)]
pub(super) struct Lane {
    /// Of both vectors, only the first `len` items count: they keep their length between batches.
    hashes: Vec<u64>,
    positions: Vec<u32>,
    len: usize,
}

impl Lane {
    pub fn hashes(&self) -> &[u64] {
        &self.hashes[..self.len]
    }

    /// Where its states are in the batch.
    pub fn positions(&self) -> &[u32] {
        &self.positions[..self.len]
    }

    fn filter(&mut self, hashes: &[u64], is_own: impl Fn(u64) -> bool) {
        let room = self.hashes.len().max(hashes.len());
        self.hashes.resize(room, 0);
        self.positions.resize(room, 0);
        let (own, positions) = (&mut self.hashes[..room], &mut self.positions[..room]);
        let mut len = 0;
        for (position, &hash) in hashes.iter().enumerate() {
            own[len] = hash;
            positions[len] = position as u32;
            len += usize::from(is_own(hash));
        }
        self.len = len;
    }
}

/// Fills one lane for each shard. `scratch` may hold anything.
pub(super) fn route(states: Batch<'_>, lanes: &mut [Lane], scratch: &mut Vec<u64>) {
    if let [only] = lanes {
        hash_all(states, &mut only.hashes);
        only.len = only.hashes.len();
        only.positions.extend(only.positions.len() as u32..only.len as u32);
        return;
    }
    hash_all(states, scratch);
    let count = lanes.len();
    let lane_of = |hash| lane_of(hash, count);
    if count <= MOST_FILTERED {
        for (index, lane) in lanes.iter_mut().enumerate() {
            lane.filter(scratch, |hash| lane_of(hash) == index);
        }
        return;
    }
    for lane in &mut *lanes {
        lane.hashes.clear();
        lane.positions.clear();
        lane.len = 0;
    }
    for (position, &hash) in scratch.iter().enumerate() {
        let lane = &mut lanes[lane_of(hash)];
        lane.hashes.push(hash);
        lane.positions.push(position as u32);
        lane.len += 1;
    }
}

#[inline(always)]
pub(super) fn lane_of(hash: u64, lanes: usize) -> usize {
    ((u64::from(hash as u32) * lanes as u64) >> 32) as usize
}

fn hash_all(states: Batch<'_>, hashes: &mut Vec<u64>) {
    hashes.resize(states.len(), 0);
    let words = states.words;
    match states.width {
        Some(1) => hardware::with_vectors(
            #[inline(always)]
            |_| hash_each(words.as_chunks::<1>().0, hashes),
        ),
        Some(2) => hash_each(words.as_chunks::<2>().0, hashes),
        Some(3) => hash_each(words.as_chunks::<3>().0, hashes),
        Some(4) => hash_each(words.as_chunks::<4>().0, hashes),
        _ => (hashes.iter_mut().enumerate()).for_each(|(at, slot)| *slot = hash(states.get(at))),
    }
}

#[inline(always)]
fn hash_each<const W: usize>(states: &[[u64; W]], hashes: &mut [u64]) {
    for (slot, state) in hashes.iter_mut().zip(states) {
        *slot = hash(state);
    }
}

const MULTIPLIER: u64 = 0xd6e8_feb8_6659_fd93;
const INVERSE: u64 = 0xcfee_444d_8b59_a89b;
const _: () = assert!(MULTIPLIER.wrapping_mul(INVERSE) == 1);

/// Given the other words, the hash determines the first one, and so can stand for it.
#[inline(always)]
pub(super) fn hash(state: &[u64]) -> u64 {
    match state.split_first() {
        Some((first, rest)) => mix(first ^ digest(rest), MULTIPLIER),
        None => 0,
    }
}

/// The first word of the state that has this hash and these other words.
pub(super) fn first_word(hash: u64, rest: &[u64]) -> u64 {
    mix(hash, INVERSE) ^ digest(rest)
}

/// Loses no bits: the inverse multiplier undoes it.
#[inline(always)]
fn mix(word: u64, multiplier: u64) -> u64 {
    let product = word.wrapping_mul(multiplier);
    (product ^ product >> 32).wrapping_mul(multiplier)
}

#[inline(always)]
fn digest(words: &[u64]) -> u64 {
    words.iter().fold(0, |digest, &word| {
        let product = u128::from(digest ^ word ^ INVERSE) * u128::from(MULTIPLIER);
        product as u64 ^ (product >> 64) as u64
    })
}
