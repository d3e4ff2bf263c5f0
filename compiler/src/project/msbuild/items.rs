//! A project's items: how elements add, remove and update them, and which of them are sources.

use std::cell::RefCell;
use std::path::Path;

use ahash::AHashSet;

use super::condition::{Truth, as_bool};
use super::expand::Expander;
use super::functions::path_function;
use super::properties::Properties;
use super::wildcards::{self, Matcher};
use super::{Doubt, Element, text};
use crate::diagnostic::Diagnostic;
use crate::project::listing::ProjectFile;
use crate::project::{Result, files};
use crate::source::{Span, UNDECODABLE};

/// Lists that include themselves could otherwise double in length with each line.
const MAX_ITEMS: usize = 1 << 20;

#[derive(Clone)]
pub struct Item {
    /// Not escaped. For a file, its path from the project's folder.
    pub name: String,
    /// By lower-case name; a later value hides an earlier one.
    metadata: Vec<(String, String)>,
    is_from_wildcard: bool,
    span: Span,
}

impl Item {
    pub fn new(name: String, span: Span) -> Self {
        Self { name, metadata: Vec::new(), is_from_wildcard: false, span }
    }

    /// `None` for metadata that only MSBuild knows.
    pub fn metadata(&self, name: &str, folder: &Path) -> Option<String> {
        let of_name = |function| path_function(folder, function, &[&self.name]);
        let full = files::join(folder, &self.name);
        let root = full.ancestors().last()?;
        let as_folder = |path: &Path| text::with_trailing_slash(&path.to_string_lossy());
        match name.to_ascii_lowercase().as_str() {
            "identity" => Some(self.name.clone()),
            "fullpath" => of_name("getfullpath"),
            "filename" => of_name("getfilenamewithoutextension"),
            "extension" => of_name("getextension"),
            "relativedir" => Some(text::with_trailing_slash(&of_name("getdirectoryname")?)),
            "rootdir" => Some(as_folder(root)),
            "directory" => Some(as_folder(full.parent()?.strip_prefix(root).ok()?)),
            "recursivedir" | "modifiedtime" | "createdtime" | "accessedtime" => None,
            name if name.starts_with("definingproject") => None,
            name => Some(self.own_metadata(name).to_owned()),
        }
    }

    fn own_metadata(&self, name: &str) -> &str {
        self.metadata.iter().rfind(|(found, _)| found == name).map_or("", |(_, value)| value)
    }
}

/// Kinds are kept in lower case.
pub struct Items<'a> {
    folder: &'a Path,
    all: Vec<(String, Item)>,
    /// Each with its kind, and whether it is about a script.
    doubts: Vec<(String, bool, Diagnostic)>,
    /// The kinds that `@(Kind)` has named.
    referred_to: RefCell<AHashSet<String>>,
}

pub fn absent(written: &str, span: Span) -> Diagnostic {
    Diagnostic::warning(span, format!("`{written}` does not exist, and is left out"))
}

fn is_script(name: &str) -> bool {
    files::has_extension(Path::new(name), "cord")
}

