//! Which registers may still be read at the start of each block.

use crate::bytecode::{BlockId, Function, Reg};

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
                instr.op.each_input(|reg| crossing[reg.index()] |= written_in[reg.index()] != at);
                instr.op.outputs().iter().for_each(|reg| written_in[reg.index()] = at);
            }
        }
        crossing
    }

    pub(super) fn of(function: &Function) -> Liveness {
        let crossing = Liveness::crossing(function);
        let registers: Vec<Reg> =
            (0..function.registers).map(Reg).filter(|reg| crossing[reg.index()]).collect();
        let mut bits = vec![(0, 0); crossing.len()];
        registers
            .iter()
            .enumerate()
            .for_each(|(bit, reg)| bits[reg.index()] = (bit / 64, 1u64 << (bit % 64)));
        let words = registers.len().div_ceil(64).max(1);
        // A block's set starts as what it reads before it writes, and only grows.
        let mut live_in = vec![0; words * function.blocks.len()];
        let mut written = live_in.clone();
        let sets = live_in.chunks_exact_mut(words).zip(written.chunks_exact_mut(words));
        for (block, (read, written)) in function.blocks.iter().zip(sets) {
            for instr in &block.instrs {
                instr.op.each_input(|reg| {
                    let (word, bit) = bits[reg.index()];
                    read[word] |= bit & !written[word];
                });
                for (word, bit) in instr.op.outputs().iter().map(|reg| bits[reg.index()]) {
                    written[word] |= bit;
                }
            }
        }
        let (mut changed, loops) = (true, function.has_loop());
        while std::mem::take(&mut changed) {
            for (at, block) in function.blocks.iter().enumerate().rev() {
                // A handler may be reached before any of the block's writes.
                let mut add = |from: BlockId, is_handler: bool| {
                    for word in 0..words {
                        let hidden = if is_handler { 0 } else { written[at * words + word] };
                        let more = live_in[from.index() * words + word] & !hidden;
                        changed |= loops && more & !live_in[at * words + word] != 0;
                        live_in[at * words + word] |= more;
                    }
                };
                block.terminator().each_target(|&target| add(target, false));
                block.handler.into_iter().for_each(|handler| add(handler, true));
            }
        }
        Liveness { registers, words, live_in }
    }

    pub(super) fn live_in(&self, block: usize) -> impl Iterator<Item = Reg> {
        self.live_in[block * self.words..][..self.words].iter().enumerate().flat_map(move |(at, &word)| {
            let rest = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rest.take_while(|&rest| rest != 0)
                .map(move |rest| self.registers[at * 64 + rest.trailing_zeros() as usize])
        })
    }
}
