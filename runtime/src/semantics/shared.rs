//! What all the threads that run a machine share: its definition, and what they have found.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::{IndexMap, IndexSet};
use mvm_compiler::cord::{Expansion, Switches};
use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{Action, ActionId, MachineDefinition, Pattern, Rule, Symbol};
use mvm_compiler::source::SourceMap;
use mvm_vm::open::{CHOICE_NATIVES, COMBINATION_NATIVES, Settings, Strategy};
use mvm_vm::{FuncId, Span, TypeId, Vm};

use super::call_graph::callers_of;
use super::describe;
use super::machine::programs;
use super::operators::matcher::Matcher;
use super::operators::signature::Signature;
use crate::graph::{self, Fault, Flags, Label, Location, Slowdown};

/// A position in [`Shared::rules`].
pub type RuleId = usize;

pub struct Shared {
    pub definition: MachineDefinition,
    pub vm: Vm,
    pub sources: SourceMap,
    /// The actions as graphs describe them.
    pub actions: Vec<Arc<graph::Action>>,
    pub slot_names: Vec<Vec<Arc<str>>>,
    pub variable_names: Vec<Arc<str>>,
    /// For steps in which no model program takes part.
    pub settings: Settings,
    /// The rules of all its model programs.
    pub rules: IndexMap<Span, RuleInfo>,
    modes: IndexSet<String>,
    /// By function: it may make open values, or declare combinations.
    open_functions: Vec<bool>,
    /// By action: some of its code may declare combinations.
    combined_actions: Vec<bool>,
    findings: Mutex<Findings>,
}

pub struct RuleInfo {
    pub name: String,
    pub location: Option<Location>,
    /// Whether the machine offers its action at all.
    pub is_offered: bool,
}

/// What exploration has come across so far.
#[derive(Default)]
struct Findings {
    /// Error states refer to these by number.
    faults: IndexSet<FaultKey>,
    warnings: IndexSet<Diagnostic>,
    stopped: Flags,
    /// Where values were guessed, so that steps may be missing.
    guesses: IndexSet<Span>,
    fired: IndexSet<RuleId>,
    captured: IndexSet<Arc<str>>,
}

#[derive(PartialEq, Eq)]
struct FaultKey(Fault);

impl std::hash::Hash for FaultKey {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (&self.0.message, &self.0.location).hash(hasher);
    }
}

pub fn settings_of(switches: &Switches) -> Settings {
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
    pub fn new(definition: MachineDefinition, vm: Vm, report: Report) -> Shared {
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
        let offered = Signature::offered_by(&definition.body, &definition.actions);
        let describe_rule = |rule: &Rule| {
            let start = Symbol {
                action: rule.action.action,
                phase: definition.actions[rule.action.action].phases()[0],
            };
            let (name, location) = (rule.name.clone(), report.sources.locate(rule.span));
            (rule.span, RuleInfo { name, location, is_offered: offered.contains(start) })
        };
        let mut rules: IndexMap<_, _> =
            programs(&definition.body).flat_map(|it| &it.rules).map(describe_rule).collect();
        rules.sort_by_key(|span, _| (span.file, span.start));
        Shared {
            rules,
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

    /// Says that a rule, or else the whole machine, runs on the general space.
    pub fn slowdown(&self, rule: Option<Span>, reason: &str) -> Slowdown {
        Slowdown {
            rule: rule.and_then(|span| self.rules.get(&span)).map(|rule| rule.name.clone()),
            location: self.sources.locate(rule.unwrap_or(self.definition.span)),
            reason: reason.to_owned(),
        }
    }

    /// The rule that made a recorded step.
    pub fn rule_of(&self, label: &Label) -> Option<RuleId> {
        self.rules.values().position(|rule| rule.location.is_some() && rule.location == label.source)
    }

    /// Notes that a step of some exploration was made by these rules, and captured these requirements.
    pub fn note_step(&self, rules: &[RuleId], requirements: impl Iterator<Item = Arc<str>>) {
        let findings = &mut *self.findings();
        findings.fired.extend(rules);
        findings.captured.extend(requirements);
    }

    pub fn has_fired(&self, rule: RuleId) -> bool {
        self.findings().fired.contains(&rule)
    }

    pub fn has_captured(&self, requirement: &str) -> bool {
        self.findings().captured.contains(requirement)
    }

    pub fn note_guess(&self, place: Span) {
        if self.findings().guesses.insert(place) {
            let message = "steps may be missing: the parameters have too many values to try them all, so mvm tried a sample";
            let help = "narrow their domains, or raise DefaultParameterExpansionLimit";
            self.warn(Diagnostic::warning(place, message).with_help(help));
        }
    }

    pub fn has_guessed(&self) -> bool {
        !self.findings().guesses.is_empty()
    }

    /// The bounds that have cut an operand of a construct.
    pub fn stopped(&self) -> Flags {
        self.findings().stopped
    }

    pub fn note_stopped(&self, flags: Flags) {
        self.findings().stopped |= flags;
    }
}
