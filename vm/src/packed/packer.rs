//! One thread's translation between packed states and memory.

use std::sync::Arc;

use super::encoding::{Encoding, Overflows};
use super::instance::{Field, Instance, Meaning};
use super::machine::Machine;
use super::memo::Memo;
use super::schema::{Descriptor, Kind, Register, Role, SHAPE_CLASS};
use super::shapes::{Shape, Shapes, Splitter};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Arena, Flag, Obj};
use crate::natives::Native;
use crate::scalar::Word;
use crate::snapshot::Encoder;

/// Past this, a thread forgets its instances and builds again those that it meets.
const MOST_INSTANCE_BYTES: usize = 32 << 20;

pub(crate) struct Packer {
    machine: Arc<Machine>,
    pub(super) encoding: Arc<Encoding>,
    pub(super) memos: Vec<Memo>,
    /// What did not fit since the last widening.
    pub(super) overflows: Overflows,
    fixed: Vec<Field>,
    field_at_bit: Vec<u32>,
    known: Shapes,
    /// By shape id.
    instances: Vec<Option<(Arc<Shape>, Instance)>>,
    home: Arena,
    /// The state in memory, with a spare word, and its shape.
    pub(super) parent: Vec<Word>,
    current: Option<u32>,
    successor: Vec<Word>,
    /// The words that a step has changed, and their shadows.
    changed: Vec<(Addr, Addr)>,
    codes: Vec<u32>,
    numbers: Vec<Word>,
}

/// Calls `found` with the position of each word that differs from its shadow.
#[inline(always)]
fn each_difference(start: Addr, shadow: Addr, words: usize, mut found: impl FnMut(usize)) {
    for first in (0..words).step_by(64) {
        let count = (words - first).min(64);
        let pairs = start
            .plus(first)
            .slice::<Word>(count)
            .iter()
            .zip(shadow.plus(first).slice::<Word>(count));
        let mut differing = pairs
            .rev()
            .fold(0u64, |bits, (word, old)| bits * 2 + u64::from(word != old));
        while differing != 0 {
            found(first + differing.trailing_zeros() as usize);
            differing &= differing - 1;
        }
    }
}

impl Field {
    /// None if the word is no leaf of this field's kind.
    #[inline(always)]
    fn number(&self, cx: &mut Context) -> Result<Option<Word>, Stop> {
        let word = self.at.get(0);
        let leaf = match (self.kind, Obj::from_word(word)) {
            (Kind::Interned(ty), Some(value)) => cx
                .intern(value)?
                .filter(|value| value.ty() == ty)
                .map(Obj::word),
            (Kind::Pinned, Some(object)) => {
                (object.mark() != 0 && !object.has(Flag::Interned)).then_some(word)
            }
            _ => Some(word),
        };
        Ok(leaf.map(|leaf| self.kind.number_of_leaf(leaf)))
    }

    #[inline(always)]
    fn unpack(&self, cx: &mut Context, pinned: &[u32], state: &[Word]) {
        let number = self.bits.read(state);
        let word = match self.kind {
            Kind::Interned(ty) if number != 0 => cx.interned(ty, number as u32 - 1).word(),
            Kind::Pinned if number != 0 => {
                cx.statics
                    .start
                    .plus(pinned[number as usize - 1] as usize)
                    .0
            }
            _ => number,
        };
        self.at.set(0, word);
        self.shadow.set(0, word);
    }
}

impl Packer {
    /// Takes over a context that holds the initial state, with its objects pinned.
    pub(super) fn new(cx: &mut Context, machine: Arc<Machine>, encoding: Arc<Encoding>) -> Packer {
        let (statics, shadow) = (cx.statics.start, machine.schema.shadow() as usize);
        statics.plus(shadow).copy_from(statics, shadow);
        let memos: Vec<_> = machine
            .memoized
            .iter()
            .map(|memoized| Memo::new(cx.code().source(memoized.func)))
            .collect();
        machine
            .memoized
            .iter()
            .zip(&memos)
            .for_each(|(memoized, memo)| memoized.publish(memo, statics));
        let mut packer = Packer {
            machine,
            encoding: Arc::clone(&encoding),
            memos,
            overflows: Overflows::default(),
            fixed: Vec::new(),
            field_at_bit: Vec::new(),
            known: Shapes::default(),
            instances: Vec::new(),
            home: Arena::new(cx.image().options.limits.arena_bytes),
            parent: Vec::new(),
            current: None,
            successor: Vec::new(),
            changed: Vec::new(),
            codes: Vec::new(),
            numbers: Vec::new(),
        };
        packer.adopt(statics, encoding);
        packer
    }

