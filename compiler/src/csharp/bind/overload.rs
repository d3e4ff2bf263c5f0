//! Overload resolution: which methods fit the arguments, and which of those fits best.

use std::cmp::Ordering;
use std::rc::Rc;

use super::Binder;
use super::call::Arg;
use super::misfit::Misfit;
use super::operand::{Form, Operand};
use crate::csharp::problem::Res;
use crate::csharp::symbols::{LIBRARY, Member, Sig, Ty, TyKind};
use crate::syntax::ast::Passing;

/// A method together with the way in which the arguments fill its parameters.
pub(super) struct Candidate {
    pub member: Member,
    pub signature: Rc<Sig>,
    /// For each argument, the number of its parameter.
    pub positions: Vec<usize>,
    /// For each argument, the type that it is converted to.
    pub types: Vec<Ty>,
    /// Whether the last arguments are the elements of a `params` array.
    pub is_expanded: bool,
    /// Whether a lambda fits only if it uses something that mvm does not know.
    is_doubtful: bool,
}

impl Binder<'_, '_> {
    pub(super) fn overload(&mut self, methods: &[Member], type_args: &[Ty], args: &[Arg]) -> Res<Candidate> {
        let applicable = self.applicable(methods, type_args, args, false);
        if applicable.is_empty() {
            return Err(self.no_overload(methods, type_args, args, false));
        }
        self.best(applicable, args)
    }

    pub(super) fn applicable(
        &mut self,
        methods: &[Member],
        type_args: &[Ty],
        args: &[Arg],
        is_extension: bool,
    ) -> Vec<Candidate> {
        methods.iter().filter_map(|&method| self.fit(method, type_args, args, is_extension).ok()).collect()
    }

    pub(super) fn fit(
        &mut self,
        method: Member,
        type_args: &[Ty],
        args: &[Arg],
        is_extension: bool,
    ) -> Result<Candidate, Misfit> {
        let declared = self.sym.declared_signature(method.id).map_err(|problem| {
            let params = self.sym.member(method.id).param_syntax;
            let required = params.iter().filter(|param| param.default.is_none() && !param.is_params).count();
            let may_fit = required <= args.len()
                && (args.len() <= params.len() || params.iter().any(|param| param.is_params));
            if may_fit { Misfit::Unresolved(problem) } else { Misfit::Arity }
        })?;
        let normal = self.fit_form(method, &declared, type_args, args, is_extension, false);
        match (normal, declared.params.last()) {
            (Err(misfit), Some(last)) if last.is_params => self
                .fit_form(method, &declared, type_args, args, is_extension, true)
                .map_err(|other| std::cmp::max_by_key(misfit, other, Misfit::nearness)),
            (normal, _) => normal,
        }
    }

    fn fit_form(
        &mut self,
        method: Member,
        declared: &Rc<Sig>,
        type_args: &[Ty],
        args: &[Arg],
        is_extension: bool,
        is_expanded: bool,
    ) -> Result<Candidate, Misfit> {
        let positions = match_positions(declared, args, is_expanded)?;
        let declared_types = self.argument_types(declared, &positions, is_expanded).ok_or(Misfit::Arity)?;
        let member = self.instantiate(method, type_args, &declared_types, args)?;
        let signature = self.sym.substitute_signature(declared.clone(), self.sym.member_subst(member));
        let types = self.argument_types(&signature, &positions, is_expanded).ok_or(Misfit::Arity)?;
        let doubts = self.doubtful_lambdas;
        for (at, (arg, &ty)) in args.iter().zip(&types).enumerate() {
            let (param, is_receiver) = (&signature.params[positions[at]], is_extension && at == 0);
            if (arg.passing != Passing::Value || param.is_writable_ref())
                && arg.passing != param.passing
                && !is_receiver
            {
                return Err(Misfit::Passing(at, param.passing));
            }
            let fits = match arg.value.value() {
                Some(value) if param.is_writable_ref() => self.sym.same(value.ty, ty),
                Some(value) if is_receiver => self.sym.is_subtype(value.ty, ty),
                _ => self.converts(&arg.value, ty),
            };
            if !fits {
                return Err(Misfit::Argument(at, ty));
            }
        }
        Ok(Candidate {
            member,
            signature,
            positions,
            types,
            is_expanded,
            is_doubtful: self.doubtful_lambdas > doubts,
        })
    }

