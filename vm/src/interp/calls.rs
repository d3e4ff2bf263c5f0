//! Entering and leaving frames: calls between the tiers, returns, unwinding and sampling.
//!
//! A call instruction has its first two arguments in `a` and `b`, and finds the others moved into
//! the callee's frame already. `c` takes the first result, the others being in the spill area.
//! `d` holds the distance to the callee's frame and the depth that the call takes.

use super::{CALLER, Cursor, DEPTH, FRAME_HEADER, FUNCTION, Inst, SAMPLE_TICKS, Threaded};
use crate::bytecode::Op;
use crate::code::{Entry, Forms};
use crate::context::Context;
use crate::fault::{Fault, Stop};
use crate::heap::{Addr, Obj};
use crate::image::NO_METHOD;
use crate::program::FuncId;
use crate::scalar::Word;
use crate::services::Service;

const DISTANCE_BITS: u32 = 24;
const INSTS_PER_TICK: usize = 24;

pub(super) fn call_operand(distance: usize, depth: u32) -> u32 {
    // A frame too large to describe is also too large for the stack, so the call fails cleanly.
    depth << DISTANCE_BITS | distance.min((1 << DISTANCE_BITS) - 1) as u32
}

#[inline(always)]
fn distance(call: &Inst) -> usize {
    (call.d & ((1 << DISTANCE_BITS) - 1)) as usize
}

/// The call that the host seems to have made, from a frame of one register, and what follows it.
static HOST: [Inst; 2] = [Inst { run: leave, a: 0, b: 0, c: 0, d: FRAME_HEADER as u32 + 1, wide: 0 }; 2];

fn leave(cursor: Cursor, _: &mut Context) -> Cursor {
    Cursor { ip: Addr(0), ..cursor }
}

/// Calls a function in whichever tier it is, with `depth` nested calls left. Gives its first result.
#[inline(always)]
pub(crate) fn invoke(cx: &mut Context, func: FuncId, args: &[Word], depth: i64) -> Result<Word, Stop> {
    match cx.code().entry(func, cx.open) {
        #[cfg(feature = "jit")]
        Entry::Compiled(code) => crate::jit::enter(cx, code, args, depth),
        Entry::Threaded(function) => interpret(cx, function, args, depth),
    }
}

fn interpret(cx: &mut Context, function: &Threaded, args: &[Word], depth: i64) -> Result<Word, Stop> {
    let (host, host_depth) = (cx.stack_top, cx.depth);
    let fp = host.plus(distance(&HOST[0]));
    if (Addr::of(&fp).0 as usize) < cx.native_stack_limit || !fits(cx, fp, function, depth) {
        return Err(cx.too_deep());
    }
    fp.slice_mut(args.len()).copy_from_slice(args);
    // A long function without loops would otherwise take too few samples to count as hot.
    cx.ticks -= (function.insts.len() / INSTS_PER_TICK) as i64;
    let mut cursor = push_frame(Addr::of(&HOST[0]), fp, function, depth).tick(cx);
    while cursor.ip != Addr(0) {
        cursor = (cursor.inst().run)(cursor, cx);
    }
    (cx.stack_top, cx.depth) = (host, host_depth);
    cx.take_status().map(|()| host.get(0))
}

#[inline(always)]
fn fits(cx: &Context, fp: Addr, function: &Threaded, depth: i64) -> bool {
    depth >= 0 && fp.plus(function.frame_words) <= cx.stack_end
}

#[inline(always)]
fn push_frame(call: Addr, fp: Addr, function: &Threaded, depth: i64) -> Cursor {
    fp.minus(CALLER).set(0, call.0);
    fp.minus(FUNCTION).set(0, Addr::of(function).0);
    fp.minus(DEPTH).set(0, depth as Word);
    Cursor { ip: Addr::of(function.insts.as_ptr()), fp }
}

