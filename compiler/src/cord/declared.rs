//! An action once it is resolved, in the compiler's types.

use super::types::BoundType;
use crate::csharp::{Compiler, Ty};
use crate::machine::{Action, ActionKind, Role, Slot};
use crate::source::Span;
use crate::syntax::ast::{Name, Passing};

/// What tells one action from another.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct ActionKey {
    pub owner: String,
    pub name: Name,
    pub is_event: bool,
    pub slots: Vec<(Role, Ty)>,
}

#[derive(Clone)]
pub(super) struct Declared {
    pub name: Name,
    /// The full name of the implementation's type.
    pub owner: String,
    pub kind: ActionKind,
    pub on_adapter: bool,
    pub origin: Origin,
    pub slots: Vec<DeclaredSlot>,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct DeclaredSlot {
    pub name: Name,
    pub role: Role,
    pub ty: BoundType,
}

/// Where an action comes from.
#[derive(Clone)]
pub(super) enum Origin {
    Script,
    Member,
    /// An event, with its delegate type.
    Event(String),
}

impl Declared {
    pub fn parameters(&self) -> impl Iterator<Item = (usize, &DeclaredSlot)> {
        let slots = self.slots.iter().enumerate();
        slots.filter(|(_, slot)| !matches!(slot.role, Role::Receiver | Role::Result))
    }

    pub fn slot_of(&self, role: Role) -> Option<usize> {
        self.slots.iter().position(|slot| slot.role == role)
    }

    /// As in `Adapter.Put(int, out string)`.
    pub fn describe(&self, compiler: &Compiler<'_>) -> String {
        let parameters = self.parameters().map(|(_, slot)| slot.describe(compiler));
        let parameters = parameters.collect::<Vec<_>>().join(", ");
        match self.owner.rsplit('.').next().filter(|owner| !owner.is_empty()) {
            Some(owner) if self.kind != ActionKind::Constructor => {
                format!("{owner}.{}({parameters})", self.name)
            }
            _ => format!("{}({parameters})", self.name),
        }
    }

    pub fn linked(&self, compiler: &mut Compiler<'_>) -> Action {
        let slots = self.slots.iter().map(|slot| Slot {
            name: slot.name.to_string(),
            role: slot.role,
            ty: compiler.type_id(slot.ty.model),
            implementation_type: slot.ty.implementation.clone(),
        });
        Action {
            name: self.name.to_string(),
            declaring_type: self.owner.clone(),
            kind: self.kind,
            on_adapter: self.on_adapter,
            is_abstract: matches!(self.origin, Origin::Script),
            delegate_type: match &self.origin {
                Origin::Event(delegate) => Some(delegate.clone()),
                _ => None,
            },
            slots: slots.collect(),
            span: self.span,
        }
    }
}

impl DeclaredSlot {
    pub fn describe(&self, compiler: &Compiler<'_>) -> String {
        let passing = match self.role {
            Role::Out => "out ",
            Role::Ref => "ref ",
            _ => "",
        };
        format!("{passing}{}", compiler.display(self.ty.model))
    }
}

pub(super) fn role_of(passing: Passing) -> Role {
    match passing {
        Passing::Value | Passing::In => Role::In,
        Passing::Out => Role::Out,
        Passing::Ref => Role::Ref,
    }
}
