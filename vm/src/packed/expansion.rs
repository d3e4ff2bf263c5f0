//! Finds the successors of one state by running the machine's code on it.

use std::mem;

use super::Verdict;
use super::machine::Machine;
use super::packer::Packer;
use super::schema::Register;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::interp::invoke;
use crate::program::FuncId;
use crate::scalar::Word;

pub(super) struct Expansion<'a> {
    pub machine: &'a Machine,
    pub cx: &'a mut Context,
    /// The function that gives a state's verdict, if it has conditions.
    pub check: Option<FuncId>,
    /// Where successors are made, as the bits in which they differ from their parent. It is all
    /// zero between states.
    pub first: Addr,
    pub width: usize,
}

impl Expansion<'_> {
    /// Appends the successors of `state`.
    #[inline(always)]
    pub fn run(&mut self, state: &[Word], successors: &mut Vec<Word>) -> Result<Verdict, Stop> {
        self.set(Register::Cursor, self.first.0);
        let verdict = self.make_all(state);
        let differences = self.first.slice_mut::<Word>(self.cursor().words_since(self.first));
        if let [word] = *state {
            successors.extend(differences.iter_mut().map(|bits| mem::take(bits) ^ word));
        } else {
            let start = successors.len();
            successors.extend(differences.iter_mut().map(mem::take));
            for successor in successors[start..].chunks_exact_mut(state.len()) {
                (0..state.len()).for_each(|at| successor[at] ^= state[at]);
            }
        }
        verdict
    }

    #[inline(always)]
    fn make_all(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        let own = if self.unpack(state)? { Verdict::Error } else { self.check()? };
        if own == Verdict::Error {
            return Ok(own);
        }
        let control = self.cx.statics.start.get(self.machine.schema.control as usize) as usize;
        for run in &self.machine.runs[control] {
            let start = self.cursor();
            if self.call(self.machine.run(run), &[])?.is_none() {
                self.discard(start);
                run.moves.clone().try_for_each(|position| self.make(control, position))?;
            }
        }
        Ok(self.verdict(control, own))
    }

    /// Puts `state` in memory. True if it stands for a step that threw.
    #[inline(always)]
    pub fn unpack(&mut self, state: &[Word]) -> Result<bool, Stop> {
        self.cx.arena.rewind(self.cx.arena.start());
        self.cx.with_packer(
            #[inline(always)]
            |packer, cx| packer.unpack(cx, state).map(|shape| shape.thrown_by.is_some()),
        )
    }

    /// What its conditions say of the state in memory.
    #[inline(always)]
    fn check(&mut self) -> Result<Verdict, Stop> {
        let Some(check) = self.check else { return Ok(Verdict::Accepting) };
        Ok(self.call(check, &[])?.map_or(Verdict::Error, |word| Verdict::ALL[word as usize]))
    }

    /// The same for a state that is not yet there.
    #[inline(always)]
    pub fn check_alone(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        if self.check.is_some() {
            self.unpack(state)?;
        }
        self.check()
    }

    /// The verdict on a state that is no error, given that of its conditions.
    #[inline(always)]
    pub fn verdict(&self, control: usize, own: Verdict) -> Verdict {
        match self.machine.plan.controls[control].accepting {
            Some(true) => Verdict::Accepting,
            Some(false) => Verdict::Plain,
            None => own,
        }
    }

    /// Makes one move from the state in memory. The caller must zero the differences.
    #[inline]
    pub fn make_alone(&mut self, control: usize, position: usize) -> Result<Option<&mut [Word]>, Stop> {
        self.set(Register::Cursor, self.first.0);
        self.make(control, position)?;
        Ok(self.only_successor())
    }

    #[inline]
    pub fn only_successor(&mut self) -> Option<&mut [Word]> {
        (self.cursor() != self.first).then(|| self.first.slice_mut(self.width))
    }

    /// Whether a value has had no room, so that the successors mean nothing.
    pub fn has_overflowed(&mut self) -> bool {
        self.cx.with_packer(|packer, _| !packer.overflows.is_empty())
    }

    fn make(&mut self, control: usize, position: usize) -> Result<(), Stop> {
        self.set(Register::NextControl, self.machine.plan.controls[control].moves[position].next.into());
        let (func, words) = &self.machine.entries(control, position).step;
        match self.call(*func, words)? {
            Some(_) => Ok(()),
            None => self.emit_error(control, position),
        }
    }

    #[cold]
    pub fn emit_error(&mut self, control: usize, position: usize) -> Result<(), Stop> {
        let moves = &self.machine.plan.controls[control].moves;
        // Branches of a scenario that make the same calls end in the same error.
        if moves[..position].iter().any(|earlier| earlier.calls == moves[position].calls) {
            return Ok(());
        }
        self.cx.with_packer(|packer, cx| packer.emit_error(cx, position as u32))
    }

    #[inline]
    fn cursor(&self) -> Addr {
        Addr(self.cx.statics.start.get(self.machine.schema.register(Register::Cursor) as usize))
    }

    #[inline]
    pub fn set(&self, register: Register, word: Word) {
        self.cx.statics.start.set(self.machine.schema.register(register) as usize, word);
    }

    /// Drops the successors from `start` on, and any that was begun.
    fn discard(&self, start: Addr) {
        start.slice_mut::<Word>(self.cursor().words_since(start) + self.width).fill(0);
        self.set(Register::Cursor, start.0);
    }

    #[inline(always)]
    fn call(&mut self, func: FuncId, args: &[Word]) -> Result<Option<Word>, Stop> {
        let outcome = Expansion::invoke(self.cx, func, args);
        self.unless_thrown(outcome)
    }

    #[inline(always)]
    pub fn invoke(cx: &mut Context, func: FuncId, args: &[Word]) -> Result<Word, Stop> {
        cx.renew_limits();
        invoke(cx, func, args, cx.depth)
    }

    /// None if the call threw, which is then undone.
    #[inline(always)]
    pub fn unless_thrown(&mut self, outcome: Result<Word, Stop>) -> Result<Option<Word>, Stop> {
        match outcome {
            Err(Stop::Thrown) => {
                self.cx.exceptions.clear();
                self.cx.with_packer(Packer::roll_back);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}
