//! Values as the host sees them: self-contained trees that print as labels do.

mod read;
mod write;

pub use read::Contents;

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// The bits of an `f32`, so that values can be compared and hashed.
    Single(u32),
    /// The bits of an `f64`.
    Double(u64),
    Char(u16),
    String(Arc<str>),
    /// A string with a lone surrogate, which a `str` cannot hold, as its UTF-16 units.
    Utf16(Arc<[u16]>),
    /// `name` is the member, flags joined by `|`, or else the number.
    Enum {
        ty: Arc<str>,
        value: i128,
        name: Arc<str>,
    },
    /// A struct or a compound value. `text` is what its own `ToString` gave, if it has one.
    Struct {
        ty: Arc<str>,
        fields: Vec<(Arc<str>, Value)>,
        text: Option<Arc<str>>,
    },
    Array(Vec<Value>),
    Sequence(Vec<Value>),
    /// In content order.
    Set(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// An object with identity, numbered per type.
    Object {
        ty: Arc<str>,
        number: u32,
    },
    /// A value of a native type, as round-trip text.
    Native {
        ty: Arc<str>,
        text: Arc<str>,
    },
    /// A symbolic variable, a field of one, or `_` for anything.
    Open(Arc<str>),
}

impl Value {
    /// The first field of a record in a place that may hold other types. It has the record's simple name.
    pub const TYPE_FIELD: &str = "$type";

    pub fn single(value: f32) -> Value {
        Value::Single(value.to_bits())
    }

    pub fn double(value: f64) -> Value {
        Value::Double(value.to_bits())
    }

    /// The string of these UTF-16 units.
    pub fn string(units: &[u16]) -> Value {
        String::from_utf16(units)
            .map_or_else(|_| Value::Utf16(units.into()), |text| Value::String(text.into()))
    }

    /// Whether `test` holds for this value or for any value inside it.
    pub fn any(&self, test: &mut impl FnMut(&Value) -> bool) -> bool {
        test(self)
            || match self {
                Value::Struct { fields, .. } => fields.iter().any(|(_, field)| field.any(test)),
                Value::Array(items) | Value::Sequence(items) | Value::Set(items) => {
                    items.iter().any(|item| item.any(test))
                }
                Value::Map(pairs) => pairs.iter().any(|(key, value)| key.any(test) || value.any(test)),
                _ => false,
            }
    }

    pub fn is_symbolic(&self) -> bool {
        self.any(&mut |value| matches!(value, Value::Open(_)))
    }
}

/// A full type name without its namespace and enclosing types.
fn simple_name(full_name: &str) -> &str {
    let plain = full_name.find('<').unwrap_or(full_name.len());
    &full_name[full_name[..plain].rfind(['.', '+']).map_or(0, |dot| dot + 1)..]
}

/// The same without type arguments.
fn bare_name(full_name: &str) -> &str {
    simple_name(full_name).split('<').next().unwrap_or_default()
}

fn list<T>(
    f: &mut Formatter<'_>,
    [open, close]: [char; 2],
    items: &[T],
    mut show: impl FnMut(&mut Formatter<'_>, &T) -> fmt::Result,
) -> fmt::Result {
    write!(f, "{open}")?;
    for (position, item) in items.iter().enumerate() {
        if position > 0 {
            f.write_str(",")?;
        }
        show(f, item)?;
    }
    write!(f, "{close}")
}

fn quoted(f: &mut Formatter<'_>, quote: char, units: impl IntoIterator<Item = u16>) -> fmt::Result {
    write!(f, "{quote}")?;
    for c in char::decode_utf16(units) {
        match c {
            Ok(c @ ('\n' | '\r' | '\t' | '\0' | '\\')) => write!(f, "{}", c.escape_debug())?,
            Ok(c) if c == quote => write!(f, "\\{c}")?,
            Ok(c) if c.is_control() => write!(f, "\\u{:04x}", c as u32)?,
            Ok(c) => write!(f, "{c}")?,
            Err(lone) => write!(f, "\\u{:04x}", lone.unpaired_surrogate())?,
        }
    }
    write!(f, "{quote}")
}

/// Every `ty` is a full name, of which a label shows the last part.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("null"),
            Value::Bool(value) => f.write_str(if *value { "True" } else { "False" }),
            Value::Int(value) => write!(f, "{value}"),
            Value::Single(bits) => write!(f, "{}F", f32::from_bits(*bits)),
            Value::Double(bits) => write!(f, "{}", f64::from_bits(*bits)),
            Value::Char(unit) => quoted(f, '\'', [*unit]),
            Value::String(text) => quoted(f, '"', text.encode_utf16()),
            Value::Utf16(units) => quoted(f, '"', units.iter().copied()),
            Value::Enum { name: text, .. }
            | Value::Struct { text: Some(text), .. }
            | Value::Native { text, .. }
            | Value::Open(text) => f.write_str(text),
            Value::Struct { ty, fields, text: None } => {
                f.write_str(simple_name(ty))?;
                let named = fields.first().is_some_and(|(name, _)| &**name == Value::TYPE_FIELD);
                list(f, ['(', ')'], &fields[usize::from(named)..], |f, (name, value)| {
                    write!(f, "{name}={value}")
                })
            }
            Value::Array(items) | Value::Sequence(items) => list(f, ['[', ']'], items, |f, item| item.fmt(f)),
            Value::Set(items) => list(f, ['{', '}'], items, |f, item| item.fmt(f)),
            Value::Map(pairs) => list(f, ['{', '}'], pairs, |f, (key, value)| write!(f, "{key}->{value}")),
            Value::Object { ty, number } => write!(f, "{}#{number}", simple_name(ty)),
        }
    }
}
