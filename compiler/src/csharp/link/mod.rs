//! Links a closed program: starting from what is asked for, it lowers all code that can run.

mod dispatch;
mod equality;
mod held;
mod layout;
mod notes;
mod order;
mod reach;
mod statics;
mod subtypes;
mod types;

use std::rc::Rc;

use ahash::{HashMap, HashSet};
use indexmap::IndexSet;
use mvm_vm::{FuncId, Function, NativeId, NativeImport, Op, Program, Span, StringId, TypeId};

pub(super) use layout::WordKind;
pub(super) use notes::{Notes, Question, TableUse};
pub(super) use types::Class;

use super::bind::Semantics;
use super::problem::{Problem, RAISING_TYPE_SIZE};
use super::symbols::{DefId, LIBRARY, Member, MemberId, Symbols, Ty};
use super::tree::FunctionId;
use super::{MAIN_PROJECT, lower};
use crate::diagnostic::Diagnostic;

/// A member's code, or a lambda or local function in it, for some type arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Code {
    pub member: Member,
    pub function: FunctionId,
}

impl From<Member> for Code {
    fn from(member: Member) -> Code {
        Code { member, function: 0 }
    }
}

/// A function of the program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Target {
    Code(Code),
    Lambda(Code, TypeId),
    /// A method of this value type, called on a box.
    Unboxing(Ty, Member),
    /// A virtual method that is a native.
    Native(Member),
    /// A member as the host calls it: see `Compiler::func_id`.
    Entry(Member),
    FieldSetter(Member),
    /// `Invoke` of a delegate class that has no code in the source.
    Invoke(TypeId),
    Iterator(IteratorMethod, Code, TypeId),
    Answer(Question),
    Initializer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum IteratorMethod {
    MoveNext,
    Dispose,
    GetEnumerator,
}

pub(super) struct Linker<'w> {
    semantics: Rc<Semantics<'w>>,
    pub program: Program,
    /// Whether the program only evaluates an expression, so that no value is ever part of a state.
    pub is_evaluation: bool,
    functions: HashMap<Target, FuncId>,
    /// For how many lists of type arguments each piece of code is linked.
    instances: HashMap<(MemberId, FunctionId), u32>,
    /// A stack, so that an endless expansion reaches its limit before it spreads.
    pending: Vec<(Target, FuncId)>,
    /// Their functions are made when all the others are.
    questions: Vec<(Question, FuncId)>,
    /// The questions whose answer is yes.
    pub affirmed: HashSet<Question>,
    /// For each function.
    notes: Vec<Notes>,
    entries: IndexSet<FuncId, ahash::RandomState>,
    strings: IndexSet<Rc<[u16]>, ahash::RandomState>,
    natives: HashMap<(String, Vec<TypeId>), NativeId>,
    types: types::Types,
    layouts: layout::Layouts,
    dispatch: dispatch::Dispatch,
    statics: statics::Statics,
    /// Whether an array may be seen as one of a base type, so that stores must be checked.
    has_covariant_arrays: bool,
    checked_members: HashSet<MemberId>,
    checked_types: HashSet<DefId>,
    diagnostics: Vec<Diagnostic>,
    /// The last place in the user's sources that was lowered.
    pub site: Span,
    is_past_limit: bool,
}

impl<'w> Linker<'w> {
    pub fn new(semantics: Rc<Semantics<'w>>) -> Self {
        Linker {
            semantics,
            program: Program::default(),
            is_evaluation: false,
            functions: HashMap::default(),
            instances: HashMap::default(),
            pending: Vec::new(),
            questions: Vec::new(),
            affirmed: HashSet::default(),
            notes: Vec::new(),
            entries: IndexSet::default(),
            strings: IndexSet::default(),
            natives: HashMap::default(),
            types: types::Types::default(),
            layouts: layout::Layouts::default(),
            dispatch: dispatch::Dispatch::default(),
            statics: statics::Statics::default(),
            has_covariant_arrays: false,
            checked_members: HashSet::default(),
            checked_types: HashSet::default(),
            diagnostics: Vec::new(),
            site: Span::default(),
            is_past_limit: false,
        }
    }

