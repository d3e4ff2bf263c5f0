//! A state's fields as JSON, so that serde can read them into a host's own types.

use ahash::HashMap;
use mvm_vm::{Contents, Value};
use serde_json::Value as Json;

use crate::graph::pattern::Pattern;

/// Deeper objects, such as those far along a linked list, show only as their names.
const MOST_NESTING: usize = 64;

/// One member for each static field, named `Class.field`.
pub(super) fn to_json(contents: &Contents) -> Json {
    let mut objects =
        Objects { unshown: contents.objects.iter().map(|(object, fields)| (object, fields)).collect() };
    let member = |(name, value): &(std::sync::Arc<str>, Value)| {
        let start = name.rmatch_indices('.').nth(1).map_or(0, |(dot, _)| dot + 1);
        let json = Pattern::from(&objects.unfold(value, 0)).fixed_json();
        (name[start..].to_owned(), json.unwrap_or_default())
    };
    Json::Object(contents.statics.iter().map(member).collect())
}

struct Objects<'a> {
    /// An object shows its fields where it is first met, and from then on its name.
    unshown: HashMap<&'a Value, &'a Value>,
}

impl Objects<'_> {
    /// `value` with fields or names in place of its objects and open values, which have no JSON.
    fn unfold(&mut self, value: &Value, depth: usize) -> Value {
        let mut part = |value| self.unfold(value, depth + 1);
        match value {
            Value::Array(items) | Value::Sequence(items) | Value::Set(items) => {
                Value::Array(items.iter().map(part).collect())
            }
            Value::Map(pairs) => {
                Value::Map(pairs.iter().map(|(key, item)| (part(key), part(item))).collect())
            }
            Value::Struct { ty, fields, .. } => match wrapped_collection(ty, fields) {
                Some(collection) => part(collection),
                None => {
                    let fields = fields.iter().map(|(name, field)| (name.clone(), part(field))).collect();
                    Value::Struct { ty: ty.clone(), fields, text: None }
                }
            },
            Value::Object { .. } | Value::Open(_) => {
                match (depth < MOST_NESTING).then(|| self.unshown.remove(value)).flatten() {
                    Some(fields) => self.unfold(fields, depth),
                    None => Value::String(value.to_string().into()),
                }
            }
            scalar => scalar.clone(),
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
