//! Saved traces and recorded logs: the messages of the adapter protocol, one a line.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::failure::{Failure, Reason};
use super::judge::{Judge, Stop};
use super::protocol::{self, Message};
use super::{AdapterError, Exchange, Invocation, write_json};
use crate::graph::StepKind;
use crate::{Error, Result};

/// The member that marks the first line of a saved trace, and its value.
const HEADER: &str = "mvm_trace";
const VERSION: u64 = 1;

/// The tests in a log, in the order in which the model judges their steps.
#[derive(Clone, Debug, Default)]
pub struct Log {
    pub(super) tests: Vec<Vec<Entry>>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    line: usize,
    item: Item,
}

#[derive(Clone, Debug)]
enum Item {
    Exchange(Exchange),
    Error(AdapterError),
    Idle,
}

/// What the model makes of a log.
#[derive(Clone, Debug, PartialEq)]
pub enum Legality {
    Legal {
        /// Calls and events.
        steps: usize,
        /// Whether each test of the log ends in an accepting state.
        accepted: bool,
    },
    Illegal {
        /// The line of the first illegal step, from 1.
        line: usize,
        failure: Box<Failure>,
    },
}

/// Sorts the lines of a log into tests.
#[derive(Default)]
struct Reader {
    log: Log,
    test: Vec<Entry>,
    /// During a call: the events that are judged after its return.
    deferred: Option<Vec<Entry>>,
    /// Where the reply to `reset` would start the test anew.
    is_resetting: bool,
}

impl Log {
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Reads a log. An error names the line and the cause.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let mut reader = Reader::default();
        for (line, text) in (1..).zip(text.lines()) {
            if text.contains(HEADER)
                && let Ok(header) = serde_json::from_str::<Json>(text)
                && let Some(version) = header.get(HEADER)
            {
                if *version != VERSION {
                    return Err((line, format!("trace version {version} needs a newer mvm")));
                }
                continue;
            }
            let read = protocol::parse(text.as_bytes(), &mut |_, _| {})
                .map_err(|fault| format!("this line {fault}"))
                .and_then(|message| message.map_or(Ok(()), |it| reader.add(line, it)));
            read.map_err(|cause| (line, cause))?;
        }
        reader.end_test();
        Ok(reader.log)
    }
}

impl Reader {
    fn add(&mut self, line: usize, message: Message) -> Result<(), String> {
        let entry = |item| Entry { line, item };
        match message {
            Message::Initialize | Message::Reset => {
                self.end_test();
                self.is_resetting = true;
            }
            Message::Call(_) if self.deferred.is_some() => {
                return Err("the call before this one has no result".into());
            }
            Message::Call(call) => {
                self.test.push(entry(Item::Exchange(Exchange::Call(Arc::new(call)))));
                (self.deferred, self.is_resetting) = (Some(Vec::new()), false);
            }
            Message::Event(event) => {
                let entries = self.deferred.as_mut().unwrap_or(&mut self.test);
                entries.push(entry(Item::Exchange(Exchange::Event(event))));
            }
            Message::Idle if self.deferred.is_some() => {}
            Message::Idle => self.test.push(entry(Item::Idle)),
            Message::Response { .. } if std::mem::take(&mut self.is_resetting) => self.test.clear(),
            Message::Response { result, .. } => {
                let deferred = self.deferred.take().ok_or("this result follows no call")?;
                self.test.push(entry(match result {
                    Ok(result) => Item::Exchange(Exchange::Return(protocol::reply(result)?)),
                    Err(error) => Item::Error(error),
                }));
                self.test.extend(deferred);
            }
        }
        Ok(())
    }

    fn end_test(&mut self) {
        self.deferred = None;
        if !self.test.is_empty() {
            self.log.tests.push(std::mem::take(&mut self.test));
        }
    }
}

/// Checks one test of a log. The judge keeps the steps that are legal.
pub(super) fn check(judge: &mut Judge, test: &[Entry]) -> Result<Legality> {
    let mut line = test.first().map_or(1, |entry| entry.line);
    let mut entries = test.iter().enumerate();
    let checked = judge.begin().and_then(|()| {
        entries.try_for_each(|(position, entry)| {
            line = entry.line;
            match &entry.item {
                Item::Exchange(exchange) => judge.observe(exchange.clone()),
                Item::Error(error) => Err(error.clone().into()),
                Item::Idle => {
                    let offer = judge.offer();
                    let is_stuck = !offer.calls || position + 1 == test.len();
                    match offer.events && !offer.accepts && is_stuck {
                        true => Err(Reason::Silence.into()),
                        false => Ok(()),
                    }
                }
            }
        })
    });
    match checked {
        Ok(()) => Ok(Legality::Legal {
            steps: (judge.trace.iter())
                .filter(|(_, exchange)| !matches!(exchange, Exchange::Return(_)))
                .count(),
            accepted: judge.offer().accepts,
        }),
        Err(Stop::Failed(reason, rejected)) => {
            Ok(Legality::Illegal { line, failure: Box::new(judge.failure(reason, rejected)?) })
        }
        Err(Stop::Inconclusive(why)) => Err(Error::NoVerdict(format!("line {line}: {why}"))),
        Err(Stop::Aborted(error)) => Err(error),
    }
}

impl Failure {
    /// The test as a trace that [`Log::parse`] reads.
    pub fn trace_text(&self, machine: &str) -> String {
        let request = |method, params: &Invocation| json!({"method": method, "params": params});
        let exchanges = self.trace.iter().map(|step| &step.exchange).chain(&self.rejected);
        let messages = exchanges.map(|exchange| match exchange {
            Exchange::Call(call) => request("call", call),
            Exchange::Event(event) => request("event", event),
            Exchange::Return(reply) => json!({"result": reply}),
        });
        let is_in_call = self.trace.last().is_some_and(|it| it.label.kind == StepKind::Call);
        let ending = match &self.reason {
            Reason::Silence => Some(json!({"method": "idle"})),
            Reason::Error(message) | Reason::Hang(message) if is_in_call => {
                Some(json!({"error": {"code": -32000, "message": message}}))
            }
            _ => None,
        };
        let header = json!({HEADER: VERSION, "machine": machine});
        let lines = [header].into_iter().chain(messages).chain(ending);
        lines.map(|line| write_json(&line) + "\n").collect()
    }
}
