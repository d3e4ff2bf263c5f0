//! The fast expander: a machine's plan, run as one of the VM's packed machines.

mod attempts;
mod benchmark;
mod translate;

pub(crate) use attempts::Attempts;
pub use benchmark::{Benchmark, RuleSpeed};

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use mvm_vm::Vm;
use mvm_vm::open::Term;
use mvm_vm::packed::{Expanded, Interrupt, Plan, Verdict, Worker};

use self::translate::translate;
use crate::explore::{Batch, BatchExpander, Expansion, Recode, Stored, Successors};
use crate::graph::Flags;
use crate::{Error, Result};

struct Packed {
    worker: Worker,
    expanded: Vec<Expanded>,
    report: Arc<Report>,
}

/// What all threads of a packed machine tell whoever started it.
struct Report {
    /// It runs the generated code.
    vm: Vm,
    /// The words in a state.
    width: AtomicUsize,
    unknown_values: Mutex<Vec<(usize, Term)>>,
}

impl Packed {
    /// None if the machine cannot be packed.
    fn new(vm: &Vm, plan: Plan) -> Option<Packed> {
        let worker = Worker::new(vm, plan)?;
        let report = Report {
            vm: worker.vm().clone(),
            width: worker.width().into(),
            unknown_values: Mutex::default(),
        };
        Some(Packed { worker, expanded: Vec::new(), report: Arc::new(report) })
    }

    fn expansion(&mut self, outcome: Result<(), Interrupt>) -> Result<Expansion> {
        Ok(match outcome {
            Ok(()) => Expansion::Done,
            Err(Interrupt::Widen) => Expansion::Widen,
            Err(Interrupt::GiveUp) => {
                let mut unknown = self.report.unknown_values.lock().unwrap_or_else(PoisonError::into_inner);
                unknown.extend(self.worker.take_unknown_values());
                Expansion::GiveUp
            }
        })
    }

    fn boxed(self) -> Box<dyn BatchExpander> {
        Box::new(self)
    }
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
        Ok(Packed { worker, expanded: Vec::new(), report: Arc::clone(&self.report) }.boxed())
    }

    fn widen(&mut self, stored: Stored<'_>) -> Result<Recode> {
        let recode = self.worker.widen(stored);
        self.report.width.store(self.worker.width(), Ordering::Relaxed);
        Ok(Box::new(recode))
    }
}
