//! How each state was first reached, in about a byte for each state and a bit for each transition.

use super::Number;

/// Stands before a count that takes four more bytes.
const LARGE: u8 = u8::MAX;

#[derive(Default)]
pub(super) struct Ancestry {
    chunks: Vec<Record>,
    /// For each transition, whether it led to a new state. Each chunk starts a word.
    is_new: Vec<u64>,
    /// For each parent, the number of its transitions.
    counts: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Record {
    first_parent: Number,
    first_child: Number,
    is_new: usize,
    counts: usize,
}

impl Ancestry {
    /// Notes a chunk of parents whose new successors are numbered from `first_child` on.
    pub fn add(&mut self, first_parent: Number, first_child: Number, counts: &[u32], is_new: &[u64]) {
        if is_new.iter().all(|&bits| bits == 0) {
            return;
        }
        self.chunks.push(Record {
            first_parent,
            first_child,
            is_new: self.is_new.len(),
            counts: self.counts.len(),
        });
        self.is_new.extend_from_slice(is_new);
        if counts.iter().fold(0, |most, &count| count.max(most)) < LARGE.into() {
            return self.counts.extend(counts.iter().map(|&count| count as u8));
        }
        for &count in counts {
            self.counts.push(count.min(LARGE.into()) as u8);
            self.counts.extend(count.to_le_bytes().into_iter().filter(|_| count >= LARGE.into()));
        }
    }

    /// The parent of a state, and which of its transitions led there. None for an initial state.
    pub fn parent(&self, state: Number) -> Option<(Number, u32)> {
        let chunk = self.chunks[..self.chunks.partition_point(|chunk| chunk.first_child <= state)].last()?;
        let (mut skipped, mut transition) = ((state - chunk.first_child) as u32, 0);
        for &bits in &self.is_new[chunk.is_new..] {
            if skipped < bits.count_ones() {
                transition += (0..skipped).fold(bits, |bits, _| bits & (bits - 1)).trailing_zeros();
                break;
            }
            (skipped, transition) = (skipped - bits.count_ones(), transition + 64);
        }
        let mut bytes = self.counts[chunk.counts..].iter().copied();
        for parent in chunk.first_parent.. {
            let count = match bytes.next()? {
                LARGE => u32::from_le_bytes(std::array::from_fn(|_| bytes.next().unwrap_or(0))),
                count => count.into(),
            };
            if transition < count {
                return Some((parent, transition));
            }
            transition -= count;
        }
        None
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.chunks) + size_of_val(&*self.is_new) + self.counts.len()
    }
}
