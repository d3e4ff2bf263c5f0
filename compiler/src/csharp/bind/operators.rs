//! Unary and binary operators: the user's, the predefined ones, and their lifted forms.

use mvm_vm::{BinOp, Scalar};

use super::Binder;
use super::call::Arg;
use super::operand::{Form, Operand};
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, Ty, names};
use crate::csharp::tree::{Comparison, Expr, ExprKind};
use crate::syntax::ast::{self, BinaryOp, Literal, UnaryOp};

/// The types that have arithmetic, in the order in which operands are tried against them.
const ARITHMETIC: [Ty; 6] = [
    Ty::INT,
    Ty::UINT,
    Ty::LONG,
    Ty::ULONG,
    Ty::FLOAT,
    Ty::DOUBLE,
];

fn is_equality(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};
    is_equality(op) || matches!(op, Less | LessOrEqual | Greater | GreaterOrEqual)
}

fn is_bitwise(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
}

pub(super) fn is_shift(op: BinaryOp) -> bool {
    matches!(
        op,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight | BinaryOp::ShiftRightUnsigned
    )
}

impl Binder<'_, '_> {
    pub(super) fn unary(&mut self, op: UnaryOp, syntax: &ast::Expr) -> Res<Expr> {
        use ast::ExprKind::Literal as Lit;
        match (op, &syntax.kind) {
            (
                UnaryOp::PreIncrement
                | UnaryOp::PreDecrement
                | UnaryOp::PostIncrement
                | UnaryOp::PostDecrement,
                _,
            ) => self.increment(op, syntax),
            (UnaryOp::FromEnd, _) => {
                let args = vec![self.value_as(syntax, Ty::INT)?, self.truth(true)];
                self.construct_from(self.library_type("System.Index", &[])?, args)
            }
            // The least numbers have no positive counterpart.
            (
                UnaryOp::Minus,
                Lit(Literal::Integer {
                    value: 0x8000_0000,
                    unsigned: false,
                    long: false,
                }),
            ) => Ok(self.int(i32::MIN.into())),
            (
                UnaryOp::Minus,
                Lit(Literal::Integer {
                    value: 0x8000_0000_0000_0000,
                    unsigned: false,
                    ..
                }),
            ) => Ok(self.constant(Constant::Integer(i64::MIN.into()), Ty::LONG)),
            _ => {
                let operand = self.value(syntax)?;
                self.operate_unary(op, operand)
            }
        }
    }

    fn operate_unary(&mut self, op: UnaryOp, operand: Expr) -> Res<Expr> {
        let (ty, symbol) = (operand.ty, names::unary_symbol(op));
        let operand = match self.user_operator(symbol, [operand])? {
            Ok(call) => return Ok(call),
            Err([operand]) => operand,
        };
        if self.sym.nullable_value(ty).is_some() {
            return self.lifted([operand], |this, [value]| this.operate_unary(op, value));
        }
        if let (UnaryOp::Complement, Some(scalar), true) =
            (op, self.sym.scalar(ty), self.sym.is_enum(ty))
        {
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
            return self.fail(format!(
                "`{symbol}` cannot be applied to `{}`",
                self.show(ty)
            ));
        };
        let operand = self.convert_value(operand, ty)?;
        match op {
            UnaryOp::Not => Ok(self.not(operand)),
            UnaryOp::Complement => {
                self.arithmetic(BinaryOp::Xor, operand, self.all_ones(scalar, ty))
            }
            // Zero minus zero would lose the sign.
            UnaryOp::Minus if scalar.is_float() => self.arithmetic(
                BinaryOp::Multiply,
                operand,
                self.constant(Constant::Real(-1.0), ty),
            ),
            UnaryOp::Minus => self.arithmetic(BinaryOp::Subtract, self.default_of(ty), operand),
            _ => Ok(self.as_value(operand)),
        }
    }

    fn all_ones(&self, scalar: Scalar, ty: Ty) -> Expr {
        self.constant(Constant::of_word(scalar, scalar.wrap(u64::MAX)), ty)
    }

    /// The first of `types` to which all the operands convert.
    fn promoted(&self, types: &[Ty], operands: &[&Expr]) -> Option<(Ty, Scalar)> {
        let ty = types.iter().copied().find(|&ty| {
            operands
                .iter()
                .all(|operand| self.value_converts(operand, ty))
        })?;
        let scalar = ty.primitive()?;
        // `ulong` and a signed integer have no type in common.
        (!scalar.is_float() || !operands.iter().all(|operand| operand.ty.is_integral()))
            .then_some((ty, scalar))
    }

