//! One rule: takes its arguments from the step, runs, and gives the step its outputs.

use mvm_compiler::machine::{self, ExpansionPoint, Passing, Pattern, Phase, Role, VariableId};
use mvm_vm::open::{Choosing, Domain, Strategy, Term};
use mvm_vm::{FuncId, Span, TypeId, TypeKind, Words};
use smallvec::SmallVec;

use super::matcher::Matcher;
use super::model_program::ModelProgram;
use crate::semantics::attempt::survey::{RuleArgument, RuleCall, RuleOutput};
use crate::semantics::shared::Shared;
use crate::semantics::{Attempt, Flow, require};

/// With up to this many rows of arguments, a rule is called with each; past it, running the rule
/// on open values is faster. The steps are the same.
const MOST_LISTED_ROWS: u128 = 128;

pub struct Rule {
    definition: machine::Rule,
    /// The receiver, if it has one, then the parameters.
    parameters: Vec<Parameter>,
    /// The patterns of the slots that the rule takes or fixes.
    inputs: Vec<(usize, Matcher)>,
    /// The slots that it fills, each from a variable.
    outputs: Vec<(usize, VariableId)>,
    modes_from: Vec<usize>,
    modes_to: Vec<usize>,
}

struct Parameter {
    variable: VariableId,
    ty: TypeId,
    passing: Passing,
    domain: Option<Matcher>,
    /// Of a class of the model, so that it ranges over the exposed objects.
    is_object: bool,
    /// The action allows objects of more classes than it does.
    is_narrower: bool,
}

impl Rule {
    pub fn new(definition: &machine::Rule, machine: &Shared) -> Rule {
        let (slots, variables) =
            (&machine.definition.actions[definition.action.action].slots, &machine.definition.variables);
        let parameter = |variable: VariableId, passing: Passing, domain: Option<&Pattern>| {
            let ty = variables[variable].ty;
            let def = machine.vm.program().ty(ty);
            let is_object = matches!(def.kind, TypeKind::Class | TypeKind::Opaque)
                && !def.full_name.starts_with("System.");
            let mut places = definition
                .action
                .slots
                .iter()
                .zip(slots)
                .filter(|(pattern, _)| named(pattern) == Some(variable));
            let is_narrower = is_object && places.any(|(_, slot)| slot.ty != ty);
            Parameter {
                variable,
                ty,
                passing,
                domain: domain.map(|domain| machine.matcher(domain, ty)),
                is_object,
                is_narrower,
            }
        };
        let receiver = definition.receiver.map(|this| parameter(this, Passing::Value, None));
        let declared =
            definition.parameters.iter().map(|p| parameter(p.variable, p.passing, p.domain.as_ref()));
        let parameters: Vec<Parameter> = receiver.into_iter().chain(declared).collect();

        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (at, (pattern, slot)) in definition.action.slots.iter().zip(slots).enumerate() {
            if matches!(pattern, Pattern::Any)
                || (definition.action.phase == Some(Phase::Call) && !slot.role.is_in(Phase::Call))
            {
                continue;
            }
            let variable = named(pattern);
            let passing = match parameters.iter().find(|parameter| Some(parameter.variable) == variable) {
                Some(parameter) => parameter.passing,
                None if variable.is_some() && variable == definition.result => Passing::Out,
                None => Passing::Value,
            };
            if passing != Passing::Out {
                inputs.push((at, machine.matcher(pattern, slot.ty)));
            }
            if passing == Passing::Out || (passing == Passing::Ref && definition.action.phase.is_none()) {
                outputs.extend(variable.map(|variable| (at, variable)));
            }
        }
        Rule {
            parameters,
            inputs,
            outputs,
            modes_from: machine.modes_named(&definition.modes_from),
            modes_to: machine.modes_named(&definition.modes_to),
            definition: definition.clone(),
        }
    }

    pub fn span(&self) -> Span {
        self.definition.span
    }

