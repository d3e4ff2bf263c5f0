//! The direct expander: it runs a machine's plan on ordinary snapshots, without behaviors or labels.
//!
//! It serves the machines that cannot be packed, such as those whose domains have many values.
//! A state is the number of its control state, then its data.

use std::sync::Arc;

use mvm_compiler::machine::Predicate;
use mvm_vm::open::Term;
use mvm_vm::{Context, Stop, Vm};

use super::plan::{Acceptance, Plan, Transition};
use super::{caller, state};
use crate::Result;
use crate::explore::{Batch, BatchExpander, Expansion, Recode, Rows, Stored, Successors};
use crate::graph::Flags;

/// In place of a control state: a step threw. Its source and its position follow.
const THROWN: u32 = u32::MAX;

pub(crate) struct Direct {
    plan: Arc<Plan>,
    cx: Box<Context>,
    /// The successor that is being made, and how many the state has before it.
    bytes: Vec<u8>,
    position: u32,
}

/// The state that is being expanded.
#[derive(Clone, Copy)]
struct Source<'a> {
    words: &'a [u64],
    data: &'a [u8],
    plan: &'a Plan,
}

impl Direct {
    pub fn on(plan: Arc<Plan>, vm: &Vm) -> Box<dyn BatchExpander> {
        Box::new(Direct { plan, cx: Box::new(vm.context()), bytes: Vec::new(), position: 0 })
    }

    /// Pushes the successors of a state and gives its flags; none if the general expander must take over.
    fn visit(&mut self, parent: &[u64], plan: &Plan, out: &mut Rows) -> Option<Flags> {
        let (control, data) = state::unpadded(bytemuck::cast_slice(parent)).split_first_chunk()?;
        let Some(control) = plan.controls.get(u32::from_le_bytes(*control) as usize) else {
            return Some(Flags::ERROR);
        };
        let flags = self.judge(data, control.accepts, plan).or_else(|_| self.as_error().ok_or(())).ok()?;
        let source = Source { words: parent, data, plan };
        for transition in control.transitions.iter().filter(|_| !flags.has(Flags::ERROR)) {
            let Some(openings) = &transition.openings else {
                self.take(transition, source, &|_| None, out)?;
                continue;
            };
            for row in openings.rows_in(&mut self.cx, data, &transition.calls)? {
                self.take(transition, source, &|leaf| openings.value_in(&row, leaf), out)?;
            }
        }
        Some(flags)
    }

    fn judge(&mut self, data: &[u8], accepts: Acceptance, plan: &Plan) -> Result<Flags, Stop> {
        self.cx.restore(data)?;
        if !all_hold(&mut self.cx, &plan.invariants)? {
            return Ok(Flags::ERROR);
        }
        let accepts = accepts == Acceptance::Always
            || (accepts == Acceptance::ByModel && all_hold(&mut self.cx, &plan.accepting_conditions)?);
        Ok(if accepts { Flags::ACCEPTING } else { Flags::NONE })
    }

    /// The flag of an error state, if that is what the last failure leads to.
    fn as_error(&mut self) -> Option<Flags> {
        self.cx.failure().kind.is_error_state().then_some(Flags::ERROR)
    }

    fn take(
        &mut self,
        transition: &Transition,
        Source { words: parent, data, plan }: Source<'_>,
        value_of: &impl Fn(&Term) -> Option<Term>,
        out: &mut Rows,
    ) -> Option<()> {
        self.bytes.clear();
        self.bytes.extend((transition.target as u32).to_le_bytes());
        let mut step = || {
            self.cx.restore(data)?;
            caller::run(&mut self.cx, &transition.calls, value_of, false)?;
            match transition.calls.is_empty() || all_hold(&mut self.cx, &plan.filters)? {
                true => self.cx.snapshot(&[], &mut self.bytes),
                false => Err(Stop::Disabled),
            }
        };
        match step() {
            Ok(()) => {}
            Err(Stop::Disabled) => return Some(()),
            Err(_) => {
                self.as_error()?;
                self.bytes.clear();
                self.bytes.extend(THROWN.to_le_bytes().into_iter().chain(self.position.to_le_bytes()));
                self.bytes.extend_from_slice(bytemuck::cast_slice(parent));
            }
        }
        self.position += 1;
        push(&mut self.bytes, out);
        Some(())
    }
}

#[inline(always)]
pub(super) fn all_hold(cx: &mut Context, predicates: &[Predicate]) -> Result<bool, Stop> {
    for predicate in predicates {
        let holds = match predicate.receiver {
            None => cx.call_for_word(predicate.function, &[])? != 0,
            Some(_) => holds_for_all_objects(cx, predicate)?,
        };
        if !holds {
            return Ok(false);
        }
    }
    Ok(true)
}

fn holds_for_all_objects(cx: &mut Context, predicate: &Predicate) -> Result<bool, Stop> {
    for receiver in super::model_program::receivers(predicate, cx)? {
        if cx.call_for_word(predicate.function, receiver.as_slice())? == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn push(bytes: &mut Vec<u8>, out: &mut Rows) {
    state::pad(bytes, &mut out.words);
    out.ends.push(out.words.len());
}

impl BatchExpander for Direct {
    fn width(&self) -> Option<usize> {
        None
    }

    fn initial(&mut self, out: &mut Successors) -> Result<Expansion> {
        for (control, data) in &self.plan.initial {
            push(&mut [&(*control as u32).to_le_bytes(), &data[..]].concat(), &mut out.states);
        }
        Ok(Expansion::Done)
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Expansion> {
        let plan = self.plan.clone();
        for parent in parents.states(None) {
            self.position = 0;
            let Some(flags) = self.visit(parent, &plan, &mut out.states) else {
                return Ok(Expansion::GiveUp);
            };
            out.counts.push(self.position);
            out.flags.push(flags);
        }
        Ok(Expansion::Done)
    }

    fn fork(&self) -> Result<Box<dyn BatchExpander>> {
        Ok(Direct::on(self.plan.clone(), self.cx.vm()))
    }

    fn widen(&mut self, _: Stored<'_>) -> Result<Recode> {
        unreachable!("its states have no fixed width")
    }
}
