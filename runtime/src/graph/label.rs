//! What a step says: its action, values, constraints and requirements.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use mvm_vm::Value;
use mvm_vm::open::Constraint;
use serde::{Deserialize, Serialize};

use super::{Action, Location};

/// The kinds of atomic step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    /// The tester chooses it.
    Call,
    /// The answer to a call.
    Return,
    /// Something that the system does by itself.
    Event,
    /// Only tests a constraint on values seen earlier, and is no part of a trace.
    Check,
}

impl StepKind {
    /// True for the steps that the system under test chooses.
    pub fn is_observable(self) -> bool {
        matches!(self, Self::Return | Self::Event)
    }
}

/// The label of an atomic step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// Whether it is a call, a return or an event.
    pub kind: StepKind,
    /// `None` for `call <error>()` and for a check.
    pub action: Option<Arc<Action>>,
    /// As Spec Explorer prints it: `call F(1,"a")`, `return F/3`.
    pub text: String,
    /// The object of an instance action.
    pub receiver: Option<Value>,
    /// In declaration order. A call or event has its plain and `ref` parameters here, a return its
    /// `out` and `ref` parameters.
    pub arguments: Vec<Value>,
    /// What a return gives.
    pub result: Option<Value>,
    /// The variables that this step binds. Any other in its values was bound earlier on the path.
    pub binds: Vec<Arc<str>>,
    /// What the step needs of variables that earlier steps bound.
    pub preconstraints: Vec<Constraint>,
    /// For each variable in `preconstraints`, the values that it could have before this step.
    pub domains: Vec<Constraint>,
    /// What must hold of the variables that this step binds.
    pub constraints: Vec<Constraint>,
    /// In the order of capture.
    pub requirements: Vec<Requirement>,
    /// The rule that made the step, or else the place in the script.
    pub source: Option<Location>,
}

impl Label {
    /// A label with no action, values or requirements.
    pub fn new(kind: StepKind, text: impl Into<String>) -> Self {
        Self {
            kind,
            action: None,
            text: text.into(),
            receiver: None,
            arguments: Vec::new(),
            result: None,
            binds: Vec::new(),
            preconstraints: Vec::new(),
            domains: Vec::new(),
            constraints: Vec::new(),
            requirements: Vec::new(),
            source: None,
        }
    }

    /// This call and its return as one text: `Ring(2)/True`.
    pub fn joined(&self, answer: &Label) -> String {
        let call = self.text.strip_prefix("call ").unwrap_or(&self.text);
        format!("{call}{}", answer.outputs())
    }

    /// The text of a return from its slash on: `/True`.
    pub fn outputs(&self) -> &str {
        self.text.find('/').map_or("", |slash| &self.text[slash..])
    }
}

impl Eq for Label {}

impl Hash for Label {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
        self.requirements.hash(hasher);
        self.preconstraints.hash(hasher);
        self.constraints.hash(hasher);
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A requirement that a step covers.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Requirement {
    /// The text that the model passed.
    pub id: String,
    /// True for `Requirement.AssumeCaptured`: something other than the model checks it.
    pub assumed: bool,
}
