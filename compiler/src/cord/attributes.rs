//! Finds modeling attributes that would have no effect: misspelt ones, and those in the wrong place.
//!
//! Unknown attributes pass, since their assemblies may be absent. But a slip in `[StateInvariant]`
//! must not drop a check unnoticed.

use ahash::AHashSet;

use crate::csharp::{
    Attribute, AttributeUse, Compiler, MAIN_PROJECT, ProjectId, Site, Ty, TypeClass, attribute_name,
};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Type, TypeKind, Unit};

/// Where an attribute has its effect.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Assembly,
    Class,
    Member,
    StaticField,
    Parameter,
}

/// Each with other names that people write for it.
const MODELING: [(&str, Home, &[&str]); 14] = [
    ("Rule", Home::Member, &["Action", "ModelRule", "RuleMethod"]),
    ("AcceptingStateCondition", Home::Member, &["Accepting", "AcceptingState", "AcceptingCondition"]),
    ("StateInvariant", Home::Member, &["Invariant", "ModelInvariant", "InvariantCondition"]),
    ("StateFilter", Home::Member, &["Filter"]),
    ("Probe", Home::Member, &["StateProbe"]),
    ("Domain", Home::Parameter, &[]),
    ("Untracked", Home::StaticField, &[]),
    ("Feature", Home::Class, &[]),
    ("TypeBinding", Home::Class, &[]),
    ("InitialMode", Home::Class, &[]),
    ("AcceptingMode", Home::Class, &[]),
    ("ErrorMode", Home::Class, &[]),
    ("ModelingAssembly", Home::Assembly, &[]),
    ("NativeType", Home::Assembly, &[]),
];

impl Home {
    fn is_near(self, site: Site) -> bool {
        matches!(
            (self, site),
            (Self::Assembly, Site::Assembly)
                | (Self::Class, Site::Type)
                | (Self::Member, Site::Member | Site::StaticField | Site::Accessor)
                | (Self::StaticField, Site::StaticField)
                | (Self::Parameter, Site::Parameter)
        )
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Assembly => "it belongs at the top of a file, after `assembly:`",
            Self::Class => "it belongs on a class without type parameters",
            Self::Member => {
                "it belongs on an ordinary method or a whole property, in a class without type parameters"
            }
            Self::StaticField => "it belongs on a static field",
            Self::Parameter => "it belongs on a parameter of a rule",
        }
    }
}

/// The diagnostics of a project's attributes, apart from those at the places that were `read`.
pub(super) fn without_effect(
    compiler: &Compiler<'_>,
    project: ProjectId,
    read: &AHashSet<Span>,
) -> Vec<Diagnostic> {
    let uses = compiler.attribute_uses(project).into_iter();
    let unread =
        uses.filter(|it| !read.contains(&it.attribute.syntax.span) && may_be_modeling(&it.attribute));
    unread.filter_map(|it| misplaced(compiler, &it).or_else(|| misspelt(compiler, &it))).collect()
}

/// Whether its namespace is not written, or is near one of the modeling library's.
fn may_be_modeling(attribute: &Attribute<'_>) -> bool {
    let qualifier = attribute.syntax.name.segments.iter().rev().nth(1);
    qualifier.is_none_or(|it| ["Modeling", "Runtime"].iter().any(|name| is_slip(&it.ident.name, name)))
}

fn misplaced(
    compiler: &Compiler<'_>,
    AttributeUse { attribute, site }: &AttributeUse<'_>,
) -> Option<Diagnostic> {
    let &(name, home, _) = MODELING.iter().find(|(name, ..)| *name == attribute.name)?;
    let is_foreign = |ty| !compiler.type_info(ty).full_name.starts_with("Microsoft.");
    // The linker reads these two kinds.
    let is_at_home = matches!(home, Home::Assembly | Home::StaticField) && home.is_near(*site);
    if is_at_home || class_of(compiler, attribute).is_some_and(is_foreign) {
        return None;
    }
    let error = Diagnostic::error(attribute.syntax.span, format!("`[{name}]` has no effect here"));
    let error = error.with_help(home.advice());
    // A rule that is switched off keeps its domains.
    Some(if (home, *site) == (Home::Parameter, Site::Parameter) { error.into_warning() } else { error })
}

