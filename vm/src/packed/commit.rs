//! Turns what a step left in memory into a successor: its changed leaves are patched into the
//! parent's words, and a change of shape is left to `reshape`.

use super::compare::each_difference;
use super::encoding::Overflows;
use super::instance::{Field, Meaning};
use super::packer::Packer;
use super::schema::{LOG_WORDS, Role};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Obj};
use crate::scalar::Word;

/// What a word of memory is to the state.
enum Located {
    Fixed(usize),
    /// At this place among the instance's meanings, with its shadow so many words on.
    Meaning {
        place: usize,
        shadow: usize,
    },
    /// It is constant, or belongs to a new object or a variable.
    Outside,
}

struct Successor<'a> {
    parent: &'a [Word],
    differences: &'a mut [Word],
    overflows: &'a mut Overflows,
}

impl Successor<'_> {
    /// False if the field's word is no leaf of its kind now.
    #[inline(always)]
    fn write(&mut self, cx: &mut Context, field: &Field) -> Result<bool, Stop> {
        let (Some(number), word) = (field.number(cx)?, field.bits.word as usize) else { return Ok(false) };
        match field.bits.flips(self.parent[word] ^ self.differences[word], number) {
            Some(flips) => self.differences[word] ^= flips,
            None => self.overflows.note(field.class, number),
        }
        Ok(true)
    }
}

impl Packer {
    /// Emits what memory holds as a successor, and undoes the step. It has logged so many writes,
    /// and may have `touched` the statics beside those.
    #[inline]
    pub(super) fn commit(&mut self, cx: &mut Context, logged: usize, touched: bool) -> Result<(), Stop> {
        let (statics, instance) = (cx.statics.start, &self.instances[self.current].instance);
        let (start, words, shadow) = (instance.start, instance.words, self.machine.schema.shadow() as usize);
        let mut same_shape = !instance.reorders;
        let written: &[Addr] = if touched || logged > LOG_WORDS as usize || !instance.lists.is_empty() {
            same_shape &= self.find_writes(statics, logged, touched);
            Addr::of(self.written.as_ptr()).slice(self.written.len())
        } else {
            self.log.slice(logged)
        };
        self.structural.clear();
        for &at in written {
            self.patch(cx, at)?;
        }
        if !(same_shape && self.structural.is_empty()) {
            self.reshape(cx)?;
        }
        for &at in written {
            if at.words_since(start) < words {
                at.set(0, at.get(words));
            } else if at.words_since(statics) < shadow {
                at.set(0, at.get(shadow));
            }
        }
        cx.exposed.truncate(self.exposed);
        self.advance();
        Ok(())
    }

    /// The successor that is being made, as the bits in which it differs from the parent.
    #[inline(always)]
    pub(super) fn differences<'a>(&self) -> &'a mut [Word] {
        Addr(self.cursor.get(0)).plus(1).slice_mut(self.parent.len())
    }

    #[inline(always)]
    pub(super) fn advance(&self) {
        self.cursor.set(0, Addr(self.cursor.get(0)).plus(1 + self.parent.len()).0);
    }

    /// Lists in `written` what the log alone does not tell. False if a list has another length or array.
    #[inline(never)]
    fn find_writes(&mut self, statics: Addr, logged: usize, touched: bool) -> bool {
        let (schema, instance, written) =
            (&self.machine.schema, &self.instances[self.current].instance, &mut self.written);
        let mut same_lists = true;
        written.clear();
        for list in &instance.lists {
            same_lists &= list.settle(|cleared| written.push(cleared));
        }
        let (cells, overflowed) = (statics.plus(schema.changing.start), logged > LOG_WORDS as usize);
        if touched || overflowed {
            each_difference(cells, cells.plus(schema.shadow() as usize), schema.changing.len(), |at| {
                written.push(cells.plus(at))
            });
        }
        if overflowed {
            each_difference(instance.start, instance.start.plus(instance.words), instance.words, |at| {
                written.push(instance.start.plus(at))
            });
        } else {
            written.extend_from_slice(self.log.slice(logged));
        }
        same_lists
    }

