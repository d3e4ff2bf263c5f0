//! `construct model program`: the rules of each action, and the predicates on states.

use indexmap::IndexMap;
use mvm_compiler::machine::{self, ActionId, Phase, Predicate, Symbol};
use mvm_vm::open::{Settings, Strategy, Term};
use mvm_vm::{Context, FuncId, Stop, TypeId, Words};
use smallvec::{SmallVec, smallvec};

use super::matcher::Matcher;
use super::rule::Rule;
use crate::graph::Fault;
use crate::semantics::shared::{Shared, settings_of};
use crate::semantics::{Attempt, Behavior, Control, Flow, Halt, require};

/// During a call, its values are the features that ran a whole rule, where they might have run half.
pub struct ModelProgram {
    actions: IndexMap<ActionId, Rules, ahash::RandomState>,
    /// The calls and events that have rules.
    starts: Vec<Symbol>,
    pub type_domains: Vec<(TypeId, Matcher)>,
    settings: Settings,
    keeps_outputs: bool,
    accepting_conditions: Vec<Predicate>,
    pub invariants: Vec<Predicate>,
    filters: Vec<Predicate>,
    accepting_modes: Vec<Vec<usize>>,
    error_modes: Vec<Vec<usize>>,
    pub span: mvm_vm::Span,
}

/// All that the program says of one action.
#[derive(Default)]
struct Rules {
    /// Features take a step together; the rules of one are alternatives.
    features: IndexMap<Option<String>, Feature>,
    /// Its `where` clause.
    domains: Vec<(usize, Matcher)>,
    code: Option<FuncId>,
}

#[derive(Default)]
struct Feature {
    starting: Vec<Rule>,
    returning: Vec<Rule>,
}

impl ModelProgram {
    pub fn new(definition: &machine::ModelProgram, machine: &Shared) -> ModelProgram {
        let (mut actions, mut starts) = (IndexMap::<ActionId, Rules, _>::default(), Vec::new());
        for rule in &definition.rules {
            let action = rule.action.action;
            let feature =
                actions.entry(action).or_default().features.entry(rule.feature.clone()).or_default();
            let start = Symbol { action, phase: machine.definition.actions[action].phases()[0] };
            if rule.action.phase == Some(Phase::Return) {
                feature.returning.push(Rule::new(rule, machine));
            } else {
                feature.starting.push(Rule::new(rule, machine));
                starts.extend((!starts.contains(&start)).then_some(start));
            }
        }
        for constraint in &definition.constraints {
            if let Some(rules) = actions.get_mut(&constraint.action) {
                let slots = &machine.definition.actions[constraint.action].slots;
                let matcher = |(slot, domain): &(usize, _)| (*slot, machine.matcher(domain, slots[*slot].ty));
                (rules.domains, rules.code) =
                    (constraint.domains.iter().map(matcher).collect(), constraint.code);
            }
        }
        let modes = |sets: &[Vec<String>]| sets.iter().map(|tags| machine.modes_named(tags)).collect();
        ModelProgram {
            actions,
            starts,
            type_domains: definition
                .type_domains
                .iter()
                .map(|(ty, domain)| (*ty, machine.matcher(domain, *ty)))
                .collect(),
            settings: settings_of(&definition.switches),
            keeps_outputs: definition.switches.keep_output_parameters_unexpanded,
            accepting_conditions: definition.accepting_conditions.clone(),
            invariants: definition.invariants.clone(),
            filters: definition.filters.clone(),
            accepting_modes: modes(&definition.modes.accepting),
            error_modes: modes(&definition.modes.error),
            span: definition.span,
        }
    }

    /// Drops a step into a state that a filter excludes.
    pub fn filter(&self, attempt: &mut Attempt<'_>) -> Flow<()> {
        let Some(filter) = first_broken(&self.filters, attempt)? else { return Ok(()) };
        if attempt.cx.explains_conditions() {
            let (message, location) = (
                format!("the filter `{}` is false", filter.name),
                attempt.machine.sources.locate(filter.span),
            );
            attempt.refusal = Some(Box::new(Fault { message, location, stack: Vec::new() }));
        }
        Err(Halt::Pruned)
    }

    /// Marks a state that is in an error mode.
    pub fn check_modes(&self, attempt: &mut Attempt<'_>) {
        if let Some(tags) = self.error_modes.iter().find(|tags| has_modes(tags, attempt)) {
            let message = format!("the model is in the error mode `{}`", attempt.machine.mode_names(tags));
            attempt.fail(message, self.span);
        }
    }
}

impl Behavior for ModelProgram {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        attempt.programs.push(self);
        Ok(Control::Fresh)
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let symbol = match attempt.settled_symbol() {
            Some(symbol) => symbol,
            None => self.starts[attempt.choose(self.starts.len())?],
        };
        let rules = self.actions.get(&symbol.action).ok_or(Halt::Pruned)?;
        attempt.perform(symbol)?;
        attempt.programs.push(self);
        attempt.cells().goals.settings = self.settings;
        attempt.expands_inputs = true;
        attempt.expands_outputs |= !self.keeps_outputs;
        attempt.keeps_outputs |= self.keeps_outputs;

