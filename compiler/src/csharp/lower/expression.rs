//! Computes the values of expressions.

use mvm_vm::{Op, Reg, Scalar};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::Constant;
use crate::csharp::link::Class;
use crate::csharp::problem::with_stack;
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Comparison, Expr, ExprKind};
use crate::syntax::ast::BinaryOp;

impl<'a> Lowering<'a, '_> {
    /// No later code changes the registers, and the caller must not.
    pub(super) fn value(&mut self, expr: &'a Expr) -> Value {
        let ty = self.concrete(expr.ty);
        if self.current.is_none() {
            return self.registers_for(ty);
        }
        self.at(expr, |this| this.compute(expr, ty))
    }

    pub(super) fn at<T>(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, expr.span);
        if self.is_users {
            self.linker.site = expr.span;
        }
        let result = with_stack(|| lower(self));
        self.span = outer;
        result
    }

    fn compute(&mut self, expr: &'a Expr, ty: Ty) -> Value {
        self.notes.passes_this |= self.is_this(expr);
        match &expr.kind {
            ExprKind::Const(constant) => self.constant(constant).into(),
            ExprKind::Default => self.default_of(ty),
            ExprKind::Element(text, index) if text.ty == Ty::STRING => {
                let (string, index) = (self.value(text).reg(), self.value(index).reg());
                self.define(|dst| Op::CharAt { dst, string, index }).into()
            }
            ExprKind::Local(local) if let Some(value) = self.unchanging(*local) => value,
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Element(..) => {
                let place = self.place(expr);
                self.load(place)
            }
            ExprKind::Length(array) => {
                let array = self.value(array).reg();
                self.define(|dst| Op::Length { dst, array }).into()
            }
            ExprKind::Ref(variable) => {
                let place = self.place(variable);
                self.reference_to(place, ty).into()
            }
            ExprKind::Assign(variable, value) => {
                let (place, value) = (self.place(variable), self.value(value));
                self.assign(place, value, ty);
                value
            }
            ExprKind::Call(call) => self.call(call, ty),
            ExprKind::New(constructor, args) => {
                let args = self.arguments(*constructor, args);
                self.construct(self.concrete_member(*constructor), args)
            }
            ExprKind::NewOfParameter => {
                match self.sym.parameterless_constructor(ty).filter(|_| self.sym.scalar(ty).is_none()) {
                    Some(constructor) => self.construct(constructor, Vec::new()),
                    None => self.default_of(ty),
                }
            }
            ExprKind::Compose(fields) => self.compose(fields, ty),
            ExprKind::Copy(original) => {
                let (original, words) = (self.value(original).reg(), self.linker.layout(ty).words);
                let class = self.linker.type_id(ty);
                let fields = self.load(Place::in_object(original, class, 0, words));
                self.new_object(Class::Declared(ty), fields).into()
            }
            ExprKind::NewArray(length) => {
                let length = self.value(length).reg();
                self.new_array(ty, length).into()
            }
            ExprKind::ArrayOf(items) => self.array_of(items, ty).into(),
            ExprKind::Lambda(function) => self.closure(*function, ty).into(),
            ExprKind::MethodDelegate(call) => self.method_delegate(call, ty).into(),
            ExprKind::Arithmetic(op, left, right) => {
                let (a, b) = (self.value(left).reg(), self.value(right).reg());
                let ty = ty.primitive().filter(|scalar| scalar.bits() >= 32).unwrap_or(Scalar::I32);
                self.define(|dst| Op::Binary { op: *op, ty, dst, a, b }).into()
            }
            ExprKind::Compare(op, left, right) if let Some(same) = self.identity_test(left, right) => {
                Value::from(if *op == BinaryOp::Equal { same } else { self.is_zero(same) })
            }
            ExprKind::Compare(op, left, right) => {
                let comparison = Comparison::new(*op, left.ty.primitive());
                let (a, b) = comparison.order(self.value(left).reg(), self.value(right).reg());
                let holds = self.define(|dst| Op::Compare { cmp: comparison.cmp, dst, a, b });
                Value::from(if comparison.is_negated { self.is_zero(holds) } else { holds })
            }
            ExprKind::Not(operand) => {
                let operand = self.value(operand).reg();
                self.is_zero(operand).into()
            }
            ExprKind::IsNull(operand) => match self.presence(operand) {
                Some(presence) => self.is_zero(presence).into(),
                None => self.number(0).into(),
            },
            ExprKind::Logical(..) | ExprKind::IsInstance(..) => {
                self.truth(|this, then, otherwise| this.branch(expr, then, otherwise)).into()
            }
            ExprKind::Choose(arms, otherwise) => {
                let result = self.registers_for(ty);
                self.alternatives(arms, otherwise, |this, arm| {
                    let value = this.value(arm);
                    this.copy(result, value);
                });
                result
            }
            ExprKind::Convert(operand, is_checked) => self.convert(operand, ty, *is_checked),
            ExprKind::Cast(operand) => {
                let value = self.value(operand);
                self.cast(value, self.concrete(operand.ty), ty)
            }
            ExprKind::Sequence(setup, last) => {
                self.statements(setup);
                self.value(last)
            }
            ExprKind::Throw(exception) => {
                let exception = self.value(exception).reg();
                self.emit(Op::CheckNull { object: exception });
                self.emit(Op::Throw { exception });
                self.registers_for(ty)
            }
            ExprKind::Trap(problem) => {
                self.span = problem.0.span().unwrap_or(self.span);
                self.trap(problem.0.message());
                self.registers_for(ty)
            }
        }
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Reg {
        match constant {
            Constant::String(text) => {
                let string = self.linker.string(text.clone());
                self.define(|dst| Op::Literal { dst, string })
            }
            number => self.number(number.word().unwrap_or(0)),
        }
    }

    pub(super) fn default_of(&mut self, ty: Ty) -> Value {
        let words = self.linker.words(ty);
        self.zeros(words)
    }

    fn convert(&mut self, operand: &'a Expr, ty: Ty, checked: bool) -> Value {
        let value = self.value(operand);
        match (self.sym.scalar(self.concrete(operand.ty)), self.sym.scalar(ty)) {
            (Some(from), Some(to)) if !from.fits_in(to) => {
                self.define(|dst| Op::Convert { from, to, checked, dst, src: value.reg() }).into()
            }
            _ => value,
        }
    }

    fn compose(&mut self, fields: &'a [Expr], ty: Ty) -> Value {
        let parts: Vec<Value> = fields.iter().map(|field| self.value(field)).collect();
        let whole = self.concatenated(&parts);
        if self.sym.is_value_type(ty) { whole } else { self.new_object(Class::Declared(ty), whole).into() }
    }

    /// An object or a box whose first fields are given.
    pub(super) fn new_object(&mut self, class: Class, fields: Value) -> Reg {
        let ty = self.linker.instantiate(class);
        let object = self.define(|dst| Op::New { dst, ty });
        self.initialize(Place::in_object(object, ty, 0, fields.words), fields);
        object
    }

    pub(super) fn new_array(&mut self, ty: Ty, length: Reg) -> Reg {
        let ty = self.linker.instantiate(Class::Declared(ty));
        self.define(|dst| Op::NewArray { dst, ty, length })
    }

    fn array_of(&mut self, items: &'a [Expr], ty: Ty) -> Reg {
        let length = self.number(items.len() as u64);
        let (array, class) = (self.new_array(ty, length), self.linker.type_id(ty));
        for (index, item) in (0..).zip(items) {
            let (value, index) = (self.value(item), self.number(index));
            self.initialize(Place::in_array(array, index, class, value.words), value);
        }
        array
    }
}
