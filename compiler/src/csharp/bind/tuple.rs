//! Tuples, and the deconstruction of values into several variables.

use super::Binder;
use super::assign::Place;
use super::call::Arg;
use super::create::implied_name;
use super::operand::{Form, Operand};
use super::variables::Binding;
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Expr, ExprKind, Stmt};
use crate::syntax::ast::{self, BinaryOp, Designation, ExprKind as Syntax, Ident, Passing};

/// The left side of a deconstruction.
enum Target<'s> {
    Discard,
    /// With no type for `var`.
    New(&'s Ident, Option<Ty>),
    Existing(Place),
    Tuple(Vec<Target<'s>>),
}

impl<'s> Target<'s> {
    fn of_designation(designation: &'s Designation, ty: Option<Ty>) -> Self {
        match designation {
            Designation::Name(ident) if &*ident.name == "_" => Target::Discard,
            Designation::Name(ident) => Target::New(ident, ty),
            Designation::Tuple(parts) => {
                Target::Tuple(parts.iter().map(|part| Target::of_designation(part, ty)).collect())
            }
        }
    }
}

/// All values are computed before the first is stored.
#[derive(Default)]
struct Steps {
    evaluate: Vec<Stmt>,
    store: Vec<Stmt>,
}

impl Binder<'_, '_> {
    pub(super) fn tuple<'s>(&mut self, elements: &'s [ast::Argument]) -> Res<Form<'s>> {
        let name_of = |element: &ast::Argument| match &element.name {
            Some(ident) => Some(ident.name.clone()),
            None => implied_name(&element.value).filter(|name| !name.starts_with("Item")),
        };
        let operands = elements.iter().map(|element| self.operand(&element.value)).collect::<Res<_>>()?;
        Ok(Form::Tuple(operands, elements.iter().map(name_of).collect()))
    }

    pub(super) fn convert_tuple(&mut self, elements: Vec<Operand>, ty: Ty) -> Res<Expr> {
        let types = self.sym.args(ty);
        let values = elements
            .into_iter()
            .zip(types.iter())
            .map(|(element, &ty)| self.convert(element, ty))
            .collect::<Res<_>>()?;
        Ok(self.node(ExprKind::Compose(values), ty))
    }

    pub(super) fn cast_tuple(&mut self, tuple: Expr, ty: Ty) -> Res<Expr> {
        let (types, mut setup) = (self.sym.args(ty), Vec::new());
        let parts = self.parts_of(tuple, types.len(), &mut setup)?;
        let values = parts
            .into_iter()
            .zip(types.iter())
            .map(|(part, &ty)| self.cast_value(part, ty))
            .collect::<Res<_>>()?;
        Ok(self.after(setup, self.node(ExprKind::Compose(values), ty)))
    }

    pub(super) fn tuples_equal(&mut self, left: Expr, right: Expr) -> Res<Expr> {
        let (count, mut setup) = (self.sym.args(left.ty).len(), Vec::new());
        let (left, right) =
            (self.parts_of(left, count, &mut setup)?, self.parts_of(right, count, &mut setup)?);
        let tests = left
            .into_iter()
            .zip(right)
            .map(|(a, b)| {
                let equal = self.operate(BinaryOp::Equal, a, b)?;
                self.convert_to_condition(equal.into())
            })
            .collect::<Res<_>>()?;
        Ok(self.after(setup, self.all(tests)))
    }

    /// The elements of a tuple, or what `Deconstruct` gives. They can be duplicated.
    pub(super) fn parts_of(&mut self, value: Expr, count: usize, setup: &mut Vec<Stmt>) -> Res<Vec<Expr>> {
        match self.sym.tuple_elements(value.ty) {
            Some(types) if types.len() == count => {
                let tuple = self.spill(value, setup);
                Ok((0..count).map(|position| self.field_at(tuple.duplicate(), position)).collect())
            }
            Some(types) => self.fail(format!("this tuple has {} elements, not {count}", types.len())),
            None if value.ty == Ty::OBJECT => self.unsupported("positional patterns on `object`"),
            None => {
                let locals: Vec<_> = (0..count).map(|_| self.hidden_local(Ty::NULL)).collect();
                let args = locals.iter().map(|&local| Arg {
                    passing: Passing::Out,
                    ..self.pending(Form::OutVariable(local)).into()
                });
                setup.push(Stmt::Expr(self.call_with(value, "Deconstruct", args.collect())?));
                Ok(locals.into_iter().map(|local| self.local(local)).collect())
            }
        }
    }

    /// `(a, b) = value`. The variables are declared even if the value has a problem.
    pub(super) fn deconstruction(&mut self, target: &ast::Expr, value: Res<Operand>) -> Res<Expr> {
        let mut steps = Steps::default();
        let target = self.target(target, &mut steps.evaluate)?;
        self.deconstruct(target, value, steps)
    }

    /// The pattern `var (a, b)`.
    pub(super) fn designate(&mut self, designation: &Designation, value: Expr) -> Res<Expr> {
        self.deconstruct(Target::of_designation(designation, None), Ok(value.into()), Steps::default())
    }

    fn deconstruct(&mut self, target: Target, value: Res<Operand>, mut steps: Steps) -> Res<Expr> {
        let value = value.inspect_err(|problem| self.declare_failed(&target, problem))?;
        let result = self.distribute(target, value, &mut steps)?;
        steps.evaluate.append(&mut steps.store);
        Ok(self.sequence(steps.evaluate, result))
    }

    fn declare_failed(&mut self, target: &Target, problem: &Problem) {
        match target {
            Target::New(ident, _) => self.bind_name(ident, Binding::Failed(problem.clone())),
            Target::Tuple(parts) => parts.iter().for_each(|part| self.declare_failed(part, problem)),
            Target::Discard | Target::Existing(_) => {}
        }
    }

    fn target<'s>(&mut self, syntax: &'s ast::Expr, setup: &mut Vec<Stmt>) -> Res<Target<'s>> {
        Ok(match &syntax.kind {
            Syntax::Tuple(parts) => {
                Target::Tuple(parts.iter().map(|part| self.target(&part.value, setup)).collect::<Res<_>>()?)
            }
            Syntax::Declaration(ty, designation) => {
                Target::of_designation(designation, self.resolve_unless_var(ty)?)
            }
            _ if self.is_discard(syntax) => Target::Discard,
            _ => {
                let place = self.place(syntax)?;
                Target::Existing(self.stabilize(place, setup))
            }
        })
    }

    /// Gives the value that the target receives.
    fn distribute(&mut self, target: Target, value: Operand, steps: &mut Steps) -> Res<Expr> {
        let ty = match target {
            Target::Tuple(targets) => return self.distribute_parts(targets, value, steps),
            Target::Existing(ref place) => Some(self.place_type(place)?),
            Target::New(_, ty) => ty,
            Target::Discard => None,
        };
        let value = match ty {
            Some(ty) => self.convert(value, ty)?,
            None => self.natural(value)?,
        };
        let value = self.spill(value, &mut steps.evaluate);
        match target {
            Target::New(ident, _) => {
                steps.store.push(Stmt::Let(self.declare(ident, value.ty), value.duplicate()))
            }
            Target::Existing(place) => steps.store.push(Stmt::Expr(self.assign(place, value.duplicate())?)),
            Target::Discard | Target::Tuple(_) => {}
        }
        Ok(value)
    }

    fn distribute_parts(&mut self, targets: Vec<Target>, value: Operand, steps: &mut Steps) -> Res<Expr> {
        let parts = match value.form {
            Form::Tuple(elements, _) if elements.len() == targets.len() => elements,
            _ => {
                let whole = self.natural(value)?;
                self.parts_of(whole, targets.len(), &mut steps.evaluate)?
                    .into_iter()
                    .map(Operand::from)
                    .collect()
            }
        };
        let values =
            targets.into_iter().zip(parts).map(|(target, part)| self.distribute(target, part, steps));
        let values = values.collect::<Res<Vec<Expr>>>()?;
        let types: Vec<Ty> = values.iter().map(|value| value.ty).collect();
        // Too many values for a tuple can still be stored.
        Ok(match self.sym.tuple_of(&types, Vec::new(), self.span) {
            Ok(ty) => self.node(ExprKind::Compose(values), ty),
            Err(_) => self.default_of(Ty::VOID),
        })
    }
}