        let (mut chosen, mut whole) = (SmallVec::<[&Rule; 2]>::new(), Vec::new());
        for (number, feature) in (0..).map(Term::Int).zip(rules.features.values()) {
            let alternatives = match symbol.phase {
                Phase::Return if control.values().contains(&number) => continue,
                Phase::Return => &feature.returning,
                Phase::Call | Phase::Event => &feature.starting,
            };
            if !alternatives.is_empty() {
                let rule = &alternatives[attempt.choose(alternatives.len())?];
                whole.extend((rule.is_whole() && !feature.returning.is_empty()).then_some(number));
                chosen.push(rule);
            }
        }
        if chosen.is_empty() {
            require(symbol.phase == Phase::Return)?;
            if attempt.rules.is_empty() {
                attempt.origin = rules.only_span().unwrap_or(attempt.action(symbol.action).span);
            }
            return Ok(Control::Fresh);
        }
        if attempt.rules.is_empty() {
            attempt.origin = chosen[0].span();
        }
        chosen.iter().try_for_each(|rule| rule.take_inputs(attempt))?;
        rules.constrain(symbol, attempt)?;
        let lists_values = self.settings.strategy == Strategy::Product
            && (symbol.phase == Phase::Call || !self.keeps_outputs)
            && !attempt.machine.is_combined(symbol.action);
        for rule in chosen {
            rule.constrain(self, attempt)?;
            attempt.rules.push((rule, lists_values && rule.is_expanded()));
        }
        Ok(if whole.is_empty() { Control::Fresh } else { Control::new(0, [], whole) })
    }

    fn accepts<'m>(&'m self, _: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        let modes = &self.accepting_modes;
        require(modes.is_empty() || modes.iter().any(|tags| has_modes(tags, attempt)))?;
        attempt.has_asked_acceptance |= !self.accepting_conditions.is_empty();
        Ok(first_broken(&self.accepting_conditions, attempt)?.is_none())
    }
}

impl Rules {
    fn only_span(&self) -> Option<mvm_vm::Span> {
        let mut rules = self.features.values().flat_map(|feature| &feature.starting);
        rules.next().filter(|_| rules.next().is_none()).map(Rule::span)
    }

    /// Applies the action's `where` clause.
    fn constrain(&self, symbol: Symbol, attempt: &mut Attempt<'_>) -> Flow<()> {
        let slots = &attempt.action(symbol.action).slots;
        for (slot, domain) in &self.domains {
            if slots[*slot].role.is_in(symbol.phase) || attempt.slots[*slot].in_rule {
                domain.require_slot(*slot, attempt)?;
            }
        }
        if let Some(code) = self.code {
            let mut words = Words::new();
            for (at, slot) in slots.iter().enumerate() {
                let term = attempt.slot(at);
                words.extend(attempt.words(slot.ty, &term)?);
            }
            attempt.invoke(code, &words)?;
        }
        Ok(())
    }
}

/// Marks a state in which an invariant is false or throws, unless it is an error already.
pub fn check_invariants(invariants: &[Predicate], attempt: &mut Attempt<'_>) -> Flow<()> {
    if attempt.fault.is_none() {
        match first_broken(invariants, attempt) {
            Ok(None) => return Ok(()),
            Ok(Some(broken)) => {
                attempt.fail(format!("the invariant `{}` is false", broken.name), broken.span)
            }
            Err(Halt::Fault(fault)) => attempt.fault = Some(fault),
            Err(halt) => return Err(halt),
        }
        attempt.breaks_invariant = true;
    }
    Ok(())
}

fn has_modes(tags: &[usize], attempt: &Attempt<'_>) -> bool {
    tags.iter().all(|tag| attempt.modes.contains(tag))
}

/// The first predicate that is false, of the state or of one of its objects.
fn first_broken<'p>(predicates: &'p [Predicate], attempt: &mut Attempt<'_>) -> Flow<Option<&'p Predicate>> {
    for predicate in predicates {
        attempt.load()?;
        let receivers = receivers(predicate, attempt.cx);
        for receiver in attempt.check(receivers)? {
            if !attempt.holds(predicate.function, receiver.as_slice())? {
                return Ok(Some(predicate));
            }
        }
    }
    Ok(None)
}

/// What a predicate is asked of: each object of its class, or once of nothing.
fn receivers(predicate: &Predicate, cx: &mut Context) -> Result<SmallVec<[Option<u64>; 1]>, Stop> {
    let Some(class) = predicate.receiver else {
        return Ok(smallvec![None]);
    };
    Ok(cx.instances_of(class)?.into_iter().map(Some).collect())
}
