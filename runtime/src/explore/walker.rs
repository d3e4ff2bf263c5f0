//! Steps through a machine under the host's control.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::DeserializeOwned;

use super::fused::{Expanders, Fused};
use crate::graph::{Details, Fault, Flags, Label};
use crate::{Arguments, Error, Result, Value};

/// A walker forgets the steps that it has worked out once it knows this many.
const MOST_REMEMBERED: usize = 1 << 16;

/// A state of a machine. Snapshots of one machine are equal exactly if their states are, and any of
/// its walkers can restore them. Their hashes differ from run to run.
#[derive(Clone)]
pub struct Snapshot(Arc<Stored>);

struct Stored {
    hash: u64,
    words: Box<[u64]>,
    /// Tells the machine without keeping its code alive.
    machine: Arc<()>,
}

impl Snapshot {
    fn new(words: &[u64], machine: &Arc<()>) -> Self {
        Self(Arc::new(Stored {
            hash: BuildHasher::hash_one(&ahash::RandomState::with_seeds(1, 2, 3, 4), words),
            words: words.into(),
            machine: machine.clone(),
        }))
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.words == other.0.words && Arc::ptr_eq(&self.0.machine, &other.0.machine))
    }
}

impl Eq for Snapshot {}

impl Hash for Snapshot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Snapshot({:016x})", self.0.hash)
    }
}

/// An event, or a call with one of its returns.
#[derive(Clone, Debug)]
pub struct Transition {
    pub label: Arc<Label>,
    /// The return. A call that throws has none.
    pub answer: Option<Arc<Label>>,
    /// A position in [`Walker::known`].
    target: usize,
}

impl fmt::Display for Transition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.answer {
            Some(answer) => f.write_str(&self.label.joined(answer)),
            None => self.label.fmt(f),
        }
    }
}

/// A machine in one of its states; see [`Machine::walker`](crate::Machine::walker). Bounds do not
/// apply to it.
///
/// It remembers the steps of the states that it has been in, so coming back to one runs no model code.
pub struct Walker {
    general: Fused,
    machine: Arc<()>,
    initial: Vec<Snapshot>,
    /// Each state met, with its place in `transitions` once it is expanded.
    known: IndexMap<Snapshot, Option<Range<usize>>, ahash::RandomState>,
    transitions: Vec<Transition>,
    current: usize,
}

impl Walker {
    pub(crate) fn new(expanders: &Expanders, machine: &Arc<()>) -> Result<Self> {
        let mut general = Fused::new(expanders, true)?;
        let initial = general.distinct_initial()?;
        let initial: Vec<Snapshot> = initial.iter().map(|words| Snapshot::new(words, machine)).collect();
        if initial.is_empty() {
            return Err(Error::Usage("the machine has no initial state".into()));
        }
        Ok(Self {
            general,
            machine: machine.clone(),
            known: initial.iter().map(|state| (state.clone(), None)).collect(),
            initial,
            transitions: Vec::new(),
            current: 0,
        })
    }

    /// A new walker is in the first of these. A test suite has one for each case.
    pub fn initial(&self) -> &[Snapshot] {
        &self.initial
    }

    /// The transitions that are enabled, always in the same order.
    #[inline]
    pub fn steps(&mut self) -> Result<&[Transition]> {
        let range = self.enabled()?;
        Ok(&self.transitions[range])
    }

    /// Takes the transition at `index` of [`Self::steps`].
    #[inline]
    pub fn take(&mut self, index: usize) -> Result<&Transition> {
        let mut range = self.enabled()?;
        let count = range.len();
        let missing = || Error::Usage(format!("there is no step {index}: {count} are enabled"));
        let transition = &self.transitions[range.nth(index).ok_or_else(missing)?];
        self.current = transition.target;
        Ok(transition)
    }

    /// Takes the first transition of the action with this member name and these arguments. If none
    /// is enabled, the walker stays where it is.
    pub fn perform(&mut self, member: &str, arguments: impl Arguments) -> Result<Option<&Transition>> {
        let arguments = arguments.into_values();
        let fits = |Transition { label, .. }: &Transition| {
            label.action.as_ref().is_some_and(|action| action.member == member)
                && label.arguments.len() == arguments.len()
                && label.arguments.iter().zip(&arguments).all(|(a, b)| is_given(a, b))
        };
        let index = self.steps()?.iter().position(fits);
        index.map(|index| self.take(index)).transpose()
    }

    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        let current = self.known.get_index(self.current);
        current.expect("the current state is known").0.clone()
    }

    #[inline]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if !Arc::ptr_eq(&snapshot.0.machine, &self.machine) {
            return Err(Error::Usage("the snapshot is of another machine".into()));
        }
        self.current = match self.known.get_index_of(snapshot) {
            Some(index) => index,
            None => self.known.insert_full(snapshot.clone(), None).0,
        };
        Ok(())
    }

    pub fn is_accepting(&mut self) -> Result<bool> {
        let flags = self.flags()?;
        Ok(flags.has(Flags::ACCEPTING) && !flags.has(Flags::ERROR))
    }

    /// What is wrong, if this is an error state.
    pub fn fault(&mut self) -> Result<Option<Fault>> {
        let state = self.snapshot();
        Ok(self.general.expander.details(&state.0.words, false)?.fault)
    }

    /// Reads the static fields that the machine uses, as a map from `Class.field`. Values look as
    /// in the adapter protocol, and an object as a map of its fields.
    pub fn state<T: DeserializeOwned>(&mut self) -> Result<T> {
        let state = self.snapshot();
        let fields = super::fields::to_json(&self.general.expander.fields(&state.0.words)?);
        T::deserialize(fields).map_err(|error| Error::Usage(format!("the state does not fit: {error}")))
    }

    /// The fields, objects and probes of the state, as text.
    pub fn details(&mut self) -> Result<Details> {
        let state = self.snapshot();
        self.general.expander.details(&state.0.words, true)
    }

    fn flags(&mut self) -> Result<Flags> {
        let state = self.snapshot();
        self.general.expander.flags(&state.0.words)
    }

    #[inline]
    fn enabled(&mut self) -> Result<Range<usize>> {
        match &self.known[self.current] {
            Some(range) => Ok(range.clone()),
            None => self.expand(),
        }
    }

    #[inline(never)]
    fn expand(&mut self) -> Result<Range<usize>> {
        let state = self.snapshot();
        if self.transitions.len().max(self.known.len()) > MOST_REMEMBERED {
            self.transitions.clear();
            self.known.clear();
            self.restore(&state)?;
        }
        let start = self.transitions.len();
        if !self.flags()?.has(Flags::ERROR) {
            self.general.transitions(&state.0.words, |target, [label, answer]| {
                let entry = self.known.entry(Snapshot::new(target, &self.machine));
                self.transitions.push(Transition {
                    label: label.expect("labels are wanted").clone(),
                    answer: answer.cloned(),
                    target: entry.index(),
                });
                entry.or_default();
                ControlFlow::Continue(())
            })?;
        }
        let range = start..self.transitions.len();
        self.known[self.current] = Some(range.clone());
        Ok(range)
    }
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
