//! What stops a piece of code from compiling.
//!
//! A problem travels as the error of a `Result` up to the nearest statement, so one mistake gives one
//! message. It is reported only if that statement is linked.

use std::rc::Rc;

use mvm_vm::Span;

use crate::diagnostic::Diagnostic;
pub(super) use crate::syntax::with_stack;

pub(super) const RAISING_TYPE_SIZE: &str =
    "if the type is meant to be so large, `--max-nesting` raises the limit";

#[derive(Clone, Debug)]
pub(super) struct Problem(pub Diagnostic);

pub(super) type Res<T> = Result<T, Problem>;

/// A result that is worked out once and shared.
pub(super) type Shared<T> = Res<Rc<T>>;

impl Problem {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self(Diagnostic::error(span, message))
    }

    /// Valid C# that mvm cannot run: a warning when it is linked, an error when it is executed.
    pub fn unsupported(span: Span, what: &str) -> Self {
        Self(Diagnostic::warning(span, format!("mvm does not support {what}")))
    }

    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self(self.0.with_help(help))
    }

    /// The diagnostic for a caller that cannot go on without the result.
    pub fn into_error(self) -> Diagnostic {
        self.0.into_error()
    }
}

pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Res<T> {
    Err(Problem::error(span, message))
}