    /// What generated code calls: `commit`, then `roll_back`.
    pub(super) fn natives() -> Vec<Native> {
        let roll_back = |packer: &mut Packer, cx: &mut Context| {
            packer.roll_back(cx);
            Ok(())
        };
        vec![
            Native::new(|cx, _| cx.with_packer(Packer::commit)),
            Native::new(move |cx, _| cx.with_packer(roll_back)),
        ]
    }

    pub(super) fn adopt(&mut self, statics: Addr, encoding: Arc<Encoding>) {
        let schema = &self.machine.schema;
        statics.set(
            schema.register(Register::WidthBytes) as usize,
            encoding.width as Word * 8,
        );
        self.field_at_bit = vec![0; encoding.fixed_bits as usize];
        self.fixed.clear();
        for ((field, fixed), &bits) in (0..).zip(&schema.fixed).zip(&encoding.fixed) {
            let at = statics.plus(fixed.cell as usize);
            self.fixed.push(Field {
                at,
                shadow: at.plus(schema.shadow() as usize),
                bits,
                kind: fixed.kind,
                class: fixed.class,
            });
            self.field_at_bit[bits.start as usize..][..bits.mask.count_ones() as usize].fill(field);
            for (word, value) in [
                (Descriptor::Lowest, bits.lowest),
                (Descriptor::Mask, bits.mask),
                (Descriptor::Shift, Word::from(bits.start % 64)),
                (Descriptor::ByteOffset, Word::from(bits.start / 64 * 8)),
            ] {
                statics.set(schema.descriptor(field, word) as usize, value);
            }
        }
        (self.parent, self.successor) = (vec![0; encoding.width + 1], vec![0; encoding.width + 1]);
        self.encoding = encoding;
        self.forget_instances();
    }

    fn forget_instances(&mut self) {
        self.instances.clear();
        self.home.clear();
        self.current = None;
    }

    /// Puts `state` in memory. Gives its shape.
    #[inline]
    pub(super) fn unpack(&mut self, cx: &mut Context, state: &[Word]) -> Result<&Shape, Stop> {
        if self.home.used_bytes() > MOST_INSTANCE_BYTES {
            self.forget_instances();
        }
        let (schema, statics) = (&self.machine.schema, cx.statics.start);
        let unpack_fixed = |cx: &mut Context, field: usize, parent: &[Word]| {
            let fixed = &self.fixed[field];
            fixed.unpack(cx, &[], parent);
            let stored = fixed.bits.read(parent).wrapping_sub(fixed.bits.lowest);
            statics.set(
                schema.descriptor(field as u32, Descriptor::Stored) as usize,
                stored,
            );
        };
        // Neighbours in the queue share most fields, so only those that differ are written.
        for (at, &word) in state.iter().enumerate() {
            let mut differing = (std::mem::replace(&mut self.parent[at], word) ^ word)
                & self.encoding.fixed_masks[at];
            while differing != 0 {
                let field =
                    self.field_at_bit[at * 64 + differing.trailing_zeros() as usize] as usize;
                unpack_fixed(cx, field, &self.parent);
                differing &= !(self.fixed[field].bits.mask << (self.fixed[field].bits.start % 64));
            }
        }
        if self.current.is_none() {
            (0..self.fixed.len()).for_each(|field| unpack_fixed(cx, field, &self.parent));
        }
        let id = self.encoding.shape.read(&self.parent) as u32;
        if self.current != Some(id) {
            self.enter_shape(cx, id)?;
        }
        let (shape, instance) = self.instances[id as usize]
            .as_ref()
            .expect("the current shape has an instance");
        instance
            .leaves
            .iter()
            .for_each(|leaf| leaf.unpack(cx, &self.machine.schema.pinning.numbered, &self.parent));
        Ok(shape)
    }

