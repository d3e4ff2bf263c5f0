//! Statements. A `finally` block is lowered anew on each way out of its `try`.

use mvm_vm::{BlockId, Op};

use super::Lowering;
use super::place::Home;
use crate::csharp::problem::with_stack;
use crate::csharp::tree::{Entry, Expr, LabelId, LocalId, Stmt};

/// A `try` that control is inside.
#[derive(Clone, Copy)]
pub(super) struct Cleanup<'a> {
    finally: &'a [Stmt],
    outer_handler: Option<BlockId>,
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn statements(&mut self, statements: &'a [Stmt]) {
        if self.current.is_none() {
            return;
        }
        for statement in statements {
            if let Stmt::Label(label, entry) = statement {
                let block = self.new_block();
                self.is_reached[block.index()] = *entry == Entry::Anywhere;
                self.labels.insert(*label, (block, self.cleanups.len()));
            }
        }
        for statement in statements {
            if self.current.is_some() || matches!(statement, Stmt::Label(..)) {
                with_stack(|| self.statement(statement));
            }
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Expr(value) => _ = self.value(value),
            Stmt::Let(local, value) => {
                let value = self.value(value);
                let place = match self.home(*local) {
                    Home::Address(place) => place,
                    _ => self.variable(*local),
                };
                self.store(place, value);
            }
            Stmt::Block(locals, statements) => {
                for &local in locals {
                    self.declare(local);
                }
                self.statements(statements);
            }
            Stmt::If(arms, otherwise) => self.alternatives(arms, otherwise, |this, arm| this.statements(arm)),
            Stmt::Label(label, _) => self.enter(self.labels[label].0),
            Stmt::Goto(label) => match self.labels.get(label) {
                Some(&(block, depth)) => self.leave_to(depth, |this| this.jump(block)),
                None => self.trap("mvm does not support a `goto` past a `using` declaration"),
            },
            Stmt::Switch(input, cases, otherwise) => self.switch(input, cases, *otherwise),
            Stmt::Return(value, span) => {
                let value = value.as_ref().map(|value| self.value(value));
                self.span = *span;
                self.leave_to(0, |this| this.finish_function(value));
            }
            Stmt::Yield(value) => self.yield_value(value),
            Stmt::Catch(body, caught, handler) => {
                self.notes.catches = true;
                self.guarded(body, &[], |this| this.catch(*caught, handler))
            }
            Stmt::Finally(body, finally) => self.guarded(body, finally, |this| {
                this.statements(finally);
                this.emit(Op::Resume);
            }),
            Stmt::DeadEnd(..) => {}
        }
    }

    fn switch(&mut self, input: &'a Expr, cases: &[(u64, LabelId)], otherwise: LabelId) {
        let src = self.value(input).reg();
        let (keys, targets) = cases.iter().map(|(key, label)| (*key, self.labels[label].0)).unzip();
        let otherwise = self.labels[&otherwise].0;
        self.at(input, |this| this.emit(Op::Switch { src, keys, targets, otherwise }));
    }

    fn catch(&mut self, caught: LocalId, handler: &'a [Stmt]) {
        let exception = self.define(|dst| Op::Catch { dst });
        let place = self.variable(caught);
        self.store(place, exception.into());
        self.statements(handler);
    }

    /// Runs `body` and then `finally`; on an exception, `handle` instead of the rest.
    fn guarded(&mut self, body: &'a [Stmt], finally: &'a [Stmt], handle: impl FnOnce(&mut Self)) {
        let [start, handler, done] = [(); 3].map(|()| self.new_block());
        let (outer_handler, depth) = (self.handler.replace(handler), self.cleanups.len());
        self.cleanups.push(Cleanup { finally, outer_handler });
        self.enter(start);
        self.statements(body);
        self.leave_to(depth, |this| this.jump(done));
        self.cleanups.pop();
        self.handler = outer_handler;
        self.resume_at(handler);
        handle(self);
        self.enter(done);
    }

    /// Goes on in a block that control reaches by other means than a jump.
    pub(super) fn resume_at(&mut self, block: BlockId) {
        self.is_reached[block.index()] = true;
        self.enter(block);
    }

    /// Runs the `finally` blocks until only `depth` of them are around, then lets `exit` end the path.
    pub(super) fn leave_to(&mut self, depth: usize, exit: impl FnOnce(&mut Self)) {
        let (handler, mut left) = (self.handler, Vec::new());
        while self.cleanups.len() > depth
            && let Some(cleanup) = self.cleanups.pop()
        {
            self.handler = cleanup.outer_handler;
            let block = self.new_block();
            self.enter(block);
            self.statements(cleanup.finally);
            left.push(cleanup);
        }
        exit(self);
        self.cleanups.extend(left.into_iter().rev());
        self.handler = handler;
    }
}
