//! The natives that generated code calls.

use super::packer::Packer;
use super::{domains, outcomes};
use crate::code::Code;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::natives::{Native, NativeCall};
use crate::open::Term;
use crate::program::{FuncId, NativeId, TypeId};

/// They follow the program's own natives in this order.
#[derive(Clone, Copy)]
pub(super) enum Service {
    /// Takes how many writes the step has logged, and whether it has touched the statics.
    Commit,
    RollBack,
    /// Takes a move's position and its outputs. Gives its tag, and whether that has changed the state.
    Report,
    /// Takes the place of a word of a domain's offer, and gives that word.
    Offer,
    /// Takes a predicate's function and class.
    HoldsForAll,
    /// Takes the address of a type and a term, and gives the words of that value.
    Build,
}

impl Service {
    pub fn id(self, code: &Code) -> NativeId {
        NativeId((code.image.imports.len() + self as usize) as u32)
    }

    pub fn natives() -> Vec<Native> {
        type Body = fn(&mut Context, NativeCall<'_>) -> Result<(), Stop>;
        let bodies: [Body; 6] = [commit, roll_back, outcomes::report, domains::offer, holds_for_all, build];
        bodies.map(Native::new).into()
    }
}

fn commit(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    cx.with_packer(|packer, cx| packer.commit(cx, call.args[0] as usize, call.args[1] != 0))
}

fn roll_back(cx: &mut Context, _: NativeCall<'_>) -> Result<(), Stop> {
    cx.with_packer(Packer::roll_back);
    Ok(())
}

fn holds_for_all(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let (func, class) = (FuncId(call.args[0] as u32), TypeId(call.args[1] as u32));
    call.results[0] = 1;
    for object in cx.with_packer(|packer, cx| packer.unpinned(cx, |cx| cx.instances_of(class)))? {
        if cx.call_for_word(func, &[object])? == 0 {
            call.results[0] = 0;
            break;
        }
    }
    Ok(())
}

fn build(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let (ty, term): &(TypeId, Term) = Addr(call.args[0]).target();
    cx.with_packer(|packer, _| packer.note_exposed());
    call.results.copy_from_slice(&cx.write_term(*ty, term)?);
    Ok(())
}
