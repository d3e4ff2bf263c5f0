//! The interpreter: bytecode lowered to a row of handlers, each of which passes control to the next.

mod branches;
mod calls;
mod fusions;
mod handlers;
mod lower;
mod open;

pub(crate) use calls::invoke;

use crate::bytecode::{BlockId, Function, Instr};
use crate::context::Context;
use crate::heap::Addr;
use crate::program::FuncId;
use crate::scalar::Word;

/// Calls and back edges between two samples, at which fuel is counted and hot code is found.
pub(crate) const SAMPLE_TICKS: i64 = 1000;

/// The words below a frame's registers, by their distance from the first register.
const CALLER: usize = 1;
const FUNCTION: usize = 2;
const DEPTH: usize = 3;
const FRAME_HEADER: usize = 3;

/// Runs the instruction at the cursor, and perhaps more, and tells where to go on.
type Handler = fn(Cursor, &mut Context) -> Cursor;

/// A lowered instruction. Each handler says what the operands mean.
#[derive(Clone, Copy)]
struct Inst {
    run: Handler,
    a: u32,
    b: u32,
    c: u32,
    d: u32,
    wide: Word,
}

/// A function that is ready to interpret.
pub(crate) struct Threaded {
    func: FuncId,
    insts: Vec<Inst>,
    /// For each of `insts`.
    origins: Vec<Origin>,
    /// For each block, its first instruction.
    starts: Vec<u32>,
    /// Its registers, and room for the header and arguments of a callee.
    frame_words: usize,
    /// What instructions point to, where nothing else owns it.
    _tables: Vec<Vec<Word>>,
    _function: Option<Function>,
}

#[derive(Clone, Copy)]
struct Origin {
    instr: Addr,
    block: BlockId,
    handler: Option<BlockId>,
}

/// The running instruction and its frame. It travels in two machine registers.
#[derive(Clone, Copy)]
struct Cursor {
    ip: Addr,
    fp: Addr,
}

const INST_BYTES: Word = size_of::<Inst>() as Word;

impl Origin {
    fn instr<'a>(self) -> &'a Instr {
        self.instr.target()
    }
}

impl Cursor {
    #[inline(always)]
    fn inst<'a>(self) -> &'a Inst {
        self.ip.target()
    }

    #[inline(always)]
    fn get(self, reg: u32) -> Word {
        self.fp.get(reg as usize)
    }

    #[inline(always)]
    fn set(self, reg: u32, word: Word) {
        self.fp.set(reg as usize, word);
    }

    #[inline(always)]
    fn header(self, word: usize) -> Word {
        self.fp.minus(word).get(0)
    }

    fn function<'a>(self) -> &'a Threaded {
        Addr(self.header(FUNCTION)).target()
    }

    fn origin(self) -> Origin {
        let function = self.function();
        function.origins[((self.ip.0 - Addr::of(function.insts.as_ptr()).0) / INST_BYTES) as usize]
    }

    fn at_block(self, block: BlockId) -> Cursor {
        let function = self.function();
        Cursor { ip: Addr::of(&function.insts[function.starts[block.index()] as usize]), ..self }
    }

    /// Moves by a signed number of bytes.
    #[inline(always)]
    fn moved(self, bytes: u32) -> Cursor {
        Cursor { ip: Addr(self.ip.0.wrapping_add(bytes as i32 as Word)), ..self }
    }

    /// Runs the instruction here. Stable Rust promises no tail calls, so where the optimiser would
    /// not make one, control returns to the loop in `invoke`, as it also does at every sample.
    #[inline(always)]
    fn run(self, cx: &mut Context) -> Cursor {
        if cfg!(tail_calls) { (self.inst().run)(self, cx) } else { self }
    }

    #[inline(always)]
    fn next(self, cx: &mut Context) -> Cursor {
        self.moved(INST_BYTES as u32).run(cx)
    }

    /// Writes register `a` and goes on.
    #[inline(always)]
    fn give(self, cx: &mut Context, word: Word) -> Cursor {
        self.set(self.inst().a, word);
        self.next(cx)
    }

    /// Like `run`, for a call or a back edge.
    #[inline(always)]
    fn tick(self, cx: &mut Context) -> Cursor {
        cx.ticks -= 1;
        if cx.ticks < 0 { calls::sample(self, cx) } else { self.run(cx) }
    }
}
