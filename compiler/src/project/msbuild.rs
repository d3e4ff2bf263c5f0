//! Evaluates a `.csproj` as far as its sources go: properties, conditions, imports and items.

use std::path::{Path, PathBuf};

use ahash::{AHashMap, AHashSet};
use indexmap::IndexSet;
use roxmltree::{Document, Node};

use super::discovery::Discovery;
use super::{condition, files};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};
use crate::syntax::{MAX_NESTING, with_stack};

const IMPLICIT_USINGS: [&str; 3] = ["System", "System.Collections.Generic", "System.Linq"];
const DEBUG_SYMBOLS: [&str; 2] = ["DEBUG", "TRACE"];
/// Properties that hold each other could otherwise double in length with each line.
const MAX_PROPERTY_LENGTH: usize = 1 << 16;

type Result<T> = std::result::Result<T, Diagnostic>;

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
            if is_script {
                &mut self.scripts
            } else {
                &mut self.code
            }
            .insert(path);
        }
    }
}

/// An item element whose conditions hold. Items apply once all properties are known.
struct Item {
    kind: String,
    include: String,
    exclude: String,
    remove: String,
    /// `static ` or `Alias = `, for a `<Using>`.
    prefix: String,
    span: Span,
}

struct Evaluator<'a> {
    discovery: &'a mut Discovery,
    folder: &'a Path,
    /// By lower-case name.
    properties: AHashMap<String, String>,
    imported: AHashSet<PathBuf>,
    is_sdk: bool,
    items: Vec<Item>,
    project: ProjectFile,
}

