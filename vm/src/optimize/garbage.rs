//! Makes each outermost loop that allocates offer its garbage back now and then.

use super::Usage;
use super::liveness::Liveness;
use crate::bytecode::{Block, BlockId, Function, Op, Reg};
use crate::code::Code;
use crate::scalar::{BinOp, Cmp, Scalar};

const ROUNDS_BETWEEN_OFFERS: u64 = 64;
/// An allocation that lies deeper in calls is overlooked.
const CALLS_FOLLOWED: u32 = 2;

fn allocates(code: &Code, block: &Block, calls: u32) -> bool {
    let is_rare = |op: &Op| matches!(*op, Op::Call { func, .. } if code.source(func).never_inline);
    let makes = |op: &Op| match *op {
        Op::Call { func, .. } => {
            calls > 0 && code.source(func).blocks.iter().any(|block| allocates(code, block, calls - 1))
        }
        _ => matches!(
            op,
            Op::New { .. } | Op::NewArray { .. } | Op::CallNative { .. } | Op::CallVirtual { .. }
        ),
    };
    let ops = || block.instrs.iter().map(|instr| &instr.op);
    !block.is_cold() && !ops().any(is_rare) && ops().any(makes)
}

/// The first and the last block of each outermost loop. Blocks are in reverse postorder.
fn outermost_loops(function: &Function) -> Vec<(usize, usize)> {
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (at, block) in function.blocks.iter().enumerate() {
        if let Some(mut top) =
            block.successors().iter().map(|next| next.index()).filter(|&next| next <= at).min()
        {
            while let Some(inner) = loops.pop_if(|last| last.1 >= top) {
                top = top.min(inner.0);
            }
            loops.push((top, at));
        }
    }
    loops
}

/// True if it has changed the function, whose blocks are then out of order.
pub(super) fn offer(code: &Code, function: &mut Function) -> bool {
    let mut loops = outermost_loops(function);
    let blocks = &function.blocks;
    loops.retain(|&(top, last)| {
        top > 0 && blocks[top..=last].iter().any(|block| allocates(code, block, CALLS_FOLLOWED))
    });
    if loops.is_empty() {
        return false;
    }
    let (usage, liveness) = (Usage::of(function), Liveness::of(function));
    let addressed: Vec<Reg> =
        (0..function.registers).map(Reg).filter(|&reg| usage.is_addressed(reg)).collect();
    for (top, last) in loops {
        let [mark, left, one, zero] = [(); 4].map(|()| function.new_reg());
        let like = function.blocks[top].instrs[0].clone();
        let (target, live) =
            (BlockId(top as u32), liveness.live_in(top).chain(addressed.iter().copied()).collect());
        let restart = Op::Const { dst: left, value: ROUNDS_BETWEEN_OFFERS };
        let offer = [Op::Reclaim { dst: mark, mark, live }, restart.clone(), Op::Jump { target }];
        let offer = function.push_block(offer.map(|op| like.with(op)).into(), None);
        let count = [
            Op::Const { dst: one, value: 1 },
            Op::Binary { op: BinOp::Sub, ty: Scalar::I64, dst: left, a: left, b: one },
            Op::Const { dst: zero, value: 0 },
            Op::Branch { cmp: Cmp::Ne, a: left, b: zero, then: target, otherwise: offer },
        ];
        let count = function.push_block(count.map(|op| like.with(op)).into(), None);
        for block in &mut function.blocks[top..=last] {
            let end = block.instrs.len() - 1;
            block.instrs[end].op.each_target_mut(|next| *next = if *next == target { count } else { *next });
        }
        function.blocks[0]
            .instrs
            .splice(..0, [Op::Const { dst: mark, value: 0 }, restart].map(|op| like.with(op)));
    }
    true
}
