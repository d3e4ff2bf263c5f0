//! Builds a type's table of members from its syntax.

use mvm_vm::Span;

use super::index::{Header, Part};
use super::members::MemberTable;
use super::{
    DefId, Implementation, MemberDef, MemberId, MemberKind, Role, Scope, Symbols, Synthesized, Tys, names,
};
use crate::syntax::ast::{self, AccessorKind, MethodKind, Modifiers, TypeDeclKind};

pub(super) const ACCESS: Modifiers =
    Modifiers(Modifiers::PUBLIC.0 | Modifiers::PROTECTED.0 | Modifiers::INTERNAL.0 | Modifiers::PRIVATE.0);

pub(super) struct Declarer<'s, 'w> {
    pub symbols: &'s Symbols<'w>,
    pub owner: DefId,
    pub header: &'s Header<'w>,
    pub table: MemberTable,
}

impl<'w> Symbols<'w> {
    pub(super) fn declare_members(&self, owner: DefId) -> MemberTable {
        let header = self.header(owner);
        let mut declarer = Declarer { symbols: self, owner, header: &header, table: MemberTable::default() };
        for part in &header.parts {
            declarer.primary_members(part);
            for syntax in &part.syntax.members {
                declarer.member(part, syntax);
            }
        }
        declarer.implied_members();
        declarer.table
    }
}

