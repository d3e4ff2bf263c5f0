//! Evaluates a `.csproj` as far as its sources go: first all properties and imports, then the items.
//!
//! What mvm cannot evaluate is a *doubt*: a warning that travels with every value that depends on
//! it, and is reported once such a value decides what is compiled.

mod condition;
mod expand;
mod framework;
mod functions;
mod items;
mod properties;
mod sdk;
mod text;
mod wildcards;
mod xml;

pub use framework::Framework;
pub use xml::Element;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ahash::AHashSet;

use super::discovery::Discovery;
use super::listing::ProjectFile;
use super::{Result, files};
use crate::diagnostic::Diagnostic;
use crate::syntax::with_stack;
use condition::Truth;
use expand::Expander;
use items::Items;
use properties::{INSTALLATION, Properties, Value};

type Doubt = Option<Diagnostic>;

/// What is put off until all properties are known.
enum Deferred {
    /// An `<ItemGroup>`, and whether the elements around it apply.
    Items(Rc<Element>, Truth),
    DefaultItems,
}

struct Evaluator<'a> {
    discovery: &'a mut Discovery,
    root: Rc<Element>,
    properties: Properties,
    imported: AHashSet<PathBuf>,
    is_sdk: bool,
    deferred: Vec<Deferred>,
    warnings: Vec<Diagnostic>,
}

/// Of several target frameworks it takes the one nearest to `consumer`, or else the first.
pub fn evaluate(path: &Path, consumer: Option<&Framework>, discovery: &mut Discovery) -> Result<ProjectFile> {
    let mut properties = Properties::of_project(path, discovery.solution.as_deref());
    // A first reading tells what the project is built as when nobody chooses.
    let survey = Evaluator::read(path, properties.clone(), discovery)?.properties;
    for (name, usual) in [("Configuration", "Debug"), ("Platform", "AnyCPU")] {
        let own = Some(survey.get(name)).filter(|value| !value.text.is_empty());
        properties.set(name, own.unwrap_or_else(|| usual.into()));
    }
    let Value { text: frameworks, doubt } = survey.get("TargetFrameworks");
    if survey.get("TargetFramework").text.is_empty()
        && let Some(chosen) = framework::choose(&frameworks, consumer)
    {
        properties.fix("TargetFramework", Value { text: chosen.to_owned(), doubt });
    }
    Evaluator::read(path, properties, discovery)?.finish()
}

impl<'a> Evaluator<'a> {
    fn read(path: &Path, properties: Properties, discovery: &'a mut Discovery) -> Result<Self> {
        let root = discovery.document(path)?;
        let mut evaluator = Self {
            is_sdk: root.find(&|it| it.name == "Sdk" || !it.attribute("Sdk").is_empty()).is_some(),
            discovery,
            root: root.clone(),
            properties,
            imported: AHashSet::from([path.to_owned()]),
            deferred: Vec::new(),
            warnings: Vec::new(),
        };
        let imports =
            |file| root.find(&|it| it.name == "Import" && it.attribute("Project") == file).is_some();
        if !imports(sdk::PROPS) {
            evaluator.before_project()?;
        }
        evaluator.group(&root, &Truth::TRUE)?;
        if !imports(sdk::TARGETS) {
            evaluator.after_project()?;
        }
        Ok(evaluator)
    }

    fn expander<'e>(&'e self, element: &'e Element) -> Expander<'e> {
        Expander::new(&self.properties, self.root.folder(), element)
    }

