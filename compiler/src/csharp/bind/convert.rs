//! Implicit conversions and casts of expressions.

use super::Binder;
use super::call::Receiver;
use super::operand::{Form, Operand};
use crate::csharp::Constant;
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::{Ty, UserConversion, names};
use crate::csharp::tree::{Expr, ExprKind};

impl Binder<'_, '_> {
    /// Whether the operand converts implicitly.
    pub(super) fn converts(&mut self, operand: &Operand, to: Ty) -> bool {
        self.at(operand.span, |this| match &operand.form {
            Form::Value(value) => this.value_converts(value, to),
            Form::Default | Form::Throw(_) | Form::New(_) | Form::OutVariable(_) => true,
            Form::ArrayInitializer(_) => this.sym.array_shape(to).is_some(),
            Form::Lambda(lambda) => this.lambda_converts(lambda, to),
            Form::Group(group) => this.group_converts(group, to),
            Form::Tuple(elements, _) => match this.sym.tuple_elements(this.sym.without_nullable(to)) {
                Some(types) => {
                    types.len() == elements.len()
                        && elements.iter().zip(types.iter()).all(|(element, &ty)| this.converts(element, ty))
                }
                None => this.natural_type(operand).is_some_and(|ty| this.sym.converts_implicitly(ty, to)),
            },
            Form::Collection(elements) => this.collection_converts(elements, to),
            Form::Choice(choice) => choice.values.iter().all(|value| this.converts(value, to)),
            Form::Scoped(names, inner) => this.within(names, |this| this.converts(inner, to)),
        })
    }

    pub(super) fn value_converts(&self, value: &Expr, to: Ty) -> bool {
        self.is_standard_conversion(value, to) || self.user_conversion(value, to, false).is_some()
    }

    pub(super) fn is_standard_conversion(&self, value: &Expr, to: Ty) -> bool {
        self.sym.is_standard_implicit(value.ty, to) || self.constant_fits(value, to)
    }

    fn user_conversion(&self, value: &Expr, to: Ty, is_cast: bool) -> Option<UserConversion> {
        self.sym.user_conversion(value.ty, to, is_cast, |ty| self.constant_fits(value, ty))
    }

    /// Whether a constant converts although its type does not: `byte b = 1`, or zero to an enum.
    fn constant_fits(&self, value: &Expr, to: Ty) -> bool {
        match &value.kind {
            ExprKind::Const(Constant::Integer(number)) if value.ty.is_integral() && value.ty != Ty::CHAR => {
                let to = self.sym.without_nullable(to);
                let may_narrow =
                    (value.ty == Ty::INT && to != Ty::CHAR) || (value.ty, to) == (Ty::LONG, Ty::ULONG);
                match to.primitive().filter(|_| to.is_integral()) {
                    Some(scalar) => may_narrow && (scalar.range().0..=scalar.range().1).contains(number),
                    None => *number == 0 && self.sym.is_enum(to),
                }
            }
            // A `switch` expression converts if each of its arms does.
            ExprKind::Sequence(_, last) if let ExprKind::Choose(arms, otherwise) = &last.kind => {
                let fits =
                    |value: &Expr| self.constant_fits(value, to) || matches!(value.kind, ExprKind::Throw(_));
                arms.iter().all(|(_, value)| fits(value)) && fits(otherwise)
            }
            _ => false,
        }
    }

