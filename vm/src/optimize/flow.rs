//! Passes over the control-flow graph.

use std::mem;

use super::Usage;
use crate::bytecode::{Block, BlockId, Function, Instr, Op};

/// The most instructions, constants included, of a block that is copied to decide its branch.
const LONGEST_THREADED_BLOCK: usize = 5;

/// Skips empty blocks, joins straight lines, and leaves the reachable blocks in reverse postorder.
pub(crate) fn tidy(function: &mut Function) {
    skip_empty_blocks(function);
    join_straight_lines(function);
    let order = reverse_postorder(function);
    if order.iter().enumerate().all(|(at, block)| block.index() == at) {
        return function.blocks.truncate(order.len());
    }
    let mut numbers = vec![BlockId(0); function.blocks.len()];
    for (number, old) in order.iter().enumerate() {
        numbers[old.index()] = BlockId(number as u32);
    }
    let renumbered = order.iter().map(|old| {
        let mut block = mem::take(&mut function.blocks[old.index()]);
        block.retarget(|target| numbers[target.index()]);
        block
    });
    function.blocks = renumbered.collect();
}

fn skip_empty_blocks(function: &mut Function) {
    let mut finals: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).collect();
    // Only forward jumps are followed, so no cycle is; the next call sees the rest in order.
    for (at, block) in function.blocks.iter().enumerate().rev() {
        if let [Instr { op: Op::Jump { target }, .. }] = block.instrs[..]
            && target.index() > at
        {
            finals[at] = finals[target.index()];
        }
    }
    for block in &mut function.blocks {
        block.retarget(|target| finals[target.index()]);
        if block.handler.is_some() && !block.instrs.iter().any(|instr| instr.op.can_fail()) {
            block.handler = None;
        }
        if let Some(Instr { op, .. }) = block.instrs.last_mut()
            && let Op::Branch { then, otherwise, .. } = *op
            && then == otherwise
        {
            *op = Op::Jump { target: then };
        }
    }
}

/// How many edges lead to each reachable block. The entry has one from the caller.
pub(crate) fn predecessor_counts(function: &Function) -> Vec<u32> {
    let mut counts = vec![0; function.blocks.len()];
    let mut pending = vec![BlockId(0)];
    while let Some(block) = pending.pop() {
        counts[block.index()] += 1;
        if counts[block.index()] == 1 {
            function.blocks[block.index()].each_successor(|next| pending.push(next));
        }
    }
    counts
}

fn join_straight_lines(function: &mut Function) {
    let counts = predecessor_counts(function);
    for at in (0..function.blocks.len()).filter(|&at| counts[at] > 0) {
        while let Some(&Instr { op: Op::Jump { target }, .. }) = function.blocks[at].instrs.last()
            && counts[target.index()] == 1
            && function.blocks[target.index()].handler == function.blocks[at].handler
        {
            let tail = mem::take(&mut function.blocks[target.index()].instrs);
            function.blocks[at].instrs.pop();
            function.blocks[at].instrs.extend(tail);
        }
    }
}

/// A branch's `then` side comes first, which keeps a loop's body together.
fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let mut seen = vec![false; function.blocks.len()];
    let mut order = Vec::with_capacity(seen.len());
    // Each block is there to be entered, or to be left once all above it are done.
    let mut pending = Vec::with_capacity(seen.len());
    pending.push((BlockId(0), false));
    while let Some((block, is_done)) = pending.pop() {
        if is_done {
            order.push(block);
        } else if !mem::replace(&mut seen[block.index()], true) {
            pending.push((block, true));
            function.blocks[block.index()].each_successor(|next| pending.push((next, false)));
        }
    }
    order.reverse();
    order
}

/// Where a block sets a flag only to jump to a test of it, gives the block its own copy of the test.
/// That is what `&&`, `||` and inlined predicates leave behind.
pub(super) fn thread_jumps(function: &mut Function) -> bool {
    let (mut usage, mut changed) = (None, false);
    for at in 0..function.blocks.len() {
        let block = &function.blocks[at];
        let &Op::Jump { target } = block.terminator() else {
            continue;
        };
        let test = &function.blocks[target.index()];
        if target.index() <= at || !is_bare_test(test) {
            continue;
        }
        let usage = usage.get_or_insert_with(|| Usage::of(function));
        if decides(usage, block, test) {
            let mut copy = test.instrs.clone();
            // Constants get registers of their own, so that each is still written once.
            for position in 0..copy.len() {
                if let Some((dst, _)) = copy[position].op.constant()
                    && usage.is_temporary(dst)
                    && copy.iter().any(|instr| instr.op.reads(dst))
                {
                    let fresh = function.new_reg();
                    copy.iter_mut().for_each(|instr| {
                        instr.op.each_reg_mut(|reg, _| *reg = if *reg == dst { fresh } else { *reg })
                    });
                }
            }
            function.blocks[at].instrs.pop();
            function.blocks[at].instrs.extend(copy);
            changed = true;
        }
    }
    changed
}

/// Whether it is short, and holds only constants, copies and a choice of the next block.
fn is_bare_test(block: &Block) -> bool {
    let is_cheap = |instr: &Instr| {
        matches!(
            instr.op,
            Op::Const { .. } | Op::Pointer { .. } | Op::Move { .. } | Op::Branch { .. } | Op::Switch { .. }
        )
    };
    block.instrs.len() <= LONGEST_THREADED_BLOCK && block.instrs.iter().all(is_cheap)
}

fn decides(usage: &Usage, block: &Block, test: &Block) -> bool {
    let (flag, other) = match *test.terminator() {
        Op::Branch { a, b, .. } if usage.constant(a).is_some() => (b, Some(a)),
        Op::Branch { a, b, .. } => (a, Some(b)),
        Op::Switch { src, .. } => (src, None),
        _ => return false,
    };
    let last_write = block.instrs.iter().rev().take(16).find(|instr| instr.op.outputs().contains(&flag));
    other.is_none_or(|other| usage.constant(other).is_some())
        && last_write.is_some_and(|instr| {
            instr.op.constant().is_some() || (other.is_some() && matches!(instr.op, Op::Compare { .. }))
        })
}
