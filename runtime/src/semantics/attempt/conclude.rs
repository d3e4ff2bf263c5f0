//! The end of a try: expands its parameters, checks the state that it reached, and encodes that.

use std::borrow::Cow;

use mvm_compiler::machine::{Phase, Role};
use mvm_vm::open::{CellId, CellList, Domain, Strategy, Term, UNBOUNDED};
use smallvec::SmallVec;

use crate::graph::Fault;
use crate::semantics::operators::model_program::check_invariants;
use crate::semantics::state::{self, ErrorMark, Header, PendingCall};
use crate::semantics::{Attempt, Control, Flow, Halt, require};

/// A state whose parts are final, and not yet encoded.
pub struct Reached {
    header: Header,
    /// `None` if the data is as the try found it.
    snapshot: Option<Vec<u8>>,
}

impl Attempt<'_> {
    /// Does what follows the operands' part in a step, and gives the values that its label shows.
    pub fn conclude(&mut self, control: Control) -> Flow<(Vec<Term>, Reached)> {
        self.narrow_before_rules()?;
        self.run_rules()?;
        self.run_postconditions()?;
        self.expand()?;
        let phase = self.symbol.map(|symbol| symbol.phase);
        let programs = self.programs.clone();
        if phase.is_some() && self.data.loaded {
            programs.iter().try_for_each(|program| program.filter(self))?;
        }
        if phase != Some(Phase::Call) {
            programs.iter().for_each(|program| program.check_modes(self));
            programs.iter().try_for_each(|program| check_invariants(&program.invariants, self))?;
        }
        self.cells().settle()?;
        self.show_and_reach(control)
    }

    pub fn show_and_reach(&mut self, control: Control) -> Flow<(Vec<Term>, Reached)> {
        let mut shown = self.shown();
        if self.symbol.is_some() && self.replayed.is_none() {
            self.call = self.pending_call().map(Cow::Owned);
        }
        let reached = self.reach(control, &mut shown)?;
        Ok((shown, reached))
    }

    /// The same for a try in which the model is at fault. If its values cannot be generated, the
    /// step is left without an action.
    pub fn conclude_fault(&mut self, mut fault: Fault) -> Flow<(Vec<Term>, Reached)> {
        fault.location = fault.location.or_else(|| self.machine.sources.locate(self.origin));
        let is_output = self.symbol.is_some_and(|symbol| symbol.phase != Phase::Call) && self.expands_outputs;
        if is_output && fault.message.starts_with(UNBOUNDED) {
            fault.message +=
                ". If the system under test chooses it, set `switch KeepOutputParametersUnexpanded = true`";
        }
        self.call = self.source.call.as_ref().map(Cow::Borrowed);
        let mut shown = Vec::new();
        let expanded = self.expand().and_then(|()| {
            shown = self.shown();
            self.decide_all(&mut shown)
        });
        match expanded {
            Err(Halt::Fault(_)) => (self.symbol, shown) = (None, Vec::new()),
            outcome => outcome?,
        }
        let values = shown.iter().filter(|term| term.is_ground()).cloned().collect();
        let error =
            Some(ErrorMark { fault: self.machine.fault_number(fault), values, is_by_invariant: false });
        self.cx.cells.live.clear();
        Ok((
            shown,
            Reached {
                header: Header { error, ..self.source.clone() },
                snapshot: Some(self.source_data.to_vec()),
            },
        ))
    }

    fn run_postconditions(&mut self) -> Flow<()> {
        for (code, arguments) in std::mem::take(&mut self.postconditions) {
            let words = self.argument_words(code, &arguments)?;
            self.invoke(code.function, &words)?;
        }
        Ok(())
    }

    /// Whether the state bears the conditions of behaviors that accept at their start.
    pub fn passes_postconditions(&mut self) -> Flow<bool> {
        self.run_postconditions()?;
        self.cells().settle()?;
        self.fault.take().map_or(Ok(true), |fault| Err(Halt::Fault(fault)))
    }

    /// Whether a slot gets values at the end of the step, unless the strategy leaves all open.
    pub fn is_expanded(&self, at: usize) -> bool {
        let Some(symbol) = self.symbol.filter(|_| self.expands_inputs) else { return false };
        let (role, slot) = (self.action(symbol.action).slots[at].role, &self.slots[at]);
        let is_new_object = role == Role::Receiver && slot.term.is_none();
        role.is_in(symbol.phase)
            && match symbol.phase {
                Phase::Call => !is_new_object,
                Phase::Return | Phase::Event => self.expands_outputs && slot.in_rule && slot.term.is_some(),
            }
    }

    /// The values of the slots that are expanded.
    fn roots(&mut self) -> SmallVec<[Term; 4]> {
        let mut roots = SmallVec::new();
        for at in 0..self.slots.len() {
            if self.is_expanded(at) && self.cx.cells.goals.settings.strategy != Strategy::None {
                roots.push(self.slot(at));
            }
        }
        roots
    }

    pub fn expand(&mut self) -> Flow<()> {
        if self.symbol.is_none() || !self.expands_inputs {
            return Ok(());
        }
        let roots = self.roots();
        if !roots.iter().all(|root| self.cx.cells.head(root).is_ground()) {
            // Objects range over those of the present state.
            self.load()?;
        }
        // A test that left out one of the system's answers would fail a correct system.
        if self.symbol.is_some_and(|symbol| symbol.phase != Phase::Call) {
            self.cells().prefer_product(&roots)?;
        }
        self.narrow_before_expansion()?;
        Ok(self.cells().expand(&roots)?)
    }

    /// The values in the step's label. A slot that nothing has looked at stands as [`ANYTHING`].
    pub fn shown(&self) -> Vec<Term> {
        self.shown_slots().map(|at| self.slots[at].term.clone().unwrap_or(ANYTHING)).collect()
    }

    fn pending_call(&self) -> Option<PendingCall> {
        let symbol = self.symbol.filter(|symbol| symbol.phase == Phase::Call)?;
        let slots =
            self.action(symbol.action).slots.iter().zip(&self.slots).map(|(slot, value)| match slot.role {
                Role::Ref => value.returned.clone(),
                Role::Out | Role::Result => value.term.clone().filter(|_| value.in_rule),
                // An argument that only a scenario has left open says nothing of the return.
                Role::Receiver | Role::In => {
                    value.term.clone().filter(|term| value.in_rule || self.cx.cells.resolve(term).is_ground())
                }
            });
        Some(PendingCall { action: symbol.action, slots: slots.collect() })
    }

    /// Leaves in the terms only values, exposed objects and cells with a domain.
    fn decide_all(&mut self, terms: &mut [Term]) -> Flow<()> {
        let is_value = |term: &&mut Term| **term != ANYTHING;
        for term in terms.iter_mut().filter(is_value) {
            *term = self.cx.expose_term(term);
        }
        let mut cells = CellList::new();
        terms.iter_mut().filter(is_value).for_each(|term| term.collect_cells(&mut cells));
        let undecided = cells.into_iter().find(|&cell| !self.is_storable(cell));
        let Some(cell) = undecided else { return Ok(()) };
        self.cells().value_head(&Term::Cell(cell))?;
        self.decide_all(terms)
    }

    /// Whether a cell has a domain that outlasts the try.
    fn is_storable(&self, cell: CellId) -> bool {
        let is_fleeting = |term: &Term| term.any(&mut |part| matches!(part, Term::Unexposed(_)));
        match self.cx.cells.cell(cell).domain() {
            Some(Domain::Among(terms)) => !terms.iter().any(is_fleeting),
            domain => domain.is_some(),
        }
    }

    /// Settles the state that the try is in. Its cells are then [`live`](mvm_vm::open::Cells::live).
    pub fn reach(&mut self, control: Control, shown: &mut Vec<Term>) -> Flow<Reached> {
        // Labels number objects in the order in which they show them.
        let shown_count = shown.len();
        control.collect_values(shown);
        shown.extend(self.call.iter().flat_map(|call| &call.slots).flatten().cloned());
        let snapshot = loop {
            self.decide_all(shown)?;
            self.cx.cells.live.clear();
            let old_cells = 0..self.data.cells as CellId;
            if !self.data.loaded && old_cells.clone().all(|cell| self.is_storable(cell)) {
                self.cx.cells.live.extend(old_cells);
                break None;
            }
            self.load()?;
            let bytes = self.snapshot()?;
            if self.keeps_live_cells(shown)? {
                break Some(bytes);
            }
        };
        let cells_in_data = self.cx.cells.live.len();
        let mut held = CellList::new();
        shown.drain(shown_count..).for_each(|term| term.collect_cells(&mut held));
        held.into_iter().for_each(|cell| _ = self.cx.cells.enliven(cell));

        for &(ty, most) in self.machine.definition.instance_bounds.iter().filter(|_| self.data.loaded) {
            require(self.cx.cells.instances(ty).size() <= most.into())?;
        }
        let error = self.fault.take().map(|fault| ErrorMark {
            fault: self.machine.fault_number(*fault),
            values: Vec::new(),
            is_by_invariant: self.breaks_invariant,
        });
        let call = self.call.as_deref().cloned();
        Ok(Reached {
            header: Header {
                control,
                call,
                modes: self.modes.clone(),
                cells: Vec::new(),
                cells_in_data,
                error,
            },
            snapshot,
        })
    }

    /// Whether the cells that a snapshot has met may stay in the data. If not, it fixes those that
    /// may not: one with a value, or one that no label will ever show.
    fn keeps_live_cells(&mut self, outside: &[Term]) -> Flow<bool> {
        let mut is_final = true;
        for cell in self.cx.cells.live.clone() {
            let is_outside = outside.iter().any(|term| term.any(&mut |part| *part == Term::Cell(cell)));
            let known = self.cx.cells.cell(cell);
            if self.is_storable(cell) && is_outside && !known.observed && self.cx.cells.is_shapeless(cell) {
                // Later steps may read its fields, and their constraints need names for those.
                self.cx.cells.imply(cell)?;
                is_final = false;
            } else if !self.is_storable(cell) || !(is_outside || known.observed || known.kept) {
                let fixed = self.cx.fix(cell);
                self.check(fixed)?;
                is_final = false;
            }
        }
        Ok(is_final)
    }

    /// Appends the words of a state. The cells must have their final names.
    pub fn encode(&mut self, mut reached: Reached, out: &mut Vec<u64>) {
        let data = reached.snapshot.as_deref().unwrap_or(&self.data.snapshot);
        if !reached.header.cells.is_empty() {
            // It is the source of a step that failed.
            return state::encode(&reached.header, data, &Term::clone, out);
        }
        let live = self.cx.cells.live.clone();
        reached.header.cells = live.iter().map(|&cell| self.cx.cells.lasting(cell)).collect();
        let cx = std::cell::RefCell::new(&mut *self.cx);
        let rename = |term: &Term| {
            let term = cx.borrow_mut().expose_term(term);
            let number = |leaf: &Term| live.iter().position(|&cell| *leaf == Term::Cell(cell));
            match live.is_empty() {
                true => term,
                false => term.map_leaves(&mut |leaf| {
                    number(leaf).map_or_else(|| leaf.clone(), |at| Term::Cell(at as CellId))
                }),
            }
        };
        state::encode(&reached.header, data, &rename, out);
    }
}

/// In a label, a value that nothing constrains.
pub const ANYTHING: Term = Term::Cell(CellId::MAX);
