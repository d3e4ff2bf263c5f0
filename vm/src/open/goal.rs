//! Parameter expansion: what a run asks to have covered, and the box of values that it leaves open.

use super::formula::Formula;
use super::{CellId, Cells, Cut, Fork, Term, Trail};

/// What expansion covers where the model declares no interaction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Product,
    Pairwise,
    /// Each path through the code.
    Coverage,
    /// Parameters stay open.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub strategy: Strategy,
    /// The most rows that one expansion may give.
    pub limit: u64,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { strategy: Strategy::Product, limit: 10240 }
    }
}

/// What a run has declared with `Combination`.
#[derive(Clone, Debug, Default)]
pub struct Goals {
    pub settings: Settings,
    /// Each with its strength: every so many of the terms interact.
    pub(super) interactions: Vec<(usize, Vec<Term>)>,
    /// Conjunctions.
    pub(super) isolations: Vec<Vec<Term>>,
    pub(super) seeds: Vec<Vec<Term>>,
    /// The arguments of the running rule, until they are expanded.
    pub(super) inputs: Vec<Term>,
    /// How many rows the run has been split into by code that needs their values.
    listed: u64,
    /// The rules, by [`Candidate::structure`], whose code needs the values of so many arguments
    /// that their rows are chosen before it gets any. If a run adds one, the search must start over.
    pub hasty: Vec<Vec<u32>>,
    /// The state has unknown parts, and the run only looks for bounds on the arguments.
    pub(super) is_survey: bool,
}

impl Goals {
    pub fn is_empty(&self) -> bool {
        self.interactions.is_empty() && self.isolations.is_empty() && self.seeds.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.interactions.clear();
        self.isolations.clear();
        self.seeds.clear();
        self.inputs.clear();
        self.listed = 1;
        self.is_survey = false;
    }
}

/// A run that reached its expansion point. Each choice of one value for each of its cells is a row
/// that takes the same path.
#[derive(Debug)]
pub struct Candidate {
    pub(super) trail: Trail,
    pub(super) limit: u64,
    /// What a row gives values to.
    pub(super) roots: Vec<Term>,
    pub(super) cells: Vec<CellId>,
    /// By cell.
    pub(super) values: Vec<Vec<Term>>,
    pub(super) interactions: Vec<(usize, Vec<Subject>)>,
    /// Conjunctions of formulas with at most one cell each; in an isolation, only one has a cell.
    pub(super) isolations: Vec<Vec<Formula>>,
    pub(super) seeds: Vec<Vec<Formula>>,
}

/// An expression whose values are covered, field by field.
pub(super) type Subject = Vec<Part>;

#[derive(Debug)]
pub(super) enum Part {
    Term(Term),
    Formula(Formula),
}

impl Part {
    pub fn collect_cells(&self, cells: &mut Vec<CellId>) {
        match self {
            Part::Term(term) => term.collect_cells(cells),
            Part::Formula(formula) => formula.collect_cells(cells),
        }
    }
}

