//! The states found so far, each with a number, and the edges between them if those are kept.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::crew::Crew;
use super::index::are_equal;
use super::links::{Link, Links};
use super::pace::{Effort, Pace};
use super::route::{hash, lane_of};
use super::visited::Shard;
use super::wave::{Chunk, Task, Wave, lock, read, write};
use super::{Flow, Halt, Number, Stop, Watch};
use crate::graph::Flags;
use crate::semantics::state;
use crate::space::{Batch, Change, Course, Packing, Rows, Space, Successors};

/// Packed states never give back the memory of the model's strings and collections.
const MOST_INTERNED_BYTES: usize = 16 << 20;

pub struct Store {
    pub course: Arc<Course>,
    pub(super) wave: Arc<Wave>,
    pub(super) links: Option<Links>,
    /// The numbers from zero up to this one are those of the initial states.
    pub initial: Number,
    crew: Option<Crew<Task>>,
    pace: Pace,
    /// The threads of the wave at hand.
    threads: usize,
    /// The changes of the space since the last wave that went through.
    pub(super) changes: u32,
    /// For expanding one state without a wave.
    found: Successors,
    own_links: Vec<Link>,
}

impl Store {
    /// It holds the initial states.
    pub fn new(course: Arc<Course>, threads: usize, keeps_edges: bool) -> Flow<Store> {
        let wave = Arc::new(Wave::new(threads)?);
        lock(&wave.members[0]).space = Some(course.first_space());
        let initial = course.subject.stepper().initial()?;
        let mut store = Store {
            course,
            wave,
            links: keeps_edges.then(Links::default),
            initial: initial.len(),
            crew: None,
            pace: Pace::new(),
            threads: 1,
            changes: 0,
            found: Successors::default(),
            own_links: Vec::new(),
        };
        initial.iter().try_for_each(|state| store.add(state).map(drop))?;
        Ok(store)
    }

    /// How many states it has found.
    pub fn len(&self) -> usize {
        read(&self.wave.archive).held.end
    }

    /// The states whose words it can give: all, if it keeps edges.
    pub fn held(&self) -> Range<Number> {
        read(&self.wave.archive).held.clone()
    }

    pub fn keeps_edges(&self) -> bool {
        self.links.is_some()
    }

    pub fn link_count(&self) -> usize {
        self.links.as_ref().map_or(0, |links| links.count)
    }

    pub fn bytes(&self) -> usize {
        let shards: usize = self.wave.shards.iter().map(|shard| lock(shard).bytes()).sum();
        let interned = self.course.subject.machine.vm.interned_bytes();
        shards + interned + self.state_bytes() + self.links.as_ref().map_or(0, Links::bytes)
    }

    /// The part of [`Self::bytes`] that the words of its states take.
    pub fn state_bytes(&self) -> usize {
        read(&self.wave.archive).bytes()
    }

    /// `None` while states are not packed.
    pub fn width(&self) -> Option<usize> {
        read(&self.wave.archive).width()
    }

    /// The transitions and flags of a state, if it is expanded and edges are kept.
    #[inline]
    pub fn links(&self, state: Number) -> Option<(&[Link], Flags)> {
        self.links.as_ref()?.of(state)
    }

    pub(super) fn with_space<T>(&self, act: impl FnOnce(&mut dyn Space) -> T) -> T {
        act(lock(&self.wave.members[0]).space.as_deref_mut().expect("the first member always has one"))
    }

    /// Does something that may first need changes of the space.
    fn persist<T>(&mut self, mut act: impl FnMut(&mut Store) -> Flow<Result<T, Change>>) -> Flow<T> {
        loop {
            match act(self)? {
                Ok(value) => {
                    self.changes = 0;
                    return Ok(value);
                }
                Err(change) => self.change(change, None)?,
            }
        }
    }

    /// A state's words in the general space.
    pub fn unpack(&self, state: Number) -> crate::Result<Vec<u64>> {
        self.with_space(|space| space.unpack(read(&self.wave.archive).get(state)))
    }

    /// The same for the state inside the call that a link starts.
    pub fn unpack_inside(&self, link: Link) -> crate::Result<Vec<u64>> {
        let inside = self.course.edges.inside(self.course.edges.get(link.key).inside);
        state::join(&inside.header, |bytes| {
            match &inside.data {
                Some(data) => bytes.extend_from_slice(data),
                None => bytes.extend_from_slice(state::split(&self.unpack(link.target as Number)?).1),
            }
            Ok(())
        })
    }

    /// How a store that takes over from this one should pack, on a way without end.
    pub fn packing_afresh(&self) -> Packing {
        let hoards = self.course.subject.machine.vm.interned_bytes() > MOST_INTERNED_BYTES;
        if hoards { Packing::Never } else { self.course.packing_so_far() }
    }

