//! Types as Cord names them, and the model's types that `[TypeBinding]` puts in their place.

use ahash::AHashSet;

use super::linker::{Frame, Linker, Vocabulary};
use super::{Result, comma_list, ends_with_name};
use crate::csharp::{Member, MemberClass, Scope, Ty, TypeClass};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Ident, Modifiers, Path, Segment, Type, TypeKind};
use crate::syntax::cord::{self, BehaviorKind};

#[derive(Clone, PartialEq)]
pub(super) struct Binding {
    /// The implementation type's full name.
    pub name: String,
    /// `None` if no source declares it.
    pub implementation: Option<Ty>,
    pub model: Ty,
}

/// A type in an action's signature.
#[derive(Clone)]
pub(super) struct BoundType {
    pub model: Ty,
    /// What the implementation declares, as fully qualified C#.
    pub implementation: String,
}

impl<'w> Linker<'w> {
    /// Where several classes stand for one type, takes one in a `Scope` that `machine` uses.
    pub(super) fn choose_bindings(&mut self, machine: Option<&'w cord::MachineDeclaration>) {
        let catalog = self.catalog.clone();
        let mut classes: Vec<_> = catalog.classes.iter().filter(|it| it.binding.is_some()).collect();
        if let Some(machine) = machine.filter(|_| classes.len() > 1) {
            let scopes = self.scopes_used(machine);
            classes.sort_by_key(|class| !scopes.iter().any(|scope| class.is_within(scope)));
        }
        let mut bindings: Vec<Binding> = Vec::new();
        for class in classes {
            let Some((written, span)) = &class.binding else {
                continue;
            };
            let written = written.trim().replace('+', ".");
            let implementation = self.compiler.type_named(&written, &[]).or_else(|| {
                let found =
                    self.compiler.resolve_type(self.scope_at(*span), &named_type(&written, *span, false));
                found.ok().filter(|&ty| ty != class.ty)
            });
            let name = implementation.map_or(written, |ty| self.compiler.type_info(ty).full_name);
            if !bindings.iter().any(|binding| binding.name == name) {
                bindings.push(Binding { name, implementation, model: class.ty });
            }
        }
        bindings.sort_by(|a, b| a.name.cmp(&b.name));
        if bindings != self.vocabulary.bindings {
            self.vocabulary = Vocabulary { bindings, ..Vocabulary::default() };
        }
    }

    fn scopes_used(&self, machine: &'w cord::MachineDeclaration) -> Vec<String> {
        let (mut scopes, mut seen) = (Vec::new(), AHashSet::new());
        let mut pending = vec![&machine.body];
        while let Some(behavior) = pending.pop() {
            pending.extend(&behavior.operands);
            let mut named = Vec::new();
            match &behavior.kind {
                BehaviorKind::Invoke(invocation) => named.push(invocation.name.name.to_string()),
                BehaviorKind::Construct(construct) => {
                    for option in &construct.options {
                        let is_scope = option.name.name.eq_ignore_ascii_case("Scope");
                        let list = if is_scope { &mut scopes } else { &mut named };
                        list.extend(comma_list(&option.value.to_string()));
                    }
                }
                _ => {}
            }
            let machines = named.iter().filter_map(|name| self.scripts.machines.get(name.as_str()));
            pending.extend(machines.filter(|it| seen.insert(&it.name.name)).map(|it| &it.body));
        }
        scopes
    }

    pub(super) fn model_type(&self, frame: &Frame<'w>, ty: &Type) -> Result<Ty> {
        let scope = self.scope_for(frame, ty.span, |scope| self.bound_type_in(scope, ty).is_ok());
        Ok(self.bound_type_in(scope, ty)?.model)
    }

    /// A type that a script names.
    pub(super) fn bound_type(&self, ty: &Type) -> Result<BoundType> {
        self.bound_type_in(self.scope_at(ty.span), ty)
    }

    /// True only if neither the sources nor a binding know the name.
    pub(super) fn is_unknown_type(&self, ty: &Type) -> bool {
        let (scope, mut rewritten) = (self.scope_at(ty.span), ty.clone());
        self.name_model_types(&mut rewritten);
        [ty, &rewritten].iter().all(|ty| self.compiler.is_unknown_type(scope, ty))
    }

