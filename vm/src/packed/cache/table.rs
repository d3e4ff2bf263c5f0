//! What a group of moves does, for each value of the bits in its mask.

use crate::packed::encoding::Bits;
use crate::packed::{Expanded, Outcome, Report};
use crate::scalar::Word;

const FIRST_INDEX_BITS: u32 = 4;

/// What one enabled move does to every state with the same masked bits.
pub(super) struct Effect {
    pub position: usize,
    pub outcome: Outcome,
    /// If it changes the shape, the successor starts with these bits of its parent; else with all.
    pub shifts: Option<Vec<Shift>>,
    /// The bits that are then flipped.
    pub flips: Vec<Word>,
}

/// Bits that go from one word of the parent to one of the successor, all by the same distance.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    mask: Word,
    from: u16,
    to: u16,
    rotation: u8,
}

impl Shift {
    /// The shifts that keep the `fixed` bits and make the `moves`. None if a move changes its number.
    pub fn all(fixed: &[Word], moves: &[(Bits, Bits)]) -> Option<Vec<Shift>> {
        let keep = |(word, &mask)| Shift { mask, from: word, to: word, rotation: 0 };
        let mut shifts: Vec<Shift> = (0..).zip(fixed).map(keep).filter(|shift| shift.mask != 0).collect();
        for &(old, new) in moves {
            ((old.mask, old.lowest) == (new.mask, new.lowest)).then_some(())?;
            let (mask, from, to) = (old.mask << old.shift, old.word as u16, new.word as u16);
            let rotation = (new.shift.wrapping_sub(old.shift) % 64) as u8;
            match shifts
                .iter_mut()
                .find(|shift| (shift.from, shift.to, shift.rotation) == (from, to, rotation))
            {
                Some(alike) => alike.mask |= mask,
                None => shifts.push(Shift { mask, from, to, rotation }),
            }
        }
        Some(shifts)
    }

    #[inline(always)]
    pub fn apply(self, parent: &[Word], successor: &mut [Word]) {
        successor[self.to as usize] ^=
            (parent[self.from as usize] & self.mask).rotate_left(self.rotation.into());
    }
}

/// A verdict; or where a list of effects starts, under the counts of its plain ones and its others, 16 bits each.
#[derive(Clone, Copy)]
pub(super) struct Entry(pub Word);

pub(super) struct Table {
    mask: Vec<Word>,
    /// Open addressing. A row is one more than its entry, or zero, and then the key.
    rows: Vec<Word>,
    index_bits: u32,
    length: usize,
    /// A plain effect is its position and its flips. Any other is its position under the range of
    /// its shifts, its outcome, and its flips. In a list, the plain ones come first.
    effects: Vec<Word>,
    shifts: Vec<Shift>,
}

/// The successors of one state, by move, so that they leave in the order of the moves.
#[derive(Default)]
pub(super) struct Gathered {
    enabled: Vec<u64>,
    states: Vec<Word>,
    /// The moves whose outcome is not plain.
    outcomes: Vec<(usize, Outcome)>,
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
    pub fn new(mask: Vec<Word>) -> Table {
        Table {
            rows: vec![0; (mask.len() + 1) << FIRST_INDEX_BITS],
            index_bits: FIRST_INDEX_BITS,
            length: 0,
            effects: Vec::new(),
            shifts: Vec::new(),
            mask,
        }
    }

    pub fn mask(&self) -> &[Word] {
        &self.mask
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.effects) + size_of_val(&*self.shifts)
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

