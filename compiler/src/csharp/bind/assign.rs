//! What can be assigned to, and the operators that assign.

use super::Binder;
use super::access::Access;
use super::arithmetic::is_shift;
use super::names::Meaning;
use super::operand::Operand;
use crate::csharp::problem::{Res, fail, with_stack};
use crate::csharp::symbols::{Member, MemberKind, Role, Ty, names};
use crate::csharp::tree::{Expr, ExprKind, Stmt};
use crate::syntax::ast::{self, AccessorKind, BinaryOp, ExprKind as Syntax, Modifiers, UnaryOp};

pub(super) enum Place {
    Variable(Expr),
    Property(Access),
}

impl Place {
    fn duplicate(&self) -> Place {
        match self {
            Place::Variable(variable) => Place::Variable(variable.duplicate()),
            Place::Property(access) => Place::Property(access.duplicate()),
        }
    }
}

impl Binder<'_, '_> {
    pub(super) fn is_discard(&self, syntax: &ast::Expr) -> bool {
        matches!(&syntax.kind, Syntax::Name(name) if &*name.ident.name == "_")
            && self.variables.get("_").is_none()
    }

    /// What `ref` or `out` can stand before.
    pub(super) fn variable(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        match self.place(syntax)? {
            Place::Variable(variable) => Ok(variable),
            Place::Property(_) => fail(syntax.span, "a property or an indexer cannot be passed by reference"),
        }
    }

    pub(super) fn place(&mut self, mut syntax: &ast::Expr) -> Res<Place> {
        while let Syntax::Parenthesized(inner) = &syntax.kind {
            syntax = inner;
        }
        let meaning = self.meaning(syntax, false)?;
        self.at(syntax.span, |this| this.place_of(meaning, false))
    }

    /// In an object initialiser, `init` accessors may be used.
    pub(super) fn place_of(&mut self, meaning: Meaning, is_initializing: bool) -> Res<Place> {
        let variable = match meaning {
            Meaning::Property(access) => {
                let setter =
                    self.accessor(access.property, true).map(|setter| self.sym.member(setter.id).kind);
                let is_init =
                    matches!(setter, Some(MemberKind::Method(Role::Accessor(AccessorKind::Init), _)));
                if is_init && !is_initializing && !self.is_constructing() {
                    let name = self.sym.display_member(access.property);
                    return self
                        .fail(format!("`{name}` can only be assigned while its object is initialised"));
                }
                let needs_field = setter.is_none() || self.is_event(access.property);
                let field = self
                    .backing_field(access.property)
                    .filter(|&field| needs_field && self.may_initialize(field));
                match (field, &access.receiver) {
                    (Some(field), _) => self.field(access.receiver, field)?,
                    (None, Some(receiver)) if self.sym.is_value_type(receiver.ty) => {
                        self.check_writable(receiver)?;
                        return Ok(Place::Property(access));
                    }
                    (None, _) => return Ok(Place::Property(access)),
                }
            }
            other => self.value_of(other)?,
        };
        let is_anonymous =
            matches!(variable.kind, ExprKind::Field(_, field) if self.sym.is_anonymous(field.owner));
        if !(is_initializing && is_anonymous) {
            self.check_writable(&variable)?;
        }
        Ok(Place::Variable(variable))
    }

    fn is_constructing(&self) -> bool {
        self.member.map(|id| self.sym.member(id)).is_some_and(|def| {
            def.is_field()
                || [names::CONSTRUCTOR, names::STATIC_CONSTRUCTOR].contains(&&*def.name)
                || matches!(def.kind, MemberKind::Method(Role::Accessor(AccessorKind::Init), _))
        })
    }

    fn may_initialize(&self, field: Member) -> bool {
        let def = self.sym.member(field.id);
        !def.modifiers.has(Modifiers::READONLY)
            || self.is_constructing() && self.member.is_some_and(|id| self.sym.member(id).owner == def.owner)
    }

    pub(super) fn check_writable(&self, variable: &Expr) -> Res<()> {
        match &variable.kind {
            ExprKind::Local(local) if self.body.locals[*local].is_readonly => {
                self.fail(format!("`{}` is read-only", self.body.locals[*local].name))
            }
            ExprKind::Field(_, field) if !self.may_initialize(*field) => {
                self.fail(format!("`{}` is read-only", self.sym.display_member(*field)))
            }
            ExprKind::Field(Some(outer), _) if !self.sym.is_reference_type(outer.ty) => {
                with_stack(|| self.check_writable(outer))
            }
            ExprKind::Element(text, _) if text.ty == Ty::STRING => self.fail("a string cannot be changed"),
            ExprKind::Local(_) | ExprKind::Field(..) | ExprKind::Element(..) => Ok(()),
            ExprKind::Call(_)
                if self.sym.scalar(variable.ty).is_none() && self.sym.is_value_type(variable.ty) =>
            {
                Err(self
                    .error("this would change only a copy of the struct")
                    .with_help("change a variable, and store it back"))
            }
            _ => self.fail("only a variable, a property or an indexer can be assigned"),
        }
    }

    pub(super) fn place_type(&self, place: &Place) -> Res<Ty> {
        match place {
            Place::Variable(variable) => Ok(variable.ty),
            Place::Property(access) => self.sym.type_of(access.property),
        }
    }

    fn load(&mut self, place: Place) -> Res<Expr> {
        match place {
            Place::Variable(variable) => Ok(variable),
            Place::Property(access) => self.read(access),
        }
    }

    /// The result is the value that was assigned.
    pub(super) fn assign(&mut self, place: Place, value: Expr) -> Res<Expr> {
        match place {
            Place::Variable(variable) => Ok(self.store(variable, value)),
            Place::Property(access) => {
                let mut setup = Vec::new();
                let value = self.spill(value, &mut setup);
                let call = self.call_accessor(access, true, Some(self.after(setup, value.duplicate())))?;
                Ok(self.sequence(vec![Stmt::Expr(call)], value))
            }
        }
    }

