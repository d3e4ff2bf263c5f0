//! Where fields lie, and what the words of a value are.

use std::rc::Rc;

use ahash::HashMap;
use mvm_vm::Scalar;

use super::Linker;
use crate::csharp::problem::with_stack;
use crate::csharp::symbols::{Member, MemberId, Ty};

/// How many fields a struct may have, with those of the structs inside it.
const LARGEST_STRUCT: u32 = 4096;

#[derive(Default)]
pub(super) struct Layouts {
    /// `None` while it is being worked out.
    of_types: HashMap<Ty, Option<Rc<Layout>>>,
}

/// The instance fields of a class or a struct, inherited ones first.
#[derive(Clone, Default)]
pub(in crate::csharp) struct Layout {
    pub fields: Vec<Slot>,
    offsets: HashMap<MemberId, u32>,
    pub words: u32,
    /// With those of the structs inside it.
    field_count: u32,
}

#[derive(Clone, Copy)]
pub(in crate::csharp) struct Slot {
    pub field: Member,
    pub ty: Ty,
    pub offset: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::csharp) enum WordKind {
    Number(Scalar),
    Reference(Ty),
}

impl Linker<'_> {
    pub fn layout(&mut self, ty: Ty) -> Rc<Layout> {
        match self.layouts.of_types.get(&ty) {
            Some(Some(known)) => return known.clone(),
            Some(None) => self.refuse(format!("the struct `{}` contains itself", self.sym().display(ty))),
            None => {}
        }
        if !self.check_size(ty) {
            return Rc::default();
        }
        self.layouts.of_types.insert(ty, None);
        let layout = Rc::new(with_stack(|| self.lay_out(ty)));
        self.layouts.of_types.insert(ty, Some(layout.clone()));
        layout
    }

    fn lay_out(&mut self, ty: Ty) -> Layout {
        let is_struct = self.sym().is_value_type(ty);
        let base = self.sym().base_class(ty).filter(|&base| base != Ty::OBJECT && !is_struct);
        let mut layout =
            base.map_or_else(Layout::default, |base| Layout::clone(&self.layout(self.sym().erased(base))));
        for (field, ty) in self.sym().instance_fields(ty) {
            let (ty, offset) = (self.sym().erased(ty), layout.words);
            let outer_site = self.site;
            if !self.sym().is_from_library(field.owner) {
                self.site = self.sym().member(field.id).span;
            }
            layout.words += self.words(ty);
            layout.field_count += 1 + if self.is_struct(ty) { self.layout(ty).field_count } else { 0 };
            if is_struct && layout.field_count > LARGEST_STRUCT {
                self.refuse(format!(
                    "a struct can have at most {LARGEST_STRUCT} fields, those of inner structs included"
                ));
                return Layout::default();
            }
            self.site = outer_site;
            layout.fields.push(Slot { field, ty, offset });
            layout.offsets.insert(field.id, offset);
        }
        layout
    }

    /// How many registers a value of this type takes.
    pub fn words(&mut self, ty: Ty) -> u32 {
        match ty {
            Ty::VOID => 0,
            _ if self.is_struct(ty) => self.layout(ty).words,
            _ => 1,
        }
    }

    fn is_struct(&self, ty: Ty) -> bool {
        self.sym().scalar(ty).is_none() && self.sym().is_value_type(ty)
    }

    /// In words from the first field.
    pub fn offset(&mut self, field: Member) -> u32 {
        self.layout(field.owner).offsets.get(&field.id).copied().unwrap_or(0)
    }

    pub fn word_kinds(&mut self, ty: Ty) -> Vec<WordKind> {
        match self.sym().scalar(ty) {
            Some(scalar) => vec![WordKind::Number(scalar)],
            None if self.is_struct(ty) => self
                .layout(ty)
                .fields
                .iter()
                .flat_map(|slot| with_stack(|| self.word_kinds(slot.ty)))
                .collect(),
            None => vec![WordKind::Reference(ty)],
        }
    }

    /// Whether a reference of this type may be to something that is equal by content.
    pub fn may_have_content(&self, ty: Ty) -> bool {
        let sym = self.sym();
        // The library marks some classes whose bases are not marked.
        let is_library_base = sym.is_from_library(ty) && !sym.is_sealed(ty) && sym.array_shape(ty).is_none();
        ty == Ty::STRING
            || is_library_base
            || sym.is_delegate(ty)
            || sym.is_interface(ty)
            || sym.shape(ty).is_some()
            || sym.is_value_record(ty)
    }

    /// Whether an object with identity may be reached from a value of this type.
    pub fn may_hold_objects(&mut self, ty: Ty) -> bool {
        let mut seen = vec![ty];
        let mut next = 0;
        while let Some(&ty) = seen.get(next) {
            next += 1;
            let is_value = self.sym().is_value_type(ty)
                || ty == Ty::STRING
                || (self.is_immutable_class(ty) && self.sym().is_final(ty));
            if !is_value || !self.check_size(ty) {
                return true;
            }
            for part in self.parts(ty) {
                if !seen.contains(&part) {
                    seen.push(part);
                }
            }
        }
        false
    }

    fn is_immutable_class(&self, ty: Ty) -> bool {
        let sym = self.sym();
        sym.shape(ty).is_some()
            || (sym.is_record(ty) && !sym.is_mutable_record(ty) && !self.is_declared_native(ty))
    }

    /// The types of the fields and the elements.
    pub(super) fn parts(&mut self, ty: Ty) -> Vec<Ty> {
        self.layout(ty).fields.iter().map(|slot| slot.ty).chain(self.collection_element(ty)).collect()
    }

    /// The element type of an array of rank 1, a sequence, a set or a map.
    pub(super) fn collection_element(&self, ty: Ty) -> Option<Ty> {
        let sym = self.sym();
        match sym.array_shape(ty) {
            Some((element, 1)) => Some(element),
            _ => sym.shape(ty).filter(|shape| shape != "Value").and_then(|_| sym.enumerated_type(ty)),
        }
    }
}
