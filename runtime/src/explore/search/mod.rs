//! The fast search: breadth-first over unlabelled transitions, on all cores, keeping no edges.
//!
//! It gives exactly the counts and traces of a recording in [`Order::Transitions`], or no answer.
//! A state is stored in the visited set only, and leaves the queue once it is expanded. At the first
//! finding the search starts over and keeps the queue, from which [`trace`] finds the way back.
//!
//! [`Order::Transitions`]: super::record::Order::Transitions

mod crew;
mod hardware;
mod pace;
mod route;
mod states;
mod table;
mod trace;
mod visited;
mod wave;
mod widen;

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use self::crew::Crew;
use self::pace::{Effort, Pace};
use self::states::States;
use self::wave::{Task, Wave, lock, read, write};
use super::watch::Watch;
use super::{BatchExpander, Bounds, Expansion, Progress, Stop, Successors};
use crate::Result;
use crate::graph::{Counts, Flags};

pub(super) use self::trace::Path;

/// What the search found. Paths lead to the first errors and to the first dead end.
#[derive(Default)]
pub(super) struct Verdict {
    pub counts: Counts,
    pub stopped_by: Option<Stop>,
    pub error_count: u64,
    pub errors: Vec<Path>,
    pub dead_end_count: u64,
    pub dead_end: Option<Path>,
}

pub(super) enum Answer {
    Verdict(Verdict),
    /// A bound on states, steps or depth may apply, which takes a recording.
    NearBound,
    GaveUp,
}

/// If `PathDepthBound` ends exactly at a level, that is `last_level`, and the search applies it.
pub(super) fn search(
    mut expander: Box<dyn BatchExpander>,
    bounds: &Bounds,
    last_level: Option<u64>,
    threads: usize,
    watch: &mut Watch,
) -> Result<Answer> {
    let mut keeps_history = false;
    loop {
        let Ok(wave) = Wave::new(expander.width(), threads) else {
            return Ok(Answer::Verdict(Verdict { stopped_by: Some(Stop::Memory), ..Verdict::default() }));
        };
        lock(&wave.members[0]).expander = Some(expander);
        let crew_size = AtomicUsize::new(1);
        let work = |task, member| wave.work(task, member, crew_size.load(Relaxed));
        let mut search = Search::new(&wave, bounds, watch, keeps_history);
        search.last_level = last_level;
        let ending = std::thread::scope(|scope| {
            let ending = search.run(|| {
                let crew = Crew::start(scope, threads, &work);
                crew_size.store(crew.size(), Relaxed);
                crew
            });
            search.crew = None;
            ending
        });
        match ending {
            Ok(()) => return search.verdict(None),
            Err(Halt::Stopped(stop)) => return search.verdict(Some(stop)),
            Err(Halt::NearBound) => return Ok(Answer::NearBound),
            Err(Halt::GaveUp) => return Ok(Answer::GaveUp),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::NeedsHistory) => keeps_history = true,
        }
        expander = lock(&wave.members[0]).expander.take().expect("set above");
    }
}

/// Why a search ends before the queue does.
enum Halt {
    Stopped(Stop),
    NearBound,
    GaveUp,
    NeedsHistory,
    Failed(crate::Error),
}

impl From<crate::Error> for Halt {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error)
    }
}

impl From<io::Error> for Halt {
    fn from(_: io::Error) -> Self {
        Self::Stopped(Stop::Memory)
    }
}

/// The states at one distance from the initial ones.
#[derive(Clone, Copy)]
struct Level {
    first_state: usize,
    /// The transitions out of all earlier levels.
    transitions_before: u64,
}

struct Search<'a> {
    wave: &'a Wave,
    bounds: &'a Bounds,
    watch: &'a mut Watch,
    last_level: Option<u64>,
    /// Whether a state of the last level has a transition.
    is_cut: bool,
    crew: Option<Crew<Task>>,
    counts: Counts,
    depth: u64,
    /// The position in the queue of the next state to expand.
    next: usize,
    /// If kept, no state leaves the queue, and its position there is its number.
    history: Option<Vec<Level>>,
    errors: Vec<usize>,
    dead_ends: Vec<usize>,
    pace: Pace,
    /// Since the last wave that went through.
    widenings: u32,
}

