//! Native code for branches, calls, fuel, and every way of leaving a function.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, Value};
use cranelift_frontend::Switch;

use super::abi::{self, REGISTER_ARGS, Trouble};
use super::proofs::Claim;
use super::translate::{Translator, signature};
use crate::bytecode::{BlockId, Op, Reg};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::image::NO_METHOD;
use crate::natives::Native;
use crate::program::{FuncId, Selector};
use crate::scalar::{Cmp, Word};
use crate::services;

const STATUS: usize = offset_of!(Context, status);
const FUEL: usize = offset_of!(Context, fuel);

/// Blocks that count fuel on the way to a loop's start, still to be filled.
type BackEdges = Vec<(ir::Block, BlockId)>;

impl<'a> Translator<'a> {
    pub(super) fn control(&mut self, op: &'a Op) -> bool {
        let mut back_edges = BackEdges::new();
        match *op {
            Op::Call { func, ref args, ref results } => {
                let first = self.call(func, args);
                self.take_results(first, results);
            }
            Op::CallVirtual { selector, ref args, ref results } => {
                let Some(first) = self.call_virtual(op, selector, args) else {
                    return false;
                };
                self.take_results(first, results);
            }
            Op::Attempt { func, ref args, ref results, then, disabled } => {
                let first = self.call(func, args);
                self.catch(Stop::Disabled, disabled);
                self.take_results(first, results);
                let then = self.edge(then, &mut back_edges);
                self.builder.ins().jump(then, &[]);
            }
            Op::Jump { target } => {
                let target = self.edge(target, &mut back_edges);
                self.builder.ins().jump(target, &[]);
            }
            Op::Branch { cmp, a, b, then, otherwise } => {
                let holds = self.test(cmp, a, b);
                if cmp == Cmp::Lt && self.proofs.is_counter(a) {
                    let claim = Claim::Less(self.get(a), self.get(b));
                    self.proofs.add_on_entry(then, claim);
                }
                let [then, otherwise] = [then, otherwise].map(|target| self.edge(target, &mut back_edges));
                self.builder.ins().brif(holds, then, &[], otherwise, &[]);
            }
            Op::Switch { src, ref keys, ref targets, otherwise } => {
                let mut switch = Switch::new();
                for (&key, &target) in keys.iter().zip(targets) {
                    switch.set_entry(key.into(), self.edge(target, &mut back_edges));
                }
                let (value, otherwise) = (self.get(src), self.edge(otherwise, &mut back_edges));
                switch.emit(&mut self.builder, value, otherwise);
            }
            Op::Patch { successor, number, slot, then, otherwise } => {
                let [then, otherwise] = [then, otherwise].map(|target| self.edge(target, &mut back_edges));
                self.patch(successor, number, slot, otherwise);
                self.builder.ins().jump(then, &[]);
            }
            Op::Return { ref values } => {
                self.spill_from(1, values);
                let first = if let Some(&first) = values.first() { self.get(first) } else { self.word(0) };
                self.save_fuel();
                self.builder.ins().return_(&[first]);
            }
            Op::Disable => {
                self.set_status(Stop::Disabled as Word);
                self.leave();
            }
            Op::Resume => {
                self.set_status(Stop::Thrown as Word);
                self.handle_or_leave(self.handler);
            }
            _ => return false,
        }
        for (block, target) in back_edges {
            self.open(block);
            self.tick();
            self.builder.ins().jump(self.blocks[target.index()], &[]);
        }
        true
    }

    /// Goes on in a block whose predecessors are all known.
    pub(super) fn open(&mut self, block: ir::Block) {
        self.builder.seal_block(block);
        self.builder.switch_to_block(block);
    }

    fn edge(&mut self, target: BlockId, back_edges: &mut BackEdges) -> ir::Block {
        if target > self.block {
            return self.blocks[target.index()];
        }
        let block = self.builder.create_block();
        back_edges.push((block, target));
        block
    }

