//! The predefined operators on numbers, enums and `bool`, and their folding on constants.

use mvm_vm::{BinOp, Scalar};

use super::Binder;
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Ty, names};
use crate::csharp::tree::{Comparison, Expr, ExprKind};
use crate::syntax::ast::{BinaryOp, UnaryOp};

/// The types that have arithmetic, in the order in which operands are tried against them.
const ARITHMETIC: [Ty; 6] = [Ty::INT, Ty::UINT, Ty::LONG, Ty::ULONG, Ty::FLOAT, Ty::DOUBLE];

pub(super) fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
}

pub(super) fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};
    is_equality(op) || matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

pub(super) fn is_shift(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned)
}

impl Binder<'_, '_> {
    pub(super) fn predefined_unary(&mut self, op: UnaryOp, operand: Expr) -> Res<Expr> {
        let (ty, symbol) = (operand.ty, names::unary_symbol(op));
        if let (UnaryOp::Complement, Some(scalar), true) = (op, self.sym.scalar(ty), self.sym.is_enum(ty)) {
            return self.on_enum(BinaryOp::Xor, operand, self.all_ones(scalar, ty), true);
        }
        let types: &[Ty] = match op {
            UnaryOp::Not => &[Ty::BOOL],
            UnaryOp::Complement => &ARITHMETIC[..4],
            UnaryOp::Minus if ty == Ty::ULONG => &[],
            UnaryOp::Minus => &[Ty::INT, Ty::LONG, Ty::FLOAT, Ty::DOUBLE],
            _ => &ARITHMETIC,
        };
        let Some((ty, scalar)) = self.promoted(types, &[&operand]) else {
            return self.fail(format!("`{symbol}` cannot be applied to `{}`", self.show(ty)));
        };
        let operand = self.convert_value(operand, ty)?;
        match op {
            UnaryOp::Not => Ok(self.not(operand)),
            UnaryOp::Complement => self.arithmetic(BinaryOp::Xor, operand, self.all_ones(scalar, ty)),
            // Zero minus zero would lose the sign.
            UnaryOp::Minus if scalar.is_float() => {
                self.arithmetic(BinaryOp::Multiply, operand, self.constant(Constant::Real(-1.0), ty))
            }
            UnaryOp::Minus => self.arithmetic(BinaryOp::Subtract, self.default_of(ty), operand),
            _ => Ok(self.as_value(operand)),
        }
    }

    fn all_ones(&self, scalar: Scalar, ty: Ty) -> Expr {
        self.constant(Constant::of_word(scalar, scalar.wrap(u64::MAX)), ty)
    }

    /// The first of `types` to which all the operands convert.
    fn promoted(&self, types: &[Ty], operands: &[&Expr]) -> Option<(Ty, Scalar)> {
        let ty = types
            .iter()
            .copied()
            .find(|&ty| operands.iter().all(|operand| self.value_converts(operand, ty)))?;
        let scalar = ty.primitive()?;
        // `ulong` and a signed integer have no type in common.
        (!scalar.is_float() || !operands.iter().all(|operand| operand.ty.is_integral()))
            .then_some((ty, scalar))
    }

    pub(super) fn operate_on_enum(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let ty = if self.sym.is_enum(left.ty) { left.ty } else { right.ty };
        let underlying = self.sym.enum_underlying(ty).unwrap_or(Ty::INT);
        let both_convert = self.value_converts(&left, ty) && self.value_converts(&right, ty);
        let is_offset = |base: &Expr, offset: &Expr| base.ty == ty && self.value_converts(offset, underlying);
        let gives_enum = match op {
            BinaryOp::Add if is_offset(&left, &right) || is_offset(&right, &left) => true,
            BinaryOp::Subtract if is_offset(&left, &right) => true,
            BinaryOp::Subtract if both_convert => false,
            // The standard lacks this one, but Microsoft's compilers have it.
            BinaryOp::Subtract if is_offset(&right, &left) => true,
            _ if both_convert && (is_comparison(op) || is_bitwise(op)) => is_bitwise(op),
            _ => return self.no_operator(op, &left, &right),
        };
        self.on_enum(op, left, right, gives_enum)
    }

