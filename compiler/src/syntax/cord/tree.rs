//! The syntax tree of Cord. Types, literals and embedded code are C#'s.

use crate::cord::SwitchValue;
use crate::machine::{Composition, Phase};
use crate::source::Span;
use crate::syntax::ast::{Code, Expr, Ident, Name, Passing, Type, Using};

#[derive(Debug, Default)]
pub struct Script {
    pub usings: Vec<Using>,
    pub configs: Vec<Config>,
    pub machines: Vec<MachineDeclaration>,
}

#[derive(Debug)]
pub struct Config {
    pub name: Ident,
    pub parents: Vec<Ident>,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub enum Clause {
    /// `action all T`.
    Import(Visibility, Type),
    Action(Box<Action>),
    Domain(Type, Value),
    /// `bound T = n`; `None` for `none`.
    Bound(Type, Option<u32>),
    Switch(Setting),
}

/// The least visible members that `action all` takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visibility {
    Public,
    Internal,
    Private,
}

#[derive(Debug)]
pub struct Action {
    pub is_excluded: bool,
    pub is_abstract: bool,
    pub is_event: bool,
    pub is_static: bool,
    /// `None` for a constructor.
    pub returns: Option<Type>,
    /// The type before the name; for a constructor, the type that it makes.
    pub owner: Option<Type>,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub constraint: Option<Constraint>,
}

#[derive(Debug)]
pub struct Parameter {
    pub passing: Passing,
    pub ty: Type,
    pub name: Ident,
}

/// What follows `where` on an action or a `let`.
#[derive(Debug)]
pub enum Constraint {
    Code(Embedded),
    /// `x in D, y.Field in E`.
    Domains(Vec<(Vec<Ident>, Value)>),
}

/// `{. statements .}` or `(. expression .)`.
#[derive(Debug)]
pub struct Embedded {
    pub code: Code,
    /// Every name in the code, which tells the variables that it may use.
    pub names: Vec<Name>,
    pub span: Span,
}

/// `Name = value`: a switch, or an option of a construct.
#[derive(Debug)]
pub struct Setting {
    pub name: Ident,
    pub value: SwitchValue,
    pub value_span: Span,
}

#[derive(Debug)]
pub struct MachineDeclaration {
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    /// `/ T name`.
    pub result: Option<Parameter>,
    pub configs: Vec<Ident>,
    pub switches: Vec<Setting>,
    pub body: Behavior,
}

#[derive(Debug)]
pub struct Behavior {
    pub kind: BehaviorKind,
    pub operands: Vec<Behavior>,
    /// The number of levels in this tree.
    pub height: u32,
    pub span: Span,
}

#[derive(Debug)]
pub enum BehaviorKind {
    Invoke(Invocation),
    /// `!A`.
    Not(Invocation),
    /// `_`.
    Any,
    /// `...`, which also stands between the operands of `->`.
    Anything,
    Sequence,
    Union,
    Permutation,
    Parallel(Composition),
    Repeat {
        min: u32,
        max: Option<u32>,
    },
    Let(Vec<Parameter>, Option<Constraint>),
    Bind(Vec<Invocation>),
    Precondition(Embedded),
    Postcondition(Embedded),
    Fail,
    /// Its operand, if any, is what follows `for`.
    Construct(Box<Construct>),
}

#[derive(Debug)]
pub struct Construct {
    /// The words after `construct`, in lower case with single spaces.
    pub name: String,
    pub name_span: Span,
    pub from: Option<Ident>,
    pub options: Vec<Setting>,
    pub with: Option<Embedded>,
}

/// An action or a machine, with arguments.
#[derive(Debug)]
pub struct Invocation {
    pub phase: Option<Phase>,
    pub is_new: bool,
    /// What stands before the last dot: a receiver, `_`, or a type.
    pub qualifier: Vec<Ident>,
    pub name: Ident,
    pub arguments: Option<Vec<(Passing, Value)>>,
    pub result: Option<Value>,
    pub span: Span,
}

/// A value, a pattern or a domain.
#[derive(Debug)]
pub struct Value {
    pub kind: ValueKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ValueKind {
    /// `_`.
    Any,
    /// A literal, or a member of a keyword type such as `int.MaxValue`.
    Constant(Expr),
    /// A variable with its fields, or a static member.
    Name(Vec<Ident>),
    Cast(Type, Box<Value>),
    /// `Box(W = 1)`.
    Record(Type, Vec<(Ident, Value)>),
    /// `Set<int>{1, 2}`.
    Collection(Type, Vec<Value>),
    /// `key -> value`, in a collection.
    Maplet(Box<[Value; 2]>),
    /// `{a, b}` and `D + E`.
    OneOf(Vec<Value>),
    /// `1..3`.
    Range(Box<[Value; 2]>),
    Code(Embedded),
    Instances(Type),
    /// `Sequence<int>[1..3]`.
    Sized(Type, u32, u32),
}
