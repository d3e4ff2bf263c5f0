//! Lets other code run on a packed state, and tells which bits of the state it has looked at.

use super::packer::Packer;
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::open::Tag;
use crate::scalar::Word;

/// Arguments with no more rows than this need no tighter bounds.
const FEW_ROWS: u128 = 16;

/// How much of the state observed code may look at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curiosity {
    /// A call stops where it first reads what can differ between states.
    None,
    /// A survey stops at such a read once its arguments have few rows left.
    Bounded,
}

/// What observed code has looked at.
pub struct Observation {
    pub(super) mask: Vec<Word>,
}

impl Packer {
    /// From now on, notes what instrumented code reads.
    pub(super) fn begin_reads(&mut self, curiosity: Option<Curiosity>) {
        self.reads.mask.clear();
        self.reads.mask.resize(self.encoding.width, 0);
        (self.reads.curiosity, self.reads.is_variable, self.reads.has_stopped) = (curiosity, false, false);
    }

    pub(super) fn end_reads(&mut self) -> Observation {
        self.reads.curiosity = None;
        Observation { mask: self.reads.mask.clone() }
    }

    /// Comes after each read that instrumented code has reported.
    pub(super) fn allow_read(&mut self, cx: &Context) -> Result<(), Stop> {
        let has_enough = match self.reads.curiosity {
            _ if !std::mem::take(&mut self.reads.is_variable) => false,
            Some(Curiosity::None) => true,
            Some(Curiosity::Bounded) => cx.cells.surveyed_rows().is_some_and(|rows| rows <= FEW_ROWS),
            None => false,
        };
        self.reads.has_stopped = has_enough;
        if has_enough { Err(Stop::Disabled) } else { Ok(()) }
    }
}

impl Context {
    /// Undoes all that has happened since a state was unpacked.
    pub(crate) fn return_to_packed_state(&mut self) {
        self.with_packer(Packer::roll_back);
        self.arena.rewind(self.arena.start());
        self.cells.restored(Tag::NONE);
    }

    /// For natives whose result depends on the whole state.
    pub(crate) fn require_general_state(&mut self) -> Result<(), Stop> {
        match self.packer {
            Some(_) => Err(self.abort(FailureKind::Unsupported, "it looks at the whole state")),
            None => Ok(()),
        }
    }

    /// Whether the last `Stop::Disabled` came from a limit on [`Curiosity`]. It answers once.
    pub fn was_too_curious(&mut self) -> bool {
        self.packer.as_mut().is_some_and(|packer| std::mem::take(&mut packer.reads.has_stopped))
    }

    /// Whether observed code has changed the state.
    pub fn has_changed_state(&mut self) -> bool {
        self.packer.is_some() && self.with_packer(|packer, _| packer.has_changed_state())
    }
}
