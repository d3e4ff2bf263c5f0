//! The conformance engine: runs the model and the system side by side, one step at a time.
//!
//! It knows when to wait and how to end a test. Its callers only choose the calls.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::adapter::guarded;
use super::events::Head;
use super::failure::Reason;
use super::judge::{Judge, Stop};
use super::options::{INTERRUPT_INTERVAL, after};
use super::report::Verdict;
use super::route::{Lead, Reach, Router};
use super::space::{Edge, EdgeId, NodeId, Space};
use super::{Adapter, AdapterError, Events, Exchange, Options};
use crate::Error;
use crate::graph::{Action, Flags, StepKind};

/// After this many events in a row, the system counts as one that never pauses.
const CHATTER: u64 = 100;
/// The least time for which such a system may keep a test from its end.
const LEAST_BURST: Duration = Duration::from_secs(10);
/// The most steps that the way to the end of a test may take.
const MAX_WIND_DOWN: u64 = 1_000_000;
/// How many new states to search for an accepting one, and how many before failing a test for
/// want of one.
const SEARCH: usize = 2_000;
const LAST_SEARCH: usize = 100_000;

pub(super) struct Lockstep<'a> {
    pub judge: Judge,
    pub router: Router,
    pub options: &'a Options,
    /// The quiescence time-out in force.
    pub patience: Duration,
    /// The longest that an event has kept a test waiting.
    pub slowest_event: Duration,
    /// Calls and events, over all tests.
    pub steps: u64,
    /// From then on a test ends where it stands, without a verdict unless the model accepts there.
    pub cut_off: Option<Instant>,
    /// Whether a test that may end waits only briefly for the events that may still come.
    pub may_end_before_events: bool,
    /// Zero for a model without events.
    proceed_timeout: Duration,
    adapter: &'a mut dyn Adapter,
    events: Events,
    /// The events since the last call.
    chatter: u64,
    /// The states that those events have led through.
    visited: Vec<NodeId>,
    /// While events lead the model in a circle, as a heartbeat does: how long they were waited for.
    circling: Option<Duration>,
    /// While the system never pauses: how many queued events to judge before going on.
    backlog: Option<usize>,
    /// How long the system has been silent in this state.
    silence: Option<Duration>,
}

/// How a test ended that did not fail.
#[derive(PartialEq)]
pub(super) enum Ending {
    Accepted,
    /// No accepting state is within reach.
    Abandoned,
}

impl<'a> Lockstep<'a> {
    pub(super) fn new(
        space: Space,
        has_events: bool,
        adapter: &'a mut dyn Adapter,
        options: &'a Options,
    ) -> Self {
        Self {
            judge: Judge::new(space),
            router: Router::default(),
            options,
            patience: options.quiescence_timeout,
            slowest_event: Duration::ZERO,
            steps: 0,
            cut_off: None,
            may_end_before_events: false,
            proceed_timeout: if has_events { options.proceed_timeout } else { Duration::ZERO },
            adapter,
            events: Events::default(),
            chatter: 0,
            visited: Vec::new(),
            circling: None,
            backlog: None,
            silence: None,
        }
    }

