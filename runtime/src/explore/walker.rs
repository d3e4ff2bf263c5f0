//! Steps through a machine under the host's control.

use std::cell::RefCell;

use serde::de::DeserializeOwned;

use super::{Identity, Snapshot};
use crate::graph::{Details, Fault, Flags, Label};
use crate::search::{Flow, Halt, Link, Number, Store};
use crate::semantics::{Aim, Clue, Focus, Stepper, Subject, state};
use crate::space::{Course, EdgeCache, Packing, Transition};
use crate::{Arguments, Error, Result, Value};

/// A walker forgets the states that it has met when it has this many transitions, or bytes.
const MOST_LINKS: usize = 1 << 15;
const MOST_BYTES: usize = 32 << 20;
/// The states themselves may be large, so they are measured at every step.
const MOST_STATE_BYTES: usize = 2 << 20;
/// It also starts afresh when it has this many labels.
const MOST_EDGES: usize = 1 << 16;
/// Where states have more transitions than this, running one alone is faster than listing them.
const WIDE: usize = 64;

/// A machine in one of its states; see [`Machine::walker`](crate::Machine::walker). Bounds do not
/// apply to it.
pub struct Walker {
    store: Store,
    edges: EdgeCache,
    stepper: Stepper,
    machine: Identity,
    initial: Vec<Snapshot>,
    /// The current state. After a restore it is looked up only when a step needs it.
    at: Result<Number, Snapshot>,
    /// By state, as far as they have been asked for.
    snapshots: RefCell<Vec<Option<Snapshot>>>,
    transitions: Vec<Option<Box<[Transition]>>>,
    /// All its memory is measured only at every so many of these.
    expansions: u32,
    /// Whether states have many transitions. The first [`Self::perform`] finds out, if no listing has.
    is_wide: Option<bool>,
    /// A wide listing has shown that the rules bound their arguments.
    assumes_bounds: bool,
    /// The last transition that ran alone.
    performed: Option<Transition>,
}

impl Walker {
    pub(crate) fn new(subject: Subject, packing: Packing, machine: Identity) -> Result<Self> {
        let store = Store::new(Course::new(subject.clone(), packing, true), 1, true)?;
        let snapshot = |state| Ok(Snapshot::new(&store.unpack(state)?, machine));
        let initial = (0..store.initial).map(snapshot).collect::<Result<Vec<_>>>()?;
        initial.first().ok_or_else(|| Error::Usage("the machine has no initial state".into()))?;
        let (edges, snapshots, transitions) = Default::default();
        Ok(Self {
            store,
            edges,
            stepper: subject.stepper(),
            machine,
            initial,
            at: Ok(0),
            snapshots,
            transitions,
            expansions: 0,
            is_wide: None,
            assumes_bounds: false,
            performed: None,
        })
    }

    /// A new walker is in the first of these. A test suite has one for each case.
    pub fn initial(&self) -> &[Snapshot] {
        &self.initial
    }

    /// The transitions that are enabled, always in the same order.
    #[inline]
    pub fn steps(&mut self) -> Result<&[Transition]> {
        let state = self.expanded()?;
        if self.transitions.len() <= state {
            self.transitions.resize(state + 1, None);
        }
        let (store, edges) = (&self.store, &mut self.edges);
        Ok(self.transitions[state].get_or_insert_with(|| {
            links(store, state).iter().map(|&link| transition(store, edges, link).clone()).collect()
        }))
    }

    /// Takes the transition at `index` of [`Self::steps`].
    #[inline]
    pub fn take(&mut self, index: usize) -> Result<&Transition> {
        let state = self.expanded()?;
        match links(&self.store, state) {
            all if index < all.len() => Ok(self.follow(all[index])),
            all => Err(Error::Usage(format!("there is no step {index}: {} are enabled", all.len()))),
        }
    }

