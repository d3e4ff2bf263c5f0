//! Turns the sketch of a step into what a packed machine runs.

use std::sync::atomic::Ordering::Relaxed;

use mvm_compiler::machine::ActionId;
use mvm_vm::packed::{Argument, Output, RuleCall, Task};

use super::Planner;
use super::setting::predicates;
use crate::semantics::{Sketch, programs};

impl Planner<'_> {
    /// It has no guards yet. None if an argument cannot be passed.
    pub(super) fn task(&mut self, action: Option<ActionId>, sketch: &Sketch) -> Option<Task> {
        let (subject, cx) = (self.stepper.subject(), self.worker.context());
        let mut task = Task { choosing: sketch.choosing, ..Task::default() };
        for call in &sketch.calls {
            let mut args = Vec::new();
            for argument in &call.arguments {
                match argument.is_by_reference {
                    true => args.push(Argument::variable(cx, argument.ty, &argument.value)?),
                    false => args.extend(Argument::passing(cx, argument.ty, &argument.value)),
                }
            }
            task.calls.push(RuleCall { func: call.function, args });
        }
        if task.calls.is_empty() {
            return Some(task);
        }
        for program in programs(&subject.expression) {
            if sketch.programs.contains(&program.span) {
                task.filters.extend(predicates(&program.filters));
            } else if !program.invariants.is_empty() {
                self.plan.is_partial.store(true, Relaxed);
            }
        }
        let is_watched = |action| subject.machine.looks_at_outputs(&subject.expression, action);
        if !sketch.outputs.is_empty()
            && (self.plan.wants_labels || self.worker.may_choose(&task) || action.is_none_or(is_watched))
        {
            task.outputs = sketch
                .outputs
                .iter()
                .map(|it| Output { call: it.call, variable: it.variable, ty: it.ty })
                .collect();
        }
        Some(task)
    }
}
