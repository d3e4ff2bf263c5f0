//! `throw`, `try` and `using`.

use mvm_vm::Span;

use super::{Binder, Frame};
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::{Entry, Expr, ExprKind, LabelId, LocalId, Stmt};
use crate::syntax::ast::{self, StmtKind};

/// How one resource of a `using` is acquired and released.
struct Stage {
    before: Vec<Stmt>,
    after: Vec<Stmt>,
}

impl Binder<'_, '_> {
    fn exception_type(&self) -> Res<Ty> {
        self.library_type("System.Exception", &[])
    }

    pub(super) fn exception(&mut self, syntax: &ast::Expr) -> Res<Expr> {
        self.value_as(syntax, self.exception_type()?)
    }

    fn throw(&self, exception: Expr) -> Stmt {
        Stmt::Expr(self.node(ExprKind::Throw(Box::new(exception)), Ty::VOID))
    }

    pub(super) fn throw_statement(&mut self, exception: Option<&ast::Expr>) -> Res<Stmt> {
        let exception = match (exception, self.frame.caught) {
            (Some(exception), _) => self.exception(exception)?,
            (None, Some(caught)) => self.local(caught),
            (None, None) => return self.fail("`throw;` needs a `catch` around it"),
        };
        Ok(self.throw(exception))
    }

    pub(super) fn try_catch(
        &mut self,
        body: &ast::Block,
        catches: &[ast::Catch],
        finally: Option<&ast::Block>,
    ) -> Stmt {
        let mut bound = self.block(body);
        if !catches.is_empty() {
            bound = self.block_of(|this, out| {
                let (caught, end) = (this.hidden_local(this.exception_type()?), this.new_label());
                let outer = this.frame.caught.replace(caught);
                let mut handler: Vec<Stmt> =
                    catches.iter().map(|clause| this.catch_clause(clause, caught, end)).collect();
                this.frame.caught = outer;
                handler.extend([this.throw(this.local(caught)), Stmt::Label(end, Entry::Structured)]);
                out.push(Stmt::Catch(vec![bound], caught, handler));
                Ok(())
            });
        }
        let Some(finally) = finally else {
            return bound;
        };
        // No jump leaves a `finally` block.
        let (function, caught) = (self.frame.function, self.frame.caught);
        let inner = Frame { function, caught, in_finally: true, ..Default::default() };
        let outer = std::mem::replace(&mut self.frame, inner);
        let finally = self.block(finally);
        self.frame = outer;
        Stmt::Finally(vec![bound], vec![finally])
    }

    fn catch_clause(&mut self, clause: &ast::Catch, caught: LocalId, end: LabelId) -> Stmt {
        self.block_of(|this, out| {
            let ty = clause.ty.as_ref().map_or(this.exception_type(), |ty| this.resolve(ty));
            let ty = match ty {
                // Nothing throws an exception of a type that mvm does not have.
                Err(problem) if !problem.0.is_error() => return Ok(()),
                ty => ty?,
            };
            if !this.sym.is_subtype(ty, this.exception_type()?) && this.sym.missing_base(ty).is_none() {
                return this.fail(format!("`{}` is not an exception", this.show(ty)));
            }
            let declined = this.new_label();
            out.push(this.goto_if(this.not(this.is_instance(this.local(caught), ty)), declined));
            if let Some(name) = &clause.name {
                out.push(Stmt::Let(this.declare(name, ty), this.reference_cast(this.local(caught), ty)));
            }
            if let Some(filter) = &clause.filter {
                // A filter that throws declines.
                let (holds, swallowed) = (this.condition(filter), this.hidden_local(this.exception_type()?));
                let test = this.goto_if(this.not(holds), declined);
                out.push(Stmt::Catch(vec![test], swallowed, vec![Stmt::Goto(declined)]));
            }
            out.extend([this.block(&clause.body), Stmt::Goto(end), Stmt::Label(declined, Entry::Structured)]);
            Ok(())
        })
    }

    /// Acquires the resources, then runs `body`, then disposes of them in reverse order.
    pub(super) fn using(
        &mut self,
        resource: &ast::Stmt,
        out: &mut Vec<Stmt>,
        body: impl FnOnce(&mut Self, &mut Vec<Stmt>),
    ) {
        let stages: Vec<Stage> = match &resource.kind {
            StmtKind::Locals(locals) => {
                let declare = |variable| {
                    self.acquire(resource.span, |this, out| {
                        Ok(this.declare_variable(locals, variable, out).map(|local| this.local(local)))
                    })
                };
                locals.variables.iter().map(declare).collect()
            }
            StmtKind::Expr(value) => vec![self.acquire(resource.span, |this, out| {
                this.value(value).map(|value| Some(this.hold(value, out)))
            })],
            _ => Vec::new(),
        };
        let mut inner = Vec::new();
        body(self, &mut inner);
        for Stage { mut before, after } in stages.into_iter().rev() {
            before.push(Stmt::Finally(inner, after));
            inner = before;
        }
        out.append(&mut inner);
    }

    /// `bind` gives the variable that holds a resource.
    fn acquire(
        &mut self,
        span: Span,
        bind: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Res<Option<Expr>>,
    ) -> Stage {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        self.attempt(span, &mut before, |this, before| {
            if let Some(value) = bind(this, before)? {
                if !this.sym.converts_implicitly(value.ty, this.dispose_method()?.owner) {
                    return this.fail(format!("`{}` is not `IDisposable`", this.show(value.ty)));
                }
                after.push(this.disposal(value)?);
            }
            Ok(())
        });
        Stage { before, after }
    }

    pub(super) fn dispose_method(&self) -> Res<Member> {
        let disposable = self.library_type("System.IDisposable", &[])?;
        self.sym
            .declared_named(disposable, "Dispose")
            .pop()
            .ok_or_else(|| self.error("`IDisposable` has no `Dispose`"))
    }

    /// Disposes of the value of a variable, if it is disposable and not null.
    pub(super) fn disposal(&mut self, resource: Expr) -> Res<Stmt> {
        let dispose = self.dispose_method()?;
        let test = self.is_instance(resource.duplicate(), dispose.owner);
        let receiver = match self.unwrap_nullable(resource) {
            known if self.sym.is_subtype(known.ty, dispose.owner) => known,
            other => self.reference_cast(other, dispose.owner),
        };
        let call = self.call(dispose, Some(receiver), Vec::new())?;
        Ok(Stmt::If(vec![(test, vec![Stmt::Expr(call)])], Vec::new()))
    }
}
