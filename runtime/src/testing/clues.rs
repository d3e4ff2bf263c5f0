//! What an exchange or an earlier call tells the model about the step to look for.

use serde_json::Value as Json;

use super::Exchange;
use super::bindings::{Bindings, integer};
use crate::Value;
use crate::graph::Label;
use crate::semantics::{Aim, Clue};

/// The name of the exchange's action, which a return lacks, and its values.
pub(super) fn of_exchange<'a>(exchange: &'a Exchange, bindings: &Bindings) -> (Option<&'a str>, Aim) {
    let (action, receiver, arguments, result) = match exchange {
        Exchange::Call(call) => (Some(&*call.action), call.target.as_ref(), &call.args, None),
        Exchange::Event(event) => (Some(&*event.action), event.target.as_ref(), &event.args, None),
        Exchange::Return(reply) => (None, None, &reply.outs, Some(&reply.value)),
    };
    let of = |json| clue(json, bindings);
    let (receiver, result) = (receiver.map(of).unwrap_or_default(), result.map(of).unwrap_or_default());
    (action, Aim { receiver, arguments: arguments.iter().map(of).collect(), result, ..Aim::default() })
}

/// The values of a call in an earlier test. `number` gives that which an object's name has now.
pub(super) fn of_call(call: &Label, number: impl Fn(&str) -> Option<u32>) -> Aim {
    let of = |value: &Value| match value {
        Value::Object { .. } => Clue { object: number(&value.to_string()), ..Clue::default() },
        _ if value.any(&mut |part| matches!(part, Value::Object { .. })) => Clue::default(),
        _ => value.into(),
    };
    let receiver = call.receiver.as_ref().map(of).unwrap_or_default();
    Aim { receiver, arguments: call.arguments.iter().map(of).collect(), ..Aim::default() }
}

/// The number in a name such as `Door#0`.
pub(super) fn object_number(name: &str) -> Option<u32> {
    name.rsplit_once('#')?.1.parse().ok()
}

fn clue(json: &Json, bindings: &Bindings) -> Clue {
    let fields = json.as_object().into_iter().flatten();
    Clue {
        integer: json.as_bool().map(i128::from).or_else(|| integer(json)),
        real: json.as_f64(),
        text: json.as_str().map(Into::into),
        object: bindings.owner(json).and_then(|name| object_number(name)),
        fields: fields.map(|(name, field)| (name.as_str().into(), clue(field, bindings))).collect(),
    }
}
