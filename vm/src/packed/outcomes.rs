//! What a step has to tell beside its successor: its outputs, and the requirements that it captured.

use hashbrown::HashTable;
use indexmap::IndexSet;

use super::packer::Packer;
use super::schema::Register;
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::heap::{Flag, Need, Obj, mix, slots_of};
use crate::natives::NativeCall;
use crate::open::Term;
use crate::program::TypeId;
use crate::scalar::Word;

/// Equal for steps of one task and one worker exactly if their outputs and captures are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome(pub(super) u32);

impl Outcome {
    /// The step has nothing to tell.
    pub const PLAIN: Outcome = Outcome(0);
    /// The step threw, or did what packed states cannot follow. Its successor means nothing.
    pub const DOUBT: Outcome = Outcome(1);
    const FIRST_OTHER: u32 = 2;

    /// What a step leaves before its successor.
    #[inline(always)]
    pub(super) fn tag(self, position: usize) -> Word {
        Word::from(self.0) << 32 | position as Word
    }

    #[inline(always)]
    pub(super) fn of_tag(tag: Word) -> (usize, Outcome) {
        (tag as u32 as usize, Outcome((tag >> 32) as u32))
    }
}

/// The outcomes that one thread has met.
#[derive(Default)]
pub(super) struct Outcomes {
    /// The words of each, end to end, and where each ends.
    words: Vec<Word>,
    ends: Vec<usize>,
    table: HashTable<(u64, u32)>,
    /// The outputs that are no plain values, each with the types of the objects that it has exposed.
    terms: IndexSet<(Term, Vec<TypeId>), ahash::RandomState>,
    /// Of the step at hand: each an interned string, plus one if it is only assumed.
    captures: Vec<Word>,
}

impl Outcomes {
    /// The outcome whose words follow those of the last one.
    #[inline]
    fn close(&mut self) -> Outcome {
        let start = self.ends.last().copied().unwrap_or(0);
        if start == self.words.len() {
            return Outcome::PLAIN;
        }
        let (words, ends) = (&self.words, &self.ends);
        let hash = words[start..].iter().fold(0, |hash, &word| mix(hash, word));
        let is_it = |&(_, number): &(u64, u32)| {
            let from = (number as usize).checked_sub(1).map_or(0, |before| ends[before]);
            words[from..ends[number as usize]].iter().eq(&words[start..])
        };
        if let Some(&(_, number)) = self.table.find(hash, is_it) {
            self.words.truncate(start);
            return Outcome(Outcome::FIRST_OTHER + number);
        }
        self.table.insert_unique(hash, (hash, self.ends.len() as u32), |known| known.0);
        self.ends.push(self.words.len());
        Outcome(Outcome::FIRST_OTHER + self.ends.len() as u32 - 1)
    }
}

impl Packer {
    /// Stands in for `Requirement.Capture` in generated code.
    pub(crate) fn capture(&mut self, cx: &mut Context, id: Obj, assumed: bool) -> Result<(), Stop> {
        let (id, count) =
            (cx.intern(id, Need::Always)?.map_or(0, Obj::word), self.register(Register::Captured));
        self.outcomes.captures.truncate(count.get(0) as usize);
        self.outcomes.captures.push(id + Word::from(assumed));
        count.set(0, self.outcomes.captures.len() as Word);
        Ok(())
    }

    /// The tag of the move at `position`, which has just given these outputs.
    pub(super) fn report(
        &mut self,
        cx: &mut Context,
        position: usize,
        outputs: &[Word],
    ) -> Result<Word, Stop> {
        let (control, mut rest) = (self.control(), outputs);
        self.outcomes.words.truncate(self.outcomes.ends.last().copied().unwrap_or(0));
        let task = &control.rows()[position].task;
        for output in &task.outputs {
            let is_scalar = cx.program().ty(output.ty).kind.scalar().is_some();
            let length = if is_scalar { 1 } else { cx.program().words(output.ty) as usize };
            let words = rest.split_off(..length).expect("a body gives all outputs");
            match is_scalar {
                true => self.outcomes.words.push(words[0]),
                false => self.describe_output(cx, output.ty, words)?,
            }
        }
        let (captured, outcomes) = (self.register(Register::Captured).get(0) as usize, &mut self.outcomes);
        outcomes.words.extend_from_slice(&outcomes.captures[..captured]);
        // A step that might have captured something is reported even so, since its choices then matter.
        if !control.choices[position].is_empty()
            && task.outputs.is_empty()
            && self.machine.effects.reports(task)
        {
            outcomes.words.push(0);
        }
        Ok(outcomes.close().tag(position))
    }

    fn describe_output(&mut self, cx: &mut Context, ty: TypeId, words: &[Word]) -> Result<(), Stop> {
        let is_lasting = |word: Word| Obj::from_word(word).is_none_or(|value| value.has(Flag::Interned));
        if cx.program().ty(ty).kind.is_reference() && is_lasting(words[0]) {
            self.outcomes.words.push(words[0]);
            return Ok(());
        }
        let mut shared = words.to_vec();
        if cx.intern_all(ty, &mut shared)? {
            self.outcomes.words.extend(shared);
            return Ok(());
        }
        if cx.code().instrumenter().is_some() {
            let references = slots_of(cx.program(), ty).into_iter().zip(words);
            references
                .filter(|(slot, _)| slot.is_reference())
                .for_each(|(_, &word)| self.note_reachable(cx, word, true));
            self.note_exposed();
        }
        let (before, term) = (cx.exposed.len(), cx.read_term(ty, words)?);
        let term = cx.expose_term(&term);
        if cx.exposed.len() > self.machine.schema.pinning.exposed.len() {
            return Err(cx.abort(FailureKind::Unsupported, "too many objects for a packed state"));
        }
        self.store_exposed(cx);
        let types = cx.exposed[before..].iter().map(|object| object.ty()).collect();
        // An odd word is no interned reference, and such a value has at least one reference.
        let number = self.outcomes.terms.insert_full((term, types)).0 as Word;
        self.outcomes.words.extend(std::iter::repeat_n(number << 1 | 1, words.len()));
        Ok(())
    }
}

pub(super) fn report(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let exposed = cx.exposed.len();
    call.results[0] =
        cx.with_packer(|packer, cx| packer.report(cx, call.args[0] as usize, &call.args[1..]))?;
    call.results[1] = (cx.exposed.len() > exposed).into();
    Ok(())
}
