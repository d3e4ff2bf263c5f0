//! Finds the sets and maps that a function only reaches by key.
//!
//! If such a collection is spread, the function depends on just the columns of those keys. Any
//! other use of it, or of a value made from it, counts as reading all of them.

use ahash::{HashMap, HashSet};

use crate::bytecode::{Function, Instr, KeyUse, Op, Reg};
use crate::code::Code;

/// The registers that hold such a collection, each with the static that it comes from.
pub(super) fn keyed_registers(code: &Code, function: &Function) -> HashMap<Reg, u32> {
    let mut groups = Groups((0..function.registers).collect());
    let mut exposed: Vec<Reg> = (0..function.params).map(Reg).collect();
    let (mut loads, mut stores) = (Vec::new(), Vec::new());
    for instr in function.instrs() {
        let lookup = lookup_around(code, instr);
        let key_use = if let Op::Call { func, .. } = instr.op { code.source(func).by_key } else { lookup };
        match instr.op {
            Op::Move { dst, src } => groups.join(dst, src),
            Op::CheckNull { .. } => {}
            Op::LoadStatic { dst, slot } if lookup.is_none() => loads.push((dst, slot)),
            Op::StoreStatic { src, slot } => stores.push((src, slot)),
            Op::RegAddr { dst, first, words } => {
                exposed.extend((first.0..first.0 + words).map(Reg).chain([dst]))
            }
            Op::Call { ref args, ref results, .. } | Op::CallNative { ref args, ref results, .. }
                if key_use.is_some() =>
            {
                exposed.extend(&args[1..]);
                match key_use {
                    Some(KeyUse::Changes) => groups.join(args[0], results[0]),
                    _ => exposed.extend(results),
                }
            }
            // For a value that is spread, a lookup does nothing but make its call.
            _ if lookup.is_some() => {}
            ref op => exposed.extend(op.inputs().iter().chain(op.outputs())),
        }
    }
    let mut statics: HashMap<Reg, u32> = loads.iter().map(|&(reg, slot)| (groups.first(reg), slot)).collect();
    let strays =
        loads.iter().chain(&stores).filter(|(reg, slot)| statics.get(&groups.first(*reg)) != Some(slot));
    exposed.extend(strays.map(|stray| stray.0));
    let exposed: HashSet<Reg> = exposed.into_iter().map(|reg| groups.first(reg)).collect();
    statics.retain(|group, _| !exposed.contains(group));
    (0..function.registers)
        .map(Reg)
        .filter_map(|reg| Some((reg, *statics.get(&groups.first(reg))?)))
        .collect()
}

/// What the memoised method does, if `instr` is part of the lookup for one that goes by key.
fn lookup_around(code: &Code, instr: &Instr) -> Option<KeyUse> {
    // The method itself is replaced by its lookup, and its plain copy is never inlined.
    let callee = code.source(instr.site.inlined_calls().next()?.callee);
    callee.by_key.filter(|_| callee.memoize.is_none())
}

/// Registers that may hold the same collection. Each points at an earlier one of its group, or at itself.
struct Groups(Vec<u32>);

impl Groups {
    fn first(&self, mut reg: Reg) -> Reg {
        while self.0[reg.index()] != reg.0 {
            reg = Reg(self.0[reg.index()]);
        }
        reg
    }

    fn join(&mut self, a: Reg, b: Reg) {
        let (a, b) = (self.first(a), self.first(b));
        self.0[a.0.max(b.0) as usize] = a.0.min(b.0);
    }
}
