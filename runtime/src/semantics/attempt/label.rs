//! The label of a step.

use std::fmt::Write;
use std::sync::Arc;

use ahash::HashMap;
use mvm_compiler::machine::{Action, ActionId, ActionKind, Phase, Role, Symbol};
use mvm_vm::open::{Capture, Term};
use mvm_vm::{Span, TypeId, Value};

use super::conclude::ANYTHING;
use super::symbolic::Symbolic;
use crate::graph::{Label, Requirement, StepKind};
use crate::semantics::{Attempt, Flow, RuleId, Shared};

/// A stepper forgets its labels when it has this many.
const MOST_REMEMBERED: usize = 1 << 16;

/// All that a label says, in a form that is cheap to make and compare.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LabelKey {
    pub kind: StepKind,
    symbol: Option<Symbol>,
    /// Every cell stands as [`ANYTHING`]; `symbolic` has its name.
    pub values: Vec<Term>,
    pub captures: Vec<Capture>,
    symbolic: Option<Box<Symbolic>>,
    origin: Span,
    /// The rules that take part beside the first.
    joined: Vec<Span>,
    replayed: Option<Arc<Label>>,
}

pub type Labels = HashMap<LabelKey, Arc<Label>>;

impl LabelKey {
    pub fn action(&self) -> Option<ActionId> {
        self.symbol.map(|symbol| symbol.action)
    }

    pub fn is_symbolic(&self) -> bool {
        self.symbolic.is_some()
    }

    pub fn without_captures(self) -> LabelKey {
        LabelKey { captures: Vec::new(), ..self }
    }

    /// The rules that take part.
    pub fn rules(&self, machine: &Shared) -> impl Iterator<Item = RuleId> {
        let replayed = self.replayed.as_ref().and_then(|label| machine.rule_of(label));
        let spans = std::iter::once(&self.origin).chain(&self.joined);
        spans.filter_map(|span| machine.rules.get_index_of(span)).chain(replayed)
    }
}

