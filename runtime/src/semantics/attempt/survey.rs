//! Works out which rules a state may call, and with which arguments, without taking the steps.
//!
//! It runs on a packed state under observation. Whatever it finds before code looks at the state
//! holds for all states with the same header.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;
use mvm_compiler::machine::{Code, Phase, Symbol};
use mvm_vm::open::{Choosing, Domain, Fork, Term};
use mvm_vm::{Context, FuncId, Span, TypeId};

use super::conclude::ANYTHING;
use super::label::LabelKey;
use crate::Result;
use crate::semantics::{Attempt, Flow, Focus, Halt, Node, Stepper};

/// Open arguments with no more rows than this are listed, rather than left to each state.
const MOST_UNBOUNDED_ROWS: u128 = 256;
/// Where some must be left to each state, the first ones are still listed up to this many rows.
const MOST_LEADING_ROWS: u128 = 16;

/// What became of the tries within one focus.
pub struct Surveyed {
    pub focus: Focus,
    /// Its action and its first rule, as far as those are settled.
    pub symbol: Option<Symbol>,
    pub rule: Option<Span>,
    pub finding: Finding,
}

pub enum Finding {
    Known(Box<Sketch>),
    /// Which steps there are depends on the state.
    Undecided,
    /// Only the general expander can make these steps, for this reason.
    Awkward(&'static str),
}

/// A step whose rules have yet to run.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sketch {
    pub calls: Vec<RuleCall>,
    /// In the order of the action's slots.
    pub outputs: Vec<RuleOutput>,
    /// The model programs that take part.
    pub programs: Vec<Span>,
    pub choosing: Choosing,
    /// Each value must be among the members that the function gives.
    pub members: Vec<(Term, FuncId)>,
    /// With the calls, these tell whether two tries make the same step.
    label: LabelKey,
    target: Vec<u64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RuleCall {
    pub function: FuncId,
    pub arguments: Vec<RuleArgument>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RuleArgument {
    pub ty: TypeId,
    pub is_by_reference: bool,
    pub value: Term,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RuleOutput {
    pub slot: usize,
    pub call: usize,
    /// Which of the call's arguments by reference it is; none for its result.
    pub variable: Option<usize>,
    pub ty: TypeId,
}

impl Sketch {
    /// Equal for tries that make the same step wherever both are enabled.
    pub fn step(&self) -> impl Eq + std::hash::Hash {
        (&self.calls, &self.label, &self.target)
    }
}

/// Stands in for the domains that depend on the state, with the members that they are known to have.
pub struct Guesses<'a> {
    known: &'a dyn Fn(FuncId) -> Option<Vec<Term>>,
    /// Each domain met, and whether it is guessed.
    domains: RefCell<IndexMap<FuncId, (Rc<Domain>, bool)>>,
    /// Of the present try.
    members: RefCell<Vec<(Term, FuncId)>>,
}

impl<'a> Guesses<'a> {
    pub fn new(known: &'a dyn Fn(FuncId) -> Option<Vec<Term>>) -> Self {
        Guesses { known, domains: RefCell::default(), members: RefCell::default() }
    }

    /// The functions whose members were guessed.
    pub fn functions(self) -> impl Iterator<Item = FuncId> {
        self.domains.into_inner().into_iter().filter(|(_, domain)| domain.1).map(|(function, _)| function)
    }
}

impl Stepper {
    /// `cx` holds the data, under observation, and `state` has the header.
    pub fn survey(
        &mut self,
        cx: &mut Context,
        state: &[u64],
        focus: &Focus,
        guesses: Option<&Guesses<'_>>,
    ) -> Result<Vec<Surveyed>> {
        let (source, found) = (crate::semantics::state::decode(state), RefCell::new(Vec::new()));
        let mut attempt = Attempt::new(&self.source, cx, &mut self.variables, &source, focus);
        attempt.guesses = guesses;
        let add = |attempt: &Attempt<'_>, values, finding| {
            let structure = attempt.cx.cells.trail.taken(|fork| fork == Fork::Structure).collect();
            let (focus, rule) = (Focus { structure, values, choices: Vec::new() }, attempt.rules.first());
            let (symbol, rule) = (attempt.symbol, rule.map(|(rule, _)| rule.span()));
            found.borrow_mut().push(Surveyed { focus, symbol, rule, finding });
            Ok(())
        };
        attempt.search(
            |attempt| match attempt.sketch(&self.source.root) {
                _ if attempt.cx.cells.trail.repeats() => Ok(()),
                Ok((values, finding)) => add(attempt, values, finding),
                Err(Halt::Undecided) => add(attempt, Vec::new(), Finding::Undecided),
                Err(Halt::Fatal(_)) => add(attempt, Vec::new(), Finding::Awkward(FAILS)),
                Err(halt) => Err(halt),
            },
            |attempt, _| {
                attempt.cx.cells.trail.abandon_values();
                add(attempt, Vec::new(), Finding::Awkward(FAILS))
            },
        )?;
        drop(attempt);
        Ok(found.into_inner())
    }
}

const FAILS: &str = "finding its arguments can fail, or needs the whole state";

impl<'m> Attempt<'m> {
    /// The members that `code` gives `term`, if a survey can tell without running it in each try.
    pub fn guess(&mut self, term: &Term, code: &Code) -> Flow<Option<Rc<Domain>>> {
        let Some(guesses) = self.guesses.filter(|_| code.arguments.is_empty()) else {
            return Ok(None);
        };
        if !guesses.domains.borrow().contains_key(&code.function) {
            let known = (guesses.known)(code.function);
            let (members, is_guessed) = match (self.members(code), known) {
                (Err(Halt::Undecided), Some(known)) => (known, true),
                (members, _) => (members?, false),
            };
            if members.iter().any(is_fleeting) || self.cx.has_changed_state() {
                return Ok(None);
            }
            guesses.domains.borrow_mut().insert(code.function, (Rc::new(Domain::among(members)), is_guessed));
        }
        self.load()?;
        let (domain, is_guessed) = guesses.domains.borrow()[&code.function].clone();
        guesses.members.borrow_mut().extend(is_guessed.then(|| (term.clone(), code.function)));
        Ok(Some(domain))
    }

