//! Finds the few candidates that may allow a row. Asking each would take time quadratic in their number.

use ahash::HashMap;

use super::{Candidate, Term};

/// A set of candidates: each word that is not zero, with its index, in order.
type Bits = Vec<(usize, u64)>;

#[derive(Default)]
pub(super) struct Sieve {
    /// For a field of the roots and a value, the candidates in which that field may take it.
    allowing: HashMap<(usize, Term), Bits>,
    /// The candidates that are not listed by field.
    unlisted: Vec<usize>,
}

impl Sieve {
    pub fn of(candidates: &[Candidate]) -> Sieve {
        /// Listing pays off from about this many candidates on.
        const FEWEST_LISTED: usize = 16;

        let mut sieve = Sieve::default();
        for (number, candidate) in candidates.iter().enumerate() {
            let fields = (candidates.len() >= FEWEST_LISTED).then(|| candidate.field_values()).flatten();
            let Some(fields) = fields.filter(|fields| !fields.is_empty()) else {
                sieve.unlisted.push(number);
                continue;
            };
            let (index, bit) = (number / 64, 1 << (number % 64));
            for (field, values) in fields.into_iter().enumerate() {
                for value in values {
                    let bits = sieve.allowing.entry((field, value)).or_default();
                    match bits.last_mut() {
                        Some((last, word)) if *last == index => *word |= bit,
                        _ => bits.push((index, bit)),
                    }
                }
            }
        }
        sieve
    }

    /// The numbers, in order, of all the candidates that allow the row, and perhaps of others.
    pub fn passing(&self, row: &[Term]) -> Vec<usize> {
        let mut fields = Vec::new();
        row.iter().for_each(|value| value.flatten_into(&mut fields));
        let sets = fields.into_iter().enumerate().map(|key| self.allowing.get(&key));
        let sets = sets.collect::<Option<Vec<&Bits>>>().unwrap_or_default();

        let mut numbers = self.unlisted.clone();
        for &(index, mut common) in sets.iter().copied().min_by_key(|bits| bits.len()).into_iter().flatten() {
            for bits in &sets {
                common &= bits.binary_search_by_key(&index, |&(index, _)| index).map_or(0, |at| bits[at].1);
                if common == 0 {
                    break;
                }
            }
            while common != 0 {
                numbers.push(index * 64 + common.trailing_zeros() as usize);
                common &= common - 1;
            }
        }
        numbers.sort_unstable();
        numbers
    }
}
