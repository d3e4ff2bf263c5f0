//! What a packed machine has proved about the program, for the optimiser to use.

use ahash::HashMap;

use crate::bytecode::Kind;
use crate::program::FuncId;
use crate::scalar::Word;

/// The value of a static that nothing writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    /// A number, null, or an interned value.
    Word(Kind, Word),
    /// An object that lies among the statics.
    Pinned { slot: u32, words: u32 },
}

#[derive(Clone, Default)]
pub(crate) struct Constants {
    /// By slot, the words of pinned objects included.
    pub statics: Vec<Option<Known>>,
    /// Functions to call in place of others.
    pub replacements: HashMap<FuncId, FuncId>,
}

impl Constants {
    pub fn get(&self, slot: u32) -> Option<Known> {
        *self.statics.get(slot as usize)?
    }

    pub fn word(&self, slot: u32) -> Option<Word> {
        if let Known::Word(_, word) = self.get(slot)? { Some(word) } else { None }
    }
}
