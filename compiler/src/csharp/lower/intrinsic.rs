//! The methods of `Mvm.Vm`, through which the library reaches what C# cannot say.

use mvm_vm::{BlockId, Cmp, Op, Reg, Scalar};

use super::Lowering;
use super::emit::Value;
use super::place::Place;
use crate::csharp::link::{Class, Target, WordKind};
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::Comparison;
use crate::syntax::ast::{BinaryOp, Modifiers};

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
            "Equal" => return self.equal(ty, a, b).into(),
            "Compare" => return self.order(ty, a, b).into(),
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
            "IsUpcast" => return self.call_target(Target::IsUpcast(ty), Vec::new(), Ty::BOOL),
            "Multicast" => return self.new_object(Class::Multicast(ty), args[0].into()).into(),
            "Parts" => return self.multicast_parts(ty, args[0]),
            name => self.trap(&format!("there is no intrinsic `{name}`")),
        }
        self.registers_for(result)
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

    fn equal_words(&mut self, kind: WordKind, a: Reg, b: Reg) -> Reg {
        match kind {
            WordKind::Reference(ty) if self.linker.may_have_content(ty) => {
                self.define(|dst| Op::ContentEqual { dst, a, b })
            }
            _ => self.define(|dst| Op::Compare { cmp: Cmp::Eq, dst, a, b }),
        }
    }

    fn equal(&mut self, ty: Ty, a: &[Reg], b: &[Reg]) -> Reg {
        let kinds = self.linker.word_kinds(ty);
        if let [only] = kinds[..] {
            return self.equal_words(only, a[0], b[0]);
        }
        self.truth(|this, then, otherwise| {
            for (at, kind) in kinds.into_iter().enumerate() {
                let (is_equal, next) = (this.equal_words(kind, a[at], b[at]), this.new_block());
                this.branch_unless_zero(is_equal, next, otherwise);
                this.enter(next);
            }
            this.jump(then);
        })
    }

    /// -1, 0 or 1, by the first word that differs.
    fn order(&mut self, ty: Ty, a: &[Reg], b: &[Reg]) -> Reg {
        let (dst, [less, greater, done]) = (self.number(0), [(); 3].map(|()| self.new_block()));
        for (at, kind) in self.linker.word_kinds(ty).into_iter().enumerate() {
            let (a, b) = (a[at], b[at]);
            match kind {
                WordKind::Number(scalar) => {
                    self.order_numbers(scalar, a, b, [less, greater]);
                    // Floats that neither is less than, such as the two zeros, still differ as values.
                    if scalar.is_float() {
                        self.order_numbers(Scalar::I64, a, b, [less, greater]);
                    }
                }
                WordKind::Reference(_) => {
                    let next = self.new_block();
                    self.emit(Op::ContentOrder { dst, a, b });
                    self.branch_unless_zero(dst, done, next);
                    self.enter(next);
                }
            }
        }
        for (block, value) in [(less, u64::MAX), (greater, 1)] {
            self.jump(done);
            self.enter(block);
            self.emit(Op::Const { dst, value });
        }
        self.enter(done);
        dst
    }

    fn order_numbers(&mut self, scalar: Scalar, a: Reg, b: Reg, [less, greater]: [BlockId; 2]) {
        let cmp = Comparison::new(BinaryOp::Less, Some(scalar)).cmp;
        for (a, b, then) in [(a, b, less), (b, a, greater)] {
            let otherwise = self.new_block();
            self.emit(Op::Branch { cmp, a, b, then, otherwise });
            self.enter(otherwise);
        }
    }
}
