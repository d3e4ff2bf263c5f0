//! Blocks, declarations, jumps and `if`.

use mvm_vm::Span;

use super::Binder;
use super::lambda::LAMBDA;
use super::variables::Binding;
use crate::csharp::problem::{Res, fail, with_stack};
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Entry, Expr, ExprKind, LabelId, LocalId, Stmt};
use crate::syntax::ast::{self, Code, ExprKind as Syntax, Ident, StmtKind, TypeKind, UnaryOp};

impl Binder<'_, '_> {
    /// The body of a function.
    pub(super) fn code(&mut self, code: &Code, out: &mut Vec<Stmt>) -> Res<()> {
        match code {
            Code::Block(block) => out.push(self.block(block)),
            Code::Expr(value) if self.function().returns == Ty::VOID && self.frame.returned.is_none() => {
                out.push(self.expression_statement(value)?);
            }
            Code::Expr(value) => out.push(self.at(value.span, |this| this.return_statement(Some(value)))?),
        }
        Ok(())
    }

    pub(super) fn block(&mut self, block: &ast::Block) -> Stmt {
        let labels = self.frame.labels.clone();
        let bound = self.block_of(|this, out| {
            this.declare_ahead(&block.statements);
            this.statements(&block.statements, out);
            Ok(())
        });
        self.frame.labels = labels;
        bound
    }

    /// Labels and local functions can be used before they are declared.
    pub(super) fn declare_ahead(&mut self, statements: &[ast::Stmt]) {
        for mut statement in statements {
            while let StmtKind::Labeled(name, inner) = &statement.kind {
                let label = self.new_label();
                self.frame.labels.insert(name.name.clone(), label);
                statement = inner;
            }
            if let StmtKind::Function(function) = &statement.kind {
                self.declare_function(function);
            }
        }
    }

    fn statements(&mut self, statements: &[ast::Stmt], out: &mut Vec<Stmt>) {
        for (at, statement) in statements.iter().enumerate() {
            if matches!(&statement.kind, StmtKind::Locals(locals) if locals.is_using) {
                let rest = &statements[at + 1..];
                return self.using(statement, out, |this, out| this.statements(rest, out));
            }
            self.statement(statement, out);
        }
    }

    /// A statement under `if` or a loop, in a scope of its own.
    pub(super) fn embedded(&mut self, statement: &ast::Stmt) -> Stmt {
        self.block_of(|this, out| {
            this.statement(statement, out);
            Ok(())
        })
    }

    pub(super) fn statement(&mut self, statement: &ast::Stmt, out: &mut Vec<Stmt>) {
        self.attempt(statement.span, out, |this, out| this.try_statement(statement, out));
    }

    /// Binds statements; where that fails, a trap follows those that were bound.
    pub(super) fn attempt(
        &mut self,
        span: Span,
        out: &mut Vec<Stmt>,
        bind: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Res<()>,
    ) {
        self.at(span, |this| {
            if let Err(problem) = bind(this, out) {
                out.push(Stmt::Expr(this.recover(Err(problem), Ty::VOID)));
            }
        });
    }

