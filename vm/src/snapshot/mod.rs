//! The general encoding of a state, which is canonical and exact.
//!
//! It lists the exposed objects, the statics and the caller's roots, then the objects that those
//! reach, breadth first. Objects are numbered as they are met, so states compare by shape and keep
//! their aliasing. Interned values stand as ids, so a snapshot means something to its own `Vm` only.

mod bytes;
mod checkpoint;
mod decode;
mod encode;
mod walk;

pub(crate) use checkpoint::Checkpoint;
pub(crate) use decode::{Decoder, Place, Source};
pub(crate) use encode::{Encoder, Sink};
pub(crate) use walk::{INTERNED, NULL, Waiting, Walk};

use bytes::{Reader, Writer};
use walk::{KNOWN_OBJECT, NEW_OBJECT, NewObject, OPEN};

use crate::context::{Context, Words};
use crate::fault::Stop;
use crate::heap::{Addr, Obj, Slot, SlotKind, mix, slots_of};
use crate::open::Tag;
use crate::program::{Storage, TypeId};
use crate::scalar::Word;

const EXPOSED: Slot = Slot { kind: SlotKind::Reference, ty: TypeId(0) };

/// A value that belongs to a state without being reachable from its statics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    pub ty: TypeId,
    pub words: Words,
}

impl Context {
    /// Appends the state to `out`. Requirements and the domains of open values are no part of it.
    pub fn snapshot(&mut self, roots: &[Root], out: &mut Vec<u8>) -> Result<(), Stop> {
        self.encode_state(roots, out, false)
    }

    fn encode_state(&mut self, roots: &[Root], out: &mut Vec<u8>, by_content: bool) -> Result<(), Stop> {
        let (image, statics, tag) = (self.image(), self.statics.start, self.cells.tag);
        Encoder::run(self, &mut Writer { out, by_content, tag }, |encoder| {
            encoder.sink.structure(encoder.cx.exposed.len() as u64);
            for at in 0..encoder.cx.exposed.len() {
                encoder.reference(EXPOSED, encoder.cx.exposed[at].word(), None)?;
            }
            encoder.record(&image.static_slots, statics)?;
            encoder.sink.structure(roots.len() as u64);
            roots.iter().try_for_each(|root| {
                encoder.sink.structure(root.ty.0.into());
                encoder.record(&slots_of(&image.program, root.ty), Addr::of(root.words.as_ptr()))
            })
        })
    }

    /// None if a number in the state has the tag that its open values got. The next try has another.
    fn decode_state(&mut self, bytes: &[u8]) -> Result<Option<usize>, Stop> {
        let (image, statics, tag) = (self.image(), self.statics.start, self.spare_tag());
        let mut met_tag = false;
        statics.slice_mut::<Word>(image.static_slots.len()).fill(0);
        self.exposed.clear();
        self.checkpoint.roots.clear();
        if let Some(untracked) = image.untracked.get() {
            let mut reader = Reader::new(untracked, tag);
            Decoder::run(self, &mut reader, |decoder| decoder.record(&image.untracked_slots, statics))?;
            met_tag = reader.met_tag;
        }
        let mut reader = Reader::new(bytes, tag);
        Decoder::run(self, &mut reader, |decoder| {
            for _ in 0..decoder.source.structure() {
                let mut object = [0];
                decoder.record(&[EXPOSED], Addr::of(object.as_mut_ptr()))?;
                decoder.cx.exposed.push(Obj(Addr(object[0])));
            }
            decoder.record(&image.static_slots, statics)?;
            for _ in 0..decoder.source.structure() {
                let ty = TypeId(decoder.source.structure() as u32);
                let slots = slots_of(&image.program, ty);
                let mut words = Words::from_elem(0, slots.len());
                decoder.record(&slots, Addr::of(words.as_mut_ptr()))?;
                decoder.cx.checkpoint.roots.push(Root { ty, words });
            }
            Ok(())
        })?;
        if reader.met_open_value && (met_tag || reader.met_tag) {
            self.reject_spare_tag();
            return Ok(None);
        }
        self.cells.restored(if reader.met_open_value { tag } else { Tag::NONE });
        Ok(Some(reader.position))
    }

    /// The roots of the state last restored.
    pub fn roots(&self) -> &[Root] {
        &self.checkpoint.roots
    }

    pub(crate) fn remember_untracked(&mut self) -> Result<(), Stop> {
        let (image, statics) = (self.image(), self.statics.start);
        if image.program.statics.iter().any(|field| field.storage == Storage::Untracked) {
            let mut bytes = Vec::new();
            Encoder::run(
                self,
                &mut Writer { out: &mut bytes, by_content: false, tag: Tag::NONE },
                |encoder| encoder.record(&image.untracked_slots, statics),
            )?;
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
        self.require_general_state()?;
        self.draws += 1;
        Ok(mix(mix(mix(0, self.image().options.seed), self.content_hash()?), self.draws))
    }

    /// Every object of a class that the state reaches, in canonical order.
    pub fn instances_of(&mut self, class: TypeId) -> Result<Vec<Word>, Stop> {
        self.encode_state(&[], &mut Vec::new(), true)?;
        let objects =
            self.walk.numbered.iter().filter(|object| self.program().is_subtype(object.ty(), class));
        Ok(objects.map(|object| object.word()).collect())
    }
}