impl<'w> Declarer<'_, 'w> {
    pub fn blank(&self, name: &str, span: Span, scope: Scope, kind: MemberKind<'w>) -> MemberDef<'w> {
        MemberDef::new(self.owner, name, span, scope, kind)
    }

    /// Adds a member that no name finds.
    pub fn add_hidden(&mut self, def: MemberDef<'w>) -> MemberId {
        let id = MemberId(self.symbols.members.push(def));
        self.table.all.push(id);
        id
    }

    pub fn add(&mut self, def: MemberDef<'w>) -> MemberId {
        let (name, is_explicit) = (def.name.clone(), def.interface.is_some());
        let id = self.add_hidden(def);
        if is_explicit {
            self.table.explicit.push(id);
        } else {
            self.table.by_name.entry(name).or_default().push(id);
        }
        id
    }

    fn member(&mut self, part: &Part<'w>, syntax: &'w ast::Member) {
        if self.is_implemented_elsewhere(syntax) {
            return;
        }
        let field =
            |value: &'w Option<ast::Deferred>| MemberKind::Field { value: value.as_ref(), parameter: None };
        let mut def = self.blank(&syntax.name.name, syntax.name.span, part.inside, field(&None));
        def.modifiers = syntax.modifiers;
        def.attributes = &syntax.attributes;
        def.interface = syntax.interface.as_ref();
        if self.header.kind == TypeDeclKind::Interface && !def.modifiers.has(ACCESS) {
            def.modifiers = def.modifiers | Modifiers::PUBLIC;
        }
        match &syntax.kind {
            ast::MemberKind::EnumValue(value) => {
                def.modifiers = Modifiers::PUBLIC;
                self.constant(def, value.as_ref(), self.table.all.last().copied());
            }
            ast::MemberKind::Field { ty, value } => {
                def.type_syntax = Some(ty);
                def.kind = field(value);
                if def.modifiers.has(Modifiers::CONST) {
                    self.constant(def, value.as_ref(), None);
                } else if def.modifiers.has(Modifiers::EVENT) {
                    let kinds = [AccessorKind::Add, AccessorKind::Remove];
                    self.property(def, &kinds.map(|kind| (kind, Modifiers::default(), None)));
                } else {
                    if self.header.kind == TypeDeclKind::Interface {
                        def.modifiers = def.modifiers | Modifiers::STATIC;
                    }
                    self.add(def);
                }
            }
            ast::MemberKind::Property { ty, params, accessors, value } => {
                def.type_syntax = Some(ty);
                def.param_syntax = params;
                def.kind = field(value);
                if !params.is_empty() {
                    def.name = names::INDEXER.into();
                }
                let accessors = accessors.iter().map(|a| (a.kind, a.modifiers, a.body.as_ref()));
                self.property(def, &accessors.collect::<Vec<_>>());
            }
            ast::MemberKind::Method(method) => self.method(def, method),
        }
    }

    fn constant(
        &mut self,
        mut def: MemberDef<'w>,
        value: Option<&'w ast::Deferred>,
        previous: Option<MemberId>,
    ) {
        def.modifiers = def.modifiers | Modifiers::STATIC;
        def.kind = MemberKind::Constant { value, previous };
        self.add(def);
    }

    /// Every instance member of an interface is virtual.
    fn with_implied_dispatch(&self, modifiers: Modifiers, has_body: bool) -> Modifiers {
        match self.header.kind {
            TypeDeclKind::Interface if modifiers.has(Modifiers::STATIC) => modifiers,
            TypeDeclKind::Interface if has_body => modifiers | Modifiers::VIRTUAL,
            TypeDeclKind::Interface => modifiers | Modifiers::ABSTRACT,
            _ => modifiers,
        }
    }

    /// Declares a property with its accessors. `def` is given as the field that would back it.
    pub fn property(
        &mut self,
        mut def: MemberDef<'w>,
        accessors: &[(AccessorKind, Modifiers, Option<&'w ast::Deferred>)],
    ) {
        let has_body = accessors.iter().any(|(_, _, body)| body.is_some());
        def.modifiers = self.with_implied_dispatch(def.modifiers, has_body);
        let is_automatic = !has_body
            && def.param_syntax.is_empty()
            && !def.modifiers.has(Modifiers::ABSTRACT | Modifiers::EXTERN);
        let backing = is_automatic.then(|| {
            let only_reads = accessors.iter().all(|(kind, ..)| *kind == AccessorKind::Get);
            let readonly = if only_reads { Modifiers::READONLY } else { Modifiers::default() };
            let modifiers =
                Modifiers(def.modifiers.0 & (Modifiers::STATIC.0 | Modifiers::EVENT.0)) | readonly;
            self.add_hidden(MemberDef { modifiers, interface: None, ..def.clone() })
        });
        let (mut getter, mut setter) = (None, None);
        for &(kind, own_modifiers, body) in accessors {
            let (slot, prefix) = match kind {
                AccessorKind::Get => (&mut getter, "get"),
                AccessorKind::Add => (&mut getter, "add"),
                AccessorKind::Set | AccessorKind::Init => (&mut setter, "set"),
                AccessorKind::Remove => (&mut setter, "remove"),
            };
            let implementation = match (body, backing) {
                (Some(body), _) => Implementation::Source(body),
                (None, Some(field)) => Implementation::Synthesized(Synthesized::Accessor(field)),
                (None, None) => Implementation::Absent,
            };
            let replaced = if own_modifiers.has(ACCESS) { ACCESS.0 } else { 0 };
            *slot = Some(self.add(MemberDef {
                name: format!("{}.{prefix}", def.name).into(),
                modifiers: Modifiers(def.modifiers.0 & !replaced) | own_modifiers,
                kind: MemberKind::Method(Role::Accessor(kind), implementation),
                ..def.clone()
            }));
        }
        def.kind = MemberKind::Property { getter, setter, backing };
        self.add(def);
    }

    fn method(&mut self, mut def: MemberDef<'w>, method: &'w ast::Method) {
        let mut role = Role::Ordinary;
        def.name = match &method.kind {
            MethodKind::Ordinary => def.name,
            MethodKind::Destructor => return,
            MethodKind::Constructor(_) if def.is_static() => names::STATIC_CONSTRUCTOR.into(),
            MethodKind::Constructor(call) => {
                role = Role::Constructor(call.as_ref());
                names::CONSTRUCTOR.into()
            }
            MethodKind::UnaryOperator(op) => names::operator(names::unary_symbol(*op)).into(),
            MethodKind::BinaryOperator(op) => names::operator(names::binary_symbol(*op)).into(),
            MethodKind::TruthOperator(true) => names::TRUE.into(),
            MethodKind::TruthOperator(false) => names::FALSE.into(),
            MethodKind::Conversion { is_implicit: true } => names::IMPLICIT.into(),
            MethodKind::Conversion { is_implicit: false } => names::EXPLICIT.into(),
        };
        if method.is_checked {
            def.name = names::checked(&def.name).into();
        }
        if !matches!(method.kind, MethodKind::Ordinary | MethodKind::Constructor(_)) {
            def.modifiers = def.modifiers | Modifiers::STATIC;
        }
        let type_params = method.type_params.iter().cloned();
        (def.scope, def.type_params) = self.symbols.add_type_params(def.scope, Tys::EMPTY, type_params, true);
        def.modifiers = self.with_implied_dispatch(def.modifiers, method.body.is_some());
        def.type_syntax = Some(&method.returns);
        def.param_syntax = &method.params;
        def.kind = MemberKind::Method(
            role,
            method.body.as_ref().map_or(Implementation::Absent, Implementation::Source),
        );
        let params = self.symbols.items(def.type_params);
        let id = self.add(def);
        for param in params.iter().filter_map(|&param| self.symbols.as_param(param)) {
            param.method.get_or_init(|| id);
        }
    }

    /// Whether this only announces a partial member, to which another declaration gives a body.
    fn is_implemented_elsewhere(&self, member: &ast::Member) -> bool {
        let Some((params, false)) = as_partial(member) else {
            return false;
        };
        let text = |param: &ast::Param| param.ty.as_ref().map(|ty| self.symbols.sources.map().text(ty.span));
        let namesakes = || {
            let members = self.header.parts.iter().flat_map(|part| &part.syntax.members);
            members.filter(|other| other.name.name == member.name.name).filter_map(as_partial)
        };
        // Types cannot be resolved yet, so only their spelling tells overloads apart.
        let is_announced = |params: &[ast::Param]| {
            namesakes()
                .any(|(other, has_body)| !has_body && other.iter().map(text).eq(params.iter().map(text)))
        };
        namesakes().any(|(other, has_body)| {
            has_body && (other.iter().map(text).eq(params.iter().map(text)) || !is_announced(other))
        })
    }
}

/// The parameters of a partial member, and whether it has a body.
fn as_partial(member: &ast::Member) -> Option<(&[ast::Param], bool)> {
    match &member.kind {
        _ if !member.modifiers.has(Modifiers::PARTIAL) => None,
        ast::MemberKind::Method(method) => Some((&method.params, method.body.is_some())),
        ast::MemberKind::Property { params, accessors, .. } => {
            Some((params, accessors.iter().any(|accessor| accessor.body.is_some())))
        }
        _ => None,
    }
}
