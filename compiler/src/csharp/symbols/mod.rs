//! What the sources declare: namespaces, types and members, each resolved when first asked for.

mod attributes;
mod check;
mod classify;
mod constraints;
mod conversions;
mod declare;
mod display;
mod hierarchy;
mod index;
mod lookup;
mod members;
mod missing;
pub(super) mod names;
mod overrides;
mod records;
mod resolve;
mod scopes;
mod synthesize;
mod types;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ahash::HashMap;

pub use attributes::attribute_name;
pub(super) use attributes::{find_attribute, forbids_inlining, text_argument, text_arguments};
pub(super) use conversions::UserConversion;
pub(super) use index::{Def, DefId, Index, LIBRARY, NamespaceId};
pub(super) use members::{Implementation, MemberDef, MemberId, MemberKind, Param, Role, Sig, Synthesized};
pub(super) use resolve::Entity;
pub(super) use scopes::ScopeKind;
pub(super) use types::{Subst, TyKind, Tys};

pub use members::Member;
pub use scopes::Scope;
pub use types::Ty;

use super::Sources;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::Name;

/// A list that grows while its items are in use.
pub(super) struct Table<T>(RefCell<Vec<Rc<T>>>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T> Table<T> {
    fn get(&self, index: u32) -> Rc<T> {
        self.0.borrow()[index as usize].clone()
    }

    fn len(&self) -> u32 {
        self.0.borrow().len() as u32
    }

    fn push(&self, item: T) -> u32 {
        self.0.borrow_mut().push(Rc::new(item));
        self.len() - 1
    }
}

pub(super) struct Symbols<'w> {
    pub sources: &'w dyn Sources,
    pub index: Index<'w>,
    scopes: Table<scopes::ScopeData<'w>>,
    types: RefCell<types::Interner>,
    type_params: Table<types::TypeParam>,
    members: Table<MemberDef<'w>>,
    supertypes: RefCell<HashMap<Ty, Rc<[Ty]>>>,
    anonymous_types: RefCell<HashMap<Vec<Name>, DefId>>,
    /// How many questions about variance are open, each inside the last.
    variance_depth: Cell<u32>,
    pub warnings: RefCell<Vec<Diagnostic>>,
}

impl<'w> Symbols<'w> {
    pub fn new(sources: &'w dyn Sources) -> Self {
        let symbols = Symbols {
            sources,
            index: Index::default(),
            scopes: Table::default(),
            types: RefCell::default(),
            type_params: Table::default(),
            members: Table::default(),
            supertypes: RefCell::default(),
            anonymous_types: RefCell::default(),
            variance_depth: Cell::new(0),
            warnings: RefCell::default(),
        };
        symbols.index_sources();
        symbols
    }
}
