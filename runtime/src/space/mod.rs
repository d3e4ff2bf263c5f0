//! A behavior as a transition system whose states are runs of words.
//!
//! There are two implementations, with the same transitions in the same order. The general one
//! runs behaviors on snapshots. The packed one is many times faster, but takes time to set up, so an
//! exploration starts on the first and moves over when it turns out to be long.

mod course;
mod edges;
mod general;
mod packed;
mod rows;
mod sequels;

pub use course::{Course, Packing};
pub use edges::{EdgeCache, EdgeKey, Edges, Transition};
pub use rows::{Batch, Rows};

use crate::Result;
use crate::graph::Flags;

/// Each thread has its own. A call with one of its returns is one transition here, and two states
/// are the same if their words are.
pub trait Space: Send {
    /// The words in each state; `None` if their length varies.
    fn width(&self) -> Option<usize>;

    /// Appends the transitions, count and flags of each parent in turn.
    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Result<(), Change>>;

    /// Whether a state accepts or is an error, without a look at its transitions.
    fn flags(&mut self, state: &[u64]) -> Result<Result<Flags, Change>>;

    /// The state that has these words in the general space.
    fn pack(&mut self, general: &[u64]) -> Result<Vec<u64>, Change>;

    fn unpack(&mut self, state: &[u64]) -> Result<Vec<u64>>;

    /// The same space for another thread.
    fn fork(&self) -> Result<Box<dyn Space>>;

    /// Makes a change that this space or a fork has asked for. All forks are dropped before this
    /// call, and made afresh after it.
    fn change(
        self: Box<Self>,
        change: Change,
        stored: Stored<'_>,
    ) -> Result<(Box<dyn Space>, Option<Recode>)>;
}

/// What a space needs before it can go on. Its output so far means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// A value does not fit the encoding.
    Widen,
    /// The other implementation is to take over.
    Switch,
    /// The states found so far may be wrong, so the exploration must start over without packing.
    StartOver,
}

/// Shows its argument every state that is to be converted, in no particular order.
pub type Stored<'a> = &'a dyn Fn(&mut dyn FnMut(&[u64]));

/// Appends to its second argument the new encoding of its first.
pub type Recode = Box<dyn FnMut(&[u64], &mut Vec<u64>) -> Result<()>>;

/// What a [`Space`] found. It is empty at the start of each call.
#[derive(Debug, Default)]
pub struct Successors {
    pub states: Rows,
    /// For each of those, the key of its edge.
    pub keys: Vec<EdgeKey>,
    /// For each parent, the number of its successors. An error state has none.
    pub counts: Vec<u32>,
    /// For each parent, whether it is [`Flags::ACCEPTING`] or an [`Flags::ERROR`]. Unless labels are
    /// wanted, acceptance is told only of a parent without successors.
    pub flags: Vec<Flags>,
}

impl Successors {
    pub fn reset(&mut self, width: Option<usize>) {
        self.states.reset(width);
        self.keys.clear();
        self.counts.clear();
        self.flags.clear();
    }
}