    fn argument_types(&self, signature: &Sig, positions: &[usize], is_expanded: bool) -> Option<Vec<Ty>> {
        let type_at = |&position: &usize| {
            let param = &signature.params[position];
            if is_expanded && param.is_params { self.sym.enumerated_type(param.ty) } else { Some(param.ty) }
        };
        positions.iter().map(type_at).collect()
    }

    /// Gives a generic method its type arguments, written or inferred.
    fn instantiate(
        &mut self,
        method: Member,
        type_args: &[Ty],
        declared_types: &[Ty],
        args: &[Arg],
    ) -> Result<Member, Misfit> {
        let def = self.sym.member(method.id);
        let params = self.sym.items(def.type_params);
        let (inherited, own) = params.split_at(def.inherited_type_params());
        if own.is_empty() && type_args.is_empty() {
            return Ok(method);
        }
        let own_args = match type_args.len() {
            0 => self.infer(method, declared_types, args).ok_or(Misfit::Inference)?,
            count if count == own.len() => type_args.to_vec(),
            _ => return Err(Misfit::Arity),
        };
        let member = Member { args: self.sym.list(&[inherited, &own_args].concat()), ..method };
        self.check_constraints(member.owner, Some(member)).map_err(Misfit::Constraint)?;
        Ok(member)
    }

    /// The library guards its calls with tests on the type arguments instead.
    pub(super) fn check_constraints(&self, ty: Ty, method: Option<Member>) -> Res<()> {
        let is_checked = self.sym.project_of(self.scope) != LIBRARY;
        let unmet = is_checked.then(|| self.sym.unmet_constraint(ty, method)).flatten();
        unmet.map_or(Ok(()), |message| self.fail(message))
    }

    pub(super) fn best(&mut self, mut candidates: Vec<Candidate>, args: &[Arg]) -> Res<Candidate> {
        if candidates.iter().any(|candidate| !candidate.is_doubtful) {
            candidates.retain(|candidate| !candidate.is_doubtful);
        }
        if candidates.len() > 1 {
            // A method that fits hides those of base types.
            let sym = self.sym;
            let homes: Vec<Ty> =
                candidates.iter().map(|candidate| sym.original(candidate.member).owner).collect();
            let is_hidden =
                |home: Ty| homes.iter().any(|&other| other != home && sym.supertypes(other).contains(&home));
            let mut home = homes.iter();
            candidates.retain(|_| home.next().is_some_and(|&home| !is_hidden(home)));
        }
        let mut best = 0;
        for other in 1..candidates.len() {
            if self.compare(&candidates[other], &candidates[best], args).is_gt() {
                best = other;
            }
        }
        let chosen = candidates.swap_remove(best);
        match candidates.iter().find(|other| !self.compare(&chosen, other, args).is_gt()) {
            Some(rival) => {
                let [a, b] = [&chosen, rival].map(|one| {
                    self.sym.display_member(one.member) + &self.sym.display_params(&one.signature)
                });
                self.fail(format!("this call could mean `{a}` or `{b}`"))
            }
            None => Ok(chosen),
        }
    }

    /// `Greater` if `a` is better.
    fn compare(&mut self, a: &Candidate, b: &Candidate, args: &[Arg]) -> Ordering {
        let by_argument: Vec<Ordering> = args
            .iter()
            .enumerate()
            .map(|(at, arg)| self.compare_conversions(&arg.value, a.types[at], b.types[at]))
            .collect();
        if by_argument.iter().any(|order| order.is_ne()) {
            return dominance(by_argument);
        }
        let sym = self.sym;
        let traits = |one: &Candidate| {
            let is_generic = !sym.items(one.member.args).is_empty();
            let uses_defaults = (0..one.signature.params.len() - usize::from(one.is_expanded))
                .any(|at| !one.positions.contains(&at));
            let declared_count = if one.is_expanded { one.signature.params.len() } else { 0 };
            let by_value = one.signature.params.iter().all(|param| param.passing != Passing::In);
            (!is_generic, !one.is_expanded, !uses_defaults, declared_count, by_value)
        };
        traits(a).cmp(&traits(b)).then_with(|| {
            let [Ok(first), Ok(second)] = [a, b].map(|one| sym.declared_signature(one.member.id)) else {
                return Ordering::Equal;
            };
            let pairs = a.positions.iter().zip(&b.positions);
            dominance(pairs.map(|(&i, &j)| self.specificity(first.params[i].ty, second.params[j].ty)))
        })
    }

