//! Finds the classes and members that carry modeling attributes.

use ahash::AHashSet;

use super::{Result, attributes, comma_list};
use crate::csharp::{Attribute, Compiler, Constant, Member, MemberClass, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::Modes;
use crate::source::Span;
use crate::syntax::ast::Expr;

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
            let mut read = AHashSet::new();
            for ty in compiler.types_in(project) {
                match ModelClass::read(compiler, ty, &mut read) {
                    Ok(class) => catalog.classes.push(class),
                    Err(error) => diagnostics.push(error),
                }
            }
            // A class with an error has not been read to its end.
            if !diagnostics.iter().any(Diagnostic::is_error) {
                diagnostics.extend(attributes::without_effect(compiler, project, &read));
            }
        }
        catalog
    }
}

impl<'w> ModelClass<'w> {
    /// Adds the places of the attributes that it takes to `read`.
    fn read(compiler: &Compiler<'w>, ty: Ty, read: &mut AHashSet<Span>) -> Result<Self> {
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
                "Feature" => {}
                _ => continue,
            }
            read.insert(attribute.syntax.span);
        }
        for member in compiler.members(ty) {
            for attribute in compiler.member_attributes(member) {
                let marker = match attribute.name {
                    "Rule" => Marker::Rule,
                    // Its name before Spec Explorer 3.5.
                    "Action" if attributes::class_of(compiler, &attribute).is_none() => Marker::Rule,
                    "AcceptingStateCondition" => Marker::AcceptingCondition,
                    "StateInvariant" => Marker::Invariant,
                    "StateFilter" => Marker::Filter,
                    "Probe" => Marker::Probe,
                    _ => continue,
                };
                read.insert(attribute.syntax.span);
                if marker == Marker::Rule {
                    let count = compiler.signature(member).map_or(0, |signature| signature.params.len());
                    read.extend(
                        (0..count).filter_map(|index| Some(domain_of(compiler, member, index)?.syntax.span)),
                    );
                }
                class.members.push((marker, member, attribute));
            }
        }
        Ok(class)
    }

    pub fn has_rules(&self) -> bool {
        self.members.iter().any(|(marker, ..)| *marker == Marker::Rule)
    }

    /// Whether it gives anything to a model program that has it in scope.
    pub fn contributes(&self) -> bool {
        let Modes { initial, accepting, error } = &self.modes;
        !(self.members.is_empty()
            && self.binding.is_none()
            && initial.is_empty()
            && accepting.is_empty()
            && error.is_empty())
    }

    /// Whether `scope` is the class's full name, or a namespace or class around it.
    pub fn is_within(&self, scope: &str) -> bool {
        let rest = self.full_name.strip_prefix(scope);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }
}

/// The `[Domain]` of a rule's parameter.
pub(super) fn domain_of<'w>(compiler: &Compiler<'w>, rule: Member, index: usize) -> Option<Attribute<'w>> {
    let has_parameters = compiler.member_info(rule).class != MemberClass::Property;
    compiler.parameter_attributes(rule, index).into_iter().find(|it| has_parameters && it.name == "Domain")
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