    /// Evaluates now what a place depends on, so that it can be duplicated.
    pub(super) fn stabilize(&mut self, place: Place, setup: &mut Vec<Stmt>) -> Place {
        match place {
            Place::Variable(variable) => Place::Variable(self.stable_variable(variable, setup)),
            Place::Property(access) => Place::Property(Access {
                receiver: access.receiver.map(|receiver| self.stable_receiver(receiver, setup)),
                args: access.args.into_iter().map(|arg| self.spill(arg, setup)).collect(),
                ..access
            }),
        }
    }

    fn stable_receiver(&mut self, receiver: Expr, setup: &mut Vec<Stmt>) -> Expr {
        match self.sym.is_reference_type(receiver.ty) {
            true => self.spill(receiver, setup),
            false => self.stable_variable(receiver, setup),
        }
    }

    pub(super) fn stable_variable(&mut self, mut variable: Expr, setup: &mut Vec<Stmt>) -> Expr {
        variable.kind = match variable.take_kind() {
            ExprKind::Field(Some(receiver), field) => {
                ExprKind::Field(Some(Box::new(with_stack(|| self.stable_receiver(*receiver, setup)))), field)
            }
            ExprKind::Element(array, index) => {
                ExprKind::Element(Box::new(self.spill(*array, setup)), Box::new(self.spill(*index, setup)))
            }
            stable @ (ExprKind::Local(_) | ExprKind::Field(None, _)) => stable,
            other => return self.spill(self.node(other, variable.ty), setup),
        };
        variable
    }

    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: &ast::Expr,
        value: &ast::Expr,
    ) -> Res<Expr> {
        match (op, &target.kind) {
            (_, Syntax::IfNotNull(receiver, rest)) => {
                self.conditional_access(receiver, &mut |this| this.assignment(op, rest, value))
            }
            (Some(op), _) => self.compound_assignment(op, target, value),
            (None, Syntax::Tuple(_) | Syntax::Declaration(..)) => {
                let value = self.operand(value);
                self.deconstruction(target, value)
            }
            (None, _) if self.is_discard(target) => self.value(value),
            (None, _) => {
                let (place, value) = (self.place(target), self.operand(value));
                let place = place?;
                let value = self.convert(value?, self.place_type(&place)?)?;
                self.assign(place, value)
            }
        }
    }

    fn compound_assignment(&mut self, op: BinaryOp, target: &ast::Expr, value: &ast::Expr) -> Res<Expr> {
        let place = match self.meaning(target, false)? {
            Meaning::Property(access) if self.is_event(access.property) && op != BinaryOp::Coalesce => {
                let handler = self.value_as(value, self.sym.type_of(access.property)?)?;
                return self.call_accessor(access, op == BinaryOp::Subtract, Some(handler));
            }
            other => self.at(target.span, |this| this.place_of(other, false))?,
        };
        let (ty, mut setup) = (self.place_type(&place)?, Vec::new());
        let place = self.stabilize(place, &mut setup);
        let (old, operand) = (self.load(place.duplicate())?, self.operand(value)?);
        let result = if op == BinaryOp::Coalesce {
            let inner = self.sym.without_nullable(ty);
            let result_type = if self.converts(&operand, inner) { inner } else { ty };
            let (old, new) = (self.spill(old, &mut setup), self.convert(operand, ty)?);
            let assigned = self.assign(place, new)?;
            let result = self.choose(self.not_null(old.duplicate()), old, assigned);
            if result_type == ty { result } else { self.as_value(self.unwrap_nullable(result)) }
        } else {
            // `b += 1` narrows the sum back to a byte.
            let may_narrow = self.sym.scalar(self.sym.without_nullable(ty)).is_some()
                && (is_shift(op) || self.converts(&operand, ty));
            let new = self.operate_on(op, Operand::from(old), operand)?;
            let new = if may_narrow { self.cast_value(new, ty)? } else { self.convert_value(new, ty)? };
            self.assign(place, new)?
        };
        Ok(self.after(setup, result))
    }

    pub(super) fn increment(&mut self, op: UnaryOp, target: &ast::Expr) -> Res<Expr> {
        let (place, mut setup) = (self.place(target)?, Vec::new());
        let place = self.stabilize(place, &mut setup);
        let old = self.load(place.duplicate())?;
        let old = self.spill(old, &mut setup);
        let new = self.stepped(op, old.duplicate())?;
        let assigned = self.assign(place, new)?;
        if let UnaryOp::PreIncrement | UnaryOp::PreDecrement = op {
            return Ok(self.after(setup, assigned));
        }
        setup.push(Stmt::Expr(assigned));
        Ok(self.after(setup, old))
    }

    /// One more or one less than `value`, in its type.
    fn stepped(&mut self, op: UnaryOp, value: Expr) -> Res<Expr> {
        let (ty, symbol) = (value.ty, names::unary_symbol(op));
        let new = match self.user_operator(symbol, [value])? {
            Ok(call) => call,
            Err([value]) if self.sym.nullable_value(ty).is_some() => {
                self.lifted([value], |this, [value]| this.stepped(op, value))?
            }
            Err([value])
                if ty.is_numeric() || self.sym.is_enum(ty) || self.value_converts(&value, Ty::DOUBLE) =>
            {
                let step = if symbol == "++" { BinaryOp::Add } else { BinaryOp::Subtract };
                self.operate(step, value, self.int(1))?
            }
            Err(_) => {
                return self.fail(format!("`{symbol}` cannot be applied to `{}`", self.show(ty)));
            }
        };
        self.cast_value(new, ty)
    }
}
