//! The messages of the adapter protocol: JSON-RPC 2.0, one message a line.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::{AdapterError, Invocation, Reply};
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
    message: String,
}

/// Tells `"result": null` from no result.
fn present<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(from).map(Some)
}

/// Reads a line, which may be blank. The error completes "a line that ...".
pub(super) fn parse(line: &[u8]) -> Result<Option<Message>, String> {
    let line = line.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(line);
    let line = line.trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let envelope: Envelope = match serde_json::from_slice(line) {
        Err(error) if !error.is_data() => return Err("is not JSON".into()),
        _ if line[0] != b'{' => return Err("is not a JSON object".into()),
        Err(error) => return Err(format!("is not a JSON-RPC message ({})", briefly(error))),
        Ok(envelope) => envelope,
    };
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
        Some(_) => return Err("has an unknown \"method\"".into()),
        None => {
            let result = match (envelope.error, envelope.result) {
                (Some(ErrorObject { code, message }), _) if code == INCONCLUSIVE => {
                    Err(AdapterError::Inconclusive(message))
                }
                (Some(error), _) => Err(AdapterError::Failed(error.message)),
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
            excerpt(other.to_string().as_bytes())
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

/// Writes a request, with its line end, over `line`.
pub(super) fn write_request(line: &mut Vec<u8>, id: u64, method: &str, params: &impl Serialize) {
    #[derive(Serialize)]
    struct Request<'a, P> {
        jsonrpc: &'a str,
        id: u64,
        method: &'a str,
        params: P,
    }
    line.clear();
    let request = Request { jsonrpc: "2.0", id, method, params };
    serde_json::to_writer(&mut *line, &request).expect("JSON values can be written to memory");
    line.push(b'\n');
}

/// Such an error quotes the whole of a wrong string.
fn briefly(error: serde_json::Error) -> String {
    excerpt(error.to_string().as_bytes())
}

/// The start of foreign text, fit for a message on a terminal.
pub(super) fn excerpt(text: &[u8]) -> String {
    const LENGTH: usize = 200;
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(LENGTH)]);
    let ellipsis = if text.len() > LENGTH { "..." } else { "" };
    start.replace(char::is_control, "\u{fffd}") + ellipsis
}
