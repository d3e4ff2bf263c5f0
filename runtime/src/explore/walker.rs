//! Steps through a machine under the host's control.

use std::fmt;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use serde::de::DeserializeOwned;

use super::fused::{Expanders, Fused};
use super::known::Known;
use super::{Identity, Rows, Snapshot};
use crate::behavior::{Doubt, Shortcut, Taken};
use crate::graph::{Details, Fault, Flags, Label};
use crate::{Arguments, Error, Result, Value};

/// An event, or a call with one of its returns.
#[derive(Clone, Debug)]
pub struct Transition {
    pub label: Arc<Label>,
    /// The return. A call that throws has none.
    pub answer: Option<Arc<Label>>,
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
pub struct Walker {
    general: Fused,
    shortcut: Option<Shortcut>,
    machine: Identity,
    initial: Vec<Snapshot>,
    known: Known,
    position: Position,
    /// The targets of the state that is being expanded.
    targets: Rows,
}

/// The current state.
#[derive(Default)]
struct Position {
    /// Its number among the known states. Without one, it is `loose`.
    id: Option<usize>,
    loose: Vec<u64>,
}

/// A step that has been taken, by where its labels are.
enum Step {
    Known(usize),
    Short(Taken),
}

impl Position {
    #[inline]
    fn words<'a>(&'a self, known: &'a Known) -> &'a [u64] {
        self.id.map_or(&self.loose, |id| known.states.get(id))
    }

    fn loosen(&mut self, known: &Known) {
        if let Some(id) = self.id.take() {
            known.states.get(id).clone_into(&mut self.loose);
        }
    }
}

impl Walker {
    pub(crate) fn new(expanders: &Expanders, shortcut: Option<Shortcut>, machine: Identity) -> Result<Self> {
        let mut general = Fused::new(expanders, true)?;
        let initial = general.distinct_initial()?;
        let initial: Vec<Snapshot> = initial.iter().map(|words| Snapshot::new(words, machine)).collect();
        let first = initial.first().ok_or_else(|| Error::Usage("the machine has no initial state".into()))?;
        let position = Position { id: None, loose: first.words.to_vec() };
        let (known, targets) = Default::default();
        Ok(Self { general, shortcut, machine, initial, known, position, targets })
    }

    /// A new walker is in the first of these. A test suite has one for each case.
    pub fn initial(&self) -> &[Snapshot] {
        &self.initial
    }

    /// The transitions that are enabled, always in the same order.
    #[inline]
    pub fn steps(&mut self) -> Result<&[Transition]> {
        let range = self.enabled()?;
        Ok(&self.known.transitions[range])
    }

    /// Takes the transition at `index` of [`Self::steps`].
    #[inline]
    pub fn take(&mut self, index: usize) -> Result<&Transition> {
        match self.advance(|_| true, index)? {
            Some(step) => Ok(self.transition(step)),
            None => {
                let count = self.enabled()?.len();
                Err(Error::Usage(format!("there is no step {index}: {count} are enabled")))
            }
        }
    }

    /// Takes the first transition of the action with this member name and these arguments. If none
    /// is enabled, the walker stays where it is.
    pub fn perform(&mut self, member: &str, arguments: impl Arguments) -> Result<Option<&Transition>> {
        let step = arguments.with_values(|arguments| {
            let fits = |Transition { label, .. }: &Transition| {
                label.action.as_ref().is_some_and(|action| action.member == member)
                    && label.arguments.len() == arguments.len()
                    && label.arguments.iter().zip(arguments).all(|(a, b)| is_given(a, b))
            };
            self.advance(fits, 0)
        })?;
        Ok(step.map(|step| self.transition(step)))
    }

