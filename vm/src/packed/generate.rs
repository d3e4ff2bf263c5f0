//! The bytecode of a packed machine.
//!
//! A *body* makes a move's calls and asks the filters. A *step* runs a body, then emits the
//! successor and undoes the writes. Where it can see every write, the step patches just those
//! fields in line; otherwise the packer does, from a log of addresses or by comparing memory with its shadow.

use std::collections::BTreeSet;
use std::ops::Range;

use ahash::HashMap;

use super::assemble::Assembler;
use super::effects::{Effects, callees, fresh_objects, is_store};
use super::schema::{Descriptor, Kind, LOG_WORDS, Register, Role, Schema};
use super::{Argument, Call, Plan, Verdict};
use crate::bytecode::{BlockId, Function, Op, Reg};
use crate::code::Code;
use crate::heap::FIRST_ELEMENT;
use crate::optimize::{self, Usage};
use crate::program::{FuncId, NativeId};
use crate::scalar::{BinOp, Cmp, Scalar, Word};

/// A store to an unknown element of a longer array is left to the packer.
const MOST_PATCHED_ELEMENTS: u32 = 24;

/// The count of logged writes after a call that may have written anything.
const UNLOGGED: Word = LOG_WORDS as Word + 1;

pub(super) struct Generator<'a> {
    pub code: &'a Code,
    pub plan: &'a Plan,
    pub schema: &'a Schema,
    pub effects: &'a Effects,
    pub commit: NativeId,
    pub roll_back: NativeId,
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

/// The words that `calls` pass, which are a body's parameters.
pub(super) fn argument_words(calls: &[Call]) -> Vec<Word> {
    calls.iter().flat_map(|call| &call.args).filter_map(Argument::fixed).map(|(_, word)| word).collect()
}

