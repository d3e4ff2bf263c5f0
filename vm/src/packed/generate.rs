//! The bytecode of a packed machine.
//!
//! A *body* asks a task's guards, makes its calls and asks the filters. A *step* runs a body, then emits the
//! successor and undoes the writes. Where it can see every write, the step patches just those
//! fields in line; otherwise the packer does, from a log of addresses or by comparing memory with its shadow.

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::HashMap;

use super::assemble::Assembler;
use super::effects::{Effects, callees, fresh_objects, is_store};
use super::schema::{Descriptor, Kind, LOG_WORDS, Register, Role, Schema};
use super::services::Service;
use super::{Argument, Predicate, Task, Verdict};
use crate::bytecode::{Block, BlockId, Function, Instr, Op, Reg};
use crate::code::Code;
use crate::heap::FIRST_ELEMENT;
use crate::optimize::{self, Usage};
use crate::program::FuncId;
use crate::scalar::{BinOp, Cmp, Scalar, Word};

/// A store to an unknown element of a longer array is left to the packer.
const MOST_PATCHED_ELEMENTS: u32 = 24;

/// The count of logged writes after a call that may have written anything.
const UNLOGGED: Word = LOG_WORDS as Word + 1;

pub(super) struct Generator<'a> {
    pub code: &'a Code,
    pub schema: &'a Schema,
    pub effects: &'a Effects,
}

/// What a body has written by the time that it ends.
struct Writes {
    /// The cells that it may have written directly.
    cells: BTreeSet<u32>,
    /// Whether it wrote one of those.
    touched: Reg,
    /// How many other words it wrote. Up to `LOG_WORDS`, the log has their addresses.
    logged: Reg,
}

/// The calls that are to be inlined, each by its place.
type Places = Vec<((BlockId, usize), FuncId)>;