    /// Computes on the numbers under an enum, and gives the result that enum or its underlying type.
    fn on_enum(&mut self, op: BinaryOp, left: Expr, right: Expr, gives_enum: bool) -> Res<Expr> {
        let ty = if self.sym.is_enum(left.ty) { left.ty } else { right.ty };
        let underlying = self.sym.enum_underlying(ty).unwrap_or(Ty::INT);
        let (left, right) = (self.cast_value(left, underlying)?, self.cast_value(right, underlying)?);
        let result = self.predefined(op, left, right)?;
        match is_comparison(op) {
            true => Ok(result),
            false => self.standard_cast(result, if gives_enum { ty } else { underlying }),
        }
    }

    fn no_operator(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Res<Expr> {
        let (symbol, left, right) = (names::binary_symbol(op), self.show(left.ty), self.show(right.ty));
        let problem = self.error(format!("`{symbol}` cannot be applied to `{left}` and `{right}`"));
        Err(self.sym.excused(self.scope, problem, false))
    }

    pub(super) fn predefined(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let numbers = if is_shift(op) || is_bitwise(op) { &ARITHMETIC[..4] } else { &ARITHMETIC[..] };
        let promoted = match is_shift(op) {
            true => self.promoted(numbers, &[&left]).filter(|_| self.value_converts(&right, Ty::INT)),
            false => self.promoted(numbers, &[&left, &right]),
        };
        let takes_bool = is_equality(op) || is_bitwise(op);
        let Some((ty, scalar)) =
            promoted.or_else(|| self.promoted(&[Ty::BOOL], &[&left, &right]).filter(|_| takes_bool))
        else {
            return self.no_operator(op, &left, &right);
        };
        let left = self.convert_value(left, ty)?;
        let right = self.convert_value(right, if is_shift(op) { Ty::INT } else { ty })?;
        if op == BinaryOp::ShiftRightUnsigned {
            return self.with_checked(false, |this| {
                let unsigned =
                    this.standard_cast(left, if scalar.bits() == 32 { Ty::UINT } else { Ty::ULONG })?;
                let shifted = this.arithmetic(BinaryOp::ShiftRight, unsigned, right)?;
                this.standard_cast(shifted, ty)
            });
        }
        if !is_comparison(op) {
            return self.arithmetic(op, left, right);
        }
        Ok(match constant_words(&left, &right) {
            Some((a, b)) => self.truth(Comparison::new(op, Some(scalar)).holds(a, b)),
            None => self.node(ExprKind::Compare(op, Box::new(left), Box::new(right)), Ty::BOOL),
        })
    }

    /// On operands of one of the types that have arithmetic, or `bool`. Constants are folded.
    pub(super) fn arithmetic(&self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let (ty, constants) = (left.ty, constant_words(&left, &right));
        let is_checked = ty.is_integral() && self.checked.unwrap_or(constants.is_some());
        let op = match op {
            BinaryOp::Add if is_checked => BinOp::AddChecked,
            BinaryOp::Subtract if is_checked => BinOp::SubChecked,
            BinaryOp::Multiply if is_checked => BinOp::MulChecked,
            BinaryOp::Add => BinOp::Add,
            BinaryOp::Subtract => BinOp::Sub,
            BinaryOp::Multiply => BinOp::Mul,
            BinaryOp::Divide => BinOp::Div,
            BinaryOp::Remainder => BinOp::Rem,
            BinaryOp::ShiftLeft => BinOp::Shl,
            BinaryOp::ShiftRight => BinOp::Shr,
            BinaryOp::And => BinOp::And,
            BinaryOp::Or => BinOp::Or,
            _ => BinOp::Xor,
        };
        let (Some((a, b)), Some(scalar)) = (constants, ty.primitive()) else {
            return Ok(self.node(ExprKind::Arithmetic(op, Box::new(left), Box::new(right)), ty));
        };
        match op.apply(scalar, a, b) {
            Ok(word) => Ok(self.constant(Constant::of_word(scalar, word), ty)),
            Err(_) if b == 0 => self.fail("division by zero"),
            Err(_) => self.overflowing_constant(ty),
        }
    }
}

fn constant_words(left: &Expr, right: &Expr) -> Option<(u64, u64)> {
    Some((left.constant()?.word()?, right.constant()?.word()?))
}
