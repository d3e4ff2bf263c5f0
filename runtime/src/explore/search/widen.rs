//! Converts a search's states when its expander needs a roomier encoding.

use super::pace::CHUNK_WORDS;
use super::states::States;
use super::visited::Shard;
use super::wave::{lock, write};
use super::{Halt, Search};

/// An expander that needs more widenings than this to get one step further never will.
const MOST_IN_A_ROW: u32 = 200;

impl Search<'_> {
    /// Moves every stored state to the expander's next encoding.
    pub(super) fn widen(&mut self) -> Result<(), Halt> {
        self.widenings += 1;
        if self.widenings > MOST_IN_A_ROW {
            return Err(Halt::GaveUp);
        }
        for member in &self.wave.members[1..] {
            lock(member).expander = None;
        }
        let stored = |visit: &mut dyn FnMut(&[u64])| {
            for shard in &self.wave.shards {
                lock(shard).for_each(&mut *visit);
            }
        };
        let mut recode = self.with_expander(|expander| expander.widen(&stored))?;
        let width = self.with_expander(|expander| expander.width());
        {
            let queue = &mut *write(&self.wave.queue);
            let old = std::mem::replace(queue, States::new(width));
            for index in 0..old.len() {
                queue.push_with(|words| recode(old.get(index), words));
            }
        }
        let mut old_shards = Vec::new();
        for shard in &self.wave.shards {
            old_shards.push(std::mem::replace(&mut *lock(shard), Shard::new(width)?));
        }
        let mut batch = States::new(width);
        let mut outcome = Ok(());
        let mut flush = |batch: &mut States| {
            if outcome.is_ok() {
                self.wave.supply(batch);
                outcome = self.insert(1);
            }
            batch.reset(width);
        };
        for mut shard in old_shards {
            shard.for_each(|state| {
                batch.push_with(|words| recode(state, words));
                if batch.rows.words.len() >= CHUNK_WORDS {
                    flush(&mut batch);
                }
            });
        }
        flush(&mut batch);
        outcome
    }
}
