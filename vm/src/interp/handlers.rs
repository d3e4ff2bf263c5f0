//! What each lowered instruction does, apart from calls. Register `a` takes the result, if any.

use super::calls::{fault, unwind};
use super::{Cursor, Handler};
use crate::context::Context;
use crate::fault::{Fault, Stop};
use crate::heap::{Addr, FIRST_ELEMENT, Flag, LENGTH, Obj, Str};
use crate::packed::Descriptor;
use crate::scalar::{BinOp, Cmp, Scalar, Word};

/// Evaluates `$body` with `$name` as a constant equal to `$value`, so that each case gets a
/// handler of its own. Gives none for a value that is not listed.
macro_rules! specialize {
    ($name:ident: $ty:ty = $value:expr, [$($case:expr),*], $body:expr) => {
        $(if $value == $case {
            const $name: $ty = $case;
            $body
        } else)* { None }
    };
}

/// Unwraps a result, or raises its fault.
macro_rules! attempt {
    ($cursor:ident, $cx:ident, $result:expr) => {
        match $result {
            Ok(value) => value,
            Err(cause) => return fault($cursor, $cx, cause),
        }
    };
}

#[inline(always)]
fn pointer(cursor: Cursor, reg: u32) -> Result<Addr, Fault> {
    match cursor.get(reg) {
        0 => Err(Fault::NullReference),
        word => Ok(Addr(word)),
    }
}

pub(super) fn constant(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, c.inst().wide)
}

pub(super) fn copy(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, c.get(c.inst().b))
}

/// Register `b` with register `c`, or with `wide` if it is `immediate`.
pub(super) fn binary(op: BinOp, ty: Scalar, immediate: bool) -> Option<Handler> {
    use BinOp::{Add, And, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
    use Scalar::{F64, I32, I64, U32, U64};
    specialize!(OP: BinOp = op, [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr],
    specialize!(TY: Scalar = ty, [I32, U32, I64, U64, F64],
        specialize!(IMMEDIATE: bool = immediate, [false, true], Some(|c, cx| {
            let right = if IMMEDIATE { c.inst().wide } else { c.get(c.inst().c) };
            let result = attempt!(c, cx, OP.apply(TY, c.get(c.inst().b), right));
            c.give(cx, result)
        }))))
}

/// The multiplier for `divide_by_constant`, for a divisor of 3 or more. It must be a little too
/// large, also for a power of two.
pub(super) fn reciprocal(divisor: u32) -> Word {
    ((1u128 << 64) / u128::from(divisor)) as Word + 1
}

/// Divides the `int` in register `b` by `c`, whose reciprocal is `wide`.
pub(super) fn divide_by_constant<const REMAINDER: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    let dividend = c.get(c.inst().b) as i64;
    let product = i128::from(dividend) * i128::from(c.inst().wide as i64);
    let quotient = (product >> 64) as i64 - (dividend >> 63);
    c.give(cx, if REMAINDER { dividend - quotient * i64::from(c.inst().c) } else { quotient } as Word)
}

/// An unchecked cast of register `b` to an integer type.
pub(super) fn wrap(to: Scalar) -> Option<Handler> {
    use Scalar::{Char, I8, I16, I32, I64, U8, U16, U32, U64};
    specialize!(TO: Scalar = to, [Char, I8, U8, I16, U16, I32, U32, I64, U64],
        Some(|c, cx| c.give(cx, TO.wrap(c.get(c.inst().b)))))
}

macro_rules! each_cmp {
    ($name:ident = $cmp:expr, $body:expr) => {{
        use Cmp::{Eq, FloatEq, FloatLe, FloatLt, Le, Lt, Ne, UnsignedLe, UnsignedLt};
        specialize!($name: Cmp = $cmp, [Eq, Ne, Lt, Le, UnsignedLt, UnsignedLe, FloatEq, FloatLt, FloatLe], $body)
    }};
}

/// Register `b` with register `c`, or with `wide` if it is `immediate`.
pub(super) fn compare(cmp: Cmp, immediate: bool) -> Option<Handler> {
    each_cmp!(
        CMP = cmp,
        specialize!(IMMEDIATE: bool = immediate, [false, true], Some(|c, cx| {
            let right = if IMMEDIATE { c.inst().wide } else { c.get(c.inst().c) };
            c.give(cx, CMP.holds(c.get(c.inst().b), right).into())
        }))
    )
}

