//! The members that a spread field has had, each with the column and the number that stand for it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use ahash::HashMap;
use hashbrown::HashTable;

use crate::context::{Context, Words};
use crate::fault::Stop;
use crate::heap::{FIRST_ELEMENT, Form, Layout, Need, Obj, SlotKind, mix};
use crate::program::TypeId;
use crate::scalar::Word;

/// How the values of one type fall into members.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub ty: TypeId,
    /// The word of a value at which its members begin, and the words of each.
    pub first: usize,
    pub stride: usize,
    /// The leading words of a member that decide its column. Without any, its position does.
    pub key_words: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub column: u32,
    pub number: u32,
}

/// The list that all threads share. It only grows.
pub(super) struct Roster {
    members: Mutex<Members>,
    count: AtomicUsize,
}

/// The list itself, or one thread's copy of it.
pub(super) struct Members {
    pub cut: Cut,
    places: Vec<Place>,
    by_content: HashTable<Place>,
    by_key: HashMap<Words, u32>,
    /// For each column, a member of zeros and then its members by their numbers.
    pub columns: Vec<Vec<Word>>,
}

impl Cut {
    pub fn of(layout: &Layout, ty: TypeId) -> Option<Cut> {
        let (first, stride) = match layout.form {
            Form::Elements => (FIRST_ELEMENT, layout.slots.len()),
            Form::Record | Form::Text => (1, 1),
        };
        (stride > 0).then_some(Cut { ty, first, stride, key_words: layout.key_slots })
    }

    /// The words of all members of a value.
    #[inline(always)]
    pub fn words<'a>(&self, cx: &Context, value: Obj) -> &'a [Word] {
        value.0.plus(self.first).slice(cx.layout(self.ty).size(value) - self.first)
    }

    /// The member at a position as it is listed: with the shared copy of each value that it refers to.
    fn settle(&self, cx: &mut Context, position: usize, member: &[Word]) -> Result<Words, Stop> {
        let layout = cx.layout(self.ty);
        let slots = &layout.slots[if layout.form == Form::Record { position } else { 0 }..];
        let mut settled = Words::from_slice(member);
        for (word, slot) in settled.iter_mut().zip(slots) {
            if slot.kind == SlotKind::Transient {
                *word = 0;
            } else if let Some(part) = Obj::from_word(*word).filter(|_| slot.is_reference()) {
                *word = cx.intern(part, Need::Always)?.ok_or(Stop::Aborted)?.word();
            }
        }
        Ok(settled)
    }
}

impl Place {
    /// The first column says that the field is not null.
    pub const PRESENT: Place = Place { column: 0, number: 1 };
}

impl Roster {
    pub fn new(cut: Cut) -> Roster {
        Roster { members: Mutex::new(Members::new(cut)), count: 0.into() }
    }

    fn lock(&self) -> MutexGuard<'_, Members> {
        self.members.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cut(&self) -> Cut {
        self.lock().cut
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count.load(Ordering::Acquire)
    }

    /// The number of columns, and the greatest number in any.
    pub fn extent(&self) -> (usize, u32) {
        let members = self.lock();
        (members.columns.len(), members.places.iter().map(|place| place.number).max().unwrap_or(1))
    }
}

#[inline(always)]
fn hash(column: Option<u32>, member: &[Word]) -> u64 {
    member.iter().fold(column.map_or(0, Word::from), |hash, &word| mix(hash, word))
}

impl Members {
    pub fn new(cut: Cut) -> Members {
        let columns = vec![vec![0; 2 * cut.stride]];
        Members { cut, places: Vec::new(), by_content: HashTable::new(), by_key: HashMap::default(), columns }
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.places.len()
    }

    #[inline(always)]
    pub fn member(&self, place: Place) -> &[Word] {
        &self.columns[place.column as usize][place.number as usize * self.cut.stride..][..self.cut.stride]
    }

    /// The place of the member at a position of a value. A new one is added to `roster`.
    #[inline(always)]
    pub fn place(
        &mut self,
        cx: &mut Context,
        roster: &Roster,
        position: usize,
        member: &[Word],
    ) -> Result<Place, Stop> {
        let column = self.cut.key_words.is_none().then_some(position as u32 + 1);
        if let Some(place) = self.find(column, member) {
            return Ok(place);
        }
        let member = self.cut.settle(cx, position, member)?;
        Ok(self.find(column, &member).unwrap_or_else(|| self.enrol(roster, column, &member)))
    }

    #[inline(always)]
    fn find(&self, column: Option<u32>, member: &[Word]) -> Option<Place> {
        let is_same = |&place: &Place| {
            column.is_none_or(|column| column == place.column) && self.member(place).iter().eq(member)
        };
        self.by_content.find(hash(column, member), is_same).copied()
    }

    #[cold]
    fn enrol(&mut self, roster: &Roster, column: Option<u32>, member: &[Word]) -> Place {
        let mut shared = roster.lock();
        let place = shared.find(column, member).unwrap_or_else(|| shared.add(column, member));
        roster.count.store(shared.count(), Ordering::Release);
        drop(shared);
        self.catch_up(roster);
        place
    }

    #[cold]
    pub fn catch_up(&mut self, roster: &Roster) {
        let shared = roster.lock();
        for &place in &shared.places[self.count()..] {
            self.add(self.cut.key_words.is_none().then_some(place.column), shared.member(place));
        }
    }

    fn add(&mut self, fixed: Option<u32>, member: &[Word]) -> Place {
        let Members { cut, places, by_content, by_key, columns } = self;
        let key = || Words::from_slice(&member[..cut.key_words.unwrap_or(0)]);
        let column = fixed.unwrap_or_else(|| *by_key.entry(key()).or_insert(columns.len() as u32));
        columns.resize(columns.len().max(column as usize + 1), vec![0; cut.stride]);
        let rows = &mut columns[column as usize];
        let place = Place { column, number: (rows.len() / cut.stride) as u32 };
        rows.extend(member);
        places.push(place);
        by_content.insert_unique(hash(fixed, member), place, |known| {
            let member = &columns[known.column as usize][known.number as usize * cut.stride..][..cut.stride];
            hash(fixed.and(Some(known.column)), member)
        });
        place
    }
}
