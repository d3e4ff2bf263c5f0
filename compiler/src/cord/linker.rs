//! The state of one link, and its entry points.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ahash::{AHashMap, AHashSet};
use indexmap::IndexMap;
use mvm_vm::{FuncId, Program};

use super::catalog::Catalog;
use super::declared::{ActionKey, Declared};
use super::scripts::{ConfigId, Scripts, substituted};
use super::signature::{ResolvedConfig, Signature};
use super::types::Binding;
use super::{Result, SwitchValue, Switches, gaps};
use crate::csharp::{Compiler, Parameter, Scope, Ty};
use crate::diagnostic::Diagnostic;
use crate::machine::{Expression, MachineDefinition, Predicate, Probe, Variable, VariableId};
use crate::source::{FileId, SourceMap, Span};
use crate::syntax::ast::{Expr, Ident, Name, Using};
use crate::syntax::cord;

pub struct Linker<'w> {
    pub(super) compiler: Compiler<'w>,
    pub(super) scripts: &'w Scripts,
    pub(super) sources: &'w SourceMap,
    scopes: RefCell<AHashMap<FileId, Scope>>,
    pub(super) catalog: Rc<Catalog<'w>>,
    /// Embedded code that is compiled already, by its place and the types of its parameters and result.
    pub(super) functions: AHashMap<(Span, Vec<Ty>), FuncId>,
    pub(super) vocabulary: Vocabulary<'w>,
    pub(super) explored: Explored<'w>,
    /// Set while validating, where a model program that was checked once need not be built again.
    pub(super) checked_programs: Option<AHashSet<ProgramKey>>,
    pub(super) all_scopes: OnceCell<Vec<String>>,
    pub(super) instance_predicates: Vec<Predicate>,
    /// The predicates that are static fields, by their full names.
    pub(super) stored_predicates: Vec<(String, Span)>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// The configs, scopes and features of a model program.
pub(super) type ProgramKey = (Vec<ConfigId>, Option<Vec<String>>, Option<Vec<String>>);

/// The actions and configs that are resolved so far. They hold for one choice of type bindings.
#[derive(Default)]
pub(super) struct Vocabulary<'w> {
    pub bindings: Vec<Binding>,
    pub actions: IndexMap<ActionKey, Declared>,
    pub configs: AHashMap<ConfigId, Rc<ResolvedConfig<'w>>>,
    pub signatures: AHashMap<Vec<ConfigId>, Rc<Signature<'w>>>,
}

/// What is gathered for the machine that is being linked.
#[derive(Default)]
pub(super) struct Explored<'w> {
    pub name: &'w str,
    pub switches: Switches,
    pub overrides: &'w [(String, SwitchValue)],
    pub variables: Vec<(Name, Ty)>,
    pub probes: IndexMap<String, Probe>,
    /// The machines whose bodies are being substituted, the explored one first.
    pub callers: Vec<&'w cord::MachineDeclaration>,
    pub depth: u32,
    pub size: usize,
    pub errors: usize,
    /// It is too large, too deep or too broken, which has been reported.
    pub is_refused: bool,
}

/// What names mean at one place in a machine or in a rule's pattern.
#[derive(Clone)]
pub(super) struct Frame<'w> {
    pub signature: Rc<Signature<'w>>,
    /// The innermost last.
    pub variables: Vec<VariableId>,
    /// For a rule, the scope of its C# file, which comes before that of the scripts.
    pub rule_scope: Option<Scope>,
}

impl<'w> Frame<'w> {
    pub fn new(signature: Rc<Signature<'w>>) -> Self {
        Self { signature, variables: Vec::new(), rule_scope: None }
    }
}

impl<'w> Linker<'w> {
    pub fn new(compiler: Compiler<'w>, scripts: &'w Scripts, sources: &'w SourceMap, projects: u32) -> Self {
        let mut diagnostics = Vec::new();
        let catalog = Rc::new(Catalog::read(&compiler, projects, &mut diagnostics));
        Self {
            scopes: RefCell::default(),
            compiler,
            scripts,
            sources,
            catalog,
            functions: AHashMap::new(),
            vocabulary: Vocabulary::default(),
            explored: Explored::default(),
            checked_programs: None,
            all_scopes: OnceCell::new(),
            instance_predicates: Vec::new(),
            stored_predicates: Vec::new(),
            diagnostics,
        }
    }

    /// The machine and its program, unless there is an error among the diagnostics.
    pub fn link(
        mut self,
        syntax: &'w cord::MachineDeclaration,
        overrides: &'w [(String, SwitchValue)],
    ) -> (Option<(Program, MachineDefinition)>, Vec<Diagnostic>) {
        let body = self.explore(syntax, overrides);
        let signature = self.signature(&syntax.configs);
        let compiler = &mut self.compiler;
        let explored = std::mem::take(&mut self.explored);
        let variables = explored.variables.into_iter();
        let machine = MachineDefinition {
            name: explored.name.to_owned(),
            span: syntax.name.span,
            switches: explored.switches,
            actions: self.vocabulary.actions.values().map(|it| it.linked(compiler)).collect(),
            variables: variables
                .map(|(name, ty)| Variable { name: name.to_string(), ty: compiler.type_id(ty) })
                .collect(),
            body,
            probes: explored.probes.into_values().collect(),
            instance_bounds: (signature.bounds.iter())
                .filter_map(|(&ty, &bound)| Some((compiler.type_id(ty), bound?)))
                .collect(),
        };
        let (program, diagnostics) = self.finish();
        (program.map(|program| (program, machine)), diagnostics)
    }

