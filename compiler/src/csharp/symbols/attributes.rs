//! Reads attributes by their written names, so that unknown ones cost nothing.

use std::borrow::Cow;

use super::{DefId, Scope, ScopeKind, Symbols, Ty};
use crate::csharp::{AttributeUse, ProjectId, Site, info};
use crate::syntax::ast::{
    Attribute, Expr, ExprKind, Literal, MemberKind, Modifiers, Param, Path, TypeKind, Using,
};

/// The last part of the name, without the suffix `Attribute`.
pub fn attribute_name(attribute: &Attribute) -> &str {
    short_name(&attribute.name)
}

fn short_name(path: &Path) -> &str {
    let written = path.segments.last().map_or("", |last| &last.ident.name);
    written.strip_suffix("Attribute").unwrap_or(written)
}

pub(in crate::csharp) fn find_attribute<'a>(
    attributes: &'a [Attribute],
    name: &str,
) -> Option<&'a Attribute> {
    attributes.iter().find(|attribute| attribute_name(attribute) == name)
}

/// The first argument of the attribute `name`, if it is a string literal.
pub(in crate::csharp) fn text_argument(attributes: &[Attribute], name: &str) -> Option<String> {
    text_arguments(attributes, name).next()
}

/// The same for an attribute that may be repeated.
pub(in crate::csharp) fn text_arguments(
    attributes: &[Attribute],
    name: &str,
) -> impl Iterator<Item = String> {
    let named = attributes.iter().filter(move |attribute| attribute_name(attribute) == name);
    named.filter_map(|attribute| match &attribute.args.first()?.value.kind {
        ExprKind::Literal(Literal::String(text)) => Some(String::from_utf16_lossy(text)),
        _ => None,
    })
}

/// What follows `=`, or what `[Optional]` and `[DefaultParameterValue]` say in its place.
pub(super) fn default_value(param: &Param) -> Option<Expr> {
    param.default.as_deref().cloned().or_else(|| {
        let span = find_attribute(&param.attributes, "Optional")?.span;
        let given = find_attribute(&param.attributes, "DefaultParameterValue").and_then(|it| it.args.first());
        Some(given.map_or(Expr { kind: ExprKind::Default(None), span }, |argument| argument.value.clone()))
    })
}

/// `[MethodImpl(MethodImplOptions.NoInlining)]`.
pub(in crate::csharp) fn forbids_inlining(attributes: &[Attribute]) -> bool {
    let options = find_attribute(attributes, "MethodImpl").and_then(|attribute| attribute.args.first());
    let option = options.map(|options| &options.value.kind);
    matches!(option, Some(ExprKind::Member(_, last)) if &*last.ident.name == "NoInlining")
}

impl<'w> Symbols<'w> {
    /// Each with the name that it has behind any `using` alias.
    pub fn attributes(&self, list: &'w [Attribute], scope: Scope) -> Vec<info::Attribute<'w>> {
        let name = |syntax| self.behind_alias(syntax, scope).unwrap_or(attribute_name(syntax));
        list.iter().map(|syntax| info::Attribute { name: name(syntax), syntax, scope }).collect()
    }

    fn behind_alias(&self, attribute: &Attribute, scope: Scope) -> Option<&'w str> {
        let name = (attribute.name.segments.len() == 1).then(|| attribute_name(attribute))?;
        let is_alias = |using: &&Using| {
            using
                .alias
                .as_ref()
                .is_some_and(|it| matches!(it.name.strip_prefix(name), Some("" | "Attribute")))
        };
        let own = self.scopes(scope).find_map(|data| match &data.kind {
            ScopeKind::Imports(imports) if let Cow::Borrowed(usings) = imports.usings => {
                usings.iter().find(is_alias)
            }
            _ => None,
        });
        let (global, project) = (self.index.global_usings.borrow(), self.project_of(scope));
        let mut global = global.iter().filter(|(home, _)| *home == project).map(|&(_, using)| using);
        match &own.or_else(|| global.find(is_alias))?.target.kind {
            TypeKind::Named(path) => Some(short_name(path)),
            _ => None,
        }
    }

    pub fn assembly_attributes(&self, project: ProjectId) -> Vec<info::Attribute<'w>> {
        let units = self.index.units.borrow();
        let own = units.iter().filter(|(_, scope)| self.project_of(*scope) == project);
        own.flat_map(|&(unit, scope)| self.attributes(&unit.attributes, scope)).collect()
    }

    /// Those of the assembly, and of these types and all that is declared in them.
    pub fn attribute_uses(&self, project: ProjectId, mut types: Vec<DefId>) -> Vec<AttributeUse<'w>> {
        let of_assembly = self.assembly_attributes(project).into_iter();
        let mut uses =
            Vec::from_iter(of_assembly.map(|attribute| AttributeUse { attribute, site: Site::Assembly }));
        while let Some(id) = types.pop() {
            let header = self.header(id);
            types.extend(header.nested.values());
            for part in &header.parts {
                let mut add = |list: &'w [Attribute], site| {
                    let attributes = self.attributes(list, part.inside).into_iter();
                    uses.extend(attributes.map(|attribute| AttributeUse { attribute, site }));
                };
                add(&part.syntax.attributes, Site::Type);
                let mut params = Vec::from_iter(part.syntax.params.iter().flatten());
                for member in &part.syntax.members {
                    let mut site = Site::Member;
                    match &member.kind {
                        MemberKind::Field { .. } if member.modifiers.has(Modifiers::STATIC) => {
                            site = Site::StaticField
                        }
                        MemberKind::Method(method) => params.extend(&method.params),
                        MemberKind::Property { params: indices, accessors, .. } => {
                            params.extend(indices);
                            accessors.iter().for_each(|accessor| add(&accessor.attributes, Site::Accessor));
                        }
                        _ => {}
                    }
                    add(&member.attributes, site);
                }
                params.into_iter().for_each(|param| add(&param.attributes, Site::Parameter));
            }
        }
        uses
    }

    /// The attributes of each partial declaration of `ty`, with the scope of their arguments.
    pub fn type_attributes(&self, ty: Ty) -> Vec<(&'w [Attribute], Scope)> {
        let Some(id) = self.def_of(ty) else {
            return Vec::new();
        };
        self.header(id).parts.iter().map(|part| (part.syntax.attributes.as_slice(), part.inside)).collect()
    }

    pub fn has_attribute(&self, ty: Ty, name: &str) -> bool {
        self.type_attributes(ty).iter().any(|(attributes, _)| find_attribute(attributes, name).is_some())
    }

    /// What `[Shape]` says of a class of the library, or of one that derives from such a class.
    pub fn shape(&self, ty: Ty) -> Option<String> {
        self.base_chain(ty)
            .filter(|&class| class != Ty::OBJECT && self.is_from_library(class))
            .flat_map(|class| self.type_attributes(class))
            .find_map(|(attributes, _)| text_argument(attributes, "Shape"))
    }
}
