//! Where the program's equality and the state's could disagree: references that it compares, and `Equals`.

use ahash::HashSet;
use indexmap::IndexSet;
use mvm_vm::{TypeId, TypeKind};

use super::reach::Reach;
use super::{Class, Linker, Question};
use crate::csharp::symbols::{Member, MemberKind, Role, Ty};
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::ast::AccessorKind;

impl Linker<'_> {
    /// Equal boxes, strings, delegates and records are one value in a state, unless code compares their references.
    pub(super) fn settle_identities(&mut self, reach: &Reach) {
        let compared: HashSet<(Ty, Ty)> =
            reach.live.keys().flat_map(|func| &self.notes[func.index()].identities).copied().collect();
        for (left, right) in compared {
            let others: HashSet<TypeId> = reach.held_as(right).collect();
            for id in reach.held_as(left).filter(|id| others.contains(id)) {
                let (sym, ty) = (self.sym(), self.class(id).seen_as());
                if ty == Ty::STRING || sym.is_value_type(ty) || sym.is_record(ty) || sym.is_delegate(ty) {
                    self.program.types[id.index()].keeps_identity = true;
                }
            }
        }
    }

    /// A record that hands itself out while it is built may lie on a cycle, which a mere value cannot.
    pub(super) fn settle_cycles(&mut self, reach: &Reach) {
        let sym = &self.semantics.symbols;
        for notes in reach.live.keys().map(|func| &self.notes[func.index()]).filter(|notes| notes.passes_this)
        {
            let builds = |member: &Member| {
                let def = sym.member(member.id);
                def.is_constructor()
                    || matches!(def.kind, MemberKind::Method(Role::Accessor(AccessorKind::Init), _))
            };
            if let Some(member) = notes.member.filter(|member| sym.is_record(member.owner) && builds(member))
            {
                reach
                    .held_as(member.owner)
                    .for_each(|id| self.program.types[id.index()].keeps_identity = true);
            }
        }
    }

    /// The types that comparing two values of this one by content may meet.
    fn compared_parts(&self, reach: &Reach, ty: Ty) -> Vec<Ty> {
        let mut variables = IndexSet::<TypeId>::from_iter(self.known_class(Class::Declared(ty)));
        let (mut parts, mut done) = (Vec::new(), 0);
        while let Some(&declared) = variables.get_index(done) {
            done += 1;
            for id in self.instances_of(reach, declared) {
                let (Class::Declared(part), def) = (self.class(id), self.program.ty(id)) else {
                    continue;
                };
                parts.push(part);
                if !matches!(def.kind, TypeKind::Class | TypeKind::Opaque | TypeKind::Array(_)) {
                    variables.extend(def.fields.iter().map(|field| field.ty).chain(def.kind.element()));
                }
            }
        }
        parts
    }

    pub(super) fn settle_hash(&mut self, reach: &Reach, key: Ty) {
        let sym = self.sym();
        let may_change = |&part: &Ty| {
            sym.is_mutable_record(part)
                || ["Equals", "GetHashCode"].iter().any(|name| sym.has_own(part, name))
        };
        if self.compared_parts(reach, key).iter().any(may_change) {
            self.affirmed.insert(Question::HashMayChange(key));
        }
    }

    pub(super) fn warn_of_ignored_equals(&mut self, reach: &Reach) {
        let (sym, mut checked, mut named) = (&self.semantics.symbols, HashSet::default(), HashSet::default());
        for (func, &cause) in &reach.live {
            for &ty in self.notes[func.index()].equated.iter().filter(|&&ty| checked.insert(ty)) {
                for part in self.compared_parts(reach, ty) {
                    if !sym.has_own(part, "Equals") || !named.insert(part) {
                        continue;
                    }
                    let (how, help) = match sym.is_value_type(part) || sym.is_value_record(part) {
                        true => ("by all its fields", "`HashSet`, `Dictionary` and `List` call `Equals`"),
                        false => ("by identity", "a `record` or a `CompoundValue` is compared by its fields"),
                    };
                    let message =
                        format!("this compares `{}` {how}, and ignores its `Equals`", sym.display(part));
                    self.diagnostics.push(Diagnostic::new(Severity::Warning, cause, message).with_help(help));
                }
            }
        }
    }
}
