//! Reads attributes by their written names, so that unknown ones cost nothing.

use super::{Scope, Symbols, Ty};
use crate::syntax::ast::{Attribute, Expr, ExprKind, Literal, Param};

/// The last part of the name, without the suffix `Attribute`.
pub(in crate::csharp) fn attribute_name(attribute: &Attribute) -> &str {
    let written = attribute.name.segments.last().map_or("", |last| &last.ident.name);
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
