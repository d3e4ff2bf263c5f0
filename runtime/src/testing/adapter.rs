//! The interface between mvm and a system under test.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Events;
use crate::graph::{reals, wire};

/// Translates the model's actions for a real system.
///
/// Values are JSON, as in the adapter protocol. A panic fails the test.
pub trait Adapter {
    /// Brings the system to its initial state. Until the next reset, its events go to `events`.
    fn reset(&mut self, events: Events) -> Result<(), AdapterError>;

    /// Performs one call and reports its outputs.
    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError>;

    /// What the system has logged since the last reset, for the report of a failure.
    fn log(&mut self) -> String {
        String::new()
    }

    /// Called several times a second while a test waits for an event. A host can look for its own
    /// signals here, and cancel the run.
    fn while_waiting(&mut self) {}
}

/// A call to the system, or an event from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    /// The declaring type's simple name, a dot, and the member's name.
    pub action: String,
    /// The object of an instance action.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Json>,
    /// Without `out` parameters.
    #[serde(default)]
    pub args: Vec<Json>,
}

impl Invocation {
    /// The argument at `index`, as a Rust value.
    pub fn arg<'a, T: Deserialize<'a>>(&'a self, index: usize) -> Result<T, AdapterError> {
        self.read(self.args.get(index), format_args!("argument {index}"))
    }

    /// The object of an instance action, as the value that the adapter chose for it.
    pub fn target<'a, T: Deserialize<'a>>(&'a self) -> Result<T, AdapterError> {
        self.read(self.target.as_ref(), format_args!("the target"))
    }

    /// The error for an action that an adapter does not implement.
    pub fn unknown(&self) -> AdapterError {
        AdapterError::Inconclusive(format!("the adapter does not know {}", self.action))
    }

    fn read<'a, T: Deserialize<'a>>(
        &self,
        json: Option<&'a Json>,
        what: std::fmt::Arguments<'_>,
    ) -> Result<T, AdapterError> {
        reals::deserialize(json.unwrap_or(&Json::Null)).map_err(|error| {
            AdapterError::Inconclusive(format!("cannot read {what} of {}: {error}", self.action))
        })
    }
}

/// The outputs of a call.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The result, or the new object of a constructor.
    #[serde(default, skip_serializing_if = "Json::is_null")]
    pub value: Json,
    /// The `out` and `ref` parameters, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outs: Vec<Json>,
}

impl Reply {
    /// The reply of a call without outputs.
    pub fn void() -> Self {
        Self::default()
    }

    /// A reply with a result and nothing else.
    pub fn value(value: impl Into<Json>) -> Self {
        Self { value: value.into(), outs: Vec::new() }
    }

    /// Adds the next `out` or `ref` value.
    pub fn out(mut self, value: impl Into<Json>) -> Self {
        self.outs.push(value.into());
        self
    }
}

/// An `f32` or `f64` as JSON. `json!` would turn NaN and the infinities into `null`.
pub fn real(value: impl Into<f64>) -> Json {
    wire::real_to_json(value.into())
}

/// Why an adapter could not do what it was asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AdapterError {
    /// The system threw or crashed: the test fails.
    #[error("{0}")]
    Failed(String),
    /// The set-up is at fault: the test has no verdict.
    #[error("{0}")]
    Inconclusive(String),
    /// The system hangs: the test fails, and no further one is tried.
    #[error("{0}")]
    Unresponsive(String),
    /// The adapter is out of reach or breaks the protocol: the run ends without a verdict.
    #[error("{0}")]
    Broken(String),
}

/// Runs adapter code, turning its panic into a failure.
pub(super) fn guarded<T>(code: impl FnOnce() -> Result<T, AdapterError>) -> Result<T, AdapterError> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(code)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(AdapterError::Failed(format!("panic: {}", text.unwrap_or("no message"))))
    })
}
