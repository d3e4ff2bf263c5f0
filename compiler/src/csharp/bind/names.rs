//! What a simple name or a member access means.

use super::Binder;
use super::access::Access;
use super::call::{Group, Receiver};
use super::operand::{Form, Operand};
use super::variables::Binding;
use crate::csharp::problem::{Problem, Res, fail};
use crate::csharp::symbols::{Entity, Member, MemberKind, Role, ScopeKind, Ty};
use crate::csharp::tree::Expr;
use crate::syntax::ast::{self, ExprKind as Syntax, Ident, Modifiers, Segment};

pub(super) enum Meaning<'s> {
    Entity(Entity),
    Property(Access),
    Operand(Operand<'s>),
}

impl From<Expr> for Meaning<'_> {
    fn from(value: Expr) -> Self {
        Meaning::Operand(value.into())
    }
}

impl Binder<'_, '_> {
    /// A name that `is_invoked` means only what can be called.
    pub(super) fn meaning<'s>(&mut self, syntax: &'s ast::Expr, is_invoked: bool) -> Res<Meaning<'s>> {
        self.at(syntax.span, |this| match &syntax.kind {
            Syntax::Name(segment) => this.simple_name(segment, is_invoked),
            Syntax::Keyword(keyword) => Ok(Meaning::Entity(Entity::Type(Ty::of_keyword(*keyword)))),
            Syntax::Qualified(alias, segment) => {
                this.entity_member(this.sym.resolve_alias(this.scope, alias)?, segment, is_invoked)
            }
            Syntax::Member(target, segment) => this.member_access(target, segment, is_invoked),
            Syntax::Index(target, args) => this.index(target, args),
            _ => this.operand(syntax).map(Meaning::Operand),
        })
    }

    pub(super) fn operand_of<'s>(&mut self, meaning: Meaning<'s>) -> Res<Operand<'s>> {
        match meaning {
            Meaning::Operand(operand) => Ok(operand),
            Meaning::Property(access) => self.read(access).map(Operand::from),
            Meaning::Entity(entity) => {
                let ty = self.sym.expect_type(entity, self.span)?;
                self.fail(format!("`{}` is a type, not a value", self.show(ty)))
            }
        }
    }

    pub(super) fn value_of(&mut self, meaning: Meaning) -> Res<Expr> {
        let operand = self.operand_of(meaning)?;
        self.natural(operand)
    }

    pub(super) fn enclosing_type(&self) -> Option<Ty> {
        self.sym.scopes(self.scope).find_map(|data| match data.kind {
            ScopeKind::Type(ty) => Some(ty),
            _ => None,
        })
    }

    fn simple_name<'s>(&mut self, segment: &Segment, is_invoked: bool) -> Res<Meaning<'s>> {
        let (sym, ident) = (self.sym, &segment.ident);
        let type_args = sym.resolve_types(self.scope, &segment.type_args)?;
        match self.variables.get(&ident.name).cloned() {
            Some(Binding::Function(function)) => {
                return Ok(self.group(ident, type_args, vec![function], Receiver::Type));
            }
            Some(Binding::Failed(problem)) => return Err(problem),
            Some(Binding::Const(value, ty)) => return Ok(self.constant(value, ty).into()),
            Some(Binding::Local(local)) if self.body.locals[local].ty == Ty::NULL => {
                let cause = self.body.problems.last().cloned();
                return Err(cause.unwrap_or_else(|| {
                    self.error(format!("`{}` is used before its type is known", ident.name))
                }));
            }
            Some(Binding::Local(local)) if type_args.is_empty() => {
                return self.use_local(local).map(Meaning::from);
            }
            _ => {}
        }
        let mut is_innermost = true;
        for data in sym.scopes(self.scope) {
            let (owners, may_use_this) = match (&data.kind, data.parent) {
                (ScopeKind::Type(ty), _) => (vec![*ty], std::mem::take(&mut is_innermost)),
                (ScopeKind::Imports(imports), Some(bare)) => (sym.imported_types(imports, bare), false),
                _ => (Vec::new(), false),
            };
            let members: Vec<Member> = owners
                .into_iter()
                .flat_map(|owner| self.candidates(owner, &ident.name, &type_args, is_invoked))
                .collect();
            if !members.is_empty() {
                let receiver =
                    if may_use_this && self.this.is_some() { Receiver::ImplicitThis } else { Receiver::Type };
                return self.member_meaning(ident, type_args, members, receiver);
            }
            if !is_invoked && let Some(entity) = sym.find_at(&data, ident, &type_args)? {
                return Ok(Meaning::Entity(entity));
            }
        }
        Err(self.unknown_name(segment, is_invoked))
    }

    fn is_in_accessor(&self) -> bool {
        self.member
            .is_some_and(|id| matches!(self.sym.member(id).kind, MemberKind::Method(Role::Accessor(_), _)))
    }

    fn unknown_name(&self, segment: &Segment, is_invoked: bool) -> Problem {
        let (sym, ident) = (self.sym, &segment.ident);
        if &*ident.name == "field" && self.is_in_accessor() {
            return Problem::unsupported(ident.span, "the keyword `field`");
        }
        // Comparing spellings with every variable, for every statement, would take quadratic time.
        let mut offers = if self.body.problems.len() < 100 { self.variables.names() } else { Vec::new() };
        for data in sym.scopes(self.scope) {
            if let ScopeKind::Type(ty) = data.kind {
                if let Some(problem) =
                    sym.missing_base(ty).or_else(|| self.unusable_member(ty, ident, is_invoked))
                {
                    return problem;
                }
                offers.extend(sym.member_names(self.scope, ty));
            }
        }
        if is_invoked && let Ok(Some(Entity::Type(_))) = sym.find(self.scope, ident, &[]) {
            return Problem::error(ident.span, format!("`{}` is a type, not a method", ident.name))
                .with_help("is `new` missing?");
        }
        sym.unknown_name(self.scope, ident, if is_invoked { "method" } else { "name" }, offers)
    }

    /// The members of `owner` that this use of a name can mean.
    pub(super) fn candidates(
        &self,
        owner: Ty,
        name: &str,
        type_args: &[Ty],
        is_invoked: bool,
    ) -> Vec<Member> {
        let sym = self.sym;
        let mut members = sym.lookup(owner, name);
        members.retain(|&member| {
            let def = sym.member(member.id);
            let fits = match def.is_method() {
                true => type_args.is_empty() || sym.items(def.type_params).len() == type_args.len(),
                false => {
                    type_args.is_empty()
                        && (!is_invoked || sym.type_of(member).ok().is_none_or(|ty| sym.is_delegate(ty)))
                }
            };
            fits && sym.is_accessible(self.scope, member)
        });
        members
    }

    fn group<'s>(
        &self,
        name: &Ident,
        type_args: Vec<Ty>,
        methods: Vec<Member>,
        receiver: Receiver,
    ) -> Meaning<'s> {
        let group = Group { name: name.clone(), type_args, methods, receiver };
        Meaning::Operand(self.pending(Form::Group(Box::new(group))))
    }

    /// The first of the members hides the others, unless they are methods.
    fn member_meaning<'s>(
        &mut self,
        name: &Ident,
        type_args: Vec<Ty>,
        mut members: Vec<Member>,
        receiver: Receiver,
    ) -> Res<Meaning<'s>> {
        let member = members[0];
        let kind = self.sym.member(member.id).kind;
        if let MemberKind::Method(..) = kind {
            members.retain(|member| self.sym.member(member.id).is_method());
            return Ok(self.group(name, type_args, members, receiver));
        }
        let base = receiver.base_type();
        let receiver = self.receiver_for(member, receiver)?;
        self.body.uses_statics |= receiver.is_none()
            && !matches!(kind, MemberKind::Constant { .. })
            && !self.sym.is_from_library(member.owner);
        Ok(match kind {
            MemberKind::Constant { .. } => self.member_constant(member)?.into(),
            MemberKind::Field { .. } => self.field(receiver, member)?.into(),
            _ => Meaning::Property(Access { receiver, property: member, args: Vec::new(), base }),
        })
    }

    fn member_access<'s>(
        &mut self,
        target: &ast::Expr,
        segment: &Segment,
        is_invoked: bool,
    ) -> Res<Meaning<'s>> {
        let receiver = match self.receiver(target, &segment.ident.name)? {
            Ok(receiver) => receiver,
            Err(entity) => return self.entity_member(entity, segment, is_invoked),
        };
        let type_args = self.sym.resolve_types(self.scope, &segment.type_args)?;
        self.instance_member(receiver, &segment.ident, type_args, is_invoked)
    }

    /// What stands before `.member`: a value, or else a type or a namespace.
    fn receiver(&mut self, target: &ast::Expr, member: &str) -> Res<Result<Receiver, Entity>> {
        if let Syntax::Base = target.kind {
            return self.base_receiver().map(Ok);
        }
        let value = match self.meaning(target, false) {
            Ok(Meaning::Entity(entity)) => return Ok(Err(entity)),
            other => self.at(target.span, |this| {
                let operand = this.operand_of(other?)?;
                this.natural_data(operand)
            }),
        };
        // In `Color.Red`, a variable named like its type does not hide the type's static members.
        if let Syntax::Name(Segment { ident, type_args }) = &target.kind
            && type_args.is_empty()
            && value.as_ref().ok().is_none_or(|value| {
                self.sym.def_of(value.ty).is_some_and(|def| self.sym.def(def).name == ident.name)
            })
            && let Ok(Some(Entity::Type(ty))) = self.sym.find(self.scope, ident, &[])
        {
            let members = self.sym.lookup(ty, member);
            let is_static = members.iter().any(|member| self.sym.member(member.id).is_static());
            match value {
                Ok(value) if is_static => return Ok(Ok(Receiver::ValueOrType(value))),
                _ if is_static || self.sym.find_nested(ty, member, &[]).is_some() => {
                    return Ok(Err(Entity::Type(ty)));
                }
                _ => {}
            }
        }
        Ok(Ok(Receiver::Value(value?)))
    }

    pub(super) fn base_receiver(&mut self) -> Res<Receiver> {
        let this = self.this_value()?;
        let base = self.sym.base_class(this.ty).unwrap_or(Ty::OBJECT);
        Ok(Receiver::Base(this, base))
    }

    fn entity_member<'s>(&mut self, entity: Entity, segment: &Segment, is_invoked: bool) -> Res<Meaning<'s>> {
        let ident = &segment.ident;
        let type_args = self.sym.resolve_types(self.scope, &segment.type_args)?;
        let entity = self.sym.holder(self.scope, entity, ident, &type_args);
        let Entity::Type(ty) = entity else {
            return self.sym.resolve_in(self.scope, entity, ident, &type_args).map(Meaning::Entity);
        };
        if self.sym.is_param(ty) {
            return self.unsupported("static members of a type parameter");
        }
        let members = self.candidates(ty, &ident.name, &type_args, is_invoked);
        if !members.is_empty() {
            return self.member_meaning(ident, type_args, members, Receiver::Type);
        }
        match self.sym.find_nested(ty, &ident.name, &type_args) {
            Some(nested) => Ok(Meaning::Entity(Entity::Type(nested))),
            None => Err(self.unknown_member(ty, ident, is_invoked)),
        }
    }

    pub(super) fn instance_member<'s>(
        &mut self,
        receiver: Receiver,
        ident: &Ident,
        type_args: Vec<Ty>,
        is_invoked: bool,
    ) -> Res<Meaning<'s>> {
        let ty = receiver.lookup_type().unwrap_or(Ty::OBJECT);
        if ty == Ty::VOID || ty == Ty::NULL {
            return fail(ident.span, format!("`{}` has no members", self.show(ty)));
        }
        let position = self
            .sym
            .element_names(ty)
            .and_then(|names| names.iter().position(|name| name.as_ref() == Some(&ident.name)));
        let members = match position {
            Some(position) => vec![self.sym.instance_fields(ty)[position].0],
            None => self.candidates(ty, &ident.name, &type_args, is_invoked),
        };
        if !members.is_empty() {
            self.member_meaning(ident, type_args, members, receiver)
        } else if self.sym.extension_methods(self.scope, &ident.name).is_empty() {
            Err(self.unknown_member(ty, ident, is_invoked))
        } else {
            Ok(self.group(ident, type_args, members, receiver))
        }
    }

    /// Why a member that does exist is not meant.
    fn unusable_member(&self, ty: Ty, ident: &Ident, is_invoked: bool) -> Option<Problem> {
        let member = *self.sym.lookup(ty, &ident.name).first()?;
        let (def, name) = (self.sym.member(member.id), self.sym.display_member(member));
        let message = match self.sym.is_accessible(self.scope, member) {
            false if self.sym.is_from_library(member.owner) => return None,
            false if def.modifiers.has(Modifiers::PROTECTED) => format!("`{name}` is protected"),
            false => format!("`{name}` is private"),
            true if is_invoked && !def.is_method() => format!("`{name}` is not a method"),
            true => format!("`{name}` does not take these type arguments"),
        };
        Some(Problem::error(ident.span, message))
    }

    pub(super) fn unknown_member(&self, ty: Ty, ident: &Ident, is_invoked: bool) -> Problem {
        let sym = self.sym;
        if let Some(problem) = self.unusable_member(ty, ident, is_invoked).or_else(|| sym.missing_base(ty)) {
            return problem;
        }
        let message = format!("`{}` has no member `{}`", self.show(ty), ident.name);
        let mut offers = sym.member_names(self.scope, ty);
        for extension in
            sym.sources.library_extensions().into_iter().filter(|_| sym.enumerated_type(ty).is_some())
        {
            if *extension.name == *ident.name && sym.extension_methods(self.scope, &ident.name).is_empty() {
                return Problem::error(ident.span, message)
                    .with_help(format!("add `using {};`", extension.namespace));
            }
            offers.extend(is_invoked.then(|| extension.name.into()));
        }
        sym.unknown_member(self.scope, ty, ident, message, offers, is_invoked)
    }

    /// `nameof(x)`.
    pub(super) fn name_of(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        let (Syntax::Name(segment) | Syntax::Member(_, segment)) = &syntax.kind else {
            return fail(syntax.span, "this expression has no name");
        };
        let mut root = syntax;
        while let Syntax::Member(target, _) = &root.kind {
            root = target;
        }
        // Instance members need no instance here, so only the first name is checked.
        if let Syntax::Name(first) = &root.kind {
            let name = &first.ident.name;
            let is_member = self.sym.scopes(self.scope).any(
                |data| matches!(data.kind, ScopeKind::Type(ty) if !self.sym.lookup(ty, name).is_empty()),
            );
            if self.variables.get(name).is_none() && !is_member {
                self.meaning(root, false)?;
            }
        }
        Ok(self.string(&segment.ident.name))
    }
}
