//! Seeded choices for the generators.

use std::ops::Range;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

pub struct Dice(TestRng);

/// The seeds of a property test. `MVM_FUZZ_CASES` asks for more of them.
pub fn seeds(usual: u64) -> Range<u64> {
    0..std::env::var("MVM_FUZZ_CASES").map_or(usual, |cases| cases.parse().expect("a number of cases"))
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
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
