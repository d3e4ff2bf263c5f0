//! One open value, and what is known of it.

use std::sync::Arc;

use super::formula::Formula;
use super::{Domain, Term};
use crate::program::TypeId;
use crate::scalar::{Scalar, Word};

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub ty: TypeId,
    /// The parameter or variable that it stands for, with the path of a field.
    pub name: Arc<str>,
    pub(super) content: Content,
    /// Terms with cells that it is known not to equal.
    pub differs: Vec<Term>,
    /// A label has shown it as the variable `name`, so a test knows its value from then on.
    pub observed: bool,
    /// Parameter expansion leaves it open.
    pub kept: bool,
    /// Nothing but its type has constrained it yet.
    pub untouched: bool,
    /// While it is untouched, it may be given an undeclared value of its enum.
    pub(super) may_widen: bool,
    /// How often it was split while too large to list.
    pub(super) splits: u32,
    /// It began as a formula, and has only borrowed its type and name.
    pub(super) is_derived: bool,
    /// Its value in the heap, once code has needed that.
    pub(super) word: Option<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    /// At least two values.
    Free(Domain),
    Bound(Term),
    Derived(Formula, Scalar),
}

impl Cell {
    pub(super) fn new(ty: TypeId, name: Arc<str>, content: Content) -> Cell {
        Cell {
            ty,
            name,
            content,
            differs: Vec::new(),
            observed: false,
            kept: false,
            untouched: true,
            may_widen: true,
            splits: 0,
            is_derived: false,
            word: None,
        }
    }

    pub fn free(ty: TypeId, name: Arc<str>, domain: Domain) -> Cell {
        Cell::new(ty, name, Content::Free(domain))
    }

    /// `None` once it has a value.
    pub fn domain(&self) -> Option<&Domain> {
        match &self.content {
            Content::Free(domain) => Some(domain),
            _ => None,
        }
    }

    /// Whether a script may still give it an undeclared value of its enum.
    pub(super) fn takes_undeclared_values(&self) -> bool {
        self.untouched && self.may_widen && !self.observed && self.domain().is_some()
    }
}
