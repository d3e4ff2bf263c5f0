//! Syntax of namespaces, types and members.

use super::{Argument, BinaryOp, Block, Expr, Ident, Path, Type, UnaryOp};
use crate::source::{FileId, Span};
use std::ops::Range;
use std::sync::OnceLock;

/// One source file.
#[derive(Debug, Default)]
pub struct Unit {
    pub file: FileId,
    /// The `#if` symbols that are defined in it.
    pub symbols: Vec<String>,
    /// `[assembly: ...]` and `[module: ...]`.
    pub attributes: Vec<Attribute>,
    /// The global namespace: its name is empty.
    pub root: Namespace,
}

#[derive(Debug, Default)]
pub struct Namespace {
    pub name: Vec<Ident>,
    pub usings: Vec<Using>,
    pub namespaces: Vec<Namespace>,
    pub types: Vec<TypeDecl>,
}

#[derive(Clone, Debug)]
pub struct Using {
    pub is_global: bool,
    pub is_static: bool,
    pub alias: Option<Ident>,
    /// A namespace is written as a named type.
    pub target: Type,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// `return`, `field`, `assembly` and the like.
    pub target: Option<Ident>,
    pub name: Path,
    /// Both `Name = value` and `name: value` are named arguments.
    pub args: Vec<Argument>,
    pub span: Span,
}

/// A set of modifier keywords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modifiers(pub u32);

impl Modifiers {
    pub const PUBLIC: Self = Self(1);
    pub const PROTECTED: Self = Self(1 << 1);
    pub const INTERNAL: Self = Self(1 << 2);
    pub const PRIVATE: Self = Self(1 << 3);
    pub const STATIC: Self = Self(1 << 4);
    pub const ABSTRACT: Self = Self(1 << 5);
    pub const VIRTUAL: Self = Self(1 << 6);
    pub const OVERRIDE: Self = Self(1 << 7);
    pub const SEALED: Self = Self(1 << 8);
    pub const NEW: Self = Self(1 << 9);
    pub const READONLY: Self = Self(1 << 10);
    pub const CONST: Self = Self(1 << 11);
    pub const EXTERN: Self = Self(1 << 12);
    pub const PARTIAL: Self = Self(1 << 13);
    pub const ASYNC: Self = Self(1 << 14);
    pub const UNSAFE: Self = Self(1 << 15);
    pub const VOLATILE: Self = Self(1 << 16);
    pub const REQUIRED: Self = Self(1 << 17);
    /// On a field or a property: it was declared with `event`.
    pub const EVENT: Self = Self(1 << 18);
    pub const REF: Self = Self(1 << 19);
    pub const FILE: Self = Self(1 << 20);
    pub const FIXED: Self = Self(1 << 21);

    /// Whether the two sets have a modifier in common.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

impl std::ops::BitOr for Modifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Debug)]
pub struct TypeDecl {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub kind: TypeDeclKind,
    pub is_record: bool,
    pub name: Ident,
    pub type_params: Vec<TypeParam>,
    /// The parameters of a primary constructor or of a delegate.
    pub params: Option<Vec<Param>>,
    /// The result of a delegate.
    pub returns: Option<Type>,
    /// Base class and interfaces, or the underlying type of an enum.
    pub bases: Vec<Type>,
    /// `record B(int X) : A(X)`.
    pub base_args: Vec<Argument>,
    pub members: Vec<Member>,
    pub nested: Vec<TypeDecl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeDeclKind {
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
}

#[derive(Clone, Debug)]
pub struct TypeParam {
    pub name: Ident,
    pub variance: Variance,
    /// From the `where` clause that names this parameter.
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Invariant,
    In,
    Out,
}

/// `notnull` and `default` constrain nothing, and are left out. `unmanaged` is `Struct`.
#[derive(Clone, Debug)]
pub enum Constraint {
    Class,
    Struct,
    New,
    Type(Type),
}

/// `int a, b;` is two members.
#[derive(Debug)]
pub struct Member {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    /// The type's name for a constructor, `this` for an indexer, `operator` for an operator.
    pub name: Ident,
    /// `I` in `void I.M()`.
    pub interface: Option<Type>,
    pub kind: MemberKind,
}

#[derive(Debug)]
pub enum MemberKind {
    /// Also a constant, and an event without accessors.
    Field {
        ty: Type,
        value: Option<Deferred>,
    },
    EnumValue(Option<Deferred>),
    /// Also an indexer, and an event with accessors. `T P => e;` has one `Get` accessor.
    Property {
        ty: Type,
        params: Vec<Param>,
        accessors: Vec<Accessor>,
        value: Option<Deferred>,
    },
    Method(Box<Method>),
}

#[derive(Debug)]
pub struct Method {
    pub kind: MethodKind,
    /// The form of an operator that `checked` code uses.
    pub is_checked: bool,
    /// `void` for a constructor or a destructor; the target type for a conversion.
    pub returns: Type,
    pub type_params: Vec<TypeParam>,
    pub params: Vec<Param>,
    pub body: Option<Deferred>,
}

impl From<Method> for MemberKind {
    fn from(method: Method) -> Self {
        Self::Method(Box::new(method))
    }
}

#[derive(Debug)]
pub enum MethodKind {
    Ordinary,
    Constructor(Option<ConstructorCall>),
    Destructor,
    /// `++` and `--` are `PreIncrement` and `PreDecrement`.
    UnaryOperator(UnaryOp),
    BinaryOperator(BinaryOp),
    /// `operator true` or `operator false`.
    TruthOperator(bool),
    Conversion {
        is_implicit: bool,
    },
}

/// `: base(...)` or `: this(...)`.
#[derive(Debug)]
pub struct ConstructorCall {
    pub is_base: bool,
    pub args: Vec<Argument>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Accessor {
    pub attributes: Vec<Attribute>,
    pub modifiers: Modifiers,
    pub kind: AccessorKind,
    pub body: Option<Deferred>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessorKind {
    Get,
    Set,
    Init,
    Add,
    Remove,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub attributes: Vec<Attribute>,
    pub passing: Passing,
    pub is_this: bool,
    pub is_params: bool,
    /// Only a lambda may leave it out.
    pub ty: Option<Type>,
    pub name: Ident,
    pub default: Option<Box<Expr>>,
}

impl Param {
    /// The `x` of `x => ...`.
    pub fn untyped(name: Ident) -> Self {
        let (attributes, passing) = (Vec::new(), Passing::Value);
        Self { attributes, passing, is_this: false, is_params: false, ty: None, name, default: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    Value,
    Ref,
    Out,
    In,
}

/// A body or an initialiser that the parser skipped, and parses on demand.
#[derive(Debug)]
pub struct Deferred {
    pub span: Span,
    /// The text within `span` that `#if` leaves out.
    pub inactive: Box<[Range<u32>]>,
    /// Whether the code is a block. Otherwise it is an expression or an array initialiser.
    pub is_block: bool,
    pub max_nesting: Option<u32>,
    pub parsed: OnceLock<Box<Parsed>>,
}

#[derive(Debug)]
pub struct Parsed {
    pub code: Code,
    pub errors: Vec<crate::diagnostic::Diagnostic>,
}

/// The body of a function, or the value of a field.
#[derive(Clone, Debug)]
pub enum Code {
    Block(Block),
    Expr(Expr),
}