fn misspelt(
    compiler: &Compiler<'_>,
    AttributeUse { attribute, site }: &AttributeUse<'_>,
) -> Option<Diagnostic> {
    let name = attribute.name;
    let candidates = MODELING.iter().filter(|(meant, home, others)| {
        home.is_near(*site) && others.iter().chain([meant]).any(|spelling| is_slip(name, spelling))
    });
    let &(meant, ..) = candidates.min_by_key(|(meant, ..)| strsim::osa_distance(name, meant))?;
    if MODELING.iter().any(|(known, ..)| *known == name) || class_of(compiler, attribute).is_some() {
        return None;
    }
    let error = Diagnostic::error(attribute.syntax.span, format!("the attribute `{name}` is unknown"));
    let error = error.with_help(format!("did you mean `{meant}`?"));
    Some(error.with_help("if it comes from another library, write its namespace before it"))
}

/// Whether `written` is `name` but for letter case, a few letters, or a damaged suffix `Attribute`.
fn is_slip(written: &str, name: &str) -> bool {
    let (written, name) = (written.to_lowercase(), name.to_lowercase());
    // Few letters part a short name from another word, as `Feature` from `Fixture`.
    let is_long = name.len() > "InitialMode".len();
    let tolerance = if is_long { name.len() / 3 } else { 1 };
    let is_suffix =
        |rest: &str| "attribute".starts_with(rest) || strsim::osa_distance(rest, "attribute") <= 2;
    let mut cuts =
        written.char_indices().map(|(at, _)| at).chain([written.len()]).map(|at| written.split_at(at));
    (is_long && written.starts_with(&name))
        || cuts.any(|(stem, rest)| is_suffix(rest) && strsim::osa_distance(stem, &name) <= tolerance)
}

/// The attribute's class, if the sources have it.
pub(super) fn class_of(
    compiler: &Compiler<'_>,
    &Attribute { name, syntax, scope }: &Attribute<'_>,
) -> Option<Ty> {
    let named = |name: String| {
        let mut path = syntax.name.clone();
        path.segments.last_mut()?.ident.name = name.into();
        let found = compiler.resolve_type(scope, &Type { kind: TypeKind::Named(path), span: syntax.span });
        found.ok().filter(|&ty| compiler.type_info(ty).class == TypeClass::Class)
    };
    let is_attribute =
        |&ty: &Ty| compiler.type_named("System.Attribute", &[]).is_some_and(|it| compiler.converts(ty, it));
    let is_as_written = |_: &Ty| !name.ends_with("Attribute");
    named(format!("{name}Attribute"))
        .or_else(|| named(name.to_owned()).filter(is_attribute).filter(is_as_written))
}

/// A warning for the first invariant of each referenced project that is not read as a model.
pub(crate) fn unread_invariants(units: &[(ProjectId, &Unit)]) -> Vec<Diagnostic> {
    let is_model = |unit: &Unit| unit.attributes.iter().any(|it| attribute_name(it) == "ModelingAssembly");
    let mut settled = AHashSet::from_iter(units.iter().filter(|(_, unit)| is_model(unit)).map(|it| it.0));
    settled.insert(MAIN_PROJECT);
    let warnings = units.iter().filter_map(|(project, unit)| {
        let span = first_invariant(unit).filter(|_| settled.insert(*project))?;
        let warning =
            Diagnostic::warning(span, "the invariants of this referenced project are never checked");
        Some(warning.with_help("give the project `[assembly: ModelingAssembly]`"))
    });
    warnings.collect()
}

/// By the syntax alone, since most of a referenced project is never resolved.
fn first_invariant(unit: &Unit) -> Option<Span> {
    let (mut namespaces, mut types) = (vec![&unit.root], Vec::new());
    while let Some(namespace) = namespaces.pop() {
        namespaces.extend(&namespace.namespaces);
        types.extend(&namespace.types);
    }
    while let Some(declaration) = types.pop() {
        let mut attributes = declaration.members.iter().flat_map(|member| &member.attributes);
        if let Some(found) = attributes.find(|it| attribute_name(it) == "StateInvariant") {
            return Some(found.span);
        }
        types.extend(&declaration.nested);
    }
    None
}