    fn try_statement(&mut self, statement: &ast::Stmt, out: &mut Vec<Stmt>) -> Res<()> {
        let bound = match &statement.kind {
            StmtKind::Empty => return Ok(()),
            StmtKind::Block(block) => self.block(block),
            StmtKind::Expr(value) => self.expression_statement(value)?,
            StmtKind::Locals(locals) => {
                for variable in &locals.variables {
                    self.declare_variable(locals, variable, out);
                }
                return Ok(());
            }
            StmtKind::Function(function) => return self.define_function(function),
            StmtKind::If(..) => self.if_chain(statement),
            StmtKind::While(condition, body) => self.while_loop(Some(condition), body, &[]),
            StmtKind::DoWhile(body, condition) => self.do_loop(body, condition),
            StmtKind::For { init, condition, step, body } => self.block_of(|this, out| {
                this.statements(init, out);
                out.push(this.while_loop(condition.as_deref(), body, step));
                Ok(())
            }),
            StmtKind::ForEach { variable, source, body } => self.for_each(variable, source, body)?,
            StmtKind::Switch(input, sections) => {
                return self.switch_statement(input, sections, out);
            }
            StmtKind::Break => {
                self.jump(self.frame.break_to, "`break` needs a loop or a `switch` around it")?
            }
            StmtKind::Continue => self.jump(self.frame.continue_to, "`continue` needs a loop around it")?,
            StmtKind::Goto(name) => {
                self.jump(self.frame.labels.get(&name.name).copied(), "there is no such label here")?
            }
            StmtKind::GotoCase(value) => Stmt::Goto(self.case_label(value.as_ref())?),
            StmtKind::Labeled(name, inner) => {
                out.extend(
                    self.frame.labels.get(&name.name).map(|&label| Stmt::Label(label, Entry::Anywhere)),
                );
                self.statement(inner, out);
                return Ok(());
            }
            StmtKind::Return(value) => self.return_statement(value.as_ref())?,
            StmtKind::YieldReturn(value) => {
                let element = self.become_iterator()?;
                Stmt::Yield(self.value_as(value, element)?)
            }
            StmtKind::YieldBreak => self.become_iterator().map(|_| Stmt::Return(None, self.span))?,
            StmtKind::Throw(exception) => self.throw_statement(exception.as_ref())?,
            StmtKind::Try(body, catches, finally) => self.try_catch(body, catches, finally.as_ref()),
            StmtKind::Using(resource, body) => self.block_of(|this, out| {
                this.using(resource, out, |this, out| out.push(this.embedded(body)));
                Ok(())
            }),
            // A model has one thread.
            StmtKind::Lock(monitor, body) => {
                Stmt::Block(Vec::new(), vec![Stmt::Expr(self.value(monitor)?), self.embedded(body)])
            }
            StmtKind::Checked(is_checked, block) => self.with_checked(*is_checked, |this| this.block(block)),
            StmtKind::Unsupported(what) => return self.unsupported(what),
            StmtKind::Error => return self.fail("expected a statement"),
        };
        out.push(bound);
        Ok(())
    }

    pub(super) fn expression_statement(&mut self, syntax: &ast::Expr) -> Res<Stmt> {
        let operand = self.operand(syntax)?;
        let value = match syntax.kind {
            Syntax::Throw(_) => self.convert(operand, Ty::VOID)?,
            _ => self.natural(operand)?,
        };
        if !has_effect(syntax) {
            return fail(syntax.span, "only an assignment, a call, `++`, `--` or `new` can be a statement");
        }
        Ok(Stmt::Expr(value))
    }

    fn jump(&self, label: Option<LabelId>, complaint: &str) -> Res<Stmt> {
        label.map(Stmt::Goto).ok_or_else(|| self.error(complaint))
    }

    fn if_chain(&mut self, mut statement: &ast::Stmt) -> Stmt {
        let mut arms = Vec::new();
        while let StmtKind::If(condition, then, otherwise) = &statement.kind {
            // What the first condition declares stays in sight after the statement.
            if arms.len() == 1 {
                self.variables.open();
            }
            arms.push((self.condition(condition), vec![self.embedded(then)]));
            match otherwise {
                Some(otherwise) => statement = otherwise,
                None => return self.close_if_chain(arms, Vec::new()),
            }
        }
        let otherwise = self.embedded(statement);
        self.close_if_chain(arms, vec![otherwise])
    }

    fn close_if_chain(&mut self, arms: Vec<(Expr, Vec<Stmt>)>, otherwise: Vec<Stmt>) -> Stmt {
        match arms.len() {
            1 => Stmt::If(arms, otherwise),
            _ => Stmt::Block(self.variables.close().0, vec![Stmt::If(arms, otherwise)]),
        }
    }

    /// One variable of a declaration. A constant, or one with a problem, is no variable.
    pub(super) fn declare_variable(
        &mut self,
        syntax: &ast::Locals,
        variable: &(Ident, Option<ast::Expr>),
        out: &mut Vec<Stmt>,
    ) -> Option<LocalId> {
        let ((name, value), mut declared) = (variable, None);
        self.attempt(name.span, out, |this, out| {
            let local = this.local_declaration(syntax, name, value.as_ref(), out);
            declared = local.inspect_err(|problem| this.bind_name(name, Binding::Failed(problem.clone())))?;
            Ok(())
        });
        declared
    }

