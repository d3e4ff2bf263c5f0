//! Numbers as words, and the one definition of arithmetic that the interpreter and the optimiser share.
//!
//! Signed integers are sign-extended, unsigned ones zero-extended, and both kinds of float are
//! the bits of an `f64`. So comparisons need no width, and widening conversions need no code.

use crate::fault::Fault;

/// What a register, a field or an array element holds.
pub type Word = u64;

/// A primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

/// An operation on two numbers of type `I32` or wider. Booleans combine as `I32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    /// Shifts mask their count, as in C#.
    Shl,
    Shr,
    AddChecked,
    SubChecked,
    MulChecked,
}

/// A test of two words. `Eq` and `Ne` compare bits, so they serve references too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cmp {
    Eq,
    Ne,
    Lt,
    Le,
    /// Needed for `ulong` only: narrower unsigned values are never negative.
    UnsignedLt,
    UnsignedLe,
    FloatEq,
    FloatLt,
    FloatLe,
}

impl Scalar {
    #[inline(always)]
    pub const fn is_float(self) -> bool {
        matches!(self, Scalar::F32 | Scalar::F64)
    }

    #[inline(always)]
    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::I8 | Scalar::U8 => 8,
            Scalar::Char | Scalar::I16 | Scalar::U16 => 16,
            Scalar::I32 | Scalar::U32 | Scalar::F32 => 32,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 64,
        }
    }

    /// The least and the greatest value of an integer type.
    #[inline(always)]
    pub const fn range(self) -> (i128, i128) {
        if self.is_signed() {
            (-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1)
        } else {
            (0, (1 << self.bits()) - 1)
        }
    }

    /// The number that a word of this integer type stands for.
    #[inline(always)]
    pub const fn integer(self, word: Word) -> i128 {
        if self.is_signed() { word as i64 as i128 } else { word as i128 }
    }

    /// Cuts an integer down to this type.
    #[inline(always)]
    pub const fn wrap(self, word: Word) -> Word {
        let spare = 64 - self.bits();
        if self.is_signed() { ((word << spare) as i64 >> spare) as Word } else { word << spare >> spare }
    }

    /// Whether every word of this type means the same number in type `wider`.
    pub const fn fits_in(self, wider: Scalar) -> bool {
        if self.is_float() || wider.is_float() {
            return self.is_float() && wider.is_float() && self.bits() <= wider.bits();
        }
        wider.range().0 <= self.range().0 && self.range().1 <= wider.range().1
    }

    #[inline(always)]
    fn round(self, value: f64) -> Word {
        if self == Scalar::F32 { f64::from(value as f32) } else { value }.to_bits()
    }

    #[inline(always)]
    fn exactly(self, value: Option<i128>) -> Result<Word, Fault> {
        let (least, greatest) = self.range();
        match value {
            Some(value) if least <= value && value <= greatest => Ok(value as Word),
            _ => Err(Fault::Overflow),
        }
    }

    /// A C# cast. Unchecked, a float saturates as on .NET 9: types narrower than `int` go through it.
    pub fn convert(self, to: Scalar, checked: bool, word: Word) -> Result<Word, Fault> {
        let float = f64::from_bits(word);
        match (self.is_float(), to.is_float()) {
            (true, true) => Ok(to.round(float)),
            (false, true) if to == Scalar::F32 => Ok(f64::from(self.integer(word) as f32).to_bits()),
            (false, true) => Ok((self.integer(word) as f64).to_bits()),
            (true, false) if checked => to.exactly((!float.is_nan()).then_some(float as i128)),
            (true, false) => {
                let (least, greatest) = if to.bits() < 32 { Scalar::I32 } else { to }.range();
                Ok(to.wrap((float as i128).clamp(least, greatest) as Word))
            }
            (false, false) if checked => to.exactly(Some(self.integer(word))),
            (false, false) => Ok(to.wrap(word)),
        }
    }
}

