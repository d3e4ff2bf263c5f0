//! Binds a `[Rule]` member to an action, through its pattern or its own signature.

use std::rc::Rc;

use super::catalog::{self, ModelClass};
use super::code::{call, dotted};
use super::gaps::{Gaps, Unbound};
use super::linker::{Frame, Linker};
use super::signature::Signature;
use super::types::ident;
use super::{Result, comma_list};
use crate::csharp::{Attribute, Member, MemberClass, MemberInfo, Parameter, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{self, ExpansionPoint, Pattern, Phase, Rule, RuleParameter, VariableId};
use crate::syntax::ast::{Expr, ExprKind, Ident, Modifiers, Name, Passing};
use crate::syntax::cord::{self, Value, ValueKind};

/// The named arguments of `[Rule]`.
#[derive(Default)]
struct RuleOptions {
    pattern: Option<cord::Invocation>,
    modes_from: Vec<String>,
    modes_to: Vec<String>,
    expansion_point: ExpansionPoint,
}

/// The variables that a rule's pattern can name.
struct RuleVariables<'w> {
    frame: Frame<'w>,
    this: Option<VariableId>,
    result: Option<VariableId>,
    parameters: Vec<(VariableId, Parameter)>,
}

impl<'w> Linker<'w> {
    /// One rule, or for a property without a pattern one for each accessor.
    pub(super) fn rules(
        &mut self,
        class: &ModelClass<'w>,
        member: Member,
        attribute: &Attribute<'w>,
        signature: &Rc<Signature<'w>>,
        gaps: &mut Gaps,
    ) -> Result<Vec<Rule>> {
        let info = self.compiler.member_info(member);
        let options = self.rule_options(attribute)?;
        let mut names = self.action_names(member);
        if names.is_empty() || matches!(info.class, MemberClass::Event) {
            let message = "a rule is a method without type parameters, a property or an instance constructor";
            return Err(Diagnostic::error(info.span, message));
        }
        if let Some(pattern) = options.pattern.as_ref().filter(|_| names.len() > 1) {
            names.remove(usize::from(pattern.result.is_some()));
        }
        let mut rules = Vec::new();
        for name in &names {
            let frame = Frame { rule_scope: Some(attribute.scope), ..Frame::new(signature.clone()) };
            let variables = self.rule_variables(frame, member, &info, name)?;
            let own = self.own_pattern(&variables, &info, name);
            let pattern = options.pattern.as_ref().unwrap_or(&own);
            let action = match self.invocation(&variables.frame, pattern) {
                Ok(action) => action,
                Err(error) if signature.reason_for_lacking(&pattern.name.name).is_some() => {
                    return Err(error);
                }
                Err(error) => {
                    let namesakes = self.candidates(&variables.frame, pattern);
                    gaps.unbound.push(Unbound {
                        rule: self.member_name(member),
                        is_bare: options.pattern.is_none(),
                        namesakes,
                        error,
                    });
                    continue;
                }
            };
            self.check_complete(&variables, &action)?;
            let is_constructor = matches!(info.class, MemberClass::Constructor);
            let setter = name.starts_with("set_").then(|| self.compiler.setter_id(member)).flatten();
            let is_silent = pattern.result.is_none() && action.phase != Some(Phase::Call);
            let rule = Rule {
                name: self.member_name(member),
                function: setter.unwrap_or_else(|| self.compiler.func_id(member)),
                action,
                receiver: variables.this.filter(|_| !is_constructor),
                parameters: self.rule_parameters(&variables, member, &info)?,
                result: if is_constructor { variables.this } else { variables.result },
                feature: class.feature.clone(),
                modes_from: options.modes_from.clone(),
                modes_to: options.modes_to.clone(),
                expansion_point: options.expansion_point,
                span: info.span,
            };
            gaps.without_result.extend(is_silent.then(|| rule.clone()));
            rules.push(rule);
        }
        Ok(rules)
    }

    fn rule_options(&self, attribute: &Attribute<'w>) -> Result<RuleOptions> {
        const NAMES: [&str; 3] = ["Action", "ModeTransition", "DefaultParameterExpansionPoint"];
        let mut options = RuleOptions::default();
        for argument in &attribute.syntax.args {
            let (value, span) = (&argument.value, argument.value.span);
            let text = || catalog::text(&self.compiler, attribute, value);
            match argument.name.as_ref().map_or("Action", |name| &name.name) {
                "Action" => options.pattern = Some(cord::parse_invocation(&text()?, span)?),
                "ModeTransition" => {
                    let text = text()?;
                    let malformed = || Diagnostic::error(span, "a mode transition reads \"a, b -> c\"");
                    let (from, to) = text.split_once("->").ok_or_else(malformed)?;
                    (options.modes_from, options.modes_to) = (comma_list(from), comma_list(to));
                }
                "DefaultParameterExpansionPoint" => options.expansion_point = expansion_point(value)?,
                name => {
                    let error = Diagnostic::error(span, format!("`[Rule]` has no argument `{name}`"));
                    return Err(error.suggesting(name, NAMES));
                }
            }
        }
        Ok(options)
    }

