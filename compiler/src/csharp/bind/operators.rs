//! Chooses what a unary or binary operator means for its operands, and lifts it over null.

use super::Binder;
use super::arithmetic::{is_comparison, is_equality};
use super::call::Arg;
use super::operand::{Form, Operand};
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, Ty, names};
use crate::csharp::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, BinaryOp, Literal, UnaryOp};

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
            (UnaryOp::Minus, Lit(Literal::Integer { value: 0x8000_0000, unsigned: false, long: false })) => {
                Ok(self.int(i32::MIN.into()))
            }
            (UnaryOp::Minus, Lit(Literal::Integer { value: 0x8000_0000_0000_0000, unsigned: false, .. })) => {
                Ok(self.constant(Constant::Integer(i64::MIN.into()), Ty::LONG))
            }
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
        self.predefined_unary(op, operand)
    }

    fn declared_operators(&self, symbol: &str, types: impl Iterator<Item = Ty>) -> Vec<Member> {
        let mut methods = Vec::new();
        for ty in types.map(|ty| self.sym.without_nullable(ty)).filter(|ty| ty.primitive().is_none()) {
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
        let args = operands.each_ref().map(|operand| Arg::from(stand_in(operand)));
        let applicable = self.applicable(&methods, &[], &args, false);
        if applicable.is_empty() {
            return Ok(Err(operands));
        }
        let chosen = self.best(applicable, &args)?;
        if self.sym.is_interface(chosen.member.owner) {
            return self.unsupported("static members of a type parameter");
        }
        let args = self.pass(operands.map(Arg::from).into(), &chosen)?;
        self.call_operator(chosen.member, args).map(Ok)
    }

    /// `checked` code calls the operator's `checked` form, if it has one.
    pub(super) fn call_operator(&mut self, operator: Member, args: Vec<Expr>) -> Res<Expr> {
        let (sym, result) = (self.sym, self.sym.type_of(operator)?);
        let is_twin = |&other: &Member| {
            sym.matching(other, operator).is_some() && sym.type_of(other).is_ok_and(|ty| ty == result)
        };
        let twin = (self.checked == Some(true)).then(|| {
            sym.declared_named(operator.owner, &names::checked(&sym.member(operator.id).name))
                .into_iter()
                .find(is_twin)
        });
        self.call(twin.flatten().unwrap_or(operator), None, args)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, left: &ast::Expr, right: &ast::Expr) -> Res<Expr> {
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
        let mut typed =
            |operand: Operand, own: Option<Ty>, other: Option<Ty>| match (&operand.form, own, other) {
                (Form::Value(_), ..) | (_, Some(_), _) | (.., None) => self.natural(operand),
                (.., Some(ty)) => self.convert(operand, ty),
            };
        let (left, right) = (typed(left, left_type, right_type)?, typed(right, right_type, left_type)?);
        self.operate(op, left, right)
    }

    fn short_circuit(&mut self, is_and: bool, left: Expr, right: Expr) -> Res<Expr> {
        let (op, decides) = if is_and { (BinaryOp::And, names::FALSE) } else { (BinaryOp::Or, names::TRUE) };
        if !self.has_truth_operators(left.ty) {
            let (left, right) = (self.convert_value(left, Ty::BOOL)?, self.convert_value(right, Ty::BOOL)?);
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
            return self.fail(format!("`??` needs a value that can be null, not `{}`", self.show(left.ty)));
        }
        let mut own_types = [sym.without_nullable(left.ty), left.ty].into_iter().filter(|&ty| ty != Ty::NULL);
        let ty =
            own_types.find(|&ty| self.converts(&right, ty)).or(self.natural_type(&right)).unwrap_or(left.ty);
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
                && types.iter().all(|&ty| sym.is_from_library(ty) || !sym.is_reference_type(ty));
            if let (Some(a), Some(b), false) =
                (left.constant(), right.constant(), types.iter().any(|&ty| sym.is_value_type(ty)))
            {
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
            let ty = if sym.is_delegate(left.ty) { left.ty } else { right.ty };
            let name = if op == BinaryOp::Add { "Combine" } else { "Remove" };
            self.call_library("Mvm.Delegates", name, &[ty], vec![left, right])
        } else if is_equality(op) && types.contains(&Ty::NULL) {
            Ok(self.null_test(op, left, right))
        } else if is_equality(op)
            && types.iter().all(|&ty| sym.is_reference_type(ty))
            && sym.may_be_instance(left.ty, right.ty)
        {
            Ok(self.node(ExprKind::Compare(op, Box::new(left), Box::new(right)), Ty::BOOL))
        } else {
            self.predefined(op, left, right)
        }
    }

    fn negate_if(&self, op: BinaryOp, equal: Expr) -> Expr {
        if op == BinaryOp::NotEqual { self.not(equal) } else { equal }
    }

    fn null_test(&self, op: BinaryOp, left: Expr, right: Expr) -> Expr {
        self.negate_if(op, self.is_null(if left.ty == Ty::NULL { right } else { left }))
    }

    /// Null if an operand is, else what `compute` makes of the values.
    pub(super) fn lifted<const N: usize>(
        &mut self,
        operands: [Expr; N],
        compute: impl FnOnce(&mut Self, [Expr; N]) -> Res<Expr>,
    ) -> Res<Expr> {
        let mut setup = Vec::new();
        let operands = operands.map(|operand| self.spill(operand, &mut setup));
        let result =
            compute(self, operands.each_ref().map(|operand| self.unwrap_nullable(operand.duplicate())))?;
        let result = self.wrap_nullable(result)?;
        let (present, null) =
            (self.all(operands.map(|operand| self.not_null(operand)).into()), self.default_of(result.ty));
        Ok(self.after(setup, self.choose(present, result, null)))
    }

    fn operate_lifted(&mut self, op: BinaryOp, left: Expr, right: Expr) -> Res<Expr> {
        let nullable = if left.ty == Ty::NULL { right.ty } else { left.ty };
        let [left, right] = [left, right]
            .map(|operand| if operand.ty == Ty::NULL { self.default_of(nullable) } else { operand });
        let is_logic =
            matches!(op, BinaryOp::And | BinaryOp::Or) && self.sym.without_nullable(left.ty) == Ty::BOOL;
        if !is_comparison(op) && !is_logic {
            return self.lifted([left, right], |this, [left, right]| this.operate(op, left, right));
        }
        let mut setup = Vec::new();
        let [left, right] = [left, right].map(|operand| self.spill(operand, &mut setup));
        let [a, b] = [&left, &right].map(|operand| self.unwrap_nullable(operand.duplicate()));
        if is_logic {
            // The left value is the result if it decides, or if it is null and the right one does not.
            let decides = |operand: &Expr, value: Expr| {
                let value = if op == BinaryOp::And { self.not(value) } else { value };
                self.logical(true, self.not_null(operand.duplicate()), value)
            };
            let stays_null = self.logical(true, self.is_null(left.duplicate()), self.not(decides(&right, b)));
            let keeps_left = self.logical(false, decides(&left, a), stays_null);
            return Ok(self.after(
                setup,
                self.choose(keeps_left, self.wrap_nullable(left)?, self.wrap_nullable(right)?),
            ));
        }
        let present = self.all(vec![self.not_null(left.duplicate()), self.not_null(right.duplicate())]);
        let absent = match is_equality(op) {
            true => self.negate_if(op, self.all(vec![self.is_null(left), self.is_null(right)])),
            false => self.truth(false),
        };
        let compared = self.operate(op, a, b)?;
        let compared = self.convert_value(compared, Ty::BOOL)?;
        Ok(self.after(setup, self.choose(present, compared, absent)))
    }
}