impl Cells {
    /// Gives values to the open parts of `roots`.
    ///
    /// If all combinations are wanted, this forks over them. Otherwise rows can be chosen only once
    /// all paths are known, so the run is suspended, and [`choose_rows`](super::choose_rows) makes
    /// trails that pass this point.
    pub fn expand(&mut self, roots: &[Term]) -> Result<(), Cut> {
        self.goals.inputs.clear();
        self.settle()?;
        let mut roots = roots.to_vec();
        self.shape(&roots)?;
        if roots.is_empty() || (self.goals.is_empty() && self.goals.settings.strategy == Strategy::Product) {
            return self.expand_fully(&roots);
        }
        let goals = self.goals.clone();
        self.goals.clear();
        let mut isolations = self.conjunctions(&goals.isolations, true)?;
        let mut seeds = self.conjunctions(&goals.seeds, false)?;
        let mut interactions = self.interactions(&goals, &roots)?;

        // A goal may mention cells outside the roots. Rows fix those too, unless a test knows them.
        let mut mentioned = Vec::new();
        isolations.iter().chain(&seeds).flatten().for_each(|formula| formula.collect_cells(&mut mentioned));
        interactions
            .iter()
            .flat_map(|(_, subjects)| subjects)
            .flatten()
            .for_each(|part| part.collect_cells(&mut mentioned));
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

    /// Whether a part of the term is too large to list, and is no argument that will be expanded.
    pub(super) fn stays_open(&self, term: &Term) -> bool {
        let expanded = self.expandable(&self.goals.inputs);
        let is_large = |cell: CellId| {
            self.cell(cell).domain().is_some_and(|domain| domain.size() > self.goals.settings.limit.into())
        };
        self.cells_in([term]).into_iter().any(|cell| is_large(cell) && !expanded.contains(&cell))
    }

    /// Comes before a fork over all values of a cell. True if it expanded the rule's arguments instead.
    pub(super) fn expand_rather_than_list(&mut self, cell: CellId) -> Result<bool, Cut> {
        /// More rows than this are not compared as paths.
        const MOST_LISTED: u64 = 1 << 12;

        let selects = !self.goals.interactions.is_empty()
            || matches!(self.goals.settings.strategy, Strategy::Pairwise | Strategy::Coverage);
        let size = self.domain(cell).size();
        if !selects
            || size > self.goals.settings.limit.into()
            || !self.expandable(&self.goals.inputs).contains(&cell)
        {
            return Ok(false);
        }
        let structure: Vec<u32> = self.trail.taken(|fork| fork == Fork::Structure).collect();
        if self.goals.hasty.contains(&structure) {
            self.approximated = true;
            return self.expand(&self.goals.inputs.clone()).map(|()| true);
        }
        self.goals.listed = self.goals.listed.saturating_mul(size as u64);
        if self.goals.listed > MOST_LISTED {
            self.goals.hasty.push(structure);
            return Err(Cut::Infeasible);
        }
        Ok(false)
    }

    /// The number of rows in the product of the terms' cells; `None` if one of them must stay open.
    pub fn product_size(&self, terms: &[Term]) -> Option<u128> {
        let size = |cell: CellId| {
            let cell = self.cell(cell);
            cell.domain().filter(|_| !cell.observed && !cell.kept).map(super::Domain::size)
        };
        self.cells_in(terms)
            .into_iter()
            .try_fold(1u128, |product, cell| Some(product.saturating_mul(size(cell)?)))
    }

    fn expand_fully(&mut self, roots: &[Term]) -> Result<(), Cut> {
        let cells: Vec<Term> = self.expandable(roots).into_iter().map(Term::Cell).collect();
        let limit = self.goals.settings.limit;
        let is_listed = |cell: &Term| self.free(cell).is_none_or(|(_, domain)| domain.size() <= limit.into());
        if cells.iter().all(is_listed) && self.product_size(&cells).is_some_and(|rows| rows > limit.into()) {
            return Err(too_many_rows(limit));
        }
        cells.iter().try_for_each(|cell| self.ground(cell).map(drop))
    }

    /// The cells in the terms, with bindings followed.
    pub fn cells_in<'a>(&self, terms: impl IntoIterator<Item = &'a Term>) -> Vec<CellId> {
        let mut cells = Vec::new();
        terms.into_iter().for_each(|term| self.resolve(term).collect_cells(&mut cells));
        cells
    }

    fn expandable(&self, roots: &[Term]) -> Vec<CellId> {
        let mut cells = self.cells_in(roots);
        cells.retain(|&cell| !self.cell(cell).observed && !self.cell(cell).kept);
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
    fn shrink_large(&mut self, roots: &[Term], interactions: &[(usize, Vec<Subject>)]) -> Result<(), Cut> {
        let mut covered = Vec::new();
        interactions
            .iter()
            .flat_map(|(_, subjects)| subjects)
            .flatten()
            .for_each(|part| part.collect_cells(&mut covered));
        for cell in self.expandable(roots) {
            let Some((_, domain)) = self.free(&Term::Cell(cell)) else {
                continue;
            };
            if domain.size() > self.goals.settings.limit.into() {
                let value = domain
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
                let is_large = |&cell: &CellId| self.domain(cell).size() > self.goals.settings.limit.into();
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
            let rows = self
                .expandable(roots)
                .into_iter()
                .fold(1u128, |rows, cell| rows.saturating_mul(self.domain(cell).size()));
            if rows <= self.goals.settings.limit.into() {
                self.goals.settings.strategy = Strategy::Product;
            }
        }
        Ok(())
    }

    /// The declared interactions, or else the one that the strategy implies.
    fn interactions(&mut self, goals: &Goals, roots: &[Term]) -> Result<Vec<(usize, Vec<Subject>)>, Cut> {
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
        free.retain(|&cell| self.cell(cell).domain().is_some());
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

pub fn too_many_rows(limit: u64) -> Cut {
    Cut::Error(format!(
        "the parameters have more than {limit} combinations. Narrow their domains, declare \
         `Combination.Pairwise`, or raise DefaultParameterExpansionLimit"
    ))
}
