//! One wave of the search: a run of the queue, cut into chunks and taken through three tasks.
//!
//! Each shard meets its states in the order of chunk, parent and transition, whichever thread made
//! them. So the same occurrence of a state counts as new, and is queued, on any number of threads.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use super::route::{Lane, route};
use super::states::States;
use super::visited::Shard;
use crate::Result;
use crate::explore::{BatchExpander, Expansion, Successors};
use crate::graph::Flags;

/// Several chunks a thread even out their differences in cost.
pub(super) const CHUNKS_PER_THREAD: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Task {
    /// Finds the successors of each chunk's parents, and deals them out to the shards.
    Expand,
    /// Adds them to the visited set.
    Insert,
    /// Gathers each chunk's new states, in order.
    Collect,
}

/// A few hundred parents and what comes of them.
pub(super) struct Chunk {
    /// Positions in the queue.
    pub parents: Range<usize>,
    pub outcome: Result<Expansion>,
    pub successors: States,
    /// The parents without a transition that are errors or do not accept.
    pub notable: Vec<(usize, Flags)>,
    pub most_transitions: u32,
    /// What expanding took.
    pub time: Duration,
    pub new_states: States,
    /// For each shard, its successors, and which of those are new.
    lanes: Vec<Lane>,
    fresh: Vec<Mutex<Vec<u32>>>,
}

/// What one thread works with.
#[derive(Default)]
pub(super) struct Member {
    pub expander: Option<Box<dyn BatchExpander>>,
    output: Successors,
    ends: Vec<usize>,
    scratch: Vec<u64>,
}

/// All that the threads share. The locks are never contended: tasks divide the work.
pub(super) struct Wave {
    pub queue: RwLock<States>,
    pub shards: Vec<Mutex<Shard>>,
    pub members: Vec<Mutex<Member>>,
    pub out_of_memory: AtomicBool,
    chunks: Vec<RwLock<Chunk>>,
    claimed: Vec<AtomicBool>,
    /// The chunks in use. It shrinks to end at the first chunk whose expansion fails.
    active: AtomicUsize,
}

const POISONED: &str = "a thread of the search panicked";

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect(POISONED)
}

pub(super) fn read<T>(lock: &RwLock<T>) -> RwLockReadGuard<'_, T> {
    lock.read().expect(POISONED)
}

pub(super) fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().expect(POISONED)
}

fn several<T>(count: usize, make: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(make).take(count).collect()
}

impl Wave {
    pub fn new(width: Option<usize>, threads: usize) -> io::Result<Self> {
        let chunk = || Chunk {
            parents: 0..0,
            outcome: Ok(Expansion::Done),
            successors: States::default(),
            notable: Vec::new(),
            most_transitions: 0,
            time: Duration::ZERO,
            new_states: States::default(),
            lanes: several(threads, Lane::default),
            fresh: several(threads, Mutex::default),
        };
        let chunks = if threads == 1 { 1 } else { threads * CHUNKS_PER_THREAD };
        let shards = (0..threads).map(|_| Shard::new(width).map(Mutex::new));
        Ok(Self {
            queue: RwLock::new(States::new(width)),
            shards: shards.collect::<io::Result<_>>()?,
            members: several(threads, Mutex::default),
            out_of_memory: AtomicBool::new(false),
            chunks: several(chunks, || RwLock::new(chunk())),
            claimed: several(chunks, AtomicBool::default),
            active: AtomicUsize::new(0),
        })
    }

    pub fn chunks(&self) -> &[RwLock<Chunk>] {
        &self.chunks[..self.active.load(Relaxed)]
    }

    /// Takes on the first of `parents`, at most `chunk_size` for each of `threads` threads' chunks.
    /// Returns how many that is.
    pub fn plan(&self, parents: Range<usize>, chunk_size: usize, threads: usize) -> usize {
        let chunks = if threads == 1 { 1 } else { threads * CHUNKS_PER_THREAD };
        let size = chunk_size.min(parents.len().div_ceil(chunks));
        let active = chunks.min(parents.len().div_ceil(size));
        for (chunk, start) in self.chunks[..active].iter().zip(parents.clone().step_by(size)) {
            write(chunk).parents = start..parents.end.min(start + size);
        }
        self.active.store(active, Relaxed);
        parents.len().min(active * size)
    }

    /// Sets the wave up as if `states` had just been expanded to.
    pub fn supply(&self, states: &mut States) {
        let chunk = &mut *write(&self.chunks[0]);
        std::mem::swap(&mut chunk.successors, states);
        route(&chunk.successors, &mut chunk.lanes, &mut Vec::new());
        self.active.store(1, Relaxed);
    }

