//! Finds the action that an invocation means, and gives each of its slots a pattern.

use super::declared::{Declared, role_of};
use super::linker::{Frame, Linker};
use super::types::named_type;
use super::{Result, ends_with_name};
use crate::diagnostic::Diagnostic;
use crate::machine::{ActionId, ActionKind, Invocation, Pattern, Phase, Role};
use crate::syntax::ast::Passing;
use crate::syntax::cord::{self, Value, ValueKind};

impl<'w> Linker<'w> {
    pub(super) fn invocation(&mut self, frame: &Frame<'w>, syntax: &cord::Invocation) -> Result<Invocation> {
        let candidates = self.candidates(frame, syntax);
        if let [only] = candidates[..] {
            return self.apply(frame, syntax, only);
        }
        let (mut fitting, mut errors) = (Vec::new(), Vec::new());
        for &action in &candidates {
            match self.apply(frame, syntax, action) {
                Ok(invocation) => fitting.push((self.closeness(frame, syntax, action), invocation)),
                Err(error) => errors.push(error),
            }
        }
        let best = fitting.iter().map(|(closeness, _)| *closeness).max();
        fitting.retain(|(closeness, _)| Some(*closeness) == best);
        let name = &syntax.name.name;
        let (error, listed) = match fitting.len() {
            1 => return Ok(fitting.remove(0).1),
            0 if candidates.is_empty() => return Err(self.unknown_action(frame, syntax)),
            0 if errors.iter().all(|error| *error == errors[0]) => return Err(errors.remove(0)),
            0 => (format!("no action `{name}` takes these arguments"), candidates),
            _ => {
                (format!("`{name}` could be several actions"), fitting.iter().map(|it| it.1.action).collect())
            }
        };
        Err(listed.into_iter().fold(Diagnostic::error(syntax.span, error), |error, action| {
            let described = self.vocabulary.actions[action].describe(&self.compiler);
            error.with_help(format!("there is `{described}`"))
        }))
    }

    /// The actions of the signature that have the invocation's name, and the type that it names.
    pub(super) fn candidates(&self, frame: &Frame<'w>, syntax: &cord::Invocation) -> Vec<ActionId> {
        let signature = &frame.signature;
        let name = &*syntax.name.name;
        let owner = (!self.has_receiver(frame, syntax)).then(|| cord::joined(&syntax.qualifier));
        let named = match syntax.is_new {
            true => signature.actions.keys().copied().collect(),
            false => signature.by_name.get(name).cloned().unwrap_or_default(),
        };
        let written = match (owner.filter(|owner| !owner.is_empty()), syntax.is_new) {
            (Some(owner), true) => Some(format!("{owner}.{name}")),
            (None, true) => Some(name.to_owned()),
            (owner, false) => owner,
        };
        let behind_alias = |written: &str| self.bound_type(&named_type(written, syntax.span, false)).ok();
        let fits = |id: ActionId| {
            let action = &self.vocabulary.actions[id];
            let receiver = action.slot_of(Role::Receiver).map(|slot| action.slots[slot].ty.model);
            let is_owner = |written: &String| {
                ends_with_name(&action.owner, written)
                    || receiver
                        .is_some_and(|ty| ends_with_name(&self.compiler.type_info(ty).full_name, written))
                    || behind_alias(written).is_some_and(|ty| ty.implementation == action.owner)
            };
            (action.kind == ActionKind::Constructor) == syntax.is_new && written.as_ref().is_none_or(is_owner)
        };
        named.into_iter().filter(|&id| fits(id)).collect()
    }

    /// Whether what stands before the name is a value rather than a type.
    fn has_receiver(&self, frame: &Frame<'w>, syntax: &cord::Invocation) -> bool {
        syntax.qualifier.first().is_some_and(|head| {
            matches!(&*head.name, "_" | "this") || self.variable(frame, &head.name).is_some()
        })
    }

    fn unknown_action(&self, frame: &Frame<'w>, syntax: &cord::Invocation) -> Diagnostic {
        let name = &syntax.name.name;
        if let Some(reason) = frame.signature.reason_for_lacking(name) {
            return reason;
        }
        let written = cord::joined(syntax.qualifier.iter().chain([&syntax.name]));
        let configs = frame.signature.configs.iter().map(|&id| &*self.scripts.configs[id].name.name);
        let configs = configs.collect::<Vec<_>>().join("`, `");
        let wanted = if syntax.is_new { "constructor" } else { "action" };
        let error =
            Diagnostic::error(syntax.name.span, format!("config `{configs}` has no {wanted} `{written}`"));
        match frame.signature.by_name.get(name) {
            Some(others) if self.action(others[0]).kind == ActionKind::Constructor && !syntax.is_new => {
                error.with_help(format!("a constructor is invoked as `new {name}`"))
            }
            Some(others) => {
                error.with_help(format!("`{name}` belongs to `{}`", self.action(others[0]).owner))
            }
            None => {
                let machines = self.scripts.machines.keys().filter(|_| frame.rule_scope.is_none());
                error.suggesting(name, frame.signature.by_name.keys().chain(machines))
            }
        }
    }

