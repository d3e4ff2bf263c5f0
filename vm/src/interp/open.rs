//! Rewrites a function for open mode, so that few kinds of instruction look at values.

use crate::bytecode::{Function, Instr, Op};
use crate::open;
use crate::scalar::{BinOp, Cmp, Scalar, Word};

pub(super) fn prepare(function: Function) -> Function {
    with_checked_constants(with_explicit_tests(function))
}

/// Turns each branch, and each case of a switch, into a `Compare` and a branch on its result.
fn with_explicit_tests(mut function: Function) -> Function {
    let (holds, constant) = (function.new_reg(), function.new_reg());
    let test = |like: &Instr, cmp, a, b, then, otherwise| {
        [
            Op::Compare { cmp, dst: holds, a, b },
            Op::Const { dst: constant, value: 0 },
            Op::Branch { cmp: Cmp::Ne, a: holds, b: constant, then, otherwise },
        ]
        .map(|op| like.with(op))
    };
    for at in 0..function.blocks.len() {
        let Some(last) = function.blocks[at].instrs.pop() else {
            continue;
        };
        let tail = match last.op {
            Op::Branch { cmp, a, b, then, otherwise } => test(&last, cmp, a, b, then, otherwise).to_vec(),
            Op::Switch { src, ref keys, ref targets, mut otherwise } => {
                for (&value, &target) in keys.iter().zip(targets).rev() {
                    let mut instrs = vec![last.with(Op::Const { dst: constant, value })];
                    instrs.extend(test(&last, Cmp::Eq, src, constant, target, otherwise));
                    otherwise = function.push_block(instrs, function.blocks[at].handler);
                }
                vec![last.with(Op::Jump { target: otherwise })]
            }
            _ => vec![last],
        };
        function.blocks[at].instrs.extend(tail);
    }
    function
}

/// Computes each constant that may look like an open value, since the results of arithmetic are checked.
fn with_checked_constants(mut function: Function) -> Function {
    let ones = function.new_reg();
    for block in &mut function.blocks {
        for instr in std::mem::take(&mut block.instrs) {
            match instr.op {
                Op::Const { dst, value } if open::may_be_open(value) => {
                    let ops = [
                        Op::Const { dst, value: !value },
                        Op::Const { dst: ones, value: Word::MAX },
                        Op::Binary { op: BinOp::Xor, ty: Scalar::U64, dst, a: dst, b: ones },
                    ];
                    block.instrs.extend(ops.map(|op| instr.with(op)));
                }
                _ => block.instrs.push(instr),
            }
        }
    }
    function
}
