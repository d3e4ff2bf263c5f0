//! Makes the moves of a machine's plan one at a time, on the general expander's states.

use std::ops::Range;
use std::sync::Arc;

use ahash::HashMap;
use mvm_compiler::machine::Passing;
use mvm_vm::open::Capture;
use mvm_vm::{Context, FuncId, Stop, TypeId, Value, Vm, Word, Words, packed};

use super::direct::{all_hold, push};
use super::machine::programs;
use super::plan::{self, Acceptance, Plan};
use super::{CompiledMachine, state};
use crate::explore::Rows;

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
    function: FuncId,
    /// With zero in place of each variable's address.
    words: Words,
    variables: Vec<Variable>,
    result: Option<TypeId>,
}

/// An `out` or `ref` argument.
struct Variable {
    place: usize,
    ty: TypeId,
    value: Vec<Word>,
}

/// What a move's label depends on.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Outcome {
    outputs: Vec<Value>,
    captures: Vec<Capture>,
}

/// Only the general expander can tell.
pub(crate) struct Doubt;

pub(super) struct Runner {
    moves: Arc<Moves>,
    cx: Box<Context>,
    /// The state that is the context's checkpoint, if it is known, and its control state.
    at: Vec<u64>,
    control: usize,
    /// Whether code has run since the checkpoint.
    is_dirty: bool,
    /// Of the last move that was made.
    pub outcome: Outcome,
    bytes: Vec<u8>,
}

impl From<Stop> for Doubt {
    fn from(_: Stop) -> Doubt {
        Doubt
    }
}

impl Outcome {
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.outputs.is_empty() && self.captures.is_empty()
    }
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
        let mut prepare = |call: &plan::Call| Call::new(&mut cx, call, results.get(&call.function).copied());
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

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    /// A state's control state and data.
    fn split<'a>(&self, state: &'a [u64]) -> Result<(usize, &'a [u8]), Doubt> {
        let bytes = state::unpadded(bytemuck::cast_slice(state));
        let header = |control: usize| &self.plan.controls[control].header[..];
        let control = self.by_header[self.by_header[1..].partition_point(|&next| header(next) <= bytes)];
        Ok((control, bytes.strip_prefix(header(control)).ok_or(Doubt)?))
    }
}

impl Call {
    fn new(cx: &mut Context, call: &plan::Call, result: Option<TypeId>) -> Option<Call> {
        let (mut words, mut variables) = (Words::new(), Vec::new());
        let mut by_reference = call.arguments.iter().filter(|argument| argument.passing != Passing::Value);
        for (place, argument) in call.lowered(cx)?.args.into_iter().enumerate() {
            words.push(match argument {
                packed::Argument::Word(word) | packed::Argument::Interned(word) => word,
                packed::Argument::Variable(_, value) => {
                    variables.push(Variable { place, ty: by_reference.next()?.ty, value });
                    0
                }
            });
        }
        Some(Call { function: call.function, words, variables, result })
    }

    /// Appends what it gives back to `outputs`.
    #[inline(always)]
    fn make(&self, cx: &mut Context, outputs: &mut Vec<Value>) -> Result<(), Stop> {
        match self.result {
            None if self.variables.is_empty() => cx.call_for_word(self.function, &self.words).map(drop),
            _ => self.make_with_outputs(cx, outputs),
        }
    }

    fn make_with_outputs(&self, cx: &mut Context, outputs: &mut Vec<Value>) -> Result<(), Stop> {
        let mut words = self.words.clone();
        for variable in &self.variables {
            words[variable.place] = cx.new_variable(&variable.value)?;
        }
        cx.call_for_value(self.function, &words, self.result, |result| outputs.push(result))?;
        for variable in &self.variables {
            let value = Words::from_slice(cx.referent(words[variable.place], variable.value.len()));
            outputs.push(cx.read(variable.ty, &value)?);
        }
        Ok(())
    }
}

impl Runner {
    pub fn new(moves: Arc<Moves>, vm: &Vm) -> Runner {
        let (at, outcome, bytes) = Default::default();
        Runner { moves, cx: Box::new(vm.context()), at, control: 0, is_dirty: false, outcome, bytes }
    }

    /// Makes `state` the checkpoint, and gives the positions of its moves.
    #[inline]
    pub fn enter(&mut self, state: &[u64]) -> Result<Range<usize>, Doubt> {
        if !self.at.iter().eq(state) {
            self.at.clear();
            let (control, data) = self.moves.split(state)?;
            self.cx.restore(data)?;
            (self.control, self.is_dirty) = (control, false);
            self.at.extend_from_slice(state);
        }
        let conditions = !self.moves.plan.accepting_conditions.is_empty();
        if conditions && self.moves.plan.controls[self.control].accepts == Acceptance::ByModel {
            // If one throws, this is an error state.
            self.begin()?;
            all_hold(&mut self.cx, &self.moves.plan.accepting_conditions)?;
        }
        Ok(self.moves.starts[self.control]..self.moves.starts[self.control + 1])
    }

    #[inline(always)]
    fn begin(&mut self) -> Result<(), Stop> {
        if std::mem::replace(&mut self.is_dirty, true) { self.cx.revert() } else { Ok(()) }
    }

    /// Makes a move from the checkpoint. False if it is disabled.
    pub fn make(&mut self, position: usize) -> Result<bool, Doubt> {
        self.begin()?;
        let (cx, Moves { plan, all, .. }, outcome) = (&mut *self.cx, &*self.moves, &mut self.outcome);
        cx.cells.start_captures();
        if !outcome.is_plain() {
            outcome.outputs.clear();
            outcome.captures.clear();
        }
        let calls = &all[position].calls;
        for call in calls {
            match call.make(cx, &mut outcome.outputs) {
                Err(Stop::Disabled) => return Ok(false),
                made => made?,
            }
        }
        if !calls.is_empty() && !all_hold(cx, &plan.filters)? {
            return Ok(false);
        }
        all_hold(cx, &plan.invariants)?.then_some(()).ok_or(Doubt)?;
        cx.cells.captures().iter().for_each(|capture| outcome.captures.push(capture.clone()));
        Ok(true)
    }

    /// Puts the state that a move has just led to in `bytes`.
    #[inline]
    fn snapshot(&mut self, position: usize) -> Result<(), Stop> {
        self.moves.plan.controls[self.moves.all[position].target].header.clone_into(&mut self.bytes);
        self.cx.snapshot(&[], &mut self.bytes)
    }

    /// Puts it in `state`, which the next move is likely to start from.
    #[inline]
    pub fn arrive(&mut self, position: usize, state: &mut Vec<u64>) -> Result<(), Stop> {
        self.snapshot(position)?;
        state.clear();
        state::pad(&mut self.bytes, state);
        if self.cx.keep_in_place() {
            self.at.clone_from(state);
            (self.control, self.is_dirty) = (self.moves.all[position].target, false);
        }
        Ok(())
    }

    /// Makes every enabled move, tells `made` of it, and appends its target.
    pub fn expand(
        &mut self,
        state: &[u64],
        targets: &mut Rows,
        mut made: impl FnMut(usize, &Outcome) -> Result<(), Doubt>,
    ) -> Result<(), Doubt> {
        for position in self.enter(state)? {
            if self.make(position)? {
                made(position, &self.outcome)?;
                self.snapshot(position)?;
                push(&mut self.bytes, targets);
            }
        }
        Ok(())
    }
}