    /// One try of a survey. Gives the values that narrow its focus.
    fn sketch(&mut self, root: &'m Node) -> Flow<(Vec<Term>, Finding)> {
        let awkward = |reason| Ok((Vec::new(), Finding::Awkward(reason)));
        self.guesses.inspect(|guesses| guesses.members.borrow_mut().clear());
        let control = root.step(&self.source.control, self)?;
        if self.has_run_rules() || !self.postconditions.is_empty() || self.fault.is_some() {
            return awkward("it is under a postcondition or a parameter expansion");
        }
        if self.cx.has_changed_state() {
            return awkward("code in the script changes the state");
        }
        self.apply_focus()?;
        let members = self.guesses.map(|guesses| guesses.members.borrow().clone()).unwrap_or_default();
        let is_product = self.rules.iter().all(|&(_, lists_values)| lists_values);
        if !is_product && !members.is_empty() {
            return Err(Halt::Undecided);
        }
        let (mut calls, mut outputs) = (Vec::new(), Vec::new());
        for (rule, _) in self.rules.clone() {
            outputs.extend(rule.outputs(calls.len(), self));
            calls.push(rule.sketch(self));
        }
        outputs.sort_by_key(|output| output.slot);
        let is_contested = |output: &RuleOutput| {
            let slot = &self.slots[output.slot];
            let is_read = calls[output.call]
                .arguments
                .iter()
                .any(|argument| Some(&argument.value) == slot.term.as_ref());
            // A scenario's variable may stand for what the step shows, and the rule then gives it its value.
            let is_shown = self.shown_slots().any(|at| at == output.slot);
            let is_claimed = |term: &Term| is_shown || !self.cx.cells.is_untouched(term);
            !is_read && (slot.in_rule || slot.term.as_ref().is_some_and(is_claimed))
        };
        if outputs.iter().any(is_contested) || outputs.array_windows().any(|[a, b]| a.slot == b.slot) {
            return awkward("its outputs must agree with values from elsewhere");
        }
        let inputs: Vec<Term> =
            calls.iter().flat_map(|call| &call.arguments).map(|it| it.value.clone()).collect();
        if !self.bound(&inputs, is_product)? {
            let leading = if is_product && members.is_empty() { self.leading_values()? } else { Vec::new() };
            return Ok((leading, Finding::Undecided));
        }
        let choosing = self.rules.iter().map(|&(rule, lists_values)| rule.choosing(lists_values, self)).min();
        let mut programs: Vec<Span> = self.programs.iter().map(|program| program.span).collect();
        programs.dedup();
        let (values, label, target) = self.conclude_without_rules(control, &outputs)?;
        let cells = &self.cx.cells;
        calls
            .iter_mut()
            .flat_map(|call| &mut call.arguments)
            .for_each(|it| it.value = cells.resolve(&it.value));
        let members: Vec<_> =
            members.iter().map(|(term, function)| (cells.resolve(term), *function)).collect();
        let arguments = calls.iter().flat_map(|call| &call.arguments).map(|argument| &argument.value);
        let shown = values.iter().filter(|value| **value != ANYTHING);
        if label.is_symbolic()
            || !arguments
                .chain(shown)
                .chain(members.iter().map(|it| &it.0))
                .all(|it| it.is_ground() && !is_fleeting(it))
        {
            return awkward("its values stay symbolic, or hold objects that no label has shown");
        }
        let choosing = choosing.unwrap_or_default();
        let sketch = Sketch { calls, outputs, programs, choosing, members, label, target };
        Ok((values, Finding::Known(Box::new(sketch))))
    }

