//! The general expander: it finds the steps of any behavior, and labels them.

use std::ops::Range;
use std::sync::Arc;

use ahash::HashSet;
use mvm_compiler::machine::{ActionId, Expression};
use mvm_vm::Context;
use mvm_vm::open::{Fork, Term, too_many_rows};
use smallvec::SmallVec;

use super::attempt::conclude::Reached;
use super::attempt::details::Nodes;
use super::attempt::label::{LabelKey, Labels};
use super::machine::programs;
use super::operators::derive::Explorer;
use super::operators::model_program::check_invariants;
use super::shared::Shared;
use super::state::{self, Header};
use super::{Aim, Attempt, Flow, Focus, Node};
use crate::Result;
use crate::graph::{Details, Fault, Flags, Label};

/// A behavior with the state that it starts from: a machine, or the operand of a construct.
#[derive(Clone)]
pub struct Subject {
    pub machine: Arc<Shared>,
    pub expression: Arc<Expression>,
    pub root: Node,
    /// The state before it is entered.
    pub origin: Arc<[u64]>,
    /// The values of the variables that are declared around it.
    pub variables: Vec<Option<Term>>,
    /// It explores the operands of the constructs in it.
    pub explorer: Arc<dyn Explorer>,
}

/// One thread's way through a subject. To it a state is a run of words, and two states are the
/// same if their words are.
pub struct Stepper {
    pub source: Subject,
    cx: Box<Context>,
    pub variables: Vec<Option<Term>>,
    labels: Labels,
    nodes: Nodes,
}

/// The atomic steps out of one state.
#[derive(Default)]
pub struct Steps {
    pub steps: Vec<Step>,
    words: Vec<u64>,
    /// Whether finding them took a look at the state's data.
    pub has_read_data: bool,
    /// A measure of the work that it took.
    pub tries: u64,
    /// The actions of which an [`Aim`] has left out some rows.
    pub narrowed: SmallVec<[ActionId; 2]>,
}

pub struct Step {
    /// The choices of operand, action and rule.
    structure: SmallVec<[u32; 8]>,
    pub key: LabelKey,
    /// If labels were wanted.
    pub label: Option<Arc<Label>>,
    /// The number of rows from which its own was drawn.
    pub rows: u128,
    /// In [`Steps::words`].
    target: Range<usize>,
}

impl Subject {
    /// Whether one of its model programs may break an invariant of another, which is no error yet.
    pub fn may_evade_invariants(&self) -> bool {
        programs(&self.expression).count() > 1
            && programs(&self.expression).any(|it| !it.invariants.is_empty())
    }

    pub fn stepper(&self) -> Stepper {
        let (cx, variables) = (Box::new(self.machine.vm.context()), self.variables.clone());
        Stepper { source: self.clone(), cx, variables, labels: Labels::default(), nodes: Nodes::default() }
    }
}

impl Stepper {
    pub fn subject(&self) -> &Subject {
        &self.source
    }

    /// Makes tries from `state`.
    pub fn with_attempt<T>(
        &mut self,
        state: &[u64],
        focus: &Focus,
        work: impl for<'m> FnOnce(&mut Attempt<'m>, &'m Node, &mut Labels) -> Result<T>,
    ) -> Result<T> {
        self.with_aim(state, focus, None, work)
    }

    fn with_aim<T>(
        &mut self,
        state: &[u64],
        focus: &Focus,
        aim: Option<&Aim>,
        work: impl for<'m> FnOnce(&mut Attempt<'m>, &'m Node, &mut Labels) -> Result<T>,
    ) -> Result<T> {
        let source = state::decode(state);
        let mut attempt = Attempt::new(&self.source, &mut self.cx, &mut self.variables, &source, focus);
        attempt.aim = aim;
        work(&mut attempt, &self.source.root, &mut self.labels)
    }

    /// The distinct states in which it can start.
    pub fn initial(&mut self) -> Result<Vec<Vec<u64>>> {
        let found = self.find(&self.source.origin.clone(), None, None, false)?;
        let targets: indexmap::IndexSet<_> = found.steps.iter().map(|step| found.target(step)).collect();
        Ok(targets.into_iter().map(<[u64]>::to_vec).collect())
    }

    /// The steps out of a state that is no error, always in the same order and none of them twice.
    /// A rule that throws makes a step into an error state.
    pub fn steps(&mut self, state: &[u64], focus: &Focus, wants_labels: bool) -> Result<Steps> {
        self.find(state, Some(focus), None, wants_labels)
    }

