//! Which registers may still be read at the start of each block.

use crate::bytecode::{Function, Reg, Role};

pub(crate) struct Liveness {
    /// Only registers that cross blocks have a bit, so the sets stay small.
    registers: Vec<Reg>,
    words: usize,
    live_in: Vec<u64>,
}

impl Liveness {
    /// For each register, whether some block reads it before writing it.
    pub fn crossing(function: &Function) -> Vec<bool> {
        let mut crossing = vec![false; function.registers as usize];
        let mut written_in = vec![usize::MAX; function.registers as usize];
        for (at, block) in function.blocks.iter().enumerate() {
            for instr in &block.instrs {
                instr.op.each_reg(|reg, role| {
                    crossing[reg.index()] |= role != Role::Def && written_in[reg.index()] != at
                });
                instr.op.each_reg(|reg, role| {
                    if role == Role::Def {
                        written_in[reg.index()] = at
                    }
                });
            }
        }
        crossing
    }

    pub(super) fn of(function: &Function) -> Liveness {
        let crossing = Liveness::crossing(function);
        let registers: Vec<Reg> =
            (0..function.registers).map(Reg).filter(|reg| crossing[reg.index()]).collect();
        let mut bits = vec![None; crossing.len()];
        registers
            .iter()
            .enumerate()
            .for_each(|(bit, reg)| bits[reg.index()] = Some((bit / 64, 1u64 << (bit % 64))));
        let words = registers.len().div_ceil(64);
        let mut liveness = Liveness { registers, words, live_in: vec![0; words * function.blocks.len()] };
        let (mut live, mut changed, loops) = (vec![0; words], true, function.has_loop());
        while std::mem::take(&mut changed) {
            for (at, block) in function.blocks.iter().enumerate().rev() {
                live.fill(0);
                block.terminator().each_target(|target| liveness.add_to(&mut live, target.index()));
                for instr in block.instrs.iter().rev() {
                    for reading in [false, true] {
                        instr.op.each_reg(|reg, role| match bits[reg.index()] {
                            Some((word, bit)) if reading && role != Role::Def => live[word] |= bit,
                            Some((word, bit)) if !reading && role == Role::Def => live[word] &= !bit,
                            _ => {}
                        });
                    }
                }
                if let Some(handler) = block.handler {
                    liveness.add_to(&mut live, handler.index());
                }
                let known = &mut liveness.live_in[at * words..][..words];
                changed |= loops && *known != live;
                known.copy_from_slice(&live);
            }
        }
        liveness
    }

    fn add_to(&self, live: &mut [u64], block: usize) {
        live.iter_mut().zip(&self.live_in[block * self.words..]).for_each(|(word, more)| *word |= more);
    }

    pub(super) fn live_in(&self, block: usize) -> impl Iterator<Item = Reg> {
        self.live_in[block * self.words..][..self.words].iter().enumerate().flat_map(move |(at, &word)| {
            let rest = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rest.take_while(|&rest| rest != 0)
                .map(move |rest| self.registers[at * 64 + rest.trailing_zeros() as usize])
        })
    }
}
