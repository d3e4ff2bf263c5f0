//! Chooses a handler for each instruction, and lays the blocks out in a row.

use super::calls::{self, call_operand};
use super::{FRAME_HEADER, Handler, INST_BYTES, Inst, Origin, Threaded, handlers};
use crate::bytecode::{Block, BlockId, Function, Instr, Op, Reg, Role};
use crate::code::Code;
use crate::heap::{Addr, LENGTH};
use crate::natives::Native;
use crate::open;
use crate::optimize::Usage;
use crate::program::{FuncId, TypeId};
use crate::scalar::{BinOp, Scalar, Word};
use crate::services::plain_native;

pub(super) struct Lowering<'a> {
    pub code: &'a Code,
    pub function: &'a Function,
    pub usage: Usage,
    pub open: bool,
    pub insts: Vec<Inst>,
    pub origins: Vec<Origin>,
    pub origin: Origin,
    /// The block that is laid out next.
    pub following: Option<BlockId>,
    /// Instructions whose `d` is to become the distance to a block.
    pub jumps: Vec<(usize, BlockId)>,
    /// Switch instructions, each with its lowest key and the block for each key from there on.
    pub switches: Vec<(usize, Word, Vec<BlockId>)>,
    /// The most words that an instruction puts above the registers.
    outgoing: usize,
}

impl Threaded {
    pub(crate) fn concrete(code: &Code, func: FuncId) -> Threaded {
        Lowering::run(code, func, code.optimized(func), false)
    }

    /// The same handlers, on unoptimised bytecode whose branches never see an open value.
    pub(crate) fn open(code: &Code, func: FuncId) -> Threaded {
        let function = super::open::prepare(code.unoptimized(func));
        let threaded = Lowering::run(code, func, &function, true);
        Threaded { _function: Some(function), ..threaded }
    }
}

impl<'a> Lowering<'a> {
    fn run(code: &'a Code, func: FuncId, function: &'a Function, open: bool) -> Threaded {
        let mut lowering = Lowering {
            code,
            function,
            usage: Usage::of(function),
            open,
            insts: Vec::new(),
            origins: Vec::new(),
            origin: Origin { instr: Addr(0), block: BlockId(0), handler: None },
            following: None,
            jumps: Vec::new(),
            switches: Vec::new(),
            outgoing: 2,
        };
        let mut order: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
        let mut is_rare: Vec<_> = function.blocks.iter().map(Block::is_cold).collect();
        for block in &function.blocks {
            if let Some(&Instr { op: Op::Patch { otherwise, .. }, .. }) = block.instrs.last() {
                is_rare[otherwise.index()] = true;
            }
        }
        order[1..].sort_by_key(|block| is_rare[block.index()]);
        let mut starts = vec![0; order.len()];
        for (at, &block) in order.iter().enumerate() {
            starts[block.index()] = lowering.insts.len() as u32;
            lowering.following = order.get(at + 1).copied();
            lowering.block(block);
        }
        let distance = |from: usize, to: BlockId| {
            starts[to.index()].wrapping_sub(from as u32).wrapping_mul(INST_BYTES as u32)
        };
        for &(at, target) in &lowering.jumps {
            lowering.insts[at].d = distance(at, target);
        }
        let mut tables = Vec::new();
        for (at, lowest, targets) in &lowering.switches {
            let table: Vec<Word> =
                [*lowest].into_iter().chain(targets.iter().map(|&to| distance(*at, to).into())).collect();
            lowering.insts[*at].wide = Addr::of(table.as_ptr()).0;
            tables.push(table);
        }
        let frame_words = lowering.above() as usize + lowering.outgoing;
        Threaded {
            func,
            insts: lowering.insts,
            origins: lowering.origins,
            starts,
            frame_words,
            _tables: tables,
            _function: None,
        }
    }

    /// A register that takes results which nobody wants.
    fn scratch(&self) -> u32 {
        self.function.registers
    }

    /// Where a callee's registers start.
    fn above(&self) -> u32 {
        self.scratch() + 1 + FRAME_HEADER as u32
    }

    pub fn emit(&mut self, run: Handler, [a, b, c, d]: [u32; 4], wide: Word) {
        self.insts.push(Inst { run, a, b, c, d, wide });
        self.origins.push(self.origin);
    }

    /// The register as an operand. Constants are loaded only where an instruction cannot hold them.
    pub fn reg(&mut self, reg: Reg) -> u32 {
        if let Some(value) = self.usage.constant(reg) {
            self.emit(handlers::constant, [reg.0, 0, 0, 0], value);
        }
        reg.0
    }

    /// The register as an operand, or else its constant value.
    pub fn operand(&mut self, reg: Reg) -> (bool, u32, Word) {
        self.usage.constant(reg).map_or((false, reg.0, 0), |value| (true, 0, value))
    }

