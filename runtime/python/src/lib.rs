//! The native half of the Python package. Structured values cross as JSON text, which the Python
//! half turns into typed objects.

mod errors;
mod system;

use std::path::PathBuf;
use std::sync::Mutex;

use mvm::explore::Keep;
use mvm::export::{self, Format};
use mvm::{Engine, IntoValue, SwitchValue, testing};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::Value as Json;

use self::errors::{Interrupt, raise};

/// The Python half's `Limits`.
#[derive(FromPyObject)]
struct Limits {
    step_work: Option<u64>,
    step_memory: Option<usize>,
    stack_depth: Option<u32>,
}

impl From<Limits> for mvm::Limits {
    fn from(given: Limits) -> Self {
        let mut limits = Self::default();
        limits.fuel = given.step_work.unwrap_or(limits.fuel);
        limits.arena_bytes = given.step_memory.unwrap_or(limits.arena_bytes);
        limits.depth = given.stack_depth.unwrap_or(limits.depth);
        limits
    }
}

fn arguments_in(json: &str) -> PyResult<Vec<mvm::Value>> {
    let arguments = testing::read_json(json).map_err(PyValueError::new_err)?;
    let arguments = serde_json::from_value::<Vec<Json>>(arguments);
    let arguments = arguments.map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(arguments.into_iter().map(IntoValue::into_value).collect())
}

/// Works on a value that Python's threads take turns with, while its other threads run.
fn in_turn<T: Send, R: Send>(
    py: Python<'_>,
    value: &Mutex<T>,
    work: impl FnOnce(&mut T) -> mvm::Result<R> + Send,
) -> PyResult<R> {
    py.detach(|| work(&mut value.lock().expect("mvm has not panicked"))).map_err(raise)
}

#[pyclass(frozen)]
struct Model(mvm::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(
        py: Python<'_>,
        path: Option<PathBuf>,
        texts: Vec<(String, String)>,
        limits: Limits,
        jit: bool,
    ) -> PyResult<Self> {
        let engine = if jit { Engine::Auto } else { Engine::Interp };
        let builder = mvm::Model::builder().limits(limits.into()).engine(engine);
        let builder = path.into_iter().fold(builder, mvm::ModelBuilder::path);
        let builder = texts.into_iter().fold(builder, |builder, (name, text)| builder.text(name, text));
        py.detach(|| builder.build()).map(Self).map_err(raise)
    }

    fn machines(&self) -> Vec<String> {
        self.0.machines().iter().map(|machine| machine.name.clone()).collect()
    }

    fn eval(&self, py: Python<'_>, expression: &str) -> PyResult<String> {
        py.detach(|| self.0.eval(expression)).map_err(raise)
    }

    fn machine(&self, py: Python<'_>, name: &str, switches: Vec<(String, String)>) -> PyResult<Machine> {
        let switches = switches.into_iter().map(|(name, value)| (name, SwitchValue::parse(&value)));
        py.detach(|| self.0.machine_with(name, &switches.collect::<Vec<_>>())).map(Machine).map_err(raise)
    }

    fn instance(&self, py: Python<'_>, names: Vec<String>) -> PyResult<Instance> {
        let names = Vec::from_iter(names.iter().map(String::as_str));
        Ok(Instance(Mutex::new(py.detach(|| self.0.instance(&names)).map_err(raise)?)))
    }
}

#[pyclass(frozen)]
struct Instance(Mutex<mvm::Instance>);

#[pymethods]
impl Instance {
    fn call(&self, py: Python<'_>, name: &str, arguments: &str) -> PyResult<String> {
        let arguments = arguments_in(arguments)?;
        in_turn(py, &self.0, |instance| Ok(testing::write_json(&instance.call::<Json>(name, arguments)?)))
    }
}

#[pyclass(frozen)]
struct Machine(mvm::Machine);

#[pymethods]
impl Machine {
    fn explore(
        &self,
        py: Python<'_>,
        threads: Option<usize>,
        max_memory: Option<u64>,
        progress: Option<Py<PyAny>>,
        out: Option<PathBuf>,
    ) -> PyResult<String> {
        let format = out.as_deref().map(Format::of).transpose().map_err(raise)?;
        let (interrupt, keep) = (Interrupt::default(), format.map_or(Keep::Verdict, Format::keep));
        let options = interrupt.options(progress).with(|it| {
            it.threads = threads;
            it.max_memory = max_memory;
            it.keep = keep;
        });
        let exploration = interrupt.clone().conclude(py.detach(|| self.0.explore(&options)))?;
        if let Some((format, path)) = format.zip(out) {
            let budget = || options.budget(exploration.counts, None);
            interrupt.conclude(py.detach(|| export::write_within(&exploration, format, &path, &budget())))?;
        }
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
        max_steps: Option<u64>,
    ) -> PyResult<(String, String)> {
        let interrupt = Interrupt::default();
        let options = testing::Options::of(self.0.switches())
            .with(|it| (it.max_steps, it.cancel) = (max_steps, interrupt.cancel.clone()));
        let mut system = system::System::new(bridge, interrupt.clone());
        // Python's other threads must be able to raise events while a test waits for one.
        let report = py.detach(|| match on_the_fly {
            true => testing::on_the_fly(&self.0, &mut system, &options),
            false => testing::Suite::of(&self.0, &interrupt.options(None))?.run(&mut system, &options),
        });
        let report = interrupt.conclude(report)?;
        Ok((report.to_json().to_string(), system::describe(&report)))
    }
}

#[pyclass(frozen)]
struct Walker(Mutex<mvm::Walker>);

#[pymethods]
impl Walker {
    fn steps(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        in_turn(py, &self.0, |walker| Ok(walker.steps()?.iter().map(ToString::to_string).collect()))
    }

    fn take(&self, py: Python<'_>, index: usize) -> PyResult<()> {
        in_turn(py, &self.0, |walker| walker.take(index).map(drop))
    }

    fn perform(&self, py: Python<'_>, member: &str, arguments: &str) -> PyResult<Option<String>> {
        let arguments = arguments_in(arguments)?;
        in_turn(py, &self.0, |walker| Ok(walker.perform(member, arguments)?.map(ToString::to_string)))
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Snapshot> {
        in_turn(py, &self.0, |walker| Ok(Snapshot(walker.snapshot())))
    }

    fn restore(&self, py: Python<'_>, snapshot: &Snapshot) -> PyResult<()> {
        in_turn(py, &self.0, |walker| walker.restore(&snapshot.0))
    }

    fn is_accepting(&self, py: Python<'_>) -> PyResult<bool> {
        in_turn(py, &self.0, mvm::Walker::is_accepting)
    }

    fn fault(&self, py: Python<'_>) -> PyResult<Option<String>> {
        in_turn(py, &self.0, |walker| Ok(walker.fault()?.map(|fault| fault.to_string())))
    }

    fn state(&self, py: Python<'_>) -> PyResult<String> {
        in_turn(py, &self.0, |walker| Ok(walker.state::<Json>()?.to_string()))
    }
}

/// A state of a machine. Snapshots are equal, and hash alike, if their states are the same.
#[pyclass(frozen, eq, hash)]
#[derive(PartialEq, Hash)]
struct Snapshot(mvm::Snapshot);

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::errors::{Error, LimitError, ModelError, Thrown};
    #[pymodule_export]
    use super::system::Events;
    #[pymodule_export]
    use super::{Instance, Machine, Model, Snapshot, Walker};
}
