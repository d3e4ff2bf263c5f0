//! Declares the members that C# implies: constructors, and those of delegates, records and anonymous types.

use std::rc::Rc;

use mvm_vm::Span;

use super::declare::Declarer;
use super::index::{Header, Part};
use super::members::MemberTable;
use super::{
    Def, DefId, Implementation, LIBRARY, Member, MemberDef, MemberId, MemberKind, NamespaceId, Param, Role,
    Scope, Sig, Symbols, Synthesized, Ty, Tys, names,
};
use crate::csharp::problem::Res;
use crate::syntax::ast::{self, AccessorKind, Ident, Modifiers, Name, Passing, TypeDeclKind, Variance};

impl<'w> Declarer<'_, 'w> {
    /// What the parameter list after a type's name declares.
    pub fn primary_members(&mut self, part: &Part<'w>) {
        let Part { syntax, inside, .. } = *part;
        let Some(params) = &syntax.params else {
            return;
        };
        if syntax.kind == TypeDeclKind::Delegate {
            let kind = MemberKind::Method(Role::Ordinary, Implementation::Absent);
            self.add(MemberDef {
                modifiers: Modifiers::PUBLIC | Modifiers::ABSTRACT,
                type_syntax: syntax.returns.as_ref(),
                param_syntax: params,
                ..self.blank("Invoke", syntax.name.span, inside, kind)
            });
            return;
        }
        let body = Implementation::Synthesized(Synthesized::Empty);
        let kind = MemberKind::Method(Role::PrimaryConstructor(&syntax.base_args), body);
        self.add(MemberDef {
            param_syntax: params,
            ..self.blank(names::CONSTRUCTOR, syntax.name.span, inside, kind)
        });
        for (position, param) in params.iter().enumerate() {
            let kind = MemberKind::Field { value: None, parameter: Some(position) };
            let mut def = self.blank(&param.name.name, param.name.span, inside, kind);
            def.type_syntax = param.ty.as_ref();
            if syntax.members.iter().any(|member| member.name.name == def.name) {
                continue;
            }
            if !syntax.is_record {
                def.modifiers = Modifiers::PRIVATE;
                self.add(def);
            } else if !self.inherits(&def.name) {
                let is_mutable =
                    syntax.kind == TypeDeclKind::Struct && !syntax.modifiers.has(Modifiers::READONLY);
                let setter = if is_mutable { AccessorKind::Set } else { AccessorKind::Init };
                self.property(
                    def,
                    &[AccessorKind::Get, setter].map(|kind| (kind, Modifiers::default(), None)),
                );
            }
        }
    }

    /// Whether a base class has a member of this name that is not abstract.
    fn inherits(&self, name: &str) -> bool {
        let symbols = self.symbols;
        let mut inherited =
            symbols.base_chain(self.header.this).skip(1).flat_map(|base| symbols.declared_named(base, name));
        inherited.next().is_some_and(|member| !symbols.member(member.id).modifiers.has(Modifiers::ABSTRACT))
    }

    pub fn implied_members(&mut self) {
        let (header, symbols) = (self.header, self.symbols);
        let Some(part) = header.parts.first() else {
            return;
        };
        let site = (part.syntax.name.span, part.inside);
        let is_class = header.kind == TypeDeclKind::Class;
        if is_class
            && !header.modifiers.has(Modifiers::STATIC)
            && self.table.named(names::CONSTRUCTOR).is_empty()
        {
            let kind =
                MemberKind::Method(Role::Constructor(None), Implementation::Synthesized(Synthesized::Empty));
            self.add(self.blank(names::CONSTRUCTOR, site.0, site.1, kind));
        }
        if header.is_record {
            self.record_members(site);
        } else if header.kind == TypeDeclKind::Struct && symbols.def(self.owner).project != LIBRARY {
            self.equality_members(site);
        }
    }

    fn equality_members(&mut self, site: (Span, Scope)) {
        let overriding = Modifiers::OVERRIDE;
        self.imply(site, "Equals", overriding, Synthesized::EqualsObject, &[Ty::OBJECT], Ty::BOOL);
        self.imply(site, "GetHashCode", overriding, Synthesized::GetHashCode, &[], Ty::INT);
    }

    fn record_members(&mut self, site: (Span, Scope)) {
        let (this, symbols) = (self.header.this, self.symbols);
        let base_records: Vec<Ty> =
            symbols.base_chain(this).skip(1).filter(|&base| symbols.is_record(base)).collect();
        self.equality_members(site);
        self.imply(site, "Equals", Modifiers::VIRTUAL, Synthesized::EqualsSameType, &[this], Ty::BOOL);
        for &base in &base_records {
            self.imply(site, "Equals", Modifiers::OVERRIDE, Synthesized::EqualsObject, &[base], Ty::BOOL);
        }
        let mut inherited = base_records.iter().flat_map(|&base| symbols.declared_named(base, "ToString"));
        if !inherited.any(|method| symbols.member(method.id).modifiers.has(Modifiers::SEALED)) {
            self.imply(site, "ToString", Modifiers::OVERRIDE, Synthesized::ToString, &[], Ty::STRING);
        }
        for (symbol, negated) in [("==", false), ("!=", true)] {
            let body = Synthesized::EqualityOperator { negated };
            self.imply(site, &names::operator(symbol), Modifiers::STATIC, body, &[this, this], Ty::BOOL);
        }
        if self.header.kind == TypeDeclKind::Class {
            let dispatch = if base_records.is_empty() { Modifiers::VIRTUAL } else { Modifiers::OVERRIDE };
            self.imply(site, names::CLONE, dispatch, Synthesized::Clone, &[], Ty::OBJECT);
        }
        let positional = self.header.parts.iter().find_map(|part| part.syntax.params.as_ref());
        if let Some(Ok(mut params)) = positional.map(|params| symbols.resolve_params(site.1, params)) {
            for param in &mut params {
                (param.passing, param.default) = (Passing::Out, None);
            }
            let signature = Sig { params, returns: Ty::VOID };
            self.imply_with(site, "Deconstruct", Modifiers::default(), Synthesized::Deconstruct, signature);
        }
    }

    fn imply(
        &mut self,
        site: (Span, Scope),
        name: &str,
        modifiers: Modifiers,
        body: Synthesized,
        params: &[Ty],
        returns: Ty,
    ) {
        let params = params.iter().zip(["left", "right"]).map(|(&ty, name)| Param::plain(name, ty, site.0));
        let signature = Sig { params: params.collect(), returns };
        self.imply_with(site, name, modifiers, body, signature);
    }

    /// Adds a public method, unless the type declares it itself.
    fn imply_with(
        &mut self,
        site: (Span, Scope),
        name: &str,
        modifiers: Modifiers,
        body: Synthesized,
        signature: Sig,
    ) {
        let symbols = self.symbols;
        let mut declared =
            self.table.named(name).iter().filter_map(|&id| symbols.declared_signature(id).ok());
        if declared.any(|other| symbols.same_params(&other, &signature)) {
            return;
        }
        let kind = MemberKind::Method(Role::Ordinary, Implementation::Synthesized(body));
        self.add(MemberDef {
            modifiers: modifiers | Modifiers::PUBLIC,
            signature: Ok(Rc::new(signature)).into(),
            ..self.blank(name, site.0, site.1, kind)
        });
    }
}

