//! Boxing, unboxing and casts of references, once the types are known.

use mvm_vm::{Op, Reg};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::Class;
use crate::csharp::symbols::Ty;

impl Lowering<'_, '_> {
    pub(super) fn cast(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        let sym = self.sym;
        if !sym.is_value_type(to) {
            self.note_conversion(sym.without_nullable(from), to);
        }
        match (sym.is_value_type(from), sym.is_value_type(to)) {
            _ if from == to => value,
            _ if from == Ty::NULL => self.default_of(to),
            (true, true) if sym.nullable_value(from) == Some(to) => value.tail(),
            (true, _) => {
                let boxed = self.boxed(value, from);
                let is_safe = sym.is_subtype(sym.without_nullable(from), to) && !sym.is_value_type(to);
                if is_safe { boxed.into() } else { self.cast(boxed.into(), Ty::OBJECT, to) }
            }
            (false, true) => self.unboxed(value.reg(), to),
            (false, false) => {
                self.linker.note_cast(from, to);
                if !sym.is_subtype(from, to) {
                    self.unless_zero(value.reg(), |this| this.check_instance(value.reg(), to));
                }
                value
            }
        }
    }

    /// A null `T?` has no box.
    pub(super) fn boxed(&mut self, value: Value, ty: Ty) -> Reg {
        let Some(inner) = self.sym.nullable_value(ty) else {
            return self.new_object(Class::Declared(ty), value);
        };
        let result = self.zeros(1);
        self.unless_zero(value.reg(), |this| {
            let object = this.boxed(value.tail(), inner);
            this.copy(result, object.into());
        });
        result.reg()
    }

    fn unboxed(&mut self, object: Reg, ty: Ty) -> Value {
        let Some(inner) = self.sym.nullable_value(ty) else {
            self.check_instance(object, ty);
            let place = self.box_content(object, ty);
            return self.load(place);
        };
        let result = self.default_of(ty);
        self.unless_zero(object, |this| {
            let parts = [this.number(1).into(), this.unboxed(object, inner)];
            let wrapped = this.concatenated(&parts);
            this.copy(result, wrapped);
        });
        result
    }

    pub(super) fn box_content(&mut self, object: Reg, ty: Ty) -> Place {
        Place::in_object(object, self.linker.type_id(ty), 0, self.linker.words(ty))
    }

    /// The library throws, unless an enum is being unboxed as its underlying type or the other way round.
    fn check_instance(&mut self, object: Reg, wanted: Ty) {
        let ty = self.linker.type_id(wanted);
        let holds = self.define(|dst| Op::IsInstance { dst, object, ty });
        let fails = self.is_zero(holds);
        self.unless_zero(fails, |this| {
            let may_pass = wanted.is_integral() || this.sym.is_enum(wanted);
            let number = this.number(ty.0.into());
            if let Some(method) =
                this.linker.library_method("Mvm.Casts", if may_pass { "CheckUnboxing" } else { "Fail" })
            {
                this.call_directly(method, vec![object, number]);
            }
            if !may_pass {
                this.trap("a cast failed");
            }
        });
    }
}
