//! The search for one set of values that takes a path, where domains are too large to list.

use super::formula::Formula;
use super::{CellId, CellList, Cells, Cut, Domain, Strategy, Term};

/// The most assignments that one search tries.
const BUDGET: u32 = 1 << 18;

impl Cells {
    /// Binds `cells`, and those of the assumed conditions, so that these hold. Only the `Coverage`
    /// strategy is content with that; under any other, the first large cell is an error.
    pub(super) fn find_witness(&mut self, cells: &[CellId]) -> Result<(), Cut> {
        let mut cells = CellList::from_slice(cells);
        let mut conditions = Vec::new();
        for condition in std::mem::take(&mut self.assumed) {
            conditions.push(self.simplify(&condition)?);
        }
        conditions.iter().for_each(|condition| condition.collect_cells(&mut cells));

        let constants = constants(&conditions);
        let mut candidates = Vec::new();
        for &cell in &cells {
            candidates.push(self.candidates(cell, &constants).ok_or_else(|| self.unbounded(cell))?);
        }
        self.approximated = true;
        let mut search =
            Search { cells: &cells, candidates, checks: vec![Vec::new(); cells.len() + 1], budget: BUDGET };
        for condition in conditions {
            let used = condition.cells();
            let ready = cells.iter().rposition(|cell| used.contains(cell)).map_or(0, |last| last + 1);
            search.checks[ready].push(condition);
        }
        let mut values = Vec::new();
        if !search.extend(&mut values) {
            return Err(Cut::Infeasible);
        }
        cells.iter().zip(values).try_for_each(|(&cell, value)| self.require_equal(&Term::Cell(cell), &value))
    }

    /// The values worth trying, simplest first.
    fn candidates(&self, cell: CellId, constants: &[i128]) -> Option<Vec<Term>> {
        let domain = self.domain(cell);
        if !self.is_large(cell) {
            return Some(domain.members().collect());
        }
        let Domain::Integers(ranges) = domain else {
            return None;
        };
        if self.goals.settings.strategy != Strategy::Coverage || self.cell(cell).observed {
            return None;
        }
        let bounds = ranges.iter().flat_map(|&(low, high)| [low, high]);
        let landmarks = constants.iter().copied().chain(bounds);
        let mut values: Vec<i128> = landmarks.flat_map(|n| n - 2..=n + 2).chain(-8..=16).collect();
        values.sort_unstable_by_key(|&n| (n.abs(), n < 0));
        values.dedup();
        Some(values.into_iter().map(Term::Int).filter(|value| domain.contains(value)).collect())
    }
}

/// The constants of the conditions, with the sums, differences, products and quotients of pairs.
fn constants(conditions: &[Formula]) -> Vec<i128> {
    /// More constants than this are not combined.
    const MOST_COMBINED: usize = 8;

    let mut found: Vec<i128> = Vec::new();
    for condition in conditions {
        condition.walk(&mut |formula| {
            if let Formula::Const(word) = *formula
                && !found.contains(&(word as i64).into())
            {
                found.push((word as i64).into());
            }
        });
    }
    let combined = &found[..found.len().min(MOST_COMBINED)];
    let pairs = combined.iter().flat_map(|&a| combined.iter().map(move |&b| (a, b)));
    let derived = pairs.flat_map(|(a, b)| [a + b, a - b, a * b, a.checked_div(b).unwrap_or(0)]);
    found.iter().copied().chain(derived).collect()
}

struct Search<'a> {
    cells: &'a [CellId],
    candidates: Vec<Vec<Term>>,
    /// At index `n`, the conditions that the first `n` cells decide.
    checks: Vec<Vec<Formula>>,
    budget: u32,
}

impl Search<'_> {
    /// Extends `values` to all the cells, by backtracking.
    fn extend(&mut self, values: &mut Vec<Term>) -> bool {
        let depth = values.len();
        let value_of = |cell| values[self.cells.iter().position(|&known| known == cell).unwrap_or(0)].clone();
        if self.checks[depth].iter().any(|check| check.evaluate(&value_of) == 0) {
            return false;
        }
        if depth == self.cells.len() {
            return true;
        }
        for index in 0..self.candidates[depth].len() {
            if self.budget == 0 {
                break;
            }
            self.budget -= 1;
            values.push(self.candidates[depth][index].clone());
            if self.extend(values) {
                return true;
            }
            values.pop();
        }
        false
    }
}
