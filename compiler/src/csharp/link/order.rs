//! Decides for each kind of hash table whether its order is part of the state.

use ahash::HashSet;
use indexmap::IndexMap;
use mvm_vm::{FuncId, Op, Span};

use super::held::Holders;
use super::reach::Reach;
use super::{Class, Linker, Question, TableUse};
use crate::csharp::symbols::{Ty, find_attribute};
use crate::diagnostic::{Diagnostic, Severity};

/// The families of natives whose calls leave a trace.
const NATIVES_WITH_EFFECTS: [&str; 8] = [
    "array.",
    "choice.",
    "combination.",
    "condition.",
    "console.",
    "probability.",
    "random.",
    "requirement.",
];

impl Linker<'_> {
    pub(super) fn settle_order(&mut self, reach: &Reach, holders: &Holders) {
        let (mut seen, mut growing) = (IndexMap::<Ty, Option<Span>>::new(), Vec::new());
        let in_steps = reach.during(self, self.entries.iter().copied());
        for (&func, &cause) in &reach.live {
            for &(usage, entry) in &self.notes[func.index()].tables {
                match usage {
                    TableUse::Grow => growing.extend(in_steps.contains(&func).then_some(entry)),
                    TableUse::Sweep if self.is_blind_sweep(reach, func, entry) => {}
                    TableUse::Sweep | TableUse::ShowOrder => _ = seen.entry(entry).or_insert(cause),
                }
            }
        }
        self.affirmed.extend(seen.keys().map(|&entry| Question::IsOrderSeen(entry)));
        // A table that only initialisers fill has one order anyway.
        for entry in growing.into_iter().filter(|_| !self.is_evaluation).collect::<Vec<_>>() {
            let Some(entries) = self.known_class(Class::Declared(self.sym().array_of(entry))) else {
                continue;
            };
            match (holders.fields_with(entries), seen.get(&entry)) {
                (None, _) => {}
                (Some(_), None) => self.program.types[entries.index()].is_unordered = true,
                (Some(fields), Some(&cause)) => self.diagnostics.push(order_note(cause, &fields)),
            }
        }
    }

    /// Whether a method that offers each element to a delegate has the same outcome in every order.
    fn is_blind_sweep(&self, reach: &Reach, sweep: FuncId, entry: Ty) -> bool {
        let sym = self.sym();
        // An exception that is caught would leave it half done.
        let catchers = reach.live.keys().copied().filter(|func| self.notes[func.index()].catches);
        if reach.during(self, catchers).contains(&sweep) {
            return false;
        }
        let calls = self.instructions(sweep).filter(|instr| matches!(instr.op, Op::CallVirtual { .. }));
        let mut pending: Vec<_> =
            calls.flat_map(|call| reach.callees(&call.op)).map(|&func| (func, false)).collect();
        let (table, mut seen) = (sym.outer_type(entry), HashSet::default());
        while let Some((func, in_scratch)) = pending.pop() {
            if !seen.insert((func, in_scratch)) {
                continue;
            }
            let notes = &self.notes[func.index()];
            let in_scratch = !notes.is_users && (in_scratch || self.is_scratch(func));
            let may_read_the_table = notes
                .member
                .is_some_and(|member| sym.base_chain(member.owner).any(|class| Some(class) == table));
            if may_read_the_table || (!in_scratch && self.has_effects(func)) {
                return false;
            }
            let callees = self.instructions(func).flat_map(|instr| reach.callees(&instr.op));
            pending.extend(callees.map(|&callee| (callee, in_scratch)));
        }
        true
    }

    fn is_scratch(&self, func: FuncId) -> bool {
        self.notes[func.index()].member.is_some_and(|member| {
            let attributes = self.sym().member(member.id).attributes;
            ["Scratch", "Memoize"].iter().any(|name| find_attribute(attributes, name).is_some())
                || self.sym().has_attribute(member.owner, "Scratch")
                || member.owner == Ty::STRING
        })
    }

    fn has_effects(&self, func: FuncId) -> bool {
        self.notes[func.index()].writes
            || self.instructions(func).any(|instr| match instr.op {
                Op::CallNative { native, .. } => {
                    let name = &self.program.natives[native.index()].name;
                    NATIVES_WITH_EFFECTS.iter().any(|family| name.starts_with(family))
                }
                _ => false,
            })
    }
}

fn order_note(cause: Option<Span>, fields: &str) -> Diagnostic {
    let message =
        format!("each order of insertion into {fields} is a state of its own, since this code may see it");
    Diagnostic::new(Severity::Note, cause, message)
        .with_help("if the order does not matter, a `SetContainer` or `MapContainer` gives fewer states")
}
