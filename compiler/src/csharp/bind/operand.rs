//! Expressions whose type, or whose very meaning, depends on what they are converted to.

use mvm_vm::Span;

use super::Binder;
use super::call::Group;
use super::lambda::Lambda;
use super::variables::Binding;
use crate::csharp::Constant;
use crate::csharp::problem::{Res, fail, with_stack};
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Expr, ExprKind, LocalId, Stmt};
use crate::syntax::ast::{self, Name};

pub(super) struct Operand<'s> {
    pub form: Form<'s>,
    pub span: Span,
}

pub(super) enum Form<'s> {
    Value(Expr),
    Default,
    Throw(Expr),
    Lambda(Lambda<'s>),
    Group(Box<Group>),
    New(&'s ast::New),
    ArrayInitializer(&'s [ast::Expr]),
    Tuple(Vec<Operand<'s>>, Vec<Option<Name>>),
    /// Each element, and whether it is spread.
    Collection(Vec<(Operand<'s>, bool)>),
    Choice(Box<Choice<'s>>),
    /// It uses variables of a scope that has ended.
    Scoped(Vec<(Name, Binding)>, Box<Operand<'s>>),
    /// `out var x` or `out _`, which takes the parameter's type.
    OutVariable(LocalId),
}

/// A `?:` or a `switch` expression.
pub(super) struct Choice<'s> {
    pub setup: Vec<Stmt>,
    pub conditions: Vec<Expr>,
    /// One more than there are conditions, unless it is an error that none of those holds.
    pub values: Vec<Operand<'s>>,
}

/// The last value may be the next `?:` of a long chain.
impl Drop for Choice<'_> {
    fn drop(&mut self) {
        with_stack(|| self.values.clear());
    }
}

impl From<Expr> for Operand<'_> {
    fn from(value: Expr) -> Self {
        Operand { span: value.span, form: Form::Value(value) }
    }
}

impl Operand<'_> {
    pub fn value(&self) -> Option<&Expr> {
        match &self.form {
            Form::Value(value) => Some(value),
            _ => None,
        }
    }
}

impl Binder<'_, '_> {
    pub(super) fn pending<'s>(&self, form: Form<'s>) -> Operand<'s> {
        Operand { form, span: self.span }
    }

    /// The type that an operand has by itself. `null` has none.
    pub(super) fn natural_type(&self, operand: &Operand) -> Option<Ty> {
        match &operand.form {
            Form::Value(value) => Some(value.ty).filter(|&ty| ty != Ty::NULL),
            Form::Tuple(elements, names) => {
                let types: Option<Vec<Ty>> =
                    elements.iter().map(|element| self.natural_type(element)).collect();
                self.sym.tuple_of(&types?, names.clone(), operand.span).ok()
            }
            Form::Scoped(_, inner) => self.natural_type(inner),
            _ => None,
        }
    }

    /// The type of one of the operands to which all of them convert.
    pub(super) fn best_type(&mut self, operands: &[Operand]) -> Option<Ty> {
        let mut types: Vec<Ty> = Vec::new();
        for ty in operands.iter().filter_map(|operand| self.natural_type(operand)) {
            if !types.contains(&ty) {
                types.push(ty);
            }
        }
        let common = self.sym.common_type(&types);
        common.into_iter().chain(types).find(|&ty| operands.iter().all(|operand| self.converts(operand, ty)))
    }

    /// The operand where no type is asked of it.
    pub(super) fn natural(&mut self, operand: Operand) -> Res<Expr> {
        let span = operand.span;
        let ty = match operand.form {
            Form::Value(value) => return Ok(value),
            Form::Lambda(ref lambda) => self.natural_lambda_type(lambda)?,
            Form::Group(ref group) => self.natural_group_type(group),
            Form::Tuple(elements, names) => {
                let values =
                    elements.into_iter().map(|element| self.natural(element)).collect::<Res<Vec<Expr>>>()?;
                let types: Vec<Ty> = values.iter().map(|value| value.ty).collect();
                if types.contains(&Ty::NULL) || types.contains(&Ty::VOID) {
                    return fail(span, "the type of this tuple cannot be inferred here");
                }
                return Ok(Expr {
                    kind: ExprKind::Compose(values),
                    ty: self.sym.tuple_of(&types, names, span)?,
                    span,
                });
            }
            _ => self.natural_type(&operand),
        };
        match ty {
            Some(ty) => self.convert(operand, ty),
            None => self.at(span, |this| {
                this.fail(format!("the type of {} cannot be inferred here", this.describe(&operand)))
            }),
        }
    }

    pub(super) fn describe(&self, operand: &Operand) -> String {
        match &operand.form {
            Form::Value(value) => return format!("`{}`", self.show(value.ty)),
            Form::Group(group) => return format!("the method `{}`", group.name.name),
            Form::Scoped(_, inner) => return self.describe(inner),
            Form::Default => "`default`",
            Form::Throw(_) => "`throw`",
            Form::Lambda(_) => "a lambda",
            Form::New(_) => "`new()`",
            Form::ArrayInitializer(_) => "an array initialiser",
            Form::Tuple(..) => "this tuple",
            Form::Collection(_) => "a collection expression",
            Form::Choice(_) => "alternatives of different types",
            Form::OutVariable(_) => "an `out` variable",
        }
        .to_owned()
    }

    /// Gives a choice the type of its alternatives, if they have one in common.
    pub(super) fn choice<'s>(&mut self, choice: Choice<'s>) -> Res<Operand<'s>> {
        match self.best_type(&choice.values) {
            Some(ty) => self.convert_choice(choice, ty).map(Operand::from),
            None => Ok(self.pending(Form::Choice(Box::new(choice)))),
        }
    }

    pub(super) fn convert_choice(&mut self, mut choice: Choice, ty: Ty) -> Res<Expr> {
        let converted = choice.values.drain(..).map(|value| self.convert(value, ty));
        let mut values = converted.collect::<Res<Vec<Expr>>>()?;
        if let ([condition], [then, otherwise]) = (&*choice.conditions, &*values)
            && let (Some(&Constant::Bool(holds)), Some(_), Some(_)) =
                (condition.constant(), then.constant(), otherwise.constant())
        {
            return Ok(values.swap_remove(usize::from(!holds)));
        }
        let otherwise = match values.split_off(choice.conditions.len()).pop() {
            Some(otherwise) => otherwise,
            None => {
                let exception = self.call_library("Mvm.Errors", "NoMatch", &[], Vec::new())?;
                self.node(ExprKind::Throw(Box::new(exception)), ty)
            }
        };
        let arms = choice.conditions.drain(..).zip(values).collect();
        Ok(self.after(
            std::mem::take(&mut choice.setup),
            self.node(ExprKind::Choose(arms, Box::new(otherwise)), ty),
        ))
    }

    /// Runs `bind` with the names of an ended scope in sight again.
    pub(super) fn within<T>(&mut self, names: &[(Name, Binding)], bind: impl FnOnce(&mut Self) -> T) -> T {
        self.variables.lend(names);
        let result = bind(self);
        self.variables.take_back(names);
        result
    }
}
