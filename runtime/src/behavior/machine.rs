//! A machine that is ready to run, and what all threads that run it share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use mvm_compiler::Linked;
use mvm_compiler::cord::{Expansion, Switches};
use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{ActionId, Construct, Expression, Machine, ModelProgram, Pattern, TestOptions};
use mvm_compiler::source::SourceMap;
use mvm_vm::open::{CHOICE_NATIVES, COMBINATION_NATIVES, Settings, Strategy, Term};
use mvm_vm::{FuncId, Natives, TypeId, Vm};

use super::build::{self, is_recorded};
use super::matcher::Matcher;
use super::reach::callers_of;
use super::signature::{descendants, operands};
use super::state::{self, Header};
use super::stepper::Stepper;
use super::{Node, describe};
use crate::explore::{Bounds, Expander, Options};
use crate::graph::{self, Fault, Flags};
use crate::{Error, Result};

/// A machine with its program loaded and its statics initialised.
#[derive(Clone)]
pub struct CompiledMachine {
    pub(super) shared: Arc<Shared>,
    /// Its own body, or a part of it.
    pub(super) body: Arc<Expression>,
    root: Node,
    /// The state before the body is entered.
    origin: Vec<u64>,
    /// Its graph is that of the body, cleaned up.
    pub(super) is_cleaned: bool,
}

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

impl CompiledMachine {
    pub fn new(linked: Linked, natives: &Natives, options: mvm_vm::Options) -> Result<CompiledMachine> {
        let Linked { program, machine, report } = linked;
        let vm = Vm::new(program, natives, options)
            .map_err(|error| Error::NoVerdict(format!("mvm compiled invalid bytecode: {error}")))?;
        let (mut cx, mut data) = (vm.context(), Vec::new());
        if cx.initialize().and_then(|()| cx.snapshot(&[], &mut data)).is_err() {
            return Err(Error::of(&cx.failure(), &report.sources));
        }
        let shared = Arc::new(Shared::new(machine, vm, report));
        let body = Arc::new(shared.definition.body.clone());
        let initial_modes: Vec<String> =
            programs(&body).flat_map(|program| program.modes.initial.clone()).collect();
        let (header, mut origin) =
            (Header { modes: shared.modes_named(&initial_modes), ..Header::default() }, Vec::new());
        state::encode(&header, &data, &Term::clone, &mut origin);
        Ok(CompiledMachine { root: build::behavior(&body, &shared), shared, body, origin, is_cleaned: false })
    }

    pub fn name(&self) -> &str {
        &self.shared.definition.name
    }

    pub fn switches(&self) -> &Switches {
        &self.shared.definition.switches
    }

    pub fn vm(&self) -> &Vm {
        &self.shared.vm
    }

    /// The warnings of compiling it, and of exploring it so far.
    pub fn report(&self) -> Report {
        Report::new(self.shared.sources.clone(), self.shared.findings().warnings.iter().cloned())
    }

    pub fn header(&self) -> graph::Header {
        graph::Header { is_test_suite: is_test_suite(&self.body), ..self.shared.header() }
    }

    /// The bounds on exploring it. They have done their work if its graph comes from one that they cut.
    pub fn bounds(&self) -> Bounds {
        match self.is_cleaned || is_derived(&self.body) {
            true => Bounds::default(),
            false => Bounds::of(self.switches()),
        }
    }

    pub fn expander(&self, options: &Options) -> Result<Box<dyn Expander>> {
        Ok(Box::new(self.stepper(options)))
    }

    pub(super) fn stepper(&self, options: &Options) -> Stepper {
        let variables = vec![None; self.shared.definition.variables.len()];
        Stepper::new(self.shared.clone(), self.root.clone(), self.origin.clone(), variables, options.clone())
    }

    /// The machine to explore in its place. Cleanup needs the whole graph, so stepping does without.
    pub fn for_exploration(&self) -> CompiledMachine {
        match self.switches().enable_exploration_cleanup && !is_derived(&self.body) {
            true => CompiledMachine {
                root: build::cleaned(self.root.clone(), &self.shared),
                is_cleaned: true,
                ..self.clone()
            },
            false => self.clone(),
        }
    }

    /// For `construct test cases for B`: the machine `B`, and the options.
    pub fn test_basis(&self) -> Option<(CompiledMachine, TestOptions)> {
        let mut body = Expression::clone(&self.body);
        let mut inner = &mut body;
        while let Expression::Let { body, .. } | Expression::Precondition(_, body) = inner {
            inner = body;
        }
        let Expression::Construct(Construct::TestCases(options), operand, _) = inner.clone() else {
            return None;
        };
        *inner = *operand;
        Some((
            CompiledMachine {
                root: build::behavior(&body, &self.shared),
                body: Arc::new(body),
                ..self.clone()
            },
            options,
        ))
    }
}

fn is_test_suite(expression: &Expression) -> bool {
    match expression {
        Expression::Construct(Construct::TestCases(_), ..) => true,
        Expression::Construct(Construct::AcceptingPaths { .. }, body, _)
        | Expression::Let { body, .. }
        | Expression::Precondition(_, body) => is_test_suite(body),
        _ => false,
    }
}

/// Whether it is made of recorded graphs, with no more than a finite scenario around them.
fn is_derived(expression: &Expression) -> bool {
    fn is_finite(expression: &Expression) -> bool {
        match expression {
            Expression::ModelProgram(_) | Expression::Repeat { max: None, .. } | Expression::Parallel(..) => {
                false
            }
            _ => is_recorded(expression) || operands(expression).into_iter().all(is_finite),
        }
    }
    let continues = |construct: &Construct| matches!(construct, Construct::PointShoot { .. });
    let is_open_ended = matches!(expression, Expression::Construct(construct, ..) if continues(construct));
    match expression {
        _ if is_open_ended => false,
        _ if is_recorded(expression) => true,
        _ => is_finite(expression) && operands(expression).into_iter().any(is_derived),
    }
}

pub(super) fn programs(expression: &Expression) -> impl Iterator<Item = &ModelProgram> {
    descendants(expression).filter_map(|expression| match expression {
        Expression::ModelProgram(program) => Some(&**program),
        _ => None,
    })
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
    fn new(definition: Machine, vm: Vm, report: Report) -> Shared {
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
        let names = |action: &mvm_compiler::machine::Action| {
            action.slots.iter().map(|slot| slot.name.as_str().into()).collect()
        };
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