    #[inline]
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.position.words(&self.known), self.machine)
    }

    #[inline]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.machine != self.machine {
            return Err(Error::Usage("the snapshot is of another machine".into()));
        }
        self.position.id = self.known.find(&snapshot.words, snapshot.hash);
        if self.position.id.is_none() {
            snapshot.words[..].clone_into(&mut self.position.loose);
        }
        Ok(())
    }

    pub fn is_accepting(&mut self) -> Result<bool> {
        let flags = self.general.expander.flags(self.position.words(&self.known))?;
        Ok(flags.has(Flags::ACCEPTING) && !flags.has(Flags::ERROR))
    }

    /// What is wrong, if this is an error state.
    pub fn fault(&mut self) -> Result<Option<Fault>> {
        Ok(self.general.expander.details(self.position.words(&self.known), false)?.fault)
    }

    /// Reads the static fields that the machine uses, as a map from `Class.field`. Values look as
    /// in the adapter protocol, and an object as a map of its fields.
    pub fn state<T: DeserializeOwned>(&mut self) -> Result<T> {
        let fields = self.general.expander.fields(self.position.words(&self.known))?;
        crate::graph::reals::deserialize(&super::fields::to_json(&fields))
            .map_err(|error| Error::Usage(format!("the state does not fit: {error}")))
    }

    /// The fields, objects and probes of the state, as text.
    pub fn details(&mut self) -> Result<Details> {
        self.general.expander.details(self.position.words(&self.known), true)
    }

    /// Of the `wanted` transitions, takes the one after the first `skipped`.
    #[inline]
    fn advance(&mut self, wanted: impl Fn(&Transition) -> bool, skipped: usize) -> Result<Option<Step>> {
        if let (None, Some(shortcut)) = (self.listed(), &mut self.shortcut) {
            self.position.loosen(&self.known);
            if let Ok(taken) = shortcut.take(&mut self.position.loose, &wanted, skipped) {
                return Ok(taken.map(Step::Short));
            }
        }
        let found = self.enabled()?.filter(|&at| wanted(&self.known.transitions[at])).nth(skipped);
        if let Some(at) = found {
            self.position.id = Some(self.known.targets[at]);
        }
        Ok(found.map(Step::Known))
    }

    #[inline]
    fn transition(&self, step: Step) -> &Transition {
        match step {
            Step::Known(at) => &self.known.transitions[at],
            Step::Short(taken) => self.shortcut.as_ref().expect("it took the step").transition(taken),
        }
    }

    #[inline]
    fn listed(&self) -> Option<Range<usize>> {
        self.known.steps[self.position.id?].clone()
    }

    #[inline]
    fn enabled(&mut self) -> Result<Range<usize>> {
        self.listed().map_or_else(|| self.list(), Ok)
    }

    #[inline(never)]
    fn list(&mut self) -> Result<Range<usize>> {
        if self.known.is_full() {
            self.position.loosen(&self.known);
            self.known.clear();
        }
        let id = *self.position.id.get_or_insert_with(|| self.known.find_or_add(&self.position.loose));
        if let Some(range) = self.listed() {
            return Ok(range);
        }
        if self.expand_by_shortcut(id).is_err() {
            self.expand_in_general(id)?;
        }
        Ok(self.known.link(id, &self.targets))
    }

    /// Drops what an expansion that did not end has appended.
    fn begin_expansion(&mut self) {
        self.known.transitions.truncate(self.known.targets.len());
        self.targets.clear();
    }

    fn expand_by_shortcut(&mut self, id: usize) -> Result<(), Doubt> {
        self.begin_expansion();
        let Known { states, transitions, .. } = &mut self.known;
        self.shortcut.as_mut().ok_or(Doubt)?.expand(states.get(id), transitions, &mut self.targets)
    }

    fn expand_in_general(&mut self, id: usize) -> Result<()> {
        self.begin_expansion();
        let Known { states, transitions, .. } = &mut self.known;
        let (state, start) = (states.get(id), transitions.len());
        if self.general.expander.flags(state)?.has(Flags::ERROR) {
            return Ok(());
        }
        self.general.transitions(state, |target, [label, answer]| {
            let label = label.expect("labels are wanted").clone();
            transitions.push(Transition { label, answer: answer.cloned() });
            self.targets.push(target);
            ControlFlow::Continue(())
        })?;
        if let Some(shortcut) = &mut self.shortcut {
            shortcut.learn(state, &transitions[start..], &self.targets);
        }
        Ok(())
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
