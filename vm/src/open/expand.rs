//! Parameter expansion: gives values to what a run leaves open, or suspends it as a candidate.

use super::candidate::{Interaction, Part, Subject, cells_covered};
use super::formula::Formula;
use super::{Candidate, Cell, CellId, CellList, Cells, Cut, Fork, Goals, Strategy, Term, too_many_rows};

impl Cells {
    /// Gives values to the open parts of `roots`.
    ///
    /// If all combinations are wanted, this forks over them. Otherwise rows can be chosen only once
    /// all paths are known, so the run is suspended, and [`choose_rows`](super::choose_rows) makes
    /// trails that pass this point.
    pub fn expand(&mut self, roots: &[Term]) -> Result<(), Cut> {
        self.goals.inputs.clear();
        self.settle()?;
        self.shape(roots)?;
        if roots.is_empty() || (self.goals.is_empty() && self.goals.settings.strategy == Strategy::Product) {
            return self.expand_fully(roots);
        }
        self.expand_to_cover(roots.to_vec())
    }

    /// Meets the goals declared so far. Of `variables`, those that nothing has mentioned or
    /// constrained stay open, since a later step may be about to give them their values.
    pub fn expand_declared(&mut self, variables: &[Term]) -> Result<(), Cut> {
        self.settle()?;
        let mut roots = self.expandable(variables);
        roots.retain(|&mut cell| !self.cell(cell).untouched);
        let roots = Vec::from_iter(roots.into_iter().map(Term::Cell));
        self.shape(&roots)?;
        self.expand_to_cover(roots)
    }

    fn expand_to_cover(&mut self, mut roots: Vec<Term>) -> Result<(), Cut> {
        let goals = self.goals.clone();
        self.goals.clear();
        let mut isolations = self.conjunctions(&goals.isolations, true)?;
        let mut seeds = self.conjunctions(&goals.seeds, false)?;
        let mut interactions = self.interactions(&goals, &roots)?;

        // A goal may mention cells outside the roots. Rows fix those too, unless a test knows them.
        let mut mentioned = CellList::new();
        isolations.iter().chain(&seeds).flatten().for_each(|formula| formula.collect_cells(&mut mentioned));
        cells_covered(&interactions, &mut mentioned);
        let in_roots = self.expandable(&roots);
        for cell in mentioned.into_iter().filter(|cell| !in_roots.contains(cell)) {
            if self.cell(cell).observed || self.cell(cell).kept {
                self.ground(&Term::Cell(cell))?;
            } else {
                roots.push(Term::Cell(cell));
            }
        }
        self.shape(&roots)?;
        self.shrink_large(&roots, &interactions)?;

        let cells = self.expandable(&roots);
        if let Some(row) = self.trail.given_row() {
            let values: Vec<Term> =
                cells.iter().zip(row).map(|(&cell, index)| self.domain(cell).member(index)).collect();
            return cells
                .into_iter()
                .zip(values)
                .try_for_each(|(cell, value)| self.require_equal(&Term::Cell(cell), &value));
        }
        for formula in isolations.iter_mut().chain(&mut seeds).flatten() {
            *formula = self.simplify(formula)?;
        }
        for part in interactions.iter_mut().flat_map(|(_, subjects)| subjects).flatten() {
            *part = match part {
                Part::Term(term) => Part::Term(self.resolve(term)),
                Part::Formula(formula) => Part::Formula(self.simplify(formula)?),
            };
        }
        self.candidate = Some(Candidate {
            trail: self.trail.clone(),
            limit: goals.settings.limit,
            needs_row: goals.covers_paths,
            roots: roots.iter().map(|root| self.resolve(root)).collect(),
            values: cells.iter().map(|&cell| self.domain(cell).members().collect()).collect(),
            cells,
            interactions,
            isolations,
            seeds,
        });
        Err(Cut::Suspended)
    }

