//! The way into expressions, and the small ones that need no file of their own.

use super::Binder;
use super::lambda::Lambda;
use super::operand::{Choice, Form, Operand};
use crate::csharp::problem::{RAISING_TYPE_SIZE, Res, fail};
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, ExprKind as Syntax};

impl Binder<'_, '_> {
    /// An expression that has a type by itself.
    pub(super) fn value(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        let operand = self.operand(syntax)?;
        self.natural(operand)
    }

    /// Like `value`, but a method's name is taken for a call that lacks its brackets.
    pub(super) fn data_value(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        let operand = self.operand(syntax)?;
        self.natural_data(operand)
    }

    pub(super) fn natural_data(&mut self, operand: Operand) -> Res<Expr> {
        match operand.form {
            Form::Group(group) => {
                let message =
                    format!("`{}` is a method; are the brackets of a call missing?", group.name.name);
                fail(operand.span, message)
            }
            _ => self.natural(operand),
        }
    }

    /// An expression whose type a variable can take.
    pub(super) fn typed_value(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        let value = self.value(syntax)?;
        self.at(syntax.span, |this| match value.ty {
            Ty::NULL => this.fail("the type of `null` cannot be inferred here"),
            Ty::VOID => this.fail("this expression has no value"),
            _ => Ok(value),
        })
    }

    pub(super) fn value_as(&mut self, syntax: &ast::Expr, ty: Ty) -> Res<Expr> {
        let operand = self.operand(syntax)?;
        self.convert(operand, ty)
    }

    /// A problem in a condition is reported here, so that the code under it is still checked.
    pub(super) fn condition(&mut self, syntax: &ast::Expr) -> Expr {
        let condition = self.operand(syntax).and_then(|operand| self.convert_to_condition(operand));
        self.at(syntax.span, |this| this.recover(condition, Ty::BOOL))
    }

    pub(super) fn resolve(&self, syntax: &ast::Type) -> Res<Ty> {
        self.sym.resolve_value_type(self.scope, syntax)
    }

    /// `None` for `var`.
    pub(super) fn resolve_unless_var(&self, syntax: &ast::Type) -> Res<Option<Ty>> {
        match syntax.as_identifier() {
            Some(ident) if &*ident.name == "var" && self.sym.find(self.scope, ident, &[])?.is_none() => {
                Ok(None)
            }
            _ => self.resolve(syntax).map(Some),
        }
    }

