//! Chooses few rows that meet the coverage goals, from the boxes that a rule's paths leave open.
//!
//! The work grows with the number of tuples to cover, never with the product of all domains.

use ahash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::candidate::{Choices, Row};
use super::region::Region;
use super::sieve::Sieve;
use super::{Candidate, Cut, Term, Trail, too_many_rows};

/// A new row is sought in at most this many of the boxes that hold an uncovered tuple.
const BOXES_TRIED: usize = 6;
/// How many orders of its cells a box is filled in.
const ORDERS_TRIED: usize = 3;

/// The trails that take the chosen rows. A row goes down every path that allows it. The error says
/// that there are too many.
pub fn choose_rows(candidates: &[Candidate]) -> Result<Vec<Trail>, Cut> {
    let limit = candidates.iter().map(|candidate| candidate.limit).max().unwrap_or(0);
    let mut cover = Cover { candidates, sieve: Sieve::of(candidates), limit, ..Cover::default() };
    cover.isolated_rows()?;
    cover.add_regions()?;
    cover.seeded_rows()?;
    cover.path_rows()?;
    cover.remaining_rows()?;
    // Only rows that break several isolations at once are left, and the action is still enabled.
    if let Some(only) = candidates.first().filter(|_| cover.rows.is_empty()) {
        cover.take(only, &vec![0; only.cells.len()])?;
    }
    Ok(cover.trails)
}

#[derive(Default)]
struct Cover<'a> {
    candidates: &'a [Candidate],
    sieve: Sieve,
    limit: u64,
    regions: Vec<Region<'a>>,
    /// By tuple.
    places: Vec<Places>,
    covered: Vec<bool>,
    /// The paths that a row has taken.
    paths: HashSet<Vec<u32>>,
    rows: HashSet<Vec<Term>>,
    trails: Vec<Trail>,
}

/// Where a tuple is feasible: each a region, one of its tables, and the entry.
type Places = SmallVec<[(u32, u32, u32); 2]>;

impl<'a> Cover<'a> {
    fn isolated_rows(&mut self) -> Result<(), Cut> {
        let count = self.candidates.iter().map(|candidate| candidate.isolations.len()).max();
        for isolation in 0..count.unwrap_or(0) {
            let declaring = self.candidates.iter().filter(|candidate| isolation < candidate.isolations.len());
            let mut feasible =
                declaring.filter_map(|candidate| Some((candidate, candidate.isolating(Some(isolation))?)));
            if let Some((candidate, choices)) = feasible.next() {
                self.take(candidate, &choices.iter().map(|values| values[0]).collect())?;
            }
        }
        // An isolated row earns no coverage.
        self.paths.clear();
        Ok(())
    }

    fn add_regions(&mut self) -> Result<(), Cut> {
        let mut ids: HashMap<(usize, usize, SmallVec<[Term; 2]>), u32> = HashMap::default();
        for mut region in self.candidates.iter().filter_map(Region::of) {
            for (goal, (strength, subjects)) in region.candidate.interactions.iter().enumerate() {
                for (number, subset) in subsets(subjects, *strength).enumerate() {
                    region.add_table(&subset, self.limit, |values, table, entry| {
                        let id = *ids.entry((goal, number, values)).or_insert(self.places.len() as u32);
                        self.places.resize_with(ids.len(), Places::new);
                        let places = &mut self.places[id as usize];
                        if places.len() < BOXES_TRIED {
                            places.push((self.regions.len() as u32, table, entry));
                        }
                        id
                    })?;
                }
            }
            self.regions.push(region);
        }
        self.covered = vec![false; self.places.len()];
        Ok(())
    }

    fn seeded_rows(&mut self) -> Result<(), Cut> {
        let count = self.candidates.iter().map(|candidate| candidate.seeds.len()).max();
        for seed in 0..count.unwrap_or(0) {
            let narrowed = |(at, region): (usize, &Region<'_>)| {
                let mut choices = region.choices.clone();
                let conditions = region.candidate.seeds.get(seed)?;
                conditions
                    .iter()
                    .all(|condition| region.candidate.filter(&mut choices, condition, true))
                    .then_some((at, choices))
            };
            let places: Vec<_> =
                self.regions.iter().enumerate().filter_map(narrowed).take(BOXES_TRIED).collect();
            self.take_best(places)?;
        }
        Ok(())
    }

    fn path_rows(&mut self) -> Result<(), Cut> {
        // A narrow box has the fewest rows, and one of those may serve a wider box too.
        let mut order: Vec<usize> = (0..self.regions.len()).collect();
        order.sort_by_key(|&at| {
            self.regions[at].choices.iter().fold(1usize, |size, values| size.saturating_mul(values.len()))
        });
        for at in order {
            let candidate = self.regions[at].candidate;
            if candidate.needs_row && !self.paths.contains(&candidate.path()) {
                self.take_best(vec![(at, self.regions[at].choices.clone())])?;
            }
        }
        Ok(())
    }

    fn remaining_rows(&mut self) -> Result<(), Cut> {
        for tuple in 0..self.places.len() {
            if !self.covered[tuple] {
                let fixed = |&(region, table, entry): &(u32, u32, u32)| {
                    (region as usize, self.regions[region as usize].fixing(table as usize, entry as usize))
                };
                self.take_best(self.places[tuple].iter().map(fixed).collect())?;
            }
        }
        Ok(())
    }

    /// Takes the row that covers most, of those that parts of regions offer.
    fn take_best(&mut self, places: Vec<(usize, Choices)>) -> Result<(), Cut> {
        let mut best: Option<(usize, usize, Row)> = None;
        for (at, choices) in &places {
            for order in 0..ORDERS_TRIED {
                let region = &self.regions[*at];
                let row = region.fill(choices, self.rows.len() + order, &self.covered);
                let gain = region.tuples_of(&row).filter(|&tuple| !self.covered[tuple]).count();
                if best.as_ref().is_none_or(|best| gain > best.0) {
                    best = Some((gain, *at, row));
                }
            }
        }
        let Some((_, at, row)) = best else {
            return Ok(());
        };
        for tuple in self.regions[at].tuples_of(&row) {
            self.covered[tuple] = true;
        }
        self.take(self.regions[at].candidate, &row)
    }

    fn take(&mut self, candidate: &Candidate, row: &Row) -> Result<(), Cut> {
        let values = candidate.roots_in(row);
        let is_new = !self.rows.contains(&values);
        for other in self.sieve.passing(&values).into_iter().map(|number| &self.candidates[number]) {
            let row = if std::ptr::eq(other, candidate) { Some(row.clone()) } else { other.admits(&values) };
            if let Some(row) = row {
                self.paths.insert(other.path());
                if is_new {
                    self.trails.push(other.trail.with_row(&row));
                }
            }
        }
        self.rows.insert(values);
        if self.rows.len() as u64 > self.limit { Err(too_many_rows(self.limit)) } else { Ok(()) }
    }
}

/// Every way to pick `size` of the items, in order.
fn subsets<T>(items: &[T], size: usize) -> impl Iterator<Item = Vec<&T>> {
    let first = (size <= items.len()).then(|| (0..size).collect::<Vec<_>>());
    let picks = std::iter::successors(first, move |picks| {
        let moved = (0..size).rfind(|&at| picks[at] < items.len() - size + at)?;
        Some(picks[..moved].iter().copied().chain(picks[moved] + 1..).take(size).collect())
    });
    picks.map(|picks| picks.into_iter().map(|at| &items[at]).collect())
}
