//! Finds which of the linked functions can run, and under which static types each class can be held.
//!
//! Linking pairs each virtual call with every class that has the method. But an object gets to a call
//! only through conversions: casts, the signatures that variance joins, covariant arrays, and the host.

use std::collections::VecDeque;

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;
use mvm_vm::{FuncId, Instr, Op, Selector, Span, TypeId};

use super::{Class, Linker};
use crate::csharp::symbols::Ty;

/// Stands for the host, which can pass what it got as one exported type as any other.
const HOST: Ty = Ty::VOID;

/// The place in the user's code that leads to something, if there is one.
type Cause = Option<Span>;

#[derive(Default)]
pub(super) struct Reach {
    pub live: IndexMap<FuncId, Cause, ahash::RandomState>,
    /// The classes that a variable of each type can hold, each with the conversion that leads there.
    held: HashMap<Ty, IndexMap<TypeId, Cause, ahash::RandomState>>,
    /// The functions that each virtual call can run.
    targets: HashMap<Selector, Vec<FuncId>>,
}

enum Event {
    Runs(FuncId, Cause),
    Calls(Selector, Cause),
    Converts(Ty, Ty, Cause),
    Holds(Ty, TypeId, Cause),
}

struct Search<'a, 'w> {
    linker: &'a Linker<'w>,
    reach: Reach,
    events: VecDeque<Event>,
    conversions: HashMap<Ty, IndexMap<Ty, Cause, ahash::RandomState>>,
    /// By the type that declares the method.
    calls: HashMap<Ty, IndexMap<Selector, Cause, ahash::RandomState>>,
}

impl Linker<'_> {
    pub(super) fn instructions(&self, func: FuncId) -> impl Iterator<Item = &Instr> {
        self.program.function(func).blocks.iter().flat_map(|block| &block.instrs)
    }
}

impl Reach {
    pub fn of(linker: &Linker) -> Reach {
        let mut events = VecDeque::new();
        for &id in &linker.dispatch.instantiated {
            let (sym, class) = (linker.sym(), linker.class(id));
            let ty = class.seen_as();
            // A method has its object as the class that declares it, and an iterator is made as an interface.
            let own: Vec<Ty> = match class {
                Class::Cell(_) => Vec::new(),
                Class::Iterator(..) => sym.supertypes(ty).to_vec(),
                _ => {
                    sym.base_chain(ty).chain([ty]).filter(|&base| base != Ty::OBJECT || base == ty).collect()
                }
            };
            events.extend(own.into_iter().map(|own| Event::Holds(sym.erased(own), id, None)));
        }
        for &ty in &linker.dispatch.exported {
            events.extend([Event::Converts(ty, HOST, None), Event::Converts(HOST, ty, None)]);
        }
        let roots = linker.entries.iter().copied().chain([linker.program.initializer]);
        events.extend(roots.map(|func| Event::Runs(func, None)));
        let (conversions, calls) = Default::default();
        let mut search = Search { linker, reach: Reach::default(), events, conversions, calls };
        while let Some(event) = search.events.pop_front() {
            match event {
                Event::Runs(func, cause) => search.runs(func, cause),
                Event::Calls(selector, cause) => search.calls(selector, cause),
                Event::Converts(from, to, cause) => search.converts(from, to, cause),
                Event::Holds(ty, class, cause) => search.holds(ty, class, cause),
            }
        }
        search.reach
    }

    /// The classes, and the value types in boxes, that a variable of this type can refer to.
    pub fn held_as(&self, ty: Ty) -> impl Iterator<Item = TypeId> {
        self.held.get(&ty).into_iter().flat_map(|classes| classes.keys().copied())
    }

    /// The functions that an instruction can call.
    pub fn callees<'a>(&'a self, op: &'a Op) -> &'a [FuncId] {
        match op {
            Op::Call { func, .. } => std::slice::from_ref(func),
            Op::CallVirtual { selector, .. } => self.targets.get(selector).map_or(&[], Vec::as_slice),
            _ => &[],
        }
    }

