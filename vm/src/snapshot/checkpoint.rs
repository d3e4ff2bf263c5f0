//! Restores states, and keeps the last one as memory, so that going back to it is only a copy.

use super::Root;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Addr;
use crate::open::Tag;
use crate::scalar::Word;

#[derive(Default)]
pub(crate) struct Checkpoint {
    exists: bool,
    /// Its snapshot, or nothing if none was made.
    bytes: Vec<u8>,
    statics: Vec<Word>,
    heap: Vec<Word>,
    exposed: usize,
    /// That of its open values.
    tag: Tag,
    pub(super) roots: Vec<Root>,
}

impl Checkpoint {
    /// Makes the next restore decode its snapshot, even if it is this one's.
    pub fn forget_snapshot(&mut self) {
        self.bytes.clear();
    }
}

/// The states of small models are not worth a call of `memcpy`.
#[inline(always)]
fn copy(from: &[Word], to: &mut [Word]) {
    match (from, to) {
        ([], _) => {}
        ([a], [x]) => *x = *a,
        ([a, b], [x, y]) => (*x, *y) = (*a, *b),
        (from, to) => to.copy_from_slice(from),
    }
}

impl Context {
    /// Drops the heap, and takes on the snapshot that `bytes` starts with, which must come from
    /// this `Vm`. Gives its length. The state becomes the checkpoint.
    #[inline]
    pub fn restore(&mut self, bytes: &[u8]) -> Result<usize, Stop> {
        let known = &self.checkpoint.bytes;
        if known.is_empty() || !bytes.starts_with(known) {
            return self.restore_anew(bytes);
        }
        self.revert().map(|()| self.checkpoint.bytes.len())
    }

    fn restore_anew(&mut self, bytes: &[u8]) -> Result<usize, Stop> {
        self.checkpoint.exists = false;
        self.checkpoint.bytes.clear();
        // A heap that has outgrown its chunk fits the one that `clear` makes next.
        for _ in 0..2 {
            let length = loop {
                self.arena.clear();
                if let Some(length) = self.decode_state(bytes)? {
                    break length;
                }
            };
            self.checkpoint.tag = self.cells.tag;
            if self.arena.is_contiguous() {
                self.checkpoint.statics.resize(self.image().static_slots.len(), 0);
                self.checkpoint.heap.resize(self.arena.next.words_since(self.arena.start()), 0);
                self.save();
                self.checkpoint.bytes.extend_from_slice(&bytes[..length]);
                return Ok(length);
            }
        }
        Err(self.out_of_memory())
    }

    #[inline(always)]
    fn save(&mut self) {
        let checkpoint = &mut self.checkpoint;
        copy(self.statics.start.slice(checkpoint.statics.len()), &mut checkpoint.statics);
        copy(self.arena.start().slice(checkpoint.heap.len()), &mut checkpoint.heap);
        checkpoint.bytes.clear();
        (checkpoint.exists, checkpoint.exposed, self.draws) = (true, self.exposed.len(), 0);
    }

    /// Goes back to the checkpoint.
    #[inline]
    pub fn revert(&mut self) -> Result<(), Stop> {
        let Checkpoint { exists: true, statics, heap, exposed, tag, .. } = &self.checkpoint else {
            return Err(self.out_of_memory());
        };
        copy(statics, self.statics.start.slice_mut(statics.len()));
        copy(heap, self.arena.start().slice_mut(heap.len()));
        self.exposed.truncate(*exposed);
        self.cells.restored(*tag);
        self.arena.rewind(self.end_of_checkpoint());
        self.draws = 0;
        Ok(())
    }

    /// Makes the present state the checkpoint, if it differs from the last only by assignments.
    /// Otherwise that takes a snapshot and a restore.
    #[inline(always)]
    pub fn keep_in_place(&mut self) -> bool {
        let can = self.checkpoint.exists
            && self.arena.next == self.end_of_checkpoint()
            && self.arena.is_contiguous()
            && !self.image().snapshots_alter;
        if can {
            self.save();
        }
        can
    }

    #[inline(always)]
    fn end_of_checkpoint(&self) -> Addr {
        self.arena.start().plus(self.checkpoint.heap.len())
    }
}