    fn copy(&mut self, to: u32, from: Reg) {
        match self.usage.constant(from) {
            Some(value) => self.emit(handlers::constant, [to, 0, 0, 0], value),
            None => self.emit(handlers::copy, [to, from.0, 0, 0], 0),
        }
    }

    pub fn instr(&mut self, instr: &'a Instr) {
        self.origin.instr = Addr::of(instr);
        let inspects_open_values = open::computes(&instr.op);
        if self.open && !inspects_open_values {
            instr.op.each_reg(|reg, role| {
                if role == Role::Read && self.usage.constant(*reg).is_none() {
                    self.emit(handlers::resolve, [reg.0, 0, 0, 0], 0);
                }
            });
        }
        if (self.open && inspects_open_values) || self.inline(&instr.op).is_none() {
            self.service(&instr.op);
        }
    }

    /// Lowers an instruction that has a handler of its own.
    fn inline(&mut self, op: &Op) -> Option<()> {
        let image = &self.code.image;
        let (run, operands, wide): (Handler, _, _) = match *op {
            Op::Const { dst, .. } | Op::Pointer { dst, .. } if self.usage.constant(dst).is_some() => {
                return Some(());
            }
            Op::Const { dst, value } | Op::Pointer { dst, value, .. } => {
                (handlers::constant, [dst.0, 0, 0, 0], value)
            }
            Op::Literal { dst, string } => {
                (handlers::constant, [dst.0, 0, 0, 0], image.literal(string)?.word())
            }
            Op::Move { dst, src } => {
                self.copy(dst.0, src);
                return Some(());
            }
            Op::Binary { op, ty, dst, a, b } => return self.binary(op, ty, dst, a, b),
            Op::Convert { from, to, checked: false, dst, src } if !from.is_float() => {
                (handlers::wrap(to)?, [dst.0, self.reg(src), 0, 0], 0)
            }
            Op::Compare { cmp, dst, a, b } => {
                let (immediate, b, value) = self.operand(b);
                (handlers::compare(cmp, immediate)?, [dst.0, self.reg(a), b, 0], value)
            }
            Op::ContentEqual { dst, a, b } => {
                (handlers::content_equal, [dst.0, self.reg(a), self.reg(b), 0], 0)
            }
            Op::LoadStatic { dst, slot } => (handlers::load_static, [dst.0, slot, 0, 0], 0),
            Op::StoreStatic { slot, src } => {
                let (immediate, src, value) = self.operand(src);
                let run: Handler =
                    if immediate { handlers::store_static::<true> } else { handlers::store_static::<false> };
                (run, [src, slot, 0, 0], value)
            }
            Op::StaticAddr { dst, slot, .. } | Op::Pinned { dst, slot, .. } => {
                (handlers::static_addr, [dst.0, slot, 0, 0], 0)
            }
            Op::RegAddr { dst, first, .. } => (handlers::reg_addr, [dst.0, first.0, 0, 0], 0),
            Op::New { dst, ty } => {
                let words = image.layout(ty).words(0);
                if words <= handlers::SMALL_OBJECT_WORDS {
                    self.emit(handlers::new_object, [dst.0, words as u32, ty.0, 0], 0);
                    self.emit(calls::service::<Op>, [0, 0, dst.0, 1], Addr::of(op).0);
                    return Some(());
                }
                return None;
            }
            Op::Load { dst, base, offset } => (handlers::load, [dst.0, self.reg(base), offset, 0], 0),
            Op::Length { dst, array } => (handlers::load, [dst.0, self.reg(array), LENGTH as u32, 0], 0),
            Op::Store { base, offset, src, .. } => {
                let (immediate, src, value) = self.operand(src);
                let run: Handler = if immediate { handlers::store::<true> } else { handlers::store::<false> };
                (run, [src, self.reg(base), offset, 0], value)
            }
            Op::FieldAddr { dst, base, offset, .. } => {
                (handlers::field_addr, [dst.0, self.reg(base), offset, 0], 0)
            }
            Op::CheckNull { object } => (handlers::field_addr, [self.scratch(), self.reg(object), 0, 0], 0),
            Op::CheckMutable { object } => (handlers::check_mutable, [0, self.reg(object), 0, 0], 0),
            Op::TypeOf { dst, object } => (handlers::type_of, [dst.0, self.reg(object), 0, 0], 0),
            Op::IsInstance { dst, object, ty } => (
                handlers::is_instance,
                [dst.0, self.reg(object), 0, 0],
                Addr::of(image.instance_table(ty).as_ptr()).0,
            ),
            Op::LoadElem { dst, array, index, offset, ty } => {
                let run: Handler = if image.stride(ty) == 1 {
                    handlers::load_element::<true>
                } else {
                    handlers::load_element::<false>
                };
                (run, self.element(dst.0, array, index, offset, ty), 0)
            }
            Op::StoreElem { array, index, offset, src, ty } => {
                let (immediate, src, value) = self.operand(src);
                let run: Handler = match (image.stride(ty) == 1, immediate) {
                    (true, true) => handlers::store_element::<true, true>,
                    (true, false) => handlers::store_element::<true, false>,
                    (false, true) => handlers::store_element::<false, true>,
                    (false, false) => handlers::store_element::<false, false>,
                };
                (run, self.element(src, array, index, offset, ty), value)
            }
            Op::ElemAddr { dst, array, index, ty } => {
                (handlers::element_addr, self.element(dst.0, array, index, 0, ty), 0)
            }
            Op::CharAt { dst, string, index } => {
                (handlers::char_at, [dst.0, self.reg(string), self.reg(index), 0], 0)
            }
            Op::Call { func, ref args, ref results } | Op::Attempt { func, ref args, ref results, .. } => {
                self.call(calls::call, Addr::of(&self.code.forms[func.index()]), args, results);
                return Some(());
            }
            Op::CallVirtual { selector, ref args, ref results } => {
                self.call(calls::call_virtual, image.dispatch_table(selector)?, args, results);
                return Some(());
            }
            Op::Return { ref values } => {
                for (at, &value) in values.iter().enumerate().skip(1) {
                    let operands = [self.reg(value), at as u32, 0, 0];
                    self.emit(handlers::store_spill, operands, 0);
                }
                (calls::give_back, [values.first().map_or(0, |&value| self.reg(value)), 0, 0, 0], 0)
            }
            Op::Disable => (handlers::disable, [0; 4], 0),
            Op::Resume => (handlers::resume, [0; 4], 0),
            _ => return None,
        };
        self.emit(run, operands, wide);
        Some(())
    }

