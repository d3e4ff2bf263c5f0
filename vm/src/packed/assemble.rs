//! A small builder for the bytecode that a packed machine generates.

use crate::bytecode::{BlockId, Function, Instr, Kind, Op, Reg};
use crate::heap::Addr;
use crate::scalar::{BinOp, Cmp, Scalar, Word};
use crate::span::Span;

pub(super) struct Assembler {
    pub function: Function,
    pub current: BlockId,
}

impl Assembler {
    pub fn new(name: &str, params: u32, results: u32) -> Assembler {
        let mut function =
            Function { name: name.into(), params, results, registers: params, ..Function::default() };
        Assembler { current: function.push_block(Vec::new(), None), function }
    }

    pub fn params(&self) -> Vec<Reg> {
        (0..self.function.params).map(Reg).collect()
    }

    pub fn regs(&mut self, count: u32) -> Vec<Reg> {
        (0..count).map(|_| self.function.new_reg()).collect()
    }

    pub fn block(&mut self) -> BlockId {
        self.function.push_block(Vec::new(), None)
    }

    /// Gives the instruction's place, for `splice`.
    pub fn push(&mut self, op: Op) -> (BlockId, usize) {
        let instrs = &mut self.function.blocks[self.current.index()].instrs;
        instrs.push(Instr::new(op, Span::default()));
        (self.current, instrs.len() - 1)
    }

    pub fn value(&mut self, op: impl FnOnce(Reg) -> Op) -> Reg {
        let dst = self.function.new_reg();
        self.push(op(dst));
        dst
    }

    pub fn constant(&mut self, value: Word) -> Reg {
        self.value(|dst| Op::Const { dst, value })
    }

    pub fn fixed(&mut self, (kind, value): (Kind, Word)) -> Reg {
        self.value(|dst| Op::fixed(dst, kind, value))
    }

    pub fn binary(&mut self, op: BinOp, a: Reg, b: Reg) -> Reg {
        self.value(|dst| Op::Binary { op, ty: Scalar::U64, dst, a, b })
    }

    pub fn binary_with(&mut self, op: BinOp, a: Reg, value: Word) -> Reg {
        let b = self.constant(value);
        self.binary(op, a, b)
    }

    pub fn load_static(&mut self, slot: u32) -> Reg {
        self.value(|dst| Op::LoadStatic { dst, slot })
    }

    pub fn copy_static(&mut self, slot: u32, from: u32) {
        let src = self.load_static(from);
        self.push(Op::StoreStatic { slot, src });
    }

    pub fn load(&mut self, base: Reg, offset: u32) -> Reg {
        self.value(|dst| Op::Load { dst, base, offset })
    }

    /// The address of the word that `op` loads or stores. It faults where `op` would.
    pub fn address_of(&mut self, op: &Op) -> Option<Reg> {
        Some(match *op {
            Op::LoadStatic { slot, .. } | Op::StoreStatic { slot, .. } => {
                self.value(|dst| Op::StaticAddr { dst, slot, words: 1 })
            }
            Op::Load { base, offset, .. } => {
                self.value(|dst| Op::FieldAddr { dst, base, offset, words: 1, owner: None })
            }
            Op::Store { base, offset, owner, .. } => {
                self.value(|dst| Op::FieldAddr { dst, base, offset, words: 1, owner })
            }
            Op::LoadElem { array, index, offset, ty, .. }
            | Op::StoreElem { array, index, offset, ty, .. } => {
                let element = self.value(|dst| Op::ElemAddr { dst, array, index, ty });
                self.binary_with(BinOp::Add, element, Word::from(offset) * 8)
            }
            _ => return None,
        })
    }

    /// Runs `body` on the words of each of so many rows. The table must outlive the function.
    pub fn each_row(&mut self, table: &[Word], rows: usize, body: impl FnOnce(&mut Assembler, Vec<Reg>)) {
        if rows == 1 {
            let words = table.iter().map(|&word| self.fixed((Kind::Unknown, word))).collect();
            return body(self, words);
        }
        let (first, stride) = (Addr::of(table.as_ptr()), table.len() / rows);
        let (row, top, done) = (self.fixed((Kind::Address, first.0)), self.block(), self.block());
        self.push(Op::Jump { target: top });
        self.current = top;
        let words = (0..stride as u32).map(|offset| self.load(row, offset)).collect();
        body(self, words);
        let (bytes, end) = (self.constant(stride as Word * 8), self.constant(first.plus(table.len()).0));
        self.push(Op::Binary { op: BinOp::Add, ty: Scalar::U64, dst: row, a: row, b: bytes });
        self.push(Op::Branch { cmp: Cmp::Ne, a: row, b: end, then: top, otherwise: done });
        self.current = done;
    }

    /// Goes on in a new block where the comparison holds, and at `otherwise` where it does not.
    pub fn require(&mut self, cmp: Cmp, a: Reg, b: Reg, otherwise: BlockId) {
        let then = self.block();
        self.push(Op::Branch { cmp, a, b, then, otherwise });
        self.current = then;
    }

    /// For a reference that is not null. The flag is the sign of its header.
    pub fn require_interned(&mut self, value: Reg, otherwise: BlockId) {
        let header = self.load(value, 0);
        self.require_with(Cmp::Lt, header, 0, otherwise);
    }

    pub fn require_with(&mut self, cmp: Cmp, a: Reg, value: Word, otherwise: BlockId) {
        let b = self.constant(value);
        self.require(cmp, a, b, otherwise);
    }
}
