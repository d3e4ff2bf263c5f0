//! The instruction set. One table yields the enum, the operand walks and the disassembler.
//!
//! A function is a graph of blocks over any number of word-sized registers. Its parameters arrive
//! in the first registers; all others hold nothing until they are written. A struct takes one
//! register per word. An address is a word too, and points at a register, static, field or element.

mod queries;

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use crate::program::{FuncId, NativeId, Selector, StringId, TypeId};
use crate::scalar::{BinOp, Cmp, Scalar, Word};
use crate::span::Span;

/// Declares numbers that index a table.
macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident $prefix:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!($prefix, "{}"), self.0)
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    /// A register of the running function.
    Reg "r";
    /// A block of a function. Block 0 is its entry.
    BlockId "b";
}

/// The word at which an object's fields start. Offsets in instructions count from the header, word 0.
pub const FIRST_FIELD: u32 = 1;

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// As stack traces show it: `Namespace.Type.Method`.
    pub name: String,
    /// Words taken, the receiver first.
    pub params: u32,
    /// Words returned.
    pub results: u32,
    pub registers: u32,
    pub blocks: Vec<Block>,
    /// The same arguments always give the same number.
    pub repeatable: bool,
    /// The result depends only on arguments that can be interned, so it may be remembered for good.
    /// Bit `n` is set if parameter word `n` is a reference, and bit `params + n` if result word `n` is.
    pub memoize: Option<u64>,
    /// Of the set or map that it is called on, only the member whose key it is given next matters.
    pub by_key: Option<KeyUse>,
    /// It is rarely called, so a copy of it would only make its callers longer.
    pub never_inline: bool,
}

/// What a method does with one member of a set or map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyUse {
    Reads,
    /// It returns a collection that differs in no other member.
    Changes,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// The last one, and no other, is a terminator.
    pub instrs: Vec<Instr>,
    /// Where an exception in this block goes. That block starts with `Catch`.
    pub handler: Option<BlockId>,
}

#[derive(Clone, Debug)]
pub struct Instr {
    pub op: Op,
    pub site: Site,
}

/// Where an instruction came from.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub span: Span,
    pub(crate) inlined: Option<Arc<Inlined>>,
}

/// A call that the optimiser replaced by its callee's body.
#[derive(Debug)]
pub(crate) struct Inlined {
    pub callee: FuncId,
    pub call: Site,
}

impl Instr {
    /// Another instruction from the same place.
    pub(crate) fn with(&self, op: Op) -> Instr {
        Instr { op, site: self.site.clone() }
    }

    pub fn new(op: Op, span: Span) -> Instr {
        Instr { op, site: Site { span, inlined: None } }
    }
}

impl Site {
    /// The depth that a call from here takes: its own frame, and those inlined around it.
    pub(crate) fn call_depth(&self) -> u32 {
        1 + self.inlined_calls().count() as u32
    }

    /// The inlined calls around this site, innermost first.
    pub(crate) fn inlined_calls(&self) -> impl Iterator<Item = &Inlined> {
        std::iter::successors(self.inlined.as_deref(), |inlined| inlined.call.inlined.as_deref())
    }
}

/// What sort of word a register holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Zero, which is both a number and null.
    Zero,
    Number,
    /// It points at an object's header, or is null.
    Reference,
    /// It points at any other word.
    Address,
    Unknown,
}

/// What an instruction does with a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Def,
    /// The outcome depends on the value.
    Read,
    /// The value is only copied, so it may be open.
    Pass,
}

/// An operand that is one item or a list of them.
trait Items<T> {
    fn items(&self) -> &[T];
    fn items_mut(&mut self) -> &mut [T];
}

impl<T> Items<T> for T {
    fn items(&self) -> &[T] {
        std::slice::from_ref(self)
    }
    fn items_mut(&mut self) -> &mut [T] {
        std::slice::from_mut(self)
    }
}

impl<T> Items<T> for Vec<T> {
    fn items(&self) -> &[T] {
        self
    }
    fn items_mut(&mut self) -> &mut [T] {
        self
    }
}

macro_rules! visit {
    (regs $items:ident $f:ident $x:ident) => {
        let _ = $x;
    };
    (regs $items:ident $f:ident $x:ident Target) => {
        let _ = $x;
    };
    (regs $items:ident $f:ident $x:ident $role:ident) => {
        for reg in Items::<Reg>::$items($x) {
            $f(reg, Role::$role);
        }
    };
    (outputs $x:ident Def) => {
        return Items::<Reg>::items($x);
    };
    (outputs $x:ident $($role:ident)?) => {
        let _ = $x;
    };
    (targets $items:ident $f:ident $x:ident Target) => {
        for target in Items::<BlockId>::$items($x) {
            $f(target);
        }
    };
    (targets $items:ident $f:ident $x:ident $($role:ident)?) => {
        let _ = $x;
    };
}