    fn binary(&mut self, op: BinOp, ty: Scalar, dst: Reg, a: Reg, b: Reg) -> Option<()> {
        let commutes =
            !ty.is_float() && matches!(op, BinOp::Add | BinOp::Mul | BinOp::And | BinOp::Or | BinOp::Xor);
        let (a, b) = if commutes && self.usage.constant(a).is_some() { (b, a) } else { (a, b) };
        let (immediate, b, value) = self.operand(b);
        // The reciprocal of 2 does not fit a signed word.
        let by_constant = ty == Scalar::I32 && (3..=i32::MAX as Word).contains(&value);
        let (run, b, wide): (Handler, _, _) = match op {
            BinOp::Div if by_constant => {
                (handlers::divide_by_constant::<false>, value as u32, handlers::reciprocal(value as u32))
            }
            BinOp::Rem if by_constant => {
                (handlers::divide_by_constant::<true>, value as u32, handlers::reciprocal(value as u32))
            }
            _ => (handlers::binary(op, ty, immediate)?, b, value),
        };
        let operands = [dst.0, self.reg(a), b, 0];
        self.emit(run, operands, wide);
        Some(())
    }

    pub fn element(&mut self, value: u32, array: Reg, index: Reg, offset: u32, ty: TypeId) -> [u32; 4] {
        [value, self.reg(array), self.reg(index), offset << 16 | self.code.image.stride(ty)]
    }

    fn call(&mut self, run: Handler, callee: Addr, args: &[Reg], results: &[Reg]) {
        self.outgoing = self.outgoing.max(args.len());
        for (at, &arg) in args.iter().enumerate().skip(2) {
            self.copy(self.above() + at as u32, arg);
        }
        let [a, b] = [0, 1].map(|at| args.get(at).map_or(0, |&arg| self.reg(arg)));
        let result = results.first().map_or(self.scratch(), |result| result.0);
        let frame = call_operand(self.above() as usize, self.origin.instr().site.call_depth());
        self.emit(if self.open { calls::call_slowly } else { run }, [a, b, result, frame], callee.0);
        for (at, result) in results.iter().enumerate().skip(1) {
            self.emit(handlers::load_spill, [result.0, at as u32, 0, 0], 0);
        }
    }

    fn service(&mut self, op: &Op) {
        let (inputs, outputs) = (op.inputs(), op.outputs());
        self.outgoing = self.outgoing.max(inputs.len() + outputs.len());
        let first_input = if let [only] = inputs[..] {
            self.reg(only)
        } else {
            inputs.iter().enumerate().for_each(|(at, &input)| self.copy(self.above() + at as u32, input));
            self.above()
        };
        // A service may write its outputs before it has read its inputs, or before it throws.
        let direct = outputs.len() == 1 && self.usage.is_single(outputs[0]) && inputs[..] != *outputs;
        let first_output = if direct { outputs[0].0 } else { self.above() + inputs.len() as u32 };
        let (run, service): (Handler, _) = match plain_native(self.code, op).filter(|_| !self.open) {
            Some(native) => (calls::service::<Native>, Addr::of(native)),
            None => (calls::service::<Op>, Addr::of(op)),
        };
        self.emit(run, [first_input, inputs.len() as u32, first_output, outputs.len() as u32], service.0);
        for (at, output) in outputs.iter().enumerate().filter(|_| !direct) {
            self.emit(handlers::copy, [output.0, first_output + at as u32, 0, 0], 0);
        }
    }
}
