//! The bodies of methods, accessors and constructors, and the initialisers of fields.

use std::rc::Rc;

use super::variables::Binding;
use super::{Binder, Semantics, flow};
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::{
    Implementation, LIBRARY, Member, MemberDef, MemberId, MemberKind, Param, Role, Scope, Sig, Ty, Tys,
};
use crate::csharp::tree::{Body, ExprKind, LocalId, Stmt};
use crate::syntax::ast::{self, Code, Ident, Modifiers};

/// What a function that no C# file declares gives back.
#[derive(Clone, Copy)]
pub(in crate::csharp) enum Returns {
    Declared(Ty),
    /// The type of its expression.
    Inferred,
    /// Its expression's value as a string.
    Printed,
}

impl Semantics<'_> {
    /// Binds code from outside C# files as a static method. The first error is given, not kept.
    pub fn script(
        &self,
        name: &Ident,
        scope: Scope,
        params: Vec<Param>,
        returns: Returns,
        code: &Code,
    ) -> Res<Member> {
        let mut binder = Binder::new(self, scope, name.span);
        let statements = binder.block_of(|this, out| {
            for param in &params {
                this.declare_param(param);
            }
            let value = match (returns, code) {
                (Returns::Declared(ty), _) => {
                    this.function().returns = ty;
                    return this.code(code, out);
                }
                (_, Code::Block(_)) => return this.code(code, out),
                (Returns::Inferred, Code::Expr(value)) => this.data_value(value)?,
                (Returns::Printed, Code::Expr(value)) => match this.data_value(value)? {
                    effect if effect.ty == Ty::VOID => {
                        this.sequence(vec![Stmt::Expr(effect)], this.string(""))
                    }
                    value => this.text_of(value).and_then(|text| this.join(vec![text]))?,
                },
            };
            this.function().returns = if value.ty == Ty::NULL { Ty::OBJECT } else { value.ty };
            out.push(Stmt::Return(Some(value), name.span));
            Ok(())
        });
        let mut body = binder.finish(statements);
        if let Some(first) = body.problems.iter().position(|problem| problem.0.is_error()) {
            return Err(body.problems.swap_remove(first));
        }
        let signature = Sig { params, returns: body.functions[0].returns };
        let member =
            self.symbols.declare_unlisted(Ty::VOID, scope, name, Role::Ordinary, Tys::EMPTY, signature);
        self.bodies.borrow_mut().insert(member.id, Some(Rc::new(body)));
        Ok(member)
    }
}

