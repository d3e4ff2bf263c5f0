//! Finds the namespace or the type that a name means in a scope.

use mvm_vm::Span;

use super::classify::RECTANGULAR;
use super::scopes::{Imports, ScopeData};
use super::{DefId, LIBRARY, NamespaceId, Scope, ScopeKind, Symbols, Ty};
use crate::csharp::problem::{Problem, Res, fail, with_stack};
use crate::csharp::{MAIN_PROJECT, ProjectId};
use crate::syntax::ast::{self, Ident, Modifiers, Name, TypeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::csharp) enum Entity {
    Namespace(NamespaceId),
    Type(Ty),
}

impl<'w> Symbols<'w> {
    pub fn resolve_type(&self, scope: Scope, syntax: &ast::Type) -> Res<Ty> {
        let span = syntax.span;
        with_stack(|| match &syntax.kind {
            TypeKind::Keyword(keyword) => Ok(Ty::of_keyword(*keyword)),
            TypeKind::Named(path) => {
                let found = self.resolve_path(scope, path)?;
                self.expect_type(self.namesake_type(scope, found, span).unwrap_or(found), span)
            }
            TypeKind::Array(element, rank) => {
                self.array_of_rank(self.resolve_value_type(scope, element)?, *rank, span)
            }
            TypeKind::Nullable(inner) => self.nullable_of(self.resolve_type(scope, inner)?, span),
            TypeKind::Tuple(elements) => {
                let types = elements.iter().map(|(ty, _)| self.resolve_value_type(scope, ty));
                let names = elements.iter().map(|(_, name)| Some(name.as_ref()?.name.clone()));
                self.tuple_of(&types.collect::<Res<Vec<Ty>>>()?, names.collect(), span)
            }
            TypeKind::Pointer(_) => Err(Problem::unsupported(span, "pointers")),
            TypeKind::Ref(_) => Err(Problem::unsupported(span, "`ref` results")),
            TypeKind::Omitted => Err(Problem::unsupported(span, "unbound generic types")),
        })
    }

    /// A type that a variable can have.
    pub fn resolve_value_type(&self, scope: Scope, syntax: &ast::Type) -> Res<Ty> {
        match self.resolve_type(scope, syntax)? {
            Ty::VOID => fail(syntax.span, "`void` is not the type of any value"),
            ty => Ok(ty),
        }
    }

    pub fn resolve_types(&self, scope: Scope, types: &[ast::Type]) -> Res<Vec<Ty>> {
        types.iter().map(|ty| self.resolve_value_type(scope, ty)).collect()
    }

    pub fn expect_type(&self, entity: Entity, span: Span) -> Res<Ty> {
        match entity {
            Entity::Type(ty) => Ok(ty),
            Entity::Namespace(id) => {
                let name = &self.namespace(id).full_name;
                fail(span, format!("`{name}` is a namespace, not a type"))
            }
        }
    }

    pub fn array_of_rank(&self, element: Ty, rank: u8, span: Span) -> Res<Ty> {
        match usize::from(rank).checked_sub(2).map(|at| RECTANGULAR.get(at)) {
            None => Ok(self.array_of(element)),
            Some(Some(class)) => self.library_type(&format!("Mvm.{class}"), &[element], span),
            Some(None) => Err(Problem::unsupported(span, "arrays of more than 4 dimensions")),
        }
    }

    /// `T?`, which is `T` itself unless that is a value type.
    pub fn nullable_of(&self, ty: Ty, span: Span) -> Res<Ty> {
        if self.is_value_type(ty) && self.nullable_value(ty).is_none() {
            self.library_type("System.Nullable", &[ty], span)
        } else {
            Ok(ty)
        }
    }

    pub fn tuple_of(&self, elements: &[Ty], names: Vec<Option<Name>>, span: Span) -> Res<Ty> {
        if elements.len() > 7 {
            return Err(Problem::unsupported(span, "tuples of more than 7 elements"));
        }
        let tuple = self.library_type("System.ValueTuple", elements, span)?;
        Ok(self.with_element_names(tuple, names))
    }