impl Symbols<'_> {
    /// A static method that no type lists, with its result type.
    pub fn declare_local_function(
        &self,
        owner: Ty,
        scope: Scope,
        outer: Tys,
        syntax: &ast::LocalFunction,
    ) -> Res<(Member, Ty)> {
        let (scope, type_params) =
            self.add_type_params(scope, outer, syntax.type_params.iter().cloned(), true);
        let returns = self.resolve_type(scope, &syntax.returns)?;
        let signature = Sig { params: self.resolve_params(scope, &syntax.params)?, returns };
        let role = Role::LocalFunction(self.items(outer).len());
        Ok((self.declare_unlisted(owner, scope, &syntax.name, role, type_params, signature), returns))
    }

    /// A static method that no type lists.
    pub fn declare_unlisted(
        &self,
        owner: Ty,
        scope: Scope,
        name: &Ident,
        role: Role<'static>,
        type_params: Tys,
        signature: Sig,
    ) -> Member {
        let kind = MemberKind::Method(role, Implementation::Absent);
        let home = self.def_of(owner).unwrap_or(DefId(0));
        let id = MemberId(self.members.push(MemberDef {
            modifiers: Modifiers::PUBLIC | Modifiers::STATIC,
            type_params,
            signature: Ok(Rc::new(signature)).into(),
            ..MemberDef::new(home, &name.name, name.span, scope, kind)
        }));
        self.member_of(owner, id)
    }

    /// The type of `new { a = .., b = .. }`: a class that is generic in the type of each field.
    pub fn anonymous_type(&self, fields: &[(Name, Ty)], span: Span, scope: Scope) -> Ty {
        let (field_names, types): (Vec<Name>, Vec<Ty>) = fields.iter().cloned().unzip();
        let known = self.anonymous_types.borrow().get(&field_names).copied();
        let id = known.unwrap_or_else(|| self.declare_anonymous(&field_names, span, scope));
        self.anonymous_types.borrow_mut().insert(field_names, id);
        self.named(id, &types)
    }

    pub fn is_anonymous(&self, ty: Ty) -> bool {
        self.def_of(ty).is_some_and(|id| self.def(id).name.is_empty())
    }

    fn declare_anonymous(&self, field_names: &[Name], span: Span, scope: Scope) -> DefId {
        let def = Def::new("".into(), field_names.len(), NamespaceId::GLOBAL, self.project_of(scope));
        let owner = DefId(self.index.defs.push(def));
        let type_params = field_names.iter().map(|name| ast::TypeParam {
            name: Ident { name: name.clone(), span },
            variance: Variance::Invariant,
            constraints: Vec::new(),
        });
        let params = self.items(self.declare_type_params(Tys::EMPTY, type_params, false, scope));
        let def = self.def(owner);
        let header = def.header.get_or_init(|| {
            Rc::new(Header {
                kind: TypeDeclKind::Class,
                modifiers: Modifiers::SEALED,
                is_record: false,
                this: self.named(owner, &params),
                parts: Vec::new(),
                nested: Default::default(),
            })
        });
        let mut declarer = Declarer { symbols: self, owner, header, table: MemberTable::default() };
        for (name, &returns) in field_names.iter().zip(params.iter()) {
            declarer.add(MemberDef {
                modifiers: Modifiers::PUBLIC | Modifiers::READONLY,
                signature: Ok(Rc::new(Sig { params: Vec::new(), returns })).into(),
                ..declarer.blank(name, span, scope, MemberKind::Field { value: None, parameter: None })
            });
        }
        declarer.equality_members((span, scope));
        declarer.imply(
            (span, scope),
            "ToString",
            Modifiers::OVERRIDE,
            Synthesized::ToString,
            &[],
            Ty::STRING,
        );
        def.members.get_or_init(|| Rc::new(declarer.table));
        owner
    }
}