impl Attempt<'_> {
    pub fn label_key(&mut self, shown: &[Term]) -> Flow<LabelKey> {
        let anonymous = |term: &Term| match term.is_ground() {
            true => term.clone(),
            false => term.map_leaves(&mut |leaf| {
                if leaf.is_ground() { leaf.clone() } else { ANYTHING }
            }),
        };
        let kind = match &self.replayed {
            Some(label) => label.kind,
            None => self.settled_symbol().map_or(StepKind::Call, |symbol| kind_of(symbol.phase)),
        };
        Ok(LabelKey {
            kind,
            symbol: self.symbol,
            values: shown.iter().map(anonymous).collect(),
            captures: self.cx.cells.captures().to_vec(),
            symbolic: self.symbolic(shown)?,
            origin: self.origin,
            joined: self.rules.iter().skip(1).map(|(rule, _)| rule.span()).collect(),
            replayed: self.replayed.clone(),
        })
    }

    pub fn label(&mut self, key: &LabelKey, shown: &[Term], known: &mut Labels) -> Flow<Arc<Label>> {
        // The return of a step that runs alone is mostly new, and would only crowd out the others.
        let is_fleeting = self.aim.is_some() && key.kind == StepKind::Return && !key.values.is_empty();
        let remembered = || if is_fleeting { None } else { known.get(key) };
        if let Some(label) = key.replayed.as_ref().filter(|_| key.captures.is_empty()).or_else(remembered) {
            return Ok(label.clone());
        }
        let mut label = match (&key.replayed, key.symbol) {
            (Some(label), _) => Label::clone(label),
            (None, Some(symbol)) => self.action_label(key.kind, symbol, shown)?,
            (None, None) if key.kind == StepKind::Return => Label::new(key.kind, "return <error>"),
            (None, None) => Label::new(StepKind::Call, "call <error>()"),
        };
        if let Some(symbolic) = key.symbolic.as_deref().cloned() {
            (label.binds, label.constraints) = (symbolic.binds, symbolic.constraints);
            (label.preconstraints, label.domains) = (symbolic.preconstraints, symbolic.domains);
        }
        let requirement =
            |capture: &Capture| Requirement { id: capture.id.to_string(), assumed: capture.assumed };
        label.requirements.extend(key.captures.iter().map(requirement));
        label.source = label.source.or_else(|| self.machine.sources.locate(key.origin));
        let label = Arc::new(label);
        // The name of an object depends on the state.
        if !is_fleeting && !shown.iter().any(|term| term.any(&mut |part| matches!(part, Term::Object(_)))) {
            if known.len() == MOST_REMEMBERED {
                known.clear();
            }
            known.insert(key.clone(), label.clone());
        }
        Ok(label)
    }

    pub fn action_label(&mut self, kind: StepKind, symbol: Symbol, shown: &[Term]) -> Flow<Label> {
        let action = self.action(symbol.action);

        let mut label = Label::new(kind, "");
        label.action = Some(self.machine.actions[symbol.action].clone());
        for (slot, term) in action.slots.iter().filter(|slot| slot.role.is_in(symbol.phase)).zip(shown) {
            let value = self.shown_value(slot.ty, term)?;
            match slot.role {
                Role::Receiver => label.receiver = Some(value),
                Role::Result => label.result = Some(value),
                Role::In | Role::Out | Role::Ref => label.arguments.push(value),
            }
        }
        label.text = text(action, symbol.phase, &label);
        Ok(label)
    }

    fn shown_value(&mut self, ty: TypeId, term: &Term) -> Flow<Value> {
        if *term == ANYTHING {
            return Ok(Value::Open("_".into()));
        }
        let mut value = self.value(ty, term)?;
        let (mut variable, mut is_blank) = (None, true);
        value.any(&mut |part| {
            match part {
                Value::Open(name) if &**name != "_" => _ = variable.get_or_insert_with(|| name.clone()),
                Value::Open(_) | Value::Struct { .. } => return false,
                _ => {}
            }
            is_blank = false;
            false
        });
        let has_own_text = self.cx.program().ty(ty).to_string.is_some();
        match &mut value {
            Value::Struct { fields, .. } if is_blank && !fields.is_empty() => {
                return Ok(Value::Open("_".into()));
            }
            // Its `ToString` cannot run on open fields, so it goes by the name of its variable.
            Value::Struct { text: text @ None, .. } if has_own_text => {
                *text =
                    Some(variable.as_deref().and_then(|name| name.split('.').next()).unwrap_or("_").into());
            }
            _ => {}
        }
        Ok(value)
    }
}

pub fn kind_of(phase: Phase) -> StepKind {
    match phase {
        Phase::Call => StepKind::Call,
        Phase::Return => StepKind::Return,
        Phase::Event => StepKind::Event,
    }
}

/// The label as Spec Explorer prints it.
fn text(action: &Action, phase: Phase, label: &Label) -> String {
    let mut text = String::from(["call ", "return ", "event "][phase as usize]);
    if action.kind == ActionKind::Constructor {
        text.push_str("new ");
    }
    if let Some(receiver) = &label.receiver {
        _ = write!(text, "{receiver}.");
    }
    text.push_str(&action.name);
    let mut values = label.arguments.iter();
    let arguments: Vec<String> = (action.slots.iter())
        .filter_map(|slot| match slot.role {
            Role::Out if phase == Phase::Call => Some("out _".to_owned()),
            Role::In if phase != Phase::Return => values.next().map(Value::to_string),
            Role::Out => values.next().map(|value| format!("out {value}")),
            Role::Ref => values.next().map(|value| format!("ref {value}")),
            _ => None,
        })
        .collect();
    _ = match (phase, arguments.join(","), &label.result) {
        (Phase::Call | Phase::Event, arguments, _) => write!(text, "({arguments})"),
        (Phase::Return, outputs, None) if outputs.is_empty() => Ok(()),
        (Phase::Return, outputs, None) => write!(text, "/[{outputs}]"),
        (Phase::Return, outputs, Some(result)) if outputs.is_empty() => write!(text, "/{result}"),
        (Phase::Return, outputs, Some(result)) => write!(text, "/[{outputs}]:{result}"),
    };
    text
}