    /// Converts implicitly.
    pub(super) fn convert(&mut self, operand: Operand, to: Ty) -> Res<Expr> {
        self.at(operand.span, |this| {
            let is_delegate = this.sym.is_delegate(to);
            let tuple_types = this.sym.tuple_elements(this.sym.without_nullable(to));
            match operand.form {
                Form::Value(value) => this.convert_value(value, to),
                Form::Default => Ok(this.default_of(to)),
                Form::Throw(exception) => Ok(this.node(ExprKind::Throw(Box::new(exception)), to)),
                Form::Lambda(lambda) if is_delegate => this.convert_lambda(&lambda, to),
                Form::Group(group) if is_delegate => this.convert_group(*group, to),
                Form::New(syntax) => {
                    let created = this.create(this.sym.without_nullable(to), syntax)?;
                    this.convert_value(created, to)
                }
                Form::ArrayInitializer(items) if this.sym.array_shape(to).is_some() => {
                    this.array_from(to, items)
                }
                Form::Tuple(elements, _)
                    if tuple_types.as_ref().is_some_and(|types| types.len() == elements.len()) =>
                {
                    let tuple = this.convert_tuple(elements, this.sym.without_nullable(to))?;
                    this.convert_value(tuple, to)
                }
                Form::Collection(elements) => this.convert_collection(elements, to),
                Form::Choice(choice) => this.convert_choice(*choice, to),
                Form::Scoped(names, inner) => this.within(&names, |this| this.convert(*inner, to)),
                Form::OutVariable(local) => {
                    this.body.locals[local].ty = to;
                    Ok(this.local(local))
                }
                Form::Lambda(_) | Form::Group(_) if this.is_delegate_base(to) => {
                    this.convert_natural(operand, to)
                }
                Form::Tuple(..) if this.natural_type(&operand).is_some() => this.convert_natural(operand, to),
                _ if this.sym.is_library(to, "System.Linq.Expressions", "Expression") => {
                    this.unsupported("expression trees")
                }
                _ => this.fail(format!("cannot convert {} to `{}`", this.describe(&operand), this.show(to))),
            }
        })
    }

    fn is_delegate_base(&self, ty: Ty) -> bool {
        ty == Ty::OBJECT || self.sym.is_library(ty, "System", "Delegate")
    }

    fn convert_natural(&mut self, operand: Operand, to: Ty) -> Res<Expr> {
        let value = self.natural(operand)?;
        self.convert_value(value, to)
    }

    pub(super) fn convert_value(&mut self, value: Expr, to: Ty) -> Res<Expr> {
        if self.is_standard_conversion(&value, to) {
            return self.standard_cast(value, to);
        }
        if let Some(conversion) = self.user_conversion(&value, to, false) {
            return self.apply_conversion(value, conversion, to);
        }
        let problem = self.no_conversion(&value, to);
        Err(match self.sym.is_standard_explicit(value.ty, to) {
            true => problem.with_help(format!("a cast would do it: `({})`", self.show(to))),
            false => problem,
        })
    }

    fn no_conversion(&self, value: &Expr, to: Ty) -> Problem {
        let (mut from_name, mut to_name) = (self.show(value.ty), self.show(to));
        if from_name == to_name {
            (from_name, to_name) = (self.sym.full_name(value.ty), self.sym.full_name(to));
        }
        let mismatch = Problem::error(value.span, format!("cannot convert `{from_name}` to `{to_name}`"));
        self.sym.missing_base(value.ty).unwrap_or_else(|| self.sym.excused(self.scope, mismatch, false))
    }

    /// `(to)operand`.
    pub(super) fn cast(&mut self, operand: Operand, to: Ty) -> Res<Expr> {
        match operand.form {
            Form::Value(value) => self.cast_value(value, to),
            Form::Tuple(..) if !self.converts(&operand, to) => {
                let tuple = self.natural(operand)?;
                self.cast_value(tuple, to)
            }
            _ => self.convert(operand, to),
        }
    }

    pub(super) fn cast_value(&mut self, value: Expr, to: Ty) -> Res<Expr> {
        if self.is_standard_conversion(&value, to) || self.sym.is_standard_explicit(value.ty, to) {
            return self.standard_cast(value, to);
        }
        match self.user_conversion(&value, to, true) {
            Some(conversion) => self.apply_conversion(value, conversion, to),
            None => Err(self.no_conversion(&value, to)),
        }
    }

    fn apply_conversion(&mut self, value: Expr, conversion: UserConversion, to: Ty) -> Res<Expr> {
        let apply = |this: &mut Self, value| {
            let argument = this.standard_cast(value, conversion.from)?;
            let result = this.call_operator(conversion.method, vec![argument])?;
            this.standard_cast(result, to)
        };
        let is_lifted = self.sym.nullable_value(value.ty).is_some() && !self.sym.can_be_null(conversion.from);
        if is_lifted && self.sym.can_be_null(to) {
            self.if_not_null(value, apply)
        } else {
            apply(self, value)
        }
    }

