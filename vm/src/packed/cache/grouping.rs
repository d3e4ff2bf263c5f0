//! Which moves of one shape and control state are cached, and which of them together.

use std::cmp::Reverse;

use ahash::HashMap;

use super::economy::Economy;
use super::table::{Entry, Table, hash};
use super::trace::Tracer;
use crate::fault::Stop;
use crate::scalar::Word;

const SAMPLED_STATES: u64 = 512;
const TRACED_SAMPLES: usize = 6;

/// A larger table would not stay in the processor's caches.
const MOST_ENTRIES: usize = 1 << 14;
/// Groups are merged while that takes no more than this part of the entries that are worthwhile.
const MERGED_PART: usize = 48;

type Mask = Vec<Word>;

pub(super) struct Grouping {
    /// For the state's own conditions, if they are cached. It has no moves.
    pub check: Option<Group>,
    pub groups: Vec<Group>,
    pub uncached: Vec<usize>,
    visits: u64,
    next_grouping: u64,
    /// Some of the states since the last grouping, evenly spaced.
    sample: Vec<Word>,
    next_sampled: u64,
    /// For each move, and last for the conditions.
    masks: Vec<Mask>,
}

pub(super) struct Group {
    pub table: Table,
    /// Each with its own mask.
    moves: Vec<(usize, Mask)>,
}

fn union(a: &[Word], b: &[Word]) -> Mask {
    a.iter().zip(b).map(|(a, b)| a | b).collect()
}

fn size(mask: &[Word]) -> u32 {
    mask.iter().map(|word| word.count_ones()).sum()
}

/// How many values the masked bits take, in the states that `sample` stands for. This is Chao's
/// estimate, from how many turn up once and twice.
fn variety(sample: &[Word], mask: &[Word]) -> usize {
    let mut keys: Vec<u64> = sample.chunks(mask.len()).map(|state| hash(state, mask)).collect();
    keys.sort_unstable();
    let mut counts = [0usize; 4];
    keys.chunk_by(u64::eq).for_each(|same| counts[same.len().min(3)] += 1);
    let [_, once, twice, more] = counts;
    once + twice + more + once * once.saturating_sub(1) / (2 * (twice + 1))
}

/// Divides the moves with these masks into groups of at most so many entries, and those left over.
fn partition(
    masks: &[Mask],
    most: usize,
    mut variety: impl FnMut(&Mask) -> usize,
) -> (Vec<(Mask, Vec<usize>)>, Vec<usize>) {
    let (mut groups, mut uncached) = (Vec::<(Mask, Vec<usize>)>::new(), Vec::new());
    let mut widest_first: Vec<_> = masks.iter().enumerate().collect();
    widest_first.sort_by_key(|(_, mask)| Reverse(size(mask)));
    for (position, mask) in widest_first {
        let growth =
            |group: &Mask| group.iter().zip(mask).map(|(had, own)| (own & !had).count_ones()).sum::<u32>();
        let nearest = groups.iter_mut().min_by_key(|group| growth(&group.0));
        match nearest.map(|group| (union(&group.0, mask), group)) {
            Some((both, group)) if both == group.0 || variety(&both) <= most / MERGED_PART => {
                group.0 = both;
                group.1.push(position);
            }
            _ if variety(mask) <= most => groups.push((mask.clone(), vec![position])),
            _ => uncached.push(position),
        }
    }
    // Moves that run alone are slower than those that run together.
    if uncached.len() > masks.len() / 2 {
        groups.clear();
    }
    (groups, uncached)
}

