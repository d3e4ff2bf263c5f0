//! The general space: it runs behaviors on snapshots, and joins each call with its returns.

use std::sync::Arc;

use ahash::HashMap;

use super::edges::{Edge, EdgeKey, Inside, Transition};
use super::packed::Packed;
use super::{Batch, Change, Course, Recode, Space, Stored, Successors};
use crate::Result;
use crate::graph::{Flags, StepKind};
use crate::semantics::{Focus, Step, Stepper, state};

pub(super) struct General {
    pub course: Arc<Course>,
    pub stepper: Stepper,
    /// Spares the lock of the shared table.
    keys: HashMap<Arc<Edge>, EdgeKey>,
}

/// One transition, as [`General::transitions`] tells of it.
pub(super) struct Found<'a> {
    pub key: EdgeKey,
    pub target: &'a [u64],
    /// Which of the calls and events it starts with.
    pub start: usize,
    /// The state inside its call, if what follows from there depends on the data.
    pub undecided: Option<&'a [u64]>,
}

impl General {
    pub fn new(course: Arc<Course>) -> General {
        General { stepper: course.subject.stepper(), course, keys: HashMap::default() }
    }

    /// Visits the transitions within a focus, of a state that is no error.
    pub fn transitions(
        &mut self,
        state: &[u64],
        focus: &Focus,
        mut visit: impl FnMut(Found<'_>),
    ) -> Result<()> {
        let wants_labels = self.course.wants_labels();
        let steps = self.stepper.steps(state, focus, wants_labels)?;
        self.course.spend(steps.tries);
        for (start, step) in steps.steps.iter().enumerate() {
            let target = steps.target(step);
            let is_call = step.key.kind == StepKind::Call && !self.stepper.flags(target)?.has(Flags::ERROR);
            let returns = if is_call {
                self.stepper.steps(target, Focus::ALL, wants_labels)?
            } else {
                Default::default()
            };
            let undecided = returns.has_read_data.then_some(target);
            let Some(first) = returns.steps.first() else {
                visit(Found { key: self.key(step, None, 0, true), target, start, undecided });
                continue;
            };
            let inside = if wants_labels { self.inside(target, returns.target(first)) } else { 0 };
            for (at, answer) in returns.steps.iter().enumerate() {
                let key = self.key(step, Some(answer), inside, at == 0 || !wants_labels);
                visit(Found { key, target: returns.target(answer), start, undecided });
            }
        }
        Ok(())
    }

    fn inside(&self, state: &[u64], first_target: &[u64]) -> u32 {
        let (header, data) = state::split(state);
        let data = (data != state::split(first_target).1).then(|| data.to_vec());
        self.course.edges.intern_inside(Inside { header: header.to_vec(), data })
    }

    pub fn key(&mut self, step: &Step, answer: Option<&Step>, inside: u32, starts_call: bool) -> EdgeKey {
        let (machine, parts) = (&self.course.subject.machine, || std::iter::once(step).chain(answer));
        let transition = step
            .label
            .clone()
            .map(|label| Transition { label, answer: answer.and_then(|it| it.label.clone()) });
        let mut edge = Edge { transition, inside, starts_call, ..Edge::default() };
        edge.rules.extend(parts().flat_map(|part| part.key.rules(machine)));
        edge.rules.sort_unstable();
        edge.rules.dedup();
        edge.return_rules
            .extend(edge.rules.iter().copied().filter(|&it| step.key.rules(machine).all(|own| own != it)));
        let captures = || parts().flat_map(|part| &part.key.captures).map(|capture| capture.id.clone());
        let known = self.keys.get(&edge).copied();
        if known.is_none() || captures().next().is_some() {
            machine.note_step(&edge.rules, captures());
        }
        known.unwrap_or_else(|| {
            let edge = Arc::new(edge);
            *self.keys.entry(edge.clone()).or_insert(self.course.edges.intern(&edge))
        })
    }
}

impl Space for General {
    fn width(&self) -> Option<usize> {
        None
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Result<(), Change>> {
        if self.course.should_pack() {
            return Ok(Err(Change::Switch));
        }
        for parent in parents.iter() {
            let (flags, before) = (self.stepper.flags(parent)?, out.keys.len());
            if !flags.has(Flags::ERROR) {
                self.transitions(parent, Focus::ALL, |found| {
                    out.states.push(found.target);
                    out.keys.push(found.key);
                })?;
            }
            out.counts.push((out.keys.len() - before) as u32);
            out.flags.push(flags);
        }
        Ok(Ok(()))
    }

    fn flags(&mut self, state: &[u64]) -> Result<Result<Flags, Change>> {
        self.stepper.flags(state).map(Ok)
    }

    fn pack(&mut self, general: &[u64]) -> Result<Vec<u64>, Change> {
        Ok(general.to_vec())
    }

    fn unpack(&mut self, state: &[u64]) -> Result<Vec<u64>> {
        Ok(state.to_vec())
    }

    fn fork(&self) -> Result<Box<dyn Space>> {
        Ok(self.course.first_space())
    }

    fn change(self: Box<Self>, _: Change, stored: Stored<'_>) -> Result<(Box<dyn Space>, Option<Recode>)> {
        match Packed::holding(&self.course, stored) {
            Ok((worker, plan)) => Packed::succeed(*self, worker, plan),
            Err(reason) => {
                self.course.refuse_packing(reason);
                Ok((self, None))
            }
        }
    }
}
