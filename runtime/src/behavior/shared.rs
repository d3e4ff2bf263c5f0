//! What all the threads that run a machine share: its definition, and what they have found.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use mvm_compiler::cord::{Expansion, Switches};
use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{Action, ActionId, Machine, Pattern};
use mvm_compiler::source::SourceMap;
use mvm_vm::open::{CHOICE_NATIVES, COMBINATION_NATIVES, Settings, Strategy};
use mvm_vm::{FuncId, TypeId, Vm};

use super::call_graph::callers_of;
use super::describe;
use super::machine::programs;
use super::matcher::Matcher;
use crate::graph::{self, Fault, Flags};

pub(super) struct Shared {
    pub definition: Machine,
    pub vm: Vm,
    pub sources: SourceMap,
    /// The actions as graphs describe them.
    pub actions: Vec<Arc<graph::Action>>,
    pub slot_names: Vec<Vec<Arc<str>>>,
    pub variable_names: Vec<Arc<str>>,
    /// For steps in which no model program takes part.
    pub settings: Settings,
    modes: IndexSet<String>,
    /// By function: it may make open values, or declare combinations.
    open_functions: Vec<bool>,
    /// By action: some of its code may declare combinations.
    combined_actions: Vec<bool>,
    findings: Mutex<Findings>,
}

/// What exploration has come across so far.
#[derive(Default)]
struct Findings {
    /// Error states refer to these by number.
    faults: IndexSet<FaultKey>,
    warnings: IndexSet<Diagnostic>,
    stopped: Flags,
}

#[derive(PartialEq, Eq)]
struct FaultKey(Fault);

impl std::hash::Hash for FaultKey {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (&self.0.message, &self.0.location).hash(hasher);
    }
}

pub(super) fn settings_of(switches: &Switches) -> Settings {
    let strategy = match switches.default_parameter_expansion {
        Expansion::Product => Strategy::Product,
        Expansion::Pairwise => Strategy::Pairwise,
        Expansion::Coverage => Strategy::Coverage,
        Expansion::None => Strategy::None,
    };
    /// Without a limit there is still one, which an `int` passes.
    const HIGHEST_LIMIT: u64 = 1 << 23;
    Settings {
        strategy,
        limit: switches
            .default_parameter_expansion_limit
            .map_or(HIGHEST_LIMIT, |limit| limit.clamp(1, HIGHEST_LIMIT)),
    }
}

impl Shared {
    pub fn new(definition: Machine, vm: Vm, report: Report) -> Shared {
        let combining = callers_of(vm.program(), COMBINATION_NATIVES);
        let choosing = callers_of(vm.program(), CHOICE_NATIVES);
        let (mut combined_actions, mut modes) = (vec![false; definition.actions.len()], IndexSet::new());
        for program in programs(&definition.body) {
            let rules = program.rules.iter().map(|rule| (rule.action.action, rule.function));
            let clauses = program.constraints.iter().filter_map(|clause| Some((clause.action, clause.code?)));
            rules
                .chain(clauses)
                .for_each(|(action, function)| combined_actions[action] |= combining[function.index()]);
            let in_rules = program.rules.iter().flat_map(|rule| [&rule.modes_from, &rule.modes_to]);
            let lists = in_rules
                .chain([&program.modes.initial])
                .chain(&program.modes.accepting)
                .chain(&program.modes.error);
            modes.extend(lists.flatten().cloned());
        }
        let names = |action: &Action| action.slots.iter().map(|slot| slot.name.as_str().into()).collect();
        Shared {
            actions: definition
                .actions
                .iter()
                .map(|action| Arc::new(describe::action(action, vm.program())))
                .collect(),
            variable_names: definition
                .variables
                .iter()
                .map(|variable| variable.name.as_str().into())
                .collect(),
            slot_names: definition.actions.iter().map(names).collect(),
            settings: settings_of(&definition.switches),
            open_functions: combining
                .iter()
                .zip(choosing)
                .map(|(&combines, chooses)| combines || chooses)
                .collect(),
            findings: Mutex::new(Findings {
                warnings: report.diagnostics.into_iter().collect(),
                ..Findings::default()
            }),
            sources: report.sources,
            combined_actions,
            modes,
            definition,
            vm,
        }
    }

    pub fn header(&self) -> graph::Header {
        let switches =
            self.definition.switches.iter().map(|(name, value)| (name.to_owned(), value.to_string()));
        graph::Header {
            machine: self.definition.name.clone(),
            switches: switches.collect(),
            actions: self.actions.clone(),
            is_test_suite: false,
        }
    }

    pub fn matcher(&self, pattern: &Pattern, ty: TypeId) -> Matcher {
        Matcher::new(pattern, ty, &self.definition, self.vm.program())
    }

    pub fn needs_open_mode(&self, function: FuncId) -> bool {
        self.open_functions[function.index()]
    }

    pub fn is_combined(&self, action: ActionId) -> bool {
        self.combined_actions[action]
    }

    /// The sorted numbers of mode tags.
    pub fn modes_named(&self, tags: &[String]) -> Vec<usize> {
        (0..self.modes.len()).filter(|&number| tags.contains(&self.modes[number])).collect()
    }

    pub fn mode_names(&self, modes: &[usize]) -> String {
        modes.iter().map(|&mode| self.modes[mode].as_str()).collect::<Vec<_>>().join(",")
    }

    fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fault_number(&self, fault: Fault) -> usize {
        self.findings().faults.insert_full(FaultKey(fault)).0
    }

    pub fn fault(&self, number: usize) -> Fault {
        self.findings().faults[number].0.clone()
    }

    pub fn report(&self) -> Report {
        Report::new(self.sources.clone(), self.findings().warnings.iter().cloned())
    }

    pub fn warn(&self, warning: Diagnostic) {
        self.findings().warnings.insert(warning);
    }

    /// The bounds that have cut an operand of a construct.
    pub fn stopped(&self) -> Flags {
        self.findings().stopped
    }

    pub fn note_stopped(&self, flags: Flags) {
        self.findings().stopped |= flags;
    }
}
