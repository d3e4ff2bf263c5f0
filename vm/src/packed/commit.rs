//! Turns what a step left in memory into a successor.
//!
//! Changed leaves are patched into the parent's words. A change of shape is described by a walk over
//! only the words that changed and the objects that are new. The first time that a description
//! turns up, a walk over the whole heap works out the new shape and where each leaf goes in it.

use ahash::HashMap;

use super::compare::each_difference;
use super::encoding::{Bits, Overflows, add_move, apply_moves};
use super::instance::{Instance, Meaning};
use super::packer::Packer;
use super::schema::{Class, LOG_WORDS, Register, Role, SHAPE_CLASS};
use super::shapes::{Split, Splitter, hash};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::scalar::Word;
use crate::snapshot::Encoder;

/// Buffers for the step at hand.
#[derive(Default)]
pub(super) struct Scratch {
    /// The words that the step has changed, each with its shadow.
    changed: Vec<(Addr, Addr)>,
    /// Of those, the ones that are no leaves now, by their place among the instance's meanings.
    structural: Vec<u32>,
    description: Split,
    pub whole: Split,
    reshaped: Vec<Word>,
}

/// How to get from one shape to another.
pub(super) struct Reshaping {
    description: Box<[u32]>,
    /// The shape's id, and the leaves that are zero.
    base: Box<[Word]>,
    /// Runs of leaves that move, from where to where.
    moves: Box<[(Bits, Bits)]>,
    /// The leaves that the description has, by their place in it.
    described: Box<[(u32, Bits, Class)]>,
}

impl Reshaping {
    #[inline]
    fn apply(
        &self,
        old: &[Word],
        fixed_masks: &[Word],
        numbers: &[Word],
        new: &mut Vec<Word>,
        overflows: &mut Overflows,
    ) {
        new.clear();
        new.extend(
            old.iter()
                .zip(fixed_masks)
                .zip(&self.base)
                .map(|((word, mask), base)| word & mask | base),
        );
        apply_moves(&self.moves, old, new);
        for &(place, bits, class) in &self.described {
            overflows.write(new, bits, class, numbers[place as usize]);
        }
    }
}

impl Packer {
    /// Emits what memory holds as a successor, and undoes the step. It has logged so many writes, and
    /// may have `touched` the statics beside those.
    #[inline]
    pub(super) fn commit(
        &mut self,
        cx: &mut Context,
        logged: usize,
        touched: bool,
    ) -> Result<(), Stop> {
        self.successor
            .iter_mut()
            .zip(&self.parent)
            .for_each(|(word, parent)| *word = *parent);
        let same_lengths = self.find_changes(cx.statics.start, logged, touched);
        if !(self.patch(cx)? && same_lengths) {
            self.reshape(cx)?;
        }
        for (at, shadow) in self.scratch.changed.drain(..) {
            at.set(0, shadow.get(0));
        }
        if self.machine.schema.sorts_in_place {
            self.roll_back(cx);
        }
        self.emit(cx);
        Ok(())
    }

    #[inline]
    fn emit(&self, cx: &mut Context) {
        let (slot, width) = (
            self.machine.schema.register(Register::Cursor) as usize,
            self.encoding.width,
        );
        let cursor = Addr(cx.statics.start.get(slot));
        (0..width).for_each(|at| cursor.set(at, self.successor[at] ^ self.parent[at]));
        cx.statics.start.set(slot, cursor.plus(width).0);
    }

    /// Emits the error state that move `thrown_by` leads to.
    pub(super) fn emit_error(&mut self, cx: &mut Context, thrown_by: u32) -> Result<(), Stop> {
        self.instances[self.current].shape.codes[..].clone_into(&mut self.scratch.whole.codes);
        self.successor.copy_from_slice(&self.parent);
        let id = self.shape_id(cx, Some(thrown_by))?;
        self.overflows.write(
            &mut self.successor,
            self.encoding.shape,
            SHAPE_CLASS,
            id.into(),
        );
        self.emit(cx);
        Ok(())
    }

