//! Calls of methods, constructors and natives.

use mvm_vm::{Op, Reg};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::{Class, Code, Target};
use crate::csharp::symbols::{LIBRARY, Member, Ty, text_argument};
use crate::csharp::tree::{Expr, ExprKind, MethodCall};
use crate::syntax::ast::Passing;

/// What a call runs, once the type of its receiver is known.
#[derive(Clone, Copy)]
pub(super) enum Callee {
    Direct(Member),
    Virtual(Member),
}

impl<'a> Lowering<'a, '_> {
    pub(super) fn arguments(&mut self, method: Member, args: &'a [Expr]) -> Vec<Reg> {
        let signature = self.sym.declared_signature(method.id);
        let is_in =
            |at: usize| signature.as_ref().is_ok_and(|signature| signature.params[at].passing == Passing::In);
        let mut words = Vec::new();
        for (at, arg) in args.iter().enumerate() {
            if is_in(at) {
                let place = self.place(arg);
                words.push(self.address_to_read(place));
            } else {
                words.extend(self.value(arg).regs());
            }
        }
        words
    }

    pub(super) fn call(&mut self, call: &'a MethodCall, ty: Ty) -> Value {
        let method = self.concrete_member(call.method);
        if let (Some(&function), Some(code)) = (self.body.local_functions.get(&method.id), self.code) {
            let mut args = self.arguments(method, &call.args);
            args.extend(self.captured_values(function).regs());
            let member = Member { args: method.args, ..code.member };
            return self.call_target(Target::Code(Code { member, function }), args, ty);
        }
        if let ([left, right], true) = (&call.args[..], self.is_reference_equals(method)) {
            return self.reference_equals(left, right).into();
        }
        let Some(receiver) = &call.receiver else {
            let args = self.arguments(method, &call.args);
            return self.call_directly(method, args);
        };
        if let Some(result) = self.call_on_enum(method, receiver, &call.args) {
            return result;
        }
        let receiver_type = self.concrete(receiver.ty);
        let callee = self.callee(method, receiver_type, call.is_direct);
        let this = if self.sym.is_value_type(receiver_type) {
            let place = self.place(receiver);
            self.receiver(place, receiver_type, callee)
        } else {
            self.owner_value(receiver)
        };
        let mut args: Vec<Reg> = this.regs().collect();
        args.extend(self.arguments(method, &call.args));
        if !self.is_this(receiver) {
            self.check_receiver(callee, &args);
        }
        self.invoke(callee, args)
    }

    pub(super) fn callee(&mut self, method: Member, receiver: Ty, is_direct: bool) -> Callee {
        let sym = self.sym;
        if sym.is_interface(method.owner) && !sym.is_value_type(receiver) {
            self.linker.note_cast(receiver, method.owner);
        }
        if is_direct || !sym.member(method.id).is_virtual() {
            self.note_conversion(sym.without_nullable(receiver), method.owner);
            Callee::Direct(method)
        } else if sym.is_sealed(receiver)
            && !sym.is_delegate(receiver)
            && sym.is_subtype(receiver, method.owner)
        {
            let found = sym.erased_member(sym.implementation(receiver, method));
            self.note_conversion(receiver, found.owner);
            self.note_adaptations(method, found);
            Callee::Direct(found)
        } else {
            self.note_conversion(sym.without_nullable(receiver), sym.erased(sym.original(method).owner));
            Callee::Virtual(method)
        }
    }

    /// The receiver as the callee takes it: a reference, a box, a struct's words, or their address.
    pub(super) fn receiver(&mut self, place: Place, ty: Ty, callee: Callee) -> Value {
        match callee {
            _ if !self.sym.is_value_type(ty) => self.load(place),
            Callee::Direct(method) if method.owner == ty && self.semantics.mutates_this(method.id) => {
                self.address(place).into()
            }
            Callee::Direct(method) if method.owner == ty => self.load(place),
            _ => {
                let value = self.load(place);
                self.boxed(value, ty).into()
            }
        }
    }

    pub(super) fn check_receiver(&mut self, callee: Callee, args: &[Reg]) {
        if let Callee::Direct(method) = callee
            && !self.sym.is_value_type(method.owner)
        {
            self.emit(Op::CheckNull { object: args[0] });
        }
    }

    /// The members of `System.Enum` have forms that need no box.
    fn call_on_enum(&mut self, method: Member, receiver: &'a Expr, args: &'a [Expr]) -> Option<Value> {
        let (sym, ty) = (self.sym, Some(self.concrete(receiver.ty)).filter(|&ty| self.sym.is_enum(ty))?);
        let unboxed = |arg: &'a Expr| match &arg.kind {
            ExprKind::Cast(inner) if self.concrete(inner.ty) == ty => Some(&**inner),
            _ => None,
        };
        let args: Vec<&Expr> = args.iter().map(unboxed).collect::<Option<_>>()?;
        let helper = sym
            .declared_named(sym.type_named("Mvm.EnumOf", &[ty], LIBRARY)?, &sym.member(method.id).name)
            .pop()?;
        let words = std::iter::once(receiver).chain(args).map(|operand| self.value(operand).reg()).collect();
        Some(self.call_directly(helper, words))
    }

    pub(super) fn result_type(&self, method: Member) -> Ty {
        self.sym.type_of(method).map_or(Ty::VOID, |ty| self.sym.erased(ty))
    }

    pub(super) fn invoke(&mut self, callee: Callee, args: Vec<Reg>) -> Value {
        match callee {
            Callee::Direct(method) => self.call_directly(method, args),
            Callee::Virtual(method) => {
                let result = self.registers_for(self.result_type(method));
                if self.current.is_some() {
                    let selector = self.linker.selector(method);
                    self.emit(Op::CallVirtual { selector, args, results: result.regs().collect() });
                }
                result
            }
        }
    }

    pub(super) fn call_directly(&mut self, method: Member, args: Vec<Reg>) -> Value {
        let ty = self.result_type(method);
        match self.native_name(method) {
            _ if self.current.is_none() => self.registers_for(ty),
            Some(name) => self.call_native(name, method, args, ty),
            None if self.is_intrinsic(method) => self.intrinsic(method, &args, ty),
            None => self.call_target(Target::Code(method.into()), args, ty),
        }
    }

    pub(super) fn call_target(&mut self, target: Target, args: Vec<Reg>, ty: Ty) -> Value {
        let result = self.registers_for(ty);
        if self.current.is_some() {
            let func = self.linker.func(target);
            self.emit(Op::Call { func, args, results: result.regs().collect() });
        }
        result
    }

    fn native_name(&self, method: Member) -> Option<String> {
        text_argument(self.sym.member(method.id).attributes, "Native")
            .filter(|_| self.sym.is_from_library(method.owner))
    }

    /// A native gets the type arguments of its class, then its own.
    fn call_native(&mut self, name: String, method: Member, args: Vec<Reg>, ty: Ty) -> Value {
        let type_args = [self.sym.args(method.owner), self.sym.items(method.args)].concat();
        let type_args = type_args.into_iter().map(|ty| self.linker.type_id(ty)).collect();
        self.linker.note_made(ty);
        let (native, result) = (self.linker.native(name, type_args), self.registers_for(ty));
        self.emit(Op::CallNative { native, args, results: result.regs().collect() });
        result
    }

    pub(super) fn construct(&mut self, constructor: Member, mut args: Vec<Reg>) -> Value {
        let ty = constructor.owner;
        match self.native_name(constructor) {
            _ if self.current.is_none() => self.registers_for(ty),
            Some(name) => self.call_native(name, constructor, args, ty),
            None if let Some(factory) = self.sym.factory(constructor) => self.call_directly(factory, args),
            None if self.sym.is_value_type(ty) => {
                self.call_target(Target::Code(constructor.into()), args, ty)
            }
            None => {
                let object = self.new_object(Class::Declared(ty), Value::default());
                args.insert(0, object);
                self.call_directly(constructor, args);
                object.into()
            }
        }
    }
}
