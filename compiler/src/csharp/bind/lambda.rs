//! Lambdas and local functions.
//!
//! A lambda is bound once for each list of parameter types that overload resolution tries.

use std::cell::RefCell;

use super::variables::Binding;
use super::{Binder, Frame};
use crate::csharp::problem::{Problem, Res, fail};
use crate::csharp::symbols::{Param, Ty};
use crate::csharp::tree::{Expr, ExprKind, FunctionId, LocalId, Stmt};
use crate::syntax::ast::{self, Ident, Modifiers, Passing};

/// How often the lambdas of one member may be bound. Nested overloaded calls multiply the trials.
const MOST_TRIALS: usize = 200_000;

/// The name of a lambda's function.
pub(super) const LAMBDA: &str = "<lambda>";

pub(super) struct Lambda<'s> {
    syntax: &'s ast::Lambda,
    trials: RefCell<Vec<Trial>>,
}

#[derive(Clone)]
struct Trial {
    params: Vec<Ty>,
    /// The result type that was asked for; `None` to infer it.
    wanted: Option<Ty>,
    inferred: Option<Ty>,
    /// Whether the function is complete with the inferred type, as no result needs converting.
    is_reusable: bool,
    function: FunctionId,
    problems: Vec<Problem>,
}

impl Trial {
    fn error(&self) -> Option<Problem> {
        self.problems.iter().find(|problem| problem.0.is_error()).cloned()
    }
}

impl<'s> Lambda<'s> {
    pub fn new(syntax: &'s ast::Lambda) -> Self {
        Lambda { syntax, trials: RefCell::default() }
    }

    pub fn written_types(&self) -> impl Iterator<Item = &'s ast::Type> + use<'s> {
        self.syntax.params.iter().flatten().filter_map(|param| param.ty.as_ref())
    }

    /// What was wrong inside it when it was first tried.
    pub fn problem(&self) -> Option<Problem> {
        let trials = self.trials.borrow();
        trials.iter().find_map(Trial::error).or_else(|| trials.first()?.problems.first().cloned())
    }
}

impl Binder<'_, '_> {
    /// Binds the parameters and the body of a function. Gives the types that it returned, if asked to.
    pub(super) fn in_function(
        &mut self,
        function: FunctionId,
        returned: Option<Vec<Option<Ty>>>,
        bind: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Res<()>,
    ) -> Option<Vec<Option<Ty>>> {
        let outer = std::mem::replace(&mut self.frame, Frame { function, returned, ..Frame::default() });
        let body = self.block_of(bind);
        self.function().body = vec![body];
        std::mem::replace(&mut self.frame, outer).returned
    }

    pub(super) fn declare_param(&mut self, param: &Param) -> LocalId {
        let local = self.add_param(param);
        self.bind_name(&param.name, Binding::Local(local));
        local
    }

    /// A parameter that its name does not yet stand for.
    pub(super) fn add_param(&mut self, param: &Param) -> LocalId {
        let local = self.new_local(param.name.name.clone(), param.ty);
        self.body.locals[local].is_ref = param.is_by_ref();
        self.body.locals[local].is_readonly = param.passing == Passing::In;
        self.function().params.push(local);
        if param.passing == Passing::Out {
            self.function().out_params.push(local);
        }
        local
    }

    /// The lambda's own parameters, given those of a delegate.
    fn lambda_params(&self, lambda: &Lambda, offered: &[Param]) -> Res<Vec<Param>> {
        let Some(written) = &lambda.syntax.params else {
            let unnamed =
                |param: &Param| Param { name: Ident { name: "_".into(), span: self.span }, ..param.clone() };
            return Ok(offered.iter().map(unnamed).collect());
        };
        if written.len() != offered.len() {
            return self.fail(format!(
                "this lambda must have {} parameter(s), not {}",
                offered.len(),
                written.len()
            ));
        }
        let pair = |(written, offered): (&ast::Param, &Param)| {
            let ty = written.ty.as_ref().map_or(Ok(offered.ty), |ty| self.resolve(ty))?;
            if !self.sym.same(ty, offered.ty) || written.passing != offered.passing {
                return fail(
                    written.name.span,
                    format!("this parameter does not match the delegate's `{}`", self.show(offered.ty)),
                );
            }
            Ok(Param { name: written.name.clone(), ty, ..offered.clone() })
        };
        written.iter().zip(offered).map(pair).collect()
    }

