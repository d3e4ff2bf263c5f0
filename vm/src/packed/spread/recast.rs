//! Decides, when an encoding is replaced, which fields to spread and which to intern again.

use std::sync::Arc;

use ahash::HashMap;

use super::roster::{Cut, Members, Place, Roster};
use super::{Room, Spread, Spreader, mask_of};
use crate::context::{Context, Words};
use crate::heap::{Need, Obj};
use crate::packed::Stored;
use crate::packed::encoding::Encoding;
use crate::packed::machine::Shared;
use crate::packed::schema::{Kind, Schema};
use crate::program::TypeId;
use crate::scalar::Word;

#[derive(Clone, Copy)]
pub(in crate::packed) struct Policy {
    /// A field is spread once it has had this many values, and one for every so many states.
    least_values: usize,
    most_states_per_value: usize,
    /// It is interned again, and for good, when it passes one of these.
    most_bits: usize,
    most_members: usize,
}

impl Policy {
    pub const USUAL: Policy =
        Policy { least_values: 1024, most_states_per_value: 8, most_bits: 640, most_members: 1 << 18 };
    /// Even a small model goes through every change.
    pub const EAGER: Policy =
        Policy { least_values: 1, most_states_per_value: usize::MAX, most_bits: 24, most_members: 64 };

    fn admits(&self, room: &Room) -> bool {
        room.all_bits() <= self.most_bits && room.roster.count() <= self.most_members
    }
}

/// A field that changes from interned to spread, or back.
pub(in crate::packed) struct Recast {
    field: usize,
    old_mask: Vec<Word>,
    /// By its old bits. An interned field counts as one column.
    contents: HashMap<Words, Vec<Place>>,
}

pub(in crate::packed) struct Recasting<'a> {
    pub cx: &'a mut Context,
    pub schema: &'a Schema,
    pub old: &'a Encoding,
    pub shared: &'a mut Shared,
    pub stored: Stored<'a>,
    pub policy: Policy,
}

fn masked(state: &[Word], mask: &[Word]) -> Words {
    state.iter().zip(mask).map(|(word, mask)| word & mask).collect()
}

impl Recast {
    /// Writes the field of an old state into a new one.
    pub fn apply(&self, encoding: &Encoding, old: &[Word], new: &mut [Word]) {
        let spread = encoding.spreads.iter().find(|spread| spread.room.field == self.field);
        let columns = spread.map_or(&encoding.fixed[self.field..], |spread| &spread.columns);
        for place in &self.contents[&masked(old, &self.old_mask)] {
            columns[place.column as usize].fill(new, place.number.into());
        }
    }
}

impl Recasting<'_> {
    /// What the next encoding must set aside, and the fields that change. `used` holds the bits
    /// that any stored state has set.
    pub fn plan(mut self, used: &[Word]) -> (Vec<Room>, Vec<Recast>) {
        let (mut rooms, mut recasts) = (Vec::new(), Vec::new());
        for (field, fixed) in self.schema.fixed.iter().enumerate() {
            let Kind::Interned(ty) = fixed.kind else { continue };
            if let Some(spread) = self.old.spreads.iter().find(|spread| spread.room.field == field) {
                let room = Room::tight(field, Arc::clone(&spread.room.roster));
                match (!self.policy.admits(&room)).then(|| self.intern(spread)).flatten() {
                    Some(recast) => recasts.push(recast),
                    None => rooms.push(room),
                }
            } else if self.old.fixed[field].read(used) >= self.policy.least_values as Word
                && !self.shared.unspreadable.contains(&field)
                && let Some((room, recast)) = self.spread(field, ty)
            {
                rooms.push(room);
                recasts.push(recast);
            }
        }
        (rooms, recasts)
    }

    fn spread(&mut self, field: usize, ty: TypeId) -> Option<(Room, Recast)> {
        let (bits, cut) = (self.old.fixed[field], Cut::of(self.cx.layout(ty), ty)?);
        let (mut is_held, mut states) = (Vec::new(), 0);
        (self.stored)(&mut |state| {
            let number = bits.read(state) as usize;
            is_held.resize(is_held.len().max(number + 1), false);
            is_held[number] = true;
            states += 1;
        });
        let numbers: Vec<usize> = (0..is_held.len()).filter(|&number| is_held[number]).collect();
        if numbers.len() < self.policy.least_values.max(states / self.policy.most_states_per_value) {
            return None;
        }
        self.shared.unspreadable.insert(field);
        let (roster, mut members) = (Arc::new(Roster::new(cut)), Members::new(cut));
        let mut contents = HashMap::default();
        for number in numbers {
            let (mut old, mut places) = (Words::from_elem(0, self.old.width), Vec::new());
            bits.fill(&mut old, number as Word);
            if number > 0 {
                let value = self.cx.interned(ty, number as u32 - 1);
                places.push(Place::PRESENT);
                for (position, member) in cut.words(self.cx, value).chunks(cut.stride).enumerate() {
                    places.push(members.place(self.cx, &roster, position, member).ok()?);
                }
            }
            (members.columns.len() <= self.policy.most_bits).then_some(())?;
            contents.insert(old, places);
        }
        let room = Some(Room::tight(field, roster)).filter(|room| self.policy.admits(room))?;
        Some((room, Recast { field, old_mask: mask_of([&bits], self.old.width), contents }))
    }

    /// None if memory is out.
    fn intern(&mut self, spread: &Spread) -> Option<Recast> {
        let (field, mut spreader) = (spread.room.field, Spreader::new(spread.clone(), self.old.width));
        let mut contents = HashMap::<Words, Vec<Place>>::default();
        (self.stored)(&mut |state| _ = contents.entry(masked(state, &spreader.mask)).or_default());
        for (state, places) in &mut contents {
            if let Some(value) = Obj::from_word(spreader.unpack(self.cx, state)) {
                let number = self.cx.intern(value, Need::Always).ok()??.id() + 1;
                self.shared.overflows.note(self.schema.fixed[field].class, number.into());
                places.push(Place { column: 0, number });
            }
        }
        Some(Recast { field, old_mask: spreader.mask, contents })
    }
}
