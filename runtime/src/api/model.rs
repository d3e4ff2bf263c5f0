//! A project's C# and Cord sources, from which machines and functions are compiled.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use mvm_compiler::cord::SwitchValue;
use mvm_compiler::diagnostic::Report;
use mvm_compiler::source::SourceMap;
use mvm_compiler::{MachineInfo, Workspace};
use mvm_vm::native::Registry;
use mvm_vm::{FuncId, Program, Vm};

use super::{Instance, Machine, ModelBuilder};
use crate::Result;
use crate::semantics::CompiledMachine;

/// A model's sources, parsed and indexed. Threads can share it.
pub struct Model {
    pub(super) workspace: Workspace,
    pub(super) registry: Registry,
    pub(super) options: mvm_vm::Options,
    pub(super) folder: Option<PathBuf>,
    pub(super) project_folder: Option<PathBuf>,
    pub(super) inputs: SourceMap,
}

impl Model {
    /// For a model with options or natives.
    pub fn builder() -> ModelBuilder {
        ModelBuilder::default()
    }

    /// Opens a `.cord`, `.cs`, `.csproj` or `.sln` file, or a folder.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        Self::builder().path(path).build()
    }

    /// Takes each source as a name and a text; see [`ModelBuilder::text`].
    pub fn from_texts<'a>(texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let add = |builder: ModelBuilder, (name, text)| builder.text(name, text);
        texts.into_iter().fold(Self::builder(), add).build()
    }

    /// The folder of the script or project, unless the sources are only texts.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The folder that switches such as `GeneratedTestPath` start from: that of the `.csproj`, if
    /// there is one.
    pub fn project_folder(&self) -> Option<&Path> {
        self.project_folder.as_deref()
    }

    /// Every file that the model was read from, project files included.
    pub fn sources(&self) -> &SourceMap {
        &self.inputs
    }

    /// All machines that its scripts define.
    pub fn machines(&self) -> &[MachineInfo] {
        self.workspace.machines()
    }

    /// What is doubtful in the projects and scripts.
    pub fn warnings(&self) -> Report {
        self.workspace.warnings()
    }

    /// The errors and warnings of the scripts, and of all code that any machine reaches.
    pub fn validate(&self) -> Report {
        self.workspace.validate()
    }

    /// Compiles a machine.
    pub fn machine(&self, name: &str) -> Result<Machine> {
        self.machine_with(name, &[])
    }

    /// Compiles a machine with some switches overridden.
    pub fn machine_with(&self, name: &str, switches: &[(String, SwitchValue)]) -> Result<Machine> {
        let linked = self.workspace.link(name, switches)?;
        let switches = &linked.machine.switches;
        let mut options = self.options.clone();
        options.seed = switches.random_seed as u64;
        if switches.is_set("StackDepth") {
            options.limits.depth = switches.stack_depth.try_into().unwrap_or(u32::MAX);
        }
        let vm = super::load(linked.program, self.registry.natives(), options)?;
        let compiled = CompiledMachine::new(linked.machine, vm, linked.report)?;
        Ok(Machine::new(compiled))
    }

    /// Compiles the static methods with these names, such as `Shop.Prices.Total` or
    /// `Prices.Total`, and initialises the statics that they reach. No names means all methods.
    pub fn instance(&self, functions: &[&str]) -> Result<Instance> {
        let linked = self.workspace.link_functions(functions)?;
        let vm = self.load(linked.program)?;
        Instance::new(&vm, linked.functions, linked.report.sources)
    }

    /// Evaluates a C# expression in the initial state, to the text that `Console.WriteLine` prints.
    /// It may take as long as [`Limits::fuel`](crate::Limits) allows.
    pub fn eval(&self, expression: &str) -> Result<String> {
        let linked = self.workspace.link_expression(expression)?;
        let mut cx = self.load(linked.program)?.context();
        let text = (|| {
            cx.initialize()?;
            let words = cx.call(linked.function, &[])?;
            cx.text(words[0])
        })();
        text.map_err(|stop| super::instance::explain(stop, &mut cx, &linked.report.sources))
    }

    /// The bytecode of the static methods that [`Self::instance`] would compile.
    pub fn disassemble(&self, functions: &[&str], optimized: bool) -> Result<String> {
        let linked = self.workspace.link_functions(functions)?;
        let vm = self.load(linked.program)?;
        let ids = linked.functions.iter().map(|function| function.id);
        Ok(listing(&vm, ids, optimized))
    }

    fn load(&self, program: Program) -> Result<Vm> {
        super::load(program, self.registry.natives(), self.options.clone())
    }
}

pub(super) fn listing(vm: &Vm, functions: impl Iterator<Item = FuncId>, optimized: bool) -> String {
    functions.fold(String::new(), |mut text, function| {
        let _ = writeln!(text, "{}", vm.disassemble(function, optimized));
        text
    })
}