    pub(super) fn operand<'s>(&mut self, syntax: &'s ast::Expr) -> Res<Operand<'s>> {
        self.at(syntax.span, |this| {
            let form = match &syntax.kind {
                Syntax::Name(_)
                | Syntax::Qualified(..)
                | Syntax::Keyword(_)
                | Syntax::Member(..)
                | Syntax::Index(..) => {
                    let meaning = this.meaning(syntax, false)?;
                    return this.operand_of(meaning);
                }
                Syntax::Parenthesized(inner) => return this.operand(inner),
                Syntax::Conditional(condition, then, otherwise) => {
                    return this.conditional(condition, then, otherwise);
                }
                Syntax::Switch(input, arms) => return this.switch_expression(input, arms),
                Syntax::Tuple(elements) => this.tuple(elements)?,
                Syntax::Default(None) => Form::Default,
                Syntax::Lambda(lambda) => Form::Lambda(Lambda::new(lambda)),
                Syntax::New(new) if new.ty.is_none() => Form::New(new),
                Syntax::ArrayInitializer(items) => Form::ArrayInitializer(items),
                Syntax::Throw(exception) => Form::Throw(this.exception(exception)?),
                Syntax::Collection(elements) => {
                    let bound =
                        elements.iter().map(|element| Ok((this.operand(&element.value)?, element.is_spread)));
                    Form::Collection(bound.collect::<Res<_>>()?)
                }
                _ => Form::Value(this.typed_expression(syntax)?),
            };
            let operand = this.pending(form);
            match this.natural_type(&operand) {
                Some(ty) if this.sym.is_too_large(ty) => {
                    Err(this.error("the type of this expression is too large").with_help(RAISING_TYPE_SIZE))
                }
                _ => Ok(operand),
            }
        })
    }

    fn typed_expression(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        match &syntax.kind {
            Syntax::Literal(literal) => self.literal(literal),
            Syntax::Interpolated(parts) => self.interpolation(parts),
            Syntax::This => self.this_value(),
            Syntax::Call(target, args) => self.invocation(target, args),
            Syntax::IfNotNull(target, rest) => self.conditional_access(target, &mut |this| this.value(rest)),
            Syntax::Receiver => {
                self.receivers.last().map(Expr::duplicate).ok_or_else(|| self.error("expected an expression"))
            }
            Syntax::Unary(op, operand) => self.unary(*op, operand),
            Syntax::Binary(op, left, right) => self.binary(*op, left, right),
            Syntax::Assign(op, target, value) => self.assignment(*op, target, value),
            Syntax::Cast(ty, operand) => {
                let (operand, ty) = (self.operand(operand)?, self.resolve(ty)?);
                let value = self.cast(operand, ty)?;
                Ok(self.as_value(value))
            }
            Syntax::Is(input, pattern) => self.is_expression(input, pattern),
            Syntax::As(operand, ty) => self.as_expression(operand, ty),
            Syntax::TypeOf(ty) => self.type_object(self.sym.resolve_type(self.scope, ty)?),
            Syntax::SizeOf(ty) => match (self.resolve(ty)?, self.sym.scalar(self.resolve(ty)?)) {
                (Ty::DECIMAL, _) => Ok(self.int(16)),
                (_, Some(scalar)) => Ok(self.int(scalar.bits().div_ceil(8).into())),
                (_, None) => self.unsupported("`sizeof` of a struct"),
            },
            Syntax::Default(Some(ty)) => Ok(self.default_of(self.resolve(ty)?)),
            Syntax::Checked(is_checked, operand) => {
                self.with_checked(*is_checked, |this| this.value(operand))
            }
            Syntax::New(new) if let Some(ty) = &new.ty => self.create(self.resolve(ty)?, new),
            Syntax::NewArray(new) => self.new_array(new),
            Syntax::NewAnonymous(members) => self.new_anonymous(members),
            Syntax::With(original, initializers) => self.with_expression(original, initializers),
            Syntax::Range(start, end) => self.range(start.as_deref(), end.as_deref()),
            Syntax::Query(clauses) => self.query(clauses),
            Syntax::Unsupported(what) => self.unsupported(what),
            Syntax::Ref(_) => self.unsupported("`ref` in this place"),
            Syntax::Base => self.fail("`base` must be followed by a member"),
            Syntax::Declaration(..) => self.fail("a variable cannot be declared here"),
            _ => self.fail("expected an expression"),
        }
    }

    /// Keeps a variable from being assigned or changed through this expression.
    pub(super) fn as_value(&self, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Element(..) => {
                self.sequence(Vec::new(), value)
            }
            _ => value,
        }
    }

    pub(super) fn with_checked<T>(&mut self, is_checked: bool, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.checked.replace(is_checked);
        let result = bind(self);
        self.checked = outer;
        result
    }

    pub(super) fn this_value(&mut self) -> Res<Expr> {
        match self.this {
            Some(this) => self.use_local(this),
            None => self.fail("there is no `this` here"),
        }
    }

    pub(super) fn type_object(&mut self, ty: Ty) -> Res<Expr> {
        self.call_library("System.Type", "Of", &[ty], Vec::new())
    }

    fn conditional<'s>(
        &mut self,
        condition: &ast::Expr,
        then: &'s ast::Expr,
        otherwise: &'s ast::Expr,
    ) -> Res<Operand<'s>> {
        let choice = Choice {
            setup: Vec::new(),
            conditions: vec![self.condition(condition)],
            values: vec![self.operand(then)?, self.operand(otherwise)?],
        };
        self.choice(choice)
    }

    /// `target?.` and then `rest`.
    pub(super) fn conditional_access(
        &mut self,
        target: &ast::Expr,
        rest: &mut dyn FnMut(&mut Self) -> Res<Expr>,
    ) -> Res<Expr> {
        let target = self.typed_value(target)?;
        if self.sym.is_value_type(target.ty) && !self.sym.can_be_null(target.ty) {
            return self.fail(format!("`?.` needs a value that can be null, not `{}`", self.show(target.ty)));
        }
        self.if_not_null(target, |this, receiver| {
            this.receivers.push(receiver);
            let result = rest(this);
            this.receivers.pop();
            let result = result?;
            if result.ty == Ty::VOID { Ok(result) } else { this.wrap_nullable(result) }
        })
    }

    fn as_expression(&mut self, operand: &ast::Expr, ty: &ast::Type) -> Res<Expr> {
        let (value, ty) = (self.value(operand)?, self.resolve(ty)?);
        if !self.sym.can_be_null(ty) {
            return self.fail(format!("`as` needs a type that can be null, not `{}`", self.show(ty)));
        }
        let mut setup = Vec::new();
        let value = self.spill(value, &mut setup);
        let test = self.is_instance(value.duplicate(), self.sym.without_nullable(ty));
        Ok(self.sequence(setup, self.choose(test, self.reference_cast(value, ty), self.default_of(ty))))
    }

    fn range(&mut self, start: Option<&ast::Expr>, end: Option<&ast::Expr>) -> Res<Expr> {
        let index = self.library_type("System.Index", &[])?;
        let mut bound = |syntax: Option<&ast::Expr>, from_end| match syntax {
            Some(syntax) => self.value_as(syntax, index),
            None => self.construct_from(index, vec![self.int(0), self.truth(from_end)]),
        };
        let bounds = vec![bound(start, false)?, bound(end, true)?];
        self.construct_from(self.library_type("System.Range", &[])?, bounds)
    }
}
