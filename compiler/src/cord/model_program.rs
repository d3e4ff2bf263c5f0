//! `construct model program`: gathers what the classes in scope declare.

use std::rc::Rc;

use super::catalog::{Marker, ModelClass};
use super::construct::Options;
use super::gaps::Gaps;
use super::linker::{Frame, Linker};
use super::signature::Signature;
use super::{Result, Switches, scripts};
use crate::csharp::{Member, MemberClass, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{Expression, ModelProgram, Modes, Predicate, Probe};
use crate::source::Span;
use crate::syntax::ast::{Ident, Modifiers};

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
        let classes = self.select(&catalog.classes, &scopes, &features, span)?;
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
        let mut gaps = Gaps::default();
        for class in classes {
            self.add_class(&mut program, class, &signature, &mut gaps);
        }
        self.report_gaps(gaps, &program, &signature);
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

    fn add_class(
        &mut self,
        program: &mut ModelProgram,
        class: &ModelClass<'w>,
        signature: &Rc<Signature<'w>>,
        gaps: &mut Gaps,
    ) {
        program.modes.initial.extend_from_slice(&class.modes.initial);
        program.modes.accepting.extend_from_slice(&class.modes.accepting);
        program.modes.error.extend_from_slice(&class.modes.error);
        for (marker, member, attribute) in &class.members {
            let added = match marker {
                Marker::Rule => {
                    self.rules(class, *member, attribute, signature, gaps).map(|it| program.rules.extend(it))
                }
                Marker::AcceptingCondition => {
                    self.predicate(*member).map(|it| program.accepting_conditions.push(it))
                }
                Marker::Invariant => self.predicate(*member).map(|it| program.invariants.push(it)),
                Marker::Filter => self.predicate(*member).map(|it| program.filters.push(it)),
                Marker::Probe if class.has_rules() => self.add_probe(class, *member),
                Marker::Probe => Err(Diagnostic::warning(
                    attribute.syntax.span,
                    "a probe has no effect in a class without rules",
                )),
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
        let predicate = Predicate {
            name: self.member_name(member),
            function: self.compiler.func_id(member),
            receiver: (!is_static).then(|| self.compiler.type_id(info.owner)),
            span: info.span,
        };
        self.instance_predicates.extend((!is_static).then(|| predicate.clone()));
        if is_static && self.compiler.is_stored(member) {
            let owner = self.compiler.type_info(info.owner).full_name;
            self.stored_predicates.push((format!("{owner}.{}", info.name), info.span));
        }
        Ok(predicate)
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
