//! The files that a project lists, and how its items add and remove them.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::{Result, files};
use crate::diagnostic::Diagnostic;
use crate::source::{Span, UNDECODABLE};

pub const IMPLICIT_USINGS: [&str; 3] = ["System", "System.Collections.Generic", "System.Linq"];
pub const DEBUG_SYMBOLS: [&str; 2] = ["DEBUG", "TRACE"];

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

/// An item element whose conditions hold. Items apply once all properties are known.
pub struct Item {
    pub kind: String,
    pub include: String,
    pub exclude: String,
    pub remove: String,
    /// `static ` or `Alias = `, for a `<Using>`.
    pub prefix: String,
    pub span: Span,
}

impl ProjectFile {
    pub fn apply(&mut self, item: &Item, folder: &Path) -> Result<()> {
        let extension = match item.kind.as_str() {
            "compile" => "cs",
            "projectreference" => "csproj",
            "using" => {
                let added = entries(&item.include).map(|name| format!("{}{name}", item.prefix));
                self.usings.extend(added);
                self.usings.retain(|using| entries(&item.remove).all(|name| name != *using));
                return Ok(());
            }
            _ => "cord",
        };
        let mut added = Vec::new();
        for written in entries(&item.include) {
            let path = files::join(folder, &written);
            if written.contains(char::REPLACEMENT_CHARACTER) && files::has_extension(&path, extension) {
                return Err(Diagnostic::error(item.span, UNDECODABLE));
            } else if written.contains(['*', '?']) {
                let is_plain = |folder: &&Path| !folder.to_string_lossy().contains(['*', '?']);
                let base = path.ancestors().find(is_plain).and_then(files::existing);
                if base.as_ref().is_some_and(|base| base.parent().is_none()) {
                    let message =
                        format!("`{written}` would search the whole drive; a property may be unset");
                    return Err(Diagnostic::error(item.span, message));
                }
                let below = base.map(|base| files::sources_below(&base)).transpose()?;
                let matches = matcher(folder, &written);
                added.extend(below.into_iter().flatten().filter(|path| matches(path)));
            } else if files::has_extension(&path, extension) {
                match files::existing(&path) {
                    Some(path) => added.push(path),
                    None => {
                        let message = format!("`{written}` does not exist, and is left out");
                        self.warnings.push(Diagnostic::warning(item.span, message));
                    }
                }
            }
        }
        let (is_excluded, is_removed) = (matcher(folder, &item.exclude), matcher(folder, &item.remove));
        let paths = match extension {
            "cs" => &mut self.code,
            "csproj" => &mut self.references,
            _ => &mut self.scripts,
        };
        paths.extend(
            added.into_iter().filter(|path| files::has_extension(path, extension) && !is_excluded(path)),
        );
        if !item.remove.is_empty() && (extension != "cord" || item.kind == "none") {
            paths.retain(|path| !is_removed(path));
        }
        Ok(())
    }
}

/// Tells the paths that a list of names with wildcards covers.
fn matcher(folder: &Path, list: &str) -> impl Fn(&Path) -> bool + use<> {
    let patterns: Vec<_> = entries(list)
        .filter_map(|written| {
            let folder = glob::Pattern::escape(&folder.to_string_lossy());
            let path = files::join(Path::new(&folder), &written.replace('[', "[[]"));
            let path = path.to_string_lossy().to_lowercase();
            let tail = if path.ends_with("**") { "/*" } else { "" };
            glob::Pattern::new(&(path + tail)).ok()
        })
        .collect();
    // The crate would ignore the case of ASCII letters only.
    let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
    move |path| {
        let path = path.to_string_lossy().to_lowercase();
        patterns.iter().any(|pattern| pattern.matches_with(&path, options))
    }
}

/// The names in a list with semicolons, with MSBuild's `%20` escapes undone.
fn entries(list: &str) -> impl Iterator<Item = String> {
    list.split(';').map(str::trim).filter(|name| !name.is_empty()).map(|name| {
        let mut parts = name.split('%');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |text, part| match part.get(..2).map(|hex| u8::from_str_radix(hex, 16)) {
            Some(Ok(code)) => format!("{text}{}{}", char::from(code), &part[2..]),
            _ => format!("{text}%{part}"),
        })
    })
}