impl Generator<'_> {
    /// Inlines the calls at `places`, whatever their size, and then optimises.
    fn finish(
        &self,
        func: FuncId,
        mut function: Function,
        places: Vec<((BlockId, usize), FuncId)>,
    ) -> Function {
        for ((block, position), callee) in places.into_iter().rev() {
            optimize::splice(&mut function, block, position, callee, self.code.simplified(callee));
        }
        optimize::optimize(self.code, func, optimize::simplify(self.code, function))
    }

    /// Asks each predicate, and goes to `fails` at the first that is false.
    fn ask(
        &self,
        code: &mut Assembler,
        predicates: &[FuncId],
        fails: BlockId,
        places: &mut Vec<((BlockId, usize), FuncId)>,
    ) {
        for &func in predicates {
            let holds = code.regs(1);
            places.push((code.push(Op::Call { func, args: Vec::new(), results: holds.clone() }), func));
            code.require_with(Cmp::Ne, holds[0], 0, fails);
        }
    }

    /// The body for all moves that make the same calls as `calls`, with any argument words.
    pub fn body(&self, func: FuncId, calls: &[Call]) -> Function {
        let mut code = Assembler::new("a step", argument_words(calls).len() as u32, 0);
        let (mut params, mut places, filtered) = (code.params().into_iter(), Vec::new(), code.block());
        for call in calls {
            let mut pass = |arg: &Argument| match *arg {
                Argument::Word(_) | Argument::Interned(_) => params.next().unwrap_or_default(),
                Argument::Variable(ty, ref values) => {
                    let first = Reg(code.function.registers);
                    let parts = Argument::of_value(&self.code.image.program, ty, values);
                    parts.iter().filter_map(Argument::fixed).for_each(|part| _ = code.fixed(part));
                    let words = values.len() as u32;
                    code.value(|dst| Op::RegAddr { dst, first, words })
                }
            };
            let args = call.args.iter().map(&mut pass).collect();
            let results = code.regs(self.code.source(call.func).results);
            places.push((code.push(Op::Call { func: call.func, args, results }), call.func));
        }
        self.ask(&mut code, if calls.is_empty() { &[] } else { &self.plan.filters }, filtered, &mut places);
        code.push(Op::Return { values: Vec::new() });
        code.current = filtered;
        code.push(Op::Disable);
        self.finish(func, code.function, places)
    }

    /// A body for just the argument words of `calls`.
    pub fn specialize(&self, func: FuncId, body: &Function, calls: &[Call]) -> Function {
        let mut code = Assembler::new(&body.name, 0, 0);
        let words = calls.iter().flat_map(|call| &call.args).filter_map(Argument::fixed);
        let args = words.map(|word| code.fixed(word)).collect();
        let (block, position) = code.push(Op::Call { func, args, results: Vec::new() });
        code.push(Op::Return { values: Vec::new() });
        optimize::splice(&mut code.function, block, position, func, body);
        self.finish(func, code.function, Vec::new())
    }

    /// Gives a state's `Verdict` by its invariants and accepting conditions.
    pub fn check(&self, func: FuncId) -> Function {
        let mut code = Assembler::new("a state's conditions", 0, 1);
        let (mut places, broken, rejected) = (Vec::new(), code.block(), code.block());
        self.ask(&mut code, &self.plan.invariants, broken, &mut places);
        self.ask(&mut code, &self.plan.accepting, rejected, &mut places);
        for (block, verdict) in
            [(code.current, Verdict::Accepting), (rejected, Verdict::Plain), (broken, Verdict::Error)]
        {
            code.current = block;
            let values = vec![code.constant(verdict as Word)];
            code.push(Op::Return { values });
        }
        let body = self.finish(func, code.function, places);
        let mut code = Assembler::new(&body.name, 0, 1);
        let values = code.regs(1);
        let writes = self.embed(&mut code, func, &body, values.clone(), None);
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

    /// The step around `body`, which is function `func` unless it can be embedded.
    pub fn step(&self, func: FuncId, body: &Function) -> Function {
        let mut code = Assembler::new(&body.name, body.params, 0);
        let disabled = code.block();
        let mut writes = self.embed(&mut code, func, body, Vec::new(), Some(disabled));
        let enabled = std::mem::replace(&mut code.current, disabled);
        self.undo(&mut code, &writes, Vec::new());
        code.current = enabled;
        if self.plan.controls.len() > 1 {
            code.copy_static(self.schema.control, self.schema.register(Register::NextControl));
            writes.cells.insert(self.schema.control);
            code.push(Op::Const { dst: writes.touched, value: 1 });
        }
        self.emit(&mut code, &writes);
        optimize::simplify(self.code, code.function)
    }

    /// Runs `body` on the parameters, and tracks its writes.
    fn embed(
        &self,
        code: &mut Assembler,
        func: FuncId,
        body: &Function,
        results: Vec<Reg>,
        disabled: Option<BlockId>,
    ) -> Writes {
        let embeds = disabled.is_none() || self.can_embed(body);
        let mut writes = Writes {
            cells: BTreeSet::new(),
            touched: code.constant(0),
            logged: code.constant(if embeds { 0 } else { UNLOGGED }),
        };
        let (then, args) = (code.block(), code.params());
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
            Op::CallNative { native, .. } => self.code.native(native).is_some_and(|native| native.writes),
            _ => callees(&self.code.image, op).iter().any(|callee| self.effects.writers.contains(callee)),
        }
    }

    fn restore(&self, code: &mut Assembler, writes: &Writes) {
        writes.cells.iter().for_each(|&cell| code.copy_static(cell, cell + self.schema.shadow()));
    }

    /// Fills `block` with a call of the packer, and a return.
    fn leave_to_packer(
        code: &mut Assembler,
        block: BlockId,
        native: NativeId,
        args: Vec<Reg>,
        values: Vec<Reg>,
    ) {
        code.current = block;
        code.push(Op::CallNative { native, args, results: Vec::new() });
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
        Generator::leave_to_packer(code, dirty, self.roll_back, Vec::new(), values);
    }

    fn emit(&self, code: &mut Assembler, writes: &Writes) {
        let (schema, slow) = (self.schema, code.block());
        code.require_with(Cmp::Eq, writes.logged, 0, slow);
        let cursor = code.load_static(schema.register(Register::Cursor));
        for &cell in &writes.cells {
            let Role::Fixed(field) = schema.roles[cell as usize] else {
                continue;
            };
            let mut number = code.load_static(cell);
            if schema.fixed[field as usize].kind != Kind::Scalar {
                number = interned_number(code, number, slow);
            }
            let describe = |code: &mut Assembler, word| code.load_static(schema.descriptor(field, word));
            let (lowest, mask) = (describe(code, Descriptor::Lowest), describe(code, Descriptor::Mask));
            let stored = code.binary(BinOp::Sub, number, lowest);
            code.require(Cmp::UnsignedLe, stored, mask, slow);
            let [old, shift, offset] = [Descriptor::Stored, Descriptor::Shift, Descriptor::ByteOffset]
                .map(|word| describe(code, word));
            let flips = code.binary(BinOp::Xor, stored, old);
            let flips = code.binary(BinOp::Shl, flips, shift);
            let base = code.binary(BinOp::Add, cursor, offset);
            let before = code.load(base, 0);
            let src = code.binary(BinOp::Xor, before, flips);
            code.push(Op::Store { base, offset: 0, src, owner: None });
        }
        self.restore(code, writes);
        let width = code.load_static(schema.register(Register::WidthBytes));
        let src = code.binary(BinOp::Add, cursor, width);
        code.push(Op::StoreStatic { slot: schema.register(Register::Cursor), src });
        code.push(Op::Return { values: Vec::new() });
        Generator::leave_to_packer(code, slow, self.commit, vec![writes.logged, writes.touched], Vec::new());
    }
}

/// One more than the id of `value`. Null, and a value that is not yet interned, go to `slow`.
fn interned_number(code: &mut Assembler, value: Reg, slow: BlockId) -> Reg {
    code.require_with(Cmp::Ne, value, 0, slow);
    let header = code.load(value, 0);
    // The flag is the header's sign, and the id is the top half of the word before it.
    code.require_with(Cmp::Lt, header, 0, slow);
    let prefix = code.binary_with(BinOp::Sub, value, 8);
    let prefix = code.load(prefix, 0);
    let id = code.binary_with(BinOp::Shr, prefix, 32);
    code.binary_with(BinOp::Add, id, 1)
}
