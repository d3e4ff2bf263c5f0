//! The names of members that have none in C#. No identifier is spelt like them.

use crate::syntax::ast::{BinaryOp, UnaryOp};

pub const CONSTRUCTOR: &str = ".ctor";
pub const STATIC_CONSTRUCTOR: &str = ".cctor";
pub const INDEXER: &str = "this[]";
pub const IMPLICIT: &str = "implicit operator";
pub const EXPLICIT: &str = "explicit operator";
pub const TRUE: &str = "operator true";
pub const FALSE: &str = "operator false";
/// A record's virtual copy, which `with` calls.
pub const CLONE: &str = ".clone";

/// Unary and binary operators of one symbol differ in their number of parameters.
pub fn operator(symbol: &str) -> String {
    format!("operator {symbol}")
}

/// The `checked` form of an operator or a conversion.
pub fn checked(name: &str) -> String {
    format!("checked {name}")
}

pub fn unary_symbol(op: UnaryOp) -> &'static str {
    match op {
        UnaryOp::Plus => "+",
        UnaryOp::Minus => "-",
        UnaryOp::Not => "!",
        UnaryOp::Complement => "~",
        UnaryOp::PreIncrement | UnaryOp::PostIncrement => "++",
        UnaryOp::PreDecrement | UnaryOp::PostDecrement => "--",
        UnaryOp::FromEnd => "^",
    }
}

pub fn binary_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Subtract => "-",
        BinaryOp::Multiply => "*",
        BinaryOp::Divide => "/",
        BinaryOp::Remainder => "%",
        BinaryOp::ShiftLeft => "<<",
        BinaryOp::ShiftRight => ">>",
        BinaryOp::ShiftRightUnsigned => ">>>",
        BinaryOp::And => "&",
        BinaryOp::Or => "|",
        BinaryOp::Xor => "^",
        BinaryOp::Equal => "==",
        BinaryOp::NotEqual => "!=",
        BinaryOp::Less => "<",
        BinaryOp::LessOrEqual => "<=",
        BinaryOp::Greater => ">",
        BinaryOp::GreaterOrEqual => ">=",
        BinaryOp::AndAlso => "&&",
        BinaryOp::OrElse => "||",
        BinaryOp::Coalesce => "??",
    }
}
