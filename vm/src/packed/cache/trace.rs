//! Runs a move on the traced code, to learn its effect and the fields that it looks at.

use std::ops::Range;

use super::table::{Effect, Shift, Table};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Form, Obj, Sharing};
use crate::packed::expansion::Expansion;
use crate::packed::reshape::Change;
use crate::packed::schema::{LOG_WORDS, Register};
use crate::packed::{Curiosity, Packer, Verdict};
use crate::program::FuncId;
use crate::scalar::Word;

/// What the move that is being traced has looked at.
#[derive(Default)]
pub(in crate::packed) struct Reads {
    /// The bits of the state.
    pub mask: Vec<Word>,
    /// Set while code is observed.
    pub curiosity: Option<Curiosity>,
    /// Whether the last read can differ between states, and whether the call has stopped at it.
    pub is_variable: bool,
    pub has_stopped: bool,
    /// The objects that one native's argument leads to.
    reached: Vec<Range<Addr>>,
}

pub(super) struct Tracer<'a, 'b> {
    pub expansion: &'a mut Expansion<'b>,
    /// The size of the cache.
    pub bytes: &'a mut usize,
}

impl Tracer<'_, '_> {
    pub fn moves(&self) -> usize {
        self.expansion.control.keys.len()
    }

    pub fn has_conditions(&self) -> bool {
        self.expansion.check.is_some()
    }

    pub fn new_table(&mut self, mask: Vec<Word>) -> Table {
        let table = Table::new(mask);
        *self.bytes += table.bytes();
        table
    }

    /// What the conditions say of `state`. Adds the bits that they read to `mask`.
    pub fn check(&mut self, state: &[Word], mask: &mut [Word]) -> Result<Verdict, Stop> {
        let Some(check) = self.expansion.check else { return Ok(Verdict::FINE) };
        self.begin(state)?;
        let outcome = self.call(check, &[]);
        self.end(mask);
        Ok(self.expansion.unless_failed(outcome)?.map_or(Verdict::DOUBT, |word| Verdict(word as u32)))
    }

    /// What a move does to `state`, if it is enabled. Adds the bits that decide it to `mask`.
    pub fn make(
        &mut self,
        state: &[Word],
        position: usize,
        mask: &mut [Word],
    ) -> Result<Option<Effect>, Stop> {
        self.begin(state)?;
        match self.step(position) {
            Ok(()) => {}
            Err(Stop::Disabled) => self.expansion.cx.with_packer(Packer::roll_back),
            failure => {
                self.expansion.unless_failed(failure)?;
                self.expansion.discard(self.expansion.first);
                self.expansion.cx.with_packer(|packer, _| packer.scratch.change = Change::None);
                self.expansion.emit_doubt(position);
            }
        }
        self.end(mask);
        let Some((outcome, differences)) = self.expansion.only_successor() else { return Ok(None) };
        let flips: Vec<Word> = differences.iter_mut().map(std::mem::take).collect();
        let effect = Effect { position, outcome, shifts: None, flips };
        Ok(Some(self.expansion.cx.with_packer(|packer, _| packer.generalize(effect, mask))))
    }

    /// Does what a generated step does, around the traced body.
    fn step(&mut self, position: usize) -> Result<(), Stop> {
        let (machine, row) = (self.expansion.machine, &self.expansion.control.rows()[position]);
        let (body, tag) = (machine.body(row), self.expansion.cursor());
        self.expansion.set(Register::Position, position as Word);
        [Register::Chosen, Register::Captured]
            .into_iter()
            .for_each(|register| self.expansion.set(register, 0));
        let counts = self.expansion.cx.with_packer(|packer, _| packer.list_counts());
        let first = self.call(body, &row.words)?;
        self.expansion.cx.on_code_of(machine.traced(), |cx| {
            let outputs = cx.results(body, first);
            cx.with_packer(|packer, cx| {
                tag.set(0, packer.report(cx, position, &outputs)?);
                packer.note_dropped_elements(&counts);
                packer.commit(cx, LOG_WORDS as usize + 1, true)
            })
        })
    }

    fn begin(&mut self, state: &[Word]) -> Result<(), Stop> {
        self.expansion.unpack(state)?;
        self.expansion.set(Register::Cursor, self.expansion.first.0);
        self.expansion.cx.with_packer(|packer, _| {
            packer.begin_reads(None);
            packer.scratch.change = Change::None;
        });
        Ok(())
    }

    fn call(&mut self, func: FuncId, args: &[Word]) -> Result<Word, Stop> {
        let traced = self.expansion.machine.traced();
        self.expansion.cx.on_code_of(traced, |cx| Expansion::invoke(cx, func, args))
    }