    /// Runs one test: resets the system, lets `body` choose its calls, and brings it to an end.
    pub(super) fn test(
        &mut self,
        body: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<Verdict, Error> {
        let ending = (self.begin()).and_then(|()| body(self)).and_then(|()| self.wind_down());
        match ending {
            Ok(Ending::Accepted) => Ok(Verdict::Passed),
            Ok(Ending::Abandoned) => Ok(Verdict::Unfinished),
            Err(Stop::Inconclusive(why)) => Ok(Verdict::Inconclusive(why)),
            Err(Stop::Failed(reason, rejected)) => {
                let mut failure = self.judge.failure(reason, rejected)?;
                failure.log = self.adapter.log();
                Ok(Verdict::Failed(Box::new(failure)))
            }
            Err(Stop::Aborted(Error::NoVerdict(why))) => {
                Err(Error::NoVerdict(match self.adapter.log().trim_end() {
                    "" => why,
                    log => format!("{why}\nthe adapter's standard error:\n{log}"),
                }))
            }
            Err(Stop::Aborted(error)) => Err(error),
        }
    }

    fn begin(&mut self) -> Result<(), Stop> {
        self.check_cancel()?;
        self.events = Events::default();
        self.acted();
        guarded(|| self.adapter.reset(self.events.clone())).map_err(|error| match error {
            AdapterError::Broken(why) => Error::NoVerdict(why),
            other => Error::NoVerdict(format!("cannot set up the system: {other}")),
        })?;
        self.judge.begin()
    }

    /// Makes an enabled call, and judges its return.
    pub(super) fn call(&mut self, edge: EdgeId) -> Result<(), Stop> {
        self.check_cancel()?;
        let call = self.judge.call(edge)?;
        self.acted();
        self.steps += 1;
        self.events.begin_call();
        let reply = guarded(|| self.adapter.call(&call))?;
        self.judge.observe(Exchange::Return(reply))
    }

    /// Judges the next event, if one comes before a call is due. Where the model expects none, a
    /// call is due at once.
    pub(super) fn event_before_call(&mut self) -> Result<bool, Stop> {
        Ok(self.judge.offer().events && self.brief_event()?)
    }

    /// Judges the next event, if one comes within the quiescence time-out.
    pub(super) fn await_event(&mut self) -> Result<bool, Stop> {
        self.event_within(self.patience)
    }

    /// False while the system raises events that lead nowhere, or without end.
    pub(super) fn is_quiet(&self) -> bool {
        self.circling.is_none() && self.chatter < CHATTER
    }

    /// Whether events have led the model in a circle for a whole quiescence time-out, or where the
    /// test may end.
    pub(super) fn is_circling(&self) -> bool {
        (self.circling).is_some_and(|time| time > self.patience || self.judge.offer().accepts)
    }

    /// Tries to take one edge of a route. False if the system does something else, or nothing.
    pub(super) fn attempt(&mut self, edge: EdgeId) -> Result<bool, Stop> {
        let kind = self.judge.space.edges[edge].kind;
        if kind == StepKind::Return {
            return Ok(self.judge.last().contains(&edge));
        }
        // Another event may leave the model where it is, and the edge still to be had.
        while self.judge.is_enabled(edge) {
            let came = match self.judge.offer().calls || !self.is_quiet() {
                true => self.event_before_call()?,
                false => self.await_event()?,
            };
            if !came && kind == StepKind::Event {
                break;
            }
            if !came {
                self.call(edge)?;
            }
            if self.judge.last().contains(&edge) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Leads the test to an accepting state, and judges the events that are left there.
    fn wind_down(&mut self) -> Result<Ending, Stop> {
        // The events that were awaited in vain.
        let mut missing: Vec<Arc<Action>> = Vec::new();
        let (mut steps, mut deadline) = (0, after(self.patience.max(LEAST_BURST)));
        while steps < MAX_WIND_DOWN {
            steps += 1;
            if self.is_cut_off()? {
                break;
            } else if self.is_quiet() {
                deadline = after(self.patience.max(LEAST_BURST));
            } else if Instant::now() > deadline {
                break;
            }
            let offer = self.judge.offer();
            let only_events = offer.events && !offer.calls;
            if offer.accepts {
                let came = match only_events && self.is_quiet() && !self.may_end_before_events {
                    true => self.await_event()?,
                    false => self.brief_event()?,
                };
                if !came {
                    return Ok(Ending::Accepted);
                }
            } else if only_events {
                if !self.await_event()? {
                    return Err(Reason::Silence.into());
                }
            } else if !offer.calls {
                return Err(Reason::DeadEnd.into());
            } else if !self.event_before_call()? && !self.approach_acceptance(&mut missing, &mut steps)? {
                return Ok(Ending::Abandoned);
            }
        }
        match self.judge.offer().accepts {
            true => Ok(Ending::Accepted),
            false => Err(Stop::Inconclusive(
                "the system keeps the test from ever reaching an accepting state".into(),
            )),
        }
    }

    /// Follows the shortest way to an accepting state as far as the system does. False if there is
    /// none. An event that did not come is not relied on again, except where nothing else can happen.
    fn approach_acceptance(&mut self, missing: &mut Vec<Arc<Action>>, steps: &mut u64) -> Result<bool, Stop> {
        let lead = |space: &Space, _, edge: &Edge| {
            let action = edge.action.label.action.as_ref();
            let is_missing = action.is_some_and(|action| missing.contains(action));
            if is_missing && space.nodes[edge.source].has_calls {
                Lead::Avoid
            } else if space.nodes[edge.target].flags.has(Flags::ACCEPTING) {
                Lead::Goal
            } else {
                Lead::Follow
            }
        };
        let reach = Reach::new_states(if missing.is_empty() { SEARCH } else { LAST_SEARCH });
        let Some(way) = self.router.onward(&mut self.judge, reach, lead)? else {
            return match !missing.is_empty() && self.silence.is_some() {
                true => Err(Reason::Silence.into()),
                false => Ok(false),
            };
        };
        for edge in way {
            *steps += 1;
            if self.judge.space.edges[edge].kind != StepKind::Event {
                if !self.attempt(edge)? {
                    break;
                }
            } else if !self.await_event()? {
                let edges = self.judge.enabled().map(|id| &self.judge.space.edges[id]);
                let events = edges.filter(|edge| edge.kind == StepKind::Event);
                missing.extend(events.filter_map(|edge| edge.action.label.action.clone()));
                break;
            } else if !self.judge.last().contains(&edge) {
                break;
            }
        }
        Ok(true)
    }

    /// Waits the proceed time-out for an event. Events in a circle do not start it anew, and of a
    /// flood only those count that are queued already, or no call would ever be made.
    fn brief_event(&mut self) -> Result<bool, Stop> {
        let spent = self.circling.unwrap_or_default();
        let timeout = self.proceed_timeout.saturating_sub(spent);
        if self.chatter < CHATTER {
            return self.event_within(timeout);
        }
        let backlog = self.backlog.get_or_insert_with(|| self.events.waiting());
        if *backlog == 0 {
            return Ok(false);
        }
        *backlog -= 1;
        self.event_within(Duration::ZERO)
    }

    fn event_within(&mut self, timeout: Duration) -> Result<bool, Stop> {
        let mut waited = self.silence.unwrap_or_default();
        let mut head = self.events.take(Duration::ZERO)?;
        while matches!(head, Head::Empty) && waited < timeout && !self.is_cut_off()? {
            self.check_cancel()?;
            self.adapter.while_waiting();
            let start = Instant::now();
            head = self.events.take((timeout - waited).min(INTERRUPT_INTERVAL))?;
            waited += start.elapsed();
        }
        let Head::Event(event) = head else {
            self.silence = Some(waited);
            return Ok(false);
        };
        self.check_cancel()?;
        self.slowest_event = self.slowest_event.max(waited);
        self.silence = None;
        self.chatter += 1;
        self.steps += 1;
        if self.chatter < CHATTER {
            self.visited.extend(self.judge.nodes());
        }
        self.judge.observe(Exchange::Event(event))?;
        let is_circle = self.judge.nodes().all(|node| self.visited.contains(&node));
        self.circling = is_circle.then(|| self.circling.unwrap_or_default() + waited);
        Ok(true)
    }

    fn acted(&mut self) {
        (self.chatter, self.circling, self.backlog, self.silence) = (0, None, None, None);
        self.visited.clear();
    }

    fn is_cut_off(&self) -> Result<bool, Stop> {
        let is_late = self.cut_off.is_some_and(|end| Instant::now() > end);
        match is_late && !self.judge.offer().accepts {
            true => Err(Stop::Inconclusive("the grace period ended before an accepting state".into())),
            false => Ok(is_late),
        }
    }

    fn check_cancel(&self) -> Result<(), Error> {
        match self.options.cancel.is_cancelled() {
            true => Err(Error::NoVerdict("interrupted".into())),
            false => Ok(()),
        }
    }
}
