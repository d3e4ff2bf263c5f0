//! Where each field lies in a packed state, and how an encoding that has become too narrow is replaced.

use std::sync::Arc;

use ahash::{HashMap, HashSet};

use super::schema::{Class, Fixed, Kind, SHAPE_CLASS, Schema};
use super::shapes::{Leaves, Shape};
use super::spread::{Room, Spread, mask_of};
use crate::heap::SlotKind;
use crate::image::Image;
use crate::program::TypeId;
use crate::scalar::Word;

/// Wider states are left to the general encoding.
pub(super) const MOST_WORDS: usize = 256;
/// Spare bits go to classes that may grow, about so many each at most.
const MOST_PADDING: u32 = 12;
/// An interned field gets few, so that it is soon asked again whether it should be spread.
const MOST_INTERNED_PADDING: u32 = 3;

/// A run of bits within one word that holds a number, less the lowest that it can hold.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bits {
    pub word: u32,
    pub shift: u32,
    pub mask: Word,
    pub lowest: Word,
}

impl Bits {
    /// The next bits from `end` on that have room for `range`.
    fn after(end: &mut u32, range: Range) -> Bits {
        let start = if *end % 64 + range.bits > 64 { end.next_multiple_of(64) } else { *end };
        *end = start + range.bits;
        let start = if range.bits == 0 { 0 } else { start };
        Bits { word: start / 64, shift: start % 64, mask: range.mask(), lowest: range.lowest as Word }
    }

    /// Takes the word that holds it.
    #[inline(always)]
    pub fn stored(self, word: Word) -> Word {
        word >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn read(self, state: &[Word]) -> Word {
        self.stored(state[self.word as usize]).wrapping_add(self.lowest)
    }

    /// The bits of its word to flip so that it holds `number`, if that fits.
    #[inline(always)]
    pub fn flips(self, word: Word, number: Word) -> Option<Word> {
        let stored = number.wrapping_sub(self.lowest);
        (stored <= self.mask).then(|| (self.stored(word) ^ stored) << self.shift)
    }

    /// Writes a number that is known to fit where the bits are zero.
    #[inline(always)]
    pub fn fill(self, state: &mut [Word], number: Word) {
        state[self.word as usize] |= number.wrapping_sub(self.lowest) << self.shift;
    }

    /// These bits and `next` as one run, if they are neighbours.
    fn joined(self, next: Bits) -> Option<Bits> {
        let width = self.mask.count_ones();
        ((self.word, self.shift + width) == (next.word, next.shift))
            .then(|| Bits { mask: self.mask | next.mask << width, ..self })
    }
}

/// Adds the move of a field, as part of the one before if both only copy bits.
pub(super) fn add_move(moves: &mut Vec<(Bits, Bits)>, from: Bits, to: Bits) {
    let copies = |(from, to): (Bits, Bits)| (from.mask, from.lowest) == (to.mask, to.lowest);
    match moves.last_mut().filter(|last| copies(**last) && copies((from, to))) {
        _ if to.mask == 0 => {}
        Some(last) if let Some(longer) = last.0.joined(from).zip(last.1.joined(to)) => *last = longer,
        _ => moves.push((from, to)),
    }
}

/// Copies fields into a state in which their places are zero.
#[inline(always)]
pub(super) fn apply_moves(moves: &[(Bits, Bits)], old: &[Word], new: &mut [Word]) {
    for &(from, to) in moves {
        to.fill(new, from.read(old));
    }
}

/// The numbers that a class has room for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Range {
    lowest: i64,
    bits: u32,
}

/// What an encoding had no room for.
#[derive(Default)]
pub(super) struct Overflows {
    /// By class, the least and the greatest number.
    pub numbers: HashMap<Class, (i64, i64)>,
    pub lists: HashSet<(TypeId, usize)>,
    /// A spread field has had more members.
    pub is_crowded: bool,
}

impl Overflows {
    /// Writes a field where its bits are zero, or notes that it has no room.
    #[inline(always)]
    pub fn fill(&mut self, state: &mut [Word], bits: Bits, class: Class, number: Word) {
        match bits.flips(0, number) {
            Some(flips) => state[bits.word as usize] |= flips,
            None => self.note(class, number),
        }
    }

