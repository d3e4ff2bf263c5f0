//! The general expander: it finds the steps of any behavior, and labels them.

use std::ops::Range;
use std::sync::Arc;

use ahash::HashSet;
use mvm_compiler::diagnostic::Diagnostic;
use mvm_vm::Context;
use mvm_vm::open::{Fork, Term, too_many_rows};
use smallvec::SmallVec;

use super::conclude::Reached;
use super::details::Nodes;
use super::label::{LabelKey, Labels};
use super::notes::Notes;
use super::plan::Transition;
use super::shared::Shared;
use super::state::{self, Header};
use super::{Attempt, Flow, Node};
use crate::Result;
use crate::explore::{Expander, Options, Rows, Steps};
use crate::graph::{Details, Fault, Flags, Label};

/// One thread's way through a behavior.
pub(super) struct Stepper {
    machine: Arc<Shared>,
    root: Node,
    /// The state that `root` starts from.
    origin: Vec<u64>,
    options: Options,
    cx: Box<Context>,
    variables: Vec<Option<Term>>,
    labels: Labels,
    nodes: Nodes,
    /// Present while a plan is made.
    pub notes: Option<Box<Notes>>,
}

/// The steps out of one state.
#[derive(Default)]
pub(super) struct Found {
    pub steps: Vec<FoundStep>,
    pub words: Vec<u64>,
}

pub(super) struct FoundStep {
    /// The choices of operand, action and rule.
    structure: SmallVec<[u32; 8]>,
    pub key: LabelKey,
    label: Option<Arc<Label>>,
    /// In [`Found::words`].
    pub target: Range<usize>,
    /// For a plan: what it would have run.
    pub planned: Option<Box<Transition>>,
}

impl Stepper {
    /// `variables` has the values of those that are declared outside `root`.
    pub fn new(
        machine: Arc<Shared>,
        root: Node,
        origin: Vec<u64>,
        variables: Vec<Option<Term>>,
        options: Options,
    ) -> Stepper {
        let cx = Box::new(machine.vm.context());
        Stepper {
            machine,
            root,
            origin,
            options,
            cx,
            variables,
            labels: Labels::default(),
            nodes: Nodes::default(),
            notes: None,
        }
    }

    /// Makes tries from `state`.
    pub fn with_attempt<T>(
        &mut self,
        state: &[u64],
        work: impl for<'m> FnOnce(&mut Attempt<'m>, &'m Node, &mut Labels) -> Result<T>,
    ) -> Result<T> {
        let source = state::decode(state);
        let mut attempt =
            Attempt::new(&self.machine, &self.options, &mut self.cx, &mut self.variables, &source);
        attempt.notes = self.notes.take();
        let outcome = work(&mut attempt, &self.root, &mut self.labels);
        self.notes = attempt.notes.take();
        drop(attempt);
        if std::mem::take(&mut self.cx.cells.approximated) {
            let message = "some paths may be missing: a rule has too many parameter values to try them all";
            self.machine.warn(Diagnostic::warning(self.machine.definition.span, message));
        }
        outcome
    }

    /// The steps out of `state`, in order and each once; with `starting`, the ways to enter the root.
    pub fn find(&mut self, state: &[u64], starting: bool, wants_labels: bool) -> Result<Found> {
        let found = std::cell::RefCell::new(Found::default());
        self.with_attempt(state, |attempt, root, labels| {
            let labels = std::cell::RefCell::new(wants_labels.then_some(labels));
            let add = |attempt: &mut Attempt<'_>, (shown, reached): (Vec<Term>, Reached)| {
                found.borrow_mut().add(attempt, &shown, reached, labels.borrow_mut().as_deref_mut())
            };
            attempt.search(
                |attempt| {
                    let source = attempt.source;
                    let control =
                        if starting { root.enter(attempt)? } else { root.step(&source.control, attempt)? };
                    let outcome = attempt.conclude(control)?;
                    add(attempt, outcome)
                },
                |attempt, fault| {
                    let outcome = attempt.conclude_fault(fault.clone())?;
                    // A value whose own `ToString` throws cannot be shown.
                    add(attempt, outcome).or_else(|_| {
                        attempt.symbol = None;
                        let outcome = attempt.conclude_fault(fault)?;
                        add(attempt, outcome)
                    })
                },
            )
        })?;
        let mut found = found.into_inner();
        found.put_in_order();
        Ok(found)
    }

    /// Whether a state accepts, with the bounds that cut it; or what went wrong in asking.
    pub fn judge(&mut self, state: &[u64]) -> Result<Result<Flags, Fault>> {
        self.with_attempt(state, |attempt, root, _| {
            let source: &Header = attempt.source;
            if let Some(error) = &source.error {
                return Ok(Err(attempt.machine.fault(error.fault)));
            }
            let (mut accepts, mut fault) = (false, None);
            attempt.search(
                |attempt| {
                    accepts |= root.accepts(&source.control, attempt)? && attempt.passes_postconditions()?;
                    Ok(())
                },
                |_, found| {
                    fault.get_or_insert(found);
                    Ok(())
                },
            )?;
            Ok(fault.map_or(Ok(attempt.stopped | if accepts { Flags::ACCEPTING } else { Flags::NONE }), Err))
        })
    }
}

