//! Walks a function and builds its Cranelift form. Registers become SSA values, unless an address may point at them.

use std::mem::offset_of;

use ahash::HashMap;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self, AbiParam, InstBuilder, MemFlagsData, Signature, StackSlot, StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use cranelift_jit::JITModule;
use cranelift_module::Module;

use super::abi::{REGISTER_ARGS, Trouble};
use super::proofs::{Claim, Proofs};
use crate::bytecode::{BlockId, Function, Instr, Op, Reg};
use crate::code::Code;
use crate::context::Context;
use crate::optimize::{Liveness, Usage};
use crate::program::FuncId;
use crate::scalar::Word;

/// Where a register lives.
#[derive(Clone, Copy)]
enum Home {
    Constant(Word),
    /// It never outlives a block, so it needs no SSA construction.
    Local(Option<Value>),
    Variable(Variable),
    /// At this word of the stack slot.
    Memory(u32),
}

pub(super) struct Translator<'a> {
    pub code: &'a Code,
    pub func: FuncId,
    pub builder: FunctionBuilder<'a>,
    pub call_conv: CallConv,
    /// Blocks that report trouble without saying where, by handler.
    pub shortcuts: Vec<(Option<BlockId>, &'static Trouble, ir::Block)>,
    /// For direct recursion.
    pub itself: Option<ir::FuncRef>,
    pub blocks: Vec<ir::Block>,
    homes: Vec<Home>,
    addressed: StackSlot,
    /// For the inputs and outputs of services.
    pub buffer: StackSlot,
    pub cx: Value,
    pub link: Value,
    pub statics: Value,
    /// The fuel, kept in a register by a function that loops.
    pub fuel: Option<Variable>,
    /// The block and the instruction being translated.
    pub block: BlockId,
    pub handler: Option<BlockId>,
    pub instr: &'a Instr,
    /// The blocks that report trouble, by handler.
    pub reporters: HashMap<Option<BlockId>, ir::Block>,
    /// Registers whose one value is the address of this static.
    pub static_addresses: HashMap<Reg, u32>,
    pub proofs: Proofs,
    usage: Usage,
}

pub(super) fn signature(call_conv: CallConv, params: usize) -> Signature {
    Signature { params: vec![AbiParam::new(I64); params], returns: vec![AbiParam::new(I64)], call_conv }
}

/// The context and the link come first.
pub(super) fn machine_params(args: usize) -> usize {
    2 + args.min(REGISTER_ARGS)
}

pub(super) fn translate(
    code: &Code,
    func: FuncId,
    resume: Option<BlockId>,
    module: &mut JITModule,
    target: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) -> Option<cranelift_module::FuncId> {
    let function = code.optimized(func);
    let takes_addresses = || function.instrs().any(|instr| matches!(instr.op, Op::RegAddr { .. }));
    if function.is_huge() || resume.is_some() && takes_addresses() {
        return None;
    }
    let call_conv = module.isa().default_call_conv();
    target.signature =
        signature(call_conv, machine_params(if resume.is_some() { 1 } else { function.params as usize }));
    let id = module.declare_anonymous_function(&target.signature).ok()?;
    let itself = resume.is_none().then(|| module.declare_func_in_func(id, target));
    let mut translator = Translator::new(
        code,
        func,
        FunctionBuilder::new(target, scratch),
        call_conv,
        itself,
        resume.unwrap_or_default(),
    );
    translator.prologue(function, resume);
    let mut starts_late = vec![false; function.blocks.len()];
    for (at, block) in function.blocks.iter().enumerate() {
        // Back edges and the ways into handlers are made after the block that they lead to.
        let late =
            block.successors().into_iter().filter(|&next| next.index() <= at || Some(next) == block.handler);
        late.chain(resume).for_each(|next| starts_late[next.index()] = true);
    }
    for (at, block) in function.blocks.iter().enumerate() {
        (translator.block, translator.handler) = (BlockId(at as u32), block.handler);
        if !starts_late[at] {
            translator.builder.seal_block(translator.blocks[at]);
        }
        translator.builder.switch_to_block(translator.blocks[at]);
        let is_rare =
            |instr: &Instr| matches!(instr.op, Op::Call { func, .. } if code.source(func).never_inline);
        if at != 0 && (block.is_cold() || block.instrs.iter().any(is_rare)) {
            translator.builder.set_cold_block(translator.blocks[at]);
        }
        for instr in &block.instrs {
            translator.instr = instr;
            translator.translate(&instr.op);
        }
    }
    translator.fill_reporters();
    translator.builder.seal_all_blocks();
    translator.builder.finalize(module.target_config());
    Some(id)
}

