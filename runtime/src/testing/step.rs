//! One call, return or event of the model, in the terms of an adapter.

use std::sync::Arc;

use serde_json::Value as Json;

use super::bindings::{Bindings, Fresh};
use super::{Invocation, Pattern, Reply, write_json};
use crate::graph::pattern::patterns;
use crate::graph::{ActionKind, Constraint, Label, StepKind};

/// One call, return or event that the model allows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    /// As the adapter protocol names it. Empty in a return.
    pub(crate) action: String,
    pub(crate) target: Option<Pattern>,
    /// In a return, the `out` and `ref` values.
    pub(crate) args: Vec<Pattern>,
    /// The result, or the new object of a constructor.
    pub(crate) value: Option<Pattern>,
    /// The variables that this step binds anew.
    pub(crate) binds: Vec<Arc<str>>,
    /// What must hold of variables before the step.
    pub(crate) given: Vec<(Arc<str>, Pattern)>,
    /// What must hold of them after it.
    pub(crate) such_that: Vec<(Arc<str>, Pattern)>,
    pub(crate) requirements: Vec<String>,
}

/// What the system did, or what a log says was done to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Exchange {
    /// What the tester asked for.
    Call(Arc<Invocation>),
    /// What the system answered.
    Return(Reply),
    /// What the system raised.
    Event(Invocation),
}

impl Exchange {
    pub(super) fn kind(&self) -> StepKind {
        match self {
            Self::Call(_) => StepKind::Call,
            Self::Return(_) => StepKind::Return,
            Self::Event(_) => StepKind::Event,
        }
    }

    /// The arguments or outputs, then the result of a return.
    pub(super) fn values(&self) -> impl Iterator<Item = &Json> {
        let (arguments, result) = match self {
            Self::Call(call) => (&call.args, None),
            Self::Event(event) => (&event.args, None),
            Self::Return(reply) => (&reply.outs, Some(&reply.value)),
        };
        arguments.iter().chain(result)
    }

    /// Like a label, but with the adapter's own values.
    pub(super) fn describe(&self, pending_call: &str) -> String {
        let joined = |values: &[Json], prefix: &str| {
            let values = values.iter().map(|value| format!("{prefix}{}", write_json(value)));
            values.collect::<Vec<_>>().join(",")
        };
        let invocation = |word: &str, invocation: &Invocation| {
            let Invocation { action, args, .. } = invocation;
            let target = invocation.target.as_ref();
            let target = target.map_or_else(String::new, |target| format!(" on {}", write_json(target)));
            format!("{word} {}({}){target}", action.escape_debug(), joined(args, ""))
        };
        match self {
            Self::Call(call) => invocation("call", call),
            Self::Event(event) => invocation("event", event),
            Self::Return(Reply { value, outs }) => {
                let member = pending_call.rsplit('.').next().unwrap_or_default();
                match (joined(outs, "out ").as_str(), value) {
                    ("", value) => format!("return {member}/{}", write_json(value)),
                    (outs, Json::Null) => format!("return {member}/[{outs}]"),
                    (outs, value) => format!("return {member}/[{outs}]:{}", write_json(value)),
                }
            }
        }
    }
}

impl From<&Label> for Step {
    fn from(label: &Label) -> Self {
        let conditions = |constraints: &[Constraint]| {
            let condition = |it: &Constraint| (it.variable.clone(), Pattern::from(&it.relation));
            constraints.iter().map(condition).collect()
        };
        let action = label.action.as_deref();
        let constructs = action.is_some_and(|action| action.kind == ActionKind::Constructor);
        let returns = label.kind == StepKind::Return;
        let receiver = label.receiver.as_ref().map(Pattern::from);
        let (target, value) = match (returns, constructs) {
            (true, true) => (None, receiver),
            (true, false) => (None, label.result.as_ref().map(Pattern::from)),
            (false, _) => (receiver.filter(|_| !constructs), None),
        };
        Self {
            action: action.filter(|_| !returns).map(|it| it.name()).unwrap_or_default(),
            target,
            args: patterns(&label.arguments),
            value,
            binds: label.binds.clone(),
            given: conditions(&label.preconstraints),
            such_that: conditions(&label.constraints),
            requirements: label.requirements.iter().map(|it| it.id.clone()).collect(),
        }
    }
}

impl Step {
    /// Whether the values seen so far allow this step.
    pub(super) fn is_enabled(&self, bindings: &Bindings) -> bool {
        let mut attempt = bindings.attempt(&[]);
        (self.given.iter()).all(|(variable, allowed)| attempt.holds(variable, allowed))
    }

    /// The message for this call, unless an argument is left open.
    pub(super) fn invocation(&self, bindings: &Bindings) -> Option<Invocation> {
        if !self.binds.is_empty() {
            return None;
        }
        Some(Invocation {
            action: self.action.clone(),
            target: match &self.target {
                Some(target) => Some(bindings.encode(target)?),
                None => None,
            },
            args: bindings.encode_all(&self.args)?,
        })
    }

    /// What this step binds if `exchange` is an occurrence of it.
    pub(super) fn accept(&self, exchange: &Exchange, bindings: &Bindings) -> Option<Fresh> {
        let mut attempt = bindings.attempt(&self.binds);
        let mut invoked = |seen: &Invocation| {
            let target = seen.target.as_ref().unwrap_or(&Json::Null);
            seen.action == self.action
                && (self.target.as_ref()).is_none_or(|pattern| attempt.matches(pattern, target))
                && attempt.matches_all(&self.args, &seen.args)
        };
        let fits = match exchange {
            Exchange::Call(call) => invoked(call),
            Exchange::Event(event) => invoked(event),
            Exchange::Return(reply) => {
                (self.value.as_ref()).is_none_or(|pattern| attempt.matches(pattern, &reply.value))
                    && attempt.matches_all(&self.args, &reply.outs)
            }
        };
        let mut such_that = self.such_that.iter();
        (fits
            && self.is_enabled(bindings)
            && such_that.all(|(variable, allowed)| attempt.holds(variable, allowed)))
        .then(|| attempt.into_fresh())
    }

    /// Shows `visitor` each pattern in the step's values.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Pattern)) {
        for pattern in self.target.iter().chain(&self.args).chain(&self.value) {
            pattern.visit(visitor);
        }
    }
}

/// Why a call cannot be made.
pub(crate) fn open_argument(call: &Label) -> String {
    format!(
        "`{call}` leaves an argument open, so no test can make it; \
         give it values, or compose the scenario with a model program"
    )
}
