//! Finds the classes and members that carry modeling attributes.

use super::{Result, comma_list};
use crate::csharp::{Attribute, Compiler, Constant, Member, Ty, TypeClass};
use crate::diagnostic::{Diagnostic, closest};
use crate::machine::Modes;
use crate::source::Span;
use crate::syntax::ast::{Expr, Type, TypeKind};

#[derive(Default)]
pub(super) struct Catalog<'w> {
    /// In declaration order.
    pub classes: Vec<ModelClass<'w>>,
}

pub(super) struct ModelClass<'w> {
    pub ty: Ty,
    pub full_name: String,
    /// Its own, or else that of the nearest class around it.
    pub feature: Option<String>,
    /// The implementation type that its `[TypeBinding]` names.
    pub binding: Option<(String, Span)>,
    pub modes: Modes,
    pub members: Vec<(Marker, Member, Attribute<'w>)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    Rule,
    AcceptingCondition,
    Invariant,
    Filter,
    Probe,
}

impl<'w> Catalog<'w> {
    /// Reads the main project, and those marked `[assembly: ModelingAssembly]`.
    pub fn read(compiler: &Compiler<'w>, projects: u32, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut catalog = Self::default();
        for project in 0..projects {
            let attributes = compiler.assembly_attributes(project);
            if project != 0 && !attributes.iter().any(|it| it.name == "ModelingAssembly") {
                continue;
            }
            for ty in compiler.types_in(project) {
                match ModelClass::read(compiler, ty, diagnostics) {
                    Ok(class) => catalog.classes.push(class),
                    Err(error) => diagnostics.push(error),
                }
            }
        }
        catalog
    }
}

impl<'w> ModelClass<'w> {
    fn read(compiler: &Compiler<'w>, ty: Ty, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let mut class = Self {
            ty,
            full_name: compiler.type_info(ty).full_name,
            feature: feature_of(compiler, ty)?,
            binding: None,
            modes: Modes::default(),
            members: Vec::new(),
        };
        for attribute in compiler.type_attributes(ty) {
            let text = || first_text(compiler, &attribute);
            match attribute.name {
                "TypeBinding" => class.binding = Some(text()?),
                "InitialMode" => class.modes.initial.extend(comma_list(&text()?.0)),
                "AcceptingMode" => class.modes.accepting.push(comma_list(&text()?.0)),
                "ErrorMode" => class.modes.error.push(comma_list(&text()?.0)),
                _ => warnings.extend(misspelt(compiler, &attribute)),
            }
        }
        for member in compiler.members(ty) {
            for attribute in compiler.member_attributes(member) {
                let marker = match attribute.name {
                    "Rule" => Marker::Rule,
                    // Its name before Spec Explorer 3.5.
                    "Action" if !is_declared(compiler, &attribute) => Marker::Rule,
                    "AcceptingStateCondition" => Marker::AcceptingCondition,
                    "StateInvariant" => Marker::Invariant,
                    "StateFilter" => Marker::Filter,
                    "Probe" => Marker::Probe,
                    _ => {
                        warnings.extend(misspelt(compiler, &attribute));
                        continue;
                    }
                };
                class.members.push((marker, member, attribute));
            }
        }
        Ok(class)
    }

    pub fn has_rules(&self) -> bool {
        self.members.iter().any(|(marker, ..)| *marker == Marker::Rule)
    }

    /// Whether `scope` is the class's full name, or a namespace or class around it.
    pub fn is_within(&self, scope: &str) -> bool {
        let rest = self.full_name.strip_prefix(scope);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// Unknown attributes pass, since their assemblies may be absent. But a slip in `[StateInvariant]`
/// must not drop a check unnoticed.
pub(super) fn misspelt(compiler: &Compiler<'_>, attribute: &Attribute<'_>) -> Option<Diagnostic> {
    const MODELING: [&str; 11] = [
        "Rule",
        "AcceptingStateCondition",
        "StateInvariant",
        "StateFilter",
        "Probe",
        "Domain",
        "Feature",
        "TypeBinding",
        "InitialMode",
        "AcceptingMode",
        "ErrorMode",
    ];
    let Attribute { name, syntax, .. } = *attribute;
    let meant = match name {
        "Invariant" => "StateInvariant".to_owned(),
        _ if MODELING.contains(&name) => return None,
        _ => closest(name, MODELING)?,
    };
    let warning =
        Diagnostic::warning(syntax.span, format!("the attribute `{name}` is unknown, and has no effect"));
    (!is_declared(compiler, attribute)).then(|| warning.with_help(format!("did you mean `{meant}`?")))
}

/// Whether the sources have the attribute's class.
fn is_declared(compiler: &Compiler<'_>, &Attribute { name, syntax, scope }: &Attribute<'_>) -> bool {
    [name.to_owned(), format!("{name}Attribute")].into_iter().any(|name| {
        let mut path = syntax.name.clone();
        if let Some(last) = path.segments.last_mut() {
            last.ident.name = name.into();
        }
        let found = compiler.resolve_type(scope, &Type { kind: TypeKind::Named(path), span: syntax.span });
        found.is_ok_and(|ty| compiler.type_info(ty).class == TypeClass::Class)
    })
}

fn feature_of(compiler: &Compiler<'_>, ty: Ty) -> Result<Option<String>> {
    let mut next = Some(ty);
    while let Some(ty) = next {
        if let Some(attribute) = compiler.type_attributes(ty).iter().find(|it| it.name == "Feature") {
            return Ok(Some(first_text(compiler, attribute)?.0.trim().to_owned()));
        }
        next = compiler.type_info(ty).outer;
    }
    Ok(None)
}

/// The string that is an attribute's first argument, and its place.
pub(super) fn first_text(compiler: &Compiler<'_>, attribute: &Attribute<'_>) -> Result<(String, Span)> {
    let Some(argument) = attribute.syntax.args.first() else {
        let message = format!("`[{}]` needs a string as its argument", attribute.name);
        return Err(Diagnostic::error(attribute.syntax.span, message));
    };
    Ok((text(compiler, attribute, &argument.value)?, argument.value.span))
}

/// The value of a string argument of an attribute.
pub(super) fn text(compiler: &Compiler<'_>, attribute: &Attribute<'_>, value: &Expr) -> Result<String> {
    match compiler.constant(attribute.scope, value, Some(Ty::STRING))?.0 {
        Constant::String(units) => Ok(String::from_utf16_lossy(&units)),
        _ => Err(Diagnostic::error(value.span, "expected a string")),
    }
}