    fn declared_operators(&self, symbol: &str, types: impl Iterator<Item = Ty>) -> Vec<Member> {
        let mut methods = Vec::new();
        for ty in types
            .map(|ty| self.sym.without_nullable(ty))
            .filter(|ty| ty.primitive().is_none())
        {
            for method in self.sym.lookup(ty, &names::operator(symbol)) {
                if !methods.contains(&method) {
                    methods.push(method);
                }
            }
        }
        methods
    }

    /// The call of a declared operator, or the operands back if none fits.
    pub(super) fn user_operator<const N: usize>(
        &mut self,
        symbol: &str,
        operands: [Expr; N],
    ) -> Res<Result<Expr, [Expr; N]>> {
        let methods = self.declared_operators(symbol, operands.iter().map(|operand| operand.ty));
        if methods.is_empty() {
            return Ok(Err(operands));
        }
        let stand_in = |operand: &Expr| match operand.constant() {
            Some(_) => operand.duplicate(),
            None => self.node(ExprKind::Default, operand.ty),
        };
        let args = operands
            .each_ref()
            .map(|operand| Arg::from(stand_in(operand)));
        let applicable = self.applicable(&methods, &[], &args, false);
        if applicable.is_empty() {
            return Ok(Err(operands));
        }
        let chosen = self.best(applicable, &args)?;
        if self.sym.is_interface(chosen.member.owner) {
            return self.unsupported("static members of a type parameter");
        }
        let args = self.pass(operands.map(Arg::from).into(), &chosen)?;
        self.call(chosen.member, None, args).map(Ok)
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr,
        right: &ast::Expr,
    ) -> Res<Expr> {
        if let BinaryOp::AndAlso | BinaryOp::OrElse = op {
            let [left, right] = [left, right].map(|syntax| {
                let value = self.value(syntax);
                self.recover(value, Ty::BOOL)
            });
            return self.short_circuit(op == BinaryOp::AndAlso, left, right);
        }
        let (left, right) = (self.operand(left), self.operand(right));
        self.operate_on(op, left?, right?)
    }

    /// An operand with no type takes that of the other.
    pub(super) fn operate_on(&mut self, op: BinaryOp, left: Operand, right: Operand) -> Res<Expr> {
        if op == BinaryOp::Coalesce {
            let left = self.natural(left)?;
            return self.coalesce(left, right);
        }
        let (left_type, right_type) = (self.natural_type(&left), self.natural_type(&right));
        let mut typed = |operand: Operand, own: Option<Ty>, other: Option<Ty>| match (
            &operand.form,
            own,
            other,
        ) {
            (Form::Value(_), ..) | (_, Some(_), _) | (.., None) => self.natural(operand),
            (.., Some(ty)) => self.convert(operand, ty),
        };
        let (left, right) = (
            typed(left, left_type, right_type)?,
            typed(right, right_type, left_type)?,
        );
        self.operate(op, left, right)
    }

    fn short_circuit(&mut self, is_and: bool, left: Expr, right: Expr) -> Res<Expr> {
        let (op, decides) = if is_and {
            (BinaryOp::And, names::FALSE)
        } else {
            (BinaryOp::Or, names::TRUE)
        };
        if !self.has_truth_operators(left.ty) {
            let (left, right) = (
                self.convert_value(left, Ty::BOOL)?,
                self.convert_value(right, Ty::BOOL)?,
            );
            return Ok(self.logical(is_and, left, right));
        }
        let mut setup = Vec::new();
        let left = self.spill(left, &mut setup);
        let is_decided = self.test_truth(decides, left.duplicate())?;
        let combined = self.operate(op, left.duplicate(), right)?;
        let left = self.convert_value(left, combined.ty)?;
        Ok(self.after(setup, self.choose(is_decided, left, combined)))
    }

    fn coalesce(&mut self, left: Expr, right: Operand) -> Res<Expr> {
        let sym = self.sym;
        if sym.is_value_type(left.ty) && !sym.can_be_null(left.ty) {
            return self.fail(format!(
                "`??` needs a value that can be null, not `{}`",
                self.show(left.ty)
            ));
        }
        let mut own_types = [sym.without_nullable(left.ty), left.ty]
            .into_iter()
            .filter(|&ty| ty != Ty::NULL);
        let ty = own_types
            .find(|&ty| self.converts(&right, ty))
            .or(self.natural_type(&right))
            .unwrap_or(left.ty);
        let mut setup = Vec::new();
        let left = self.spill(left, &mut setup);
        let present = self.convert_value(self.unwrap_nullable(left.duplicate()), ty)?;
        let absent = self.convert(right, ty)?;
        Ok(self.after(setup, self.choose(self.not_null(left), present, absent)))
    }

