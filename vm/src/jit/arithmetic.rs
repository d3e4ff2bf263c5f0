//! Native code for arithmetic, conversions and comparisons. `scalar` defines what it must compute.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F32, F64, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Type, Value};

use super::abi::Trouble;
use super::translate::Translator;
use crate::bytecode::{Op, Reg};
use crate::fault::Fault;
use crate::scalar::{BinOp, Cmp, Scalar, Word};

const OVERFLOW: &Trouble = &Trouble::Fault(Fault::Overflow);

fn machine_type(ty: Scalar) -> Type {
    Type::int(ty.bits().max(8) as u16).unwrap_or(I64)
}

impl Translator<'_> {
    pub(super) fn arithmetic(&mut self, op: &Op) -> bool {
        let (dst, value) = match *op {
            Op::Binary { op, ty, dst, a, b } if ty.is_float() => (dst, self.float_binary(op, ty, a, b)),
            Op::Binary { op, dst, a, b, .. } if self.proofs.is_counter(dst) => {
                (dst, Some(self.integer_binary(op, Scalar::I64, a, b)))
            }
            Op::Binary { op, ty, dst, a, b } => (dst, Some(self.integer_binary(op, ty, a, b))),
            Op::Convert { from, to, checked, dst, src } => (dst, self.convert(from, to, checked, src)),
            Op::Compare { cmp, dst, a, b } => {
                let holds = self.test(cmp, a, b);
                (dst, Some(self.builder.ins().uextend(I64, holds)))
            }
            _ => return false,
        };
        value.map(|value| self.set(dst, value)).is_some()
    }

    pub(super) fn test(&mut self, cmp: Cmp, a: Reg, b: Reg) -> Value {
        let condition = match cmp {
            Cmp::Eq => IntCC::Equal,
            Cmp::Ne => IntCC::NotEqual,
            Cmp::Lt => IntCC::SignedLessThan,
            Cmp::Le => IntCC::SignedLessThanOrEqual,
            Cmp::UnsignedLt => IntCC::UnsignedLessThan,
            Cmp::UnsignedLe => IntCC::UnsignedLessThanOrEqual,
            Cmp::FloatEq => return self.float_test(FloatCC::Equal, a, b),
            Cmp::FloatLt => return self.float_test(FloatCC::LessThan, a, b),
            Cmp::FloatLe => return self.float_test(FloatCC::LessThanOrEqual, a, b),
        };
        let (a, b) = (self.get(a), self.get(b));
        self.builder.ins().icmp(condition, a, b)
    }

    fn float_test(&mut self, condition: FloatCC, a: Reg, b: Reg) -> Value {
        let (a, b) = (self.float(a), self.float(b));
        self.builder.ins().fcmp(condition, a, b)
    }

    fn float(&mut self, reg: Reg) -> Value {
        let bits = self.get(reg);
        self.builder.ins().bitcast(F64, MemFlagsData::new(), bits)
    }

    fn float_word(&mut self, ty: Scalar, mut value: Value) -> Value {
        if ty == Scalar::F32 {
            value = self.builder.ins().fdemote(F32, value);
            value = self.builder.ins().fpromote(F64, value);
        }
        self.builder.ins().bitcast(I64, MemFlagsData::new(), value)
    }

    fn float_binary(&mut self, op: BinOp, ty: Scalar, a: Reg, b: Reg) -> Option<Value> {
        let (a, b) = (self.float(a), self.float(b));
        let ins = self.builder.ins();
        let value = match op {
            BinOp::Add => ins.fadd(a, b),
            BinOp::Sub => ins.fsub(a, b),
            BinOp::Mul => ins.fmul(a, b),
            BinOp::Div => ins.fdiv(a, b),
            _ => return None,
        };
        Some(self.float_word(ty, value))
    }

    fn narrow(&mut self, ty: Scalar, word: Value) -> Value {
        if ty.bits() == 64 { word } else { self.builder.ins().ireduce(machine_type(ty), word) }
    }

    fn widen(&mut self, ty: Scalar, value: Value) -> Value {
        match ty.bits() {
            64 => value,
            _ if ty.is_signed() => self.builder.ins().sextend(I64, value),
            _ => self.builder.ins().uextend(I64, value),
        }
    }

    fn integer_binary(&mut self, op: BinOp, ty: Scalar, left: Reg, right: Reg) -> Value {
        let (wide_a, wide_b) = (self.get(left), self.get(right));
        if matches!(op, BinOp::Div | BinOp::Rem) {
            self.check_division(ty, wide_a, wide_b, self.constant(right));
        }
        let (a, b) = (self.narrow(ty, wide_a), self.narrow(ty, wide_b));
        let ins = self.builder.ins();
        let (value, overflows) = match (op, ty.is_signed()) {
            (BinOp::And, _) => return ins.band(wide_a, wide_b),
            (BinOp::Or, _) => return ins.bor(wide_a, wide_b),
            (BinOp::Xor, _) => return ins.bxor(wide_a, wide_b),
            (BinOp::Add, _) => (ins.iadd(a, b), None),
            (BinOp::Sub, _) => (ins.isub(a, b), None),
            (BinOp::Mul, _) => (ins.imul(a, b), None),
            (BinOp::Div, true) => (ins.sdiv(a, b), None),
            (BinOp::Div, false) => (ins.udiv(a, b), None),
            (BinOp::Rem, true) => (ins.srem(a, b), None),
            (BinOp::Rem, false) => (ins.urem(a, b), None),
            (BinOp::Shl, _) => (ins.ishl(a, b), None),
            (BinOp::Shr, true) => (ins.sshr(a, b), None),
            (BinOp::Shr, false) => (ins.ushr(a, b), None),
            (BinOp::AddChecked, true) => flagged(ins.sadd_overflow(a, b)),
            (BinOp::AddChecked, false) => flagged(ins.uadd_overflow(a, b)),
            (BinOp::SubChecked, true) => flagged(ins.ssub_overflow(a, b)),
            (BinOp::SubChecked, false) => flagged(ins.usub_overflow(a, b)),
            (BinOp::MulChecked, true) => flagged(ins.smul_overflow(a, b)),
            (BinOp::MulChecked, false) => flagged(ins.umul_overflow(a, b)),
        };
        if let Some(overflows) = overflows {
            self.leave_if(overflows, OVERFLOW);
        }
        self.widen(ty, value)
    }

    fn check_division(&mut self, ty: Scalar, dividend: Value, divisor: Value, constant: Option<Word>) {
        if constant.is_none_or(|divisor| divisor == 0) {
            let is_zero = self.builder.ins().icmp_imm_s(IntCC::Equal, divisor, 0);
            self.leave_if(is_zero, &Trouble::Fault(Fault::DivideByZero));
        }
        if ty.is_signed() && constant.is_none_or(|divisor| divisor == Word::MAX) {
            let is_least = self.builder.ins().icmp_imm_s(IntCC::Equal, dividend, ty.range().0 as i64);
            let negates = self.builder.ins().icmp_imm_s(IntCC::Equal, divisor, -1);
            let overflows = self.builder.ins().band(is_least, negates);
            self.leave_if(overflows, OVERFLOW);
        }
    }

    /// The rare conversions between floats and integers are left to the service.
    fn convert(&mut self, from: Scalar, to: Scalar, checked: bool, src: Reg) -> Option<Value> {
        let word = self.get(src);
        Some(match (from.is_float(), to) {
            (true, Scalar::F32 | Scalar::F64) => {
                let value = self.float(src);
                self.float_word(to, value)
            }
            (true, Scalar::I32 | Scalar::I64) if !checked => {
                let value = self.float(src);
                let value = self.builder.ins().fcvt_to_sint_sat(machine_type(to), value);
                self.widen(to, value)
            }
            (true, _) | (_, Scalar::Bool) => return None,
            (false, Scalar::F32 | Scalar::F64) => {
                if from == Scalar::U64 || (to == Scalar::F32 && from == Scalar::I64) {
                    return None;
                }
                let value = self.builder.ins().fcvt_from_sint(F64, word);
                self.float_word(to, value)
            }
            (false, _) => {
                let narrow = self.narrow(to, word);
                let wrapped = self.widen(to, narrow);
                if checked {
                    let changed = self.builder.ins().icmp(IntCC::NotEqual, wrapped, word);
                    self.leave_if(changed, OVERFLOW);
                    if (from == Scalar::U64) != (to == Scalar::U64) {
                        let top_bit = self.builder.ins().icmp_imm_s(IntCC::SignedLessThan, word, 0);
                        self.leave_if(top_bit, OVERFLOW);
                    }
                }
                wrapped
            }
        })
    }
}

fn flagged((value, overflows): (Value, Value)) -> (Value, Option<Value>) {
    (value, Some(overflows))
}
