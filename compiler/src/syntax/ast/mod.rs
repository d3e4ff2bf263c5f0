//! The syntax tree of C#. Declarations are parsed at once, the code inside them when first needed.

mod declaration;
mod expression;
mod statement;

pub use declaration::*;
pub use expression::*;
pub use statement::*;

use std::sync::Arc;

use mvm_vm::Span;

/// The text of an identifier, without a leading `@`.
pub type Name = Arc<str>;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// One part of a dotted name: `List<int>`.
#[derive(Clone, Debug)]
pub struct Segment {
    pub ident: Ident,
    pub type_args: Vec<Type>,
}

/// A dotted name: `alias::A.B<int>.C`. It has at least one segment.
#[derive(Clone, Debug)]
pub struct Path {
    /// `global` or another alias before `::`.
    pub alias: Option<Ident>,
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Keyword(TypeKeyword),
    /// Also `var`, `dynamic` and `nint`, which are no keywords.
    Named(Path),
    /// Element type and rank. `int[][,]` is an array of rank 1 whose elements are `int[,]`.
    Array(Box<Type>, u8),
    Nullable(Box<Type>),
    Tuple(Vec<(Type, Option<Ident>)>),
    Pointer(Box<Type>),
    /// `ref T`, as the type of a local or a result.
    Ref(Box<Type>),
    /// A type argument left out, as in `typeof(List<>)`.
    Omitted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKeyword {
    Void,
    Bool,
    Char,
    SByte,
    Byte,
    Short,
    UShort,
    Int,
    UInt,
    Long,
    ULong,
    Float,
    Double,
    Decimal,
    String,
    Object,
}

impl Type {
    /// The identifier that is the whole of this type, such as `var`.
    pub fn as_identifier(&self) -> Option<&Ident> {
        match &self.kind {
            TypeKind::Named(Path { alias: None, segments }) => match segments.as_slice() {
                [only] if only.type_args.is_empty() => Some(&only.ident),
                _ => None,
            },
            _ => None,
        }
    }
}