pub fn evaluate(path: &Path, discovery: &mut Discovery) -> Result<ProjectFile> {
    let folder = path.parent().unwrap_or(path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let properties = [
        ("configuration", "Debug".into()),
        ("platform", "AnyCPU".into()),
        ("msbuildprojectname", name.into_owned()),
        ("msbuildprojectdirectory", folder.display().to_string()),
        ("projectdir", format!("{}/", folder.display())),
    ];
    let mut evaluator = Evaluator {
        discovery,
        folder,
        properties: properties
            .into_iter()
            .map(|(name, value)| (name.into(), value))
            .collect(),
        imported: AHashSet::new(),
        is_sdk: false,
        items: Vec::new(),
        project: ProjectFile {
            path: path.to_owned(),
            ..ProjectFile::default()
        },
    };
    let nearest = |name| {
        folder
            .ancestors()
            .map(|at| at.join(name))
            .find(|path| path.is_file())
    };
    let around = (
        nearest("Directory.Build.props"),
        nearest("Directory.Build.targets"),
    );
    for file in [around.0, Some(path.to_owned()), around.1]
        .into_iter()
        .flatten()
    {
        evaluator.import(&file)?;
    }
    evaluator.finish()
}

impl Evaluator<'_> {
    fn import(&mut self, path: &Path) -> Result<()> {
        if !self.imported.insert(path.to_owned()) {
            return Ok(());
        }
        let text = files::read(path)?;
        let file = self.discovery.add(path, text.clone());
        let document = parse(&text, file)?;
        let root = document.root_element();
        self.is_sdk |= root
            .descendants()
            .any(|node| node.has_attribute("Sdk") || node.has_tag_name("Sdk"));
        self.group(root, file, path.parent().unwrap_or(path))
    }

    /// Evaluates the children of `<Project>`, or of an element that holds the same kinds.
    fn group(&mut self, parent: Node<'_, '_>, file: FileId, here: &Path) -> Result<()> {
        for node in parent.children().filter(Node::is_element) {
            self.properties.insert(
                "msbuildthisfiledirectory".into(),
                format!("{}/", here.display()),
            );
            let name = node.tag_name().name();
            if name == "Target" || !self.holds(node, file) {
                continue;
            }
            match (parent.tag_name().name(), name) {
                ("PropertyGroup", _) => {
                    let value = self.expand(node.text().unwrap_or_default().trim());
                    self.properties.insert(name.to_ascii_lowercase(), value);
                }
                ("ItemGroup", _) => self.items.push(self.item(node, file)),
                (_, "Import") => {
                    let target = files::join(here, &self.attribute(node, "Project"));
                    // The rest are MSBuild's own, and add no sources.
                    if let Some(target) = files::existing(&target).filter(|path| path.is_file()) {
                        with_stack(|| self.import(&target))?;
                    }
                }
                ("Choose", _) => return with_stack(|| self.group(node, file, here)),
                _ => with_stack(|| self.group(node, file, here))?,
            }
        }
        Ok(())
    }

    fn holds(&mut self, node: Node<'_, '_>, file: FileId) -> bool {
        let Some(text) = node.attribute("Condition") else {
            return true;
        };
        let value = condition::evaluate(text, self.folder, &|text| self.expand(text));
        let adds_sources = |node: Node<'_, '_>| {
            matches!(
                node.tag_name().name(),
                "Compile" | "ProjectReference" | "DefineConstants"
            )
        };
        if value.is_none() && node.descendants().any(adds_sources) {
            let message = "mvm cannot evaluate this condition, and takes it as false";
            self.project
                .warnings
                .push(Diagnostic::warning(span_of(node, file), message));
        }
        value == Some(true)
    }

    fn item(&self, node: Node<'_, '_>, file: FileId) -> Item {
        let prefix = match self.attribute(node, "Alias") {
            _ if self.attribute(node, "Static").eq_ignore_ascii_case("true") => "static ".into(),
            alias if alias.is_empty() => alias,
            alias => alias + " = ",
        };
        Item {
            kind: node.tag_name().name().to_ascii_lowercase(),
            include: self.attribute(node, "Include"),
            exclude: self.attribute(node, "Exclude"),
            remove: self.attribute(node, "Remove"),
            prefix,
            span: span_of(node, file),
        }
    }

    fn attribute(&self, node: Node<'_, '_>, name: &str) -> String {
        self.expand(node.attribute(name).unwrap_or_default())
    }

    fn property(&self, name: &str) -> &str {
        self.properties
            .get(&name.to_ascii_lowercase())
            .map_or("", String::as_str)
    }

    /// Replaces each `$(Name)`.
    fn expand(&self, mut text: &str) -> String {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("$(")
            && let Some((name, after)) = rest.split_once(')')
            && expanded.len() < MAX_PROPERTY_LENGTH
        {
            expanded.extend([before, self.property(name.trim())]);
            text = after;
        }
        expanded + text
    }

    fn finish(mut self) -> Result<ProjectFile> {
        let defines = self.property("DefineConstants").split([';', ',', ' ']);
        self.project.defines = defines
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect();
        if self.is_sdk {
            self.add_sdk_defaults()?;
        }
        for item in std::mem::take(&mut self.items) {
            self.apply(&item)?;
        }
        Ok(self.project)
    }

    fn add_sdk_defaults(&mut self) -> Result<()> {
        let is_off = |name| self.property(name).eq_ignore_ascii_case("false");
        let (no_items, no_code) = (
            is_off("EnableDefaultItems"),
            is_off("EnableDefaultCompileItems"),
        );
        if !no_items {
            self.project.extend(files::sources_below(self.folder)?);
        }
        if no_code {
            self.project.code.clear();
        }
        if matches!(
            self.property("ImplicitUsings")
                .to_ascii_lowercase()
                .as_str(),
            "enable" | "true"
        ) {
            self.project
                .usings
                .extend(IMPLICIT_USINGS.map(String::from));
        }
        let framework = [
            self.property("TargetFramework"),
            self.property("TargetFrameworks"),
        ]
        .concat();
        self.project.defines.extend(DEBUG_SYMBOLS.map(String::from));
        self.project.defines.extend(framework_symbols(&framework));
        Ok(())
    }

    fn apply(&mut self, item: &Item) -> Result<()> {
        let extension = match item.kind.as_str() {
            "compile" => "cs",
            "projectreference" => "csproj",
            "using" => {
                let added = entries(&item.include).map(|name| format!("{}{name}", item.prefix));
                self.project.usings.extend(added);
                self.project
                    .usings
                    .retain(|using| entries(&item.remove).all(|name| name != *using));
                return Ok(());
            }
            _ => "cord",
        };
        let mut added = Vec::new();
        for written in entries(&item.include) {
            let path = files::join(self.folder, &written);
            if written.contains(['*', '?']) {
                let is_plain = |folder: &&Path| !folder.to_string_lossy().contains(['*', '?']);
                let base = path.ancestors().find(is_plain).and_then(files::existing);
                if base.as_ref().is_some_and(|base| base.parent().is_none()) {
                    let message = format!(
                        "`{written}` would search the whole drive; a property may be unset"
                    );
                    return Err(Diagnostic::error(item.span, message));
                }
                let below = base.map(|base| files::sources_below(&base)).transpose()?;
                let matches = self.matcher(&written);
                added.extend(below.into_iter().flatten().filter(|path| matches(path)));
            } else if files::has_extension(&path, extension) {
                match files::existing(&path) {
                    Some(path) => added.push(path),
                    None => {
                        let message = format!("`{written}` does not exist, and is left out");
                        self.project
                            .warnings
                            .push(Diagnostic::warning(item.span, message));
                    }
                }
            }
        }
        let (is_excluded, is_removed) = (self.matcher(&item.exclude), self.matcher(&item.remove));
        let paths = match extension {
            "cs" => &mut self.project.code,
            "csproj" => &mut self.project.references,
            _ => &mut self.project.scripts,
        };
        paths.extend(
            added
                .into_iter()
                .filter(|path| files::has_extension(path, extension) && !is_excluded(path)),
        );
        if !item.remove.is_empty() && (extension != "cord" || item.kind == "none") {
            paths.retain(|path| !is_removed(path));
        }
        Ok(())
    }

    /// Tells the paths that a list of names with wildcards covers.
    fn matcher(&self, list: &str) -> impl Fn(&Path) -> bool + use<> {
        let patterns: Vec<_> = entries(list)
            .filter_map(|written| {
                let path = files::join(self.folder, &written)
                    .to_string_lossy()
                    .into_owned();
                let tail = if path.ends_with("**") { "/*" } else { "" };
                glob::Pattern::new(&(path.replace('[', "[[]") + tail)).ok()
            })
            .collect();
        let options = glob::MatchOptions {
            case_sensitive: false,
            require_literal_separator: true,
            require_literal_leading_dot: false,
        };
        move |path| {
            patterns
                .iter()
                .any(|pattern| pattern.matches_path_with(path, options))
        }
    }
}