    fn trial(&mut self, lambda: &Lambda, offered: &[Param], wanted: Option<Ty>) -> Res<Trial> {
        if lambda.syntax.modifiers.has(Modifiers::ASYNC) {
            return self.unsupported("`async`");
        }
        let params = self.lambda_params(lambda, offered)?;
        let types: Vec<Ty> = params.iter().map(|param| param.ty).collect();
        let serves = |trial: &&Trial| {
            trial.params == types
                && (trial.wanted == wanted || (trial.is_reusable && trial.inferred == wanted))
        };
        if let Some(known) = lambda.trials.borrow().iter().find(serves) {
            return Ok(known.clone());
        }
        self.lambdas_bound += 1;
        if self.lambdas_bound > MOST_TRIALS {
            return self.fail(
                "these nested lambdas have too many combinations of overloads; give their parameters types",
            );
        }
        let first_problem = self.body.problems.len();
        let function = self.new_function(LAMBDA.to_owned(), wanted.unwrap_or(Ty::VOID));
        let returned = self.in_function(function, wanted.is_none().then(Vec::new), |this, statements| {
            for param in &params {
                this.declare_param(param);
            }
            this.code(&lambda.syntax.body, statements)
        });
        let problems = self.body.problems.split_off(first_problem);
        let mut trial =
            Trial { params: types, wanted, inferred: None, is_reusable: false, function, problems };
        if let Some(returned) = returned {
            let known: Vec<Ty> = returned.iter().flatten().copied().collect();
            trial.inferred = if returned.is_empty() { Some(Ty::VOID) } else { self.sym.common_type(&known) };
            trial.is_reusable = trial.inferred.is_some() && returned.iter().all(|&ty| ty == trial.inferred);
            self.body.functions[function].returns = trial.inferred.unwrap_or(Ty::VOID);
        }
        lambda.trials.borrow_mut().push(trial.clone());
        Ok(trial)
    }

    pub(super) fn inferred_result(&mut self, lambda: &Lambda, params: &[Param]) -> Res<Option<Ty>> {
        let trial = self.trial(lambda, params, None)?;
        trial.error().map_or(Ok(trial.inferred), Err)
    }

    pub(super) fn lambda_converts(&mut self, lambda: &Lambda, ty: Ty) -> bool {
        let Some(signature) = self.sym.delegate_signature(ty) else {
            return false;
        };
        self.trial(lambda, &signature.params, Some(signature.returns)).is_ok_and(|trial| {
            self.doubtful_lambdas += usize::from(!trial.problems.is_empty());
            let function = &self.body.functions[trial.function];
            trial.error().is_none()
                && (signature.returns == Ty::VOID
                    || !super::flow::runs_off_its_end(function, &self.body, self.sym))
        })
    }

    pub(super) fn convert_lambda(&mut self, lambda: &Lambda, ty: Ty) -> Res<Expr> {
        let invoke = self.sym.invoke_method(ty).ok_or_else(|| self.error("expected a delegate type"))?;
        let signature = self.sym.signature(invoke)?;
        let trial = self.trial(lambda, &signature.params, Some(signature.returns))?;
        self.body.problems.extend(trial.problems);
        self.function().inner.push(trial.function);
        Ok(self.node(ExprKind::Lambda(trial.function), ty))
    }

    /// The type of `var f = (int x) => ...`.
    pub(super) fn natural_lambda_type(&mut self, lambda: &Lambda) -> Res<Option<Ty>> {
        let written = lambda.syntax.params.as_deref().unwrap_or_default();
        if written.iter().any(|param| param.default.is_some() || param.is_params) {
            return self.unsupported("a lambda with default values or `params`");
        }
        let params = self.sym.resolve_params(self.scope, written)?;
        self.inferred_result(lambda, &params)?.map(|result| self.func_or_action(&params, result)).transpose()
    }

    pub(super) fn func_or_action(&self, params: &[Param], returns: Ty) -> Res<Ty> {
        if params.iter().any(Param::is_by_ref) {
            return self.unsupported("inferring the type of a delegate with `ref`, `out` or `in` parameters");
        }
        let mut types: Vec<Ty> = params.iter().map(|param| param.ty).collect();
        types.extend(Some(returns).filter(|&ty| ty != Ty::VOID));
        self.library_type(if returns == Ty::VOID { "System.Action" } else { "System.Func" }, &types)
    }

    /// Makes a local function callable in its whole block.
    pub(super) fn declare_function(&mut self, syntax: &ast::LocalFunction) {
        let owner = self.enclosing_type().unwrap_or(Ty::OBJECT);
        let binding = match self.sym.declare_local_function(owner, self.scope, self.type_params, syntax) {
            Ok((member, returns)) => {
                let function = self
                    .at(syntax.name.span, |this| this.new_function(syntax.name.name.to_string(), returns));
                self.body.local_functions.insert(member.id, function);
                Binding::Function(member)
            }
            Err(problem) => Binding::Failed(problem),
        };
        self.bind_name(&syntax.name, binding);
    }

    pub(super) fn define_function(&mut self, syntax: &ast::LocalFunction) -> Res<()> {
        let member = match self.variables.get(&syntax.name.name).cloned() {
            Some(Binding::Function(member)) => member,
            Some(Binding::Failed(problem)) if problem.0.is_error() => return Err(problem),
            _ => return Ok(()),
        };
        let (def, signature) = (self.sym.member(member.id), self.sym.signature(member)?);
        let outer = (self.scope, self.type_params);
        (self.scope, self.type_params) = (def.scope, def.type_params);
        self.in_function(self.body.local_functions[&member.id], None, |this, statements| {
            for param in &signature.params {
                this.declare_param(param);
            }
            match syntax.modifiers.has(Modifiers::ASYNC) {
                true => this.unsupported("`async`"),
                false => this.code(&syntax.body, statements),
            }
        });
        (self.scope, self.type_params) = outer;
        Ok(())
    }
}
