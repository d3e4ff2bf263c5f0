//! What a step says about symbolic variables, as data that a test can check against real values.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::value::Value;

/// A condition on one symbolic variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Constraint {
    pub variable: Arc<str>,
    pub relation: Relation,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Relation {
    OneOf(Vec<Value>),
    NoneOf(Vec<Value>),
    /// In one of these inclusive ranges of integers.
    Within(Vec<(i128, i128)>),
    /// Equal to another variable.
    Equals(Arc<str>),
    Differs(Arc<str>),
}

impl Constraint {
    /// Whether it holds for the values that `bound` gives. It does if a variable has none yet.
    pub fn holds<'a>(&self, bound: impl Fn(&str) -> Option<&'a Value>) -> bool {
        let Some(value) = bound(&self.variable) else {
            return true;
        };
        match &self.relation {
            Relation::OneOf(values) => values.iter().any(|listed| same(listed, value)),
            Relation::NoneOf(values) => !values.iter().any(|listed| same(listed, value)),
            Relation::Within(ranges) => {
                integer(value).is_some_and(|n| ranges.iter().any(|&(low, high)| low <= n && n <= high))
            }
            Relation::Equals(other) => bound(other).is_none_or(|other| same(other, value)),
            Relation::Differs(other) => bound(other).is_none_or(|other| !same(other, value)),
        }
    }
}

fn integer(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(n) | Value::Enum { value: n, .. } => Some(n),
        Value::Char(unit) => Some(unit.into()),
        _ => None,
    }
}

/// Equality that looks past names: enum members may share a number, and `ToString` is only display.
fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Struct { fields: a, .. }, Value::Struct { fields: b, .. }) => {
            a.len() == b.len() && a.iter().zip(b).all(|((_, a), (_, b))| same(a, b))
        }
        (Value::Sequence(a), Value::Sequence(b)) | (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => a == b || integer(a).is_some_and(|n| integer(b) == Some(n)),
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let listed = |values: &[Value]| values.iter().map(Value::to_string).collect::<Vec<_>>();
        let (single, several, items) = match &self.relation {
            Relation::OneOf(values) => (Some("=="), "in", listed(values)),
            Relation::NoneOf(values) => (Some("!="), "not in", listed(values)),
            Relation::Equals(other) => return write!(f, "{} == {other}", self.variable),
            Relation::Differs(other) => return write!(f, "{} != {other}", self.variable),
            Relation::Within(ranges) => {
                let range = |&(low, high): &(i128, i128)| match low == high {
                    true => low.to_string(),
                    false => format!("{low}..{high}"),
                };
                (None, "in", ranges.iter().map(range).collect())
            }
        };
        match (single, items.as_slice()) {
            (Some(operator), [item]) => write!(f, "{} {operator} {item}", self.variable),
            _ => write!(f, "{} {several} {{{}}}", self.variable, items.join(",")),
        }
    }
}
