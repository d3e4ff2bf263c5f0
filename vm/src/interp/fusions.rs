//! Runs of instructions that one handler does at once.

use super::lower::Lowering;
use super::{Handler, handlers};
use crate::bytecode::{Instr, Op};
use crate::heap::Addr;
use crate::scalar::{BinOp, Scalar, Word};

impl<'a> Lowering<'a> {
    pub(super) fn instrs(&mut self, mut instrs: &[&'a Instr]) {
        while let [first, ..] = instrs {
            let fused = if self.open { None } else { self.fuse(instrs) };
            if fused.is_none() {
                self.instr(first);
            }
            instrs = &instrs[fused.unwrap_or(1)..];
        }
    }

    /// Gives the number of instructions that it has lowered.
    fn fuse(&mut self, instrs: &[&'a Instr]) -> Option<usize> {
        self.fuse_static(instrs).or_else(|| self.fuse_field(instrs))
    }

    /// Generated steps restore statics, and move a cursor that is one.
    fn fuse_static(&mut self, instrs: &[&'a Instr]) -> Option<usize> {
        let Op::LoadStatic { dst: loaded, slot: from } = instrs[0].op else { return None };
        self.usage.is_temporary(loaded).then_some(())?;
        match instrs.get(1)?.op {
            Op::StoreStatic { slot, src } if src == loaded => {
                self.emit(handlers::copy_static, [from, slot, 0, 0], 0);
                Some(2)
            }
            Op::Binary { op: BinOp::Add, ty: Scalar::U64, dst, a, b } if b == loaded => {
                let Op::StoreStatic { slot, src } = instrs.get(2)?.op else { return None };
                (src == dst && self.usage.is_temporary(dst)).then_some(())?;
                let operands = [from, slot, self.reg(a), 0];
                self.emit(handlers::add_static, operands, 0);
                Some(3)
            }
            _ => None,
        }
    }

    fn fuse_field(&mut self, instrs: &[&'a Instr]) -> Option<usize> {
        let (&Op::Load { dst: loaded, base, offset: field }, second) = (&instrs[0].op, &instrs.get(1)?.op)
        else {
            return None;
        };
        self.usage.is_temporary(loaded).then_some(())?;
        self.origin.instr = Addr::of(instrs[1]);
        let (run, value, index, offset, ty): (Handler, _, _, _, _) = match *second {
            Op::LoadElem { dst, array, index, offset, ty } if array == loaded => {
                (handlers::load_held_element, dst.0, index, offset, ty)
            }
            Op::StoreElem { array, index, offset, src, ty } if array == loaded => {
                (handlers::store_held_element, self.reg(src), index, offset, ty)
            }
            Op::Binary { op: op @ (BinOp::Add | BinOp::Sub), ty: Scalar::I32, dst, a, b } if a == loaded => {
                let (step, store) = (self.usage.constant(b)?, &instrs.get(2)?.op);
                matches!(*store, Op::Store { base: to, offset, src, .. } if (to, offset, src) == (base, field, dst) && dst != base).then_some(())?;
                let operands = [dst.0, self.reg(base), field, 0];
                self.emit(
                    handlers::add_to_field,
                    operands,
                    if op == BinOp::Add { step } else { step.wrapping_neg() },
                );
                return Some(3);
            }
            _ => return None,
        };
        let operands = self.element(value, base, index, offset, ty);
        self.emit(run, operands, Word::from(field));
        Some(2)
    }
}