    pub fn library_type(&self, full_name: &str, args: &[Ty], span: Span) -> Res<Ty> {
        self.type_named(full_name, args, LIBRARY)
            .ok_or_else(|| Problem::unsupported(span, &format!("`{full_name}`")))
    }

    pub fn type_named(&self, full_name: &str, args: &[Ty], from: ProjectId) -> Option<Ty> {
        let mut entity = Entity::Namespace(NamespaceId::GLOBAL);
        let mut names = full_name.split(['.', '+']).peekable();
        while let Some(name) = names.next() {
            let args = if names.peek().is_none() { args } else { &[] };
            entity = self.find_in(entity, name, args, from)?;
        }
        match entity {
            Entity::Type(ty) => Some(ty),
            Entity::Namespace(_) => None,
        }
    }

    pub fn resolve_path(&self, scope: Scope, path: &ast::Path) -> Res<Entity> {
        let mut found = path.alias.as_ref().map(|alias| self.resolve_alias(scope, alias)).transpose()?;
        for ast::Segment { ident, type_args } in &path.segments {
            let args = self.resolve_types(scope, type_args)?;
            found = Some(match found {
                Some(outer) => {
                    self.resolve_in(scope, self.holder(scope, outer, ident, &args), ident, &args)?
                }
                None => self
                    .find(scope, ident, &args)?
                    .ok_or_else(|| self.unknown_name(scope, ident, "type", Vec::new()))?,
            });
        }
        Ok(found.unwrap_or(Entity::Namespace(NamespaceId::GLOBAL)))
    }

    /// In a script, the imported type that C# would let a namespace of the same name hide.
    fn namesake_type(&self, scope: Scope, hiding: Entity, span: Span) -> Option<Entity> {
        let Entity::Namespace(id) = hiding else {
            return None;
        };
        let ident = Ident { name: self.namespace(id).full_name.as_str().into(), span };
        self.scopes(scope).find_map(|data| match &data.kind {
            ScopeKind::Imports(imports) if imports.is_script => {
                self.find_imported(imports, data.parent?, &ident, &[]).ok()?
            }
            _ => None,
        })
    }

    /// What `outer` means before `.ident`: in a script, a namespace that lacks the name yields to a type.
    pub fn holder(&self, scope: Scope, outer: Entity, ident: &Ident, args: &[Ty]) -> Entity {
        let is_lacking =
            |_: &Entity| self.find_in(outer, &ident.name, args, self.project_of(scope)).is_none();
        self.namesake_type(scope, outer, ident.span).filter(is_lacking).unwrap_or(outer)
    }

    /// The part before `::`. An `extern alias` is taken to be the global namespace.
    pub fn resolve_alias(&self, scope: Scope, alias: &Ident) -> Res<Entity> {
        let found = match &*alias.name {
            "global" => None,
            _ => self.find(scope, alias, &[])?,
        };
        Ok(found.unwrap_or(Entity::Namespace(NamespaceId::GLOBAL)))
    }

    pub fn resolve_in(&self, scope: Scope, outer: Entity, ident: &Ident, args: &[Ty]) -> Res<Entity> {
        let name = &ident.name;
        self.find_in(outer, name, args, self.project_of(scope)).ok_or_else(|| {
            let (place, offers) = match outer {
                Entity::Namespace(id) => (self.namespace(id).full_name.clone(), self.names_in(id)),
                Entity::Type(ty) => (self.display(ty), self.nested_names(ty)),
            };
            let is_of_dotnet = ["System", "Microsoft"].contains(&place.split('.').next().unwrap_or(""));
            let message = format!("there is no `{name}` in `{place}`");
            self.missing(scope, ident, message, offers, is_of_dotnet)
        })
    }

