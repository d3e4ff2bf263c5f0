//! C# suites that call the system's own types, for MSTest or the Protocol Test Framework.

mod adapter;
mod aliases;
mod call;
mod class;
mod dynamic;
mod fixture;

use mvm_compiler::cord::Switches;

pub(super) use self::adapter::skeleton;
use self::call::call;
use self::class::Class;
pub(super) use self::dynamic::dynamic_suite;
use super::names::{identifier, quoted};
use super::outline::{Exit, GIVE_UP, Routine, Statement};
use super::{File, append};
use crate::graph::{Action, Budget, Graph, Label, Receiver, Stopped, wire};
use crate::testing::notation::Notation;
use crate::testing::{Pattern, Step};

const MSTEST: &str = "Microsoft.VisualStudio.TestTools.UnitTesting";
const PTF_BASE: &str = "Microsoft.Protocols.TestTools.PtfTestClassBase";
const INDENT: &str = "            ";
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
            Pattern::Utf16(units) => wire::literal(units),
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
fn escaped(name: &str) -> String {
    match KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
        true => format!("@{name}"),
        false => name.into(),
    }
}

pub(super) fn suite(
    cases: &Graph,
    routines: &[Routine],
    switches: &Switches,
    budget: &Budget,
) -> Result<Vec<File>, Stopped> {
    let mut class = Class::new(cases, switches, budget);
    for routine in routines {
        let begin = routine.case.as_ref().map(|case| format!("{INDENT}test.Begin({});\n", quoted(case)));
        let mut body = begin.unwrap_or_default();
        append(&mut body, routine.statements.iter().map(|it| statement(it, &class)), budget)?;
        body += &format!("{INDENT}{};\n", exit(&routine.exit));
        match &routine.case {
            Some(case) => class.add_test(case, &[routine.state], &body)?,
            None => class.add_method(&format!("private void State{}()", routine.state), &body)?,
        }
    }
    class.into_files()
}

/// The line for a switch that lists attributes. Unless it is set, MSTest's `usual` is meant.
fn attributes(indent: &str, switch: &Option<String>, usual: &str) -> String {
    match switch.as_deref().map(str::trim) {
        None => format!("{indent}[{MSTEST}.{usual}]\n"),
        Some("") => String::new(),
        Some(list) => format!("{indent}[{list}]\n"),
    }
}

/// What stands before the member of a static or adapter action.
fn owner(action: &Action) -> String {
    let name = action.name();
    match action.receiver {
        Receiver::Adapter => format!("{}Instance", identifier(&name[..name.len() - action.member.len() - 1])),
        Receiver::Static | Receiver::Instance => action.declaring_type.clone(),
    }
}

fn comment(text: &str) -> String {
    format!("{INDENT}test.Comment({});\n", quoted(text))
}

fn logged_call(label: &Label, step: &Step, class: &Class) -> String {
    let action = label.action.as_deref().expect("only calls of actions are made");
    let log =
        if class.switches.suppress_generated_test_logging { String::new() } else { comment(&label.text) };
    format!("{log}{INDENT}{}\n", call(&class.aliases.apply(action), step))
}

fn statement(statement: &Statement, class: &Class) -> String {
    let (question, arms) = match statement {
        Statement::Log(text) => return comment(text),
        Statement::Call(label, step) => return logged_call(label, step, class),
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
