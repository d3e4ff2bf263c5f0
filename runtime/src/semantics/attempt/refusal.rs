//! Explains a state without steps: which actions it tried, and which conditions refused them.

use mvm_compiler::machine::Phase;
use mvm_vm::open::Term;

use super::conclude::ANYTHING;
use crate::Result;
use crate::graph::{Fault, Refusal};
use crate::semantics::{Attempt, Flow, Focus, Halt, Node, Stepper};

/// Of more refusals, the rest say little.
const MOST_REFUSALS: usize = 8;

impl Stepper {
    /// One for each condition that refuses a step.
    pub fn refusals(&mut self, state: &[u64]) -> Result<Vec<Refusal>> {
        let mut found = Vec::<Refusal>::new();
        self.with_attempt(state, Focus::ALL, |attempt, root, _| {
            attempt.cx.explain_conditions(true);
            let body = |attempt: &mut Attempt<'_>, refusal: Option<Refusal>| {
                let is_new = |refusal: &Refusal| found.iter().all(|known| known.location != refusal.location);
                let refusal = refusal.filter(|refusal| found.len() < MOST_REFUSALS && is_new(refusal));
                found.extend(refusal);
                attempt.cx.cells.candidate = None;
            };
            let mut note = body;
            let outcome = attempt.search(
                |attempt| {
                    let refusal = attempt.refusal(root)?;
                    note(attempt, refusal);
                    Ok(())
                },
                |_, _| Ok(()),
            );
            attempt.cx.explain_conditions(false);
            outcome
        })?;
        Ok(found)
    }
}

impl<'m> Attempt<'m> {
    fn refusal(&mut self, root: &'m Node) -> Flow<Option<Refusal>> {
        self.refusal = None;
        let outcome = root.step(&self.source.control, self).and_then(|control| self.conclude(control));
        let (Err(Halt::Pruned), Some(symbol)) = (outcome, self.settled_symbol()) else {
            return Ok(None);
        };
        let refusal = match self.refusal.take() {
            Some(refusal) => refusal,
            // A pattern of the script does not match what the model returns.
            None if symbol.phase == Phase::Return && self.symbol.is_some() => Box::new(Fault {
                message: "the script does not allow what the model returns".into(),
                location: self.machine.sources.locate(self.origin),
                stack: Vec::new(),
            }),
            None => return Ok(None),
        };
        let known =
            |term: &Term| Some(self.cx.cells.resolve(term)).filter(Term::is_ground).unwrap_or(ANYTHING);
        let shown: Vec<Term> =
            self.shown().iter().map(|term| if *term == ANYTHING { ANYTHING } else { known(term) }).collect();
        let step = match self.symbol {
            Some(_) => self.action_label(super::label::kind_of(symbol.phase), symbol, &shown)?.text,
            None => self.action(symbol.action).name.clone(),
        };
        let step = step.strip_prefix("call ").unwrap_or(&step).to_owned();
        Ok(Some(Refusal { step, reason: refusal.message, location: refusal.location }))
    }
}