    fn enter_shape(&mut self, cx: &mut Context, id: u32) -> Result<(), Stop> {
        let (statics, shadow) = (cx.statics.start, self.machine.schema.shadow() as usize);
        for &(cell, pointer) in &self.instance(cx, id)?.pointers {
            statics.set(cell as usize, pointer);
            statics.set(cell as usize + shadow, pointer);
        }
        self.current = Some(id);
        Ok(())
    }

    #[inline]
    fn instance(&mut self, cx: &mut Context, id: u32) -> Result<&Instance, Stop> {
        if self.instances.len() <= id as usize {
            self.instances.resize_with(id as usize + 1, || None);
        }
        Ok(match &mut self.instances[id as usize] {
            Some((_, instance)) => instance,
            vacant => {
                let shape = Arc::clone(&self.machine.shared().by_id[id as usize]);
                let (instance, _) = Instance::new(
                    cx,
                    &mut self.home,
                    &self.machine.schema,
                    &self.encoding,
                    &shape.codes,
                )?;
                &vacant.insert((shape, instance)).1
            }
        })
    }

    /// The id of the shape whose codes are in `self.codes`.
    #[inline]
    fn shape_id(&mut self, cx: &mut Context, thrown_by: Option<u32>) -> Result<u32, Stop> {
        if let Some(shape) = self.known.find(&self.codes, thrown_by) {
            return Ok(shape.id);
        }
        let mut shared = self.machine.shared();
        let shape = match shared.shapes.find(&self.codes, thrown_by) {
            Some(shape) => Arc::clone(shape),
            None => {
                let (_, leaves) = Instance::new(
                    cx,
                    &mut self.home,
                    &self.machine.schema,
                    &self.encoding,
                    &self.codes,
                )?;
                let shape = Arc::new(Shape {
                    id: shared.by_id.len() as u32,
                    codes: self.codes[..].into(),
                    leaves: leaves.into(),
                    thrown_by,
                });
                shared.by_id.push(Arc::clone(&shape));
                shared.shapes.add(Arc::clone(&shape));
                shape
            }
        };
        self.known.add(Arc::clone(&shape));
        Ok(shape.id)
    }

    /// Undoes every write since the state was unpacked.
    pub(super) fn roll_back(&mut self, cx: &mut Context) {
        let schema = &self.machine.schema;
        let cells = cx.statics.start.plus(schema.changing.start);
        cells.copy_from(cells.plus(schema.shadow() as usize), schema.changing.len());
        if let Some((_, instance)) = self
            .current
            .and_then(|id| self.instances[id as usize].as_ref())
        {
            instance
                .start
                .copy_from(instance.start.plus(instance.words), instance.words);
        }
    }

    /// Emits what memory holds as a successor, and undoes the step.
    fn commit(&mut self, cx: &mut Context) -> Result<(), Stop> {
        self.successor.copy_from_slice(&self.parent);
        if !self.patch(cx)? {
            self.pack_heap(cx)?;
        }
        self.changed
            .drain(..)
            .for_each(|(at, shadow)| at.set(0, shadow.get(0)));
        if self.machine.schema.sorts_in_place {
            self.roll_back(cx);
        }
        self.emit(cx);
        Ok(())
    }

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
        if let Some((shape, _)) = self
            .current
            .and_then(|id| self.instances[id as usize].as_ref())
        {
            shape.codes[..].clone_into(&mut self.codes);
        }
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

