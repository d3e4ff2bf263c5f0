//! Runs a computation once for each sequence of choices that it can make.

use indexmap::IndexMap;
use mvm_vm::open::{Candidate, Cut, Trail, choose_rows};

use crate::graph::Fault;
use crate::semantics::{Attempt, Flow, Halt};
use crate::{Error, Result};

/// The most tries at the steps of one state.
const MOST_TRIES: u64 = 1 << 24;
/// The most paths that one parameter expansion compares.
const MOST_PATHS: usize = 1 << 16;
/// Drawing keys for each search would take as long as a short try.
const HASHER: ahash::RandomState = ahash::RandomState::with_seeds(1, 2, 3, 4);

impl<'m> Attempt<'m> {
    /// Runs `body` along every trail. Where the model is at fault, `on_fault` takes over.
    pub fn search(
        &mut self,
        mut body: impl FnMut(&mut Self) -> Flow<()>,
        mut on_fault: impl FnMut(&mut Self, Fault) -> Flow<()>,
    ) -> Result<()> {
        let mut rows = Vec::new();
        let mut waiting: IndexMap<Vec<u32>, Vec<Candidate>, _> = IndexMap::with_hasher(HASHER);
        self.cx.cells.trail.clear();
        self.cx.cells.goals.expanded_early.clear();
        for _ in 0..MOST_TRIES {
            self.restart();
            let early = self.cx.cells.goals.expanded_early.len();
            let outcome = match body(self) {
                _ if self.cx.cells.trail.repeats() => Ok(()),
                Err(Halt::Fault(fault)) => on_fault(self, *fault),
                outcome => outcome,
            };
            if std::mem::take(&mut self.cx.cells.approximated) {
                self.machine.note_guess(
                    self.rules.first().map_or(self.machine.definition.span, |(rule, _)| rule.span()),
                );
            }
            if let Err(Halt::Fatal(error)) = outcome {
                return Err(*error);
            }
            if self.cx.cells.goals.expanded_early.len() > early {
                rows.clear();
                waiting.clear();
                self.cx.cells.trail.clear();
                continue;
            }
            if let Some(candidate) = self.cx.cells.candidate.take() {
                let paths = waiting.entry(candidate.structure()).or_default();
                paths.push(candidate);
                if paths.len() > MOST_PATHS {
                    break;
                }
            }
            if self.cx.cells.trail.advance() {
                continue;
            }
            for (_, candidates) in waiting.drain(..).rev() {
                match choose_rows(&candidates) {
                    Ok(trails) => rows.extend(trails.into_iter().rev()),
                    Err(Cut::Error(message)) => self.overflow(&candidates[0], &mut body, |attempt| {
                        on_fault(attempt, Fault { message, ..Fault::default() })
                    })?,
                    Err(Cut::Infeasible | Cut::Suspended) => {}
                }
            }
            let Some(trail): Option<Trail> = rows.pop() else {
                return Ok(());
            };
            self.cx.cells.trail = trail;
        }
        Err(Error::Limit(Box::new(Fault {
            message: "one step has too many paths and parameter values to try. Narrow the domains, or call \
                      `Combination.Expand` before the code looks at the parameters"
                .into(),
            location: self.machine.sources.locate(self.origin),
            stack: Vec::new(),
        })))
    }

    /// Runs `body` along the trail as it stands.
    pub fn try_once<T>(&mut self, mut body: impl FnMut(&mut Self) -> Flow<T>) -> Flow<T> {
        loop {
            self.restart();
            let outcome = body(self);
            if !self.cx.cells.trail.repeats() {
                return outcome;
            }
            self.cx.cells.trail.advance();
        }
    }

    /// Reports, at the place of one of its paths, an expansion that has too many rows.
    fn overflow(
        &mut self,
        path: &Candidate,
        body: &mut impl FnMut(&mut Self) -> Flow<()>,
        report: impl FnOnce(&mut Self) -> Flow<()>,
    ) -> Result<()> {
        self.cx.cells.trail = path.trail();
        _ = self.try_once(body);
        (self.symbol, self.cx.cells.candidate) = (None, None);
        match report(self) {
            Err(Halt::Fatal(error)) => Err(*error),
            _ => Ok(()),
        }
    }
}
