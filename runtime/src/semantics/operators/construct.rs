//! A construct as a behavior: it walks the graph that it derives from its operand.

use std::borrow::Cow;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use mvm_compiler::diagnostic::{Diagnostic, Report};
use mvm_compiler::machine::{Phase, Role, Symbol, VariableId};
use mvm_vm::open::{Capture, Domain, Relation, Term};
use mvm_vm::{TypeId, Value};

use super::derive::{Construction, Derivation};
use crate::Error;
use crate::graph::{Flags, Label, StateId, StepKind};
use crate::semantics::{Attempt, Behavior, Control, Flow, Halt, Node, Subject, state};

/// The index of the control state once the continuation has taken over. Any other is one more than
/// a state of the graph, and the value is then the number of the derivation.
const CONTINUING: usize = 0;

/// The state that the operand starts in, and the values of the variables around it.
type Start = (Vec<u64>, Vec<Term>);

pub struct Recorded {
    pub construction: Construction,
    /// The completer, or what is shot from a goal.
    pub continuation: Option<Node>,
    /// Those in scope.
    pub variables: Vec<VariableId>,
    /// Without a partner a step is taken as it was recorded; with one its values must agree.
    pub has_partner: bool,
    pub derivations: Mutex<IndexMap<Start, Arc<Derivation>>>,
}

/// A state of a derivation.
struct Place {
    number: usize,
    derivation: Arc<Derivation>,
    state: StateId,
}

impl Place {
    fn control(&self, state: StateId) -> Control {
        Control::new(state as usize + 1, [], vec![Term::Int(self.number as i128)])
    }
}

impl Recorded {
    /// Where `control` is in the graph; `None` if it is in the continuation.
    fn place(&self, control: &Control, attempt: &mut Attempt<'_>) -> Flow<Option<Place>> {
        match (control, control.values()) {
            (Control::Fresh, _) => self.start(attempt).map(Some),
            (_, &[Term::Int(number)]) => {
                let number = number as usize;
                let derivation =
                    self.derivations.lock().unwrap_or_else(PoisonError::into_inner)[number].clone();
                Ok(Some(Place { number, derivation, state: control.index() as StateId - 1 }))
            }
            _ => Ok(None),
        }
    }

    /// Derives the graph from the present data, unless that was done before, and enters it.
    fn start(&self, attempt: &mut Attempt<'_>) -> Flow<Place> {
        let mut values = Vec::new();
        for &variable in &self.variables {
            let term = attempt.variable(variable);
            let value = attempt.cells().ground(&term)?;
            values.push(attempt.cx.expose_term(&value));
            attempt.variables[variable] = values.last().cloned();
        }
        let (fault, mut origin) = (attempt.fault.take(), Vec::new());
        let reached = attempt.reach(Control::Fresh, &mut Vec::new())?;
        attempt.encode(reached, &mut origin);
        attempt.fault = fault;

        let mut derivations = self.derivations.lock().unwrap_or_else(PoisonError::into_inner);
        let start = (origin, values);
        let number = match derivations.get_index_of(&start) {
            Some(number) => number,
            None => {
                let (origin, variables) = (start.0[..].into(), attempt.variables.to_vec());
                let around = Subject { origin, variables, ..attempt.subject.clone() };
                let derivation = self.construction.derive(&around)?;
                derivations.insert_full(start.clone(), Arc::new(derivation)).0
            }
        };
        let derivation = derivations[number].clone();
        drop(derivations);
        let state = derivation.graph.initial()[attempt.choose(derivation.graph.initial().len())?];
        self.follow(&start.0, &derivation.words(state)?, attempt)?;
        Ok(Place { number, derivation, state })
    }

    /// Does to the attempt's data what took the operand from state `from` to state `to`.
    fn follow(&self, from: &[u64], to: &[u64], attempt: &mut Attempt<'_>) -> Flow<()> {
        let (header, data) = state::decode(to);
        if let Some(error) = &header.error {
            attempt.fault = Some(Box::new(attempt.machine.fault(error.fault)));
        }
        if self.has_partner {
            let (before, old_data) = state::decode(from);
            if !header.cells.is_empty() {
                return Err(self.unsupported("keeps symbolic values from one step to another", attempt));
            }
            if before.modes != header.modes {
                attempt.modes = header.modes;
            }
            if old_data != data {
                if attempt.snapshot()? != old_data {
                    return Err(self.unsupported("changes the model's fields, as its partner does", attempt));
                }
                attempt.replace_data(data, 0);
            }
            return Ok(());
        }
        for argument in attempt.postconditions.iter_mut().flat_map(|(_, arguments)| arguments) {
            *argument = attempt.cx.cells.ground(argument)?;
        }
        let captures = attempt.cx.cells.captures().to_vec();
        attempt.cx.cells.reset(&header.cells);
        captures.into_iter().for_each(|capture| attempt.cx.cells.capture(capture));
        attempt.replace_data(data, header.cells_in_data);
        (attempt.call, attempt.modes) = (header.call.map(Cow::Owned), header.modes);
        Ok(())
    }