    #[cold]
    pub fn note(&mut self, class: Class, number: Word) {
        let (least, greatest) = self.numbers.entry(class).or_default();
        (*least, *greatest) = ((number as i64).min(*least), (number as i64).max(*greatest));
    }

    pub fn is_empty(&self) -> bool {
        self.numbers.is_empty() && self.lists.is_empty() && !self.is_crowded
    }

    /// False if `more` is empty.
    pub fn add(&mut self, more: Overflows) -> bool {
        for (&class, &(least, greatest)) in &more.numbers {
            self.note(class, least as Word);
            self.note(class, greatest as Word);
        }
        self.lists.extend(&more.lists);
        !more.is_empty()
    }
}

pub(super) struct Encoding {
    pub width: usize,
    /// By class. None while each of its fixed fields still has its initial value, and takes no room.
    ranges: Vec<Option<Range>>,
    /// By array type: the elements that a flat list has room for.
    pub capacities: Vec<u32>,
    /// These two lie in the first word. The control number is also one of the fixed fields.
    pub shape: Bits,
    pub control: Bits,
    pub fixed: Vec<Bits>,
    /// These fixed fields have columns instead of bits of their own.
    pub spreads: Vec<Spread>,
    /// Where the leaves of the shape start.
    pub fixed_bits: u32,
    /// For each word, the bits of its fixed fields.
    pub fixed_masks: Vec<Word>,
}

impl Range {
    fn mask(self) -> Word {
        Word::MAX.checked_shr(64 - self.bits).unwrap_or(0)
    }

    fn spanning(lowest: i64, highest: i64) -> Range {
        Range { lowest, bits: 64 - highest.abs_diff(lowest).leading_zeros() }
    }
}

impl Encoding {
    pub fn first(image: &Image, schema: &Schema) -> Encoding {
        Encoding::lay_out(schema, vec![None; schema.declared.len()], vec![0; image.layouts.len()], &[])
            .with_width(1)
    }

    fn lay_out(
        schema: &Schema,
        ranges: Vec<Option<Range>>,
        capacities: Vec<u32>,
        rooms: &[Room],
    ) -> Encoding {
        let mut end = 0;
        let mut place = |range: Option<Range>, initial: Word| {
            Bits::after(&mut end, range.unwrap_or(Range { lowest: initial as i64, bits: 0 }))
        };
        let shape = place(ranges[SHAPE_CLASS as usize], 0);
        let control = place(ranges[schema.control_class() as usize], 0);
        let place_field = |(at, field): (usize, &Fixed)| match field.cell == schema.pinning.control {
            true => control,
            false if rooms.iter().any(|room| room.field == at) => Bits::default(),
            false => place(ranges[field.class as usize], field.initial),
        };
        let fixed = schema.fixed.iter().enumerate().map(place_field).collect();
        let place_columns = |room: &Room| {
            let range = Some(Range { lowest: 0, bits: room.bits });
            Spread { room: room.clone(), columns: (0..room.columns).map(|_| place(range, 0)).collect() }
        };
        let spreads = rooms.iter().map(place_columns).collect();
        Encoding {
            width: 0,
            ranges,
            capacities,
            shape,
            control,
            fixed,
            spreads,
            fixed_bits: end,
            fixed_masks: Vec::new(),
        }
    }

    fn with_width(self, width: usize) -> Encoding {
        let columns = self.spreads.iter().flat_map(|spread| &spread.columns);
        let fixed_masks = mask_of(self.fixed.iter().chain(columns), width);
        Encoding { width, fixed_masks, ..self }
    }