    /// Evaluates the children of `<Project>`, or of an element that holds the same kinds.
    fn group(&mut self, parent: &Element, around: &Truth) -> Result<()> {
        let mut around = around.clone();
        for element in &parent.children {
            if element.name == "ItemGroup" {
                self.deferred.push(Deferred::Items(element.clone(), around.clone()));
                continue;
            }
            let own = self.expander(element).condition();
            let applies = around.clone().and(own.clone());
            if parent.name == "Choose" {
                around = around.and(own.negated());
            }
            match element.name.as_str() {
                _ if applies.is_ruled_out() => {}
                name if parent.name == "PropertyGroup" => {
                    let value = self.expander(element).value(&element.text);
                    self.properties.set_if(name, value, applies);
                }
                "Import" => with_stack(|| self.import(element, &applies))?,
                "Target" => self.warnings.extend(effect_of_target(element)),
                "PropertyGroup" | "ImportGroup" | "Choose" | "When" | "Otherwise" => {
                    with_stack(|| self.group(element, &applies))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn import(&mut self, element: &Element, applies: &Truth) -> Result<()> {
        let Value { text: list, doubt } = self.expander(element).value(element.attribute("Project"));
        match list.as_str() {
            sdk::PROPS if element.file == self.root.file => return self.before_project(),
            sdk::TARGETS if element.file == self.root.file => return self.after_project(),
            // MSBuild's own files add no sources.
            _ if list.contains(INSTALLATION) || !element.attribute("Sdk").is_empty() => return Ok(()),
            _ => {}
        }
        if let Some(doubt) = doubt {
            self.warnings.push(doubt.with_help("an import depends on it"));
            return Ok(());
        }
        for written in text::entries(&list) {
            if wildcards::occur_in(written) {
                for path in wildcards::files(element.folder(), written, element.span)? {
                    self.import_file(&path, applies)?;
                }
                continue;
            }
            let written = text::unescape(written);
            match files::existing(&files::join(element.folder(), &written)).filter(|path| path.is_file()) {
                Some(path) => self.import_file(&path, applies)?,
                None => self.warnings.push(items::absent(&written, element.span)),
            }
        }
        Ok(())
    }

    fn import_file(&mut self, path: &Path, applies: &Truth) -> Result<()> {
        if !self.imported.insert(path.to_owned()) {
            return Ok(());
        }
        let root = self.discovery.document(path)?;
        self.group(&root, applies)
    }

    /// The value of a property that decides what is compiled.
    fn setting(&mut self, name: &str) -> String {
        let Value { text, doubt } = self.properties.get(name);
        self.depend_on(name, doubt);
        text
    }

    fn is_set_to(&mut self, name: &str, word: &str) -> bool {
        self.setting(name).eq_ignore_ascii_case(word)
    }

    fn depend_on(&mut self, name: &str, doubt: Doubt) {
        self.warnings.extend(doubt.map(|doubt| doubt.with_help(format!("`{name}` depends on it"))));
    }

    fn finish(mut self) -> Result<ProjectFile> {
        let root = self.root.clone();
        let mut items = Items::new(root.folder());
        for deferred in std::mem::take(&mut self.deferred) {
            match deferred {
                Deferred::Items(group, around) => items.apply_group(&group, around, &self.properties)?,
                Deferred::DefaultItems => self.add_default_items(&mut items)?,
            }
        }
        let symbols = self.setting("DefineConstants");
        let symbols = self.expander(&root).with_items(&items).value(&symbols);
        self.depend_on("DefineConstants", symbols.doubt);
        let symbols = text::unescape(&symbols.text);
        let symbols = symbols.split(|c: char| matches!(c, ';' | ',') || c.is_whitespace());
        let mut project = ProjectFile {
            path: root.file.to_path_buf(),
            defines: symbols.filter(|name| !name.is_empty()).map(String::from).collect(),
            checks_overflow: condition::as_bool(&self.setting("CheckForOverflowUnderflow")) == Some(true),
            framework: self.framework(),
            ..ProjectFile::default()
        };
        if self.is_sdk {
            self.add_implicit_symbols(&mut project);
        }
        project.warnings = self.warnings;
        items.list_in(&mut project)?;
        Ok(project)
    }
}

/// A warning if the target would change what is compiled.
fn effect_of_target(target: &Element) -> Option<Diagnostic> {
    let is_effect = |element: &Element| {
        let changed = [&element.name, element.attribute("ItemName"), element.attribute("PropertyName")];
        let inputs = ["Compile", "DefineConstants", "CheckForOverflowUnderflow"];
        changed.iter().any(|name| inputs.iter().any(|input| input.eq_ignore_ascii_case(name)))
    };
    let message = "mvm runs no targets, so this change to what is compiled is left out";
    Some(Diagnostic::warning(target.find(&is_effect)?.span, message))
}