    /// Makes the attempt's step agree with a recorded label.
    fn agree(&self, label: &Label, attempt: &mut Attempt<'_>) -> Flow<()> {
        let Some(symbol) = symbol_of(label, attempt) else {
            return Ok(());
        };
        let slots = attempt.action(symbol.action).slots.iter().enumerate();
        let mut arguments = label.arguments.iter();
        for (at, slot) in slots.filter(|(_, slot)| slot.role.is_in(symbol.phase)) {
            let value = match slot.role {
                Role::Receiver => label.receiver.as_ref(),
                Role::Result => label.result.as_ref(),
                Role::In | Role::Out | Role::Ref => arguments.next(),
            };
            match value {
                Some(Value::Open(name)) => {
                    for constraint in
                        label.constraints.iter().filter(|constraint| constraint.variable == *name)
                    {
                        let (domain, term) =
                            (self.domain(&constraint.relation, slot.ty, attempt)?, attempt.slot(at));
                        attempt.cells().restrict(&term, &domain)?;
                    }
                }
                Some(value) => {
                    let term = self.term(value, slot.ty, attempt)?;
                    attempt.supply(at, term)?;
                }
                None => {}
            }
        }
        for requirement in &label.requirements {
            attempt
                .cells()
                .capture(Capture { id: requirement.id.as_str().into(), assumed: requirement.assumed });
        }
        Ok(())
    }

    fn domain(&self, relation: &Relation, ty: TypeId, attempt: &mut Attempt<'_>) -> Flow<Domain> {
        let mut among = |values: &[Value]| {
            values.iter().map(|value| self.term(value, ty, attempt)).collect::<Flow<_>>().map(Domain::among)
        };
        match relation {
            Relation::OneOf(values) => among(values),
            Relation::NoneOf(values) => Ok(among(values)?.complement()),
            Relation::Within(ranges) => Ok(Domain::ranges(ranges.iter().copied())),
            Relation::Equals(_) | Relation::Differs(_) => {
                Err(self.unsupported("relates symbolic values", attempt))
            }
        }
    }

    fn term(&self, value: &Value, ty: TypeId, attempt: &mut Attempt<'_>) -> Flow<Term> {
        attempt.load()?;
        let words = attempt.cx.write(ty, value);
        match attempt.check(words)? {
            Some(words) => attempt.term(ty, &words),
            None => Err(self.unsupported("has values that are partly symbolic", attempt)),
        }
    }

    fn unsupported(&self, cause: &str, attempt: &Attempt<'_>) -> Halt {
        let message =
            format!("this construct cannot be composed in parallel or bound, because its operand {cause}");
        let diagnostic = Diagnostic::error(self.construction.span, message)
            .with_help("compose first, and apply the construct to the result");
        Error::from(Report::new(attempt.machine.sources.clone(), [diagnostic])).into()
    }

    fn continued(&self) -> Flow<&Node> {
        self.continuation.as_ref().ok_or(Halt::Pruned)
    }
}

fn symbol_of(label: &Label, attempt: &Attempt<'_>) -> Option<Symbol> {
    let described = label.action.as_ref()?;
    let action = attempt.machine.actions.iter().position(|known| Arc::ptr_eq(known, described))?;
    let phase = match label.kind {
        StepKind::Call | StepKind::Check => Phase::Call,
        StepKind::Return => Phase::Return,
        StepKind::Event => Phase::Event,
    };
    Some(Symbol { action, phase })
}

impl Behavior for Recorded {
    fn as_construction(&self) -> Option<&Construction> {
        (self.continuation.is_none() && self.variables.is_empty()).then_some(&self.construction)
    }

    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.start(attempt).map(|place| place.control(place.state))
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        let Some(place) = self.place(control, attempt)? else {
            return Ok(Control::inside(CONTINUING, self.continued()?.step(control.part(0), attempt)?));
        };
        let Place { derivation, state, .. } = &place;
        let steps = derivation.graph.steps_from(*state);
        let Some(step) = steps.get(attempt.choose(steps.len() + usize::from(derivation.continues(*state)))?)
        else {
            return Ok(Control::inside(CONTINUING, self.continued()?.step(&Control::Fresh, attempt)?));
        };
        let label = derivation.graph.label(step.label);
        if self.has_partner {
            match (symbol_of(label, attempt), derivation.graph.state(step.target).fault()) {
                (Some(symbol), _) => attempt.perform(symbol)?,
                (None, Some(fault)) => return Err(Halt::Fault(Box::new(fault.clone()))),
                (None, None) => {
                    return Err(self.unsupported("branches on symbolic values", attempt));
                }
            }
        }
        self.follow(&derivation.words(*state)?, &derivation.words(step.target)?, attempt)?;
        match self.has_partner {
            true => self.agree(label, attempt)?,
            false => attempt.replayed = Some(label.clone()),
        }
        Ok(place.control(step.target))
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        let Some(Place { derivation, state, .. }) = self.place(control, attempt)? else {
            return self.continued()?.accepts(control.part(0), attempt);
        };
        let flags = derivation.graph.flags(state);
        attempt.stopped |= flags & Flags::STOPPED;
        Ok(flags.has(Flags::ACCEPTING)
            || (derivation.continues(state) && self.continued()?.accepts(&Control::Fresh, attempt)?))
    }
}