#[inline(always)]
fn go(c: Cursor, cx: &mut Context, back: bool) -> Cursor {
    let target = c.moved(c.inst().d);
    if back { target.tick(cx) } else { target.run(cx) }
}

/// Jumps by `d` bytes.
pub(super) fn jump<const BACK: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    go(c, cx, BACK)
}

/// Where a branch finds its two sides.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    /// Registers `a` and `b`.
    Registers,
    /// Register `a` and `wide`.
    Immediate,
    /// Word `c` of the object in register `a`, and `wide`.
    FieldImmediate,
    /// Register `a`, and word `c` of the object in register `b`.
    RegisterField,
    /// The element of the array in register `a` that register `b` indexes, and `wide`.
    ElementImmediate,
    /// Static `c` and `wide`.
    StaticImmediate,
}

#[inline(always)]
fn sides(c: Cursor, cx: &Context, sides: Sides) -> Result<(Word, Word), Fault> {
    let inst = c.inst();
    Ok(match sides {
        Sides::Registers => (c.get(inst.a), c.get(inst.b)),
        Sides::Immediate => (c.get(inst.a), inst.wide),
        Sides::FieldImmediate => (pointer(c, inst.a)?.get(inst.c as usize), inst.wide),
        Sides::RegisterField => (c.get(inst.a), pointer(c, inst.b)?.get(inst.c as usize)),
        Sides::ElementImmediate => (element(c.get(inst.a), c.get(inst.b), 1)?.get(0), inst.wide),
        Sides::StaticImmediate => (cx.statics.start.get(inst.c as usize), inst.wide),
    })
}

/// Jumps by `d` bytes if the comparison's outcome is `when`.
pub(super) fn branch(cmp: Cmp, operands: Sides, when: bool, back: bool) -> Option<Handler> {
    use Sides::{ElementImmediate, FieldImmediate, Immediate, RegisterField, Registers, StaticImmediate};
    each_cmp!(
        CMP = cmp,
        specialize!(SIDES: Sides = operands, [Registers, Immediate, FieldImmediate, RegisterField, ElementImmediate, StaticImmediate],
        specialize!(WHEN: bool = when, [false, true],
            specialize!(BACK: bool = back, [false, true], Some(|c, cx| {
                let (left, right) = attempt!(c, cx, sides(c, cx, SIDES));
                if CMP.holds(left, right) == WHEN { go(c, cx, BACK) } else { c.next(cx) }
            }))))
    )
}

/// The end of a counting loop: adds to the `int` in register `a` the low half of `wide`, or the
/// register that it names if `by_register`, and jumps back while the sum is below the bound. That
/// is register `b`, word `c` of the object in it, or the high half of `wide`.
pub(super) fn count(bound: Sides, by_register: bool) -> Option<Handler> {
    use Sides::{Immediate, RegisterField, Registers};
    specialize!(BOUND: Sides = bound, [Registers, Immediate, RegisterField],
    specialize!(BY_REGISTER: bool = by_register, [false, true], Some(|c, cx| {
        let inst = c.inst();
        let step = if BY_REGISTER { c.get(inst.wide as u32) } else { inst.wide };
        let sum = Scalar::I32.wrap(c.get(inst.a).wrapping_add(step));
        c.set(inst.a, sum);
        let bound = if BOUND == Immediate { (inst.wide as i64 >> 32) as Word } else { attempt!(c, cx, sides(c, cx, BOUND)).1 };
        if Cmp::Lt.holds(sum, bound) { go(c, cx, true) } else { c.next(cx) }
    })))
}

/// `wide` points at the lowest key, then at `b` distances. Other values of register `a` go on.
pub(super) fn switch(c: Cursor, cx: &mut Context) -> Cursor {
    let table = Addr(c.inst().wide);
    let case = c.get(c.inst().a).wrapping_sub(table.get(0));
    if case < Word::from(c.inst().b) {
        c.moved(table.get(1 + case as usize) as u32).run(cx)
    } else {
        c.next(cx)
    }
}

pub(super) fn load_static(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, cx.statics.start.get(c.inst().b as usize))
}

pub(super) fn store_static<const IMMEDIATE: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    cx.statics.start.set(c.inst().b as usize, if IMMEDIATE { c.inst().wide } else { c.get(c.inst().a) });
    c.next(cx)
}

/// Copies static `a` to static `b`.
pub(super) fn copy_static(c: Cursor, cx: &mut Context) -> Cursor {
    cx.statics.start.set(c.inst().b as usize, cx.statics.start.get(c.inst().a as usize));
    c.next(cx)
}

