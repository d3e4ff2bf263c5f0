//! The recording search: atomic labelled steps, on one thread, with every bound applied exactly.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use hashbrown::HashTable;

use super::watch::Watch;
use super::{
    Bounds, Expander, Exploration, Finding, Keep, MOST_TRACES, Options, Progress, Rows, Steps, Stop, Trace,
};
use crate::Result;
use crate::graph::{Counts, Flags, Graph, GraphBuilder, Header, LabelId, State, StateId, StepKind};

/// An explored graph with the words of its states.
pub struct Recording {
    /// Its `graph` is `None`.
    pub exploration: Exploration,
    pub graph: Graph,
    /// By state id.
    pub states: Rows,
}

/// Explores under `bounds`, keeping every step.
pub fn record(
    expander: &mut dyn Expander,
    header: Header,
    bounds: &Bounds,
    options: &Options,
) -> Result<Recording> {
    let mut watch = Watch::new(bounds, options);
    Recorder::new(expander, header, bounds, options.keep, Order::Steps).run(&mut watch)
}

/// What a level of the breadth-first search is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// One atomic step, as in Spec Explorer.
    Steps,
    /// One event, or one call with its return, as in the fast search.
    Transitions,
}

/// How a state was first reached.
#[derive(Clone, Copy)]
struct Origin {
    step: Option<(StateId, LabelId)>,
    depth: u32,
    is_expanded: bool,
}

/// Why a recording ends before its queue does.
enum Halt {
    Stopped(Stop),
    Failed(crate::Error),
}

impl From<crate::Error> for Halt {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) struct Recorder<'a> {
    expander: &'a mut dyn Expander,
    bounds: &'a Bounds,
    keep: Keep,
    order: Order,
    graph: GraphBuilder,
    states: Rows,
    ids: HashTable<StateId>,
    hasher: ahash::RandomState,
    origins: Vec<Origin>,
    queue: VecDeque<StateId>,
    spare_steps: Vec<Steps>,
    errors: Vec<StateId>,
    dead_ends: Vec<StateId>,
    stops: Vec<Stop>,
    /// For progress only: the graph gives the final counts.
    counts: Counts,
}

impl<'a> Recorder<'a> {
    pub fn new(
        expander: &'a mut dyn Expander,
        header: Header,
        bounds: &'a Bounds,
        keep: Keep,
        order: Order,
    ) -> Self {
        Self {
            expander,
            bounds,
            keep,
            order,
            graph: GraphBuilder::new(header),
            states: Rows::default(),
            ids: HashTable::new(),
            hasher: ahash::RandomState::new(),
            origins: Vec::new(),
            queue: VecDeque::new(),
            spare_steps: Vec::new(),
            errors: Vec::new(),
            dead_ends: Vec::new(),
            stops: Vec::new(),
            counts: Counts::default(),
        }
    }

