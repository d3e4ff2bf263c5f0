//! Lowers the end of a block. It spares dispatches by fusing a branch with the load or the
//! increment before it, and by testing a loop's condition at its bottom.

use super::Handler;
use super::handlers::{self, Sides};
use super::lower::Lowering;
use crate::bytecode::{BlockId, Instr, Op, Reg};
use crate::heap::{Addr, LENGTH};
use crate::scalar::{BinOp, Cmp, Scalar, Word};

/// A table may have this many entries for each key.
const SPARSEST_TABLE: u64 = 4;

const LONGEST_COPIED_BLOCK: usize = 4;

/// A comparison as a branch handler takes it.
struct Test<'a> {
    cmp: Cmp,
    sides: Sides,
    operands: [Reg; 2],
    offset: u32,
    immediate: Word,
    then: BlockId,
    otherwise: BlockId,
    /// The instruction to blame for a fault.
    origin: &'a Instr,
}

impl<'a> Lowering<'a> {
    pub(super) fn block(&mut self, id: BlockId) {
        let block = &self.function.blocks[id.index()];
        (self.origin.block, self.origin.handler) = (id, block.handler);
        let Some((last, body)) = block.instrs.split_last() else {
            return;
        };
        let mut body: Vec<&Instr> = body.iter().filter(|instr| !self.is_constant(instr)).collect();
        let test = match last.op {
            Op::Jump { target } => self.loop_test(target),
            _ => self.test(last, &mut body),
        };
        let step = test.as_ref().and_then(|test| self.step(test, body.last()?));
        self.instrs(&body[..body.len() - usize::from(step.is_some())]);
        self.origin.instr = Addr::of(last);
        if let (true, Op::Branch { a, .. }) = (self.open, &last.op) {
            self.emit(super::handlers::resolve, [a.0, 0, 0, 0], 0);
        }
        match (test, &last.op) {
            (Some(test), _) => self.branch(test, step),
            (None, &Op::Jump { target }) if self.is_short_tail(target) => self.block(target),
            (None, &Op::Jump { target }) => self.jump(target),
            (None, Op::Switch { src, keys, targets, otherwise }) => {
                self.switch(*src, keys, targets, *otherwise)
            }
            (None, &Op::Patch { successor, number, slot, then, otherwise }) => {
                let ((immediate, number, value), successor) = (self.operand(number), self.reg(successor));
                let run: Handler = if immediate { handlers::patch::<true> } else { handlers::patch::<false> };
                self.jumps.push((self.insts.len(), otherwise));
                self.emit(run, [successor, number, slot, 0], value);
                self.jump(then);
            }
            (None, op) => {
                self.instr(last);
                if let Op::Attempt { then, .. } = *op {
                    self.jump(then);
                }
            }
        }
    }

    fn is_constant(&self, instr: &Instr) -> bool {
        instr.op.constant().is_some_and(|(dst, _)| self.usage.constant(dst).is_some())
    }

    /// Whether a copy of `target` is better than a jump to it: it is short, and returns or closes a loop.
    fn is_short_tail(&self, target: BlockId) -> bool {
        let block = &self.function.blocks[target.index()];
        let ends = matches!(block.terminator(), Op::Return { .. })
            || block.successors().iter().any(|&next| next <= target);
        let is_short =
            block.instrs.iter().filter(|instr| !self.is_constant(instr)).nth(LONGEST_COPIED_BLOCK).is_none();
        ends && is_short && !self.is_back(target) && self.following != Some(target) && block.handler.is_none()
    }

    /// Every loop has an edge to a block that comes no later, so those edges count fuel.
    fn is_back(&self, target: BlockId) -> bool {
        target <= self.origin.block
    }

