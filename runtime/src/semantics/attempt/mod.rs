//! One try at a step: the action and the values that its operands have agreed on so far.

pub mod conclude;
pub mod data;
pub mod details;
pub mod flow;
pub mod focus;
pub mod label;
pub mod narrow;
pub mod refusal;
pub mod search;
pub mod survey;
pub mod symbolic;

use std::borrow::Cow;
use std::sync::Arc;

use mvm_compiler::machine::{Action, ActionId, Code, Phase, Symbol, VariableId};
use mvm_vm::open::{Cells, Term};
use mvm_vm::{Context, Span};
use smallvec::SmallVec;

use self::data::Data;
use self::survey::Guesses;
use crate::graph::{Fault, Flags, Label};
use crate::semantics::operators::model_program::ModelProgram;
use crate::semantics::operators::rule::Rule;
use crate::semantics::operators::signature::Signature;
use crate::semantics::shared::Shared;
use crate::semantics::state::{Header, PendingCall};
use crate::semantics::{Aim, Flow, Focus, Subject, require};

/// A value of the step.
#[derive(Clone, Default)]
pub struct SlotValue {
    /// `None` while nothing has looked at it.
    pub term: Option<Term>,
    /// A rule has taken or produced it.
    pub in_rule: bool,
    /// What a whole rule has left in a `ref` parameter.
    pub returned: Option<Term>,
}

