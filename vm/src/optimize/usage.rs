//! How often each register is written and read.

use crate::bytecode::{Function, Op, Reg, Role};
use crate::scalar::Word;

pub(crate) struct Usage {
    registers: Vec<Counts>,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    writes: u32,
    reads: u32,
    addressed: bool,
    constant: Option<Word>,
}

impl Usage {
    pub fn of(function: &Function) -> Usage {
        let mut registers = vec![Counts::default(); function.registers as usize];
        registers[..function.params as usize].iter_mut().for_each(|counts| counts.writes = 1);
        for instr in function.instrs() {
            instr.op.each_reg(|reg, role| match role {
                Role::Def => registers[reg.index()].writes += 1,
                Role::Read | Role::Pass => registers[reg.index()].reads += 1,
            });
            match instr.op {
                Op::Const { dst, value } | Op::Pointer { dst, value, .. } => {
                    registers[dst.index()].constant = Some(value)
                }
                Op::RegAddr { first, words, .. } => {
                    registers[first.index()..][..words as usize]
                        .iter_mut()
                        .for_each(|counts| counts.addressed = true);
                }
                _ => {}
            }
        }
        Usage { registers }
    }

    /// Whether an address may point at it, so that any store or call may change it.
    pub fn is_addressed(&self, reg: Reg) -> bool {
        self.registers[reg.index()].addressed
    }

    pub fn is_used(&self, reg: Reg) -> bool {
        let counts = self.registers[reg.index()];
        counts.addressed || counts.writes + counts.reads > 0
    }

    /// Whether one instruction alone writes it. That one comes before each read, as C# requires.
    pub fn is_single(&self, reg: Reg) -> bool {
        self.registers.get(reg.index()).is_some_and(|counts| counts.writes == 1 && !counts.addressed)
    }

    /// Whether it is also read only once.
    pub fn is_temporary(&self, reg: Reg) -> bool {
        self.is_single(reg) && self.registers[reg.index()].reads == 1
    }

    pub fn constant(&self, reg: Reg) -> Option<Word> {
        self.is_single(reg).then(|| self.registers[reg.index()].constant)?
    }
}
