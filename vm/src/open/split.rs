//! Splits domains until a cell or a formula has one value.

use super::cell::Content;
use super::cells::require;
use super::classes::{Classes, MOST_EVALUATED};
use super::formula::{Formula, Operator};
use super::{Cell, CellId, Cells, Cut, Domain, Fork, Term};
use crate::program::{TypeId, TypeKind};
use crate::scalar::{BinOp, Cmp, Scalar, Word};

/// How the message starts when a value has no domain to speak of.
pub const UNBOUNDED: &str = "cannot generate values for";

/// A loop that an unbounded value controls splits it for ever. This many splits count as that.
const MOST_SPLITS: u32 = 2048;

/// A compound value that holds another of its kind has no end.
const DEEPEST: usize = 8;

impl Cells {
    /// The term with a value for each cell; forks over all that are possible.
    pub fn ground(&mut self, term: &Term) -> Result<Term, Cut> {
        loop {
            let cells = self.cells_in([term]);
            if cells.is_empty() {
                return Ok(self.resolve(term));
            }
            for cell in cells {
                self.value_head(&Term::Cell(cell))?;
            }
        }
    }

    /// The term with a value at its top. Its parts may stay open.
    pub fn value_head(&mut self, term: &Term) -> Result<Term, Cut> {
        match self.decided_head(term)? {
            Term::Cell(cell) => self.enumerate(cell, Fork::Path),
            value => Ok(value),
        }
    }

    /// The term with a value or a free cell at its top.
    pub fn decided_head(&mut self, term: &Term) -> Result<Term, Cut> {
        let head = self.head(term).clone();
        let Term::Cell(cell) = head else {
            return Ok(head);
        };
        let Content::Derived(ref formula, scalar) = self.cell(cell).content else {
            return Ok(head);
        };
        let formula = formula.clone();
        let value = match scalar {
            Scalar::Bool => Term::Int(self.branch(&formula)?.into()),
            _ => Term::scalar(scalar, self.decide(&formula, Fork::Path)?),
        };
        self.cell_mut(cell).content = Content::Bound(value.clone());
        Ok(value)
    }

    /// The exposed objects of a type.
    pub fn instances(&self, ty: TypeId) -> Domain {
        let numbered = (0..).zip(&self.objects);
        let matching = numbered.filter(|&(_, &found)| self.program.is_subtype(found, ty));
        Domain::Among(matching.map(|(number, _)| Term::Object(number)).collect())
    }

    /// The exposed objects that have this number within their types.
    pub fn objects_numbered(&self, number: u32) -> impl Iterator<Item = Term> {
        let mut counts = ahash::HashMap::<TypeId, u32>::default();
        let mut has_it = move |ty| *counts.entry(ty).and_modify(|count| *count += 1).or_default() == number;
        (0..).zip(&self.objects).filter(move |&(_, &ty)| has_it(ty)).map(|(at, _)| Term::Object(at))
    }

