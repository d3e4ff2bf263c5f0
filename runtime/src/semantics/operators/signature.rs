//! Sets of atomic actions, and the set that a behavior offers.

use mvm_compiler::machine::{
    Action, ActionId, Composition, Construct, Expression, Invocation, Phase, Symbol,
};

#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// For each action, a bit for each phase.
    phases: Vec<u8>,
}

impl Signature {
    pub fn contains(&self, symbol: Symbol) -> bool {
        self.phases.get(symbol.action).is_some_and(|phases| phases >> symbol.phase as u8 & 1 != 0)
    }

    pub fn all(actions: &[Action]) -> Signature {
        symbols_of(actions, 0..actions.len()).collect()
    }

    fn combine(&self, other: &Signature, combine: impl Fn(u8, u8) -> u8) -> Signature {
        let at = |signature: &Signature, action: usize| signature.phases.get(action).copied().unwrap_or(0);
        let actions = 0..self.phases.len().max(other.phases.len());
        Signature { phases: actions.map(|action| combine(at(self, action), at(other, action))).collect() }
    }

    pub fn union(&self, other: &Signature) -> Signature {
        self.combine(other, |a, b| a | b)
    }

    pub fn without(&self, other: &Signature) -> Signature {
        self.combine(other, |a, b| a & !b)
    }

    pub fn offered_by(expression: &Expression, actions: &[Action]) -> Signature {
        let offered = |expression: &Expression| Signature::offered_by(expression, actions);
        match expression {
            Expression::Invoke(invocation) => symbols_of_invocation(actions, invocation).collect(),
            Expression::Any { signature, .. } => symbols_of(actions, signature.iter().copied()).collect(),
            Expression::ModelProgram(program) => {
                let starting = program.rules.iter().filter(|rule| rule.action.phase != Some(Phase::Return));
                symbols_of(actions, starting.map(|rule| rule.action.action)).collect()
            }
            Expression::Parallel(Composition::Synchronized, operands) => {
                let common = operands.iter().map(offered).reduce(|a, b| a.combine(&b, |a, b| a & b));
                common.unwrap_or_default()
            }
            _ => operands(expression)
                .into_iter()
                .fold(Signature::default(), |all, operand| all.union(&offered(operand))),
        }
    }
}

impl FromIterator<Symbol> for Signature {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Signature {
        let mut phases = Vec::new();
        for symbol in symbols {
            phases.resize(phases.len().max(symbol.action + 1), 0);
            phases[symbol.action] |= 1 << symbol.phase as u8;
        }
        Signature { phases }
    }
}

pub fn symbols_of(actions: &[Action], ids: impl Iterator<Item = ActionId>) -> impl Iterator<Item = Symbol> {
    ids.flat_map(|action| actions[action].phases().iter().map(move |&phase| Symbol { action, phase }))
}

pub fn symbols_of_invocation(actions: &[Action], invocation: &Invocation) -> impl Iterator<Item = Symbol> {
    let whole = symbols_of(actions, [invocation.action].into_iter());
    whole.filter(|symbol| invocation.phase.is_none_or(|phase| phase == symbol.phase))
}

/// The behaviors that an expression is made of.
pub fn operands(expression: &Expression) -> Vec<&Expression> {
    match expression {
        Expression::Invoke(_) | Expression::Any { .. } | Expression::ModelProgram(_) => Vec::new(),
        Expression::Sequence(operands) | Expression::Union(operands) | Expression::Parallel(_, operands) => {
            operands.iter().collect()
        }
        Expression::Permutation(operands) => operands.iter().collect(),
        Expression::Construct(
            Construct::AcceptCompletion { completer: second } | Construct::PointShoot { shoot: second, .. },
            body,
            _,
        ) => vec![body, second],
        Expression::Repeat { body, .. }
        | Expression::Let { body, .. }
        | Expression::Bind(_, body)
        | Expression::Precondition(_, body)
        | Expression::Postcondition(body, _)
        | Expression::Fail(body, _)
        | Expression::Construct(_, body, _) => vec![body],
    }
}

/// An expression and all those inside it.
pub fn descendants(expression: &Expression) -> impl Iterator<Item = &Expression> {
    let mut stack = vec![expression];
    std::iter::from_fn(move || {
        let next = stack.pop()?;
        stack.extend(operands(next));
        Some(next)
    })
}
