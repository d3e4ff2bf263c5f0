//! Static fields, and the order in which they are initialised before the first state.

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;
use mvm_vm::{Field, FuncId, Op, Storage};

use super::{Linker, Target};
use crate::csharp::MAIN_PROJECT;
use crate::csharp::problem::{Problem, with_stack};
use crate::csharp::symbols::{Entity, Implementation, Member, MemberId, MemberKind, ScopeKind, Ty, names};
use crate::syntax::ast::Ident;

#[derive(Default)]
pub(super) struct Statics {
    slots: HashMap<Member, u32>,
    /// The type that each word belongs to.
    owners: Vec<Ty>,
    /// For each type that is in use.
    initializers: IndexMap<Ty, Vec<Initializer>, ahash::RandomState>,
    /// The functions before which a type's static constructor must have run.
    triggers: HashMap<FuncId, Ty>,
}

/// Those of one type run in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Initializer {
    is_constructor: bool,
    member: MemberId,
    func: FuncId,
}

impl Linker<'_> {
    pub fn static_slot(&mut self, field: Member, ty: Ty) -> u32 {
        if let Some(&known) = self.statics.slots.get(&field) {
            return known;
        }
        let def = self.sym().member(field.id);
        let (offset, words) = (self.statics.owners.len() as u32, self.words(ty));
        self.statics.slots.insert(field, offset);
        self.statics.owners.extend((0..words).map(|_| field.owner));
        let is_untracked =
            self.sym().attributes(def.attributes, def.scope).iter().any(|it| it.name == "Untracked");
        let entry = Field {
            name: format!("{}.{}", self.sym().full_name(field.owner), def.name),
            ty: self.type_id(ty),
            offset,
            storage: if is_untracked { Storage::Untracked } else { Storage::State },
        };
        self.program.statics.push(entry);
        self.use_type(field.owner);
        self.link_initializer(field);
        offset
    }

    pub(super) fn link_static_constructor(&mut self, member: Member, func: FuncId) {
        if !self.sym().declared_named(member.owner, names::STATIC_CONSTRUCTOR).is_empty() {
            self.statics.triggers.insert(func, member.owner);
            self.use_type(member.owner);
        }
    }

    /// Links the static constructor, and the initialisers that matter even if their field is never used.
    fn use_type(&mut self, ty: Ty) {
        if self.statics.initializers.contains_key(&ty) {
            return;
        }
        self.statics.initializers.insert(ty, Vec::new());
        for member in self.sym().declared_members(ty) {
            let def = self.sym().member(member.id);
            let has_value = def.is_static() && matches!(def.kind, MemberKind::Field { value: Some(_), .. });
            let is_main = self.sym().project_of(def.scope) == MAIN_PROJECT;
            if *def.name == *names::STATIC_CONSTRUCTOR
                || (has_value && is_main && self.must_be_linked(member.id))
            {
                self.link_initializer(member);
            }
        }
    }

    /// Whether this initialiser, with the code that it calls, may use another static or has an error.
    fn must_be_linked(&self, field: MemberId) -> bool {
        let (mut seen, mut pending) = (HashSet::from_iter([field]), vec![field]);
        while let Some(next) = pending.pop() {
            let body = self.semantics.body(next);
            let is_suspect = |problem: &Problem| problem.0.is_error() || self.names_users_code(next);
            if body.uses_statics || body.problems.iter().any(is_suspect) {
                return true;
            }
            pending.extend(body.callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        false
    }

    /// Whether the text of a member names a static or calls on a type of the user's. Only the text
    /// can tell for a statement that has not been bound.
    fn names_users_code(&self, id: MemberId) -> bool {
        let (sym, def) = (self.sym(), self.sym().member(id));
        let (MemberKind::Field { value: Some(code), .. }
        | MemberKind::Method(_, Implementation::Source(code))) = def.kind
        else {
            return true;
        };
        let is_static = |owner: Ty, name: &str| {
            let mut members = sym.lookup(owner, name).into_iter().filter(|it| !sym.is_from_library(it.owner));
            members.any(|it| {
                sym.member(it.id).is_static()
                    && !matches!(sym.member(it.id).kind, MemberKind::Constant { .. })
            })
        };
        let is_letter = |c: char| c.is_alphanumeric() || c == '_';
        let words =
            sym.sources.map().text(code.span).split(|c| !is_letter(c)).filter(|word| !word.is_empty());
        let words = Vec::from_iter([""].into_iter().chain(words));
        words.windows(2).filter(|pair| !matches!(pair[0], "typeof" | "nameof")).any(|pair| {
            let users_type =
                |name: &str| match sym.find(def.scope, &Ident { name: name.into(), span: code.span }, &[]) {
                    Ok(Some(Entity::Type(ty))) if !sym.is_from_library(ty) => Some(ty),
                    _ => None,
                };
            let around = sym
                .scopes(def.scope)
                .filter_map(|it| if let ScopeKind::Type(ty) = it.kind { Some(ty) } else { None });
            around.chain(users_type(pair[0])).any(|owner| is_static(owner, pair[1]))
                || (pair[0] == "new" && users_type(pair[1]).is_some())
        })
    }

    fn link_initializer(&mut self, member: Member) {
        let def = self.sym().member(member.id);
        if !matches!(def.kind, MemberKind::Field { value: None, .. }) {
            let func = self.func(Target::Code(member.into()));
            // It runs before the first state, so what mvm cannot run is not left as a trap.
            for Problem(problem) in &self.semantics.body(member.id).problems {
                for reported in self.diagnostics.iter_mut().filter(|reported| *reported == problem) {
                    *reported = problem
                        .clone()
                        .into_error()
                        .with_help("this static initialiser runs before the first state");
                }
            }
            let initializer = Initializer { is_constructor: def.is_method(), member: member.id, func };
            self.statics.initializers.entry(member.owner).or_default().push(initializer);
        }
    }

    /// Each type's initialisers in the order of the source, after those of the types that they may use.
    pub fn initialization_order(&self) -> Vec<FuncId> {
        let mut order = Order {
            linker: self,
            types: HashSet::default(),
            functions: HashSet::default(),
            result: Vec::new(),
        };
        for &ty in self.statics.initializers.keys() {
            order.visit_type(ty);
        }
        order.result
    }
}

struct Order<'a, 'w> {
    linker: &'a Linker<'w>,
    types: HashSet<Ty>,
    functions: HashSet<FuncId>,
    result: Vec<FuncId>,
}

impl Order<'_, '_> {
    fn visit_type(&mut self, ty: Ty) {
        if !self.types.insert(ty) {
            return;
        }
        let mut initializers = self.linker.statics.initializers[&ty].clone();
        initializers.sort_unstable();
        initializers.dedup();
        for Initializer { func, .. } in initializers {
            self.visit_function(func);
            self.result.push(func);
        }
    }

    fn visit_function(&mut self, func: FuncId) {
        if !self.functions.insert(func) {
            return;
        }
        let Linker { program, statics, dispatch, .. } = self.linker;
        with_stack(|| {
            if let Some(&ty) = statics.triggers.get(&func) {
                self.visit_type(ty);
            }
            for instr in program.function(func).blocks.iter().flat_map(|block| &block.instrs) {
                match instr.op {
                    Op::LoadStatic { slot, .. }
                    | Op::StoreStatic { slot, .. }
                    | Op::StaticAddr { slot, words: 1.., .. } => {
                        self.visit_type(statics.owners[slot as usize]);
                    }
                    Op::Call { func, .. } => self.visit_function(func),
                    Op::CallVirtual { selector, .. } => {
                        dispatch.implementations[selector.index()]
                            .iter()
                            .for_each(|&func| self.visit_function(func));
                    }
                    _ => {}
                }
            }
        });
    }
}
