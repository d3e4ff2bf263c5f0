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
mod table;
mod trace;

pub(super) use economy::Economy;
pub(super) use instrument::traced_copy;
pub(super) use trace::Reads;

use std::time::Duration;

use ahash::HashMap;

use self::grouping::{Group, Grouping};
use self::table::{Entry, Gathered};
use self::trace::Tracer;
use super::Verdict;
use super::encoding::{Bits, Encoding};
use super::expansion::Expansion;
use super::machine::Machine;
use super::schema::Role;
use crate::fault::Stop;
use crate::scalar::Word;

/// Past this, a thread forgets all that it has cached.
const MOST_BYTES: usize = 48 << 20;

/// One thread's cache, for one encoding.
pub(super) struct Cache {
    pub economy: Economy,
    /// Not if a walk over the heap reorders it, or a move's position needs more than 16 bits.
    is_possible: bool,
    shape_mask: Word,
    control: Bits,
    /// Moves, and the places of fields, differ with the shape and the control state.
    places: HashMap<(Word, Word), usize>,
    last: Option<((Word, Word), usize)>,
    groupings: Vec<Grouping>,
    bytes: usize,
    /// For the state at hand.
    entries: Vec<Entry>,
    gathered: Gathered,
}

impl Cache {
    pub fn new(machine: &Machine, encoding: &Encoding, economy: Economy) -> Cache {
        let schema = &machine.schema;
        let Role::Fixed(control) = schema.roles[schema.control as usize] else {
            unreachable!("the control state is a number that can change")
        };
        Cache {
            economy,
            is_possible: !schema.sorts_in_place && machine.most_moves() <= usize::from(u16::MAX),
            shape_mask: encoding.shape.mask,
            control: encoding.fixed[control as usize],
            places: HashMap::default(),
            last: None,
            groupings: Vec::new(),
            bytes: 0,
            entries: Vec::new(),
            gathered: Gathered::new(machine.most_moves(), encoding.width),
        }
    }

    /// Hears that a batch of states has been expanded.
    pub fn end_batch(&mut self, states: usize, time: Duration) {
        self.economy.record(states, time);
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
        successors: &mut Vec<Word>,
    ) -> Result<Verdict, Stop> {
        let place = self.place(state);
        let grouping = &mut self.groupings[place];
        if self.is_possible && grouping.visit(state, &mut self.bytes) && self.economy.may_learn() {
            let mut tracer = Tracer { expansion, bytes: &mut self.bytes };
            self.economy.learn(|economy| grouping.regroup(&mut tracer, economy))?;
        }
        let start = successors.len();
        if grouping.is_cached()
            && self.economy.uses_cache()
            && let Some(verdict) = self.recall(place, expansion, state, successors)?
        {
            debug_assert!(
                agrees(expansion, state, verdict, &successors[start..]),
                "the cache and the rules disagree"
            );
            return Ok(verdict);
        }
        expansion.run(state, successors)
    }

    #[inline(always)]
    fn place(&mut self, state: &[Word]) -> usize {
        let key = (state[0] & self.shape_mask, self.control.read(state));
        match self.last {
            Some((last, place)) if last == key => place,
            _ => {
                let place = *self.places.entry(key).or_insert_with(|| {
                    self.bytes += size_of::<Grouping>();
                    self.groupings.push(Grouping::new(key.1 as usize));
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
        successors: &mut Vec<Word>,
    ) -> Result<Option<Verdict>, Stop> {
        let Cache { groupings, entries, gathered, economy, bytes, .. } = self;
        let Grouping { control, check, groups, uncached, .. } = &mut groupings[place];
        let own = match check {
            Some(group) => match look_up(group, *control, state, economy, Tracer { expansion, bytes })? {
                Some(entry) => Verdict::ALL[entry.0 as usize],
                None => return Ok(None),
            },
            None => expansion.check_alone(state)?,
        };
        if own == Verdict::Error {
            return Ok(Some(own));
        }
        // Looking all up first lets their cache misses overlap.
        entries.clear();
        for group in &mut *groups {
            let Some(entry) = look_up(group, *control, state, economy, Tracer { expansion, bytes })? else {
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
            if let Some(differences) = expansion.make_alone(*control, position)? {
                let successor = gathered.slot(position, state.len());
                (0..state.len())
                    .for_each(|at| successor[at] = state[at] ^ std::mem::take(&mut differences[at]));
            }
        }
        gathered.drain(state.len(), successors);
        Ok(Some(expansion.verdict(*control, own)))
    }
}

#[inline(always)]
fn look_up(
    group: &mut Group,
    control: usize,
    state: &[Word],
    economy: &mut Economy,
    mut tracer: Tracer<'_, '_>,
) -> Result<Option<Entry>, Stop> {
    match group.table.find(state) {
        None if economy.may_learn() => economy.learn(|_| group.learn(&mut tracer, control, state)).map(Some),
        entry => Ok(entry),
    }
}

fn agrees(expansion: &mut Expansion<'_>, state: &[Word], verdict: Verdict, successors: &[Word]) -> bool {
    let mut expected = Vec::new();
    expansion.run(state, &mut expected) == Ok(verdict) && expected == successors || expansion.has_overflowed()
}
