//! Behavior expressions: Cord's operators and constructs.

use mvm_vm::Span;

use super::{ActionId, Code, ModelProgram, Pattern, Phase, VariableId};

/// A behavior. Chains of one associative operator are flat lists, so depth follows brackets only.
#[derive(Clone, Debug)]
pub enum Expression {
    Invoke(Invocation),
    /// `_`, or with `except` a negation: one atomic step of an action in `signature`.
    /// `...` is a repetition of it.
    Any {
        signature: Vec<ActionId>,
        except: Option<Invocation>,
    },
    /// `A; B`. `A -> B` has `...` between them. Empty, it only accepts.
    Sequence(Vec<Expression>),
    /// `A | B`
    Union(Vec<Expression>),
    /// `A & B`
    Permutation(Box<[Expression; 2]>),
    /// Operands associate to the left.
    Parallel(Composition, Vec<Expression>),
    /// `A{min,max}`
    Repeat {
        body: Box<Expression>,
        min: u32,
        max: Option<u32>,
    },
    /// Also a machine invocation with arguments: each parameter has its argument as its domain.
    Let {
        /// Each with its domain, or [`Pattern::Any`].
        variables: Vec<(VariableId, Pattern)>,
        /// Returns nothing.
        constraint: Option<Code>,
        body: Box<Expression>,
    },
    Bind(Vec<Invocation>, Box<Expression>),
    /// The code returns nothing: `(. e .)` is compiled as `Condition.IsTrue(e);`.
    Precondition(Code, Box<Expression>),
    Postcondition(Box<Expression>, Code),
    /// `A : fail`
    Fail(Box<Expression>, Span),
    ModelProgram(Box<ModelProgram>),
    Construct(Construct, Box<Expression>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Composition {
    /// `||`
    Synchronized,
    /// `|||`
    Interleaved,
    /// `|?|`
    SharedSynchronized,
}

/// An action with a pattern for each of its slots.
#[derive(Clone, Debug)]
pub struct Invocation {
    pub action: ActionId,
    /// `None` for the whole action: its call and its return, or its event.
    pub phase: Option<Phase>,
    /// One for each of [`Action::slots`](super::Action::slots).
    pub slots: Vec<Pattern>,
    pub span: Span,
}

/// What a `construct` does to its operand.
///
/// A `Completer` or `PathDepth` option that only abbreviates a nested construct is written out.
#[derive(Clone, Debug)]
pub enum Construct {
    TestCases(TestOptions),
    AcceptingPaths {
        remove_non_accepting_choices: bool,
    },
    RequirementCoverage(CoverageOptions),
    BoundedExploration {
        path_depth: u32,
    },
    AcceptCompletion {
        completer: Box<Expression>,
    },
    PointShoot {
        shoot: Box<Expression>,
        /// Returns a bool.
        goal: Code,
    },
    ParameterExpansion,
}

/// The options of `construct test cases`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TestOptions {
    pub long_tests: bool,
    pub allow_undetermined_coverage: bool,
    pub stop_at_accepting: bool,
    pub minimum_path_length: u32,
}

/// The options of `construct requirement coverage`.
#[derive(Clone, Debug)]
pub struct CoverageOptions {
    pub selective: bool,
    /// `None` for all.
    pub requirements: Option<Vec<String>>,
    pub minimum_count: usize,
}