    #[inline(always)]
    fn locate(&self, at: Addr) -> Located {
        let (schema, instance) = (&self.machine.schema, &self.instances[self.current].instance);
        match at.words_since(instance.start) {
            word if word < instance.words => {
                Located::Meaning { place: schema.roots.len() + word, shadow: instance.words }
            }
            _ => match schema.roles.get(at.words_since(self.statics)) {
                Some(&Role::Root(root)) => {
                    Located::Meaning { place: root as usize, shadow: schema.shadow() as usize }
                }
                Some(&Role::Fixed(field)) => Located::Fixed(field as usize),
                _ => Located::Outside,
            },
        }
    }

    /// Whether any word that is part of the state differs from its shadow.
    pub(super) fn has_changed_state(&mut self) -> bool {
        let same_lists = self.find_writes(self.statics, LOG_WORDS as usize + 1, true);
        let is_state = |&at: &Addr| match self.locate(at) {
            Located::Meaning { place, .. } => {
                !matches!(self.instances[self.current].instance.meanings[place], Meaning::Nothing)
            }
            located => matches!(located, Located::Fixed(_)),
        };
        !same_lists || self.written.iter().any(is_state)
    }

    /// Whether the word at this address lies in the heap, or leads there.
    pub(super) fn is_in_shape(&self, at: Addr) -> bool {
        matches!(self.locate(at), Located::Meaning { .. })
    }

    /// Adds to the reads the bits of the packed state that the word at this address stands for.
    #[inline(always)]
    pub(super) fn note_field(&mut self, at: Addr) {
        let instance = &self.instances[self.current].instance;
        let Field { bits, .. } = match self.locate(at) {
            Located::Fixed(field) => {
                let columns =
                    self.spreader_of[field].iter().flat_map(|&it| &self.spreaders[it as usize].mask);
                self.reads.mask.iter_mut().zip(columns).for_each(|(all, own)| *all |= own);
                self.fixed[field]
            }
            Located::Meaning { place, .. } if let Meaning::Leaf(leaf) = instance.meanings[place] => {
                instance.leaves[leaf as usize]
            }
            _ => return,
        };
        self.reads.mask[bits.word as usize] |= bits.mask << bits.shift;
        self.reads.is_variable = true;
    }

    /// The same for a collection of which code uses at most the member with this key.
    pub(super) fn note_key(&mut self, cx: &Context, at: Addr, key: &[Word]) {
        match self.locate(at) {
            Located::Fixed(field) if let Some(spreader) = self.spreader_of[field] => {
                self.spreaders[spreader as usize].note_key(cx, key, &self.parent, &mut self.reads.mask);
                self.reads.is_variable = true;
            }
            _ => self.note_word(at),
        }
    }

    /// Brings the successor up to date with one word, or notes that the word is part of the shape.
    #[inline(always)]
    fn patch(&mut self, cx: &mut Context, at: Addr) -> Result<(), Stop> {
        let (instance, differences, word) =
            (&self.instances[self.current].instance, self.differences(), self.locate(at));
        let mut successor = Successor { parent: &self.parent, differences, overflows: &mut self.overflows };
        let (place, shadow) = match word {
            Located::Meaning { place, shadow } => (place, shadow),
            Located::Fixed(field) if let Some(spreader) = self.spreader_of[field] => {
                let (value, state) = (Obj::from_word(at.get(0)), (successor.parent, successor.differences));
                return self.spreaders[spreader as usize].patch(cx, value, state, successor.overflows);
            }
            Located::Fixed(field) => return successor.write(cx, &self.fixed[field]).map(drop),
            Located::Outside => return Ok(()),
        };
        match instance.meanings[place] {
            Meaning::Leaf(leaf) if successor.write(cx, &instance.leaves[leaf as usize])? => {}
            Meaning::Leaf(_) | Meaning::Structure if at.get(0) != at.get(shadow) => {
                self.structural.push(place as u32)
            }
            _ => {}
        }
        Ok(())
    }
}
