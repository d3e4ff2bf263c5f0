//! What the static pictures show: states by their looks, and calls joined with their returns.

use ahash::AHashMap;
use mvm_vm::Value;

use crate::graph::{Flags, Graph, Label, LabelId, StateId, Step, StepKind};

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
        let is_passed = graph.passed_states();
        graph.state_ids().filter(move |&id| !is_passed[id as usize])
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
        self.0.steps_from(source).iter().map(|step| self.arrow(step, self.answer(step)))
    }

    /// The return that is drawn together with `step`.
    fn answer(&self, step: &Step) -> Option<&Step> {
        let is_joined = self.0.label(step.label).kind == StepKind::Call && self.0.only_returns(step.target);
        is_joined.then(|| &self.0.steps_from(step.target)[0])
    }

    fn arrow(&self, step: &Step, answer: Option<&Step>) -> Arrow {
        let label = self.0.label(step.label);
        let (mut text, mut constraints) = (label.text.clone(), constraints_of(label));
        if let Some(answer) = answer.map(|answer| self.0.label(answer.label)) {
            text = label.joined(answer);
            constraints.extend(constraints_of(answer));
        }
        if !constraints.is_empty() {
            text += &format!(" [{}]", constraints.join(", "));
        }
        Arrow { target: answer.unwrap_or(step).target, text, is_observable: label.kind.is_observable() }
    }
}

/// Spells what arrows say, once for all that have the same labels.
pub(super) struct Captions<F> {
    spell: F,
    known: AHashMap<(LabelId, Option<LabelId>), String>,
}

impl<F: Fn(Arrow) -> String> Captions<F> {
    pub fn new(spell: F) -> Self {
        Self { spell, known: AHashMap::new() }
    }

    /// The caption and the target of the arrow that starts with `step`.
    pub fn of(&mut self, picture: &Picture, step: &Step) -> (&str, StateId) {
        const MOST_KNOWN: usize = 10_000;

        if self.known.len() > MOST_KNOWN {
            self.known.clear();
        }
        let answer = picture.answer(step);
        let known = self.known.entry((step.label, answer.map(|answer| answer.label)));
        (known.or_insert_with(|| (self.spell)(picture.arrow(step, answer))), answer.unwrap_or(step).target)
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
