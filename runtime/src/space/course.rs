//! What all the spaces of one exploration share, whichever implementation is at work.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mvm_compiler::machine::Expression;
use mvm_vm::Vm;
use serde::{Deserialize, Serialize};

use super::Space;
use super::edges::Edges;
use super::general::General;
use crate::graph::Slowdown;
use crate::plan::Plan;
use crate::semantics::Subject;

/// Packing pays once the general space has made this many tries at steps, and one more for every
/// few instructions of the program.
const LEAST_GENERAL_TRIES: u64 = 200;
const INSTRUCTIONS_PER_TRY: u64 = 8;

/// How states are held. It changes no count, verdict or trace, so it is only of use to find out
/// whether mvm itself is at fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Packing {
    /// States are packed once a run turns out to be long.
    #[default]
    Auto,
    /// States are never packed.
    Never,
    /// States are packed from the start.
    Always,
    /// As `Always`, and each answer of the cache of moves is held against the rules. The cache goes by
    /// a simulated clock, so a run on one thread repeats exactly.
    Audited,
}

pub struct Course {
    pub subject: Subject,
    pub edges: Arc<Edges>,
    pub packing: Packing,
    wants_labels: AtomicBool,
    /// The tries that are left before packing pays.
    patience: AtomicU64,
    /// While set, labels may yet turn out to be unwanted, which a plan must know.
    is_undecided: AtomicBool,
    /// Why states are not packed, or no longer.
    refusal: OnceLock<String>,
    plan: OnceLock<Arc<Plan>>,
    packed_vm: Mutex<Option<Vm>>,
}

impl Course {
    pub fn new(subject: Subject, packing: Packing, wants_labels: bool) -> Arc<Course> {
        let instructions: usize = subject.machine.vm.program().functions.iter().map(|it| it.size()).sum();
        let patience = match packing {
            Packing::Auto => LEAST_GENERAL_TRIES + instructions as u64 / INSTRUCTIONS_PER_TRY,
            Packing::Never => u64::MAX,
            Packing::Always | Packing::Audited => 0,
        };
        // Under a scenario, most rules may never be tried.
        if let (Expression::ModelProgram(program), 1..) = (&*subject.expression, patience) {
            subject.machine.vm.expect_calls(program.rules.iter().map(|rule| rule.function).collect());
        }
        Arc::new(Course {
            subject,
            edges: Arc::default(),
            packing,
            wants_labels: wants_labels.into(),
            patience: patience.into(),
            is_undecided: AtomicBool::new(false),
            refusal: OnceLock::new(),
            plan: OnceLock::new(),
            packed_vm: Mutex::default(),
        })
    }

    pub fn first_space(self: &Arc<Self>) -> Box<dyn Space> {
        Box::new(General::new(self.clone()))
    }

    pub fn wants_labels(&self) -> bool {
        self.wants_labels.load(Relaxed)
    }

    /// Labels are wanted until [`Self::drop_labels`].
    pub fn label_for_now(&self) {
        self.wants_labels.store(true, Relaxed);
        self.is_undecided.store(true, Relaxed);
    }

    /// Ends the doubt about labels, and leaves them as they are.
    pub fn keep_labels(&self) {
        self.is_undecided.store(false, Relaxed);
    }

    /// How another exploration of the same subject should pack.
    pub fn packing_so_far(&self) -> Packing {
        if self.refusal.get().is_some() { Packing::Never } else { self.packing }
    }

    pub fn drop_labels(&self) {
        self.wants_labels.store(false, Relaxed);
        self.is_undecided.store(false, Relaxed);
    }

    pub(super) fn spend(&self, tries: u64) {
        let _ = self.patience.fetch_update(Relaxed, Relaxed, |left| Some(left.saturating_sub(tries)));
    }

    pub(super) fn should_pack(&self) -> bool {
        self.patience.load(Relaxed) == 0 && !self.is_undecided.load(Relaxed) && self.refusal.get().is_none()
    }

    pub fn refuse_packing(&self, reason: impl ToString) {
        self.refusal.get_or_init(|| reason.to_string());
    }

    pub(super) fn note_packed(&self, plan: Arc<Plan>, vm: Vm) {
        self.plan.get_or_init(|| plan);
        *self.packed_vm.lock().unwrap_or_else(PoisonError::into_inner) = Some(vm);
    }

    /// The VM of the packed machine, if there has been one. It answers once.
    pub fn take_packed_vm(&self) -> Option<Vm> {
        self.packed_vm.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// What has had to run on the general space although the exploration was long.
    pub fn slowdowns(&self) -> Vec<Slowdown> {
        let machine = &self.subject.machine;
        let whole = self.refusal.get().map(|reason| machine.slowdown(None, reason));
        whole
            .into_iter()
            .chain(self.plan.get().into_iter().flat_map(|plan| plan.slowdowns(machine)))
            .collect()
    }
}
