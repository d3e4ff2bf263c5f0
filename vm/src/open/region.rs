//! The rows of one candidate that count for coverage, and the tuples that each of them covers.

use smallvec::SmallVec;

use super::candidate::{Choices, Row, Subject};
use super::{Candidate, CellList, Cut, Term, too_many_rows};

/// The most tuples of one interaction, as a multiple of the limit on rows.
const TUPLES_PER_ROW: u64 = 64;

/// The rows of a candidate that satisfy no isolation.
pub(super) struct Region<'a> {
    pub candidate: &'a Candidate,
    pub choices: Choices,
    tables: Vec<Table>,
    /// For each cell, the tables that depend on it.
    tables_of: Vec<Vec<usize>>,
}

/// The tuple that each combination of some cells' values covers.
struct Table {
    cells: SmallVec<[usize; 4]>,
    /// By the values' indices, as digits; `NONE` outside the region.
    tuples: SmallVec<[u32; 4]>,
}

const NONE: u32 = u32::MAX;

impl<'a> Region<'a> {
    /// `None` if each row satisfies an isolation.
    pub fn of(candidate: &'a Candidate) -> Option<Self> {
        let choices = candidate.isolating(None)?;
        Some(Region { candidate, tables: Vec::new(), tables_of: vec![Vec::new(); choices.len()], choices })
    }

    /// Lists the tuples of some subjects; `id` numbers one, given its values, its table and its entry.
    pub fn add_table(
        &mut self,
        subjects: &[&Subject],
        limit: u64,
        mut id: impl FnMut(SmallVec<[Term; 2]>, u32, u32) -> u32,
    ) -> Result<(), Cut> {
        let (candidate, parts) = (self.candidate, || subjects.iter().copied().flatten());
        let mut cells = CellList::new();
        parts().for_each(|part| part.collect_cells(&mut cells));
        let mut table = Table {
            cells: cells.iter().map(|&cell| candidate.position(cell)).collect(),
            tuples: SmallVec::new(),
        };
        let size = table
            .cells
            .iter()
            .fold(1u64, |size, &cell| size.saturating_mul(candidate.values[cell].len() as u64));
        if size > limit.saturating_mul(TUPLES_PER_ROW).min(NONE.into()) {
            return Err(too_many_rows(limit));
        }
        let mut row: SmallVec<[usize; 16]> = SmallVec::from_elem(0, candidate.cells.len());
        for entry in 0..size as usize {
            table.digits(candidate, entry).for_each(|(cell, value)| row[cell] = value);
            let inside = table.cells.iter().all(|&cell| self.choices[cell].binary_search(&row[cell]).is_ok());
            let values = || parts().map(|part| candidate.evaluate(part, &row)).collect();
            table.tuples.push(if inside {
                id(values(), self.tables.len() as u32, entry as u32)
            } else {
                NONE
            });
        }
        table.cells.iter().for_each(|&cell| self.tables_of[cell].push(self.tables.len()));
        self.tables.push(table);
        Ok(())
    }

    /// The region's choices, with those of one table entry made.
    pub fn fixing(&self, table: usize, entry: usize) -> Choices {
        let mut choices = self.choices.clone();
        self.tables[table]
            .digits(self.candidate, entry)
            .for_each(|(cell, value)| choices[cell] = vec![value]);
        choices
    }

    pub fn tuples_of(&self, row: &Row) -> impl Iterator<Item = usize> {
        self.tables.iter().map(move |table| table.tuple(self.candidate, row))
    }

    /// Gives each cell in turn the value that completes most uncovered tuples. `turn` varies the
    /// order of the cells and how ties break.
    pub fn fill(&self, choices: &Choices, turn: usize, covered: &[bool]) -> Row {
        let mut row: Row = choices.iter().map(|values| values[0]).collect();
        let mut is_set: Vec<bool> = choices.iter().map(|values| values.len() == 1).collect();
        for cell in (0..row.len()).map(|step| (step + turn) % choices.len()) {
            is_set[cell] = true;
            let tables = self.tables_of[cell].iter().map(|&table| &self.tables[table]);
            let complete: SmallVec<[_; 16]> =
                tables.filter(|table| table.cells.iter().all(|&cell| is_set[cell])).collect();
            let values = &choices[cell];
            let mut gain = |value: &usize| {
                row[cell] = *value;
                complete.iter().filter(|table| !covered[table.tuple(self.candidate, &row)]).count()
            };
            let rotated = (0..values.len()).rev().map(|step| values[(step + turn) % values.len()]);
            row[cell] = rotated.max_by_key(&mut gain).unwrap_or(values[0]);
        }
        row
    }
}

impl Table {
    /// The cells and values that an entry stands for.
    fn digits(&self, candidate: &Candidate, mut entry: usize) -> impl Iterator<Item = (usize, usize)> {
        self.cells.iter().rev().map(move |&cell| {
            let count = candidate.values[cell].len();
            let digit = entry % count;
            entry /= count;
            (cell, digit)
        })
    }

    fn tuple(&self, candidate: &Candidate, row: &[usize]) -> usize {
        self.tuples
            [self.cells.iter().fold(0, |entry, &cell| entry * candidate.values[cell].len() + row[cell])]
            as usize
    }
}