    /// A type parameter is less specific than any other type.
    fn specificity(&self, a: Ty, b: Ty) -> Ordering {
        match (self.sym.kind(a), self.sym.kind(b)) {
            (TyKind::Array(a), TyKind::Array(b)) => self.specificity(a, b),
            (TyKind::Named(..), TyKind::Named(..)) => dominance(
                self.sym.args(a).iter().zip(self.sym.args(b).iter()).map(|(&a, &b)| self.specificity(a, b)),
            ),
            _ => self.sym.is_param(b).cmp(&self.sym.is_param(a)),
        }
    }

    fn compare_conversions(&mut self, operand: &Operand, a: Ty, b: Ty) -> Ordering {
        let sym = self.sym;
        if sym.same(a, b) {
            return Ordering::Equal;
        }
        match (&operand.form, sym.delegate_signature(a), sym.delegate_signature(b)) {
            (Form::Lambda(_) | Form::Group(_), Some(first), Some(second))
                if sym.same_params(&first, &second) =>
            {
                let inferred = self.result_type(operand, &first.params).filter(|&ty| ty != Ty::VOID);
                let has_result = |signature: &Sig| inferred.is_some() && signature.returns != Ty::VOID;
                has_result(&first)
                    .cmp(&has_result(&second))
                    .then_with(|| self.compare_targets(inferred, first.returns, second.returns))
            }
            _ => self.compare_targets(self.natural_type(operand), a, b),
        }
    }

    fn compare_targets(&self, source: Option<Ty>, a: Ty, b: Ty) -> Ordering {
        let sym = self.sym;
        let is_exact = |ty| source.is_some_and(|source| sym.same(source, ty));
        let signedness = |ty| {
            sym.without_nullable(ty).primitive().filter(|s| !s.is_float()).map(|scalar| scalar.is_signed())
        };
        is_exact(a)
            .cmp(&is_exact(b))
            .then_with(|| sym.converts_implicitly(a, b).cmp(&sym.converts_implicitly(b, a)))
            .then_with(|| signedness(a).zip(signedness(b)).map_or(Ordering::Equal, |(a, b)| a.cmp(&b)))
    }
}

/// `Greater` if some part is and none is `Less`, and the other way round.
fn dominance(parts: impl IntoIterator<Item = Ordering>) -> Ordering {
    let (wins, loses) = parts
        .into_iter()
        .fold((false, false), |(wins, loses), part| (wins || part.is_gt(), loses || part.is_lt()));
    wins.cmp(&loses)
}

/// The parameter that each argument fills.
fn match_positions(signature: &Sig, args: &[Arg], is_expanded: bool) -> Result<Vec<usize>, Misfit> {
    let params = &signature.params;
    let mut positions = Vec::with_capacity(args.len());
    for (at, arg) in args.iter().enumerate() {
        let position = match arg.name {
            Some(name) => params
                .iter()
                .position(|param| param.name.name == name.name)
                .filter(|position| !positions.contains(position))
                .ok_or(Misfit::NoSuchName(at))?,
            None if is_expanded => at.min(params.len() - 1),
            None if at < params.len() && !positions.contains(&at) => at,
            None => return Err(Misfit::Arity),
        };
        positions.push(position);
    }
    let is_filled = |at: usize| {
        positions.contains(&at) || params[at].default.is_some() || (is_expanded && params[at].is_params)
    };
    if (0..params.len()).all(is_filled) { Ok(positions) } else { Err(Misfit::Arity) }
}