impl Found {
    fn add(
        &mut self,
        attempt: &mut Attempt<'_>,
        shown: &[Term],
        reached: Reached,
        labels: Option<&mut Labels>,
    ) -> Flow<()> {
        super::require(!attempt.cx.cells.trail.repeats())?;
        let structure: SmallVec<[u32; 8]> =
            attempt.cx.cells.trail.taken(|fork| fork == Fork::Structure).collect();
        let limit = attempt.cx.cells.goals.settings.limit;
        let oldest = self.steps.len().checked_sub(limit as usize).map(|at| &self.steps[at]);
        if attempt.symbol.is_some() && oldest.is_some_and(|oldest| oldest.structure == structure) {
            attempt.symbol = None;
            attempt.cx.cells.trail.abandon_values();
            return Err(too_many_rows(limit).into());
        }
        let key = attempt.label_key(shown)?;
        let label = labels.map(|labels| attempt.label(&key, shown, labels)).transpose()?;
        let start = self.words.len();
        attempt.encode(reached, &mut self.words);
        self.steps.push(FoundStep {
            structure,
            key,
            label,
            target: start..self.words.len(),
            planned: attempt.notes.as_mut().map(|notes| Box::new(notes.take_transition())),
        });
        Ok(())
    }

    fn put_in_order(&mut self) {
        if self.steps.len() < 2 {
            return;
        }
        self.steps.sort_by(|a, b| (&a.structure, &a.key.values).cmp(&(&b.structure, &b.key.values)));
        let mut seen = HashSet::with_capacity_and_hasher(self.steps.len(), Default::default());
        let is_new: Vec<bool> = self
            .steps
            .iter()
            .map(|step| {
                seen.insert((&step.key, &self.words[step.target.clone()]))
                    || step.planned.as_ref().is_some_and(|planned| planned.openings.is_some())
            })
            .collect();
        let mut is_new = is_new.into_iter();
        self.steps.retain(|_| is_new.next().unwrap_or(true));
    }
}

impl Expander for Stepper {
    fn initial(&mut self, states: &mut Rows) -> Result<()> {
        let found = self.find(&self.origin.clone(), true, false)?;
        let mut seen = HashSet::default();
        let targets = found.steps.iter().map(|step| &found.words[step.target.clone()]);
        targets.filter(|&target| seen.insert(target)).for_each(|target| states.push(target));
        Ok(())
    }

    fn flags(&mut self, state: &[u64]) -> Result<Flags> {
        if state::is_inside_call(state) {
            return Ok(Flags::NONE);
        }
        Ok(self.judge(state)?.unwrap_or(Flags::ERROR))
    }

    fn expand(&mut self, state: &[u64], steps: &mut Steps) -> Result<()> {
        let found = self.find(state, false, steps.wants_labels())?;
        for step in found.steps {
            let label = || Ok(step.label.expect("labels were asked for"));
            steps.push(step.key.kind, &found.words[step.target], label)?;
        }
        Ok(())
    }

    fn details(&mut self, state: &[u64], contents: bool) -> Result<Details> {
        let fault = if state::is_inside_call(state) { None } else { self.judge(state)?.err() };
        let mut nodes = std::mem::take(&mut self.nodes);
        let details =
            self.with_attempt(state, |attempt, _, _| attempt.details(fault, contents.then_some(&mut nodes)));
        self.nodes = nodes;
        details
    }

    fn fields(&mut self, state: &[u64]) -> Result<mvm_vm::Contents> {
        self.with_attempt(state, |attempt, _, _| attempt.fields())
    }

    fn stopped(&self) -> Flags {
        self.machine.stopped()
    }
}
