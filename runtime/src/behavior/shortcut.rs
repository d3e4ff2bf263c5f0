//! Takes single steps of a machine's plan on the general expander's states, without behaviors.
//!
//! It makes no labels. It remembers the general expander's, by the move and by what its rules gave
//! back. A step that it has no label for, or that ends in an error, is left to that expander.

use std::sync::Arc;

use ahash::HashMap;

use super::CompiledMachine;
use super::moves::{Doubt, Moves, Outcome, Runner};
use crate::explore::{Rows, Transition};

/// A shortcut forgets its labels when it has this many.
const MOST_LABELS: usize = 1 << 14;

/// The labels that one move has had.
#[derive(Default)]
struct Labels {
    /// With no outputs and no requirements.
    plain: Option<Transition>,
    others: HashMap<Outcome, Transition>,
}

pub(crate) struct Shortcut {
    runner: Runner,
    /// By move.
    labels: Vec<Labels>,
    label_count: usize,
}

impl Labels {
    #[inline]
    fn get(&self, outcome: &Outcome) -> Result<&Transition, Doubt> {
        if outcome.is_plain() { self.plain.as_ref() } else { self.others.get(outcome) }.ok_or(Doubt)
    }

    /// They all have the same action and arguments.
    fn any(&self) -> Option<&Transition> {
        self.plain.as_ref().or_else(|| self.others.values().next())
    }
}

impl Shortcut {
    pub fn new(moves: Arc<Moves>, machine: &CompiledMachine) -> Shortcut {
        let labels = (0..moves.len()).map(|_| Labels::default()).collect();
        Shortcut { runner: Runner::new(moves, machine.vm()), labels, label_count: 0 }
    }

    /// Of the enabled transitions whose call is `wanted`, takes the one after the first `skipped`,
    /// and puts its target in `state`. Only the moves that it must ask run.
    #[inline]
    pub fn take(
        &mut self,
        state: &mut Vec<u64>,
        wanted: impl Fn(&Transition) -> bool,
        mut skipped: usize,
    ) -> Result<Option<Taken>, Doubt> {
        for position in self.runner.enter(state)? {
            let labels = &self.labels[position];
            if labels.any().is_none_or(&wanted) && self.runner.make(position)? {
                labels.get(&self.runner.outcome)?;
                if skipped == 0 {
                    self.runner.arrive(position, state)?;
                    return Ok(Some(Taken(position)));
                }
                skipped -= 1;
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn transition(&self, Taken(position): Taken) -> &Transition {
        self.labels[position].get(&self.runner.outcome).ok().expect("it was found when it was taken")
    }

    /// Appends all transitions out of `state`, and their targets.
    pub fn expand(
        &mut self,
        state: &[u64],
        transitions: &mut Vec<Transition>,
        targets: &mut Rows,
    ) -> Result<(), Doubt> {
        self.runner.expand(state, targets, |position, outcome| {
            transitions.push(self.labels[position].get(outcome)?.clone());
            Ok(())
        })
    }

    /// Takes over the labels that the general expander has found for `state`.
    pub fn learn(&mut self, state: &[u64], transitions: &[Transition], targets: &Rows) {
        let (mut made, mut own_targets) = (Vec::new(), Rows::default());
        let expanded = self.runner.expand(state, &mut own_targets, |position, outcome| {
            made.push((position, outcome.clone()));
            Ok(())
        });
        if expanded.is_err() || !own_targets.iter().eq(targets.iter()) {
            return;
        }
        if self.label_count > MOST_LABELS {
            self.labels.iter_mut().for_each(|labels| labels.others = HashMap::default());
            self.label_count = 0;
        }
        for ((position, outcome), transition) in made.into_iter().zip(transitions.iter().cloned()) {
            let labels = &mut self.labels[position];
            match outcome.is_plain() {
                true => labels.plain = Some(transition),
                false => self.label_count += usize::from(labels.others.insert(outcome, transition).is_none()),
            }
        }
    }
}

/// The move that [`Shortcut::take`] has just made.
pub(crate) struct Taken(usize);
