//! Carries errors to Python, and Python's exceptions through a run.

use std::sync::{Arc, Mutex};

use mvm::explore::{Cancel, Options, Progress};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

create_exception!(mvm, Error, PyException, "mvm could not do what it was asked.");
create_exception!(mvm, ModelError, Error, "The model is wrong, or cannot be read.");
create_exception!(mvm, Thrown, Error, "Model code threw an exception.");
create_exception!(mvm, LimitError, Error, "Model code ran past a limit.");

pub fn raise(error: mvm::Error) -> PyErr {
    let message = error.to_string();
    match error {
        mvm::Error::Model(_) | mvm::Error::Io { .. } => ModelError::new_err(message),
        mvm::Error::Usage(_) => PyValueError::new_err(message),
        mvm::Error::Thrown(_) => Thrown::new_err(message),
        mvm::Error::Limit(_) => LimitError::new_err(message),
        _ => Error::new_err(message),
    }
}

/// Turns an exception in Python, such as Ctrl-C's, into a cancellation, and raises it afterwards.
#[derive(Clone, Default)]
pub struct Interrupt {
    pub cancel: Cancel,
    cause: Arc<Mutex<Option<PyErr>>>,
}

impl Interrupt {
    pub fn by(&self, cause: PyErr) {
        self.cancel.cancel();
        self.cause.lock().expect("nothing panics with it").get_or_insert(cause);
    }

    /// Options under which an exploration heeds signals, and tells `progress` its counts.
    pub fn options(&self, progress: Option<Py<PyAny>>) -> Options {
        let interrupt = self.clone();
        let report = move |Progress { counts, .. }| {
            let outcome = Python::attach(|py| {
                py.check_signals()?;
                progress.iter().try_for_each(|it| it.call1(py, (counts.states, counts.transitions)).map(drop))
            });
            outcome.unwrap_or_else(|cause| interrupt.by(cause));
        };
        Options::default().with(|it| {
            it.cancel = self.cancel.clone();
            it.progress = Some(Arc::new(report));
        })
    }

    pub fn conclude<T>(self, outcome: mvm::Result<T>) -> PyResult<T> {
        let cause = self.cause.lock().expect("nothing panics with it").take();
        cause.map_or_else(|| outcome.map_err(raise), Err)
    }
}