impl<'a> Search<'a> {
    fn new(wave: &'a Wave, bounds: &'a Bounds, watch: &'a mut Watch, keeps_history: bool) -> Self {
        Self {
            wave,
            bounds,
            watch,
            last_level: None,
            is_cut: false,
            crew: None,
            counts: Counts::default(),
            depth: 0,
            next: 0,
            history: keeps_history.then(Vec::new),
            errors: Vec::new(),
            dead_ends: Vec::new(),
            pace: Pace::new(),
            widenings: 0,
        }
    }

    fn run(&mut self, start_crew: impl Fn() -> Crew<Task>) -> Result<(), Halt> {
        let mut initial = self.initial()?;
        self.wave.supply(&mut initial);
        self.admit(1)?;
        let mut now = Instant::now();
        loop {
            let level_end = self.begin_level();
            if self.next == level_end {
                return match (self.is_cut, self.errors.len() + self.dead_ends.len()) {
                    (false, _) => Ok(()),
                    (true, 0) => Err(Halt::Stopped(Stop::PathDepthBound)),
                    // The findings in a cut graph come in the order of atomic steps.
                    (true, _) => Err(Halt::NearBound),
                };
            }
            while self.next < level_end {
                let threads = match self.pace.shares(level_end - self.next, now) {
                    true => self.crew.get_or_insert_with(&start_crew).size(),
                    false => 1,
                };
                let effort = self.advance(level_end, threads)?;
                now = Instant::now();
                match effort {
                    Some(effort) => self.pace.learn(&effort, now),
                    // An encoding is fitted to the states stored, so some must be before it changes again.
                    None => self.pace.start_over(),
                }
                let (wave, counts, depth, next) = (self.wave, self.counts, self.depth, self.next);
                let progress = || progress(wave, counts, depth, next);
                self.watch.check_at(now, progress).map_err(Halt::Stopped)?;
            }
            self.depth += 1;
        }
    }

    fn initial(&mut self) -> Result<States, Halt> {
        loop {
            let mut found = Successors::default();
            match self.with_expander(|expander| expander.initial(&mut found))? {
                Expansion::Done => {
                    let (width, rows) = (read(&self.wave.queue).width, found.states);
                    return Ok(States { width, rows });
                }
                Expansion::Widen => self.widen()?,
                Expansion::GiveUp => return Err(Halt::GaveUp),
            }
        }
    }

    fn with_expander<T>(&self, act: impl FnOnce(&mut dyn BatchExpander) -> T) -> T {
        let member = &mut *lock(&self.wave.members[0]);
        act(member.expander.as_deref_mut().expect("set at the start"))
    }

    /// Returns where the level ends in the queue.
    fn begin_level(&mut self) -> usize {
        let queue = &mut *write(&self.wave.queue);
        match &mut self.history {
            Some(levels) => {
                levels.push(Level { first_state: self.next, transitions_before: self.counts.transitions })
            }
            None => queue.remove_first(std::mem::take(&mut self.next)),
        }
        queue.len()
    }

