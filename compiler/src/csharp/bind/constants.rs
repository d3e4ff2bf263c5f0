//! Literals, and the values of constants and of enums' members.

use mvm_vm::Span;

use super::{Binder, Semantics};
use crate::csharp::Constant;
use crate::csharp::problem::{Res, fail, with_stack};
use crate::csharp::symbols::{Member, MemberId, MemberKind, Scope, Ty};
use crate::csharp::tree::Expr;
use crate::syntax::ast::{self, Literal};

/// The most digits that a `decimal` has after its point.
const LARGEST_SCALE: i64 = 28;
/// On how many decimal constants and default arguments one of them may depend.
const MOST_BORROWED: usize = 1000;

impl Semantics<'_> {
    pub fn constant(&self, id: MemberId) -> Res<Constant> {
        let def = self.symbols.member(id);
        match self.constants.borrow().get(&id) {
            Some(Some(known)) => return known.clone(),
            Some(None) => {
                return fail(def.span, format!("the value of `{}` depends on itself", def.name));
            }
            None => {}
        }
        self.constants.borrow_mut().insert(id, None);
        let value = with_stack(|| Binder::new(self, def.scope, def.span).evaluate_member(id));
        self.constants.borrow_mut().insert(id, Some(value.clone()));
        value
    }

    /// The value and the type of a constant expression.
    pub fn evaluate(&self, scope: Scope, syntax: &ast::Expr, ty: Option<Ty>) -> Res<(Constant, Ty)> {
        let mut binder = Binder::new(self, scope, syntax.span);
        let value = match ty {
            Some(ty) => binder.value_as(syntax, ty)?,
            None => binder.value(syntax)?,
        };
        let ty = if value.ty == Ty::NULL { Ty::OBJECT } else { value.ty };
        Ok((binder.expect_constant(&value)?, ty))
    }
}

