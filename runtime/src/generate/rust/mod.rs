//! Suites of `#[test]` functions.

mod adapter;

use mvm_compiler::cord::Switches;

pub(super) use self::adapter::skeleton;
use super::names::snake_case;
use super::outline::{Exit, GIVE_UP, Routine, Statement};
use super::{File, MARK, append, proceed_timeout};
use crate::graph::{Budget, Header, Stopped};
use crate::testing::notation::{Notation, Rust};

pub(super) fn suite(
    header: &Header,
    routines: &[Routine],
    switches: &Switches,
    budget: &Budget,
) -> Result<File, Stopped> {
    let mut text = format!(
        "//! The test cases of machine {machine}.
//!
//! This file is {MARK} by `mvm generate`. It tests what `adapter::create()` returns.

mod adapter;

use mvm::testing::generated::*;

fn start() -> Tester {{
    Tester::new(adapter::create(), {}, {})
}}
",
        proceed_timeout(header, switches),
        switches.quiescence_timeout,
        machine = header.machine,
    );
    for routine in routines {
        text += &match &routine.case {
            Some(case) => format!(
                "\n#[test]\n#[rustfmt::skip]\nfn test_{}() {{\n    let t = &mut start();\n",
                snake_case(case)
            ),
            None => format!("\n#[rustfmt::skip]\nfn s{}(t: &mut Tester) {{\n", routine.state),
        };
        append(&mut text, routine.statements.iter().map(statement), budget)?;
        text += &format!("    {};\n}}\n", exit(&routine.exit));
    }
    Ok(File::new(format!("{}.rs", snake_case(&header.machine)), text))
}

fn statement(statement: &Statement) -> String {
    let (question, arms) = match statement {
        Statement::Log(text) => return format!("    t.log({text:?});\n"),
        Statement::Call(_, step) => {
            return Rust.step_list("    ", ["t.call(", ");"], [&**step].into_iter());
        }
        Statement::Branch(question, arms) => (question, arms),
    };
    let method = question.method();
    let steps = arms.iter().map(|(step, _)| step);
    let exits = arms.iter().enumerate().filter_map(|(index, (_, leave))| {
        let answer = match question.is_exhaustive() {
            true => index.to_string(),
            false => format!("Some({index})"),
        };
        Some((answer, exit(leave.as_ref()?)))
    });
    match &exits.collect::<Vec<_>>()[..] {
        [] => Rust.step_list("    ", [&format!("t.{method}(&["), "]);"], steps),
        [(answer, exit)] => {
            let ends = [format!("if t.{method}(&["), format!("]) == {answer} {{")];
            Rust.step_list("    ", [&ends[0], &ends[1]], steps) + &format!("        return {exit};\n    }}\n")
        }
        exits => {
            let mut text = Rust.step_list("    ", [&format!("match t.{method}(&["), "]) {"], steps);
            text.extend(exits.iter().map(|(answer, exit)| format!("        {answer} => return {exit},\n")));
            text + "        _ => {}\n    }\n"
        }
    }
}

fn exit(exit: &Exit) -> String {
    match exit {
        Exit::Routine(state) => format!("s{state}(t)"),
        Exit::End => "t.end()".into(),
        Exit::Fail(reason) => format!("t.fail({reason:?})"),
        Exit::GiveUp => format!("t.give_up({GIVE_UP:?})"),
    }
}