    fn bound_type_in(&self, scope: Scope, ty: &Type) -> Result<BoundType> {
        let error = match self.compiler.resolve_type(scope, ty) {
            Ok(declared) => return Ok(self.bind(declared)),
            Err(error) => error,
        };
        let mut rewritten = ty.clone();
        self.name_model_types(&mut rewritten);
        let model = self.compiler.resolve_type(scope, &rewritten).map_err(|_| error)?;
        Ok(self.bind(model))
    }

    /// Replaces the names of bound types that have no source by those of their model types.
    fn name_model_types(&self, ty: &mut Type) {
        match &mut ty.kind {
            TypeKind::Named(path) => {
                let written = cord::joined(path.segments.iter().map(|segment| &segment.ident));
                let mut unseen = self.vocabulary.bindings.iter().filter(|it| it.implementation.is_none());
                match unseen.find(|binding| ends_with_name(&binding.name, &written)) {
                    Some(binding) => {
                        *ty = named_type(&self.compiler.type_info(binding.model).full_name, ty.span, true);
                    }
                    None => (path.segments.iter_mut())
                        .flat_map(|segment| &mut segment.type_args)
                        .for_each(|argument| self.name_model_types(argument)),
                }
            }
            TypeKind::Array(inner, _) | TypeKind::Nullable(inner) => self.name_model_types(inner),
            _ => {}
        }
    }

    /// The two faces of a type that is named by either.
    pub(super) fn bind(&self, ty: Ty) -> BoundType {
        let mut bindings = self.vocabulary.bindings.iter();
        if let Some(binding) = bindings.find(|it| it.implementation == Some(ty) || it.model == ty) {
            return BoundType { model: binding.model, implementation: binding.name.clone() };
        }
        let info = self.compiler.type_info(ty);
        let (arguments, prefix, suffix) = match info.class {
            TypeClass::Array(element) => {
                let shown = self.compiler.display(ty);
                (vec![element], String::new(), shown[shown.rfind('[').unwrap_or(0)..].to_owned())
            }
            TypeClass::Nullable(inner) => (vec![inner], String::new(), "?".to_owned()),
            TypeClass::Void | TypeClass::Primitive | TypeClass::String => {
                return BoundType { model: ty, implementation: self.compiler.display(ty) };
            }
            _ if info.args.is_empty() => {
                return BoundType { model: ty, implementation: info.full_name };
            }
            _ => (info.args, format!("{}<", info.full_name), ">".to_owned()),
        };
        let bound = arguments.iter().map(|&argument| self.bind(argument));
        let (models, names): (Vec<_>, Vec<_>) = bound.map(|it| (it.model, it.implementation)).unzip();
        let model = match info.class {
            _ if models == arguments => ty,
            TypeClass::Array(_) => self.compiler.array_of(models[0]),
            _ => self.compiler.type_named(&info.full_name, &models).unwrap_or(ty),
        };
        BoundType { model, implementation: prefix + &names.join(", ") + &suffix }
    }

    /// A type, its base classes and its interfaces.
    fn supertypes(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        std::iter::successors(Some(ty), |&ty| self.compiler.base_class(ty))
            .chain(self.compiler.interfaces(ty))
    }

    /// The members of a type, then those of its base classes and of an interface's interfaces.
    pub(super) fn all_members(&self, ty: Ty) -> Vec<Member> {
        let owners = self.supertypes(ty).filter(|&owner| self.is_interface(ty) || !self.is_interface(owner));
        owners.flat_map(|owner| self.compiler.members(owner)).collect()
    }

    fn is_interface(&self, ty: Ty) -> bool {
        self.compiler.type_info(ty).class == TypeClass::Interface
    }

