//! Infers whether each register holds a number, a reference or an address, and holds every
//! instruction of a finished function to that.

use super::{Usage, tidy};
use crate::bytecode::{FIRST_FIELD, Function, Kind, Op, Reg};
use crate::heap::{FIRST_ELEMENT, Form, Layout, Slot, SlotKind};
use crate::image::Image;
use crate::scalar::{BinOp, Scalar};

impl Kind {
    fn join(self, other: Kind) -> Kind {
        match (self, other) {
            (Kind::Zero, kind) | (kind, Kind::Zero) => kind,
            _ if self == other => self,
            _ => Kind::Unknown,
        }
    }

    pub(crate) fn of_slot(slot: Slot) -> Kind {
        match slot.kind {
            SlotKind::Scalar(_) => Kind::Number,
            SlotKind::Reference | SlotKind::Prefix { .. } => Kind::Reference,
            SlotKind::Transient => Kind::Unknown,
        }
    }

    /// Of the word at `offset` from the header of an object that is large enough to have it.
    pub(super) fn of_word(layout: &Layout, offset: usize) -> Kind {
        let slot = match layout.form {
            Form::Record => offset.checked_sub(FIRST_FIELD as usize),
            Form::Elements => offset.checked_sub(FIRST_ELEMENT).map(|word| word % layout.slots.len()),
            Form::Text => None,
        };
        slot.map_or(Kind::Number, |slot| Kind::of_slot(layout.slots[slot]))
    }

    /// Of arithmetic whose left operand is of this kind. Generated code moves pointers as `ulong`s.
    pub(super) fn after(self, op: BinOp, ty: Scalar) -> Kind {
        match (self, op, ty) {
            (Kind::Reference | Kind::Address, BinOp::Add | BinOp::Sub, Scalar::U64) => Kind::Address,
            (Kind::Unknown, BinOp::Add | BinOp::Sub, Scalar::U64) => Kind::Unknown,
            _ => Kind::Number,
        }
    }
}

/// Each register's kind, over all of its writes.
struct Kinds<'a> {
    image: &'a Image,
    registers: Vec<Kind>,
}

impl<'a> Kinds<'a> {
    fn infer(image: &'a Image, function: &Function) -> Kinds<'a> {
        let usage = Usage::of(function);
        let at_entry = |reg| match reg < function.params || usage.is_addressed(Reg(reg)) {
            true => Kind::Unknown,
            false => Kind::Zero,
        };
        let mut kinds = Kinds { image, registers: (0..function.registers).map(at_entry).collect() };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for instr in function.instrs() {
                let written = kinds.result(&instr.op);
                for &reg in instr.op.outputs() {
                    let joined = kinds.of(reg).join(written);
                    changed |= std::mem::replace(&mut kinds.registers[reg.index()], joined) != joined;
                }
            }
        }
        kinds
    }

    fn of(&self, reg: Reg) -> Kind {
        self.registers[reg.index()]
    }

    /// Of the word that `op` loads or stores, where a layout tells.
    fn in_memory(&self, op: &Op) -> Kind {
        let slot = match *op {
            Op::LoadStatic { slot, .. } | Op::StoreStatic { slot, .. } => {
                self.image.static_slots.get(slot as usize)
            }
            Op::LoadElem { ty, offset, .. } | Op::StoreElem { ty, offset, .. } => {
                self.image.layout(ty).slots.get(offset as usize)
            }
            _ => None,
        };
        slot.map_or(Kind::Unknown, |&slot| Kind::of_slot(slot))
    }

    fn result(&self, op: &Op) -> Kind {
        match *op {
            Op::Const { value: 0, .. } => Kind::Zero,
            Op::Const { .. }
            | Op::Convert { .. }
            | Op::Compare { .. }
            | Op::ContentEqual { .. }
            | Op::ContentOrder { .. }
            | Op::TypeOf { .. }
            | Op::IsInstance { .. }
            | Op::Length { .. }
            | Op::CharAt { .. } => Kind::Number,
            Op::Literal { .. }
            | Op::Pinned { .. }
            | Op::New { .. }
            | Op::NewArray { .. }
            | Op::Catch { .. } => Kind::Reference,
            Op::StaticAddr { .. } | Op::RegAddr { .. } | Op::FieldAddr { .. } | Op::ElemAddr { .. } => {
                Kind::Address
            }
            Op::Pointer { kind, .. } => kind,
            Op::Move { src, .. } => self.of(src),
            Op::Binary { op, ty, a, .. } => self.of(a).after(op, ty),
            _ => self.in_memory(op),
        }
    }

    fn allow(&self, op: &Op) -> bool {
        let may_be = |wanted: Kind, reg: Reg| {
            wanted == Kind::Unknown || [wanted, Kind::Zero, Kind::Unknown].contains(&self.of(reg))
        };
        let (number, object) = (|reg| may_be(Kind::Number, reg), |reg| may_be(Kind::Reference, reg));
        match *op {
            Op::Load { base, .. }
            | Op::Store { base, .. }
            | Op::FieldAddr { base, .. }
            | Op::CheckNull { object: base } => self.of(base) != Kind::Number,
            Op::CheckMutable { object: reg }
            | Op::TypeOf { object: reg, .. }
            | Op::IsInstance { object: reg, .. }
            | Op::Length { array: reg, .. }
            | Op::Throw { exception: reg } => object(reg),
            Op::ContentEqual { a, b, .. }
            | Op::ContentOrder { a, b, .. }
            | Op::CheckElement { array: a, value: b, .. } => object(a) && object(b),
            Op::LoadElem { array, index, .. }
            | Op::ElemAddr { array, index, .. }
            | Op::CharAt { string: array, index, .. } => object(array) && number(index),
            Op::StoreElem { array, index, src, .. } => {
                object(array) && number(index) && may_be(self.in_memory(op), src)
            }
            Op::StoreStatic { src, .. } => may_be(self.in_memory(op), src),
            Op::CallVirtual { ref args, .. } => object(args[0]),
            Op::Convert { src, .. } | Op::Switch { src, .. } | Op::NewArray { length: src, .. } => {
                number(src)
            }
            _ => true,
        }
    }
}

/// Puts a trap in place of each instruction that has an operand of the wrong kind. The function is
/// not refused whole, as code behind a type test that never holds may have such operands.
pub(crate) fn enforce(image: &Image, mut function: Function) -> Function {
    let kinds = Kinds::infer(image, &function);
    let mut changed = false;
    for block in &mut function.blocks {
        if let Some(at) = block.instrs.iter().position(|instr| !kinds.allow(&instr.op)) {
            block.instrs[at].op = Op::Trap { message: image.wrong_kind };
            block.instrs.truncate(at + 1);
            changed = true;
        }
    }
    if changed {
        tidy(&mut function);
    }
    function
}
