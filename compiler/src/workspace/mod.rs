//! A parsed project, from which any number of threads can link programs.

mod functions;
mod registry;
mod units;

pub use functions::{LinkedExpression, LinkedFunction, LinkedFunctions, LinkedParameter};

use mvm_vm::Program;
use mvm_vm::native::Registry;

use crate::cord::{Linker, Scripts, SwitchValue, Switches, unread_invariants};
use crate::csharp::Sources;
use crate::diagnostic::{Diagnostic, Report};
use crate::machine::MachineDefinition;
use crate::project::Project;
use crate::source::{SourceMap, Span};
use crate::syntax::cord::parse_script;
use units::Units;

pub struct Workspace {
    units: Units,
    scripts: Scripts,
    machines: Vec<MachineInfo>,
    warnings: Vec<Diagnostic>,
}

/// What is known of a machine without compiling it.
#[derive(Clone, Debug)]
pub struct MachineInfo {
    pub name: String,
    pub span: Span,
    pub switches: Switches,
    /// Whether it is declared in the script, project or folder that was given.
    pub selected: bool,
    pub parameters: usize,
}

/// A machine with the closed program that its code makes.
pub struct Linked {
    pub program: Program,
    pub machine: MachineDefinition,
    /// Warnings, and the sources of all spans in the program and the machine.
    pub report: Report,
}

impl Workspace {
    /// Parses the scripts and the C# declarations. `registry` adds its types to the class library.
    pub fn load(project: Project, registry: &Registry) -> Result<Self, Report> {
        let Project { sources, assemblies, scripts: files, warnings: mut diagnostics, max_nesting, .. } =
            project;
        let units = Units::parse(sources, assemblies, registry, max_nesting, &mut diagnostics);
        diagnostics.extend(unread_invariants(&units.units()));
        let mut scripts = Vec::new();
        for &(file, _) in &files {
            let (script, errors) = parse_script(&units.sources, file);
            scripts.push((file, script));
            diagnostics.extend(errors);
        }
        // After a syntax error, names would only seem to be missing.
        if diagnostics.iter().any(Diagnostic::is_error) {
            scripts.clear();
        }
        let scripts = Scripts::new(scripts, &mut diagnostics);
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(Report::new(units.sources.clone(), diagnostics));
        }
        let machines = scripts.machines.values().map(|machine| MachineInfo {
            name: machine.name.name.to_string(),
            span: machine.name.span,
            switches: scripts.switches(machine),
            selected: files.contains(&(machine.name.span.file, true)),
            parameters: machine.parameters.len(),
        });
        Ok(Self { units, machines: machines.collect(), scripts, warnings: diagnostics })
    }

    pub fn sources(&self) -> &SourceMap {
        &self.units.sources
    }

    /// What is doubtful in the project files, the declarations and the switches.
    pub fn warnings(&self) -> Report {
        self.report(self.warnings.clone())
    }

    /// In the order of their declarations.
    pub fn machines(&self) -> &[MachineInfo] {
        &self.machines
    }

    /// Compiles a machine, with `overrides` taking the place of its switches.
    pub fn link(&self, name: &str, overrides: &[(String, SwitchValue)]) -> Result<Linked, Report> {
        let machines = &self.scripts.machines;
        let machine = machines.get(name).ok_or_else(|| {
            Diagnostic::unlocated(format!("there is no machine `{name}`")).suggesting(name, machines.keys())
        })?;
        let (linked, diagnostics) = self.with_linker(|linker| linker.link(machine, overrides));
        let report = self.report(diagnostics);
        match linked {
            Some((program, machine)) => Ok(Linked { program, machine, report }),
            None => Err(report),
        }
    }

    /// The diagnostics of the scripts and of all the code that any machine reaches.
    pub fn validate(&self) -> Report {
        self.report(self.warnings.iter().cloned().chain(self.with_linker(|linker| linker.validate())))
    }

    fn with_linker<'w, T>(&'w self, work: impl FnOnce(Linker<'w>) -> T) -> T {
        let (sources, projects) = (self.sources(), self.units.projects());
        self.units.compile(|compiler| work(Linker::new(compiler, &self.scripts, sources, projects)))
    }

    fn report(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Report {
        Report::new(self.sources().clone(), diagnostics)
    }
}
