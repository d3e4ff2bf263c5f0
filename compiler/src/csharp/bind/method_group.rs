//! Delegates made from methods.

use super::Binder;
use super::call::{Arg, Group, Receiver};
use super::lambda::LAMBDA;
use super::operand::{Form, Operand};
use super::overload::Candidate;
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::{Member, Param, Sig, Ty};
use crate::csharp::tree::{Expr, ExprKind, Stmt};
use crate::syntax::ast::{Ident, Name};

impl Binder<'_, '_> {
    /// An argument of a parameter's type, to choose an overload by.
    fn placeholder<'s>(&self, param: &Param) -> Arg<'s> {
        Arg { passing: param.passing, ..self.node(ExprKind::Default, param.ty).into() }
    }

    /// The method of the group that takes these parameters, and whether it is an extension method.
    pub(super) fn method_for(&mut self, group: &Group, params: &[Param]) -> Res<(Candidate, bool)> {
        let mut args: Vec<Arg> = params.iter().map(|param| self.placeholder(param)).collect();
        let mut methods = group.methods.clone();
        self.prefer_receiver_kind(&mut methods, &group.receiver);
        let mut sets = vec![(methods, false)];
        if let Receiver::Value(_) = group.receiver {
            sets.extend(
                self.sym.extension_methods(self.scope, &group.name.name).into_iter().map(|set| (set, true)),
            );
        }
        for (methods, is_extension) in sets {
            if let (true, true, Some(ty)) =
                (is_extension, args.len() == params.len(), group.receiver.lookup_type())
            {
                args.insert(0, self.node(ExprKind::Default, ty).into());
            }
            let mut applicable = self.applicable(&methods, &group.type_args, &args, is_extension);
            applicable.retain(|candidate| {
                let mut pairs = args.iter().zip(&candidate.types).skip(is_extension.into());
                let is_passed_alike = args
                    .iter()
                    .zip(&candidate.signature.params)
                    .all(|(arg, param)| arg.passing == param.passing);
                !candidate.is_expanded
                    && is_passed_alike
                    && candidate.signature.params.len() == args.len()
                    && pairs.all(|(arg, &ty)| {
                        arg.value.value().is_some_and(|given| self.sym.keeps_words(given.ty, ty))
                    })
            });
            if !applicable.is_empty() {
                return Ok((self.best(applicable, &args)?, is_extension));
            }
        }
        let wanted = self.sym.display_params(&Sig { params: params.to_vec(), returns: Ty::VOID });
        Err(Problem::error(group.name.span, format!("no method `{}` takes {wanted}", group.name.name)))
    }

    fn method_for_delegate(&mut self, group: &Group, ty: Ty) -> Res<(Candidate, bool)> {
        let invoke = self.sym.invoke_method(ty).ok_or_else(|| self.error("expected a delegate type"))?;
        let signature = self.sym.signature(invoke)?;
        let (chosen, is_extension) = self.method_for(group, &signature.params)?;
        if !self.sym.keeps_words(chosen.signature.returns, signature.returns) {
            let (actual, wanted) = (self.show(chosen.signature.returns), self.show(signature.returns));
            return self.fail(format!("`{}` returns `{actual}`, not `{wanted}`", group.name.name));
        }
        Ok((chosen, is_extension))
    }

    pub(super) fn group_converts(&mut self, group: &Group, ty: Ty) -> bool {
        self.method_for_delegate(group, ty).is_ok()
    }

    pub(super) fn natural_group_type(&self, group: &Group) -> Option<Ty> {
        let [only] = group.methods[..] else {
            return None;
        };
        let args = if group.type_args.is_empty() { only.args } else { self.sym.list(&group.type_args) };
        let signature = self.sym.signature(Member { args, ..only }).ok()?;
        self.func_or_action(&signature.params, signature.returns).ok()
    }

    pub(super) fn convert_group(&mut self, group: Group, ty: Ty) -> Res<Expr> {
        let (chosen, is_extension) = self.method_for_delegate(&group, ty)?;
        if self.body.local_functions.contains_key(&chosen.member.id) {
            return self.forwarding_lambda(&chosen, ty);
        }
        let base = group.receiver.base_type();
        let receiver = match group.receiver {
            Receiver::Value(value) if is_extension => Some(self.standard_cast(value, chosen.types[0])?),
            other => self.receiver_for(chosen.member, other)?,
        };
        let call = self.call_node(chosen.member, receiver, Vec::new(), base)?;
        Ok(self.node(ExprKind::MethodDelegate(call), ty))
    }

    /// `new D(x)`. If `x` is a delegate, the new one calls its `Invoke`.
    pub(super) fn new_delegate(&mut self, operand: Operand, ty: Ty) -> Res<Expr> {
        let invoke = operand.value().and_then(|value| self.sym.invoke_method(value.ty));
        match (invoke, operand.form) {
            (Some(invoke), Form::Value(delegate)) => {
                let name = Ident { name: "Invoke".into(), span: operand.span };
                self.convert_group(
                    Group {
                        name,
                        type_args: Vec::new(),
                        methods: vec![invoke],
                        receiver: Receiver::Value(delegate),
                    },
                    ty,
                )
            }
            (_, form) => self.convert(Operand { form, ..operand }, ty),
        }
    }

    /// A lambda that calls a local function, and so carries what that captures.
    fn forwarding_lambda(&mut self, chosen: &Candidate, ty: Ty) -> Res<Expr> {
        let signature = &chosen.signature;
        let function = self.new_function(LAMBDA.to_owned(), signature.returns);
        self.in_function(function, None, |this, statements| {
            let mut args = Vec::new();
            for param in &signature.params {
                let unnamed = Ident { name: Name::from("_"), ..param.name };
                let local = this.declare_param(&Param { name: unnamed, ..param.clone() });
                let value = this.local(local);
                args.push(if param.is_writable_ref() { this.address_of(value) } else { value });
            }
            statements.push(Stmt::Return(Some(this.call(chosen.member, None, args)?), this.span));
            Ok(())
        });
        self.function().inner.push(function);
        Ok(self.node(ExprKind::Lambda(function), ty))
    }
}