    pub(super) fn tick(&mut self) {
        let fuel = match self.fuel {
            Some(fuel) => self.builder.use_var(fuel),
            None => self.context(FUEL),
        };
        let less = self.builder.ins().iadd_imm_s(fuel, -1);
        match self.fuel {
            Some(fuel) => self.builder.def_var(fuel, less),
            None => self.set_context(FUEL, less),
        }
        let spent = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, less, 0);
        self.leave_if(spent, &Trouble::OutOfFuel);
    }

    fn save_fuel(&mut self) {
        if let Some(fuel) = self.fuel {
            let value = self.builder.use_var(fuel);
            self.set_context(FUEL, value);
        }
    }

    pub(super) fn reload_fuel(&mut self) {
        if let Some(fuel) = self.fuel {
            let value = self.context(FUEL);
            self.builder.def_var(fuel, value);
        }
    }

    fn set_status(&mut self, status: Word) {
        let status = self.word(status);
        self.set_context(STATUS, status);
    }

    /// Returns with the status that is set.
    pub(super) fn leave(&mut self) {
        self.save_fuel();
        let nothing = self.word(0);
        self.builder.ins().return_(&[nothing]);
    }

    /// Opens a cold block that is reached where `condition` holds. Gives the block for where it does not.
    fn unlikely(&mut self, condition: Value) -> ir::Block {
        let (rare, usual) = (self.builder.create_block(), self.builder.create_block());
        self.builder.set_cold_block(rare);
        self.builder.ins().brif(condition, rare, &[], usual, &[]);
        self.open(rare);
        usual
    }

    pub(super) fn leave_if(&mut self, condition: Value, trouble: &'static Trouble) {
        // Nobody reads the stack traces of a packed machine, so its checks share their exits.
        let usual = if self.code.extension.is_some() {
            let (exit, usual) = (self.shortcut(trouble), self.builder.create_block());
            self.builder.ins().brif(condition, exit, &[], usual, &[]);
            usual
        } else {
            let usual = self.unlikely(condition);
            self.report(self.handler, trouble);
            usual
        };
        self.open(usual);
    }

    fn shortcut(&mut self, trouble: &'static Trouble) -> ir::Block {
        let known = self.shortcuts.iter().find(|known| (known.0, known.1) == (self.handler, trouble));
        known.map(|known| known.2).unwrap_or_else(|| {
            let block = self.builder.create_block();
            self.shortcuts.push((self.handler, trouble, block));
            block
        })
    }

    fn report(&mut self, handler: Option<BlockId>, trouble: &'static Trouble) {
        let builder = &mut self.builder;
        let reporter = *self.reporters.entry(handler).or_insert_with(|| builder.create_block());
        let args = [Addr::of(self.instr), Addr::of(trouble)].map(|address| self.word(address.0).into());
        self.builder.ins().jump(reporter, &args);
    }

    pub(super) fn fill_reporters(&mut self) {
        for (handler, trouble, block) in std::mem::take(&mut self.shortcuts) {
            self.builder.set_cold_block(block);
            self.open(block);
            self.report(handler, trouble);
        }
        let mut reporters: Vec<_> = self.reporters.drain().collect();
        reporters.sort();
        for (handler, block) in reporters {
            let [instr, trouble] = [(); 2].map(|()| self.builder.append_block_param(block, I64));
            self.builder.set_cold_block(block);
            self.builder.switch_to_block(block);
            let disabled = self.has_status(Stop::Disabled);
            let usual = self.unlikely(disabled);
            self.leave();
            self.builder.set_cold_block(usual);
            self.open(usual);
            let (report, func) =
                (self.word(Addr::of(abi::report as *const u8).0), self.word(self.func.0.into()));
            self.call_address(report, &[self.cx, func, instr, trouble]);
            self.handle_or_leave(handler);
        }
    }

    fn has_status(&mut self, stop: Stop) -> Value {
        let status = self.context(STATUS);
        self.builder.ins().icmp_imm_s(IntCC::Equal, status, stop as i64)
    }

    /// Goes to `target` if the status is `stop`, and clears it.
    fn catch(&mut self, stop: Stop, target: BlockId) {
        let caught = self.has_status(stop);
        let usual = self.unlikely(caught);
        self.set_status(0);
        self.builder.ins().jump(self.blocks[target.index()], &[]);
        self.open(usual);
    }

    fn handle_or_leave(&mut self, handler: Option<BlockId>) {
        if let Some(handler) = handler {
            self.catch(Stop::Thrown, handler);
        }
        self.leave();
    }

    fn check_status(&mut self) {
        let status = self.context(STATUS);
        self.leave_if(status, &Trouble::Passing);
    }

    /// The result means nothing if the callee returns none.
    fn call_address(&mut self, address: Value, args: &[Value]) -> Value {
        let signature = self.builder.import_signature(signature(self.call_conv, args.len()));
        let call = self.builder.ins().call_indirect(signature, address, args);
        self.builder.inst_results(call)[0]
    }

    fn spill_from(&mut self, first: usize, regs: &[Reg]) {
        for (at, &reg) in regs.iter().enumerate().skip(first) {
            let (spill, value) = (self.spill(), self.get(reg));
            self.store(spill, at as u32, value);
        }
    }

    /// With `callee`, the link names it, in case it is interpreted.
    fn arguments(&mut self, callee: Option<Value>, args: &[Reg]) -> Vec<Value> {
        self.spill_from(REGISTER_ARGS, args);
        self.save_fuel();
        let mut link =
            self.builder.ins().iadd_imm_s(self.link, -(i64::from(self.instr.site.call_depth()) << 32));
        if let Some(callee) = callee {
            link = self.builder.ins().band_imm_s(link, -1 << 32);
            link = self.builder.ins().bor(link, callee);
        }
        [self.cx, link].into_iter().chain(args.iter().take(REGISTER_ARGS).map(|&arg| self.get(arg))).collect()
    }

    fn call(&mut self, func: FuncId, args: &[Reg]) -> Value {
        let Some(itself) = self.itself.filter(|_| func == self.func) else {
            let callee = self.word(func.0.into());
            return self.call_entry(callee, args);
        };
        let args = self.arguments(None, args);
        let call = self.builder.ins().call(itself, &args);
        self.reload_fuel();
        self.builder.inst_results(call)[0]
    }

    fn call_entry(&mut self, callee: Value, args: &[Reg]) -> Value {
        let args = self.arguments(Some(callee), args);
        let address = self.lookup(Addr::of(self.code.jit.entries.as_ptr()), callee);
        let first = self.call_address(address, &args);
        self.reload_fuel();
        first
    }

    fn call_virtual(&mut self, op: &'a Op, selector: Selector, args: &[Reg]) -> Option<Value> {
        let table = self.code.image.dispatch_table(selector)?;
        let ty = self.type_of(args[0]);
        let callee = self.lookup(table, ty);
        let missing = self.builder.ins().icmp_imm_u(IntCC::Equal, callee, NO_METHOD as i64);
        let usual = self.unlikely(missing);
        self.service(op);
        self.leave();
        self.open(usual);
        Some(self.call_entry(callee, args))
    }

    fn take_results(&mut self, first: Value, results: &[Reg]) {
        self.check_status();
        for (at, &result) in results.iter().enumerate() {
            let spill = self.spill();
            let value = if at == 0 { first } else { self.load(spill, at as u32) };
            self.set(result, value);
        }
    }

    /// Runs the current instruction through `services`, and gives its outputs.
    pub(super) fn service(&mut self, op: &'a Op) -> Vec<Value> {
        let (inputs, outputs) = (op.inputs(), op.outputs().len());
        let buffer = self.builder.ins().stack_addr(I64, self.buffer, 0);
        for (at, &input) in inputs.iter().enumerate() {
            let value = self.get(input);
            self.store(buffer, at as u32, value);
        }
        self.save_fuel();
        let (serve, service) = match services::plain_native(self.code, op) {
            Some(native) => (abi::serve::<Native> as *const u8, Addr::of(native)),
            None => (abi::serve::<Op> as *const u8, Addr::of(op)),
        };
        let [serve, service, taken, given] =
            [Addr::of(serve).0, service.0, inputs.len() as Word, outputs as Word].map(|word| self.word(word));
        self.call_address(serve, &[self.cx, self.link, service, buffer, taken, given]);
        self.reload_fuel();
        self.check_status();
        (0..outputs).map(|at| self.load(buffer, (inputs.len() + at) as u32)).collect()
    }
}