    /// Lists the words that differ from their shadows. False if a list has another length or array.
    #[inline(always)]
    fn find_changes(&mut self, statics: Addr, logged: usize, touched: bool) -> bool {
        let (schema, instance, changed) = (
            &self.machine.schema,
            &self.instances[self.current].instance,
            &mut self.scratch.changed,
        );
        let (cells, shadow, start, words) = (
            statics.plus(schema.changing.start),
            schema.shadow() as usize,
            instance.start,
            instance.words,
        );
        let log_is_whole = logged <= LOG_WORDS as usize;
        let mut note = |at: Addr, distance: usize| {
            if at.get(0) != at.get(distance)
                && !(log_is_whole && changed.iter().any(|known| known.0 == at))
            {
                changed.push((at, at.plus(distance)));
            }
        };
        let mut same_lengths = true;
        for list in &instance.lists {
            same_lengths &= list.settle(|cleared| {
                if log_is_whole {
                    note(cleared, words)
                }
            });
        }
        if touched || !log_is_whole {
            each_difference(cells, cells.plus(shadow), schema.changing.len(), |at| {
                note(cells.plus(at), shadow)
            });
        }
        if !log_is_whole {
            each_difference(start, start.plus(words), words, |at| {
                note(start.plus(at), words)
            });
            return same_lengths;
        }
        // The other addresses are those of new objects and of variables.
        for &at in statics
            .plus(schema.register(Register::Log) as usize)
            .slice::<Addr>(logged)
        {
            if at.words_since(start) < words {
                note(at, words);
            } else if at.words_since(statics) < shadow {
                note(at, shadow);
            }
        }
        same_lengths
    }

    /// Writes each changed field into the successor. False if the shape may have changed too.
    #[inline(always)]
    fn patch(&mut self, cx: &mut Context) -> Result<bool, Stop> {
        let (schema, instance) = (&self.machine.schema, &self.instances[self.current].instance);
        let Scratch {
            changed,
            structural,
            ..
        } = &mut self.scratch;
        structural.clear();
        for &(at, _) in &*changed {
            let place = match schema.roles.get(at.words_since(cx.statics.start)) {
                None => schema.roots.len() + at.words_since(instance.start),
                Some(&Role::Root(root)) => root as usize,
                Some(&Role::Fixed(field)) => {
                    self.fixed[field as usize].pack(
                        cx,
                        &mut self.successor,
                        &mut self.overflows,
                    )?;
                    continue;
                }
                Some(Role::None) => continue,
            };
            match instance.meanings[place] {
                Meaning::Nothing => {}
                Meaning::Leaf(leaf)
                    if instance.leaves[leaf as usize].pack(
                        cx,
                        &mut self.successor,
                        &mut self.overflows,
                    )? => {}
                Meaning::Leaf(_) | Meaning::Structure => structural.push(place as u32),
            }
        }
        Ok(structural.is_empty() && !instance.reorders)
    }

    #[inline(never)]
    fn reshape(&mut self, cx: &mut Context) -> Result<(), Stop> {
        if self.machine.schema.sorts_in_place || !self.describe::<false>(cx)? {
            return self.pack_heap(cx).map(drop);
        }
        let Scratch {
            description,
            reshaped,
            ..
        } = &mut self.scratch;
        let (codes, known) = (
            &description.codes[..],
            &self.instances[self.current].instance.reshapings,
        );
        if let Some(reshaping) = known.find(hash(codes), |known| known.description.iter().eq(codes))
        {
            reshaping.apply(
                &self.successor,
                &self.encoding.fixed_masks,
                &description.numbers,
                reshaped,
                &mut self.overflows,
            );
            std::mem::swap(&mut self.successor, reshaped);
        } else if let Some((id, target)) = self.pack_heap(cx)? {
            self.describe::<true>(cx)?;
            self.learn(id, target);
        }
        Ok(())
    }