    /// Without a focus, it finds the ways to enter the root.
    pub(super) fn find(
        &mut self,
        state: &[u64],
        focus: Option<&Focus>,
        aim: Option<&Aim>,
        wants_labels: bool,
    ) -> Result<Steps> {
        let found = std::cell::RefCell::new(Steps::default());
        let (has_read_data, tries, narrowed) =
            self.with_aim(state, focus.unwrap_or(Focus::ALL), aim, |attempt, root, labels| {
                let labels = std::cell::RefCell::new(wants_labels.then_some(labels));
                let add = |attempt: &mut Attempt<'_>, (shown, reached): (Vec<Term>, Reached)| {
                    found.borrow_mut().add(attempt, &shown, reached, labels.borrow_mut().as_deref_mut())
                };
                attempt.search(
                    |attempt| {
                        let source = attempt.source;
                        let control = if focus.is_some() {
                            root.step(&source.control, attempt)?
                        } else {
                            root.enter(attempt)?
                        };
                        attempt.apply_focus()?;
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
                )?;
                Ok((
                    attempt.has_run_code || attempt.has_asked_acceptance,
                    attempt.tries,
                    std::mem::take(&mut attempt.narrowed),
                ))
            })?;
        let mut found = Steps { has_read_data, tries, narrowed, ..found.into_inner() };
        found.put_in_order();
        Ok(found)
    }

    /// Whether a state accepts or is an error, with the bounds that cut it.
    pub fn flags(&mut self, state: &[u64]) -> Result<Flags> {
        Ok(self.judge(state)?.0.unwrap_or(Flags::ERROR))
    }

    /// The same, or what went wrong in asking; and whether code of the script had a say.
    pub fn judge(&mut self, state: &[u64]) -> Result<(Result<Flags, Fault>, bool)> {
        if state::is_inside_call(state) {
            return Ok((Ok(Flags::NONE), false));
        }
        self.with_attempt(state, Focus::ALL, |attempt, root, _| {
            let source: &Header = attempt.source;
            if let Some(error) = &source.error {
                return Ok((Err(attempt.machine.fault(error.fault)), false));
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
            let flags = attempt.stopped | if accepts { Flags::ACCEPTING } else { Flags::NONE };
            Ok((fault.map_or(Ok(flags), Err), attempt.has_run_code))
        })
    }

    /// The state as a step into it leaves it: marked as an error, if an invariant of any program fails.
    pub fn with_invariants_checked(&mut self, state: &[u64]) -> Result<Vec<u64>> {
        let expression = self.source.expression.clone();
        let fault = self.with_attempt(state, Focus::ALL, |attempt, _, _| {
            let check = |attempt: &mut Attempt<'_>| {
                programs(&expression)
                    .try_for_each(|program| check_invariants(&program.invariants, attempt))?;
                Ok(attempt.fault.take())
            };
            Ok(attempt.once(check)?.unwrap_or_else(Some))
        })?;
        Ok(match fault {
            Some(fault) => state::with_broken_invariant(state, self.source.machine.fault_number(*fault)),
            None => state.to_vec(),
        })
    }

    /// The description and fault of `state`; with `contents`, also its probes and fields.
    pub fn details(&mut self, state: &[u64], contents: bool) -> Result<Details> {
        let fault = self.judge(state)?.0.err();
        let mut nodes = std::mem::take(&mut self.nodes);
        let details = self.with_attempt(state, Focus::ALL, |attempt, _, _| {
            attempt.details(fault, contents.then_some(&mut nodes))
        });
        self.nodes = nodes;
        details
    }

    /// The static fields of `state`, and the objects that they reach.
    pub fn fields(&mut self, state: &[u64]) -> Result<mvm_vm::Contents> {
        self.with_attempt(state, Focus::ALL, |attempt, _, _| attempt.fields())
    }
}

impl Steps {
    pub fn target(&self, step: &Step) -> &[u64] {
        &self.words[step.target.clone()]
    }

    fn add(
        &mut self,
        attempt: &mut Attempt<'_>,
        shown: &[Term],
        reached: Reached,
        labels: Option<&mut Labels>,
    ) -> Flow<()> {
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
        super::require(!attempt.cx.cells.trail.repeats())?;
        let start = self.words.len();
        attempt.encode(reached, &mut self.words);
        self.steps.push(Step { structure, key, label, rows: attempt.rows, target: start..self.words.len() });
        Ok(())
    }

    fn put_in_order(&mut self) {
        if self.steps.len() < 2 {
            return;
        }
        self.steps.sort_by(|a, b| (&a.structure, &a.key.values).cmp(&(&b.structure, &b.key.values)));
        let mut seen = HashSet::with_capacity_and_hasher(self.steps.len(), Default::default());
        let is_new: Vec<bool> =
            self.steps.iter().map(|step| seen.insert((&step.key, self.target(step)))).collect();
        let mut is_new = is_new.into_iter();
        self.steps.retain(|_| is_new.next().unwrap_or(true));
    }
}
