//! What the model says about one value, and the one way in which values become JSON.

use std::sync::Arc;

use mvm_vm::Value;
use serde_json::Value as Json;

use super::Relation;
use super::wire::{self, real_to_json, same_text};

/// A value of the model, or a set of values that it allows.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// Matches every value.
    Any,
    /// `null`.
    Null,
    /// A `bool`.
    Bool(bool),
    /// A value of any integer type.
    Int(i128),
    /// A `float`.
    Single(f32),
    /// A `double`.
    Double(f64),
    /// A string or a character.
    Text(Arc<str>),
    /// A string or a character with a lone surrogate, as UTF-16 units.
    Utf16(Arc<[u16]>),
    /// An enum value, by name and number.
    Member(Arc<str>, i128),
    /// A `decimal`, in digits.
    Decimal(Arc<str>),
    /// The round-trip text of a `DateTime`, `TimeSpan`, `Guid` or other native value.
    Native(Arc<str>),
    /// A struct or compound value: its type's name, and its fields.
    Record(Arc<str>, Vec<(Arc<str>, Pattern)>),
    /// These elements, in this order.
    List(Vec<Pattern>),
    /// Elements in any order. A map is a set of two-element lists.
    Set(Vec<Pattern>),
    /// A model object, such as `Door#0`. It stands for what the system first showed in its place.
    Object(Arc<str>),
    /// A value that the system chooses. The first sight binds it.
    Variable(Arc<str>),
    /// An integer in this inclusive range.
    Between(i128, i128),
    /// Matches what any of these does.
    OneOf(Vec<Pattern>),
    /// Matches what none of these does.
    NoneOf(Vec<Pattern>),
}

impl Pattern {
    /// The JSON of a pattern that is one value whatever the system does.
    pub(crate) fn fixed_json(&self) -> Option<Json> {
        self.to_json(&|_| None)
    }

    /// As in the adapter protocol, unless it leaves a choice. `bound` tells what an object or a
    /// variable stands for.
    pub(crate) fn to_json<'a>(&self, bound: &impl Fn(&Pattern) -> Option<&'a Json>) -> Option<Json> {
        Some(match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(*value),
            Self::Int(value) => Json::Number(serde_json::Number::from_i128(*value)?),
            // Through its shortest digits, so that 0.1F is sent as 0.1.
            Self::Single(value) => real_to_json(value.to_string().parse().ok()?),
            Self::Double(value) => real_to_json(*value),
            Self::Decimal(digits) => match digits.parse::<serde_json::Number>() {
                Ok(number) if same_text(&number.to_string(), digits) => Json::Number(number),
                _ => Json::from(&**digits),
            },
            Self::Text(text) | Self::Member(text, _) | Self::Native(text) => Json::from(&**text),
            Self::Utf16(units) => wire::string(units),
            Self::Record(_, fields) => {
                let encode =
                    |(name, field): &(Arc<str>, Pattern)| Some((name.to_string(), field.to_json(bound)?));
                Json::Object(fields.iter().map(encode).collect::<Option<_>>()?)
            }
            Self::List(items) | Self::Set(items) => {
                items.iter().map(|item| item.to_json(bound)).collect::<Option<_>>()?
            }
            Self::Object(_) | Self::Variable(_) => bound(self)?.clone(),
            Self::Any | Self::Between(..) | Self::OneOf(_) | Self::NoneOf(_) => {
                return None;
            }
        })
    }

    /// Shows `visitor` this pattern and each one inside it.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Pattern)) {
        visitor(self);
        match self {
            Self::Record(_, fields) => fields.iter().for_each(|(_, field)| field.visit(visitor)),
            Self::List(items) | Self::Set(items) | Self::OneOf(items) | Self::NoneOf(items) => {
                items.iter().for_each(|item| item.visit(visitor));
            }
            _ => {}
        }
    }
}

impl From<&Value> for Pattern {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(value) => Self::Int(*value),
            Value::Single(bits) => Self::Single(f32::from_bits(*bits)),
            Value::Double(bits) => Self::Double(f64::from_bits(*bits)),
            Value::Char(unit) => Self::from(&Value::string(&[*unit])),
            Value::String(text) => Self::Text(text.clone()),
            Value::Utf16(units) => Self::Utf16(units.clone()),
            Value::Enum { name, value, .. } => Self::Member(name.clone(), *value),
            Value::Struct { ty, fields, .. } => {
                let fields = fields.iter().map(|(name, field)| (name.clone(), field.into()));
                let name = ty.rsplit(['.', '+']).next().filter(|_| !ty.contains('<'));
                Self::Record(name.map_or_else(|| ty.clone(), Arc::from), fields.collect())
            }
            Value::Array(items) | Value::Sequence(items) => Self::List(patterns(items)),
            Value::Set(items) => Self::Set(patterns(items)),
            Value::Map(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| vec![key.into(), value.into()]);
                Self::Set(pairs.map(Self::List).collect())
            }
            Value::Object { .. } => Self::Object(value.to_string().into()),
            Value::Native { ty, text } if &**ty == "System.Decimal" => Self::Decimal(text.clone()),
            Value::Native { ty, text } if &**ty == "System.DateTime" => Self::Native(with_ticks(text).into()),
            Value::Native { text, .. } => Self::Native(text.clone()),
            Value::Open(name) if &**name == "_" => Self::Any,
            Value::Open(name) => Self::Variable(name.clone()),
        }
    }
}

impl From<&Relation> for Pattern {
    fn from(relation: &Relation) -> Self {
        let one_of = |mut options: Vec<Self>| match options.len() {
            1 => options.remove(0),
            _ => Self::OneOf(options),
        };
        match relation {
            Relation::OneOf(values) => one_of(patterns(values)),
            Relation::NoneOf(values) => Self::NoneOf(patterns(values)),
            Relation::Within(ranges) => {
                let ranges = ranges.iter().map(|&(low, high)| Self::Between(low, high));
                one_of(ranges.collect())
            }
            Relation::Equals(other) => Self::Variable(other.clone()),
            Relation::Differs(other) => Self::NoneOf(vec![Self::Variable(other.clone())]),
        }
    }
}

/// A time in .NET's round-trip form, whose seconds always have seven decimals.
fn with_ticks(time: &str) -> String {
    let (seconds, rest) = time.split_at_checked("0001-01-01T00:00:00".len()).unwrap_or((time, ""));
    let rest = rest.trim_start_matches('.');
    let zone = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    format!("{seconds}.{:0<7}{zone}", &rest[..rest.len() - zone.len()])
}

pub(crate) fn patterns(values: &[Value]) -> Vec<Pattern> {
    values.iter().map(Pattern::from).collect()
}