    /// Runs one wave; `None` if it was abandoned for a widening.
    fn advance(&mut self, level_end: usize, threads: usize) -> Result<Option<Effort>, Halt> {
        for member in &self.wave.members[1..threads] {
            let forked = &mut lock(member).expander;
            if forked.is_none() {
                *forked = Some(self.with_expander(|expander| expander.fork())?);
            }
        }
        let parents = self.wave.plan(self.next..level_end, self.pace.chunk_size, threads);
        let start = Instant::now();
        self.perform(Task::Expand, threads);
        let mut effort = Effort { parents, elapsed: start.elapsed(), ..Effort::default() };
        let mut transitions = 0;
        let mut needs_widening = false;
        for chunk in self.wave.chunks() {
            let chunk = &mut *write(chunk);
            transitions += chunk.successors.len() as u64;
            effort.successor_words += chunk.successors.rows.words.len();
            effort.work += chunk.time;
            if self.bounds.steps_per_state.is_some_and(|most| u64::from(chunk.most_transitions) > most) {
                return Err(Halt::NearBound);
            }
            match std::mem::replace(&mut chunk.outcome, Ok(Expansion::Done)) {
                Ok(Expansion::Done) => self.note(&chunk.notable)?,
                Ok(Expansion::Widen) => needs_widening = true,
                Ok(Expansion::GiveUp) => return Err(Halt::GaveUp),
                Err(error) => return self.note(&chunk.notable).and(Err(error.into())),
            }
        }
        if needs_widening {
            self.errors.retain(|&state| state < self.next);
            self.dead_ends.retain(|&state| state < self.next);
            return self.widen().map(|()| None);
        }
        self.widenings = 0;
        if self.last_level == Some(self.depth) {
            self.is_cut |= transitions > 0;
        } else {
            self.admit(threads)?;
            self.counts.transitions += transitions;
        }
        self.next += parents;
        match self.may_reach_a_bound() {
            true => Err(Halt::NearBound),
            false => Ok(Some(effort)),
        }
    }

    fn perform(&self, task: Task, threads: usize) {
        self.wave.open();
        let own_part = || self.wave.work(task, 0, threads);
        match &self.crew {
            Some(crew) if threads > 1 => crew.run(task, own_part),
            _ => own_part(),
        }
    }

    fn note(&mut self, notable: &[(usize, Flags)]) -> Result<(), Halt> {
        for &(state, flags) in notable {
            if self.history.is_none() {
                return Err(Halt::NeedsHistory);
            }
            if !flags.has(Flags::ERROR) {
                self.dead_ends.push(state);
                continue;
            }
            self.errors.push(state);
            if let Some(stop) = self.bounds.stop_after(self.errors.len() as u64) {
                return Err(Halt::Stopped(stop));
            }
        }
        Ok(())
    }

    /// Queues those of the wave's successors that are new.
    fn admit(&mut self, threads: usize) -> Result<(), Halt> {
        self.insert(threads)?;
        self.perform(Task::Collect, threads);
        let queue = &mut *write(&self.wave.queue);
        for chunk in self.wave.chunks() {
            let new_states = &read(chunk).new_states;
            queue.append(new_states).map_err(io::Error::from)?;
            self.counts.states += new_states.len() as u64;
        }
        Ok(())
    }

    fn insert(&mut self, threads: usize) -> Result<(), Halt> {
        let shards = self.wave.shards.iter().enumerate();
        let growth = shards.map(|(index, shard)| lock(shard).growth(self.wave.incoming(index)));
        self.watch.allow(growth.sum()).map_err(Halt::Stopped)?;
        self.perform(Task::Insert, threads);
        match self.wave.out_of_memory.load(Relaxed) {
            true => Err(Halt::Stopped(Stop::Memory)),
            false => Ok(()),
        }
    }

    /// Bounds count atomic steps. At worst, each transition is two, with a state of its own between.
    fn may_reach_a_bound(&self) -> bool {
        let Counts { states, transitions } = self.counts;
        let exceeds = |bound: Option<u64>, worst: u64| bound.is_some_and(|bound| worst > bound);
        exceeds(self.bounds.states, states + transitions)
            || exceeds(self.bounds.steps, 2 * transitions)
            || (self.last_level.is_none() && exceeds(self.bounds.path_depth, 2 * self.depth + 2))
    }
}

fn progress(wave: &Wave, counts: Counts, depth: u64, next: usize) -> Progress {
    let queue = read(&wave.queue);
    let visited: usize = wave.shards.iter().map(|shard| lock(shard).bytes()).sum();
    Progress { counts, waiting: (queue.len() - next) as u64, depth, memory: (visited + queue.bytes()) as u64 }
}
