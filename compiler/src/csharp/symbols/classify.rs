//! What sort of type a type is: a value or a reference, an enum, a nullable value, a tuple, an array.

use std::rc::Rc;

use mvm_vm::Scalar;

use super::{Symbols, Ty, TyKind};
use crate::syntax::ast::{Constraint, TypeDeclKind};

/// The library's classes for arrays of rank 2 and more.
pub(super) const RECTANGULAR: [&str; 3] = ["Array2", "Array3", "Array4"];

impl Symbols<'_> {
    pub fn decl_kind(&self, ty: Ty) -> Option<TypeDeclKind> {
        Some(self.header(self.def_of(ty)?).kind)
    }

    pub fn is_interface(&self, ty: Ty) -> bool {
        ty.keyword().is_none() && self.decl_kind(ty) == Some(TypeDeclKind::Interface)
    }

    pub fn is_enum(&self, ty: Ty) -> bool {
        ty.keyword().is_none() && self.decl_kind(ty) == Some(TypeDeclKind::Enum)
    }

    pub fn is_delegate(&self, ty: Ty) -> bool {
        ty.keyword().is_none() && self.decl_kind(ty) == Some(TypeDeclKind::Delegate)
    }

    /// A type parameter is one only if a constraint says so.
    pub fn is_value_type(&self, ty: Ty) -> bool {
        if ty.keyword().is_some() {
            return ty != Ty::STRING && ty != Ty::OBJECT;
        }
        match self.decl_kind(ty) {
            Some(kind) => matches!(kind, TypeDeclKind::Struct | TypeDeclKind::Enum),
            None => self.has_constraint(ty, &Constraint::Struct),
        }
    }

    /// A type parameter is one only if a constraint says so.
    pub fn is_reference_type(&self, ty: Ty) -> bool {
        if !self.is_param(ty) {
            return !self.is_value_type(ty);
        }
        let is_class =
            |&bound: &Ty| self.decl_kind(bound) == Some(TypeDeclKind::Class) && !self.is_boxing_root(bound);
        self.supertypes(ty)
            .iter()
            .any(|bound| is_class(bound) || self.has_constraint(*bound, &Constraint::Class))
    }

    /// `object`, `ValueType` or `Enum`: a class from which value types derive.
    fn is_boxing_root(&self, ty: Ty) -> bool {
        ty == Ty::OBJECT
            || self.is_library(ty, "System", "ValueType")
            || self.is_library(ty, "System", "Enum")
    }

    /// The representation of a primitive type or an enum.
    pub fn scalar(&self, ty: Ty) -> Option<Scalar> {
        ty.primitive().or_else(|| self.enum_underlying(ty)?.primitive())
    }

    /// The `T` of `T?`.
    pub fn nullable_value(&self, ty: Ty) -> Option<Ty> {
        self.is_library(ty, "System", "Nullable").then(|| self.args(ty).first().copied())?
    }

    pub fn without_nullable(&self, ty: Ty) -> Ty {
        self.nullable_value(ty).unwrap_or(ty)
    }

    pub fn can_be_null(&self, ty: Ty) -> bool {
        self.is_reference_type(ty) || self.nullable_value(ty).is_some()
    }

    pub fn tuple_elements(&self, ty: Ty) -> Option<Rc<[Ty]>> {
        self.is_library(ty, "System", "ValueTuple").then(|| self.args(ty))
    }

    /// The element type and the rank of an array.
    pub fn array_shape(&self, ty: Ty) -> Option<(Ty, usize)> {
        if let TyKind::Array(element) = self.kind(ty) {
            return Some((element, 1));
        }
        let position = (RECTANGULAR.iter()).position(|name| self.is_library(ty, "Mvm", name))?;
        Some((self.args(ty)[0], position + 2))
    }
}
