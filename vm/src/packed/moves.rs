//! What a move runs, as plain data.

use std::sync::Arc;

use crate::bytecode::Kind;
use crate::context::Context;
use crate::heap::{Addr, Slot, slots_of};
use crate::open::{Choosing, Term};
use crate::program::{FuncId, Program, TypeId};
use crate::scalar::Word;

/// Known calls with known arguments, which run in order as one step.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Task {
    pub guards: Vec<Guard>,
    pub calls: Vec<RuleCall>,
    /// A step into a state where one of them fails is no step.
    pub filters: Vec<Predicate>,
    /// The values that the step reports in its [`Outcome`](super::Outcome).
    pub outputs: Vec<Output>,
    pub choosing: Choosing,
}

/// It holds where a domain of the control offers this member. With none it never holds, but still
/// has the domain looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    pub domain: usize,
    pub member: Option<usize>,
}

/// A function that returns a bool. With a receiver, it must hold of every object of that class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate {
    pub func: FuncId,
    pub receiver: Option<TypeId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RuleCall {
    pub func: FuncId,
    pub args: Vec<Argument>,
}

/// A value that a call gives back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Output {
    pub call: usize,
    /// Which of the call's [variables](Argument::Variable) it is; none for its result.
    pub variable: Option<usize>,
    pub ty: TypeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// A number.
    Word(Word),
    /// An interned value, or null.
    Interned(Word),
    /// The object that labels have shown as this number.
    Exposed(Word),
    /// A value that is made anew for each call, since it is mutable or holds objects.
    Built(Arc<(TypeId, Term)>),
    /// The address of a variable of this type with these words, for a `ref` or `out` parameter.
    Variable(TypeId, Vec<Word>),
}

impl Argument {
    /// What passes a ground term by value.
    pub fn passing(cx: &mut Context, ty: TypeId, term: &Term) -> Vec<Argument> {
        if let Term::Object(number) = *term {
            return vec![Argument::Exposed(number.into())];
        }
        match lasting_words(cx, ty, term) {
            Some(words) => Argument::of_value(cx.program(), ty, &words),
            None => vec![Argument::Built(Arc::new((ty, term.clone())))],
        }
    }

    /// What passes a ground term by reference, if it is a plain value.
    pub fn variable(cx: &mut Context, ty: TypeId, term: &Term) -> Option<Argument> {
        lasting_words(cx, ty, term).map(|words| Argument::Variable(ty, words))
    }

    /// The words of a value of type `ty` whose references are all interned.
    pub(super) fn of_value(program: &Program, ty: TypeId, words: &[Word]) -> Vec<Argument> {
        let pass = |(slot, &word): (Slot, &Word)| match slot.is_reference() {
            true => Argument::Interned(word),
            false => Argument::Word(word),
        };
        slots_of(program, ty).into_iter().zip(words).map(pass).collect()
    }

    /// The word that tells it from other arguments of its form.
    pub(super) fn word(&self) -> Option<(Kind, Word)> {
        match *self {
            Argument::Word(word) | Argument::Exposed(word) => Some((Kind::Number, word)),
            Argument::Interned(word) => Some((Kind::Reference, word)),
            Argument::Built(ref value) => Some((Kind::Address, Addr::of(Arc::as_ptr(value)).0)),
            Argument::Variable(..) => None,
        }
    }

    fn form(&self) -> Argument {
        match self {
            Argument::Word(_) | Argument::Interned(_) => Argument::Word(0),
            Argument::Exposed(_) => Argument::Exposed(0),
            Argument::Built(value) => Argument::Built(Arc::new((value.0, Term::Null))),
            Argument::Variable(..) => self.clone(),
        }
    }
}

/// Words that any context can pass in any state.
fn lasting_words(cx: &mut Context, ty: TypeId, term: &Term) -> Option<Vec<Word>> {
    if term.any(&mut |part| matches!(part, Term::Object(_))) {
        return None;
    }
    let mut words = cx.write_term(ty, term).ok()?;
    cx.intern_all(ty, &mut words).ok()?.then(|| words.to_vec())
}

impl Task {
    /// The words that tell it from other tasks of its [form](Self::form).
    pub(super) fn words(&self) -> Vec<(Kind, Word)> {
        let guards = self.guards.iter().flat_map(Guard::words).map(|word| (Kind::Number, word));
        guards.chain(self.calls.iter().flat_map(|call| &call.args).filter_map(Argument::word)).collect()
    }

    /// What it has in common with the tasks that differ from it only in their words.
    pub(super) fn form(&self) -> Task {
        let blank = |call: &RuleCall| RuleCall {
            func: call.func,
            args: call.args.iter().map(Argument::form).collect(),
        };
        Task {
            guards: vec![Guard { domain: 0, member: None }; self.guards.len()],
            calls: self.calls.iter().map(blank).collect(),
            ..self.clone()
        }
    }
}
