//! pytest suites, and the skeleton of a Python adapter.

use std::sync::Arc;

use mvm_compiler::cord::Switches;

use super::names::{Names, quoted, snake_case};
use super::outline::{Exit, GIVE_UP, Routine, Statement};
use super::{File, MARK, append, proceed_timeout, python_adapter_support};
use crate::graph::{Action, ActionKind, Budget, DataType, Header, Passing, Receiver, Shape, Stopped};
use crate::testing::Pattern;
use crate::testing::notation::{Notation, join};

const RESERVED: &str = "and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while \
    with yield self target reset emit idle synchronous perform connect action bool int float str list dict";

struct Python;

impl Notation for Python {
    fn string(&self, text: &str) -> String {
        quoted(text)
    }

    fn literal(&self, pattern: &Pattern) -> Option<String> {
        Some(match pattern {
            Pattern::Null => "None".into(),
            Pattern::Bool(value) => if *value { "True" } else { "False" }.into(),
            Pattern::Int(value) => value.to_string(),
            Pattern::Text(text) => quoted(text),
            _ => return None,
        })
    }

    fn function(&self, name: &str) -> String {
        format!("m.{name}")
    }
}

pub(super) fn suite(
    header: &Header,
    routines: &[Routine],
    switches: &Switches,
    budget: &Budget,
) -> Result<Vec<File>, Stopped> {
    let mut text = format!(
        r#""""The test cases of machine {machine}.

This file is {MARK} by `mvm generate`. The fixture `adapter` comes from conftest.py.
"""

import mvm_adapter
import mvm_testing as m
import pytest


@pytest.fixture
def t(adapter: mvm_adapter.Adapter) -> m.Tester:
    return m.Tester(adapter, proceed_ms={}, quiescence_ms={})
"#,
        proceed_timeout(header, switches),
        switches.quiescence_timeout,
        machine = header.machine,
    );
    for routine in routines {
        let name = match &routine.case {
            Some(case) => format!("test_{}", snake_case(case)),
            None => format!("s{}", routine.state),
        };
        text += &format!("\n\ndef {name}(t: m.Tester) -> None:\n");
        append(&mut text, routine.statements.iter().map(statement), budget)?;
        text += &format!("    {}\n", exit(&routine.exit));
    }
    Ok(vec![
        File::new(format!("test_{}.py", snake_case(&header.machine)), text),
        File::new("mvm_testing.py", include_str!("support/mvm_testing.py")),
        python_adapter_support(),
    ])
}

fn statement(statement: &Statement) -> String {
    let (question, arms) = match statement {
        Statement::Log(text) => return format!("    print({})\n", quoted(text)),
        Statement::Call(_, step) => {
            return Python.step_list("    ", ["t.call(", ")"], [&**step].into_iter());
        }
        Statement::Branch(question, arms) => (question.method(), arms),
    };
    let steps = arms.iter().map(|(step, _)| step);
    if arms.iter().all(|(_, exit)| exit.is_none()) {
        return Python.step_list("    ", [&format!("t.{question}("), ")"], steps);
    }
    let mut text = Python.step_list("    ", [&format!("match t.{question}("), "):"], steps);
    for (index, (_, leave)) in arms.iter().enumerate() {
        if let Some(leave) = leave {
            text += &format!("        case {index}:\n            return {}\n", exit(leave));
        }
    }
    text
}

fn exit(exit: &Exit) -> String {
    match exit {
        Exit::Routine(state) => format!("s{state}(t)"),
        Exit::End => "t.end()".into(),
        Exit::Fail(reason) => format!("t.fail({})", quoted(reason)),
        Exit::GiveUp => format!("t.give_up({})", quoted(GIVE_UP)),
    }
}

pub(super) fn skeleton(actions: &[Arc<Action>]) -> Vec<File> {
    let has_events = actions.iter().any(|it| it.kind == ActionKind::Event);
    let mut text = format!(
        r#""""Translates the model's actions for the system under test.

pytest uses the class directly; `mvm test MODEL -- python adapter.py` runs it as a process.
"""

import mvm_adapter as mvm


class SystemAdapter(mvm.Adapter):
    # True promises that events are only raised inside a call, so that none is waited for.
    synchronous = {}

    def reset(self) -> None:
        """Brings the system to its initial state."""
"#,
        if has_events { "False" } else { "True" }
    );
    let mut names = Names::avoiding(RESERVED);
    text.extend(actions.iter().map(|action| method(action, &names.method_for(action))));
    text += "\n\nif __name__ == \"__main__\":\n    mvm.serve(SystemAdapter())\n";
    let conftest = include_str!("support/conftest.py.txt");
    vec![File::new("adapter.py", text), File::new("conftest.py", conftest)]
}

fn method(action: &Action, name: &str) -> String {
    let mut names = Names::avoiding(RESERVED);
    let inputs = action.parameters.iter().filter(|it| it.passing != Passing::Out);
    let inputs: Vec<_> = inputs.map(|it| (names.fresh(&snake_case(&it.name)), it)).collect();
    let has_target = action.receiver == Receiver::Instance && action.kind != ActionKind::Constructor;
    let target = has_target.then(|| "target: mvm.Json".to_owned());
    let typed = inputs.iter().map(|(name, it)| format!("{name}: {}", annotation(&it.data_type)));
    let parameters = join(["self".to_owned()].into_iter().chain(target).chain(typed));
    let action_name = quoted(&action.name());
    if action.kind == ActionKind::Event {
        let values = [action_name].into_iter().chain(inputs.into_iter().map(|(name, _)| name));
        let values = join(values.chain(has_target.then(|| "target=target".into())));
        return format!("\n    def {name}({parameters}) -> None:\n        self.emit({values})\n");
    }
    let outs = action.parameters.iter().filter(|it| it.passing != Passing::In);
    let outs = join(outs.map(|it| it.name.clone()));
    let (result, remark) = match &action.result {
        _ if !outs.is_empty() => ("mvm.Reply".into(), format!("Returns the result, and `outs` of {outs}.")),
        _ if action.kind == ActionKind::Constructor => {
            ("mvm.Json".into(), "Returns any value that names the new object.".into())
        }
        Some(result) => (annotation(result), String::new()),
        None => ("None".into(), String::new()),
    };
    let remark = match remark.is_empty() {
        true => remark,
        false => format!("        \"\"\"{remark}\"\"\"\n"),
    };
    format!(
        "\n    @mvm.action({action_name})\n    def {name}({parameters}) -> {result}:\n\
         {remark}        raise mvm.Inconclusive({})\n",
        quoted(&format!("{} is not implemented", action.name()))
    )
}

fn annotation(data_type: &DataType) -> String {
    match &*data_type.shape {
        Shape::Bool => "bool".into(),
        Shape::Integer => "int".into(),
        Shape::Float => "float".into(),
        Shape::Char | Shape::String | Shape::Enum { .. } => "str".into(),
        Shape::Record(_) => "dict[str, mvm.Json]".into(),
        Shape::Nullable(inner) => format!("{} | None", annotation(inner)),
        Shape::Array(item) | Shape::Sequence(item) | Shape::Set(item) => {
            format!("list[{}]", annotation(item))
        }
        Shape::Map(..) => "list[list[mvm.Json]]".into(),
        Shape::Object | Shape::Opaque => "mvm.Json".into(),
    }
}
