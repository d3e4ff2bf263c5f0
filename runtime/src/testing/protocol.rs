//! The messages of the adapter protocol: JSON-RPC 2.0, one message a line.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{AdapterError, Invocation, Reply, write_json};
use crate::graph::wire::{self, Spellings};
use crate::graph::{Action, ActionKind, Passing};

pub(crate) const VERSION: u64 = 1;

/// The error code that means "inconclusive".
const INCONCLUSIVE: i64 = 1;

/// One line, from either side.
#[derive(Debug, PartialEq)]
pub(super) enum Message {
    Initialize,
    Reset,
    Call(Invocation),
    Event(Invocation),
    Idle,
    Response { id: Json, result: Result<Json, AdapterError> },
}

#[derive(Deserialize)]
struct Envelope {
    #[serde(default)]
    id: Json,
    method: Option<String>,
    #[serde(default)]
    params: Json,
    #[serde(default, deserialize_with = "present")]
    result: Option<Json>,
    error: Option<ErrorObject>,
}

#[derive(Deserialize)]
struct ErrorObject {
    #[serde(default)]
    code: i64,
    #[serde(default)]
    message: Json,
    #[serde(default)]
    data: Json,
}

impl From<ErrorObject> for AdapterError {
    fn from(error: ErrorObject) -> Self {
        /// Enough for the top of a stack trace.
        const MOST_DATA_LINES: usize = 30;

        let shown = |json: &Json| match json {
            Json::Null => String::new(),
            Json::String(text) => text.clone(),
            other => write_json(other),
        };
        let mut text = shown(&error.message);
        for (position, line) in shown(&error.data).lines().take(MOST_DATA_LINES).enumerate() {
            let heading = if position == 0 { "data:" } else { "" };
            text += &format!("\n  {heading:<14}{}", start_of(line.as_bytes(), 2_000));
        }
        if error.code == INCONCLUSIVE { Self::Inconclusive(text) } else { Self::Failed(text) }
    }
}

/// Tells `"result": null` from no result.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(from).map(Some)
}

/// Reads a line, and shows `spelled` how its values are written. A blank line and an unknown
/// notification are no message. The error completes "a line that ...".
pub(super) fn parse(line: &[u8], spelled: &mut dyn FnMut(&Json, &str)) -> Result<Option<Message>, String> {
    let line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let json = str::from_utf8(line).ok().and_then(|line| wire::read(line, spelled).ok());
    let json = json.ok_or("is not JSON")?;
    if !json.is_object() {
        return Err("is not a JSON object".into());
    }
    let envelope: Envelope = serde_json::from_value(json)
        .map_err(|error| format!("is not a JSON-RPC message ({})", briefly(error)))?;
    let Envelope { id, params, .. } = envelope;
    let invocation = || {
        serde_json::from_value(params).map_err(|error| format!("has wrong \"params\" ({})", briefly(error)))
    };
    Ok(Some(match envelope.method.as_deref() {
        Some("initialize") => Message::Initialize,
        Some("reset") => Message::Reset,
        Some("call") => Message::Call(invocation()?),
        Some("event") => Message::Event(invocation()?),
        Some("idle") => Message::Idle,
        Some(_) if id.is_null() => return Ok(None),
        Some(_) => return Err("has an unknown \"method\"".into()),
        None => {
            let result = match (envelope.error, envelope.result) {
                (Some(error), _) => Err(error.into()),
                (None, Some(result)) => Ok(result),
                (None, None) => return Err("has no \"method\", \"result\" or \"error\"".into()),
            };
            Message::Response { id, result }
        }
    }))
}

/// Reads the result of a `call`.
pub(super) fn reply(result: Json) -> Result<Reply, String> {
    match result {
        Json::Null => Ok(Reply::void()),
        Json::Object(_) => serde_json::from_value(result)
            .map_err(|error| format!("the result of a call has wrong \"outs\": {}", briefly(error))),
        other => Err(format!(
            "the result of a call must be an object such as {{\"value\": 3}}, not {}",
            excerpt(write_json(&other).as_bytes())
        )),
    }
}

/// The `actions` of `initialize`.
pub(crate) fn describe(actions: &[Arc<Action>]) -> Json {
    let describe = |action: &Arc<Action>| {
        let parameters = action.parameters.iter().map(|parameter| {
            let passing = match parameter.passing {
                Passing::In => "in",
                Passing::Out => "out",
                Passing::Ref => "ref",
            };
            json!({"name": parameter.name, "type": *parameter.data_type.name, "passing": passing})
        });
        json!({
            "name": action.name(),
            "kind": if action.kind == ActionKind::Event { "event" } else { "call" },
            "parameters": Json::from_iter(parameters),
        })
    };
    actions.iter().map(describe).collect()
}

/// A request, with its line end. `params` is JSON text.
pub(super) fn request(id: u64, method: &str, params: &str) -> String {
    format!("{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{params}}}\n")
}

/// The `params` of a call, with each value as the adapter wrote it.
pub(super) fn call_params(call: &Invocation, spellings: &Spellings) -> String {
    let mut text = format!("{{\"action\":{}", json!(call.action));
    if let Some(target) = &call.target {
        text += ",\"target\":";
        spellings.write(target, &mut text);
    }
    text += ",\"args\":";
    spellings.write_array(&call.args, &mut text);
    text + "}"
}

/// Such an error quotes the whole of a wrong string.
fn briefly(error: serde_json::Error) -> String {
    excerpt(error.to_string().as_bytes())
}

/// The start of foreign text, fit for a message on a terminal.
pub(super) fn excerpt(text: &[u8]) -> String {
    start_of(text, 200)
}

fn start_of(text: &[u8], length: usize) -> String {
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(length)]);
    let ellipsis = if text.len() > length { "..." } else { "" };
    start.replace(char::is_control, "\u{fffd}") + ellipsis
}
