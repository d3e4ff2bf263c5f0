//! One wave of the search: some states to expand, cut into chunks and taken through a few tasks.
//!
//! Each shard meets its states in the order of chunk, parent and transition, whichever thread made
//! them. So the same occurrence of a state counts as new, and gets the same number, on any number
//! of threads.

use std::io;
use std::iter::repeat_n;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard};
use std::time::{Duration, Instant};

use smallvec::SmallVec;

use super::Number;
use super::archive::Archive;
use super::index::{Known, Newcomer};
use super::links::Link;
use super::route::{Lane, route};
use super::visited::Shard;
use crate::Result;
use crate::space::{Change, Rows, Space, Successors};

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
    /// Gives those their numbers in the shards and, if links are kept, in the chunks' links.
    Number { keeps_links: bool },
}

/// A few hundred parents and what comes of them.
pub(super) struct Chunk {
    /// Their numbers; or, if the wave has a list, their places in that.
    pub parents: Range<usize>,
    pub outcome: Result<Result<(), Change>>,
    pub found: Successors,
    /// What expanding took.
    pub time: Duration,
    /// A bit for each successor, and for each word of those how many new states come before it.
    pub is_new: Vec<u64>,
    ranks: Vec<u32>,
    pub new_states: Rows,
    pub first_new: Number,
    pub links: Mutex<Vec<Link>>,
    /// For each shard, its successors and what it has made of them.
    lanes: Vec<Lane>,
    answers: Vec<Mutex<Answer>>,
}

/// What a shard says of a lane.
#[derive(Default)]
struct Answer {
    /// The places of the new states.
    fresh: Vec<u32>,
    /// From an index: for each state, its number or what stands for that.
    numbers: Vec<u32>,
}

/// What one thread works with.
#[derive(Default)]
pub(super) struct Member {
    pub space: Option<Box<dyn Space>>,
    /// By key, the transitions that it has counted.
    pub tally: Vec<u64>,
    parents: Rows,
    scratch: Vec<u64>,
}