    /// Whether tests use one instance of the type, which is then no argument of its actions.
    pub(super) fn is_adapter(&self, ty: Ty) -> bool {
        /// The Protocol Test Framework marks these, and has no source here.
        const MARKED: [&str; 2] = ["IAdapter", "ManagedAdapterBase"];

        let is_marked =
            |base: &&Type| MARKED.iter().any(|name| ends_with_name(self.sources.text(base.span), name));
        self.is_interface(ty)
            || self.supertypes(ty).any(|ty| {
                self.compiler.type_attributes(ty).iter().any(|attribute| attribute.name == "TestAdapter")
                    || self.compiler.written_bases(ty).iter().any(is_marked)
            })
    }

    /// An instance field or property, and its type.
    pub(super) fn data_member(&self, owner: Ty, name: &Ident) -> Result<(Member, Ty)> {
        let mut others = Vec::new();
        for member in self.all_members(owner) {
            let info = self.compiler.member_info(member);
            let is_data = matches!(info.class, MemberClass::Field | MemberClass::Property);
            if !is_data || info.modifiers.has(Modifiers::STATIC) {
                continue;
            }
            if info.name == name.name {
                return Ok((member, self.compiler.signature(member)?.returns));
            }
            others.push(info.name);
        }
        let message = format!("`{}` has no field `{}`", self.compiler.display(owner), name.name);
        Err(Diagnostic::error(name.span, message).suggesting(&name.name, others))
    }

    /// The type of a field that a pattern gives a value.
    pub(super) fn field_type(&self, owner: Ty, field: &Ident) -> Result<Ty> {
        let (member, ty) = self.data_member(owner, field)?;
        if !self.compiler.is_stored(member) {
            let message = format!("`{}` is a property with code, so no pattern can set it", field.name);
            let help = "name the field behind it, or constrain it with a `Condition` in `{. .}`";
            return Err(Diagnostic::error(field.span, message).with_help(help));
        }
        Ok(ty)
    }

    /// Whether a value of the type consists of its fields, as that of a struct, a record or a `CompoundValue` does.
    pub(super) fn is_record(&self, ty: Ty) -> bool {
        let compound = self.compiler.type_named("Microsoft.Modeling.CompoundValue", &[]);
        self.compiler.type_info(ty).class == TypeClass::Struct
            || self.compiler.is_value_record(ty)
            || compound.is_some_and(|compound| self.compiler.converts(ty, compound))
    }

    pub(super) fn is_scalar(&self, ty: Ty) -> bool {
        matches!(self.compiler.type_info(ty).class, TypeClass::Primitive | TypeClass::Enum)
    }

    pub(super) fn is_reference(&self, ty: Ty) -> bool {
        use TypeClass::*;
        matches!(self.compiler.type_info(ty).class, String | Class | Interface | Delegate | Array(_))
    }

    /// Whether a value of one type is held in the same word as one of the other, and one of the
    /// two converts to the other.
    pub(super) fn are_interchangeable(&self, a: Ty, b: Ty) -> bool {
        const INTEGERS: [Ty; 8] =
            [Ty::SBYTE, Ty::BYTE, Ty::SHORT, Ty::USHORT, Ty::INT, Ty::UINT, Ty::LONG, Ty::ULONG];
        let are_alike = (INTEGERS.contains(&a) && INTEGERS.contains(&b))
            || (self.is_reference(a) && self.is_reference(b));
        a == b || (are_alike && (self.compiler.converts(a, b) || self.compiler.converts(b, a)))
    }

    pub(super) fn mismatch(&self, span: Span, expected: Ty, found: Ty) -> Diagnostic {
        let (expected, found) = (self.compiler.display(expected), self.compiler.display(found));
        Diagnostic::error(span, format!("expected `{expected}`, found `{found}`"))
    }
}

pub(super) fn ident(name: &str, span: Span) -> Ident {
    Ident { name: name.into(), span }
}

pub(super) fn segment(ident: Ident) -> Segment {
    Segment { ident, type_args: Vec::new() }
}

pub(super) fn named_type(dotted: &str, span: Span, is_global: bool) -> Type {
    let segments = dotted.split('.').map(|name| segment(ident(name, span))).collect();
    let alias = is_global.then(|| ident("global", span));
    Type { kind: TypeKind::Named(Path { alias, segments }), span }
}
