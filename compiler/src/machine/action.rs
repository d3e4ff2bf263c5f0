//! Actions: the vocabulary that a machine shares with the system under test.

use mvm_vm::{Span, TypeId};

/// An index into [`MachineDefinition::actions`](super::MachineDefinition::actions).
pub type ActionId = usize;

/// A method, constructor or event of the implementation.
#[derive(Clone, Debug)]
pub struct Action {
    /// The member's name; for a constructor, the simple name of its type.
    pub name: String,
    /// The full name of the declaring type, or the name as written if there is no such type.
    pub declaring_type: String,
    pub kind: ActionKind,
    /// Declared by an adapter interface: it is not static, yet has no receiver slot.
    pub on_adapter: bool,
    /// No source declares the member.
    pub is_abstract: bool,
    /// The delegate type of an event that a source declares, as fully qualified C#.
    pub delegate_type: Option<String>,
    /// The receiver if there is one, the parameters in order, then the result unless it is void.
    /// A constructor's receiver is the new object.
    pub slots: Vec<Slot>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    Method,
    Constructor,
    Event,
}

/// A place for one value in an action.
#[derive(Clone, Debug)]
pub struct Slot {
    /// The parameter's name, `this` or `result`.
    pub name: String,
    pub role: Role,
    /// The type that the model uses for it.
    pub ty: TypeId,
    /// The type that the implementation declares, as fully qualified C#.
    pub implementation_type: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Receiver,
    In,
    Out,
    Ref,
    Result,
}

/// Which atomic part of an action a step is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    Call,
    Return,
    Event,
}

/// An atomic action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol {
    pub action: ActionId,
    pub phase: Phase,
}

impl Action {
    /// Its atomic parts, in the order in which they occur.
    pub fn phases(&self) -> &'static [Phase] {
        match self.kind {
            ActionKind::Event => &[Phase::Event],
            ActionKind::Method | ActionKind::Constructor => &[Phase::Call, Phase::Return],
        }
    }
}

impl Role {
    /// Whether a step of this phase carries a value in a slot of this role.
    pub fn is_in(self, phase: Phase) -> bool {
        match self {
            Role::Receiver | Role::Ref => true,
            Role::In => phase != Phase::Return,
            Role::Out | Role::Result => phase != Phase::Call,
        }
    }
}
