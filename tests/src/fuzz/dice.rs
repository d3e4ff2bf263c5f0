//! Seeded choices for generators and mutations.

use std::collections::VecDeque;

pub struct Dice {
    state: u64,
    /// Each of the first choices is shifted by one of these.
    shifts: VecDeque<u8>,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { state: seed, shifts: VecDeque::new() }
    }

    /// Dice whose choices a fuzzer can change one by one.
    pub fn loaded(bytes: &[u8]) -> Dice {
        Dice { state: 0, shifts: bytes.to_vec().into() }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        // SplitMix64.
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed >> 33) as usize + usize::from(self.shifts.pop_front().unwrap_or(0))) % limit
    }

    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| self.below(256) as u8).collect()
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Replaces each `<name>` that `hole` knows by its answer. Other text in angle brackets stays.
    pub fn fill(
        &mut self,
        template: &str,
        mut hole: impl FnMut(&mut Dice, &str) -> Option<String>,
    ) -> String {
        let mut pieces = template.split('<');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            match piece.split_once('>').and_then(|(name, rest)| Some((hole(self, name)?, rest))) {
                Some((filling, rest)) => text += &(filling + rest),
                None => text += &format!("<{piece}"),
            }
        }
        text
    }
}
