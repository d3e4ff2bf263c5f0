//! One thread's translation between packed states and memory.

use std::sync::Arc;

use ahash::HashMap;

use super::cache::Reads;
use super::changes::Changes;
use super::control::Control;
use super::domains::Knowledge;
use super::encoding::{Encoding, Overflows};
use super::instance::{Field, Instance};
use super::machine::PackedMachine;
use super::memo::Memo;
use super::outcomes::Outcomes;
use super::reshape::Scratch;
use super::schema::{DESCRIPTOR_WORDS, Descriptor, Kind, Register};
use super::shapes::{Shape, Shapes};
use super::spread::Spreader;
use super::worker::Pause;
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::heap::{Addr, Arena, Flag, Need, Obj};
use crate::scalar::Word;

/// Past this, a thread forgets its instances and builds again those that it meets.
const MOST_INSTANCE_BYTES: usize = 64 << 20;

pub(crate) struct Packer {
    pub(super) machine: Arc<PackedMachine>,
    pub(super) encoding: Arc<Encoding>,
    pub(super) memos: Vec<Memo>,
    /// What did not fit since it was last reported.
    pub(super) overflows: Overflows,
    /// The control of the states that are being expanded, which the worker keeps alive.
    pub(super) control: Addr,
    /// Why the last call was aborted, if it can be made again.
    pub(super) pause: Option<Pause>,
    pub(super) outcomes: Outcomes,
    /// By the serial numbers of domains.
    pub(super) knowledge: HashMap<u32, Knowledge>,
    /// The words of the offers that have been worked out in the state at hand.
    pub(super) offered: Vec<(Addr, usize)>,
    /// How many objects that state has exposed.
    pub(super) exposed: usize,
    pub(super) fixed: Vec<Field>,
    /// For those of them that are spread, and for each field its place among these.
    pub(super) spreaders: Vec<Spreader>,
    pub(super) spreader_of: Vec<Option<u32>>,
    fixed_changes: Changes,
    /// The descriptor that says what the first of them holds.
    first_stored: Addr,
    known: Shapes,
    pub(super) instances: Vec<Built>,
    /// For each shape id, its place among the instances, if it has one.
    places: Vec<usize>,
    home: Arena,
    /// The size of the instances and what they have learnt, beside their objects.
    pub(super) learnt_bytes: usize,
    /// The state in memory, and the place of its instance.
    pub(super) parent: Vec<Word>,
    pub(super) current: usize,
    /// The registers that hold the output cursor and the log.
    pub(super) cursor: Addr,
    pub(super) log: Addr,
    pub(super) statics: Addr,
    /// The words that the step at hand may have changed, where its log does not tell.
    pub(super) written: Vec<Addr>,
    /// The changed words that are no leaves now, by their place among the instance's meanings.
    pub(super) structural: Vec<u32>,
    pub(super) scratch: Scratch,
    pub(super) reads: Reads,
}

pub(super) struct Built {
    pub shape: Arc<Shape>,
    pub instance: Instance,
}

const NO_INSTANCE: usize = usize::MAX;

impl Field {
    /// The word as a number. None if it is no leaf of this field's kind.
    #[inline(always)]
    pub fn number(&self, cx: &mut Context) -> Result<Option<Word>, Stop> {
        let word = self.at.get(0);
        let leaf = match (self.kind, Obj::from_word(word)) {
            (Kind::Interned(ty), Some(value)) => {
                cx.intern(value, Need::Always)?.filter(|value| value.ty() == ty).map(Obj::word)
            }
            (Kind::Pinned, Some(object)) => {
                (object.mark() != 0 && !object.has(Flag::Interned)).then_some(word)
            }
            _ => self.nullable.then_some(word),
        };
        Ok(leaf.map(|leaf| self.kind.number_of_leaf(leaf)))
    }

    /// Takes the word of the state that holds it. Gives its bits.
    #[inline(always)]
    fn put(&self, cx: &mut Context, pinned: &[u32], holder: Word) -> Word {
        let stored = self.bits.stored(holder);
        let number = stored.wrapping_add(self.bits.lowest);
        let word = match self.kind {
            Kind::Interned(ty) if number != 0 => cx.interned(ty, number as u32 - 1).word(),
            Kind::Pinned if number != 0 => cx.statics.start.plus(pinned[number as usize - 1] as usize).0,
            _ => number,
        };
        self.at.set(0, word);
        self.shadow.set(0, word);
        stored
    }
}

#[inline(always)]
fn put_fixed(cx: &mut Context, fixed: &[Field], first_stored: Addr, field: usize, holder: Word) {
    first_stored.set(field * DESCRIPTOR_WORDS as usize, fixed[field].put(cx, &[], holder));
}

