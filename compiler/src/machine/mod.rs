//! Machine definitions: what a Cord machine means, as plain data with every name resolved.
//!
//! Machine invocations are already replaced by their bodies, types are those of the model (after
//! `TypeBinding`), and embedded C# is compiled to functions of the machine's `Program`.

mod action;
mod expression;
mod model_program;
mod pattern;

pub use action::{Action, ActionId, ActionKind, Phase, Role, Slot, Symbol};
pub use expression::{Composition, Construct, CoverageOptions, Expression, Invocation, TestOptions};
pub use model_program::{
    ActionConstraint, ExpansionPoint, ModelProgram, Modes, Passing, Predicate, Rule, RuleParameter,
};
pub use pattern::{Code, Pattern, Variable, VariableId};

use mvm_vm::{FuncId, Span, TypeId};

use crate::cord::Switches;

/// One machine, with all that it invokes.
#[derive(Clone, Debug)]
pub struct MachineDefinition {
    pub name: String,
    pub span: Span,
    pub switches: Switches,
    /// Every action that the machine, or one that it invokes, can name.
    pub actions: Vec<Action>,
    /// Every variable of every `let`, machine invocation and rule.
    pub variables: Vec<Variable>,
    /// The machine's own parameters are an outermost [`Expression::Let`].
    pub body: Expression,
    pub probes: Vec<Probe>,
    /// The `bound T = n` clauses of its configs.
    pub instance_bounds: Vec<(TypeId, u32)>,
}

/// A `[Probe]` member.
#[derive(Clone, Debug)]
pub struct Probe {
    /// `Namespace.Class.Member`.
    pub name: String,
    /// Takes nothing and returns a value of `ty`.
    pub function: FuncId,
    pub ty: TypeId,
}
