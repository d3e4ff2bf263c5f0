//! Finds and reads the files of a model: from a script, a project, a solution or a folder.

mod discovery;
mod files;
mod listing;
mod msbuild;

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use crate::diagnostic::{Diagnostic, Report};
use crate::parallel;
use crate::source::{FileId, SourceMap};
use crate::syntax::{HIGHEST_MAX_NESTING, MAX_NESTING};
use discovery::{Discovery, Layout};

type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The `#if` symbol by which code can tell that mvm compiles it.
const OWN_SYMBOL: &str = "MVM";

/// Where a model's sources come from.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// A `.cord`, `.cs`, `.csproj` or `.sln` file, or a folder.
    pub path: Option<PathBuf>,
    /// More files and folders for the main project.
    pub extra: Vec<PathBuf>,
    /// Named texts for the main project. A name that ends in `.cord` is Cord, any other C#.
    pub texts: Vec<(PathBuf, String)>,
    /// How deeply C# may nest. It counts as at least [`MAX_NESTING`] and at most [`HIGHEST_MAX_NESTING`].
    pub max_nesting: u32,
}

/// The texts of a model, read but not yet parsed.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) sources: SourceMap,
    /// The main project first, then all that it references.
    pub(crate) assemblies: Vec<Assembly>,
    /// The Cord files of the main project, and whether the path that was given covers each.
    pub(crate) scripts: Vec<(FileId, bool)>,
    pub(crate) warnings: Vec<Diagnostic>,
    pub(crate) max_nesting: u32,
    folder: Option<PathBuf>,
    project_folder: Option<PathBuf>,
}

/// The C# files that are compiled together.
#[derive(Clone, Debug)]
pub(crate) struct Assembly {
    pub files: Vec<FileId>,
    pub defines: Vec<String>,
    /// Whether arithmetic is `checked` where the code does not say.
    pub checks_overflow: bool,
    /// Indices into [`Project::assemblies`].
    pub references: Vec<u32>,
}

impl Project {
    pub fn read(input: &Input) -> Result<Self, Report> {
        let mut discovery = Discovery::default();
        let read = discovery.layout(input).and_then(|layout| Self::fill(layout, input, &mut discovery));
        read.map_err(|error| Report::new(discovery.sources, [error]))
    }

    fn fill(layout: Layout, input: &Input, discovery: &mut Discovery) -> Result<Self, Diagnostic> {
        let code = layout.projects.iter().flat_map(|project| &project.code);
        let scripts = &layout.projects[0].scripts;
        let paths = Vec::from_iter(scripts.iter().chain(code));
        let mut texts = parallel::map(&paths, |path| files::read(path)).into_iter();
        let mut add_next = |path: &Path, discovery: &mut Discovery| {
            Ok(discovery.add(path, texts.next().transpose()?.unwrap_or_default()))
        };

        let is_selected = |path: &Path| layout.selection.as_ref().is_none_or(|s| path.starts_with(s));
        let mut scripts = (scripts.iter())
            .map(|path| Ok((add_next(path, discovery)?, is_selected(path))))
            .collect::<Result<Vec<_>, Diagnostic>>()?;
        let mut assemblies = Vec::new();
        let known: IndexSet<_> = layout.projects.iter().map(|project| &project.path).collect();
        for project in &layout.projects {
            let files = project.code.iter().map(|path| add_next(path, discovery));
            let mut files = files.collect::<Result<Vec<_>, Diagnostic>>()?;
            if !project.usings.is_empty() {
                let directives = project.usings.iter().map(|using| format!("global using {using};\n"));
                files.push(discovery.sources.add("<implicit usings>", directives.collect::<String>()));
            }
            let references = project.references.iter().filter_map(|path| known.get_index_of(path));
            let references = references.map(|index| index as u32).collect();
            let defines = project.defines.iter().cloned().chain([OWN_SYMBOL.to_owned()]).collect();
            assemblies.push(Assembly {
                files,
                defines,
                checks_overflow: project.checks_overflow,
                references,
            });
        }
        for (name, text) in &input.texts {
            let file = discovery.sources.add(name, text.clone());
            match files::has_extension(name, "cord") {
                true => scripts.push((file, true)),
                false => assemblies[0].files.push(file),
            }
        }
        Ok(Self {
            project_folder: layout.projects[0].path.parent().map(Path::to_owned).or(layout.folder.clone()),
            sources: discovery.sources.clone(),
            assemblies,
            scripts,
            warnings: layout
                .projects
                .into_iter()
                .flat_map(|project| project.warnings)
                .chain(layout.warnings)
                .collect(),
            max_nesting: input.max_nesting.clamp(MAX_NESTING, HIGHEST_MAX_NESTING),
            folder: layout.folder,
        })
    }

    /// Every input, project files included: the result of a compilation depends on nothing else.
    pub fn sources(&self) -> &SourceMap {
        &self.sources
    }

    /// The folder of the main project's file, or else [`Self::folder`].
    pub fn project_folder(&self) -> Option<&Path> {
        self.project_folder.as_deref()
    }

    /// The folder of the path that was given.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }
}
