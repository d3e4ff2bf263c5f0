//! Formulas: arithmetic on open values, kept unevaluated until something depends on the result.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{CellId, CellList, Term};
use crate::scalar::{BinOp, Cmp, Scalar, Word};

pub(super) type Points = SmallVec<[Term; 8]>;

/// An expression that cannot fault.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Formula {
    Const(Word),
    Cell(CellId),
    /// Whether a reference is this term, which has no cells.
    Is(CellId, Term),
    Convert(Scalar, Scalar, Arc<Formula>),
    Apply(Operator, Arc<[Formula; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operator {
    Binary(BinOp, Scalar),
    Compare(Cmp),
}

impl Operator {
    fn apply(self, a: Word, b: Word) -> Word {
        match self {
            Operator::Binary(op, ty) => op.apply(ty, a, b).unwrap_or_default(),
            Operator::Compare(cmp) => cmp.holds(a, b).into(),
        }
    }
}

impl Formula {
    pub fn apply(operator: Operator, a: Formula, b: Formula) -> Formula {
        match (&a, &b) {
            (&Formula::Const(a), &Formula::Const(b)) => Formula::Const(operator.apply(a, b)),
            _ => Formula::Apply(operator, Arc::new([a, b])),
        }
    }

    pub fn convert(from: Scalar, to: Scalar, operand: Formula) -> Formula {
        match operand {
            Formula::Const(word) => Formula::Const(from.convert(to, false, word).unwrap_or_default()),
            _ => Formula::Convert(from, to, Arc::new(operand)),
        }
    }

    fn operands(&self) -> &[Formula] {
        match self {
            Formula::Convert(_, _, operand) => std::slice::from_ref(operand),
            Formula::Apply(_, operands) => &operands[..],
            _ => &[],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.operands().iter().map(Formula::size).sum::<usize>()
    }

    /// Whether `test` holds for each of its cells.
    pub fn all_cells(&self, test: &impl Fn(CellId) -> bool) -> bool {
        match *self {
            Formula::Cell(cell) | Formula::Is(cell, _) => test(cell),
            _ => self.operands().iter().all(|operand| operand.all_cells(test)),
        }
    }

    /// Calls `visit` on this formula and on each one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Formula)) {
        visit(self);
        self.operands().iter().for_each(|operand| operand.walk(visit));
    }

    /// Adds to `cells` those of this formula that it lacks.
    pub fn collect_cells(&self, cells: &mut CellList) {
        self.walk(&mut |formula| match formula {
            Formula::Cell(cell) | Formula::Is(cell, _) if !cells.contains(cell) => cells.push(*cell),
            _ => {}
        });
    }

    pub fn cells(&self) -> CellList {
        let mut cells = CellList::new();
        self.collect_cells(&mut cells);
        cells
    }

    pub fn evaluate(&self, value_of: &impl Fn(CellId) -> Term) -> Word {
        match self {
            Formula::Const(word) => *word,
            Formula::Cell(cell) => value_of(*cell).word().unwrap_or_default(),
            Formula::Is(cell, term) => (value_of(*cell) == *term).into(),
            Formula::Convert(from, to, operand) => {
                from.convert(*to, false, operand.evaluate(value_of)).unwrap_or_default()
            }
            Formula::Apply(operator, operands) => {
                operator.apply(operands[0].evaluate(value_of), operands[1].evaluate(value_of))
            }
        }
    }

    /// For a formula of one cell: adds values of the cell between which the formula is constant.
    /// False if there are no few such values.
    pub fn breakpoints(&self, points: &mut Points) -> bool {
        match self {
            Formula::Const(_) => true,
            Formula::Cell(_) => false,
            Formula::Is(_, term) => {
                points.push(term.clone());
                true
            }
            Formula::Apply(Operator::Compare(cmp), operands) => match (cmp, &**operands) {
                (
                    Cmp::FloatEq,
                    [Formula::Cell(_), Formula::Const(bits)] | [Formula::Const(bits), Formula::Cell(_)],
                ) => {
                    points.push(Term::Float(*bits));
                    true
                }
                (Cmp::FloatEq | Cmp::FloatLt | Cmp::FloatLe, _) => self.operands_break(points),
                (_, [other, Formula::Const(word)] | [Formula::Const(word), other]) => {
                    let targets = [*word as i128, *word as i64 as i128, 0];
                    other.reaches(&targets, points) || other.breakpoints(points)
                }
                _ => self.operands_break(points),
            },
            _ => self.operands_break(points),
        }
    }

    fn operands_break(&self, points: &mut Points) -> bool {
        self.operands().iter().all(|operand| operand.breakpoints(points))
    }

    /// For a formula that only shifts its cell: adds the values of the cell at which the formula
    /// equals one of `targets` or wraps around.
    fn reaches(&self, targets: &[i128], points: &mut Points) -> bool {
        let (operand, ty, sign, shift) = match self {
            Formula::Cell(_) => {
                points.extend(targets.iter().copied().map(Term::Int));
                return true;
            }
            Formula::Convert(from, to, operand) if !from.is_float() && from.bits() <= to.bits() => {
                (&**operand, *to, 1, 0)
            }
            Formula::Apply(Operator::Binary(op, ty), operands) => match (op, &**operands) {
                (BinOp::Add, [operand, Formula::Const(k)] | [Formula::Const(k), operand]) => {
                    (operand, *ty, 1, ty.integer(*k))
                }
                (BinOp::Sub, [operand, Formula::Const(k)]) => (operand, *ty, 1, -ty.integer(*k)),
                (BinOp::Sub, [Formula::Const(k), operand]) => (operand, *ty, -1, ty.integer(*k)),
                _ => return false,
            },
            _ => return false,
        };
        if ty.is_float() {
            return false;
        }
        let (least, greatest) = ty.range();
        let period = greatest - least + 1;
        let in_range = targets.iter().copied().filter(|target| (least..=greatest).contains(target));
        let sources = |target: i128| [-period, 0, period].map(|wrap| (target + wrap - shift) * sign);
        operand.reaches(&Vec::from_iter(in_range.chain([least, greatest]).flat_map(sources)), points)
    }
}
