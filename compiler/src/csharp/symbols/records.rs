//! Which records are values, and which types have an equality of their own.

use super::{Implementation, Member, MemberKind, Role, Symbols, Ty, find_attribute};
use crate::syntax::ast::{AccessorKind, Modifiers};

impl Symbols<'_> {
    pub fn is_record(&self, ty: Ty) -> bool {
        self.def_of(ty).is_some_and(|def| self.header(def).is_record)
    }

    /// A record class, unless it is a model object: one that changes, and has rules to do that.
    pub fn is_value_record(&self, ty: Ty) -> bool {
        let is_rule = |member: Member| {
            let def = self.member(member.id);
            !def.is_static()
                && ["Rule", "Action"].iter().any(|name| find_attribute(def.attributes, name).is_some())
        };
        let has_rules = || self.base_chain(ty).flat_map(|class| self.declared_members(class)).any(is_rule);
        self.is_record(ty) && !self.is_value_type(ty) && !(self.is_mutable_record(ty) && has_rules())
    }

    /// The records without type parameters that derive from a record.
    pub fn derived_records(&self, base: Ty) -> Vec<Ty> {
        if !self.is_record(base) || self.is_final(base) {
            return Vec::new();
        }
        let declared = self.index.declared.borrow().clone();
        let mut types = self.plain_types_from(declared);
        types.retain(|&ty| ty != base && self.is_record(ty) && self.is_subtype(ty, base));
        types
    }

    /// Whether it is a record class with a field that can be written after its initialisation.
    pub fn is_mutable_record(&self, ty: Ty) -> bool {
        let can_change = |class: Ty| {
            let fixed: Vec<_> = (self.declared_members(class).into_iter())
                .filter_map(|member| match self.member(member.id).kind {
                    MemberKind::Property { setter: Some(setter), backing, .. } => backing.filter(|_| {
                        matches!(
                            self.member(setter).kind,
                            MemberKind::Method(Role::Accessor(AccessorKind::Init), _)
                        )
                    }),
                    _ => None,
                })
                .collect();
            self.instance_fields(class).iter().any(|(field, _)| {
                !self.member(field.id).modifiers.has(Modifiers::READONLY) && !fixed.contains(&field.id)
            })
        };
        self.is_record(ty) && !self.is_value_type(ty) && self.base_chain(ty).any(can_change)
    }

    /// Whether `Equals` or `GetHashCode`, as `name` says, may differ from what a modeling collection does.
    pub fn has_own(&self, ty: Ty, name: &str) -> bool {
        let is_written = |method: Member| {
            let def = self.member(method.id);
            !self.is_from_library(method.owner)
                && !def.is_static()
                && def.param_syntax.len() <= 1
                && matches!(def.kind, MemberKind::Method(_, Implementation::Source(_)))
        };
        self.is_anonymous(ty)
            || self.is_library(ty, "System", "Tuple")
            || (self.shape(ty).is_none()
                && self.base_chain(ty).flat_map(|class| self.declared_named(class, name)).any(is_written))
    }
}
