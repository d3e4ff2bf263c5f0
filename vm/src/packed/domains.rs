//! Arguments whose domain depends on the state.
//!
//! The plan has a move for each value that the domain is known to offer in some state, behind a
//! guard that asks whether it does in this one. A value that is not known ends the exploration,
//! which can then start over with a larger plan.

use super::assemble::Assembler;
use super::packer::Packer;
use super::{Argument, Call, Guard, Plan};
use crate::bytecode::{Function, Op};
use crate::context::Context;
use crate::fault::FailureKind;
use crate::natives::Native;
use crate::open::Term;
use crate::program::{FuncId, NativeId};
use crate::scalar::{BinOp, Cmp, Word};

/// A domain's *offer* is a word with a bit for each known value, and this one. It is zero until a
/// guard asks for it.
const EVALUATED: Word = 1 << MOST_DOMAIN_VALUES;
pub const MOST_DOMAIN_VALUES: usize = 63;

/// Turns each move's guards into its first calls, of the function `guard`.
pub(super) fn lower_guards(plan: &mut Plan, guard: FuncId) {
    let call = |Guard { domain, value }| {
        let bit = value.map_or(0, |value| 1 << value);
        Call { func: guard, args: vec![Argument::Word(domain as Word), Argument::Word(bit)] }
    };
    for step in plan.controls.iter_mut().flat_map(|control| &mut control.moves) {
        step.calls.splice(..0, step.guards.drain(..).map(call));
    }
}

/// The function that takes a domain and a bit, and disables the step unless the offer has that bit.
pub(super) fn guard(first_offer: u32, domains: usize, evaluate: NativeId) -> Function {
    let mut code = Assembler::new("a domain", 2, 0);
    let (params, [unknown, known, absent]) = (code.params(), [(); 3].map(|()| code.block()));
    let offers = code.value(|dst| Op::StaticAddr { dst, slot: first_offer, words: domains as u32 });
    let offset = code.binary_with(BinOp::Shl, params[0], 3);
    let address = code.binary(BinOp::Add, offers, offset);
    let offer = code.load(address, 0);
    code.require_with(Cmp::Ne, offer, 0, unknown);
    code.push(Op::Jump { target: known });
    code.current = unknown;
    code.push(Op::CallNative { native: evaluate, args: vec![params[0]], results: vec![offer] });
    code.push(Op::Jump { target: known });
    code.current = known;
    let bit = code.binary(BinOp::And, offer, params[1]);
    code.require_with(Cmp::Ne, bit, 0, absent);
    code.push(Op::Return { values: Vec::new() });
    code.current = absent;
    code.push(Op::Disable);
    code.function
}

/// The native that works out a domain's offer, and keeps it until the next state is unpacked.
pub(super) fn evaluator() -> Native {
    Native::new(|cx, call| {
        let offer = evaluate(cx, call.args[0] as usize);
        call.results[0] =
            offer.ok_or_else(|| cx.abort(FailureKind::Unsupported, "the domain cannot be packed"))?;
        Ok(())
    })
}

/// None if the domain fails, changes the state or holds objects.
fn evaluate(cx: &mut Context, domain: usize) -> Option<Word> {
    let func = cx.with_packer(|packer, _| packer.machine.plan.domains[domain].func);
    let array = cx.call_for_word(func, &[]).ok()?;
    let members = cx.read_items(array).ok()?;
    let is_object = |term: &Term| term.any(&mut |part| matches!(part, Term::Object(_) | Term::Unexposed(_)));
    cx.with_packer(|packer, cx| {
        if members.iter().any(is_object) || packer.has_changed_state() {
            return None;
        }
        packer.note_elements(cx, array);
        packer.roll_back(cx);
        Some(packer.offer(domain, members))
    })
}

impl Packer {
    fn offer(&mut self, domain: usize, members: Vec<Term>) -> Word {
        let (known, mut offer) = (&self.machine.plan.domains[domain].values, EVALUATED);
        for member in members {
            match known.binary_search(&member) {
                Ok(value) => offer |= 1 << value,
                Err(_) => _ = self.unknown_values.insert((domain, member)),
            }
        }
        self.statics.set(self.machine.schema.offers().start as usize + domain, offer);
        offer
    }
}
