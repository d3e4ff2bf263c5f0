//! Native code for statics, objects and arrays.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

use super::abi::Trouble;
use super::proofs::Claim;
use super::translate::Translator;
use crate::bytecode::{Op, Reg};
use crate::context::Context;
use crate::fault::Fault;
use crate::heap::{Addr, FIRST_ELEMENT, Flag, LENGTH};
use crate::packed::Descriptor;
use crate::program::TypeId;
use crate::scalar::{Cmp, Word};

/// Larger objects are zeroed by the service.
const LARGEST_INLINE_OBJECT: usize = 24;

static INTERNED_HEADER: Word = Flag::Interned as Word;

impl<'a> Translator<'a> {
    pub(super) fn memory(&mut self, op: &'a Op) -> bool {
        let (dst, value) = match *op {
            Op::LoadStatic { dst, slot } => (dst, self.load(self.statics, slot)),
            Op::StaticAddr { dst, slot, .. } | Op::Pinned { dst, slot, .. } => {
                (dst, self.offset(self.statics, slot))
            }
            Op::RegAddr { dst, first, .. } => (dst, self.address_of(first)),
            Op::New { dst, ty } if self.code.image.layout(ty).words(0) <= LARGEST_INLINE_OBJECT => {
                (dst, self.allocate(op, ty))
            }
            Op::Load { dst, base, offset } => {
                let base = self.pointer(base);
                (dst, self.load(base, offset))
            }
            Op::FieldAddr { dst, base, offset, .. } => {
                let base = self.pointer(base);
                (dst, self.offset(base, offset))
            }
            Op::TypeOf { dst, object } => (dst, self.type_of(object)),
            Op::IsInstance { dst, object, ty } => (dst, self.is_instance(object, ty)),
            Op::ContentEqual { dst, a, b } => (dst, self.content_equal(op, a, b)),
            Op::Length { dst, array } => (dst, self.length(array)),
            Op::LoadElem { dst, array, index, offset, ty } => {
                let (element, first) = self.element(array, index, self.code.image.stride(ty) * 8);
                (dst, self.load(element, first + offset))
            }
            Op::ElemAddr { dst, array, index, ty } => {
                let (element, first) = self.element(array, index, self.code.image.stride(ty) * 8);
                (dst, self.offset(element, first))
            }
            Op::CharAt { dst, string, index } => {
                let (unit, first) = self.element(string, index, 2);
                (dst, self.builder.ins().uload16(I64, MemFlagsData::trusted(), unit, first as i32 * 8))
            }
            _ => return self.effect(op),
        };
        self.set(dst, value);
        true
    }

    fn effect(&mut self, op: &Op) -> bool {
        let (base, offset, src) = match *op {
            Op::StoreStatic { slot, src } => (self.statics, slot, src),
            Op::Store { base, offset, src, .. } => (self.pointer(base), offset, src),
            Op::StoreElem { array, index, offset, src, ty } => {
                let (element, first) = self.element(array, index, self.code.image.stride(ty) * 8);
                (element, first + offset, src)
            }
            Op::CheckNull { object } => {
                self.pointer(object);
                return true;
            }
            Op::CheckMutable { object } => {
                let object = self.pointer(object);
                let header = self.load(object, 0);
                let frozen = self.builder.ins().band_imm_s(header, Flag::Frozen as Word as i64);
                self.leave_if(frozen, &Trouble::Fault(Fault::Immutable));
                return true;
            }
            _ => return false,
        };
        let value = self.get(src);
        self.store(base, offset, value);
        true
    }

