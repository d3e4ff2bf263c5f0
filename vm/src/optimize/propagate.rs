//! Carries what is known of each register forward, and has `fold` rewrite instructions with it.

use super::Usage;
use super::available::{Available, Location};
use super::flow::predecessor_counts;
use super::fold::{Folded, Folder};
use crate::bytecode::{BlockId, Function, Kind, Op, Reg, Role};
use crate::code::Code;
use crate::program::TypeId;
use crate::scalar::{Cmp, Word};

/// What a register holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fact {
    Unknown,
    /// A number, or null.
    Const(Word),
    /// An interned value, or a fixed address.
    Pointer(Kind, Word),
    Copy(Reg),
    /// The outcome of a comparison.
    Test {
        cmp: Cmp,
        a: Reg,
        b: Reg,
    },
    /// A new object.
    Object(TypeId),
    /// The address of a static, or a pinned object.
    Static {
        slot: u32,
        words: u32,
        is_object: bool,
    },
    Register(Reg),
    Field {
        base: Reg,
        offset: u32,
        owner: Option<TypeId>,
    },
    Element {
        array: Reg,
        index: Reg,
        ty: TypeId,
    },
}

/// A register's last write on the path to the instruction at hand.
#[derive(Clone, Copy)]
struct Write {
    fact: Fact,
    time: u32,
}

pub(super) struct Facts {
    usage: Usage,
    /// What holds wherever the register can be read.
    global: Vec<Fact>,
    on_path: Vec<Write>,
    undo: Vec<(Reg, Write)>,
    available: Available,
    time: u32,
}

impl Fact {
    fn of(op: &Op) -> Fact {
        match *op {
            Op::Const { value, .. } => Fact::Const(value),
            Op::Move { src, .. } => Fact::Copy(src),
            Op::Compare { cmp, a, b, .. } => Fact::Test { cmp, a, b },
            Op::New { ty, .. } | Op::NewArray { ty, .. } => Fact::Object(ty),
            Op::StaticAddr { slot, words, .. } => Fact::Static { slot, words, is_object: false },
            Op::Pinned { slot, words, .. } => Fact::Static { slot, words, is_object: true },
            Op::Pointer { kind, value, .. } => Fact::Pointer(kind, value),
            Op::RegAddr { first, .. } => Fact::Register(first),
            Op::FieldAddr { base, offset, owner, .. } => Fact::Field { base, offset, owner },
            Op::ElemAddr { array, index, ty, .. } => Fact::Element { array, index, ty },
            _ => Fact::Unknown,
        }
    }

    /// Whether `test` holds for each register whose value the fact speaks of.
    #[inline]
    fn all_sources(&self, test: impl Fn(Reg) -> bool) -> bool {
        match *self {
            Fact::Copy(reg) | Fact::Field { base: reg, .. } => test(reg),
            Fact::Test { a, b, .. } | Fact::Element { array: a, index: b, .. } => test(a) && test(b),
            _ => true,
        }
    }
}

impl Facts {
    #[inline]
    pub fn get(&self, reg: Reg) -> Fact {
        let Write { ref fact, time } = self.on_path[reg.index()];
        if !matches!(fact, Fact::Unknown)
            && fact.all_sources(|source| self.on_path[source.index()].time < time)
        {
            *fact
        } else {
            self.global[reg.index()]
        }
    }

    pub fn constant(&self, reg: Reg) -> Option<Word> {
        self.fixed(reg).map(|(_, value)| value)
    }

    /// A constant with its kind.
    pub fn fixed(&self, reg: Reg) -> Option<(Kind, Word)> {
        match self.get(reg) {
            Fact::Const(value) => Some((Kind::Number, value)),
            Fact::Pointer(kind, value) => Some((kind, value)),
            _ => None,
        }
    }

    /// A register that already holds what `load` would read.
    pub fn loaded(&self, code: &Code, load: &Op) -> Option<Reg> {
        // An addressed register is memory too: writing it changes words, and a store may change it.
        let unchanged_since =
            |reg: Reg, time| self.on_path[reg.index()].time <= time && !self.usage.is_addressed(reg);
        self.available.find(Location::of(code, load)?.0, unchanged_since)
    }

    fn pass(&mut self, code: &Code, op: &Op) {
        let fact = Fact::of(op);
        let outputs = op.outputs();
        outputs.iter().for_each(|&reg| self.record(reg, fact));
        self.available.record(code, op, self.time);
        if outputs.iter().any(|&reg| self.usage.is_addressed(reg)) {
            self.available.forget();
        }
    }

    fn position(&self) -> (usize, usize) {
        (self.undo.len(), self.available.len())
    }

    fn record(&mut self, reg: Reg, mut fact: Fact) {
        if self.usage.is_addressed(reg) || !fact.all_sources(|source| !self.usage.is_addressed(source)) {
            fact = Fact::Unknown;
        }
        if self.usage.is_single(reg) && fact.all_sources(|source| self.usage.is_single(source)) {
            self.global[reg.index()] = fact;
        }
        self.time += 1;
        let old = std::mem::replace(&mut self.on_path[reg.index()], Write { fact, time: self.time });
        self.undo.push((reg, old));
    }

    fn rewind(&mut self, (length, available): (usize, usize)) {
        self.available.rewind(available);
        for (reg, write) in self.undo.drain(length..).rev() {
            self.on_path[reg.index()] = write;
        }
    }
}

/// The blocks must be in reverse postorder, so that a single write is seen before its reads.
pub(super) fn run(code: &Code, function: &mut Function) -> bool {
    let registers = function.registers as usize;
    let mut facts = Facts {
        usage: Usage::of(function),
        global: vec![Fact::Unknown; registers],
        on_path: vec![Write { fact: Fact::Unknown, time: 0 }; registers],
        undo: Vec::with_capacity(registers),
        available: Available::default(),
        time: 0,
    };
    let counts = predecessor_counts(function);
    let mut starts_path: Vec<bool> = counts.iter().map(|&count| count != 1).collect();
    starts_path[0] = true;
    function
        .blocks
        .iter()
        .filter_map(|block| block.handler)
        .for_each(|handler| starts_path[handler.index()] = true);
    let (mut changed, mut pending) = (false, Vec::new());
    for root in (0..function.blocks.len()).filter(|&at| starts_path[at]) {
        pending.push((BlockId(root as u32), (0, 0)));
        while let Some((id, known)) = pending.pop() {
            facts.rewind(known);
            let block = &mut function.blocks[id.index()];
            block.instrs.retain_mut(|instr| {
                let stays = rewrite(code, &facts, &mut instr.op, &mut changed);
                facts.pass(code, &instr.op);
                stays
            });
            block.terminator().each_target(|&next| {
                if !starts_path[next.index()] {
                    pending.push((next, facts.position()));
                }
            });
        }
    }
    changed
}

/// False if the instruction can go.
fn rewrite(code: &Code, facts: &Facts, op: &mut Op, changed: &mut bool) -> bool {
    if matches!(op, Op::Const { .. } | Op::Jump { .. }) {
        return true;
    }
    loop {
        op.each_reg_mut(|reg, role| {
            if role != Role::Def
                && let Fact::Copy(source) = facts.get(*reg)
            {
                *reg = source;
                *changed = true;
            }
        });
        match (Folder { code, facts }).fold(op) {
            None => return true,
            Some(Folded::Into(simpler)) => *op = simpler,
            Some(Folded::Away) => return false,
        }
        *changed = true;
    }
}