    /// The successors that are bound for `shard`.
    pub fn incoming(&self, shard: usize) -> usize {
        let sizes = self.chunks().iter();
        sizes.map(|chunk| read(chunk).lanes[shard].hashes().len()).sum()
    }

    /// Must precede each task.
    pub fn open(&self) {
        for claim in &self.claimed[..self.chunks().len()] {
            claim.store(false, Relaxed);
        }
    }

    /// Does the part of `task` that falls to `member` of a crew of `size`.
    pub fn work(&self, task: Task, member: usize, size: usize) {
        if let Task::Insert = task {
            for shard in (member..self.shards.len()).step_by(size) {
                if self.insert(shard).is_err() {
                    self.out_of_memory.store(true, Relaxed);
                }
            }
            return;
        }
        let tools = &mut *lock(&self.members[member]);
        // A thread starts with the chunks that its cache may still hold, then helps the others.
        let count = self.chunks().len();
        for index in (member..count).step_by(size).chain((0..count).rev()) {
            if index >= self.active.load(Relaxed) || self.claimed[index].swap(true, Relaxed) {
                continue;
            }
            let chunk = &mut *write(&self.chunks[index]);
            if let Task::Collect = task {
                chunk.collect(&mut tools.scratch);
            } else if !chunk.expand(&read(&self.queue), tools) {
                self.active.fetch_min(index + 1, Relaxed);
            }
        }
    }

    fn insert(&self, index: usize) -> io::Result<()> {
        let shard = &mut *lock(&self.shards[index]);
        shard.reserve(self.incoming(index))?;
        for chunk in self.chunks() {
            let chunk = read(chunk);
            let fresh = &mut *lock(&chunk.fresh[index]);
            shard.insert(&chunk.successors, &chunk.lanes[index], fresh)?;
        }
        Ok(())
    }
}

impl Member {
    /// Expands some states of `queue` into `successors`. Returns their counts and flags too.
    pub fn expand(
        &mut self,
        queue: &States,
        parents: Range<usize>,
        successors: &mut States,
    ) -> (Result<Expansion>, &Successors) {
        let expander = self.expander.as_mut().expect("members get an expander");
        let output = &mut self.output;
        successors.reset(queue.width);
        output.counts.clear();
        output.flags.clear();
        std::mem::swap(&mut output.states, &mut successors.rows);
        let outcome = expander.expand(queue.batch(parents, &mut self.ends), output);
        std::mem::swap(&mut output.states, &mut successors.rows);
        (outcome, output)
    }
}

impl Chunk {
    /// Tells whether all went well.
    fn expand(&mut self, queue: &States, member: &mut Member) -> bool {
        let start = Instant::now();
        let (outcome, output) = member.expand(queue, self.parents.clone(), &mut self.successors);
        self.outcome = outcome;
        self.most_transitions = output.counts.iter().copied().max().unwrap_or(0);
        self.notable.clear();
        let parents = self.parents.clone().zip(&output.counts).zip(&output.flags);
        for ((parent, &count), &flags) in parents {
            if count == 0 && (flags.has(Flags::ERROR) || !flags.has(Flags::ACCEPTING)) {
                self.notable.push((parent, flags));
            }
        }
        let is_done = matches!(self.outcome, Ok(Expansion::Done));
        if is_done {
            route(&self.successors, &mut self.lanes, &mut member.scratch);
        }
        self.time = start.elapsed();
        is_done
    }

    /// `is_new` is scratch space: a bit for each successor, which merges the lanes.
    fn collect(&mut self, is_new: &mut Vec<u64>) {
        self.new_states.reset(self.successors.width);
        if let [fresh] = self.fresh.as_slice() {
            for &position in lock(fresh).iter() {
                self.new_states.push_from(&self.successors, position as usize);
            }
            return;
        }
        is_new.clear();
        is_new.resize(self.successors.len().div_ceil(64), 0);
        for (lane, fresh) in self.lanes.iter().zip(&self.fresh) {
            for &place in lock(fresh).iter() {
                let position = lane.positions()[place as usize];
                is_new[position as usize / 64] |= 1 << (position % 64);
            }
        }
        for (index, mut bits) in is_new.iter().copied().enumerate() {
            while bits != 0 {
                let position = index * 64 + bits.trailing_zeros() as usize;
                self.new_states.push_from(&self.successors, position);
                bits &= bits - 1;
            }
        }
    }
}
