//! Which calls of a state are possible together, when they depend on values seen earlier.

use std::ops::Range;

use indexmap::IndexSet;
use mvm_vm::Value;
use mvm_vm::open::{Constraint, Relation};

use crate::graph::Label;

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

impl Guards {
    pub fn new(calls: &[&Label]) -> Self {
        let guards = calls.iter().flat_map(|call| &call.preconstraints);
        let domains = calls.iter().flat_map(|call| &call.domains);
        let subjects: IndexSet<_> = guards.clone().map(subject).collect();
        let (mut variables, mut whole) = (Vec::new(), Vec::new());
        let mut regions = vec![Vec::new(); calls.len()];
        for wanted in subjects {
            let is_about = |constraint: &&Constraint| subject(constraint) == wanted;
            let domain = domains.clone().find(is_about);
            let start = whole.len();
            for sample in samples(guards.clone().filter(is_about).chain(domain)) {
                whole.push(domain.is_none_or(|domain| allows(domain, &sample)));
                for (call, region) in calls.iter().zip(&mut regions) {
                    let mut guard = call.preconstraints.iter().filter(is_about);
                    region.push(guard.all(|constraint| allows(constraint, &sample)));
                }
            }
            variables.push(start..whole.len());
        }
        Self { variables, whole, regions }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + (self.regions.len() + 1) * (size_of::<Region>() + self.whole.len())
    }

    /// Those of the calls, tried in order, that are the first possible one for some values.
    pub fn unshadowed(&self, calls: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut chosen = Vec::new();
        let mut left = vec![self.whole.clone()];
        for call in calls {
            let region = &self.regions[call];
            let (hit, missed): (Vec<_>, _) = left.into_iter().partition(|part| self.meet(part, region));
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

/// The variable that a constraint is about. Whether two variables are equal counts as a variable
/// of its own.
fn subject(constraint: &Constraint) -> (&str, Option<&str>) {
    let variable = &*constraint.variable;
    match &constraint.relation {
        Relation::Equals(other) | Relation::Differs(other) => {
            (variable.min(other), Some(variable.max(other)))
        }
        _ => (variable, None),
    }
}

/// At least one value of each kind that `constraints` tell apart.
fn samples<'a>(constraints: impl Iterator<Item = &'a Constraint>) -> IndexSet<Value> {
    let any_other = Value::Open("_".into());
    let mut samples = IndexSet::new();
    for constraint in constraints {
        match &constraint.relation {
            Relation::Equals(_) | Relation::Differs(_) => {
                samples.extend([true, false].map(Value::Bool));
            }
            Relation::OneOf(values) | Relation::NoneOf(values) => {
                samples.extend(values.iter().chain([&any_other]).cloned());
                for value in values {
                    if let &Value::Int(number) = value {
                        samples.extend(around(number));
                    }
                }
            }
            Relation::Within(ranges) => {
                let edges = ranges.iter().flat_map(|&(low, high)| [low, high]);
                samples.extend(edges.flat_map(around));
            }
        }
    }
    samples
}

fn around(number: i128) -> [Value; 3] {
    [number.saturating_sub(1), number, number.saturating_add(1)].map(Value::Int)
}

fn allows(constraint: &Constraint, sample: &Value) -> bool {
    match constraint.relation {
        Relation::Equals(_) => *sample == Value::Bool(true),
        Relation::Differs(_) => *sample == Value::Bool(false),
        _ => constraint.holds(|_| Some(sample)),
    }
}
