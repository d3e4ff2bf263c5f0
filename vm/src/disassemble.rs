//! Bytecode as text.

use std::fmt::{self, Display, Formatter};

use crate::bytecode::{Function, Op};
use crate::program::{FuncId, Program};
use crate::vm::Vm;

/// One function, with the names behind its operands.
pub struct Listing<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Vm {
    /// A function as the compiler emitted it or, if `optimized`, as both tiers run it.
    pub fn disassemble(&self, func: FuncId, optimized: bool) -> Listing<'_> {
        let function = if optimized { self.code.optimized(func) } else { self.code.source(func) };
        Listing { program: self.program(), function }
    }
}

impl Listing<'_> {
    fn remark(&self, op: &Op) -> Option<String> {
        let program = self.program;
        match op {
            Op::Literal { string, .. } | Op::Trap { message: string } => {
                Some(format!("{:?}", String::from_utf16_lossy(&program.strings[string.index()])))
            }
            Op::LoadStatic { slot, .. } | Op::StoreStatic { slot, .. } | Op::StaticAddr { slot, .. } => {
                let holds = |field: &&crate::Field| {
                    (field.offset..field.offset + program.words(field.ty)).contains(slot)
                };
                program.statics.iter().find(holds).map(|field| field.name.clone())
            }
            Op::New { ty, .. } | Op::NewArray { ty, .. } | Op::IsInstance { ty, .. } => {
                Some(program.ty(*ty).name.clone())
            }
            Op::Call { func, .. } | Op::Attempt { func, .. } => {
                Some(program.functions.get(func.index())?.name.clone())
            }
            Op::CallNative { native, .. } => Some(program.natives.get(native.index())?.name.clone()),
            _ => None,
        }
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Function { name, params, results, blocks, .. } = self.function;
        writeln!(f, "{name} ({params} in, {results} out)")?;
        for (at, block) in blocks.iter().enumerate() {
            match block.handler {
                Some(handler) => writeln!(f, "  b{at}, handled by {handler:?}:")?,
                None => writeln!(f, "  b{at}:")?,
            }
            for instr in &block.instrs {
                match self.remark(&instr.op) {
                    Some(remark) => writeln!(f, "    {:?}  ; {remark}", instr.op)?,
                    None => writeln!(f, "    {:?}", instr.op)?,
                }
            }
        }
        Ok(())
    }
}
