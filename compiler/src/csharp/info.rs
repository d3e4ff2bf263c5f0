//! Declarations as plain data, for the users of a [`Compiler`](super::Compiler).

use mvm_vm::Span;

use super::{Scope, Ty};
use crate::syntax::ast::{self, Ident, Modifiers, Name, Passing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeClass {
    Void,
    /// `bool`, `char` or a number other than `decimal`.
    Primitive,
    String,
    Enum,
    Struct,
    Class,
    Interface,
    Delegate,
    Array(Ty),
    Nullable(Ty),
}

#[derive(Clone, Debug)]
pub struct TypeInfo {
    pub class: TypeClass,
    pub name: Name,
    /// `Namespace.Outer.Inner`, without type arguments.
    pub full_name: String,
    pub args: Vec<Ty>,
    pub modifiers: Modifiers,
    pub outer: Option<Ty>,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberClass {
    Field,
    /// Also a member of an enum.
    Constant,
    Property,
    Event,
    Method,
    Constructor,
}

#[derive(Clone, Debug)]
pub struct MemberInfo {
    pub class: MemberClass,
    /// A constructor has the name of its type.
    pub name: Name,
    pub owner: Ty,
    /// With those that C# implies.
    pub modifiers: Modifiers,
    pub is_generic: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Parameter>,
    /// For a field, a property or an event, its type.
    pub returns: Ty,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Ident,
    pub ty: Ty,
    pub passing: Passing,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute<'w> {
    /// The last part of the name, without the suffix `Attribute`.
    pub name: &'w str,
    pub syntax: &'w ast::Attribute,
    /// Where its arguments are resolved.
    pub scope: Scope,
}

/// What an attribute stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    Assembly,
    Type,
    StaticField,
    /// Any other member.
    Member,
    Accessor,
    Parameter,
}

#[derive(Clone, Copy, Debug)]
pub struct AttributeUse<'w> {
    pub attribute: Attribute<'w>,
    pub site: Site,
}

/// A static function that no C# file declares.
pub struct Synthetic<'a> {
    pub name: String,
    pub scope: Scope,
    pub params: Vec<Parameter>,
    /// `None` for the type that the expression has.
    pub returns: Option<Ty>,
    pub code: &'a ast::Code,
}
