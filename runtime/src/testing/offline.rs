//! Offline testing: runs the cases of a suite, then steers toward the steps that they left out.

use std::time::{Duration, Instant};

use super::failure::{Failure, Reason};
use super::judge::Stop;
use super::lockstep::Lockstep;
use super::report::{Case, Report, Verdict};
use super::shrink::shrink;
use super::steer::{Progress, Steering};
use super::{Step, case_names};
use crate::Result;
use crate::graph::{self, Graph, Label, StateId, StepKind};

/// Only so many distinct failures are shortened, and so many may cost a time-out.
const MAX_COSTLY_FAILURES: usize = 3;
/// Steering ends when a step has been declined this often in a row.
const MAX_TOLERANCE: u32 = 128;

pub(super) fn run(run: &mut Lockstep, suite: &Graph, report: &mut Report) -> Result<()> {
    let mut failures = Failures::default();
    for (name, &initial) in case_names(suite).into_iter().zip(suite.initial()) {
        let start = Instant::now();
        let mut verdict = Verdict::Skipped;
        for _ in 0..if failures.are_too_many { 0 } else { run.options.runs } {
            verdict = failures.test(run, report, |run| follow(run, suite, initial))?;
            if verdict != Verdict::Passed {
                break;
            }
        }
        let time = start.elapsed();
        report.cases.push(Case { name, verdict, time });
    }
    let all_passed = report.cases.iter().all(|case| case.verdict == Verdict::Passed);
    if all_passed && run.judge.space.untaken() > 0 {
        let start = Instant::now();
        let verdict = steer(run, report, &mut failures)?;
        report.cases.push(Case {
            name: "steering toward uncovered steps".into(),
            verdict,
            time: start.elapsed(),
        });
    }
    Ok(())
}

/// Makes the calls of one case for as long as the system stays on one of its branches.
fn follow(run: &mut Lockstep, suite: &Graph, mut state: StateId) -> Result<(), Stop> {
    // A system could keep a case in one of its cycles for ever.
    let mut steps_left = suite.steps().len() + 100;
    while steps_left > 0 {
        let label = |step: &graph::Step| &**suite.label(step.label);
        let steps = suite.steps_from(state);
        let call = next_call(run, suite, steps);
        let expects_event = steps.iter().any(|step| label(step).kind == StepKind::Event);
        let came = match call {
            Some(_) => run.event_before_call()?,
            None => expects_event && !run.is_circling() && run.await_event()?,
        };
        // The engine itself sees to it that events do not put a call off for ever.
        steps_left -= usize::from(call.is_none() || !came);
        let observed = match call {
            _ if came => steps,
            Some((edge, inside)) => {
                run.call(edge)?;
                suite.steps_from(inside)
            }
            None => break,
        };
        let edges = &run.judge.space.edges;
        let taken = || run.judge.last().iter().map(|&edge| &edges[edge].action.label);
        let is_same = |step: &&graph::Step| taken().any(|it| same_step(it, label(step)));
        let is_alike = |step: &&graph::Step| taken().any(|it| it.text == label(step).text);
        match (observed.iter().find(is_same)).or_else(|| observed.iter().find(is_alike)) {
            Some(step) => state = step.target,
            None => break,
        }
    }
    Ok(())
}

/// The model's edge for the call of a suite state, and the suite's state inside that call.
fn next_call(run: &Lockstep, suite: &Graph, steps: &[graph::Step]) -> Option<(usize, StateId)> {
    let is = |kind| move |step: &&graph::Step| suite.label(step.label).kind == kind;
    let holds = |step: &&graph::Step| run.judge.allows(&Step::from(&**suite.label(step.label)));
    let steps = match steps.iter().filter(is(StepKind::Check)).find(holds) {
        Some(check) => suite.steps_from(check.target),
        None => steps,
    };
    let space = &run.judge.space;
    (steps.iter().filter(is(StepKind::Call)).filter(holds)).find_map(|step| {
        let choice = space.moves.choice(suite.label(step.label))?;
        let edge = (run.judge.enabled()).find(|&edge| space.edges[edge].action.choice == Some(choice))?;
        Some((edge, step.target))
    })
}

fn same_step(a: &Label, b: &Label) -> bool {
    (a.kind, &a.arguments, &a.result) == (b.kind, &b.arguments, &b.result)
        && (&a.text, &a.preconstraints, &a.constraints) == (&b.text, &b.preconstraints, &b.constraints)
}

fn steer(run: &mut Lockstep, report: &mut Report, failures: &mut Failures) -> Result<Verdict> {
    let mut steering = Steering::new(run.options.seed);
    let mut best = (run.judge.space.untaken(), Instant::now());
    let mut has_stalled = |run: &Lockstep| {
        if run.judge.space.untaken() < best.0 {
            best = (run.judge.space.untaken(), Instant::now());
        }
        best.0 == 0 || best.1.elapsed() > run.options.steering_time
    };
    while steering.tolerance <= MAX_TOLERANCE && !has_stalled(run) {
        let mut has_moved = false;
        steering.begin_test();
        let verdict = failures.test(run, report, |run| {
            while !has_stalled(run) && steering.advance(run, u64::MAX)? == Progress::Moved {
                has_moved = true;
            }
            Ok(())
        })?;
        if verdict != Verdict::Passed {
            return Ok(verdict);
        }
        if !has_moved {
            steering.tolerance *= 2;
        }
    }
    Ok(Verdict::Passed)
}

/// The failures so far. One fault tends to fail many cases, and is worth shortening only once.
#[derive(Default)]
struct Failures {
    shortened: Vec<String>,
    time_outs: usize,
    are_too_many: bool,
}

impl Failures {
    fn test(
        &mut self,
        run: &mut Lockstep,
        report: &mut Report,
        body: impl FnOnce(&mut Lockstep) -> Result<(), Stop>,
    ) -> Result<Verdict> {
        let (steps_before, start) = (run.steps, Instant::now());
        let verdict = run.test(body);
        report.steps += run.steps - steps_before;
        let verdict = verdict?;
        report.tests += 1;
        Ok(match verdict {
            Verdict::Failed(failure) => Verdict::Failed(self.note(run, failure, start.elapsed())),
            Verdict::Unfinished => Verdict::Inconclusive("no accepting state is within reach".into()),
            other => other,
        })
    }

    fn note(&mut self, run: &mut Lockstep, failure: Box<Failure>, time: Duration) -> Box<Failure> {
        self.time_outs += usize::from(failure.reason == Reason::Silence && time >= run.patience);
        self.are_too_many = run.options.fail_fast
            || self.time_outs >= MAX_COSTLY_FAILURES
            || matches!(failure.reason, Reason::Hang(_));
        let symptom = failure.symptom();
        if self.shortened.len() >= MAX_COSTLY_FAILURES || self.shortened.contains(&symptom) {
            return failure;
        }
        self.shortened.push(symptom);
        shrink(run, failure)
    }
}