    /// The diagnostics of every config and machine, and of all the code that they reach.
    pub fn validate(mut self) -> Vec<Diagnostic> {
        self.checked_programs = Some(AHashSet::new());
        self.choose_bindings(None);
        for config in 0..self.scripts.configs.len() {
            self.check_config(config);
        }
        for machine in self.scripts.machines.values() {
            self.explore(machine, &[]);
            // Whatever invokes this machine would only be refused too, and as slowly.
            if self.explored.is_refused {
                break;
            }
        }
        for action in self.vocabulary.actions.values() {
            action.linked(&mut self.compiler);
        }
        self.finish().1
    }

    fn explore(
        &mut self,
        machine: &'w cord::MachineDeclaration,
        overrides: &'w [(String, SwitchValue)],
    ) -> Expression {
        self.explored = Explored { name: &machine.name.name, overrides, ..Explored::default() };
        self.explored.switches = self.overridden(self.scripts.switches(machine));
        self.choose_bindings(Some(machine));
        let body = self.substitute(machine, None, machine.name.span);
        self.or_report(body).unwrap_or(Expression::Sequence(Vec::new()))
    }

    pub(super) fn overridden(&mut self, mut switches: Switches) -> Switches {
        for (name, value) in self.explored.overrides {
            if Switches::canonical_name(name).is_none() && !switches.is_set(name) {
                let error = Diagnostic::unlocated(format!("there is no switch `{name}`"));
                self.diagnostics.push(error.suggesting(name, Switches::NAMES));
            } else if let Err(error) = switches.set(name, substituted(name, value, self.explored.name)) {
                self.diagnostics.push(Diagnostic::unlocated(error.to_string()));
            }
        }
        switches
    }

    fn finish(mut self) -> (Option<Program>, Vec<Diagnostic>) {
        let had_errors = self.has_errors();
        let (program, diagnostics) = self.compiler.finish();
        self.diagnostics.extend(diagnostics);
        // After an error, code that makes objects may be missing.
        if let Some(program) = program.as_ref().filter(|_| !had_errors) {
            self.diagnostics.extend(gaps::never_asked(&self.instance_predicates, program));
            self.diagnostics.extend(gaps::never_changed(&self.stored_predicates, program));
        }
        let is_sound = !self.diagnostics.iter().any(Diagnostic::is_error);
        (program.filter(|_| is_sound), self.diagnostics)
    }

    pub(super) fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Records a failure, so that the work can go on to find more.
    pub(super) fn or_report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// Adds a variable to `frame`, where it hides any of the same name.
    pub(super) fn declare(&mut self, frame: &mut Frame<'w>, name: Name, ty: Ty) -> VariableId {
        self.explored.variables.push((name, ty));
        frame.variables.push(self.explored.variables.len() - 1);
        self.explored.variables.len() - 1
    }

    pub(super) fn variable(&self, frame: &Frame<'w>, name: &str) -> Option<(VariableId, Ty)> {
        let all = &self.explored.variables;
        let id = frame.variables.iter().rfind(|&&id| &*all[id].0 == name)?;
        Some((*id, all[*id].1))
    }

    /// What the `using` clauses of all scripts make visible at `span`. Those of its own script come first.
    pub(super) fn scope_at(&self, span: Span) -> Scope {
        *self.scopes.borrow_mut().entry(span.file).or_insert_with(|| {
            let all = &self.scripts.usings;
            let usings = all.get(&span.file).into_iter().chain(all.values()).flatten();
            let mut seen = AHashSet::new();
            let is_new = |using: &&Using| {
                using.alias.is_some() || seen.insert((using.is_static, self.sources.text(using.target.span)))
            };
            self.compiler.scope(&usings.filter(is_new).cloned().collect::<Vec<_>>())
        })
    }

    /// The scope in which to resolve something that stands at `span`: a rule's own, unless only that of the scripts will do.
    pub(super) fn scope_for(&self, frame: &Frame<'w>, span: Span, works: impl Fn(Scope) -> bool) -> Scope {
        match frame.rule_scope {
            Some(own) if works(own) || !works(self.scope_at(span)) => own,
            _ => self.scope_at(span),
        }
    }

    /// The scope for an expression over `parameters`.
    pub(super) fn scope_for_value(&self, frame: &Frame<'w>, parameters: &[Parameter], value: &Expr) -> Scope {
        self.scope_for(frame, value.span, |scope| self.compiler.type_of(scope, parameters, value).is_ok())
    }
}

/// An error at the second of two equal names.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a Ident>) -> Result<()> {
    let mut seen = AHashSet::new();
    match names.into_iter().find(|ident| !seen.insert(&ident.name)) {
        Some(Ident { name, span }) => Err(Diagnostic::error(*span, format!("`{name}` is named twice"))),
        None => Ok(()),
    }
}
