//! Finds the members and the extension methods that a name offers, and who may use them.

use super::declare::ACCESS;
use super::{LIBRARY, Member, NamespaceId, Scope, ScopeKind, Symbols, Ty};
use crate::syntax::ast::{Modifiers, Name};

impl Symbols<'_> {
    /// These types and those inside them, each before its own, as far as they are not generic.
    pub fn plain_types_from(&self, mut pending: Vec<super::DefId>) -> Vec<Ty> {
        let mut types = Vec::new();
        pending.reverse();
        while let Some(def) = pending.pop() {
            if self.def(def).arity == 0 {
                let header = self.header(def);
                types.push(header.this);
                pending.extend(header.nested.values().rev());
            }
        }
        types
    }

    /// The members of `ty` and its supertypes with this name, derived ones first, without those overridden.
    pub fn lookup(&self, ty: Ty, name: &str) -> Vec<Member> {
        let mut found: Vec<Member> = Vec::new();
        let mut overridden = Vec::new();
        let mut add = |owner: Ty| {
            for member in self.declared_named(owner, name) {
                overridden.extend(self.overridden(member).map(|base| base.id));
                if !overridden.contains(&member.id) {
                    found.push(member);
                }
            }
        };
        if self.is_interface(ty) || self.is_param(ty) {
            self.supertypes(ty).iter().copied().for_each(add);
        } else {
            self.base_chain(ty).for_each(&mut add);
        }
        found
    }

    /// The names of the members that code in `scope` may use on a `ty`.
    pub fn member_names(&self, scope: Scope, ty: Ty) -> Vec<Name> {
        self.supertypes(ty)
            .iter()
            .flat_map(|&owner| self.declared_members(owner))
            .filter(|&member| self.is_accessible(scope, member))
            .map(|member| self.member(member.id).name.clone())
            .collect()
    }

    pub fn is_accessible(&self, scope: Scope, member: Member) -> bool {
        let def = self.member(member.id);
        let (from, home) = (self.project_of(scope), self.def(def.owner).project);
        let access = Modifiers(def.modifiers.0 & ACCESS.0);
        if access.has(Modifiers::PUBLIC) || from == LIBRARY {
            return true;
        }
        if access.has(Modifiers::INTERNAL) && home != LIBRARY {
            return true;
        }
        self.scopes(scope).any(|data| match &data.kind {
            ScopeKind::Type(ty) if access.has(Modifiers::PROTECTED) => {
                !self.supertypes_from(*ty, def.owner).is_empty()
            }
            ScopeKind::Type(ty) => self.def_of(*ty) == Some(def.owner),
            ScopeKind::Imports(imports) => imports.is_script && home != LIBRARY,
            _ => false,
        })
    }

    /// The extension methods of one name, in groups from the innermost scope outwards.
    pub fn extension_methods(&self, scope: Scope, name: &str) -> Vec<Vec<Member>> {
        let groups = self.scopes(scope).map(|data| {
            let classes = match (&data.kind, data.parent) {
                (ScopeKind::Namespace(id), _) => self.extension_classes(&[*id], name),
                (ScopeKind::Imports(imports), Some(bare)) => {
                    let mut classes = self.extension_classes(self.imported_namespaces(imports, bare), name);
                    classes.extend(self.imported_types(imports, bare));
                    classes
                }
                _ => Vec::new(),
            };
            let mut methods: Vec<Member> = classes
                .into_iter()
                .filter(|&class| data.project != LIBRARY || self.is_from_library(class))
                .flat_map(|class| self.declared_named(class, name))
                .filter(|&method| self.member(method.id).is_extension() && self.is_accessible(scope, method))
                .collect();
            methods.sort_by_key(|method| method.id);
            methods.dedup();
            (matches!(data.kind, ScopeKind::Imports(_)), methods)
        });
        // What a namespace declares comes before what is imported into it, whose scope lies inside.
        let mut groups: Vec<(bool, Vec<Member>)> = groups.collect();
        for at in (1..groups.len()).rev() {
            if groups[at - 1].0 && !groups[at].0 {
                groups.swap(at - 1, at);
            }
        }
        groups.into_iter().map(|(_, methods)| methods).filter(|methods| !methods.is_empty()).collect()
    }

    /// The static classes of these namespaces that have a member of this name.
    fn extension_classes(&self, namespaces: &[NamespaceId], name: &str) -> Vec<Ty> {
        let mut classes = Vec::new();
        for &id in namespaces {
            let namespace = self.namespace(id);
            self.load_extensions(&namespace.full_name, name);
            let declared = namespace.extension_methods.borrow().get(name).cloned();
            classes.extend(declared.into_iter().flatten().map(|class| self.header(class).this));
        }
        classes
    }
}