impl<'a> Translator<'a> {
    fn new(
        code: &'a Code,
        func: FuncId,
        mut builder: FunctionBuilder<'a>,
        call_conv: CallConv,
        itself: Option<ir::FuncRef>,
        entry_block: BlockId,
    ) -> Translator<'a> {
        let function = code.optimized(func);
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        builder.seal_block(entry);
        let (cx, link) = (builder.block_params(entry)[0], builder.block_params(entry)[1]);
        let fixed = MemFlagsData::trusted().with_readonly().with_can_move();
        let statics = builder.ins().load(I64, fixed, cx, offset_of!(Context, statics.start) as i32);

        let (usage, crossing) = (Usage::of(function), Liveness::crossing(function));
        let mut addressed_words = 0;
        let home = |reg: Reg| match usage.constant(reg) {
            Some(value) => Home::Constant(value),
            None if usage.is_addressed(reg) => {
                addressed_words += 1;
                Home::Memory(addressed_words - 1)
            }
            None if crossing[reg.index()] => Home::Variable(builder.declare_var(I64)),
            None => Home::Local(None),
        };
        let homes = (0..function.registers).map(Reg).map(home).collect();
        let buffer_words = function
            .instrs()
            .map(|instr| instr.op.inputs().len() + instr.op.outputs().len())
            .max()
            .unwrap_or(0);
        let mut slot = |words| {
            builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, words * 8, 3))
        };
        let (addressed, buffer) = (slot(addressed_words), slot(buffer_words as u32));
        let static_address = |instr: &Instr| match instr.op {
            Op::StaticAddr { dst, slot, .. } | Op::Pinned { dst, slot, .. } if usage.is_single(dst) => {
                Some((dst, slot))
            }
            _ => None,
        };
        Translator {
            code,
            func,
            call_conv,
            itself,
            blocks: function.blocks.iter().map(|_| builder.create_block()).collect(),
            homes,
            addressed,
            buffer,
            cx,
            link,
            statics,
            fuel: function.has_loop().then(|| builder.declare_var(I64)),
            block: BlockId(0),
            handler: None,
            instr: &function.blocks[0].instrs[0],
            reporters: HashMap::default(),
            shortcuts: Vec::new(),
            static_addresses: function.instrs().filter_map(static_address).collect(),
            proofs: Proofs::new(function, &usage, entry_block),
            usage,
            builder,
        }
    }

    fn prologue(&mut self, function: &Function, resume: Option<BlockId>) {
        let entry = self.builder.current_block().expect("the entry block is open");
        let params = self.builder.block_params(entry)[2..].to_vec();
        self.reload_fuel();
        let too_deep = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, self.link, 0);
        self.leave_if(too_deep, &Trouble::TooDeep);
        let calls =
            |instr: &Instr| matches!(instr.op, Op::Call { .. } | Op::CallVirtual { .. } | Op::Attempt { .. });
        if function.instrs().any(calls) {
            let (here, limit) = (
                self.builder.ins().get_stack_pointer(I64),
                self.context(offset_of!(Context, native_stack_limit)),
            );
            let overflows = self.builder.ins().icmp(IntCC::UnsignedLessThan, here, limit);
            self.leave_if(overflows, &Trouble::TooDeep);
            self.tick();
        }
        for reg in (0..if resume.is_some() { function.registers } else { function.params }).map(Reg) {
            let value = match self.homes[reg.index()] {
                Home::Constant(_) | Home::Local(_) => continue,
                _ if resume.is_some() => self.load(params[0], reg.0),
                _ if reg.index() < REGISTER_ARGS => params[reg.index()],
                _ => {
                    let spill = self.spill();
                    self.load(spill, reg.0)
                }
            };
            match self.homes[reg.index()] {
                // Where an interpreted call is taken over, a register may be written again later.
                Home::Variable(variable) if resume.is_some() => self.builder.def_var(variable, value),
                _ => self.set(reg, value),
            }
        }
        self.builder.ins().jump(self.blocks[resume.map_or(0, BlockId::index)], &[]);
    }

    fn translate(&mut self, op: &'a Op) {
        let handled = match *op {
            Op::Const { dst, value } | Op::Pointer { dst, value, .. } => {
                if self.constant(dst).is_none() {
                    let value = self.word(value);
                    self.set(dst, value);
                }
                true
            }
            Op::Move { dst, src } => {
                let value = self.get(src);
                self.set(dst, value);
                true
            }
            _ => self.arithmetic(op) || self.memory(op) || self.control(op),
        };
        if !handled {
            let outputs = self.service(op);
            op.outputs().iter().zip(outputs).for_each(|(&reg, value)| self.set(reg, value));
            if op.is_terminator() {
                self.leave();
            }
        }
    }

    pub fn word(&mut self, value: Word) -> Value {
        self.builder.ins().iconst(I64, value as i64)
    }

    pub fn constant(&self, reg: Reg) -> Option<Word> {
        if let Home::Constant(value) = self.homes[reg.index()] { Some(value) } else { None }
    }

    pub fn get(&mut self, reg: Reg) -> Value {
        match self.homes[reg.index()] {
            Home::Constant(value) => self.word(value),
            Home::Local(value) => value.expect("a local register is written in its block before it is read"),
            Home::Variable(variable) => self
                .proofs
                .value(self.block, Claim::Holds(reg))
                .unwrap_or_else(|| self.builder.use_var(variable)),
            Home::Memory(_) => {
                let address = self.address_of(reg);
                self.load(address, 0)
            }
        }
    }

    pub fn set(&mut self, reg: Reg, value: Value) {
        match self.homes[reg.index()] {
            Home::Constant(_) => {}
            Home::Local(_) => self.homes[reg.index()] = Home::Local(Some(value)),
            Home::Variable(variable) => {
                self.builder.def_var(variable, value);
                if self.usage.is_single(reg) {
                    self.proofs.add(self.block, Claim::Holds(reg), Some(value));
                }
            }
            Home::Memory(_) => {
                let address = self.address_of(reg);
                self.store(address, 0, value);
            }
        }
    }

    /// A struct without fields has no registers, and any address does for it.
    pub fn address_of(&mut self, reg: Reg) -> Value {
        let word = if let Some(&Home::Memory(word)) = self.homes.get(reg.index()) { word } else { 0 };
        self.builder.ins().stack_addr(I64, self.addressed, word as i32 * 8)
    }

    pub fn load(&mut self, base: Value, word: u32) -> Value {
        self.builder.ins().load(I64, MemFlagsData::trusted(), base, word as i32 * 8)
    }

    pub fn store(&mut self, base: Value, word: u32, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, base, word as i32 * 8);
    }

    /// The field of the context at this byte offset.
    pub fn context(&mut self, offset: usize) -> Value {
        self.load(self.cx, offset as u32 / 8)
    }

    pub fn set_context(&mut self, offset: usize, value: Value) {
        self.store(self.cx, offset as u32 / 8, value);
    }

    pub fn spill(&mut self) -> Value {
        self.context(offset_of!(Context, spill.start))
    }
}
