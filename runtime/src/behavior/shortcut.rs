//! Takes single steps of a machine's plan on the general expander's states, without behaviors.
//!
//! It makes no labels. It remembers the general expander's, by the move and by what its rules gave
//! back. A step that it has no label for, or that ends in an error, is left to that expander.

use std::sync::Arc;

use ahash::HashMap;
use mvm_compiler::machine::Passing;
use mvm_vm::open::Capture;
use mvm_vm::{Context, FuncId, Stop, TypeId, Value, Words, packed};

use super::direct::all_hold;
use super::machine::programs;
use super::plan::{Acceptance, Plan};
use super::{CompiledMachine, caller, state};
use crate::explore::{Rows, Transition};

/// A shortcut forgets its labels when it has this many.
const MOST_LABELS: usize = 1 << 14;

/// A machine's plan, ready to run. All its walkers share it.
pub(crate) struct Moves {
    plan: Plan,
    /// The control states in the order of their headers, of which none starts another.
    by_header: Vec<usize>,
    /// For each control state, where its moves start; and then their number.
    starts: Vec<usize>,
    all: Vec<Move>,
}

struct Move {
    calls: Vec<Call>,
    target: usize,
}

struct Call {
    lowered: packed::Call,
    /// Of its `out` and `ref` parameters.
    variable_types: Vec<TypeId>,
    result: Option<TypeId>,
}

/// What a move's label depends on.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Outcome {
    outputs: Vec<Value>,
    captures: Vec<Capture>,
}

/// The labels that one move has had.
#[derive(Default)]
struct Labels {
    /// With no outputs and no requirements.
    plain: Option<Transition>,
    others: HashMap<Outcome, Transition>,
}

/// Only the general expander can tell.
pub(crate) struct Doubt;

pub(crate) struct Shortcut {
    moves: Arc<Moves>,
    runner: Runner,
    /// By move.
    labels: Vec<Labels>,
    label_count: usize,
}

struct Runner {
    cx: Box<Context>,
    /// Of the last move that was made.
    outcome: Outcome,
    bytes: Vec<u8>,
}

impl Moves {
    /// None if the machine has no plan.
    pub fn of(machine: &CompiledMachine) -> Option<Moves> {
        let (plan, mut cx) = (machine.plan().ok()??, machine.vm().context());
        let variables = &machine.shared.definition.variables;
        let results: HashMap<FuncId, TypeId> = programs(&machine.body)
            .flat_map(|program| &program.rules)
            .filter_map(|rule| Some((rule.function, variables[rule.result?].ty)))
            .collect();
        let mut prepare = |call: &super::plan::Call| {
            let by_reference = call.arguments.iter().filter(|argument| argument.passing != Passing::Value);
            Some(Call {
                lowered: call.lowered(&mut cx)?,
                variable_types: by_reference.map(|argument| argument.ty).collect(),
                result: results.get(&call.function).copied(),
            })
        };
        let (mut starts, mut all) = (vec![0], Vec::new());
        for control in &plan.controls {
            for transition in &control.transitions {
                let calls = transition.calls.iter().map(&mut prepare).collect::<Option<_>>()?;
                all.push(Move { calls, target: transition.target });
            }
            starts.push(all.len());
        }
        let mut by_header: Vec<usize> = (0..plan.controls.len()).collect();
        by_header.sort_by_key(|&control| &plan.controls[control].header);
        Some(Moves { plan, by_header, starts, all })
    }

    /// A state's control state and data.
    #[inline]
    fn split<'a>(&self, state: &'a [u64]) -> Result<(usize, &'a [u8]), Doubt> {
        let bytes = state::unpadded(bytemuck::cast_slice(state));
        let header = |control: usize| &self.plan.controls[control].header[..];
        let control = self.by_header[self.by_header[1..].partition_point(|&next| header(next) <= bytes)];
        Ok((control, bytes.strip_prefix(header(control)).ok_or(Doubt)?))
    }
}

impl From<Stop> for Doubt {
    fn from(_: Stop) -> Doubt {
        Doubt
    }
}

impl Labels {
    #[inline]
    fn get(&self, outcome: &Outcome) -> Result<&Transition, Doubt> {
        if *outcome == Outcome::default() { self.plain.as_ref() } else { self.others.get(outcome) }
            .ok_or(Doubt)
    }

    /// They all have the same action and arguments.
    fn any(&self) -> Option<&Transition> {
        self.plain.as_ref().or_else(|| self.others.values().next())
    }
}

impl Shortcut {
    pub fn new(moves: Arc<Moves>, machine: &CompiledMachine) -> Shortcut {
        let runner =
            Runner { cx: Box::new(machine.vm().context()), outcome: Outcome::default(), bytes: Vec::new() };
        let labels = moves.all.iter().map(|_| Labels::default()).collect();
        Shortcut { moves, runner, labels, label_count: 0 }
    }

    /// Of the enabled transitions whose call is `wanted`, takes the one after the first `skipped`,
    /// and puts its target in `state`. Only the moves that it must ask run.
    #[inline]
    pub fn take(
        &mut self,
        state: &mut Vec<u64>,
        wanted: impl Fn(&Transition) -> bool,
        mut skipped: usize,
    ) -> Result<Option<Taken>, Doubt> {
        for position in self.runner.enter(&self.moves, state)? {
            let labels = &self.labels[position];
            if labels.any().is_none_or(&wanted) && self.runner.make(&self.moves, position)? {
                labels.get(&self.runner.outcome)?;
                if skipped == 0 {
                    self.runner.encode(&self.moves, position)?;
                    state.clear();
                    state::pad(&mut self.runner.bytes, state);
                    return Ok(Some(Taken(position)));
                }
                skipped -= 1;
            }
        }
        Ok(None)
    }

