//! Syntax of statements.

use super::{Code, Expr, Ident, Modifiers, Param, Pattern, Type, TypeParam};
use mvm_vm::Span;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StmtKind {
    Empty,
    Block(Block),
    Expr(Expr),
    Locals(Box<Locals>),
    Function(Arc<LocalFunction>),
    If(Expr, Box<Stmt>, Option<Box<Stmt>>),
    While(Expr, Box<Stmt>),
    DoWhile(Box<Stmt>, Expr),
    For {
        /// One `Locals`, or expression statements.
        init: Vec<Stmt>,
        condition: Option<Box<Expr>>,
        step: Vec<Expr>,
        body: Box<Stmt>,
    },
    ForEach {
        /// A `Declaration` expression, or a `Tuple` of them.
        variable: Box<Expr>,
        source: Box<Expr>,
        body: Box<Stmt>,
    },
    Switch(Expr, Vec<SwitchSection>),
    Break,
    Continue,
    Return(Option<Expr>),
    Throw(Option<Expr>),
    YieldReturn(Expr),
    YieldBreak,
    Goto(Ident),
    /// `goto case value;`, or `goto default;`.
    GotoCase(Option<Expr>),
    Labeled(Ident, Box<Stmt>),
    Try(Block, Vec<Catch>, Option<Block>),
    /// The resource is a `Locals` or an expression statement.
    Using(Box<Stmt>, Box<Stmt>),
    Lock(Expr, Box<Stmt>),
    /// `checked { }` if true, `unchecked { }` if false.
    Checked(bool, Block),
    /// Valid C# that mvm cannot run, named for the message: "`unsafe`", "`fixed`".
    Unsupported(&'static str),
    /// The parser has reported an error here.
    Error,
}

/// `int a = 1, b;`
#[derive(Clone, Debug)]
pub struct Locals {
    pub is_const: bool,
    /// `using var a = ...;`
    pub is_using: bool,
    pub ty: Type,
    pub variables: Vec<(Ident, Option<Expr>)>,
}

#[derive(Debug)]
pub struct LocalFunction {
    pub modifiers: Modifiers,
    pub returns: Type,
    pub name: Ident,
    pub type_params: Vec<TypeParam>,
    pub params: Vec<Param>,
    pub body: Code,
}

#[derive(Clone, Debug)]
pub struct SwitchSection {
    pub labels: Vec<SwitchLabel>,
    pub statements: Vec<Stmt>,
}

#[derive(Clone, Debug)]
pub struct SwitchLabel {
    /// `None` for `default:`.
    pub pattern: Option<Pattern>,
    pub guard: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Catch {
    pub ty: Option<Type>,
    pub name: Option<Ident>,
    pub filter: Option<Expr>,
    pub body: Block,
}
