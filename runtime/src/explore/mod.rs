//! Breadth-first exploration of a machine.
//!
//! There are two searches. The recording one keeps labelled steps and applies Cord's bounds exactly.
//! The fast one keeps no steps and runs on all cores; where it answers at all, it answers the same.

mod budget;
mod cgroup;
mod expander;
mod fields;
mod fused;
mod known;
mod options;
mod outcome;
mod record;
mod search;
mod snapshot;
mod variety;
mod walker;
mod watch;

pub use expander::{Batch, BatchExpander, Expander, Expansion, Recode, Rows, Steps, Stored, Successors};
pub use fused::Expanders;
pub use options::{Bounds, Cancel, Keep, Options, Progress};
pub use outcome::{Exploration, Finding, Stop, Trace, Variety, transitions};
pub use record::{Recording, record};
pub(crate) use snapshot::Identity;
pub use snapshot::Snapshot;
pub use variety::variety;
pub use walker::{Transition, Walker};

use self::fused::Fused;
use self::record::{Order, Recorder};
use self::search::{Answer, Verdict, search};
use self::watch::Watch;
use crate::Result;
use crate::graph::{ActionKind, Header};

/// Of more error states, the rest are only counted.
const MOST_TRACES: usize = 10;

/// A graph of up to this many transitions is returned even if nobody asked for it.
const SMALL_GRAPH: u64 = 200;

/// Under a bound on states or steps of up to this size, the fast search is not tried.
const TIGHT_BOUND: u64 = 10_000;

/// The states that are recorded to explain a fast search that did not end.
const EXPLAINING_STATES: u64 = 4000;

/// A machine as the explorer sees it.
pub struct Subject<'a> {
    pub header: Header,
    pub bounds: Bounds,
    pub expanders: Expanders,
    /// Makes an expander that is faster than the general one. It is asked again when that gives up.
    pub next_fast: &'a dyn Fn() -> Option<Box<dyn BatchExpander>>,
}

impl Subject<'_> {
    pub fn explore(&self, options: &Options) -> Result<Exploration> {
        let mut watch = Watch::new(&self.bounds, options);
        if options.keep == Keep::Verdict
            && self.suits_fast_search()
            && let Some(verdict) = self.search(options, &mut watch)?
        {
            let was_cut_short = verdict.stopped_by.is_some_and(|stop| !stop.is_repeatable());
            if was_cut_short || verdict.counts.transitions > SMALL_GRAPH {
                return self.label(verdict);
            }
        }
        self.record(options, &mut watch)
    }

    fn suits_fast_search(&self) -> bool {
        let is_tight = |bound: Option<u64>| bound.is_some_and(|bound| bound <= TIGHT_BOUND);
        !(self.bounds.depth_first || is_tight(self.bounds.states) || is_tight(self.bounds.steps))
    }

    fn search(&self, options: &Options, watch: &mut Watch) -> Result<Option<Verdict>> {
        let (bounds, threads) = (&self.bounds, options.thread_count());
        let mut answer = Answer::GaveUp;
        while let Answer::GaveUp = answer
            && let Some(fast) = (self.next_fast)()
        {
            answer = search(fast, bounds, self.last_level(), threads, watch)?;
        }
        if let Answer::GaveUp = answer {
            let general = Box::new(Fused::new(&self.expanders, false)?);
            answer = search(general, bounds, None, threads, watch)?;
        }
        let Answer::Verdict(verdict) = answer else {
            return Ok(None);
        };
        // With events beside calls, the order of atomic steps may meet a bound before the errors.
        let is_doubtful = verdict.error_count > 0
            && verdict.stopped_by.is_some_and(Stop::is_repeatable)
            && self.steps_per_transition().is_none()
            && bounds.states.or(bounds.steps).is_some();
        Ok((!is_doubtful).then_some(verdict))
    }

    /// `None` if the machine has both events and calls.
    fn steps_per_transition(&self) -> Option<u64> {
        let actions = &self.header.actions;
        match actions.iter().filter(|action| action.kind == ActionKind::Event).count() {
            0 => Some(2),
            events => (events == actions.len()).then_some(1),
        }
    }

    fn last_level(&self) -> Option<u64> {
        let (depth, steps) = self.bounds.path_depth.zip(self.steps_per_transition())?;
        depth.is_multiple_of(steps).then_some(depth / steps)
    }

    /// Turns the paths of a fast search into traces.
    fn label(&self, verdict: Verdict) -> Result<Exploration> {
        let mut exploration = Exploration {
            counts: verdict.counts,
            stopped_by: verdict.stopped_by.into_iter().collect(),
            error_count: verdict.error_count,
            dead_end_count: verdict.dead_end_count,
            ..Exploration::default()
        };
        if exploration.is_complete() && !exploration.has_findings() {
            return Ok(exploration);
        }
        let mut general = Fused::new(&self.expanders, true)?;
        for path in &verdict.errors {
            let (trace, state) = general.follow(path)?;
            let fault = general.expander.details(&state, false)?.fault.unwrap_or_default();
            exploration.errors.push(Finding { fault, trace });
        }
        if let Some(path) = &verdict.dead_end {
            exploration.dead_end = Some(general.follow(path)?.0);
        }
        if exploration.was_too_big() {
            let bounds =
                Bounds { states: Some(EXPLAINING_STATES.min(verdict.counts.states)), ..Bounds::default() };
            let expander = general.expander.as_mut();
            let options = Options { max_memory: Some(u64::MAX), ..Options::default() };
            let start = record(expander, Header::default(), &bounds, &options)?;
            exploration.variety = explain(expander, &start)?;
        }
        Ok(exploration)
    }

    fn record(&self, options: &Options, watch: &mut Watch) -> Result<Exploration> {
        let mut expander = (self.expanders)()?;
        let mut record = |order| {
            let header = self.header.clone();
            Recorder::new(expander.as_mut(), header, &self.bounds, options.keep, order).run(watch)
        };
        let mut recording = record(Order::Steps)?;
        let is_repeatable = recording.exploration.stopped_by.iter().all(|stop| stop.is_repeatable());
        if self.suits_fast_search() && is_repeatable && recording.exploration.has_findings() {
            // Which findings come first depends on the order, and must not depend on the search.
            let by_transitions = record(Order::Transitions)?;
            if !by_transitions.exploration.was_too_big() {
                recording = by_transitions;
            }
        }
        if recording.exploration.was_too_big() {
            recording.exploration.variety = explain(expander.as_mut(), &recording)?;
        }
        let is_small = recording.exploration.counts.transitions <= SMALL_GRAPH;
        Ok(Exploration {
            graph: (is_small || options.keep > Keep::Verdict).then_some(recording.graph),
            ..recording.exploration
        })
    }
}

fn explain(expander: &mut dyn Expander, recording: &Recording) -> Result<Vec<Variety>> {
    let contents = variety::sample(&recording.graph)
        .map(|state| Ok(expander.details(recording.states.get(state), true)?.contents))
        .collect::<Result<Vec<_>>>()?;
    Ok(variety::of_contents(&contents.iter().collect::<Vec<_>>()))
}
