//! Works out ahead of time which rules a machine may call, with which arguments and in what order,
//! so that a faster expander can do without behaviors.
//!
//! It steps through the machine as usual, but notes each rule instead of running it.

use indexmap::IndexSet;
use mvm_compiler::machine::{Passing, Predicate};
use mvm_vm::open::{Cell, Domain, Settings, Term};
use mvm_vm::packed::{self, Constants};
use mvm_vm::{Context, FuncId, TypeId};

use super::build::is_recorded;
use super::machine::{CompiledMachine, programs};
use super::notes::Notes;
use super::signature::descendants;
use super::state;
use super::stepper::{FoundStep, Stepper};
use crate::Result;
use crate::explore::{Expander, Options, Rows};
use crate::graph::{Flags, StepKind};

/// A machine with more transitions than this between its control states has no plan.
const MOST_TRANSITIONS: usize = 1 << 15;

/// A machine as a finite automaton whose transitions call rules.
#[derive(Debug)]
pub struct Plan {
    /// Each a control state and a snapshot.
    pub initial: Vec<(usize, Vec<u8>)>,
    pub controls: Vec<PlannedControl>,
    pub accepting_conditions: Vec<Predicate>,
    /// They apply initially, and like the filters after each transition that has calls.
    pub invariants: Vec<Predicate>,
    pub filters: Vec<Predicate>,
    /// Code that ran on the initial data only, and changed nothing. The plan holds if it gives the
    /// same results in every state.
    pub assumes: Vec<FuncId>,
}

#[derive(Debug)]
pub struct PlannedControl {
    /// What the general expander's states have before their data.
    pub(super) header: Vec<u8>,
    pub accepts: Acceptance,
    /// In the order of the general expander, which merges none of them.
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceptance {
    Never,
    Always,
    /// If the accepting conditions hold.
    ByModel,
}

/// An event, or a call with its return.
#[derive(Clone, Debug, Default)]
pub struct Transition {
    pub calls: Vec<Call>,
    pub target: usize,
    pub(super) openings: Option<Openings>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function: FuncId,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub ty: TypeId,
    pub passing: Passing,
    pub value: Term,
}

impl Transition {
    /// The functions that give its domains in each state.
    pub fn domains(&self) -> impl Iterator<Item = FuncId> {
        self.openings.iter().flat_map(|openings| &openings.members).map(|member| member.1)
    }

    /// Its calls for each row, if its domains have these values; each with the value that the row
    /// takes from each domain. None if that leaves too many rows.
    pub fn rows_among<'a>(
        &self,
        cx: &mut Context,
        values: impl Fn(FuncId) -> &'a Vec<Term>,
    ) -> Option<Vec<(Vec<Call>, Vec<Term>)>> {
        let Some(openings) = &self.openings else {
            return Some(vec![(self.calls.clone(), Vec::new())]);
        };
        let domains: Vec<_> =
            self.domains().map(|function| Domain::among(values(function).clone())).collect();
        let rows = openings.rows_among(cx, &domains).filter(|_| !self.calls.is_empty())?;
        cx.cells.reset(&openings.cells);
        let members: Vec<Term> = openings.members.iter().map(|member| cx.cells.resolve(&member.0)).collect();
        cx.cells.reset(&[]);
        let filled = |row: Vec<Term>| {
            (
                openings.calls_in(&row, &self.calls),
                members.iter().map(|member| openings.fill(&row, member)).collect(),
            )
        };
        Some(rows.into_iter().map(filled).collect())
    }
}

impl Call {
    pub(super) fn is_closed(&self) -> bool {
        self.arguments.iter().all(|argument| argument.value.is_ground())
    }

    /// The call with its arguments as words that any context can pass, if they are plain values.
    pub fn lowered(&self, cx: &mut Context) -> Option<packed::Call> {
        let mut args = Vec::new();
        for &Argument { ty, passing, ref value } in &self.arguments {
            let mut words = cx.write_term(ty, value).ok()?;
            cx.intern_all(ty, &mut words).ok()?.then_some(())?;
            match passing {
                Passing::Value => args.extend(packed::Argument::of_value(cx.program(), ty, &words)),
                Passing::Out | Passing::Ref => args.push(packed::Argument::Variable(ty, words.to_vec())),
            }
        }
        Some(packed::Call { func: self.function, args })
    }
}

/// The arguments of a transition that get their values anew in each state.
#[derive(Clone, Debug)]
pub(super) struct Openings {
    pub cells: Vec<Cell>,
    /// The cells in the step's values, in order.
    pub leaves: Vec<Term>,
    /// Each term is among the members that the function gives.
    pub members: Vec<(Term, FuncId)>,
    pub settings: Settings,
}

impl CompiledMachine {
    /// `None` unless it is one model program, perhaps under a scenario, whose rules get their
    /// arguments from lists and show no objects.
    pub fn plan(&self) -> Result<Option<Plan>> {
        let is_closed = |plan: &Plan| {
            plan.controls
                .iter()
                .flat_map(|control| &control.transitions)
                .all(|transition| transition.openings.is_none())
        };
        Ok(self.open_plan()?.filter(is_closed))
    }

