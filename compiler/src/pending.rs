//! The signatures of the C# compiler, which its code replaces.
#![allow(unused_variables)]
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use mvm_vm::native::Registry;
use std::rc::Rc;
pub type ProjectId = u32;
type R<T> = Result<T, Diagnostic>;
pub struct Compiler<'w>(std::marker::PhantomData<&'w ()>);

pub trait Sources {
    fn units(&self) -> Vec<(ProjectId /*= u32; 0 is the main project*/, &ast::Unit)>;
    fn references(&self, project: ProjectId) -> &[ProjectId];
    fn library_types(&self) -> Vec<LibraryName<'_>>;
    fn library_extensions(&self) -> Vec<LibraryName<'_>>;
    fn library_unit(&self, file: usize) -> &ast::Unit;
    fn code<'a>(&self, deferred: &'a ast::Deferred) -> &'a ast::Parsed;
    fn registry(&self) -> &Registry;
}
pub struct LibraryName<'a> {
    pub namespace: &'a str,
    pub name: &'a str,
    pub arity: usize,
    pub file: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty(u32);
impl Ty {
    pub const VOID: Ty = Ty(0);
    pub const BOOL: Ty = Ty(1);
    pub const CHAR: Ty = Ty(2);
    pub const SBYTE: Ty = Ty(3);
    pub const BYTE: Ty = Ty(4);
    pub const SHORT: Ty = Ty(5);
    pub const USHORT: Ty = Ty(6);
    pub const INT: Ty = Ty(7);
    pub const UINT: Ty = Ty(8);
    pub const LONG: Ty = Ty(9);
    pub const ULONG: Ty = Ty(10);
    pub const FLOAT: Ty = Ty(11);
    pub const DOUBLE: Ty = Ty(12);
    pub const DECIMAL: Ty = Ty(13);
    pub const STRING: Ty = Ty(14);
    pub const OBJECT: Ty = Ty(15);
}
#[derive(Clone, Copy)]
pub struct Member;
#[derive(Clone, Copy)]
pub struct Scope;
pub enum Constant {
    Null,
    Bool(bool),
    Integer(i128), /*also char, enum*/
    Real(f64),
    Decimal,
    String(Rc<[u16]>),
}
pub enum TypeClass {
    Void,
    Primitive, /*bool char numbers*/
    String,
    Enum,
    Struct,
    Class,
    Interface,
    Delegate,
    Array(Ty),
    Nullable(Ty),
}
pub struct TypeInfo {
    pub class: TypeClass,
    pub name: Name,        /*simple*/
    pub full_name: String, /*Ns.Outer.Inner, no type args*/
    pub args: Vec<Ty>,
    pub modifiers: ast::Modifiers,
    pub outer: Option<Ty>,
    pub span: Option<Span>,
}
pub enum MemberClass {
    Field,
    Constant, /*also enum member*/
    Property,
    Event,
    Method,
    Constructor,
}
pub struct MemberInfo {
    pub class: MemberClass,
    pub name: Name,
    pub owner: Ty,
    pub modifiers: ast::Modifiers, /*STATIC set on constants, PUBLIC on interface members*/
    pub is_generic: bool,
    pub span: Span,
}
pub struct Signature {
    pub params: Vec<Parameter>,
    pub returns: Ty,
}
#[derive(Clone)]
pub struct Parameter {
    pub name: ast::Ident,
    pub ty: Ty,
    pub passing: ast::Passing,
}
pub struct Attribute<'w> {
    pub name: &'w str, /*last segment, without the suffix Attribute*/
    pub syntax: &'w ast::Attribute,
    pub scope: Scope,
}
pub struct Synthetic<'a> {
    pub name: String,
    pub scope: Scope,
    pub params: Vec<Parameter>,
    pub returns: Option<Ty>, /*None: the expression's own type*/
    pub code: &'a ast::Code,
}

impl<'w> Compiler<'w> {
    pub fn new(sources: &'w dyn Sources) -> Self {
        unimplemented!("the C# compiler is not linked in yet")
    }

    pub fn scope(&mut self, usings: &[ast::Using]) -> Scope {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn scope_inside(&mut self, ty: Ty, outer: Scope) -> Scope {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn eval_scope(&mut self) -> Scope {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn resolve_type(&mut self, scope: Scope, ty: &ast::Type) -> R<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn constant(
        &mut self,
        scope: Scope,
        e: &ast::Expr,
        target: Option<Ty>,
    ) -> R<(Constant, Ty)> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn type_of(&mut self, scope: Scope, params: &[Parameter], e: &ast::Expr) -> R<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn type_named(&mut self, full_name: &str, args: &[Ty]) -> Option<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn array_of(&mut self, element: Ty) -> Ty {
        unimplemented!("the C# compiler is not linked in yet")
    }

    pub fn types_in(&mut self, project: ProjectId) -> Vec<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn type_info(&mut self, ty: Ty) -> TypeInfo {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn display(&mut self, ty: Ty) -> String {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn base_class(&mut self, ty: Ty) -> Option<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn interfaces(&mut self, ty: Ty) -> Vec<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn element_type(&mut self, ty: Ty) -> Option<Ty> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn converts(&mut self, from: Ty, to: Ty) -> bool {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn members(&mut self, ty: Ty) -> Vec<Member> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn member_info(&mut self, m: Member) -> MemberInfo {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn signature(&mut self, m: Member) -> R<Signature> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn delegate_signature(&mut self, ty: Ty) -> R<Signature> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn member_constant(&mut self, m: Member) -> R<Constant> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn type_attributes(&mut self, ty: Ty) -> Vec<Attribute<'w>> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn member_attributes(&mut self, m: Member) -> Vec<Attribute<'w>> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn parameter_attributes(&mut self, m: Member, index: usize) -> Vec<Attribute<'w>> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn assembly_attributes(&mut self, project: ProjectId) -> Vec<Attribute<'w>> {
        unimplemented!("the C# compiler is not linked in yet")
    }

    pub fn type_id(&mut self, ty: Ty) -> mvm_vm::TypeId {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn func_id(&mut self, m: Member) -> mvm_vm::FuncId {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn setter_id(&mut self, m: Member) -> Option<mvm_vm::FuncId> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn function(&mut self, f: Synthetic) -> R<(mvm_vm::FuncId, Ty)> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn printer(&mut self, scope: Scope, e: &ast::Expr) -> R<mvm_vm::FuncId> {
        unimplemented!("the C# compiler is not linked in yet")
    }
    pub fn accessors(&mut self, m: Member) -> (bool, bool) {
        unimplemented!()
    }
    pub fn finish(
        self,
    ) -> (
        Option<mvm_vm::Program>, /*None if any error*/
        Vec<Diagnostic>,
    ) {
        unimplemented!("the C# compiler is not linked in yet")
    }
}