    /// How many arguments have just the type of their parameter; the receiver counts too.
    fn closeness(&self, frame: &Frame<'w>, syntax: &cord::Invocation, id: ActionId) -> usize {
        let action = self.action(id);
        let values = syntax.arguments.iter().flatten().zip(action.parameters());
        let exact =
            values.filter(|((_, value), (_, slot))| self.natural_type(frame, value) == Some(slot.ty.model));
        let is_static_rule = frame.rule_scope.is_some() && action.slot_of(Role::Receiver).is_none();
        exact.count() + usize::from(is_static_rule)
    }

    fn apply(&mut self, frame: &Frame<'w>, syntax: &cord::Invocation, id: ActionId) -> Result<Invocation> {
        let action = self.action(id).clone();
        check_phase(syntax, &action)?;
        let mut slots = vec![Pattern::Any; action.slots.len()];
        if self.has_receiver(frame, syntax) && &*syntax.qualifier[0].name != "_" {
            let span = syntax.qualifier[0].span;
            let no_receiver = || {
                let error = Diagnostic::error(span, format!("action `{}` has no receiver", action.name));
                match frame.rule_scope {
                    Some(_) => error.with_help("its rule is `static`"),
                    None => error,
                }
            };
            let slot = action.slot_of(Role::Receiver).ok_or_else(no_receiver)?;
            if self.variable(frame, &syntax.qualifier[0].name).is_none() {
                return Err(Diagnostic::error(span, "there is no `this` here"));
            }
            let receiver = Value { kind: ValueKind::Name(syntax.qualifier.clone()), span };
            slots[slot] = self.pattern(frame, &receiver, action.slots[slot].ty.model)?;
        }
        if let Some(arguments) = &syntax.arguments {
            for ((passing, value), slot) in
                arguments.iter().zip(self.argument_slots(syntax, &action, arguments.len())?)
            {
                let declared = &action.slots[slot];
                if role_of(*passing) != declared.role
                    && !(matches!(value.kind, ValueKind::Any) && *passing == Passing::Value)
                {
                    let wanted = match declared.role {
                        Role::Out => "needs `out`",
                        Role::Ref => "needs `ref`",
                        _ => "takes no `out` or `ref`",
                    };
                    return Err(Diagnostic::error(
                        value.span,
                        format!("the argument for `{}` {wanted}", declared.name),
                    ));
                }
                slots[slot] = self.pattern(frame, value, declared.ty.model)?;
            }
        }
        if let Some(value) = &syntax.result {
            let role = if syntax.is_new { Role::Receiver } else { Role::Result };
            let no_result =
                || Diagnostic::error(value.span, format!("action `{}` has no result", action.name));
            let slot = action.slot_of(role).ok_or_else(no_result)?;
            slots[slot] = self.pattern(frame, value, action.slots[slot].ty.model)?;
        }
        let phase = syntax.phase.filter(|&phase| phase != Phase::Event);
        Ok(Invocation { action: id, phase, slots, span: syntax.span })
    }

    /// The slots that `count` arguments stand for: all parameters, or those of the one half.
    fn argument_slots(
        &self,
        syntax: &cord::Invocation,
        action: &Declared,
        count: usize,
    ) -> Result<Vec<usize>> {
        let slots_in = |phase: Option<Phase>| {
            let carried = action.parameters().filter(|(_, slot)| phase.is_none_or(|it| slot.role.is_in(it)));
            carried.map(|(index, _)| index).collect::<Vec<_>>()
        };
        [slots_in(None), slots_in(syntax.phase)].into_iter().find(|slots| slots.len() == count).ok_or_else(
            || {
                let described = action.describe(&self.compiler);
                wrong_count(syntax, &format!("action `{described}`"), action.parameters().count())
            },
        )
    }
}

pub(super) fn wrong_count(syntax: &cord::Invocation, what: &str, expected: usize) -> Diagnostic {
    let found = syntax.arguments.as_ref().map_or(0, Vec::len);
    let plural = if expected == 1 { "" } else { "s" };
    Diagnostic::error(syntax.span, format!("{what} takes {expected} argument{plural}, not {found}"))
}

fn check_phase(syntax: &cord::Invocation, action: &Declared) -> Result<()> {
    let name = &action.name;
    let message = match (syntax.phase, action.kind == ActionKind::Event) {
        (Some(Phase::Event), false) => format!("`{name}` is not an event"),
        (Some(Phase::Call | Phase::Return), true) => {
            format!("`{name}` is an event, which has no call and no return")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(syntax.span, message).with_related(action.span, "declared here"))
}
