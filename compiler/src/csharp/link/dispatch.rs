//! Virtual calls: each method that is called is linked for each class that is instantiated.

use ahash::HashMap;
use indexmap::IndexSet;
use mvm_vm::{FuncId, Selector, TypeId, TypeKind};

use super::subtypes::SubtypeIndex;
use super::{Class, IteratorMethod, Linker, Target};
use crate::csharp::problem::with_stack;
use crate::csharp::symbols::{Implementation, Member, MemberKind, Ty};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Call(Selector),
    /// The host prints values of the type.
    Print,
}

#[derive(Default)]
pub(super) struct Dispatch {
    selectors: HashMap<Member, Selector>,
    pub(super) methods: Vec<Member>,
    pub(super) implementations: Vec<Vec<FuncId>>,
    pub(super) instantiated: IndexSet<TypeId, ahash::RandomState>,
    pub(super) exported: IndexSet<Ty, ahash::RandomState>,
    index: SubtypeIndex<TypeId, Demand>,
}

impl Linker<'_> {
    pub fn selector(&mut self, method: Member) -> Selector {
        let method = self.sym().erased_member(self.sym().original(method));
        if let Some(&known) = self.dispatch.selectors.get(&method) {
            return known;
        }
        self.diagnostics.extend(self.sym().variance_problem(method.id).map(|problem| problem.0));
        let selector = Selector(self.dispatch.methods.len() as u32);
        self.dispatch.selectors.insert(method, selector);
        self.dispatch.methods.push(method);
        self.dispatch.implementations.push(Vec::new());
        self.demand(method.owner, Demand::Call(selector));
        selector
    }

    fn demand(&mut self, ty: Ty, demand: Demand) {
        let sym = &self.semantics.symbols;
        self.dispatch.index.add_wanted(sym, ty, demand);
        for id in self.dispatch.index.offers_of(sym, ty) {
            self.meet(id, demand);
        }
    }

    /// Notes that objects of this class, or boxes of this value type, may exist.
    pub fn instantiate(&mut self, class: Class) -> TypeId {
        let id = self.class_id(class);
        if !self.is_past_limit && self.dispatch.instantiated.insert(id) {
            self.list_fields(id);
            // No code gets hold of a cell as an object.
            if !matches!(class, Class::Cell(_)) {
                let sym = &self.semantics.symbols;
                self.dispatch.index.add_offer(sym, class.seen_as(), id);
                for demand in self.dispatch.index.wanted_of(sym, class.seen_as()) {
                    self.meet(id, demand);
                }
            }
        }
        id
    }

    /// Notes that the host may print values of this type, and make those that have no identity.
    pub fn export(&mut self, ty: Ty) -> TypeId {
        let id = self.type_id(ty);
        if self.is_past_limit || !self.dispatch.exported.insert(ty) {
            return id;
        }
        self.demand(ty, Demand::Print);
        self.list_fields(id);
        if !matches!(self.program.ty(id).kind, TypeKind::Class | TypeKind::Opaque) {
            if ty != Ty::VOID && !self.sym().is_abstract(ty) {
                self.instantiate(Class::Declared(ty));
            }
            for part in self.parts(ty).into_iter().chain(self.sym().derived_records(ty)) {
                with_stack(|| self.export(part));
            }
        }
        id
    }

    /// Notes that a native gives a value of this type, which it may have made.
    pub fn note_made(&mut self, ty: Ty) {
        let id = self.type_id(ty);
        match self.program.ty(id).kind {
            TypeKind::Class | TypeKind::Opaque => {}
            _ if self.sym().is_value_type(ty) => {
                self.parts(ty).into_iter().for_each(|part| with_stack(|| self.note_made(part)))
            }
            _ => _ = self.export(ty),
        }
    }

    fn meet(&mut self, id: TypeId, demand: Demand) {
        match demand {
            Demand::Call(selector) => {
                if let Some(target) = self.implementation(id, self.dispatch.methods[selector.index()]) {
                    let func = self.func(target);
                    self.program.types[id.index()].methods.push((selector, func));
                    self.dispatch.implementations[selector.index()].push(func);
                }
            }
            Demand::Print if matches!(self.program.ty(id).kind, TypeKind::Struct | TypeKind::Compound) => {
                let (sym, ty) = (self.sym(), self.class(id).seen_as());
                let is_the_users = |method: Member| {
                    !sym.is_from_library(method.owner)
                        && matches!(
                            sym.member(method.id).kind,
                            MemberKind::Method(_, Implementation::Source(_))
                        )
                };
                let to_string = sym.declared_named(Ty::OBJECT, "ToString").pop();
                let own = to_string.filter(|&method| is_the_users(sym.implementation(ty, method)));
                let target = own.and_then(|method| self.implementation(id, method));
                self.program.types[id.index()].to_string = target.map(|target| self.entry(target));
                self.export(ty);
            }
            Demand::Print => {}
        }
    }

    fn implementation(&mut self, id: TypeId, method: Member) -> Option<Target> {
        let (sym, class) = (self.sym(), self.class(id));
        let ty = class.seen_as();
        let found = sym.erased_member(sym.implementation(ty, method));
        let def = sym.member(found.id);
        if matches!(class, Class::Declared(_))
            && let Some(problem) = sym.implementation_problem(ty, method, found)
        {
            self.report(problem);
            return None;
        }
        let iterator_method = match &*def.name {
            "MoveNext" => Some(IteratorMethod::MoveNext),
            "Dispose" => Some(IteratorMethod::Dispose),
            "GetEnumerator" => Some(IteratorMethod::GetEnumerator),
            _ => None,
        };
        Some(match (class, iterator_method.filter(|_| def.is_virtual())) {
            (Class::Iterator(code, _), Some(method)) => Target::Iterator(method, code, id),
            (Class::Closure(code, _), _) if sym.is_delegate(found.owner) => Target::Lambda(code, id),
            _ if sym.is_delegate(found.owner) => Target::Invoke(id),
            _ if sym.is_value_type(found.owner) => Target::Unboxing(ty, found),
            _ if matches!(def.kind, MemberKind::Method(_, Implementation::Absent)) => Target::Native(found),
            _ => Target::Code(found.into()),
        })
    }
}
