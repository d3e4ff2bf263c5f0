//! What the functions that a machine can reach may write.

use ahash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::moves::Task;
use crate::bytecode::{Function, Op, Reg};
use crate::context::Context;
use crate::image::Image;
use crate::open::{CAPTURE_NATIVES, CHOICE_NATIVES};
use crate::optimize::Usage;
use crate::program::{FuncId, TypeId, TypeKind};

#[derive(Default)]
pub(super) struct Effects {
    /// Every function that can run, roots first.
    pub reachable: Vec<FuncId>,
    statics: HashSet<u32>,
    /// By declaring class and word.
    fields: HashSet<(TypeId, u32)>,
    /// The static types of arrays whose elements are written.
    arrays: HashSet<TypeId>,
    any_array: bool,
    /// Functions that may write memory, and those that may end in a false condition.
    pub writers: HashSet<FuncId>,
    pub disablers: HashSet<FuncId>,
    /// Those that may capture a requirement, and those that may make a choice.
    pub capturers: HashSet<FuncId>,
    pub choosers: HashSet<FuncId>,
}

impl Effects {
    /// `cx` has just decoded the initial state.
    pub fn of(cx: &Context, roots: impl IntoIterator<Item = FuncId>) -> Effects {
        let (image, program) = (cx.image(), cx.program());
        let mut effects = Effects { reachable: reachable(cx, roots), ..Effects::default() };
        let mut callers = HashMap::<FuncId, Vec<FuncId>>::default();
        for func in effects.reachable.clone() {
            let function = program.function(func);
            let fresh = fresh_objects(function);
            for op in function.instrs().map(|instr| &instr.op) {
                if !(is_store(op) && op.dereferenced().is_some_and(|object| fresh.contains(&object))) {
                    effects.note(image, func, op);
                }
                callees(image, op)
                    .into_iter()
                    .for_each(|callee| callers.entry(callee).or_default().push(func));
            }
        }
        // A memoised function is pure by its word, and one that only throws leaves nothing behind.
        let leaves_no_trace = |func: FuncId| {
            let function = program.function(func);
            function.memoize.is_some()
                || !function
                    .instrs()
                    .any(|instr| matches!(instr.op, Op::Return { .. } | Op::Disable | Op::Catch { .. }))
        };
        let catches = effects
            .reachable
            .iter()
            .any(|&func| program.function(func).blocks.iter().any(|block| block.handler.is_some()));
        spread(&mut effects.writers, &callers, |func| {
            if catches { program.function(func).memoize.is_some() } else { leaves_no_trace(func) }
        });
        for members in [&mut effects.disablers, &mut effects.capturers, &mut effects.choosers] {
            spread(members, &callers, |_| false);
        }
        effects
    }

    fn note(&mut self, image: &Image, func: FuncId, op: &Op) {
        match *op {
            Op::StoreStatic { slot, .. } => self.statics.extend([slot]),
            Op::StaticAddr { slot, words, .. } => self.statics.extend(slot..slot + words),
            Op::Store { offset, owner, .. } => self.fields.extend(owner.map(|owner| (owner, offset))),
            Op::FieldAddr { offset, words, owner: Some(owner), .. } => {
                self.fields.extend((offset..offset + words).map(|at| (owner, at)))
            }
            Op::StoreElem { ty, .. } | Op::ElemAddr { ty, .. } => self.arrays.extend([ty]),
            Op::CallNative { native, .. } => {
                let import = image.imports[native.index()].as_ref();
                let name = &image.program.natives[native.index()].name;
                self.capturers.extend(name.starts_with(CAPTURE_NATIVES).then_some(func));
                self.choosers.extend(name.starts_with(CHOICE_NATIVES).then_some(func));
                if import.is_some_and(|import| import.writes) {
                    let elements = &image.program.natives[native.index()].type_args;
                    let holds_one = |ty: &TypeId| {
                        image
                            .program
                            .ty(*ty)
                            .kind
                            .element()
                            .is_some_and(|element| elements.contains(&element))
                    };
                    self.arrays.extend((0..image.layouts.len() as u32).map(TypeId).filter(holds_one));
                    self.any_array |= elements.is_empty();
                    self.writers.insert(func);
                }
            }
            Op::Disable => self.disablers.extend([func]),
            _ => {}
        }
        if is_store(op) {
            self.writers.insert(func);
        }
    }

