//! Limits the tries at a state to some of its steps.

use mvm_vm::open::{Fork, Term};

use super::conclude::ANYTHING;
use crate::semantics::{Attempt, Flow, Halt, require};

/// The steps that start with these choices and values. The default is all steps. Foci are ordered
/// as their steps are.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Focus {
    /// The first choices of operand, action and rule.
    pub structure: Vec<u32>,
    /// The first values of the label.
    pub values: Vec<Term>,
    /// The alternatives that `Choice.Some` takes.
    pub choices: Vec<u32>,
}

impl Focus {
    pub const ALL: &Focus = &Focus { structure: Vec::new(), values: Vec::new(), choices: Vec::new() };

    /// Whether each step of `other` is one of these.
    pub fn covers(&self, other: &Focus) -> bool {
        other.structure.starts_with(&self.structure) && other.values.starts_with(&self.values)
    }
}

impl Attempt<'_> {
    /// Picks one of `count` operands, actions or rules.
    pub fn choose(&mut self, count: usize) -> Flow<usize> {
        require(count > 0)?;
        let trail = &mut self.cx.cells.trail;
        if count > 1 {
            self.choices_made += 1;
            if let Some(&taken) = self.focus.structure.get(self.choices_made - 1) {
                return trail.insist(taken as usize, count, Fork::Structure).ok_or(Halt::Pruned);
            }
        }
        Ok(trail.choose(count, Fork::Structure))
    }

    /// Comes once all operands have taken their part, and before the rules run.
    pub fn apply_focus(&mut self) -> Flow<()> {
        let focus = self.focus;
        require(self.choices_made >= focus.structure.len())?;
        self.cx.cells.given_choices.extend(focus.choices.iter().rev());
        for (at, value) in self.shown_slots().zip(&focus.values).filter(|(_, value)| **value != ANYTHING) {
            if value.any(&mut |part| matches!(part, Term::Object(_))) {
                self.load()?;
            }
            self.supply(at, value.clone())?;
        }
        Ok(())
    }
}
