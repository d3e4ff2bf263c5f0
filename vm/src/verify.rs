//! Checks that a program is well formed before anything runs it unchecked.
//!
//! It covers every index and arity, and `optimize::kinds` later tells numbers from references. The
//! exact type of an object is the compiler's promise: bytecode is not a file format, so it has no
//! other source.

use crate::bytecode::{Block, Function, Op};
use crate::context::MAX_CALL_WORDS;
use crate::natives::Natives;
use crate::program::{Program, TypeId, TypeKind};
use crate::scalar::BinOp;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid bytecode in {function}: {problem}")]
pub struct VerifyError {
    pub function: String,
    pub problem: String,
}

pub(crate) fn verify(program: &Program, natives: &Natives) -> Result<(), VerifyError> {
    if program.types.get(program.hooks.string.index()).is_none_or(|def| def.kind != TypeKind::String) {
        return Err(VerifyError { function: "the program".into(), problem: "it has no string type".into() });
    }
    let statics = program.extent(&program.statics);
    for function in &program.functions {
        let check = Check { program, natives, function, statics };
        check.function().map_err(|problem| VerifyError { function: function.name.clone(), problem })?;
    }
    Ok(())
}

struct Check<'a> {
    program: &'a Program,
    natives: &'a Natives,
    function: &'a Function,
    statics: u32,
}

impl Check<'_> {
    fn function(&self) -> Result<(), String> {
        let Function { params, results, registers, blocks, .. } = self.function;
        if blocks.is_empty() || params > registers || *params.max(results) as usize > MAX_CALL_WORDS {
            return Err("it has no entry, or too many parameters or results".into());
        }
        blocks
            .iter()
            .enumerate()
            .try_for_each(|(at, block)| self.block(block).map_err(|problem| format!("b{at}: {problem}")))
    }

    fn block(&self, block: &Block) -> Result<(), String> {
        let blocks = self.function.blocks.len();
        if block.instrs.iter().position(|instr| instr.op.is_terminator()).map(|at| at + 1)
            != Some(block.instrs.len())
        {
            return Err("it needs one terminator, at its end".into());
        }
        if block.handler.is_some_and(|handler| handler.index() >= blocks) {
            return Err("its handler is out of range".into());
        }
        for instr in &block.instrs {
            let mut valid = self.fits(&instr.op);
            instr.op.each_reg(|reg, _| valid &= reg.0 < self.function.registers);
            instr.op.each_target(|target| valid &= target.index() < blocks);
            if !valid {
                return Err(format!(
                    "an operand of `{:?}` is out of range, or of the wrong kind or number",
                    instr.op
                ));
            }
        }
        Ok(())
    }

    fn element_words(&self, array: TypeId) -> Option<u32> {
        let words = self.program.words(self.program.types.get(array.index())?.kind.element()?);
        (words as usize <= MAX_CALL_WORDS).then_some(words)
    }

    fn fits(&self, op: &Op) -> bool {
        let program = self.program;
        let takes = |callee: &Function, args: usize, results: usize| {
            (callee.params as usize, callee.results as usize) == (args, results)
        };
        match op {
            Op::Literal { string, .. } | Op::Trap { message: string } => {
                string.index() < program.strings.len()
            }
            Op::Binary { op, ty, .. } => {
                let bitwise = matches!(op, BinOp::And | BinOp::Or | BinOp::Xor | BinOp::Shl | BinOp::Shr);
                ty.bits() >= 32 && !(bitwise && ty.is_float())
            }
            Op::LoadStatic { slot, .. } | Op::StoreStatic { slot, .. } => *slot < self.statics,
            Op::StaticAddr { slot, words, .. } => slot + words <= self.statics,
            Op::RegAddr { first, words, .. } => first.0 + words <= self.function.registers,
            Op::New { ty, .. } => program
                .types
                .get(ty.index())
                .is_some_and(|def| def.kind.element().is_none() && def.kind != TypeKind::String),
            Op::IsInstance { ty, .. } => ty.index() < program.types.len(),
            Op::NewArray { ty, .. } | Op::ElemAddr { ty, .. } | Op::CheckElement { ty, .. } => {
                self.element_words(*ty).is_some()
            }
            Op::LoadElem { ty, offset, .. } | Op::StoreElem { ty, offset, .. } => {
                self.element_words(*ty) > Some(*offset)
            }
            Op::Call { func, args, results } | Op::Attempt { func, args, results, .. } => program
                .functions
                .get(func.index())
                .is_some_and(|callee| takes(callee, args.len(), results.len())),
            Op::CallVirtual { args, .. } => !args.is_empty(),
            Op::CallNative { native, args, results } => {
                program.natives.get(native.index()).is_some_and(|import| {
                    let words = self.natives.functions.get(&*import.name).and_then(|native| native.words);
                    words.is_none_or(|words| words == (args.len(), results.len()))
                })
            }
            Op::Switch { keys, targets, .. } => keys.len() == targets.len(),
            Op::Return { values } => values.len() == self.function.results as usize,
            Op::Pointer { .. } | Op::Pinned { .. } | Op::Patch { .. } => false,
            _ => true,
        }
    }
}
