//! Replaces `$(Property)` and `@(Item)`, with the functions that are called on them.

use std::path::Path;

use super::functions::{self, Outcome};
use super::items::{Item, Items};
use super::properties::{INSTALLATION, Properties, Value};
use super::text::{self, escape, escape_path, unescape};
use super::{Doubt, Element};
use crate::diagnostic::Diagnostic;
use crate::syntax::{MAX_NESTING, with_stack};

/// Properties that hold each other could otherwise double in length with each line.
pub const MAX_LENGTH: usize = 1 << 16;

/// How the properties that an installed MSBuild sets begin, in lower case.
const INSTALLED: [&str; 6] =
    ["msbuild", "netcore", "bundlednet", "visualstudioversion", "vstools", "nugetpackage"];

/// Evaluates the texts of one element.
pub struct Expander<'a> {
    properties: &'a Properties,
    /// `None` while properties are evaluated: `@(Item)` then stays as it is written.
    items: Option<&'a Items<'a>>,
    pub project_folder: &'a Path,
    pub element: &'a Element,
    /// The first in what has been expanded.
    pub doubt: Doubt,
    depth: u32,
}

impl<'a> Expander<'a> {
    pub fn new(properties: &'a Properties, project_folder: &'a Path, element: &'a Element) -> Self {
        Self { properties, items: None, project_folder, element, doubt: None, depth: 0 }
    }

    pub fn with_items(self, items: &'a Items<'a>) -> Self {
        Self { items: Some(items), ..self }
    }

    pub fn value(mut self, text: &str) -> Value {
        Value { text: self.expand(text), doubt: self.doubt }
    }

    /// The result is escaped.
    pub fn expand(&mut self, text: &str) -> String {
        let text = self.expand_properties(text);
        if self.items.is_none() {
            return text;
        }
        self.replace(&text, "@(", |this, inside| {
            let (list, separator) = text::split_at(inside, ',').unwrap_or((inside, ";"));
            let names = this.select(list)?.into_iter().map(|item| escape(&item.name));
            Some(names.collect::<Vec<_>>().join(text::unquoted(separator.trim())))
        })
    }

    pub fn expand_properties(&mut self, text: &str) -> String {
        self.replace(text, "$(", Self::property_expression)
    }

    pub fn doubt(&mut self, message: String) {
        self.doubt.get_or_insert_with(|| Diagnostic::warning(self.element.span, message));
    }

    /// Replaces what lies between each `opening` and its closing bracket.
    fn replace(
        &mut self,
        mut text: &str,
        opening: &str,
        evaluate: impl Fn(&mut Self, &str) -> Option<String>,
    ) -> String {
        let mut expanded = String::new();
        self.depth += 1;
        while let Some((before, rest)) = text.split_once(opening) {
            let (inside, after) = text::split_at(rest, ')').unwrap_or((rest, ""));
            let may_go_on = inside != rest && self.depth < MAX_NESTING && expanded.len() < MAX_LENGTH;
            let value = may_go_on.then(|| with_stack(|| evaluate(self, inside))).flatten();
            if value.is_none() {
                self.doubt(format!("mvm cannot evaluate `{opening}{inside})`, and takes it as empty"));
            }
            expanded.extend([before, &value.unwrap_or_default()]);
            text = after;
        }
        self.depth -= 1;
        expanded + text
    }

    /// `Name` or `[Class]::Function(a)`, then any number of `.Method(a)` and `[index]`.
    fn property_expression(&mut self, text: &str) -> Option<String> {
        let (mut outcome, mut rest) = match text.trim().strip_prefix('[') {
            Some(call) => {
                let (class, call) = call.split_once("]::")?;
                let (name, arguments, rest) = self.call(call)?;
                (functions::call_static(self, &class.to_ascii_lowercase(), &name, &arguments)?, rest)
            }
            None => {
                let (name, rest) = text::name(text);
                (Outcome::Escaped(self.property(name)), rest)
            }
        };
        while !rest.is_empty() {
            let (name, arguments, after) = match rest.strip_prefix('[') {
                Some(index) => {
                    index.split_once(']').map(|(at, rest)| ("[]".into(), vec![at.into()], rest))?
                }
                None => self.call(rest.strip_prefix('.')?)?,
            };
            (outcome, rest) = (outcome.call(&name, &arguments)?, after.trim());
        }
        Some(outcome.escaped())
    }

