//! Joins each call of an [`Expander`] with its returns, for the fast search and for its traces.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::search::Path;
use super::{Batch, BatchExpander, Expander, Expansion, Recode, Rows, Steps, Stored, Successors, Trace};
use crate::graph::{Flags, Label, StepKind};
use crate::{Error, Result};

/// Makes the expanders of one machine.
pub type Expanders = Arc<dyn Fn() -> Result<Box<dyn Expander>> + Send + Sync>;

pub(super) struct Fused {
    expanders: Expanders,
    pub expander: Box<dyn Expander>,
    steps: Steps,
    returns: Steps,
}

impl Fused {
    pub fn new(expanders: &Expanders, wants_labels: bool) -> Result<Self> {
        Ok(Self {
            expanders: expanders.clone(),
            expander: expanders()?,
            steps: Steps::new(wants_labels),
            returns: Steps::new(wants_labels),
        })
    }

    /// Visits the target and the labels of each transition out of `state`.
    pub fn transitions(
        &mut self,
        state: &[u64],
        mut visit: impl FnMut(&[u64], [Option<&Arc<Label>>; 2]) -> ControlFlow<()>,
    ) -> Result<()> {
        let Self { expander, steps, returns, .. } = self;
        steps.clear();
        expander.expand(state, steps)?;
        for (index, target) in steps.targets.iter().enumerate() {
            returns.clear();
            if steps.kinds[index] == StepKind::Call && !expander.flags(target)?.has(Flags::ERROR) {
                expander.expand(target, returns)?;
            }
            let label = steps.labels.get(index);
            let flow = match returns.is_empty() {
                true => visit(target, [label, None]),
                false => (returns.targets.iter().enumerate())
                    .try_for_each(|(index, target)| visit(target, [label, returns.labels.get(index)])),
            };
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    pub fn distinct_initial(&mut self) -> Result<Rows> {
        let (mut all, mut distinct) = (Rows::default(), Rows::default());
        self.expander.initial(&mut all)?;
        for state in all.iter().collect::<indexmap::IndexSet<_>>() {
            distinct.push(state);
        }
        Ok(distinct)
    }

    /// The labels along `path`, and the state at its end.
    pub fn follow(&mut self, path: &Path) -> Result<(Trace, Vec<u64>)> {
        let strayed = || {
            let message = "the model took other steps when it was run again; a host function that \
                           it calls may depend on more than its arguments";
            Error::NoVerdict(message.into())
        };
        let mut state = self.distinct_initial()?.iter().nth(path.initial).ok_or_else(strayed)?.to_vec();
        let mut trace = Trace::new();
        for &ordinal in &path.ordinals {
            let (mut skipped, mut next) = (0, None);
            self.transitions(&state, |target, labels| {
                if skipped < ordinal {
                    skipped += 1;
                    return ControlFlow::Continue(());
                }
                trace.extend(labels.into_iter().flatten().cloned());
                next = Some(target.to_vec());
                ControlFlow::Break(())
            })?;
            state = next.ok_or_else(strayed)?;
        }
        Ok((trace, state))
    }
}

impl BatchExpander for Fused {
    fn width(&self) -> Option<usize> {
        None
    }

    fn initial(&mut self, out: &mut Successors) -> Result<Expansion> {
        self.expander.initial(&mut out.states)?;
        Ok(Expansion::Done)
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Expansion> {
        for parent in parents.states(None) {
            let flags = self.expander.flags(parent)?;
            let before = out.states.len();
            if !flags.has(Flags::ERROR) {
                self.transitions(parent, |target, _| {
                    out.states.push(target);
                    ControlFlow::Continue(())
                })?;
            }
            out.counts.push((out.states.len() - before) as u32);
            out.flags.push(flags);
        }
        // Only a recording tells which states a bound cut in a graph that the machine derives from.
        Ok(match self.expander.stopped() {
            Flags::NONE => Expansion::Done,
            _ => Expansion::GiveUp,
        })
    }

    fn fork(&self) -> Result<Box<dyn BatchExpander>> {
        Ok(Box::new(Self::new(&self.expanders, false)?))
    }

    fn widen(&mut self, _: Stored<'_>) -> Result<Recode> {
        Ok(Box::new(|state, words| words.extend_from_slice(state)))
    }
}
