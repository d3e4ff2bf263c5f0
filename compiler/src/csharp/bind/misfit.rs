//! Why no overload fits a call, and what to tell the user.

use super::Binder;
use super::call::Arg;
use super::operand::Form;
use crate::csharp::problem::Problem;
use crate::csharp::symbols::{Member, Ty};
use crate::syntax::ast::Passing;

/// How many overloads a message lists.
const MOST_LISTED: usize = 6;

/// Why a method does not fit. Later causes are nearer misses.
pub(super) enum Misfit {
    Arity,
    NoSuchName(usize),
    Inference,
    Constraint(Problem),
    Passing(usize, Passing),
    Argument(usize, Ty),
    Unresolved(Problem),
}

impl Misfit {
    pub fn nearness(&self) -> (u8, usize) {
        match *self {
            Misfit::Arity => (0, 0),
            Misfit::NoSuchName(_) => (1, 0),
            Misfit::Inference => (2, 0),
            Misfit::Passing(at, _) | Misfit::Argument(at, _) => (3, at),
            Misfit::Constraint(_) => (4, 0),
            Misfit::Unresolved(_) => (5, 0),
        }
    }
}

impl Binder<'_, '_> {
    /// Explains the nearest miss among methods of which none fits.
    pub(super) fn no_overload(
        &mut self,
        methods: &[Member],
        type_args: &[Ty],
        args: &[Arg],
        is_extension: bool,
    ) -> Problem {
        let sym = self.sym;
        let misfits = methods
            .iter()
            .rev()
            .filter_map(|&method| Some((method, self.fit(method, type_args, args, is_extension).err()?)));
        let Some((method, misfit)) = misfits.max_by_key(|(_, misfit)| misfit.nearness()) else {
            return self.error("there is no method to call");
        };
        let name = sym.display_member(method);
        let argument_problem = args.iter().find_map(|arg| match &arg.value.form {
            Form::Lambda(lambda) => lambda.problem(),
            Form::Group(group) => group.methods.iter().find_map(|&method| sym.signature(method).err()),
            _ => None,
        });
        let may_exist = self.may_be_missing_overload(method, &misfit, args.len());
        let mut problem = match (misfit, argument_problem) {
            (Misfit::Unresolved(problem) | Misfit::Constraint(problem), _) | (_, Some(problem)) => {
                return problem;
            }
            (Misfit::Arity, _) => {
                let count = args.len() - usize::from(is_extension);
                self.error(format!(
                    "`{name}` does not take {count} argument{}",
                    if count == 1 { "" } else { "s" }
                ))
            }
            (Misfit::NoSuchName(at), _) => {
                let written = args[at].name.map_or("", |ident| &ident.name);
                self.error(format!("`{name}` has no further parameter `{written}`"))
            }
            (Misfit::Inference, _) => {
                self.error(format!("the type arguments of `{name}` cannot be inferred"))
            }
            (Misfit::Passing(at, passing), _) => {
                let how = match passing {
                    Passing::Ref => "with `ref`",
                    Passing::Out => "with `out`",
                    _ => "without `ref`, `out` or `in`",
                };
                Problem::error(args[at].value.span, format!("`{name}` takes this argument {how}"))
            }
            (Misfit::Argument(at, ty), _) => {
                let operand = &args[at].value;
                if let Some(problem) = operand.value().and_then(|value| sym.missing_base(value.ty)) {
                    return problem;
                }
                Problem::error(
                    operand.span,
                    format!("`{name}` takes `{}` here, not {}", self.show(ty), self.describe(operand)),
                )
            }
        };
        for signature in methods.iter().filter_map(|&method| sym.signature(method).ok()).take(MOST_LISTED) {
            problem = problem.with_help(format!("there is `{name}{}`", sym.display_params(&signature)));
        }
        sym.excused(self.scope, problem, may_exist)
    }

    /// Whether .NET may have an overload that fits, although `method` is the library's nearest miss.
    fn may_be_missing_overload(&self, method: Member, misfit: &Misfit, count: usize) -> bool {
        // No other overload would take what is not the `T` of a `List<T>`.
        let wants_type_argument = |at: usize| {
            let signature = self.sym.declared_signature(method.id);
            signature.is_ok_and(|it| it.params.len() == count && self.sym.is_param(it.params[at].ty))
        };
        self.sym.is_of_dotnet(method.owner)
            && !self.sym.is_delegate(method.owner)
            && match *misfit {
                Misfit::Arity | Misfit::NoSuchName(_) | Misfit::Inference => true,
                Misfit::Argument(at, _) => !wants_type_argument(at),
                Misfit::Passing(..) | Misfit::Constraint(_) | Misfit::Unresolved(_) => false,
            }
    }
}
