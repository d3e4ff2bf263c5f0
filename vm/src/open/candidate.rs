//! A run that waits at its expansion point, with the box of values that it leaves open.

use smallvec::SmallVec;

use super::formula::Formula;
use super::{CellId, CellList, Fork, Term, Trail};

/// For each cell of a candidate, the indices of the values that it may take.
pub(super) type Choices = Vec<Vec<usize>>;
/// For each cell of a candidate, the index of its value.
pub(super) type Row = Vec<usize>;

/// A run that reached its expansion point. Each choice of one value for each of its cells is a row
/// that takes the same path.
#[derive(Debug)]
pub struct Candidate {
    pub(super) trail: Trail,
    pub(super) limit: u64,
    /// Its path is to get a row even if that covers nothing else.
    pub(super) needs_row: bool,
    /// What a row gives values to.
    pub(super) roots: Vec<Term>,
    pub(super) cells: CellList,
    /// By cell.
    pub(super) values: Vec<Vec<Term>>,
    pub(super) interactions: Vec<Interaction>,
    /// Conjunctions of formulas with at most one cell each; in an isolation, only one has a cell.
    pub(super) isolations: Vec<Vec<Formula>>,
    pub(super) seeds: Vec<Vec<Formula>>,
}

/// Every so many of the subjects interact.
pub(super) type Interaction = (usize, Vec<Subject>);

/// An expression whose values are covered, field by field.
pub(super) type Subject = Vec<Part>;

#[derive(Debug)]
pub(super) enum Part {
    Term(Term),
    Formula(Formula),
}

impl Part {
    pub fn collect_cells(&self, cells: &mut CellList) {
        match self {
            Part::Term(term) => term.collect_cells(cells),
            Part::Formula(formula) => formula.collect_cells(cells),
        }
    }
}

/// Adds to `cells` those that the interactions mention.
pub(super) fn cells_covered(interactions: &[Interaction], cells: &mut CellList) {
    let parts = interactions.iter().flat_map(|(_, subjects)| subjects).flatten();
    parts.for_each(|part| part.collect_cells(cells));
}

impl Candidate {
    /// The choices of operand, action and rule that led here. Candidates that share them share rows.
    pub fn structure(&self) -> Vec<u32> {
        self.trail.taken(|fork| fork == Fork::Structure).collect()
    }

    /// A trail that leads here again.
    pub fn trail(&self) -> Trail {
        self.trail.rewound()
    }

    pub(super) fn path(&self) -> Vec<u32> {
        self.trail.taken(|fork| fork == Fork::Path).collect()
    }

    pub(super) fn position(&self, cell: CellId) -> usize {
        self.cells
            .iter()
            .position(|&known| known == cell)
            .expect("a goal mentions only the candidate's cells")
    }

    fn substitute(&self, term: &Term, row: &[usize]) -> Term {
        term.map_leaves(&mut |leaf| match self.cells.iter().position(|&cell| *leaf == Term::Cell(cell)) {
            Some(cell) => self.values[cell][row[cell]].clone(),
            None => leaf.clone(),
        })
    }

    pub(super) fn roots_in(&self, row: &[usize]) -> Vec<Term> {
        self.roots.iter().map(|root| self.substitute(root, row)).collect()
    }

    /// A number is given as its word, as one path may derive what another has as a constant.
    pub(super) fn evaluate(&self, part: &Part, row: &[usize]) -> Term {
        let value = match part {
            Part::Term(term) => self.substitute(term, row),
            Part::Formula(formula) => {
                Term::Float(formula.evaluate(&|cell| self.substitute(&Term::Cell(cell), row)))
            }
        };
        value.word().map_or(value, Term::Float)
    }

    /// For each field of the roots, the values that it may take. `None` if the fields of a row
    /// cannot be told from those of the roots.
    pub(super) fn field_values(&self) -> Option<Vec<Vec<Term>>> {
        let mut fields = Vec::new();
        self.roots.iter().for_each(|root| root.flatten_into(&mut fields));
        let values_of = |field: Term| match self.cells.iter().position(|&cell| field == Term::Cell(cell)) {
            Some(at) => Some(self.values[at].clone()).filter(|values| !values.iter().any(Term::has_fields)),
            None => field.is_ground().then(|| vec![field]),
        };
        fields.into_iter().map(values_of).collect()
    }

    /// The row in which the roots have these values.
    pub(super) fn admits(&self, values: &[Term]) -> Option<Row> {
        let mut row = SmallVec::<[usize; 16]>::from_elem(usize::MAX, self.cells.len());
        let matches = self.roots.len() == values.len()
            && self.roots.iter().zip(values).all(|(root, value)| self.matches(root, value, &mut row));
        matches.then(|| row.to_vec())
    }

    fn matches(&self, term: &Term, value: &Term, row: &mut [usize]) -> bool {
        if let Term::Cell(cell) = term
            && let Some(cell) = self.cells.iter().position(|known| known == cell)
        {
            let Ok(index) = self.values[cell].binary_search(value) else {
                return false;
            };
            return [usize::MAX, index].contains(&std::mem::replace(&mut row[cell], index));
        }
        match (term.parts(), value.parts()) {
            ([], _) | (_, []) => term == value,
            (parts, values) => {
                parts.len() == values.len()
                    && parts.iter().zip(values).all(|(part, value)| self.matches(part, value, row))
            }
        }
    }

    /// The rows that satisfy the given isolation, if one is given, and no other.
    pub(super) fn isolating(&self, wanted: Option<usize>) -> Option<Choices> {
        let mut choices: Choices = self.values.iter().map(|values| (0..values.len()).collect()).collect();
        for (at, conditions) in self.isolations.iter().enumerate() {
            // All but the last are known to be true.
            let last = conditions.last().unwrap_or(&Formula::Const(1));
            self.filter(&mut choices, last, wanted == Some(at)).then_some(())?;
        }
        Some(choices)
    }

    /// Keeps the rows in which a condition on at most one cell is as `wanted`; false if none is left.
    pub(super) fn filter(&self, choices: &mut Choices, condition: &Formula, wanted: bool) -> bool {
        let Some(cell) = condition.cells().first().map(|&cell| self.position(cell)) else {
            return (*condition != Formula::Const(0)) == wanted;
        };
        choices[cell]
            .retain(|&value| (condition.evaluate(&|_| self.values[cell][value].clone()) != 0) == wanted);
        !choices[cell].is_empty()
    }
}
