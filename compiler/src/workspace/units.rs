//! The C# syntax trees of a workspace. Those of the class library are parsed when first needed.

use std::sync::OnceLock;

use mvm_vm::native::Registry;

use crate::csharp::{Compiler, LibraryName, ProjectId, Sources};
use crate::diagnostic::Diagnostic;
use crate::project::Assembly;
use crate::source::{FileId, SourceMap};
use crate::syntax::ast::{Modifiers, Namespace, Unit};
use crate::syntax::{parse_unit, with_nesting};
use crate::{parallel, prelude};

pub(super) struct Units {
    pub sources: SourceMap,
    assemblies: Vec<Assembly>,
    user: Vec<(ProjectId, Unit)>,
    /// The prelude's files, then one for each type of the registry.
    library: Vec<(FileId, OnceLock<Unit>)>,
    registry: Registry,
    max_nesting: u32,
}

impl Units {
    pub fn parse(
        mut sources: SourceMap,
        assemblies: Vec<Assembly>,
        registry: &Registry,
        max_nesting: u32,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let files = (0..).zip(&assemblies).flat_map(|(project, assembly)| {
            assembly.files.iter().map(move |&file| (project, file, &assembly.defines))
        });
        let parsed = parallel::map(&Vec::from_iter(files), |&(project, file, defines)| {
            (project, parse_unit(&sources, file, defines, max_nesting))
        });
        let mut user = Vec::with_capacity(parsed.len());
        for (project, (unit, errors)) in parsed {
            // A referenced project is only drawn on: what is broken there may never be needed.
            let soften = if project == 0 { |error| error } else { Diagnostic::into_warning };
            diagnostics.extend(errors.into_iter().map(soften));
            user.push((project, unit));
        }

        let mut library = Vec::new();
        for file in prelude::FILES {
            library.push((sources.add(format!("<prelude>/{}", file.path), file.text), OnceLock::new()));
        }
        for native in registry.types() {
            let file = sources.add(format!("<native>/{}.cs", native.name), native.declaration());
            let unit = native.is_changed_by_host().then(|| {
                let (unit, errors) = parse_unit(&sources, file, &[], max_nesting);
                diagnostics.extend(errors);
                unit
            });
            library.push((file, unit.map_or_else(OnceLock::new, OnceLock::from)));
        }
        let units = Self { sources, assemblies, user, library, registry: registry.clone(), max_nesting };
        let is_static_class = |file, name: &str| declares_static_class(&units.library_unit(file).root, name);
        diagnostics.extend(super::registry::check(registry, is_static_class));
        units
    }

    pub fn projects(&self) -> ProjectId {
        self.assemblies.len() as ProjectId
    }

    /// Runs `work` with a new compiler, and with enough stack for these sources.
    pub fn compile<'w, T>(&'w self, work: impl FnOnce(Compiler<'w>) -> T) -> T {
        with_nesting(self.max_nesting, || work(Compiler::new(self)))
    }
}

fn declares_static_class(namespace: &Namespace, name: &str) -> bool {
    namespace.types.iter().any(|ty| *ty.name.name == *name && ty.modifiers.has(Modifiers::STATIC))
        || namespace.namespaces.iter().any(|inner| declares_static_class(inner, name))
}

impl Drop for Units {
    fn drop(&mut self) {
        with_nesting(self.max_nesting, || {
            self.user.clear();
            self.library.clear();
        });
    }
}

impl Sources for Units {
    fn units(&self) -> Vec<(ProjectId, &Unit)> {
        self.user.iter().map(|(project, unit)| (*project, unit)).collect()
    }

    fn references(&self, project: ProjectId) -> &[ProjectId] {
        &self.assemblies[project as usize].references
    }

    fn checks_overflow(&self, project: ProjectId) -> bool {
        self.assemblies.get(project as usize).is_some_and(|assembly| assembly.checks_overflow)
    }

    fn library_types(&self) -> Vec<LibraryName<'_>> {
        let prelude = prelude::TYPES.iter().map(|ty| (ty.namespace, ty.name, ty.arity, ty.file));
        let natives = self.registry.types().zip(prelude::FILES.len()..);
        let all = prelude.chain(natives.map(|(ty, file)| (ty.namespace, ty.name, 0, file)));
        all.map(|(namespace, name, arity, file)| LibraryName { namespace, name, arity, file }).collect()
    }

    fn library_extensions(&self) -> Vec<LibraryName<'_>> {
        let methods = prelude::EXTENSIONS.iter();
        methods.map(|&(namespace, name, file)| LibraryName { namespace, name, arity: 0, file }).collect()
    }

    fn library_unit(&self, file: usize) -> &Unit {
        let (file, unit) = &self.library[file];
        unit.get_or_init(|| {
            let (unit, errors) = parse_unit(&self.sources, *file, &[], self.max_nesting);
            debug_assert!(errors.is_empty(), "{}", errors[0].render(&self.sources, false));
            unit
        })
    }

    fn max_nesting(&self) -> u32 {
        self.max_nesting
    }

    fn map(&self) -> &SourceMap {
        &self.sources
    }
}
