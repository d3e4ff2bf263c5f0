//! Small pieces of typed tree, from which the sugar of C# is put together.

use super::Binder;
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::{Expr, ExprKind, LabelId, Stmt};
use crate::syntax::ast::Name;

impl Binder<'_, '_> {
    pub(super) fn node(&self, kind: ExprKind, ty: Ty) -> Expr {
        Expr { kind, ty, span: self.span }
    }

    pub(super) fn constant(&self, value: Constant, ty: Ty) -> Expr {
        self.node(ExprKind::Const(value), ty)
    }

    pub(super) fn truth(&self, value: bool) -> Expr {
        self.constant(Constant::Bool(value), Ty::BOOL)
    }

    pub(super) fn int(&self, value: i128) -> Expr {
        self.constant(Constant::Integer(value), Ty::INT)
    }

    pub(super) fn string(&self, text: &str) -> Expr {
        self.constant(Constant::String(text.encode_utf16().collect()), Ty::STRING)
    }

    pub(super) fn default_of(&self, ty: Ty) -> Expr {
        match self.sym.scalar(ty) {
            Some(scalar) => self.constant(Constant::of_word(scalar, 0), ty),
            None if self.sym.is_reference_type(ty) => self.constant(Constant::Null, ty),
            None => self.node(ExprKind::Default, ty),
        }
    }

    pub(super) fn not(&self, operand: Expr) -> Expr {
        match operand.constant() {
            Some(&Constant::Bool(value)) => self.truth(!value),
            _ => self.node(ExprKind::Not(Box::new(operand)), Ty::BOOL),
        }
    }

    /// `a && b` if `is_and`, else `a || b`.
    pub(super) fn logical(&self, is_and: bool, mut left: Expr, right: Expr) -> Expr {
        match (&mut left.kind, right.constant()) {
            (ExprKind::Const(Constant::Bool(a)), Some(&Constant::Bool(b))) => {
                self.truth(if is_and { *a && b } else { *a || b })
            }
            (ExprKind::Logical(same, operands), _) if *same == is_and => {
                operands.push(right);
                left
            }
            _ => self.node(ExprKind::Logical(is_and, vec![left, right]), Ty::BOOL),
        }
    }

    pub(super) fn all(&self, conditions: Vec<Expr>) -> Expr {
        let all = conditions.into_iter().reduce(|left, right| self.logical(true, left, right));
        all.unwrap_or_else(|| self.truth(true))
    }

    pub(super) fn choose(&self, condition: Expr, then: Expr, otherwise: Expr) -> Expr {
        let ty = then.ty;
        self.node(ExprKind::Choose(vec![(condition, then)], Box::new(otherwise)), ty)
    }

    pub(super) fn is_null(&self, operand: Expr) -> Expr {
        self.node(ExprKind::IsNull(Box::new(operand)), Ty::BOOL)
    }

    pub(super) fn not_null(&self, operand: Expr) -> Expr {
        self.not(self.is_null(operand))
    }

    pub(super) fn is_instance(&self, operand: Expr, ty: Ty) -> Expr {
        self.node(ExprKind::IsInstance(Box::new(operand), ty), Ty::BOOL)
    }

    pub(super) fn reference_cast(&self, operand: Expr, ty: Ty) -> Expr {
        self.node(ExprKind::Cast(Box::new(operand)), ty)
    }

    pub(super) fn after(&self, setup: Vec<Stmt>, value: Expr) -> Expr {
        if setup.is_empty() { value } else { self.sequence(setup, value) }
    }

    /// Unlike the result of `after`, this is never a variable.
    pub(super) fn sequence(&self, setup: Vec<Stmt>, value: Expr) -> Expr {
        let ty = value.ty;
        self.node(ExprKind::Sequence(setup, Box::new(value)), ty)
    }

    /// Evaluates `value` now, and gives an expression for its result that can be duplicated.
    pub(super) fn spill(&mut self, value: Expr, setup: &mut Vec<Stmt>) -> Expr {
        if matches!(value.kind, ExprKind::Const(_)) {
            return value;
        }
        let local = self.new_local(Name::default(), value.ty);
        setup.push(Stmt::Let(local, value));
        self.local(local)
    }

    pub(super) fn store(&mut self, variable: Expr, value: Expr) -> Expr {
        self.mark_mutated(&variable);
        let ty = variable.ty;
        self.node(ExprKind::Assign(Box::new(variable), Box::new(value)), ty)
    }

    pub(super) fn field(&self, receiver: Option<Expr>, field: Member) -> Res<Expr> {
        Ok(self.node(ExprKind::Field(receiver.map(Box::new), field), self.sym.type_of(field)?))
    }

    /// The instance field at this position in the receiver's own type.
    pub(super) fn field_at(&self, receiver: Expr, position: usize) -> Expr {
        let (field, ty) = self.sym.instance_fields(receiver.ty)[position];
        self.node(ExprKind::Field(Some(Box::new(receiver)), field), ty)
    }

    /// The value inside a `T?` that is known to have one. Any other value stays as it is.
    pub(super) fn unwrap_nullable(&self, operand: Expr) -> Expr {
        match self.sym.nullable_value(operand.ty) {
            Some(_) => self.field_at(operand, 1),
            None => operand,
        }
    }

    pub(super) fn wrap_nullable(&self, value: Expr) -> Res<Expr> {
        let ty = self.sym.nullable_of(value.ty, self.span)?;
        if ty == value.ty {
            return Ok(value);
        }
        Ok(self.node(ExprKind::Compose(vec![self.truth(true), value]), ty))
    }

    pub(super) fn element(&self, array: Expr, index: Expr, ty: Ty) -> Expr {
        self.node(ExprKind::Element(Box::new(array), Box::new(index)), ty)
    }

    pub(super) fn length(&self, array: Expr) -> Expr {
        self.node(ExprKind::Length(Box::new(array)), Ty::INT)
    }

    pub(super) fn goto_if(&self, condition: Expr, label: LabelId) -> Stmt {
        Stmt::If(vec![(condition, vec![Stmt::Goto(label)])], Vec::new())
    }

    pub(super) fn library_type(&self, full_name: &str, args: &[Ty]) -> Res<Ty> {
        self.sym.library_type(full_name, args, self.span)
    }
}
