//! What MSBuild and the .NET SDK add before and after the text of a project.

use super::condition::Truth;
use super::items::{Item, Items};
use super::properties::Value;
use super::wildcards::Matcher;
use super::{Deferred, Evaluator, Framework};
use crate::diagnostic::Diagnostic;
use crate::project::listing::{IMPLICIT_USINGS, ProjectFile};
use crate::project::{Result, files};

/// A project that imports these itself chooses where the SDK's two halves stand.
pub const PROPS: &str = "Sdk.props";
pub const TARGETS: &str = "Sdk.targets";

impl Evaluator<'_> {
    pub(super) fn before_project(&mut self) -> Result<()> {
        if self.is_sdk {
            self.set_defaults(&[("UsingMicrosoftNETSdk", "true")]);
        }
        self.import_nearest("Directory.Build.props", "ImportDirectoryBuildProps")?;
        if self.is_sdk {
            self.set_defaults(&[
                ("Configuration", "Debug"),
                ("Platform", "AnyCPU"),
                ("OutputType", "Library"),
                ("AssemblyName", "$(MSBuildProjectName)"),
                ("RootNamespace", "$(MSBuildProjectName.Replace(' ', '_'))"),
                ("BaseIntermediateOutputPath", "obj/"),
            ]);
            self.define("TRACE");
            self.deferred.push(Deferred::DefaultItems);
        }
        Ok(())
    }

    pub(super) fn after_project(&mut self) -> Result<()> {
        if let Some(framework) = self.framework() {
            self.set_defaults(&[
                ("TargetFrameworkIdentifier", framework.identifier()),
                ("TargetFrameworkVersion", &format!("v{}", framework.version)),
                ("TargetPlatformIdentifier", framework.platform()),
            ]);
        }
        self.set_defaults(&[
            ("Language", "C#"),
            ("BaseOutputPath", "bin/"),
            ("IntermediateOutputPath", "obj/$(Configuration)/$(TargetFramework)/"),
        ]);
        if self.is_sdk && !self.is_set_to("DisableImplicitConfigurationDefines", "true") {
            self.define("$(Configuration.ToUpper().Replace('-', '_').Replace('.', '_').Replace(' ', '_'))");
        }
        self.import_nearest("Directory.Build.targets", "ImportDirectoryBuildTargets")
    }

    fn import_nearest(&mut self, name: &str, switch: &str) -> Result<()> {
        match files::above(self.root.folder(), name) {
            Some(path) if !self.is_set_to(switch, "false") => self.import_file(&path, &Truth::TRUE),
            _ => Ok(()),
        }
    }

    fn expanded(&self, text: &str) -> Value {
        self.expander(&self.root).value(text)
    }

    fn set_defaults(&mut self, defaults: &[(&str, &str)]) {
        for (name, text) in defaults {
            let Value { text: own, doubt } = self.properties.get(name);
            if own.is_empty() {
                let usual = self.expanded(text);
                self.properties.set(name, Value { doubt: doubt.or(usual.doubt), ..usual });
            }
        }
    }

    fn define(&mut self, symbol: &str) {
        let is_first = self.properties.get("DefineConstants").text.is_empty();
        let symbols =
            self.expanded(&format!("$(DefineConstants){}{symbol}", if is_first { "" } else { ";" }));
        self.properties.set("DefineConstants", symbols);
    }

    pub(super) fn framework(&self) -> Option<Framework> {
        Framework::parse(&self.properties.get("TargetFramework").text)
    }

    pub(super) fn add_default_items(&mut self, items: &mut Items<'_>) -> Result<()> {
        let root = self.root.clone();
        if self.is_set_to("ImplicitUsings", "enable") || self.is_set_to("ImplicitUsings", "true") {
            IMPLICIT_USINGS.iter().for_each(|&name| items.add("using", Item::new(name.into(), root.span)));
        }
        if self.is_set_to("EnableDefaultItems", "false") {
            return Ok(());
        }
        let lists =
            ["DefaultItemExcludes", "DefaultExcludesInProjectFolder", "DefaultItemExcludesInProjectFolder"];
        let mut excluded = Vec::from(lists.map(|name| self.setting(name)));
        let outputs =
            ["BaseOutputPath", "BaseIntermediateOutputPath", "OutputPath", "IntermediateOutputPath"];
        let outputs = outputs.map(|name| self.properties.get(name).text);
        excluded.extend(outputs.iter().filter(|folder| !folder.is_empty()).map(|it| format!("{it}/**")));
        let excluded = Matcher::new(root.folder(), &excluded.join(";"));
        let paths = files::below(root.folder(), |entry| {
            !(entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b"."))
        })?;
        for (kind, extension, switch) in
            [("compile", "cs", "EnableDefaultCompileItems"), ("none", "cord", "EnableDefaultNoneItems")]
        {
            if !self.is_set_to(switch, "false") {
                for path in
                    paths.iter().filter(|it| files::has_extension(it, extension) && !excluded.covers(it))
                {
                    items.add(kind, items.found(path, root.span));
                }
            }
        }
        Ok(())
    }

    pub(super) fn add_implicit_symbols(&mut self, project: &mut ProjectFile) {
        if self.is_set_to("DisableDiagnosticTracing", "true") {
            project.defines.retain(|symbol| symbol != "TRACE");
        }
        let moniker = self.setting("TargetFramework");
        if moniker.is_empty() || self.is_set_to("DisableImplicitFrameworkDefines", "true") {
            return;
        }
        match &project.framework {
            Some(framework) => project.defines.extend(framework.symbols()),
            None => {
                let message =
                    format!("mvm does not know the framework `{moniker}`, and defines no symbol for it");
                self.warnings.push(Diagnostic::warning(self.root.span, message));
            }
        }
    }
}
