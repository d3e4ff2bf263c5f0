//! Keeps deep trees from overflowing the native stack.
//!
//! A recursion along a chain, such as `a + b + ...` or `else if`, has no bound and calls
//! [`with_stack`] at each level. One along nesting has a bound, for which [`with_nesting`] leaves room.

use std::cell::Cell;
use std::mem;

use super::ast::{Expr, ExprKind, Pattern, PatternKind, Stmt, StmtKind};

/// What an unoptimised build may use for one level of nesting.
const BYTES_PER_LEVEL: usize = 4 << 10;

thread_local! {
    /// The bytes of stack that `with_stack` leaves to its work.
    static ROOM: Cell<usize> = const { Cell::new(256 << 10) };
}

/// Runs `work`, on a new piece of stack if little is left.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    let room = ROOM.get();
    stacker::maybe_grow(room, room + (4 << 20), work)
}

/// Runs `work` so that there is always stack for a recursion through so many levels of nesting.
pub fn with_nesting<T>(levels: u32, work: impl FnOnce() -> T) -> T {
    let outer = ROOM.replace(levels as usize * BYTES_PER_LEVEL);
    let result = with_stack(work);
    ROOM.set(outer);
    result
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
