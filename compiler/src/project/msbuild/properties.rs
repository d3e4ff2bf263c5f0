//! The table of a project's properties.

use std::path::Path;

use ahash::{AHashMap, AHashSet};

use super::Doubt;
use super::condition::Truth;
use super::text::escape_path;

/// Stands for the value of a property that only an installed MSBuild knows.
pub const INSTALLATION: &str = "<MSBuild>";

/// An escaped text.
#[derive(Clone, Default)]
pub struct Value {
    pub text: String,
    pub doubt: Doubt,
}

impl<T: Into<String>> From<T> for Value {
    fn from(text: T) -> Self {
        Self { text: text.into(), doubt: None }
    }
}

/// Names are kept in lower case.
#[derive(Clone, Default)]
pub struct Properties {
    values: AHashMap<String, Value>,
    fixed: AHashSet<String>,
}

impl Properties {
    /// Those that exist before the first line of the project.
    pub fn of_project(project: &Path, solution: Option<&Path>) -> Self {
        let mut properties = Self::default();
        let folder = escape_path(project.parent().unwrap_or(project));
        for (name, part) in [
            ("MSBuildProjectFullPath", Some(project.as_os_str())),
            ("MSBuildProjectFile", project.file_name()),
            ("MSBuildProjectName", project.file_stem()),
        ] {
            properties.fix(name, escape_path(part.unwrap_or_default().as_ref()).into());
        }
        properties.fix("MSBuildProjectExtension", ".csproj".into());
        properties.set("ProjectDir", format!("{folder}/").into());
        properties.fix("MSBuildProjectDirectory", folder.into());
        if let Some(folder) = solution.and_then(Path::parent) {
            properties.fix("SolutionDir", format!("{}/", escape_path(folder)).into());
        }
        properties
    }

    pub fn find(&self, name: &str) -> Option<&Value> {
        self.values.get(&name.to_ascii_lowercase())
    }

    /// Empty if it is not set.
    pub fn get(&self, name: &str) -> Value {
        self.find(name).cloned().unwrap_or_default()
    }

    pub fn set(&mut self, name: &str, value: Value) {
        let name = name.to_ascii_lowercase();
        if !self.fixed.contains(&name) {
            self.values.insert(name, value);
        }
    }

    /// A doubtful condition leaves the property in doubt, whichever way it was taken.
    pub fn set_if(&mut self, name: &str, value: Value, condition: Truth) {
        let Value { text, doubt } = if condition.holds { value } else { self.get(name) };
        self.set(name, Value { text, doubt: doubt.or(condition.doubt) });
    }

    /// Sets it so that the project cannot change it.
    pub fn fix(&mut self, name: &str, value: Value) {
        self.set(name, value);
        self.fixed.insert(name.to_ascii_lowercase());
    }
}