impl Generator<'_> {
    /// Inlines the calls at `places`, whatever their size, and then optimises.
    fn finish(&self, func: FuncId, mut function: Function, places: Places) -> Function {
        for ((block, position), callee) in places.into_iter().rev() {
            optimize::splice(&mut function, block, position, callee, self.code.simplified(callee));
        }
        optimize::optimize(self.code, func, optimize::simplify(self.code, function))
    }

    /// Asks each predicate, and goes to `fails` at the first that is false.
    fn ask(&self, code: &mut Assembler, predicates: &[Predicate], fails: BlockId, places: &mut Places) {
        for &Predicate { func, receiver } in predicates {
            let results = code.regs(1);
            let holds = results[0];
            match receiver {
                None => places.push((code.push(Op::Call { func, args: Vec::new(), results }), func)),
                Some(class) => {
                    let args = [func.0, class.0].map(|id| code.constant(id.into())).into();
                    code.push(Op::CallNative { native: Service::HoldsForAll.id(self.code), args, results });
                }
            }
            code.require_with(Cmp::Ne, holds, 0, fails);
        }
    }

    /// The registers that pass an argument, given the one that holds its word.
    fn pass(&self, code: &mut Assembler, argument: &Argument, word: impl FnOnce() -> Reg) -> Vec<Reg> {
        match *argument {
            Argument::Word(_) | Argument::Interned(_) => vec![word()],
            Argument::Exposed(_) => {
                let cells = &self.schema.pinning.exposed;
                let first =
                    code.value(|dst| Op::StaticAddr { dst, slot: cells.start, words: cells.len() as u32 });
                let offset = code.binary_with(BinOp::Shl, word(), 3);
                let address = code.binary(BinOp::Add, first, offset);
                vec![code.load(address, 0)]
            }
            Argument::Built(ref value) => {
                let results = code.regs(self.code.image.program.words(value.0));
                let native = Service::Build.id(self.code);
                code.push(Op::CallNative { native, args: vec![word()], results: results.clone() });
                results
            }
            Argument::Variable(ty, ref values) => {
                let first = Reg(code.function.registers);
                let parts = Argument::of_value(&self.code.image.program, ty, values);
                parts.iter().filter_map(Argument::word).for_each(|part| _ = code.fixed(part));
                vec![code.value(|dst| Op::RegAddr { dst, first, words: values.len() as u32 })]
            }
        }
    }

    /// The body for all tasks of this form. It takes a task's words, and gives its outputs.
    pub fn body(&self, func: FuncId, form: &Task) -> Function {
        let declared = self.code.source(func);
        let mut code = Assembler::new(&declared.name, declared.params, declared.results);
        let (mut params, mut places, refused) = (code.params().into_iter(), Vec::new(), code.block());
        let mut next_word = || params.next().unwrap_or_default();
        for _ in &form.guards {
            let (offers, evaluate) = (self.schema.register(Register::Offers), Service::Offer.id(self.code));
            code.guard(offers, evaluate, [next_word(), next_word()], refused);
        }
        let mut outputs = vec![Vec::new(); form.outputs.len()];
        for (number, call) in form.calls.iter().enumerate() {
            let (mut args, mut variables) = (Vec::new(), Vec::new());
            for argument in &call.args {
                args.extend(self.pass(&mut code, argument, &mut next_word));
                variables.extend(args.last().copied().filter(|_| matches!(argument, Argument::Variable(..))));
            }
            let results = code.regs(self.code.source(call.func).results);
            places.push((code.push(Op::Call { func: call.func, args, results: results.clone() }), call.func));
            for (output, values) in form.outputs.iter().zip(&mut outputs).filter(|(it, _)| it.call == number)
            {
                let words = 0..self.code.image.program.words(output.ty);
                *values = match output.variable {
                    Some(variable) => words.map(|offset| code.load(variables[variable], offset)).collect(),
                    None => results.clone(),
                };
            }
        }
        self.ask(&mut code, &form.filters, refused, &mut places);
        code.push(Op::Return { values: outputs.concat() });
        code.current = refused;
        code.push(Op::Disable);
        self.finish(func, code.function, places)
    }

    /// A body for just the words of `task`.
    pub fn specialize(&self, func: FuncId, body: &Function, task: &Task) -> Function {
        let mut code = Assembler::new(&body.name, 0, body.results);
        let args = task.words().into_iter().map(|word| code.fixed(word)).collect();
        let values = code.regs(body.results);
        let (block, position) = code.push(Op::Call { func, args, results: values.clone() });
        code.push(Op::Return { values });
        optimize::splice(&mut code.function, block, position, func, body);
        self.finish(func, code.function, Vec::new())
    }

    /// Gives a state's `Verdict` by its invariants, and by the accepting conditions of each program.
    pub fn check(&self, func: FuncId, invariants: &[Predicate], accepting: &[Vec<Predicate>]) -> Function {
        let mut code = Assembler::new("a state's conditions", 0, 1);
        let (mut places, broken, verdict) = (Vec::new(), code.block(), code.constant(0));
        self.ask(&mut code, invariants, broken, &mut places);
        for (program, conditions) in accepting.iter().enumerate() {
            let (rejected, next) = (code.block(), code.block());
            self.ask(&mut code, conditions, rejected, &mut places);
            code.push(Op::Jump { target: next });
            code.current = rejected;
            let bit = code.constant(Verdict::rejection(program));
            code.push(Op::Binary { op: BinOp::Or, ty: Scalar::U64, dst: verdict, a: verdict, b: bit });
            code.push(Op::Jump { target: next });
            code.current = next;
        }
        code.push(Op::Return { values: vec![verdict] });
        code.current = broken;
        let values = vec![code.constant(Verdict::BROKEN.0.into())];
        code.push(Op::Return { values });
        let body = self.finish(func, code.function, places);
        let mut code = Assembler::new(&body.name, 0, 1);
        let values = code.regs(1);
        let writes = self.embed(&mut code, func, &body, (Vec::new(), values.clone()), None);
        self.undo(&mut code, &writes, values);
        optimize::simplify(self.code, code.function)
    }

    /// Whether `body` can be part of a step: a false condition under a virtual call could not be caught there.
    pub fn can_embed(&self, body: &Function) -> bool {
        !body.instrs().any(|instr| matches!(instr.op, Op::CallVirtual { .. }) && self.may_disable(&instr.op))
    }

    fn may_disable(&self, op: &Op) -> bool {
        callees(&self.code.image, op).iter().any(|callee| self.effects.disablers.contains(callee))
    }

    /// The step around `body`, which is function `func` unless it can be embedded. It takes the
    /// position of its move, and then what the body takes.
    pub fn step(&self, func: FuncId, body: &Function, task: &Task) -> Function {
        let mut code = Assembler::new(&body.name, 1 + body.params, 0);
        let (disabled, mut args, outputs) = (code.block(), code.params(), code.regs(body.results));
        let (position, reports) = (args.remove(0), self.effects.reports(task));
        if reports || self.effects.chooses(task) {
            let zero = code.constant(0);
            for (register, src) in
                [(Register::Position, position), (Register::Chosen, zero), (Register::Captured, zero)]
            {
                code.push(Op::StoreStatic { slot: self.schema.register(register), src });
            }
        }
        let writes = self.embed(&mut code, func, body, (args, outputs.clone()), Some(disabled));
        let enabled = std::mem::replace(&mut code.current, disabled);
        self.undo(&mut code, &writes, Vec::new());
        code.current = enabled;
        let mut tag = position;
        if reports {
            let (args, results) = ([&[position], &outputs[..]].concat(), code.regs(2));
            code.push(Op::CallNative {
                native: Service::Report.id(self.code),
                args,
                results: results.clone(),
            });
            let more = code.binary_with(BinOp::Mul, results[1], UNLOGGED);
            code.push(Op::Binary {
                op: BinOp::Add,
                ty: Scalar::U64,
                dst: writes.logged,
                a: writes.logged,
                b: more,
            });
            tag = results[0];
        }
        self.emit(&mut code, &writes, tag);
        optimize::simplify(self.code, code.function)
    }

    /// Runs `body`, and tracks its writes.
    fn embed(
        &self,
        code: &mut Assembler,
        func: FuncId,
        body: &Function,
        (args, results): (Vec<Reg>, Vec<Reg>),
        disabled: Option<BlockId>,
    ) -> Writes {
        let embeds = disabled.is_none() || self.can_embed(body);
        let mut writes = Writes {
            cells: BTreeSet::new(),
            touched: code.constant(0),
            logged: code.constant(if embeds { 0 } else { UNLOGGED }),
        };
        let then = code.block();
        let call = match disabled {
            Some(disabled) => Op::Attempt { func, args, results, then, disabled },
            None => Op::Call { func, args, results },
        };
        let (block, position) = code.push(call);
        if disabled.is_none() {
            code.push(Op::Jump { target: then });
        }
        if embeds {
            let first = code.function.blocks.len();
            optimize::splice(&mut code.function, block, position, func, body);
            self.track(code, first, &mut writes);
            if let Some(disabled) = disabled {
                self.attempt_calls(&mut code.function, first, disabled);
                return_if_unwritten(code, first, &writes, disabled);
            }
        }
        code.current = then;
        writes
    }

    fn attempt_calls(&self, function: &mut Function, first: usize, disabled: BlockId) {
        for at in first..function.blocks.len() {
            while let Some(position) = function.blocks[at]
                .instrs
                .iter()
                .rposition(|instr| matches!(instr.op, Op::Call { .. }) && self.may_disable(&instr.op))
            {
                let (mut call, then) = optimize::split(function, BlockId(at as u32), position);
                if let Op::Call { func, args, results } = call.op {
                    call.op = Op::Attempt { func, args, results, then, disabled };
                }
                function.blocks[at].instrs.push(call);
            }
        }
    }

    /// Notes each write in the blocks from `first` on, before it is made.
    fn track(&self, code: &mut Assembler, first: usize, writes: &mut Writes) {
        let function = &code.function;
        let (usage, fresh) = (Usage::of(function), fresh_objects(function));
        let pinned = |op: &Op| match *op {
            Op::StaticAddr { dst, slot, words } | Op::Pinned { dst, slot, words }
                if usage.is_single(dst) && words <= MOST_PATCHED_ELEMENTS =>
            {
                Some((dst, slot..slot + words))
            }
            _ => None,
        };
        let pinned: HashMap<_, _> = function.instrs().filter_map(|instr| pinned(&instr.op)).collect();
        let patchable = |cell: u32| match self.schema.roles[cell as usize] {
            Role::None => true,
            Role::Fixed(field) => !self.schema.fixed[field as usize].counts,
            Role::Root(_) => false,
        };
        for at in first..code.function.blocks.len() {
            code.current = BlockId(at as u32);
            for instr in std::mem::take(&mut code.function.blocks[at].instrs) {
                let target = instr.op.dereferenced().filter(|_| is_store(&instr.op));
                let cells = match instr.op {
                    Op::StoreStatic { slot, .. } => Some(slot..slot + 1),
                    _ => target.and_then(|target| pinned.get(&target).cloned()),
                };
                match cells.filter(|cells| cells.clone().all(patchable)) {
                    Some(cells) => {
                        writes.cells.extend(cells.filter(|&cell| self.may_write(&instr.op, cell, &pinned)));
                        code.push(Op::Const { dst: writes.touched, value: 1 });
                    }
                    None if target.is_some_and(|target| fresh.contains(&target)) => {}
                    None if self.calls_writer(&instr.op) => {
                        _ = code.push(Op::Const { dst: writes.logged, value: UNLOGGED })
                    }
                    None => self.log(code, &instr.op, writes.logged),
                }
                code.function.blocks[at].instrs.push(instr);
            }
        }
    }

    /// If `op` is a store, logs the address that it is about to write.
    fn log(&self, code: &mut Assembler, op: &Op, count: Reg) {
        let Some(src) = is_store(op).then(|| code.address_of(op)).flatten() else { return };
        let log = code.value(|dst| Op::StaticAddr {
            dst,
            slot: self.schema.register(Register::Log),
            words: LOG_WORDS,
        });
        let position = code.binary_with(BinOp::And, count, Word::from(LOG_WORDS - 1));
        let offset = code.binary_with(BinOp::Shl, position, 3);
        let base = code.binary(BinOp::Add, log, offset);
        code.push(Op::Store { base, offset: 0, src, owner: None });
        let one = code.constant(1);
        code.push(Op::Binary { op: BinOp::Add, ty: Scalar::U64, dst: count, a: count, b: one });
    }

    /// Of the cells of a pinned array, a store reaches one word of each element.
    fn may_write(&self, store: &Op, cell: u32, pinned: &HashMap<Reg, Range<u32>>) -> bool {
        let Op::StoreElem { array, offset, ty, .. } = *store else {
            return true;
        };
        let word = cell.checked_sub(pinned[&array].start + FIRST_ELEMENT as u32);
        word.is_some_and(|word| word % self.code.image.stride(ty) == offset)
    }

    fn calls_writer(&self, op: &Op) -> bool {
        match *op {
            Op::CallNative { native, .. } if native == Service::HoldsForAll.id(self.code) => true,
            Op::CallNative { native, .. } => self.code.native(native).is_some_and(|native| native.writes),
            _ => callees(&self.code.image, op).iter().any(|callee| self.effects.writers.contains(callee)),
        }
    }

    fn restore(&self, code: &mut Assembler, writes: &Writes) {
        writes.cells.iter().for_each(|&cell| code.copy_static(cell, cell + self.schema.shadow()));
    }

    /// Fills `block` with a call of the packer, and a return.
    fn leave_to_packer(
        &self,
        code: &mut Assembler,
        block: BlockId,
        service: Service,
        args: Vec<Reg>,
        values: Vec<Reg>,
    ) {
        code.current = block;
        code.push(Op::CallNative { native: service.id(self.code), args, results: Vec::new() });
        code.push(Op::Return { values });
    }

    fn undo(&self, code: &mut Assembler, writes: &Writes, values: Vec<Reg>) {
        let (dirty, done) = (code.block(), code.block());
        code.require_with(Cmp::Eq, writes.logged, 0, dirty);
        code.require_with(Cmp::Ne, writes.touched, 0, done);
        self.restore(code, writes);
        code.push(Op::Jump { target: done });
        code.current = done;
        code.push(Op::Return { values: values.clone() });
        self.leave_to_packer(code, dirty, Service::RollBack, Vec::new(), values);
    }

    fn emit(&self, code: &mut Assembler, writes: &Writes, tag: Reg) {
        let (schema, slow) = (self.schema, code.block());
        let cursor = code.load_static(schema.register(Register::Cursor));
        // It comes last on both paths, as the optimiser forgets at a store what the cells hold.
        let store_tag = Op::Store { base: cursor, offset: 0, src: tag, owner: None };
        code.require_with(Cmp::Eq, writes.logged, 0, slow);
        for &cell in &writes.cells {
            let Role::Fixed(field) = schema.roles[cell as usize] else {
                continue;
            };
            let mut number = code.load_static(cell);
            if schema.fixed[field as usize].kind != Kind::Scalar {
                number = interned_number(code, number, slow);
            }
            let (slot, then) = (schema.descriptor(field, Descriptor::Lowest), code.block());
            code.push(Op::Patch { successor: cursor, number, slot, then, otherwise: slow });
            code.current = then;
        }
        code.push(store_tag.clone());
        self.restore(code, writes);
        let width = code.load_static(schema.register(Register::StrideBytes));
        let src = code.binary(BinOp::Add, cursor, width);
        code.push(Op::StoreStatic { slot: schema.register(Register::Cursor), src });
        code.push(Op::Return { values: Vec::new() });
        code.current = slow;
        code.push(store_tag);
        self.leave_to_packer(code, slow, Service::Commit, vec![writes.logged, writes.touched], Vec::new());
    }
}