    pub fn run(mut self, watch: &mut Watch) -> Result<Recording> {
        match self.search(watch) {
            Ok(()) => {}
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Stopped(stop)) => {
                self.note(stop);
                for (id, origin) in self.origins.iter().enumerate() {
                    if !origin.is_expanded {
                        self.graph.state_mut(id as StateId).flags |= stop.flag();
                    }
                }
            }
        }
        for stop in Stop::of_flags(self.expander.stopped(), watch.cause()) {
            self.note(stop);
        }
        Ok(self.finish())
    }

    fn search(&mut self, watch: &mut Watch) -> Result<(), Halt> {
        let mut initial = Rows::default();
        self.expander.initial(&mut initial)?;
        for state in initial.iter() {
            if self.find(state).is_none() {
                self.check_room(self.bounds.states, self.states.len(), Stop::StateBound)?;
                let id = self.add(state, None, 0)?;
                self.graph.add_initial(id);
                self.counts.states += 1;
                self.enqueue(id)?;
            }
        }
        loop {
            let next = match self.bounds.depth_first {
                true => self.queue.pop_back(),
                false => self.queue.pop_front(),
            };
            let Some(state) = next else { return Ok(()) };
            let progress = || self.progress(state);
            watch.check_at(Instant::now(), progress).map_err(Halt::Stopped)?;
            let waiting = self.queue.len();
            self.expand(state)?;
            if self.bounds.depth_first {
                // The first step's target goes on top of the stack.
                self.queue.make_contiguous()[waiting..].reverse();
            }
        }
    }

    fn expand(&mut self, source: StateId) -> Result<(), Halt> {
        let depth = self.origins[source as usize].depth;
        let mut steps = self.spare_steps.pop().unwrap_or_else(|| Steps::new(true));
        steps.clear();
        self.expander.expand(self.states.get(source as usize), &mut steps)?;
        let mut allowed = steps.len();
        if steps.is_empty() {
            let flags = &mut self.graph.state_mut(source).flags;
            if !flags.has(Flags::ACCEPTING | Flags::STOPPED) {
                *flags |= Flags::NON_ACCEPTING_END;
                self.dead_ends.push(source);
            }
        } else if self.bounds.path_depth.is_some_and(|most| u64::from(depth) >= most) {
            allowed = 0;
            self.cut(source, Stop::PathDepthBound);
        } else if let Some(most) = self.bounds.steps_per_state.filter(|&most| allowed as u64 > most) {
            allowed = most as usize;
            self.cut(source, Stop::StepsPerStateBound);
        }
        for (words, label) in steps.targets.iter().zip(&steps.labels).take(allowed) {
            self.check_room(self.bounds.steps, self.graph.step_count(), Stop::StepBound)?;
            let known = self.find(words);
            if known.is_none() {
                self.check_room(self.bounds.states, self.states.len(), Stop::StateBound)?;
            }
            let is_call = label.kind == StepKind::Call;
            self.counts.transitions += u64::from(label.kind != StepKind::Return);
            self.counts.states += u64::from(known.is_none() && !is_call);
            let label = self.graph.intern(label.clone());
            let target = match known {
                Some(target) => target,
                None => self.add(words, Some((source, label)), depth + 1)?,
            };
            self.graph.add_step(source, label, target);
            if known.is_none() {
                self.enqueue(target)?;
                if is_call && self.order == Order::Transitions {
                    self.pass_through(target)?;
                }
            }
        }
        self.origins[source as usize].is_expanded = true;
        self.spare_steps.push(steps);
        Ok(())
    }

    /// Expands the state inside a call ahead of its turn, unless the call never returns.
    fn pass_through(&mut self, state: StateId) -> Result<(), Halt> {
        if self.queue.back() != Some(&state) {
            return Ok(());
        }
        let mut returns = Steps::new(false);
        self.expander.expand(self.states.get(state as usize), &mut returns)?;
        if returns.is_empty() {
            return Ok(());
        }
        self.queue.pop_back();
        self.expand(state)
    }

    fn check_room(&self, bound: Option<u64>, used: usize, stop: Stop) -> Result<(), Halt> {
        match bound {
            Some(bound) if used as u64 >= bound => Err(Halt::Stopped(stop)),
            _ if used >= StateId::MAX as usize => Err(Halt::Stopped(Stop::Memory)),
            _ => Ok(()),
        }
    }

    fn find(&self, words: &[u64]) -> Option<StateId> {
        let is_it = |&id: &StateId| self.states.get(id as usize) == words;
        self.ids.find(self.hasher.hash_one(words), is_it).copied()
    }

    fn add(&mut self, words: &[u64], step: Option<(StateId, LabelId)>, depth: u32) -> Result<StateId> {
        let mut state = State::new(self.expander.flags(words)?);
        let is_error = state.flags.has(Flags::ERROR);
        if is_error {
            state.flags = state.flags.without(Flags::ACCEPTING) | Flags::NON_ACCEPTING_END;
        }
        let with_contents = self.keep == Keep::Contents;
        if is_error || with_contents {
            state.details = Some(Arc::new(self.expander.details(words, with_contents)?));
        }
        let id = self.graph.add_state(state);
        self.states.push(words);
        self.origins.push(Origin { step, depth, is_expanded: is_error });
        let hash = |&id: &StateId| self.hasher.hash_one(self.states.get(id as usize));
        self.ids.insert_unique(hash(&id), id, hash);
        Ok(id)
    }

    fn enqueue(&mut self, state: StateId) -> Result<(), Halt> {
        if !self.graph.state_mut(state).flags.has(Flags::ERROR) {
            self.queue.push_back(state);
            return Ok(());
        }
        self.errors.push(state);
        match self.bounds.stop_after(self.errors.len() as u64) {
            Some(stop) => Err(Halt::Stopped(stop)),
            None => Ok(()),
        }
    }

    /// Leaves one state short of steps.
    fn cut(&mut self, state: StateId, stop: Stop) {
        self.graph.state_mut(state).flags |= stop.flag();
        self.note(stop);
    }

    fn note(&mut self, stop: Stop) {
        if let Err(place) = self.stops.binary_search(&stop) {
            self.stops.insert(place, stop);
        }
    }

    fn progress(&self, state: StateId) -> Progress {
        let steps = self.graph.step_count() * size_of::<crate::graph::Step>();
        Progress {
            counts: self.counts,
            waiting: self.queue.len() as u64,
            depth: self.origins[state as usize].depth.into(),
            memory: (size_of_val(self.states.words.as_slice()) + steps) as u64,
        }
    }

    fn finish(self) -> Recording {
        let graph = self.graph.finish();
        let trace_to = |state: StateId| {
            let step_into = |state: StateId| self.origins[state as usize].step;
            let steps = std::iter::successors(step_into(state), |&(source, _)| step_into(source));
            let mut trace: Trace = steps.map(|(_, label)| graph.label(label).clone()).collect();
            trace.reverse();
            trace
        };
        let finding = |&state: &StateId| Finding {
            fault: graph.state(state).fault().cloned().unwrap_or_default(),
            trace: trace_to(state),
        };
        let exploration = Exploration {
            counts: graph.counts(),
            stopped_by: self.stops,
            error_count: self.errors.len() as u64,
            errors: self.errors.iter().take(MOST_TRACES).map(finding).collect(),
            dead_end_count: self.dead_ends.len() as u64,
            dead_end: self.dead_ends.first().copied().map(trace_to),
            ..Exploration::default()
        };
        Recording { exploration, graph, states: self.states }
    }
}
