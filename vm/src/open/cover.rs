//! Chooses few rows that meet the coverage goals, from the boxes that a rule's paths leave open.
//!
//! The work grows with the number of tuples to cover, never with the product of all domains.

use ahash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::formula::Formula;
use super::goal::{Part, Subject, too_many_rows};
use super::{Candidate, CellId, Cut, Fork, Term, Trail};

/// A new row is sought in at most this many of the boxes that hold an uncovered tuple.
const BOXES_TRIED: usize = 6;
/// How many orders of its cells a box is filled in.
const ORDERS_TRIED: usize = 3;
/// The most tuples of one interaction, as a multiple of the limit on rows.
const TUPLES_PER_ROW: u64 = 64;

/// For each cell of a candidate, the indices of the values that it may take.
type Choices = Vec<Vec<usize>>;
/// For each cell of a candidate, the index of its value.
type Row = Vec<usize>;

/// The trails that take the chosen rows. A row goes down every path that allows it. The error says
/// that there are too many.
pub fn choose_rows(candidates: &[Candidate]) -> Result<Vec<Trail>, Cut> {
    let limit = candidates.iter().map(|candidate| candidate.limit).max().unwrap_or(0);
    let mut cover = Cover { candidates, limit, ..Cover::default() };
    cover.isolated_rows()?;
    cover.add_regions()?;
    cover.seeded_rows()?;
    cover.path_rows()?;
    cover.remaining_rows()?;
    // Only rows that break several isolations at once are left, and the action is still enabled.
    if let Some(only) = candidates.first().filter(|_| cover.rows.is_empty()) {
        cover.take(only, &vec![0; only.cells.len()])?;
    }
    Ok(cover.trails)
}

#[derive(Default)]
struct Cover<'a> {
    candidates: &'a [Candidate],
    limit: u64,
    regions: Vec<Region<'a>>,
    tuples: Vec<Tuple>,
    /// The paths that a row has taken.
    paths: HashSet<Vec<u32>>,
    rows: HashSet<Vec<Term>>,
    trails: Vec<Trail>,
}

/// The rows of a candidate that satisfy no isolation.
struct Region<'a> {
    candidate: &'a Candidate,
    choices: Choices,
    tables: Vec<Table>,
    /// For each cell, the tables that depend on it.
    tables_of: Vec<Vec<usize>>,
}

/// The tuple that each combination of some cells' values covers.
struct Table {
    cells: SmallVec<[usize; 4]>,
    /// By the values' indices, as digits; `NONE` outside the region.
    tuples: Vec<u32>,
}

const NONE: u32 = u32::MAX;

#[derive(Default)]
struct Tuple {
    covered: bool,
    /// Where it is feasible: a region, one of its tables, and the entry.
    places: SmallVec<[(u32, u32, u32); 2]>,
}

impl<'a> Cover<'a> {
    fn isolated_rows(&mut self) -> Result<(), Cut> {
        let count = self.candidates.iter().map(|candidate| candidate.isolations.len()).max();
        for isolation in 0..count.unwrap_or(0) {
            let declaring = self.candidates.iter().filter(|candidate| isolation < candidate.isolations.len());
            let mut feasible =
                declaring.filter_map(|candidate| Some((candidate, candidate.isolating(Some(isolation))?)));
            if let Some((candidate, choices)) = feasible.next() {
                self.take(candidate, &choices.iter().map(|values| values[0]).collect())?;
            }
        }
        // An isolated row earns no coverage.
        self.paths.clear();
        Ok(())
    }

    fn add_regions(&mut self) -> Result<(), Cut> {
        let mut ids: HashMap<(usize, usize, SmallVec<[Term; 2]>), u32> = HashMap::default();
        for candidate in self.candidates {
            let Some(choices) = candidate.isolating(None) else {
                continue;
            };
            let mut region =
                Region { candidate, tables: Vec::new(), tables_of: vec![Vec::new(); choices.len()], choices };
            for (goal, (strength, subjects)) in candidate.interactions.iter().enumerate() {
                for (number, subset) in subsets(subjects, *strength).enumerate() {
                    let place = (self.regions.len() as u32, region.tables.len() as u32);
                    region.add_table(&subset, self.limit, |values, entry| {
                        let id = *ids.entry((goal, number, values)).or_insert(self.tuples.len() as u32);
                        if id as usize == self.tuples.len() {
                            self.tuples.push(Tuple::default());
                        }
                        let places = &mut self.tuples[id as usize].places;
                        if places.len() < BOXES_TRIED {
                            places.push((place.0, place.1, entry));
                        }
                        id
                    })?;
                }
            }
            self.regions.push(region);
        }
        Ok(())
    }

