//! Successors whose heap has another shape than their parent's.
//!
//! The change is described by a walk over only the words that changed and the objects that are new.
//! The first time that a description turns up, a walk over the whole heap works out the new shape,
//! and where each leaf goes in it.

use ahash::HashMap;

use super::encoding::{Bits, add_move, apply_moves};
use super::instance::Instance;
use super::packer::Packer;
use super::schema::{Class, SHAPE_CLASS};
use super::shapes::{Split, Splitter, hash};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Obj};
use crate::scalar::Word;
use crate::snapshot::Encoder;

/// Buffers for the step at hand.
#[derive(Default)]
pub(super) struct Scratch {
    description: Split,
    pub whole: Split,
    /// The parent with its changed leaves, and the successor.
    old: Vec<Word>,
    pub new: Vec<Word>,
    pub change: Change,
}

/// How the last step that changed the shape was packed.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Change {
    #[default]
    None,
    Described,
    Odd,
}

/// How to get from one shape to another.
pub(super) struct Reshaping {
    description: Box<[u32]>,
    /// By word, the bits of the shape's id and of the leaves that are zero.
    base: Box<[(usize, Word)]>,
    /// Runs of leaves that move, from where to where.
    moves: Box<[(Bits, Bits)]>,
    /// The leaves that the description has, by their place in it.
    described: Box<[(u32, Bits, Class)]>,
}

impl Instance {
    #[inline(always)]
    fn reshaping(&self, description: &[u32]) -> Option<&Reshaping> {
        self.reshapings.find(hash(description), |known| *known.description == *description)
    }
}

impl Packer {
    #[inline(never)]
    pub(super) fn reshape(&mut self, cx: &mut Context) -> Result<(), Stop> {
        let (differences, Scratch { old, new, .. }) = (self.differences(), &mut self.scratch);
        old.clear();
        new.clear();
        for (at, &parent) in self.parent.iter().enumerate() {
            old.push(parent ^ differences[at]);
            new.push(old[at] & self.encoding.fixed_masks[at]);
        }
        self.scratch.change = Change::Described;
        if self.machine.schema.sorts_in_place || !self.describe::<false>(cx)? {
            self.scratch.change = Change::Odd;
            self.pack_heap(cx)?;
            self.roll_back(cx);
        } else if !self.recall()
            && let Some((id, target)) = self.pack_heap(cx)?
        {
            self.describe::<true>(cx)?;
            self.learn(id, target);
        }
        for (at, &parent) in self.parent.iter().enumerate() {
            differences[at] = self.scratch.new[at] ^ parent;
        }
        Ok(())
    }

    /// Makes the change of shape that was last described, if it is a known one.
    #[inline(always)]
    fn recall(&mut self) -> bool {
        let Scratch { description, old, new, .. } = &mut self.scratch;
        let Some(reshaping) = self.instances[self.current].instance.reshaping(&description.codes) else {
            return false;
        };
        for &(word, bits) in &reshaping.base {
            new[word] |= bits;
        }
        apply_moves(&reshaping.moves, old, new);
        for &(place, bits, class) in &reshaping.described {
            self.overflows.fill(new, bits, class, description.numbers[place as usize]);
        }
        true
    }

    /// Where the leaves went in the last change of shape, if that holds for any state of the old shape.
    pub(super) fn moves_of_last_change(&self) -> Option<&[(Bits, Bits)]> {
        let known = self.instances[self.current].instance.reshaping(&self.scratch.description.codes);
        known.filter(|_| self.scratch.change == Change::Described).map(|reshaping| &*reshaping.moves)
    }

    /// Packs memory that no state was unpacked into.
    pub(super) fn pack_whole(&mut self, cx: &mut Context) -> Result<Vec<Word>, Stop> {
        self.scratch.new.clear();
        self.scratch.new.resize(self.encoding.width, 0);
        let (state, overflows) = (&mut self.scratch.new, &mut self.overflows);
        for (field, spreader) in self.fixed.iter().zip(&self.spreader_of) {
            match spreader.map(|at| &mut self.spreaders[at as usize]) {
                Some(spreader) => spreader.fill(cx, Obj::from_word(field.at.get(0)), state, overflows)?,
                None => {
                    overflows.fill(state, field.bits, field.class, field.number(cx)?.ok_or(Stop::Aborted)?)
                }
            }
        }
        self.pack_heap(cx).map(|_| self.scratch.new.clone())
    }