    /// The test of a loop's header, if that is all it holds and the loop's body goes on after it.
    fn loop_test(&self, header: BlockId) -> Option<Test<'a>> {
        let block = &self.function.blocks[header.index()];
        let (last, body) =
            block.instrs.split_last().filter(|_| self.is_back(header) && block.instrs.len() < 6)?;
        let mut body = body.iter().filter(|instr| !self.is_constant(instr)).collect();
        let test = self.test(last, &mut body)?;
        (body.is_empty() && block.handler == self.origin.handler).then_some(test)
    }

    /// Takes the load that only `branch` uses off the end of `body`.
    fn test(&self, branch: &'a Instr, body: &mut Vec<&'a Instr>) -> Option<Test<'a>> {
        let Op::Branch { mut cmp, mut a, mut b, mut then, mut otherwise } = branch.op else {
            return None;
        };
        if let (Some(_), Some(opposite)) = (self.usage.constant(a), cmp.opposite()) {
            // `k < x` is `!(x <= k)`, and `k == x` is `!(x != k)`.
            (cmp, a, b, then, otherwise) = (opposite, b, a, otherwise, then);
        }
        let constant = self.usage.constant(b);
        let sides = if constant.is_some() { Sides::Immediate } else { Sides::Registers };
        let plain = Test {
            cmp,
            sides,
            operands: [a, b],
            offset: 0,
            immediate: constant.unwrap_or(0),
            then,
            otherwise,
            origin: branch,
        };
        let Some(&load) = body.last() else {
            return Some(plain);
        };
        let loaded = if constant.is_some() { a } else { b };
        let (sides, operands, offset) = match (constant, &load.op) {
            _ if load.op.outputs()[..] != [loaded] || !self.usage.is_temporary(loaded) || self.open => {
                return Some(plain);
            }
            (Some(_), &Op::Load { base, offset, .. }) => (Sides::FieldImmediate, [base, base], offset),
            (Some(_), &Op::Length { array, .. }) => (Sides::FieldImmediate, [array, array], LENGTH as u32),
            (Some(_), &Op::LoadStatic { slot, .. }) => (Sides::StaticImmediate, [a, a], slot),
            (Some(_), &Op::LoadElem { array, index, ty, .. }) if self.code.image.stride(ty) == 1 => {
                (Sides::ElementImmediate, [array, index], 0)
            }
            (None, &Op::Load { base, offset, .. }) => (Sides::RegisterField, [a, base], offset),
            (None, &Op::Length { array, .. }) => (Sides::RegisterField, [a, array], LENGTH as u32),
            _ => return Some(plain),
        };
        body.pop();
        Some(Test { sides, operands, offset, origin: load, ..plain })
    }

    /// The handler and the `wide` operand that do `increment` and `test` at once.
    fn step(&self, test: &Test<'_>, increment: &Instr) -> Option<(Handler, Word)> {
        let Op::Binary { op: BinOp::Add, ty: Scalar::I32, dst, a, b } = increment.op else {
            return None;
        };
        let bound = i32::try_from(test.immediate as i64).ok()?;
        if self.open || dst != a || dst != test.operands[0] || test.cmp != Cmp::Lt || !self.is_back(test.then)
        {
            return None;
        }
        let step = self.usage.constant(b);
        let wide = Word::from(bound as u32) << 32 | Word::from(step.map_or(b.0, |step| step as u32));
        Some((handlers::count(test.sides, step.is_none())?, wide))
    }

    fn branch(&mut self, test: Test<'a>, step: Option<(Handler, Word)>) {
        let Test { cmp, sides, operands: [a, b], offset, immediate, then, otherwise, origin } = test;
        self.origin.instr = Addr::of(origin);
        let when = step.is_some()
            || self.is_back(then)
            || (self.following != Some(then) && !self.is_back(otherwise));
        let (taken, rest) = if when { (then, otherwise) } else { (otherwise, then) };
        let a = self.reg(a);
        let b = if sides == Sides::Immediate { 0 } else { self.reg(b) };
        let plain = || handlers::branch(cmp, sides, when, self.is_back(taken)).map(|run| (run, immediate));
        let (run, wide) = step.or_else(plain).expect("every comparison has a handler");
        self.jumps.push((self.insts.len(), taken));
        self.emit(run, [a, b, offset, 0], wide);
        self.jump(rest);
    }

    fn jump(&mut self, target: BlockId) {
        let back = self.is_back(target);
        if back || self.following != Some(target) {
            self.jumps.push((self.insts.len(), target));
            self.emit(if back { handlers::jump::<true> } else { handlers::jump::<false> }, [0; 4], 0);
        }
    }

    fn switch(&mut self, src: Reg, keys: &[Word], targets: &[BlockId], otherwise: BlockId) {
        let lowest = keys.iter().map(|&key| key as i64).min().unwrap_or(0) as Word;
        let last_case = keys.iter().map(|key| key.wrapping_sub(lowest)).max().unwrap_or(0);
        let forward = !targets.iter().chain([&otherwise]).any(|&target| self.is_back(target));
        if forward && keys.len() > 2 && last_case < keys.len() as u64 * SPARSEST_TABLE {
            let mut table = vec![otherwise; last_case as usize + 1];
            keys.iter()
                .zip(targets)
                .for_each(|(key, &target)| table[key.wrapping_sub(lowest) as usize] = target);
            let operands = [self.reg(src), table.len() as u32, 0, 0];
            self.switches.push((self.insts.len(), lowest, table));
            self.emit(handlers::switch, operands, 0);
        } else {
            let src = self.reg(src);
            for (&key, &target) in keys.iter().zip(targets) {
                let run = handlers::branch(Cmp::Eq, Sides::Immediate, true, self.is_back(target));
                self.jumps.push((self.insts.len(), target));
                self.emit(run.expect("every comparison has a handler"), [src, 0, 0, 0], key);
            }
        }
        self.jump(otherwise);
    }
}
