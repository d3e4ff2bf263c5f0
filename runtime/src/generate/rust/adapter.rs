//! The skeleton of a Rust adapter.

use std::sync::Arc;

use crate::generate::File;
use crate::generate::names::{Names, snake_case};
use crate::graph::{Action, ActionKind, DataType, Passing, Receiver, Shape};
use crate::testing::notation::join;

const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield reset call log target value start real";

pub fn skeleton(actions: &[Arc<Action>]) -> File {
    let mut names = Names::avoiding(RESERVED);
    let (mut methods, mut arms) = (String::new(), String::new());
    for action in actions {
        let signature = Signature::of(action, names.method_for(action));
        methods += &signature.method(action);
        if action.kind != ActionKind::Event {
            arms += &signature.arm(action);
        }
    }
    let promise = match actions.iter().any(|it| it.kind == ActionKind::Event) {
        true => "// If events are only raised inside calls, `events.synchronous()` saves waiting for them.",
        false => "events.synchronous();",
    };
    let text = format!(
        "//! Translates the model's actions for the system under test.

#![allow(dead_code, unused)] // until the methods are filled in

use mvm::testing::{{Adapter, AdapterError, Events, Invocation, Json, Reply, json, real}};

pub fn create() -> impl Adapter {{
    SystemAdapter::default()
}}

#[derive(Default)]
struct SystemAdapter {{
    events: Events,
}}

impl SystemAdapter {{{methods}}}

impl Adapter for SystemAdapter {{
    fn reset(&mut self, events: Events) -> Result<(), AdapterError> {{
        {promise}
        *self = Self {{ events }};
        Ok(())
    }}

    fn call(&mut self, call: &Invocation) -> Result<Reply, AdapterError> {{
        match (call.action.as_str(), call.args.len()) {{
{arms}            _ => Err(call.unknown()),
        }}
    }}
}}
"
    );
    File::new("adapter/mod.rs", text)
}

/// The method for an action.
struct Signature {
    name: String,
    has_target: bool,
    inputs: Vec<Local>,
    /// The result, called `value`, then the `out` and `ref` parameters.
    outputs: Vec<Local>,
}

/// A parameter or a result.
struct Local {
    name: String,
    ty: String,
    /// The expression that makes JSON of it.
    json: String,
}

impl Local {
    /// Without a type, it is the adapter's name for an object.
    fn new(name: String, data_type: Option<&DataType>) -> Self {
        let json = data_type.and_then(|it| with_reals(&name, it)).unwrap_or_else(|| format!("json!({name})"));
        Self { ty: data_type.map_or("Json".into(), rust_type), json, name }
    }
}

/// The expression that makes JSON of `name`, if it holds numbers that may be NaN or infinite.
fn with_reals(name: &str, data_type: &DataType) -> Option<String> {
    Some(match &*data_type.shape {
        Shape::Float if rust_type(data_type) != "Json" => format!("real({name})"),
        Shape::Nullable(inner) => format!("json!({name}.map({}))", converter(inner)?),
        Shape::Array(item) | Shape::Sequence(item) | Shape::Set(item) => {
            format!("Json::from_iter({name}.into_iter().map({}))", converter(item)?)
        }
        Shape::Map(key, value) => {
            let (key, value) = match (with_reals("key", key), with_reals("value", value)) {
                (None, None) => return None,
                (key, value) => (key.unwrap_or("key".into()), value.unwrap_or("value".into())),
            };
            format!("Json::from_iter({name}.into_iter().map(|(key, value)| json!([{key}, {value}])))")
        }
        _ => return None,
    })
}

fn converter(data_type: &DataType) -> Option<String> {
    let body = with_reals("item", data_type)?;
    Some(if matches!(*data_type.shape, Shape::Float) { "real".into() } else { format!("|item| {body}") })
}

impl Signature {
    fn of(action: &Action, name: String) -> Self {
        let constructs = action.kind == ActionKind::Constructor;
        let parameters = |left_out| {
            let mut names = Names::avoiding(RESERVED);
            let kept = action.parameters.iter().filter(|it| it.passing != left_out);
            Vec::from_iter(kept.map(|it| Local::new(names.fresh(&snake_case(&it.name)), Some(&it.data_type))))
        };
        let result = (constructs || action.result.is_some())
            .then(|| Local::new("value".into(), action.result.as_ref()));
        Self {
            name,
            has_target: action.receiver == Receiver::Instance && !constructs,
            inputs: parameters(Passing::Out),
            outputs: result.into_iter().chain(parameters(Passing::In)).collect(),
        }
    }

    fn method(&self, action: &Action) -> String {
        let target = self.has_target.then(|| "target: Json".to_owned());
        let inputs = self.inputs.iter().map(|Local { name, ty, .. }| format!("{name}: {ty}"));
        let parameters = join(["&mut self".to_owned()].into_iter().chain(target).chain(inputs));
        let result = match self.outputs.is_empty() {
            true => String::new(),
            false => format!(" -> {}", tuple(self.outputs.iter().map(|it| &it.ty))),
        };
        let body = match action.kind {
            ActionKind::Event => format!(
                "self.events.push(Invocation {{
            action: {:?}.into(),
            target: {},
            args: vec![{}],
        }});",
                action.name(),
                if self.has_target { "Some(target)" } else { "None" },
                join(self.inputs.iter().map(|it| it.json.clone()))
            ),
            _ => format!("todo!({:?})", action.name()),
        };
        format!("\n    fn {}({parameters}){result} {{\n        {body}\n    }}\n", self.name)
    }

    fn arm(&self, action: &Action) -> String {
        let target = self.has_target.then(|| "call.target()?".to_owned());
        let arguments = (0..self.inputs.len()).map(|index| format!("call.arg({index})?"));
        let mut call = format!("self.{}({})", self.name, join(target.into_iter().chain(arguments)));
        if !self.outputs.is_empty() {
            call = format!("let {} = {call}", tuple(self.outputs.iter().map(|it| &it.name)));
        }
        let reply = self.outputs.iter().fold(
            "Reply::void()".to_owned(),
            |reply, Local { name, json, .. }| match name.as_str() {
                "value" => format!("Reply::value({json})"),
                _ => format!("{reply}.out({json})"),
            },
        );
        format!(
            "            ({:?}, {}) => {{\n                {call};\n                Ok({reply})\n            }}\n",
            action.name(),
            self.inputs.len()
        )
    }
}

fn tuple<'a>(items: impl ExactSizeIterator<Item = &'a String>) -> String {
    match items.len() {
        1 => join(items.cloned()),
        _ => format!("({})", join(items.cloned())),
    }
}

fn rust_type(data_type: &DataType) -> String {
    match &*data_type.shape {
        Shape::Bool => "bool".into(),
        Shape::Integer | Shape::Float => match &*data_type.name {
            "sbyte" => "i8",
            "byte" => "u8",
            "short" => "i16",
            "ushort" => "u16",
            "int" => "i32",
            "uint" => "u32",
            "long" => "i64",
            "ulong" => "u64",
            "float" => "f32",
            "double" => "f64",
            _ => "Json",
        }
        .into(),
        Shape::Char => "char".into(),
        Shape::String | Shape::Enum { .. } => "String".into(),
        Shape::Nullable(inner) => format!("Option<{}>", rust_type(inner)),
        Shape::Array(item) | Shape::Sequence(item) | Shape::Set(item) => {
            format!("Vec<{}>", rust_type(item))
        }
        Shape::Map(key, value) => format!("Vec<({}, {})>", rust_type(key), rust_type(value)),
        Shape::Record(_) | Shape::Object | Shape::Opaque => "Json".into(),
    }
}