impl<'w> Binder<'_, 'w> {
    pub(super) fn member(mut self, id: MemberId) -> Body {
        let def = self.sym.member(id);
        (self.member, self.type_params) = (Some(id), def.type_params);
        let member = self.sym.member_of(self.sym.header(def.owner).this, id);
        let statements = self.block_of(|this, out| match def.kind {
            MemberKind::Method(role, implementation) => this.method(member, &def, role, implementation, out),
            _ => this.initialize_field(member, &[], out),
        });
        self.finish(statements)
    }

    fn finish(mut self, statements: Stmt) -> Body {
        self.body.functions[0].body = vec![statements];
        if let Some(this) = self.this.map(|this| &mut self.body.locals[this]) {
            // A constructor of a struct returns the value, and an iterator works on a copy.
            let is_method = self.member.is_some_and(|id| !self.sym.member(id).is_constructor());
            this.is_ref = this.is_mutated
                && is_method
                && self.sym.is_value_type(this.ty)
                && self.body.functions[0].yields.is_none();
        }
        self.close_captures();
        if self.body.problems.is_empty() && self.sym.project_of(self.scope) != LIBRARY {
            self.body.problems = flow::check(&self.body, self.sym);
        }
        self.body
    }

    pub(super) fn parsed(&self, deferred: &'w ast::Deferred) -> Res<&'w Code> {
        let parsed = deferred.code(self.sym.sources.map());
        match parsed.errors.first() {
            Some(error) => Err(self.sym.excused(self.scope, Problem(error.clone()), false)),
            None => Ok(&parsed.code),
        }
    }

    /// Like `parsed`, but reports every syntax error.
    fn parsed_body(&mut self, deferred: &'w ast::Deferred) -> Res<&'w Code> {
        for error in deferred.code(self.sym.sources.map()).errors.iter().skip(1) {
            self.body.problems.push(self.sym.excused(self.scope, Problem(error.clone()), false));
        }
        self.parsed(deferred)
    }

    fn method(
        &mut self,
        member: Member,
        def: &MemberDef<'w>,
        role: Role<'w>,
        implementation: Implementation<'w>,
        out: &mut Vec<Stmt>,
    ) -> Res<()> {
        let signature = self.sym.signature(member)?;
        self.function().returns = signature.returns;
        if !def.is_static() {
            let this = self.add_param(&Param::plain("this", member.owner, def.span));
            self.body.locals[this].is_readonly = !self.sym.is_value_type(member.owner);
            self.this = Some(this);
        }
        let params: Vec<LocalId> = signature.params.iter().map(|param| self.add_param(param)).collect();
        let declare_params = |this: &mut Self| {
            for (param, &local) in signature.params.iter().zip(&params) {
                this.bind_name(&param.name, Binding::Local(local));
            }
        };
        match role {
            Role::Constructor(call) => {
                if call.is_none_or(|call| call.is_base) {
                    self.initialize_fields(member.owner, &params, out);
                }
                declare_params(self);
                let (is_base, args) = call.map_or((true, &[][..]), |call| (call.is_base, &call.args));
                self.attempt(call.map_or(def.span, |call| call.span), out, |this, out| {
                    this.chain(is_base, args, out)
                });
            }
            Role::PrimaryConstructor(args) => {
                declare_params(self);
                self.initialize_fields(member.owner, &params, out);
                self.chain(true, args, out)?;
            }
            _ => declare_params(self),
        }
        match implementation {
            _ if def.modifiers.has(Modifiers::ASYNC) => self.unsupported("`async`"),
            Implementation::Source(deferred) => {
                let code = self.parsed_body(deferred)?;
                self.code(code, out)
            }
            Implementation::Synthesized(kind) => self.synthesized(kind, member, role, &params, out),
            Implementation::Absent if def.modifiers.has(Modifiers::EXTERN) => {
                self.unsupported("calls of `extern` methods")
            }
            Implementation::Absent if matches!(role, Role::Accessor(_)) => {
                self.unsupported("a property of which only one accessor has a body")
            }
            Implementation::Absent => self.fail(format!("`{}` has no body", self.sym.display_member(member))),
        }
    }

    /// `: base(args)` or `: this(args)`.
    fn chain(&mut self, is_base: bool, args: &[ast::Argument], out: &mut Vec<Stmt>) -> Res<()> {
        let this = self.this_value()?;
        let is_struct = self.sym.is_value_type(this.ty);
        let target = if is_base { self.sym.base_class(this.ty).unwrap_or(Ty::OBJECT) } else { this.ty };
        if target == Ty::OBJECT || (is_struct && is_base) {
            return self.sym.missing_base(this.ty).map_or(Ok(()), Err);
        }
        let args = self.arguments(args)?;
        out.push(Stmt::Expr(if is_struct {
            let value = self.construct(target, args)?;
            self.store(this, value)
        } else {
            let (constructor, args) = self.choose_constructor(target, args)?;
            self.call(constructor, Some(this), args)?
        }));
        Ok(())
    }

    fn initialize_fields(&mut self, owner: Ty, params: &[LocalId], out: &mut Vec<Stmt>) {
        for (field, _) in self.sym.instance_fields(owner) {
            let def = self.sym.member(field.id);
            let outer = std::mem::replace(&mut self.scope, def.scope);
            out.push(
                self.at(def.span, |this| {
                    this.block_of(|this, out| this.initialize_field(field, params, out))
                }),
            );
            self.scope = outer;
        }
    }

    fn initialize_field(&mut self, field: Member, params: &[LocalId], out: &mut Vec<Stmt>) -> Res<()> {
        let def = self.sym.member(field.id);
        let value = match def.kind {
            MemberKind::Field { value: Some(deferred), .. } => {
                // An initialiser cannot use the object.
                let (ty, this) = (self.sym.type_of(field)?, self.this.take());
                let value = self.initializer_syntax(deferred).and_then(|value| self.value_as(value, ty));
                self.this = this;
                value?
            }
            MemberKind::Field { parameter: Some(position), .. } if position < params.len() => {
                self.local(params[position])
            }
            _ => return Ok(()),
        };
        let receiver = self.this.map(|this| Box::new(self.local(this)));
        let variable = self.node(ExprKind::Field(receiver, field), value.ty);
        out.push(Stmt::Expr(self.store(variable, value)));
        Ok(())
    }
}