    /// Takes the first transition of the action with this member name and these arguments. If none
    /// is enabled, the walker stays where it is.
    pub fn perform(&mut self, member: &str, arguments: impl Arguments) -> Result<Option<&Transition>> {
        let is_listed = matches!(self.at, Ok(state) if self.store.links(state).is_some());
        if !is_listed && self.is_wide()? {
            return arguments.with_values(|arguments| self.perform_alone(member, arguments));
        }
        let state = self.expanded()?;
        let link = arguments.with_values(|arguments| {
            let fits =
                |&link: &Link| fits(&transition(&self.store, &mut self.edges, link).label, member, arguments);
            links(&self.store, state).iter().copied().find(fits)
        });
        Ok(link.map(|link| self.follow(link)))
    }

    #[inline]
    fn is_wide(&mut self) -> Result<bool> {
        if self.is_wide.is_none() && self.fault()?.is_none() {
            self.is_wide = Some(self.stepper.breadth(&self.snapshot().words)? > WIDE as u128);
        }
        Ok(self.is_wide == Some(true))
    }

    /// Runs no other action, and no other row of arguments.
    fn perform_alone(&mut self, member: &str, arguments: &[Value]) -> Result<Option<&Transition>> {
        let (words, actions) = (self.snapshot().words, &self.stepper.subject().machine.actions);
        let aim = Aim {
            actions: (0..actions.len()).filter(|&action| actions[action].member == member).collect(),
            arguments: arguments.iter().map(Clue::from).collect(),
            assumes_bounds: self.assumes_bounds,
            ..Aim::default()
        };
        if aim.actions.is_empty() || self.stepper.flags(&words)?.has(Flags::ERROR) {
            return Ok(None);
        }
        let starts = self.stepper.aim(&words, &aim)?;
        let mut labelled =
            starts.steps.iter().filter_map(|step| Some((step.label.as_ref()?, starts.target(step))));
        let Some((label, target)) = labelled.find(|(label, _)| fits(label, member, arguments)) else {
            return Ok(None);
        };
        let returns = match state::is_inside_call(target) {
            true => self.stepper.steps(target, Focus::ALL, true)?,
            false => Default::default(),
        };
        let answer = returns.steps.first();
        self.at = Err(Snapshot::new(answer.map_or(target, |it| returns.target(it)), self.machine));
        let answer = answer.and_then(|it| it.label.clone());
        Ok(Some(self.performed.insert(Transition { label: label.clone(), answer })))
    }

