//! Reads what an adapter process writes, and sorts it into replies, events and `idle`.

use std::io::{BufRead, BufReader, Read};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use serde_json::Value as Json;

use super::lock;
use crate::graph::wire::Spellings;
use crate::testing::protocol::{self, Message};
use crate::testing::{AdapterError, Events};

/// The longest line that an adapter may write, and the most bytes of events that may wait.
#[derive(Clone, Copy)]
pub(super) struct MessageLimit(pub(super) usize);

#[derive(Default)]
pub(super) struct Inbox {
    state: Mutex<State>,
    changed: Condvar,
    /// Those of the running test.
    pub(super) spellings: Mutex<Spellings>,
}

#[derive(Default)]
struct State {
    /// The id of the request that awaits its reply.
    request: Option<u64>,
    reply: Option<Result<Json, AdapterError>>,
    /// The queue of the running test.
    events: Option<Events>,
    /// The queue of the next test, which starts with the reply to `reset`.
    next_events: Option<Events>,
    /// An upper bound on the size of the waiting events.
    queued_bytes: usize,
    idleness: Idleness,
    /// Why the conversation is over.
    end: Option<AdapterError>,
}

/// Tells which call an `idle` speaks of. One that arrives while a call awaits its reply may have
/// been written before the adapter saw that call, and trusting it could fail a correct system.
#[derive(Default)]
struct Idleness {
    /// The adapter is known to write `idle` between calls, so one inside a call may be late.
    between_calls: bool,
    /// The previous call has had its `idle`.
    previous_settled: bool,
    settled: bool,
}

impl Idleness {
    fn begin_call(&mut self) {
        self.previous_settled = std::mem::take(&mut self.settled);
    }

    /// Whether an `idle` that arrives now speaks of the latest call.
    fn admit(&mut self, during_call: bool) -> bool {
        self.between_calls |= !during_call;
        self.settled = !during_call || (self.previous_settled && !self.between_calls);
        self.settled
    }
}

impl Inbox {
    /// Announces a request other than `call`. The test in progress ends here.
    pub(super) fn expect_reset(&self, id: u64, next_events: Option<Events>) {
        let mut state = lock(&self.state);
        state.request = Some(id);
        state.events = None;
        state.next_events = next_events;
        state.idleness.settled = true;
    }

    pub(super) fn expect_call(&self, id: u64) {
        let mut state = lock(&self.state);
        state.request = Some(id);
        state.idleness.begin_call();
        if let Some(events) = &state.events {
            events.begin_call();
        }
    }

    /// The reply to the announced request, if it comes within `timeout`.
    pub(super) fn reply(&self, timeout: Duration) -> Option<Result<Json, AdapterError>> {
        let mut state = self.wait(timeout, |state| state.reply.is_some());
        state.reply.take().or_else(|| state.end.clone().map(Err))
    }

    /// Gives an adapter that writes `idle` after `reset` the time to show that habit.
    pub(super) fn await_first_idle(&self, timeout: Duration) {
        drop(self.wait(timeout, |state| state.idleness.between_calls));
    }

    pub(super) fn has_ended(&self) -> bool {
        lock(&self.state).end.is_some()
    }

    /// Ends the conversation, unless it has ended already.
    pub(super) fn end(&self, error: AdapterError) {
        let mut state = lock(&self.state);
        if let Some(events) = &state.events {
            events.fail(error.clone());
        }
        state.end.get_or_insert(error);
        self.changed.notify_all();
    }

    /// Reads until the output ends, which is `Ok`, or breaks the protocol.
    pub(super) fn read(&self, output: impl Read, limit: MessageLimit) -> Result<(), String> {
        let mut output = BufReader::new(output);
        let mut line = Vec::new();
        loop {
            line.clear();
            let mut bounded = output.by_ref().take((limit.0 as u64).saturating_add(1));
            match bounded.read_until(b'\n', &mut line) {
                Ok(0) | Err(_) => return Ok(()),
                Ok(length) if length > limit.0 => {
                    return Err(format!(
                        "the adapter wrote a line of more than {} bytes; --max-message raises the limit",
                        limit.0
                    ));
                }
                Ok(_) => self.accept(&line, limit).map_err(|fault| {
                    let line = protocol::excerpt(&line);
                    format!("the adapter wrote a line that {fault}: {line}")
                })?,
            }
        }
    }

    fn accept(&self, line: &[u8], limit: MessageLimit) -> Result<(), String> {
        let mut spellings = lock(&self.spellings);
        let Some(message) = protocol::parse(line, &mut |json, text| spellings.note(json, text))? else {
            return Ok(());
        };
        let mut guard = lock(&self.state);
        let state = &mut *guard;
        match (message, &state.events) {
            (Message::Event(_) | Message::Idle, None) => return Ok(()),
            (Message::Event(event), Some(events)) => {
                if events.waiting() == 0 {
                    state.queued_bytes = 0;
                }
                state.queued_bytes += line.len();
                if state.queued_bytes > limit.0.saturating_mul(4) {
                    return Err("floods the event queue".into());
                }
                state.idleness.settled = false;
                events.push(event);
                return Ok(());
            }
            (Message::Idle, Some(events)) => {
                let known_habit = state.idleness.between_calls;
                if state.idleness.admit(state.request.is_some()) {
                    events.idle();
                }
                if known_habit == state.idleness.between_calls {
                    return Ok(());
                }
            }
            (Message::Response { id, result }, _) => {
                if state.request.take().is_none_or(|request| id != request) {
                    return Err("answers no open request".into());
                }
                state.reply = Some(result);
                if let Some(events) = state.next_events.take() {
                    state.events = Some(events);
                    *spellings = Spellings::default();
                }
            }
            _ => return Err("only mvm may write".into()),
        }
        drop((guard, spellings));
        self.changed.notify_all();
        Ok(())
    }

    fn wait(&self, timeout: Duration, done: impl Fn(&State) -> bool) -> std::sync::MutexGuard<'_, State> {
        let pending = |state: &mut State| state.end.is_none() && !done(state);
        let waited = self.changed.wait_timeout_while(lock(&self.state), timeout, pending);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
