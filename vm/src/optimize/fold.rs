//! The simpler form of one instruction, given what is known of its operands.

use super::Known;
use super::propagate::{Fact, Facts};
use crate::bytecode::{Kind, Op, Reg};
use crate::code::Code;
use crate::heap::{FIRST_ELEMENT, Form, LENGTH, Obj};
use crate::program::TypeId;
use crate::scalar::{BinOp, Cmp, Scalar, Word};

pub(super) enum Folded {
    Into(Op),
    Away,
}

pub(super) struct Folder<'a> {
    pub code: &'a Code,
    pub facts: &'a Facts,
}

impl Folder<'_> {
    pub fn fold(&self, op: &Op) -> Option<Folded> {
        let image = &self.code.image;
        let needless = match *op {
            Op::CheckNull { object } => self.is_not_null(object),
            Op::CheckMutable { object } => matches!(self.facts.get(object), Fact::Object(_)),
            Op::CheckElement { value, ty, .. } => {
                self.facts.constant(value) == Some(0) || !image.has_subtypes(ty)
            }
            _ => false,
        };
        if needless {
            return Some(Folded::Away);
        }
        self.value(op)
            .or_else(|| self.access(op))
            .or_else(|| {
                Some(Op::Move { dst: *op.outputs().first()?, src: self.facts.loaded(self.code, op)? })
            })
            .or_else(|| self.control(op))
            .map(Folded::Into)
    }

    fn is_not_null(&self, reg: Reg) -> bool {
        !matches!(self.facts.get(reg), Fact::Unknown | Fact::Const(0) | Fact::Copy(_) | Fact::Test { .. })
    }

    /// A constant reference is to an interned value, which never changes.
    fn interned(&self, reg: Reg) -> Option<Obj> {
        if let Fact::Pointer(Kind::Reference, value) = self.facts.get(reg) {
            Obj::from_word(value)
        } else {
            None
        }
    }

    /// A word of the pinned object in `reg` that nothing writes.
    fn pinned_word(&self, reg: Reg, offset: usize) -> Option<Word> {
        let Fact::Static { slot, is_object: true, .. } = self.facts.get(reg) else {
            return None;
        };
        self.code.constants()?.word(slot + offset as u32)
    }

    fn exact_type(&self, reg: Reg) -> Option<TypeId> {
        match self.facts.get(reg) {
            Fact::Object(ty) => Some(ty),
            Fact::Pointer(..) => self.interned(reg).map(Obj::ty),
            _ => self.pinned_word(reg, 0).map(|header| TypeId(header as u32)),
        }
    }

    fn value(&self, op: &Op) -> Option<Op> {
        let constant = |reg| self.facts.constant(reg);
        let interned = |dst, value: Obj| Op::fixed(dst, Kind::Reference, value.word());
        let (dst, value) = match *op {
            Op::Literal { dst, string } => return Some(interned(dst, self.code.image.literal(string)?)),
            Op::NewArray { dst, ty, length } if constant(length) == Some(0) => {
                return Some(interned(dst, self.code.image.empty(ty)?));
            }
            Op::Move { dst, src } => return self.copy(dst, src),
            Op::Binary { op, ty, dst, a, b } => {
                return match (self.facts.fixed(a), constant(b)?) {
                    (Some((kind, a)), b) => {
                        Some(Op::fixed(dst, kind.after(op, ty), op.apply(ty, a, b).ok()?))
                    }
                    (None, b) if !ty.is_float() => self.identity(op, ty, dst, a, b),
                    _ => None,
                };
            }
            Op::Convert { from, to, dst, src, .. } if from.fits_in(to) => return Some(Op::Move { dst, src }),
            Op::Convert { from, to, checked, dst, src } => {
                (dst, from.convert(to, checked, constant(src)?).ok()?)
            }
            Op::Compare { cmp, dst, a, b } => match self.outcome(cmp, a, b) {
                Some(holds) => (dst, holds.into()),
                None => {
                    return self
                        .inner_test(cmp, a, b)
                        .and_then(|(test, negated)| comparison(dst, test, negated));
                }
            },
            // Two constants are equal only if they are the same interned value, unless one is unusual.
            Op::ContentEqual { dst, a, b }
                if [a, b].map(constant).contains(&Some(0))
                    || [a, b].iter().all(|&reg| self.interned(reg).is_some_and(Obj::is_usual_value)) =>
            {
                return Some(Op::Compare { cmp: Cmp::Eq, dst, a, b });
            }
            Op::CallNative { native, ref results, .. } if self.code.native(native)?.tests_for_open_values => {
                (*results.first()?, 0)
            }
            Op::TypeOf { dst, object } => (dst, self.exact_type(object)?.0.into()),
            Op::IsInstance { dst, object, .. } if constant(object) == Some(0) => (dst, 0),
            Op::IsInstance { dst, object, ty } => {
                (dst, self.code.image.program.is_subtype(self.exact_type(object)?, ty).into())
            }
            Op::Length { dst, array } => (dst, self.length(array)?),
            _ => return None,
        };
        Some(Op::Const { dst, value })
    }

    fn copy(&self, dst: Reg, src: Reg) -> Option<Op> {
        match self.facts.get(src) {
            Fact::Static { slot, words, is_object: true } => Some(Op::Pinned { dst, slot, words }),
            Fact::Static { slot, words, is_object: false } => Some(Op::StaticAddr { dst, slot, words }),
            _ => self.facts.fixed(src).map(|(kind, value)| Op::fixed(dst, kind, value)),
        }
    }

    fn identity(&self, op: BinOp, ty: Scalar, dst: Reg, a: Reg, b: Word) -> Option<Op> {
        use BinOp::{Add, Div, Mul, Or, Shl, Shr, Sub, Xor};
        match (op, b) {
            (Add | Sub | Or | Xor | Shl | Shr, 0) | (Mul | Div, 1) => Some(Op::Move { dst, src: a }),
            (Xor, 1) if ty == Scalar::I32 => comparison(dst, self.facts.get(a), true),
            _ => None,
        }
    }

    fn outcome(&self, cmp: Cmp, a: Reg, b: Reg) -> Option<bool> {
        let equality = matches!(cmp, Cmp::Eq | Cmp::Ne);
        match (self.facts.get(a), self.facts.get(b)) {
            (Fact::Const(a) | Fact::Pointer(_, a), Fact::Const(b) | Fact::Pointer(_, b)) => {
                Some(cmp.holds(a, b))
            }
            (_, Fact::Const(0)) if equality && self.is_not_null(a) => Some(cmp == Cmp::Ne),
            (Fact::Static { slot: a, .. }, Fact::Static { slot: b, .. }) if equality => {
                Some(cmp.holds(a.into(), b.into()))
            }
            _ => None,
        }
    }

    /// If the comparison only asks whether an earlier one held: that one, and whether it is negated.
    fn inner_test(&self, cmp: Cmp, a: Reg, b: Reg) -> Option<(Fact, bool)> {
        match (cmp, self.facts.get(a), self.facts.constant(b)?) {
            (Cmp::Eq | Cmp::Ne, test @ Fact::Test { .. }, truth @ (0 | 1)) => {
                Some((test, (cmp == Cmp::Eq) == (truth == 0)))
            }
            _ => None,
        }
    }

    fn length(&self, array: Reg) -> Option<Word> {
        let interned =
            self.interned(array).filter(|value| self.code.image.layout(value.ty()).form != Form::Record);
        interned.map(|value| value.length() as Word).or_else(|| self.pinned_word(array, LENGTH))
    }

    /// Where an element at a constant index lies, in words from the start of its array.
    fn element_offset(&self, array: Reg, index: Reg, ty: TypeId) -> Option<u32> {
        let index = self.facts.constant(index).filter(|&index| self.length(array) > Some(index))?;
        u32::try_from(FIRST_ELEMENT as Word + index * Word::from(self.code.image.stride(ty))).ok()
    }

    /// Goes straight to the place that an address or a known object stands for.
    fn access(&self, op: &Op) -> Option<Op> {
        Some(match *op {
            Op::LoadStatic { dst, slot } => match self.code.constants()?.get(slot)? {
                Known::Word(kind, value) => Op::fixed(dst, kind, value),
                Known::Pinned { slot, words } => Op::Pinned { dst, slot, words },
            },
            Op::Load { dst, base, offset } => match self.facts.get(base) {
                Fact::Pointer(..) => self.interned_word(dst, self.interned(base)?, offset as usize)?,
                Fact::Static { slot, words, .. } if offset < words => {
                    Op::LoadStatic { dst, slot: slot + offset }
                }
                Fact::Register(first) => Op::Move { dst, src: Reg(first.0 + offset) },
                Fact::Field { base, offset: outer, .. } => Op::Load { dst, base, offset: outer + offset },
                Fact::Element { array, index, ty } => Op::LoadElem { dst, array, index, offset, ty },
                _ => return None,
            },
            Op::Store { base, offset, src, .. } => match self.facts.get(base) {
                Fact::Static { slot, words, .. } if offset < words => {
                    Op::StoreStatic { slot: slot + offset, src }
                }
                Fact::Register(first) => Op::Move { dst: Reg(first.0 + offset), src },
                Fact::Field { base, offset: outer, owner } => {
                    Op::Store { base, offset: outer + offset, src, owner }
                }
                Fact::Element { array, index, ty } => Op::StoreElem { array, index, offset, src, ty },
                _ => return None,
            },
            Op::FieldAddr { dst, base, offset, words, .. } => match self.facts.get(base) {
                Fact::Static { slot, .. } => Op::StaticAddr { dst, slot: slot + offset, words },
                Fact::Register(first) => Op::RegAddr { dst, first: Reg(first.0 + offset), words },
                Fact::Field { base, offset: outer, owner } => {
                    Op::FieldAddr { dst, base, offset: outer + offset, words, owner }
                }
                _ => return None,
            },
            Op::LoadElem { dst, array, index, offset, ty } => {
                Op::Load { dst, base: array, offset: self.element_offset(array, index, ty)? + offset }
            }
            Op::StoreElem { array, index, offset, src, ty } => Op::Store {
                base: array,
                offset: self.element_offset(array, index, ty)? + offset,
                src,
                owner: Some(ty),
            },
            Op::ElemAddr { dst, array, index, ty } => {
                let (offset, words) = (self.element_offset(array, index, ty)?, self.code.image.stride(ty));
                Op::FieldAddr { dst, base: array, offset, words, owner: Some(ty) }
            }
            _ => return None,
        })
    }

    /// Code behind a type test that is not yet folded may ask for a word that the value lacks.
    fn interned_word(&self, dst: Reg, value: Obj, offset: usize) -> Option<Op> {
        let layout = self.code.image.layout(value.ty());
        (layout.size(value) > offset)
            .then(|| Op::fixed(dst, Kind::of_word(layout, offset), value.0.get(offset)))
    }

    fn control(&self, op: &Op) -> Option<Op> {
        Some(match *op {
            Op::Branch { cmp, a, b, then, otherwise } => {
                match (self.outcome(cmp, a, b), self.inner_test(cmp, a, b)) {
                    (Some(holds), _) => Op::Jump { target: if holds { then } else { otherwise } },
                    (_, Some((Fact::Test { cmp, a, b }, false))) => Op::Branch { cmp, a, b, then, otherwise },
                    (_, Some((Fact::Test { cmp, a, b }, true))) => {
                        Op::Branch { cmp, a, b, then: otherwise, otherwise: then }
                    }
                    _ => return None,
                }
            }
            Op::Switch { src, ref keys, ref targets, otherwise } => {
                let value = self.facts.constant(src)?;
                Op::Jump {
                    target: keys.iter().position(|&key| key == value).map_or(otherwise, |case| targets[case]),
                }
            }
            Op::CallVirtual { selector, ref args, ref results } => {
                let func = self.code.image.method(self.exact_type(args[0])?, selector)?;
                Op::Call { func, args: args.clone(), results: results.clone() }
            }
            Op::Call { func, ref args, ref results } => {
                let func = *self.code.constants()?.replacements.get(&func)?;
                Op::Call { func, args: args.clone(), results: results.clone() }
            }
            _ => return None,
        })
    }
}

fn comparison(dst: Reg, test: Fact, negated: bool) -> Option<Op> {
    let Fact::Test { cmp, a, b } = test else {
        return None;
    };
    Some(match (negated, cmp.opposite()) {
        (false, _) => Op::Compare { cmp, dst, a, b },
        (true, Some(cmp @ (Cmp::Eq | Cmp::Ne))) => Op::Compare { cmp, dst, a, b },
        (true, opposite) => Op::Compare { cmp: opposite?, dst, a: b, b: a },
    })
}