    pub fn flags(&mut self, state: Number) -> Flow<Flags> {
        if let Some((_, flags)) = self.links(state) {
            return Ok(flags);
        }
        self.persist(|store| Ok(store.with_space(|space| space.flags(read(&store.wave.archive).get(state)))?))
    }

    /// The number of a state of the general space, which is added if it is new. States must have numbers.
    pub fn add(&mut self, general: &[u64]) -> Flow<Number> {
        let state = self.persist(|store| Ok(store.with_space(|space| space.pack(general))))?;
        let mut one = Rows::new(self.width());
        one.push(&state);
        let mut number = 0;
        self.number_each(one.batch(), |_, found| number = found)?;
        Ok(number)
    }

    /// Finds or adds each of some states, and tells its position and number.
    #[inline]
    fn number_each(&self, states: Batch<'_>, mut tell: impl FnMut(usize, Number)) -> Flow<()> {
        let (archive, shards) = (&mut *write(&self.wave.archive), &self.wave.shards);
        // Taking a lock costs as much as the look-up, so each is kept until another is needed.
        let mut held = (0, lock(&shards[0]));
        for (at, state) in states.iter().enumerate() {
            let (hash, next) = (hash(state), archive.held.end);
            let lane = lane_of(hash, shards.len());
            if lane != held.0 {
                held = (lane, lock(&shards[lane]));
            }
            let Shard::Numbered(index) = &mut *held.1 else {
                unreachable!("a store has numbers until it drops its edges")
            };
            index.table.reserve(1)?;
            let number = index.find_or_add(hash, next, |known| are_equal(archive.get(known), state));
            if number == next {
                archive.append(states.slice(at..at + 1))?;
            }
            tell(at, number);
        }
        Ok(())
    }

    /// The transitions and flags of a state, which is expanded if need be. Edges must be kept.
    #[inline]
    pub fn expand_one(&mut self, state: Number) -> Flow<(&[Link], Flags)> {
        if self.links(state).is_none() {
            self.expand_alone(state)?;
        }
        Ok(self.links(state).expect("it is expanded"))
    }

    /// A wave would cost several times as much.
    fn expand_alone(&mut self, state: Number) -> Flow<()> {
        self.persist(|Store { wave, found, .. }| {
            let (archive, member) = (read(&wave.archive), &mut *lock(&wave.members[0]));
            found.reset(archive.width());
            Ok(member
                .space
                .as_mut()
                .expect("the first member always has one")
                .expand(archive.batch(state..state + 1), found)?)
        })?;
        let (mut links, found) = (std::mem::take(&mut self.own_links), &self.found);
        self.number_each(found.states.batch(), |at, target| {
            links.push(Link { key: found.keys[at], target: target as u32 })
        })?;
        let expanded = std::iter::once((state, found.counts[0], found.flags[0]));
        self.links.as_mut().expect("edges are kept").add(&mut links, expanded);
        self.own_links = links;
        Ok(())
    }

    /// Expands some states that are not yet expanded, on all threads. Edges must be kept.
    pub fn expand_all(&mut self, states: Vec<Number>, watch: &mut Watch) -> Flow<()> {
        let (count, mut done) = (states.len(), 0);
        *write(&self.wave.list) = states;
        let mut expand_rest = || {
            while done < count {
                done += self.expand(done..count, watch)?;
                self.admit(watch)?;
                watch.check_stop()?;
            }
            Ok(())
        };
        let outcome = expand_rest();
        write(&self.wave.list).clear();
        outcome
    }

    /// Forgets all states but one, which gets the number zero. Edges must be kept.
    pub fn start_anew_from(&mut self, state: Number) -> Flow<()> {
        let mut one = Rows::new(self.width());
        one.push(read(&self.wave.archive).get(state));
        write(&self.wave.archive).clear();
        self.wave.shards.iter().for_each(|shard| lock(shard).clear());
        self.links.iter_mut().for_each(Links::clear);
        self.initial = 0;
        self.number_each(one.batch(), |_, _| {})
    }