/// The call instruction and the frame of the caller.
#[inline(always)]
fn pop_frame(cursor: Cursor) -> Cursor {
    let ip = Addr(cursor.header(CALLER));
    Cursor { ip, fp: cursor.fp.minus(distance(ip.target())) }
}

/// Completes the arguments, and gives the callee's frame and depth.
#[inline(always)]
fn pass_arguments(cursor: Cursor) -> (Addr, i64) {
    let call = cursor.inst();
    let fp = cursor.fp.plus(distance(call));
    fp.set(0, cursor.get(call.a));
    fp.set(1, cursor.get(call.b));
    (fp, cursor.header(DEPTH) as i64 - i64::from(call.d >> DISTANCE_BITS))
}

#[inline(always)]
fn call_ready(cursor: Cursor, cx: &mut Context, forms: &Forms) -> Cursor {
    let ready = Addr(forms.ready.load(std::sync::atomic::Ordering::Acquire));
    let (fp, depth) = pass_arguments(cursor);
    if ready == Addr(0) || !fits(cx, fp, ready.target(), depth) {
        return call_slowly(cursor, cx);
    }
    push_frame(cursor.ip, fp, ready.target(), depth).tick(cx)
}

/// `wide` points at the callee's forms.
pub(super) fn call(cursor: Cursor, cx: &mut Context) -> Cursor {
    call_ready(cursor, cx, Addr(cursor.inst().wide).target())
}

/// `wide` points at the selector's dispatch table.
pub(super) fn call_virtual(cursor: Cursor, cx: &mut Context) -> Cursor {
    let Some(receiver) = Obj::from_word(cursor.get(cursor.inst().a)) else {
        return fault(cursor, cx, Fault::NullReference);
    };
    match cx.code().forms.get(Addr(cursor.inst().wide).get(receiver.ty().index()) as usize) {
        Some(forms) => call_ready(cursor, cx, forms),
        None => call_slowly(cursor, cx),
    }
}

/// Any call: also the first, one into compiled code, and one in open mode.
#[inline(never)]
pub(super) fn call_slowly(cursor: Cursor, cx: &mut Context) -> Cursor {
    let call = cursor.inst();
    let func = match cursor.origin().instr().op {
        Op::Call { func, .. } | Op::Attempt { func, .. } => Ok(func),
        _ => cx.object(cursor.get(call.a)).and_then(|receiver| {
            match Addr(call.wide).get(receiver.ty().index()) {
                NO_METHOD => Err(cx.missing_method()),
                func => Ok(FuncId(func as u32)),
            }
        }),
    };
    let func = match func {
        Ok(func) => func,
        Err(stop) => return unwind(cursor, cx, stop),
    };
    let (fp, depth) = pass_arguments(cursor);
    match cx.code().entry(func, cx.open) {
        Entry::Threaded(function) if fits(cx, fp, function, depth) => {
            let callee = push_frame(cursor.ip, fp, function, depth);
            cx.ticks -= 1;
            if cx.ticks < 0 { sample(callee, cx) } else { callee }
        }
        Entry::Threaded(_) => {
            let stop = cx.too_deep();
            unwind(cursor, cx, stop)
        }
        #[cfg(feature = "jit")]
        Entry::Compiled(code) => {
            cursor.step_aside(cx);
            let args = fp.slice(cx.code().source(func).params as usize);
            let outcome = crate::jit::enter(cx, code, args, depth);
            finish(cursor, cx, outcome)
        }
    }
}

impl Cursor {
    /// Lets a callee that the interpreter does not see use the stack above this frame.
    #[inline(always)]
    fn step_aside(self, cx: &mut Context) {
        cx.stack_top = self.fp.plus(self.function().frame_words);
        cx.depth = self.header(DEPTH) as i64;
    }
}

/// Goes on after the call at the cursor.
#[cfg(feature = "jit")]
fn finish(call: Cursor, cx: &mut Context, outcome: Result<Word, Stop>) -> Cursor {
    match outcome {
        Ok(word) => {
            call.set(call.inst().c, word);
            call.moved(super::INST_BYTES as u32)
        }
        Err(stop) => unwind(call, cx, stop),
    }
}

