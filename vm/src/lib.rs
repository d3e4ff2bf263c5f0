//! The virtual machine of mvm: bytecode, its two tiers, the heap and snapshots.
//!
//! It is the inside of the `mvm` crate, and trusts its caller: see [`Vm::new`].

mod background;
pub mod bytecode;
mod code;
mod context;
mod disassemble;
mod exceptions;
mod fault;
mod heap;
mod image;
mod interp;
#[cfg(feature = "jit")]
mod jit;
pub mod library;
pub mod native;
mod natives;
pub mod open;
mod optimize;
mod options;
pub mod packed;
mod profile;
mod program;
mod scalar;
mod services;
mod snapshot;
mod span;
mod value;
mod verify;
mod vm;

pub use bytecode::{Block, BlockId, FIRST_FIELD, Function, Instr, Op, Reg};
pub use context::{Context, Words};
pub use disassemble::Listing;
pub use fault::{Failure, FailureKind, Fault, Stop, TraceFrame};
pub(crate) use heap::{Obj, Str};
pub use natives::{Native, NativeCall, NativeCodec, Natives};
pub use options::{Console, Engine, Limits, Options};
pub use program::{
    Field, FuncId, Hooks, NativeId, NativeImport, Program, Selector, Storage, StringId, TypeDef, TypeId,
    TypeKind,
};
pub use scalar::{BinOp, Cmp, Scalar, Word};
pub use snapshot::Root;
pub use span::Span;
pub use value::{Contents, Value};
pub use verify::VerifyError;
pub use vm::{JitStats, Vm};

/// Runs one level of a recursion over the model's data, on a new stack segment if need be.
#[inline]
pub(crate) fn deeply<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 2 << 20, level)
}