    /// Notes that a rule is about to run on `inputs`. It sees only the declared values of enums.
    pub fn hand_to_rule(&mut self, inputs: &[Term], are_expanded: bool) {
        self.cells_in(inputs).into_iter().for_each(|cell| self.cell_mut(cell).may_widen = false);
        self.goals.inputs.extend(inputs.iter().filter(|_| are_expanded).cloned());
    }

    /// How many rows the arguments still have, if this run is a survey.
    pub(crate) fn surveyed_rows(&self) -> Option<u128> {
        self.product_size(&self.goals.inputs).filter(|_| self.goals.is_survey)
    }

    /// Whether a part of the term is too large to list, and is no argument that will be expanded.
    pub(super) fn stays_open(&self, term: &Term) -> bool {
        let expanded = self.expandable(&self.goals.inputs);
        self.cells_in([term]).into_iter().any(|cell| self.is_large(cell) && !expanded.contains(&cell))
    }

    /// Comes before a fork over all values of a cell. True if it expanded the rule's arguments instead.
    pub(super) fn expand_rather_than_list(&mut self, cell: CellId) -> Result<bool, Cut> {
        /// More rows than this are not compared as paths.
        const MOST_LISTED: u64 = 1 << 12;

        let selects = !self.goals.interactions.is_empty()
            || matches!(self.goals.settings.strategy, Strategy::Pairwise | Strategy::Coverage);
        if !selects || self.is_large(cell) || !self.expandable(&self.goals.inputs).contains(&cell) {
            return Ok(false);
        }
        let structure: Vec<u32> = self.trail.taken(|fork| fork == Fork::Structure).collect();
        if self.goals.expanded_early.contains(&structure) {
            self.approximated = true;
            return self.expand(&self.goals.inputs.clone()).map(|()| true);
        }
        self.goals.listed = self.goals.listed.saturating_mul(self.domain(cell).size() as u64);
        if self.goals.listed > MOST_LISTED {
            self.goals.expanded_early.push(structure);
            return Err(Cut::Infeasible);
        }
        Ok(false)
    }

    /// The number of rows in the product of the terms' cells; `None` if one of them must stay open.
    pub fn product_size(&self, terms: &[Term]) -> Option<u128> {
        let cells = self.cells_in(terms);
        let is_listable = |cell: &Cell| cell.domain().is_some() && !cell.observed && !cell.kept;
        cells.iter().all(|&cell| is_listable(self.cell(cell))).then(|| self.row_count(&cells))
    }

    fn expand_fully(&mut self, roots: &[Term]) -> Result<(), Cut> {
        let (cells, limit) = (self.expandable(roots), self.goals.settings.limit);
        if !cells.iter().any(|&cell| self.is_large(cell)) && self.row_count(&cells) > limit.into() {
            return Err(too_many_rows(limit));
        }
        cells.into_iter().try_for_each(|cell| self.ground(&Term::Cell(cell)).map(drop))
    }

    /// The size of the product of free cells.
    fn row_count(&self, cells: &[CellId]) -> u128 {
        cells.iter().fold(1, |rows, &cell| rows.saturating_mul(self.domain(cell).size()))
    }

    /// Whether a cell is free, and has too many values to list.
    pub(super) fn is_large(&self, cell: CellId) -> bool {
        self.cell(cell).domain().is_some_and(|domain| domain.size() > self.goals.settings.limit.into())
    }

    fn expandable(&self, roots: &[Term]) -> CellList {
        let mut cells = self.cells_in(roots);
        cells.retain(|&mut cell| !self.cell(cell).observed && !self.cell(cell).kept);
        cells
    }

    /// Leaves only free cells in the roots, and no compound value or object as a whole among them.
    fn shape(&mut self, roots: &[Term]) -> Result<(), Cut> {
        loop {
            let mut changed = false;
            for cell in self.expandable(roots) {
                changed |= self.decided_head(&Term::Cell(cell))? != Term::Cell(cell) || self.imply(cell)?;
            }
            if !changed {
                return Ok(());
            }
        }
    }

