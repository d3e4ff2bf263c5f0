//! Bounds that conditions on several large integers put on each, as `0 <= a`, `a < b` and `b < 3` do.

use super::formula::{Formula, Operator};
use super::{CellId, CellList, Cells, Cut, Domain, Term};
use crate::scalar::{BinOp, Cmp, Scalar};

/// `a < b` and `b < a` move the bounds by one in each round, and so would go on for ever.
const MOST_ROUNDS: usize = 16;

/// Inclusive.
type Interval = (i128, i128);

const TRUE: Interval = (1, 1);
const FALSE: Interval = (0, 0);
const EITHER: Interval = (0, 1);

impl Cells {
    /// Cuts from the large cells of the assumed conditions the ends on which one of those is
    /// surely false. True if that leaves a cell small enough to list.
    pub(super) fn tighten_bounds(&mut self) -> Result<bool, Cut> {
        for _ in 0..MOST_ROUNDS {
            let (mut conditions, mut cells) = (self.assumed.clone(), CellList::new());
            for condition in &mut conditions {
                *condition = self.simplify(condition)?;
                condition.collect_cells(&mut cells);
            }
            let mut has_moved = false;
            for cell in cells {
                let domain = self.cell(cell).domain().filter(|_| self.is_large(cell));
                let Some(ends) = domain.and_then(Domain::ends) else { continue };
                let is_refuted = |part: Interval| {
                    let bounds_of =
                        |other| if other == cell { Some(part) } else { self.cell(other).domain()?.ends() };
                    conditions.iter().any(|it| it.interval(Scalar::I32, &bounds_of) == Some(FALSE))
                };
                let kept = unrefuted(ends, is_refuted);
                if kept != ends {
                    has_moved = true;
                    self.restrict(&Term::Cell(cell), &Domain::ranges([kept]))?;
                    if !self.is_large(cell) {
                        return Ok(true);
                    }
                }
            }
            if !has_moved {
                break;
            }
        }
        Ok(false)
    }
}

/// What is left of an interval without the longest start and the longest end that are refuted.
fn unrefuted((low, high): Interval, is_refuted: impl Fn(Interval) -> bool) -> Interval {
    let longest = |part_of: &dyn Fn(i128) -> Interval| {
        let (mut refuted, mut most) = (0, high - low + 1);
        while refuted < most {
            let length = refuted + (most - refuted + 1) / 2;
            if is_refuted(part_of(length)) { refuted = length } else { most = length - 1 }
        }
        refuted
    };
    (low + longest(&|length| (low, low + length - 1)), high - longest(&|length| (high - length + 1, high)))
}

impl Formula {
    /// An interval that holds all the formula's values, read as `ty`; `None` if none is known.
    fn interval(&self, ty: Scalar, bounds_of: &impl Fn(CellId) -> Option<Interval>) -> Option<Interval> {
        let interval = match self {
            _ if ty.is_float() => return None,
            &Formula::Const(word) => (ty.integer(word), ty.integer(word)),
            &Formula::Cell(cell) => bounds_of(cell)?,
            Formula::Is(..) => EITHER,
            Formula::Convert(from, to, operand) => within(*to, operand.interval(*from, bounds_of)?)?,
            Formula::Apply(operator, operands) => {
                let of_operands =
                    |ty| operands[0].interval(ty, bounds_of).zip(operands[1].interval(ty, bounds_of));
                match *operator {
                    Operator::Binary(op, ty) => within(ty, combine(op, of_operands(ty)?)?)?,
                    Operator::Compare(cmp) => {
                        let is_unsigned = matches!(cmp, Cmp::UnsignedLt | Cmp::UnsignedLe);
                        let operands = of_operands(if is_unsigned { Scalar::U64 } else { Scalar::I64 });
                        operands.map_or(EITHER, |operands| compare(cmp, operands))
                    }
                }
            }
        };
        within(ty, interval)
    }
}

/// `None` if a value may wrap around.
fn within(ty: Scalar, (low, high): Interval) -> Option<Interval> {
    (!ty.is_float() && ty.range().0 <= low && high <= ty.range().1).then_some((low, high))
}

/// For the operations that take their extremes at the ends of their operands.
fn combine(op: BinOp, (a, b): (Interval, Interval)) -> Option<Interval> {
    let are_bools = [a, b].iter().all(|&(low, high)| low >= 0 && high <= 1);
    let apply = |x: i128, y: i128| match op {
        BinOp::Add => Some(x + y),
        BinOp::Sub => Some(x - y),
        BinOp::Mul => x.checked_mul(y),
        BinOp::Div if b.0 > 0 || b.1 < 0 => Some(x / y),
        BinOp::And if are_bools => Some(x & y),
        BinOp::Or if are_bools => Some(x | y),
        BinOp::Xor if are_bools => Some(x ^ y),
        _ => None,
    };
    let corners = [apply(a.0, b.0)?, apply(a.0, b.1)?, apply(a.1, b.0)?, apply(a.1, b.1)?];
    corners.into_iter().min().zip(corners.into_iter().max())
}

fn compare(cmp: Cmp, (a, b): (Interval, Interval)) -> Interval {
    let (are_same, are_apart) = (a.0 == a.1 && a == b, a.1 < b.0 || b.1 < a.0);
    let (always, never) = match cmp {
        Cmp::Eq => (are_same, are_apart),
        Cmp::Ne => (are_apart, are_same),
        Cmp::Lt | Cmp::UnsignedLt => (a.1 < b.0, a.0 >= b.1),
        Cmp::Le | Cmp::UnsignedLe => (a.1 <= b.0, a.0 > b.1),
        Cmp::FloatEq | Cmp::FloatLt | Cmp::FloatLe => (false, false),
    };
    match (always, never) {
        (true, _) => TRUE,
        (_, true) => FALSE,
        _ => EITHER,
    }
}
