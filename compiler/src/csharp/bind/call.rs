//! Calls: their receivers and arguments, and extension methods.

use super::Binder;
use super::names::Meaning;
use super::operand::{Form, Operand};
use super::overload::Candidate;
use crate::csharp::problem::{Res, fail};
use crate::csharp::symbols::{Implementation, Member, MemberKind, Ty, text_arguments};
use crate::csharp::tree::{Expr, ExprKind, MethodCall};
use crate::syntax::ast::{self, Designation, ExprKind as Syntax, Ident, Modifiers, Passing};

/// The methods of one name, before arguments choose among them.
pub(super) struct Group {
    pub name: Ident,
    pub type_args: Vec<Ty>,
    /// Without extension methods, which are looked for only if none of these fits.
    pub methods: Vec<Member>,
    pub receiver: Receiver,
}

pub(super) enum Receiver {
    Type,
    /// `this`, if the member turns out not to be static.
    ImplicitThis,
    Value(Expr),
    /// A name that is both a variable and its type.
    ValueOrType(Expr),
    Base(Expr, Ty),
}

impl Receiver {
    pub fn lookup_type(&self) -> Option<Ty> {
        match self {
            Receiver::Value(value) | Receiver::ValueOrType(value) => Some(value.ty),
            other => other.base_type(),
        }
    }

    pub fn base_type(&self) -> Option<Ty> {
        match self {
            Receiver::Base(_, base) => Some(*base),
            _ => None,
        }
    }
}

pub(super) struct Arg<'s> {
    pub name: Option<&'s Ident>,
    pub passing: Passing,
    pub value: Operand<'s>,
}

impl<'s, T: Into<Operand<'s>>> From<T> for Arg<'s> {
    fn from(value: T) -> Self {
        Arg { name: None, passing: Passing::Value, value: value.into() }
    }
}

fn plain_args<'s>(values: Vec<Expr>) -> Vec<Arg<'s>> {
    values.into_iter().map(Arg::from).collect()
}

impl Binder<'_, '_> {
    pub(super) fn invocation(&mut self, target: &ast::Expr, args: &[ast::Argument]) -> Res<Expr> {
        let meaning = self.meaning(target, true);
        if let (Err(_), Syntax::Name(name), [only]) = (&meaning, &target.kind, args)
            && &*name.ident.name == "nameof"
        {
            return self.name_of(&only.value);
        }
        // The arguments are bound in any case, as they may declare variables.
        let args = self.arguments(args);
        self.invoke(meaning?, args?)
    }

    pub(super) fn invoke(&mut self, target: Meaning, args: Vec<Arg>) -> Res<Expr> {
        let target = self.operand_of(target)?;
        if let Form::Group(group) = target.form {
            return self.call_group(*group, args);
        }
        let delegate = self.natural(target)?;
        let Some(invoke) = self.sym.invoke_method(delegate.ty) else {
            return fail(
                delegate.span,
                format!("a value of type `{}` cannot be called", self.show(delegate.ty)),
            );
        };
        self.call_among(&[invoke], &[], Receiver::Value(delegate), args)
    }

