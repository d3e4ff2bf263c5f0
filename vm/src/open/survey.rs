//! Runs a rule on a state of which little is known, to learn what bounds it puts on its arguments.

use super::{Cell, Cells, Cut, Domain, Term};
use crate::context::Context;
use crate::program::TypeId;
use crate::scalar::Word;

/// Arguments with no more values than this need no tighter bounds.
const FEW: u128 = 16;

impl Context {
    /// A word that stands for any value of a type. It makes this run a survey.
    pub(crate) fn unknown(&mut self, ty: TypeId) -> Word {
        self.cells.goals.is_survey = true;
        let cell = self.cells.add(Cell::free(ty, "state".into(), Domain::all(self.program(), ty)));
        self.open_word(cell)
    }
}

impl Cells {
    /// Comes before `term` is given a value. A survey ends once it has learnt enough, and where it
    /// would have to guess an object.
    pub(super) fn continue_survey(&self, term: &Term) -> Result<(), Cut> {
        let is_few =
            |&cell: &super::CellId| self.cell(cell).domain().is_some_and(|domain| domain.size() <= FEW);
        let must_guess = || matches!(self.free(term), Some((_, Domain::Except(_))));
        match self.goals.is_survey && (must_guess() || self.cells_in(&self.goals.inputs).iter().all(is_few)) {
            true => Err(Cut::Error("the survey ends here".into())),
            false => Ok(()),
        }
    }
}
