//! Syntax of expressions and patterns.

use super::{Code, Ident, Modifiers, Param, Passing, Segment, Type, TypeKeyword};
use mvm_vm::Span;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Interpolated(Vec<Interpolation>),
    /// `x` or `M<int>`. Also the discard `_`, and `nameof`, which is called like a method.
    Name(Segment),
    /// `alias::Name`.
    Qualified(Ident, Segment),
    /// The `int` of `int.MaxValue`.
    Keyword(TypeKeyword),
    This,
    Base,
    Parenthesized(Box<Expr>),
    Member(Box<Expr>, Segment),
    Call(Box<Expr>, Vec<Argument>),
    Index(Box<Expr>, Vec<Argument>),
    /// `a?.b.c()`: the target `a`, then the whole rest of the chain, which starts at `Receiver`.
    IfNotNull(Box<Expr>, Box<Expr>),
    /// The target of the nearest `IfNotNull`.
    Receiver,
    /// The suffix `!` has no meaning at run time, and no node.
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `a = b`, or with an operator `a += b` and `a ??= b`.
    Assign(Option<BinaryOp>, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    Cast(Box<Type>, Box<Expr>),
    Is(Box<Expr>, Box<Pattern>),
    As(Box<Expr>, Box<Type>),
    TypeOf(Box<Type>),
    SizeOf(Box<Type>),
    Default(Option<Box<Type>>),
    /// `checked(e)` if true, `unchecked(e)` if false.
    Checked(bool, Box<Expr>),
    New(Box<New>),
    NewArray(Box<NewArray>),
    /// `new { A = 1, x.B }`.
    NewAnonymous(Vec<(Option<Ident>, Expr)>),
    /// `{ 1, 2 }` as the value of an array variable, or as a row of a rectangular array.
    ArrayInitializer(Vec<Expr>),
    /// `[a, ..b]`.
    Collection(Vec<CollectionElement>),
    /// `(a, name: b)`.
    Tuple(Vec<Argument>),
    /// `var x` after `out`, `int x` in a tuple that is assigned to, or `var (a, b)`.
    Declaration(Box<Type>, Designation),
    /// Also `delegate (int x) { ... }`.
    Lambda(Box<Lambda>),
    Switch(Box<Expr>, Vec<SwitchArm>),
    With(Box<Expr>, Vec<Initializer>),
    Range(Option<Box<Expr>>, Option<Box<Expr>>),
    Throw(Box<Expr>),
    /// `ref x`, other than as an argument.
    Ref(Box<Expr>),
    /// Starts with `From`; `Select` or `Group` comes last and before each `Into`.
    Query(Vec<QueryClause>),
    /// Valid C# that mvm cannot run, named for the message: "`await`", "`stackalloc`", "a pointer".
    Unsupported(&'static str),
    /// The parser has reported an error here.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Char(u16),
    /// UTF-16 code units, with escapes resolved.
    String(Vec<u16>),
    /// The flags are the suffixes `U` and `L`. A minus sign is a unary operator.
    Integer {
        value: u64,
        unsigned: bool,
        long: bool,
    },
    Float(f32),
    Double(f64),
    /// The text without underscores and suffix.
    Decimal(String),
}

#[derive(Clone, Debug)]
pub enum Interpolation {
    Text(Vec<u16>),
    Hole { value: Expr, alignment: Option<Box<Expr>>, format: Option<Vec<u16>> },
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Ident>,
    pub passing: Passing,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Plus,
    Minus,
    Not,
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
    /// `^i`.
    FromEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    AndAlso,
    OrElse,
    Coalesce,
}

#[derive(Clone, Debug)]
pub struct New {
    /// `None` for `new(...)`.
    pub ty: Option<Type>,
    pub args: Vec<Argument>,
    pub initializers: Vec<Initializer>,
}

/// One entry between the braces after `new T` or `with`.
#[derive(Clone, Debug)]
pub enum Initializer {
    /// `Name = value`.
    Member(Ident, InitialValue),
    /// `[key] = value`.
    Index(Vec<Argument>, InitialValue),
    /// `item` or `{ key, value }`: the arguments of `Add`. Never empty.
    Add(Vec<Expr>),
}

#[derive(Clone, Debug)]
pub enum InitialValue {
    Expr(Expr),
    /// `Name = { ... }` fills the object that is already there.
    Nested(Vec<Initializer>),
}

#[derive(Clone, Debug)]
pub struct NewArray {
    /// `int[]` in `new int[3][]`; `None` for `new[] { ... }`.
    pub element: Option<Type>,
    pub rank: u8,
    /// One for each dimension, or none.
    pub sizes: Vec<Expr>,
    pub items: Option<Vec<Expr>>,
}

#[derive(Clone, Debug)]
pub struct CollectionElement {
    pub is_spread: bool,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Lambda {
    pub modifiers: Modifiers,
    /// `None` for `delegate { ... }`, which fits any parameters.
    pub params: Option<Vec<Param>>,
    pub body: Code,
}

#[derive(Clone, Debug)]
pub struct SwitchArm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum QueryClause {
    From(RangeVariable),
    Let(Ident, Expr),
    Where(Expr),
    Join(Box<Join>),
    /// Each key, and whether it is `descending`.
    OrderBy(Vec<(Expr, bool)>),
    Select(Expr),
    /// `group element by key`.
    Group(Expr, Expr),
    Into(Ident),
}

/// `T name in source`.
#[derive(Clone, Debug)]
pub struct RangeVariable {
    pub ty: Option<Type>,
    pub name: Ident,
    pub source: Expr,
}

#[derive(Clone, Debug)]
pub struct Join {
    pub variable: RangeVariable,
    pub outer_key: Expr,
    pub inner_key: Expr,
    pub into: Option<Ident>,
}

/// The variables that a declaration or a pattern introduces.
#[derive(Clone, Debug)]
pub enum Designation {
    /// `_` discards the value.
    Name(Ident),
    Tuple(Vec<Designation>),
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

/// Parentheses have no node.
#[derive(Clone, Debug)]
pub enum PatternKind {
    Discard,
    Var(Designation),
    /// A bare dotted name may be given as either `Constant` or `Type`: the binder tries both.
    Constant(Expr),
    /// `T`, `T x`, `T(a, b) { P: c } x`, `(a, b)` or `{ P: c }`.
    Type {
        ty: Option<Type>,
        positional: Option<Vec<Pattern>>,
        /// `A.B: pattern` has the path `[A, B]`.
        properties: Option<Vec<(Vec<Ident>, Pattern)>>,
        name: Option<Ident>,
    },
    /// `< 3`.
    Relational(BinaryOp, Expr),
    Not(Box<Pattern>),
    And(Box<Pattern>, Box<Pattern>),
    Or(Box<Pattern>, Box<Pattern>),
    /// `[a, .., b] name`.
    List(Vec<Pattern>, Option<Ident>),
    /// `..` or `.. pattern`, in a list.
    Slice(Option<Box<Pattern>>),
}