/// Puts the sum of static `a` and register `c` in static `b`.
pub(super) fn add_static(c: Cursor, cx: &mut Context) -> Cursor {
    let sum = cx.statics.start.get(c.inst().a as usize).wrapping_add(c.get(c.inst().c));
    cx.statics.start.set(c.inst().b as usize, sum);
    c.next(cx)
}

/// Puts register `b`, or `wide` if it is immediate, in the successor in register `a`. The field is
/// described from static `c` on. Jumps by `d` bytes if the number does not fit.
pub(super) fn patch<const IMMEDIATE: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    let field = cx.statics.start.plus(c.inst().c as usize);
    let describe = |word: Descriptor| field.get(word as usize);
    let number = if IMMEDIATE { c.inst().wide } else { c.get(c.inst().b) };
    let stored = number.wrapping_sub(describe(Descriptor::Lowest));
    if stored > describe(Descriptor::Mask) {
        return go(c, cx, false);
    }
    let flips = (stored ^ describe(Descriptor::Stored)).wrapping_shl(describe(Descriptor::Shift) as u32);
    let base = Addr(c.get(c.inst().a) + describe(Descriptor::ByteOffset));
    base.set(1, base.get(1) ^ flips);
    c.next(cx)
}

pub(super) fn static_addr(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, cx.statics.start.plus(c.inst().b as usize).0)
}

pub(super) fn reg_addr(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, c.fp.plus(c.inst().b as usize).0)
}

pub(super) fn load_spill(c: Cursor, cx: &mut Context) -> Cursor {
    c.give(cx, cx.spill.start.get(c.inst().b as usize))
}

pub(super) fn store_spill(c: Cursor, cx: &mut Context) -> Cursor {
    cx.spill.start.set(c.inst().b as usize, c.get(c.inst().a));
    c.next(cx)
}

/// Objects up to this size are zeroed with a fixed number of stores.
pub(super) const SMALL_OBJECT_WORDS: usize = 8;

/// A small object of `b` words and type `c`. If the arena's chunk is full, the next instruction,
/// a service, allocates it; otherwise that is skipped.
pub(super) fn new_object(c: Cursor, cx: &mut Context) -> Cursor {
    let object = cx.arena.next;
    if object.plus(SMALL_OBJECT_WORDS) > cx.arena.end {
        return c.next(cx);
    }
    cx.arena.next = object.plus(c.inst().b as usize);
    (1..SMALL_OBJECT_WORDS).for_each(|at| object.set(at, 0));
    object.set(0, c.inst().c.into());
    c.set(c.inst().a, object.0);
    c.moved(super::INST_BYTES as u32).next(cx)
}

/// Compares registers `b` and `c` by content.
pub(super) fn content_equal(c: Cursor, cx: &mut Context) -> Cursor {
    let equal = cx.content_equal(c.get(c.inst().b), c.get(c.inst().c));
    c.give(cx, equal.into())
}

/// Word `c` of the object or address in register `b`.
pub(super) fn load(c: Cursor, cx: &mut Context) -> Cursor {
    let base = attempt!(c, cx, pointer(c, c.inst().b));
    c.give(cx, base.get(c.inst().c as usize))
}

/// Stores register `a`, or `wide` if it is immediate.
pub(super) fn store<const IMMEDIATE: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    let base = attempt!(c, cx, pointer(c, c.inst().b));
    base.set(c.inst().c as usize, if IMMEDIATE { c.inst().wide } else { c.get(c.inst().a) });
    c.next(cx)
}

pub(super) fn field_addr(c: Cursor, cx: &mut Context) -> Cursor {
    let base = attempt!(c, cx, pointer(c, c.inst().b));
    c.give(cx, base.plus(c.inst().c as usize).0)
}

pub(super) fn check_mutable(c: Cursor, cx: &mut Context) -> Cursor {
    let object = Obj(attempt!(c, cx, pointer(c, c.inst().b)));
    if object.has(Flag::Frozen) { fault(c, cx, Fault::Immutable) } else { c.next(cx) }
}

pub(super) fn type_of(c: Cursor, cx: &mut Context) -> Cursor {
    let object = Obj(attempt!(c, cx, pointer(c, c.inst().b)));
    c.give(cx, object.ty().0.into())
}

