//! Says where a model's sources are, and how its code runs.

use std::path::PathBuf;
use std::sync::Arc;

use mvm_compiler::source::SourceMap;
use mvm_compiler::{Input, Project, Workspace};
use mvm_vm::native::Registry;
use mvm_vm::{Engine, Limits};

use super::Model;
use crate::Result;

/// Settings for a [`Model`]; see [`Model::builder`].
#[derive(Clone, Default)]
#[must_use]
pub struct ModelBuilder {
    input: Input,
    registry: Option<Registry>,
    options: mvm_vm::Options,
}

impl ModelBuilder {
    /// A `.cord`, `.cs`, `.csproj` or `.sln` file, or a folder, with all that belongs to it.
    pub fn path(mut self, path: impl Into<PathBuf>) -> Self {
        self.input.path = Some(path.into());
        self
    }

    /// One more file or folder.
    pub fn source(mut self, path: impl Into<PathBuf>) -> Self {
        self.input.extra.push(path.into());
        self
    }

    /// A source that is no file. It is Cord if its name ends in `.cord`, and otherwise C#.
    pub fn text(mut self, name: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        self.input.texts.push((name.into(), text.into()));
        self
    }

    /// The host's types and functions, added to [`Registry::standard`].
    pub fn registry(mut self, registry: Registry) -> Self {
        self.registry = Some(registry);
        self
    }

    /// Chooses between the interpreter and the JIT. No result depends on it.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.engine = engine;
        self
    }

    /// Lets [`Engine::Auto`] compile on a thread of its own, which makes short runs quicker. The thread
    /// may outlast a call by some milliseconds, so leave this off in a process that forks or unloads mvm.
    pub fn compile_in_background(mut self, is_allowed: bool) -> Self {
        self.options.compiles_in_background = is_allowed;
        self
    }

    /// What one step or call may use. A machine's `StackDepth` switch, if set, overrides the depth.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.options.limits = limits;
        self
    }

    /// How many levels C# may nest: from 256, the default, to 4,096. The limits on generic types grow with it.
    pub fn max_nesting(mut self, levels: u32) -> Self {
        self.input.max_nesting = levels;
        self
    }

    /// Fixes `DateTime.Now`, as its `Ticks`.
    pub fn now(mut self, ticks: i64) -> Self {
        self.options.now = Some(ticks);
        self
    }

    /// Receives what the model writes to `Console`, which is otherwise dropped.
    pub fn console(mut self, write: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.options.console = Some(Arc::new(write));
        self
    }

    /// Reads the files that [`Self::build`] would, without parsing them.
    pub fn read_sources(&self) -> Result<SourceMap> {
        Ok(Project::read(&self.input)?.sources().clone())
    }

    /// Reads and indexes the sources. Code is compiled later, as far as it is needed.
    pub fn build(self) -> Result<Model> {
        let project = Project::read(&self.input)?;
        let folder = project.folder().map(PathBuf::from);
        let project_folder = project.project_folder().map(PathBuf::from);
        let inputs = project.sources().clone();
        let registry = self.registry.unwrap_or_default();
        Ok(Model {
            workspace: Workspace::load(project, &registry)?,
            registry,
            options: self.options,
            folder,
            project_folder,
            inputs,
        })
    }
}
