//! Small functions that no source spells out: they adapt one way of calling to another.

use mvm_vm::{BinOp, Cmp, Op, Reg, Scalar, TypeId};

use super::Lowering;
use super::call::Callee;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::{Class, Question};
use crate::csharp::symbols::{Member, MemberKind, Param, Ty};
use crate::syntax::ast::Passing;

impl Lowering<'_, '_> {
    /// Takes the parameters that `method` declares.
    fn forwarded(&mut self, method: Member) -> Vec<Reg> {
        let mut args = Vec::new();
        for param in self.sym.signature(method).iter().flat_map(|signature| &signature.params) {
            let words = if param.is_by_ref() { 1 } else { self.linker.words(self.sym.erased(param.ty)) };
            args.extend(self.parameter(words).regs());
        }
        args
    }

    /// The same from the host, which gives an `in` parameter its value.
    fn forwarded_from_host(&mut self, method: Member) -> Vec<Reg> {
        let signature = self.sym.signature(method);
        let take = |param: &Param| {
            let words =
                if param.is_writable_ref() { 1 } else { self.linker.words(self.sym.erased(param.ty)) };
            (param.passing, self.parameter(words))
        };
        let taken: Vec<_> = signature.iter().flat_map(|signature| &signature.params).map(take).collect();
        let pass = |(passing, value): (Passing, Value)| match passing {
            Passing::In => Value::from(self.address_to_read(value.into())).regs(),
            _ => value.regs(),
        };
        taken.into_iter().flat_map(pass).collect()
    }

    fn own_receiver(&mut self, member: Member) -> Option<Value> {
        let words = self.linker.words(member.owner);
        let def = self.sym.member(member.id);
        (!def.is_static() && !def.is_constructor()).then(|| self.parameter(words))
    }

    fn conclude(&mut self, result: Value) {
        self.function.results = result.words;
        self.give(result);
    }

    fn call_on(&mut self, callee: Callee, receiver: Place, ty: Ty, args: Vec<Reg>) -> Value {
        let args: Vec<Reg> = self.receiver(receiver, ty, callee).regs().chain(args).collect();
        self.check_receiver(callee, &args);
        self.invoke(callee, args)
    }

    pub(super) fn unboxing_stub(&mut self, ty: Ty, method: Member) {
        self.name_after(method);
        let (object, args) = (self.parameter(1).reg(), self.forwarded(method));
        let content = self.box_content(object, ty);
        let result = self.call_on(Callee::Direct(method), content, ty, args);
        self.conclude(result);
    }

    fn member_place(&mut self, field: Member, receiver: Option<Value>) -> Place {
        let ty = self.result_type(field);
        match receiver {
            None => self.static_place(field, ty),
            Some(value) if self.sym.is_value_type(field.owner) => {
                Place::from(value).part(self.linker.offset(field), self.linker.words(ty))
            }
            Some(object) => self.field_place(object.reg(), field, ty, false),
        }
    }

    pub(super) fn entry_stub(&mut self, member: Member) {
        self.name_after(member);
        let (def, receiver, args) =
            (self.sym.member(member.id), self.own_receiver(member), self.forwarded_from_host(member));
        if let Err(problem) = self.sym.signature(member) {
            return self.linker.report(problem);
        }
        let result = match (def.kind, receiver) {
            (MemberKind::Constant { .. }, _) => match self.semantics.constant(member.id) {
                Ok(constant) => self.constant(&constant).into(),
                Err(problem) => return self.linker.report(problem),
            },
            (MemberKind::Field { .. }, _) => {
                let place = self.member_place(member, receiver);
                self.load(place)
            }
            (MemberKind::Property { .. }, _) => {
                self.trap(&format!("`{}` cannot be read", def.name));
                self.registers_for(self.result_type(member))
            }
            _ if def.is_constructor() => self.construct(member, args),
            (_, Some(receiver)) => {
                let callee = self.callee(member, member.owner, false);
                self.call_on(callee, receiver.into(), member.owner, args)
            }
            (_, None) => self.call_directly(member, args),
        };
        self.conclude(result);
    }

    pub(super) fn native_stub(&mut self, method: Member) {
        self.name_after(method);
        let mut args = vec![self.parameter(1).reg()];
        args.extend(self.forwarded(method));
        let result = self.call_directly(method, args);
        self.conclude(result);
    }

    pub(super) fn field_setter_stub(&mut self, field: Member) {
        self.name_after(field);
        let (receiver, words) = (self.own_receiver(field), self.linker.words(self.result_type(field)));
        let (value, place) = (self.parameter(words), self.member_place(field, receiver));
        self.store(place, value);
        self.conclude(Value::default());
    }

    pub(super) fn invoke_stub(&mut self, id: TypeId) {
        let class = self.linker.class(id);
        let invoke = self.sym.invoke_method(class.seen_as()).expect("the class is a delegate");
        self.name_after(invoke);
        let (object, mut args) = (self.parameter(1).reg(), self.forwarded(invoke));
        if let Class::Method { method, .. } = class {
            self.note_adaptations(invoke, method);
        }
        let result = match class {
            Class::Method { method, receiver: None, .. } => self.call_directly(method, args),
            Class::Method { method, receiver: Some(ty), is_direct, .. } => {
                let target = Place::in_object(object, id, 0, self.linker.words(ty));
                if self.sym.member(method.id).is_static() {
                    for first in
                        self.sym.signature(method).iter().flat_map(|signature| signature.params.first())
                    {
                        self.note_conversion(ty, self.sym.erased(first.ty));
                    }
                    args.splice(..0, self.load(target).regs());
                    self.call_directly(method, args)
                } else {
                    let callee = self.callee(method, ty, is_direct);
                    self.call_on(callee, target, ty, args)
                }
            }
            _ => {
                let parts = self.load(Place::in_object(object, id, 0, 1)).reg();
                self.invoke_each(invoke, parts, &args)
            }
        };
        self.conclude(result);
    }

    /// Calls each delegate of an array that is not empty, and gives the last result.
    fn invoke_each(&mut self, invoke: Member, array: Reg, args: &[Reg]) -> Value {
        let array_type = self.linker.type_id(self.sym.array_of(invoke.owner));
        let (index, one, length) =
            (self.number(0), self.number(1), self.define(|dst| Op::Length { dst, array }));
        let (again, done) = (self.new_block(), self.new_block());
        self.enter(again);
        let part = self.load(Place::in_array(array, index, array_type, 1));
        let result = self.invoke(Callee::Virtual(invoke), part.regs().chain(args.iter().copied()).collect());
        self.emit(Op::Binary { op: BinOp::Add, ty: Scalar::I32, dst: index, a: index, b: one });
        self.emit(Op::Branch { cmp: Cmp::Lt, a: index, b: length, then: again, otherwise: done });
        self.enter(done);
        result
    }

    pub(super) fn answer_stub(&mut self, question: Question) {
        "a constant of the program".clone_into(&mut self.function.name);
        let holds = self.number(self.linker.affirmed.contains(&question).into());
        self.conclude(holds.into());
    }

    pub(super) fn initializer_stub(&mut self) {
        "static initialisers".clone_into(&mut self.function.name);
        for func in self.linker.initialization_order() {
            self.emit(Op::Call { func, args: Vec::new(), results: Vec::new() });
        }
        self.conclude(Value::default());
    }
}
