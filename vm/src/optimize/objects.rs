//! Turns objects that never leave their function, such as closures and enumerators, into registers.

use ahash::HashMap;

use super::Usage;
use crate::bytecode::{FIRST_FIELD, Function, Op, Reg, Role};
use crate::code::Code;

const MOST_FIELDS: usize = 16;

pub(super) fn dissolve(code: &Code, function: &mut Function) -> bool {
    let fields = |ty| code.image.layout(ty).slots.len();
    let mut local: HashMap<Reg, Option<Reg>> = HashMap::default();
    for instr in function.instrs() {
        if let Op::New { dst, ty } = instr.op
            && fields(ty) <= MOST_FIELDS
        {
            local.insert(dst, None);
        }
    }
    if local.is_empty() {
        return false;
    }
    let usage = Usage::of(function);
    local.retain(|&object, _| usage.is_single(object));
    for instr in function.instrs() {
        match instr.op {
            Op::Load { offset: FIRST_FIELD.., .. } => {}
            Op::Store { src, .. } => _ = local.remove(&src),
            _ => instr.op.each_reg(|reg, role| {
                if role != Role::Def {
                    local.remove(reg);
                }
            }),
        }
    }
    // Registers are handed out in program order, so the result does not depend on the map's.
    let mut next = function.registers;
    for instr in function.instrs() {
        if let Op::New { dst, ty } = instr.op
            && let Some(first) = local.get_mut(&dst)
        {
            *first = Some(Reg(next));
            next += fields(ty) as u32;
        }
    }
    function.registers = next;
    let field = |object: Reg, offset: u32| Some(Reg((*local.get(&object)?)?.0 + offset - FIRST_FIELD));
    for block in function.blocks.iter_mut().filter(|_| !local.is_empty()) {
        for instr in std::mem::take(&mut block.instrs) {
            match instr.op {
                Op::New { dst, ty } if local.contains_key(&dst) => {
                    let zeroed = (0..fields(ty) as u32).filter_map(|at| field(dst, FIRST_FIELD + at));
                    block.instrs.extend(zeroed.map(|dst| instr.with(Op::Const { dst, value: 0 })));
                }
                Op::Load { dst, base, offset } if let Some(src) = field(base, offset) => {
                    block.instrs.push(instr.with(Op::Move { dst, src }));
                }
                Op::Store { base, offset, src, .. } if let Some(dst) = field(base, offset) => {
                    block.instrs.push(instr.with(Op::Move { dst, src }));
                }
                _ => block.instrs.push(instr),
            }
        }
    }
    !local.is_empty()
}
