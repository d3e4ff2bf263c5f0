//! Turns a machine's plan into one that the VM can pack: all calls with known words.

use indexmap::IndexSet;
use mvm_compiler::machine::Predicate;
use mvm_vm::packed::{self, Control, Guard, Move};
use mvm_vm::{Context, Vm};

use super::attempts::{Offered, domains};
use crate::behavior::{Acceptance, Call, Plan, Transition};

/// None if it cannot be packed. Adds the domains that `offered` lacks, with no values.
pub(super) fn translate(vm: &Vm, plan: &Plan, offered: &mut Offered) -> Option<packed::Plan> {
    let ([(0, initial)], cx) = (&plan.initial[..], &mut vm.context()) else {
        return None;
    };
    let mut controls = Vec::new();
    for control in &plan.controls {
        let (mut moves, mut asked) = (Vec::new(), IndexSet::new());
        for transition in &control.transitions {
            for function in transition.domains() {
                let entry = offered.entry(function);
                asked.insert(entry.index());
                entry.or_default();
            }
            moves.extend(moves_of(cx, transition, offered)?);
        }
        // A domain must be asked even where no value that it is known to have makes a move.
        let ask = |domain| Move { guards: vec![Guard { domain, value: None }], calls: Vec::new(), next: 0 };
        moves.extend(asked.into_iter().map(ask));
        let accepting =
            (control.accepts != Acceptance::ByModel).then_some(control.accepts == Acceptance::Always);
        controls.push(Control { accepting, moves });
    }
    let functions = |predicates: &[Predicate]| {
        predicates
            .iter()
            .map(|predicate| predicate.receiver.is_none().then_some(predicate.function))
            .collect::<Option<_>>()
    };
    Some(packed::Plan {
        initial: initial.clone(),
        controls,
        domains: domains(offered),
        filters: functions(&plan.filters)?,
        invariants: functions(&plan.invariants)?,
        accepting: functions(&plan.accepting_conditions)?,
        assumes: plan.assumes.clone(),
    })
}

fn moves_of(cx: &mut Context, transition: &Transition, offered: &Offered) -> Option<Vec<Move>> {
    let rows = transition.rows_among(cx, |function| &offered[&function])?;
    let step = |(calls, members): (Vec<Call>, Vec<_>)| {
        let guard = |(function, member)| {
            let (domain, _, values) = offered.get_full(&function)?;
            Some(Guard { domain, value: Some(values.binary_search(&member).ok()?) })
        };
        Some(Move {
            guards: transition.domains().zip(members).map(guard).collect::<Option<_>>()?,
            calls: calls.iter().map(|call| call.lowered(cx)).collect::<Option<_>>()?,
            next: transition.target as u32,
        })
    };
    rows.into_iter().map(step).collect()
}
