//! What a list of configs amounts to: its actions with their constraints, domains and bounds.

use std::rc::Rc;

use indexmap::IndexMap;
use mvm_vm::TypeId;

use super::Result;
use super::linker::{Frame, Linker};
use super::scripts::ConfigId;
use crate::csharp::{Parameter, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{ActionConstraint, ActionId, Pattern, Role};
use crate::syntax::ast::{Ident, Name, Passing};
use crate::syntax::cord::{self, Clause, Constraint, Value};

/// The clauses of one config, without those that it inherits.
#[derive(Default)]
pub(super) struct ResolvedConfig<'w> {
    /// Each with its declaration, if that has a `where`.
    actions: Vec<(ActionId, Option<&'w cord::Action>)>,
    excluded: Vec<ActionId>,
    broken: Vec<(Option<Name>, Diagnostic)>,
    domains: Vec<(Ty, &'w Value)>,
    bounds: Vec<(Ty, Option<u32>)>,
}

#[derive(Default)]
pub(super) struct Signature<'w> {
    /// The configs that it comes from, as they were listed.
    pub configs: Vec<ConfigId>,
    /// Each with the declaration whose `where` holds.
    pub actions: IndexMap<ActionId, Option<&'w cord::Action>>,
    pub by_name: IndexMap<Name, Vec<ActionId>>,
    /// Actions that could not be resolved; without a name, a whole `action all`. A use of one
    /// repeats its error, so that it adds no second one.
    broken: Vec<(Option<Name>, Diagnostic)>,
    domains: IndexMap<Ty, &'w Value>,
    pub bounds: IndexMap<Ty, Option<u32>>,
}

impl Signature<'_> {
    /// The error that is the likely reason why no action has this name.
    pub fn reason_for_lacking(&self, name: &str) -> Option<Diagnostic> {
        let is_about = |broken: &Option<Name>| broken.as_ref().is_none_or(|broken| &**broken == name);
        self.broken.iter().find(|(broken, _)| is_about(broken)).map(|(_, error)| error.clone())
    }
}