/// Most moves are refused before they write. Those paths through the blocks from `first` on have
/// nothing to undo, so they return instead of going to `disabled`.
fn return_if_unwritten(code: &mut Assembler, first: usize, writes: &Writes, disabled: BlockId) {
    let blocks = &code.function.blocks;
    let notes_write =
        |instr: &Instr| matches!(*instr.op.outputs(), [reg] if reg == writes.touched || reg == writes.logged);
    let mut pending: Vec<_> =
        (first..blocks.len()).filter(|&at| blocks[at].instrs.iter().any(notes_write)).collect();
    let mut has_written = vec![false; blocks.len()];
    while let Some(at) = pending.pop() {
        if at >= first && !std::mem::replace(&mut has_written[at], true) {
            blocks[at].each_successor(|next| pending.push(next.index()));
        }
    }
    let refuses = |block: &Block| matches!(block.instrs[..], [Instr { op: Op::Jump { target }, .. }] if target == disabled);
    let mut refusals: Vec<_> = blocks.iter().map(refuses).collect();
    refusals[disabled.index()] = true;
    let done = code.block();
    code.current = done;
    code.push(Op::Return { values: Vec::new() });
    for at in (first..done.index()).filter(|&at| !has_written[at]) {
        code.function.blocks[at].retarget(|next| if refusals[next.index()] { done } else { next });
    }
}

/// One more than the id of `value`. Null, and a value that is not yet interned, go to `slow`.
fn interned_number(code: &mut Assembler, value: Reg, slow: BlockId) -> Reg {
    code.require_with(Cmp::Ne, value, 0, slow);
    code.require_interned(value, slow);
    // The id is the top half of the word before the header.
    let prefix = code.binary_with(BinOp::Sub, value, 8);
    let prefix = code.load(prefix, 0);
    let id = code.binary_with(BinOp::Shr, prefix, 32);
    code.binary_with(BinOp::Add, id, 1)
}