    fn seeded_rows(&mut self) -> Result<(), Cut> {
        let count = self.candidates.iter().map(|candidate| candidate.seeds.len()).max();
        for seed in 0..count.unwrap_or(0) {
            let narrowed = |(at, region): (usize, &Region<'_>)| {
                let mut choices = region.choices.clone();
                let conditions = region.candidate.seeds.get(seed)?;
                conditions
                    .iter()
                    .all(|condition| region.candidate.filter(&mut choices, condition, true))
                    .then_some((at, choices))
            };
            let places: Vec<_> =
                self.regions.iter().enumerate().filter_map(narrowed).take(BOXES_TRIED).collect();
            self.take_best(places)?;
        }
        Ok(())
    }

    fn path_rows(&mut self) -> Result<(), Cut> {
        // A narrow box has the fewest rows, and one of those may serve a wider box too.
        let mut order: Vec<usize> = (0..self.regions.len()).collect();
        order.sort_by_key(|&at| {
            self.regions[at].choices.iter().fold(1usize, |size, values| size.saturating_mul(values.len()))
        });
        for at in order {
            if !self.paths.contains(&self.regions[at].candidate.path()) {
                self.take_best(vec![(at, self.regions[at].choices.clone())])?;
            }
        }
        Ok(())
    }

    fn remaining_rows(&mut self) -> Result<(), Cut> {
        for tuple in 0..self.tuples.len() {
            if !self.tuples[tuple].covered {
                let fixed = |&(region, table, entry): &(u32, u32, u32)| {
                    (region as usize, self.regions[region as usize].fixing(table as usize, entry as usize))
                };
                self.take_best(self.tuples[tuple].places.iter().map(fixed).collect())?;
            }
        }
        Ok(())
    }

    /// Takes the row that covers most, of those that parts of regions offer.
    fn take_best(&mut self, places: Vec<(usize, Choices)>) -> Result<(), Cut> {
        let mut best: Option<(usize, usize, Row)> = None;
        for (at, choices) in &places {
            for order in 0..ORDERS_TRIED {
                let region = &self.regions[*at];
                let row = region.fill(choices, self.rows.len() + order, &self.tuples);
                let gain = region.tuples_of(&row).filter(|&tuple| !self.tuples[tuple].covered).count();
                if best.as_ref().is_none_or(|best| gain > best.0) {
                    best = Some((gain, *at, row));
                }
            }
        }
        let Some((_, at, row)) = best else {
            return Ok(());
        };
        for tuple in self.regions[at].tuples_of(&row) {
            self.tuples[tuple].covered = true;
        }
        self.take(self.regions[at].candidate, &row)
    }

    fn take(&mut self, candidate: &Candidate, row: &Row) -> Result<(), Cut> {
        let values = candidate.roots_in(row);
        let is_new = !self.rows.contains(&values);
        for other in self.candidates {
            let row = if std::ptr::eq(other, candidate) { Some(row.clone()) } else { other.admits(&values) };
            if let Some(row) = row {
                self.paths.insert(other.path());
                if is_new {
                    self.trails.push(other.trail.with_row(&row));
                }
            }
        }
        self.rows.insert(values);
        if self.rows.len() as u64 > self.limit { Err(too_many_rows(self.limit)) } else { Ok(()) }
    }
}

