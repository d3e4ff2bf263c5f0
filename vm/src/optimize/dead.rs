//! Removes instructions whose results nobody reads, and copies that a write can make itself.

use super::Usage;
use super::liveness::Liveness;
use crate::bytecode::{Function, Instr, Op, Reg, Role};

/// How far back a copy looks for the write of its source.
const COPY_WINDOW: usize = 6;

pub(super) fn remove(function: &mut Function) -> bool {
    let (usage, liveness) = (Usage::of(function), Liveness::of(function));
    // A register is in one of these sets while its entry is the number of the block at hand.
    let mut live = vec![usize::MAX; function.registers as usize];
    let mut handled = live.clone();
    let mut changed = false;
    for (at, block) in function.blocks.iter_mut().enumerate() {
        block
            .terminator()
            .each_target(|target| liveness.live_in(target.index()).for_each(|reg| live[reg.index()] = at));
        if let Some(handler) = block.handler {
            liveness.live_in(handler.index()).for_each(|reg| handled[reg.index()] = at);
        }
        let watched = |reg: Reg| usage.is_addressed(reg) || handled[reg.index()] == at;
        // What stays gathers at the end of the block, from `kept` on.
        let mut kept = block.instrs.len();
        for position in (0..kept).rev() {
            let (front, after) = block.instrs.split_at_mut(kept);
            let (before, rest) = front.split_at_mut(position);
            let op = &mut rest[0].op;
            let needed = |reg: Reg| live[reg.index()] == at || watched(reg);
            let removable = match *op {
                Op::Move { dst, src } if needed(dst) => {
                    dst == src || (!needed(src) && !watched(dst) && write_directly(before, src, dst))
                }
                _ if op.outputs().iter().any(|&reg| needed(reg)) => false,
                _ => was_checked(op, before, &usage) || is_removable(op, after, watched),
            };
            if removable {
                changed = true;
                continue;
            }
            op.outputs().iter().for_each(|reg| live[reg.index()] = usize::MAX);
            op.each_input(|reg| live[reg.index()] = at);
            kept -= 1;
            if kept != position {
                block.instrs.swap(position, kept);
            }
        }
        block.instrs.drain(..kept);
    }
    changed
}

/// Makes the recent write of `src` go to `dst`, if nothing since has touched either.
fn write_directly(before: &mut [Instr], src: Reg, dst: Reg) -> bool {
    for instr in before.iter_mut().rev().take(COPY_WINDOW) {
        let outputs = instr.op.outputs();
        if outputs.contains(&dst) {
            return false;
        }
        if outputs.contains(&src) {
            instr.op.each_reg_mut(|reg, role| {
                if role == Role::Def && *reg == src {
                    *reg = dst
                }
            });
            return true;
        }
        if instr.op.reads(src) || instr.op.reads(dst) {
            return false;
        }
    }
    false
}

/// The array and the index that it checks for bounds.
fn element(op: &Op) -> Option<(Reg, Reg)> {
    match *op {
        Op::LoadElem { array, index, .. }
        | Op::StoreElem { array, index, .. }
        | Op::ElemAddr { array, index, .. } => Some((array, index)),
        _ => None,
    }
}

/// Whether `op` only reads an element that one of the instructions just before it has reached.
fn was_checked(op: &Op, before: &[Instr], usage: &Usage) -> bool {
    let (Some((array, index)), false) = (element(op), matches!(op, Op::StoreElem { .. })) else {
        return false;
    };
    let keeps_both =
        |earlier: &&Instr| !earlier.op.outputs().iter().any(|&output| output == array || output == index);
    let mut recent = before.iter().rev().take(COPY_WINDOW).take_while(keeps_both);
    !usage.is_addressed(array)
        && !usage.is_addressed(index)
        && recent.any(|earlier| element(&earlier.op) == Some((array, index)))
}

/// For an instruction whose result is unused. One that must stay for its null check is cut down to that.
/// `after` holds the rest of the block. A check may be left to a later instruction
/// if nothing that a handler can see happens in between.
fn is_removable(op: &mut Op, after: &[Instr], watched: impl Fn(Reg) -> bool) -> bool {
    let next_failure = |op: &Op| {
        let unchanged = |next: &Op| {
            next.is_pure() && !next.outputs().iter().any(|&output| op.reads(output) || watched(output))
        };
        after.iter().take(COPY_WINDOW).map(|instr| &instr.op).find(|next| !unchanged(next))
    };
    match *op {
        Op::New { .. } => true,
        Op::ElemAddr { .. } | Op::LoadElem { .. } => {
            next_failure(op).is_some_and(|next| element(next) == element(op))
        }
        Op::Load { .. }
        | Op::FieldAddr { .. }
        | Op::Length { .. }
        | Op::TypeOf { .. }
        | Op::CheckNull { .. } => {
            let object = op.dereferenced();
            let covered = next_failure(op).is_some_and(|next| next.dereferenced() == object);
            *op = object.map_or(op.clone(), |object| Op::CheckNull { object });
            covered
        }
        _ => op.is_pure(),
    }
}

/// Closes the gaps between the registers in use, keeping their order.
pub(super) fn renumber(function: &mut Function) {
    let usage = Usage::of(function);
    let mut count = 0;
    let mut number = |reg| {
        let used = u32::from(usage.is_used(Reg(reg)));
        count += used;
        Reg(count - used)
    };
    let mut numbers: Vec<Reg> = (0..function.registers).map(&mut number).collect();
    numbers.push(Reg(count));
    for instr in function.blocks.iter_mut().flat_map(|block| &mut block.instrs) {
        instr.op.map_registers(|reg| numbers[reg.index()]);
    }
    function.registers = count;
}
