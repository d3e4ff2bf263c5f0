//! Makes the Python half's bridge to a system under test an adapter.

use mvm::testing::{self, Adapter, AdapterError, Invocation, Reply, Report, Verdict};
use pyo3::exceptions::{PyException, PyNotImplementedError, PyValueError};
use pyo3::prelude::*;

use crate::errors::Interrupt;

pub struct System {
    bridge: Py<PyAny>,
    interrupt: Interrupt,
}

impl System {
    pub fn new(bridge: Py<PyAny>, interrupt: Interrupt) -> Self {
        Self { bridge, interrupt }
    }

    fn run<T>(&self, code: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> Result<T, AdapterError> {
        Python::attach(|py| {
            code(self.bridge.bind(py)).map_err(|error| {
                let traceback = error.traceback(py).and_then(|traceback| traceback.format().ok());
                let message = format!("{error}\n{}", traceback.unwrap_or_default());
                if error.is_instance_of::<PyNotImplementedError>(py) {
                    AdapterError::Inconclusive(message)
                } else if error.is_instance_of::<PyException>(py) {
                    AdapterError::Failed(message)
                } else {
                    self.interrupt.by(error);
                    AdapterError::Broken(message)
                }
            })
        })
    }
}

impl Adapter for System {
    fn reset(&mut self, events: testing::Events) -> Result<(), AdapterError> {
        self.run(|bridge| bridge.call_method1("reset", (Events(events),)).map(drop))
    }

    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError> {
        let broken = |error: serde_json::Error| AdapterError::Broken(error.to_string());
        let call = testing::write_json(&serde_json::to_value(call).map_err(broken)?);
        let reply: String = self.run(|bridge| bridge.call_method1("call", (call,))?.extract())?;
        serde_json::from_value(testing::read_json(&reply).map_err(AdapterError::Broken)?).map_err(broken)
    }

    /// Python only notices a signal while it runs, which it does not while a test waits.
    fn while_waiting(&mut self) {
        if let Err(cause) = Python::attach(|py| py.check_signals()) {
            self.interrupt.by(cause);
        }
    }
}

/// The verdict, the first reason why it is no pass, and the coverage.
pub fn describe(report: &Report) -> String {
    let failure = report.failures().map(|(_, failure)| failure.to_string());
    let doubts = report.cases.iter().filter_map(|case| match &case.verdict {
        Verdict::Inconclusive(why) => Some(why.clone()),
        _ => None,
    });
    let reason = failure.chain(report.aborted.clone()).chain(doubts).take(1);
    let verdict = format!("{}: {}", report.machine, report.qualified_verdict());
    let parts = [verdict].into_iter().chain(reason).chain([report.coverage.to_string()]);
    Vec::from_iter(parts.map(|part| part.trim_end().to_owned())).join("\n")
}

#[pyclass(frozen)]
pub struct Events(testing::Events);

#[pymethods]
impl Events {
    fn push(&self, event: &str) -> PyResult<()> {
        let event = testing::read_json(event).map_err(PyValueError::new_err)?;
        let event =
            serde_json::from_value(event).map_err(|error| PyValueError::new_err(error.to_string()))?;
        self.0.push(event);
        Ok(())
    }

    fn idle(&self) {
        self.0.idle();
    }

    fn synchronous(&self) {
        self.0.synchronous();
    }
}
