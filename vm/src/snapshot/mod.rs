//! The general encoding of a state, which is canonical and exact.
//!
//! It lists the exposed objects, the statics and the caller's roots, then the objects that those
//! reach, breadth first. Objects are numbered as they are met, so states compare by shape and keep
//! their aliasing. Interned values stand as ids, so a snapshot means something to its own `Vm` only.

mod decode;
mod encode;

pub(crate) use decode::Decoder;
pub(crate) use encode::{Encoder, put};

use crate::context::{Context, Words};
use crate::fault::Stop;
use crate::heap::{Addr, Obj, mix, slots_of};
use crate::program::{Storage, TypeId};
use crate::scalar::Word;

/// How a reference starts. The codes after these alternate between a known object's number and the
/// type of an interned value, whose id follows.
const NULL: u64 = 0;
const NEW_OBJECT: u64 = 1;
const OPEN: u64 = 2;
pub(crate) const KNOWN_OBJECT: u64 = 4;
pub(crate) const INTERNED: u64 = 3;

/// A value that belongs to a state without being reachable from its statics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    pub ty: TypeId,
    pub words: Words,
}

/// Buffers that a context keeps between snapshots.
#[derive(Default)]
pub(crate) struct Codec {
    /// Objects whose contents are still to come, each with its number of records.
    pub queue: Vec<(Obj, usize)>,
    /// By number. The first `pinned` are always there, and keep their marks.
    pub numbered: Vec<Obj>,
    pub pinned: usize,
    roots: Vec<Root>,
    last: Restored,
}

/// The last state restored, as memory, so that restoring it again is a copy.
#[derive(Default)]
struct Restored {
    bytes: Vec<u8>,
    statics: Vec<Word>,
    heap: Vec<Word>,
    exposed: usize,
}

impl Context {
    /// Appends the state to `out`. Requirements and the domains of open values are no part of it.
    pub fn snapshot(&mut self, roots: &[Root], out: &mut Vec<u8>) -> Result<(), Stop> {
        self.encode_state(roots, out, false)
    }

    fn encode_state(
        &mut self,
        roots: &[Root],
        out: &mut Vec<u8>,
        by_content: bool,
    ) -> Result<(), Stop> {
        let (image, statics) = (self.image(), self.statics.start);
        Encoder::run(self, out, by_content, |encoder| {
            put(encoder.out, encoder.cx.exposed.len() as u64);
            for at in 0..encoder.cx.exposed.len() {
                encoder.reference(encoder.cx.exposed[at].word(), None)?;
            }
            encoder.record(&image.static_slots, statics)?;
            put(encoder.out, roots.len() as u64);
            roots.iter().try_for_each(|root| {
                put(encoder.out, root.ty.0.into());
                encoder.record(
                    &slots_of(&image.program, root.ty),
                    Addr::of(root.words.as_ptr()),
                )
            })
        })
    }

    /// Drops the heap and the requirements, and takes on the snapshot that `bytes` starts with, which
    /// must come from this `Vm`. Gives its length. Restoring the same state again is only a copy.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<usize, Stop> {
        self.requirements.clear();
        self.draws = 0;
        let last = &self.codec.last;
        if !last.bytes.is_empty() && bytes.starts_with(&last.bytes) {
            self.statics
                .start
                .slice_mut(last.statics.len())
                .copy_from_slice(&last.statics);
            self.arena
                .start()
                .slice_mut(last.heap.len())
                .copy_from_slice(&last.heap);
            self.arena.rewind(self.arena.start().plus(last.heap.len()));
            self.exposed.truncate(last.exposed);
            return Ok(last.bytes.len());
        }
        self.codec.last.bytes.clear();
        self.arena.clear();
        let length = self.decode_state(bytes)?;
        if self.arena.is_contiguous() {
            let (last, heap) = (&mut self.codec.last, self.arena.start());
            last.bytes.extend_from_slice(&bytes[..length]);
            self.statics
                .start
                .slice(self.statics.words)
                .clone_into(&mut last.statics);
            heap.slice(self.arena.next.words_since(heap))
                .clone_into(&mut last.heap);
            last.exposed = self.exposed.len();
        }
        Ok(length)
    }

    fn decode_state(&mut self, bytes: &[u8]) -> Result<usize, Stop> {
        let (image, statics) = (self.image(), self.statics.start);
        statics.slice_mut::<Word>(self.statics.words).fill(0);
        self.exposed.clear();
        self.codec.roots.clear();
        if let Some(untracked) = image.untracked.get() {
            Decoder::run(self, untracked, (), |decoder| {
                decoder.record(&image.untracked_slots, statics)
            })?;
        }
        Decoder::run(self, bytes, (), |decoder| {
            for _ in 0..decoder.take() {
                let object = Obj(Addr(decoder.reference()?));
                decoder.cx.exposed.push(object);
            }
            decoder.record(&image.static_slots, statics)?;
            for _ in 0..decoder.take() {
                let ty = TypeId(decoder.take() as u32);
                let slots = slots_of(&image.program, ty);
                let mut words = Words::from_elem(0, slots.len());
                decoder.record(&slots, Addr::of(words.as_mut_ptr()))?;
                decoder.cx.codec.roots.push(Root { ty, words });
            }
            Ok(())
        })
    }

    /// The roots of the state last restored.
    pub fn roots(&self) -> &[Root] {
        &self.codec.roots
    }

    pub(crate) fn remember_untracked(&mut self) -> Result<(), Stop> {
        let (image, statics) = (self.image(), self.statics.start);
        if image
            .program
            .statics
            .iter()
            .any(|field| field.storage == Storage::Untracked)
        {
            let mut bytes = Vec::new();
            Encoder::run(self, &mut bytes, false, |encoder| {
                encoder.record(&image.untracked_slots, statics)
            })?;
            image.untracked.get_or_init(|| bytes);
        }
        Ok(())
    }

    /// A hash of the state's content: the same in every run, on any number of threads.
    pub fn content_hash(&mut self) -> Result<u64, Stop> {
        let mut bytes = Vec::new();
        self.encode_state(&[], &mut bytes, true)?;
        Ok(bytes.iter().fold(0, |hash, &byte| mix(hash, byte.into())))
    }

    /// A random word: a function of the seed, the state, and how many this step has drawn.
    pub fn draw(&mut self) -> Result<u64, Stop> {
        self.draws += 1;
        Ok(mix(
            mix(mix(0, self.image().options.seed), self.content_hash()?),
            self.draws,
        ))
    }

    /// Every object with identity that the state reaches, in canonical order.
    pub fn reachable_objects(&mut self) -> Result<Vec<Obj>, Stop> {
        self.encode_state(&[], &mut Vec::new(), true)?;
        Ok(self.codec.numbered.clone())
    }
}
