//! Decides which projects and files a path stands for.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ahash::AHashMap;
use indexmap::{IndexMap, IndexSet};

use super::files::{self, has_extension};
use super::listing::ProjectFile;
use super::msbuild::Element;
use super::{Input, Result, msbuild};
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{FileId, SourceMap};

#[derive(Default)]
pub struct Layout {
    /// The main project first, then all that it references.
    pub projects: Vec<ProjectFile>,
    /// The script or folder that was given, if only the scripts there are meant.
    pub selection: Option<PathBuf>,
    pub folder: Option<PathBuf>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Discovery {
    /// The project files read so far.
    pub sources: SourceMap,
    /// The solution that was opened.
    pub solution: Option<PathBuf>,
    documents: AHashMap<PathBuf, Rc<Element>>,
    evaluated: IndexMap<PathBuf, ProjectFile>,
    working_folder: OnceCell<Option<PathBuf>>,
}

impl Discovery {
    /// Records a text under its path from the working folder, if it lies there.
    pub fn add(&mut self, path: &Path, text: String) -> FileId {
        self.sources.add(self.shown(path).to_owned(), text)
    }

    /// The root element of a project file, or of a file that one imports.
    pub fn document(&mut self, path: &Path) -> Result<Rc<Element>> {
        if !self.documents.contains_key(path) {
            let text = files::read(path)?;
            let root = Element::parse(&text, path, self.add(path, text.clone()))?;
            self.documents.insert(path.to_owned(), root);
        }
        Ok(self.documents[path].clone())
    }

    fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        let base = self.working_folder.get_or_init(|| files::resolved(Path::new(".")).ok());
        base.as_ref().and_then(|base| path.strip_prefix(base).ok()).unwrap_or(path)
    }

    pub fn layout(&mut self, input: &Input) -> Result<Layout> {
        let mut layout = Layout::default();
        let mut main = match &input.path {
            Some(path) => self.main_project(&absolute(path)?, &mut layout)?,
            None => ProjectFile::loose(Vec::new()),
        };
        for extra in &input.extra {
            let extra = absolute(extra)?;
            match extra.is_dir() {
                true => main.extend(files::sources_below(&extra)?),
                false if has_extension(&extra, "csproj") => drop(main.references.insert(extra)),
                false => main.extend([extra]),
            }
        }
        let mut seen = IndexSet::from([main.path.clone()]);
        seen.extend(main.references.iter().cloned());
        layout.projects.push(main);
        while let Some(path) = seen.get_index(layout.projects.len()) {
            let project = msbuild::evaluate(path, layout.projects[0].framework.as_ref(), self)?;
            seen.extend(project.references.iter().cloned());
            layout.projects.push(project);
        }
        Ok(layout)
    }

    fn main_project(&mut self, path: &Path, layout: &mut Layout) -> Result<ProjectFile> {
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(path);
        layout.folder = Some(folder.to_owned());
        if path.is_dir() {
            self.project_of_folder(path, layout)
        } else if has_extension(path, "cord") {
            layout.selection = Some(path.to_owned());
            let mut project = match self.owner(path)? {
                Some(owner) => self.project(&owner)?.clone(),
                None => ProjectFile::loose(files::sources_below(folder)?),
            };
            project.extend([path.to_owned()]);
            Ok(project)
        } else if has_extension(path, "csproj") {
            self.project(path).cloned()
        } else if has_extension(path, "sln") || has_extension(path, "slnx") {
            let text = files::read(path)?;
            let listed = text.split('"').filter(|part| has_extension(Path::new(part), "csproj"));
            let found = listed.filter_map(|written| files::existing(&files::join(folder, written)));
            let projects = found.collect();
            self.add(path, text);
            self.solution = Some(path.to_owned());
            self.model_among(projects, path)
        } else if has_extension(path, "cs") {
            Ok(ProjectFile::loose(vec![path.to_owned()]))
        } else {
            let wanted = "a .cord, .cs, .csproj or .sln file, or a folder";
            Err(Diagnostic::unlocated(format!("`{}` is not {wanted}", self.shown(path).display())))
        }
    }

    fn project_of_folder(&mut self, folder: &Path, layout: &mut Layout) -> Result<ProjectFile> {
        let paths = files::sources_below(folder)?;
        let (mut owners, mut strays) = (IndexSet::new(), Vec::new());
        for script in paths.iter().filter(|path| has_extension(path, "cord")) {
            match self.owner(script)? {
                Some(owner) => drop(owners.insert(owner)),
                None => strays.push(script),
            }
        }
        if owners.is_empty() && strays.is_empty() {
            owners.extend(project_files_in(folder));
        }
        if owners.is_empty() && paths.is_empty() {
            let message = format!("`{}` holds no .cord or .cs file", folder.display());
            return Err(Diagnostic::unlocated(message));
        }
        if owners.is_empty() {
            return Ok(ProjectFile::loose(paths));
        }
        layout.warnings.extend(strays.into_iter().map(|script| {
            let message = format!("`{}` is left out: no project includes it", self.shown(script).display());
            Diagnostic::new(Severity::Warning, None, message)
        }));
        let project = self.model_among(owners, folder)?;
        layout.selection = (!project.path.starts_with(folder)).then(|| folder.to_owned());
        Ok(project)
    }

    /// The nearest project above `script` that includes it.
    fn owner(&mut self, script: &Path) -> Result<Option<PathBuf>> {
        for candidate in script.ancestors().skip(1).flat_map(project_files_in) {
            if self.project(&candidate)?.scripts.contains(script) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// The one project with scripts, or else the one that no other references.
    fn model_among(&mut self, mut paths: IndexSet<PathBuf>, holder: &Path) -> Result<ProjectFile> {
        for path in &paths {
            self.project(path)?;
        }
        if paths.iter().any(|path| !self.evaluated[path].scripts.is_empty()) {
            paths.retain(|path| !self.evaluated[path].scripts.is_empty());
        }
        let is_referenced = |path| paths.iter().any(|other| self.evaluated[other].references.contains(path));
        let roots: Vec<_> = paths.iter().filter(|&path| !is_referenced(path)).collect();
        if let [only] = roots[..] {
            return Ok(self.evaluated[only].clone());
        }
        let count = if paths.is_empty() { "no C# project" } else { "several model projects" };
        let error = Diagnostic::unlocated(format!("`{}` holds {count}", holder.display()));
        let offer = |error: Diagnostic, path: &PathBuf| {
            error.with_help(format!("name `{}`", self.shown(path).display()))
        };
        Err(paths.iter().fold(error, offer))
    }

    fn project(&mut self, path: &Path) -> Result<&ProjectFile> {
        if !self.evaluated.contains_key(path) {
            let project = msbuild::evaluate(path, None, self)?;
            self.evaluated.insert(path.to_owned(), project);
        }
        Ok(&self.evaluated[path])
    }
}

fn project_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = files::entries(folder);
    paths.retain(|path| has_extension(path, "csproj") && path.is_file());
    paths
}

/// The path with its folders' links resolved, so that `..` in a project leads where its author
/// meant. A link to a file stays: the file belongs with what lies beside the link.
fn absolute(path: &Path) -> Result<PathBuf> {
    let resolved = files::resolved(path).map_err(|error| files::unreadable(path, error))?;
    let folder = std::path::absolute(path).ok().and_then(|path| files::resolved(path.parent()?).ok());
    Ok(match (folder, path.file_name()) {
        (Some(folder), Some(name)) if path.is_symlink() && resolved.is_file() => folder.join(name),
        _ => resolved,
    })
}
