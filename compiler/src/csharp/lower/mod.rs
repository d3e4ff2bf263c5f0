//! Turns the typed tree into bytecode, once for each choice of type arguments.
//!
//! The code is naive, since the VM's optimiser cleans it. Code that cannot be reached is left out,
//! so that nothing is linked for it.

mod call;
mod cast;
mod condition;
mod content;
mod emit;
mod expression;
mod functions;
mod identity;
mod intrinsic;
mod iterator;
mod place;
mod statement;
mod stubs;

use ahash::HashMap;
use mvm_vm::{BlockId, Function, Span};

use super::bind::Semantics;
use super::link::{Code, Linker, Notes, Target};
use super::symbols::{LIBRARY, Member, Subst, Symbols, Ty};
use super::tree::{Body, LabelId, LocalId};

pub(super) fn function<'w>(
    linker: &mut Linker<'w>,
    semantics: &Semantics<'w>,
    target: Target,
) -> (Function, Notes) {
    let sym = &semantics.symbols;
    let code = match target {
        Target::Code(code) | Target::Lambda(code, _) | Target::Iterator(_, code, _) => Some(code),
        _ => None,
    };
    let body = code.map(|code| semantics.body(code.member.id)).unwrap_or_default();
    let is_users = code.is_some_and(|code| sym.project_of(sym.member(code.member.id).scope) != LIBRARY);
    let mut lowering = Lowering {
        linker,
        semantics,
        sym,
        body: &body,
        code,
        is_users,
        notes: Notes { member: code.map(|code| code.member), is_users, ..Notes::default() },
        subst: code.map(|code| sym.member_subst(code.member)).unwrap_or_default(),
        function: Function::default(),
        is_reached: Vec::new(),
        current: None,
        handler: None,
        span: Span::default(),
        homes: HashMap::default(),
        labels: HashMap::default(),
        cleanups: Vec::new(),
        iterator: None,
    };
    let entry = lowering.new_block();
    lowering.resume_at(entry);
    match target {
        Target::Code(code) => lowering.method(code),
        Target::Lambda(code, class) => lowering.lambda(code, class),
        Target::Iterator(method, code, class) => lowering.iterator_method(method, code, class),
        Target::Unboxing(ty, method) => lowering.unboxing_stub(ty, method),
        Target::Native(method) => lowering.native_stub(method),
        Target::Entry(member) => lowering.entry_stub(member),
        Target::FieldSetter(field) => lowering.field_setter_stub(field),
        Target::Invoke(class) => lowering.invoke_stub(class),
        Target::Answer(question) => lowering.answer_stub(question),
        Target::Initializer => lowering.initializer_stub(),
    }
    let notes = std::mem::take(&mut lowering.notes);
    (lowering.end(), notes)
}

struct Lowering<'a, 'w> {
    linker: &'a mut Linker<'w>,
    semantics: &'a Semantics<'w>,
    sym: &'a Symbols<'w>,
    body: &'a Body,
    /// `None` for a stub, which has no source.
    code: Option<Code>,
    is_users: bool,
    notes: Notes,
    subst: Subst,
    function: Function,
    /// For each block, whether anything leads to it.
    is_reached: Vec<bool>,
    /// `None` where control cannot be.
    current: Option<BlockId>,
    handler: Option<BlockId>,
    span: Span,
    homes: HashMap<LocalId, place::Home>,
    /// Each label's block, and how many cleanups are around it.
    labels: HashMap<LabelId, (BlockId, usize)>,
    cleanups: Vec<statement::Cleanup<'a>>,
    iterator: Option<iterator::Resumption>,
}

impl Lowering<'_, '_> {
    fn concrete(&self, ty: Ty) -> Ty {
        self.sym.erased(self.sym.substitute(ty, self.subst))
    }

    fn note_conversion(&mut self, from: Ty, to: Ty) {
        if from != to {
            self.notes.conversions.push((from, to, self.span));
        }
    }

    /// Notes the conversions that it takes for a call of `called` to run `run`.
    fn note_adaptations(&mut self, called: Member, run: Member) {
        for (from, to) in self.linker.adaptations(called, run) {
            self.note_conversion(from, to);
        }
    }

    fn concrete_member(&self, member: Member) -> Member {
        Member {
            id: member.id,
            owner: self.concrete(member.owner),
            args: self.sym.map_list(member.args, |ty| self.concrete(ty)),
        }
    }
}
