//! Remembers what moves do, by the few bits of a state that they look at.
//!
//! State spaces are large because they are products, and most moves read only a factor. So a move
//! is traced on some states, to find its *mask*: the bits that it reads or writes. On any state that
//! agrees in those bits it does the same. Moves with like masks form a *group*, and one lookup gives
//! the successors of the whole group, with no state unpacked and no rule run.
//!
//! A mask that turns out too small grows, and its table starts afresh. So what is cached and when
//! is only a matter of speed, which `economy` decides.

mod economy;
mod grouping;
mod instrument;
mod keyed;
mod table;
mod trace;

pub use economy::Clock;
pub(super) use economy::Economy;
pub(crate) use instrument::Instrumenter;
pub(super) use instrument::traced_copy;
pub(super) use trace::Reads;

use std::time::Instant;

use ahash::HashMap;

use self::grouping::{Group, Grouping};
use self::table::{Entry, Gathered};
use self::trace::Tracer;
use super::encoding::Encoding;
use super::expansion::Expansion;
use super::{Control, Expanded, Verdict};
use crate::fault::Stop;
use crate::scalar::Word;

/// Past this, a thread forgets all that it has cached.
const MOST_BYTES: usize = 48 << 20;

/// One thread's cache, for one encoding.
pub(super) struct Cache {
    pub economy: Economy,
    shape_mask: Word,
    width: usize,
    /// Moves, and the places of fields, differ with the shape and the control.
    places: HashMap<(Word, u32), usize>,
    last: Option<((Word, u32), usize)>,
    groupings: Vec<Grouping>,
    bytes: usize,
    /// For the state at hand.
    entries: Vec<Entry>,
    gathered: Gathered,
}

impl Cache {
    pub fn new(encoding: &Encoding, economy: Economy) -> Cache {
        Cache {
            economy,
            shape_mask: encoding.shape.mask,
            width: encoding.width,
            places: HashMap::default(),
            last: None,
            groupings: Vec::new(),
            bytes: 0,
            entries: Vec::new(),
            gathered: Gathered::default(),
        }
    }

    /// Starts afresh, perhaps for another encoding.
    pub fn clear(&mut self, encoding: &Encoding) {
        (self.shape_mask, self.width) = (encoding.shape.mask, encoding.width);
        (self.places, self.groupings, self.last, self.bytes) = Default::default();
    }

    /// Drops what it knows of a control that has been replaced.
    pub fn forget(&mut self, control: &Control) {
        for (_, &place) in self.places.iter().filter(|(key, _)| key.1 == control.serial) {
            self.bytes -= std::mem::replace(&mut self.groupings[place], Grouping::new(u64::MAX)).bytes();
        }
    }

    pub fn make_room(&mut self, moves: usize) {
        self.gathered.make_room(moves, self.width);
    }

    /// Hears that a state was left half expanded.
    pub fn abandon_state(&mut self) {
        self.gathered.clear();
    }

    /// Hears that a batch of states has been expanded.
    pub fn end_batch(&mut self, states: usize, started: Option<Instant>) {
        self.economy.record(states, started);
        if self.bytes > MOST_BYTES {
            (self.places, self.groupings, self.last, self.bytes) = Default::default();
        }
    }

    /// Appends the successors of `state`, from the cache where that pays.
    #[inline(always)]
    pub fn expand(
        &mut self,
        expansion: &mut Expansion<'_>,
        state: &[Word],
        out: &mut Expanded,
    ) -> Result<Verdict, Stop> {
        let place = self.place(state, expansion.control);
        let grouping = &mut self.groupings[place];
        if grouping.visit(state, &mut self.bytes) && self.economy.may_learn() {
            let mut tracer = Tracer { expansion, bytes: &mut self.bytes };
            self.economy.learn(|economy| grouping.regroup(&mut tracer, economy))?;
        }
        let start = out.keys.len();
        if grouping.is_cached()
            && self.economy.uses_cache()
            && let Some(verdict) = self.recall(place, expansion, state, out)?
        {
            if self.economy.is_audited() {
                audit(expansion, state, verdict, out, start)?;
            }
            return Ok(verdict);
        }
        expansion.run(state, out)
    }

    #[inline(always)]
    fn place(&mut self, state: &[Word], control: &Control) -> usize {
        let key = (state[0] & self.shape_mask, control.serial);
        match self.last {
            Some((last, place)) if last == key => place,
            _ => {
                let place = *self.places.entry(key).or_insert_with(|| {
                    self.bytes += size_of::<Grouping>();
                    self.groupings.push(Grouping::new(self.economy.first_grouping()));
                    self.groupings.len() - 1
                });
                self.last.insert((key, place)).1
            }
        }
    }

    /// None if an entry is missing, and there is no time to make it.
    #[inline(always)]
    fn recall(
        &mut self,
        place: usize,
        expansion: &mut Expansion<'_>,
        state: &[Word],
        out: &mut Expanded,
    ) -> Result<Option<Verdict>, Stop> {
        let Cache { groupings, entries, gathered, economy, bytes, .. } = self;
        let Grouping { check, groups, uncached, .. } = &mut groupings[place];
        let verdict = match check {
            Some(group) => match look_up(group, state, economy, Tracer { expansion, bytes })? {
                Some(entry) => Verdict(entry.0 as u32),
                None => return Ok(None),
            },
            None => expansion.check_alone(state)?,
        };
        if !verdict.is_sound() {
            return Ok(Some(verdict));
        }
        // Looking all up first lets their cache misses overlap.
        entries.clear();
        for group in &mut *groups {
            let Some(entry) = look_up(group, state, economy, Tracer { expansion, bytes })? else {
                return Ok(None);
            };
            entries.push(entry);
        }
        for (group, &entry) in groups.iter().zip(&*entries) {
            group.table.apply(entry, state, gathered);
        }
        if !uncached.is_empty() {
            expansion.unpack(state)?;
        }
        for &position in &*uncached {
            if let Some((outcome, differences)) = expansion.make_alone(position)? {
                gathered.tell(position, outcome);
                let successor = gathered.slot(position, state.len());
                (0..state.len())
                    .for_each(|at| successor[at] = state[at] ^ std::mem::take(&mut differences[at]));
            }
        }
        gathered.drain(&expansion.control.keys, state.len(), out);
        Ok(Some(verdict))
    }
}

#[inline(always)]
fn look_up(
    group: &mut Group,
    state: &[Word],
    economy: &mut Economy,
    mut tracer: Tracer<'_, '_>,
) -> Result<Option<Entry>, Stop> {
    match group.table.find(state) {
        None if economy.may_learn() => economy.learn(|_| group.learn(&mut tracer, state)).map(Some),
        entry => Ok(entry),
    }
}

/// Holds the successors from `start` on against those that the rules give.
#[cold]
fn audit(
    expansion: &mut Expansion<'_>,
    state: &[Word],
    verdict: Verdict,
    out: &Expanded,
    start: usize,
) -> Result<(), Stop> {
    let mut expected = Expanded::default();
    let outcomes = |found: &Expanded, start| -> Vec<_> {
        let reports = found.reports.iter().filter(|report| report.successor >= start);
        reports.map(|report| (report.successor - start, report.outcome)).collect()
    };
    let agrees = expansion.run(state, &mut expected)? == verdict
        && expected.keys == out.keys[start..]
        && expected.states == out.states[start * state.len()..]
        && outcomes(&expected, 0) == outcomes(out, start);
    assert!(agrees || expansion.has_overflowed(), "the cache and the rules disagree");
    Ok(())
}