    /// False if the change is too odd to be described.
    #[inline]
    fn describe<const TRACES: bool>(&mut self, cx: &mut Context) -> Result<bool, Stop> {
        let (instance, statics) = (&self.instances[self.current].instance, cx.statics.start);
        let Scratch {
            description,
            structural,
            ..
        } = &mut self.scratch;
        let mut splitter = Splitter::<TRACES>::new(
            description,
            cx.image(),
            &self.machine.schema,
            &self.encoding,
        );
        splitter.old_objects = instance.start..instance.start.plus(instance.words);
        splitter
            .split
            .codes
            .extend(instance.lists.iter().filter_map(|list| list.exact_count()));
        splitter.split.codes.push(structural.len() as u32);
        Encoder::run(cx, &mut splitter, |encoder| {
            structural.iter().try_for_each(|&place| {
                let (slot, record, at) =
                    instance.word(&self.machine.schema, statics, place as usize);
                encoder.sink.split.codes.push(place);
                encoder.slot(slot, record, at)
            })
        })?;
        Ok(splitter.too_long.is_none() && !splitter.met_old_list)
    }

    /// Writes the shape and the leaves into the successor, by a walk over the whole heap. If they
    /// fit, gives the shape's id and its place among the instances.
    pub(super) fn pack_heap(&mut self, cx: &mut Context) -> Result<Option<(u32, usize)>, Stop> {
        let (schema, statics) = (&self.machine.schema, cx.statics.start);
        let mut splitter =
            Splitter::<true>::new(&mut self.scratch.whole, cx.image(), schema, &self.encoding);
        Encoder::run(cx, &mut splitter, |encoder| {
            schema.roots.iter().try_for_each(|&(cell, _)| {
                encoder.slot(
                    schema.pinning.cells[cell as usize].slot,
                    statics,
                    cell as usize,
                )
            })
        })?;
        if let Some(list) = splitter.too_long {
            self.overflows.lists.insert(list);
            return Ok(None);
        }
        let id = self.shape_id(cx, None)?;
        let target = self.instance(cx, id)?;
        let instance = &self.instances[target].instance;
        if !instance.fits || Word::from(id) > self.encoding.shape.mask {
            self.overflows.note(SHAPE_CLASS, id.into());
            return Ok(None);
        }
        self.successor
            .iter_mut()
            .zip(&self.encoding.fixed_masks)
            .for_each(|(word, mask)| *word &= mask);
        self.encoding.shape.write(&mut self.successor, id.into());
        for (leaf, &number) in instance.leaves.iter().zip(&self.scratch.whole.numbers) {
            self.overflows
                .write(&mut self.successor, leaf.bits, leaf.class, number);
        }
        Ok(Some((id, target)))
    }

    /// Matches the leaves of the whole walk with those of the description and of the parent, by address.
    fn learn(&mut self, id: u32, target: usize) {
        let (
            Scratch {
                description, whole, ..
            },
            old,
        ) = (&self.scratch, &self.instances[self.current].instance);
        let in_description: HashMap<Addr, u32> =
            description.addresses.iter().copied().zip(0..).collect();
        let in_parent: HashMap<Addr, Bits> =
            old.leaves.iter().map(|leaf| (leaf.at, leaf.bits)).collect();
        let (mut base, mut moves, mut described) = (
            vec![0; self.successor.len()],
            Vec::<(Bits, Bits)>::new(),
            Vec::new(),
        );
        self.encoding.shape.write(&mut base, id.into());
        for (leaf, address) in self.instances[target]
            .instance
            .leaves
            .iter()
            .zip(&whole.addresses)
        {
            match (in_description.get(address), in_parent.get(address)) {
                (Some(&place), _) => described.push((place, leaf.bits, leaf.class)),
                (None, Some(&from)) => add_move(&mut moves, from, leaf.bits),
                (None, None) => _ = leaf.bits.write(&mut base, 0),
            }
        }
        let reshaping = Reshaping {
            description: description.codes[..].into(),
            base: base.into(),
            moves: moves.into(),
            described: described.into(),
        };
        self.learnt_bytes += size_of::<Reshaping>()
            + size_of_val(&*reshaping.moves)
            + size_of_val(&*reshaping.described)
            + size_of_val(&*reshaping.description);
        let Instance { reshapings, .. } = &mut self.instances[self.current].instance;
        reshapings.insert_unique(hash(&reshaping.description), reshaping, |known| {
            hash(&known.description)
        });
    }
}
