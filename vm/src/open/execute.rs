//! What instructions and snapshots do with tagged words.

use super::cell::Content;
use super::formula::{Formula, Operator};
use super::tag::CELL_BITS;
use super::{Cell, CellId, Cells, Cut, Domain, Fork, Term};
use crate::bytecode::Op;
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::scalar::{BinOp, Cmp, Scalar, Word};
use crate::value::Value;

/// A larger formula is given a value rather than extended.
const LARGEST_FORMULA: usize = 64;

/// What an operation on open values gives.
enum Outcome {
    Number(Word),
    Open(CellId),
}

/// Makes a tagged word concrete.
pub(crate) fn resolve(cx: &mut Context, word: Word) -> Result<Word, Stop> {
    match cx.cells.cell_of(word) {
        Some(cell) => value_of(cx, cell).and_then(|value| cx.plain(value)),
        None => Ok(word),
    }
}

fn value_of(cx: &mut Context, cell: CellId) -> Result<Word, Stop> {
    if let Some(known) = cx.cells.word_of(cell) {
        return Ok(known);
    }
    let value = cx.solve(|cells| cells.value_head(&Term::Cell(cell)))?;
    let word = match value.word() {
        Some(word) => word,
        None => cx.write_term(cx.cells.cell(cell).ty, &value)?[0],
    };
    cx.cells.cell_mut(cell).word = Some(word);
    Ok(word)
}

/// Whether an instruction can do without concrete operands.
pub(crate) fn computes(op: &Op) -> bool {
    use Op::{Binary, CheckElement, CheckNull, Compare, ContentEqual, Convert};
    matches!(
        op,
        Binary { .. }
            | CheckElement { .. }
            | CheckNull { .. }
            | Compare { .. }
            | ContentEqual { .. }
            | Convert { .. }
    )
}

/// Runs such an instruction in open mode.
pub(crate) fn compute(cx: &mut Context, op: &Op, inputs: &[Word]) -> Result<Word, Stop> {
    let any_open = inputs.iter().any(|&word| cx.cells.is_open(word));
    match (op, inputs) {
        (&Op::Compare { cmp, .. }, &[a, b]) if any_open => compare(cx, cmp, a, b),
        (&Op::Compare { cmp, .. }, &[a, b]) => Ok(cmp.holds(a, b).into()),
        (Op::ContentEqual { .. }, &[a, b]) => content_equal(cx, a, b),
        (&Op::Binary { op, ty, .. }, &[a, b]) => {
            let divides_safely =
                matches!(op, BinOp::Div | BinOp::Rem) && !cx.cells.is_open(b) && b != 0 && b != Word::MAX;
            if any_open && (!op.can_fault(ty) || divides_safely) {
                return cx.calculate(|cells| cells.operate(Operator::Binary(op, ty), ty, a, b));
            }
            let (a, b) = (cx.concrete(a)?, cx.concrete(b)?);
            op.apply(ty, a, b).map_err(|fault| cx.fault(fault)).and_then(|number| cx.plain(number))
        }
        (&Op::Convert { from, to, checked, .. }, &[word]) => {
            if any_open && from.fits_in(to) {
                return Ok(word);
            }
            if any_open && !checked {
                return cx.calculate(|cells| cells.convert(from, to, word));
            }
            let number = from.convert(to, checked, cx.concrete(word)?).map_err(|fault| cx.fault(fault))?;
            cx.plain(number)
        }
        (Op::CheckNull { .. }, &[word]) => {
            match cx.cells.cell_of(word).and_then(|cell| cx.cells.free(&Term::Cell(cell))) {
                // A value that nothing lists is generated, and null never is.
                Some((cell, Domain::Except(_))) => {
                    cx.solve(|cells| cells.restrict(&Term::Cell(cell), &Domain::Except(vec![Term::Null])))?;
                }
                Some((_, domain)) if !domain.contains(&Term::Null) => {}
                _ => _ = cx.object(word)?,
            }
            Ok(0)
        }
        (Op::CheckElement { .. }, &[array, value]) => {
            let array = cx.object(array)?;
            if !cx.cells.is_open(value) {
                cx.check_element(array, value)?;
            }
            Ok(0)
        }
        _ => unreachable!("{op:?} needs concrete operands"),
    }
}

fn compare(cx: &mut Context, cmp: Cmp, a: Word, b: Word) -> Result<Word, Stop> {
    let equal = if cx.cells.is_reference(a) || cx.cells.is_reference(b) {
        content_equal(cx, a, b)?
    } else if let (Cmp::Eq | Cmp::Ne | Cmp::FloatEq, Some(x), Some(y)) =
        (cmp, cx.cells.free_cell(a), cx.cells.free_cell(b))
    {
        cx.solve(|cells| cells.equal(&Term::Cell(x), &Term::Cell(y)))?.into()
    } else {
        let (open, known) = if cx.cells.is_open(a) { (a, b) } else { (b, a) };
        if let (Cmp::Eq | Cmp::Ne, Some(cell), false) =
            (cmp, cx.cells.free_cell(open), cx.cells.is_open(known))
        {
            cx.cells.admit(cell, known);
        }
        return cx.calculate(|cells| cells.operate(Operator::Compare(cmp), Scalar::Bool, a, b));
    };
    match cmp {
        Cmp::Ne => cx.calculate(|cells| cells.operate(Operator::Compare(Cmp::Eq), Scalar::Bool, equal, 0)),
        _ => Ok(equal),
    }
}