impl Region<'_> {
    /// Lists the tuples of some subjects; `id` numbers one, given its values and its entry.
    fn add_table(
        &mut self,
        subjects: &[&Subject],
        limit: u64,
        mut id: impl FnMut(SmallVec<[Term; 2]>, u32) -> u32,
    ) -> Result<(), Cut> {
        let (candidate, parts) = (self.candidate, || subjects.iter().copied().flatten());
        let mut cells = Vec::new();
        parts().for_each(|part| part.collect_cells(&mut cells));
        let mut table =
            Table { cells: cells.iter().map(|&cell| candidate.position(cell)).collect(), tuples: Vec::new() };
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
            table.tuples.push(if inside { id(values(), entry as u32) } else { NONE });
        }
        table.cells.iter().for_each(|&cell| self.tables_of[cell].push(self.tables.len()));
        self.tables.push(table);
        Ok(())
    }

    /// The region's choices, with those of one table entry made.
    fn fixing(&self, table: usize, entry: usize) -> Choices {
        let mut choices = self.choices.clone();
        self.tables[table]
            .digits(self.candidate, entry)
            .for_each(|(cell, value)| choices[cell] = vec![value]);
        choices
    }

    fn tuples_of(&self, row: &Row) -> impl Iterator<Item = usize> {
        self.tables.iter().map(move |table| table.tuple(self.candidate, row))
    }

    /// Gives each cell in turn the value that completes most uncovered tuples. `turn` varies the
    /// order of the cells and how ties break.
    fn fill(&self, choices: &Choices, turn: usize, tuples: &[Tuple]) -> Row {
        let mut row: Row = choices.iter().map(|values| values[0]).collect();
        let mut is_set: Vec<bool> = choices.iter().map(|values| values.len() == 1).collect();
        for cell in (0..row.len()).map(|step| (step + turn) % choices.len()) {
            is_set[cell] = true;
            let tables = self.tables_of[cell].iter().map(|&table| &self.tables[table]);
            let complete: Vec<_> =
                tables.filter(|table| table.cells.iter().all(|&cell| is_set[cell])).collect();
            let values = &choices[cell];
            let mut gain = |value: &usize| {
                row[cell] = *value;
                complete.iter().filter(|table| !tuples[table.tuple(self.candidate, &row)].covered).count()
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

impl Candidate {
    /// The choices of operand, action and rule that led here. Candidates that share them share rows.
    pub fn structure(&self) -> Vec<u32> {
        self.trail.taken(|fork| fork == Fork::Structure).collect()
    }

    /// A trail that leads here again.
    pub fn trail(&self) -> Trail {
        self.trail.rewound()
    }

    fn path(&self) -> Vec<u32> {
        self.trail.taken(|fork| fork == Fork::Path).collect()
    }

    fn position(&self, cell: CellId) -> usize {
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

    fn roots_in(&self, row: &[usize]) -> Vec<Term> {
        self.roots.iter().map(|root| self.substitute(root, row)).collect()
    }

    /// A number is given as its word, as one path may derive what another has as a constant.
    fn evaluate(&self, part: &Part, row: &[usize]) -> Term {
        let value = match part {
            Part::Term(term) => self.substitute(term, row),
            Part::Formula(formula) => {
                Term::Float(formula.evaluate(&|cell| self.substitute(&Term::Cell(cell), row)))
            }
        };
        value.word().map_or(value, Term::Float)
    }

    /// The row in which the roots have these values.
    fn admits(&self, values: &[Term]) -> Option<Row> {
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
    fn isolating(&self, wanted: Option<usize>) -> Option<Choices> {
        let mut choices: Choices = self.values.iter().map(|values| (0..values.len()).collect()).collect();
        for (at, conditions) in self.isolations.iter().enumerate() {
            // All but the last are known to be true.
            let last = conditions.last().unwrap_or(&Formula::Const(1));
            self.filter(&mut choices, last, wanted == Some(at)).then_some(())?;
        }
        Some(choices)
    }

    /// Keeps the rows in which a condition on at most one cell is as `wanted`; false if none is left.
    fn filter(&self, choices: &mut Choices, condition: &Formula, wanted: bool) -> bool {
        let Some(cell) = condition.cells().first().map(|&cell| self.position(cell)) else {
            return (*condition != Formula::Const(0)) == wanted;
        };
        choices[cell]
            .retain(|&value| (condition.evaluate(&|_| self.values[cell][value].clone()) != 0) == wanted);
        !choices[cell].is_empty()
    }
}

/// Every way to pick `size` of the items, in order.
fn subsets<T>(items: &[T], size: usize) -> impl Iterator<Item = Vec<&T>> {
    let first = (size <= items.len()).then(|| (0..size).collect::<Vec<_>>());
    let picks = std::iter::successors(first, move |picks| {
        let moved = (0..size).rfind(|&at| picks[at] < items.len() - size + at)?;
        Some(picks[..moved].iter().copied().chain(picks[moved] + 1..).take(size).collect())
    });
    picks.map(|picks| picks.into_iter().map(|at| &items[at]).collect())
}
