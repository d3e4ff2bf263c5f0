//! The scopes that names are looked up from.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::rc::Rc;

use super::{NamespaceId, Symbols, Ty, Tys};
use crate::csharp::ProjectId;
use crate::syntax::ast;

/// A place from which names are looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope(u32);

pub(in crate::csharp) struct ScopeData<'w> {
    pub parent: Option<Scope>,
    pub project: ProjectId,
    pub kind: ScopeKind<'w>,
}

pub(in crate::csharp) enum ScopeKind<'w> {
    Namespace(NamespaceId),
    /// Its parent is the scope of the namespace that holds the directives.
    Imports(Imports<'w>),
    Type(Ty),
    /// Filled in right after the scope is made, as constraints are resolved in it.
    TypeParams(OnceCell<Tys>),
}

pub(in crate::csharp) struct Imports<'w> {
    pub usings: Cow<'w, [ast::Using]>,
    /// Whether the project's `global using` directives count too.
    pub with_global: bool,
    /// For code outside C# files: the first import that offers a name wins, and nothing is private.
    pub is_script: bool,
    pub(super) namespaces: OnceCell<Vec<NamespaceId>>,
}

impl<'w> Symbols<'w> {
    pub fn root_scope(&self, project: ProjectId) -> Scope {
        Scope(self.scopes.push(ScopeData {
            parent: None,
            project,
            kind: ScopeKind::Namespace(NamespaceId::GLOBAL),
        }))
    }

    pub fn add_scope(&self, parent: Scope, kind: ScopeKind<'w>) -> Scope {
        let project = self.project_of(parent);
        Scope(self.scopes.push(ScopeData { parent: Some(parent), project, kind }))
    }

    pub fn add_imports(
        &self,
        parent: Scope,
        usings: Cow<'w, [ast::Using]>,
        with_global: bool,
        is_script: bool,
    ) -> Scope {
        let imports = Imports { usings, with_global, is_script, namespaces: OnceCell::new() };
        self.add_scope(parent, ScopeKind::Imports(imports))
    }

    /// A scope with further type parameters, and the list of the `outer` ones followed by these.
    pub fn add_type_params(
        &self,
        parent: Scope,
        outer: Tys,
        declared: impl IntoIterator<Item = ast::TypeParam>,
        of_method: bool,
    ) -> (Scope, Tys) {
        let mut declared = declared.into_iter().peekable();
        if declared.peek().is_none() {
            return (parent, outer);
        }
        let scope = self.add_scope(parent, ScopeKind::TypeParams(OnceCell::new()));
        let all = self.declare_type_params(outer, declared, of_method, scope);
        if let ScopeKind::TypeParams(params) = &self.scope(scope).kind {
            params.get_or_init(|| all);
        }
        (scope, all)
    }

    pub fn scope(&self, scope: Scope) -> Rc<ScopeData<'w>> {
        self.scopes.get(scope.0)
    }

    /// `scope` and those around it, innermost first.
    pub fn scopes(&self, scope: Scope) -> impl Iterator<Item = Rc<ScopeData<'w>>> {
        std::iter::successors(Some(self.scope(scope)), |data| Some(self.scope(data.parent?)))
    }

    pub fn project_of(&self, scope: Scope) -> ProjectId {
        self.scope(scope).project
    }
}
