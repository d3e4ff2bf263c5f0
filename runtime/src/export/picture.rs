//! What the static pictures show: states by their looks, and calls joined with their returns.

use mvm_vm::Value;

use crate::graph::{Flags, Graph, Label, StateId, StepKind};

/// The kind of a state. Each has its own outline, so that colour is never needed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Plain,
    Error,
    /// It does not accept, and has no step.
    DeadEnd,
    /// A bound left it unexplored.
    Stopped,
    /// The system decides what comes next.
    Choice,
}

impl Look {
    /// The colours of the fill and of the outline.
    pub fn colours(self) -> [&'static str; 2] {
        match self {
            Self::Plain | Self::Choice => ["#ffffff", "#475569"],
            Self::Error => ["#fee2e2", "#dc2626"],
            Self::DeadEnd => ["#ffffff", "#dc2626"],
            Self::Stopped => ["#ffedd5", "#c2410c"],
        }
    }
}

pub(super) struct Arrow {
    pub target: StateId,
    pub text: String,
    pub is_observable: bool,
}

pub(super) struct Picture<'g>(pub &'g Graph);

impl Picture<'_> {
    /// All states but those between a call and its only return.
    pub fn states(&self) -> impl Iterator<Item = StateId> + use<> {
        let graph = self.0;
        let mut is_drawn: Vec<bool> = graph.state_ids().map(|id| !self.is_passed(id)).collect();
        let steps = graph.steps().iter();
        let others = steps.filter(|step| graph.label(step.label).kind != StepKind::Call);
        for state in others.map(|step| step.target).chain(graph.initial().iter().copied()) {
            is_drawn[state as usize] = true;
        }
        graph.state_ids().filter(move |&id| is_drawn[id as usize])
    }

    fn is_passed(&self, state: StateId) -> bool {
        let graph = self.0;
        let is_plain = graph.flags(state) == Flags::NONE;
        is_plain && graph.steps_from(state).len() == 1 && graph.is_inside_call(state)
    }

    pub fn accepts(&self, state: StateId) -> bool {
        self.0.flags(state).has(Flags::ACCEPTING)
    }

    pub fn look(&self, state: StateId) -> Look {
        let (flags, steps) = (self.0.flags(state), self.0.steps_from(state));
        let mut kinds = steps.iter().map(|step| self.0.label(step.label).kind);
        if flags.has(Flags::ERROR) {
            Look::Error
        } else if flags.has(Flags::STOPPED) {
            Look::Stopped
        } else if flags.has(Flags::NON_ACCEPTING_END) {
            Look::DeadEnd
        } else if steps.len() > 1 && kinds.any(|kind| kind != StepKind::Call) {
            Look::Choice
        } else {
            Look::Plain
        }
    }

    pub fn arrows(&self, source: StateId) -> impl Iterator<Item = Arrow> {
        let graph = self.0;
        graph.steps_from(source).iter().map(move |step| {
            let label = graph.label(step.label);
            let mut arrow = Arrow {
                target: step.target,
                text: label.text.clone(),
                is_observable: label.kind.is_observable(),
            };
            let mut constraints = constraints_of(label);
            if label.kind == StepKind::Call && self.is_passed(step.target) {
                let answer = graph.steps_from(step.target)[0];
                arrow.target = answer.target;
                let answer = graph.label(answer.label);
                arrow.text = label.joined(answer);
                constraints.extend(constraints_of(answer));
            }
            if !constraints.is_empty() {
                arrow.text += &format!(" [{}]", constraints.join(", "));
            }
            arrow
        })
    }
}

/// What holds of a label's variables, and its text does not show.
pub(super) fn constraints_of(label: &Label) -> Vec<String> {
    let all = label.preconstraints.iter().chain(&label.constraints);
    let unshown = all.filter(|_| label.kind != StepKind::Check);
    let constraints = unshown.map(ToString::to_string);
    let values = label.arguments.iter().chain(&label.result);
    constraints.chain(values.flat_map(fixed_fields)).collect()
}

/// What is settled of a partly symbolic struct that prints as nothing but its variable.
pub(super) fn fixed_fields(value: &Value) -> Vec<String> {
    let Value::Struct { fields, text: Some(variable), .. } = value else {
        return Vec::new();
    };
    let fixed = fields.iter().filter(|(_, field)| value.is_symbolic() && !field.is_symbolic());
    fixed.map(|(name, field)| format!("{variable}.{name} == {field}")).collect()
}
