//! C# suites that call the system's own types, for MSTest or the Protocol Test Framework.

use mvm_compiler::cord::Switches;

use super::csharp_aliases::Aliases;
use super::csharp_fixture::Fixture;
use super::notation::{Names, Notation, identifier, join, quoted};
use super::outline::{Exit, GIVE_UP, Routine, Statement};
use super::{File, MARK};
use crate::graph::{Action, ActionKind, DataType, Header, Passing, Receiver, Shape};
use crate::testing::{Pattern, Step};

pub(super) const MSTEST: &str = "Microsoft.VisualStudio.TestTools.UnitTesting";
pub(super) const PTF_BASE: &str = "Microsoft.Protocols.TestTools.PtfTestClassBase";
pub(super) const INDENT: &str = "            ";
const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const continue \
    decimal default delegate do double else enum event explicit extern false finally fixed float for \
    foreach goto if implicit in int interface internal is lock long namespace new null object operator \
    out override params private protected public readonly ref return sbyte sealed short sizeof \
    stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe \
    ushort using virtual void volatile while";

struct CSharp;

impl Notation for CSharp {
    fn string(&self, text: &str) -> String {
        quoted(text)
    }

    fn literal(&self, pattern: &Pattern) -> Option<String> {
        Some(match pattern {
            Pattern::Bool(value) => value.to_string(),
            Pattern::Int(value) => value.to_string(),
            Pattern::Text(text) => quoted(text),
            _ => return None,
        })
    }

    fn function(&self, name: &str) -> String {
        format!("Spec.{}", self.method(name))
    }

    fn method(&self, name: &str) -> String {
        let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
        name.split('_').map(capitalised).collect()
    }
}

/// A name from C# source, where it may have been written after `@`.
pub(super) fn escaped(name: &str) -> String {
    match KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        true => format!("@{name}"),
        false => name.into(),
    }
}

pub(super) fn suite(header: &Header, routines: &[Routine], switches: &Switches) -> Vec<File> {
    let or_machine = |name: &str| if name.is_empty() { &header.machine } else { name }.to_owned();
    let class = identifier(&or_machine(&switches.generated_test_class));
    let is_ptf = switches.test_class_base.eq_ignore_ascii_case("ptf");
    let base = match switches.test_class_base.as_str() {
        _ if is_ptf => format!(" : {PTF_BASE}"),
        base if base.is_empty() || base.eq_ignore_ascii_case("vs") => String::new(),
        base => format!(" : {base}"),
    };
    let assembly = switches.test_assembly_attribute.iter().filter(|it| !it.is_empty());
    let assembly: String = assembly.map(|list| format!("[assembly: {list}]\n\n")).collect();
    let namespace = match switches.generated_test_namespace.as_str() {
        "" => "GeneratedTests",
        name => name,
    };
    let aliases = Aliases::of(header, namespace, &class);
    let actions = header.actions.iter().map(|action| aliases.apply(action));
    let mut text = format!(
        "// <{MARK}>
// The test cases of machine {machine}, written by `mvm generate`.
// </{MARK}>

{assembly}namespace {namespace}
{{
    using Spec = global::Mvm.Testing.Spec;
{}
{}    public partial class {class}{base}
    {{
{}",
        aliases.directives(),
        attributes("    ", &switches.test_class_attribute, "TestClass"),
        Fixture::of(actions).members(switches, is_ptf),
        machine = header.machine,
    );
    let mut names = Names::avoiding(&class);
    for routine in routines {
        text += &match &routine.case {
            Some(case) => format!(
                "\n{}        public void {}()\n        {{\n{INDENT}test.Begin({});\n",
                attributes("        ", &switches.test_method_attribute, "TestMethod"),
                escaped(&names.fresh(&identifier(case))),
                quoted(case)
            ),
            None => format!("\n        private void State{}()\n        {{\n", routine.state),
        };
        text.extend(routine.statements.iter().map(|it| statement(it, &aliases, switches)));
        text += &format!("{INDENT}{};\n        }}\n", exit(&routine.exit));
    }
    text += "    }\n}\n";
    let name = or_machine(&switches.generated_test_file).replace('\\', "/");
    let extension = if name.to_lowercase().ends_with(".cs") { "" } else { ".cs" };
    let mut files = vec![
        File::new(name + extension, text),
        File::new("MvmTester.cs", include_str!("support/MvmTester.cs")),
        File::new("MvmSpec.cs", include_str!("support/MvmSpec.cs")),
    ];
    files.extend(is_ptf.then(|| File::new("MvmPtfTester.cs", include_str!("support/MvmPtfTester.cs"))));
    files
}

/// The line for a switch that lists attributes. Unless it is set, MSTest's `usual` is meant.
pub(super) fn attributes(indent: &str, switch: &Option<String>, usual: &str) -> String {
    match switch.as_deref().map(str::trim) {
        None => format!("{indent}[{MSTEST}.{usual}]\n"),
        Some("") => String::new(),
        Some(list) => format!("{indent}[{list}]\n"),
    }
}

/// What stands before the member of a static or adapter action.
pub(super) fn owner(action: &Action) -> String {
    let name = action.name();
    match action.receiver {
        Receiver::Adapter => format!("{}Instance", identifier(&name[..name.len() - action.member.len() - 1])),
        Receiver::Static | Receiver::Instance => action.declaring_type.clone(),
    }
}

fn statement(statement: &Statement, aliases: &Aliases, switches: &Switches) -> String {
    let (question, arms) = match statement {
        Statement::Call(label, step) => {
            let action = label.action.as_deref().expect("only calls of actions are outlined");
            let log = match switches.suppress_generated_test_logging {
                true => String::new(),
                false => format!("{INDENT}test.Comment({});\n", quoted(&label.text)),
            };
            return format!("{log}{INDENT}{}\n", call(&aliases.apply(action), step));
        }
        Statement::Branch(question, arms) => (CSharp.method(question.method()), arms),
    };
    let steps = arms.iter().map(|(step, _)| step);
    if arms.iter().all(|(_, exit)| exit.is_none()) {
        return CSharp.step_list(INDENT, [&format!("test.{question}("), ");"], steps);
    }
    let mut text = CSharp.step_list(INDENT, [&format!("switch (test.{question}("), "))"], steps);
    text += &format!("{INDENT}{{\n");
    for (index, (_, leave)) in arms.iter().enumerate() {
        if let Some(leave) = leave {
            text += &format!("{INDENT}    case {index}: {}; return;\n", exit(leave));
        }
    }
    text + INDENT + "}\n"
}

fn exit(exit: &Exit) -> String {
    match exit {
        Exit::Routine(state) => format!("State{state}()"),
        Exit::End => "test.End()".into(),
        Exit::Fail(reason) => format!("test.Fail({})", quoted(reason)),
        Exit::GiveUp => format!("test.GiveUp({})", quoted(GIVE_UP)),
    }
}

/// Calls the system, and hands its outputs to the tester.
fn call(action: &Action, step: &Step) -> String {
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