    pub fn function(&self) -> FuncId {
        self.definition.function
    }

    pub fn is_expanded(&self) -> bool {
        self.definition.expansion_point != ExpansionPoint::None
    }

    /// Whether it stands for a call and its return.
    pub fn is_whole(&self) -> bool {
        self.definition.action.phase.is_none()
    }

    /// Matches the rule's pattern with the step, and makes its mode transition.
    pub fn take_inputs(&self, attempt: &mut Attempt<'_>) -> Flow<()> {
        require(self.modes_from.iter().all(|tag| attempt.modes.contains(tag)))?;
        if !self.modes_from.is_empty() || !self.modes_to.is_empty() {
            attempt.modes.retain(|tag| !self.modes_from.contains(tag) && !self.modes_to.contains(tag));
            attempt.modes.extend(&self.modes_to);
            attempt.modes.sort_unstable();
        }
        self.parameters.iter().for_each(|parameter| attempt.variables[parameter.variable] = None);
        for (slot, matcher) in &self.inputs {
            matcher.require_slot(*slot, attempt)?;
            attempt.slots[*slot].in_rule = true;
        }
        Ok(())
    }

    /// Applies the domains of its parameters.
    pub fn constrain(&self, program: &ModelProgram, attempt: &mut Attempt<'_>) -> Flow<()> {
        self.taken().try_for_each(|parameter| parameter.constrain(program, attempt))?;
        // A domain may hold `null`, on which nothing can be called.
        if let Some(this) = self.definition.receiver.filter(|_| self.parameters[0].is_object) {
            let receiver = attempt.variable(this);
            attempt.cells().restrict(&receiver, &Domain::among(vec![Term::Null]).complement())?;
        }
        Ok(())
    }