    pub(super) fn operate(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let (sym, types) = (self.sym, [left.ty, right.ty]);
        if types.iter().all(|ty| ty.primitive().is_some()) {
            return self.predefined(op, left, right);
        }
        if is_equality(op) {
            let is_null_test = types.contains(&Ty::NULL)
                && types
                    .iter()
                    .all(|&ty| sym.is_from_library(ty) || !sym.is_reference_type(ty));
            if let (Some(a), Some(b), false) = (
                left.constant(),
                right.constant(),
                types.iter().any(|&ty| sym.is_value_type(ty)),
            ) {
                return Ok(self.truth((a == b) == (op == BinaryOp::Equal)));
            } else if is_null_test {
                return Ok(self.null_test(op, left, right));
            } else if sym.tuple_pairs(left.ty, right.ty).is_some() {
                let equal = self.tuples_equal(left, right)?;
                return Ok(self.negate_if(op, equal));
            }
        }
        let [left, right] = match self.user_operator(names::binary_symbol(op), [left, right])? {
            Ok(call) => return Ok(call),
            Err(operands) => operands,
        };
        if op == BinaryOp::Add && types.contains(&Ty::STRING) && !types.contains(&Ty::VOID) {
            self.concatenate(left, right)
        } else if types.iter().any(|&ty| sym.nullable_value(ty).is_some()) {
            self.operate_lifted(op, left, right)
        } else if types.iter().any(|&ty| sym.is_enum(ty)) {
            self.operate_on_enum(op, left, right)
        } else if matches!(op, BinaryOp::Add | BinaryOp::Subtract)
            && types.iter().any(|&ty| sym.is_delegate(ty))
        {
            let ty = if sym.is_delegate(left.ty) {
                left.ty
            } else {
                right.ty
            };
            let name = if op == BinaryOp::Add {
                "Combine"
            } else {
                "Remove"
            };
            self.call_library("Mvm.Delegates", name, &[ty], vec![left, right])
        } else if is_equality(op) && types.contains(&Ty::NULL) {
            Ok(self.null_test(op, left, right))
        } else if is_equality(op)
            && types.iter().all(|&ty| sym.is_reference_type(ty))
            && sym.may_be_instance(left.ty, right.ty)
        {
            Ok(self.node(
                ExprKind::Compare(op, Box::new(left), Box::new(right)),
                Ty::BOOL,
            ))
        } else {
            self.predefined(op, left, right)
        }
    }

    fn negate_if(&self, op: BinaryOp, equal: Expr) -> Expr {
        if op == BinaryOp::NotEqual {
            self.not(equal)
        } else {
            equal
        }
    }

    fn null_test(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        self.negate_if(
            op,
            self.is_null(if left.ty == Ty::NULL { right } else { left }),
        )
    }

    /// Null if an operand is, else what `compute` makes of the values.
    pub(super) fn lifted<const N: usize>(
        &mut self,
        operands: [Expr; N],
        compute: impl FnOnce(&mut Self, [Expr; N]) -> Res<Expr>,
    ) -> Res<Expr> {
        let mut setup = Vec::new();
        let operands = operands.map(|operand| self.spill(operand, &mut setup));
        let result = compute(
            self,
            operands
                .each_ref()
                .map(|operand| self.unwrap_nullable(operand.duplicate())),
        )?;
        let result = self.wrap_nullable(result)?;
        let (present, null) = (
            self.all(operands.map(|operand| self.not_null(operand)).into()),
            self.default_of(result.ty),
        );
        Ok(self.after(setup, self.choose(present, result, null)))
    }

    fn operate_lifted(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let nullable = if left.ty == Ty::NULL {
            right.ty
        } else {
            left.ty
        };
        let [left, right] = [left, right].map(|operand| {
            if operand.ty == Ty::NULL {
                self.default_of(nullable)
            } else {
                operand
            }
        });
        let is_logic = matches!(op, BinaryOp::And | BinaryOp::Or)
            && self.sym.without_nullable(left.ty) == Ty::BOOL;
        if !is_comparison(op) && !is_logic {
            return self.lifted([left, right], |this, [left, right]| {
                this.operate(op, left, right)
            });
        }
        let mut setup = Vec::new();
        let [left, right] = [left, right].map(|operand| self.spill(operand, &mut setup));
        let [a, b] = [&left, &right].map(|operand| self.unwrap_nullable(operand.duplicate()));
        if is_logic {
            // The left value is the result if it decides, or if it is null and the right one does not.
            let decides = |operand: &Expr, value: Expr| {
                let value = if op == BinaryOp::And {
                    self.not(value)
                } else {
                    value
                };
                self.logical(true, self.not_null(operand.duplicate()), value)
            };
            let stays_null = self.logical(
                true,
                self.is_null(left.duplicate()),
                self.not(decides(&right, b)),
            );
            let keeps_left = self.logical(false, decides(&left, a), stays_null);
            return Ok(self.after(
                setup,
                self.choose(
                    keeps_left,
                    self.wrap_nullable(left)?,
                    self.wrap_nullable(right)?,
                ),
            ));
        }
        let present = self.all(vec![
            self.not_null(left.duplicate()),
            self.not_null(right.duplicate()),
        ]);
        let absent = match is_equality(op) {
            true => self.negate_if(op, self.all(vec![self.is_null(left), self.is_null(right)])),
            false => self.truth(false),
        };
        let compared = self.operate(op, a, b)?;
        let compared = self.convert_value(compared, Ty::BOOL)?;
        Ok(self.after(setup, self.choose(present, compared, absent)))
    }