impl<'a> Items<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, all: Vec::new(), doubts: Vec::new(), referred_to: RefCell::default() }
    }

    pub fn of_kind(&self, kind: &str) -> (Vec<Item>, Doubt) {
        let kind = kind.to_ascii_lowercase();
        let items =
            self.all.iter().filter(|(found, _)| *found == kind).map(|(_, item)| item.clone()).collect();
        let doubt = self.doubts.iter().find(|(found, ..)| *found == kind).map(|(.., doubt)| doubt.clone());
        self.referred_to.borrow_mut().insert(kind);
        (items, doubt)
    }

    pub fn add(&mut self, kind: &str, item: Item) {
        self.all.push((kind.to_owned(), item));
    }

    /// The item for a file that a search has found.
    pub fn found(&self, path: &Path, span: Span) -> Item {
        let name = path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy().into_owned();
        Item { is_from_wildcard: true, ..Item::new(name, span) }
    }

    fn expander<'e>(&'e self, element: &'e Element, properties: &'e Properties) -> Expander<'e> {
        Expander::new(properties, self.folder, element).with_items(self)
    }

    pub fn apply_group(&mut self, group: &Element, around: Truth, properties: &Properties) -> Result<()> {
        let around = around.and(self.expander(group, properties).condition());
        for element in &group.children {
            let applies = around.clone().and(self.expander(element, properties).condition());
            if !applies.is_ruled_out() {
                self.apply(element, applies, properties)?;
            }
        }
        Ok(())
    }

    fn apply(&mut self, element: &Element, applies: Truth, properties: &Properties) -> Result<()> {
        let (kind, folder) = (element.name.to_ascii_lowercase(), self.folder);
        let mut expander = self.expander(element, properties);
        let mut added = self.included(&mut expander)?;
        let [excluded, removed, updated] = ["Exclude", "Remove", "Update"].map(|name| {
            let list = element.attribute(name);
            (!list.is_empty()).then(|| Matcher::new(folder, &expander.expand(list)))
        });
        let covers = |matcher: &Option<Matcher>, item: &Item| {
            matcher.as_ref().is_some_and(|matcher| matcher.covers(&files::join(folder, &item.name)))
        };
        let is_about_script =
            element.attributes.iter().any(|(_, text)| text.to_lowercase().contains(".cord"))
                || added.iter().any(|item| is_script(&item.name))
                || (removed.is_some()
                    && self.all.iter().any(|(_, it)| is_script(&it.name) && covers(&removed, it)));
        // An update adds and removes nothing, and so is no reason for a warning.
        let doubt = applies.doubt.or(expander.doubt).filter(|_| updated.is_none());
        self.doubts.extend(doubt.map(|doubt| (kind.clone(), is_about_script, doubt)));
        if !applies.holds {
            return Ok(());
        }
        let metadata = self.metadata(element, properties);
        added.retain(|item| !covers(&excluded, item));
        for mut item in added {
            item.metadata.extend_from_slice(&metadata);
            self.add(&kind, item);
        }
        if removed.is_some() || updated.is_some() {
            self.all.retain_mut(|(found, item)| {
                if *found == kind && covers(&updated, item) {
                    item.metadata.extend_from_slice(&metadata);
                }
                *found != kind || !covers(&removed, item)
            });
        }
        Ok(())
    }

    fn included(&self, expander: &mut Expander<'_>) -> Result<Vec<Item>> {
        let (element, mut items) = (expander.element, Vec::new());
        let list = expander.expand_properties(element.attribute("Include"));
        // A file's name may hold a lone quote or bracket.
        let entries =
            if list.contains("@(") { text::split(&list, ';') } else { text::entries(&list).collect() };
        for entry in entries {
            let reference = entry.strip_prefix("@(").and_then(|rest| rest.strip_suffix(')'));
            if let Some(selected) = reference.and_then(|reference| expander.select(reference)) {
                items.extend(selected);
            } else {
                for written in text::entries(&expander.expand(entry)) {
                    if wildcards::occur_in(written) {
                        let paths = wildcards::files(self.folder, written, element.span)?;
                        items.extend(paths.iter().map(|path| self.found(path, element.span)));
                    } else {
                        items.push(Item::new(text::unescape(written), element.span));
                    }
                }
            }
            if self.all.len() + items.len() > MAX_ITEMS {
                return Err(Diagnostic::error(
                    element.span,
                    format!("the project has more than {MAX_ITEMS} items"),
                ));
            }
        }
        Ok(items)
    }

    /// What the element's attributes and children say of its items.
    fn metadata(&self, element: &Element, properties: &Properties) -> Vec<(String, String)> {
        let children =
            element.children.iter().filter(|child| self.expander(child, properties).condition().holds);
        let written = element.attributes.iter().map(|(name, text)| (name, text));
        let written =
            written.filter(|(name, _)| !["Include", "Exclude", "Condition"].contains(&name.as_str()));
        let value = |text| text::unescape(&self.expander(element, properties).value(text).text);
        let all = written.chain(children.map(|child| (&child.name, &child.text)));
        all.map(|(name, text)| (name.to_ascii_lowercase(), value(text))).collect()
    }

    /// Hands the sources, references and usings to `project`, with the doubts about them.
    pub fn list_in(self, project: &mut ProjectFile) -> Result<()> {
        // A kind that other items draw on is only a list, and names no script by itself.
        let lists = self.referred_to.into_inner();
        let has_scripts = |kind: &str| matches!(kind, "none" | "content") || !lists.contains(kind);
        for (kind, is_about_script, doubt) in self.doubts {
            if matches!(&*kind, "compile" | "projectreference" | "using")
                || (is_about_script && has_scripts(&kind))
            {
                project.warnings.push(doubt.with_help("what is compiled depends on it"));
            }
        }
        for (kind, item) in &self.all {
            let (name, path) = (&item.name, files::join(self.folder, &item.name));
            let says = |metadata, truth| as_bool(item.own_metadata(metadata)) == Some(truth);
            let paths = match kind.as_str() {
                "using" => {
                    project.usings.insert(match item.own_metadata("alias") {
                        _ if says("static", true) => format!("static {name}"),
                        "" => name.clone(),
                        alias => format!("{alias} = {name}"),
                    });
                    continue;
                }
                _ if is_script(name) && has_scripts(kind) => &mut project.scripts,
                "compile"
                    if !is_script(name) && (!item.is_from_wildcard || files::has_extension(&path, "cs")) =>
                {
                    &mut project.code
                }
                "projectreference"
                    if files::has_extension(&path, "csproj") && !says("referenceoutputassembly", false) =>
                {
                    &mut project.references
                }
                _ => continue,
            };
            if !item.is_from_wildcard && name.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Diagnostic::error(item.span, UNDECODABLE));
            }
            match files::existing(&path) {
                Some(path) => drop(paths.insert(path)),
                None => project.warnings.push(absent(name, item.span)),
            }
        }
        Ok(())
    }
}
