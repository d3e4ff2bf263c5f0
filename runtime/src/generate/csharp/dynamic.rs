//! `GenerateDynamicTest`: one C# test that holds the whole graph, and walks it as the system answers.

use mvm_compiler::cord::Switches;

use super::class::Class;
use super::fixture::start_and_end;
use super::{CSharp, INDENT, logged_call};
use crate::Result;
use crate::generate::names::quoted;
use crate::generate::outline::{Exit, call_step, ending};
use crate::generate::{File, append};
use crate::graph::{Budget, Flags, Graph, StateId};
use crate::testing::Step;
use crate::testing::notation::{Notation, join};

/// No two steps of a state of `graph` may look alike.
pub fn dynamic_suite(graph: &Graph, switches: &Switches, budget: &Budget) -> Result<Vec<File>> {
    let mut class = Class::new(graph, switches, budget);
    let [start, end] = start_and_end(class.is_ptf);
    let name = format!("{}Traversal", graph.header.machine);
    let mut body = format!("{INDENT}var graph = new Mvm.Testing.Traversal();\n");
    append(&mut body, graph.state_ids().map(|state| format!("{INDENT}State{state}(graph);\n")), budget)?;
    body += &format!(
        "{INDENT}graph.Run({}, test, () => {{ {end}(); {start}(); return test; }}, {});\n",
        quoted(&name),
        join(graph.initial().iter().map(StateId::to_string)),
    );
    class.add_test(&name, graph.initial(), &body)?;
    for state in graph.state_ids() {
        let body = describe(graph, state, &class)?;
        class.add_method(&format!("private void State{state}(Mvm.Testing.Traversal graph)"), &body)?;
    }
    let mut files = class.into_files()?;
    files.push(File::new("MvmTraversal.cs", include_str!("../support/MvmTraversal.cs")));
    Ok(files)
}

/// The statements that add a state and its steps to the traversal.
fn describe(graph: &Graph, state: StateId, class: &Class) -> Result<String> {
    let mut text = match ending(graph, state) {
        Exit::Fail(reason) => format!("{INDENT}graph.State({});\n", quoted(&reason)),
        Exit::GiveUp => format!("{INDENT}graph.StoppedState();\n"),
        Exit::End | Exit::Routine(_) => format!("{INDENT}graph.AcceptingState();\n"),
    };
    for edge in graph.steps_from(state) {
        let (label, target) = (graph.label(edge.label), edge.target);
        let step = Step::from(&**label);
        if label.kind.is_observable() {
            text +=
                &CSharp.step_list(INDENT, [&format!("graph.Observe({target}, "), ");"], [&step].into_iter());
            continue;
        }
        // A check, or a call that the model fails in, asks nothing of the system.
        let call = match label.action.is_none() || graph.flags(target).has(Flags::ERROR) {
            true => String::new(),
            false => logged_call(label, &call_step(label)?, class),
        };
        let terms = Step { given: step.given, requirements: step.requirements, ..Step::default() };
        text += &format!(
            "{INDENT}graph.Call({target}, {}, () =>\n{INDENT}{{\n",
            CSharp.step_parts(&terms).concat()
        );
        text.extend(call.lines().map(|line| format!("    {line}\n")));
        text += &format!("{INDENT}}});\n");
    }
    Ok(text)
}