macro_rules! ops {
    ($($(#[doc = $doc:literal])* $name:ident $({ $($field:ident: $ty:ty $(as $role:ident)?),* })?;)*) => {
        #[derive(Clone, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[doc = $doc])* $name $({ $($field: $ty),* })?,)*
        }

        impl Op {
            /// Each instruction's name, operands and meaning.
            pub const REFERENCE: &[(&str, &[&str], &str)] = &[
                $((stringify!($name), &[$($(stringify!($field)),*)?], concat!($($doc),*)),)*
            ];

            /// The registers that it writes. They are all in one operand.
            #[inline]
            #[allow(unreachable_code, unused_variables)]
            pub(crate) fn outputs(&self) -> &[Reg] {
                match self {
                    $(Op::$name $({ $($field),* })? => { $($(visit!(outputs $field $($role)?);)*)? })*
                }
                &[]
            }

            #[inline]
            pub fn each_reg(&self, mut f: impl FnMut(&Reg, Role)) {
                match self {
                    $(Op::$name $({ $($field),* })? => { $($(visit!(regs items f $field $($role)?);)*)? })*
                }
            }

            #[inline]
            pub fn each_reg_mut(&mut self, mut f: impl FnMut(&mut Reg, Role)) {
                match self {
                    $(Op::$name $({ $($field),* })? => { $($(visit!(regs items_mut f $field $($role)?);)*)? })*
                }
            }

            pub fn each_target(&self, mut f: impl FnMut(&BlockId)) {
                match self {
                    $(Op::$name $({ $($field),* })? => { $($(visit!(targets items f $field $($role)?);)*)? })*
                }
            }

            pub fn each_target_mut(&mut self, mut f: impl FnMut(&mut BlockId)) {
                match self {
                    $(Op::$name $({ $($field),* })? => { $($(visit!(targets items_mut f $field $($role)?);)*)? })*
                }
            }
        }

        impl Debug for Op {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                match self {
                    $(Op::$name $({ $($field),* })? => {
                        f.write_str(stringify!($name))?;
                        $($(write!(f, concat!(" ", stringify!($field), "={:?}"), $field)?;)*)?
                    })*
                }
                Ok(())
            }
        }
    };
}

