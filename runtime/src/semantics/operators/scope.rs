//! The operators that constrain one behavior: `let`, `bind`, conditions before and after it, a
//! limit on its depth, and parameter expansion.

use mvm_compiler::machine::{Code, Phase, VariableId};
use mvm_vm::Span;
use mvm_vm::open::{Strategy, Term};

use super::matcher::Matcher;
use super::signature::Signature;
use super::step_matcher::StepMatcher;
use crate::semantics::{Attempt, Behavior, Control, Flow, Node, require};

/// `let`, and a precondition, which is a `let` without variables. The values are the variables'.
pub struct Let {
    pub variables: Vec<(VariableId, Matcher)>,
    pub constraint: Option<Code>,
    pub body: Node,
}

impl Let {
    /// Sets the variables: afresh, or as `control` remembers them.
    fn resume(&self, control: &Control, attempt: &mut Attempt<'_>) -> Flow<()> {
        for (at, (variable, _)) in self.variables.iter().enumerate() {
            attempt.variables[*variable] = control.values().get(at).cloned();
        }
        if *control != Control::Fresh {
            return Ok(());
        }
        for (variable, domain) in &self.variables {
            domain.require(&attempt.variable(*variable), attempt)?;
        }
        if let Some(constraint) = &self.constraint {
            attempt.run(constraint)?;
            // No rule will do it for these variables.
            if !attempt.cells().goals.is_empty() {
                let values = self.values(attempt);
                attempt.cells().expand_declared(&values)?;
            }
        }
        Ok(())
    }

    fn values(&self, attempt: &mut Attempt<'_>) -> Vec<Term> {
        self.variables.iter().map(|(variable, _)| attempt.variable(*variable)).collect()
    }

    fn at(&self, part: Control, attempt: &mut Attempt<'_>) -> Control {
        match part {
            Control::Done => Control::Done,
            part => Control::new(0, [part], self.values(attempt)),
        }
    }
}

impl Behavior for Let {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.resume(&Control::Fresh, attempt)?;
        Ok(self.at(self.body.enter(attempt)?, attempt))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.resume(control, attempt)?;
        Ok(self.at(self.body.step(control.part(0), attempt)?, attempt))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        self.resume(control, attempt)?;
        self.body.accepts(control.part(0), attempt)
    }
}

/// `bind`. During a call, the index is one more than that of the pattern that it matched.
pub struct Bind {
    /// The atomic actions of each pattern.
    pub patterns: Vec<Vec<StepMatcher>>,
    /// What no pattern names.
    pub others: Signature,
    pub body: Node,
}

impl Bind {
    fn at(pattern: usize, part: Control) -> Control {
        if pattern == 0 && part == Control::Fresh { part } else { Control::inside(pattern, part) }
    }
}

impl Behavior for Bind {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(Bind::at(0, self.body.enter(attempt)?))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let mut calling = 0;
        if let Some(pattern) = control.index().checked_sub(1) {
            self.patterns[pattern][1].require(attempt)?;
        } else {
            let chosen = attempt.choose(self.patterns.len() + 1)?;
            match self.patterns.get(chosen).map(Vec::as_slice) {
                Some([first, rest @ ..]) => {
                    first.require(attempt)?;
                    calling = if rest.is_empty() { 0 } else { chosen + 1 };
                }
                _ => attempt.limit_to(&self.others)?,
            }
        }
        Ok(Bind::at(calling, self.body.step(control.part(0), attempt)?))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        self.body.accepts(control.part(0), attempt)
    }
}

/// `A : code` and `A : fail`.
pub struct Postcondition {
    pub body: Node,
    /// Without code, it fails at this place.
    pub code: Result<Code, Span>,
}

impl Postcondition {
    fn apply<'m>(&'m self, part: &Control, attempt: &mut Attempt<'m>) -> Flow<()> {
        if self.body.accepts(part, attempt)? {
            match &self.code {
                Ok(code) => {
                    let arguments = attempt.arguments(code);
                    attempt.postconditions.push((code, arguments));
                }
                Err(span) => {
                    attempt.fail("the machine reached a behavior that is marked `fail`".into(), *span)
                }
            }
        }
        Ok(())
    }
}

impl Behavior for Postcondition {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(Control::inside(0, self.body.enter(attempt)?))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        // No step led into a start that accepts, so the steps out of it bear the condition.
        let applied = attempt.postconditions.len();
        if control.index() == 0 {
            self.apply(control.part(0), attempt)?;
        }
        let part = self.body.step(control.part(0), attempt)?;
        let is_applied =
            |(code, _): &(&Code, _)| self.code.as_ref().is_ok_and(|own| std::ptr::eq(*code, own));
        let is_inside_call =
            attempt.symbol.is_some_and(|symbol| symbol.phase == Phase::Call) && part != Control::Done;
        if !is_inside_call && !attempt.postconditions[applied..].iter().any(is_applied) {
            // Whether a model program accepts depends on what its rule does.
            attempt.run_rules()?;
            self.apply(&part, attempt)?;
        }
        Ok(Control::inside(1, part))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        if control.index() == 0 {
            self.apply(control.part(0), attempt)?;
        }
        self.body.accepts(control.part(0), attempt)
    }
}

/// `construct bounded exploration`. The index counts the steps taken.
pub struct Bounded {
    pub depth: usize,
    pub body: Node,
}

impl Behavior for Bounded {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(Control::inside(0, self.body.enter(attempt)?))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        require(control.index() < self.depth)?;
        Ok(Control::inside(control.index() + 1, self.body.step(control.part(0), attempt)?))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        self.body.accepts(control.part(0), attempt)
    }
}

/// `construct parameter expansion`.
pub struct Expanded(pub Node);

impl Behavior for Expanded {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.0.enter(attempt)
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let next = self.0.step(control, attempt)?;
        attempt.run_rules()?;
        (attempt.expands_inputs, attempt.expands_outputs) = (true, true);
        attempt.slots.iter_mut().for_each(|slot| slot.in_rule |= slot.term.is_some());
        let settings = &mut attempt.cells().goals.settings;
        if settings.strategy == Strategy::None {
            settings.strategy = Strategy::Product;
        }
        Ok(next)
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        self.0.accepts(control, attempt)
    }
}
