//! A suite as data, for a runner in any language.

use std::sync::Arc;

use mvm_compiler::cord::Switches;
use serde_json::{Map, Value as Json, json};

use super::{File, MARK, append};
use crate::graph::{self, Action, Budget, Flags, Graph, StateId, Stopped};
use crate::testing::{Pattern, Step, case_names, protocol, write_json};

const VERSION: u64 = 1;

/// One state a line, so that a change to the model makes a readable difference.
pub(super) fn suite(cases: &Graph, switches: &Switches, budget: &Budget) -> Result<File, Stopped> {
    let tests = case_names(cases).into_iter().zip(cases.initial());
    let tests = tests.map(|(name, start)| json!({"name": name, "start": start}));
    let Json::Array(actions) = protocol::describe(&cases.header.actions) else {
        unreachable!("actions are described as an array");
    };
    let mut text = format!(
        r#"{{
  "mvm_suite": {VERSION},
  "note": "{MARK} by mvm generate",
  "machine": {},
  "proceed_timeout_ms": {},
  "quiescence_timeout_ms": {}"#,
        json!(cases.header.machine),
        switches.proceed_control_timeout,
        switches.quiescence_timeout,
    );
    add_list(&mut text, "actions", actions.into_iter(), budget)?;
    add_list(&mut text, "tests", tests, budget)?;
    add_list(&mut text, "states", cases.state_ids().map(|id| state(cases, id)), budget)?;
    Ok(File::new(format!("{}.json", cases.header.machine), text + "\n}\n"))
}

/// What `initialize` tells an adapter, which is all that a skeleton in JSON can hold.
pub(super) fn skeleton(actions: &[Arc<Action>]) -> File {
    File::new("actions.json", format!("{:#}\n", protocol::describe(actions)))
}

fn add_list(
    text: &mut String,
    name: &str,
    items: impl Iterator<Item = Json>,
    budget: &Budget,
) -> Result<(), Stopped> {
    *text += &format!(",\n  \"{name}\": [");
    let line =
        |(position, item)| format!("{}\n    {}", if position == 0 { "" } else { "," }, write_json(&item));
    append(text, items.enumerate().map(line), budget)?;
    *text += "\n  ]";
    Ok(())
}

fn state(cases: &Graph, id: StateId) -> Json {
    let flags = cases.flags(id);
    without_empty(json!({
        "id": id,
        "accepting": flags.has(Flags::ACCEPTING),
        "stopped": flags.has(Flags::STOPPED).then_some(true),
        "error": cases.state(id).fault().map(|fault| &fault.message),
        "steps": Json::from_iter(cases.steps_from(id).iter().map(|it| step(cases, it))),
    }))
}

fn step(cases: &Graph, edge: &graph::Step) -> Json {
    let label = cases.label(edge.label);
    let step = Step::from(&**label);
    let conditions = |conditions: &[(Arc<str>, Pattern)]| {
        let condition = |(variable, allowed): &(_, _)| json!({"variable": variable, "is": pattern(allowed)});
        Json::from_iter(conditions.iter().map(condition))
    };
    let mut json = without_empty(json!({
        "kind": label.kind,
        "label": label.text,
        "action": label.action.as_ref().map(|action| action.name()),
        "target": step.target.as_ref().map(pattern),
        (if step.action.is_empty() { "outs" } else { "args" }): patterns(&step.args),
        "binds": step.binds,
        "given": conditions(&step.given),
        "such_that": conditions(&step.such_that),
        "requirements": step.requirements,
        "to": edge.target,
    }));
    if let Some(value) = &step.value {
        json["value"] = pattern(value);
    }
    json
}

fn without_empty(mut object: Json) -> Json {
    if let Json::Object(members) = &mut object {
        members.retain(|_, value| !value.is_null() && *value != json!([]));
    }
    object
}

fn patterns(patterns: &[Pattern]) -> Json {
    patterns.iter().map(pattern).collect()
}

/// As in the adapter protocol, except for what is not one fixed value. No field name starts with `$`.
fn pattern(value: &Pattern) -> Json {
    let number = |value: i128| Pattern::Int(value).fixed_json().unwrap_or_default();
    match value {
        Pattern::Any => json!({"$any": true}),
        Pattern::Record(_, fields) => {
            let fields = fields.iter().map(|(name, field)| (name.to_string(), pattern(field)));
            Map::from_iter(fields).into()
        }
        Pattern::List(items) => patterns(items),
        Pattern::Set(items) => json!({"$set": patterns(items)}),
        Pattern::Object(name) => json!({"$object": name}),
        Pattern::Variable(name) => json!({"$variable": name}),
        Pattern::Between(low, high) => json!({"$between": [number(*low), number(*high)]}),
        Pattern::OneOf(options) => json!({"$one_of": patterns(options)}),
        Pattern::NoneOf(options) => json!({"$none_of": patterns(options)}),
        scalar => scalar.fixed_json().unwrap_or_default(),
    }
}