fn content_equal(cx: &mut Context, a: Word, b: Word) -> Result<Word, Stop> {
    if !cx.holds_open(a) && !cx.holds_open(b) {
        return Ok(cx.content_equal(a, b).into());
    }
    let (a, b) = (cx.read_reference(a, 0)?, cx.read_reference(b, 0)?);
    cx.calculate(|cells| match (cells.resolve(&a), cells.resolve(&b)) {
        (Term::Cell(cell), value) | (value, Term::Cell(cell))
            if value.is_ground() && !cells.may_have_twins(&value) =>
        {
            cells.derive(Formula::Is(cell, value), Scalar::Bool)
        }
        (a, b) => cells.equal(&a, &b).map(|equal| Outcome::Number(equal.into())),
    })
}

impl Context {
    /// Works on the cells from inside a call, which a cut then ends.
    pub(super) fn solve<T>(&mut self, work: impl FnOnce(&mut Cells) -> Result<T, Cut>) -> Result<T, Stop> {
        work(&mut self.cells).map_err(|cut| match cut {
            Cut::Infeasible | Cut::Suspended => Stop::Disabled,
            Cut::Error(message) => self.abort(FailureKind::Assertion, message),
        })
    }

    fn calculate(&mut self, work: impl FnOnce(&mut Cells) -> Result<Outcome, Cut>) -> Result<Word, Stop> {
        match self.solve(work)? {
            Outcome::Number(number) => self.plain(number),
            Outcome::Open(cell) => Ok(self.open_word(cell)),
        }
    }

    /// The concrete value of an open word, if it has one at hand.
    pub(crate) fn known(&mut self, word: Word) -> Result<Option<Word>, Stop> {
        self.cells.known(word).map(|known| self.plain(known)).transpose()
    }

    /// For a snapshot: the concrete value, or else the cell, numbered by its place in [`Cells::live`].
    pub(crate) fn canonical(&mut self, word: Word) -> Result<Word, Stop> {
        Ok(match (self.known(word)?, self.cells.cell_of(word)) {
            (None, Some(cell)) => {
                let number = self.cells.enliven(self.cells.free_cell(word).unwrap_or(cell));
                self.cells.tag.word(number)
            }
            (known, _) => known.unwrap_or(word),
        })
    }

    /// Puts the value of a cell where the next snapshot finds it. Forks if it has several.
    pub fn fix(&mut self, cell: CellId) -> Result<(), Stop> {
        value_of(self, cell).map(drop)
    }
}

impl Cells {
    fn is_reference(&self, word: Word) -> bool {
        let cell = self.cell_of(word).map(|cell| self.cell(cell));
        cell.is_some_and(|cell| !cell.is_derived && self.program.ty(cell.ty).kind.is_reference())
    }

    fn free_cell(&self, word: Word) -> Option<CellId> {
        self.free(&Term::Cell(self.cell_of(word)?)).map(|(cell, _)| cell)
    }

    fn operand(&mut self, word: Word) -> Result<Formula, Cut> {
        let formula = self.simplify(&self.cell_of(word).map_or(Formula::Const(word), Formula::Cell))?;
        match formula.size() > LARGEST_FORMULA {
            true => self.decide(&formula, Fork::Incidental).map(Formula::Const),
            false => Ok(formula),
        }
    }

    fn operate(&mut self, operator: Operator, result: Scalar, a: Word, b: Word) -> Result<Outcome, Cut> {
        let formula = Formula::apply(operator, self.operand(a)?, self.operand(b)?);
        self.derive(formula, result)
    }

    fn convert(&mut self, from: Scalar, to: Scalar, word: Word) -> Result<Outcome, Cut> {
        if let Some(cell) = self.free_cell(word)
            && !from.is_float()
            && !to.is_float()
            && self.domain(cell).without(&Domain::ranges([to.range()])).size() == 0
        {
            return Ok(Outcome::Open(cell));
        }
        let formula = Formula::convert(from, to, self.operand(word)?);
        self.derive(formula, to)
    }

    fn derive(&mut self, formula: Formula, result: Scalar) -> Result<Outcome, Cut> {
        if let Formula::Const(word) = formula {
            return Ok(Outcome::Number(word));
        }
        if self.cells.len() >> (CELL_BITS - 4) != 0 {
            return self.decide(&formula, Fork::Path).map(Outcome::Number);
        }
        let source = self.cell(formula.cells()[0]);
        let cell = Cell::new(source.ty, source.name.clone(), Content::Derived(formula, result));
        Ok(Outcome::Open(self.add(Cell { is_derived: true, ..cell })))
    }

    /// The concrete value of a tagged word, if it has one at hand.
    pub(crate) fn known(&self, word: Word) -> Option<Word> {
        self.word_of(self.cell_of(word)?)
    }

    fn word_of(&self, cell: CellId) -> Option<Word> {
        self.cell(cell).word.or_else(|| self.head(&Term::Cell(cell)).word())
    }

    /// The number of a cell in the next state.
    pub fn enliven(&mut self, cell: CellId) -> CellId {
        let known = self.live.iter().position(|&live| live == cell);
        known.unwrap_or_else(|| {
            self.live.push(cell);
            self.live.len() - 1
        }) as CellId
    }

    /// How a label shows a word that has no value.
    pub(crate) fn describe(&self, word: Word) -> Value {
        let cell = self.free_cell(word).map(|cell| self.cell(cell));
        Value::Open(cell.filter(|cell| cell.observed).map_or_else(|| "_".into(), |cell| cell.name.clone()))
    }
}