    pub fn find_in(&self, outer: Entity, name: &str, args: &[Ty], from: ProjectId) -> Option<Entity> {
        match outer {
            Entity::Type(ty) => self.find_nested(ty, name, args).map(Entity::Type),
            Entity::Namespace(id) => match self.find_def(id, name, args.len(), from) {
                Some(def) => Some(Entity::Type(self.named(def, args))),
                None if args.is_empty() => {
                    let child = self.namespace(id).children.borrow().get(name).copied();
                    child.map(Entity::Namespace)
                }
                None => None,
            },
        }
    }

    /// Of several types of one name, the one in the nearest project.
    fn find_def(&self, namespace: NamespaceId, name: &str, arity: usize, from: ProjectId) -> Option<DefId> {
        let namesakes = self.namespace(namespace).types.borrow().get(name)?.clone();
        namesakes
            .into_iter()
            .filter(|&id| self.def(id).arity == arity && self.is_visible(id, from))
            .min_by_key(|&id| self.distance(from, id))
    }

    /// A project's own types come first, then the public ones of its references, then the library's.
    fn distance(&self, from: ProjectId, to: DefId) -> u8 {
        let is_public = || self.header(to).modifiers.has(Modifiers::PUBLIC) || self.def(to).outer.is_some();
        match self.def(to).project {
            project if project == from => 0,
            LIBRARY => 2,
            project if self.sources.references(from).contains(&project) && is_public() => 1,
            _ => 3,
        }
    }

    fn is_visible(&self, id: DefId, from: ProjectId) -> bool {
        match (from, self.def(id).project) {
            (from, project) if from == project => true,
            (LIBRARY, _) => false,
            (_, LIBRARY) => self.header(id).modifiers.has(Modifiers::PUBLIC),
            (MAIN_PROJECT, _) => true,
            (_, project) => self.depends_on(from, project),
        }
    }

    fn depends_on(&self, from: ProjectId, on: ProjectId) -> bool {
        let (mut reached, mut next) = (vec![from], 0);
        while let Some(&project) = reached.get(next) {
            next += 1;
            for reference in self.sources.references(project) {
                if !reached.contains(reference) {
                    reached.push(*reference);
                }
            }
        }
        reached.contains(&on)
    }

    /// A type declared inside `ty` or inside one of its base classes.
    pub fn find_nested(&self, ty: Ty, name: &str, args: &[Ty]) -> Option<Ty> {
        self.def_of(ty)?;
        let declared_in = |owner: Ty| {
            let header = self.header(self.def_of(owner)?);
            let nested = *header.nested.get(&(name, args.len()))?;
            Some(self.named(nested, &[&self.args(owner), args].concat()))
        };
        declared_in(ty).or_else(|| self.base_chain(ty).skip(1).find_map(declared_in))
    }

