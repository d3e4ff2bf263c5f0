//! What a model program leaves unchecked: rules without actions, actions without rules, results that
//! no rule gives, and conditions that are never asked or never change.

use ahash::AHashSet;
use mvm_vm::{Op, Program, TypeKind};

use super::linker::Linker;
use super::signature::Signature;
use crate::diagnostic::Diagnostic;
use crate::machine::{ActionId, ModelProgram, Pattern, Predicate, Role, Rule};
use crate::source::Span;

/// What is noted while the rules of one model program are bound.
#[derive(Default)]
pub(super) struct Gaps {
    pub unbound: Vec<Unbound>,
    /// The rules that say nothing of their action's result, not even `/_`.
    pub without_result: Vec<Rule>,
}

/// A rule that fits no action.
pub(super) struct Unbound {
    pub rule: String,
    /// It has no pattern but its own signature.
    pub is_bare: bool,
    /// The actions that have its name.
    pub namesakes: Vec<ActionId>,
    pub error: Diagnostic,
}

impl Linker<'_> {
    pub(super) fn report_gaps(&mut self, gaps: Gaps, program: &ModelProgram, signature: &Signature<'_>) {
        let ruled = AHashSet::from_iter(program.rules.iter().map(|rule| rule.action.action));
        // After an error, rules may only seem to be missing.
        let is_empty = ruled.is_empty() && !self.has_errors();
        for Unbound { rule, is_bare, namesakes, error } in gaps.unbound {
            // A bare rule whose namesake has a rule is for another overload.
            let is_left_out =
                namesakes.is_empty() || (is_bare && namesakes.iter().any(|id| ruled.contains(id)));
            self.diagnostics.push(match is_left_out {
                true if is_empty => error.with_help("no rule of this model program has an action"),
                true => error.into_warning().with_help(format!("the rule `{rule}` is left out")),
                false => error.with_help(format!("the rule `{rule}` must fit its action")),
            });
        }
        for rule in &gaps.without_result {
            self.report_open_result(rule, &program.rules);
        }
        let idle = signature.actions.keys().filter(|id| !ruled.contains(id));
        let idle = Vec::from_iter(idle.map(|&id| self.action(id).describe(&self.compiler)));
        if !idle.is_empty() && !self.has_errors() {
            let (noun, pronoun) = if idle.len() == 1 { ("action", "it") } else { ("actions", "them") };
            let message = format!("there is no rule for the {noun} `{}`", idle.join("`, `"));
            let help = format!(
                "the model program never offers {pronoun}; write a rule, or use a config without {pronoun}"
            );
            self.diagnostics.push(Diagnostic::warning(program.span, message).with_help(help));
        }
    }

    fn report_open_result(&mut self, rule: &Rule, all: &[Rule]) {
        let action = self.action(rule.action.action);
        let Some(slot) = action.slot_of(Role::Result) else {
            return;
        };
        let mut partners =
            all.iter().filter(|it| it.action.action == rule.action.action && it.feature != rule.feature);
        if partners.all(|partner| matches!(partner.action.slots[slot], Pattern::Any)) {
            let message =
                format!("the rule `{}` gives no result, so `{}` may return anything", rule.name, action.name);
            let help = "return the result, or end the rule's `Action` with `/_` if any will do";
            self.diagnostics.push(Diagnostic::warning(rule.span, message).with_help(help));
        }
    }
}

/// An instance condition is asked of each object in the state, so it holds by itself where there is none.
pub(super) fn never_asked(predicates: &[Predicate], program: &Program) -> Vec<Diagnostic> {
    if predicates.is_empty() {
        return Vec::new();
    }
    let instructions = program.functions.iter().flat_map(|it| &it.blocks).flat_map(|block| &block.instrs);
    let made = instructions.filter_map(|it| if let Op::New { ty, .. } = it.op { Some(ty) } else { None });
    let made = AHashSet::from_iter(made);
    let has_identity = |ty| matches!(program.ty(ty).kind, TypeKind::Class | TypeKind::Opaque);
    let diagnostics = predicates.iter().filter_map(|Predicate { name, receiver, span, .. }| {
        let (id, class) = ((*receiver)?, program.ty((*receiver)?));
        let error = |cause: &str| Diagnostic::error(*span, format!("`{name}` is never checked: {cause}"));
        if !has_identity(id) {
            let error = error(&format!("a `{}` is a value, not an object", class.name));
            return Some(error.with_help("write a static condition over the fields that hold such values"));
        }
        if made.iter().any(|&ty| has_identity(ty) && program.is_subtype(ty, id)) {
            return None;
        }
        let error = error(&format!("it is not `static`, and no code makes a `{}`", class.name));
        // With fields it may well be about objects, which only another machine makes.
        Some(if class.fields.is_empty() { error } else { error.into_warning() })
    });
    diagnostics.collect()
}

/// A field that only its initialiser sets says nothing of later states: its `=` was meant as `=>`.
pub(super) fn never_changed(fields: &[(String, Span)], program: &Program) -> Vec<Diagnostic> {
    let operations = |function: usize| {
        program.functions[function].blocks.iter().flat_map(|block| &block.instrs).map(|instr| &instr.op)
    };
    let initializers = operations(program.initializer.index())
        .filter_map(|op| if let Op::Call { func, .. } = op { Some(func.index()) } else { None });
    let initializers = AHashSet::from_iter(initializers);
    let is_written = |offset: u32| {
        let mut later =
            (0..program.functions.len()).filter(|it| !initializers.contains(it)).flat_map(operations);
        later.any(
            |op| matches!(*op, Op::StoreStatic { slot, .. } | Op::StaticAddr { slot, .. } if slot == offset),
        )
    };
    let is_constant = |name: &str| program.statics.iter().any(|it| it.name == name && !is_written(it.offset));
    let errors = fields.iter().filter(|(name, _)| is_constant(name)).map(|(name, span)| {
        let error =
            Diagnostic::error(*span, format!("`{name}` is worked out only once, before the first state"));
        error.with_help("write `=>` in place of `=`, so that it is checked in each state")
    });
    errors.collect()
}