    #[inline]
    pub fn transition(&self, Taken(position): Taken) -> &Transition {
        self.labels[position].get(&self.runner.outcome).ok().expect("it was found when it was taken")
    }

    /// Appends all transitions out of `state`, and their targets.
    pub fn expand(
        &mut self,
        state: &[u64],
        transitions: &mut Vec<Transition>,
        targets: &mut Rows,
    ) -> Result<(), Doubt> {
        self.runner.expand(&self.moves, state, targets, |position, outcome| {
            transitions.push(self.labels[position].get(outcome)?.clone());
            Ok(())
        })
    }

    /// Takes over the labels that the general expander has found for `state`.
    pub fn learn(&mut self, state: &[u64], transitions: &[Transition], targets: &Rows) {
        let (mut made, mut own_targets) = (Vec::new(), Rows::default());
        let expanded = self.runner.expand(&self.moves, state, &mut own_targets, |position, outcome| {
            made.push((position, outcome.clone()));
            Ok(())
        });
        if expanded.is_err() || !own_targets.iter().eq(targets.iter()) {
            return;
        }
        if self.label_count > MOST_LABELS {
            self.labels.iter_mut().for_each(|labels| labels.others = HashMap::default());
            self.label_count = 0;
        }
        for ((position, outcome), transition) in made.into_iter().zip(transitions.iter().cloned()) {
            let labels = &mut self.labels[position];
            match outcome == Outcome::default() {
                true => labels.plain = Some(transition),
                false => self.label_count += usize::from(labels.others.insert(outcome, transition).is_none()),
            }
        }
    }
}

/// The move that [`Shortcut::take`] has just made.
pub(crate) struct Taken(usize);

impl Runner {
    /// Makes `state` the checkpoint, and gives the positions of its moves.
    #[inline]
    fn enter(&mut self, moves: &Moves, state: &[u64]) -> Result<std::ops::Range<usize>, Doubt> {
        let (control, data) = moves.split(state)?;
        self.cx.restore(data)?;
        if moves.plan.controls[control].accepts == Acceptance::ByModel {
            // If one throws, this is an error state.
            all_hold(&mut self.cx, &moves.plan.accepting_conditions)?;
        }
        Ok(moves.starts[control]..moves.starts[control + 1])
    }

    /// Makes a move from the checkpoint. False if it is disabled.
    #[inline]
    fn make(&mut self, moves: &Moves, position: usize) -> Result<bool, Doubt> {
        self.cx.revert()?;
        self.cx.cells.reset(&[]);
        self.outcome.outputs.clear();
        let calls = &moves.all[position].calls;
        match calls.iter().try_for_each(|call| self.call(call)) {
            Err(Stop::Disabled) => return Ok(false),
            outcome => outcome?,
        }
        if !calls.is_empty() && !all_hold(&mut self.cx, &moves.plan.filters)? {
            return Ok(false);
        }
        all_hold(&mut self.cx, &moves.plan.invariants)?.then_some(()).ok_or(Doubt)?;
        self.cx.cells.captures().clone_into(&mut self.outcome.captures);
        Ok(true)
    }

    #[inline]
    fn call(&mut self, call: &Call) -> Result<(), Stop> {
        let (cx, mut words, mut variables) = (&mut *self.cx, Words::new(), Vec::new());
        for argument in &call.lowered.args {
            words.push(match argument {
                packed::Argument::Word(word) => *word,
                packed::Argument::Variable(value) => {
                    let address = caller::variable(cx, value)?;
                    variables.push((address, value.len()));
                    address
                }
            });
        }
        let result = cx.call(call.lowered.func, &words)?;
        for (&(address, length), &ty) in variables.iter().zip(&call.variable_types) {
            let value = Words::from_slice(cx.referent(address, length));
            self.outcome.outputs.push(cx.read(ty, &value)?);
        }
        if let Some(ty) = call.result {
            self.outcome.outputs.push(cx.read(ty, &result)?);
        }
        Ok(())
    }

    /// Puts the state that a move has just led to in `bytes`.
    #[inline]
    fn snapshot(&mut self, moves: &Moves, position: usize) -> Result<usize, Stop> {
        let header = &moves.plan.controls[moves.all[position].target].header;
        header.clone_into(&mut self.bytes);
        self.cx.snapshot(&[], &mut self.bytes).map(|()| header.len())
    }

    /// The same, for a state that the next step will start from.
    #[inline]
    fn encode(&mut self, moves: &Moves, position: usize) -> Result<(), Stop> {
        let data = self.snapshot(moves, position)?;
        self.cx.keep_in_place(&self.bytes[data..]);
        Ok(())
    }

    fn expand(
        &mut self,
        moves: &Moves,
        state: &[u64],
        targets: &mut Rows,
        mut made: impl FnMut(usize, &Outcome) -> Result<(), Doubt>,
    ) -> Result<(), Doubt> {
        for position in self.enter(moves, state)? {
            if self.make(moves, position)? {
                made(position, &self.outcome)?;
                self.snapshot(moves, position)?;
                super::direct::push(&mut self.bytes, targets);
            }
        }
        Ok(())
    }
}
