//! What to say of a name that is not found, and whether that is an error or only a trap.

use super::{LIBRARY, NamespaceId, Scope, ScopeKind, Symbols, Ty};
use crate::csharp::MAIN_PROJECT;
use crate::csharp::problem::Problem;
use crate::diagnostic::{Diagnostic, closest};
use crate::syntax::ast::{Ident, Name};

/// Types of .NET's everyday namespaces that a model may name although the library lacks them.
const ABSENT_TYPES: &str = "Activator AppDomain ArraySegment Buffer \
    CancellationToken DateOnly DateTimeOffset Directory Environment File FileStream GC Hashtable \
    HttpClient Int128 IntPtr Interlocked Memory MemoryStream Monitor Path ReadOnlyMemory ReadOnlySpan \
    Span Stream StreamReader StreamWriter StringReader StringWriter Task Thread TimeOnly TimeZoneInfo \
    Timer UIntPtr Uri Version WeakReference dynamic nint nuint";

impl Symbols<'_> {
    pub(super) fn names_in(&self, id: NamespaceId) -> Vec<Name> {
        let namespace = self.namespace(id);
        let (types, children) = (namespace.types.borrow(), namespace.children.borrow());
        types.keys().chain(children.keys()).map(|&name| name.into()).collect()
    }

    pub(super) fn nested_names(&self, ty: Ty) -> Vec<Name> {
        let headers = self.base_chain(ty).filter_map(|ty| Some(self.header(self.def_of(ty)?)));
        headers.flat_map(|header| header.nested.keys().map(|key| key.0.into()).collect::<Vec<_>>()).collect()
    }

    /// The problem of a simple name that means nothing in `scope`. `offers` are further names in sight.
    pub fn unknown_name(&self, scope: Scope, ident: &Ident, noun: &str, mut offers: Vec<Name>) -> Problem {
        let name = &*ident.name;
        if ABSENT_TYPES.split_whitespace().any(|absent| absent == name) && self.home_of(name).is_none() {
            return Problem::unsupported(ident.span, &format!("`{name}`"));
        }
        let mut imports_unknown_code = false;
        for data in self.scopes(scope) {
            match (&data.kind, data.parent) {
                (ScopeKind::Namespace(id), _) => offers.extend(self.names_in(*id)),
                (ScopeKind::Type(ty), _) => offers.extend(self.nested_names(*ty)),
                (ScopeKind::Imports(imports), Some(bare)) => {
                    let known = self.imported_namespaces(imports, bare);
                    offers.extend(known.iter().flat_map(|&id| self.names_in(id)));
                    imports_unknown_code |= imports
                        .usings
                        .iter()
                        .filter(|using| using.alias.is_none() && !using.is_static)
                        .any(|using| self.imported_namespace(bare, using).is_none());
                }
                _ => {}
            }
        }
        if offers.iter().any(|offer| **offer == *name) {
            let message = format!("`{name}` has another number of type arguments");
            return self.missing(scope, ident, message, Vec::new(), false);
        }
        let message = format!("cannot find the {noun} `{name}`");
        match self.home_of(name) {
            Some(home) => self
                .missing(scope, ident, message, Vec::new(), false)
                .with_help(format!("add `using {home};`")),
            None => {
                let may_be_type = imports_unknown_code && name.starts_with(char::is_uppercase);
                self.missing(scope, ident, message, offers, may_be_type)
            }
        }
    }

    /// A namespace that has a type of this name.
    fn home_of(&self, name: &str) -> Option<String> {
        let mut homes = self.namespaces().filter(|home| home.types.borrow().contains_key(name));
        Some(homes.find(|home| home.full_name != "Mvm")?.full_name.clone())
    }

    /// The problem of a name that was not found. It is a misspelling, unless code that mvm has no source
    /// of may declare the name: then the code is valid C# that mvm cannot run.
    pub fn missing(
        &self,
        scope: Scope,
        ident: &Ident,
        message: String,
        offers: Vec<Name>,
        may_exist: bool,
    ) -> Problem {
        let is_capitalized = |name: &str| name.starts_with(char::is_uppercase);
        let alike = offers.iter().filter(|offer| is_capitalized(offer) == is_capitalized(&ident.name));
        let in_another_case = offers.iter().filter(|offer| offer.eq_ignore_ascii_case(&ident.name));
        let suggestion = closest(&ident.name, alike.chain(in_another_case));
        let mut diagnostic = Diagnostic::error(ident.span, message);
        if let Some(suggestion) = &suggestion {
            diagnostic = diagnostic.with_help(format!("did you mean `{suggestion}`?"));
        }
        self.excused(scope, Problem(diagnostic), may_exist && suggestion.is_none())
    }

    /// Turns an error into a trap if `may_be_valid`, or if it lies in a referenced project: that one is
    /// taken to compile on .NET.
    pub fn excused(&self, scope: Scope, problem: Problem, may_be_valid: bool) -> Problem {
        match self.project_of(scope) {
            LIBRARY => problem,
            MAIN_PROJECT if !may_be_valid => problem,
            _ => Problem(problem.0.into_warning())
                .with_help("mvm has a part of the .NET library and reads no binary references; running this code is an error"),
        }
    }
}
