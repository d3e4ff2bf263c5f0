//! On-the-fly testing: walks a model of any size in lockstep with the system.

use std::time::{Duration, Instant};

use super::coverage::Coverage;
use super::judge::Stop;
use super::lockstep::Lockstep;
use super::options::after;
use super::report::{Case, Report, Verdict};
use super::shrink::shrink;
use super::steer::{Progress, Steering};
use crate::Result;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// After this many inconclusive tests, more are not worth their time.
const MAX_INCONCLUSIVE: u64 = 10;

struct Walk {
    steering: Steering,
    deadline: Option<Instant>,
    /// With no limit set, full coverage ends the run.
    ends_when_covered: bool,
    /// While no uncovered step is within reach: the step count up to which to walk at random.
    wander_until: u64,
}

pub(super) fn run(run: &mut Lockstep, report: &mut Report) -> Result<()> {
    let options = run.options;
    let unlimited = (options.max_steps.or(options.max_tests)).is_none() && options.max_time.is_none();
    let time = options.max_time.or(unlimited.then_some(DEFAULT_TIME));
    run.cut_off = time.zip(options.grace_period).map(|(time, grace)| after(time.saturating_add(grace)));
    run.may_end_before_events = options.may_end_before_events;
    let mut walk = Walk {
        steering: Steering::new(options.seed),
        deadline: time.map(after),
        ends_when_covered: unlimited,
        wander_until: 0,
    };
    let start = Instant::now();
    let (mut outcome, mut inconclusive, mut empty) = (Verdict::Passed, 0, 0);
    let ended = loop {
        let steps_before = run.steps;
        let verdict = match run.test(|run| walk.test(run)) {
            Ok(verdict) => verdict,
            Err(error) => break Err(error),
        };
        report.tests += 1;
        empty = if run.steps == steps_before { empty + 1 } else { 0 };
        match verdict {
            Verdict::Failed(failure) => {
                report.steps = run.steps;
                run.cut_off = None;
                outcome = Verdict::Failed(shrink(run, failure));
                break Ok(());
            }
            Verdict::Inconclusive(_) => (outcome, inconclusive) = (verdict, inconclusive + 1),
            _ => {}
        }
        // A run of tests without a step means that there is nothing to do.
        if walk.is_over(run)
            || inconclusive == MAX_INCONCLUSIVE
            || empty > run.judge.space.edges.len() * 2 + 2
            || options.max_tests.is_some_and(|most| report.tests >= most)
        {
            break Ok(());
        }
        if run.judge.space.is_crowded() {
            report.coverage.keep_larger(Coverage::of(&run.judge.space));
            run.judge.space.restart(&[])?;
            walk.steering.forgive();
        }
    };
    if !matches!(outcome, Verdict::Failed(_)) {
        report.steps = run.steps;
    }
    if ended.is_ok() || outcome != Verdict::Passed {
        report.cases.push(Case {
            name: format!("on the fly, seed {}", options.seed),
            verdict: outcome,
            time: start.elapsed(),
        });
    }
    ended
}

impl Walk {
    fn is_over(&self, run: &Lockstep) -> bool {
        self.is_done(run) || self.is_at_limit(run)
    }

    fn is_done(&self, run: &Lockstep) -> bool {
        self.ends_when_covered && run.judge.space.untaken() == 0
    }

    fn is_at_limit(&self, run: &Lockstep) -> bool {
        run.options.max_steps.is_some_and(|most| run.steps >= most)
            || self.deadline.is_some_and(|end| Instant::now() >= end)
    }

    fn ends_by_chance(&mut self, run: &Lockstep) -> bool {
        let chance = run.options.end_chance;
        let could_end = chance > 0 && run.judge.trace.len() > 0 && run.judge.offer().accepts;
        could_end && (self.steering.draw(100) as u64) < chance
    }

    fn test(&mut self, run: &mut Lockstep) -> Result<(), Stop> {
        self.steering.begin_test();
        let fixed_length = run.options.test_length;
        // Short tests find what a fresh system gets wrong, long ones what builds up.
        let mut length = fixed_length.unwrap_or_else(|| 16 << self.steering.draw(8));
        while !self.is_at_limit(run) {
            let done = run.judge.trace.len() as u64;
            let may_end = done >= run.options.min_test_length;
            if may_end && (done >= length || self.is_done(run) || self.ends_by_chance(run)) {
                break;
            }
            if run.steps < self.wander_until {
                if !self.steering.wander(run)? {
                    break;
                }
                continue;
            }
            let depth = fixed_length.map_or(u64::MAX, |length| length.saturating_sub(done));
            match self.steering.advance(run, depth)? {
                // The way to a distant goal must not use up the test.
                Progress::Moved if fixed_length.is_none() && done == 0 => {
                    length += 2 * self.steering.distance();
                }
                Progress::Moved => {}
                Progress::NoGoal if done > 0 && may_end && run.judge.space.untaken() > 0 => break,
                Progress::NoGoal => {
                    // At least as long as the search took, which bounds the time spent on searches.
                    self.wander_until = run.steps + length + run.judge.space.edges.len() as u64;
                    self.steering.forgive();
                }
            }
        }
        Ok(())
    }
}