impl<'w> Linker<'w> {
    pub(super) fn signature(&mut self, names: &[Ident]) -> Rc<Signature<'w>> {
        let configs = Vec::from_iter(names.iter().filter_map(|name| self.scripts.config(name).ok()));
        if let Some(known) = self.vocabulary.signatures.get(&configs) {
            return known.clone();
        }
        let mut signature = Signature { configs: configs.clone(), ..Signature::default() };
        for id in self.scripts.lineage(names) {
            let config = self.resolved_config(id);
            for &(action, declaration) in &config.actions {
                let constrained = signature.actions.entry(action).or_default();
                *constrained = declaration.or(*constrained);
            }
            for action in &config.excluded {
                signature.actions.shift_remove(action);
            }
            signature.broken.extend(config.broken.iter().cloned());
            signature.domains.extend(config.domains.iter().copied());
            signature.bounds.extend(config.bounds.iter().copied());
        }
        for &action in signature.actions.keys() {
            signature.by_name.entry(self.action(action).name.clone()).or_default().push(action);
        }
        let signature = Rc::new(signature);
        self.vocabulary.signatures.insert(configs, signature.clone());
        signature
    }

    /// Reports what is wrong in a config's own clauses, whether or not a machine uses them.
    pub(super) fn check_config(&mut self, id: ConfigId) {
        let config = self.resolved_config(id);
        let own = Rc::new(Signature {
            actions: config
                .actions
                .iter()
                .filter(|(_, constrained)| constrained.is_some())
                .copied()
                .collect(),
            domains: config.domains.iter().copied().collect(),
            ..Signature::default()
        });
        self.constraints(&own);
        self.type_domains(&own);
    }

    fn resolved_config(&mut self, id: ConfigId) -> Rc<ResolvedConfig<'w>> {
        if let Some(known) = self.vocabulary.configs.get(&id) {
            return known.clone();
        }
        let mut config = ResolvedConfig::default();
        for clause in &self.scripts.configs[id].clauses {
            if let Err(error) = self.resolve_clause(clause, &mut config) {
                match clause {
                    Clause::Import(..) => config.broken.push((None, error.clone())),
                    Clause::Action(it) => config.broken.push((Some(it.name.name.clone()), error.clone())),
                    _ => {}
                }
                // As with `action all`, a type from a binary reference matters only where it is used.
                if !matches!(clause, Clause::Action(action) if self.may_need_binary(action)) {
                    self.diagnostics.push(error);
                }
            }
        }
        let config = Rc::new(config);
        self.vocabulary.configs.insert(id, config.clone());
        config
    }

    fn resolve_clause(&mut self, clause: &'w Clause, config: &mut ResolvedConfig<'w>) -> Result<()> {
        match clause {
            Clause::Import(visibility, ty) => {
                for (name, action) in self.import(*visibility, ty)? {
                    match action {
                        Ok(action) => config.actions.push((action, None)),
                        Err(error) => config.broken.push((Some(name), error)),
                    }
                }
            }
            Clause::Action(action) if action.is_excluded => {
                config.excluded.push(self.declare_action(action)?)
            }
            Clause::Action(action) => {
                let constrained = action.constraint.is_some().then_some(&**action);
                config.actions.push((self.declare_action(action)?, constrained));
            }
            Clause::Domain(ty, domain) => config.domains.push((self.value_type(ty)?.model, domain)),
            Clause::Bound(ty, bound) => config.bounds.push((self.value_type(ty)?.model, *bound)),
            Clause::Switch(_) => {}
        }
        Ok(())
    }

    pub(super) fn type_domains(&mut self, signature: &Rc<Signature<'w>>) -> Vec<(TypeId, Pattern)> {
        let frame = Frame::new(signature.clone());
        let domains = signature.domains.iter().filter_map(|(&ty, domain)| {
            let pattern = self.pattern(&frame, domain, ty);
            Some((self.compiler.type_id(ty), self.or_report(pattern)?))
        });
        domains.collect()
    }

    pub(super) fn constraints(&mut self, signature: &Rc<Signature<'w>>) -> Vec<ActionConstraint> {
        let frame = Frame::new(signature.clone());
        let constraints = signature.actions.iter().filter_map(|(&action, declaration)| {
            let constraint = self.constraint(&frame, action, (*declaration)?);
            self.or_report(constraint)
        });
        constraints.collect()
    }

    fn constraint(
        &mut self,
        frame: &Frame<'w>,
        action: ActionId,
        declaration: &cord::Action,
    ) -> Result<ActionConstraint> {
        // This declaration may name the parameters otherwise than the first did.
        let mut names = declaration.parameters.iter().map(|parameter| parameter.name.clone());
        let is_taken = |name: &str| declaration.parameters.iter().any(|it| &*it.name.name == name);
        let slots = self.action(action).slots.iter().map(|slot| {
            let own_name = if is_taken(&slot.name) { "return" } else { &slot.name };
            let name = match slot.role {
                Role::Receiver | Role::Result => None,
                _ => names.next(),
            };
            let name = name.unwrap_or_else(|| super::types::ident(own_name, declaration.name.span));
            Parameter { name, ty: slot.ty.model, passing: Passing::Value }
        });
        let slots: Vec<_> = slots.collect();
        let mut constraint = ActionConstraint { action, domains: Vec::new(), code: None };
        match &declaration.constraint {
            Some(Constraint::Code(code)) => constraint.code = Some(self.condition_function(code, slots)?),
            Some(Constraint::Domains(domains)) => {
                constraint.domains = self.domains(frame, domains, &slots)?
            }
            None => {}
        }
        Ok(constraint)
    }

    /// The patterns of `x in D, y.Field in E`, each with the index of the place that it names.
    pub(super) fn domains(
        &mut self,
        frame: &Frame<'w>,
        domains: &[(Vec<Ident>, Value)],
        places: &[Parameter],
    ) -> Result<Vec<(usize, Pattern)>> {
        let resolved = domains.iter().map(|(path, domain)| {
            let Ident { name, span } = &path[0];
            let index = places.iter().position(|place| place.name.name == *name).ok_or_else(|| {
                Diagnostic::error(*span, format!("`where` names `{name}`, which is not declared here"))
                    .suggesting(name, places.iter().map(|place| &place.name.name))
            })?;
            let mut types = vec![places[index].ty];
            for field in &path[1..] {
                types.push(self.field_type(types[types.len() - 1], field)?);
            }
            let mut pattern = self.pattern(frame, domain, types[types.len() - 1])?;
            for (field, &owner) in path[1..].iter().zip(&types).rev() {
                pattern =
                    Pattern::Record(self.compiler.type_id(owner), vec![(field.name.to_string(), pattern)]);
            }
            Ok((index, pattern))
        });
        resolved.collect()
    }
}