impl Grouping {
    /// Moves are grouped after `first` states, and anew whenever that number has doubled.
    pub fn new(first: u64) -> Grouping {
        Grouping {
            check: None,
            groups: Vec::new(),
            uncached: Vec::new(),
            visits: 0,
            next_grouping: first,
            sample: Vec::new(),
            next_sampled: first / 2,
            masks: Vec::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        self.groups.iter().chain(&self.check).map(|group| group.table.bytes()).sum()
    }

    #[inline(always)]
    pub fn is_cached(&self) -> bool {
        !self.groups.is_empty()
    }

    /// Counts a state. True if it is time to regroup.
    #[inline(always)]
    pub fn visit(&mut self, state: &[Word], bytes: &mut usize) -> bool {
        self.visits += 1;
        self.visits > self.next_sampled && self.take_sample(state, bytes)
    }

    #[inline(never)]
    fn take_sample(&mut self, state: &[Word], bytes: &mut usize) -> bool {
        *bytes -= size_of_val(&*self.sample);
        if self.sample.len() >= 2 * SAMPLED_STATES as usize * state.len() {
            self.sample.drain(..SAMPLED_STATES as usize * state.len());
        }
        self.sample.extend_from_slice(state);
        *bytes += size_of_val(&*self.sample);
        self.next_sampled = self.visits + self.next_grouping / 2 / SAMPLED_STATES;
        self.visits >= self.next_grouping
    }

    pub fn regroup(&mut self, tracer: &mut Tracer<'_, '_>, economy: &Economy) -> Result<(), Stop> {
        let (sample, moves) = (std::mem::take(&mut self.sample), tracer.moves());
        self.next_grouping = 2 * self.visits;
        *tracer.bytes -= size_of_val(&*sample);
        let most = economy.worthwhile_entries(self.visits, moves + 1).min(MOST_ENTRIES);
        if most < 2 * TRACED_SAMPLES || sample.is_empty() {
            return Ok(());
        }
        self.refresh_masks(tracer, &sample)?;
        let mut varieties = HashMap::<Mask, usize>::default();
        let mut variety =
            |mask: &Mask| *varieties.entry(mask.clone()).or_insert_with(|| variety(&sample, mask));
        let (planned, uncached) = partition(&self.masks[..moves], most, &mut variety);
        let conditions = &self.masks[moves];
        let is_checked = tracer.has_conditions() && variety(conditions) <= most;
        let check = is_checked.then(|| (conditions.clone(), Vec::new()));

        let mut old: Vec<Group> = self.groups.drain(..).chain(self.check.take()).collect();
        let mut group = |(mask, mut positions): (Mask, Vec<usize>)| {
            positions.sort_unstable();
            let is_same = |group: &Group| {
                group.table.mask() == mask && group.moves.iter().map(|step| &step.0).eq(&positions)
            };
            old.iter().position(is_same).map(|at| old.swap_remove(at)).unwrap_or_else(|| Group {
                moves: positions.iter().map(|&position| (position, self.masks[position].clone())).collect(),
                table: tracer.new_table(mask),
            })
        };
        (self.check, self.uncached) = (check.map(&mut group), uncached);
        self.groups = planned.into_iter().map(group).collect();
        old.iter().for_each(|group| *tracer.bytes -= group.table.bytes());
        Ok(())
    }

    /// Takes over what the groups have learnt, and traces the moves that are in none.
    fn refresh_masks(&mut self, tracer: &mut Tracer<'_, '_>, sample: &[Word]) -> Result<(), Stop> {
        let (moves, width) = (tracer.moves(), tracer.expansion.width);
        if self.masks.is_empty() {
            self.masks = vec![vec![0; width]; moves + 1];
            *tracer.bytes += (moves + 1) * (size_of::<Mask>() + 8 * width);
        }
        for (position, mask) in self.groups.iter().flat_map(|group| &group.moves) {
            self.masks[*position].clone_from(mask);
        }
        if let Some(check) = &self.check {
            self.masks[moves] = check.table.mask().to_vec();
        }
        let untraced = if self.is_cached() { self.uncached.clone() } else { (0..moves).collect() };
        for state in sample.chunks(width).step_by((sample.len() / width).div_ceil(TRACED_SAMPLES)) {
            if tracer.check(state, &mut self.masks[moves])?.is_sound() {
                for &position in &untraced {
                    tracer.make(state, position, &mut self.masks[position])?;
                }
            }
        }
        Ok(())
    }
}

impl Group {
    /// Makes the entry for `state`.
    pub fn learn(&mut self, tracer: &mut Tracer<'_, '_>, state: &[Word]) -> Result<Entry, Stop> {
        let (mut mask, mut effects, mut verdict) = (self.table.mask().to_vec(), Vec::new(), None);
        if self.moves.is_empty() {
            verdict = Some(Entry(tracer.check(state, &mut mask)?.0.into()));
        }
        for (position, own) in &mut self.moves {
            effects.extend(tracer.make(state, *position, own)?);
            mask.iter_mut().zip(own).for_each(|(all, own)| *all |= *own);
        }
        if mask != self.table.mask() {
            *tracer.bytes -= self.table.bytes();
            self.table = tracer.new_table(mask);
        }
        let bytes = self.table.bytes();
        let entry = verdict.unwrap_or_else(|| self.table.store(effects));
        self.table.insert(state, entry);
        *tracer.bytes += self.table.bytes() - bytes;
        Ok(entry)
    }
}
