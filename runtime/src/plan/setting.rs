//! Decides whether a subject's states can be packed at all.

use indexmap::IndexMap;
use mvm_compiler::machine;
use mvm_vm::open::{CAPTURE_NATIVES, CHOICE_NATIVES};
use mvm_vm::packed::{Predicate, Setting, Verdict};

use crate::semantics::{Subject, callers_of, code_around_rules, descendants, is_recorded, programs, state};

pub(super) fn predicates(declared: &[machine::Predicate]) -> Vec<Predicate> {
    declared.iter().map(|it| Predicate { func: it.function, receiver: it.receiver }).collect()
}

/// What a packed machine needs to know, or why there can be none.
pub fn setting(subject: &Subject) -> Result<Setting, &'static str> {
    let (expression, machine) = (&*subject.expression, &subject.machine);
    let programs: IndexMap<_, _> = programs(expression).map(|program| (program.span, program)).collect();
    let mut functions = code_around_rules(expression);
    let is_called_around_rules = |natives| {
        let callers = callers_of(machine.vm.program(), natives);
        functions.iter().any(|function| callers[function.index()])
    };
    if descendants(expression).any(is_recorded) {
        return Err("a construct in it is composed with other behavior");
    }
    if programs.is_empty() || programs.len() > Verdict::MOST_PROGRAMS {
        return Err("it has no model program, or very many");
    }
    if is_called_around_rules(CAPTURE_NATIVES) || is_called_around_rules(CHOICE_NATIVES) {
        return Err("code other than a rule captures a requirement or makes a choice");
    }
    if state::packable_header(&subject.origin).is_none() {
        return Err("its state holds symbolic values");
    }
    functions.extend(programs.values().flat_map(|program| &program.rules).map(|rule| rule.function));
    let mut slots = machine.definition.actions.iter().flat_map(|action| &action.slots).map(|slot| slot.ty);
    let mut variables = machine.definition.variables.iter().map(|variable| variable.ty);
    let may_hold_objects = |ty| machine.vm.program().may_hold_objects(ty);
    Ok(Setting {
        origin: state::split(&subject.origin).1.to_vec(),
        functions,
        invariants: programs.values().flat_map(|program| predicates(&program.invariants)).collect(),
        accepting: programs.values().map(|program| predicates(&program.accepting_conditions)).collect(),
        exposes_objects: slots.any(may_hold_objects) || variables.any(may_hold_objects),
    })
}
