//! One thread's translation between the columns of a spread field and a value in memory.

use std::ops::Range;

use super::roster::{Members, Place};
use super::{Spread, mask_of};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, FIRST_ELEMENT, Flag, LENGTH, Obj, Region};
use crate::packed::encoding::{Bits, Overflows};
use crate::scalar::Word;

pub(in crate::packed) struct Spreader {
    spread: Spread,
    /// For each word of a state, the bits of its columns.
    pub mask: Vec<Word>,
    members: Members,
    /// The columns in the order in which a value holds their members, for so many members.
    order: Vec<(Bits, u32)>,
    arranged: Option<usize>,
    /// The value of the state at hand, and the column of each of its `count` members.
    memory: Region,
    held: Vec<u32>,
    count: usize,
    /// The bits that it was made from.
    last: Vec<Word>,
}

impl Spreader {
    pub fn new(spread: Spread, width: usize) -> Spreader {
        let (cut, columns) = (spread.room.roster.cut(), spread.columns.len());
        let memory = Region::new(cut.first + columns * cut.stride);
        memory.start.set(0, Word::from(cut.ty.0) | Flag::Frozen as Word);
        Spreader {
            mask: mask_of(&spread.columns, width),
            members: Members::new(cut),
            order: Vec::new(),
            arranged: None,
            memory,
            held: vec![0; columns],
            count: 0,
            last: vec![0; width],
            spread,
        }
    }

    pub fn field(&self) -> usize {
        self.spread.room.field
    }

    /// The field's value in `state`. It lasts until the next call.
    #[inline]
    pub fn unpack(&mut self, cx: &Context, state: &[Word]) -> Word {
        let mut changes = 0;
        for ((last, mask), word) in self.last.iter_mut().zip(&self.mask).zip(state) {
            changes |= std::mem::replace(last, word & mask) ^ (word & mask);
        }
        if changes != 0 {
            if self.arranged != Some(self.spread.room.roster.count()) {
                self.arrange(cx);
            }
            match self.members.cut.stride {
                1 => self.gather::<1>(state),
                2 => self.gather::<2>(state),
                _ => self.gather::<0>(state),
            }
        }
        self.memory.start.0 * self.spread.columns[0].read(state)
    }

    /// A `STRIDE` of zero stands for any.
    fn gather<const STRIDE: usize>(&mut self, state: &[Word]) {
        let (cut, mut count) = (self.members.cut, 0);
        let stride = if STRIDE == 0 { cut.stride } else { STRIDE };
        let words = self.memory.start.plus(cut.first).slice_mut::<Word>(self.held.len() * stride);
        // An empty column is copied too, and then written over: a branch here could not be predicted.
        for &(bits, column) in &self.order {
            let number = bits.stored(state[bits.word as usize]) as usize;
            let member = &self.members.columns[column as usize][number * stride..][..stride];
            words[count * stride..][..stride].copy_from_slice(member);
            self.held[count] = column;
            count += usize::from(number != 0);
        }
        self.count = count;
        if cut.first == FIRST_ELEMENT {
            self.memory.start.set(LENGTH, count as Word);
        }
    }

    #[cold]
    fn arrange(&mut self, cx: &Context) {
        self.members.catch_up(&self.spread.room.roster);
        let (cut, value) = (self.members.cut, Obj(self.memory.start));
        let mut columns: Vec<u32> = (1..self.members.columns.len().min(self.held.len()) as u32).collect();
        if cut.key_words.is_some() {
            let members = columns.iter().flat_map(|&column| self.members.member(Place { column, number: 1 }));
            members.enumerate().for_each(|(at, &word)| value.elements().set(at, word));
            value.0.set(LENGTH, columns.len() as Word);
            if let Some(sorted) = cx.sorted_records(value, columns.len(), |_| 0) {
                columns =
                    sorted.iter().map(|at| columns[at.words_since(value.elements()) / cut.stride]).collect();
            }
        }
        self.order =
            columns.into_iter().map(|column| (self.spread.columns[column as usize], column)).collect();
        self.arranged = Some(self.members.count());
    }