    /// Gives a cell that has no list of values what its type implies: the exposed objects, or
    /// a compound value with open fields. False if it implies nothing.
    pub fn imply(&mut self, cell: CellId) -> Result<bool, Cut> {
        if !matches!(self.domain(cell), Domain::Except(_)) {
            return Ok(false);
        }
        let (ty, name) = (self.cell(cell).ty, self.cell(cell).name.clone());
        match self.program.ty(ty).kind {
            TypeKind::Class | TypeKind::Opaque => self.restrict(&Term::Cell(cell), &self.instances(ty))?,
            TypeKind::Compound if !self.cell(cell).observed && name.matches('.').count() < DEEPEST => {
                let ty = self.choose_record_type(ty)?;
                let record = self.fresh_record(ty, &name);
                self.require_equal(&Term::Cell(cell), &record)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Forks over the records that can stand for a base record.
    fn choose_record_type(&mut self, ty: TypeId) -> Result<TypeId, Cut> {
        if !self.program.ty(ty).is_base_record {
            return Ok(ty);
        }
        let fits =
            |&other: &TypeId| self.program.is_subtype(other, ty) && !self.program.ty(other).is_abstract;
        let options: Vec<TypeId> = (0..self.program.types.len() as u32).map(TypeId).filter(fits).collect();
        require(!options.is_empty())?;
        Ok(options[self.trail.choose(options.len(), Fork::Path)])
    }

    /// Whether a cell is a compound value of one known class, whose fields it has not yet.
    pub fn is_shapeless(&self, cell: CellId) -> bool {
        let Cell { ty, name, .. } = self.cell(cell);
        let is_compound =
            self.program.ty(*ty).kind == TypeKind::Compound && name.matches('.').count() < DEEPEST;
        is_compound
            && matches!(self.cell(cell).domain(), Some(Domain::Except(_)))
            && !self.program.types.iter().any(|def| def.supertypes.contains(ty))
            && !self.program.ty(*ty).fields.iter().any(|field| field.ty == *ty)
    }

    /// Forks over the values of a free cell.
    pub(super) fn enumerate(&mut self, cell: CellId, fork: Fork) -> Result<Term, Cut> {
        if self.imply(cell)? || self.expand_rather_than_list(cell)? {
            return self.value_head(&Term::Cell(cell));
        }
        let size = self.domain(cell).size();
        if size > self.goals.settings.limit.into() {
            if !self.tighten_bounds()? {
                self.find_witness(&[cell])?;
            }
            return self.value_head(&Term::Cell(cell));
        }
        require(size > 0)?;
        let index = self.trail.choose(size as usize, self.fork_on(cell, fork));
        let value = self.domain(cell).member(index);
        self.bind(cell, value.clone())?;
        Ok(value)
    }

    /// What the system under test chose earlier is no tester's choice, so each case needs its rows.
    fn fork_on(&self, cell: CellId, fork: Fork) -> Fork {
        if self.cell(cell).observed { Fork::Path } else { fork }
    }

    /// The formula over free cells only.
    pub(super) fn simplify(&mut self, formula: &Formula) -> Result<Formula, Cut> {
        Ok(match formula {
            Formula::Const(_) => formula.clone(),
            _ if formula.all_cells(&|cell| self.cell(cell).domain().is_some()) => formula.clone(),
            Formula::Cell(cell) => match self.head(&Term::Cell(*cell)).clone() {
                Term::Cell(cell) => match &self.cell(cell).content {
                    Content::Derived(formula, _) => self.simplify(&formula.clone())?,
                    _ => Formula::Cell(cell),
                },
                value => Formula::Const(value.word().unwrap_or_default()),
            },
            Formula::Is(cell, term) => match self.free(&Term::Cell(*cell)) {
                Some((cell, _)) => Formula::Is(cell, term.clone()),
                None => Formula::Const(self.equal(&Term::Cell(*cell), term)?.into()),
            },
            Formula::Convert(from, to, operand) => Formula::convert(*from, *to, self.simplify(operand)?),
            Formula::Apply(operator, operands) => {
                Formula::apply(*operator, self.simplify(&operands[0])?, self.simplify(&operands[1])?)
            }
        })
    }

    /// Forks over the values of a formula.
    pub(super) fn decide(&mut self, formula: &Formula, fork: Fork) -> Result<Word, Cut> {
        if let Some(word) = self.try_decide(formula, fork)? {
            return Ok(word);
        }
        if !self.tighten_bounds()? {
            let cells = self.simplify(formula)?.cells();
            self.find_witness(&cells)?;
        }
        self.decide(formula, fork)
    }

    /// Forks on whether a comparison holds. If its cells are too large to tell, follows both
    /// answers and leaves the check to [`Cells::settle`], by when they may be small.
    fn branch(&mut self, comparison: &Formula) -> Result<bool, Cut> {
        if let Some(word) = self.try_decide(comparison, Fork::Path)? {
            return Ok(word != 0);
        }
        let holds = self.trail.choose(2, Fork::Path) == 1;
        let equals = Operator::Compare(Cmp::Eq);
        self.put_off(Formula::apply(equals, comparison.clone(), Formula::Const(holds.into())))?;
        Ok(holds)
    }

    /// Requires an open bool to be true. Unlike a branch, this needs no run for the other answer.
    pub(super) fn assume(&mut self, truth: CellId) -> Result<(), Cut> {
        let Content::Derived(condition, _) = &self.cell(truth).content else {
            return self.require_equal(&Term::Cell(truth), &Term::Int(1));
        };
        self.assume_formula(&condition.clone())?;
        self.bind(truth, Term::Int(1))
    }

    fn assume_formula(&mut self, condition: &Formula) -> Result<(), Cut> {
        let condition = self.simplify(condition)?;
        if let Formula::Apply(Operator::Binary(BinOp::And, _), conjuncts) = &condition {
            return conjuncts.iter().try_for_each(|conjunct| self.assume_formula(conjunct));
        }
        if let [cell] = condition.cells()[..]
            && let Some(classes) = self.classes(cell, &condition)
        {
            let holding = classes.iter().position(|&(word, _)| word != 0).ok_or(Cut::Infeasible)?;
            return self.keep_class(cell, &classes, holding).map(drop);
        }
        match self.try_decide(&condition, Fork::Path)? {
            Some(word) => require(word != 0),
            None => self.put_off(condition),
        }
    }

    /// Leaves a condition to [`Cells::settle`].
    fn put_off(&mut self, condition: Formula) -> Result<(), Cut> {
        self.simplify(&condition)?.cells().into_iter().try_for_each(|cell| self.count_split(cell))?;
        self.assumed.push(condition);
        Ok(())
    }

    /// Checks the conditions that were assumed.
    pub fn settle(&mut self) -> Result<(), Cut> {
        for condition in std::mem::take(&mut self.assumed) {
            match self.try_decide(&condition, Fork::Incidental)? {
                Some(word) => require(word != 0)?,
                None => self.assumed.push(condition),
            }
        }
        if self.assumed.is_empty() {
            return Ok(());
        }
        if self.tighten_bounds()? { self.settle() } else { self.find_witness(&[]) }
    }

    /// `None` if the formula depends on a cell that is too large.
    pub(super) fn try_decide(&mut self, formula: &Formula, fork: Fork) -> Result<Option<Word>, Cut> {
        let formula = self.simplify(formula)?;
        match (&formula, formula.cells().as_slice()) {
            (&Formula::Const(word), _) => Ok(Some(word)),
            (_, &[cell]) => {
                let Some(classes) = self.classes(cell, &formula) else {
                    return Ok(None);
                };
                require(!classes.is_empty())?;
                let chosen = self.trail.choose(classes.len(), self.fork_on(cell, fork));
                self.keep_class(cell, &classes, chosen).map(Some)
            }
            (Formula::Convert(from, to, operand), _) => match self.try_decide(operand, fork)? {
                Some(word) => self.try_decide(&Formula::convert(*from, *to, Formula::Const(word)), fork),
                None => Ok(None),
            },
            (Formula::Apply(operator, operands), _) => self.decide_operands(*operator, operands, fork),
            _ => Ok(None),
        }
    }

    /// Narrows a cell to one of its classes, and gives the formula's value there.
    fn keep_class(&mut self, cell: CellId, classes: &Classes, chosen: usize) -> Result<Word, Cut> {
        let (word, domain) = &classes[chosen];
        if classes.len() > 1 {
            self.count_split(cell)?;
            self.narrow(cell, domain.clone())?;
        }
        Ok(*word)
    }

    /// Decides an operation on several cells by giving one operand a value first.
    fn decide_operands(
        &mut self,
        operator: Operator,
        operands: &[Formula; 2],
        fork: Fork,
    ) -> Result<Option<Word>, Cut> {
        for side in [0, 1] {
            if matches!(operands[side], Formula::Const(_)) {
                continue;
            }
            // Where the other operand is constant, this one carries the decision.
            let is_last = matches!(operands[1 - side], Formula::Const(_));
            if let Some(word) =
                self.try_decide(&operands[side], if is_last { fork } else { Fork::Incidental })?
            {
                let mut operands = operands.clone();
                operands[side] = Formula::Const(word);
                let [a, b] = operands;
                return self.try_decide(&Formula::apply(operator, a, b), fork);
            }
        }
        Ok(None)
    }

    fn count_split(&mut self, cell: CellId) -> Result<(), Cut> {
        if self.domain(cell).size() > MOST_EVALUATED {
            self.cell_mut(cell).splits += 1;
        }
        if self.cell(cell).splits > MOST_SPLITS { Err(self.unbounded(cell)) } else { Ok(()) }
    }

    /// The error for a cell that has too many values.
    pub(super) fn unbounded(&self, cell: CellId) -> Cut {
        let cell = self.cell(cell);
        let (name, ty) = (&cell.name, self.program.ty(cell.ty));
        let example = match ty.kind {
            TypeKind::String => "\"a\", \"b\"",
            TypeKind::Primitive(_) => "0, 1, 2",
            _ => "first, second",
        };
        let cause = match cell.domain().map(Domain::size) {
            Some(size) if size < 1 << 24 => {
                format!("it has {size} values, more than DefaultParameterExpansionLimit allows")
            }
            _ => "nothing bounds it".to_owned(),
        };
        Cut::Error(format!(
            "{UNBOUNDED} `{name}` ({}): {cause}. Give it a domain, such as \
             `Condition.In({name}, {example});` in the rule or in the action's `where {{. .}}`",
            ty.name
        ))
    }
}
