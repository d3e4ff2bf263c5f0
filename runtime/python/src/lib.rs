//! The native half of the Python package. Structured values cross as JSON text, which the Python
//! half turns into typed objects.

mod system;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use mvm::explore::{Cancel, Options};
use mvm::{SwitchValue, testing};
use pyo3::create_exception;
use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

create_exception!(mvm, Error, PyException, "mvm could not do what it was asked.");
create_exception!(mvm, ModelError, Error, "The model is wrong, or cannot be read.");
create_exception!(mvm, Thrown, Error, "Model code threw an exception.");
create_exception!(mvm, LimitError, Error, "Model code ran past a limit.");

fn raise(error: mvm::Error) -> PyErr {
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
struct Interrupt {
    cancel: Cancel,
    cause: Arc<Mutex<Option<PyErr>>>,
}

impl Interrupt {
    fn by(&self, cause: PyErr) {
        self.cancel.cancel();
        self.cause.lock().expect("nothing panics with it").get_or_insert(cause);
    }

    fn options(&self) -> Options {
        let interrupt = self.clone();
        let poll =
            move |_| Python::attach(|py| py.check_signals()).unwrap_or_else(|cause| interrupt.by(cause));
        Options { cancel: self.cancel.clone(), progress: Some(Arc::new(poll)), ..Options::default() }
    }

    fn conclude<T>(self, outcome: mvm::Result<T>) -> PyResult<T> {
        let cause = self.cause.lock().expect("nothing panics with it").take();
        cause.map_or_else(|| outcome.map_err(raise), Err)
    }
}

#[pyclass(frozen)]
struct Model(mvm::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(path: Option<PathBuf>, texts: Vec<(String, String)>) -> PyResult<Self> {
        let builder = path.into_iter().fold(mvm::Model::builder(), mvm::ModelBuilder::path);
        let builder = texts.into_iter().fold(builder, |builder, (name, text)| builder.text(name, text));
        builder.build().map(Self).map_err(raise)
    }

    fn machines(&self) -> Vec<String> {
        self.0.machines().iter().map(|machine| machine.name.clone()).collect()
    }

    fn eval(&self, py: Python<'_>, expression: &str) -> PyResult<String> {
        py.detach(|| self.0.eval(expression)).map_err(raise)
    }

    fn machine(&self, name: &str, switches: Vec<(String, String)>) -> PyResult<Machine> {
        let switches = switches.into_iter().map(|(name, value)| (name, SwitchValue::parse(&value)));
        self.0.machine_with(name, &switches.collect::<Vec<_>>()).map(Machine).map_err(raise)
    }
}

#[pyclass(frozen)]
struct Machine(mvm::Machine);

#[pymethods]
impl Machine {
    fn explore(&self, py: Python<'_>, threads: Option<usize>, max_memory: Option<u64>) -> PyResult<String> {
        let interrupt = Interrupt::default();
        let options = Options { threads, max_memory, ..interrupt.options() };
        let exploration = interrupt.conclude(py.detach(|| self.0.explore(&options)))?;
        Ok(exploration.summary().to_string())
    }

    fn walker(&self) -> PyResult<Walker> {
        Ok(Walker(Mutex::new(self.0.walker().map_err(raise)?)))
    }

    /// Gives the report as JSON and as text.
    fn test(
        &self,
        py: Python<'_>,
        bridge: Py<PyAny>,
        on_the_fly: bool,
        seed: u64,
        max_steps: Option<u64>,
    ) -> PyResult<(String, String)> {
        let interrupt = Interrupt::default();
        let options = testing::Options {
            seed,
            max_steps,
            cancel: interrupt.cancel.clone(),
            ..testing::Options::of(self.0.switches())
        };
        let mut system = system::System::new(bridge, interrupt.clone());
        // Python's other threads must be able to raise events while a test waits for one.
        let report = py.detach(|| match on_the_fly {
            true => testing::on_the_fly(&self.0, &mut system, &options),
            false => testing::Suite::of(&self.0, &interrupt.options())?.run(&mut system, &options),
        });
        let report = interrupt.conclude(report)?;
        Ok((report.to_json().to_string(), system::describe(&report)))
    }
}

#[pyclass]
struct Walker(Mutex<mvm::Walker>);

impl Walker {
    fn walker(&mut self) -> &mut mvm::Walker {
        self.0.get_mut().expect("it is never locked")
    }
}

#[pymethods]
impl Walker {
    fn steps(&mut self) -> PyResult<Vec<String>> {
        let steps = self.walker().steps().map_err(raise)?;
        Ok(steps.iter().map(ToString::to_string).collect())
    }

    fn take(&mut self, index: usize) -> PyResult<()> {
        self.walker().take(index).map(drop).map_err(raise)
    }

    fn snapshot(&mut self) -> Snapshot {
        Snapshot(self.walker().snapshot())
    }

    fn restore(&mut self, snapshot: &Snapshot) -> PyResult<()> {
        self.walker().restore(&snapshot.0).map_err(raise)
    }

    fn is_accepting(&mut self) -> PyResult<bool> {
        self.walker().is_accepting().map_err(raise)
    }

    fn fault(&mut self) -> PyResult<Option<String>> {
        Ok(self.walker().fault().map_err(raise)?.map(|fault| fault.to_string()))
    }

    fn state(&mut self) -> PyResult<String> {
        Ok(self.walker().state::<serde_json::Value>().map_err(raise)?.to_string())
    }
}

/// A state of a machine. Snapshots are equal, and hash alike, if their states are the same.
#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
struct Snapshot(mvm::Snapshot);

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::system::Events;
    #[pymodule_export]
    use super::{Error, LimitError, Machine, Model, ModelError, Snapshot, Thrown, Walker};
}
