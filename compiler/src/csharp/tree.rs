//! The typed tree: checked code with no sugar left. Generic code is still generic here.

use ahash::HashMap;
use mvm_vm::{BinOp, Cmp, Scalar, Span, Word};

use super::Constant;
use super::problem::{Problem, with_stack};
use super::symbols::{Member, MemberId, Ty};
use crate::syntax::ast::{BinaryOp, Name};

pub(super) type LocalId = usize;
pub(super) type FunctionId = usize;
pub(super) type LabelId = usize;

/// The code of one member.
#[derive(Default)]
pub(super) struct Body {
    pub locals: Vec<Local>,
    /// The member itself, then its lambdas and local functions.
    pub functions: Vec<Function>,
    pub local_functions: HashMap<MemberId, FunctionId>,
    /// The user's methods and constructors that it calls.
    pub callees: Vec<MemberId>,
    /// Whether it uses a static field, other than one that it initialises.
    pub uses_statics: bool,
    pub problems: Vec<Problem>,
}

pub(super) struct Local {
    /// Empty for a temporary.
    pub name: Name,
    pub ty: Ty,
    pub function: FunctionId,
    /// It holds the address of a variable.
    pub is_ref: bool,
    pub is_readonly: bool,
    /// Its declaration gives it no value.
    pub starts_empty: bool,
    /// Something other than a `Let` may change it.
    pub is_mutated: bool,
    /// An inner function uses it.
    pub is_captured: bool,
}

impl Local {
    /// Whether functions share it through an object. Otherwise each may keep a copy.
    pub fn needs_cell(&self) -> bool {
        self.is_captured && self.is_mutated && !self.is_ref
    }
}

pub(super) struct Function {
    /// What follows the member's name in a stack trace.
    pub name: String,
    pub span: Span,
    /// `this` comes first.
    pub params: Vec<LocalId>,
    /// Those among them that it must assign.
    pub out_params: Vec<LocalId>,
    pub returns: Ty,
    /// For an iterator, the type of its elements.
    pub yields: Option<Ty>,
    pub body: Vec<Stmt>,
    /// The variables of enclosing functions that it uses, itself or through `inner` ones.
    pub captures: Vec<LocalId>,
    /// The lambdas that it creates and the local functions that it calls.
    pub inner: Vec<FunctionId>,
}

pub(super) enum Stmt {
    Expr(Expr),
    /// Gives a variable its first value.
    Let(LocalId, Expr),
    /// Its variables come to life afresh each time that it is entered.
    Block(Vec<LocalId>, Vec<Stmt>),
    /// The first arm whose condition holds, else the last statements.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    /// Jumps come from its own list of statements, or from inside that.
    Label(LabelId, Entry),
    Goto(LabelId),
    Switch(Expr, Vec<(Word, LabelId)>, LabelId),
    Return(Option<Expr>, Span),
    Yield(Expr),
    /// The handler gets every exception, in the variable.
    Catch(Vec<Stmt>, LocalId, Vec<Stmt>),
    Finally(Vec<Stmt>, Vec<Stmt>),
    /// Control must not get here; if it can, that is this error.
    DeadEnd(Span, &'static str),
}

/// How a label is reached.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    /// From above, or from the loop that it starts.
    Structured,
    /// Perhaps only by a `goto` further down.
    Anywhere,
}

pub(super) struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
}