    /// Gives the arguments their values, by running the rules as far as that is needed. False if
    /// that takes a look at the state.
    fn bound(&mut self, inputs: &[Term], is_product: bool) -> Flow<bool> {
        let rows = |attempt: &Self| attempt.cx.cells.product_size(inputs).filter(|_| is_product);
        let is_combined = self.symbol.is_some_and(|symbol| self.machine.is_combined(symbol.action));
        let is_settled = !is_combined && self.cx.cells.product_size(inputs) == Some(1);
        if !is_settled && rows(self).is_none_or(|rows| rows > self.cx.cells.goals.settings.limit.into()) {
            let slots = self.slots.clone();
            self.cx.cells.goals.is_survey = is_product;
            match self.run_rules() {
                Err(Halt::Undecided) if rows(self).is_some_and(|rows| rows <= MOST_UNBOUNDED_ROWS) => {}
                Err(Halt::Undecided) => return Ok(false),
                outcome => outcome?,
            }
            self.cx.cells.goals.is_survey = false;
            self.slots = slots;
        }
        Ok(true)
    }

    /// The first values of the label, as far as they are few.
    fn leading_values(&mut self) -> Flow<Vec<Term>> {
        let terms: Vec<Term> = self.shown_slots().map_while(|at| self.slots[at].term.clone()).collect();
        let is_few = |&count: &usize| {
            self.cx.cells.product_size(&terms[..count]).is_some_and(|rows| rows <= MOST_LEADING_ROWS)
        };
        let count = (1..=terms.len()).take_while(is_few).last().unwrap_or(0);
        let values: Vec<Term> =
            terms[..count].iter().map(|term| self.cells().ground(term)).collect::<Result<_, _>>()?;
        Ok(values.into_iter().take_while(|value| !is_fleeting(value)).collect())
    }

    /// Ends the try as if the rules had run and left their outputs unknown.
    fn conclude_without_rules(
        &mut self,
        control: crate::semantics::Control,
        outputs: &[RuleOutput],
    ) -> Flow<(Vec<Term>, LabelKey, Vec<u64>)> {
        let is_call = self.symbol.is_some_and(|symbol| symbol.phase == Phase::Call);
        for output in outputs {
            if !(is_call && self.shown_slots().any(|at| at == output.slot)) {
                self.slots[output.slot] = Default::default();
            }
        }
        self.expand()?;
        self.cells().settle()?;
        if self.shown().iter().any(|value| *value != ANYTHING && is_fleeting(&self.cx.cells.resolve(value))) {
            return Err(Halt::Fault(Box::default()));
        }
        self.data.loaded = false;
        let (values, reached) = self.show_and_reach(control)?;
        let (label, mut target) = (self.label_key(&values)?.without_captures(), Vec::new());
        self.encode(reached, &mut target);
        Ok((values, label, target))
    }
}

/// Whether it names an object by its address.
fn is_fleeting(term: &Term) -> bool {
    term.any(&mut |part| matches!(part, Term::Unexposed(_)))
}
