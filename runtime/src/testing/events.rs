//! The FIFO queue of one test's events.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value as Json;

use super::{AdapterError, Invocation};

/// More waiting events than this are a flood.
const MAX_QUEUED: usize = 100_000;

/// Where an adapter raises events, from any thread. Each test has a new queue, so what an earlier
/// test's threads still raise goes nowhere.
#[derive(Clone, Debug, Default)]
pub struct Events(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Queue {
    events: VecDeque<Invocation>,
    idle: bool,
    synchronous: bool,
    error: Option<AdapterError>,
    /// Saves the system call of a notification when nobody waits.
    awaited: bool,
}

/// What a look at the queue found.
pub(super) enum Head {
    Event(Invocation),
    /// No event will come before the next call.
    Idle,
    /// No event came in the time given.
    Empty,
}

impl Events {
    /// Raises a static event, such as `"Lift.Arrived"`.
    pub fn raise(&self, action: &str, args: impl IntoIterator<Item = Json>) {
        self.push(Invocation { action: action.to_owned(), target: None, args: args.into_iter().collect() });
    }

    /// Raises any event, also one of an object.
    pub fn push(&self, event: Invocation) {
        self.change(|queue| {
            queue.idle = false;
            if queue.events.len() < MAX_QUEUED {
                queue.events.push_back(event);
            } else if queue.error.is_none() {
                queue.error = Some(AdapterError::Broken(format!(
                    "the adapter floods: more than {MAX_QUEUED} events are waiting"
                )));
            }
        });
    }

    /// Promises that no event follows before the next call, which saves waiting for one.
    pub fn idle(&self) {
        self.change(|queue| queue.idle = true);
    }

    /// Promises that events are only ever raised inside a call, so that none is waited for.
    pub fn synchronous(&self) {
        self.change(|queue| queue.synchronous = true);
    }

    /// Ends the test with an error that occurred outside a call.
    pub fn fail(&self, error: AdapterError) {
        self.change(|queue| {
            queue.error.get_or_insert(error);
        });
    }

    /// Withdraws the promise of `idle`.
    pub(super) fn begin_call(&self) {
        self.lock().idle = false;
    }

    pub(super) fn waiting(&self) -> usize {
        self.lock().events.len()
    }

    /// Takes the head of the queue, waiting for one up to `timeout`.
    pub(super) fn take(&self, timeout: Duration) -> Result<Head, AdapterError> {
        let unsettled = |queue: &mut Queue| {
            queue.events.is_empty() && !queue.idle && !queue.synchronous && queue.error.is_none()
        };
        let mut queue = self.lock();
        if unsettled(&mut queue) && !timeout.is_zero() {
            queue.awaited = true;
            let waited = self.0.changed.wait_timeout_while(queue, timeout, unsettled);
            queue = waited.unwrap_or_else(PoisonError::into_inner).0;
            queue.awaited = false;
        }
        match (queue.events.pop_front(), &queue.error) {
            (Some(event), _) => Ok(Head::Event(event)),
            (None, Some(error)) => Err(error.clone()),
            (None, None) if queue.idle || queue.synchronous => Ok(Head::Idle),
            (None, None) => Ok(Head::Empty),
        }
    }

    fn change(&self, change: impl FnOnce(&mut Queue)) {
        let mut queue = self.lock();
        change(&mut queue);
        if queue.awaited {
            drop(queue);
            self.0.changed.notify_all();
        }
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
