//! Finds the way to a state without parent links, by expanding the level before it once more.

use super::states::States;
use super::wave::{Wave, lock, read};
use super::{Answer, Level, Search, Verdict};
use crate::Result;
use crate::explore::{Expansion, MOST_TRACES, Stop};

const BATCH_PARENTS: usize = 256;

/// The shortest way to a state, and of several the first.
#[derive(Default)]
pub(in crate::explore) struct Path {
    /// Which of the distinct initial states it starts at.
    pub initial: usize,
    /// For each transition, its position among those of its source.
    pub ordinals: Vec<u32>,
    /// The state before the last.
    parent: Option<usize>,
    /// The transitions that the search had taken when it found the last state.
    transitions_so_far: u64,
}

impl Search<'_> {
    /// Sums up, with the paths to what was found.
    pub(super) fn verdict(mut self, stopped_by: Option<Stop>) -> Result<Answer> {
        let levels = self.history.take().unwrap_or_default();
        let stopping_error = self.errors.last().copied();
        let stopping_error = stopping_error.filter(|_| stopped_by.is_some_and(Stop::is_repeatable));
        let traced_errors = &self.errors[..self.errors.len().min(MOST_TRACES)];
        let targets = traced_errors.iter().chain(self.dead_ends.first()).chain(&stopping_error);
        let Some(mut paths) = find_paths(self.wave, &levels, targets.copied())? else {
            return Ok(Answer::GaveUp);
        };
        if let Some(error) = stopping_error {
            // A recording stops as it discovers the state, which is before its turn in the queue.
            let path = paths.pop().expect("the last target");
            self.counts.states = error as u64 + 1;
            self.counts.transitions = path.transitions_so_far;
            self.dead_ends.retain(|&state| Some(state) < path.parent);
        }
        let dead_end = paths.split_off(traced_errors.len()).pop();
        Ok(Answer::Verdict(Verdict {
            counts: self.counts,
            stopped_by,
            error_count: self.errors.len() as u64,
            errors: paths,
            dead_end_count: self.dead_ends.len() as u64,
            dead_end: dead_end.filter(|_| !self.dead_ends.is_empty()),
        }))
    }
}

/// The paths to `targets`, which are positions in a queue that holds all `levels`.
fn find_paths(
    wave: &Wave,
    levels: &[Level],
    targets: impl Iterator<Item = usize>,
) -> Result<Option<Vec<Path>>> {
    let queue = read(&wave.queue);
    let member = &mut *lock(&wave.members[0]);
    let mut successors = States::default();
    // While a path grows backwards, `initial` is the state that it starts at so far.
    let start_at = |initial| Path { initial, ..Path::default() };
    let mut paths: Vec<Path> = targets.map(start_at).collect();
    for [level, following] in levels.array_windows().rev() {
        let end = following.first_state;
        let mut open: Vec<&mut Path> = paths.iter_mut().filter(|path| path.initial >= end).collect();
        let mut transitions = level.transitions_before;
        for start in (level.first_state..end).step_by(BATCH_PARENTS) {
            if open.is_empty() {
                break;
            }
            let parents = start..end.min(start + BATCH_PARENTS);
            let (outcome, output) = member.expand(&queue, parents, &mut successors);
            if outcome? != Expansion::Done {
                return Ok(None);
            }
            open.retain_mut(|path| {
                let Some(position) = successors.position(queue.get(path.initial)) else {
                    return true;
                };
                let (mut parent, mut ordinal) = (0, position as u32);
                while ordinal >= output.counts[parent] {
                    ordinal -= output.counts[parent];
                    parent += 1;
                }
                path.initial = start + parent;
                if path.ordinals.is_empty() {
                    path.parent = Some(path.initial);
                    path.transitions_so_far = transitions + position as u64 + 1;
                }
                path.ordinals.push(ordinal);
                false
            });
            transitions += successors.len() as u64;
        }
        if !open.is_empty() {
            return Ok(None);
        }
    }
    paths.iter_mut().for_each(|path| path.ordinals.reverse());
    Ok(Some(paths))
}
