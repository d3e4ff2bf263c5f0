//! Pairs types with their supertypes as both become known, without trying every pair.

use ahash::HashMap;

use crate::csharp::symbols::{DefId, Symbols, Ty, TyKind};
use crate::syntax::ast::Variance;

/// A definition (none for an array) and a mark of its first type argument.
/// A type and each of its supertypes have a key in common.
type Key = (Option<DefId>, Option<Ty>);

/// Types on offer, and types that are wanted, each with a number of the caller's.
pub(super) struct SubtypeIndex<Offer, Wanted> {
    offers: HashMap<Key, Vec<(Ty, Offer)>>,
    wanted: HashMap<Key, Vec<(Ty, Wanted)>>,
}

impl<Offer, Wanted> Default for SubtypeIndex<Offer, Wanted> {
    fn default() -> Self {
        SubtypeIndex { offers: HashMap::default(), wanted: HashMap::default() }
    }
}

impl<Offer: Copy + Ord, Wanted: Copy + Ord> SubtypeIndex<Offer, Wanted> {
    pub fn add_offer(&mut self, sym: &Symbols, ty: Ty, offer: Offer) {
        for key in offer_keys(sym, ty) {
            self.offers.entry(key).or_default().push((ty, offer));
        }
    }

    pub fn add_wanted(&mut self, sym: &Symbols, ty: Ty, wanted: Wanted) {
        for key in keys(sym, ty, Variance::In, false) {
            self.wanted.entry(key).or_default().push((ty, wanted));
        }
    }

    /// The offers that are subtypes of `ty`.
    pub fn offers_of(&self, sym: &Symbols, ty: Ty) -> Vec<Offer> {
        matches(&self.offers, &keys(sym, ty, Variance::In, false), |offer| sym.is_subtype(offer, ty))
    }

    /// The wanted types that are supertypes of `ty`.
    pub fn wanted_of(&self, sym: &Symbols, ty: Ty) -> Vec<Wanted> {
        matches(&self.wanted, &offer_keys(sym, ty), |wanted| sym.is_subtype(ty, wanted))
    }
}

fn matches<T: Copy + Ord>(
    table: &HashMap<Key, Vec<(Ty, T)>>,
    keys: &[Key],
    fits: impl Fn(Ty) -> bool,
) -> Vec<T> {
    let entries = keys.iter().filter_map(|key| table.get(key)).flatten();
    let mut found: Vec<T> = entries.filter(|(ty, _)| fits(*ty)).map(|&(_, item)| item).collect();
    found.sort_unstable();
    found.dedup();
    found
}

fn offer_keys(sym: &Symbols, ty: Ty) -> Vec<Key> {
    let is_array = sym.array_shape(ty).is_some();
    sym.supertypes(ty).iter().flat_map(|&base| keys(sym, base, Variance::Out, is_array)).collect()
}

/// Where the first parameter has the variance `widening`, each supertype of the argument gives a key.
fn keys(sym: &Symbols, ty: Ty, widening: Variance, always_widens: bool) -> Vec<Key> {
    let def = sym.def_of(ty);
    let first = match sym.kind(ty) {
        TyKind::Array(element) => element,
        _ if let Some(&first) = sym.args(ty).first() => first,
        _ => return vec![(def, None)],
    };
    let widens = always_widens || def.is_some_and(|def| sym.variance(def, 0) == widening);
    match widens && sym.is_reference_type(first) {
        true => sym.supertypes(first).iter().map(|&base| (def, Some(mark(sym, base)))).collect(),
        false => vec![(def, Some(mark(sym, first)))],
    }
}

/// The same for all types that variance can relate.
fn mark(sym: &Symbols, ty: Ty) -> Ty {
    let is_variant =
        |&def: &DefId| (0..sym.args(ty).len()).any(|at| sym.variance(def, at) != Variance::Invariant);
    match sym.array_shape(ty) {
        Some(_) => Ty::VOID,
        None => sym.def_of(ty).filter(is_variant).map_or(sym.erased(ty), |def| sym.header(def).this),
    }
}
