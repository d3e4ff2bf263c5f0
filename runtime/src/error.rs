//! The errors that the library returns.

use std::path::PathBuf;

use mvm_compiler::diagnostic::{Diagnostic, Report};

use crate::graph::Fault;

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
    #[error("{}: {source}", path.display())]
    Io {
        path: PathBuf,
        source: std::io::Error,
    },
}

impl Error {
    /// For `map_err`: names the file that an operation failed on.
    pub fn io(path: impl Into<PathBuf>) -> impl FnOnce(std::io::Error) -> Self {
        |source| Self::Io {
            path: path.into(),
            source,
        }
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Model(report)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Model(diagnostic.into())
    }
}
