//! The methods of `Mvm.Vm`, through which the library reaches what C# cannot say.

use mvm_vm::{Op, Reg};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::{Class, Question, TableUse, Target};
use crate::csharp::symbols::{Member, Ty};
use crate::syntax::ast::Modifiers;

impl Lowering<'_, '_> {
    pub(super) fn is_intrinsic(&self, method: Member) -> bool {
        self.sym.member(method.id).modifiers.has(Modifiers::EXTERN)
            && self.sym.is_library(method.owner, "Mvm", "Vm")
    }

    /// The result of an intrinsic that the type arguments decide.
    pub(super) fn type_predicate(&mut self, method: Member) -> Option<bool> {
        let (sym, types) = (self.sym, self.sym.items(method.args));
        let ty = *types.first().filter(|_| self.is_intrinsic(method))?;
        Some(match &*sym.member(method.id).name {
            "IsValueType" => sym.is_value_type(ty),
            "IsPrimitive" => sym.scalar(ty).is_some(),
            "IsInteger" => sym.scalar(ty).is_some_and(|scalar| !scalar.is_float()),
            "IsNullable" => sym.nullable_value(ty).is_some(),
            "IsRecordClass" => sym.is_value_record(ty),
            "MayHoldObjects" => self.linker.may_hold_objects(ty),
            "MayBeState" => !self.linker.is_evaluation,
            "Is" => sym.is_subtype(ty, types[1]),
            _ => return None,
        })
    }

    pub(super) fn intrinsic(&mut self, method: Member, args: &[Reg], result: Ty) -> Value {
        if let Some(holds) = self.type_predicate(method) {
            return self.number(holds.into()).into();
        }
        let ty = self.sym.items(method.args).first().copied().unwrap_or(Ty::VOID);
        let (a, b) = args.split_at(args.len() / 2);
        match &*self.sym.member(method.id).name {
            "Disable" => self.emit(Op::Disable),
            "Equal" => {
                // The library's other uses are themselves an `Equals`.
                let is_generic = |member: Member| {
                    !self.sym.args(member.owner).is_empty() || !self.sym.items(member.args).is_empty()
                };
                if self.code.is_some_and(|code| is_generic(code.member)) {
                    self.linker.type_id(ty);
                    self.notes.equated.push(ty);
                }
                return self.content_equal(ty, a, b).into();
            }
            "Compare" => return self.content_order(ty, a, b).into(),
            "Items" | "As" => {
                let value = self.default_of(result);
                for (dst, &src) in value.regs().zip(args) {
                    self.emit(Op::Move { dst, src });
                }
                return value;
            }
            "NewItems" => return self.new_array(ty, args[0]).into(),
            "TypeId" => {
                let id = self.linker.type_id(ty);
                return self.number(id.0.into()).into();
            }
            "TypeIdOf" => {
                return self.define(|dst| Op::TypeOf { dst, object: args[0] }).into();
            }
            "IsOrderSeen" => return self.ask(Question::IsOrderSeen(ty)),
            "HashMayChange" => return self.ask(Question::HashMayChange(ty)),
            "ShowOrder" => self.show_order(ty),
            "Sweep" => self.notes.tables.push((TableUse::Sweep, ty)),
            "Grow" => self.notes.tables.push((TableUse::Grow, ty)),
            "Multicast" => return self.new_object(Class::Multicast(ty), args[0].into()).into(),
            "Parts" => return self.multicast_parts(ty, args[0]),
            name => self.trap(&format!("there is no intrinsic `{name}`")),
        }
        self.registers_for(result)
    }

    fn ask(&mut self, question: Question) -> Value {
        self.call_target(Target::Answer(question), Vec::new(), Ty::BOOL)
    }

    /// Code that the linker has ruled out stops, so a gap in its reasoning cannot give a wrong verdict.
    fn show_order(&mut self, entry: Ty) {
        self.notes.tables.push((TableUse::ShowOrder, entry));
        if !self.linker.is_evaluation {
            let is_seen = self.ask(Question::IsOrderSeen(entry)).reg();
            let is_dropped = self.is_zero(is_seen);
            self.unless_zero(is_dropped, |this| this.trap("mvm has not kept the order of this collection"));
        }
    }

    fn multicast_parts(&mut self, delegate: Ty, object: Reg) -> Value {
        let (parts, ty) = (self.zeros(1), self.linker.class_id(Class::Multicast(delegate)));
        let is_multicast = self.define(|dst| Op::IsInstance { dst, object, ty });
        self.unless_zero(is_multicast, |this| {
            let array = this.load(Place::in_object(object, ty, 0, 1));
            this.copy(parts, array);
        });
        parts
    }
}
