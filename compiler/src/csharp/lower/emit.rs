//! Registers, blocks and instructions of the function being written.

use mvm_vm::{Block, BlockId, Cmp, Function, Instr, Op, Reg, Word};

use super::Lowering;
use crate::csharp::symbols::Ty;

/// How many blocks a function may have. Only `finally` inside `finally`, many times over, comes near.
const MOST_BLOCKS: usize = 2_000_000;

/// The consecutive registers that hold a value.
#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    pub first: u32,
    pub words: u32,
}

impl Value {
    /// The register of a value of one word.
    pub fn reg(self) -> Reg {
        Reg(self.first)
    }

    pub fn regs(self) -> impl Iterator<Item = Reg> {
        (self.first..self.first + self.words).map(Reg)
    }

    /// All but the first word: the value inside a `T?`.
    pub fn tail(self) -> Value {
        Value { first: self.first + 1, words: self.words.saturating_sub(1) }
    }
}

impl From<Reg> for Value {
    fn from(reg: Reg) -> Value {
        Value { first: reg.0, words: 1 }
    }
}

impl Lowering<'_, '_> {
    /// Drops the blocks that nothing leads to, and ends those that only invalid C# can run off.
    pub(super) fn end(mut self) -> Function {
        let mut count = 0;
        let mut number = |&is_reached: &bool| {
            count += u32::from(is_reached);
            BlockId(count - 1)
        };
        let numbers: Vec<BlockId> = self.is_reached.iter().map(&mut number).collect();
        let mut is_reached = self.is_reached.iter();
        self.function.blocks.retain(|_| is_reached.next() == Some(&true));
        for block in &mut self.function.blocks {
            block.handler = block.handler.map(|handler| numbers[handler.index()]);
            match block.instrs.last_mut().filter(|last| last.op.is_terminator()) {
                Some(last) => last.op.each_target_mut(|target| *target = numbers[target.index()]),
                None => {
                    let message = self
                        .linker
                        .string("the end of a method was reached without a result".encode_utf16().collect());
                    block.instrs.push(Instr::new(Op::Trap { message }, self.span));
                }
            }
            block.instrs.shrink_to_fit();
        }
        self.function.blocks.shrink_to_fit();
        self.function
    }

    pub(super) fn registers(&mut self, words: u32) -> Value {
        self.function.registers += words;
        Value { first: self.function.registers - words, words }
    }

    pub(super) fn registers_for(&mut self, ty: Ty) -> Value {
        let words = self.linker.words(ty);
        self.registers(words)
    }

    /// All parameters are taken before any other register.
    pub(super) fn parameter(&mut self, words: u32) -> Value {
        self.function.params += words;
        if self.function.params > u16::MAX.into() {
            self.linker.refuse("this method has too many parameters, or too large ones");
        }
        self.registers(words)
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        self.is_reached.push(false);
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    /// Goes on in `block`, from here too if control can be here.
    pub(super) fn enter(&mut self, block: BlockId) {
        self.jump(block);
        self.function.blocks[block.index()].handler = self.handler;
        if self.function.blocks.len() < MOST_BLOCKS {
            self.current = self.is_reached[block.index()].then_some(block);
        } else {
            self.linker.refuse("this method is too large");
        }
    }

    pub(super) fn emit(&mut self, op: Op) {
        let Some(block) = self.current else {
            return;
        };
        self.linker.link_hooks(&op);
        op.each_target(|target| self.is_reached[target.index()] = true);
        if op.is_terminator() {
            self.current = None;
        }
        self.function.blocks[block.index()].instrs.push(Instr::new(op, self.span));
    }

    /// Emits an instruction that writes a new register.
    pub(super) fn define(&mut self, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.registers(1).reg();
        self.emit(op(dst));
        dst
    }

    pub(super) fn number(&mut self, value: Word) -> Reg {
        self.define(|dst| Op::Const { dst, value })
    }

    pub(super) fn zeros(&mut self, words: u32) -> Value {
        let value = self.registers(words);
        for dst in value.regs() {
            self.emit(Op::Const { dst, value: 0 });
        }
        value
    }

    pub(super) fn copy(&mut self, to: Value, from: Value) {
        for (dst, src) in to.regs().zip(from.regs()) {
            self.emit(Op::Move { dst, src });
        }
    }

    /// The values side by side.
    pub(super) fn concatenated(&mut self, parts: &[Value]) -> Value {
        let whole = self.registers(parts.iter().map(|part| part.words).sum());
        for (dst, src) in whole.regs().zip(parts.iter().flat_map(|part| part.regs())) {
            self.emit(Op::Move { dst, src });
        }
        whole
    }

    pub(super) fn jump(&mut self, target: BlockId) {
        self.emit(Op::Jump { target });
    }

    pub(super) fn branch_unless_zero(&mut self, a: Reg, then: BlockId, otherwise: BlockId) {
        let b = self.number(0);
        self.emit(Op::Branch { cmp: Cmp::Ne, a, b, then, otherwise });
    }

    /// Emits code that runs only if `flag` is not zero.
    pub(super) fn unless_zero(&mut self, flag: Reg, emit: impl FnOnce(&mut Self)) {
        let (then, done) = (self.new_block(), self.new_block());
        self.branch_unless_zero(flag, then, done);
        self.enter(then);
        emit(self);
        self.enter(done);
    }

    pub(super) fn give(&mut self, value: Value) {
        self.emit(Op::Return { values: value.regs().collect() });
    }

    pub(super) fn trap(&mut self, message: &str) {
        let message = self.linker.string(message.encode_utf16().collect());
        self.emit(Op::Trap { message });
    }
}