/// `wide` points at the type's instance table.
pub(super) fn is_instance(c: Cursor, cx: &mut Context) -> Cursor {
    let object = Obj::from_word(c.get(c.inst().b));
    c.give(cx, object.map_or(0, |object| Addr(c.inst().wide).get(object.ty().index())))
}

#[inline(always)]
fn element(array: Word, index: Word, stride: usize) -> Result<Addr, Fault> {
    let array = Obj::from_word(array).ok_or(Fault::NullReference)?.0;
    if index < array.get(LENGTH) {
        Ok(array.plus(FIRST_ELEMENT + index as usize * stride))
    } else {
        Err(Fault::IndexOutOfRange)
    }
}

/// The word of an element that an instruction names: its array is usually in register `b`, and its index is in
/// `c`. Unless elements are single words, `d` holds their size and the word's offset, 16 bits each.
#[inline(always)]
fn element_word<const SINGLE: bool>(c: Cursor, array: Word) -> Result<Addr, Fault> {
    let inst = c.inst();
    let (stride, offset) = if SINGLE { (1, 0) } else { (inst.d as u16, (inst.d >> 16) as u16) };
    Ok(element(array, c.get(inst.c), stride.into())?.plus(offset.into()))
}

pub(super) fn load_element<const SINGLE: bool>(c: Cursor, cx: &mut Context) -> Cursor {
    let word = attempt!(c, cx, element_word::<SINGLE>(c, c.get(c.inst().b)));
    c.give(cx, word.get(0))
}

pub(super) fn store_element<const SINGLE: bool, const IMMEDIATE: bool>(
    c: Cursor,
    cx: &mut Context,
) -> Cursor {
    let word = attempt!(c, cx, element_word::<SINGLE>(c, c.get(c.inst().b)));
    word.set(0, if IMMEDIATE { c.inst().wide } else { c.get(c.inst().a) });
    c.next(cx)
}

/// The same word, of the array that word `wide` of the object in register `b` holds.
#[inline(always)]
fn held_element_word(c: Cursor) -> Result<Addr, Fault> {
    element_word::<false>(c, pointer(c, c.inst().b)?.get(c.inst().wide as usize))
}

pub(super) fn load_held_element(c: Cursor, cx: &mut Context) -> Cursor {
    let word = attempt!(c, cx, held_element_word(c));
    c.give(cx, word.get(0))
}

pub(super) fn store_held_element(c: Cursor, cx: &mut Context) -> Cursor {
    attempt!(c, cx, held_element_word(c)).set(0, c.get(c.inst().a));
    c.next(cx)
}

/// Adds `wide` to the `int` in word `c` of the object in register `b`.
pub(super) fn add_to_field(c: Cursor, cx: &mut Context) -> Cursor {
    let field = attempt!(c, cx, pointer(c, c.inst().b)).plus(c.inst().c as usize);
    field.set(0, Scalar::I32.wrap(field.get(0).wrapping_add(c.inst().wide)));
    c.give(cx, field.get(0))
}

pub(super) fn element_addr(c: Cursor, cx: &mut Context) -> Cursor {
    let word = attempt!(c, cx, element_word::<false>(c, c.get(c.inst().b)));
    c.give(cx, word.0)
}

pub(super) fn char_at(c: Cursor, cx: &mut Context) -> Cursor {
    let string = Str(Obj(attempt!(c, cx, pointer(c, c.inst().b))));
    let unit = attempt!(c, cx, string.get(c.get(c.inst().c) as usize).copied().ok_or(Fault::IndexOutOfRange));
    c.give(cx, unit.into())
}

pub(super) fn disable(c: Cursor, cx: &mut Context) -> Cursor {
    unwind(c, cx, Stop::Disabled)
}

pub(super) fn resume(c: Cursor, cx: &mut Context) -> Cursor {
    unwind(c, cx, Stop::Thrown)
}

/// Makes register `a` concrete.
pub(super) fn resolve(c: Cursor, cx: &mut Context) -> Cursor {
    if cx.cells.is_open(c.get(c.inst().a)) { resolve_open(c, cx) } else { c.next(cx) }
}

#[inline(never)]
fn resolve_open(c: Cursor, cx: &mut Context) -> Cursor {
    match cx.concrete(c.get(c.inst().a)) {
        Ok(word) => {
            c.set(c.inst().a, word);
            c.moved(super::INST_BYTES as u32)
        }
        Err(stop) => unwind(c, cx, stop),
    }
}
