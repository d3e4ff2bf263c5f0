//! An invocation, ready to be matched against a step.

use mvm_compiler::machine::{Invocation, MachineDefinition, Phase, Symbol};
use mvm_vm::Program;
use mvm_vm::open::Term;

use super::matcher::{Matcher, all_match};
use super::signature::symbols_of_invocation;
use crate::semantics::{Attempt, Flow, require};

/// One atomic action, with the patterns that its slots must match.
pub struct StepMatcher {
    pub symbol: Symbol,
    slots: Vec<(usize, Matcher)>,
}

impl StepMatcher {
    /// One for each atomic action of an invocation.
    pub fn of(invocation: &Invocation, machine: &MachineDefinition, program: &Program) -> Vec<StepMatcher> {
        let action = &machine.actions[invocation.action];
        let matcher = |symbol: Symbol| {
            // A `return` on its own may also say which call it answers.
            let is_matched = |at: &usize| {
                action.slots[*at].role.is_in(symbol.phase) || invocation.phase == Some(Phase::Return)
            };
            let matcher =
                |at: usize| (at, Matcher::new(&invocation.slots[at], action.slots[at].ty, machine, program));
            let slots = (0..action.slots.len()).filter(is_matched).map(matcher);
            StepMatcher { symbol, slots: slots.filter(|(_, matcher)| !matcher.is_any()).collect() }
        };
        symbols_of_invocation(&machine.actions, invocation).map(matcher).collect()
    }

    pub fn require(&self, attempt: &mut Attempt<'_>) -> Flow<()> {
        attempt.perform(self.symbol)?;
        self.slots.iter().try_for_each(|(slot, matcher)| matcher.require_slot(*slot, attempt))
    }

    /// Requires that the step, whose action is settled, does not match.
    pub fn exclude(&self, attempt: &mut Attempt<'_>) -> Flow<()> {
        if attempt.symbol != Some(self.symbol) {
            return Ok(());
        }
        let terms: Vec<Term> = self.slots.iter().map(|(slot, _)| attempt.slot(*slot)).collect();
        require(!all_match(self.slots.iter().map(|(_, matcher)| matcher).zip(&terms), false, attempt)?)
    }
}
