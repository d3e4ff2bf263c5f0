//! Shortens a failing test by trying shorter ones against the system.

use std::mem::discriminant;
use std::time::{Duration, Instant};

use super::failure::{Failure, Reason};
use super::lockstep::Lockstep;
use super::options::after;
use super::report::Verdict;
use super::route::{Lead, Reach};
use super::script::{Line, Player, script};
use super::space::{Edge, Space};
use crate::graph::StepKind;

/// Up to this many calls, every pair of them is tried.
const MAX_PAIRED: usize = 24;
/// How many new states the search for a shorter way may meet.
const SEARCH: usize = 20_000;

struct Shrinker<'r, 'a> {
    run: &'r mut Lockstep<'a>,
    best: Box<Failure>,
    script: Vec<Line>,
    deadline: Instant,
}

/// The shortest test found that fails for the same reason.
pub(super) fn shrink(run: &mut Lockstep, failure: Box<Failure>) -> Box<Failure> {
    if matches!(failure.reason, Reason::Hang(_)) || run.options.shrink_time.is_zero() {
        return failure;
    }
    // A lost event would cost each try a whole time-out, so tries wait only a few times as long
    // as any event has taken. The result is confirmed with the real time-out.
    let patience = run.patience;
    let hurried = run.options.proceed_timeout + run.slowest_event * 4 + Duration::from_millis(50);
    run.patience = patience.min(hurried);
    (run.judge.counts, run.judge.space.wants_all) = (false, false);
    let mut shrinker = Shrinker {
        script: calls_of(&failure),
        best: failure.clone(),
        deadline: after(run.options.shrink_time),
        run,
    };
    while shrinker.take_shortcut() | shrinker.drop_runs() || shrinker.drop_pair() {}
    let Shrinker { mut best, script, .. } = shrinker;
    let was_hurried = std::mem::replace(&mut run.patience, patience) < patience;
    if was_hurried && best.reason == Reason::Silence && size(&best) < size(&failure) {
        best = fails_alike(run, &script, &failure).unwrap_or_else(|| failure.clone());
    }
    run.judge.counts = true;
    if size(&best) >= size(&failure) {
        return failure;
    }
    best.shrunk_from = Some(failure.steps());
    best
}

impl Shrinker<'_, '_> {
    /// Replaces the start of the test by the model's shortest way to the same state.
    fn take_shortcut(&mut self) -> bool {
        let edges = &self.run.judge.space.edges;
        let is_call = |&position: &usize| edges[self.best.path[position]].kind == StepKind::Call;
        let calls: Vec<usize> = (0..self.best.path.len()).filter(is_call).rev().collect();
        // Every short tail, then ever longer ones.
        let kept = (0..calls.len()).filter(|&count| count < 8 || count.is_power_of_two());
        let tails: Vec<usize> = kept.map(|count| calls[count]).collect();
        tails.into_iter().any(|tail| {
            let space = &mut self.run.judge.space;
            let junction = space.edges[self.best.path[tail]].source;
            let lead = |_: &Space, _, edge: &Edge| match edge.target == junction {
                true => Lead::Goal,
                false => Lead::Follow,
            };
            let way = match space.initial.contains(&junction) {
                true => Some(Default::default()),
                false => {
                    let reach = Reach::new_states(SEARCH);
                    self.run.router.anew(space, reach, lead).ok().flatten()
                }
            };
            let Some(way) = way.filter(|way| way.len() < tail) else {
                return false;
            };
            let edges = way.iter().chain(&self.best.path[tail..]);
            let script = script(edges.map(|&edge| &space.edges[edge].action.label));
            self.improves(&script)
        })
    }

    /// Leaves out runs of calls, from half of them down to single ones.
    fn drop_runs(&mut self) -> bool {
        let mut improved = false;
        let mut length = self.script.len().div_ceil(2);
        while length > 0 {
            let mut start = 0;
            while start < self.script.len() && !self.is_out_of_time() {
                let end = self.script.len().min(start + length);
                if self.improves(&[&self.script[..start], &self.script[end..]].concat()) {
                    improved = true;
                } else {
                    start = end;
                }
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
        improved
    }

    /// Leaves out two calls that only go together, such as one that opens and one that closes.
    fn drop_pair(&mut self) -> bool {
        let length = self.script.len();
        let mut pairs = (0..length).flat_map(|second| (0..second).map(move |first| (first, second)));
        length <= MAX_PAIRED
            && pairs.any(|(first, second)| {
                let mut script = self.script.clone();
                script.remove(second);
                script.remove(first);
                self.improves(&script)
            })
    }

    fn improves(&mut self, script: &[Line]) -> bool {
        if self.is_out_of_time() {
            return false;
        }
        let failure = fails_alike(self.run, script, &self.best);
        let Some(failure) = failure.filter(|failure| size(failure) < size(&self.best)) else {
            return false;
        };
        self.script = calls_of(&failure);
        self.best = failure;
        true
    }

    fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline || self.run.options.cancel.is_cancelled()
    }
}

fn fails_alike(run: &mut Lockstep, script: &[Line], like: &Failure) -> Option<Box<Failure>> {
    // A lost event shows as silence, or as the next event in its place.
    let kind = |reason: &Reason| match reason {
        Reason::UnexpectedEvent if !like.expected.is_empty() => discriminant(&Reason::Silence),
        other => discriminant(other),
    };
    let mut player = Player::default();
    match run.test(|run| script.iter().try_for_each(|line| player.play(run, line))) {
        Ok(Verdict::Failed(failure)) if kind(&failure.reason) == kind(&like.reason) => Some(failure),
        _ => None,
    }
}

fn calls_of(failure: &Failure) -> Vec<Line> {
    script(failure.trace.iter().map(|step| &step.label))
}

fn size(failure: &Failure) -> usize {
    failure.trace.len()
}
