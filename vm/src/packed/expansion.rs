//! Finds the successors of one state by running the machine's code on it.

use std::mem;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::control::Control;
use super::machine::PackedMachine;
use super::outcomes::Outcome;
use super::packer::Packer;
use super::schema::Register;
use super::worker::{Expanded, Report, Verdict};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::interp::invoke;
use crate::program::FuncId;
use crate::scalar::Word;

/// The moves of a control are made one by one in so many states, before they get code of their own.
const COLD_VISITS: u32 = 16;

/// Every error is a pause, whose cause the packer holds, or a lack of memory.
pub(super) struct Expansion<'a> {
    pub machine: &'a PackedMachine,
    pub cx: &'a mut Context,
    pub control: &'a Control,
    /// The function that gives a state's verdict, if it has conditions.
    pub check: Option<FuncId>,
    /// Where successors are made: each its tag, and then the bits in which it differs from its
    /// parent. It is all zero between states.
    pub first: Addr,
    pub width: usize,
}

impl Expansion<'_> {
    /// Appends the successors of `state`.
    #[inline(always)]
    pub fn run(&mut self, state: &[Word], out: &mut Expanded) -> Result<Verdict, Stop> {
        self.set(Register::Cursor, self.first.0);
        let verdict = self.make_all(state)?;
        let made = self.first.slice_mut::<Word>(self.cursor().words_since(self.first));
        for successor in made.chunks_exact_mut(state.len() + 1) {
            let (position, outcome) = Outcome::of_tag(mem::take(&mut successor[0]));
            if outcome != Outcome::PLAIN {
                out.reports.push(Report { successor: out.keys.len(), position, outcome });
            }
            out.keys.push(self.control.keys[position]);
            out.states
                .extend(successor[1..].iter_mut().zip(state).map(|(bits, word)| mem::take(bits) ^ word));
        }
        Ok(verdict)
    }

    #[inline(always)]
    fn make_all(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        self.unpack(state)?;
        let (verdict, program) = (self.check()?, &*self.control.program);
        if !verdict.is_sound() {
            return Ok(verdict);
        }
        if program.visits.load(Relaxed) < COLD_VISITS {
            program.visits.fetch_add(1, Relaxed);
            return (0..program.rows.len())
                .try_for_each(|position| self.make(position, false))
                .map(|()| verdict);
        }
        for run in self.machine.runs(program) {
            let start = self.cursor();
            if !run.func.map_or(Ok(false), |func| self.call(func, &[]).map(|word| word.is_some()))? {
                self.discard(start);
                run.moves.clone().try_for_each(|position| self.make(position, true))?;
            }
        }
        Ok(verdict)
    }

    /// Puts `state` in memory.
    #[inline(always)]
    pub fn unpack(&mut self, state: &[Word]) -> Result<(), Stop> {
        self.cx.with_packer(
            #[inline(always)]
            |packer, cx| packer.unpack(cx, state),
        )
    }

    /// What its conditions say of the state in memory.
    #[inline(always)]
    fn check(&mut self) -> Result<Verdict, Stop> {
        let Some(check) = self.check else { return Ok(Verdict::FINE) };
        Ok(self.call(check, &[])?.map_or(Verdict::DOUBT, |word| Verdict(word as u32)))
    }

    /// The same for a state that is not yet there.
    #[inline(always)]
    pub fn check_alone(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        if self.check.is_some() {
            self.unpack(state)?;
        }
        self.check()
    }

    /// Makes one move from the state in memory.
    #[inline]
    pub fn make_alone(&mut self, position: usize) -> Result<Option<(Outcome, &mut [Word])>, Stop> {
        self.set(Register::Cursor, self.first.0);
        self.make(position, true)?;
        Ok(self.only_successor())
    }

    /// The caller must zero the differences.
    #[inline]
    pub fn only_successor(&mut self) -> Option<(Outcome, &mut [Word])> {
        let (tag, differences) = self.first.slice_mut(self.width + 1).split_first_mut()?;
        (self.cursor() != self.first).then(|| (Outcome::of_tag(mem::take(tag)).1, differences))
    }

    /// Whether a value has had no room, so that the successors mean nothing.
    pub fn has_overflowed(&mut self) -> bool {
        self.cx.with_packer(|packer, _| !packer.overflows.is_empty())
    }

    fn make(&mut self, position: usize, is_hot: bool) -> Result<(), Stop> {
        let ((func, words), start) =
            (self.machine.step(&self.control.rows()[position], is_hot), self.cursor());
        let mut args = SmallVec::<[Word; 8]>::from_elem(position as Word, 1);
        args.extend_from_slice(words);
        if self.call(func, &args)?.is_none() {
            self.discard(start);
            self.emit_doubt(position);
        }
        Ok(())
    }

    #[cold]
    pub fn emit_doubt(&mut self, position: usize) {
        self.cursor().set(0, Outcome::DOUBT.tag(position));
        self.cx.with_packer(|packer, _| packer.advance());
    }

    #[inline]
    pub fn cursor(&self) -> Addr {
        Addr(self.cx.statics.start.get(self.machine.schema.register(Register::Cursor) as usize))
    }

    #[inline]
    pub fn set(&self, register: Register, word: Word) {
        self.cx.statics.start.set(self.machine.schema.register(register) as usize, word);
    }

    /// Drops the successors from `start` on, and any that was begun.
    pub fn discard(&self, start: Addr) {
        start.slice_mut::<Word>(self.cursor().words_since(start) + self.width + 1).fill(0);
        self.set(Register::Cursor, start.0);
    }

    #[inline(always)]
    fn call(&mut self, func: FuncId, args: &[Word]) -> Result<Option<Word>, Stop> {
        let outcome = Expansion::invoke(self.cx, func, args);
        self.unless_failed(outcome)
    }

    #[inline(always)]
    pub fn invoke(cx: &mut Context, func: FuncId, args: &[Word]) -> Result<Word, Stop> {
        cx.renew_limits();
        invoke(cx, func, args, cx.depth)
    }

    /// None if the call failed, which is then undone. The general expander will say how.
    #[inline(always)]
    pub fn unless_failed<T>(&mut self, outcome: Result<T, Stop>) -> Result<Option<T>, Stop> {
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(stop) => {
                self.cx.exceptions.clear();
                self.cx.with_packer(Packer::roll_back);
                if self.cx.with_packer(|packer, _| packer.pause.is_some()) { Err(stop) } else { Ok(None) }
            }
        }
    }
}
