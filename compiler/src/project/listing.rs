//! The files that a project lists, and the settings that they are compiled with.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::files;
use super::msbuild::Framework;
use crate::diagnostic::Diagnostic;

pub const IMPLICIT_USINGS: [&str; 3] = ["System", "System.Collections.Generic", "System.Linq"];
const DEBUG_SYMBOLS: [&str; 2] = ["DEBUG", "TRACE"];

/// What a project asks to compile.
#[derive(Clone, Debug, Default)]
pub struct ProjectFile {
    /// Empty for files that belong to no project.
    pub path: PathBuf,
    pub code: IndexSet<PathBuf>,
    pub scripts: IndexSet<PathBuf>,
    pub references: IndexSet<PathBuf>,
    pub defines: Vec<String>,
    /// What follows each `global using`.
    pub usings: IndexSet<String>,
    pub checks_overflow: bool,
    /// What it was evaluated for.
    pub framework: Option<Framework>,
    pub warnings: Vec<Diagnostic>,
}

impl ProjectFile {
    /// Files without a project are compiled as a new SDK project would compile them.
    pub fn loose(paths: Vec<PathBuf>) -> Self {
        let mut project = Self {
            defines: DEBUG_SYMBOLS.map(String::from).into(),
            usings: IMPLICIT_USINGS.map(String::from).into(),
            ..Self::default()
        };
        project.extend(paths);
        project
    }

    pub fn extend(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        for path in paths {
            let is_script = files::has_extension(&path, "cord");
            if is_script { &mut self.scripts } else { &mut self.code }.insert(path);
        }
    }
}