    /// Whether a task may have more to tell than its successor.
    pub fn reports(&self, task: &Task) -> bool {
        !task.outputs.is_empty() || task.calls.iter().any(|call| self.capturers.contains(&call.func))
    }

    pub fn chooses(&self, task: &Task) -> bool {
        task.calls.iter().any(|call| self.choosers.contains(&call.func))
    }

    pub fn writes_static(&self, slot: u32) -> bool {
        self.statics.contains(&slot)
    }

    /// Whether word `offset` of an object of type `ty` may change after its construction.
    pub fn writes_word(&self, image: &Image, ty: TypeId, offset: u32) -> bool {
        let def = image.program.ty(ty);
        let mut seen_as = def.supertypes.iter().chain([&ty]);
        match def.kind {
            TypeKind::Array(_) => self.any_array || seen_as.any(|ty| self.arrays.contains(ty)),
            TypeKind::Class => seen_as.any(|&owner| self.fields.contains(&(owner, offset))),
            // The methods of a boxed struct write through an address.
            TypeKind::Struct | TypeKind::Opaque => true,
            _ => false,
        }
    }
}

/// The functions that `roots` can come to call. A virtual call reaches only the classes that
/// these functions make, or that the initial state holds.
fn reachable(cx: &Context, roots: impl IntoIterator<Item = FuncId>) -> Vec<FuncId> {
    let (image, program) = (cx.image(), cx.program());
    let mut functions: IndexSet<FuncId> = roots.into_iter().collect();
    let mut made: HashSet<TypeId> = cx.walk.queue.iter().map(|waiting| waiting.object.ty()).collect();
    let (mut selectors, mut done) = (HashSet::default(), 0);
    while let Some(&func) = functions.get_index(done) {
        done += 1;
        for instr in program.function(func).instrs() {
            match instr.op {
                Op::Call { func, .. } => functions.extend([func]),
                Op::Catch { .. } => functions.extend(program.hooks.create_exception),
                Op::New { ty, .. } if made.insert(ty) => {
                    functions.extend(
                        program
                            .ty(ty)
                            .methods
                            .iter()
                            .filter(|method| selectors.contains(&method.0))
                            .map(|method| method.1),
                    );
                }
                Op::CallVirtual { selector, .. } if selectors.insert(selector) => {
                    let exists = |ty: TypeId| {
                        !matches!(program.ty(ty).kind, TypeKind::Class | TypeKind::Compound)
                            || made.contains(&ty)
                            || image.interner.has_any(ty)
                    };
                    functions.extend(
                        image
                            .implementations(selector)
                            .iter()
                            .filter(|method| exists(method.0))
                            .map(|method| method.1),
                    );
                }
                _ => {}
            }
        }
    }
    functions.into_iter().collect()
}

pub(super) fn is_store(op: &Op) -> bool {
    matches!(op, Op::StoreStatic { .. } | Op::Store { .. } | Op::StoreElem { .. })
}

/// The registers that only ever refer to what this call made itself.
pub(super) fn fresh_objects(function: &Function) -> HashSet<Reg> {
    let usage = Usage::of(function);
    let mut fresh = HashSet::default();
    for instr in function.instrs() {
        match instr.op {
            Op::New { dst, .. } | Op::NewArray { dst, .. } | Op::RegAddr { dst, .. }
                if usage.is_single(dst) =>
            {
                fresh.extend([dst])
            }
            Op::Move { dst, src } if usage.is_single(dst) && fresh.contains(&src) => fresh.extend([dst]),
            _ => {}
        }
    }
    fresh
}

pub(super) fn callees(image: &Image, op: &Op) -> Vec<FuncId> {
    match *op {
        Op::Call { func, .. } | Op::Attempt { func, .. } => vec![func],
        Op::CallVirtual { selector, .. } => {
            image.implementations(selector).iter().map(|method| method.1).collect()
        }
        _ => Vec::new(),
    }
}

/// Adds every function that calls one of `members`, directly or not, unless it is `exempt`.
fn spread(
    members: &mut HashSet<FuncId>,
    callers: &HashMap<FuncId, Vec<FuncId>>,
    exempt: impl Fn(FuncId) -> bool,
) {
    let mut pending: Vec<FuncId> = members.drain().collect();
    while let Some(func) = pending.pop() {
        if !exempt(func) && members.insert(func) {
            pending.extend(callers.get(&func).into_iter().flatten());
        }
    }
}
