//! Which types a state can hold, and what follows from that for the stamps of collections.

use std::rc::Rc;

use ahash::HashMap;
use indexmap::IndexSet;
use mvm_vm::{Instr, Op, Storage, TypeId};

use super::reach::Reach;
use super::{Class, Linker};
use crate::csharp::symbols::find_attribute;

/// For each type that a state can hold, the user's fields that lead to it most directly.
pub(super) struct Holders(HashMap<TypeId, Vec<Rc<str>>>);

impl Holders {
    pub fn of(linker: &Linker, reach: &Reach) -> Holders {
        let (program, sym) = (&linker.program, linker.sym());
        let statics = program.statics.iter().filter(|field| field.storage == Storage::State);
        let mut variables: IndexSet<(TypeId, Rc<str>)> =
            statics.map(|field| (field.ty, field.name.as_str().into())).collect();
        // An object that a label has shown stays in the state.
        for &ty in linker.dispatch.exported.iter().filter(|&&ty| !sym.is_interface(ty)) {
            let shown = linker.known_class(Class::Declared(ty));
            variables.extend(shown.map(|id| (id, program.ty(id).name.as_str().into())));
        }
        let (mut holders, mut done) = (HashMap::<TypeId, Vec<Rc<str>>>::default(), 0);
        while let Some((declared, name)) = variables.get_index(done).cloned() {
            done += 1;
            for id in linker.instances_of(reach, declared) {
                holders.entry(id).or_default().push(name.clone());
                let def = program.ty(id);
                let is_users = matches!(linker.class(id), Class::Declared(ty) if !sym.is_from_library(ty));
                variables.extend(def.kind.element().map(|element| (element, name.clone())));
                for field in def.fields.iter().filter(|field| field.storage != Storage::Transient) {
                    let name =
                        if is_users { format!("{}.{}", def.name, field.name).into() } else { name.clone() };
                    variables.insert((field.ty, name));
                }
            }
        }
        Holders(holders)
    }

    /// The fields' names for a message, or none if no state holds the type.
    pub fn fields_with(&self, ty: TypeId) -> Option<String> {
        let names: IndexSet<String> = self.0.get(&ty)?.iter().map(|name| format!("`{name}`")).collect();
        Some(Vec::from_iter(names).join(" or "))
    }
}

impl Linker<'_> {
    /// The types that the content of a variable can have.
    pub(super) fn instances_of(&self, reach: &Reach, declared: TypeId) -> Vec<TypeId> {
        match self.class(declared) {
            Class::Declared(ty) if self.program.ty(declared).kind.is_reference() => {
                reach.held_as(ty).collect()
            }
            _ => vec![declared],
        }
    }

    /// Makes stamps part of the state if it can hold an enumerator, and else removes their upkeep.
    pub(super) fn settle_stamps(&mut self, holders: &Holders) {
        let is_held_enumerator = |&(id, _): &(TypeId, usize)| {
            !self.program.ty(id).kind.is_reference() && holders.0.contains_key(&id)
        };
        if self.types.stamps.iter().any(is_held_enumerator) {
            for &(id, field) in &self.types.stamps {
                self.program.types[id.index()].fields[field].storage = Storage::State;
            }
            return;
        }
        let is_upkeep: Vec<bool> = (self.notes.iter())
            .map(|notes| {
                let member = notes.member.filter(|_| !notes.is_users);
                member.is_some_and(|member| {
                    find_attribute(self.sym().member(member.id).attributes, "Stamp").is_some()
                })
            })
            .collect();
        for block in self.program.functions.iter_mut().flat_map(|function| &mut function.blocks) {
            block.instrs.retain_mut(|Instr { op, .. }| match op {
                Op::Call { func, results, .. } if is_upkeep[func.index()] => {
                    results.first().copied().map(|dst| *op = Op::Const { dst, value: 0 }).is_some()
                }
                _ => true,
            });
        }
    }
}
