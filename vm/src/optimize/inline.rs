//! Replaces calls by the bodies of their callees, and virtual calls by tests for the few types that have the method.

use std::sync::Arc;

use crate::bytecode::{Block, BlockId, Function, Inlined, Instr, Op, Reg, Site};
use crate::code::Code;
use crate::program::{FuncId, Selector};
use crate::scalar::Cmp;

/// Callees of up to so many instructions are inlined while the caller has fewer than so many.
const BUDGETS: [(usize, usize); 3] = [(12, 4000), (48, 1200), (160, 500)];
const LARGEST_RECURSIVE_CALLEE: usize = 24;
const MOST_GUESSED_TYPES: usize = 4;

/// One round: the calls that inlined bodies bring in wait for the next.
pub(super) fn run(code: &Code, func: FuncId, function: &mut Function) -> bool {
    let (mut size, mut changed) = (function.size(), false);
    for at in 0..function.blocks.len() {
        if function.blocks[at].is_cold() {
            continue;
        }
        // From the end, so that splitting the block leaves the positions before the split alone.
        for position in (0..function.blocks[at].instrs.len()).rev() {
            let Instr { op, site } = &function.blocks[at].instrs[position];
            match *op {
                Op::Call { func: callee, .. } if is_worthwhile(code, func, callee, site, size) => {
                    let body = code.simplified(callee);
                    size += body.size();
                    splice(function, BlockId(at as u32), position, callee, body);
                }
                Op::CallVirtual { selector, .. } if size < BUDGETS[1].1 && has_few_types(code, selector) => {
                    devirtualize(code, function, BlockId(at as u32), position);
                }
                _ => continue,
            }
            changed = true;
        }
    }
    changed
}

fn is_worthwhile(code: &Code, caller: FuncId, callee: FuncId, site: &Site, caller_size: usize) -> bool {
    // Simplifying a body costs time even if it is then too large.
    if code.source(callee).never_inline
        || code.source(callee).size() > 4 * BUDGETS[2].0
        || site.inlined_calls().any(|outer| outer.callee == callee)
    {
        return false;
    }
    let body = code.simplified(callee);
    let largest = if callee == caller { LARGEST_RECURSIVE_CALLEE } else { usize::MAX };
    let ends_well = body.instrs().any(|instr| matches!(instr.op, Op::Return { .. } | Op::Disable));
    ends_well && BUDGETS.iter().any(|&(small, room)| body.size() <= small.min(largest) && caller_size < room)
}

fn has_few_types(code: &Code, selector: Selector) -> bool {
    (1..=MOST_GUESSED_TYPES).contains(&code.image.implementations(selector).len())
}

/// Takes the instruction at `position` out, and moves what follows it to a new block.
pub(crate) fn split(function: &mut Function, block: BlockId, position: usize) -> (Instr, BlockId) {
    let Block { instrs, handler } = &mut function.blocks[block.index()];
    let (rest, handler) = (instrs.split_off(position + 1), *handler);
    let taken = instrs.remove(position);
    match taken.op {
        Op::Attempt { then, .. } => (taken, then),
        _ => (taken, function.push_block(rest, handler)),
    }
}

fn devirtualize(code: &Code, function: &mut Function, block: BlockId, position: usize) {
    let (call, rest) = split(function, block, position);
    let Op::CallVirtual { selector, ref args, ref results } = call.op else {
        return;
    };
    let (ty, handler) = (function.new_reg(), function.blocks[block.index()].handler);
    let mut current = block;
    function.blocks[block.index()].instrs.push(call.with(Op::TypeOf { dst: ty, object: args[0] }));
    for &(candidate, func) in code.image.implementations(selector) {
        let direct =
            [Op::Call { func, args: args.clone(), results: results.clone() }, Op::Jump { target: rest }];
        let then = function.push_block(direct.map(|op| call.with(op)).into(), handler);
        let (otherwise, key) = (function.push_block(Vec::new(), handler), function.new_reg());
        let test = [
            Op::Const { dst: key, value: candidate.0.into() },
            Op::Branch { cmp: Cmp::Eq, a: ty, b: key, then, otherwise },
        ];
        function.blocks[current.index()].instrs.extend(test.map(|op| call.with(op)));
        current = otherwise;
    }
    function.blocks[current.index()].instrs.push(call.with(Op::Trap { message: code.image.no_method }));
}

/// Puts `body` in place of the `Call` or `Attempt` at `position`. Under an `Attempt`, each call in
/// the body must be one too, or never be disabled.
pub(crate) fn splice(
    function: &mut Function,
    block: BlockId,
    position: usize,
    callee: FuncId,
    body: &Function,
) {
    let (call, rest) = split(function, block, position);
    let (args, results) = (call.op.inputs(), call.op.outputs());
    let (first_reg, first_block) = (function.registers, function.blocks.len() as u32);
    let outer_handler = function.blocks[block.index()].handler;
    function.registers += body.registers;

    let entry = &mut function.blocks[block.index()].instrs;
    entry.extend((first_reg..).zip(args).map(|(dst, src)| call.with(Op::Move { dst: Reg(dst), src })));
    entry.push(call.with(Op::Jump { target: BlockId(first_block) }));

    let frame = Arc::new(Inlined { callee, call: call.site.clone() });
    for mut copy in body.blocks.iter().cloned() {
        copy.retarget(|target| BlockId(first_block + target.0));
        copy.handler = copy.handler.or(outer_handler);
        for instr in &mut copy.instrs {
            instr.op.map_registers(|reg| Reg(first_reg + reg.0));
            instr.site = within(&instr.site, &frame);
        }
        let exit = match (copy.terminator(), &call.op) {
            (Op::Return { values }, _) => {
                let moves = results.iter().zip(values).map(|(&dst, &src)| Op::Move { dst, src });
                moves.chain([Op::Jump { target: rest }]).collect()
            }
            (Op::Disable, &Op::Attempt { disabled, .. }) => vec![Op::Jump { target: disabled }],
            _ => Vec::new(),
        };
        if !exit.is_empty() {
            copy.instrs.pop();
            copy.instrs.extend(exit.into_iter().map(|op| call.with(op)));
        }
        function.blocks.push(copy);
    }
}

/// A site of the callee, as seen from the function that it is inlined into.
fn within(site: &Site, frame: &Arc<Inlined>) -> Site {
    let inlined = match &site.inlined {
        None => Arc::clone(frame),
        Some(inner) => Arc::new(Inlined { callee: inner.callee, call: within(&inner.call, frame) }),
    };
    Site { span: site.span, inlined: Some(inlined) }
}
