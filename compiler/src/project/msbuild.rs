//! Evaluates a `.csproj` as far as its sources go: properties, conditions, imports and items.

use std::path::{Path, PathBuf};

use ahash::{AHashMap, AHashSet};
use roxmltree::{Document, Node};

use super::discovery::Discovery;
use super::items::{DEBUG_SYMBOLS, IMPLICIT_USINGS, Item, ProjectFile};
use super::{Result, condition, files};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};
use crate::syntax::{MAX_NESTING, with_stack};

/// Properties that hold each other could otherwise double in length with each line.
const MAX_PROPERTY_LENGTH: usize = 1 << 16;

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
        properties: properties.into_iter().map(|(name, value)| (name.into(), value)).collect(),
        imported: AHashSet::new(),
        is_sdk: false,
        items: Vec::new(),
        project: ProjectFile { path: path.to_owned(), ..ProjectFile::default() },
    };
    let nearest = |name| folder.ancestors().map(|at| at.join(name)).find(|path| path.is_file());
    let around = (nearest("Directory.Build.props"), nearest("Directory.Build.targets"));
    for file in [around.0, Some(path.to_owned()), around.1].into_iter().flatten() {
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
        self.is_sdk |= root.descendants().any(|node| node.has_attribute("Sdk") || node.has_tag_name("Sdk"));
        self.group(root, file, path.parent().unwrap_or(path))
    }

    /// Evaluates the children of `<Project>`, or of an element that holds the same kinds.
    fn group(&mut self, parent: Node<'_, '_>, file: FileId, here: &Path) -> Result<()> {
        for node in parent.children().filter(Node::is_element) {
            self.properties.insert("msbuildthisfiledirectory".into(), format!("{}/", here.display()));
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
            matches!(node.tag_name().name(), "Compile" | "ProjectReference" | "DefineConstants")
        };
        if value.is_none() && node.descendants().any(adds_sources) {
            let message = "mvm cannot evaluate this condition, and takes it as false";
            self.project.warnings.push(Diagnostic::warning(span_of(node, file), message));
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
        self.properties.get(&name.to_ascii_lowercase()).map_or("", String::as_str)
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
        self.project.defines = defines.filter(|name| !name.is_empty()).map(String::from).collect();
        if self.is_sdk {
            self.add_sdk_defaults()?;
        }
        for item in std::mem::take(&mut self.items) {
            self.project.apply(&item, self.folder)?;
        }
        Ok(self.project)
    }

    fn add_sdk_defaults(&mut self) -> Result<()> {
        let is_off = |name| self.property(name).eq_ignore_ascii_case("false");
        let (no_items, no_code) = (is_off("EnableDefaultItems"), is_off("EnableDefaultCompileItems"));
        if !no_items {
            self.project.extend(files::sources_below(self.folder)?);
        }
        if no_code {
            self.project.code.clear();
        }
        if matches!(self.property("ImplicitUsings").to_ascii_lowercase().as_str(), "enable" | "true") {
            self.project.usings.extend(IMPLICIT_USINGS.map(String::from));
        }
        let framework = [self.property("TargetFramework"), self.property("TargetFrameworks")].concat();
        self.project.defines.extend(DEBUG_SYMBOLS.map(String::from));
        self.project.defines.extend(framework_symbols(&framework));
        Ok(())
    }
}

/// The `#if` symbols of the first of a list of target frameworks, such as `net8.0`.
fn framework_symbols(frameworks: &str) -> Vec<String> {
    let first = frameworks.split([';', '-']).next().unwrap_or_default().trim().to_ascii_uppercase();
    let mut symbols = vec![first.replace('.', "_")];
    match first.strip_prefix("NET").map(|rest| rest.split_once('.').map(|(major, _)| major.parse::<u8>())) {
        Some(Some(Ok(major))) => {
            symbols.extend(["NET", "NETCOREAPP"].map(String::from));
            symbols.extend((5..=major).map(|version| format!("NET{version}_0_OR_GREATER")));
        }
        Some(Some(Err(_))) => symbols.push(first.trim_end_matches(|c: char| !c.is_alphabetic()).into()),
        Some(None) => symbols.push("NETFRAMEWORK".into()),
        None => {}
    }
    symbols
}

fn span_of(node: Node<'_, '_>, file: FileId) -> Span {
    let range = node.range();
    Span { file, start: range.start as u32, end: range.end as u32 }
}

fn parse(text: &str, file: FileId) -> Result<Document<'_>> {
    let at = |offset: usize| Span { file, start: offset as u32, end: offset as u32 };
    // The XML parser recurses on elements.
    let mut depth = 0u32;
    for (offset, _) in text.match_indices('<') {
        let tag = text[offset + 1..].split(['<', '>']).next().unwrap_or_default();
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
        let line_start: usize =
            text.split_inclusive('\n').take(error.pos().row as usize - 1).map(str::len).sum();
        let column = text[line_start..].char_indices().nth(error.pos().col as usize - 1);
        let offset = column.map_or(text.len(), |(offset, _)| line_start + offset);
        Diagnostic::error(at(offset), format!("this project file is not valid XML: {error}"))
    })
}