pub(super) enum ExprKind {
    Const(Constant),
    Default,
    Local(LocalId),
    /// Static if it has no receiver.
    Field(Option<Box<Expr>>, Member),
    /// Of an array or a string.
    Element(Box<Expr>, Box<Expr>),
    Length(Box<Expr>),
    /// The address of a variable.
    Ref(Box<Expr>),
    Assign(Box<Expr>, Box<Expr>),
    Call(Box<MethodCall>),
    New(Member, Vec<Expr>),
    /// `new T()`.
    NewOfParameter,
    /// A struct or an object from the values of all its fields, with no constructor.
    Compose(Vec<Expr>),
    /// A new object with the fields of this one.
    Copy(Box<Expr>),
    NewArray(Box<Expr>),
    ArrayOf(Vec<Expr>),
    Lambda(FunctionId),
    /// A delegate of a method. It has no arguments.
    MethodDelegate(Box<MethodCall>),
    Arithmetic(BinOp, Box<Expr>, Box<Expr>),
    /// Of numbers, or of references by identity.
    Compare(BinaryOp, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    /// `&&` if true, `||` if false.
    Logical(bool, Vec<Expr>),
    /// The value of the first arm whose condition holds, else the last value.
    Choose(Vec<(Expr, Expr)>, Box<Expr>),
    /// Between numbers or enums; checked if true.
    Convert(Box<Expr>, bool),
    /// Boxes, unboxes or tests a reference, as the types turn out to need.
    Cast(Box<Expr>),
    IsNull(Box<Expr>),
    IsInstance(Box<Expr>, Ty),
    Sequence(Vec<Stmt>, Box<Expr>),
    Throw(Box<Expr>),
    /// Code that did not compile.
    Trap(Problem),
}

pub(super) struct MethodCall {
    pub method: Member,
    pub receiver: Option<Expr>,
    pub args: Vec<Expr>,
    /// Through `base`: a virtual method is not dispatched.
    pub is_direct: bool,
}

impl Expr {
    pub fn constant(&self) -> Option<&Constant> {
        match &self.kind {
            ExprKind::Const(value) => Some(value),
            _ => None,
        }
    }

    pub fn take_kind(&mut self) -> ExprKind {
        std::mem::replace(&mut self.kind, ExprKind::Default)
    }

    /// A copy of an expression that has no effects: a constant, or a variable reached through such.
    pub fn duplicate(&self) -> Expr {
        let boxed = |expr: &Expr| Box::new(with_stack(|| expr.duplicate()));
        let kind = match &self.kind {
            ExprKind::Const(value) => ExprKind::Const(value.clone()),
            ExprKind::Default => ExprKind::Default,
            ExprKind::Local(local) => ExprKind::Local(*local),
            ExprKind::Field(receiver, field) => ExprKind::Field(receiver.as_deref().map(boxed), *field),
            ExprKind::Element(array, index) => ExprKind::Element(boxed(array), boxed(index)),
            ExprKind::Ref(variable) => ExprKind::Ref(boxed(variable)),
            _ => unreachable!("an expression with effects is kept in a temporary first"),
        };
        Expr { kind, ty: self.ty, span: self.span }
    }
}

/// A long chain of operators or calls is a deep tree.
impl Drop for Expr {
    fn drop(&mut self) {
        if !matches!(self.kind, ExprKind::Const(_) | ExprKind::Default | ExprKind::Local(_)) {
            let kind = self.take_kind();
            with_stack(|| drop(kind));
        }
    }
}

/// Each `using` declaration holds the statements after it.
impl Drop for Stmt {
    fn drop(&mut self) {
        if let Stmt::Finally(body, _) = self {
            with_stack(|| body.clear());
        }
    }
}

/// One of C#'s comparisons in terms of the VM's.
#[derive(Clone, Copy)]
pub(super) struct Comparison {
    pub cmp: Cmp,
    pub is_swapped: bool,
    pub is_negated: bool,
}

impl Comparison {
    /// References have no scalar.
    pub fn new(op: BinaryOp, scalar: Option<Scalar>) -> Comparison {
        let [equal, unequal, less, at_most] = match scalar {
            Some(Scalar::F32 | Scalar::F64) => [Cmp::FloatEq, Cmp::FloatEq, Cmp::FloatLt, Cmp::FloatLe],
            Some(Scalar::U64) => [Cmp::Eq, Cmp::Ne, Cmp::UnsignedLt, Cmp::UnsignedLe],
            _ => [Cmp::Eq, Cmp::Ne, Cmp::Lt, Cmp::Le],
        };
        Comparison {
            cmp: match op {
                BinaryOp::Equal => equal,
                BinaryOp::NotEqual => unequal,
                BinaryOp::Less | BinaryOp::Greater => less,
                _ => at_most,
            },
            is_swapped: matches!(op, BinaryOp::Greater | BinaryOp::GreaterOrEqual),
            is_negated: op == BinaryOp::NotEqual && equal == unequal,
        }
    }

    pub fn order<T>(self, a: T, b: T) -> (T, T) {
        if self.is_swapped { (b, a) } else { (a, b) }
    }

    pub fn holds(self, a: Word, b: Word) -> bool {
        let (a, b) = self.order(a, b);
        self.cmp.holds(a, b) != self.is_negated
    }
}
