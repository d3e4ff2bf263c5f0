//! The fast expander: a machine's plan, run as one of the VM's packed machines.

mod benchmark;

pub use benchmark::{Benchmark, RuleSpeed};

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use mvm_compiler::machine::Predicate;
use mvm_vm::Context;
use mvm_vm::packed::{self, Control, Expanded, Interrupt, Move, Verdict, Worker};

use crate::behavior::{self, Acceptance, CompiledMachine};
use crate::explore::{Batch, BatchExpander, Expansion, Recode, Stored, Successors};
use crate::graph::Flags;
use crate::{Error, Result};

pub(crate) struct Packed {
    worker: Worker,
    expanded: Vec<Expanded>,
    /// The words in a state, or zero once it has given up, for whoever watches the exploration.
    width: Arc<AtomicUsize>,
}

impl Packed {
    /// None if the machine needs the general expander, which also reports whatever went wrong here.
    pub fn new(machine: &CompiledMachine) -> Option<Packed> {
        let plan = translate(&mut machine.vm().context(), machine.plan().ok()??)?;
        let worker = Worker::new(machine.vm(), plan)?;
        Some(Packed { width: Arc::new(worker.width().into()), worker, expanded: Vec::new() })
    }

    fn expansion(&self, outcome: Result<(), Interrupt>) -> Result<Expansion> {
        Ok(match outcome {
            Ok(()) => Expansion::Done,
            Err(Interrupt::Widen) => Expansion::Widen,
            Err(Interrupt::GiveUp) => {
                self.width.store(0, Ordering::Relaxed);
                Expansion::GiveUp
            }
        })
    }

    pub fn boxed(self) -> Box<dyn BatchExpander> {
        Box::new(self)
    }
}

fn translate(cx: &mut Context, plan: behavior::Plan) -> Option<packed::Plan> {
    let [(0, initial)] = <[_; 1]>::try_from(plan.initial).ok()? else {
        return None;
    };
    let mut controls = Vec::new();
    for control in &plan.controls {
        let mut moves = Vec::new();
        for transition in &control.transitions {
            let calls = transition.calls.iter().map(|call| call.lowered(cx)).collect::<Option<_>>()?;
            moves.push(Move { calls, next: transition.target as u32 });
        }
        let accepting =
            (control.accepts != Acceptance::ByModel).then_some(control.accepts == Acceptance::Always);
        controls.push(Control { accepting, moves });
    }
    let functions = |predicates: &[Predicate]| {
        predicates
            .iter()
            .map(|predicate| predicate.receiver.is_none().then_some(predicate.function))
            .collect::<Option<_>>()
    };
    Some(packed::Plan {
        initial,
        controls,
        filters: functions(&plan.filters)?,
        invariants: functions(&plan.invariants)?,
        accepting: functions(&plan.accepting_conditions)?,
        assumes: plan.assumes,
    })
}

impl BatchExpander for Packed {
    fn width(&self) -> Option<usize> {
        Some(self.worker.width())
    }

    fn initial(&mut self, out: &mut Successors) -> Result<Expansion> {
        let outcome = self.worker.initial().map(|state| out.states.words.extend(state));
        self.expansion(outcome)
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Expansion> {
        self.expanded.clear();
        let outcome = self.worker.expand(parents.words, &mut out.states.words, &mut self.expanded);
        out.counts.extend(self.expanded.iter().map(|expanded| expanded.successors));
        out.flags.extend(self.expanded.iter().map(|expanded| match expanded.verdict {
            Verdict::Plain => Flags::NONE,
            Verdict::Accepting => Flags::ACCEPTING,
            Verdict::Error => Flags::ERROR,
        }));
        self.expansion(outcome)
    }

    fn fork(&self) -> Result<Box<dyn BatchExpander>> {
        let worker = self
            .worker
            .fork()
            .ok_or_else(|| Error::NoVerdict("no memory is left for another thread".into()))?;
        Ok(Packed { worker, expanded: Vec::new(), width: Arc::clone(&self.width) }.boxed())
    }

    fn widen(&mut self, stored: Stored<'_>) -> Result<Recode> {
        let recode = self.worker.widen(stored);
        self.width.store(self.worker.width(), Ordering::Relaxed);
        Ok(Box::new(recode))
    }
}
