//! Makes the calls of a log's test again, while it reads them.

use std::collections::VecDeque;

use super::check::{Checker, Legality};
use super::lockstep::Lockstep;
use super::script::{Line, Player, Scribe};
use super::{Coverage, Reason, Verdict};
use crate::Result;

/// So many calls are checked before the first is made.
const AHEAD: usize = 1_000;

/// The calls of one test, up to its first illegal step.
struct Calls<'c, 'a> {
    checker: &'c mut Checker<'a>,
    scribe: Scribe,
    ahead: VecDeque<Line>,
    steps_read: usize,
    legality: Option<Legality>,
}

/// Runs the checker's next test against the system. `coverage` gets that of the steps which the
/// run has to forget.
pub(super) fn run(run: &mut Lockstep, checker: &mut Checker, coverage: &mut Coverage) -> Result<Verdict> {
    let (scribe, ahead) = Default::default();
    let mut calls = Calls { checker, scribe, ahead, steps_read: 0, legality: None };
    calls.read_ahead()?;
    if let Some(verdict) = calls.illegal_call() {
        return Ok(verdict);
    }
    let mut player = Player::default();
    let verdict = run.test(|run| {
        while let Some(line) = calls.ahead.pop_front() {
            player.play(run, &line)?;
            player.learn(run);
            run.judge.make_room(|space| coverage.keep_larger(Coverage::of(space)))?;
            calls.read_ahead()?;
        }
        Ok(())
    })?;
    if calls.legality.is_none() {
        calls.legality = Some(calls.checker.finish()?);
    }
    Ok(calls.illegal_call().unwrap_or(match verdict {
        Verdict::Passed | Verdict::Unfinished if player.skipped > 0 => Verdict::Inconclusive(format!(
            "the system took another legal branch, which left {} of the calls disabled",
            player.skipped
        )),
        Verdict::Unfinished => Verdict::Passed,
        other => other,
    }))
}

impl Calls<'_, '_> {
    fn read_ahead(&mut self) -> Result<()> {
        while self.legality.is_none() && self.ahead.len() < AHEAD {
            self.legality = self.checker.advance()?;
            let trace = &self.checker.judge.trace;
            self.ahead.extend(trace.since(self.steps_read).filter_map(|it| self.scribe.add(&it.label)));
            self.steps_read = trace.len();
        }
        if self.legality.is_some() {
            self.ahead.extend(self.scribe.finish());
        }
        Ok(())
    }

    /// Such a log is at fault itself, whatever the system does.
    fn illegal_call(&self) -> Option<Verdict> {
        match &self.legality {
            Some(Legality::Illegal { failure, .. }) if failure.reason == Reason::IllegalCall => {
                Some(Verdict::Failed(failure.clone()))
            }
            _ => None,
        }
    }
}
