//! The fast expanders of a machine, in the order in which they are tried.

use std::cell::RefCell;
use std::sync::{Arc, PoisonError};

use indexmap::IndexMap;
use mvm_vm::FuncId;
use mvm_vm::open::Term;
use mvm_vm::packed::{Domain, MOST_DOMAIN_VALUES};

use super::{Packed, Report, translate};
use crate::behavior::{CompiledMachine, Direct, Plan};
use crate::explore::BatchExpander;

/// For each domain that depends on the state, the values that it has offered, in order.
pub(super) type Offered = IndexMap<FuncId, Vec<Term>>;

pub(crate) struct Attempts<'a> {
    machine: &'a CompiledMachine,
    stage: RefCell<Stage>,
}

enum Stage {
    First,
    Packed(Arc<Plan>, Offered, Arc<Report>),
    /// The direct expander is the last.
    Over,
}

impl<'a> Attempts<'a> {
    pub fn new(machine: &'a CompiledMachine) -> Self {
        Self { machine, stage: RefCell::new(Stage::First) }
    }

    /// The one to try now that the last has given up. After all, the general expander is left, which
    /// also reports whatever went wrong here.
    pub fn next(&self) -> Option<Box<dyn BatchExpander>> {
        let (plan, offered) = match self.stage.replace(Stage::Over) {
            Stage::First => (Arc::new(self.machine.open_plan().ok()??), Some(Offered::default())),
            Stage::Packed(plan, offered, report) => (plan, extended(offered, &report)),
            Stage::Over => return None,
        };
        let packed = offered.and_then(|mut offered| {
            let packed = Packed::new(self.machine.vm(), translate(self.machine.vm(), &plan, &mut offered)?)?;
            self.stage.replace(Stage::Packed(plan.clone(), offered, packed.report.clone()));
            Some(packed.boxed())
        });
        Some(packed.unwrap_or_else(|| Direct::on(plan, self.machine.vm())))
    }

    /// What the last one has to tell, if it is packed.
    pub(super) fn report(&self) -> Option<Arc<Report>> {
        if let Stage::Packed(.., report) = &*self.stage.borrow() { Some(report.clone()) } else { None }
    }
}

/// None if no new value has turned up, or too many have.
fn extended(mut offered: Offered, report: &Report) -> Option<Offered> {
    let unknown = std::mem::take(&mut *report.unknown_values.lock().unwrap_or_else(PoisonError::into_inner));
    let has_grown = !unknown.is_empty();
    unknown.into_iter().for_each(|(domain, value)| offered[domain].push(value));
    for values in offered.values_mut() {
        values.sort();
        values.dedup();
    }
    (has_grown && offered.values().all(|values| values.len() <= MOST_DOMAIN_VALUES)).then_some(offered)
}

pub(super) fn domains(offered: &Offered) -> Vec<Domain> {
    offered.iter().map(|(&func, values)| Domain { func, values: values.clone() }).collect()
}
