//! The C# statement that makes one call of the system.

use super::{CSharp, INDENT, escaped, owner};
use crate::generate::names::quoted;
use crate::graph::{Action, ActionKind, DataType, Passing, Shape};
use crate::testing::notation::{Notation, join};
use crate::testing::{Pattern, Step};

/// Calls the system, and hands its outputs to the tester.
pub(super) fn call(action: &Action, step: &Step) -> String {
    let (mut locals, mut outs, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    let mut inputs = step.args.iter();
    for parameter in &action.parameters {
        let (ty, local) = (&parameter.data_type, format!("out{}", outs.len() + 1));
        let mut input = || inputs.next().map(|value| argument(value, ty)).unwrap_or_default();
        let (declaration, keyword) = match parameter.passing {
            Passing::In => {
                arguments.push(input());
                continue;
            }
            Passing::Out => (format!("{} {local};", ty.name), "out"),
            Passing::Ref => (format!("{} {local} = {};", ty.name, input()), "ref"),
        };
        locals.push(declaration);
        arguments.push(format!("{keyword} {local}"));
        outs.push(local);
    }
    let owner = match &step.target {
        Some(target) => format!("test.Make<{}>({})", action.declaring_type, CSharp.pattern(target)),
        None => owner(action),
    };
    let invocation = invocation(action, &owner, arguments);
    let has_result = action.result.is_some() || action.kind == ActionKind::Constructor;
    let outs = format!("new object[] {{ {} }}", join(outs));
    match (has_result, locals.is_empty()) {
        (true, true) => format!("test.Returned({invocation});"),
        (true, false) => block(locals, [format!("test.Returned({invocation}, {outs});")]),
        (false, true) => format!("{invocation};"),
        (false, false) => block(locals, [format!("{invocation};"), format!("test.Returned(null, {outs});")]),
    }
}

/// Gives the locals of one call a scope of their own.
fn block(locals: Vec<String>, statements: impl IntoIterator<Item = String>) -> String {
    let lines = locals.into_iter().chain(statements);
    let lines: String = lines.map(|line| format!("{INDENT}    {line}\n")).collect();
    format!("{{\n{lines}{INDENT}}}")
}

/// Accessors have the names of methods, but C# calls them through their property.
fn invocation(action: &Action, owner: &str, mut arguments: Vec<String>) -> String {
    let property = |name: &str, indices: Vec<String>| match indices.is_empty() {
        true => format!("{owner}.{}", escaped(name)),
        false => format!("{owner}[{}]", join(indices)),
    };
    let is_property = |name: &str, indices: usize| indices == 0 || name == "Item";
    let accessor = action.member.split_once('_').filter(|_| !action.is_abstract);
    match (accessor, arguments.len()) {
        _ if action.kind == ActionKind::Constructor => format!("new {owner}({})", join(arguments)),
        (Some(("get", name)), count) if is_property(name, count) => property(name, arguments),
        (Some(("set", name)), count @ 1..) if is_property(name, count - 1) => {
            let value = arguments.remove(count - 1);
            format!("{} = {value}", property(name, arguments))
        }
        _ => format!("{owner}.{}({})", escaped(&action.member), join(arguments)),
    }
}

/// A value with exactly the type of its parameter, so that the right overload is called.
fn argument(value: &Pattern, ty: &DataType) -> String {
    let name = &ty.name;
    match (value, &*ty.shape) {
        (Pattern::Null, _) => format!("({name})null"),
        (Pattern::Bool(value), Shape::Bool) => value.to_string(),
        (Pattern::Text(text), Shape::String) => quoted(text),
        (Pattern::Int(value), Shape::Integer) if &**name == "int" => value.to_string(),
        (Pattern::Int(value), Shape::Integer) => format!("({name}){value}"),
        (Pattern::Member(text, number), Shape::Enum { members, .. }) => {
            match text.split('|').all(|flag| members.iter().any(|(member, _)| member == flag)) {
                true => {
                    Vec::from_iter(text.split('|').map(|it| format!("{name}.{}", escaped(it)))).join(" | ")
                }
                false => format!("({name})({number})"),
            }
        }
        _ => format!("test.Make<{name}>({})", CSharp.pattern(value)),
    }
}