    pub(super) fn arguments<'s>(&mut self, syntax: &'s [ast::Argument]) -> Res<Vec<Arg<'s>>> {
        let args: Vec<Res<Arg>> = syntax.iter().map(|arg| self.argument(arg)).collect();
        args.into_iter().collect()
    }

    fn argument<'s>(&mut self, syntax: &'s ast::Argument) -> Res<Arg<'s>> {
        let value = self.at(syntax.value.span, |this| {
            match (syntax.passing, &syntax.value.kind) {
                (Passing::Value | Passing::In, _) => this.operand(&syntax.value),
                (Passing::Out, Syntax::Declaration(ty, Designation::Name(name))) => {
                    let ty = this.resolve_unless_var(ty);
                    // Until the call is resolved, the variable has no type.
                    let known = ty.clone().ok().flatten().unwrap_or(Ty::NULL);
                    let local =
                        if &*name.name == "_" { this.hidden_local(known) } else { this.declare(name, known) };
                    Ok(if ty?.is_some() {
                        this.local(local).into()
                    } else {
                        this.pending(Form::OutVariable(local))
                    })
                }
                (Passing::Out, _) if this.is_discard(&syntax.value) => {
                    let local = this.hidden_local(Ty::NULL);
                    Ok(this.pending(Form::OutVariable(local)))
                }
                _ => this.variable(&syntax.value).map(Operand::from),
            }
        })?;
        Ok(Arg { name: syntax.name.as_ref(), passing: syntax.passing, value })
    }

    fn call_group(&mut self, group: Group, mut args: Vec<Arg>) -> Res<Expr> {
        let Group { name, type_args, mut methods, receiver } = group;
        self.prefer_receiver_kind(&mut methods, &receiver);
        let own = self.applicable(&methods, &type_args, &args, false);
        if own.is_empty()
            && let Receiver::Value(value) | Receiver::ValueOrType(value) = receiver
        {
            let ty = value.ty;
            args.insert(0, value.into());
            let extensions = self.sym.extension_methods(self.scope, &name.name);
            for group in &extensions {
                let applicable = self.applicable(group, &type_args, &args, true);
                if !applicable.is_empty() {
                    let chosen = self.best(applicable, &args)?;
                    return self.finish_call(&chosen, Receiver::Type, args);
                }
            }
            if !methods.is_empty() {
                return Err(self.no_overload(&methods, &type_args, &args[1..], false));
            }
            let mut extensions = extensions.concat();
            extensions.retain(|&method| self.may_extend(method, ty));
            return Err(match extensions.as_slice() {
                [] => self.unknown_member(ty, &name, true),
                _ => self.no_overload(&extensions, &type_args, &args, true),
            });
        }
        if own.is_empty() {
            return Err(self.no_overload(&methods, &type_args, &args, false));
        }
        let chosen = self.best(own, &args)?;
        self.finish_call(&chosen, receiver, args)
    }

    /// Drops the static methods after a value and the instance methods after a type, if others remain.
    pub(super) fn prefer_receiver_kind(&self, methods: &mut Vec<Member>, receiver: &Receiver) {
        let wants_static = match receiver {
            Receiver::Type => true,
            Receiver::Value(_) | Receiver::Base(..) => false,
            Receiver::ImplicitThis | Receiver::ValueOrType(_) => return,
        };
        let fits = |method: &Member| self.sym.member(method.id).is_static() == wants_static;
        if methods.iter().any(fits) {
            methods.retain(fits);
        }
    }

    fn may_extend(&self, method: Member, ty: Ty) -> bool {
        let sym = self.sym;
        let extended = sym.signature(method).ok().and_then(|signature| sym.def_of(signature.params[0].ty));
        extended.is_none_or(|def| !sym.supertypes_from(ty, def).is_empty())
    }

    pub(super) fn call_among(
        &mut self,
        methods: &[Member],
        type_args: &[Ty],
        receiver: Receiver,
        args: Vec<Arg>,
    ) -> Res<Expr> {
        let chosen = self.overload(methods, type_args, &args)?;
        self.finish_call(&chosen, receiver, args)
    }

    fn finish_call(&mut self, chosen: &Candidate, receiver: Receiver, args: Vec<Arg>) -> Res<Expr> {
        let base = receiver.base_type();
        let receiver = self.receiver_for(chosen.member, receiver)?;
        let args = self.pass(args, chosen)?;
        if self.is_left_out(chosen.member) {
            return Ok(self.default_of(Ty::VOID));
        }
        self.dispatch(chosen.member, receiver, args, base)
    }

    /// Whether C# drops a call with its arguments: that of a partial method which nobody implements,
    /// or of a `[Conditional]` one for which the calling file defines no symbol.
    fn is_left_out(&self, method: Member) -> bool {
        let def = self.sym.member(self.sym.original(method).id);
        let is_absent = matches!(def.kind, MemberKind::Method(_, Implementation::Absent));
        let mut symbols = text_arguments(def.attributes, "Conditional").peekable();
        let is_off =
            symbols.peek().is_some() && !symbols.any(|symbol| self.sym.defines(self.span.file, &symbol));
        (is_off || (is_absent && def.modifiers.has(Modifiers::PARTIAL)))
            && self.sym.type_of(method).is_ok_and(|ty| ty == Ty::VOID)
    }

    /// The object that `member` is used on, if it is not static.
    pub(super) fn receiver_for(&mut self, member: Member, receiver: Receiver) -> Res<Option<Expr>> {
        let name = || self.sym.display_member(member);
        match (self.sym.member(member.id).is_static(), receiver) {
            (true, Receiver::Value(_)) => {
                self.fail(format!("`{}` is static: use it through its type", name()))
            }
            (true, _) => Ok(None),
            (false, Receiver::Type) => self.fail(format!("`{}` is not static: it needs an object", name())),
            (false, Receiver::ImplicitThis) => self.this_value().map(Some),
            (false, Receiver::Value(value) | Receiver::ValueOrType(value) | Receiver::Base(value, _)) => {
                Ok(Some(value))
            }
        }
    }

    pub(super) fn address_of(&mut self, variable: Expr) -> Expr {
        self.mark_mutated(&variable);
        let ty = variable.ty;
        self.node(ExprKind::Ref(Box::new(variable)), ty)
    }

    /// A call whose arguments have the types of the parameters.
    pub(super) fn call(&mut self, method: Member, receiver: Option<Expr>, args: Vec<Expr>) -> Res<Expr> {
        self.dispatch(method, receiver, args, None)
    }

    pub(super) fn dispatch(
        &mut self,
        method: Member,
        receiver: Option<Expr>,
        args: Vec<Expr>,
        base: Option<Ty>,
    ) -> Res<Expr> {
        let ty = self.sym.type_of(method)?;
        if let Some(&function) = self.body.local_functions.get(&method.id) {
            self.function().inner.push(function);
        } else {
            self.note_callee(method);
        }
        let receiver = receiver.map(|receiver| self.prepare_receiver(receiver, method));
        let call = self.call_node(method, receiver, args, base)?;
        Ok(self.node(ExprKind::Call(call), ty))
    }

    pub(super) fn note_callee(&mut self, method: Member) {
        if !self.sym.is_from_library(method.owner)
            && !self.sym.member(method.id).modifiers.has(Modifiers::ABSTRACT)
        {
            self.body.callees.push(method.id);
        }
    }

    pub(super) fn call_node(
        &self,
        method: Member,
        receiver: Option<Expr>,
        args: Vec<Expr>,
        base: Option<Ty>,
    ) -> Res<Box<MethodCall>> {
        let method = base.map_or(method, |base| self.sym.implementation(base, method));
        if base.is_some() && self.sym.member(method.id).modifiers.has(Modifiers::ABSTRACT) {
            return self.fail(format!("`{}` is abstract", self.sym.display_member(method)));
        }
        Ok(Box::new(MethodCall { method, receiver, args, is_direct: base.is_some() }))
    }

    /// A method that changes a struct does so in place, or on a copy if the variable is read-only.
    fn prepare_receiver(&mut self, receiver: Expr, method: Member) -> Expr {
        let sym = self.sym;
        let may_mutate = match sym.is_param(receiver.ty) {
            true => sym.is_interface(method.owner) && !sym.is_reference_type(receiver.ty),
            false => {
                receiver.ty.keyword().is_none()
                    && sym.is_value_type(method.owner)
                    && self.semantics.mutates_this(method.id)
            }
        };
        if !may_mutate {
            receiver
        } else if self.check_writable(&receiver).is_ok() || self.is_loop_variable(&receiver) {
            self.mark_mutated(&receiver);
            receiver
        } else {
            self.as_value(receiver)
        }
    }

    /// The variable of a `foreach` cannot be assigned, but its own methods do change it.
    fn is_loop_variable(&mut self, variable: &Expr) -> bool {
        matches!(variable.kind, ExprKind::Local(local) if !self.function().params.contains(&local))
    }

    /// `receiver.name(args)`, as if the user had written it.
    pub(super) fn call_with(&mut self, receiver: Expr, name: &str, args: Vec<Arg>) -> Res<Expr> {
        let ident = Ident { name: name.into(), span: self.span };
        let method = self.instance_member(Receiver::Value(receiver), &ident, Vec::new(), true)?;
        self.invoke(method, args)
    }

    pub(super) fn call_named(&mut self, receiver: Expr, name: &str, args: Vec<Expr>) -> Res<Expr> {
        self.call_with(receiver, name, plain_args(args))
    }

    /// Calls a method that the user's code may not.
    pub(super) fn call_internal(&mut self, receiver: Expr, name: &str, args: Vec<Expr>) -> Res<Expr> {
        let methods = self.sym.lookup(receiver.ty, name);
        self.call_among(&methods, &[], Receiver::Value(receiver), plain_args(args))
    }

    pub(super) fn call_library(
        &mut self,
        class: &str,
        name: &str,
        type_args: &[Ty],
        args: Vec<Expr>,
    ) -> Res<Expr> {
        let methods = self.sym.declared_named(self.library_type(class, &[])?, name);
        if methods.is_empty() {
            return self.unsupported(&format!("`{class}.{name}`"));
        }
        self.call_among(&methods, type_args, Receiver::Type, plain_args(args))
    }
}
