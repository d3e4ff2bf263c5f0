//! The entries and exits of methods, local functions and lambdas, and the variables that they share.

use mvm_vm::bytecode::KeyUse;
use mvm_vm::{Op, Reg, TypeId};

use super::Lowering;
use super::emit::Value;
use super::place::{Home, Place};
use crate::csharp::link::{Class, Code, WordKind};
use crate::csharp::symbols::{Member, Ty, find_attribute, forbids_inlining, names};
use crate::csharp::tree::{Function, FunctionId, LocalId, MethodCall};

impl<'a> Lowering<'a, '_> {
    /// Names the function, and gives its tree.
    pub(super) fn start(&mut self, code: Code) -> &'a Function {
        let function = &self.body.functions[code.function];
        self.name_after(code.member);
        if code.function > 0 {
            self.function.name += &format!(".{}", function.name);
        }
        self.span = function.span;
        self.function.results = self.linker.words(self.concrete(function.returns));
        function
    }

    pub(super) fn name_after(&mut self, member: Member) {
        let def = self.sym.member(member.id);
        let name = match &*def.name {
            names::CONSTRUCTOR | names::STATIC_CONSTRUCTOR => self.sym.simple_name(member.owner),
            name => name.to_owned(),
        };
        self.span = def.span;
        self.function.name = match member.owner {
            Ty::VOID => name,
            owner => format!("{}.{name}", self.sym.full_name(owner)),
        };
        if !self.sym.is_from_library(member.owner) {
            self.linker.site = def.span;
        }
    }

    /// A struct's constructor is given no `this`: it returns it.
    fn constructed_struct(&self) -> Option<LocalId> {
        let code =
            self.code.filter(|code| code.function == 0 && self.sym.is_value_type(code.member.owner))?;
        self.body.functions[0]
            .params
            .first()
            .copied()
            .filter(|_| self.sym.member(code.member.id).is_constructor())
    }

    pub(super) fn method(&mut self, code: Code) {
        let (function, constructed) = (self.start(code), self.constructed_struct());
        let params = self.take_params(&function.params[usize::from(constructed.is_some())..]);
        let captures: Vec<Value> = function.captures.iter().map(|&local| self.take_capture(local)).collect();
        if let Some(element) = function.yields {
            let inputs: Vec<Value> = params.iter().map(|&(_, value)| value).chain(captures).collect();
            return self.start_iterator(code, self.concrete(element), &inputs);
        }
        if let Some(this) = constructed {
            self.function.results = self.linker.words(code.member.owner);
            self.declare(this);
        }
        if code.function == 0 {
            let attributes = self.sym.member(code.member.id).attributes;
            self.function.never_inline = forbids_inlining(attributes);
            if !self.is_users && find_attribute(attributes, "Memoize").is_some() {
                let result = self.linker.word_kinds(self.concrete(function.returns));
                self.function.repeatable = !result.iter().any(|kind| matches!(kind, WordKind::Reference(_)));
                self.function.memoize = self.reference_mask(function);
                let changes = self.concrete(function.returns) == code.member.owner;
                let key_use = if changes { KeyUse::Changes } else { KeyUse::Reads };
                self.function.by_key = find_attribute(attributes, "ByKey").map(|_| key_use);
            }
        }
        self.run(function, params);
    }

    pub(super) fn lambda(&mut self, code: Code, class: TypeId) {
        let (function, closure) = (self.start(code), self.parameter(1).reg());
        let params = self.take_params(&function.params);
        let mut offset = 0;
        for &local in &function.captures {
            let words = self.capture_words(local);
            self.settle_capture(local, Place::in_object(closure, class, offset, words));
            offset += words;
        }
        self.run(function, params);
    }

    fn take_params(&mut self, params: &[LocalId]) -> Vec<(LocalId, Value)> {
        let mut take = |local: LocalId| {
            let words =
                if self.body.locals[local].is_ref { 1 } else { self.linker.words(self.local_type(local)) };
            (local, self.parameter(words))
        };
        params.iter().map(|&local| take(local)).collect()
    }

    fn take_capture(&mut self, local: LocalId) -> Value {
        let words = self.capture_words(local);
        let value = self.parameter(words);
        self.settle_capture(local, value.into());
        value
    }

    fn run(&mut self, function: &'a Function, params: Vec<(LocalId, Value)>) {
        for (local, value) in params {
            self.settle_param(local, value.into());
        }
        self.statements(&function.body);
        if self.concrete(function.returns) == Ty::VOID {
            self.finish_function(None);
        }
    }

    pub(super) fn finish_function(&mut self, value: Option<Value>) {
        let value = match self.constructed_struct() {
            _ if self.iterator.is_some() => self.zeros(1),
            Some(this) => {
                let place = self.variable(this);
                self.load(place)
            }
            None => value.unwrap_or_default(),
        };
        self.give(value);
    }

    /// Which words of the parameters and the result are references, if all of them are mere values.
    fn reference_mask(&mut self, function: &Function) -> Option<u64> {
        let types: Vec<Ty> = function
            .params
            .iter()
            .map(|&param| self.local_type(param))
            .chain([self.concrete(function.returns)])
            .collect();
        if types.iter().any(|&ty| self.linker.may_hold_objects(ty)) {
            return None;
        }
        let kinds: Vec<WordKind> = types.into_iter().flat_map(|ty| self.linker.word_kinds(ty)).collect();
        let bit = |(at, kind): (usize, &WordKind)| u64::from(matches!(kind, WordKind::Reference(_))) << at;
        (kinds.len() <= 64).then(|| kinds.iter().enumerate().map(bit).sum())
    }

    /// A parameter's value has arrived at `place`.
    pub(super) fn settle_param(&mut self, local: LocalId, place: Place) {
        let variable = &self.body.locals[local];
        if variable.needs_cell() {
            self.declare(local);
            let (value, cell) = (self.load(place), self.variable(local));
            self.store(cell, value);
        } else {
            self.homes
                .insert(local, if variable.is_ref { Home::Address(place) } else { Home::Direct(place) });
        }
    }

    /// Brings a variable to life with its default value.
    pub(super) fn declare(&mut self, local: LocalId) {
        let (variable, class) = (&self.body.locals[local], self.capture_class(local));
        let words = if variable.is_ref { 1 } else { self.capture_words(local) };
        let place = match &self.iterator {
            Some(iterator) => Place::in_object(
                iterator.object,
                iterator.class,
                self.linker.add_field(iterator.class, &variable.name, class),
                words,
            ),
            None => self.registers(words).into(),
        };
        let (home, value) = match class {
            Class::Cell(_) => (Home::Cell(place), self.new_object(class, Value::default()).into()),
            _ if variable.is_ref => (Home::Address(place), self.zeros(words)),
            _ if self.iterator.is_some() => (Home::Direct(place), Value::default()),
            _ => (Home::Direct(place), self.zeros(words)),
        };
        self.homes.insert(local, home);
        self.store(place, value);
    }

    /// What a function that captures the variable holds: its cell, or a copy of its value.
    pub(super) fn capture_class(&self, local: LocalId) -> Class {
        let ty = self.local_type(local);
        if self.body.locals[local].needs_cell() { Class::Cell(ty) } else { Class::Declared(ty) }
    }

    fn capture_words(&mut self, local: LocalId) -> u32 {
        self.linker.words(self.capture_class(local).seen_as())
    }

    pub(super) fn settle_capture(&mut self, local: LocalId, place: Place) {
        self.homes.insert(
            local,
            if self.body.locals[local].needs_cell() { Home::Cell(place) } else { Home::Direct(place) },
        );
    }

    pub(super) fn captured_values(&mut self, function: FunctionId) -> Value {
        let captures = &self.body.functions[function].captures;
        let mut capture = |local: LocalId| {
            let place = match self.home(local) {
                Home::Cell(place) => place,
                _ => self.variable(local),
            };
            self.load(place)
        };
        let values: Vec<Value> = captures.iter().map(|&local| capture(local)).collect();
        self.concatenated(&values)
    }

    pub(super) fn closure(&mut self, function: FunctionId, delegate: Ty) -> Reg {
        let code = self.code.expect("a lambda is part of a member's code");
        let class = Class::Closure(Code { function, ..code }, delegate);
        if self.linker.known_class(class).is_none() {
            let id = self.linker.class_id(class);
            for &local in &self.body.functions[function].captures {
                self.linker.add_field(id, &self.body.locals[local].name, self.capture_class(local));
            }
        }
        let fields = self.captured_values(function);
        self.new_object(class, fields)
    }

    pub(super) fn method_delegate(&mut self, call: &'a MethodCall, delegate: Ty) -> Reg {
        let method = self.concrete_member(call.method);
        let mut receiver = call.receiver.as_ref().map(|receiver| self.concrete(receiver.ty));
        let target = call.receiver.as_ref().map(|receiver| self.value(receiver)).unwrap_or_default();
        if receiver.is_some_and(|ty| !self.sym.is_value_type(ty)) && !self.sym.member(method.id).is_static() {
            self.emit(Op::CheckNull { object: target.reg() });
            // Delegates of one method and one object are equal, whatever type the object was seen as.
            self.note_conversion(receiver.unwrap_or(method.owner), method.owner);
            receiver = Some(method.owner);
        }
        self.new_object(Class::Method { delegate, method, receiver, is_direct: call.is_direct }, target)
    }
}