impl<'w> Binder<'_, 'w> {
    pub(super) fn expect_constant(&self, value: &Expr) -> Res<Constant> {
        match (value.constant(), self.body.problems.first()) {
            (Some(constant), _) => Ok(constant.clone()),
            (None, Some(problem)) if self.member.is_none() => Err(problem.clone()),
            (None, _) => fail(value.span, "this value must be a constant"),
        }
    }

    pub(super) fn overflowing_constant(&self, ty: Ty) -> Res<Expr> {
        let problem = self.error(format!("this constant does not fit in `{}`", self.show(ty)));
        Err(problem.with_help("`unchecked(...)` allows it"))
    }

    /// The expression that a field's declaration gives.
    pub(super) fn initializer_syntax(&self, deferred: &'w ast::Deferred) -> Res<&'w ast::Expr> {
        match self.parsed(deferred)? {
            ast::Code::Expr(value) => Ok(value),
            ast::Code::Block(block) => fail(block.span, "expected an expression"),
        }
    }

    fn evaluate_member(&mut self, id: MemberId) -> Res<Constant> {
        let MemberKind::Constant { value, previous } = self.sym.member(id).kind else {
            return self.fail("this member is no constant");
        };
        let ty = self.sym.declared_signature(id)?.returns;
        let ty = self.enum_being_declared().map_or(ty, |(_, underlying)| underlying);
        let value = match (value, previous) {
            (Some(deferred), _) => self.value_as(self.initializer_syntax(deferred)?, ty)?,
            (None, Some(previous)) => match (self.semantics.constant(previous)?, ty.primitive()) {
                (Constant::Integer(last), Some(scalar)) if last < scalar.range().1 => {
                    return Ok(Constant::Integer(last + 1));
                }
                _ => {
                    return self
                        .fail(format!("the value of this member does not fit in `{}`", self.show(ty)));
                }
            },
            (None, None) => self.default_of(ty),
        };
        self.expect_constant(&value)
    }

    /// The enum whose member is being evaluated, and its underlying type.
    fn enum_being_declared(&self) -> Option<(Ty, Ty)> {
        let ty = self.enclosing_type()?;
        Some((ty, self.sym.enum_underlying(ty)?))
    }

    pub(super) fn member_constant(&mut self, member: Member) -> Res<Expr> {
        let (def, ty) = (self.sym.member(member.id), self.sym.type_of(member)?);
        if let (Ty::DECIMAL, MemberKind::Constant { value: Some(deferred), .. }) = (ty, def.kind) {
            // The compiler does no decimal arithmetic, so the value is computed where it is used.
            return self.in_scope(def.scope, self.initializer_syntax(deferred)?, ty);
        }
        // Inside an enum's declaration, its members are plain numbers.
        let ty = self.enum_being_declared().and_then(|_| self.sym.enum_underlying(ty)).unwrap_or(ty);
        Ok(self.constant(self.semantics.constant(member.id)?, ty))
    }

    /// An expression from a declaration elsewhere, which sees none of this body's variables.
    pub(super) fn in_scope(&mut self, scope: Scope, syntax: &ast::Expr, ty: Ty) -> Res<Expr> {
        let count = self.borrowed_expressions.map_or(0, |count| count + 1);
        if count > MOST_BORROWED {
            return fail(syntax.span, "this value depends on itself, or on too many others");
        }
        self.borrowed_expressions = Some(count);
        let outer = (std::mem::replace(&mut self.scope, scope), std::mem::take(&mut self.variables));
        self.variables.open();
        let value = self.value_as(syntax, ty);
        (self.scope, self.variables) = outer;
        self.borrowed_expressions.take_if(|_| count == 0);
        value
    }

    pub(super) fn literal(&mut self, literal: &Literal) -> Res<Expr> {
        let (value, ty) = match *literal {
            Literal::Null => (Constant::Null, Ty::NULL),
            Literal::Bool(value) => (Constant::Bool(value), Ty::BOOL),
            Literal::Char(unit) => (Constant::Integer(unit.into()), Ty::CHAR),
            Literal::String(ref text) => (Constant::String(text.as_slice().into()), Ty::STRING),
            Literal::Float(value) => (Constant::Real(value.into()), Ty::FLOAT),
            Literal::Double(value) => (Constant::Real(value), Ty::DOUBLE),
            Literal::Decimal(ref text) => return self.decimal_literal(text),
            Literal::Integer { value, unsigned, long } => {
                let ty = match () {
                    () if !unsigned && !long && i32::try_from(value).is_ok() => Ty::INT,
                    () if !long && u32::try_from(value).is_ok() => Ty::UINT,
                    () if !unsigned && i64::try_from(value).is_ok() => Ty::LONG,
                    () => Ty::ULONG,
                };
                (Constant::Integer(value.into()), ty)
            }
        };
        Ok(self.constant(value, ty))
    }

    fn decimal_literal(&mut self, text: &str) -> Res<Expr> {
        let (mantissa, scale) = parse_decimal(text, self.span)?;
        let mut args: Vec<Expr> =
            (0..3).map(|part| self.int(((mantissa >> (32 * part)) as i32).into())).collect();
        args.extend([self.truth(false), self.int(scale.into())]);
        self.construct_from(Ty::DECIMAL, args)
    }
}

/// The 96-bit mantissa and the scale. Digits that do not fit are rounded away.
fn parse_decimal(text: &str, span: Span) -> Res<(u128, i64)> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let exponent = i64::from(exponent.parse::<i16>().unwrap_or(i16::MAX));
    let mut scale = fraction.len() as i64 - exponent;
    let mut digits = format!("0{whole}{fraction}{}", "0".repeat((-scale).max(0) as usize));
    scale = scale.max(0);
    let mut rounds_up = false;
    loop {
        let mantissa = digits.parse::<u128>().ok().and_then(|value| value.checked_add(rounds_up.into()));
        match mantissa {
            Some(mantissa) if mantissa >> 96 == 0 && scale <= LARGEST_SCALE => {
                return Ok((mantissa, scale));
            }
            _ if scale == 0 => return fail(span, "this number does not fit in `decimal`"),
            _ if digits.len() == 1 => rounds_up = false,
            _ => rounds_up = digits.pop() >= Some('5'),
        }
        scale -= 1;
    }
}