    /// Gives one value to each cell that is too large to list, if no interaction needs more.
    fn shrink_large(&mut self, roots: &[Term], interactions: &[Interaction]) -> Result<(), Cut> {
        let mut covered = CellList::new();
        cells_covered(interactions, &mut covered);
        for cell in self.expandable(roots) {
            if self.is_large(cell) {
                let value = self
                    .domain(cell)
                    .simplest()
                    .filter(|_| !covered.contains(&cell))
                    .ok_or_else(|| self.unbounded(cell))?;
                self.require_equal(&Term::Cell(cell), &Term::Int(value))?;
            }
        }
        Ok(())
    }

    /// Splits the box until each condition has at most one cell; with `single`, each conjunction.
    fn conjunctions(&mut self, declared: &[Vec<Term>], single: bool) -> Result<Vec<Vec<Formula>>, Cut> {
        let mut conjunctions = Vec::new();
        for conditions in declared {
            let mut open = Vec::new();
            for (at, condition) in conditions.iter().enumerate() {
                let mut formula = self.formula_of(condition)?;
                let cells = formula.cells();
                let is_large = |&cell: &CellId| self.is_large(cell);
                if cells.len() > 1 || cells.iter().any(is_large) || (single && at + 1 < conditions.len()) {
                    formula = Formula::Const(self.decide(&formula, Fork::Incidental)?);
                }
                let is_false = formula == Formula::Const(0);
                open.push(formula);
                if is_false {
                    break;
                }
            }
            conjunctions.push(open);
        }
        Ok(conjunctions)
    }

    fn formula_of(&mut self, number: &Term) -> Result<Formula, Cut> {
        match *number {
            Term::Cell(cell) => self.simplify(&Formula::Cell(cell)),
            _ => Ok(Formula::Const(number.word().unwrap_or_default())),
        }
    }

    /// Has `roots` take all their combinations, whatever the strategy, unless those are too many.
    pub fn prefer_product(&mut self, roots: &[Term]) -> Result<(), Cut> {
        if matches!(self.goals.settings.strategy, Strategy::Pairwise | Strategy::Coverage) {
            self.settle()?;
            self.shape(roots)?;
            if self.row_count(&self.expandable(roots)) <= self.goals.settings.limit.into() {
                self.goals.settings.strategy = Strategy::Product;
            }
        }
        Ok(())
    }

    /// The declared interactions, or else the one that the strategy implies.
    fn interactions(&mut self, goals: &Goals, roots: &[Term]) -> Result<Vec<Interaction>, Cut> {
        let mut fields = Vec::new();
        roots.iter().for_each(|root| self.resolve(root).flatten_into(&mut fields));
        let implied = match goals.settings.strategy {
            _ if !goals.interactions.is_empty() => &goals.interactions,
            Strategy::Product => &vec![(fields.len(), fields)],
            Strategy::Pairwise => &vec![(fields.len().min(2), fields)],
            Strategy::Coverage | Strategy::None => &Vec::new(),
        };
        let mut interactions = Vec::new();
        for (strength, terms) in implied {
            self.shape_compounds(terms)?;
            let subjects = terms.iter().map(|term| self.subject(term)).collect::<Result<_, _>>()?;
            interactions.push((*strength, subjects));
        }
        Ok(interactions)
    }

    /// Gives fields to the compound values among the terms that are open as a whole.
    pub(super) fn shape_compounds(&mut self, terms: &[Term]) -> Result<(), Cut> {
        let mut free = self.expandable(terms);
        free.retain(|&mut cell| self.cell(cell).domain().is_some());
        self.shape(&free.into_iter().map(Term::Cell).collect::<Vec<_>>())
    }

    fn subject(&mut self, term: &Term) -> Result<Subject, Cut> {
        let mut fields = Vec::new();
        self.resolve(term).flatten_into(&mut fields);
        let part = |field: Term| match field {
            Term::Cell(cell) if self.cell(cell).is_derived => self.formula_of(&field).map(Part::Formula),
            _ => Ok(Part::Term(field)),
        };
        fields.into_iter().map(part).collect()
    }
}
