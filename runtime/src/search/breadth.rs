//! The breadth-first search: it takes a store through all states, level by level.
//!
//! A level is one transition, so a trace is a shortest one, and of several the first.

use std::sync::Arc;
use std::time::Instant;

use super::ancestry::Ancestry;
use super::causes::Causes;
use super::outcome::rule_steps;
use super::{Bounds, Exploration, Flow, Halt, Number, Progress, Stop, Store, Trace, Watch};
use crate::graph::{ActionKind, Counts, Flags};
use crate::semantics::Stepper;
use crate::space::{Course, EdgeCache, EdgeKey};

/// A graph of up to this many transitions is returned even if nobody asked for it.
pub const SMALL_GRAPH: u64 = 200;

/// The store in which a trace is followed forgets its states when it has this many links.
const MOST_TRACE_LINKS: usize = 1 << 16;

/// None if a bound on states, steps or depth may apply, which only a pass can tell. Unless the store
/// `must_keep_edges`, it stops keeping them once the graph is not small.
pub fn search(
    store: &mut Store,
    bounds: &Bounds,
    must_keep_edges: bool,
    watch: &mut Watch,
) -> Flow<Option<Exploration>> {
    let counts = Counts { states: store.initial as u64, transitions: 0 };
    let mut search = Search {
        stepper: store.course.subject.stepper(),
        last_level: last_level(store, bounds),
        is_cut: false,
        store,
        bounds,
        must_keep_edges,
        counts,
        depth: 0,
        next: 0,
        level_start: 0,
        ancestry: Ancestry::default(),
        causes: Causes::default(),
        last_error: 0,
        dead_ends: 0,
        last_dead_ends: Vec::new(),
        first_dead_end: None,
    };
    match search.run(watch) {
        Ok(true) => search.sum_up(None, watch).map(Some),
        Ok(false) => Ok(None),
        Err(Halt::Stopped(stop)) => search.sum_up(Some(stop), watch).map(Some),
        Err(halt) => Err(halt),
    }
}

/// The level at which `PathDepthBound` ends, if all transitions have the same number of steps.
fn last_level(store: &Store, bounds: &Bounds) -> Option<u64> {
    let actions = &store.course.subject.machine.actions;
    let steps = match actions.iter().filter(|action| action.kind == ActionKind::Event).count() {
        0 => 2,
        events => (events == actions.len()).then_some(1)?,
    };
    bounds.path_depth.filter(|depth| depth.is_multiple_of(steps)).map(|depth| depth / steps)
}

struct Search<'a> {
    store: &'a mut Store,
    stepper: Stepper,
    bounds: &'a Bounds,
    must_keep_edges: bool,
    last_level: Option<u64>,
    /// Whether a state of the last level has a transition.
    is_cut: bool,
    counts: Counts,
    depth: u64,
    /// The next state to expand.
    next: Number,
    level_start: Number,
    ancestry: Ancestry,
    causes: Causes<Number>,
    last_error: Number,
    dead_ends: u64,
    /// Those of the last two levels, and the first of all with its words.
    last_dead_ends: Vec<Number>,
    first_dead_end: Option<(Number, Vec<u64>)>,
}

