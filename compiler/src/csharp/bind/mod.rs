//! Checks the code of a member and turns it into the typed tree.

mod access;
mod arguments;
mod arithmetic;
mod assign;
mod build;
mod call;
mod constants;
mod convert;
mod create;
mod exceptions;
mod expression;
mod flow;
mod infer;
mod lambda;
mod loops;
mod member;
mod method_group;
mod misfit;
mod names;
mod operand;
mod operators;
mod overload;
mod pattern;
mod query;
mod statement;
mod switch;
mod synthesized;
mod text;
mod tuple;
mod variables;

use std::cell::RefCell;
use std::rc::Rc;

use ahash::HashMap;
use mvm_vm::Span;

use super::Constant;
use super::problem::{Problem, Res, with_stack};
use super::symbols::{MemberId, Scope, Symbols, Ty, Tys};
use super::tree::{Body, Expr, ExprKind, FunctionId, LabelId, LocalId};
use crate::syntax::ast::Name;
pub(super) use member::Returns;
use variables::Variables;

/// The symbols, with the bodies and constants that have been bound so far.
pub(super) struct Semantics<'w> {
    pub symbols: Symbols<'w>,
    /// `None` while the member is being bound.
    bodies: RefCell<HashMap<MemberId, Option<Rc<Body>>>>,
    constants: RefCell<HashMap<MemberId, Option<Res<Constant>>>>,
}

impl<'w> Semantics<'w> {
    pub fn new(symbols: Symbols<'w>) -> Self {
        Semantics { symbols, bodies: RefCell::default(), constants: RefCell::default() }
    }

    /// The code of a method, or the initialiser of a static field.
    pub fn body(&self, id: MemberId) -> Rc<Body> {
        if let Some(Some(known)) = self.bodies.borrow().get(&id) {
            return known.clone();
        }
        self.bodies.borrow_mut().insert(id, None);
        let def = self.symbols.member(id);
        let checked =
            self.symbols.sources.checks_overflow(self.symbols.project_of(def.scope)).then_some(true);
        let body =
            Rc::new(with_stack(|| Binder { checked, ..Binder::new(self, def.scope, def.span) }.member(id)));
        self.bodies.borrow_mut().insert(id, Some(body.clone()));
        body
    }

    /// Whether a method of a struct may change `this`, and so takes its address.
    pub fn mutates_this(&self, id: MemberId) -> bool {
        let is_being_bound = matches!(self.bodies.borrow().get(&id), Some(None));
        is_being_bound || {
            let body = self.body(id);
            let this = body.functions[0].params.first();
            this.is_some_and(|&this| body.locals[this].is_ref)
        }
    }
}

pub(super) struct Binder<'a, 'w> {
    semantics: &'a Semantics<'w>,
    sym: &'a Symbols<'w>,
    scope: Scope,
    /// Of the syntax being bound.
    span: Span,
    member: Option<MemberId>,
    this: Option<LocalId>,
    /// Of the member and of the enclosing local functions.
    type_params: Tys,
    body: Body,
    variables: Variables,
    frame: Frame,
    label_count: usize,
    /// What the nearest `checked` or `unchecked` says, or else the project.
    checked: Option<bool>,
    /// The targets of the enclosing `?.` operators.
    receivers: Vec<Expr>,
    /// Inside an expression from another declaration, how many further ones it has drawn in.
    borrowed_expressions: Option<usize>,
    lambdas_bound: usize,
    /// How often a lambda has been found to convert although it has a trap in it.
    doubtful_lambdas: usize,
}

/// What holds inside one function, and does not reach into its lambdas.
#[derive(Default)]
struct Frame {
    function: FunctionId,
    /// While a lambda's result type is being inferred, the type of each returned value.
    returned: Option<Vec<Option<Ty>>>,
    break_to: Option<LabelId>,
    continue_to: Option<LabelId>,
    labels: HashMap<Name, LabelId>,
    cases: Option<Rc<switch::Cases>>,
    /// The exception of the enclosing `catch`.
    caught: Option<LocalId>,
    in_finally: bool,
}

impl<'a, 'w> Binder<'a, 'w> {
    pub fn new(semantics: &'a Semantics<'w>, scope: Scope, span: Span) -> Self {
        let mut binder = Binder {
            semantics,
            sym: &semantics.symbols,
            scope,
            span,
            member: None,
            this: None,
            type_params: Tys::EMPTY,
            body: Body::default(),
            variables: Variables::default(),
            frame: Frame::default(),
            label_count: 0,
            checked: None,
            receivers: Vec::new(),
            borrowed_expressions: None,
            lambdas_bound: 0,
            doubtful_lambdas: 0,
        };
        binder.new_function(String::new(), Ty::VOID);
        binder.variables.open();
        binder
    }

    /// Binds a piece of syntax: errors and new nodes get its span.
    fn at<T>(&mut self, span: Span, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.span, span);
        let result = with_stack(|| bind(self));
        self.span = outer;
        result
    }

    fn error(&self, message: impl Into<String>) -> Problem {
        Problem::error(self.span, message)
    }

    fn fail<T>(&self, message: impl Into<String>) -> Res<T> {
        Err(self.error(message))
    }

    fn unsupported<T>(&self, what: &str) -> Res<T> {
        Err(Problem::unsupported(self.span, what))
    }

    /// Reports a problem, and goes on with a trap in the place of the expression.
    fn recover(&mut self, result: Res<Expr>, ty: Ty) -> Expr {
        result.unwrap_or_else(|problem| {
            self.body.problems.push(problem.clone());
            self.node(ExprKind::Trap(problem), ty)
        })
    }

    fn show(&self, ty: Ty) -> String {
        self.sym.display(ty)
    }

    fn new_label(&mut self) -> LabelId {
        self.label_count += 1;
        self.label_count
    }
}
