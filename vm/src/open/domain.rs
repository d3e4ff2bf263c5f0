//! Domains: the values that an open value may still take.

use smallvec::{SmallVec, smallvec};

use super::Term;
use crate::program::{Program, TypeId, TypeKind};
use crate::scalar::Word;

/// A flags enum with more combinations than this counts as its underlying integer type.
const MOST_FLAG_COMBINATIONS: usize = 1 << 12;

/// Inclusive ranges of integers.
pub type Ranges = SmallVec<[(i128, i128); 2]>;

/// A set of terms without cells. Its lists are sorted and have no repeats.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// The ranges do not touch.
    Integers(Ranges),
    Among(Vec<Term>),
    /// Any value of the type but these.
    Except(Vec<Term>),
}

impl Domain {
    /// The declared values of an enum, and all those of any other type.
    pub(super) fn of_type(program: &Program, ty: TypeId) -> Domain {
        let TypeKind::Enum { underlying, flags, members } = &program.ty(ty).kind else {
            return Domain::all(program, ty);
        };
        let mut words: Vec<Word> = members.iter().map(|&(_, word)| word).collect();
        if *flags {
            for &(_, member) in members {
                words.extend(words.clone().iter().map(|word| word | member));
                words.sort_unstable();
                words.dedup();
                if words.len() > MOST_FLAG_COMBINATIONS {
                    return Domain::all(program, ty);
                }
            }
        }
        Domain::ranges(words.iter().map(|&word| underlying.integer(word)).map(|n| (n, n)))
    }

    /// Every value that a variable of this type can hold, declared or not.
    pub fn all(program: &Program, ty: TypeId) -> Domain {
        match program.ty(ty).kind.scalar() {
            Some(scalar) if !scalar.is_float() => Domain::Integers(smallvec![scalar.range()]),
            _ => Domain::Except(Vec::new()),
        }
    }

    pub fn ranges(ranges: impl IntoIterator<Item = (i128, i128)>) -> Domain {
        let mut ranges: Ranges = ranges.into_iter().filter(|(low, high)| low <= high).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Domain::Integers(ranges)
    }

    pub fn among(mut terms: Vec<Term>) -> Domain {
        let point = |term: &Term| match *term {
            Term::Int(n) => Some((n, n)),
            _ => None,
        };
        match terms.iter().map(point).collect::<Option<Ranges>>() {
            Some(points) if !points.is_empty() => Domain::ranges(points),
            _ => {
                terms.sort();
                terms.dedup();
                Domain::Among(terms)
            }
        }
    }

    /// The number of members; `u128::MAX` if there is no end to them.
    pub fn size(&self) -> u128 {
        match self {
            Domain::Integers(ranges) => ranges.iter().map(|(low, high)| (high - low + 1) as u128).sum(),
            Domain::Among(terms) => terms.len() as u128,
            Domain::Except(_) => u128::MAX,
        }
    }

    /// The members in order; none if there is no end to them.
    pub fn members(&self) -> impl Iterator<Item = Term> {
        let (ranges, terms): (&[_], &[_]) = match self {
            Domain::Integers(ranges) => (ranges, &[]),
            Domain::Among(terms) => (&[], terms),
            Domain::Except(_) => (&[], &[]),
        };
        let integers = ranges.iter().flat_map(|&(low, high)| low..=high);
        integers.map(Term::Int).chain(terms.iter().cloned())
    }

    /// The member at `index`, which must be less than the size.
    pub fn member(&self, index: usize) -> Term {
        let mut rest = index as i128;
        match self {
            Domain::Integers(ranges) => {
                for &(low, high) in ranges {
                    if low + rest <= high {
                        return Term::Int(low + rest);
                    }
                    rest -= high - low + 1;
                }
                unreachable!("the index is within the domain")
            }
            Domain::Among(terms) | Domain::Except(terms) => terms[index].clone(),
        }
    }

    /// The least and the greatest member, if they are integers.
    pub(super) fn ends(&self) -> Option<(i128, i128)> {
        let Domain::Integers(ranges) = self else {
            return None;
        };
        Some((ranges.first()?.0, ranges.last()?.1))
    }

    /// The integer member that is closest to zero.
    pub(super) fn simplest(&self) -> Option<i128> {
        let Domain::Integers(ranges) = self else {
            return None;
        };
        let nearest = ranges.iter().map(|&(low, high)| 0.clamp(low, high));
        nearest.min_by_key(|n| (n.abs(), *n < 0))
    }

    pub fn contains(&self, term: &Term) -> bool {
        match (self, term) {
            (Domain::Integers(ranges), &Term::Int(n)) => {
                let at = ranges.partition_point(|&(_, high)| high < n);
                ranges.get(at).is_some_and(|&(low, _)| low <= n)
            }
            (Domain::Integers(_), _) => false,
            (Domain::Among(terms), _) => terms.binary_search(term).is_ok(),
            (Domain::Except(terms), _) => terms.binary_search(term).is_err(),
        }
    }

    #[must_use]
    pub fn complement(&self) -> Domain {
        /// Past every value of a 64-bit type.
        const FAR: i128 = 1 << 70;
        match self {
            Domain::Integers(ranges) => {
                let lows = std::iter::once(-FAR).chain(ranges.iter().map(|&(_, high)| high + 1));
                let highs = ranges.iter().map(|&(low, _)| low - 1).chain([FAR]);
                Domain::ranges(lows.zip(highs))
            }
            Domain::Among(terms) => Domain::Except(terms.clone()),
            Domain::Except(terms) => Domain::Among(terms.clone()),
        }
    }

    #[must_use]
    pub fn intersection(&self, other: &Domain) -> Domain {
        match (self, other) {
            (Domain::Integers(a), Domain::Integers(b)) => Domain::Integers(overlap(a, b)),
            (Domain::Among(terms), other) | (other, Domain::Among(terms)) => {
                Domain::Among(terms.iter().filter(|term| other.contains(term)).cloned().collect())
            }
            (Domain::Except(a), Domain::Except(b)) => Domain::among([&a[..], b].concat()).complement(),
            (integers @ Domain::Integers(_), Domain::Except(_))
            | (Domain::Except(_), integers @ Domain::Integers(_)) => integers.clone(),
        }
    }

    #[must_use]
    pub fn union(&self, other: &Domain) -> Domain {
        match (self, other) {
            (Domain::Integers(a), Domain::Integers(b)) => Domain::ranges(a.iter().chain(b).copied()),
            _ => self.complement().intersection(&other.complement()).complement(),
        }
    }

    #[must_use]
    pub fn without(&self, other: &Domain) -> Domain {
        self.intersection(&other.complement())
    }
}

fn overlap(mut a: &[(i128, i128)], mut b: &[(i128, i128)]) -> Ranges {
    let mut common = Ranges::new();
    while let ([first, a_rest @ ..], [second, b_rest @ ..]) = (a, b) {
        let (low, high) = (first.0.max(second.0), first.1.min(second.1));
        if low <= high {
            common.push((low, high));
        }
        match first.1 < second.1 {
            true => a = a_rest,
            false => b = b_rest,
        }
    }
    common
}
