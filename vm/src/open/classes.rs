//! Divides a domain by the value that a formula of one cell takes.

use std::sync::Arc;

use ahash::HashMap;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::domain::Ranges;
use super::formula::{Formula, Points};
use super::{CellId, Cells, Domain, Term};
use crate::scalar::Word;

/// A formula is evaluated on every value of a domain up to this size.
pub(super) const MOST_EVALUATED: u128 = 1 << 16;
/// The classes of up to this many formulas are kept.
const MOST_KNOWN: usize = 64;

/// A value of a formula, and the part of the domain that gives it.
type Class = (Word, Domain);

/// In the order of their first members.
#[expect(clippy::large_enum_variant, reason = "each branch on an open value would allocate the box")]
pub(super) enum Classes {
    Few(SmallVec<[Class; 2]>),
    Known(Arc<[Class]>),
}

impl std::ops::Deref for Classes {
    type Target = [Class];

    fn deref(&self) -> &[Class] {
        match self {
            Classes::Few(classes) => classes,
            Classes::Known(classes) => classes,
        }
    }
}

/// The classes that took an evaluation for each value. Every class gets a run of its own, so
/// without these the work would be quadratic.
pub(super) type KnownClasses = HashMap<(Formula, Domain), Arc<[Class]>>;

impl Cells {
    /// `None` if the domain of the formula's only cell is too large.
    pub(super) fn classes(&mut self, cell: CellId, formula: &Formula) -> Option<Classes> {
        let (domain, mut points) = (self.domain(cell), Points::new());
        let is_piecewise = formula.breakpoints(&mut points);
        Some(match domain {
            Domain::Integers(ranges) if is_piecewise => Classes::Few(by_pieces(formula, ranges, &points)),
            Domain::Except(_) if is_piecewise => {
                // No point equals a cell, and no float compares equal to this one.
                let other = value_at(formula, &Term::Float(f64::NAN.to_bits() ^ 1));
                points.retain(|point| domain.contains(point) && value_at(formula, point) != other);
                let rest = (other, domain.without(&Domain::among(points.to_vec())));
                Classes::Few(by_members(formula, points.into_iter()).chain([rest]).collect())
            }
            _ if domain.size() <= MOST_EVALUATED => {
                let key = (formula.clone(), domain.clone());
                if self.known_classes.len() == MOST_KNOWN && !self.known_classes.contains_key(&key) {
                    self.known_classes.clear();
                }
                let classes = |(_, domain): &(_, Domain)| by_members(formula, domain.members()).collect();
                Classes::Known(self.known_classes.entry(key).or_insert_with_key(classes).clone())
            }
            _ => return None,
        })
    }
}

fn value_at(formula: &Formula, member: &Term) -> Word {
    formula.evaluate(&|_| member.clone())
}

fn by_members(formula: &Formula, members: impl Iterator<Item = Term>) -> impl Iterator<Item = Class> {
    let mut groups: IndexMap<Word, Vec<Term>, ahash::RandomState> = IndexMap::default();
    for member in members {
        groups.entry(value_at(formula, &member)).or_default().push(member);
    }
    groups.into_iter().map(|(word, members)| (word, Domain::among(members)))
}

/// For a formula that is constant between `points`.
fn by_pieces(formula: &Formula, ranges: &Ranges, points: &[Term]) -> SmallVec<[Class; 2]> {
    let mut ends = SmallVec::<[i128; 16]>::new();
    for point in points {
        if let Term::Int(point) = *point {
            ends.extend([point - 1, point]);
        }
    }
    ends.sort_unstable();

    let mut groups = SmallVec::<[(Word, Ranges); 2]>::new();
    // The stretch between two points that was entered last: where it ends, and its group.
    let (mut end, mut group) = (i128::MIN, 0);
    for &(mut low, high) in ranges {
        while low <= high {
            if low > end {
                end = ends.iter().copied().find(|&end| end >= low).unwrap_or(i128::MAX);
                let word = value_at(formula, &Term::Int(low));
                group = groups.iter().position(|group| group.0 == word).unwrap_or(groups.len());
                if group == groups.len() {
                    groups.push((word, Ranges::new()));
                }
            }
            match groups[group].1.last_mut() {
                Some((_, last)) if *last + 1 == low => *last = high.min(end),
                _ => groups[group].1.push((low, high.min(end))),
            }
            low = high.min(end) + 1;
        }
    }
    groups.into_iter().map(|(word, ranges)| (word, Domain::Integers(ranges))).collect()
}
