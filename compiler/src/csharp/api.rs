//! What the rest of the compiler may ask of C#: declarations, constants, and functions to link.

use std::borrow::Cow;
use std::rc::Rc;

use mvm_vm::{FuncId, Program, Span, TypeId};

use super::bind::{Returns, Semantics};
use super::info::{
    Attribute, AttributeUse, MemberClass, MemberInfo, Parameter, Signature, Synthetic, TypeClass, TypeInfo,
};
use super::link::{Linker, Target};
use super::problem::Problem;
use super::symbols::{
    DefId, Implementation, MemberKind, NamespaceId, Param, Role, ScopeKind, Sig, Symbols, names,
};
use super::{Constant, MAIN_PROJECT, Member, ProjectId, Scope, Sources, Ty};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Ident, Modifiers, Passing, TypeDeclKind};

/// Links one program. Errors in the code that it reaches are kept until [`Compiler::finish`].
pub struct Compiler<'w> {
    semantics: Rc<Semantics<'w>>,
    linker: Linker<'w>,
}

impl<'w> Compiler<'w> {
    pub fn new(sources: &'w dyn Sources) -> Self {
        let semantics = Rc::new(Semantics::new(Symbols::new(sources)));
        Compiler { linker: Linker::new(semantics.clone()), semantics }
    }

