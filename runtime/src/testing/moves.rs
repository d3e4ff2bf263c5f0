//! Labels, each prepared once for testing.

use std::rc::Rc;
use std::sync::Arc;

use ahash::HashMap;

use super::bindings::Bindings;
use super::{Invocation, Step};
use crate::graph::{Label, StepKind};

pub(super) struct Move {
    pub label: Arc<Label>,
    pub step: Step,
    /// Equal for calls that send the same message, whatever rule allows them. Other steps have none.
    pub choice: Option<usize>,
    /// The message of a call that holds no object or variable.
    pub message: Option<Arc<Invocation>>,
    /// Its position among the moves.
    pub id: usize,
}

#[derive(Default)]
pub(super) struct Moves {
    known: HashMap<Arc<Label>, Rc<Move>>,
    choices: HashMap<(String, String), usize>,
    count: usize,
}

impl Moves {
    pub fn len(&self) -> usize {
        self.count
    }

    /// The number that calls with this label share, if one has been prepared.
    pub fn choice(&self, label: &Label) -> Option<usize> {
        self.choices.get(&choice_key(label)).copied()
    }

    pub fn prepare(&mut self, label: &Arc<Label>) -> Rc<Move> {
        self.known.get(label).cloned().unwrap_or_else(|| {
            let prepared = self.prepare_once(label);
            self.known.insert(label.clone(), prepared.clone());
            prepared
        })
    }

    /// For a label that is not worth remembering.
    pub fn prepare_once(&mut self, label: &Arc<Label>) -> Rc<Move> {
        let (step, is_call, next) = (Step::from(&**label), label.kind == StepKind::Call, self.choices.len());
        self.count += 1;
        Rc::new(Move {
            label: label.clone(),
            choice: is_call.then(|| *self.choices.entry(choice_key(label)).or_insert(next)),
            message: is_call.then(|| step.invocation(&Bindings::default())).flatten().map(Arc::new),
            step,
            id: self.count - 1,
        })
    }
}

/// The text alone would not do: it hides the declaring type, and what a `ToString` leaves out.
fn choice_key(label: &Label) -> (String, String) {
    let action = label.action.as_ref().map(|action| action.name());
    let Label { kind, receiver, arguments, result, .. } = label;
    let values = format!("{kind:?}{receiver:?}{arguments:?}{result:?}");
    (action.unwrap_or_default(), values)
}