    /// The class of each leaf of a shape, and for an element of a flat list its type and index.
    fn classes<'a>(
        &'a self,
        image: &'a Image,
        schema: &'a Schema,
        leaves: &'a [Leaves],
    ) -> impl Iterator<Item = (Class, Option<(TypeId, u32)>)> + 'a {
        leaves.iter().flat_map(move |&run| {
            let (one, list) = match run {
                Leaves::One(class) => (Some((class, None)), None),
                Leaves::List(ty) => (None, Some(ty)),
            };
            let elements = list
                .into_iter()
                .flat_map(move |ty| (0..self.capacities[ty.index()]).map(move |index| (ty, index)));
            one.into_iter().chain(elements.flat_map(move |(ty, index)| {
                let classes = (schema.first_class[ty.index()]..).zip(&image.layout(ty).slots);
                classes
                    .filter(|(_, slot)| slot.kind != SlotKind::Transient)
                    .map(move |(class, _)| (class, Some((ty, index))))
            }))
        })
    }

    /// Where each leaf of a shape lies, and where the last one ends.
    pub fn place(&self, image: &Image, schema: &Schema, leaves: &[Leaves]) -> (Vec<(Class, Bits)>, u32) {
        let mut end = self.fixed_bits;
        let place =
            |(class, _)| (class, Bits::after(&mut end, self.ranges[class as usize].unwrap_or_default()));
        (self.classes(image, schema, leaves).map(place).collect(), end)
    }
}

/// The step from one encoding to the next.
pub(super) struct Widening<'a> {
    pub image: &'a Image,
    pub schema: &'a Schema,
    pub shapes: &'a [Arc<Shape>],
    pub old: &'a Encoding,
}

