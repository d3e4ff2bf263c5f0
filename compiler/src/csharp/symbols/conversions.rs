//! Which types convert to which, implicitly or by a cast.

use super::{Member, Symbols, Ty, TyKind, names};

/// A conversion operator, with the types that it takes and gives.
#[derive(Clone, Copy)]
pub(in crate::csharp) struct UserConversion {
    pub method: Member,
    pub from: Ty,
    pub to: Ty,
}

impl Symbols<'_> {
    pub fn converts_implicitly(&self, from: Ty, to: Ty) -> bool {
        self.is_standard_implicit(from, to) || self.user_conversion(from, to, false, |_| false).is_some()
    }

    /// An implicit conversion that runs no operator of the user's.
    pub fn is_standard_implicit(&self, from: Ty, to: Ty) -> bool {
        if self.same(from, to) {
            return true;
        }
        if from.keyword().is_some() && to.keyword().is_some() {
            return widens(from, to) || (to == Ty::OBJECT && from != Ty::VOID);
        }
        if from == Ty::NULL {
            return self.can_be_null(to);
        }
        if let Some(value) = self.nullable_value(to) {
            let from = self.without_nullable(from);
            return self.is_value_type(from) && self.is_standard_implicit(from, value);
        }
        if let Some(pairs) = self.tuple_pairs(from, to) {
            return pairs.into_iter().all(|(from, to)| self.converts_implicitly(from, to));
        }
        !self.is_value_type(to) && self.is_subtype(self.without_nullable(from), to)
            || self.is_param(to) && self.is_subtype(from, to)
    }

    /// An identity or a reference conversion.
    pub fn keeps_words(&self, from: Ty, to: Ty) -> bool {
        self.same(from, to) || (self.is_reference_type(from) && self.is_subtype(from, to))
    }

    /// A cast that runs no operator of the user's.
    pub fn is_standard_explicit(&self, from: Ty, to: Ty) -> bool {
        if self.is_standard_implicit(from, to) {
            return true;
        }
        if [from, to].contains(&Ty::VOID) || from == Ty::NULL {
            return false;
        }
        let (from, to) = (self.without_nullable(from), self.without_nullable(to));
        let is_number = |ty: Ty| ty.is_numeric() || self.is_enum(ty);
        if self.same(from, to) || (is_number(from) && is_number(to)) {
            return true;
        }
        if let Some(pairs) = self.tuple_pairs(from, to) {
            let casts = |(from, to)| {
                self.is_standard_explicit(from, to)
                    || self.user_conversion(from, to, true, |_| false).is_some()
            };
            return pairs.into_iter().all(casts);
        }
        self.may_be_instance(from, to)
    }

    /// Whether a value of type `from` may turn out to be a `to`.
    pub fn may_be_instance(&self, from: Ty, to: Ty) -> bool {
        if self.is_subtype(from, to) || self.is_subtype(to, from) {
            return true;
        }
        if let (TyKind::Array(from), TyKind::Array(to)) = (self.kind(from), self.kind(to)) {
            return self.is_reference_type(from)
                && self.is_reference_type(to)
                && self.may_be_instance(from, to);
        }
        let is_open = |ty| !self.is_sealed(ty) || (self.mentions_params(ty) && !self.is_value_type(ty));
        (self.is_interface(from) && is_open(to)) || (self.is_interface(to) && is_open(from))
    }

    pub fn tuple_pairs(&self, from: Ty, to: Ty) -> Option<Vec<(Ty, Ty)>> {
        let (from, to) = (self.tuple_elements(from)?, self.tuple_elements(to)?);
        (from.len() == to.len()).then(|| from.iter().copied().zip(to.iter().copied()).collect())
    }

    /// The most specific operator from `from` to `to`. `constant_fits` names further types that the
    /// source converts to, if it is a constant.
    pub fn user_conversion(
        &self,
        from: Ty,
        to: Ty,
        is_cast: bool,
        constant_fits: impl Fn(Ty) -> bool,
    ) -> Option<UserConversion> {
        if from.keyword().is_some() && to.keyword().is_some() {
            return None;
        }
        let (source, target) = (self.without_nullable(from), self.without_nullable(to));
        let encompassed =
            |a, b| !self.is_interface(a) && !self.is_interface(b) && self.is_standard_implicit(a, b);
        let takes_source = |ty| encompassed(from, ty) || constant_fits(ty);
        let can_lift = source != from && (is_cast || self.can_be_null(to));
        let mut candidates = self.conversion_operators(&[source, target], is_cast);
        candidates.retain(|op| {
            let takes = takes_source(op.from) || (can_lift && encompassed(source, op.from));
            (takes || (is_cast && encompassed(op.from, from)))
                && (encompassed(op.to, to) || (is_cast && encompassed(target, op.to)))
        });
        let narrowest =
            |types: Vec<Ty>| types.iter().copied().find(|&a| types.iter().all(|&b| encompassed(a, b)));
        let widest =
            |types: Vec<Ty>| types.iter().copied().find(|&a| types.iter().all(|&b| encompassed(b, a)));
        let sources = || candidates.iter().map(|op| op.from);
        let targets = || candidates.iter().map(|op| op.to);
        let best_source = sources()
            .find(|&ty| self.same(ty, from))
            .or_else(|| sources().find(|&ty| self.same(ty, source)))
            .or_else(|| narrowest(sources().filter(|&ty| takes_source(ty)).collect()))
            .or_else(|| widest(sources().collect()))?;
        let best_target = targets()
            .find(|&ty| self.same(ty, target))
            .or_else(|| widest(targets().filter(|&ty| encompassed(ty, to)).collect()))
            .or_else(|| narrowest(targets().collect()))?;
        candidates.iter().copied().find(|op| (op.from, op.to) == (best_source, best_target))
    }

    pub fn conversion_operators(&self, types: &[Ty], is_cast: bool) -> Vec<UserConversion> {
        let kinds = &[names::IMPLICIT, names::EXPLICIT][..1 + usize::from(is_cast)];
        let owners = types.iter().filter(|ty| ty.keyword().is_none()).flat_map(|&ty| self.base_chain(ty));
        let methods =
            owners.flat_map(|owner| kinds.iter().flat_map(move |name| self.declared_named(owner, name)));
        let describe = |method| {
            let signature = self.signature(method).ok()?;
            let [source] = &signature.params[..] else {
                return None;
            };
            (!source.is_writable_ref()).then_some(UserConversion {
                method,
                from: source.ty,
                to: signature.returns,
            })
        };
        methods.filter_map(describe).collect()
    }

    /// The type among `types` to which all the others convert.
    pub fn common_type(&self, types: &[Ty]) -> Option<Ty> {
        let mut distinct: Vec<Ty> = Vec::new();
        for &ty in types {
            if !distinct.contains(&ty) {
                distinct.push(ty);
            }
        }
        let takes_all =
            |&to: &Ty| to != Ty::NULL && distinct.iter().all(|&from| self.converts_implicitly(from, to));
        distinct.iter().copied().find(takes_all)
    }
}

/// The implicit numeric conversions.
fn widens(from: Ty, to: Ty) -> bool {
    if !from.is_numeric() || !to.is_numeric() || to == Ty::CHAR {
        return false;
    }
    match (from.primitive(), to.primitive()) {
        (Some(narrow), Some(wide)) => narrow.fits_in(wide) || (wide.is_float() && !narrow.is_float()),
        _ => from.is_integral(),
    }
}
