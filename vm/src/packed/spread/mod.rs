//! Spreads a value over the bits of a state, so that a step costs only the members that it changes.
//!
//! An interned value takes few bits, and code can remember results for it. But where nearly every
//! state has a value of its own, interning costs a copy of it for each state. Such a field becomes
//! *columns*: one for each element that a set has had, each key of a map, each position of a
//! sequence, and each word of a record or a string. A column holds zero, or the number of its member.

mod recast;
mod roster;
mod spreader;

use std::sync::Arc;

pub(super) use self::recast::{Policy, Recasting};
use self::roster::Roster;
pub(super) use self::spreader::Spreader;
use super::encoding::Bits;
use crate::scalar::Word;

/// What an encoding sets aside for a spread field.
#[derive(Clone)]
pub(super) struct Room {
    /// Among the fixed ones.
    pub field: usize,
    pub columns: usize,
    /// Of each column.
    pub bits: u32,
    roster: Arc<Roster>,
}

#[derive(Clone)]
pub(super) struct Spread {
    pub room: Room,
    pub columns: Vec<Bits>,
}

impl Room {
    /// Just enough for the members so far.
    fn tight(field: usize, roster: Arc<Roster>) -> Room {
        let (columns, greatest) = roster.extent();
        Room { field, columns, bits: greatest.ilog2() + 1, roster }
    }

    pub fn all_bits(&self) -> usize {
        self.columns * self.bits as usize
    }
}

/// For each word of a state, the bits of these fields.
pub(super) fn mask_of<'a>(fields: impl IntoIterator<Item = &'a Bits>, width: usize) -> Vec<Word> {
    let mut mask = vec![0; width];
    fields.into_iter().for_each(|bits| mask[bits.word as usize] |= bits.mask << bits.shift);
    mask
}