    /// The same, but some transitions may have openings.
    pub fn open_plan(&self) -> Result<Option<Plan>> {
        let (mut found, shared) = (programs(&self.body), &self.shared);
        let (Some(model), None) = (found.next(), found.next()) else {
            return Ok(None);
        };
        let mut slots =
            model.rules.iter().flat_map(|rule| &shared.definition.actions[rule.action.action].slots);
        if self.is_cleaned
            || descendants(&self.body).any(is_recorded)
            || model.rules.iter().any(|rule| shared.needs_open_mode(rule.function))
            || slots.any(|slot| shared.vm.program().may_hold_objects(slot.ty))
        {
            return Ok(None);
        }
        let (mut stepper, mut initial) = (self.stepper(&Options::default()), Rows::default());
        stepper.initial(&mut initial)?;

        let states: IndexSet<Vec<u64>> = initial.iter().map(<[u64]>::to_vec).collect();
        let Some(data) = states.first().map(|first| state::decode(first).1.to_vec()) else {
            return Ok(None);
        };

        let mut cx = Box::new(shared.vm.context());
        let predicates = model.filters.iter().chain(&model.invariants).chain(&model.accepting_conditions);
        let writers = model
            .rules
            .iter()
            .map(|rule| rule.function)
            .chain(predicates.map(|predicate| predicate.function));
        let Some(constants) = cx.restore(&data).ok().and_then(|_| Constants::under(&cx, writers)) else {
            return Ok(None);
        };
        stepper.notes = Some(Box::new(Notes::new(cx, data.clone(), constants)));
        let mut planner = Planner { stepper, states, data, transitions: 0 };
        let mut controls = Vec::new();
        while let Some(state) = planner.states.get_index(controls.len()).cloned() {
            let Some(control) = planner.control(&state)? else {
                return Ok(None);
            };
            controls.push(control);
        }
        Ok(planner.stepper.notes.take().map(|notes| Plan {
            initial: (0..initial.len()).map(|control| (control, planner.data.clone())).collect(),
            controls,
            accepting_conditions: model.accepting_conditions.clone(),
            invariants: model.invariants.clone(),
            filters: model.filters.clone(),
            assumes: notes.assumes(),
        }))
    }
}

/// Whether an open transition may make the same step as another, which the general expander would merge.
fn may_overlap(transitions: &[Transition]) -> bool {
    let kind =
        |transition: &Transition| (transition.target, transition.calls.first().map(|call| call.function));
    let mut open = transitions.iter().filter(|transition| transition.openings.is_some());
    open.any(|open| transitions.iter().filter(|other| kind(other) == kind(open)).count() > 1)
}

struct Planner {
    stepper: Stepper,
    /// The control states, each with the initial data.
    states: IndexSet<Vec<u64>>,
    data: Vec<u8>,
    transitions: usize,
}

impl Planner {
    fn control(&mut self, state: &[u64]) -> Result<Option<PlannedControl>> {
        if !self.is_plain(state) {
            return Ok(None);
        }
        let (found, mut transitions) = (self.stepper.find(state, false, false)?, Vec::new());
        for FoundStep { key, target, planned, .. } in found.steps {
            let planned = planned.unwrap_or_default();
            let target = &found.words[target];
            let mut targets = vec![target.to_vec()];
            if key.kind == StepKind::Call && self.is_plain(target) {
                let returns = self.stepper.find(target, false, false)?;
                if returns.steps.is_empty()
                    || returns.steps.iter().any(|step| {
                        !step.key.is_blank()
                            || step.planned.as_ref().is_some_and(|planned| {
                                !planned.calls.is_empty() || planned.openings.is_some()
                            })
                    })
                {
                    return Ok(None);
                }
                targets = returns.steps.into_iter().map(|step| returns.words[step.target].to_vec()).collect();
            }
            // The rows of a call come before its returns, which a plan has no way to say.
            if planned.openings.is_some() && targets.len() > 1 {
                return Ok(None);
            }
            let transition = |target| Transition {
                target: self.states.insert_full(target).0,
                ..Transition::clone(&planned)
            };
            transitions.extend(targets.into_iter().map(transition));
        }
        let Some(notes) = self.stepper.notes.as_mut().filter(|_| !may_overlap(&transitions)) else {
            return Ok(None);
        };
        let transitions: Vec<Transition> =
            transitions.into_iter().flat_map(|transition| notes.closed(transition)).collect();
        let accepts = match (self.accepts(state, false)?, self.accepts(state, true)?) {
            (Some(true), _) => Acceptance::Always,
            (Some(false), Some(true)) => Acceptance::ByModel,
            (Some(false), Some(false)) => Acceptance::Never,
            _ => return Ok(None),
        };
        self.transitions += transitions.len();
        let holds = self.transitions <= MOST_TRANSITIONS
            && self.stepper.notes.as_ref().is_some_and(|notes| !notes.is_spoilt);
        let bytes = state::unpadded(bytemuck::cast_slice(state));
        let header = bytes[..bytes.len() - self.data.len()].to_vec();
        Ok(holds.then_some(PlannedControl { header, accepts, transitions }))
    }

    fn is_plain(&self, state: &[u64]) -> bool {
        let (header, data) = state::decode(state);
        header.error.is_none()
            && header.cells.iter().all(|cell| !cell.observed)
            && header.cells_in_data == 0
            && data == self.data
    }

    fn accepts(&mut self, state: &[u64], model_accepts: bool) -> Result<Option<bool>> {
        self.stepper.notes.iter_mut().for_each(|notes| notes.model_accepts = model_accepts);
        Ok(self.stepper.judge(state)?.ok().map(|flags| flags.has(Flags::ACCEPTING)))
    }
}
