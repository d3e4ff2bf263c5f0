//! Patterns and domains: sets of values, in one notation.

use mvm_vm::{FuncId, Span, TypeId};

/// An index into [`MachineDefinition::variables`](super::MachineDefinition::variables).
pub type VariableId = usize;

/// A `let` variable, a machine parameter, or a rule's parameter, receiver or result.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: TypeId,
}

/// Embedded C#, compiled to a static function that takes the values of `arguments`.
#[derive(Clone, Debug)]
pub struct Code {
    pub function: FuncId,
    pub arguments: Vec<VariableId>,
    pub span: Span,
}

/// The values that may stand in one place. The place gives the type, and constants are already
/// converted to it.
#[derive(Clone, Debug)]
pub enum Pattern {
    /// `_`
    Any,
    /// A number, bool, char or enum constant, as the VM holds it in a word.
    Scalar(u64),
    String(String),
    Null,
    /// The one value that the code returns, in the current state: for whatever no other form says.
    Computed(Code),
    /// `x`, or `x.F.G` with the names of the fields.
    Variable(VariableId, Vec<String>),
    /// `Box(W = 1)`: a struct or compound value of this type. Fields not named are free.
    Record(TypeId, Vec<(String, Pattern)>),
    /// `Sequence<int>{1, 2}`. A map lists each key and then its value.
    Collection(Vec<Pattern>),
    /// `{a, b}` and `D1 + D2`.
    OneOf(Vec<Pattern>),
    /// `4..6`, inclusive. Each end is a scalar, a variable or computed.
    Range(Box<[Pattern; 2]>),
    /// `(. e .)` and `[Domain("Member")]`. The code returns the members as an array of the place's type.
    Members(Code),
    /// The objects of `instances T`, without its `null`.
    Instances(TypeId),
    /// `Sequence<int>[1..3]`, inclusive.
    Sized(usize, usize),
}