    /// Adds to `mask` the bits of `state` that say whether the field is null, and what it holds for
    /// the key with which `arguments` begin, if there are any.
    pub fn note_key(&mut self, cx: &Context, arguments: &[Word], state: &[Word], mask: &mut [Word]) {
        let (cut, columns) = (self.members.cut, &self.spread.columns);
        let mut note = |bits: &Bits| mask[bits.word as usize] |= bits.mask << bits.shift;
        note(&columns[0]);
        if arguments.is_empty() {
            return;
        }
        self.members.catch_up(&self.spread.room.roster);
        let (assigned, mut is_held) = (self.members.columns.len().min(columns.len()), false);
        for (column, bits) in (1..).zip(&columns[1..assigned]) {
            let member = Addr::of(self.members.member(Place { column, number: 1 }).as_ptr());
            if cx.keys_equal(cx.layout(cut.ty), member, Addr::of(arguments.as_ptr())) {
                note(bits);
                is_held |= bits.read(state) != 0;
            }
        }
        // Another state may hold an equal key in a column that has no use yet.
        columns[assigned..].iter().filter(|_| !is_held).for_each(note);
    }

    /// Makes the field hold `value` in the successor that has these `differences` from `parent`,
    /// which is the state at hand.
    #[inline]
    pub fn patch(
        &mut self,
        cx: &mut Context,
        value: Option<Obj>,
        (parent, differences): (&[Word], &mut [Word]),
        overflows: &mut Overflows,
    ) -> Result<(), Stop> {
        let cut = self.members.cut;
        let old: &[Word] = self.memory.start.plus(cut.first).slice(self.count * cut.stride);
        let new = value.map_or(&[][..], |value| cut.words(cx, value));
        let members = |words: usize| (words as u32 / cut.stride as u32) as usize;
        let (count, start) = (members(new.len()), members(common_start(old, new)));
        // Members that have moved have another column, unless they have keys.
        let may_keep_tail = cut.key_words.is_some() || count == self.count;
        let (old, new) = (&old[start * cut.stride..], &new[start * cut.stride..]);
        let tail = if may_keep_tail { members(common_end(old, new)) } else { 0 };
        for &column in self.held[start..self.count - tail].iter().chain(value.is_none().then_some(&0)) {
            let Bits { word, shift, mask, .. } = self.spread.columns[column as usize];
            let word = word as usize;
            differences[word] ^= (parent[word] ^ differences[word]) & mask << shift;
        }
        self.write(cx, value, start..count - tail, (parent, differences), overflows)
    }

    /// Writes `value` into a state in which the columns are zero.
    pub fn fill(
        &mut self,
        cx: &mut Context,
        value: Option<Obj>,
        state: &mut [Word],
        overflows: &mut Overflows,
    ) -> Result<(), Stop> {
        let cut = self.members.cut;
        let count = value.map_or(0, |value| cut.words(cx, value).len() / cut.stride);
        self.write(cx, value, 0..count, (&vec![0; state.len()], state), overflows)
    }

    #[inline(always)]
    fn write(
        &mut self,
        cx: &mut Context,
        value: Option<Obj>,
        positions: Range<usize>,
        (parent, differences): (&[Word], &mut [Word]),
        overflows: &mut Overflows,
    ) -> Result<(), Stop> {
        let Some(value) = value else { return Ok(()) };
        let (cut, Spread { room, columns }) = (self.members.cut, &self.spread);
        let mut put = |Place { column, number }| {
            let flipped = columns.get(column as usize).and_then(|bits| {
                let word = bits.word as usize;
                bits.flips(parent[word] ^ differences[word], number.into())
                    .map(|flips| differences[word] ^= flips)
            });
            overflows.is_crowded |= flipped.is_none();
        };
        put(Place::PRESENT);
        for position in positions {
            let member = value.0.plus(cut.first + position * cut.stride).slice(cut.stride);
            put(self.members.place(cx, &room.roster, position, member)?);
        }
        Ok(())
    }
}

/// How many leading words are the same. Most are, so they are taken four at a time.
#[inline(always)]
fn common_start(a: &[Word], b: &[Word]) -> usize {
    let same = 4 * a.as_chunks::<4>().0.iter().zip(b.as_chunks().0).take_while(|(a, b)| a == b).count();
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

#[inline(always)]
fn common_end(a: &[Word], b: &[Word]) -> usize {
    let chunks = a.as_rchunks::<4>().1.iter().rev().zip(b.as_rchunks().1.iter().rev());
    let same = 4 * chunks.take_while(|(a, b)| a == b).count();
    same + a.iter().rev().zip(b.iter().rev()).skip(same).take_while(|(a, b)| a == b).count()
}