    /// The parameters through which it takes values.
    fn taken(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|parameter| parameter.passing != Passing::Out)
    }

    /// With `lists_values`, every combination of the arguments' values is wanted in the end.
    pub fn run(&self, lists_values: bool, attempt: &mut Attempt<'_>) -> Flow<()> {
        let inputs: SmallVec<[Term; 4]> =
            self.taken().map(|parameter| attempt.variable(parameter.variable)).collect();
        let is_expanded =
            attempt.expands_outputs || attempt.symbol.is_some_and(|symbol| symbol.phase == Phase::Call);
        attempt.cx.cells.choosing = self.choosing(lists_values, attempt);
        let cells = attempt.cells();
        match self.definition.expansion_point {
            ExpansionPoint::None => cells.goals.settings.strategy = Strategy::None,
            ExpansionPoint::OnEntry => cells.expand(&inputs)?,
            _ if lists_values && cells.product_size(&inputs).is_some_and(|rows| rows <= MOST_LISTED_ROWS) => {
                inputs.iter().try_for_each(|input| cells.ground(input).map(drop))?;
            }
            point @ (ExpansionPoint::OnExit | ExpansionPoint::OnBranch) => {
                // Rows that are chosen before the first branch owe nothing to the paths after it.
                cells.goals.covers_paths &= point == ExpansionPoint::OnExit;
                cells.hand_to_rule(&inputs, is_expanded);
            }
        }
        self.call(attempt)?;
        let slots = &attempt.action(self.definition.action.action).slots;
        for &(slot, variable) in &self.outputs {
            let value = attempt.variable(variable);
            attempt.slots[slot].in_rule = true;
            match slots[slot].role {
                Role::Ref if self.is_whole() => attempt.slots[slot].returned = Some(value),
                _ => attempt.supply(slot, value)?,
            }
        }
        Ok(())
    }

    /// Calls the rule with its variables, and puts what it gives back into them.
    fn call(&self, attempt: &mut Attempt<'_>) -> Flow<()> {
        attempt.load()?;
        let (mut words, mut written) = (Words::new(), SmallVec::<[_; 2]>::new());
        for parameter in &self.parameters {
            let term = parameter.argument(attempt);
            let value = attempt.words(parameter.ty, &term)?;
            if parameter.passing == Passing::Value {
                words.extend(value);
                continue;
            }
            let address = attempt.cx.new_variable(&value);
            let address = attempt.check(address)?;
            words.push(address);
            written.push((parameter, address, value.len()));
        }
        let result = attempt.invoke(self.definition.function, &words)?;
        for (parameter, address, length) in written {
            let words = Words::from_slice(attempt.cx.referent(address, length));
            attempt.variables[parameter.variable] = Some(attempt.term(parameter.ty, &words)?);
        }
        if let Some(variable) = self.definition.result {
            attempt.variables[variable] =
                Some(attempt.term(attempt.machine.definition.variables[variable].ty, &result)?);
        }
        Ok(())
    }

    pub fn choosing(&self, lists_values: bool, attempt: &Attempt<'_>) -> Choosing {
        let shows_outputs =
            !self.outputs.is_empty() && attempt.symbol.is_some_and(|it| it.phase != Phase::Call);
        match self.outputs.is_empty() {
            _ if !lists_values || shows_outputs => Choosing::Lazily,
            true => Choosing::Eagerly,
            false if attempt.keeps_outputs => Choosing::Lazily,
            false => Choosing::AmongLists,
        }
    }

    /// The call that it would make.
    pub fn sketch(&self, attempt: &mut Attempt<'_>) -> RuleCall {
        let argument = |parameter: &Parameter| RuleArgument {
            ty: parameter.ty,
            is_by_reference: parameter.passing != Passing::Value,
            value: parameter.argument(attempt),
        };
        RuleCall {
            function: self.definition.function,
            arguments: self.parameters.iter().map(argument).collect(),
        }
    }

    /// What it gives back, if it is the step's call with this number.
    pub fn outputs(&self, call: usize, attempt: &Attempt<'_>) -> Vec<RuleOutput> {
        let output = |&(slot, variable): &(usize, VariableId)| {
            let mut by_reference =
                self.parameters.iter().filter(|parameter| parameter.passing != Passing::Value);
            let ty = attempt.machine.definition.variables[variable].ty;
            RuleOutput { slot, call, variable: by_reference.position(|it| it.variable == variable), ty }
        };
        self.outputs.iter().map(output).collect()
    }
}

impl Parameter {
    /// The value that the rule is called with.
    fn argument(&self, attempt: &mut Attempt<'_>) -> Term {
        match self.passing {
            Passing::Out => Term::zero(attempt.cx.program(), self.ty),
            Passing::Value | Passing::Ref => attempt.variable(self.variable),
        }
    }

    /// Applies its own domain, or else that of its type.
    fn constrain(&self, program: &ModelProgram, attempt: &mut Attempt<'_>) -> Flow<()> {
        let term = attempt.variable(self.variable);
        let of_type = program.type_domains.iter().find(|(ty, _)| *ty == self.ty);
        match (&self.domain, of_type) {
            (Some(domain), _) => domain.require(&term, attempt)?,
            (None, Some((_, domain))) if attempt.cells().is_untouched(&term) => {
                domain.require(&term, attempt)?
            }
            _ => {}
        }
        if self.is_object {
            attempt.load()?;
            let cells = attempt.cells();
            let instances = cells.instances(self.ty);
            if matches!(cells.free(&term), Some((_, Domain::Except(_)))) {
                cells.restrict(&term, &instances)?;
            } else if self.is_narrower {
                cells.restrict(&term, &instances.union(&Domain::Among(vec![Term::Null])))?;
            }
        }
        Ok(())
    }
}

/// The variable that a pattern consists of.
fn named(pattern: &Pattern) -> Option<VariableId> {
    match pattern {
        Pattern::Variable(variable, fields) if fields.is_empty() => Some(*variable),
        _ => None,
    }
}