/// The names in a list with semicolons, with MSBuild's `%20` escapes undone.
fn entries(list: &str) -> impl Iterator<Item = String> {
    list.split(';')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(|name| {
            let mut parts = name.split('%');
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |text, part| {
                match part.get(..2).map(|hex| u8::from_str_radix(hex, 16)) {
                    Some(Ok(code)) => format!("{text}{}{}", char::from(code), &part[2..]),
                    _ => format!("{text}%{part}"),
                }
            })
        })
}

/// The `#if` symbols of the first of a list of target frameworks, such as `net8.0`.
fn framework_symbols(frameworks: &str) -> Vec<String> {
    let first = frameworks
        .split([';', '-'])
        .next()
        .unwrap_or_default()
        .trim()
        .to_ascii_uppercase();
    let mut symbols = vec![first.replace('.', "_")];
    match first
        .strip_prefix("NET")
        .map(|rest| rest.split_once('.').map(|(major, _)| major.parse::<u8>()))
    {
        Some(Some(Ok(major))) => {
            symbols.extend(["NET", "NETCOREAPP"].map(String::from));
            symbols.extend((5..=major).map(|version| format!("NET{version}_0_OR_GREATER")));
        }
        Some(Some(Err(_))) => {
            symbols.push(first.trim_end_matches(|c: char| !c.is_alphabetic()).into())
        }
        Some(None) => symbols.push("NETFRAMEWORK".into()),
        None => {}
    }
    symbols
}

fn span_of(node: Node<'_, '_>, file: FileId) -> Span {
    let range = node.range();
    Span {
        file,
        start: range.start as u32,
        end: range.end as u32,
    }
}

fn parse(text: &str, file: FileId) -> Result<Document<'_>> {
    let at = |offset: usize| Span {
        file,
        start: offset as u32,
        end: offset as u32,
    };
    // The XML parser recurses on elements.
    let mut depth = 0u32;
    for (offset, _) in text.match_indices('<') {
        let tag = text[offset + 1..]
            .split(['<', '>'])
            .next()
            .unwrap_or_default();
        match tag.as_bytes() {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth < MAX_NESTING => depth += 1,
            _ => {
                return Err(Diagnostic::error(
                    at(offset),
                    format!("this is nested more than {MAX_NESTING} levels deep"),
                ));
            }
        }
    }
    with_stack(|| Document::parse(text)).map_err(|error| {
        let line_start: usize = text
            .split_inclusive('\n')
            .take(error.pos().row as usize - 1)
            .map(str::len)
            .sum();
        let column = text[line_start..]
            .char_indices()
            .nth(error.pos().col as usize - 1);
        let offset = column.map_or(text.len(), |(offset, _)| line_start + offset);
        Diagnostic::error(
            at(offset),
            format!("this project file is not valid XML: {error}"),
        )
    })
}