    fn sym(&self) -> &Symbols<'w> {
        &self.semantics.symbols
    }

    /// A scope in the main project for code outside its C# files. Nothing is private to such code, and of
    /// several imports that offer a name the first wins.
    pub fn scope(&self, usings: &[ast::Using]) -> Scope {
        let everywhere =
            self.importing(self.sym().root_scope(MAIN_PROJECT), ["System", "Microsoft.Modeling"]);
        self.sym().add_imports(everywhere, Cow::Owned(usings.to_vec()), false, true)
    }

    fn importing<'n>(&self, outer: Scope, namespaces: impl IntoIterator<Item = &'n str>) -> Scope {
        let using = |name: &str| {
            let ident = |part: &str| Ident { name: part.into(), span: Span::default() };
            let segments =
                name.split('.').map(|part| ast::Segment { ident: ident(part), type_args: Vec::new() });
            let path = ast::Path { alias: None, segments: segments.collect() };
            let target = ast::Type { kind: ast::TypeKind::Named(path), span: Span::default() };
            ast::Using { is_global: false, is_static: false, alias: None, target }
        };
        let imports = self.sym().add_imports(outer, namespaces.into_iter().map(using).collect(), false, true);
        self.sym().add_scope(imports, ScopeKind::Namespace(NamespaceId::GLOBAL))
    }

    /// A scope with every namespace of the main project, and the everyday ones of the library.
    pub fn eval_scope(&self) -> Scope {
        let sym = self.sym();
        let library =
            ["System", "System.Collections.Generic", "System.Linq", "System.Text", "Microsoft.Modeling"];
        let homes = self
            .top_level_types(MAIN_PROJECT)
            .into_iter()
            .map(|def| sym.namespace(sym.def(def).namespace).full_name.clone());
        let homes: indexmap::IndexSet<String> = homes.collect();
        self.importing(
            self.importing(sym.root_scope(MAIN_PROJECT), library),
            homes.iter().map(String::as_str),
        )
    }

    pub fn resolve_type(&self, scope: Scope, ty: &ast::Type) -> Result<Ty, Diagnostic> {
        let ty = self.sym().resolve_type(scope, ty).map_err(Problem::into_error)?;
        Ok(self.sym().erased(ty))
    }

    /// Whether the first name in `ty` means nothing. It is much quicker than failing to resolve `ty`,
    /// which looks for what may have been meant.
    pub fn is_unknown_type(&self, scope: Scope, ty: &ast::Type) -> bool {
        let ast::TypeKind::Named(ast::Path { alias: None, segments, .. }) = &ty.kind else { return false };
        segments.first().is_some_and(|first| {
            first.type_args.is_empty() && matches!(self.sym().find(scope, &first.ident, &[]), Ok(None))
        })
    }

    pub fn constant(
        &self,
        scope: Scope,
        value: &ast::Expr,
        target: Option<Ty>,
    ) -> Result<(Constant, Ty), Diagnostic> {
        self.semantics.evaluate(scope, value, target).map_err(Problem::into_error)
    }

    /// The type of an expression over `params`. Nothing is linked.
    pub fn type_of(&self, scope: Scope, params: &[Parameter], value: &ast::Expr) -> Result<Ty, Diagnostic> {
        let function = self.script("", scope, params, Returns::Inferred, &ast::Code::Expr(value.clone()))?;
        Ok(self.signature(function)?.returns)
    }

    /// `full_name` is like `Microsoft.Modeling.Set`.
    pub fn type_named(&self, full_name: &str, args: &[Ty]) -> Option<Ty> {
        self.sym().type_named(full_name, args, MAIN_PROJECT)
    }

    pub fn array_of(&self, element: Ty) -> Ty {
        self.sym().array_of(element)
    }

    /// The types that are not generic, each before those inside it.
    pub fn types_in(&self, project: ProjectId) -> Vec<Ty> {
        self.sym().plain_types_from(self.top_level_types(project))
    }

    fn top_level_types(&self, project: ProjectId) -> Vec<DefId> {
        let declared = self.sym().index.declared.borrow();
        declared.iter().copied().filter(|&def| self.sym().def(def).project == project).collect()
    }

    pub fn type_info(&self, ty: Ty) -> TypeInfo {
        let sym = self.sym();
        let header = sym.def_of(ty).map(|def| sym.header(def));
        let class = match header.as_ref().map(|header| header.kind) {
            _ if ty == Ty::VOID => TypeClass::Void,
            _ if ty == Ty::STRING => TypeClass::String,
            _ if ty.primitive().is_some() => TypeClass::Primitive,
            _ if let Some((element, 1)) = sym.array_shape(ty) => TypeClass::Array(element),
            _ if let Some(value) = sym.nullable_value(ty) => TypeClass::Nullable(value),
            Some(TypeDeclKind::Enum) => TypeClass::Enum,
            Some(TypeDeclKind::Struct) => TypeClass::Struct,
            Some(TypeDeclKind::Interface) => TypeClass::Interface,
            Some(TypeDeclKind::Delegate) => TypeClass::Delegate,
            Some(TypeDeclKind::Class) | None => TypeClass::Class,
        };
        TypeInfo {
            class,
            name: sym.simple_name(ty).into(),
            full_name: sym.full_name(ty),
            args: sym.args(ty).to_vec(),
            modifiers: header.as_ref().map(|header| header.modifiers).unwrap_or_default(),
            outer: sym.outer_type(ty),
            span: header.and_then(|header| Some(header.parts.first()?.syntax.name.span)),
        }
    }

    /// As C# writes it.
    pub fn display(&self, ty: Ty) -> String {
        self.sym().display(ty)
    }

    pub fn base_class(&self, ty: Ty) -> Option<Ty> {
        self.sym().base_class(ty)
    }

    /// Inherited ones too. Those that cannot be resolved are left out.
    pub fn interfaces(&self, ty: Ty) -> Vec<Ty> {
        let supertypes = self.sym().supertypes(ty);
        supertypes.iter().copied().filter(|&base| base != ty && self.sym().is_interface(base)).collect()
    }

    /// The base class and interfaces as its declarations write them, whether or not they can be resolved.
    pub fn written_bases(&self, ty: Ty) -> Vec<&'w ast::Type> {
        let header = self.sym().def_of(ty).map(|def| self.sym().header(def));
        header.iter().flat_map(|header| &header.parts).flat_map(|part| &part.syntax.bases).collect()
    }

    /// The `T` of the `IEnumerable<T>` that `ty` is.
    pub fn element_type(&self, ty: Ty) -> Option<Ty> {
        self.sym().enumerated_type(ty)
    }

    /// Whether it is a record class whose instances are values.
    pub fn is_value_record(&self, ty: Ty) -> bool {
        self.sym().is_value_record(ty)
    }

    pub fn converts(&self, from: Ty, to: Ty) -> bool {
        self.sym().converts_implicitly(from, to)
    }

    /// The members that `ty` itself declares, in order, and its constructors.
    pub fn members(&self, ty: Ty) -> Vec<Member> {
        let sym = self.sym();
        let mut members = sym.declared_members(ty);
        members.retain(|member| {
            let def = sym.member(member.id);
            match def.kind {
                _ if def.is_constructor() => true,
                MemberKind::Method(Role::Accessor(_), _)
                | MemberKind::Method(_, Implementation::Synthesized(_)) => false,
                _ => {
                    *def.name != *names::STATIC_CONSTRUCTOR
                        && sym.declared_named(ty, &def.name).contains(member)
                }
            }
        });
        members
    }

    pub fn member_info(&self, member: Member) -> MemberInfo {
        let def = self.sym().member(member.id);
        let class = match def.kind {
            _ if def.modifiers.has(Modifiers::EVENT) => MemberClass::Event,
            _ if def.is_constructor() => MemberClass::Constructor,
            MemberKind::Field { .. } => MemberClass::Field,
            MemberKind::Constant { .. } => MemberClass::Constant,
            MemberKind::Property { .. } => MemberClass::Property,
            MemberKind::Method(..) => MemberClass::Method,
        };
        MemberInfo {
            class,
            name: if def.is_constructor() {
                self.sym().def(def.owner).name.clone()
            } else {
                def.name.clone()
            },
            owner: member.owner,
            modifiers: def.modifiers,
            is_generic: !self.sym().items(def.type_params).is_empty(),
            span: def.span,
        }
    }

    /// Whether a field or a property can be read, and whether it can be written.
    pub fn accessors(&self, member: Member) -> (bool, bool) {
        match self.sym().member(member.id).kind {
            MemberKind::Property { getter, setter, .. } => (getter.is_some(), setter.is_some()),
            MemberKind::Field { .. } => (true, true),
            MemberKind::Constant { .. } => (true, false),
            MemberKind::Method(..) => (false, false),
        }
    }

    /// Whether it is a field, or a property that only wraps one of its name.
    pub fn is_stored(&self, member: Member) -> bool {
        let kind = &self.sym().member(member.id).kind;
        matches!(kind, MemberKind::Field { .. } | MemberKind::Property { backing: Some(_), .. })
    }

    pub fn signature(&self, member: Member) -> Result<Signature, Diagnostic> {
        let sym = self.sym();
        let Sig { params, returns } = &*sym.signature(member).map_err(Problem::into_error)?;
        let params = params.iter().map(|param| Parameter {
            name: param.name.clone(),
            ty: sym.erased(param.ty),
            passing: param.passing,
        });
        Ok(Signature { params: params.collect(), returns: sym.erased(*returns) })
    }

    pub fn delegate_signature(&self, ty: Ty) -> Result<Signature, Diagnostic> {
        let not_a_delegate =
            || Diagnostic::unlocated(format!("`{}` is not a delegate type", self.display(ty)));
        self.signature(self.sym().invoke_method(ty).ok_or_else(not_a_delegate)?)
    }

    pub fn member_constant(&self, member: Member) -> Result<Constant, Diagnostic> {
        self.semantics.constant(member.id).map_err(Problem::into_error)
    }

    pub fn type_attributes(&self, ty: Ty) -> Vec<Attribute<'w>> {
        self.sym()
            .type_attributes(ty)
            .into_iter()
            .flat_map(|(list, scope)| self.sym().attributes(list, scope))
            .collect()
    }

    pub fn member_attributes(&self, member: Member) -> Vec<Attribute<'w>> {
        let def = self.sym().member(member.id);
        self.sym().attributes(def.attributes, def.scope)
    }

    pub fn parameter_attributes(&self, member: Member, index: usize) -> Vec<Attribute<'w>> {
        let def = self.sym().member(member.id);
        def.param_syntax
            .get(index)
            .map(|param| self.sym().attributes(&param.attributes, def.scope))
            .unwrap_or_default()
    }

    pub fn assembly_attributes(&self, project: ProjectId) -> Vec<Attribute<'w>> {
        self.sym().assembly_attributes(project)
    }

    /// Every attribute outside the bodies of a project, in generic types too.
    pub fn attribute_uses(&self, project: ProjectId) -> Vec<AttributeUse<'w>> {
        self.sym().attribute_uses(project, self.top_level_types(project))
    }

    /// The runtime may then make and print values of the type.
    pub fn type_id(&mut self, ty: Ty) -> TypeId {
        self.linker.export(self.sym().erased(ty))
    }

    /// A method, with its receiver first and virtual dispatch included; the getter of a field or a
    /// property; or for a constructor, a function that returns the new object.
    pub fn func_id(&mut self, member: Member) -> FuncId {
        let def = self.sym().member(member.id);
        let takes_in = def.param_syntax.iter().any(|param| param.passing == Passing::In);
        match def.kind {
            MemberKind::Property { getter: Some(getter), .. } => self.func_id(member.sibling(getter)),
            MemberKind::Method(_, Implementation::Source(_)) if def.is_static() && !takes_in => {
                self.linker.entry(Target::Code(member.into()))
            }
            _ => self.linker.entry(Target::Entry(member)),
        }
    }

    pub fn setter_id(&mut self, member: Member) -> Option<FuncId> {
        match self.sym().member(member.id).kind {
            MemberKind::Property { setter, .. } => Some(self.func_id(member.sibling(setter?))),
            MemberKind::Field { .. } => Some(self.linker.entry(Target::FieldSetter(member))),
            _ => None,
        }
    }

    fn script(
        &self,
        name: &str,
        scope: Scope,
        params: &[Parameter],
        returns: Returns,
        code: &ast::Code,
    ) -> Result<Member, Diagnostic> {
        let span = match code {
            ast::Code::Block(block) => block.span,
            ast::Code::Expr(value) => value.span,
        };
        let params = params.iter().map(|param| Param {
            passing: if param.passing == Passing::In { Passing::Value } else { param.passing },
            ..Param::plain(&param.name.name, param.ty, param.name.span)
        });
        let name = Ident { name: name.into(), span };
        self.semantics.script(&name, scope, params.collect(), returns, code).map_err(Problem::into_error)
    }

    /// Gives the function with its result type.
    pub fn function(&mut self, function: Synthetic) -> Result<(FuncId, Ty), Diagnostic> {
        let returns = function.returns.map_or(Returns::Inferred, Returns::Declared);
        let member = self.script(&function.name, function.scope, &function.params, returns, function.code)?;
        Ok((self.linker.entry(Target::Code(member.into())), self.signature(member)?.returns))
    }

    /// A function that gives the expression's value as `Console.WriteLine` prints it. The program is then
    /// linked to be evaluated, not explored.
    pub fn printer(&mut self, scope: Scope, value: &ast::Expr) -> Result<FuncId, Diagnostic> {
        let member = self.script("eval", scope, &[], Returns::Printed, &ast::Code::Expr(value.clone()))?;
        self.linker.is_evaluation = true;
        Ok(self.linker.entry(Target::Code(member.into())))
    }

    /// Links all that has been asked for. There is no program if any diagnostic is an error.
    pub fn finish(self) -> (Option<Program>, Vec<Diagnostic>) {
        self.linker.finish()
    }
}
