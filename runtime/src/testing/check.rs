//! Judges the tests of a log, one entry at a time.

use std::iter::Peekable;

use super::Log;
use super::failure::{Failure, Reason};
use super::judge::{Judge, Stop};
use super::log::{Entries, Entry, Item};
use super::space::Space;
use crate::explore::Cancel;
use crate::{Error, Result};

/// What the model makes of a log.
#[derive(Clone, Debug, PartialEq)]
pub enum Legality {
    /// The model allows every step.
    Legal {
        /// Calls and events.
        steps: usize,
        /// Whether each test of the log ends in an accepting state.
        accepted: bool,
    },
    /// The model refuses a step.
    Illegal {
        /// The line of the first illegal step, from 1.
        line: usize,
        /// Why it does.
        failure: Box<Failure>,
    },
}

pub(super) struct Checker<'a> {
    /// Its trace has the steps that are legal.
    pub judge: Judge,
    entries: Peekable<Entries<'a>>,
    cancel: Cancel,
    has_begun: bool,
    line: usize,
}

impl<'a> Checker<'a> {
    pub fn new(space: Space, log: &'a Log, cancel: Cancel) -> Result<Self> {
        Ok(Self {
            judge: Judge::new(space),
            entries: log.entries()?.peekable(),
            cancel,
            has_begun: false,
            line: 1,
        })
    }

    pub fn has_more(&mut self) -> bool {
        self.entries.peek().is_some()
    }

    /// Judges the rest of the test at hand.
    pub fn finish(&mut self) -> Result<Legality> {
        loop {
            if let Some(legality) = self.advance()? {
                return Ok(legality);
            }
        }
    }

    /// Judges the start of a test, or its next entry. With a verdict, it moves on to the next test.
    pub fn advance(&mut self) -> Result<Option<Legality>> {
        let judged = if std::mem::replace(&mut self.has_begun, true) {
            let Some(entry) = self.next_entry()? else {
                self.has_begun = false;
                return Ok(Some(Legality::Legal {
                    steps: self.judge.trace.steps(),
                    accepted: self.judge.accepts(),
                }));
            };
            self.line = entry.line;
            self.judge_item(entry.item)
        } else {
            self.line =
                self.entries.peek().and_then(|entry| entry.as_ref().ok()).map_or(1, |entry| entry.line);
            self.judge.begin()
        };
        match judged {
            Ok(()) => Ok(None),
            Err(Stop::Failed(reason, rejected)) => {
                let failure = Box::new(self.judge.failure(reason, rejected)?);
                self.skip_test()?;
                Ok(Some(Legality::Illegal { line: self.line, failure }))
            }
            Err(Stop::Inconclusive(why)) => Err(Error::NoVerdict(format!("line {}: {why}", self.line))),
            Err(Stop::Aborted(error)) => Err(error),
        }
    }

    /// Reads past the rest of the test at hand.
    pub fn skip_test(&mut self) -> Result<()> {
        while self.next_entry()?.is_some() {}
        self.has_begun = false;
        Ok(())
    }

    fn next_entry(&mut self) -> Result<Option<Entry>> {
        if self.cancel.is_cancelled() {
            return Err(Error::NoVerdict("interrupted".into()));
        }
        Ok(self.entries.next().transpose()?.filter(|entry| !matches!(entry.item, Item::End)))
    }

    fn judge_item(&mut self, item: Item) -> Result<(), Stop> {
        self.judge.make_room(|_| {})?;
        match item {
            Item::Exchange(exchange) => self.judge.observe(exchange),
            Item::Error(error) => Err(error.into()),
            Item::Idle if !self.judge.accepts() => {
                self.judge.sample()?;
                let offer = self.judge.offer();
                let is_last = matches!(self.entries.peek(), Some(Ok(Entry { item: Item::End, .. })));
                if offer.events && (!offer.calls || is_last) { Err(Reason::Silence.into()) } else { Ok(()) }
            }
            Item::Idle | Item::End => Ok(()),
        }
    }
}