    /// Goes on in a new block if the number fits.
    pub(super) fn patch(&mut self, successor: Reg, number: Reg, slot: u32, misfit: Block) {
        let describe = |this: &mut Self, word: Descriptor| this.load(this.statics, slot + word as u32);
        let (successor, number) = (self.get(successor), self.get(number));
        let [lowest, mask] = [Descriptor::Lowest, Descriptor::Mask].map(|word| describe(self, word));
        let stored = self.builder.ins().isub(number, lowest);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, stored, mask);
        let fitting = self.builder.create_block();
        self.builder.ins().brif(fits, fitting, &[], misfit, &[]);
        self.open(fitting);
        let [old, shift, offset] =
            [Descriptor::Stored, Descriptor::Shift, Descriptor::ByteOffset].map(|word| describe(self, word));
        let flips = self.builder.ins().bxor(stored, old);
        let flips = self.builder.ins().ishl(flips, shift);
        let base = self.builder.ins().iadd(successor, offset);
        let before = self.load(base, 1);
        let after = self.builder.ins().bxor(before, flips);
        self.store(base, 1, after);
    }

    fn offset(&mut self, base: Value, words: u32) -> Value {
        self.builder.ins().iadd_imm_s(base, i64::from(words) * 8)
    }

    /// Whether `claim` is yet to be checked, as the caller then does.
    fn needs_check(&mut self, claim: Claim) -> bool {
        let is_new = !self.proofs.holds(self.block, claim);
        if is_new {
            self.proofs.add(self.block, claim, None);
        }
        is_new
    }

    /// The register's value, checked for null.
    fn pointer(&mut self, reg: Reg) -> Value {
        let value = self.get(reg);
        if !self.static_addresses.contains_key(&reg) && self.needs_check(Claim::NotNull(value)) {
            let is_null = self.builder.ins().icmp_imm_s(IntCC::Equal, value, 0);
            self.leave_if(is_null, &Trouble::Fault(Fault::NullReference));
        }
        value
    }

    pub(super) fn type_of(&mut self, object: Reg) -> Value {
        let object = self.pointer(object);
        self.header_type(object)
    }

    fn header_type(&mut self, object: Value) -> Value {
        let header = self.load(object, 0);
        self.builder.ins().band_imm_u(header, i64::from(u32::MAX))
    }

    pub(super) fn lookup(&mut self, table: Addr, index: Value) -> Value {
        let (table, offset) = (self.word(table.0), self.builder.ins().ishl_imm_u(index, 3));
        let entry = self.builder.ins().iadd(table, offset);
        self.load(entry, 0)
    }

    fn is_instance(&mut self, object: Reg, ty: TypeId) -> Value {
        let (object, table) = (self.get(object), Addr::of(self.code.image.instance_table(ty).as_ptr()));
        let test = |this: &mut Self| {
            let ty = this.header_type(object);
            this.lookup(table, ty)
        };
        self.either(object, false, test, |this| this.word(0))
    }

    /// Two interned values are equal only if they are the same one, unless one is unusual.
    fn content_equal(&mut self, op: &'a Op, a: Reg, b: Reg) -> Value {
        let same = self.test(Cmp::Eq, a, b);
        let same = self.builder.ins().uextend(I64, same);
        // Null reads the header of a stand-in that counts as interned.
        let stand_in = self.word(Addr::of(&INTERNED_HEADER).0);
        let [a, b] = [a, b].map(|reg| {
            let reference = self.get(reg);
            let object = self.builder.ins().select(reference, reference, stand_in);
            self.load(object, 0)
        });
        let headers = self.builder.ins().band(a, b);
        let both_interned = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, headers, 0);
        let flags = self.builder.ins().bor(a, b);
        let unusual = self.builder.ins().band_imm_s(flags, Flag::UNUSUAL as Word as i64);
        let both_usual = self.builder.ins().icmp_imm_s(IntCC::Equal, unusual, 0);
        let is_decided = self.builder.ins().band(both_interned, both_usual);
        self.either(is_decided, false, |_| same, |this| this.service(op)[0])
    }

    fn length(&mut self, array: Reg) -> Value {
        let pinned = self
            .static_addresses
            .get(&array)
            .and_then(|&slot| self.code.constants()?.word(slot + LENGTH as u32));
        if let Some(length) = pinned {
            return self.word(length);
        }
        let array = self.pointer(array);
        self.proofs.value(self.block, Claim::Length(array)).unwrap_or_else(|| {
            let length = self.load(array, LENGTH as u32);
            self.proofs.add(self.block, Claim::Length(array), Some(length));
            length
        })
    }

    /// An element, checked for bounds, as a base and a number of words after it.
    fn element(&mut self, array: Reg, index: Reg, element_bytes: u32) -> (Value, u32) {
        let (reference, position) = (self.get(array), self.get(index));
        let length = self.length(array);
        let is_counted =
            self.proofs.is_counter(index) && self.proofs.holds(self.block, Claim::Less(position, length));
        if !is_counted && self.needs_check(Claim::InBounds { array: reference, index: position }) {
            let outside = self.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, position, length);
            self.leave_if(outside, &Trouble::Fault(Fault::IndexOutOfRange));
        }
        let (base, words) = match self.static_addresses.get(&array) {
            Some(&slot) => (self.statics, slot),
            None => (self.get(array), 0),
        };
        let bytes = self.builder.ins().imul_imm_u(position, i64::from(element_bytes));
        (self.builder.ins().iadd(base, bytes), words + FIRST_ELEMENT as u32)
    }

    fn allocate(&mut self, op: &'a Op, ty: TypeId) -> Value {
        let words = self.code.image.layout(ty).words(0) as u32;
        let (object, end) =
            (self.context(offset_of!(Context, arena.next)), self.context(offset_of!(Context, arena.end)));
        let next = self.offset(object, words);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, next, end);
        let bump = |this: &mut Self| {
            this.set_context(offset_of!(Context, arena.next), next);
            for at in 0..words {
                let word = this.word(if at == 0 { ty.0.into() } else { 0 });
                this.store(object, at, word);
            }
            object
        };
        let object = self.either(fits, true, bump, |this| this.service(op)[0]);
        self.proofs.add(self.block, Claim::NotNull(object), None);
        object
    }

    /// The value of `then` where `condition` holds, else that of `otherwise`.
    fn either(
        &mut self,
        condition: Value,
        likely: bool,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let [first, second, join] = [(); 3].map(|()| self.builder.create_block());
        let result = self.builder.append_block_param(join, I64);
        self.builder.ins().brif(condition, first, &[], second, &[]);
        if likely {
            self.builder.set_cold_block(second);
        }
        self.open(first);
        let value = then(self);
        self.builder.ins().jump(join, &[value.into()]);
        self.open(second);
        let value = otherwise(self);
        self.builder.ins().jump(join, &[value.into()]);
        self.open(join);
        result
    }
}
