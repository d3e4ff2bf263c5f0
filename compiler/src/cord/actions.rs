//! Actions: declared one by one, or imported from a type with `action all`.

use super::Result;
use super::declared::{ActionKey, Declared, DeclaredSlot, Origin, role_of};
use super::linker::{Linker, distinct};
use super::types::BoundType;
use crate::csharp::{Compiler, Member, MemberClass, Parameter, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{ActionId, ActionKind, Role};
use crate::source::Span;
use crate::syntax::ast::{Modifiers, Name, Passing, Type};
use crate::syntax::cord::{self, Visibility};

/// An action's shape, whether a script or a member gives it.
struct Shape {
    name: Name,
    kind: ActionKind,
    is_static: bool,
    parameters: Vec<DeclaredSlot>,
    returns: BoundType,
    origin: Origin,
    span: Span,
}

/// The type that declares actions.
struct Owner {
    name: String,
    /// `None` if actions that are not static still have no receiver.
    receiver: Option<BoundType>,
}

impl Shape {
    fn parameter_types(&self) -> Vec<(Role, Ty)> {
        self.parameters.iter().map(|slot| (slot.role, slot.ty.model)).collect()
    }

    /// As a script declares it, without the word `action`.
    fn describe(&self, compiler: &Compiler<'_>, owner: &str) -> String {
        let parameters = self.parameters.iter().map(|it| format!("{} {}", it.describe(compiler), it.name));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        if self.kind == ActionKind::Constructor {
            return format!("{owner}({parameters})");
        }
        let event = if self.kind == ActionKind::Event { "event " } else { "" };
        let modifier = if self.is_static { "static " } else { "" };
        let returns = compiler.display(self.returns.model);
        format!("{event}{modifier}{returns} {owner}.{}({parameters})", self.name)
    }
}

impl Linker<'_> {
    pub(super) fn action(&self, id: ActionId) -> &Declared {
        &self.vocabulary.actions[id]
    }

    pub(super) fn declare_action(&mut self, action: &cord::Action) -> Result<ActionId> {
        let mut shape = self.shape_of_declaration(action)?;
        let Some(written) = &action.owner else {
            if !action.is_abstract {
                let message =
                    format!("name the type that declares `{}`, or make the action `abstract`", shape.name);
                return Err(Diagnostic::error(shape.span, message));
            }
            return self.intern(&Owner { name: String::new(), receiver: None }, shape);
        };
        let needs_no_type = action.is_abstract && shape.kind != ActionKind::Constructor;
        let by_name = || Owner { name: self.sources.text(written.span).to_owned(), receiver: None };
        if needs_no_type && self.is_unknown_type(written) {
            return self.intern(&by_name(), shape);
        }
        let owner = match self.compiler.resolve_type(self.scope_at(written.span), written) {
            Ok(ty) => {
                let owner = self.owner(ty);
                match self.implementation_of(ty).map(|ty| self.find_member(ty, &owner, &shape, written)) {
                    Some(Ok(origin)) => shape.origin = origin,
                    Some(Err(error)) if !action.is_abstract => return Err(error),
                    _ => {}
                }
                owner
            }
            Err(error) => match self.bound_type(written) {
                Ok(bound) => Owner { name: bound.implementation.clone(), receiver: Some(bound) },
                Err(_) if needs_no_type => by_name(),
                Err(_) if action.is_abstract => {
                    return Err(error.with_help("give a model class a `[TypeBinding]` to this name"));
                }
                Err(_) => {
                    return Err(error.with_help("an action without an implementation is `abstract`"));
                }
            },
        };
        self.intern(&owner, shape)
    }

    /// Whether the implementation has a member of the action's name whose types have no source.
    pub(super) fn may_need_binary(&self, action: &cord::Action) -> bool {
        let resolve = |owner: &Type| self.compiler.resolve_type(self.scope_at(owner.span), owner).ok();
        let members = action.owner.iter().filter_map(resolve).flat_map(|owner| self.all_members(owner));
        let name = &action.name.name;
        let mut namesakes = members.filter(|&member| self.action_names(member).contains(name));
        self.shape_of_declaration(action).is_err()
            && namesakes.any(|member| self.member_signature(member, name).is_err())
    }

    /// The type whose members `ty` stands for, unless that has no source.
    fn implementation_of(&self, ty: Ty) -> Option<Ty> {
        let binding = self.vocabulary.bindings.iter().find(|binding| binding.model == ty);
        binding.map_or(Some(ty), |binding| binding.implementation)
    }

    fn owner(&self, ty: Ty) -> Owner {
        let bound = self.bind(ty);
        let is_adapter = self.is_adapter(bound.model);
        Owner { name: bound.implementation.clone(), receiver: (!is_adapter).then_some(bound) }
    }

    fn shape_of_declaration(&self, action: &cord::Action) -> Result<Shape> {
        distinct(action.parameters.iter().map(|parameter| &parameter.name))?;
        let mut parameters = Vec::new();
        for parameter in &action.parameters {
            let ty = self.value_type(&parameter.ty)?;
            parameters.push(DeclaredSlot {
                name: parameter.name.name.clone(),
                role: role_of(parameter.passing),
                ty,
            });
        }
        let (kind, returns) = match &action.returns {
            None => (ActionKind::Constructor, self.bind(Ty::VOID)),
            Some(ty) if action.is_event => (ActionKind::Event, self.bound_type(ty)?),
            Some(ty) => (ActionKind::Method, self.bound_type(ty)?),
        };
        let is_static = action.is_static && kind != ActionKind::Constructor;
        Ok(Shape {
            name: action.name.name.clone(),
            kind,
            is_static,
            parameters,
            returns,
            origin: Origin::Script,
            span: action.name.span,
        })
    }

    /// The type of a parameter or a variable.
    pub(super) fn value_type(&self, ty: &Type) -> Result<BoundType> {
        let bound = self.bound_type(ty)?;
        match bound.model == Ty::VOID {
            true => Err(Diagnostic::error(ty.span, "no value has the type `void`")),
            false => Ok(bound),
        }
    }

    /// Checks that `ty` has a member of this shape.
    fn find_member(&self, ty: Ty, owner: &Owner, wanted: &Shape, written: &Type) -> Result<Origin> {
        let is_constructor = wanted.kind == ActionKind::Constructor;
        let members = if is_constructor { self.compiler.members(ty) } else { self.all_members(ty) };
        let (mut namesakes, mut names) = (Vec::new(), Vec::new());
        for member in members {
            for name in self.action_names(member) {
                if name == wanted.name || is_constructor {
                    namesakes.extend(self.shape_of_member(member, name.clone()).ok());
                }
                names.push(name);
            }
        }
        namesakes.retain(|shape| (shape.kind == ActionKind::Constructor) == is_constructor);
        let fits = |shape: &Shape| {
            shape.parameter_types() == wanted.parameter_types()
                && shape.returns.model == wanted.returns.model
                && (shape.is_static == wanted.is_static || owner.receiver.is_none())
                && (shape.kind == wanted.kind || wanted.kind == ActionKind::Event)
        };
        if let Some(found) = namesakes.iter().find(|shape| fits(shape)) {
            return Ok(found.origin.clone());
        }
        let written = self.sources.text(written.span);
        let message =
            format!("`{}` has no member `{}`", owner.name, wanted.describe(&self.compiler, written));
        let mut error = Diagnostic::error(wanted.span, message).suggesting(&wanted.name, names);
        for shape in &namesakes {
            error = error.with_help(format!("it has `{}`", shape.describe(&self.compiler, written)));
        }
        Err(error.with_help("an action without an implementation is `abstract`"))
    }

    /// The actions that a member gives: a property gives its accessors.
    pub(super) fn action_names(&self, member: Member) -> Vec<Name> {
        let info = self.compiler.member_info(member);
        match info.class {
            MemberClass::Method if !info.is_generic => vec![info.name],
            MemberClass::Event => vec![info.name],
            MemberClass::Constructor if !info.modifiers.has(Modifiers::STATIC) => {
                vec![self.compiler.type_info(info.owner).name]
            }
            MemberClass::Property => {
                let (gets, sets) = self.compiler.accessors(member);
                let prefixes = [gets.then_some("get"), sets.then_some("set")].into_iter().flatten();
                prefixes.map(|prefix| format!("{prefix}_{}", info.name).into()).collect()
            }
            _ => Vec::new(),
        }
    }

    fn shape_of_member(&self, member: Member, name: Name) -> Result<Shape> {
        let info = self.compiler.member_info(member);
        let (parameters, returns) = self.member_signature(member, &name)?;
        let parameters = parameters.into_iter().map(|parameter| DeclaredSlot {
            name: parameter.name.name,
            role: role_of(parameter.passing),
            ty: self.bind(parameter.ty),
        });
        Ok(Shape {
            parameters: parameters.collect(),
            returns: self.bind(returns),
            origin: match info.class {
                MemberClass::Event => {
                    let delegate = self.compiler.signature(member)?.returns;
                    Origin::Event(self.bind(delegate).implementation)
                }
                _ => Origin::Member,
            },
            kind: match info.class {
                MemberClass::Event => ActionKind::Event,
                MemberClass::Constructor => ActionKind::Constructor,
                _ => ActionKind::Method,
            },
            name,
            is_static: info.modifiers.has(Modifiers::STATIC),
            span: info.span,
        })
    }

    /// The parameters and the result of the action `name` of a member.
    pub(super) fn member_signature(&self, member: Member, name: &str) -> Result<(Vec<Parameter>, Ty)> {
        let info = self.compiler.member_info(member);
        let mut signature = self.compiler.signature(member)?;
        match info.class {
            MemberClass::Event => signature = self.compiler.delegate_signature(signature.returns)?,
            MemberClass::Constructor => signature.returns = Ty::VOID,
            MemberClass::Property if name.starts_with("set_") => {
                let ty = std::mem::replace(&mut signature.returns, Ty::VOID);
                let name = super::types::ident("value", info.span);
                signature.params.push(Parameter { name, ty, passing: Passing::Value });
            }
            _ => {}
        }
        Ok((signature.params, signature.returns))
    }

    /// The actions of `action all`. One whose types have no source is an error only where it is used.
    pub(super) fn import(
        &mut self,
        visibility: Visibility,
        ty: &Type,
    ) -> Result<Vec<(Name, Result<ActionId>)>> {
        let ty = self.compiler.resolve_type(self.scope_at(ty.span), ty)?;
        let owner = self.owner(ty);
        let mut actions = Vec::new();
        for member in self.compiler.members(self.implementation_of(ty).unwrap_or(ty)) {
            let info = self.compiler.member_info(member);
            let is_visible = match visibility {
                Visibility::Public => info.modifiers.has(Modifiers::PUBLIC),
                Visibility::Internal => info.modifiers.has(Modifiers::PUBLIC | Modifiers::INTERNAL),
                Visibility::Private => true,
            };
            let is_override = info.modifiers.has(Modifiers::OVERRIDE);
            let is_plumbing = match &*info.name {
                "ToString" | "Equals" | "GetHashCode" => is_override,
                "Initialize" | "Reset" | "Dispose" | "Site" => is_override && owner.receiver.is_none(),
                _ => info.class == MemberClass::Constructor && owner.receiver.is_none(),
            };
            let is_implicit = Some(info.span) == self.compiler.type_info(info.owner).span;
            if is_visible && !is_plumbing && !is_implicit {
                for name in self.action_names(member) {
                    let shape = self.shape_of_member(member, name.clone());
                    actions.push((name, shape.and_then(|shape| self.intern(&owner, shape))));
                }
            }
        }
        Ok(actions)
    }

    fn intern(&mut self, owner: &Owner, shape: Shape) -> Result<ActionId> {
        let returns = shape.returns.model;
        let is_output = |slot: &DeclaredSlot| slot.role != Role::In;
        if shape.kind == ActionKind::Event && (returns != Ty::VOID || shape.parameters.iter().any(is_output))
        {
            return Err(Diagnostic::error(
                shape.span,
                "an event has no result, and no `out` or `ref` parameter",
            ));
        }
        let receiver = owner.receiver.clone().filter(|_| !shape.is_static);
        let slot = |name: &str, role, ty| DeclaredSlot { name: name.into(), role, ty };
        let slots = (receiver.map(|ty| slot("this", Role::Receiver, ty)).into_iter())
            .chain(shape.parameters)
            .chain((returns != Ty::VOID).then(|| slot("result", Role::Result, shape.returns)));
        let declared = Declared {
            name: shape.name,
            owner: owner.name.clone(),
            kind: shape.kind,
            on_adapter: !shape.is_static && owner.receiver.is_none(),
            origin: shape.origin,
            slots: slots.collect(),
            span: shape.span,
        };
        let key = ActionKey {
            owner: owner.name.clone(),
            name: declared.name.clone(),
            is_event: declared.kind == ActionKind::Event,
            slots: declared.slots.iter().map(|slot| (slot.role, slot.ty.model)).collect(),
        };
        let entry = self.vocabulary.actions.entry(key);
        let id = entry.index();
        entry.or_insert(declared);
        Ok(id)
    }
}
