//! Finds the words that differ from their shadows, with the widest vectors that the processor has.
#![allow(unsafe_code)]

use crate::heap::Addr;
use crate::scalar::Word;

/// Calls `found` with the position of each of `words` that differs from the one as far after `shadow`.
#[inline(always)]
pub(super) fn each_difference(start: Addr, shadow: Addr, words: usize, mut found: impl FnMut(usize)) {
    let mut first = 0;
    while first < words {
        let count = (words - first).min(64);
        let mut differing = differences(start.plus(first).slice(count), shadow.plus(first).slice(count));
        while differing != 0 {
            found(first + differing.trailing_zeros() as usize);
            differing &= differing - 1;
        }
        first += count;
    }
}

/// A bit for each of at most 64 pairs.
#[inline(always)]
fn differences(words: &[Word], shadows: &[Word]) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if words.len() >= 4 && std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2, as just checked.
        return unsafe { four_at_a_time(words, shadows) };
    }
    (0..words.len()).fold(0, |bits, at| bits | u64::from(words[at] != shadows[at]) << at)
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn four_at_a_time(words: &[Word], shadows: &[Word]) -> u64 {
    use std::arch::x86_64::{
        _mm256_castsi256_pd, _mm256_cmpeq_epi64, _mm256_movemask_pd, _mm256_setr_epi64x,
    };
    let vector = |&[a, b, c, d]: &[Word; 4]| _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64);
    let four = |words, shadows| {
        (_mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(vector(words), vector(shadows)))) ^ 15)
            as u64
    };
    let mut bits = 0;
    for (at, (words, shadows)) in words.as_chunks().0.iter().zip(shadows.as_chunks().0).enumerate() {
        bits |= four(words, shadows) << (4 * at);
    }
    // The last four overlap the others, unless the length is a multiple of four.
    words
        .last_chunk()
        .zip(shadows.last_chunk())
        .map_or(bits, |(last, shadows)| bits | four(last, shadows) << (words.len() - 4))
}
