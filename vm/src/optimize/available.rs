//! Remembers what recent loads and stores on the path left in registers, so that no word is read twice.

use crate::bytecode::{Op, Reg};
use crate::code::Code;
use crate::program::FuncId;

/// So many of the latest entries are searched.
const REMEMBERED: usize = 32;

/// A function that reaches more than so many others is taken to write.
const MOST_READERS: usize = 24;

/// A word of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Static(u32),
    Field(Reg, u32),
    Element(Reg, Reg, u32),
    /// What a function that only reads returns for these arguments.
    Result(FuncId, [Option<Reg>; 2]),
    /// These two never change.
    Length(Reg),
    Type(Reg),
}

#[derive(Clone, Copy)]
enum Event {
    Holds {
        location: Location,
        reg: Reg,
        time: u32,
    },
    /// A store, which may be to any word that is not told apart by its offset or slot.
    Wrote(Location),
    Called,
}

#[derive(Default)]
pub(super) struct Available {
    events: Vec<Event>,
}

impl Location {
    /// What `op` reads or writes, with the register that then holds the same word.
    pub fn of(code: &Code, op: &Op) -> Option<(Location, Reg)> {
        Some(match *op {
            Op::LoadStatic { slot, dst: reg } | Op::StoreStatic { slot, src: reg } => {
                (Location::Static(slot), reg)
            }
            Op::Load { base, offset, dst: reg } | Op::Store { base, offset, src: reg, .. } => {
                (Location::Field(base, offset), reg)
            }
            Op::LoadElem { array, index, offset, dst: reg, .. }
            | Op::StoreElem { array, index, offset, src: reg, .. } => {
                (Location::Element(array, index, offset), reg)
            }
            Op::Call { func, ref args, ref results }
                if args.len() <= 2 && results.len() == 1 && code.only_reads(func) =>
            {
                (Location::Result(func, [0, 1].map(|at| args.get(at).copied())), results[0])
            }
            Op::Length { dst, array } => (Location::Length(array), dst),
            Op::TypeOf { dst, object } => (Location::Type(object), dst),
            _ => return None,
        })
    }

    fn registers(self) -> [Option<Reg>; 2] {
        match self {
            Location::Static(_) => [None, None],
            Location::Result(_, args) => args,
            Location::Field(reg, _) | Location::Length(reg) | Location::Type(reg) => [Some(reg), None],
            Location::Element(array, index, _) => [Some(array), Some(index)],
        }
    }

    fn is_constant(self) -> bool {
        matches!(self, Location::Length(_) | Location::Type(_))
    }

    fn may_overlap(self, other: Location) -> bool {
        match (self, other) {
            (Location::Static(a), Location::Static(b))
            | (Location::Element(_, _, a), Location::Element(_, _, b)) => a == b,
            (Location::Field(a, x), Location::Field(b, y)) => a != b || x == y,
            _ => !self.is_constant(),
        }
    }
}

impl Available {
    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn rewind(&mut self, length: usize) {
        self.events.truncate(length);
    }

    /// Any word may have changed.
    pub fn forget(&mut self) {
        self.events.push(Event::Called);
    }

    /// Notes an instruction whose results were written at `time` at the latest.
    pub fn record(&mut self, code: &Code, op: &Op, time: u32) {
        match (Location::of(code, op), op.outputs().first()) {
            (Some((location, reg)), None) => {
                self.events.extend([Event::Wrote(location), Event::Holds { location, reg, time }])
            }
            // A load that overwrites its own base says nothing of the new base.
            (Some((location, reg)), _) if !location.registers().contains(&Some(reg)) => {
                self.events.push(Event::Holds { location, reg, time })
            }
            _ if matches!(*op, Op::Call { func, .. } if code.only_reads(func)) => {}
            _ if matches!(
                op,
                Op::Call { .. }
                    | Op::CallVirtual { .. }
                    | Op::CallNative { .. }
                    | Op::Attempt { .. }
                    | Op::Catch { .. }
            ) =>
            {
                self.forget()
            }
            _ => {}
        }
    }

    /// A register that holds the word at `wanted`. `unchanged_since` tells whether a register still has the value that it had.
    pub fn find(&self, wanted: Location, unchanged_since: impl Fn(Reg, u32) -> bool) -> Option<Reg> {
        let current = |location: Location, time| {
            location.registers().into_iter().flatten().all(|reg| unchanged_since(reg, time))
        };
        for &event in self.events.iter().rev().take(REMEMBERED) {
            match event {
                Event::Holds { location, reg, time } if location == wanted => {
                    return (current(location, time) && unchanged_since(reg, time)).then_some(reg);
                }
                Event::Wrote(location) if wanted.may_overlap(location) => return None,
                Event::Called if !wanted.is_constant() => return None,
                _ => {}
            }
        }
        None
    }
}

/// Whether `func` and all that it calls leave memory as it is, and allocate nothing.
pub(crate) fn only_reads(code: &Code, func: FuncId) -> bool {
    let mut functions = vec![func];
    let mut done = 0;
    while let Some(&func) = functions.get(done) {
        done += 1;
        if code.source(func).repeatable {
            continue;
        }
        // What leads to a throw makes its exception, but then the call has no result.
        let blocks = &code.source(func).blocks;
        let may_catch = blocks.iter().any(|block| block.handler.is_some());
        for instr in blocks.iter().filter(|block| !block.is_cold()).flat_map(|block| &block.instrs) {
            match instr.op {
                Op::Call { func, .. } => functions.extend((!functions.contains(&func)).then_some(func)),
                Op::CallNative { native, .. }
                    if code.native(native).is_some_and(|native| native.tests_for_open_values) => {}
                Op::StoreStatic { .. }
                | Op::Store { .. }
                | Op::StoreElem { .. }
                | Op::New { .. }
                | Op::NewArray { .. } => return false,
                Op::CallVirtual { .. } | Op::CallNative { .. } | Op::Attempt { .. } => {
                    return false;
                }
                _ => {}
            }
        }
        if may_catch || blocks.is_empty() || functions.len() > MOST_READERS {
            return false;
        }
    }
    true
}