    /// These functions, and all that can run during them.
    pub fn during(&self, linker: &Linker, starts: impl IntoIterator<Item = FuncId>) -> HashSet<FuncId> {
        let (mut pending, mut seen) = (Vec::from_iter(starts), HashSet::default());
        while let Some(func) = pending.pop() {
            if seen.insert(func) {
                pending.extend(linker.instructions(func).flat_map(|instr| self.callees(&instr.op)));
            }
        }
        seen
    }
}

/// False if the key was there, which then keeps its first cause.
fn add<K: std::hash::Hash + Eq>(
    known: &mut IndexMap<K, Cause, ahash::RandomState>,
    key: K,
    cause: Cause,
) -> bool {
    let before = known.len();
    known.entry(key).or_insert(cause);
    known.len() > before
}

impl Search<'_, '_> {
    fn runs(&mut self, func: FuncId, cause: Cause) {
        if !add(&mut self.reach.live, func, cause) {
            return;
        }
        let notes = &self.linker.notes[func.index()];
        let at = |span: Span| if notes.is_users { Some(span) } else { cause };
        self.events
            .extend(notes.conversions.iter().map(|&(from, to, span)| Event::Converts(from, to, at(span))));
        self.events.extend(self.linker.instructions(func).filter_map(|instr| match instr.op {
            Op::Call { func, .. } => Some(Event::Runs(func, at(instr.site.span))),
            Op::CallVirtual { selector, .. } => Some(Event::Calls(selector, at(instr.site.span))),
            _ => None,
        }));
    }

    fn calls(&mut self, selector: Selector, cause: Cause) {
        let owner = self.linker.dispatch.methods[selector.index()].owner;
        if !add(self.calls.entry(owner).or_default(), selector, cause) {
            return;
        }
        for (class, converted) in self.reach.held.get(&owner).cloned().unwrap_or_default() {
            self.dispatch(class, selector, converted.or(cause));
        }
    }

    fn converts(&mut self, from: Ty, to: Ty, cause: Cause) {
        if add(self.conversions.entry(from).or_default(), to, cause) {
            let classes = self.reach.held.get(&from).into_iter().flatten();
            self.events.extend(classes.map(|(&class, earlier)| Event::Holds(to, class, earlier.or(cause))));
        }
    }

    fn holds(&mut self, ty: Ty, class: TypeId, cause: Cause) {
        let (sym, own) = (self.linker.sym(), self.linker.class(class).seen_as());
        if (ty != HOST && !sym.is_subtype(own, ty))
            || !add(self.reach.held.entry(ty).or_default(), class, cause)
        {
            return;
        }
        let onward = self.conversions.get(&ty).into_iter().flatten();
        self.events.extend(onward.map(|(&to, &later)| Event::Holds(to, class, cause.or(later))));
        for (selector, called) in self.calls.get(&ty).cloned().unwrap_or_default() {
            self.dispatch(class, selector, cause.or(called));
        }
        if let Some((element, _)) = sym.array_shape(own)
            && let Some(seen) =
                sym.array_shape(ty).map(|shape| shape.0).or_else(|| sym.args(ty).first().copied())
            && seen != element
        {
            self.events
                .extend([Event::Converts(element, seen, cause), Event::Converts(seen, element, cause)]);
        }
    }

    fn dispatch(&mut self, class: TypeId, selector: Selector, cause: Cause) {
        let (linker, sym) = (self.linker, self.linker.sym());
        let Some(&(_, func)) = linker.program.ty(class).methods.iter().find(|method| method.0 == selector)
        else {
            return;
        };
        self.reach.targets.entry(selector).or_default().push(func);
        let called = linker.dispatch.methods[selector.index()];
        let own = linker.class(class).seen_as();
        let run = sym.invoke_method(own).filter(|_| sym.is_delegate(called.owner));
        let run = run.unwrap_or_else(|| sym.erased_member(sym.implementation(own, called)));
        self.events.extend([Event::Runs(func, cause), Event::Holds(run.owner, class, cause)]);
        let adaptations = linker.adaptations(called, run).into_iter();
        self.events.extend(adaptations.map(|(from, to)| Event::Converts(from, to, cause)));
    }
}