impl Widening<'_> {
    /// An encoding with `rooms`, and with room for `overflows` and for the stored states, of which
    /// `used` holds for each shape the bits that any has set.
    pub fn next(&self, used: &[Vec<Word>], overflows: &Overflows, tight_rooms: &[Room]) -> Encoding {
        let mut capacities = self.old.capacities.clone();
        for &(ty, count) in &overflows.lists {
            capacities[ty.index()] = capacities[ty.index()].max((count + count / 8) as u32);
        }
        let tight =
            || Encoding::lay_out(self.schema, self.ranges(used, overflows), capacities.clone(), tight_rooms);
        let mut encoding = tight();
        let end = |encoding: &Encoding, leaves: &[Leaves]| encoding.place(self.image, self.schema, leaves).1;
        let distinct: HashSet<&[Leaves]> = self.shapes.iter().map(|shape| &*shape.leaves).collect();
        let largest =
            distinct.iter().copied().max_by_key(|leaves| end(&encoding, leaves)).unwrap_or_default();
        let width = end(&encoding, largest).div_ceil(64).max(1);
        // New members are the likeliest need of all, so columns get most of the spare bits.
        let (spare, mut rooms) = (width * 64 - end(&encoding, largest), tight_rooms.to_vec());
        for share in [spare * 3 / 4, spare / 2, 0].map(|bits| bits as usize / tight_rooms.len().max(1)) {
            for (room, tight) in rooms.iter_mut().zip(tight_rooms) {
                room.columns = tight.columns + share / tight.bits as usize;
            }
            encoding = Encoding::lay_out(self.schema, encoding.ranges, encoding.capacities, &rooms);
            if end(&encoding, largest) <= width * 64 {
                break;
            }
        }
        let interned = self.schema.fixed.iter().filter(|field| field.kind != Kind::Scalar);
        let interned: HashSet<usize> = interned.map(|field| field.class as usize).collect();
        let may_grow = |class: &usize| {
            encoding.ranges[*class].is_some_and(|range| range.bits > 0)
                && self.schema.declared[*class].is_none()
        };
        let mut growing: Vec<usize> = (0..encoding.ranges.len()).filter(may_grow).collect();
        // The classes that have needed the most bits are the likeliest to need more, so they come first.
        let needed: Vec<u32> =
            encoding.ranges.iter().map(|range| range.map_or(0, |range| range.bits)).collect();
        for round in 0..2 * MOST_PADDING {
            growing.retain(|&class| {
                if needed[class] + round < MOST_PADDING {
                    return true;
                }
                let most = MOST_PADDING.max(needed[class] + MOST_INTERNED_PADDING);
                if interned.contains(&class) && encoding.ranges[class].is_some_and(|range| range.bits >= most)
                {
                    return false;
                }
                let mut ranges = encoding.ranges.clone();
                ranges[class] = ranges[class].map(|range| Range { bits: (range.bits + 1).min(64), ..range });
                let padded = Encoding::lay_out(self.schema, ranges, encoding.capacities.clone(), &rooms);
                let fits = end(&padded, largest) <= width * 64;
                if fits {
                    encoding = padded;
                }
                fits
            });
        }
        // Another shape may have more of the leaves that were padded.
        let fits = distinct.iter().all(|leaves| end(&encoding, leaves) <= width * 64);
        if fits { encoding } else { tight() }.with_width(width as usize)
    }

    /// The tightest ranges, so that padding which nothing has used is free again.
    fn ranges(&self, used: &[Vec<Word>], overflows: &Overflows) -> Vec<Option<Range>> {
        let mut spans: Vec<Option<(i64, i64)>> =
            self.old.ranges.iter().map(|range| range.map(|range| (range.lowest, 0))).collect();
        for (&class, &(least, greatest)) in &overflows.numbers {
            let (lowest, highest) = spans[class as usize].get_or_insert((0, 0));
            if least < *lowest {
                // A number that keeps falling would otherwise need a new encoding for each step down.
                *lowest = if *lowest < 0 { least.saturating_mul(4) } else { least };
            }
            *highest = greatest;
        }
        let mut admit = |class: Class, lowest: i64, highest: i64| {
            if let Some(span) = &mut spans[class as usize] {
                *span = (span.0.min(lowest), span.1.max(highest));
            }
        };
        let mut admit_stored = |class: Class, bits: Bits, state: &[Word]| {
            let most = bits.read(state).wrapping_sub(bits.lowest);
            match (bits.lowest as i64).checked_add_unsigned(most) {
                Some(highest) => admit(class, bits.lowest as i64, highest),
                None => admit(class, i64::MIN, i64::MAX),
            }
        };
        for (shape, state) in self.shapes.iter().zip(used) {
            let (leaves, end) = self.old.place(self.image, self.schema, &shape.leaves);
            let fixed =
                self.schema.fixed.iter().zip(&self.old.fixed).map(|(field, &bits)| (field.class, bits));
            // A shape that was too large for the old width has no stored state.
            let leaves = leaves.into_iter().filter(|_| end as usize <= self.old.width * 64);
            fixed.chain(leaves).for_each(|(class, bits)| admit_stored(class, bits, state));
        }
        self.schema
            .fixed
            .iter()
            .for_each(|field| admit(field.class, field.initial as i64, field.initial as i64));
        admit(SHAPE_CLASS, 0, self.shapes.len() as i64 - 1);
        let range = |(span, declared): (&Option<(i64, i64)>, &Option<Word>)| {
            span.map(|(lowest, highest)| Range::spanning(lowest, highest.max(declared.unwrap_or(0) as i64)))
        };
        spans.iter().zip(&self.schema.declared).map(range).collect()
    }

    /// For a state of this shape: each field's old place, if it had one, and its new place.
    pub fn moves(&self, new: &Encoding, shape: &Shape) -> Vec<(Bits, Bits)> {
        let mut old_leaves = self.old.place(self.image, self.schema, &shape.leaves).0.into_iter();
        let is_new = |element: Option<(TypeId, u32)>| {
            element.is_some_and(|(ty, index)| index >= self.old.capacities[ty.index()])
        };
        let sources = new.classes(self.image, self.schema, &shape.leaves).map(|(_, element)| {
            if is_new(element) { Bits::default() } else { old_leaves.next().unwrap_or_default().1 }
        });
        let leaves =
            sources.zip(new.place(self.image, self.schema, &shape.leaves).0.into_iter().map(|leaf| leaf.1));
        let fixed = self.old.fixed.iter().copied().zip(new.fixed.iter().copied());
        let columns = self.old.spreads.iter().flat_map(|old| {
            let new = new.spreads.iter().filter(|new| new.room.field == old.room.field);
            old.columns.iter().copied().zip(new.flat_map(|new| &new.columns).copied())
        });
        let mut moves = Vec::new();
        [(self.old.shape, new.shape)]
            .into_iter()
            .chain(fixed)
            .chain(columns)
            .chain(leaves)
            .for_each(|(from, to)| add_move(&mut moves, from, to));
        moves
    }
}