    /// What `compute` makes of a value that is not null, else the default of that result's type.
    pub(super) fn if_not_null(
        &mut self,
        value: Expr,
        compute: impl FnOnce(&mut Self, Expr) -> Res<Expr>,
    ) -> Res<Expr> {
        let mut setup = Vec::new();
        let value = self.spill(value, &mut setup);
        let result = compute(self, self.unwrap_nullable(value.duplicate()))?;
        let otherwise = self.default_of(result.ty);
        Ok(self.sequence(setup, self.choose(self.not_null(value), result, otherwise)))
    }

    /// Performs a conversion that is known to exist and to be no operator of the user's.
    pub(super) fn standard_cast(&mut self, mut value: Expr, to: Ty) -> Res<Expr> {
        let (sym, from) = (self.sym, value.ty);
        if sym.same(from, to) {
            value.ty = to;
            return Ok(value);
        }
        if from == Ty::NULL || (value.constant() == Some(&Constant::Null) && sym.is_reference_type(to)) {
            return Ok(self.default_of(to));
        }
        if let (Some(source), Some(target)) = (sym.scalar(from), sym.scalar(to)) {
            let Some(word) = value.constant().and_then(Constant::word) else {
                return Ok(self.node(ExprKind::Convert(Box::new(value), self.checked == Some(true)), to));
            };
            return match source.convert(target, self.checked != Some(false), word) {
                Ok(word) => Ok(self.constant(Constant::of_word(target, word), to)),
                Err(_) => self.overflowing_constant(to),
            };
        }
        if !sym.is_value_type(from) || !sym.is_value_type(to) {
            return Ok(self.reference_cast(value, to));
        }
        match (sym.nullable_value(from), sym.nullable_value(to)) {
            (Some(_), Some(_)) => self.if_not_null(value, |this, inner| this.standard_cast(inner, to)),
            (None, Some(inner)) => {
                let value = self.standard_cast(value, inner)?;
                self.wrap_nullable(value)
            }
            (Some(_), None) => {
                let value = self.read_named(value, "Value")?;
                self.standard_cast(value, to)
            }
            (None, None) if from == Ty::DECIMAL || to == Ty::DECIMAL => self.decimal_cast(value, to),
            (None, None) => self.cast_tuple(value, to),
        }
    }

    /// The conversions of `decimal` are operators of the library.
    fn decimal_cast(&mut self, value: Expr, to: Ty) -> Res<Expr> {
        let sym = self.sym;
        let [source, target] = [value.ty, to].map(|ty| sym.enum_underlying(ty).unwrap_or(ty));
        let mut operators = [names::IMPLICIT, names::EXPLICIT]
            .into_iter()
            .flat_map(|name| sym.declared_named(Ty::DECIMAL, name));
        let method = operators.find(|&method| {
            sym.signature(method)
                .is_ok_and(|signature| (signature.params[0].ty, signature.returns) == (source, target))
        });
        let method = method.ok_or_else(|| self.no_conversion(&value, to))?;
        let argument = self.standard_cast(value, source)?;
        let result = self.call(method, None, vec![argument])?;
        self.standard_cast(result, to)
    }

    /// A condition: a `bool`, or a value with `operator true`.
    pub(super) fn convert_to_condition(&mut self, operand: Operand) -> Res<Expr> {
        match operand.form {
            Form::Value(value)
                if !self.value_converts(&value, Ty::BOOL) && self.has_truth_operators(value.ty) =>
            {
                self.test_truth(names::TRUE, value)
            }
            _ => self.convert(operand, Ty::BOOL),
        }
    }

    pub(super) fn has_truth_operators(&self, ty: Ty) -> bool {
        ty != Ty::BOOL && !self.sym.lookup(ty, names::TRUE).is_empty()
    }

    /// Calls `operator true` or `operator false`.
    pub(super) fn test_truth(&mut self, operator: &str, value: Expr) -> Res<Expr> {
        let methods = self.sym.lookup(value.ty, operator);
        let holds = self.call_among(&methods, &[], Receiver::Type, vec![value.into()])?;
        self.convert_value(holds, Ty::BOOL)
    }
}
