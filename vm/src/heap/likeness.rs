//! Numbers that are equal although their bits differ: 1.0m and 1m, the two zeros, all NaNs, and times
//! of different kinds. A state keeps the bits, since code can see them.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::Addr;
use crate::program::{Field, Program, TypeId, TypeKind};
use crate::scalar::{Scalar, Word};

/// The low bits of a `DateTime` that hold its kind.
const KIND: Word = 3;

/// How one word compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// As a signed number, or else as its slot says.
    Signed,
    Unsigned,
    Real,
    Time,
    /// This word of three: the scale, then the high and low parts of the digits.
    Decimal(u8),
}

fn decimal(first: Addr) -> Decimal {
    let digits = i128::from(first.get(1) as i64) << 64 | i128::from(first.get(2));
    Decimal::try_from_i128_with_scale(digits, first.get(0) as u32).unwrap_or_default()
}

impl Likeness {
    /// For each word of a variable of type `ty`.
    pub fn of(program: &Program, ty: TypeId) -> Vec<Likeness> {
        let def = program.ty(ty);
        match (def.kind.scalar(), def.full_name.as_str()) {
            (Some(Scalar::F32 | Scalar::F64), _) => vec![Likeness::Real],
            (Some(Scalar::U64), _) => vec![Likeness::Unsigned],
            (Some(_), _) => vec![Likeness::Signed],
            _ if def.kind.is_reference() => vec![Likeness::Signed],
            (_, "System.Decimal") if def.kind == TypeKind::Native => (0..3).map(Likeness::Decimal).collect(),
            (_, "System.DateTime") if def.kind == TypeKind::Native => vec![Likeness::Time],
            _ => Likeness::of_fields(program, &def.fields),
        }
    }

    pub fn of_fields(program: &Program, fields: &[Field]) -> Vec<Likeness> {
        let mut all = vec![Likeness::Signed; program.extent(fields) as usize];
        for field in fields {
            let own = Likeness::of(program, field.ty);
            all[field.offset as usize..][..own.len()].copy_from_slice(&own);
        }
        all
    }

    /// What all equal numbers have in common at this word of a record.
    #[inline]
    pub fn normal(self, record: Addr, at: usize) -> Word {
        let word = record.get(at);
        match self {
            Likeness::Signed | Likeness::Unsigned => word,
            Likeness::Real => Likeness::normal_real(word),
            Likeness::Time => word & !KIND,
            Likeness::Decimal(part) => {
                let shortest = decimal(record.plus(at - usize::from(part))).normalize();
                let digits = shortest.mantissa();
                [shortest.scale().into(), (digits >> 64) as Word, digits as Word][usize::from(part)]
            }
        }
    }

    #[inline]
    pub fn normal_real(word: Word) -> Word {
        let real = f64::from_bits(word);
        if real.is_nan() {
            f64::NAN.to_bits()
        } else if real == 0.0 {
            0
        } else {
            word
        }
    }

    /// The normal form of a variable of type `ty`, or none if those are not its words.
    pub fn normal_words(program: &Program, ty: TypeId, words: &[Word]) -> Option<Vec<Word>> {
        let all = Some(Likeness::of(program, ty)).filter(|all| all.len() == words.len())?;
        Some(
            all.iter()
                .enumerate()
                .map(|(at, likeness)| likeness.normal(Addr::of(words.as_ptr()), at))
                .collect(),
        )
    }

    /// As `CompareTo` orders them, which puts NaN first.
    #[inline]
    pub fn order(self, left: Addr, right: Addr, at: usize) -> Ordering {
        let (a, b) = (left.get(at), right.get(at));
        match self {
            Likeness::Signed => (a as i64).cmp(&(b as i64)),
            Likeness::Unsigned => a.cmp(&b),
            Likeness::Real => {
                let (a, b) = (f64::from_bits(a), f64::from_bits(b));
                a.partial_cmp(&b).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan()))
            }
            Likeness::Time => (a & !KIND).cmp(&(b & !KIND)),
            Likeness::Decimal(0) => decimal(left.plus(at)).cmp(&decimal(right.plus(at))),
            Likeness::Decimal(_) => Ordering::Equal,
        }
    }
}