ops! {
    /// Loads a number; zero is also `null` and `false`.
    Const { dst: Reg as Def, value: Word };
    /// Loads a string of the program.
    Literal { dst: Reg as Def, string: StringId };
    /// Loads a reference to an interned value, or a fixed address. Only the VM emits it.
    Pointer { dst: Reg as Def, kind: Kind, value: Word };
    /// Copies a word.
    Move { dst: Reg as Def, src: Reg as Pass };
    /// Arithmetic in `ty`, which is `I32` or wider.
    Binary { op: BinOp, ty: Scalar, dst: Reg as Def, a: Reg as Read, b: Reg as Read };
    /// A numeric cast.
    Convert { from: Scalar, to: Scalar, checked: bool, dst: Reg as Def, src: Reg as Read };
    /// Gives 1 if the comparison holds, else 0.
    Compare { cmp: Cmp, dst: Reg as Def, a: Reg as Read, b: Reg as Read };
    /// Whether two references are equal: strings, boxes, compound values and immutable
    /// collections by content, all else by identity. Either may be null.
    ContentEqual { dst: Reg as Def, a: Reg as Read, b: Reg as Read };
    /// Orders two references by content: -1, 0 or 1. Distinct objects may tie.
    ContentOrder { dst: Reg as Def, a: Reg as Read, b: Reg as Read };

    /// Reads a word of the statics.
    LoadStatic { dst: Reg as Def, slot: u32 };
    /// Writes a word of the statics.
    StoreStatic { slot: u32, src: Reg as Pass };
    /// The address of the `words` statics that start at `slot`.
    StaticAddr { dst: Reg as Def, slot: u32, words: u32 };
    /// A reference to the object that those statics hold in a packed machine. Only the VM emits it.
    Pinned { dst: Reg as Def, slot: u32, words: u32 };
    /// The address of the `words` consecutive registers that start at `first`.
    RegAddr { dst: Reg as Def, first: Reg, words: u32 };

    /// Allocates a zeroed object. With a value type, it is a box whose fields are the value's words.
    New { dst: Reg as Def, ty: TypeId };
    /// Reads the word at `offset` from an object or an address. Null faults.
    Load { dst: Reg as Def, base: Reg as Read, offset: u32 };
    /// Writes such a word. `owner` is the class that declares the field, or none for an address.
    Store { base: Reg as Read, offset: u32, src: Reg as Pass, owner: Option<TypeId> };
    /// The address of `words` such words.
    FieldAddr { dst: Reg as Def, base: Reg as Read, offset: u32, words: u32, owner: Option<TypeId> };
    /// Faults on null.
    CheckNull { object: Reg as Read };
    /// Faults on a compound value from an earlier step. It must precede each write to one.
    CheckMutable { object: Reg as Read };
    /// The number of an object's type.
    TypeOf { dst: Reg as Def, object: Reg as Read };
    /// Whether `object` is not null and has type `ty` or a subtype.
    IsInstance { dst: Reg as Def, object: Reg as Read, ty: TypeId };

    /// Allocates a zeroed array, sequence, set or map.
    NewArray { dst: Reg as Def, ty: TypeId, length: Reg as Read };
    /// The length of one of those, or of a string.
    Length { dst: Reg as Def, array: Reg as Read };
    /// Reads word `offset` of an element. `ty` is the static type of `array`.
    LoadElem { dst: Reg as Def, array: Reg as Read, index: Reg as Read, offset: u32, ty: TypeId };
    /// Writes word `offset` of an element.
    StoreElem { array: Reg as Read, index: Reg as Read, offset: u32, src: Reg as Pass, ty: TypeId };
    /// The address of an element.
    ElemAddr { dst: Reg as Def, array: Reg as Read, index: Reg as Read, ty: TypeId };
    /// Faults unless a covariant array can hold `value`. It must precede each store of a reference
    /// whose static type is not sealed.
    CheckElement { array: Reg as Read, value: Reg as Read, ty: TypeId };
    /// A UTF-16 unit of a string.
    CharAt { dst: Reg as Def, string: Reg as Read, index: Reg as Read };

    /// Calls a function. No argument is checked for null.
    Call { func: FuncId, args: Vec<Reg> as Pass, results: Vec<Reg> as Def };
    /// Calls the method that the first argument's type has for `selector`.
    CallVirtual { selector: Selector, args: Vec<Reg> as Pass, results: Vec<Reg> as Def };
    /// Calls a Rust function.
    CallNative { native: NativeId, args: Vec<Reg> as Pass, results: Vec<Reg> as Def };
    /// Frees what was allocated since `mark` if nothing refers to it, and gives the next mark.
    Reclaim { dst: Reg as Def, mark: Reg as Pass, live: Vec<Reg> as Pass };
    /// Starts a handler, and takes the exception.
    Catch { dst: Reg as Def };

    /// Goes on at `target`.
    Jump { target: BlockId as Target };
    /// Goes on at `then` if the comparison holds.
    Branch { cmp: Cmp, a: Reg as Read, b: Reg as Read, then: BlockId as Target, otherwise: BlockId as Target };
    /// Goes on at the target whose key equals `src`. The keys are distinct.
    Switch { src: Reg as Read, keys: Vec<Word>, targets: Vec<BlockId> as Target, otherwise: BlockId as Target };
    /// Calls a function, and goes on at `disabled` if a condition in it is false.
    Attempt { func: FuncId, args: Vec<Reg> as Pass, results: Vec<Reg> as Def, then: BlockId as Target, disabled: BlockId as Target };
    /// Puts `number` in a field of the packed state at `successor`, or goes on at `otherwise` if it does
    /// not fit. The statics from `slot` on describe the field. Only the VM emits it.
    Patch { successor: Reg as Read, number: Reg as Read, slot: u32, then: BlockId as Target, otherwise: BlockId as Target };
    /// Ends the call.
    Return { values: Vec<Reg> as Pass };
    /// Throws an object. Throwing the one just caught keeps its stack trace.
    Throw { exception: Reg as Read };
    /// Passes on the exception that brought control to this handler, which needs no `Catch` for that.
    Resume;
    /// Discards the step: a condition is false. No handler sees it.
    Disable;
    /// Stops at code that mvm does not support.
    Trap { message: StringId };
}

impl Op {
    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Op::Jump { .. }
                | Op::Branch { .. }
                | Op::Switch { .. }
                | Op::Attempt { .. }
                | Op::Patch { .. }
                | Op::Return { .. }
                | Op::Throw { .. }
                | Op::Resume
                | Op::Disable
                | Op::Trap { .. }
        )
    }
}
