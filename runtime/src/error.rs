//! The errors that the library returns.

use std::path::PathBuf;

use mvm_compiler::diagnostic::{Diagnostic, Report, Severity};
use mvm_compiler::source::{SourceFile, SourceMap, Span};
use mvm_vm::{Failure, FailureKind};

use crate::graph::{Fault, Frame, Stopped};
use crate::transform::TransformError;

/// What mvm's functions return.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why mvm could not do what it was asked. An error state or a failed test is a result instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is wrong, or needs something that mvm does not support.
    #[error("{0}")]
    Model(Report),
    /// The request is wrong, such as an unknown machine or an argument of another type.
    #[error("{0}")]
    Usage(String),
    /// Model code threw where no error state can stand for it, such as in an evaluated expression.
    #[error("{0}")]
    Thrown(Box<Fault>),
    /// Model code ran past a limit on its time or memory.
    #[error("{0}")]
    Limit(Box<Fault>),
    /// There is no verdict, for example because an adapter could not be reached.
    #[error("{0}")]
    NoVerdict(String),
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
}

impl Error {
    /// What it means that model code failed where no error state can stand for it.
    pub(crate) fn of(failure: &Failure, sources: &SourceMap) -> Self {
        let fault = || Box::new(Fault::of(failure, sources));
        match failure.kind {
            FailureKind::Fuel | FailureKind::Memory => Self::Limit(fault()),
            FailureKind::Unsupported => {
                let span = own_span(failure, sources);
                let diagnostic = Diagnostic::new(Severity::Error, span, &failure.message);
                Self::Model(Report::new(sources.clone(), [diagnostic]))
            }
            _ => Self::Thrown(fault()),
        }
    }

    pub(crate) fn out_of_memory() -> Self {
        Self::NoVerdict("no memory is left".into())
    }

    /// For `map_err`: names the file that an operation failed on.
    pub fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io { path: path.into(), source }
    }
}

impl Fault {
    /// Its location is the innermost one in the user's own files.
    pub(crate) fn of(failure: &Failure, sources: &SourceMap) -> Self {
        let frames = failure
            .trace
            .iter()
            .map(|frame| Frame { function: frame.function.clone(), location: sources.locate(frame.span) });
        Self {
            message: failure.message.clone(),
            location: own_span(failure, sources).and_then(|span| sources.locate(span)),
            stack: frames.collect(),
        }
    }
}

fn own_span(failure: &Failure, sources: &SourceMap) -> Option<Span> {
    let is_library = |file: &SourceFile| file.path().to_string_lossy().starts_with('<');
    let mut spans = failure.trace.iter().map(|frame| frame.span);
    let innermost = spans.clone().next();
    spans.find(|span| sources.file(span.file).is_some_and(|file| !is_library(file))).or(innermost)
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Model(report)
    }
}

impl From<TransformError> for Error {
    fn from(error: TransformError) -> Self {
        match error {
            TransformError::Stopped(stopped) => stopped.into(),
            _ => Self::Usage(error.to_string()),
        }
    }
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        Self::NoVerdict(stopped.to_string())
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Model(diagnostic.into())
    }
}
