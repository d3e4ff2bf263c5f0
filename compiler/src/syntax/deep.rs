//! Keeps long chains, such as `a + b + ...` or `else if`, from overflowing the native stack.

use std::mem;

use super::ast::{Expr, ExprKind, Pattern, PatternKind, Stmt, StmtKind};

/// Runs `work`, on a new piece of stack if little is left. Wrap each level of a recursion in it.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

macro_rules! stack_safe {
    ($($node:ident: $leaf:expr),*) => {$(
        impl Clone for $node {
            fn clone(&self) -> Self {
                Self { kind: with_stack(|| self.kind.clone()), span: self.span }
            }
        }

        impl Drop for $node {
            fn drop(&mut self) {
                with_stack(|| drop(mem::replace(&mut self.kind, $leaf)));
            }
        }
    )*};
}

stack_safe!(Expr: ExprKind::Error, Stmt: StmtKind::Error, Pattern: PatternKind::Discard);
