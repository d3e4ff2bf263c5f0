//! What a dry run notes in place of running rules.

use ahash::HashMap;
use indexmap::IndexSet;
use mvm_compiler::machine::Code;
use mvm_vm::open::Term;
use mvm_vm::packed::Constants;
use mvm_vm::{Context, FuncId};

use super::plan::{Call, Openings, Transition};
use super::{Attempt, Flow};

pub(super) struct Notes {
    /// For looking at the initial data apart from the tries.
    cx: Box<Context>,
    data: Vec<u8>,
    constants: Constants,
    /// Whether each function met gives the same result in every state.
    is_constant: HashMap<FuncId, bool>,
    ran: IndexSet<FuncId>,
    /// Of the present try.
    transition: Transition,
    members: Vec<(Term, FuncId)>,
    /// Something turned up that only a real run can decide.
    pub is_spoilt: bool,
    /// What the accepting conditions are taken to say.
    pub model_accepts: bool,
}

impl Notes {
    pub fn new(cx: Box<Context>, data: Vec<u8>, constants: Constants) -> Notes {
        Notes {
            cx,
            data,
            constants,
            is_constant: HashMap::default(),
            ran: IndexSet::new(),
            transition: Transition::default(),
            members: Vec::new(),
            is_spoilt: false,
            model_accepts: false,
        }
    }

    pub fn restart(&mut self) {
        self.transition = Transition::default();
        self.members.clear();
    }

    fn is_constant(&mut self, function: FuncId) -> bool {
        let check = || self.cx.restore(&self.data).is_ok() && self.constants.suffice_for(&self.cx, function);
        *self.is_constant.entry(function).or_insert_with(check)
    }

    pub fn ran(&mut self, function: FuncId) {
        self.is_spoilt |= !self.is_constant(function);
        self.ran.insert(function);
    }

    pub fn assumes(&self) -> Vec<FuncId> {
        self.ran.iter().copied().collect()
    }

    pub fn has_members(&self) -> bool {
        !self.members.is_empty()
    }

    pub fn add(&mut self, call: Call, spoils: bool) {
        self.is_spoilt |= spoils;
        self.transition.calls.push(call);
    }

    pub fn take_transition(&mut self) -> Transition {
        std::mem::take(&mut self.transition)
    }

    /// One transition for each row, if the rules bound their arguments in every state.
    pub fn closed(&mut self, transition: Transition) -> Vec<Transition> {
        let rows = |openings: &Openings| {
            openings.rows_in_any_state(&mut self.cx, &self.data, &transition.calls, &self.constants)
        };
        let (Some(openings), Some(rows)) =
            (&transition.openings, transition.openings.as_ref().and_then(rows))
        else {
            return vec![transition];
        };
        let with_row = |row: Vec<Term>| Transition {
            calls: openings.calls_in(&row, &transition.calls),
            target: transition.target,
            openings: None,
        };
        rows.into_iter().map(with_row).collect()
    }
}

impl Attempt<'_> {
    /// In a dry run, puts off a domain that depends on the state. False if it is to be read now.
    pub(super) fn leaves_to_the_plan(&mut self, term: &Term, domain: &Code) -> bool {
        let Some(notes) =
            self.notes.as_mut().filter(|_| self.symbol.is_some() && domain.arguments.is_empty())
        else {
            return false;
        };
        if notes.is_constant(domain.function) {
            return false;
        }
        notes.members.push((term.clone(), domain.function));
        self.cx.cells.widen(term);
        for cell in self.cx.cells.cells_in([term]) {
            self.cx.cells.cell_mut(cell).untouched = false;
        }
        true
    }

    /// In a dry run, hands the values that are still open to the plan, so that nothing expands them.
    pub(super) fn note_openings(&mut self) -> Flow<()> {
        let is_open =
            |notes: &Notes| notes.has_members() || !notes.transition.calls.iter().all(Call::is_closed);
        if !self.notes.as_deref().is_some_and(is_open) {
            return Ok(());
        }
        self.cells().settle()?;
        let roots = self.roots();
        let (cells, notes) = (&mut self.cx.cells, self.notes.as_mut().expect("this is a dry run"));
        let leaves = cells.cells_in(&roots);
        for argument in notes.transition.calls.iter_mut().flat_map(|call| &mut call.arguments) {
            argument.value = cells.resolve(&argument.value);
            notes.is_spoilt |= cells.cells_in([&argument.value]).iter().any(|cell| !leaves.contains(cell));
        }
        notes.transition.openings = Some(Openings {
            cells: cells.all().to_vec(),
            leaves: leaves.iter().copied().map(Term::Cell).collect(),
            members: std::mem::take(&mut notes.members),
            settings: cells.goals.settings,
        });
        // If a variable of the scenario holds one of them, the target is then no state of a plan.
        leaves.into_iter().for_each(|cell| cells.cell_mut(cell).observed = true);
        self.slots
            .iter_mut()
            .for_each(|slot| slot.term = slot.term.take().filter(|term| cells.resolve(term).is_ground()));
        self.expands_inputs = false;
        Ok(())
    }
}