    pub fn store(&mut self, mut effects: Vec<Effect>) -> Entry {
        let start = self.effects.len() as Word;
        let is_plain = |effect: &Effect| effect.shifts.is_none() && effect.outcome == Outcome::PLAIN;
        effects.sort_by_key(|effect| !is_plain(effect));
        let plain = effects.partition_point(is_plain);
        let entry = Entry(start | (plain as Word) << 32 | ((effects.len() - plain) as Word) << 48);
        for (at, Effect { position, outcome, shifts, flips }) in effects.into_iter().enumerate() {
            if at < plain {
                self.effects.push(position as Word);
            } else {
                let keep = |word| Shift { mask: Word::MAX, from: word, to: word, rotation: 0 };
                let (first, shifts) = (
                    self.shifts.len(),
                    shifts.unwrap_or_else(|| (0..flips.len() as u16).map(keep).collect()),
                );
                self.effects.extend([
                    (position | shifts.len() << 16) as Word | (first as Word) << 32,
                    outcome.0.into(),
                ]);
                self.shifts.extend(shifts);
            }
            self.effects.extend(flips);
        }
        entry
    }

    #[inline(always)]
    pub fn apply(&self, entry: Entry, state: &[Word], gathered: &mut Gathered) {
        let (width, list) = (state.len(), &self.effects[entry.0 as u32 as usize..]);
        let (plain, rest) = list.split_at((entry.0 >> 32) as u16 as usize * (width + 1));
        for effect in plain.chunks_exact(width + 1) {
            let successor = gathered.slot(effect[0] as u16 as usize, width);
            (0..width).for_each(|at| successor[at] = state[at] ^ effect[at + 1]);
        }
        for effect in rest[..(entry.0 >> 48) as usize * (width + 2)].chunks_exact(width + 2) {
            gathered.tell(effect[0] as u16 as usize, Outcome(effect[1] as u32));
            let successor = gathered.slot(effect[0] as u16 as usize, width);
            successor.copy_from_slice(&effect[2..]);
            let shifts = &self.shifts[(effect[0] >> 32) as usize..][..(effect[0] >> 16) as u16 as usize];
            shifts.iter().for_each(|shift| shift.apply(state, successor));
        }
    }
}

impl Gathered {
    pub fn make_room(&mut self, moves: usize, width: usize) {
        self.enabled.resize(moves.div_ceil(64).max(self.enabled.len()), 0);
        self.states.resize((moves * width).max(self.states.len()), 0);
    }

    pub fn clear(&mut self) {
        self.enabled.fill(0);
        self.outcomes.clear();
    }

    #[inline(always)]
    pub fn tell(&mut self, position: usize, outcome: Outcome) {
        if outcome != Outcome::PLAIN {
            self.outcomes.push((position, outcome));
        }
    }

    /// Where the successor by this move is to be written.
    #[inline(always)]
    pub fn slot(&mut self, position: usize, width: usize) -> &mut [Word] {
        self.enabled[position / 64] |= 1 << (position % 64);
        &mut self.states[position * width..][..width]
    }

    /// `keys` has those of the moves.
    #[inline(always)]
    pub fn drain(&mut self, keys: &[u32], width: usize, out: &mut Expanded) {
        if !self.outcomes.is_empty() {
            self.report(out);
        }
        for (at, enabled) in self.enabled[..keys.len().div_ceil(64)].iter_mut().enumerate() {
            let (bits, states, keys) =
                (std::mem::take(enabled), &self.states[at * 64 * width..], &keys[at * 64..]);
            let positions = || {
                let mut rest = bits;
                (0..bits.count_ones()).map(move |_| {
                    let position = rest.trailing_zeros() as usize;
                    rest &= rest - 1;
                    position
                })
            };
            out.keys.extend(positions().map(|position| keys[position]));
            match width {
                1 => out.states.extend(positions().map(|position| states[position])),
                _ => positions()
                    .for_each(|position| out.states.extend_from_slice(&states[position * width..][..width])),
            }
        }
    }

    fn report(&mut self, out: &mut Expanded) {
        self.outcomes.sort_unstable_by_key(|outcome| outcome.0);
        let (mut words, mut earlier) = (0, 0);
        for (position, outcome) in self.outcomes.drain(..) {
            earlier += self.enabled[words..position / 64].iter().map(|bits| bits.count_ones()).sum::<u32>();
            words = position / 64;
            let before = earlier + (self.enabled[words] & ((1 << (position % 64)) - 1)).count_ones();
            out.reports.push(Report { successor: out.keys.len() + before as usize, position, outcome });
        }
    }
}
