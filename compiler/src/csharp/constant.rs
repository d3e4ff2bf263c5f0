//! Values that are known at compile time.

use std::rc::Rc;

use mvm_vm::{Scalar, Word};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Null,
    Bool(bool),
    /// Also a `char`, or a member of an enum.
    Integer(i128),
    Real(f64),
    /// UTF-16 code units.
    String(Rc<[u16]>),
}

impl Constant {
    pub(super) fn of_word(scalar: Scalar, word: Word) -> Constant {
        match scalar {
            Scalar::Bool => Constant::Bool(word != 0),
            Scalar::F32 | Scalar::F64 => Constant::Real(f64::from_bits(word)),
            _ => Constant::Integer(scalar.integer(word)),
        }
    }

    /// As a register holds it; `None` for a string.
    pub fn word(&self) -> Option<Word> {
        match *self {
            Constant::Null => Some(0),
            Constant::Bool(value) => Some(value.into()),
            Constant::Integer(value) => Some(value as Word),
            Constant::Real(value) => Some(value.to_bits()),
            Constant::String(_) => None,
        }
    }
}