    fn sym(&self) -> &Symbols<'w> {
        &self.semantics.symbols
    }

    pub fn report(&mut self, problem: Problem) {
        self.diagnostics.push(problem.0);
    }

    /// Reports a limit that has been passed, and ends the link.
    pub fn refuse(&mut self, message: impl Into<String>) {
        self.stop(Problem::error(self.site, message));
    }

    fn stop(&mut self, problem: Problem) {
        if !std::mem::replace(&mut self.is_past_limit, true) {
            self.report(problem);
        }
    }

    fn check_size(&mut self, ty: Ty) -> bool {
        if self.sym().is_too_large(ty) {
            let message =
                format!("the type arguments of `{}` grow without end here", self.sym().simple_name(ty));
            self.stop(Problem::error(self.site, message).with_help(RAISING_TYPE_SIZE));
        }
        !self.is_past_limit
    }

    pub fn func(&mut self, target: Target) -> FuncId {
        if let Some(&known) = self.functions.get(&target) {
            return known;
        }
        let id = FuncId(self.program.functions.len() as u32);
        self.program.functions.push(Function::default());
        self.notes.push(Notes::default());
        self.functions.insert(target, id);
        match target {
            Target::Answer(question) => self.questions.push((question, id)),
            Target::Initializer => {}
            _ => self.pending.push((target, id)),
        }
        if let Target::Code(Code { member, function }) = target {
            for &ty in self.sym().items(member.args).iter().chain([&member.owner]) {
                self.check_size(ty);
            }
            self.count_instance(member, function);
            self.link_static_constructor(member, id);
            self.report_problems(member.id);
            self.check_instance(member);
        }
        id
    }

    /// Generic code can multiply without any of its types growing large.
    fn count_instance(&mut self, member: Member, function: FunctionId) {
        let count = self.instances.entry((member.id, function)).or_default();
        *count += 1;
        if *count > 16 * self.semantics.symbols.sources.max_nesting() {
            let name = self.sym().member(member.id).name.clone();
            let message = format!("`{name}` is needed for too many different type arguments");
            self.stop(Problem::error(self.site, message).with_help("`--max-nesting` raises the limit"));
        }
    }

    /// A type that is only named, as a base class for one, has not met its constraints yet.
    fn check_instance(&mut self, member: Member) {
        if !self.is_past_limit
            && !self.sym().is_from_library(member.owner)
            && let Some(message) = self.sym().unmet_constraint(member.owner, Some(member))
        {
            self.report(Problem::error(self.site, message));
        }
    }

    /// Reports what is wrong with a member's code and with the type that declares it.
    fn report_problems(&mut self, id: MemberId) {
        if !self.checked_members.insert(id) {
            return;
        }
        let (mut problems, owner) = (self.semantics.body(id).problems.clone(), self.sym().member(id).owner);
        if self.sym().def(owner).project == MAIN_PROJECT && self.checked_types.insert(owner) {
            problems.extend(self.sym().declaration_problems(owner));
        }
        self.diagnostics.extend(problems.into_iter().map(|problem| problem.0));
    }

    /// A static method of the library that is not overloaded.
    pub fn library_method(&self, class: &str, name: &str) -> Option<Member> {
        self.sym().declared_named(self.sym().type_named(class, &[], LIBRARY)?, name).pop()
    }

    pub fn string(&mut self, text: Rc<[u16]>) -> StringId {
        StringId(self.strings.insert_full(text).0 as u32)
    }

    pub fn native(&mut self, name: String, type_args: Vec<TypeId>) -> NativeId {
        *self.natives.entry((name, type_args)).or_insert_with_key(|(name, type_args)| {
            self.program.natives.push(NativeImport { name: name.clone(), type_args: type_args.clone() });
            NativeId(self.program.natives.len() as u32 - 1)
        })
    }

    /// Links what the VM needs of the library for this instruction.
    pub fn link_hooks(&mut self, op: &Op) {
        let mut hook = |name| {
            let method = self.library_method("Mvm.Exceptions", name)?;
            Some(self.entry(Target::Code(method.into())))
        };
        match op {
            Op::Throw { .. } => self.program.hooks.exception_message = hook("Message"),
            Op::Catch { .. } => self.program.hooks.create_exception = hook("Create"),
            _ => {}
        }
    }

    /// Notes that a reference of one static type is given another.
    pub fn note_cast(&mut self, from: Ty, to: Ty) {
        let sym = &self.semantics.symbols;
        let element = |ty| sym.array_shape(ty).map(|(element, _)| element);
        let seen_through = |ty| element(ty).or_else(|| element(from).and(sym.args(ty).first().copied()));
        self.has_covariant_arrays |=
            seen_through(to).is_some_and(|seen| element(from) != Some(seen) && !sym.is_sealed(seen));
    }

    fn lower(&mut self, target: Target, id: FuncId) {
        let semantics = self.semantics.clone();
        let (function, notes) = lower::function(self, &semantics, target);
        (self.program.functions[id.index()], self.notes[id.index()]) = (function, notes);
    }

    /// Decides what depends on the whole program.
    fn settle(&mut self) {
        let reach = reach::Reach::of(self);
        let holders = held::Holders::of(self, &reach);
        self.settle_order(&reach, &holders);
        self.settle_identities(&reach);
        self.settle_cycles(&reach);
        self.warn_of_ignored_equals(&reach);
        for (question, id) in std::mem::take(&mut self.questions) {
            if let Question::HashMayChange(key) = question {
                self.settle_hash(&reach, key);
            }
            self.lower(Target::Answer(question), id);
        }
        self.settle_stamps(&holders);
    }

    /// `None` if any error has been reported.
    pub fn finish(mut self) -> (Option<Program>, Vec<Diagnostic>) {
        self.program.hooks.string = self.instantiate(Class::Declared(Ty::STRING));
        self.program.initializer = self.func(Target::Initializer);
        while !self.is_past_limit
            && let Some((target, id)) = self.pending.pop()
        {
            self.lower(target, id);
        }
        if !self.is_past_limit {
            self.lower(Target::Initializer, self.program.initializer);
        }
        self.diagnostics.extend(self.semantics.symbols.warnings.take());
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return (None, self.diagnostics);
        }
        self.settle();
        self.list_supertypes();
        if !self.has_covariant_arrays {
            for block in self.program.functions.iter_mut().flat_map(|function| &mut function.blocks) {
                block.instrs.retain(|instr| !matches!(instr.op, Op::CheckElement { .. }));
            }
        }
        self.program.strings = self.strings.iter().map(|text| text.to_vec()).collect();
        (Some(self.program), self.diagnostics)
    }
}