/// Returns register `a`.
pub(super) fn give_back(cursor: Cursor, cx: &mut Context) -> Cursor {
    let caller = pop_frame(cursor);
    caller.set(caller.inst().c, cursor.get(cursor.inst().a));
    caller.next(cx)
}

/// Runs the service that `wide` points at. Its `b` inputs are in the registers
/// from `a` on, and its `d` outputs go to those from `c` on.
pub(super) fn service<S: Service>(cursor: Cursor, cx: &mut Context) -> Cursor {
    match serve::<S>(cursor, cx) {
        Ok(()) => cursor.next(cx),
        Err(stop) => unwind(cursor, cx, stop),
    }
}

/// Out of line, so that nothing on the stack stands in the way of the handler's tail call.
#[inline(never)]
fn serve<S: Service>(cursor: Cursor, cx: &mut Context) -> Result<(), Stop> {
    let inst = cursor.inst();
    cursor.step_aside(cx);
    let inputs = cursor.fp.plus(inst.a as usize).slice(inst.b as usize);
    let outputs = cursor.fp.plus(inst.c as usize).slice_mut(inst.d as usize);
    Addr(inst.wide).target::<S>().serve(cx, inputs, outputs)
}

#[cold]
#[inline(never)]
pub(super) fn fault(cursor: Cursor, cx: &mut Context, fault: Fault) -> Cursor {
    let stop = cx.fault(fault);
    unwind(cursor, cx, stop)
}

/// Leaves frames until one handles `stop`, or the host's is reached.
#[inline(never)]
pub(super) fn unwind(mut cursor: Cursor, cx: &mut Context, stop: Stop) -> Cursor {
    while cursor.ip != Addr::of(&HOST[0]) {
        let origin = cursor.origin();
        let instr = origin.instr();
        match (stop, &instr.op) {
            (Stop::Disabled, Op::Attempt { disabled, .. }) => return cursor.at_block(*disabled),
            (Stop::Disabled, _) => cx.exceptions.pass_refusal(cursor.function().func, &instr.site),
            (_, Op::Resume) => {}
            _ => cx.exceptions.pass(cursor.function().func, &instr.site),
        }
        if let (Stop::Thrown, Some(handler)) = (stop, origin.handler) {
            return cursor.at_block(handler);
        }
        cursor = pop_frame(cursor);
    }
    cx.status = stop as Word;
    leave(cursor, cx)
}

/// Pays for the ticks since the last sample. The cursor is at the start of a block.
#[cold]
#[inline(never)]
pub(super) fn sample(cursor: Cursor, cx: &mut Context) -> Cursor {
    cx.ticks = SAMPLE_TICKS;
    if let Err(stop) = cx.charge(SAMPLE_TICKS as usize) {
        return unwind(cursor, cx, stop);
    }
    if !cx.open && cx.vm().code.sample(cursor.function().func) { leave_loop(cursor, cx) } else { cursor }
}

/// Finishes a long-running call in native code.
#[cfg(feature = "jit")]
fn leave_loop(cursor: Cursor, cx: &mut Context) -> Cursor {
    let (function, code) = (cursor.function(), cx.code());
    let block =
        function.starts.iter().rposition(|&start| Addr::of(&function.insts[start as usize]) == cursor.ip);
    let block = block.filter(|&block| block != 0).map(|block| crate::BlockId(block as u32));
    match block.and_then(|block| code.jit.compile(code, function.func, Some(block))) {
        Some(native) => {
            cursor.step_aside(cx);
            let outcome = crate::jit::enter(cx, native, &[cursor.fp.0], cursor.header(DEPTH) as i64);
            finish(pop_frame(cursor), cx, outcome)
        }
        None => cursor,
    }
}

#[cfg(not(feature = "jit"))]
fn leave_loop(cursor: Cursor, _: &mut Context) -> Cursor {
    cursor
}