    /// Reads `Name` or `Name(a, 'b')`: the name in lower case, the plain arguments, and what follows.
    fn call<'t>(&mut self, text: &'t str) -> Option<(String, Vec<String>, &'t str)> {
        let (name, rest) = text::name(text);
        let (list, rest) = rest.strip_prefix('(').map_or(Some(("", rest)), |it| text::split_at(it, ')'))?;
        let arguments = if list.trim().is_empty() { Vec::new() } else { text::split(list, ',') };
        let arguments = arguments.into_iter().map(|it| unescape(&self.expand_properties(text::unquoted(it))));
        Some((name.to_ascii_lowercase(), arguments.collect(), rest.trim()))
    }

    fn property(&mut self, name: &str) -> String {
        if let Some(Value { text, doubt }) = self.properties.find(name) {
            self.doubt = self.doubt.take().or_else(|| doubt.clone());
            return text.clone();
        }
        let (file, lower) = (&self.element.file, name.to_ascii_lowercase());
        match lower.as_str() {
            "msbuildthisfiledirectory" => format!("{}/", escape_path(self.element.folder())),
            "msbuildthisfilefullpath" => escape_path(file),
            "msbuildthisfile" => escape_path(file.file_name().unwrap_or_default().as_ref()),
            "msbuildthisfilename" => escape_path(file.file_stem().unwrap_or_default().as_ref()),
            "os" => if self.is_on("windows") { "Windows_NT" } else { "Unix" }.into(),
            _ if INSTALLED.iter().any(|start| lower.starts_with(start)) => {
                self.doubt(format!("mvm cannot evaluate `$({name})`, which an installed MSBuild sets"));
                INSTALLATION.into()
            }
            _ => {
                if !name.is_empty() && std::env::var_os(name).is_some() {
                    self.doubt(format!("mvm reads no environment variables, and takes `$({name})` as empty"));
                }
                String::new()
            }
        }
    }

    /// Whether this computer has the operating system, as Rust names it.
    pub fn is_on(&mut self, system: &str) -> bool {
        self.doubt("this asks for the operating system, so another computer may compile other code".into());
        system == std::env::consts::OS
    }

    /// The items of `Kind`, then any number of `->'%(Metadata)'` and `->Function(a)`.
    pub fn select(&mut self, text: &str) -> Option<Vec<Item>> {
        let (items, (kind, mut rest)) = (self.items?, text::name(text));
        let (mut selected, doubt) = items.of_kind(kind);
        self.doubt = self.doubt.take().or(doubt);
        while !rest.is_empty() {
            let step = rest.strip_prefix("->")?.trim_start();
            if let Some(quoted) = step.strip_prefix('\'') {
                let (template, after) = quoted.split_once('\'')?;
                for item in &mut selected {
                    item.name = unescape(&self.expand_metadata(template, item));
                }
                rest = after.trim();
            } else {
                let (name, arguments, after) = self.call(step)?;
                selected = functions::call_on_items(selected, &name, &arguments, self)?;
                rest = after;
            }
        }
        Some(selected)
    }

    /// Replaces each `%(Name)` and `%(Kind.Name)`.
    pub fn expand_metadata(&mut self, text: &str, item: &Item) -> String {
        self.replace(text, "%(", |this, name| {
            Some(escape(&item.metadata(name.rsplit('.').next()?.trim(), this.project_folder)?))
        })
    }
}
