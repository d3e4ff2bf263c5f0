//! Steps through a machine under the host's control.

use std::cell::RefCell;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::{Identity, Snapshot};
use crate::graph::{Details, Fault, Flags};
use crate::search::{Flow, Halt, Link, Number, Store};
use crate::semantics::{Stepper, Subject};
use crate::space::{Course, EdgeCache, Packing, Transition};
use crate::{Arguments, Error, Result, Value};

/// A walker forgets the states that it has met when it has this many transitions, or bytes.
const MOST_LINKS: usize = 1 << 15;
const MOST_BYTES: usize = 16 << 20;
/// It also starts afresh when it has this many labels, and then stays on general states if the
/// model's strings and collections have grown to this many bytes, which packed ones never give back.
const MOST_EDGES: usize = 1 << 16;
const MOST_INTERNED_BYTES: usize = 16 << 20;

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
        let state = self.expanded()?;
        let link = arguments.with_values(|arguments| {
            let fits = |&link: &Link| {
                let Transition { label, .. } = transition(&self.store, &mut self.edges, link);
                label.action.as_ref().is_some_and(|action| action.member == member)
                    && label.arguments.len() == arguments.len()
                    && label.arguments.iter().zip(arguments).all(|(a, b)| is_given(a, b))
            };
            Ok::<_, Error>(links(&self.store, state).iter().copied().find(fits))
        })?;
        Ok(link.map(|link| self.follow(link)))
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
        if self.store.link_count() > MOST_LINKS
            || self.store.len() % 256 == 0 && self.store.bytes() > MOST_BYTES + MOST_INTERNED_BYTES
        {
            self.forget()?;
        }
        let state = match &self.at {
            Ok(state) => *state,
            Err(snapshot) => self.store.add(&snapshot.words)?,
        };
        self.at = Ok(state);
        self.store.expand_one(state).map(|_| state)
    }

    fn forget(&mut self) -> Flow<()> {
        let course = Arc::clone(&self.store.course);
        let hoards =
            self.store.width().is_some() && course.subject.machine.vm.interned_bytes() > MOST_INTERNED_BYTES;
        if hoards || course.edges.len() > MOST_EDGES {
            return self.start_afresh(if hoards { Packing::Never } else { course.packing_so_far() });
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
