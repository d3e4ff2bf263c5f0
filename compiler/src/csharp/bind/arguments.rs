//! Turns the arguments of a resolved call into the values of its parameters.

use mvm_vm::Span;

use super::Binder;
use super::call::Arg;
use super::overload::Candidate;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{MemberDef, find_attribute, text_argument};
use crate::csharp::tree::Expr;
use crate::syntax::ast::{Attribute, ExprKind};

impl Binder<'_, '_> {
    /// The values of the parameters, in their order.
    pub(super) fn pass(&mut self, args: Vec<Arg>, chosen: &Candidate) -> Res<Vec<Expr>> {
        let (params, def) = (&chosen.signature.params, self.sym.member(chosen.member.id));
        let mut given: Vec<Vec<Expr>> = params.iter().map(|_| Vec::new()).collect();
        let mut written = vec![None; params.len()];
        let (is_reordered, mut setup) = (!chosen.positions.is_sorted(), Vec::new());
        for (at, arg) in args.into_iter().enumerate() {
            let position = chosen.positions[at];
            written[position] = Some(arg.value.span);
            let mut value = self.convert(arg.value, chosen.types[at])?;
            if params[position].is_writable_ref() {
                value = self.address_of(value);
            } else if is_reordered && params[position].is_by_ref() {
                value = self.stable_variable(value, &mut setup);
            } else if is_reordered {
                value = self.spill(value, &mut setup);
            }
            given[position].push(value);
        }
        let mut values = Vec::new();
        for (position, (param, mut given)) in params.iter().zip(given).enumerate() {
            let value = match &param.default {
                _ if param.is_params && chosen.is_expanded => {
                    let elements = given.into_iter().map(|item| (item.into(), false));
                    self.convert_collection(elements.collect(), param.ty)?
                }
                Some(default) if given.is_empty() => match self.caller_fact(&def, position, &written) {
                    Some(fact) => self.convert_value(fact, param.ty)?,
                    None => self.in_scope(def.scope, default, param.ty)?,
                },
                _ => given.remove(0),
            };
            // Reordered arguments are evaluated, as they were written, with the first parameter.
            values.push(self.after(std::mem::take(&mut setup), value));
        }
        Ok(values)
    }

    /// What `[CallerMemberName]` and its like put in the place of a parameter's default.
    fn caller_fact(&self, callee: &MemberDef, position: usize, written: &[Option<Span>]) -> Option<Expr> {
        let attributes = &callee.param_syntax.get(position)?.attributes;
        let (sources, has) = (self.sym.sources.map(), |name| find_attribute(attributes, name).is_some());
        if has("CallerLineNumber") {
            return Some(self.int(sources.locate(self.span)?.line.into()));
        }
        let text = if has("CallerMemberName") {
            let name = self.sym.member(self.member?).name.clone();
            // An accessor counts as its property; a constructor's name starts with a dot.
            name.rsplit_once('.')
                .filter(|(owner, _)| !owner.is_empty())
                .map_or(&*name, |(property, _)| property)
                .to_owned()
        } else if has("CallerFilePath") {
            // Without its folder, so that a graph is the same on every computer.
            sources.locate(self.span)?.path.file_name()?.to_string_lossy().into_owned()
        } else {
            let name = quoted_parameter(attributes)?;
            let quoted = callee.param_syntax.iter().position(|param| *param.name.name == name)?;
            sources.text(written[quoted]?).to_owned()
        };
        Some(self.string(&text))
    }
}

/// The parameter that `[CallerArgumentExpression]` names, as a string or with `nameof`.
fn quoted_parameter(attributes: &[Attribute]) -> Option<String> {
    const NAME: &str = "CallerArgumentExpression";
    match &find_attribute(attributes, NAME)?.args.first()?.value.kind {
        ExprKind::Call(_, args) if let ExprKind::Name(name) = &args.first()?.value.kind => {
            Some(name.ident.name.to_string())
        }
        _ => text_argument(attributes, NAME),
    }
}
