//! Infers the type arguments of a generic method from its arguments.

use super::Binder;
use super::call::Arg;
use super::operand::{Form, Operand};
use crate::csharp::symbols::{Member, Param, Subst, Symbols, Ty, TyKind};
use crate::syntax::ast::{Passing, Variance};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    Exact,
    /// The argument's type converts to the unknown one.
    Lower,
    Upper,
}

struct Unknown {
    param: Ty,
    bounds: Vec<(Bound, Ty)>,
    fixed: Option<Ty>,
}

/// Targets are the declared types of parameters, so their only method type parameters are the callee's.
struct Inference<'a, 'w> {
    sym: &'a Symbols<'w>,
    method: Member,
    unknowns: Vec<Unknown>,
}

impl Binder<'_, '_> {
    pub(super) fn infer(&mut self, method: Member, targets: &[Ty], args: &[Arg]) -> Option<Vec<Ty>> {
        let (sym, def) = (self.sym, self.sym.member(method.id));
        let params = sym.items(def.type_params);
        let unknowns = params[def.inherited_type_params()..].iter().map(|&param| Unknown {
            param,
            bounds: Vec::new(),
            fixed: None,
        });
        let mut inference = Inference { sym, method, unknowns: unknowns.collect() };
        let mut functions = Vec::new();
        for (arg, &target) in args.iter().zip(targets) {
            let bound =
                if matches!(arg.passing, Passing::Ref | Passing::Out) { Bound::Exact } else { Bound::Lower };
            self.infer_from(&mut inference, &arg.value, target, bound, &mut functions);
        }
        while inference.unknowns.iter().any(|unknown| unknown.fixed.is_none()) {
            // A function's result tells something as soon as the types of its parameters are known.
            for (operand, target) in std::mem::take(&mut functions) {
                let signature = sym.delegate_signature(target)?;
                if signature.params.iter().any(|param| inference.is_open(param.ty)) {
                    functions.push((operand, target));
                } else if inference.is_open(signature.returns) {
                    let known = |param: &Param| Param {
                        ty: sym.substitute(param.ty, inference.subst()),
                        ..param.clone()
                    };
                    let params: Vec<Param> = signature.params.iter().map(known).collect();
                    if let Some(result) = self.result_type(operand, &params).filter(|&ty| ty != Ty::VOID) {
                        inference.relate(result, signature.returns, Bound::Lower);
                    }
                }
            }
            let awaited: Vec<Ty> = functions
                .iter()
                .filter_map(|&(_, target)| Some(sym.delegate_signature(target)?.returns))
                .collect();
            inference.fix_some(&awaited)?;
        }
        inference.unknowns.iter().map(|unknown| unknown.fixed).collect()
    }

    /// Takes what an argument tells at once, and puts lambdas and methods aside in `functions`.
    fn infer_from<'o, 's>(
        &mut self,
        inference: &mut Inference,
        operand: &'o Operand<'s>,
        target: Ty,
        bound: Bound,
        functions: &mut Vec<(&'o Operand<'s>, Ty)>,
    ) {
        let sym = self.sym;
        match &operand.form {
            Form::Lambda(_) | Form::Group(_) if let Some(signature) = sym.delegate_signature(target) => {
                if let Form::Lambda(lambda) = &operand.form {
                    for (written, param) in lambda.written_types().zip(&signature.params) {
                        if let Ok(written) = self.resolve(written) {
                            inference.relate(written, param.ty, Bound::Exact);
                        }
                    }
                }
                functions.push((operand, target));
            }
            Form::Tuple(elements, _) if let Some(targets) = sym.tuple_elements(target) => {
                for (element, &target) in elements.iter().zip(targets.iter()) {
                    self.infer_from(inference, element, target, bound, functions);
                }
            }
            Form::Collection(elements) if let Some(target) = sym.enumerated_type(target) => {
                for (element, is_spread) in elements {
                    match self.natural_type(element).and_then(|ty| sym.enumerated_type(ty)) {
                        Some(spread) if *is_spread => inference.relate(spread, target, Bound::Lower),
                        _ => self.infer_from(inference, element, target, bound, functions),
                    }
                }
            }
            _ => {
                if let Some(source) = self.natural_type(operand).filter(|&ty| ty != Ty::VOID) {
                    inference.relate(source, target, bound);
                }
            }
        }
    }