    fn local_declaration(
        &mut self,
        syntax: &ast::Locals,
        name: &Ident,
        value: Option<&ast::Expr>,
        out: &mut Vec<Stmt>,
    ) -> Res<Option<LocalId>> {
        if let (TypeKind::Ref(_), Some(Syntax::Ref(target))) =
            (&syntax.ty.kind, value.map(|value| &value.kind))
        {
            let target = self.variable(target)?;
            let local = self.declare(name, target.ty);
            self.body.locals[local].is_ref = true;
            out.push(Stmt::Let(local, self.address_of(target)));
            return Ok(Some(local));
        }
        let (local, value) = match (self.resolve_unless_var(&syntax.ty)?, value) {
            (Some(ty), Some(value)) if syntax.is_const && ty != Ty::DECIMAL => {
                let value = self.value_as(value, ty)?;
                self.bind_name(name, Binding::Const(self.expect_constant(&value)?, ty));
                return Ok(None);
            }
            (Some(ty), Some(value)) => {
                let (local, value) = (self.declare(name, ty), self.value_as(value, ty));
                (local, self.recover(value, ty))
            }
            (Some(ty), None) => return Ok(Some(self.declare(name, ty))),
            (None, Some(value)) => {
                let value = self.typed_value(value)?;
                (self.declare(name, value.ty), value)
            }
            (None, None) => return self.fail("a variable declared with `var` needs a value"),
        };
        self.body.locals[local].is_readonly = syntax.is_const;
        self.body.locals[local].starts_empty = false;
        out.push(Stmt::Let(local, value));
        Ok(Some(local))
    }

    pub(super) fn return_statement(&mut self, value: Option<&ast::Expr>) -> Res<Stmt> {
        if self.frame.in_finally {
            return self.fail("control cannot leave a `finally` block");
        }
        let returns = self.function().returns;
        let value = match (value, self.frame.returned.is_some()) {
            (Some(value), true) => {
                let operand = self.operand(value)?;
                let ty = self.natural_type(&operand);
                self.frame.returned.get_or_insert_default().push(ty);
                Some(ty.map_or(Ok(self.node(ExprKind::Default, Ty::VOID)), |ty| self.convert(operand, ty))?)
            }
            (None, true) => {
                self.frame.returned.get_or_insert_default().push(Some(Ty::VOID));
                None
            }
            (None, _) if returns == Ty::VOID => None,
            (None, _) => {
                return self.fail(format!("a `{}` must be returned here", self.show(returns)));
            }
            (Some(_), _) if returns == Ty::VOID => {
                return self.fail("nothing can be returned here");
            }
            (Some(_), _) if self.function().yields.is_some() => {
                return self.fail("an iterator ends with `yield break`");
            }
            (Some(value), _) => Some(self.value_as(value, returns)?),
        };
        Ok(Stmt::Return(value, self.span))
    }

    /// Gives the type of the elements.
    fn become_iterator(&mut self) -> Res<Ty> {
        let (sym, returns) = (self.sym, self.function().returns);
        if self.function().name == LAMBDA || self.frame.in_finally {
            return self.fail("`yield` cannot stand in a lambda or a `finally` block");
        }
        let is_in = |namespace| {
            ["IEnumerable", "IEnumerator"].iter().any(|name| sym.is_library(returns, namespace, name))
        };
        let element = match () {
            () if is_in("System.Collections.Generic") => sym.args(returns)[0],
            () if is_in("System.Collections") => Ty::OBJECT,
            () => {
                return self.fail("`yield` needs a method that returns `IEnumerable` or `IEnumerator`");
            }
        };
        self.function().yields = Some(element);
        Ok(element)
    }
}

fn has_effect(syntax: &ast::Expr) -> bool {
    match &syntax.kind {
        Syntax::IfNotNull(_, rest) => with_stack(|| has_effect(rest)),
        Syntax::Unary(op, _) => !matches!(
            op,
            UnaryOp::Plus | UnaryOp::Minus | UnaryOp::Not | UnaryOp::Complement | UnaryOp::FromEnd
        ),
        kind => matches!(kind, Syntax::Assign(..) | Syntax::Call(..) | Syntax::New(_) | Syntax::Throw(_)),
    }
}