    fn rule_variables(
        &mut self,
        mut frame: Frame<'w>,
        member: Member,
        info: &MemberInfo,
        name: &str,
    ) -> Result<RuleVariables<'w>> {
        let (parameters, returns) = self.member_signature(member, name)?;
        let is_static = info.modifiers.has(Modifiers::STATIC);
        let is_taken = parameters.iter().any(|parameter| &*parameter.name.name == "result");
        let result_name = if is_taken { "return" } else { "result" };
        Ok(RuleVariables {
            this: (!is_static).then(|| self.declare(&mut frame, "this".into(), info.owner)),
            result: (returns != Ty::VOID).then(|| self.declare(&mut frame, result_name.into(), returns)),
            parameters: (parameters.into_iter())
                .map(|it| (self.declare(&mut frame, it.name.name.clone(), it.ty), it))
                .collect(),
            frame,
        })
    }

    /// The pattern of a bare `[Rule]`: `this.Name(a, out b) / result`.
    fn own_pattern(&self, variables: &RuleVariables<'w>, info: &MemberInfo, name: &Name) -> cord::Invocation {
        let span = info.span;
        let named = |ident: Ident| Value { span: ident.span, kind: ValueKind::Name(vec![ident]) };
        let variable = |id: VariableId| ident(&self.explored.variables[id].0, span);
        let arguments = variables.parameters.iter().map(|(_, it)| (it.passing, named(it.name.clone())));
        cord::Invocation {
            phase: None,
            is_new: matches!(info.class, MemberClass::Constructor),
            qualifier: Vec::from_iter(variables.this.map(variable)),
            name: Ident { name: name.clone(), span },
            arguments: Some(arguments.collect()),
            result: variables.result.map(variable).map(named),
            span,
        }
    }

    /// Checks that the pattern names every parameter, and `this` and `result` where they exist.
    fn check_complete(&self, variables: &RuleVariables<'w>, action: &machine::Invocation) -> Result<()> {
        let is_named = |id| action.slots.iter().any(|slot| mentions(slot, id));
        let Some(&missing) = variables.frame.variables.iter().find(|&&id| !is_named(id)) else {
            return Ok(());
        };
        let name = &self.explored.variables[missing].0;
        let error = Diagnostic::error(action.span, format!("the action pattern does not mention `{name}`"));
        Err(match Some(missing) {
            id if id == variables.this => error.with_help("write `this.` before the action's name"),
            id if id == variables.result => error.with_help("write `/result` after the arguments"),
            _ => error,
        })
    }

    fn rule_parameters(
        &mut self,
        variables: &RuleVariables<'w>,
        member: Member,
        info: &MemberInfo,
    ) -> Result<Vec<RuleParameter>> {
        let parameters = variables.parameters.iter().enumerate().map(|(index, (variable, parameter))| {
            let domain = catalog::domain_of(&self.compiler, member, index);
            Ok(RuleParameter {
                variable: *variable,
                passing: match parameter.passing {
                    Passing::Value | Passing::In => machine::Passing::Value,
                    Passing::Out => machine::Passing::Out,
                    Passing::Ref => machine::Passing::Ref,
                },
                domain: domain
                    .map(|it| self.parameter_domain(variables, &it, info, parameter.ty))
                    .transpose()?,
            })
        });
        parameters.collect()
    }

    /// `[Domain("Member")]`, or a domain in Cord's notation.
    fn parameter_domain(
        &mut self,
        variables: &RuleVariables<'w>,
        attribute: &Attribute<'w>,
        info: &MemberInfo,
        ty: Ty,
    ) -> Result<Pattern> {
        let (text, span) = catalog::first_text(&self.compiler, attribute)?;
        let has_this = variables.this.filter(|_| !matches!(info.class, MemberClass::Constructor));
        let frame = Frame { variables: Vec::from_iter(has_this), ..variables.frame.clone() };
        let value = cord::parse_value(text.trim().trim_end_matches("()"), span)?;
        let ValueKind::Name(path) = &value.kind else {
            return self.pattern(&frame, &value, ty);
        };
        let mut readings = vec![(path.clone(), Vec::new())];
        if has_this.is_some() {
            readings.push(([vec![ident("this", span)], path.clone()].concat(), vec![Name::from("this")]));
        }
        let mut errors = Vec::new();
        for (path, names) in readings {
            let captures = self.captures(&frame, &names, span);
            for source in [dotted(&path), call(dotted(&path), Vec::new())] {
                match self.compiler.type_of(attribute.scope, &captures.parameters, &source) {
                    Ok(found) if self.compiler.element_type(found).is_some() => {
                        return self.values_of(attribute.scope, &source, &captures, ty);
                    }
                    Ok(_) => {
                        let message = format!("the domain `{text}` is not a collection");
                        errors.insert(
                            0,
                            Diagnostic::error(span, message).with_help("give it an `IEnumerable<T>`"),
                        );
                    }
                    Err(error) => errors.push(error),
                }
            }
        }
        Err(errors.remove(0))
    }
}

fn expansion_point(value: &Expr) -> Result<ExpansionPoint> {
    let name = match &value.kind {
        ExprKind::Member(_, member) => &*member.ident.name,
        _ => "",
    };
    match name {
        "OnExit" | "Default" => Ok(ExpansionPoint::OnExit),
        "OnEntry" => Ok(ExpansionPoint::OnEntry),
        "OnBranch" => Ok(ExpansionPoint::OnBranch),
        "None" => Ok(ExpansionPoint::None),
        _ => Err(Diagnostic::error(
            value.span,
            "expected `ParameterExpansionPoint.OnExit`, `OnEntry`, `OnBranch` or `None`",
        )),
    }
}

fn mentions(pattern: &Pattern, variable: VariableId) -> bool {
    match pattern {
        Pattern::Variable(id, _) => *id == variable,
        Pattern::Record(_, fields) => fields.iter().any(|(_, field)| mentions(field, variable)),
        Pattern::Collection(items) => items.iter().any(|item| mentions(item, variable)),
        _ => false,
    }
}
