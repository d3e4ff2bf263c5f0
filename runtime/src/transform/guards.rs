//! Which calls of a state are possible together, when they depend on values seen earlier.

use std::ops::Range;

use mvm_vm::Value;

use crate::graph::{Constraint, Relation};

/// The preconstraints of one state's calls, as regions in the space of the variables' values.
pub(super) struct Guards {
    /// The samples of each variable, as positions in a region.
    variables: Vec<Range<usize>>,
    /// What the variables can be in this state.
    whole: Region,
    regions: Vec<Region>,
}

/// A product of sets: for each sample of each variable, whether it is allowed.
type Region = Vec<bool>;

/// A value that stands for all those that the relations at hand treat alike.
#[derive(PartialEq)]
enum Sample<'a> {
    Number(i128),
    Named(&'a Value),
    Other,
}

impl Guards {
    pub fn new(guards: &[&[Constraint]]) -> Self {
        let mut subjects: Vec<&Value> = Vec::new();
        for constraint in guards.iter().copied().flatten() {
            if !subjects.contains(&&constraint.subject) {
                subjects.push(&constraint.subject);
            }
        }
        let (mut variables, mut whole) = (Vec::new(), Vec::new());
        let mut regions = vec![Vec::new(); guards.len()];
        for subject in subjects {
            let is_about = |constraint: &&Constraint| constraint.subject == *subject;
            let all: Vec<_> = guards.iter().copied().flatten().filter(is_about).collect();
            let relations = all.iter().flat_map(|c| c.rest.iter().chain([&c.relation]));
            let start = whole.len();
            for sample in samples(relations) {
                whole.push(all.iter().any(|constraint| {
                    let is_in_rest = constraint.rest.as_ref().is_none_or(|r| sample.is_in(r));
                    is_in_rest || sample.is_in(&constraint.relation)
                }));
                for (guard, region) in guards.iter().zip(&mut regions) {
                    let mut constraints = guard.iter().filter(is_about);
                    region.push(constraints.all(|c| sample.is_in(&c.relation)));
                }
            }
            variables.push(start..whole.len());
        }
        Self {
            variables,
            whole,
            regions,
        }
    }

    /// Those of the calls, tried in order, that are the first possible one for some values.
    pub fn unshadowed(&self, calls: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut chosen = Vec::new();
        let mut left = vec![self.whole.clone()];
        for call in calls {
            let region = &self.regions[call];
            let (hit, missed): (Vec<_>, _) =
                left.into_iter().partition(|part| self.meet(part, region));
            left = missed;
            if !hit.is_empty() {
                chosen.push(call);
            }
            for part in hit {
                self.subtract(part, region, &mut left);
            }
            if left.is_empty() {
                break;
            }
        }
        chosen
    }

    fn meet(&self, a: &Region, b: &Region) -> bool {
        let mut variables = self.variables.iter().cloned();
        variables.all(|mut samples| samples.any(|sample| a[sample] && b[sample]))
    }

    /// Adds to `pieces` what `removed` leaves of `part`, as disjoint regions.
    fn subtract(&self, mut part: Region, removed: &Region, pieces: &mut Vec<Region>) {
        for samples in &self.variables {
            if samples.clone().any(|at| part[at] && !removed[at]) {
                let mut outside = part.clone();
                for at in samples.clone() {
                    outside[at] &= !removed[at];
                    part[at] &= removed[at];
                }
                pieces.push(outside);
            }
        }
    }
}

fn samples<'a>(relations: impl Iterator<Item = &'a Relation>) -> Vec<Sample<'a>> {
    let mut samples = vec![Sample::Other];
    let mut edges = Vec::new();
    for relation in relations {
        match relation {
            Relation::Within(ranges) => edges.extend(ranges.iter().flat_map(|&(a, b)| [a, b])),
            Relation::OneOf(values) | Relation::NoneOf(values) => {
                for sample in values.iter().map(Sample::of) {
                    match sample {
                        Sample::Number(number) => edges.push(number),
                        named if !samples.contains(&named) => samples.push(named),
                        _ => {}
                    }
                }
            }
        }
    }
    let around = |edge: i128| [edge.saturating_sub(1), edge, edge.saturating_add(1)];
    let mut numbers: Vec<_> = edges.into_iter().flat_map(around).collect();
    numbers.sort_unstable();
    numbers.dedup();
    samples.extend(numbers.into_iter().map(Sample::Number));
    samples
}

impl<'a> Sample<'a> {
    fn of(value: &'a Value) -> Self {
        value.as_integer().map_or(Self::Named(value), Self::Number)
    }

    fn is_in(&self, relation: &'a Relation) -> bool {
        match (relation, self) {
            (Relation::OneOf(values), _) => values.iter().any(|value| Self::of(value) == *self),
            (Relation::NoneOf(values), _) => values.iter().all(|value| Self::of(value) != *self),
            (Relation::Within(ranges), Self::Number(number)) => {
                ranges.iter().any(|(low, high)| (low..=high).contains(&number))
            }
            (Relation::Within(_), _) => false,
        }
    }
}