    /// Looks a simple name up from `scope` outwards.
    pub fn find(&self, scope: Scope, ident: &Ident, args: &[Ty]) -> Res<Option<Entity>> {
        for data in self.scopes(scope) {
            if let Some(found) = self.find_at(&data, ident, args)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Looks a simple name up in one scope alone.
    pub fn find_at(&self, data: &ScopeData<'w>, ident: &Ident, args: &[Ty]) -> Res<Option<Entity>> {
        let name = &*ident.name;
        Ok(match (&data.kind, data.parent) {
            (ScopeKind::TypeParams(params), _) if args.is_empty() => {
                let params = self.items(params.get().copied().unwrap_or_default());
                let is_named = |&&ty: &&Ty| self.as_param(ty).is_some_and(|p| *p.syntax.name.name == *name);
                params.iter().rfind(is_named).map(|&ty| Entity::Type(ty))
            }
            (ScopeKind::Type(ty), _) => self.find_nested(*ty, name, args).map(Entity::Type),
            (ScopeKind::Namespace(id), _) => self.find_in(Entity::Namespace(*id), name, args, data.project),
            (ScopeKind::Imports(imports), Some(bare)) => {
                match self.find_at(&self.scope(bare), ident, args)? {
                    None => self.find_imported(imports, bare, ident, args)?,
                    declared_here => declared_here,
                }
            }
            _ => None,
        })
    }

    fn find_imported(
        &self,
        imports: &Imports<'w>,
        bare: Scope,
        ident: &Ident,
        args: &[Ty],
    ) -> Res<Option<Entity>> {
        let (name, project) = (&*ident.name, self.project_of(bare));
        let is_alias = |using: &&ast::Using| using.alias.as_ref().is_some_and(|alias| *alias.name == *name);
        if let Some(using) = self.usings(imports, project).find(is_alias)
            && args.is_empty()
        {
            return self.resolve_using(bare, using).map(Some);
        }
        let in_namespaces = self
            .imported_namespaces(imports, bare)
            .iter()
            .filter_map(|&id| Some(self.named(self.find_def(id, name, args.len(), project)?, args)));
        let in_types =
            self.imported_types(imports, bare).into_iter().filter_map(|ty| self.find_nested(ty, name, args));
        let mut offers: Vec<Ty> = in_namespaces.chain(in_types).collect();
        // The library has more than the framework that an old model was written for, so it yields.
        let remoteness = |ty: Ty| self.def_of(ty).map(|id| self.distance(project, id).max(1));
        let nearest = offers.iter().map(|&ty| remoteness(ty)).min().flatten();
        offers.retain(|&ty| remoteness(ty) == nearest);
        let Some(&first) = offers.first() else {
            return Ok(None);
        };
        if let Some(&other) = offers.iter().find(|&&ty| ty != first) {
            let (a, b) = (self.full_name(first), self.full_name(other));
            let ambiguity = Problem::error(ident.span, format!("`{name}` could mean `{a}` or `{b}`"));
            if !imports.is_script {
                return Err(ambiguity);
            }
            let warning = ambiguity.0.into_warning().with_help(format!("`{a}` is taken"));
            self.warnings.borrow_mut().push(warning);
        }
        Ok(Some(Entity::Type(first)))
    }

    pub(super) fn usings<'a>(
        &self,
        imports: &'a Imports<'w>,
        project: ProjectId,
    ) -> impl Iterator<Item = &'a ast::Using> + use<'a, 'w> {
        let global: Vec<&ast::Using> = self
            .index
            .global_usings
            .borrow()
            .iter()
            .filter(|(home, _)| imports.with_global && *home == project)
            .map(|&(_, using)| using)
            .collect();
        imports.usings.iter().chain(global)
    }

    fn resolve_using(&self, bare: Scope, using: &ast::Using) -> Res<Entity> {
        match &using.target.kind {
            TypeKind::Named(path) => self.resolve_path(bare, path),
            _ => self.resolve_type(bare, &using.target).map(Entity::Type),
        }
    }

    /// The namespace that a `using` names. No type is looked at, so this cannot depend on itself.
    pub(super) fn imported_namespace(&self, bare: Scope, using: &ast::Using) -> Option<NamespaceId> {
        let TypeKind::Named(path) = &using.target.kind else {
            return None;
        };
        let descend = |start: NamespaceId| {
            path.segments.iter().try_fold(start, |outer, segment| {
                self.namespace(outer).children.borrow().get(&*segment.ident.name).copied()
            })
        };
        self.scopes(bare).find_map(|data| match data.kind {
            ScopeKind::Namespace(id) if path.alias.is_none() || id == NamespaceId::GLOBAL => descend(id),
            _ => None,
        })
    }

    pub fn imported_namespaces<'a>(&self, imports: &'a Imports<'w>, bare: Scope) -> &'a [NamespaceId] {
        imports.namespaces.get_or_init(|| {
            self.usings(imports, self.project_of(bare))
                .filter(|using| using.alias.is_none() && !using.is_static)
                .filter_map(|using| self.imported_namespace(bare, using))
                .collect()
        })
    }

    /// The types after `using static`.
    pub fn imported_types(&self, imports: &Imports<'w>, bare: Scope) -> Vec<Ty> {
        self.usings(imports, self.project_of(bare))
            .filter(|using| using.is_static)
            .filter_map(|using| self.resolve_type(bare, &using.target).ok())
            .collect()
    }
}
