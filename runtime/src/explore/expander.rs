//! What the explorer asks of a machine: [`Expander`] for labelled steps, [`BatchExpander`] for speed.
//!
//! To both, a state is a run of words, and two states are the same if their words are.

use std::sync::Arc;

use crate::Result;
use crate::graph::{Details, Flags, Label, StepKind};

/// A machine's atomic steps, one state at a time. Each thread has its own.
pub trait Expander: Send {
    fn initial(&mut self, states: &mut Rows) -> Result<()>;

    /// Whether `state` is [`Flags::ACCEPTING`] or an [`Flags::ERROR`].
    fn flags(&mut self, state: &[u64]) -> Result<Flags>;

    /// Pushes the steps out of `state`, always in the same order and none of them twice. A rule
    /// that throws makes a step into an error state. Error states are never expanded.
    fn expand(&mut self, state: &[u64], steps: &mut Steps) -> Result<()>;

    /// The description and fault of `state`; with `contents`, also its probes and fields.
    fn details(&mut self, state: &[u64], contents: bool) -> Result<Details>;

    /// The static fields of `state`, and the objects that they reach.
    fn fields(&mut self, _state: &[u64]) -> Result<mvm_vm::Contents> {
        Ok(mvm_vm::Contents::default())
    }

    /// The bounds that cut a graph from which this machine was derived.
    fn stopped(&self) -> Flags {
        Flags::NONE
    }
}

/// States of any length, stored end to end.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    pub words: Vec<u64>,
    /// Where each state ends in `words`.
    pub ends: Vec<usize>,
}

impl Rows {
    pub fn push(&mut self, state: &[u64]) {
        self.words.extend_from_slice(state);
        self.ends.push(self.words.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn get(&self, index: usize) -> &[u64] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.words[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u64]> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.ends.clear();
    }
}

/// The steps out of one state.
#[derive(Debug, Default)]
pub struct Steps {
    pub targets: Rows,
    pub kinds: Vec<StepKind>,
    /// Empty unless labels are wanted.
    pub labels: Vec<Arc<Label>>,
    wants_labels: bool,
}

impl Steps {
    pub fn new(wants_labels: bool) -> Self {
        Self { wants_labels, ..Self::default() }
    }

    pub fn wants_labels(&self) -> bool {
        self.wants_labels
    }

    /// Adds a step. `label` runs only if labels are wanted.
    pub fn push(
        &mut self,
        kind: StepKind,
        target: &[u64],
        label: impl FnOnce() -> Result<Arc<Label>>,
    ) -> Result<()> {
        if self.wants_labels {
            self.labels.push(label()?);
        }
        self.kinds.push(kind);
        self.targets.push(target);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub fn clear(&mut self) {
        self.targets.clear();
        self.kinds.clear();
        self.labels.clear();
    }
}

/// A machine's transitions, unlabelled and many states at a time.
///
/// A call with one of its returns is one transition here. Transitions come in the order of the
/// machine's [`Expander`], which labels a trace by their positions.
pub trait BatchExpander: Send {
    /// The words in each state; `None` if their length varies.
    fn width(&self) -> Option<usize>;

    /// Appends the initial states to `out.states`.
    fn initial(&mut self, out: &mut Successors) -> Result<Expansion>;

    /// Appends the successors, count and flags of each parent in turn.
    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Expansion>;

    /// An expander of the same encoding, for another thread.
    fn fork(&self) -> Result<Box<dyn BatchExpander>>;

    /// Answers [`Expansion::Widen`]: moves to a roomier encoding, and tells how to convert a state
    /// to it. All forks are dropped before this call, and made afresh after it.
    fn widen(&mut self, stored: Stored<'_>) -> Result<Recode>;
}

/// Shows its argument every state that is to be converted, in no particular order.
pub type Stored<'a> = &'a dyn Fn(&mut dyn FnMut(&[u64]));

/// Appends to its second argument the new encoding of its first.
pub type Recode = Box<dyn FnMut(&[u64], &mut Vec<u64>)>;

/// How a call of a [`BatchExpander`] went. After any but `Done`, its output is discarded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    Done,
    /// A value does not fit the encoding.
    Widen,
    /// This expander cannot go on, so the exploration starts over on the general one.
    GiveUp,
}

/// States to expand, end to end.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a> {
    pub words: &'a [u64],
    /// Where each state ends in `words`; empty if states have a fixed width.
    pub ends: &'a [usize],
}

impl<'a> Batch<'a> {
    /// Each state, given the expander's [width](BatchExpander::width).
    pub fn states(self, width: Option<usize>) -> impl Iterator<Item = &'a [u64]> {
        let count = width.map_or(self.ends.len(), |width| self.words.len() / width);
        let mut start = 0;
        (0..count).map(move |index| {
            let end = width.map_or_else(|| self.ends[index], |width| start + width);
            &self.words[std::mem::replace(&mut start, end)..end]
        })
    }
}

/// What a [`BatchExpander`] found. It is empty at the start of each call.
#[derive(Debug, Default)]
pub struct Successors {
    /// `ends` stays empty if states have a fixed width.
    pub states: Rows,
    /// For each parent, the number of its successors. An error state has none.
    pub counts: Vec<u32>,
    /// For each parent, whether it is [`Flags::ACCEPTING`] or an [`Flags::ERROR`]. Acceptance is
    /// read only of a parent without successors.
    pub flags: Vec<Flags>,
}
