//! An adapter in another process, reached through the adapter protocol.

mod child;
mod group;
mod inbox;

use std::process::Command;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use self::child::Child;
#[cfg(feature = "cli")]
pub(crate) use self::child::exit_with_adapters;
use self::inbox::{Inbox, MessageLimit};
use super::options::{INTERRUPT_INTERVAL, after};
use super::{Adapter, AdapterError, Events, Invocation, Options, Reply, protocol};
use crate::api::Machine;

/// The least time that an adapter has to start, since its command may have to build it first.
const START_TIMEOUT: Duration = Duration::from_secs(30);
/// How long the first `reset` is watched for an `idle` after its reply.
const FIRST_IDLE_TIMEOUT: Duration = Duration::from_millis(100);

/// For so long a reply is polled for: waking a thread takes longer than a quick adapter does.
const EAGER_WAIT: Duration = Duration::from_micros(200);

/// Starts an adapter process when it is first needed, and again after it has died. Dropping this
/// ends the process and all that it started.
pub struct Process {
    command: Command,
    greeting: String,
    has_events: bool,
    options: Options,
    connection: Option<Connection>,
}

struct Connection {
    child: Child,
    inbox: Arc<Inbox>,
    last_id: u64,
}

impl Process {
    /// An adapter that runs `command` and speaks the protocol with it.
    pub fn new(command: Command, machine: &Machine, options: &Options) -> Self {
        let header = machine.compiled().header();
        let greeting = json!({"protocol": protocol::VERSION, "actions": protocol::describe(&header.actions)});
        Self {
            command,
            greeting: greeting.to_string(),
            has_events: header.has_events(),
            options: options.clone(),
            connection: None,
        }
    }

    fn start(&mut self) -> Result<(), AdapterError> {
        self.connection = None;
        let (child, output) = Child::spawn(&mut self.command).map_err(|error| {
            let program = self.command.get_program().display();
            AdapterError::Broken(format!("cannot start the adapter `{program}`: {error}"))
        })?;
        let inbox = Arc::new(Inbox::default());
        let (reader, obituary) = (Arc::clone(&inbox), child.obituary());
        let limit = MessageLimit(self.options.max_message);
        std::thread::spawn(move || {
            reader.end(match reader.read(output, limit) {
                Ok(()) => AdapterError::Failed(obituary()),
                Err(violation) => AdapterError::Broken(violation),
            });
        });
        inbox.expect_reset(1, None);
        let connection = self.connection.insert(Connection { child, inbox, last_id: 0 });
        let timeout = self.options.reply_limit().max(START_TIMEOUT);
        let answer = connection.request("initialize", &self.greeting, timeout, &self.options)?;
        if answer["protocol"] != protocol::VERSION {
            return Err(AdapterError::Broken(format!(
                "the adapter must answer `initialize` with {{\"protocol\": {}}}, not {}",
                protocol::VERSION,
                protocol::excerpt(answer.to_string().as_bytes())
            )));
        }
        Ok(())
    }

    fn connection(&mut self) -> Result<(&mut Connection, &Options), AdapterError> {
        match &mut self.connection {
            Some(connection) => Ok((connection, &self.options)),
            None => Err(AdapterError::Broken("the adapter was not reset".into())),
        }
    }
}

impl Adapter for Process {
    fn reset(&mut self, events: Events) -> Result<(), AdapterError> {
        let running = self.connection.as_ref();
        let fresh = running.is_none_or(|connection| connection.inbox.has_ended());
        if fresh {
            self.start()?;
        }
        let has_events = self.has_events;
        let (connection, options) = self.connection()?;
        if !fresh {
            connection.child.clear_log();
        }
        let id = connection.last_id + 1;
        connection.inbox.expect_reset(id, Some(events));
        connection.request("reset", "{}", options.reply_limit(), options)?;
        if fresh && has_events {
            connection.inbox.await_first_idle(FIRST_IDLE_TIMEOUT);
        }
        Ok(())
    }

    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError> {
        let (connection, options) = self.connection()?;
        connection.inbox.expect_call(connection.last_id + 1);
        let params = protocol::call_params(call, &lock(&connection.inbox.spellings));
        let result = connection.request("call", &params, options.reply_limit(), options)?;
        protocol::reply(result).map_err(AdapterError::Broken)
    }

    fn log(&mut self) -> String {
        let connection = self.connection.as_ref();
        connection.map_or_else(String::new, |connection| connection.child.log())
    }
}

impl Connection {
    fn request(
        &mut self,
        method: &str,
        params: &str,
        timeout: Duration,
        options: &Options,
    ) -> Result<Json, AdapterError> {
        self.last_id += 1;
        let line = protocol::request(self.last_id, method, params);
        let deadline = after(timeout);
        // A process that cannot be written to has ended or hangs, and the wait below tells which.
        let _ = self.child.write(line.as_bytes(), deadline);
        let eager_until = after(EAGER_WAIT);
        let error = loop {
            if options.cancel.is_cancelled() {
                break AdapterError::Broken("interrupted".into());
            }
            let left = deadline.saturating_duration_since(Instant::now());
            if left.is_zero() {
                break AdapterError::Unresponsive(format!(
                    "the adapter did not answer `{method}` within {timeout:?}; \
                     it must flush each line, and --reply-timeout gives it longer"
                ));
            }
            let is_eager = Instant::now() < eager_until;
            if let Some(reply) =
                self.inbox.reply(if is_eager { Duration::ZERO } else { left.min(INTERRUPT_INTERVAL) })
            {
                return reply;
            }
            std::thread::yield_now();
        };
        self.inbox.end(error.clone());
        self.child.kill();
        Err(error)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