impl BinOp {
    #[inline(always)]
    pub fn apply(self, ty: Scalar, a: Word, b: Word) -> Result<Word, Fault> {
        if ty.is_float() {
            return Ok(ty.round(self.apply_float(f64::from_bits(a), f64::from_bits(b))));
        }
        let count = b as u32 & (ty.bits() - 1);
        Ok(match self {
            BinOp::Add => ty.wrap(a.wrapping_add(b)),
            BinOp::Sub => ty.wrap(a.wrapping_sub(b)),
            BinOp::Mul => ty.wrap(a.wrapping_mul(b)),
            BinOp::Div | BinOp::Rem if b == 0 => return Err(Fault::DivideByZero),
            BinOp::Div => divide(ty, a, b)?.0,
            BinOp::Rem => divide(ty, a, b)?.1,
            BinOp::And => a & b,
            BinOp::Or => a | b,
            BinOp::Xor => a ^ b,
            BinOp::Shl => ty.wrap(a << count),
            BinOp::Shr if ty.is_signed() => (a as i64 >> count) as Word,
            BinOp::Shr => a >> count,
            BinOp::AddChecked => ty.exactly(Some(ty.integer(a) + ty.integer(b)))?,
            BinOp::SubChecked => ty.exactly(Some(ty.integer(a) - ty.integer(b)))?,
            BinOp::MulChecked => ty.exactly(ty.integer(a).checked_mul(ty.integer(b)))?,
        })
    }

    #[inline(always)]
    fn apply_float(self, a: f64, b: f64) -> f64 {
        match self {
            BinOp::Add | BinOp::AddChecked => a + b,
            BinOp::Sub | BinOp::SubChecked => a - b,
            BinOp::Mul | BinOp::MulChecked => a * b,
            BinOp::Div => a / b,
            // The verifier refuses bit operations on floats.
            _ => a % b,
        }
    }

    pub(crate) fn can_fault(self, ty: Scalar) -> bool {
        use BinOp::{AddChecked, Div, MulChecked, Rem, SubChecked};
        !ty.is_float() && matches!(self, Div | Rem | AddChecked | SubChecked | MulChecked)
    }
}

/// The quotient and the remainder, for a divisor other than zero.
#[inline(always)]
fn divide(ty: Scalar, a: Word, b: Word) -> Result<(Word, Word), Fault> {
    let (quotient, remainder) = match ty {
        Scalar::I32 => {
            let (a, b) = (a as i32, b as i32);
            (i64::from(a.checked_div(b).ok_or(Fault::Overflow)?), i64::from(a % b))
        }
        Scalar::I64 => {
            let (a, b) = (a as i64, b as i64);
            (a.checked_div(b).ok_or(Fault::Overflow)?, a % b)
        }
        _ => return Ok((a / b, a % b)),
    };
    Ok((quotient as Word, remainder as Word))
}

impl Cmp {
    /// The comparison that fails exactly where this one holds, once its two sides are swapped.
    /// Floats have none, because of NaN.
    pub fn opposite(self) -> Option<Cmp> {
        Some(match self {
            Cmp::Eq => Cmp::Ne,
            Cmp::Ne => Cmp::Eq,
            Cmp::Lt => Cmp::Le,
            Cmp::Le => Cmp::Lt,
            Cmp::UnsignedLt => Cmp::UnsignedLe,
            Cmp::UnsignedLe => Cmp::UnsignedLt,
            Cmp::FloatEq | Cmp::FloatLt | Cmp::FloatLe => return None,
        })
    }

    #[inline(always)]
    pub fn holds(self, a: Word, b: Word) -> bool {
        match self {
            Cmp::Eq => a == b,
            Cmp::Ne => a != b,
            Cmp::Lt => (a as i64) < b as i64,
            Cmp::Le => a as i64 <= b as i64,
            Cmp::UnsignedLt => a < b,
            Cmp::UnsignedLe => a <= b,
            Cmp::FloatEq => f64::from_bits(a) == f64::from_bits(b),
            Cmp::FloatLt => f64::from_bits(a) < f64::from_bits(b),
            Cmp::FloatLe => f64::from_bits(a) <= f64::from_bits(b),
        }
    }
}
