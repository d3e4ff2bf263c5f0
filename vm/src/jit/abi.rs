//! The boundary between Rust and compiled code.
//!
//! Every compiled function is `extern "C" fn(context, link, a0, a1, a2, a3) -> first result`. Further
//! arguments and results travel in the context's spill area, and `Context::status` tells how the
//! call ended. The link holds the remaining call depth over the callee's id, so that one Rust
//! function can stand in for all that are still interpreted. Compiled callers omit unused arguments.
#![allow(unsafe_code)]

use std::{mem, ptr};

use cranelift_jit::JITModule;

use crate::bytecode::Instr;
use crate::context::{Context, Words};
use crate::fault::{Fault, Stop};
use crate::heap::Addr;
use crate::interp;
use crate::program::FuncId;
use crate::scalar::Word;
use crate::services::Service;

pub(super) const REGISTER_ARGS: usize = 4;

type Compiled = extern "C" fn(&mut Context, Word, Word, Word, Word, Word) -> Word;

/// Calls compiled code, with `depth` nested calls left.
#[inline(always)]
pub(crate) fn enter(cx: &mut Context, code: Addr, args: &[Word], depth: i64) -> Result<Word, Stop> {
    for (at, &arg) in args.iter().enumerate().skip(REGISTER_ARGS) {
        cx.spill.start.set(at, arg);
    }
    let arg = |at: usize| args.get(at).copied().unwrap_or(0);
    // SAFETY: `code` came from `Jit::compile`, which gives it this signature, and the context keeps its module alive.
    let run = unsafe { mem::transmute::<*const u8, Compiled>(ptr::with_exposed_provenance(code.0 as usize)) };
    let outer_depth = cx.depth;
    let result = run(cx, (depth << 32) as Word, arg(0), arg(1), arg(2), arg(3));
    cx.depth = outer_depth;
    cx.take_status().map(|()| result)
}

pub(super) fn interpreter_entry() -> Addr {
    Addr::of(interpret as *const u8)
}

extern "C" fn interpret(cx: &mut Context, link: Word, a0: Word, a1: Word, a2: Word, a3: Word) -> Word {
    let func = FuncId(link as u32);
    let arg = |at| {
        if at < REGISTER_ARGS { [a0, a1, a2, a3][at] } else { cx.spill.start.get(at) }
    };
    let args: Words = (0..cx.code().source(func).params as usize).map(arg).collect();
    interp::invoke(cx, func, &args, link as i64 >> 32).unwrap_or_else(|stop| {
        cx.status = stop as Word;
        0
    })
}

/// Runs a service. `buffer` holds its inputs, then room for its outputs.
pub(super) extern "C" fn serve<S: Service>(
    cx: &mut Context,
    link: Word,
    service: &S,
    buffer: Addr,
    inputs: usize,
    outputs: usize,
) {
    cx.depth = link as i64 >> 32;
    if let Err(stop) = service.serve(cx, buffer.slice(inputs), buffer.plus(inputs).slice_mut(outputs)) {
        cx.status = stop as Word;
    }
}

/// Why compiled code leaves its straight path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Trouble {
    Fault(Fault),
    OutOfFuel,
    TooDeep,
    /// A callee or a service has set the status.
    Passing,
}

/// Sets the status for `trouble` at `instr` of function `func`, and extends the stack trace.
pub(super) extern "C" fn report(cx: &mut Context, func: Word, instr: &Instr, trouble: &Trouble) {
    cx.status = match *trouble {
        Trouble::Fault(fault) => cx.fault(fault) as Word,
        Trouble::OutOfFuel => cx.out_of_fuel() as Word,
        // The call never began, so the trace starts at its caller.
        Trouble::TooDeep => return cx.status = cx.too_deep() as Word,
        Trouble::Passing => cx.status,
    };
    cx.exceptions.pass(FuncId(func as u32), &instr.site);
}

/// Frees its code when it is dropped, which a `JITModule` does not.
pub(super) struct OwnedModule(Option<JITModule>);

impl OwnedModule {
    pub fn new(module: JITModule) -> OwnedModule {
        OwnedModule(Some(module))
    }

    pub fn get(&mut self) -> &mut JITModule {
        self.0.as_mut().expect("the module stays until it is dropped")
    }
}

impl Drop for OwnedModule {
    fn drop(&mut self) {
        if let Some(module) = self.0.take() {
            // SAFETY: every context holds the `Code` that owns this module, so none of it can still run.
            unsafe { module.free_memory() }
        }
    }
}
