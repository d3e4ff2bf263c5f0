//! The C# compiler behind the parser.
//!
//! `symbols` knows what is declared, `bind` turns a member's syntax into the typed `tree`, `lower`
//! turns that into bytecode, and `link` decides what is needed. All four work only on demand.

mod api;
mod bind;
mod constant;
mod info;
mod link;
mod lower;
mod problem;
mod symbols;
mod tree;

pub use api::Compiler;
pub use constant::Constant;
pub use info::{
    Attribute, AttributeUse, MemberClass, MemberInfo, Parameter, Signature, Site, Synthetic, TypeClass,
    TypeInfo,
};
pub use symbols::{Member, Scope, Ty, attribute_name};

use crate::source::SourceMap;
use crate::syntax::ast;

pub type ProjectId = u32;

/// The project that was opened. The others are those that it references, directly or not.
pub const MAIN_PROJECT: ProjectId = 0;

/// The parsed files that a [`Compiler`] works on.
pub trait Sources {
    /// The user's files, in a stable order.
    fn units(&self) -> Vec<(ProjectId, &ast::Unit)>;

    /// The projects that this one references directly.
    fn references(&self, project: ProjectId) -> &[ProjectId];

    /// Whether the project's arithmetic is `checked` where its code does not say.
    fn checks_overflow(&self, project: ProjectId) -> bool;

    /// The library's top-level types; a partial one once for each file.
    fn library_types(&self) -> Vec<LibraryName<'_>>;

    /// The library's extension methods.
    fn library_extensions(&self) -> Vec<LibraryName<'_>>;

    fn library_unit(&self, file: usize) -> &ast::Unit;

    /// How deeply the sources may nest.
    fn max_nesting(&self) -> u32;

    fn map(&self) -> &SourceMap;
}

/// Something that the library declares, with the file to parse when it is needed.
pub struct LibraryName<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub arity: usize,
    pub file: usize,
}
