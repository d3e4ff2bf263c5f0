//! Terms: values that live outside the heap, and may have open parts.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::program::{Program, TypeId, TypeKind};
use crate::scalar::{Scalar, Word};

/// The number of an open value in its [`Cells`](super::Cells).
pub type CellId = u32;
/// Cells in the order in which they were met, each once.
pub type CellList = SmallVec<[CellId; 8]>;

/// A value. Terms without cells are the same exactly if the values have the same bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Null,
    /// Also a bool, char or enum.
    Int(i128),
    /// The bits of an `f64`.
    Float(Word),
    Text(Arc<[u16]>),
    /// A struct or compound value, field by field.
    Record(TypeId, Arc<[Term]>),
    /// An array or sequence; or a set or map, sorted as terms.
    Items(TypeId, Arc<[Term]>),
    /// A value of a value type, behind a reference. It has one part.
    Boxed(TypeId, Arc<[Term]>),
    /// An object that a label has shown, by its place among those.
    Object(u32),
    /// Any other object. The address is good until the next restore.
    Unexposed(Word),
    Cell(CellId),
}

impl Term {
    pub fn scalar(scalar: Scalar, word: Word) -> Term {
        match scalar.is_float() {
            true => Term::Float(word),
            false => Term::Int(scalar.integer(word)),
        }
    }

    /// A collection of type `ty`. A set or map drops repeated items.
    pub fn items(program: &Program, ty: TypeId, mut items: Vec<Term>) -> Term {
        if is_unordered(program, ty) {
            items.sort();
            items.dedup();
        }
        Term::Items(ty, items.into())
    }

    /// The default value of a type.
    pub fn zero(program: &Program, ty: TypeId) -> Term {
        let def = program.ty(ty);
        match def.kind.scalar() {
            Some(scalar) => Term::scalar(scalar, 0),
            None if def.kind.is_reference() => Term::Null,
            None => Term::Record(ty, def.fields.iter().map(|f| Term::zero(program, f.ty)).collect()),
        }
    }

    pub fn parts(&self) -> &[Term] {
        match self {
            Term::Record(_, parts) | Term::Items(_, parts) | Term::Boxed(_, parts) => parts,
            _ => &[],
        }
    }

    /// Whether `test` holds for this term or for one inside it.
    pub fn any(&self, test: &mut impl FnMut(&Term) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.any(test))
    }

    pub fn is_ground(&self) -> bool {
        !self.any(&mut |term| matches!(term, Term::Cell(_)))
    }

    /// Adds to `cells` those of this term that it lacks.
    pub fn collect_cells(&self, cells: &mut CellList) {
        match self {
            Term::Cell(cell) if !cells.contains(cell) => cells.push(*cell),
            _ => self.parts().iter().for_each(|part| part.collect_cells(cells)),
        }
    }

    /// This term with `replace` applied to each part that has no parts.
    pub fn map_leaves(&self, replace: &mut impl FnMut(&Term) -> Term) -> Term {
        let mut mapped = |parts: &[Term]| parts.iter().map(|part| part.map_leaves(replace)).collect();
        match self {
            Term::Record(ty, parts) => Term::Record(*ty, mapped(parts)),
            Term::Boxed(ty, parts) => Term::Boxed(*ty, mapped(parts)),
            Term::Items(ty, parts) => Term::Items(*ty, mapped(parts)),
            leaf => replace(leaf),
        }
    }

    /// This term with `replace` applied to each of its own parts. A set or map is put in order again.
    pub(super) fn map_parts(&self, program: &Program, replace: impl FnMut(&Term) -> Term) -> Term {
        let parts = self.parts().iter().map(replace);
        match *self {
            Term::Record(ty, _) => Term::Record(ty, parts.collect()),
            Term::Boxed(ty, _) => Term::Boxed(ty, parts.collect()),
            Term::Items(ty, _) => Term::items(program, ty, parts.collect()),
            _ => self.clone(),
        }
    }

    /// Appends the fields of a record, and theirs in turn; any other term is its own one field.
    pub(super) fn flatten_into(&self, fields: &mut Vec<Term>) {
        match self.has_fields() {
            true => self.parts().iter().for_each(|part| part.flatten_into(fields)),
            false => fields.push(self.clone()),
        }
    }

    pub(super) fn has_fields(&self) -> bool {
        matches!(self, Term::Record(..) | Term::Boxed(..))
    }

    /// The word of a number or of null.
    pub(super) fn word(&self) -> Option<Word> {
        match *self {
            Term::Int(value) => Some(value as Word),
            Term::Float(bits) => Some(bits),
            Term::Null => Some(0),
            _ => None,
        }
    }
}

pub(super) fn is_unordered(program: &Program, ty: TypeId) -> bool {
    matches!(program.ty(ty).kind, TypeKind::Set(_) | TypeKind::Map(_))
}
