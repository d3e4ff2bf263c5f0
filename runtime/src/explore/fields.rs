//! A state's fields as JSON, so that serde can read them into a host's own types.

use ahash::HashMap;
use mvm_vm::{Contents, Value};
use serde_json::{Value as Json, json};

/// Deeper objects, such as those far along a linked list, show only as their names.
const MOST_NESTING: usize = 64;

/// One member for each static field, named `Class.field`.
pub(super) fn to_json(contents: &Contents) -> Json {
    let mut writer =
        Writer { unwritten: contents.objects.iter().map(|(object, fields)| (object, fields)).collect() };
    let member = |(name, value): &(std::sync::Arc<str>, Value)| {
        let start = name.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1);
        (name[start..].to_owned(), writer.value(value, 0))
    };
    Json::Object(contents.statics.iter().map(member).collect())
}

struct Writer<'a> {
    /// An object shows its fields where it is first met, and from then on its name.
    unwritten: HashMap<&'a Value, &'a Value>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> Json {
        let mut part = |value| self.value(value, depth + 1);
        match value {
            Value::Null => Json::Null,
            Value::Bool(truth) => json!(truth),
            Value::Int(number) => json!(number),
            Value::Single(bits) => json!(f32::from_bits(*bits)),
            Value::Double(bits) => json!(f64::from_bits(*bits)),
            Value::Char(unit) => json!(String::from_utf16_lossy(&[*unit])),
            Value::String(text) => json!(text),
            Value::Utf16(units) => json!(String::from_utf16_lossy(units)),
            Value::Array(items) | Value::Sequence(items) | Value::Set(items) => {
                items.iter().map(part).collect()
            }
            Value::Map(pairs) => pairs.iter().map(|(key, item)| json!([part(key), part(item)])).collect(),
            Value::Struct { ty, fields, .. } => match wrapped_collection(ty, fields) {
                Some(collection) => part(collection),
                None => fields.iter().map(|(name, field)| (name.to_string(), part(field))).collect(),
            },
            Value::Object { .. } if depth < MOST_NESTING => match self.unwritten.remove(value) {
                Some(fields) => self.value(fields, depth),
                None => json!(value.to_string()),
            },
            _ => json!(value.to_string()),
        }
    }
}

/// The elements of a library class such as `List` or `SetContainer`.
fn wrapped_collection<'a, N>(ty: &str, fields: &'a [(N, Value)]) -> Option<&'a Value> {
    let is_collection = |value: &&Value| {
        matches!(value, Value::Array(_) | Value::Sequence(_) | Value::Set(_) | Value::Map(_))
    };
    let is_library =
        ["System.Collections.Generic.List", "Microsoft.Modeling."].iter().any(|start| ty.starts_with(start));
    fields.iter().map(|(_, value)| value).find(is_collection).filter(|_| is_library)
}