    fn operate_on_enum(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let ty = if self.sym.is_enum(left.ty) {
            left.ty
        } else {
            right.ty
        };
        let underlying = self.sym.enum_underlying(ty).unwrap_or(Ty::INT);
        let both_convert = self.value_converts(&left, ty) && self.value_converts(&right, ty);
        let is_offset =
            |base: &Expr, offset: &Expr| base.ty == ty && self.value_converts(offset, underlying);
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
        let ty = if self.sym.is_enum(left.ty) {
            left.ty
        } else {
            right.ty
        };
        let underlying = self.sym.enum_underlying(ty).unwrap_or(Ty::INT);
        let (left, right) = (
            self.cast_value(left, underlying)?,
            self.cast_value(right, underlying)?,
        );
        let result = self.predefined(op, left, right)?;
        match is_comparison(op) {
            true => Ok(result),
            false => self.standard_cast(result, if gives_enum { ty } else { underlying }),
        }
    }

    fn no_operator(&self, op: BinaryOp, left: &Expr, right: &Expr) -> Res<Expr> {
        let (symbol, left, right) = (
            names::binary_symbol(op),
            self.show(left.ty),
            self.show(right.ty),
        );
        let problem = self.error(format!(
            "`{symbol}` cannot be applied to `{left}` and `{right}`"
        ));
        Err(self.sym.excused(self.scope, problem, false))
    }

    fn predefined(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let numbers = if is_shift(op) || is_bitwise(op) {
            &ARITHMETIC[..4]
        } else {
            &ARITHMETIC[..]
        };
        let promoted = match is_shift(op) {
            true => self
                .promoted(numbers, &[&left])
                .filter(|_| self.value_converts(&right, Ty::INT)),
            false => self.promoted(numbers, &[&left, &right]),
        };
        let takes_bool = is_equality(op) || is_bitwise(op);
        let Some((ty, scalar)) = promoted.or_else(|| {
            self.promoted(&[Ty::BOOL], &[&left, &right])
                .filter(|_| takes_bool)
        }) else {
            return self.no_operator(op, &left, &right);
        };
        let left = self.convert_value(left, ty)?;
        let right = self.convert_value(right, if is_shift(op) { Ty::INT } else { ty })?;
        if op == BinaryOp::ShiftRightUnsigned {
            return self.with_checked(false, |this| {
                let unsigned = this.standard_cast(
                    left,
                    if scalar.bits() == 32 {
                        Ty::UINT
                    } else {
                        Ty::ULONG
                    },
                )?;
                let shifted = this.arithmetic(BinaryOp::ShiftRight, unsigned, right)?;
                this.standard_cast(shifted, ty)
            });
        }
        if !is_comparison(op) {
            return self.arithmetic(op, left, right);
        }
        Ok(match constant_words(&left, &right) {
            Some((a, b)) => self.truth(Comparison::new(op, Some(scalar)).holds(a, b)),
            None => self.node(
                ExprKind::Compare(op, Box::new(left), Box::new(right)),
                Ty::BOOL,
            ),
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
            return Ok(self.node(
                ExprKind::Arithmetic(op, Box::new(left), Box::new(right)),
                ty,
            ));
        };
        match op.apply(scalar, a, b) {
            Ok(word) => Ok(self.constant(Constant::of_word(scalar, word), ty)),
            Err(_) if b == 0 => self.fail("division by zero"),
            Err(_) => Err(self
                .error(format!("this constant does not fit in `{}`", self.show(ty)))
                .with_help("`unchecked(...)` allows it")),
        }
    }
}

fn constant_words(left: &Expr, right: &Expr) -> Option<(u64, u64)> {
    Some((left.constant()?.word()?, right.constant()?.word()?))
}
