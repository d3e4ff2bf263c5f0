//! The operators that order actions: invocation, `_`, `;`, `|` and repetition.

use mvm_compiler::machine::Symbol;
use mvm_vm::Span;

use super::signature::Signature;
use super::step_matcher::StepMatcher;
use crate::semantics::{Attempt, Behavior, Control, Flow, Halt, Node, require};

/// An action's atomic steps, one after the other. The index is that of the next.
pub struct Invoke {
    pub steps: Vec<StepMatcher>,
    pub span: Span,
}

impl Behavior for Invoke {
    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        if attempt.programs.is_empty() {
            attempt.origin = self.span;
        }
        self.steps[control.index()].require(attempt)?;
        Ok(match control.index() + 1 {
            next if next == self.steps.len() => Control::Done,
            next => Control::new(next, [], Vec::new()),
        })
    }

    fn accepts<'m>(&'m self, _: &Control, _: &mut Attempt<'m>) -> Flow<bool> {
        Ok(false)
    }
}

/// `_`, or a negation.
pub struct AnyStep {
    pub signature: Signature,
    /// The calls and events of the signature.
    pub starts: Vec<Symbol>,
    pub except: Vec<StepMatcher>,
}

impl Behavior for AnyStep {
    fn step<'m>(&'m self, _: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let symbol = match attempt.settled_symbol() {
            Some(symbol) => symbol,
            None => self.starts[attempt.choose(self.starts.len())?],
        };
        require(self.signature.contains(symbol))?;
        attempt.perform(symbol)?;
        self.except.iter().try_for_each(|excepted| excepted.exclude(attempt))?;
        Ok(Control::Done)
    }

    fn accepts<'m>(&'m self, _: &Control, _: &mut Attempt<'m>) -> Flow<bool> {
        Ok(false)
    }
}

/// `A; B`. The index is that of the running operand.
pub struct Sequence(pub Vec<Node>);

impl Sequence {
    fn at(&self, index: usize, part: Control) -> Control {
        match part {
            Control::Done if index + 1 < self.0.len() => Control::inside(index + 1, Control::Fresh),
            Control::Fresh if index == 0 => Control::Fresh,
            part => Control::inside(index, part),
        }
    }
}

impl Behavior for Sequence {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.0.first().map_or(Ok(Control::Done), |first| Ok(self.at(0, first.enter(attempt)?)))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let mut part = control.part(0);
        for (index, operand) in self.0.iter().enumerate().skip(control.index()) {
            let may_move_on = index + 1 < self.0.len() && operand.may_accept(part);
            if !may_move_on || attempt.choose(2)? == 0 {
                return Ok(self.at(index, operand.step(part, attempt)?));
            }
            require(operand.accepts(part, attempt)?)?;
            part = &Control::Fresh;
        }
        Err(Halt::Pruned)
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        let (mut part, rest) = (control.part(0), &self.0[control.index()..]);
        if !rest.iter().skip(1).all(|operand| operand.may_be_empty) {
            return Ok(false);
        }
        for operand in rest {
            require(operand.accepts(std::mem::replace(&mut part, &Control::Fresh), attempt)?)?;
        }
        Ok(true)
    }
}

/// `A | B`. The index is that of the operand that took the first step.
pub struct Union(pub Vec<Node>);

impl Behavior for Union {
    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let index = match control {
            Control::Fresh => attempt.choose(self.0.len())?,
            _ => control.index(),
        };
        Ok(Control::inside(index, self.0[index].step(control.part(0), attempt)?))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        if *control != Control::Fresh {
            return self.0[control.index()].accepts(control.part(0), attempt);
        }
        // Each operand is asked in a try of its own, as its preconditions may change the data.
        let mut candidates = self.0.iter().filter(|operand| operand.may_be_empty);
        let chosen = attempt.choose(candidates.clone().count())?;
        candidates.nth(chosen).map_or(Ok(false), |operand| operand.accepts(control, attempt))
    }
}

/// `A{min,max}`. The index counts the rounds that have begun, as far as that matters.
pub struct Repeat {
    pub body: Node,
    pub min: usize,
    pub max: Option<usize>,
}

impl Repeat {
    fn at(&self, rounds: usize, part: Control) -> Control {
        let rounds = if self.max.is_none() { rounds.min(self.min) } else { rounds };
        match part {
            Control::Done if Some(rounds) == self.max => Control::Done,
            Control::Done if rounds == 0 => Control::Fresh,
            part => Control::new(rounds, [part], Vec::new()),
        }
    }

    /// Before the first round it is as after a round.
    fn round(control: &Control) -> &Control {
        if *control == Control::Fresh { &Control::Done } else { control.part(0) }
    }
}

impl Behavior for Repeat {
    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let (rounds, part) = (control.index(), Repeat::round(control));
        let may_repeat = self.max.is_none_or(|max| rounds < max);
        if *part != Control::Done && (!may_repeat || attempt.choose(2)? == 0) {
            return Ok(self.at(rounds, self.body.step(part, attempt)?));
        }
        require(may_repeat && self.body.accepts(part, attempt)?)?;
        Ok(self.at(rounds + 1, self.body.step(&Control::Fresh, attempt)?))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        Ok(self.body.accepts(Repeat::round(control), attempt)?
            && (control.index() >= self.min || self.body.accepts(&Control::Fresh, attempt)?))
    }
}