impl Search<'_> {
    /// False if a bound may apply.
    fn run(&mut self, watch: &mut Watch) -> Flow<bool> {
        loop {
            let level = self.next..self.store.len();
            self.level_start = level.start;
            if level.is_empty() {
                // The findings in a cut graph come in the order of atomic steps.
                let has_findings = self.causes.errors + self.dead_ends > 0;
                return if self.is_cut && !has_findings {
                    Err(Stop::PathDepthBound.into())
                } else {
                    Ok(!self.is_cut)
                };
            }
            while self.next < level.end {
                if !self.advance(level.end, watch)? {
                    return Ok(false);
                }
                watch.check_at(Instant::now(), || self.progress())?;
            }
            // A stop at an error goes back to its parent.
            self.store.release_before(level.start);
            self.last_dead_ends.retain(|&state| state >= level.start);
            self.depth += 1;
        }
    }

    fn progress(&self) -> Progress {
        let memory = (self.store.bytes() + self.ancestry.bytes()) as u64;
        Progress {
            counts: self.counts,
            waiting: self.counts.states - self.next as u64,
            depth: self.depth,
            memory,
        }
    }

    /// Runs one wave. False if a bound may apply.
    fn advance(&mut self, level_end: Number, watch: &mut Watch) -> Flow<bool> {
        let parents = self.store.expand(self.next..level_end, watch)?;
        let (mut transitions, mut most, mut ends) = (0, 0, Vec::new());
        for chunk in self.store.chunks() {
            let (counts, flags) = (&chunk.found.counts, &chunk.found.flags);
            transitions += chunk.found.keys.len() as u64;
            let (least, greatest) = counts.iter().fold((1, 0), |(a, b), &count| (count.min(a), count.max(b)));
            most = greatest.max(most);
            if least == 0 {
                let all = chunk.parents.clone().zip(counts).zip(flags);
                let all = all.filter(|&((_, &count), &flags)| count == 0 && flags != Flags::ACCEPTING);
                ends.extend(all.map(|((state, _), &flags)| (state, flags)));
            }
        }
        if self.bounds.steps_per_state.is_some_and(|bound| u64::from(most) > bound) {
            return Ok(false);
        }
        ends.into_iter().try_for_each(|(state, flags)| self.note_end(state, flags))?;
        if self.last_level == Some(self.depth) {
            self.is_cut |= transitions > 0;
        } else {
            self.store.admit(watch)?;
            for chunk in self.store.chunks() {
                self.ancestry.add(chunk.parents.start, chunk.first_new, &chunk.found.counts, &chunk.is_new);
            }
            self.counts = Counts {
                states: self.store.len() as u64,
                transitions: self.counts.transitions + transitions,
            };
        }
        self.next += parents;
        if !self.must_keep_edges && self.store.keeps_edges() && self.counts.transitions > SMALL_GRAPH {
            self.store.drop_edges();
        }
        Ok(!self.may_reach_a_bound())
    }

    /// Hears of a state without transitions.
    fn note_end(&mut self, state: Number, flags: Flags) -> Flow<()> {
        if flags.has(Flags::ERROR) {
            let fault =
                || Ok::<_, Halt>(self.stepper.judge(&self.store.unpack(state)?)?.0.err().unwrap_or_default());
            self.causes.add(state, fault)?;
            self.last_error = state;
            return self.bounds.stop_after(self.causes.errors).map_or(Ok(()), |stop| Err(stop.into()));
        }
        if !flags.has(Flags::ACCEPTING | Flags::STOPPED) {
            self.dead_ends += 1;
            self.last_dead_ends.push(state);
            if self.first_dead_end.is_none() {
                self.first_dead_end = Some((state, self.store.unpack(state)?));
            }
        }
        Ok(())
    }

    /// Bounds count atomic steps. At worst, each transition is two, with a state of its own between.
    fn may_reach_a_bound(&self) -> bool {
        let Counts { states, transitions } = self.counts;
        let exceeds = |bound: Option<u64>, worst: u64| bound.is_some_and(|bound| worst > bound);
        exceeds(self.bounds.states, states + transitions)
            || exceeds(self.bounds.steps, 2 * transitions)
            || (self.last_level.is_none() && exceeds(self.bounds.path_depth, 2 * self.depth + 2))
    }

    fn sum_up(mut self, stop: Option<Stop>, watch: &mut Watch) -> Flow<Exploration> {
        let (course, mut edges) = (self.store.course.clone(), EdgeCache::default());
        let mut steps = vec![0; course.subject.machine.rules.len()];
        let mut count = |key, times: i64| {
            edges.get(&course.edges, key).rules.iter().for_each(|&rule| steps[rule] += times)
        };
        self.store.tally().for_each(|(key, times)| count(key, times as i64));
        if matches!(stop, Some(Stop::StopAtError | Stop::ErrorBound)) {
            self.go_back_to_last_error(&mut count, watch)?;
        }
        let errors = std::mem::take(&mut self.causes);
        let dead_end = self.first_dead_end.take().filter(|_| self.dead_ends > 0);
        let mut trace_to = |state| self.trace_to(state);
        Ok(Exploration {
            errors: errors.findings(&mut trace_to)?,
            dead_end: dead_end.as_ref().map(|&(state, _)| trace_to(state)).transpose()?,
            refusals: dead_end.map_or(Ok(Vec::new()), |(_, words)| self.stepper.refusals(&words))?,
            counts: self.counts,
            stopped_by: stop.into_iter().collect(),
            error_count: errors.errors,
            dead_end_count: self.dead_ends,
            rules: rule_steps(&course.subject.machine, steps.into_iter().map(|steps| steps as u64)),
            ..Exploration::default()
        })
    }

    /// A search ends as it discovers its last error, which is before that state's turn. So this
    /// takes back what has been counted since.
    fn go_back_to_last_error(&mut self, count: &mut impl FnMut(EdgeKey, i64), watch: &mut Watch) -> Flow<()> {
        let (parent, kept) =
            self.ancestry.parent(self.last_error).map_or((0, 0), |(parent, ordinal)| (parent, ordinal + 1));
        self.counts.states = self.last_error as u64 + 1;
        self.dead_ends -= self.last_dead_ends.iter().filter(|&&state| state >= parent).count() as u64;
        // The last level is never counted.
        let end = if self.last_level == Some(self.depth) { self.level_start } else { self.next };
        let (mut next, mut kept) = (parent, kept as usize);
        while next < end {
            next += self.store.expand(next..end, watch)?;
            for chunk in self.store.chunks() {
                let keys = &chunk.found.keys[std::mem::take(&mut kept)..];
                self.counts.transitions -= keys.len() as u64;
                keys.iter().for_each(|&key| count(key, -1));
            }
        }
        Ok(())
    }

    fn trace_to(&mut self, mut state: Number) -> Flow<Trace> {
        let mut ordinals = Vec::new();
        while let Some((parent, ordinal)) = self.ancestry.parent(state) {
            ordinals.push(ordinal as usize);
            state = parent;
        }
        ordinals.reverse();
        if self.store.keeps_edges() {
            return follow(self.store, state, &ordinals, usize::MAX);
        }
        let course = Course::new(self.store.course.subject.clone(), self.store.course.packing_so_far(), true);
        follow(&mut Store::new(course, 1, true)?, state, &ordinals, MOST_TRACE_LINKS)
    }
}

/// The labels along a way from an initial state, given by the positions of its transitions.
fn follow(store: &mut Store, mut state: Number, ordinals: &[usize], most_links: usize) -> Flow<Trace> {
    let strayed = "the model took other steps when it was run again; a host function that it calls may \
                   depend on more than its arguments";
    let (mut trace, mut edges, table) = (Trace::new(), EdgeCache::default(), Arc::clone(&store.course.edges));
    for &ordinal in ordinals {
        if store.link_count() > most_links {
            store.start_anew_from(std::mem::take(&mut state))?;
        }
        let link = *store
            .expand_one(state)?
            .0
            .get(ordinal)
            .ok_or_else(|| crate::Error::NoVerdict(strayed.into()))?;
        let transition = edges.get(&table, link.key).transition.iter();
        trace.extend(transition.flat_map(|it| std::iter::once(&it.label).chain(&it.answer)).cloned());
        state = link.target as Number;
    }
    Ok(trace)
}
