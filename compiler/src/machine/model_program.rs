//! Model programs: the rules and state predicates in scope, bound to actions.

use mvm_vm::{FuncId, Span, TypeId};

use super::{ActionId, Invocation, Pattern, VariableId};
use crate::cord::Switches;

/// `construct model program`, after `Scope` and `Features` have selected its members.
#[derive(Clone, Debug)]
pub struct ModelProgram {
    /// In declaration order.
    pub rules: Vec<Rule>,
    /// The `where` clauses of the config's actions; at most one for each action.
    pub constraints: Vec<ActionConstraint>,
    /// The config's `domain T = D` clauses.
    pub type_domains: Vec<(TypeId, Pattern)>,
    pub accepting_conditions: Vec<Predicate>,
    pub invariants: Vec<Predicate>,
    pub filters: Vec<Predicate>,
    pub modes: Modes,
    /// The explored machine's switches, overridden by those that the `from` config sets, and those
    /// by the command line's.
    pub switches: Switches,
    pub span: Span,
}

/// A `[Rule]` member.
#[derive(Clone, Debug)]
pub struct Rule {
    /// `Class.Member`.
    pub name: String,
    /// The member itself: it takes `receiver`, if there is one, and then `parameters`. For a
    /// constructor, a static function that takes `parameters` and returns the new object.
    pub function: FuncId,
    /// The action pattern. Its slots name the variables below.
    pub action: Invocation,
    /// `this`, except in a constructor.
    pub receiver: Option<VariableId>,
    pub parameters: Vec<RuleParameter>,
    /// `result`, or the `this` of a constructor.
    pub result: Option<VariableId>,
    /// `None` for the default feature.
    pub feature: Option<String>,
    /// `ModeTransition = "a,b->c"` needs and removes `a` and `b`, then adds `c`.
    pub modes_from: Vec<String>,
    pub modes_to: Vec<String>,
    pub expansion_point: ExpansionPoint,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct RuleParameter {
    pub variable: VariableId,
    pub passing: Passing,
    /// Its `[Domain]`. The code of an instance member takes the rule's `receiver`.
    pub domain: Option<Pattern>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    Out,
    Ref,
}

/// When a rule's open parameters are given values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExpansionPoint {
    #[default]
    OnExit,
    OnEntry,
    OnBranch,
    None,
}

/// The `where` clause of an action.
#[derive(Clone, Debug)]
pub struct ActionConstraint {
    pub action: ActionId,
    /// `x in D`, by the index of the slot.
    pub domains: Vec<(usize, Pattern)>,
    /// `{. .}`: a static function that takes every slot of the action, in order and by value.
    pub code: Option<FuncId>,
}

/// An accepting condition, invariant or filter.
#[derive(Clone, Debug)]
pub struct Predicate {
    /// `Class.Member`.
    pub name: String,
    /// Returns a bool, and takes nothing but its receiver.
    pub function: FuncId,
    /// For an instance member, the class on all of whose instances it must hold.
    pub receiver: Option<TypeId>,
    pub span: Span,
}

/// The mode attributes of the classes in scope.
#[derive(Clone, Debug, Default)]
pub struct Modes {
    pub initial: Vec<String>,
    /// The tags of each `[AcceptingMode]`.
    pub accepting: Vec<Vec<String>>,
    /// The tags of each `[ErrorMode]`.
    pub error: Vec<Vec<String>>,
}
