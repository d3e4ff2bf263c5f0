//! The virtual machine of mvm: bytecode, its two tiers, the heap and snapshots.

pub mod bytecode;
mod context;
mod fault;
pub mod library;
pub mod native;
mod natives;
pub mod open;
mod program;
mod scalar;
mod span;
mod value;

pub use bytecode::{Block, BlockId, FIRST_FIELD, Function, Instr, Op, Reg};
pub use context::Context;
pub use fault::{Failure, FailureKind, Fault, Stop, TraceFrame};
pub use natives::{Native, NativeCall, NativeCodec, Natives};
pub use program::{
    Field, FuncId, Hooks, NativeId, NativeImport, Program, Selector, Storage, StringId, TypeDef,
    TypeId, TypeKind,
};
pub use scalar::{BinOp, Cmp, Scalar, Word};
pub use span::Span;
pub use value::Value;
