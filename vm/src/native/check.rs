//! Finds the registrations whose C# declaration would not mean what their Rust code does.

use std::any::{TypeId, type_name};

use super::{NativeType, Registry};

/// A [`NativeType`], as the one Rust type that its C# name may stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RustType {
    csharp_name: &'static str,
    rust_name: &'static str,
    id: TypeId,
}

impl RustType {
    pub(super) fn of<T: NativeType>() -> RustType {
        RustType { csharp_name: T::NAME, rust_name: type_name::<T>(), id: TypeId::of::<T>() }
    }

    pub(super) fn clash_with(self, other: RustType) -> Option<String> {
        (self != other).then(|| {
            format!("both `{}` and `{}` are named `{}`", other.rust_name, self.rust_name, self.csharp_name)
        })
    }
}

/// Names become C# source, so they must hold no other syntax.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_numeric())
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}

pub(super) fn is_operator(symbol: &str) -> bool {
    matches!(symbol, "true" | "false") || symbol.chars().all(|sign| "+-*/%&|^!~<>=".contains(sign))
}

impl Registry {
    /// Why the registry cannot be used, one sentence for each cause. The compiler must also check
    /// that no name is one of its own library's.
    pub fn problems(&self) -> Vec<String> {
        let mut problems = self.problems.clone();
        for (name, declared) in self.types.iter().filter(|(_, declared)| declared.is_changed_by_host) {
            if !name.split('.').all(is_identifier) {
                problems.push(format!("`{name}` is not the name of a C# type"));
            }
            for &used in &declared.uses {
                problems.extend(match self.types.get(used.csharp_name).and_then(|found| found.rust_type) {
                    Some(registered) => used.clash_with(registered),
                    None => Some(format!(
                        "a member of `{name}` uses `{}`, which `native_type` has not registered",
                        used.rust_name
                    )),
                });
            }
        }
        problems.sort();
        problems.dedup();
        problems
    }
}