    /// Finds the successors of the first of `parents`, and gives how many of those that is. The
    /// wave's chunks then hold them. If one has failed, its error is given.
    pub(super) fn expand(&mut self, parents: Range<usize>, watch: &mut Watch) -> Flow<usize> {
        loop {
            let (count, start) = self.expand_once(parents.clone())?;
            let mut effort = Effort { parents: count, elapsed: start.elapsed(), ..Effort::default() };
            let mut change = None;
            for chunk in self.wave.chunks() {
                let chunk = &mut *write(chunk);
                effort.successor_words += chunk.found.states.words.len();
                effort.work += chunk.time;
                match std::mem::replace(&mut chunk.outcome, Ok(Ok(()))) {
                    Ok(outcome) => change = change.max(outcome.err()),
                    // An earlier parent may end the search, so the one that fails is to be met alone.
                    Err(_) if count > 1 => effort.parents = 0,
                    Err(error) => return Err(error.into()),
                }
            }
            if change.is_none() && effort.parents > 0 {
                self.changes = 0;
                self.pace.learn(&effort, Instant::now());
                return Ok(count);
            }
            // An encoding is fitted to the states stored, so some must be before it changes again.
            self.pace.start_over();
            change.map_or(Ok(()), |change| self.change(change, Some(watch)))?;
        }
    }

    fn expand_once(&mut self, parents: Range<usize>) -> Flow<(usize, Instant)> {
        let wave = &self.wave;
        self.threads = match wave.members.len() > 1 && self.pace.shares(parents.len(), Instant::now()) {
            true => {
                let shared = wave.clone();
                let work = move |task, member, size| shared.work(task, member, size);
                self.crew.get_or_insert_with(|| Crew::start(wave.members.len(), work)).size()
            }
            false => 1,
        };
        for member in &wave.members[1..self.threads] {
            let forked = &mut lock(member).space;
            if forked.is_none() {
                *forked = Some(self.with_space(|space| space.fork())?);
            }
        }
        let (count, start) = (wave.plan(parents, self.pace.chunk_size, self.threads), Instant::now());
        self.perform(Task::Expand);
        Ok((count, start))
    }

    fn perform(&self, task: Task) {
        self.wave.open();
        let own_part = || self.wave.work(task, 0, self.threads);
        match &self.crew {
            Some(crew) if self.threads > 1 => crew.run(task, own_part),
            _ => own_part(),
        }
    }

    pub(super) fn chunks(&self) -> impl Iterator<Item = impl std::ops::Deref<Target = Chunk>> {
        self.wave.chunks().iter().map(read)
    }

    /// Stores what the last wave has found.
    pub(super) fn admit(&mut self, watch: &mut Watch) -> Flow<()> {
        self.insert(Some(watch))?;
        self.perform(Task::Collect);
        for chunk in self.wave.chunks() {
            let (chunk, archive) = (&mut *write(chunk), &mut *write(&self.wave.archive));
            chunk.first_new = archive.held.end;
            archive.append(chunk.new_states.batch())?;
        }
        if self.has_numbers() {
            self.perform(Task::Number { keeps_links: self.keeps_edges() });
        }
        let Some(links) = &mut self.links else { return Ok(()) };
        let list = read(&self.wave.list);
        for chunk in self.wave.chunks().iter().map(read) {
            let parents = chunk.parents.clone().map(|at| list.get(at).copied().unwrap_or(at));
            let states = parents.zip(&chunk.found.counts).zip(&chunk.found.flags);
            links.add(&mut lock(&chunk.links), states.map(|((state, &count), &flags)| (state, count, flags)));
        }
        Ok(())
    }

    pub(super) fn dismiss_crew(&mut self) {
        (self.crew, self.threads) = (None, 1);
        self.wave.members[1..].iter().for_each(|member| lock(member).space = None);
    }

    pub(super) fn has_numbers(&self) -> bool {
        matches!(*lock(&self.wave.shards[0]), Shard::Numbered(_))
    }

    pub(super) fn insert(&mut self, watch: Option<&mut Watch>) -> Flow<()> {
        let (mut growth, mut most) = (0, self.len());
        for (at, shard) in self.wave.shards.iter().enumerate() {
            let incoming = self.wave.incoming(at);
            (growth, most) = (growth + lock(shard).growth(incoming), most + incoming);
        }
        watch.map_or(Ok(()), |watch| watch.allow(growth))?;
        if most >= u32::MAX as usize && self.has_numbers() {
            return Err(Halt::Stopped(Stop::Memory));
        }
        self.perform(Task::Insert);
        match self.wave.out_of_memory.load(Relaxed) {
            true => Err(Halt::Stopped(Stop::Memory)),
            false => Ok(()),
        }
    }

    /// Lets go of the states before `first`, if it can do without their words.
    pub(super) fn release_before(&mut self, first: Number) {
        if !self.has_numbers() {
            write(&self.wave.archive).release_before(first);
        }
    }

    /// By key, the transitions that its waves have stored.
    pub(super) fn tally(&self) -> impl Iterator<Item = (u32, u64)> {
        let tallies = self.wave.members.iter().map(|member| lock(member).tally.clone());
        tallies.flat_map(|tally| (0..).zip(tally)).filter(|&(_, count)| count > 0)
    }
}
