//! Converts a store's states when its space changes.

use ahash::HashSet;

use super::archive::Archive;
use super::pace::CHUNK_WORDS;
use super::route::{hash, lane_of};
use super::visited::Shard;
use super::wave::{lock, read, write};
use super::{Flow, Halt, Store, Watch};
use crate::space::{Change, Recode, Rows};

/// A packed space that needs more changes than this to get one step further never will.
const MOST_IN_A_ROW: u32 = 200;

impl Store {
    pub(super) fn change(&mut self, change: Change, watch: Option<&mut Watch>) -> Flow<()> {
        self.changes += 1;
        let change = match change {
            Change::StartOver => return Err(Halt::StartOver),
            Change::Widen if self.changes > MOST_IN_A_ROW => Change::Switch,
            change => change,
        };
        let wave = self.wave.clone();
        wave.members[1..].iter().for_each(|member| lock(member).space = None);
        let has_numbers = self.has_numbers();
        let stored = |visit: &mut dyn FnMut(&[u64])| match has_numbers {
            true => read(&wave.archive).all().iter().for_each(visit),
            false => wave.shards.iter().for_each(|shard| lock(shard).for_each(&mut *visit)),
        };
        let old = lock(&wave.members[0]).space.take().expect("the first member always has one");
        let (space, recode) = old.change(change, &stored)?;
        let width = space.width();
        lock(&wave.members[0]).space = Some(space);
        recode.map_or(Ok(()), |recode| self.recode(width, recode, watch))
    }

    /// From now on it keeps no edges.
    pub(super) fn drop_edges(&mut self) {
        self.links = None;
        self.course.drop_labels();
    }

    fn recode(
        &mut self,
        width: Option<usize>,
        mut recode: Recode,
        mut watch: Option<&mut Watch>,
    ) -> Flow<()> {
        let (wave, had_numbers) = (self.wave.clone(), self.has_numbers());
        let mut old_shards = Vec::new();
        for shard in &wave.shards {
            old_shards.push(std::mem::replace(&mut *lock(shard), Shard::new(width, self.keeps_edges())?));
        }
        let has_numbers = self.has_numbers();
        let first = if has_numbers { 0 } else { read(&wave.archive).held.start };
        let old = std::mem::replace(&mut *write(&wave.archive), Archive::new(width, first)?);
        let (mut batch, mut outcome) = (Rows::new(width), Ok(()));
        // Converts a state, or with none only stores those converted so far.
        let mut convert = |state: Option<&[u64]>, is_archived: bool, is_inserted: bool| {
            let mut step = || {
                if let Some(state) = state {
                    recode(state, &mut batch.words)?;
                    batch.close();
                }
                if state.is_none() || batch.words.len() >= CHUNK_WORDS {
                    self.restore(&mut batch, is_archived, is_inserted, watch.as_deref_mut())?;
                }
                Ok(())
            };
            outcome = std::mem::replace(&mut outcome, Ok(())).and_then(|()| step());
        };
        if !had_numbers {
            // The states that the archive has let go of may get their numbers in any order.
            let held: HashSet<&[u64]> = old.all().iter().filter(|_| has_numbers).collect();
            for mut shard in old_shards {
                shard.for_each(|state| {
                    _ = (!held.contains(state)).then(|| convert(Some(state), has_numbers, true))
                });
            }
            convert(None, has_numbers, true);
        } else {
            drop(old_shards);
        }
        let is_inserted = had_numbers || has_numbers;
        old.all().iter().for_each(|state| convert(Some(state), true, is_inserted));
        convert(None, true, is_inserted);
        outcome
    }

    /// Puts converted states back, which are all distinct.
    fn restore(
        &mut self,
        batch: &mut Rows,
        is_archived: bool,
        is_inserted: bool,
        mut watch: Option<&mut Watch>,
    ) -> Flow<()> {
        let (wave, width, first) = (self.wave.clone(), batch.width, self.len());
        watch.as_deref_mut().map_or(Ok(()), Watch::check_stop)?;
        if is_archived {
            write(&wave.archive).append(batch.batch())?;
        }
        if is_inserted && self.has_numbers() {
            let mut shards: Vec<_> = wave.shards.iter().map(lock).collect();
            for (number, hash) in (first..).zip(batch.batch().iter().map(hash)) {
                if let Shard::Numbered(index) = &mut *shards[lane_of(hash, wave.shards.len())] {
                    index.table.reserve(1)?;
                    index.find_or_add(hash, number, |_| false);
                }
            }
        } else if is_inserted {
            wave.supply(batch);
            self.insert(watch)?;
        }
        batch.reset(width);
        Ok(())
    }
}
