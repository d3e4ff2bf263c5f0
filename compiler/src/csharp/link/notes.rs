//! What lowering tells the linker about each function, beyond its bytecode, and what it asks in return.

use mvm_vm::{FuncId, Span};

use super::{Linker, Target};
use crate::csharp::symbols::{Member, Ty};

/// What a method of the library does with a hash table: see `Mvm.Vm`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::csharp) enum TableUse {
    ShowOrder,
    Sweep,
    Grow,
}

#[derive(Default)]
pub(in crate::csharp) struct Notes {
    /// None for a stub.
    pub member: Option<Member>,
    pub is_users: bool,
    /// Where a value of the first static type is given the second.
    pub conversions: Vec<(Ty, Ty, Span)>,
    /// Each with the type of the table's entries.
    pub tables: Vec<(TableUse, Ty)>,
    /// The static types of references that it compares by identity.
    pub identities: Vec<(Ty, Ty)>,
    /// The types that it compares as a modeling collection does.
    pub equated: Vec<Ty>,
    /// It may write to something that existed before it was called.
    pub writes: bool,
    pub catches: bool,
    /// It uses `this` as a value, not just to reach a member.
    pub passes_this: bool,
}

/// What only the whole program can answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::csharp) enum Question {
    /// Of a table with entries of this type.
    IsOrderSeen(Ty),
    HashMayChange(Ty),
}

impl Linker<'_> {
    /// A function that the host or the VM calls.
    pub fn entry(&mut self, target: Target) -> FuncId {
        let id = self.func(target);
        self.entries.insert(id);
        id
    }

    /// The pairs of types that must convert where a call of `called` runs `run`, which variance allows.
    pub fn adaptations(&self, called: Member, run: Member) -> Vec<(Ty, Ty)> {
        let sym = self.sym();
        let (Ok(outer), Ok(inner)) = (sym.signature(called), sym.signature(run)) else {
            return Vec::new();
        };
        // From the end, since a delegate's target may take the first parameter.
        let params = outer.params.iter().rev().zip(inner.params.iter().rev());
        (params.map(|(given, taken)| (given.ty, taken.ty)))
            .chain([(inner.returns, outer.returns)])
            .map(|(from, to)| (sym.erased(from), sym.erased(to)))
            .filter(|(from, to)| from != to)
            .collect()
    }
}
