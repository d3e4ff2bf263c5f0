//! Checks that each name that a host has registered resolves to the host's own declaration.

use mvm_vm::native::{Declaration, Registry};

use crate::diagnostic::Diagnostic;
use crate::prelude;

/// The namespace of the intrinsics, which can break any rule of the language.
const INTRINSICS: &str = "Mvm";

/// `is_static_class` tells whether the prelude's file of that number declares a name as one.
pub(super) fn check(registry: &Registry, is_static_class: impl Fn(usize, &str) -> bool) -> Vec<Diagnostic> {
    let mut problems = registry.problems();
    let added = registry.types().filter(|ty| ty.is_added_by_host());
    problems.extend(added.filter_map(|ty| {
        let cause = conflict(registry, ty, &is_static_class)?;
        Some(format!("`{}` {cause}", full_name(ty.namespace, ty.name)))
    }));
    let report = |problem| Diagnostic::unlocated(format!("the host's registry is invalid: {problem}"));
    problems.into_iter().map(report).collect()
}

fn full_name(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") }
}

/// Whether `namespace` is `outer`, or lies in it.
fn is_within(namespace: &str, outer: &str) -> bool {
    outer.is_empty()
        || namespace.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn conflict(
    registry: &Registry,
    ty: Declaration<'_>,
    is_static_class: impl Fn(usize, &str) -> bool,
) -> Option<String> {
    if is_within(ty.namespace, INTRINSICS) {
        return Some(format!("is in the namespace `{INTRINSICS}`, which is reserved"));
    }
    let plain = || prelude::TYPES.iter().filter(|known| known.arity == 0);
    let standard = registry.types().filter(|known| !known.is_added_by_host());
    let library: Vec<(&str, &str)> = (plain().map(|known| (known.namespace, known.name)))
        .chain(standard.map(|known| (known.namespace, known.name)))
        .chain([("System", "Void")])
        .collect();
    let all = library.iter().copied().chain(registry.types().map(|known| (known.namespace, known.name)));
    let mut names = all.map(|(namespace, name)| full_name(namespace, name));
    if let Some(outer) = names.find(|outer| is_within(ty.namespace, outer)) {
        return Some(format!("has the type `{outer}` for a namespace"));
    }
    let mut namesakes = library.iter().filter(|known| known.1 == ty.name);
    let namesake = if ty.is_static_class() {
        let extends = |known: &prelude::PreludeType| {
            (known.namespace, known.name) == (ty.namespace, ty.name)
                && is_static_class(known.file, known.name)
        };
        namesakes.find(|known| known.0 == ty.namespace && !plain().any(extends))
    } else {
        // The library's own code would find it in place of the type that it means.
        namesakes.next().filter(|_| library.iter().any(|known| is_within(known.0, ty.namespace)))
    };
    namesake.map(|known| format!("would take the place of the library's `{}`", full_name(known.0, known.1)))
}
