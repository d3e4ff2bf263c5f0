//! What a group of moves does, for each value of the bits in its mask.

use std::sync::Arc;

use crate::packed::encoding::{Bits, apply_moves};
use crate::scalar::Word;

const FIRST_INDEX_BITS: u32 = 4;

/// What one enabled move does to every state with the same masked bits.
pub(super) struct Effect {
    pub position: usize,
    /// The bits that it flips.
    pub flips: Vec<Word>,
    pub reshaping: Option<Reshaped>,
}

/// After the flips, a change of shape keeps the fixed fields, moves some leaves, and sets the rest.
pub(super) struct Reshaped {
    pub moves: Arc<[(Bits, Bits)]>,
    pub sets: Vec<Word>,
}

/// A verdict, or where a list of effects starts.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub Word);

pub(super) struct Table {
    mask: Vec<Word>,
    fixed_masks: Vec<Word>,
    /// Open addressing. A row is one more than its entry, or zero, and then the key.
    rows: Vec<Word>,
    index_bits: u32,
    length: usize,
    /// Each list has the counts of its two kinds of effect; then position and flips for those that keep
    /// the shape; then position, flips, place in `moves` and set bits for those that change it.
    effects: Vec<Word>,
    moves: Vec<Arc<[(Bits, Bits)]>>,
}

/// The successors of one state, by move, so that they leave in the order of the moves.
pub(super) struct Gathered {
    enabled: Vec<u64>,
    states: Vec<Word>,
    flipped: Vec<Word>,
}

/// Its high bits are the good ones.
#[inline(always)]
pub(super) fn hash(state: &[Word], mask: &[Word]) -> u64 {
    let mut hash = 0;
    for at in 0..state.len() {
        let product = u128::from(hash ^ state[at] & mask[at]) * 0x9E37_79B9_7F4A_7C15;
        hash = product as u64 ^ (product >> 64) as u64;
    }
    hash.wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Table {
    pub fn new(mask: Vec<Word>, fixed_masks: &[Word]) -> Table {
        Table {
            rows: vec![0; (mask.len() + 1) << FIRST_INDEX_BITS],
            index_bits: FIRST_INDEX_BITS,
            length: 0,
            effects: Vec::new(),
            moves: Vec::new(),
            fixed_masks: fixed_masks.to_vec(),
            mask,
        }
    }

    pub fn mask(&self) -> &[Word] {
        &self.mask
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.effects) + size_of_val(&*self.moves)
    }

    /// Where the row of `state` starts, or the free one that it would get.
    #[inline(always)]
    fn row(&self, state: &[Word]) -> usize {
        let (width, mask) = (state.len(), &self.mask[..state.len()]);
        let mut index = (hash(state, mask) >> (64 - self.index_bits)) as usize;
        loop {
            let row = &self.rows[index * (width + 1)..][..=width];
            if (0..width).all(|at| row[at + 1] == state[at] & mask[at]) || row[0] == 0 {
                return index * (width + 1);
            }
            index = (index + 1) & ((1 << self.index_bits) - 1);
        }
    }

    #[inline(always)]
    pub fn find(&self, state: &[Word]) -> Option<Entry> {
        self.rows[self.row(state)].checked_sub(1).map(Entry)
    }

    pub fn insert(&mut self, state: &[Word], entry: Entry) {
        self.length += 1;
        // Sparse rows keep the search to one predictable step.
        if self.length * 4 > 1 << self.index_bits {
            self.index_bits += 1;
            let old = std::mem::replace(&mut self.rows, vec![0; (state.len() + 1) << self.index_bits]);
            for row in old.chunks(state.len() + 1).filter(|row| row[0] != 0) {
                self.place(&row[1..], Entry(row[0] - 1));
            }
        }
        self.place(state, entry);
    }

    fn place(&mut self, state: &[Word], entry: Entry) {
        let row = self.row(state);
        self.rows[row] = entry.0 + 1;
        (0..state.len()).for_each(|at| self.rows[row + 1 + at] = state[at] & self.mask[at]);
    }

    pub fn store(&mut self, effects: Vec<Effect>) -> Entry {
        let start = Entry(self.effects.len() as Word);
        let (keeping, changing): (Vec<_>, Vec<_>) =
            effects.into_iter().partition(|effect| effect.reshaping.is_none());
        self.effects.push(keeping.len() as Word | (changing.len() as Word) << 32);
        for Effect { position, flips, reshaping } in keeping.into_iter().chain(changing) {
            self.effects.push(position as Word);
            self.effects.extend(flips);
            if let Some(Reshaped { moves, sets }) = reshaping {
                self.effects.push(self.moves.len() as Word);
                self.effects.extend(sets);
                self.moves.push(moves);
            }
        }
        start
    }

    #[inline(always)]
    pub fn apply(&self, entry: Entry, state: &[Word], gathered: &mut Gathered) {
        let (width, counts) = (state.len(), self.effects[entry.0 as usize]);
        let list = &self.effects[entry.0 as usize + 1..];
        let (keeping, changing) = list.split_at(counts as u32 as usize * (width + 1));
        for effect in keeping.chunks_exact(width + 1) {
            let successor = gathered.slot(effect[0] as usize, width);
            (0..width).for_each(|at| successor[at] = state[at] ^ effect[at + 1]);
        }
        for effect in changing.chunks_exact(2 * (width + 1)).take((counts >> 32) as usize) {
            let (position, (flips, reshaped)) = (effect[0] as usize, effect[1..].split_at(width));
            gathered.enabled[position / 64] |= 1 << (position % 64);
            let (flipped, successor) =
                (&mut gathered.flipped[..width], &mut gathered.states[position * width..][..width]);
            for at in 0..width {
                flipped[at] = state[at] ^ flips[at];
                successor[at] = flipped[at] & self.fixed_masks[at] | reshaped[at + 1];
            }
            apply_moves(&self.moves[reshaped[0] as usize], flipped, successor);
        }
    }
}

impl Gathered {
    pub fn new(moves: usize, width: usize) -> Gathered {
        Gathered {
            enabled: vec![0; moves.div_ceil(64)],
            states: vec![0; moves * width],
            flipped: vec![0; width],
        }
    }

    pub fn clear(&mut self) {
        self.enabled.fill(0);
    }

    /// Where the successor by this move is to be written.
    #[inline(always)]
    pub fn slot(&mut self, position: usize, width: usize) -> &mut [Word] {
        self.enabled[position / 64] |= 1 << (position % 64);
        &mut self.states[position * width..][..width]
    }

    #[inline(always)]
    pub fn drain(&mut self, width: usize, successors: &mut Vec<Word>) {
        for (first, enabled) in (0..).step_by(64).zip(&mut self.enabled) {
            let mut bits = std::mem::take(enabled);
            while bits != 0 {
                let position = first + bits.trailing_zeros() as usize;
                successors.extend_from_slice(&self.states[position * width..][..width]);
                bits &= bits - 1;
            }
        }
    }
}