    fn end(&mut self, mask: &mut [Word]) {
        self.expansion.cx.with_packer(|packer, _| {
            mask.iter_mut().zip(&packer.reads.mask).for_each(|(all, read)| *all |= read);
        });
    }
}

impl Packer {
    /// Takes the effect on the state at hand, and makes it right for all that agree in `mask`.
    fn generalize(&self, effect: Effect, mask: &mut [Word]) -> Effect {
        let moves = self.moves_of_last_change();
        let Some(shifts) = moves.and_then(|moves| Shift::all(&self.encoding.fixed_masks, moves)) else {
            if self.scratch.change != Change::None {
                mask.fill(Word::MAX);
            }
            return effect;
        };
        let mut flips = self.scratch.new.clone();
        shifts.iter().for_each(|shift| shift.apply(&self.parent, &mut flips));
        Effect { shifts: Some(shifts), flips, ..effect }
    }

    pub(in crate::packed) fn note_word(&mut self, at: Addr) {
        self.note_field(at);
        if self.reads.curiosity.is_some() && self.is_in_shape(at) {
            self.reads.mask[0] |= self.encoding.shape.mask;
            self.reads.is_variable = true;
        }
    }

    /// An exposed object may be a pinned one, and which one is then a leaf.
    pub(in crate::packed) fn note_exposed(&mut self) {
        if self.reads.mask.len() == self.encoding.width {
            let cells = self.machine.schema.pinning.exposed.clone().take(self.exposed);
            cells.for_each(|cell| self.note_word(self.statics.plus(cell as usize)));
        }
    }

    fn list_counts(&self) -> Vec<usize> {
        self.instances[self.current].instance.lists.iter().map(|list| list.count()).collect()
    }

    /// A list that has shrunk has its old elements cleared, whether the move has read them or not.
    fn note_dropped_elements(&mut self, old_counts: &[usize]) {
        let lists = self.instances[self.current].instance.lists.iter().zip(old_counts);
        let dropped: Vec<Addr> = lists.flat_map(|(list, &old)| list.words(list.count()..old)).collect();
        dropped.into_iter().for_each(|at| self.note_word(at));
    }

    pub(super) fn note_value(&mut self, cx: &Context, reference: Word) {
        let is_looked_into =
            |object: Obj| !object.has(Flag::Interned) && cx.layout(object.ty()).sharing != Sharing::Identity;
        if Obj::from_word(reference).is_some_and(is_looked_into) {
            self.note_reachable(cx, reference, true);
        }
    }

    /// Notes the object that `word` points into, and with `is_deep` all that it leads to. A number
    /// that looks like a pointer is taken for one, which only makes the mask larger.
    pub(in crate::packed) fn note_reachable(&mut self, cx: &Context, word: Word, is_deep: bool) {
        self.reads.reached.clear();
        self.reach(cx, Addr(word));
        let mut done = 0;
        while let Some(Range { start, end }) = self.reads.reached.get(done).cloned() {
            done += 1;
            for at in (0..end.words_since(start)).map(|offset| start.plus(offset)) {
                self.note_word(at);
                if is_deep {
                    self.reach(cx, Addr(at.get(0)));
                }
            }
        }
    }

    fn reach(&mut self, cx: &Context, target: Addr) {
        let (instance, schema) = (&self.instances[self.current].instance, &self.machine.schema);
        let variables = self.statics..self.statics.plus(schema.pinning.exposed.end as usize);
        let pinned = variables.end..self.statics.plus(schema.roles.len());
        let heap = instance.start..instance.start.plus(instance.words);
        if self.reads.reached.iter().any(|reached| reached.contains(&target)) || !target.0.is_multiple_of(8) {
            return;
        }
        if let Some(objects) = [pinned, heap].into_iter().find(|objects| objects.contains(&target)) {
            let mut object = objects.start..objects.start;
            while object.end <= target {
                let next = Obj(object.end);
                object = object.end..object.end.plus(cx.layout(next.ty()).size(next));
            }
            self.reads.reached.push(object);
        } else if variables.contains(&target) {
            self.reads.reached.push(variables);
        } else if cx.arena.holds(target) && !is_string(cx, target) {
            // Where one new object ends is not known, so all count.
            let chunks = cx.arena.words_before(cx.arena.next).map(<[Word]>::as_ptr_range);
            self.reads.reached.extend(chunks.map(|words| Addr::of(words.start)..Addr::of(words.end)));
        }
    }
}

/// If it is an object at all.
fn is_string(cx: &Context, target: Addr) -> bool {
    cx.image().layouts.get(target.get(0) as usize).is_some_and(|layout| layout.form == Form::Text)
}