/// The tries at the steps of one state. What belongs to a single try is renewed by `restart`.
pub struct Attempt<'m> {
    pub machine: &'m Arc<Shared>,
    pub subject: &'m Subject,
    pub focus: &'m Focus,
    pub aim: Option<&'m Aim>,
    /// The actions whose values the aim has narrowed in any try.
    pub narrowed: SmallVec<[ActionId; 2]>,
    pub cx: &'m mut Context,
    pub source: &'m Header,
    pub source_data: &'m [u8],
    /// Each is set by its `let` or rule before anything reads it.
    pub variables: &'m mut [Option<Term>],
    /// In a survey, what stands in for the domains that depend on the state.
    pub guesses: Option<&'m Guesses<'m>>,
    /// Whether any try has run a rule, or code of the script.
    pub has_run_code: bool,
    pub has_asked_acceptance: bool,
    pub tries: u64,
    /// The condition that was false, where those are explained.
    pub refusal: Option<Box<Fault>>,

    pub data: Data<'m>,
    pub call: Option<Cow<'m, PendingCall>>,
    pub modes: Vec<usize>,
    /// Of operand, action and rule.
    pub choices_made: usize,
    /// The number of rows from which its own was drawn.
    pub rows: u128,
    /// Whether outputs may stay open.
    pub keeps_outputs: bool,
    pub symbol: Option<Symbol>,
    pub slots: SmallVec<[SlotValue; 8]>,
    /// The action must be in all of these.
    limits: Vec<&'m Signature>,
    /// The slots get values at the end of the step.
    pub expands_inputs: bool,
    pub expands_outputs: bool,
    /// To run once all operands have taken their part.
    pub postconditions: Vec<(&'m Code, Vec<Term>)>,
    /// The model programs that take part.
    pub programs: SmallVec<[&'m ModelProgram; 2]>,
    /// Makes the target an error state.
    pub fault: Option<Box<Fault>>,
    /// It is an invariant that does.
    pub breaks_invariant: bool,
    /// The rule that makes the step, or else its place in the script.
    pub origin: Span,
    /// The rules that take part, each with whether all combinations of its arguments are wanted.
    /// They run once all operands have had their say on the values.
    pub rules: SmallVec<[(&'m Rule, bool); 2]>,
    rules_run: usize,
    /// The label of a recorded step that is taken as it stands.
    pub replayed: Option<Arc<Label>>,
    /// The bounds that cut a recorded graph in this state.
    pub stopped: Flags,
}

impl<'m> Attempt<'m> {
    pub fn new(
        subject: &'m Subject,
        cx: &'m mut Context,
        variables: &'m mut [Option<Term>],
        (source, source_data): &'m (Header, &'m [u8]),
        focus: &'m Focus,
    ) -> Attempt<'m> {
        cx.cells.salt = source.control.progress();
        Attempt {
            machine: &subject.machine,
            subject,
            focus,
            aim: None,
            narrowed: SmallVec::new(),
            rows: 1,
            cx,
            source,
            source_data,
            variables,
            guesses: None,
            has_run_code: false,
            has_asked_acceptance: false,
            tries: 0,
            refusal: None,
            choices_made: 0,
            keeps_outputs: false,
            breaks_invariant: false,
            data: Data::of(source, Cow::Borrowed(source_data)),
            call: None,
            modes: Vec::new(),
            symbol: None,
            slots: SmallVec::new(),
            limits: Vec::new(),
            expands_inputs: false,
            expands_outputs: false,
            postconditions: Vec::new(),
            programs: SmallVec::new(),
            fault: None,
            origin: Span::default(),
            rules: SmallVec::new(),
            rules_run: 0,
            replayed: None,
            stopped: Flags::NONE,
        }
    }

    /// Goes back to the source state.
    pub fn restart(&mut self) {
        self.tries += 1;
        self.cx.cells.reset(&self.source.cells);
        self.cx.cells.goals.settings = self.machine.settings;
        self.data = Data::of(self.source, Cow::Borrowed(self.source_data));
        self.call = self.source.call.as_ref().map(Cow::Borrowed);
        self.modes.clone_from(&self.source.modes);
        (self.symbol, self.fault, self.replayed) = (None, None, None);
        (self.expands_inputs, self.expands_outputs) = (false, false);
        self.origin = Span::default();
        self.rules.clear();
        (self.rules_run, self.rows) = (0, 1);
        self.slots.clear();
        self.limits.clear();
        self.postconditions.clear();
        self.programs.clear();
        (self.choices_made, self.keeps_outputs, self.breaks_invariant) = (0, false, false);
    }

    pub fn cells(&mut self) -> &mut Cells {
        &mut self.cx.cells
    }

    pub fn action(&self, action: ActionId) -> &'m Action {
        &self.machine.definition.actions[action]
    }

    /// The step's action if that is settled: by an operand, or by the call that must return.
    pub fn settled_symbol(&self) -> Option<Symbol> {
        let pending = self.call.as_ref().map(|call| Symbol { action: call.action, phase: Phase::Return });
        self.symbol.or(pending)
    }

    /// Makes `symbol` the step's action, or checks that it is.
    pub fn perform(&mut self, symbol: Symbol) -> Flow<()> {
        require(self.settled_symbol().map_or(symbol.phase != Phase::Return, |settled| settled == symbol))?;
        if self.symbol.replace(symbol).is_some() {
            return Ok(());
        }
        require(self.aim.is_none_or(|aim| aim.allows(symbol.action)))?;
        require(self.limits.iter().all(|limit| limit.contains(symbol)))?;
        match &self.call {
            Some(call) => {
                let value = |term: &Option<Term>| SlotValue {
                    term: term.clone(),
                    in_rule: term.is_some(),
                    returned: None,
                };
                self.slots.extend(call.slots.iter().map(value));
            }
            None => self.slots.resize(self.action(symbol.action).slots.len(), SlotValue::default()),
        }
        Ok(())
    }

    /// Allows only the actions of `signature` for this step.
    pub fn limit_to(&mut self, signature: &'m Signature) -> Flow<()> {
        self.limits.push(signature);
        require(self.settled_symbol().is_none_or(|symbol| signature.contains(symbol)))
    }

    /// A value of the step, which starts as an open one.
    pub fn slot(&mut self, at: usize) -> Term {
        let action = self.symbol.map_or(0, |symbol| symbol.action);
        let (ty, name) = (self.action(action).slots[at].ty, &self.machine.slot_names[action][at]);
        self.slots[at].term.get_or_insert_with(|| self.cx.cells.fresh(ty, name)).clone()
    }

    /// Requires a value of the step to be `term`.
    pub fn supply(&mut self, at: usize, term: Term) -> Flow<()> {
        match &self.slots[at].term {
            Some(known) => {
                self.cx.cells.widen(known);
                self.cx.cells.require_equal(known, &term)?;
            }
            None => self.slots[at].term = Some(term),
        }
        Ok(())
    }

    pub fn variable(&mut self, variable: VariableId) -> Term {
        let (ty, name) =
            (self.machine.definition.variables[variable].ty, &self.machine.variable_names[variable]);
        let fresh = || self.cx.cells.fresh(ty, name);
        self.variables[variable].get_or_insert_with(fresh).clone()
    }

    /// The slots that the step's label shows.
    pub fn shown_slots(&self) -> impl Iterator<Item = usize> + use<'m> {
        let symbol = self.symbol.filter(|_| self.replayed.is_none());
        let slots = symbol.map_or(&[][..], |symbol| &self.action(symbol.action).slots);
        (0..slots.len()).filter(move |&at| symbol.is_some_and(|symbol| slots[at].role.is_in(symbol.phase)))
    }

    pub fn has_run_rules(&self) -> bool {
        self.rules_run > 0
    }

    /// Runs the rules that have not run yet.
    pub fn run_rules(&mut self) -> Flow<()> {
        while let Some(&(rule, lists_values)) = self.rules.get(self.rules_run) {
            self.rules_run += 1;
            rule.run(lists_values, self)?;
        }
        Ok(())
    }

    /// Makes the target an error state, unless it is one already.
    pub fn fail(&mut self, message: String, span: Span) {
        let location = self.machine.sources.locate(span);
        self.fault.get_or_insert_with(|| Box::new(Fault { message, location, stack: Vec::new() }));
    }
}