    /// What a lambda or a method group returns when it is given these parameters.
    pub(super) fn result_type(&mut self, operand: &Operand, params: &[Param]) -> Option<Ty> {
        self.at(operand.span, |this| match &operand.form {
            Form::Lambda(lambda) => this.inferred_result(lambda, params).ok()?,
            Form::Group(group) => Some(this.method_for(group, params).ok()?.0.signature.returns),
            _ => None,
        })
    }
}

impl Inference<'_, '_> {
    fn mentions(&self, ty: Ty, param: Ty) -> bool {
        ty == param
            || self.sym.mentions_params(ty)
                && match self.sym.kind(ty) {
                    TyKind::Array(element) => self.mentions(element, param),
                    _ => self.sym.args(ty).iter().any(|&arg| self.mentions(arg, param)),
                }
    }

    fn is_open(&self, ty: Ty) -> bool {
        self.unknowns.iter().any(|unknown| unknown.fixed.is_none() && self.mentions(ty, unknown.param))
    }

    fn subst(&self) -> Subst {
        let fixed = |param| self.unknowns.iter().find(|unknown| unknown.param == param)?.fixed;
        let params = self.sym.member(self.method.id).type_params;
        Subst {
            of_type: self.sym.arg_list(self.method.owner),
            of_method: self.sym.map_list(params, |param| fixed(param).unwrap_or(param)),
        }
    }

    fn relate(&mut self, source: Ty, target: Ty, bound: Bound) {
        let sym = self.sym;
        if let Some(unknown) = self.unknowns.iter_mut().find(|unknown| unknown.param == target) {
            return unknown.bounds.push((bound, source));
        }
        if !self.is_open(target) {
            return;
        }
        let if_reference = |ty| {
            if sym.is_reference_type(ty) { bound } else { Bound::Exact }
        };
        if let (TyKind::Array(source), TyKind::Array(target)) = (sym.kind(source), sym.kind(target)) {
            return self.relate(source, target, if_reference(source));
        }
        let Some(def) = sym.def_of(target) else {
            return;
        };
        let is_array = matches!(sym.kind(source), TyKind::Array(_));
        let is_structural = sym.nullable_value(target).is_some() || sym.tuple_elements(target).is_some();
        let (sources, targets) = match (bound, sym.def_of(source)) {
            (Bound::Upper, Some(source_def)) => (vec![source], sym.supertypes_from(target, source_def)),
            _ => (sym.supertypes_from(source, def), vec![target]),
        };
        let ([source], [target]) = (&sources[..], &targets[..]) else {
            return;
        };
        for (at, (&from, &to)) in sym.args(*source).iter().zip(sym.args(*target).iter()).enumerate() {
            let variance = sym.def_of(*target).map_or(Variance::Invariant, |def| sym.variance(def, at));
            let inner = match (variance, if_reference(from)) {
                _ if is_structural => bound,
                (Variance::In, Bound::Lower) => Bound::Upper,
                (Variance::In, Bound::Upper) => Bound::Lower,
                (Variance::Invariant, _) if !is_array => Bound::Exact,
                (_, same) => same,
            };
            self.relate(from, to, inner);
        }
    }

    /// Fixes the unknowns with bounds that no `awaited` result tells more about; failing that, all with bounds.
    fn fix_some(&mut self, awaited: &[Ty]) -> Option<()> {
        let ready = |at: &usize| self.unknowns[*at].fixed.is_none() && !self.unknowns[*at].bounds.is_empty();
        let (waiting, free): (Vec<usize>, Vec<usize>) = (0..self.unknowns.len())
            .filter(ready)
            .partition(|&at| awaited.iter().any(|&result| self.mentions(result, self.unknowns[at].param)));
        let chosen = if free.is_empty() { waiting } else { free };
        for &at in &chosen {
            self.unknowns[at].fixed = Some(self.solve(&self.unknowns[at].bounds)?);
        }
        (!chosen.is_empty()).then_some(())
    }

    fn solve(&self, bounds: &[(Bound, Ty)]) -> Option<Ty> {
        let sym = self.sym;
        let mut candidates: Vec<Ty> = Vec::new();
        for &(_, candidate) in bounds {
            let meets = |&(bound, ty): &(Bound, Ty)| match bound {
                Bound::Exact => sym.same(ty, candidate),
                Bound::Lower => sym.converts_implicitly(ty, candidate),
                Bound::Upper => sym.converts_implicitly(candidate, ty),
            };
            if !candidates.contains(&candidate) && bounds.iter().all(meets) {
                candidates.push(candidate);
            }
        }
        sym.common_type(&candidates)
    }
}