    /// False if the change is too odd to be described.
    #[inline]
    fn describe<const TRACES: bool>(&mut self, cx: &mut Context) -> Result<bool, Stop> {
        let (instance, statics) = (&self.instances[self.current].instance, cx.statics.start);
        let (description, structural) = (&mut self.scratch.description, &self.structural);
        let mut splitter =
            Splitter::<TRACES>::new(description, cx.image(), &self.machine.schema, &self.encoding);
        splitter.old_objects = instance.start..instance.start.plus(instance.words);
        splitter.split.codes.extend(instance.lists.iter().filter_map(|list| list.exact_count()));
        splitter.split.codes.push(structural.len() as u32);
        Encoder::run(cx, &mut splitter, |encoder| {
            structural.iter().try_for_each(|&place| {
                let (slot, record, at) = instance.word(&self.machine.schema, statics, place as usize);
                encoder.sink.split.codes.push(place);
                encoder.slot(slot, record, at)
            })
        })?;
        Ok(splitter.too_long.is_none() && !splitter.met_old_list)
    }

    /// Writes the shape and the leaves into the successor, by a walk over the whole heap. If they
    /// fit, gives the shape's id and its place among the instances.
    fn pack_heap(&mut self, cx: &mut Context) -> Result<Option<(u32, usize)>, Stop> {
        let (schema, statics) = (&self.machine.schema, cx.statics.start);
        let mut splitter = Splitter::<true>::new(&mut self.scratch.whole, cx.image(), schema, &self.encoding);
        Encoder::run(cx, &mut splitter, |encoder| {
            schema.roots.iter().try_for_each(|&(cell, _)| {
                encoder.slot(schema.pinning.cells[cell as usize].slot, statics, cell as usize)
            })
        })?;
        if let Some(list) = splitter.too_long {
            self.overflows.lists.insert(list);
            return Ok(None);
        }
        let id = self.shape_id(cx)?;
        let target = self.instance(cx, id)?;
        let instance = &self.instances[target].instance;
        if !instance.fits || Word::from(id) > self.encoding.shape.mask {
            self.overflows.note(SHAPE_CLASS, id.into());
            return Ok(None);
        }
        let Scratch { new, whole, .. } = &mut self.scratch;
        self.encoding.shape.fill(new, id.into());
        for (leaf, &number) in instance.leaves.iter().zip(&whole.numbers) {
            self.overflows.fill(new, leaf.bits, leaf.class, number);
        }
        Ok(Some((id, target)))
    }

    /// Matches the leaves of the whole walk with those of the description and of the parent, by address.
    fn learn(&mut self, id: u32, target: usize) {
        let (Scratch { description, whole, .. }, old) =
            (&self.scratch, &self.instances[self.current].instance);
        let in_description: HashMap<Addr, u32> = description.addresses.iter().copied().zip(0..).collect();
        let in_parent: HashMap<Addr, Bits> = old.leaves.iter().map(|leaf| (leaf.at, leaf.bits)).collect();
        let (mut base, mut moves, mut described) =
            (vec![0; self.encoding.width], Vec::<(Bits, Bits)>::new(), Vec::new());
        self.encoding.shape.fill(&mut base, id.into());
        for (leaf, address) in self.instances[target].instance.leaves.iter().zip(&whole.addresses) {
            match (in_description.get(address), in_parent.get(address)) {
                (Some(&place), _) => described.push((place, leaf.bits, leaf.class)),
                (None, Some(&from)) => add_move(&mut moves, from, leaf.bits),
                (None, None) => leaf.bits.fill(&mut base, 0),
            }
        }
        let reshaping = Reshaping {
            description: description.codes[..].into(),
            base: base.into_iter().enumerate().filter(|&(_, bits)| bits != 0).collect(),
            moves: moves.into(),
            described: described.into(),
        };
        self.learnt_bytes += size_of::<Reshaping>()
            + size_of_val(&*reshaping.moves)
            + size_of_val(&*reshaping.described)
            + size_of_val(&*reshaping.description);
        let Instance { reshapings, .. } = &mut self.instances[self.current].instance;
        reshapings.insert_unique(hash(&reshaping.description), reshaping, |known| hash(&known.description));
    }
}
