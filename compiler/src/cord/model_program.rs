//! `construct model program`: selects the classes in scope and gathers what they declare.

use std::rc::Rc;

use super::catalog::{Marker, ModelClass};
use super::construct::Options;
use super::linker::{Frame, Linker};
use super::rule::Unbound;
use super::signature::Signature;
use super::{Result, Switches, scripts};
use crate::csharp::{Member, MemberClass, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{Expression, ModelProgram, Modes, Predicate, Probe};
use crate::source::Span;
use crate::syntax::ast::{Ident, Modifiers};

/// The entries of `Scope` or `Features`, and their place.
type Selector = Option<(Vec<String>, Span)>;

impl<'w> Linker<'w> {
    pub(super) fn model_program(
        &mut self,
        frame: &Frame<'w>,
        from: Option<&Ident>,
        options: &mut Options<'w>,
        span: Span,
    ) -> Result<Expression> {
        let (scopes, features) = (options.list("Scope")?, options.list("Features")?);
        let signature = match from {
            Some(config) => {
                self.scripts.config(config).map(|_| self.signature(std::slice::from_ref(config)))?
            }
            None => frame.signature.clone(),
        };
        let catalog = self.catalog.clone();
        let classes = self.select(&catalog.classes, &scopes, &features, span);
        let key = (signature.configs.clone(), scopes.map(|it| it.0), features.map(|it| it.0));
        if self.checked_programs.as_mut().is_some_and(|checked| !checked.insert(key)) {
            return Ok(Expression::Sequence(Vec::new()));
        }
        let mut program = ModelProgram {
            rules: Vec::new(),
            constraints: self.constraints(&signature),
            type_domains: self.type_domains(&signature),
            accepting_conditions: Vec::new(),
            invariants: Vec::new(),
            filters: Vec::new(),
            modes: Modes::default(),
            switches: self.program_switches(from),
            span,
        };
        let mut unbound = Vec::new();
        for class in classes {
            self.add_class(&mut program, class, &signature, &mut unbound);
        }
        self.report_unbound(unbound, &program.rules);
        Ok(Expression::ModelProgram(Box::new(program)))
    }

    fn program_switches(&mut self, from: Option<&Ident>) -> Switches {
        let mut switches = self.explored.switches.clone();
        let Some(config) = from else {
            return switches;
        };
        scripts::apply(
            &mut switches,
            self.scripts.settings(std::slice::from_ref(config)),
            self.explored.name,
        );
        self.overridden(switches)
    }

    fn select<'c>(
        &mut self,
        all: &'c [ModelClass<'w>],
        scopes: &Selector,
        features: &Selector,
        span: Span,
    ) -> Vec<&'c ModelClass<'w>> {
        let mut classes = Vec::from_iter(all);
        if let Some((scopes, span)) = scopes {
            let names = all.iter().filter(|class| class.has_rules()).flat_map(|class| {
                let name = &class.full_name;
                name.match_indices('.').map(|(at, _)| &name[..at]).chain([name.as_str()])
            });
            let contributes = |class: &ModelClass<'_>| !class.members.is_empty();
            for scope in
                scopes.iter().filter(|scope| !all.iter().any(|it| contributes(it) && it.is_within(scope)))
            {
                let warning = Diagnostic::warning(*span, format!("the scope `{scope}` holds no rule"));
                self.diagnostics.push(warning.suggesting(scope, names.clone()));
            }
            classes.retain(|class| scopes.iter().any(|scope| class.is_within(scope)));
        } else if !all.iter().any(ModelClass::has_rules) {
            self.diagnostics.push(Diagnostic::warning(span, "the project has no `[Rule]`"));
        }
        if let Some((features, span)) = features {
            let names = classes.iter().filter_map(|class| class.feature.as_ref());
            for feature in features.iter().filter(|feature| !names.clone().any(|name| name == *feature)) {
                let warning =
                    Diagnostic::warning(*span, format!("no class in scope has the feature `{feature}`"));
                self.diagnostics.push(warning.suggesting(feature, names.clone()));
            }
            for class in classes.iter().filter(|class| class.feature.is_none() && !class.members.is_empty()) {
                let message = format!(
                    "`{}` has no `[Feature]`, so its rules, conditions and invariants are left out",
                    class.full_name
                );
                self.diagnostics.push(Diagnostic::warning(*span, message));
            }
            classes.retain(|class| class.feature.as_ref().is_some_and(|name| features.contains(name)));
        }
        classes
    }

    fn add_class(
        &mut self,
        program: &mut ModelProgram,
        class: &ModelClass<'w>,
        signature: &Rc<Signature<'w>>,
        unbound: &mut Vec<Unbound>,
    ) {
        program.modes.initial.extend_from_slice(&class.modes.initial);
        program.modes.accepting.extend_from_slice(&class.modes.accepting);
        program.modes.error.extend_from_slice(&class.modes.error);
        for (marker, member, attribute) in &class.members {
            let added = match marker {
                Marker::Rule => self
                    .rules(class, *member, attribute, signature, unbound)
                    .map(|it| program.rules.extend(it)),
                Marker::AcceptingCondition => {
                    self.predicate(*member).map(|it| program.accepting_conditions.push(it))
                }
                Marker::Invariant => self.predicate(*member).map(|it| program.invariants.push(it)),
                Marker::Filter => self.predicate(*member).map(|it| program.filters.push(it)),
                Marker::Probe if class.has_rules() => self.add_probe(class, *member),
                Marker::Probe => Ok(()),
            };
            self.or_report(added);
        }
    }

    /// `Class.Member`.
    pub(super) fn member_name(&self, member: Member) -> String {
        let info = self.compiler.member_info(member);
        format!("{}.{}", self.compiler.type_info(info.owner).name, info.name)
    }

    /// The type of a member that is read in every state.
    fn observed_type(&self, member: Member) -> Result<Ty> {
        let (info, signature) = (self.compiler.member_info(member), self.compiler.signature(member)?);
        let is_readable = matches!(info.class, MemberClass::Method | MemberClass::Field)
            || (matches!(info.class, MemberClass::Property) && self.compiler.accessors(member).0);
        if !is_readable || info.is_generic || !signature.params.is_empty() || signature.returns == Ty::VOID {
            let message =
                format!("`{}` is read in each state, so it gives a value and takes no parameters", info.name);
            return Err(Diagnostic::error(info.span, message));
        }
        Ok(signature.returns)
    }

    fn predicate(&mut self, member: Member) -> Result<Predicate> {
        let (info, ty) = (self.compiler.member_info(member), self.observed_type(member)?);
        if ty != Ty::BOOL {
            return Err(self.mismatch(info.span, Ty::BOOL, ty));
        }
        let is_static = info.modifiers.has(Modifiers::STATIC);
        Ok(Predicate {
            name: self.member_name(member),
            function: self.compiler.func_id(member),
            receiver: (!is_static).then(|| self.compiler.type_id(info.owner)),
            span: info.span,
        })
    }

    fn add_probe(&mut self, class: &ModelClass<'w>, member: Member) -> Result<()> {
        let (info, ty) = (self.compiler.member_info(member), self.observed_type(member)?);
        if !info.modifiers.has(Modifiers::STATIC) {
            return Err(Diagnostic::error(info.span, format!("the probe `{}` must be static", info.name)));
        }
        let name = format!("{}.{}", class.full_name, info.name);
        let probe = Probe {
            name: name.clone(),
            function: self.compiler.func_id(member),
            ty: self.compiler.type_id(ty),
        };
        self.explored.probes.insert(name, probe);
        Ok(())
    }
}
