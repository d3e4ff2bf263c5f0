//! The constraints of type parameters. Those of an override come from the method that it overrides.

use super::{Member, Subst, Symbols, Ty};
use crate::syntax::ast::{Constraint, Modifiers};

impl Symbols<'_> {
    /// Whether `ty` is a type parameter with a constraint of the kind of `wanted`, such as `class`.
    pub fn has_constraint(&self, ty: Ty, wanted: &Constraint) -> bool {
        let Some(param) = self.as_param(ty) else {
            return false;
        };
        let is_wanted = |own| std::mem::discriminant(own) == std::mem::discriminant(wanted);
        param.syntax.constraints.iter().any(is_wanted)
            || self.inherited_param(ty).is_some_and(|(base, _)| self.has_constraint(base, wanted))
    }

    /// Says which constraint the type arguments of `ty`, or of a method of it, break.
    pub fn unmet_constraint(&self, ty: Ty, method: Option<Member>) -> Option<String> {
        let subst = method.map_or(self.subst_of(ty), |method| self.member_subst(method));
        let of_method = method.map(|method| self.member(method.id).type_params).unwrap_or_default();
        let params = [self.args(self.header(self.def_of(ty)?).this), self.items(of_method)].concat();
        params.into_iter().find_map(|param| {
            let arg = self.substitute(param, subst);
            let wanted = self.unmet_kind(param, arg).map(str::to_owned).or_else(|| {
                let mut bounds = self.bounds(param).into_iter().map(|bound| self.substitute(bound, subst));
                let unmet =
                    bounds.find(|&bound| !self.is_subtype(arg, bound) && self.missing_base(arg).is_none())?;
                Some(format!("a `{}`", self.display(unmet)))
            })?;
            Some(format!("`{}` must be {wanted}, and `{}` is not", self.display(param), self.display(arg)))
        })
    }

    fn unmet_kind(&self, param: Ty, arg: Ty) -> Option<&'static str> {
        let wants = |constraint| self.has_constraint(param, &constraint);
        if wants(Constraint::Class) && !self.is_reference_type(arg) {
            Some("a reference type")
        } else if wants(Constraint::Struct) && (!self.is_value_type(arg) || self.can_be_null(arg)) {
            Some("a value type")
        } else {
            (wants(Constraint::New) && !self.is_constructible(arg))
                .then_some("a type with a parameterless constructor")
        }
    }

    /// Whether `new T()` is allowed.
    pub fn is_constructible(&self, ty: Ty) -> bool {
        self.is_value_type(ty)
            || self.has_constraint(ty, &Constraint::New)
            || (!self.is_abstract(ty) && self.parameterless_constructor(ty).is_some())
    }

    /// The types that a type parameter is constrained to.
    pub(super) fn bounds(&self, ty: Ty) -> Vec<Ty> {
        if let Some((base, subst)) = self.inherited_param(ty) {
            return self.bounds(base).into_iter().map(|bound| self.substitute(bound, subst)).collect();
        }
        let Some(param) = self.as_param(ty) else {
            return Vec::new();
        };
        let resolve = |constraint: &Constraint| match constraint {
            Constraint::Type(bound) => self.resolve_type(param.scope, bound).ok(),
            _ => None,
        };
        param.syntax.constraints.iter().filter_map(resolve).collect()
    }

    /// The corresponding parameter of the overridden method, and what turns its terms into this one's.
    ///
    /// Signatures cannot be compared yet, since the meaning of `T?` in them depends on the result.
    fn inherited_param(&self, ty: Ty) -> Option<(Ty, Subst)> {
        let param = self.as_param(ty)?;
        let def = self.member(*param.method.get()?);
        let owners: Vec<Ty> = match def.interface {
            Some(interface) => vec![self.resolve_type(def.scope, interface).ok()?],
            None if def.modifiers.has(Modifiers::OVERRIDE) => {
                self.base_chain(self.header(def.owner).this).skip(1).collect()
            }
            None => return None,
        };
        let is_alike = |other: &Member| {
            let other = self.member(other.id);
            other.is_virtual()
                && other.param_syntax.len() == def.param_syntax.len()
                && self.items(other.type_params).len() == self.items(def.type_params).len()
        };
        let base =
            owners.into_iter().flat_map(|owner| self.declared_named(owner, &def.name)).find(is_alike)?;
        let subst = self.member_subst(Member { args: def.type_params, ..base });
        Some((self.items(base.args)[param.index], subst))
    }
}
