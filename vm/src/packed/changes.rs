//! Finds the fields in which a state differs from the last one. Neighbours in the queue share most.

use super::encoding::Bits;
use crate::scalar::Word;

#[derive(Default)]
pub(super) struct Changes {
    words: Vec<Watched>,
}

struct Watched {
    last: Word,
    /// The top bit of each field, and its other bits.
    tops: Word,
    rests: Word,
    field_at_top: [u32; 64],
}

impl Changes {
    /// Watches the fields that lie in the first `width` words. The last state is all zero.
    pub fn new(fields: impl Iterator<Item = Bits>, width: usize) -> Changes {
        let blank = |_| Watched { last: 0, tops: 0, rests: 0, field_at_top: [0; 64] };
        let mut words: Vec<Watched> = (0..width).map(blank).collect();
        for (field, bits) in (0..).zip(fields).filter(|(_, bits)| bits.mask != 0) {
            if let Some(word) = words.get_mut(bits.word as usize) {
                let top = bits.shift + bits.mask.ilog2();
                word.tops |= 1 << top;
                word.rests |= bits.mask >> 1 << bits.shift;
                word.field_at_top[top as usize] = field;
            }
        }
        Changes { words }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    /// Calls `changed` with each field that differs, and with the word that holds it.
    #[inline(always)]
    pub fn follow(&mut self, state: &[Word], mut changed: impl FnMut(usize, Word)) {
        for (watched, &word) in self.words.iter_mut().zip(state) {
            let differing = std::mem::replace(&mut watched.last, word) ^ word;
            // A difference in a field's lower bits carries into its top bit.
            let mut tops = (((differing & watched.rests) + watched.rests) | differing) & watched.tops;
            while tops != 0 {
                changed(watched.field_at_top[tops.trailing_zeros() as usize] as usize, word);
                tops &= tops - 1;
            }
        }
    }
}