/// All that the threads share. The locks are never contended: tasks divide the work.
pub(super) struct Wave {
    pub archive: RwLock<Archive>,
    /// The parents, unless they are a run of the archive.
    pub list: RwLock<Vec<Number>>,
    pub shards: Vec<Mutex<Shard>>,
    pub members: Vec<Mutex<Member>>,
    pub out_of_memory: AtomicBool,
    newcomers: Vec<RwLock<Vec<Newcomer>>>,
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
    /// Its states have no fixed width at first.
    pub fn new(threads: usize) -> io::Result<Self> {
        let chunk = || Chunk {
            parents: 0..0,
            outcome: Ok(Ok(())),
            found: Successors::default(),
            time: Duration::ZERO,
            is_new: Vec::new(),
            ranks: Vec::new(),
            new_states: Rows::default(),
            first_new: 0,
            links: Mutex::default(),
            lanes: several(threads, Lane::default),
            answers: several(threads, Mutex::default),
        };
        let chunks = if threads == 1 { 1 } else { threads * CHUNKS_PER_THREAD };
        let shards = (0..threads).map(|_| Shard::new(None, true).map(Mutex::new));
        Ok(Self {
            archive: RwLock::new(Archive::new(None, 0)?),
            list: RwLock::default(),
            shards: shards.collect::<io::Result<_>>()?,
            members: several(threads, Mutex::default),
            out_of_memory: AtomicBool::new(false),
            newcomers: several(threads, RwLock::default),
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
    pub fn supply(&self, states: &mut Rows) {
        let chunk = &mut *write(&self.chunks[0]);
        std::mem::swap(&mut chunk.found.states, states);
        route(chunk.found.states.batch(), &mut chunk.lanes, &mut Vec::new());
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
        let own_shards = (member..self.shards.len()).step_by(size);
        // A thread starts with the chunks that its cache may still hold, then helps the others.
        let count = self.chunks().len();
        let claims =
            |&index: &usize| index < self.active.load(Relaxed) && !self.claimed[index].swap(true, Relaxed);
        let own_chunks = (member..count).step_by(size).chain((0..count).rev()).filter(claims);
        match task {
            Task::Expand => {
                let (tools, archive, list) =
                    (&mut *lock(&self.members[member]), read(&self.archive), read(&self.list));
                for index in own_chunks {
                    if !write(&self.chunks[index]).expand(&archive, &list, tools) {
                        self.active.fetch_min(index + 1, Relaxed);
                    }
                }
            }
            Task::Insert => own_shards
                .for_each(|shard| _ = self.out_of_memory.fetch_or(self.insert(shard).is_err(), Relaxed)),
            Task::Collect => {
                let tally = &mut lock(&self.members[member]).tally;
                own_chunks.for_each(|index| write(&self.chunks[index]).collect(tally));
            }
            Task::Number { keeps_links } => {
                let chunks: SmallVec<[_; 16]> = self.chunks().iter().map(read).collect();
                let number_of =
                    |newcomer: Newcomer| chunks[newcomer.chunk as usize].number_of(newcomer.position);
                for shard in own_shards {
                    if let Shard::Numbered(index) = &mut *lock(&self.shards[shard]) {
                        index.settle(&read(&self.newcomers[shard]), number_of);
                    }
                }
                for index in own_chunks.filter(|_| keeps_links) {
                    self.link(&chunks[index], chunks[0].first_new, number_of);
                }
            }
        }
    }

    fn insert(&self, at: usize) -> io::Result<()> {
        let shard = &mut *lock(&self.shards[at]);
        shard.reserve(self.incoming(at))?;
        let (archive, newcomers) = (read(&self.archive), &mut *write(&self.newcomers[at]));
        let chunks: SmallVec<[_; 16]> = self.chunks().iter().map(read).collect();
        let states: SmallVec<[_; 16]> = chunks.iter().map(|chunk| chunk.found.states.batch()).collect();
        newcomers.clear();
        let mut known = Known { archive: archive.all(), chunks: &states, newcomers };
        for (number, chunk) in chunks.iter().enumerate() {
            let (Answer { fresh, numbers }, lane) = (&mut *lock(&chunk.answers[at]), &chunk.lanes[at]);
            match shard {
                Shard::Numbered(index) => index.insert(&mut known, number, lane, fresh, numbers),
                _ => shard.insert_inline(states[number], lane, fresh),
            }
        }
        Ok(())
    }

    /// `first_new` is the number of the wave's first new state.
    fn link(&self, chunk: &Chunk, first_new: Number, number_of: impl Fn(Newcomer) -> Number) {
        let links = &mut *lock(&chunk.links);
        links.clear();
        links.extend(chunk.found.keys.iter().map(|&key| Link { key, target: 0 }));
        for ((lane, answer), newcomers) in chunk.lanes.iter().zip(&chunk.answers).zip(&self.newcomers) {
            let newcomers = read(newcomers);
            for (&position, &number) in lane.positions().iter().zip(&lock(answer).numbers) {
                let newcomer = (number as usize).checked_sub(first_new).map(|at| newcomers[at]);
                links[position as usize].target =
                    newcomer.map_or(number, |newcomer| number_of(newcomer) as u32);
            }
        }
    }
}

impl Chunk {
    /// Tells whether all went well.
    fn expand(&mut self, archive: &Archive, list: &[Number], member: &mut Member) -> bool {
        let (start, space) = (Instant::now(), member.space.as_mut().expect("members get a space"));
        let parents = match list {
            [] => archive.batch(self.parents.clone()),
            _ => {
                member.parents.reset(archive.width());
                list[self.parents.clone()]
                    .iter()
                    .for_each(|&parent| member.parents.push(archive.get(parent)));
                member.parents.batch()
            }
        };
        self.found.reset(archive.width());
        self.outcome = space.expand(parents, &mut self.found);
        let is_done = matches!(self.outcome, Ok(Ok(())));
        if is_done {
            route(self.found.states.batch(), &mut self.lanes, &mut member.scratch);
        }
        self.time = start.elapsed();
        is_done
    }

    fn collect(&mut self, tally: &mut Vec<u64>) {
        let (states, keys) = (self.found.states.batch(), &self.found.keys);
        self.is_new.clear();
        self.is_new.resize(keys.len().div_ceil(64), 0);
        for (lane, answer) in self.lanes.iter().zip(&self.answers) {
            for &place in &lock(answer).fresh {
                let position = lane.positions()[place as usize];
                self.is_new[position as usize / 64] |= 1 << (position % 64);
            }
        }
        self.new_states.reset(states.width);
        self.ranks.clear();
        let mut rank = 0;
        for (index, mut bits) in self.is_new.iter().copied().enumerate() {
            self.ranks.push(rank);
            rank += bits.count_ones();
            while bits != 0 {
                self.new_states.push(states.get(index * 64 + bits.trailing_zeros() as usize));
                bits &= bits - 1;
            }
        }
        for &key in keys {
            match tally.get_mut(key as usize) {
                Some(count) => *count += 1,
                None => tally.extend(repeat_n(0, key as usize - tally.len()).chain([1])),
            }
        }
    }

    /// Of the new state at a position among the successors.
    #[inline(always)]
    fn number_of(&self, position: u32) -> Number {
        let before = self.is_new[position as usize / 64] & ((1 << (position % 64)) - 1);
        self.first_new + (self.ranks[position as usize / 64] + before.count_ones()) as usize
    }
}
