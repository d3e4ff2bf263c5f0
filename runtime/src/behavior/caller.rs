//! Makes the calls of a planned transition, and finds the rows of values that they can take.

use mvm_compiler::machine::Passing;
use mvm_vm::open::{CellId, Cut, Domain, Term};
use mvm_vm::packed::Constants;
use mvm_vm::{Context, Stop, Words};

use super::plan::{Call, Openings};
use super::rule::MOST_LISTED_ROWS;

/// A survey of a rule gives up after this many paths.
const MOST_SURVEYED_PATHS: usize = 512;

/// Runs the calls, with their cells as `value_of` gives them.
pub(super) fn run(
    cx: &mut Context,
    calls: &[Call],
    value_of: &impl Fn(&Term) -> Option<Term>,
    is_open: bool,
) -> Result<(), Stop> {
    for call in calls {
        let mut words = Words::new();
        for argument in &call.arguments {
            let filled = (!argument.value.is_ground()).then(|| {
                argument.value.map_leaves(&mut |leaf| value_of(leaf).unwrap_or_else(|| leaf.clone()))
            });
            let value = cx.write_term(argument.ty, filled.as_ref().unwrap_or(&argument.value))?;
            match argument.passing {
                Passing::Value => words.extend(value),
                Passing::Out | Passing::Ref => words.push(cx.new_variable(&value)?),
            }
        }
        if is_open { cx.call_open(call.function, &words) } else { cx.call(call.function, &words) }?;
    }
    Ok(())
}

impl Openings {
    /// The value of a leaf in a row.
    pub fn value_in(&self, row: &[Term], leaf: &Term) -> Option<Term> {
        self.leaves.iter().position(|known| known == leaf).map(|at| row[at].clone())
    }

    pub fn fill(&self, row: &[Term], term: &Term) -> Term {
        term.map_leaves(&mut |leaf| self.value_in(row, leaf).unwrap_or_else(|| leaf.clone()))
    }

    pub fn calls_in(&self, row: &[Term], calls: &[Call]) -> Vec<Call> {
        let mut calls = calls.to_vec();
        for argument in calls.iter_mut().flat_map(|call| &mut call.arguments) {
            argument.value = self.fill(row, &argument.value);
        }
        calls
    }

    /// All rows whose members are in these domains, one for each, if that bounds them.
    pub fn rows_among(&self, cx: &mut Context, domains: &[Domain]) -> Option<Vec<Vec<Term>>> {
        self.collect(cx, usize::MAX, |cx| self.restrict(cx, domains))
    }

    fn restrict(&self, cx: &mut Context, domains: &[Domain]) -> Result<(), Cut> {
        self.members.iter().zip(domains).try_for_each(|((term, _), domain)| cx.cells.restrict(term, domain))
    }

    /// The rows that may be enabled in a state, in order. None if only the general expander can tell.
    pub fn rows_in(&self, cx: &mut Context, data: &[u8], calls: &[Call]) -> Option<Vec<Vec<Term>>> {
        let (mut members, mut after) = (Vec::new(), Vec::new());
        for &(_, function) in &self.members {
            cx.restore(data).ok()?;
            let array = cx.call(function, &[]).ok()?[0];
            members.push(Domain::among(cx.read_items(array).ok()?));
            after.clear();
            cx.snapshot(&[], &mut after).ok()?;
            (after == data).then_some(())?;
        }
        self.collect(cx, usize::MAX, |cx| {
            self.restrict(cx, &members)?;
            if cx.cells.product_size(&self.leaves).is_some_and(|rows| rows <= MOST_LISTED_ROWS) {
                return Ok(());
            }
            let outcome = self.run_open(cx, data, calls, None);
            outcome.map_err(|stop| {
                if stop == Stop::Disabled { Cut::Infeasible } else { Cut::Error(String::new()) }
            })?;
            cx.cells.settle()
        })
    }

    /// Rows that include all those that any state enables, if the rules bound their own arguments.
    pub fn rows_in_any_state(
        &self,
        cx: &mut Context,
        data: &[u8],
        calls: &[Call],
        constants: &Constants,
    ) -> Option<Vec<Vec<Term>>> {
        self.members.is_empty().then_some(())?;
        self.collect(cx, MOST_SURVEYED_PATHS, |cx| match self.run_open(cx, data, calls, Some(constants)) {
            Err(Stop::Disabled) => Err(Cut::Infeasible),
            _ => Ok(()),
        })
    }

    fn run_open(
        &self,
        cx: &mut Context,
        data: &[u8],
        calls: &[Call],
        known: Option<&Constants>,
    ) -> Result<(), Stop> {
        cx.restore_under_cells(data)?;
        known.iter().for_each(|constants| constants.forget_the_rest(cx));
        cx.cells.hand_to_rule(&self.leaves, true);
        run(cx, calls, &|_| None, true)
    }

    /// The rows that are left at the end of each path through `narrow`.
    fn collect(
        &self,
        cx: &mut Context,
        most_paths: usize,
        narrow: impl Fn(&mut Context) -> Result<(), Cut>,
    ) -> Option<Vec<Vec<Term>>> {
        let mut rows = Vec::new();
        cx.cells.trail.clear();
        for _ in 0..most_paths {
            cx.cells.reset(&self.cells);
            cx.cells.goals.settings = self.settings;
            match narrow(cx) {
                Ok(()) => self.list(cx, &mut rows)?,
                Err(Cut::Infeasible) => {}
                Err(_) => return None,
            }
            if !cx.cells.trail.advance() {
                cx.cells.reset(&[]);
                rows.sort();
                rows.dedup();
                return (rows.len() as u64 <= self.settings.limit).then_some(rows);
            }
        }
        None
    }

    /// Adds the product of what is left of the leaves' domains.
    fn list(&self, cx: &Context, rows: &mut Vec<Vec<Term>>) -> Option<()> {
        let size = cx.cells.product_size(&self.leaves)?;
        (size <= self.settings.limit.into()).then_some(())?;
        let leaves: Vec<Term> = self.leaves.iter().map(|leaf| cx.cells.resolve(leaf)).collect();
        let domain = |cell: CellId| {
            Some((
                Term::Cell(cell),
                cx.cells.cell(cell).domain().filter(|_| cx.cells.cell(cell).differs.is_empty())?,
            ))
        };
        let domains: Vec<(Term, &Domain)> =
            cx.cells.cells_in(&leaves).into_iter().map(domain).collect::<Option<_>>()?;
        for number in 0..size as usize {
            let value_of = |leaf: &Term| {
                let Some(at) = domains.iter().position(|(cell, _)| cell == leaf) else {
                    return leaf.clone();
                };
                let stride: usize =
                    domains[at + 1..].iter().map(|(_, domain)| domain.size() as usize).product();
                domains[at].1.member(number / stride % domains[at].1.size() as usize)
            };
            rows.push(leaves.iter().map(|leaf| leaf.map_leaves(&mut { value_of })).collect());
        }
        Some(())
    }
}
