//! Saved traces and recorded logs: the messages of the adapter protocol, one a line.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, sync_channel};

use serde_json::{Value as Json, json};

use super::failure::{Failure, Reason};
use super::protocol::{self, Message};
use super::{AdapterError, Exchange, Invocation, write_json};
use crate::graph::StepKind;
use crate::{Error, Result};

/// The member that marks the first line of a saved trace, and its value.
const HEADER: &str = "mvm_trace";
const VERSION: u64 = 1;

/// A larger file is read while it is judged.
const MOST_BYTES_AT_ONCE: u64 = 1 << 20;
/// After this many events, a `reset` is taken to have no reply.
const MOST_BEFORE_REPLY: usize = 10_000;

/// The tests in a log, in the order in which the model judges their steps.
#[derive(Clone, Debug, Default)]
pub struct Log {
    entries: Vec<Entry>,
    /// Has the entries instead.
    file: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub line: usize,
    pub item: Item,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Exchange(Exchange),
    Error(AdapterError),
    Idle,
    /// Follows the entries of each test.
    End,
}

pub(super) type Entries<'a> = Box<dyn Iterator<Item = Result<Entry>> + 'a>;

/// Sorts the lines of a log into tests.
#[derive(Default)]
struct Reader {
    line: usize,
    ready: VecDeque<Entry>,
    /// Whether the test at hand has an entry.
    is_in_test: bool,
    /// The events that are judged after a call's return, or that the reply to `reset` would drop.
    held: Vec<Entry>,
    is_in_call: bool,
    is_resetting: bool,
}

impl Log {
    /// Whether it holds no step.
    pub fn is_empty(&self) -> bool {
        self.entries().is_ok_and(|mut entries| entries.next().is_none())
    }

    /// Reads a log. An error names the line and the cause.
    pub fn parse(text: &str) -> Result<Self, (usize, String)> {
        let mut reader = Reader::default();
        text.lines().try_for_each(|line| reader.read(line))?;
        reader.end_test();
        Ok(Self { entries: reader.ready.into(), file: None })
    }

    /// The log in a file. A large one is read only while it is judged, and so takes no memory; an
    /// error in one of its lines then comes from [`check_log`](super::check_log) or
    /// [`replay`](super::replay).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let mut file = File::open(path).map_err(Error::io(path))?;
        file.by_ref().take(MOST_BYTES_AT_ONCE).read_to_end(&mut bytes).map_err(Error::io(path))?;
        let is_large = file.metadata().is_ok_and(|it| it.is_file() && it.len() > MOST_BYTES_AT_ONCE);
        let encoding = encoding_rs::Encoding::for_bom(&bytes).map_or(encoding_rs::UTF_8, |(it, _)| it);
        if is_large && encoding == encoding_rs::UTF_8 {
            return Ok(Self { entries: Vec::new(), file: Some(path.to_owned()) });
        }
        file.read_to_end(&mut bytes).map_err(Error::io(path))?;
        Self::parse(&encoding.decode(&bytes).0).map_err(|fault| located(path, fault))
    }

    pub(super) fn entries(&self) -> Result<Entries<'_>> {
        let Some(path) = &self.file else { return Ok(Box::new(self.entries.iter().cloned().map(Ok))) };
        let (file, owned) = (File::open(path).map_err(Error::io(path))?, path.clone());
        // Reading takes a good part of the time, so it has its own thread, which ends with the receiver.
        let (sender, receiver) = sync_channel(4);
        let read = move || _ = send_entries(file, &owned, &sender).map_err(|error| sender.send(Err(error)));
        std::thread::Builder::new().spawn(read).map_err(Error::io(path))?;
        Ok(Box::new(receiver.into_iter().flat_map(|batch: Result<VecDeque<Entry>>| {
            let (entries, error) = batch.map_or_else(|error| (VecDeque::new(), Some(error)), |it| (it, None));
            entries.into_iter().map(Ok).chain(error.map(Err))
        })))
    }
}

fn send_entries(file: File, path: &Path, sender: &SyncSender<Result<VecDeque<Entry>>>) -> Result<()> {
    const BATCH: usize = 512;

    let (mut file, mut reader, mut line) = (BufReader::new(file), Reader::default(), Vec::new());
    while file.read_until(b'\n', &mut line).map_err(Error::io(path))? > 0 {
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&line).0;
        reader.read(&text).map_err(|fault| located(path, fault))?;
        line.clear();
        if reader.ready.len() >= BATCH && sender.send(Ok(std::mem::take(&mut reader.ready))).is_err() {
            return Ok(());
        }
    }
    reader.end_test();
    _ = sender.send(Ok(reader.ready));
    Ok(())
}

fn located(path: &Path, (line, cause): (usize, String)) -> Error {
    Error::Usage(format!("{}:{line}: {cause}", path.display()))
}

impl Reader {
    fn read(&mut self, text: &str) -> Result<(), (usize, String)> {
        self.line += 1;
        if text.contains(HEADER)
            && let Ok(header) = serde_json::from_str::<Json>(text)
            && let Some(version) = header.get(HEADER)
        {
            return match *version == VERSION {
                true => Ok(()),
                false => Err((self.line, format!("trace version {version} needs a newer mvm"))),
            };
        }
        protocol::parse(text.as_bytes(), &mut |_, _| {})
            .map_err(|fault| format!("this line {fault}"))
            .and_then(|message| message.map_or(Ok(()), |it| self.add(it)))
            .map_err(|cause| (self.line, cause))
    }

    fn add(&mut self, message: Message) -> Result<(), String> {
        match message {
            Message::Initialize | Message::Reset => {
                self.end_test();
                self.is_resetting = true;
            }
            Message::Call(_) if self.is_in_call => {
                return Err("the call before this one has no result".into());
            }
            Message::Call(call) => {
                self.release();
                self.push(Item::Exchange(Exchange::Call(Arc::new(call))));
                self.is_in_call = true;
            }
            Message::Event(event) => self.push(Item::Exchange(Exchange::Event(event))),
            Message::Idle if self.is_in_call => {}
            Message::Idle => self.push(Item::Idle),
            Message::Response { .. } if std::mem::take(&mut self.is_resetting) => self.held.clear(),
            Message::Response { .. } if !self.is_in_call => return Err("this result follows no call".into()),
            Message::Response { result, .. } => {
                self.is_in_call = false;
                self.push(match result {
                    Ok(result) => Item::Exchange(Exchange::Return(protocol::reply(result)?)),
                    Err(error) => Item::Error(error),
                });
                self.release();
            }
        }
        Ok(())
    }

    fn push(&mut self, item: Item) {
        if self.is_resetting && self.held.len() == MOST_BEFORE_REPLY {
            self.release();
        }
        let entry = Entry { line: self.line, item };
        if self.is_in_call || self.is_resetting {
            self.held.push(entry);
        } else {
            self.ready.push_back(entry);
            self.is_in_test = true;
        }
    }

    fn release(&mut self) {
        self.is_in_test |= !self.held.is_empty();
        self.ready.extend(self.held.drain(..));
        self.is_resetting = false;
    }

    fn end_test(&mut self) {
        if std::mem::take(&mut self.is_in_call) {
            self.held.clear();
        }
        self.release();
        if std::mem::take(&mut self.is_in_test) {
            self.ready.push_back(Entry { line: self.line, item: Item::End });
        }
    }
}

impl Failure {
    /// The test as a trace that [`Log::parse`] reads. It lacks the [`earlier_steps`](Self::earlier_steps).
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