impl Packer {
    /// Takes over a context that holds the initial state, with its objects pinned.
    pub(super) fn new(cx: &mut Context, machine: Arc<PackedMachine>, encoding: Arc<Encoding>) -> Packer {
        let (statics, shadow) = (cx.statics.start, machine.schema.shadow() as usize);
        statics.plus(shadow).copy_from(statics, shadow);
        let memos: Vec<_> =
            machine.memoized.iter().map(|memoized| Memo::new(cx.code().source(memoized.func))).collect();
        machine.memoized.iter().zip(&memos).for_each(|(memoized, memo)| memoized.publish(memo, statics));
        let register = |register| statics.plus(machine.schema.register(register) as usize);
        let mut packer = Packer {
            cursor: register(Register::Cursor),
            log: register(Register::Log),
            encoding: Arc::clone(&encoding),
            memos,
            overflows: Overflows::default(),
            control: Addr(0),
            pause: None,
            outcomes: Outcomes::default(),
            knowledge: HashMap::default(),
            offered: Vec::new(),
            exposed: 0,
            fixed: Vec::new(),
            spreaders: Vec::new(),
            spreader_of: Vec::new(),
            fixed_changes: Changes::default(),
            first_stored: statics.plus(machine.schema.descriptor(0, Descriptor::Stored) as usize),
            known: Shapes::default(),
            instances: Vec::new(),
            places: Vec::new(),
            learnt_bytes: 0,
            home: Arena::new(cx.image().options.limits.arena_bytes),
            parent: Vec::new(),
            current: NO_INSTANCE,
            statics,
            written: Vec::new(),
            structural: Vec::new(),
            scratch: Scratch::default(),
            reads: Reads::default(),
            machine,
        };
        packer.adopt(statics, encoding);
        packer
    }

    #[inline(always)]
    pub(super) fn control<'a>(&self) -> &'a Control {
        self.control.target()
    }

    #[inline(always)]
    pub(super) fn register(&self, register: Register) -> Addr {
        self.cursor.plus(register as usize)
    }

    /// Ends the call, so that the worker can ask for what it lacks.
    #[cold]
    pub(super) fn pause(&mut self, cx: &mut Context, pause: Pause) -> Stop {
        self.pause = Some(pause);
        cx.abort(FailureKind::Unsupported, "the control is out of date")
    }

    pub(super) fn adopt(&mut self, statics: Addr, encoding: Arc<Encoding>) {
        let schema = &self.machine.schema;
        statics.set(schema.register(Register::StrideBytes) as usize, (1 + encoding.width as Word) * 8);
        self.knowledge.values_mut().for_each(Knowledge::forget_lessons);
        self.fixed_changes = Changes::new(encoding.fixed.iter().copied(), encoding.width);
        self.fixed.clear();
        for ((field, fixed), &bits) in (0..).zip(&schema.fixed).zip(&encoding.fixed) {
            let at = statics.plus(fixed.cell as usize);
            self.fixed.push(Field {
                nullable: true,
                at,
                shadow: at.plus(schema.shadow() as usize),
                bits,
                kind: fixed.kind,
                class: fixed.class,
            });
            for (word, value) in [
                (Descriptor::Lowest, bits.lowest),
                (Descriptor::Mask, bits.mask),
                (Descriptor::Shift, Word::from(bits.shift)),
                (Descriptor::ByteOffset, Word::from(bits.word * 8)),
            ] {
                statics.set(schema.descriptor(field, word) as usize, value);
            }
        }
        self.spreaders =
            encoding.spreads.iter().map(|it| Spreader::new(it.clone(), encoding.width)).collect();
        self.spreader_of = vec![None; self.fixed.len()];
        (0..).zip(&self.spreaders).for_each(|(at, it)| self.spreader_of[it.field()] = Some(at));
        self.parent = vec![0; encoding.width];
        self.encoding = encoding;
        self.forget_instances();
    }

    fn forget_instances(&mut self) {
        self.instances.clear();
        self.home.clear();
        self.places.clear();
        (self.current, self.learnt_bytes) = (NO_INSTANCE, 0);
    }

    /// Makes the next state be unpacked whole.
    pub(super) fn leave_instance(&mut self) {
        self.current = NO_INSTANCE;
    }