    /// The current state, to come back to or to compare.
    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        let state = match &self.at {
            Ok(state) => *state,
            Err(snapshot) => return snapshot.clone(),
        };
        let snapshots = &mut *self.snapshots.borrow_mut();
        if snapshots.len() <= state {
            snapshots.resize(state + 1, None);
        }
        let words = || self.store.unpack(state).expect("a state that was reached can be encoded");
        snapshots[state].get_or_insert_with(|| Snapshot::new(&words(), self.machine)).clone()
    }

    /// Goes to a state of the same machine.
    #[inline]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.machine != self.machine {
            return Err(Error::Usage("the snapshot is of another machine".into()));
        }
        self.at = Err(snapshot.clone());
        Ok(())
    }

    /// Whether the machine may end here.
    pub fn is_accepting(&mut self) -> Result<bool> {
        let flags = self.stepper.flags(&self.snapshot().words)?;
        Ok(flags.has(Flags::ACCEPTING) && !flags.has(Flags::ERROR))
    }

    /// What is wrong, if this is an error state.
    pub fn fault(&mut self) -> Result<Option<Fault>> {
        Ok(self.stepper.judge(&self.snapshot().words)?.0.err())
    }

    /// Reads the static fields that the machine uses, as a map from `Class.field`. Values look as
    /// in the adapter protocol, and an object as a map of its fields.
    pub fn state<T: DeserializeOwned>(&mut self) -> Result<T> {
        let fields = self.stepper.fields(&self.snapshot().words)?;
        crate::graph::reals::deserialize(&super::fields::to_json(&fields))
            .map_err(|error| Error::Usage(format!("the state does not fit: {error}")))
    }

    /// The fields, objects and probes of the state, as text.
    pub fn details(&mut self) -> Result<Details> {
        self.stepper.details(&self.snapshot().words, true)
    }

    #[inline]
    fn follow(&mut self, link: Link) -> &Transition {
        self.at = Ok(link.target as Number);
        transition(&self.store, &mut self.edges, link)
    }

    /// The current state, once its transitions are known.
    #[inline]
    fn expanded(&mut self) -> Result<Number> {
        match self.at {
            Ok(state) if self.store.links(state).is_some() => Ok(state),
            _ => match self.expand() {
                Err(Halt::StartOver) => Ok(self.start_afresh(Packing::Never).and_then(|()| self.expand())?),
                outcome => Ok(outcome?),
            },
        }
    }

    #[inline(never)]
    fn expand(&mut self) -> Flow<Number> {
        self.expansions = self.expansions.wrapping_add(1);
        if self.store.link_count() > MOST_LINKS
            || self.store.state_bytes() > MOST_STATE_BYTES
            || self.expansions.is_multiple_of(64) && self.store.bytes() > MOST_BYTES
        {
            self.forget()?;
        }
        let state = match &self.at {
            Ok(state) => *state,
            Err(snapshot) => self.store.add(&snapshot.words)?,
        };
        self.at = Ok(state);
        if self.store.expand_one(state)?.0.len() > WIDE && self.is_wide != Some(true) {
            let has_action =
                |&link: &Link| transition(&self.store, &mut self.edges, link).label.action.is_some();
            self.assumes_bounds = links(&self.store, state).iter().all(has_action);
            self.is_wide = Some(true);
        }
        Ok(state)
    }

    fn forget(&mut self) -> Flow<()> {
        let packing = self.store.packing_afresh();
        let hoards = self.store.width().is_some() && packing == Packing::Never;
        if hoards || self.store.course.edges.len() > MOST_EDGES {
            return self.start_afresh(packing);
        }
        self.store.start_anew_from(*self.at.as_ref().unwrap_or(&0))?;
        self.at = std::mem::replace(&mut self.at, Ok(0)).map(|_| 0);
        self.snapshots.get_mut().clear();
        self.transitions.clear();
        Ok(())
    }

    fn start_afresh(&mut self, packing: Packing) -> Flow<()> {
        self.at = Err(self.snapshot());
        self.store = Store::new(Course::new(self.stepper.subject().clone(), packing, true), 1, true)?;
        (self.edges, self.snapshots, self.transitions) = Default::default();
        Ok(())
    }
}

#[inline]
fn links(store: &Store, state: Number) -> &[Link] {
    store.links(state).expect("it is expanded").0
}

#[inline]
fn transition<'a>(store: &Store, edges: &'a mut EdgeCache, link: Link) -> &'a Transition {
    edges.get(&store.course.edges, link.key).transition.as_ref().expect("a walker's edges have labels")
}

#[inline]
fn fits(label: &Label, member: &str, arguments: &[Value]) -> bool {
    label.arguments.len() == arguments.len()
        && label.arguments.iter().zip(arguments).all(|(a, b)| is_given(a, b))
        && label.action.as_ref().is_some_and(|action| action.member == member)
}

/// Whether `given` stands for a label's `value`. An enum member goes by its name or number.
fn is_given(value: &Value, given: &Value) -> bool {
    match (value, given) {
        (Value::Enum { value, .. }, Value::Int(number)) => value == number,
        (Value::Enum { name, .. }, Value::String(text)) => name == text,
        (Value::Sequence(items), Value::Array(all)) => {
            items.len() == all.len() && items.iter().zip(all).all(|(item, one)| is_given(item, one))
        }
        (Value::Set(items), Value::Array(all)) => {
            items.len() == all.len() && items.iter().all(|item| all.iter().any(|one| is_given(item, one)))
        }
        _ => value == given || matches!(value, Value::Open(name) if &**name == "_"),
    }
}
