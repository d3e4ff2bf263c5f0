//! The ways in which a call can end without returning.

use crate::span::Span;

/// Why a call did not return. [`Context::failure`](crate::Context::failure) has the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Stop {
    /// A condition was false.
    Disabled = 1,
    /// An exception, which a handler may still catch.
    Thrown = 2,
    /// A limit or a trap, which nothing catches.
    Aborted = 3,
}

/// An exception that an instruction raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Fault {
    NullReference,
    IndexOutOfRange,
    DivideByZero,
    Overflow,
    ArrayTypeMismatch,
    Immutable,
}

impl Fault {
    /// The exception's type and message.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Fault::NullReference => {
                ("System.NullReferenceException", "Object reference not set to an instance of an object.")
            }
            Fault::IndexOutOfRange => {
                ("System.IndexOutOfRangeException", "Index was outside the bounds of the array.")
            }
            Fault::DivideByZero => ("System.DivideByZeroException", "Attempted to divide by zero."),
            Fault::Overflow => ("System.OverflowException", "Arithmetic operation resulted in an overflow."),
            Fault::ArrayTypeMismatch => (
                "System.ArrayTypeMismatchException",
                "Attempted to access an element as a type incompatible with the array.",
            ),
            Fault::Immutable => (
                "System.InvalidOperationException",
                "A CompoundValue cannot change after its construction, nor can a record that is an action's argument.",
            ),
        }
    }
}

/// An uncaught exception or an abort.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    /// For an exception, `Full.TypeName: message`.
    pub message: String,
    /// The calls under way, innermost first.
    pub trace: Vec<TraceFrame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Exception,
    /// A failed assertion, or a value that cannot be generated: an error that no `catch` sees.
    Assertion,
    StackDepth,
    Fuel,
    Memory,
    /// Code that mvm does not support.
    Unsupported,
}

impl FailureKind {
    /// Whether the model is at fault, so that the step leads to an error state.
    pub fn is_error_state(self) -> bool {
        matches!(self, FailureKind::Exception | FailureKind::Assertion | FailureKind::StackDepth)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TraceFrame {
    pub function: String,
    pub span: Span,
}