    /// Writes each changed field into the successor. False if the shape has changed too.
    #[inline]
    fn patch(&mut self, cx: &mut Context) -> Result<bool, Stop> {
        let (schema, statics) = (&self.machine.schema, cx.statics.start);
        let Some((_, instance)) = self
            .current
            .and_then(|id| self.instances[id as usize].as_ref())
        else {
            return Ok(false);
        };
        let mut same_shape = !instance.reorders;
        for list in &instance.lists {
            same_shape &= list.settle();
        }
        let mut outcome = Ok(());
        let mut note = |at: Addr, shadow: Addr, field: Option<&Field>, meaning: Meaning| {
            self.changed.push((at, shadow));
            let field = match meaning {
                Meaning::Leaf(leaf) if same_shape => Some(&instance.leaves[leaf as usize]),
                _ => field,
            };
            same_shape &= !matches!(meaning, Meaning::Structure);
            match field.map(|field| (field, field.number(cx))) {
                Some((field, Ok(Some(number)))) => {
                    self.overflows
                        .write(&mut self.successor, field.bits, field.class, number)
                }
                Some((_, Ok(None))) => same_shape = false,
                Some((_, Err(stop))) => outcome = Err(stop),
                None => {}
            }
        };
        let (cells, shadow) = (
            statics.plus(schema.changing.start),
            schema.shadow() as usize,
        );
        each_difference(cells, cells.plus(shadow), schema.changing.len(), |at| {
            let (field, meaning) = match schema.roles[schema.changing.start + at] {
                Role::None => (None, Meaning::Nothing),
                Role::Fixed(field) => (Some(&self.fixed[field as usize]), Meaning::Nothing),
                Role::Root(root) => (None, instance.meanings[root as usize]),
            };
            note(cells.plus(at), cells.plus(at + shadow), field, meaning);
        });
        let (start, words) = (instance.start, instance.words);
        each_difference(start, start.plus(words), words, |at| {
            note(
                start.plus(at),
                start.plus(at + words),
                None,
                instance.meanings[schema.roots.len() + at],
            );
        });
        outcome.map(|()| same_shape)
    }

    /// Writes the shape and the leaves into the successor, by a walk over the heap.
    fn pack_heap(&mut self, cx: &mut Context) -> Result<(), Stop> {
        let (schema, statics) = (&self.machine.schema, cx.statics.start);
        self.codes.clear();
        self.numbers.clear();
        let mut splitter = Splitter {
            codes: &mut self.codes,
            numbers: &mut self.numbers,
            layouts: &cx.image().layouts,
            schema,
            capacities: &self.encoding.capacities,
            too_long: None,
        };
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
            return Ok(());
        }
        let id = self.shape_id(cx, None)?;
        self.instance(cx, id)?;
        let Some((_, instance)) = self.instances[id as usize]
            .as_ref()
            .filter(|(_, instance)| instance.fits)
        else {
            self.overflows.numbers.insert((SHAPE_CLASS, id.into()));
            return Ok(());
        };
        self.successor
            .iter_mut()
            .zip(&self.encoding.fixed_masks)
            .for_each(|(word, mask)| *word &= mask);
        self.overflows.write(
            &mut self.successor,
            self.encoding.shape,
            SHAPE_CLASS,
            id.into(),
        );
        for (leaf, &number) in instance.leaves.iter().zip(&self.numbers) {
            self.overflows
                .write(&mut self.successor, leaf.bits, leaf.class, number);
        }
        Ok(())
    }

    /// Packs memory that no state was unpacked into.
    pub(super) fn pack_whole(&mut self, cx: &mut Context) -> Result<&[Word], Stop> {
        for field in &self.fixed {
            let number = field.number(cx)?.unwrap_or_default();
            self.overflows
                .write(&mut self.successor, field.bits, field.class, number);
        }
        self.pack_heap(cx)?;
        Ok(&self.successor[..self.encoding.width])
    }
}

impl Context {
    #[inline(always)]
    pub(super) fn with_packer<T>(&mut self, act: impl FnOnce(&mut Packer, &mut Context) -> T) -> T {
        let mut packer = self
            .packer
            .take()
            .expect("a packed machine's context has a packer");
        let outcome = act(&mut packer, self);
        self.packer = Some(packer);
        outcome
    }
}
