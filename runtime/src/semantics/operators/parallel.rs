//! The parallel operators: `||`, `|||` and `|?|`.

use mvm_compiler::machine::Phase;
use smallvec::SmallVec;

use super::signature::Signature;
use crate::semantics::{Attempt, Behavior, Control, Flow, Node, require};

/// Operands that all accept at the end. Scenarios come before model programs, so that their
/// patterns reach the rules.
pub struct Parallel {
    pub operands: Vec<Node>,
    pub sharing: Sharing,
}

/// Which operands take part in a step.
pub enum Sharing {
    All,
    /// One of them. The index is one more than that of an operand whose call must return.
    None,
    /// Those that offer its action.
    Offered {
        offers: Vec<Signature>,
        /// What each operand is the first to offer.
        leads: Vec<Signature>,
    },
}

type Parts = SmallVec<[Control; 2]>;

fn combined(caller: usize, parts: Parts) -> Control {
    match &parts[..] {
        [first @ (Control::Fresh | Control::Done), rest @ ..]
            if caller == 0 && rest.iter().all(|part| part == first) =>
        {
            first.clone()
        }
        _ => Control::new(caller, parts, Vec::new()),
    }
}

impl Behavior for Parallel {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(combined(0, self.operands.iter().map(|operand| operand.enter(attempt)).collect::<Flow<_>>()?))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let count = self.operands.len();
        let leader = match &self.sharing {
            Sharing::All => 0,
            Sharing::None if control.index() > 0 => control.index() - 1,
            Sharing::None => attempt.choose(count)?,
            Sharing::Offered { leads, .. } => {
                let leader = attempt.choose(count)?;
                attempt.limit_to(&leads[leader])?;
                leader
            }
        };
        let mut parts = Parts::new();
        for (at, operand) in self.operands.iter().enumerate() {
            let follows = match &self.sharing {
                Sharing::All => true,
                Sharing::None => false,
                Sharing::Offered { offers, .. } => {
                    at > leader && attempt.symbol.is_some_and(|symbol| offers[at].contains(symbol))
                }
            };
            let part = control.part(at);
            parts.push(if at == leader || follows { operand.step(part, attempt)? } else { part.clone() });
        }
        let is_call = attempt.symbol.is_some_and(|symbol| symbol.phase == Phase::Call);
        let awaits_return =
            matches!(self.sharing, Sharing::None) && is_call && parts[leader] != Control::Done;
        Ok(combined(if awaits_return { leader + 1 } else { 0 }, parts))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        for (at, operand) in self.operands.iter().enumerate() {
            require(operand.accepts(control.part(at), attempt)?)?;
        }
        Ok(true)
    }
}