    /// Puts `state` in memory.
    #[inline(always)]
    pub(super) fn unpack(&mut self, cx: &mut Context, state: &[Word]) -> Result<(), Stop> {
        cx.arena.rewind(cx.arena.start());
        self.parent[..state.len()].copy_from_slice(state);
        while let Some((offer, words)) = self.offered.pop() {
            (0..words).for_each(|at| offer.set(at, 0));
        }
        let (fixed, first_stored) = (&self.fixed[..], self.first_stored);
        self.fixed_changes.follow(state, |field, word| put_fixed(cx, fixed, first_stored, field, word));
        let id = (state[0] & self.encoding.shape.mask) as u32;
        if self.instances.get(self.current).is_none_or(|built| built.shape.id != id) {
            self.enter_shape(cx, id)?;
        }
        for spreader in &mut self.spreaders {
            let (Field { at, shadow, .. }, value) =
                (self.fixed[spreader.field()], spreader.unpack(cx, state));
            at.set(0, value);
            shadow.set(0, value);
        }
        let (Built { instance, .. }, pinned) =
            (&mut self.instances[self.current], &self.machine.schema.pinning.numbered);
        instance.changes.follow(state, |leaf, word| _ = instance.leaves[leaf].put(cx, pinned, word));
        if !self.machine.schema.pinning.exposed.is_empty() {
            self.load_exposed(cx);
            self.exposed = cx.exposed.len();
        }
        Ok(())
    }

    #[inline(never)]
    fn enter_shape(&mut self, cx: &mut Context, id: u32) -> Result<(), Stop> {
        if self.home.used_bytes() + self.learnt_bytes > MOST_INSTANCE_BYTES {
            self.forget_instances();
        }
        if self.current == NO_INSTANCE {
            for (field, Field { bits, .. }) in self.fixed.iter().enumerate() {
                put_fixed(cx, &self.fixed, self.first_stored, field, self.parent[bits.word as usize]);
            }
        }
        self.current = self.instance(cx, id)?;
        let (schema, instance) = (&self.machine.schema, &mut self.instances[self.current].instance);
        for &(cell, pointer) in &instance.pointers {
            self.statics.set(cell as usize, pointer);
            self.statics.set((cell + schema.shadow()) as usize, pointer);
        }
        // Other shapes have used the roots since. The objects still hold the last state of this one.
        let stale = if std::mem::replace(&mut instance.is_filled, true) {
            instance.root_leaves
        } else {
            instance.leaves.len()
        };
        for leaf in &instance.leaves[..stale] {
            leaf.put(cx, &schema.pinning.numbered, self.parent[leaf.bits.word as usize]);
        }
        Ok(())
    }

    /// The place of a shape's instance, which is built if need be.
    #[inline]
    pub(super) fn instance(&mut self, cx: &mut Context, id: u32) -> Result<usize, Stop> {
        if self.places.len() <= id as usize {
            self.places.resize(id as usize + 1, NO_INSTANCE);
        }
        if self.places[id as usize] == NO_INSTANCE {
            let shape = Arc::clone(&self.machine.shared().by_id[id as usize]);
            let (instance, _) =
                Instance::new(cx, &mut self.home, &self.machine.schema, &self.encoding, &shape.codes)?;
            self.learnt_bytes += instance.bytes();
            self.places[id as usize] = self.instances.len();
            self.instances.push(Built { shape, instance });
        }
        Ok(self.places[id as usize])
    }

    /// The id of the shape that the last walk over the whole heap found.
    #[inline]
    pub(super) fn shape_id(&mut self, cx: &mut Context) -> Result<u32, Stop> {
        if let Some(shape) = self.known.find(&self.scratch.whole.codes) {
            return Ok(shape.id);
        }
        let mut shared = self.machine.shared();
        let shape = match shared.shapes.find(&self.scratch.whole.codes) {
            Some(shape) => Arc::clone(shape),
            None => {
                let (_, leaves) = Instance::new(
                    cx,
                    &mut self.home,
                    &self.machine.schema,
                    &self.encoding,
                    &self.scratch.whole.codes,
                )?;
                let shape = Arc::new(Shape {
                    id: shared.by_id.len() as u32,
                    codes: self.scratch.whole.codes[..].into(),
                    leaves: leaves.into(),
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
        cx.exposed.truncate(self.exposed);
        let cells = cx.statics.start.plus(schema.changing.start);
        cells.copy_from(cells.plus(schema.shadow() as usize), schema.changing.len());
        if let Some(Built { instance, .. }) = self.instances.get(self.current) {
            instance.start.copy_from(instance.start.plus(instance.words), instance.words);
        }
    }
}

impl Context {
    #[inline(always)]
    pub(crate) fn with_packer<T>(&mut self, act: impl FnOnce(&mut Packer, &mut Context) -> T) -> T {
        let mut packer = self.packer.take().expect("a packed machine's context has a packer");
        let outcome = act(&mut packer, self);
        self.packer = Some(packer);
        outcome
    }
}
