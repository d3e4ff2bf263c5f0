//! JSON as the arguments and results of calls, for hosts in other languages.

use mvm_vm::Value;
use serde_json::Value as Json;

use super::{FromValue, IntoValue};
use crate::graph::pattern::Pattern;
use crate::graph::wire;

/// An array stands for an array, a `Sequence` or a `Set`, and an object for a struct.
impl IntoValue for Json {
    fn into_value(self) -> Value {
        if let Some(units) = wire::broken_string(&self) {
            return Value::Utf16(units.into());
        }
        if let Some(digits) = wire::long_number(&self) {
            return Value::double(digits.parse().unwrap_or(f64::NAN));
        }
        match self {
            Json::Null => Value::Null,
            Json::Bool(truth) => Value::Bool(truth),
            Json::Number(number) => match number.as_i128() {
                Some(whole) => Value::Int(whole),
                None => Value::double(number.as_f64().unwrap_or(f64::NAN)),
            },
            Json::String(text) => text.into_value(),
            Json::Array(items) => items.into_value(),
            Json::Object(members) => Value::Struct {
                ty: "".into(),
                fields: members.into_iter().map(|(name, value)| (name.into(), value.into_value())).collect(),
                text: None,
            },
        }
    }
}

/// As in the adapter protocol. An object with identity has no JSON.
impl FromValue for Json {
    fn from_value(value: Value) -> Result<Self, Value> {
        Pattern::from(&value).fixed_json().ok_or(value)
    }
}
