//! The skeleton of a C# adapter: what a generated suite calls and the sources do not hold yet.

use std::sync::Arc;

use indexmap::IndexMap;

use super::escaped;
use crate::generate::File;
use crate::graph::{Action, ActionKind, Passing, Receiver};
use crate::testing::notation::join;

pub fn skeleton(actions: &[Arc<Action>]) -> Vec<File> {
    let mut types: IndexMap<&str, Vec<&Action>> = IndexMap::new();
    for action in actions {
        types.entry(&action.declaring_type).or_default().push(action);
    }
    let mut files: Vec<File> = types.iter().map(|(name, actions)| class(name, actions)).collect();
    let types = actions.iter().flat_map(|action| {
        let parameters = action.parameters.iter().map(|it| &it.data_type);
        parameters.chain(&action.result)
    });
    if types.into_iter().any(|ty| ty.name.contains("Microsoft.Modeling.")) {
        let collections = include_str!("../support/ModelingCollections.cs");
        files.push(File::new("ModelingCollections.cs", collections));
    }
    files
}

/// For an adapter interface, a class that implements it; for another type, the type itself.
fn class(full_name: &str, actions: &[&Action]) -> File {
    let (namespace, name) = full_name.rsplit_once('.').unwrap_or(("", full_name));
    let (class, base) = match actions.iter().any(|it| it.receiver == Receiver::Adapter && !it.is_abstract) {
        true => {
            let stem = name.strip_prefix('I').filter(|it| it.starts_with(char::is_uppercase));
            let class = stem.map_or_else(|| format!("{name}Implementation"), String::from);
            (class, format!(" : {full_name}"))
        }
        false => (name.to_owned(), String::new()),
    };
    let members: Vec<String> = actions.iter().map(|it| member(it, &class)).collect();
    let mut text = format!("public partial class {class}{base}\n{{\n{}}}\n", members.join("\n"));
    if !namespace.is_empty() {
        let indent = |line: &str| format!("    {line}").trim_end().to_owned() + "\n";
        text = format!("namespace {namespace}\n{{\n{}}}\n", String::from_iter(text.lines().map(indent)));
    }
    let heading = "// Translates the model's actions for the system under test.";
    File::new(format!("{class}.cs"), format!("{heading}\n\n{text}"))
}

fn member(action: &Action, class: &str) -> String {
    let parameters = join(action.parameters.iter().map(|parameter| {
        let keyword = match parameter.passing {
            Passing::In => "",
            Passing::Out => "out ",
            Passing::Ref => "ref ",
        };
        format!("{keyword}{} {}", parameter.data_type.name, escaped(&parameter.name))
    }));
    let name = escaped(&action.member);
    let modifiers = if action.receiver == Receiver::Static { "public static" } else { "public" };
    let head = match (action.kind, &action.result) {
        (ActionKind::Event, _) => {
            let types = join(action.parameters.iter().map(|it| it.data_type.name.to_string()));
            let handler = match &action.delegate_type {
                Some(declared) => declared.clone(),
                None if types.is_empty() => "System.Action".into(),
                None => format!("System.Action<{types}>"),
            };
            return format!("    {modifiers} event {handler} {name};\n");
        }
        (ActionKind::Constructor, _) => format!("public {class}"),
        (ActionKind::Method, Some(result)) => format!("{modifiers} {} {name}", result.name),
        (ActionKind::Method, None) => format!("{modifiers} void {name}"),
    };
    format!("    {head}({parameters})\n    {{\n        throw new System.NotImplementedException();\n    }}\n")
}
