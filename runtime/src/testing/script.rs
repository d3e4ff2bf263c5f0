//! The calls of an earlier test, made again as far as the model allows them.

use std::sync::Arc;

use ahash::{HashMap, HashSet};

use super::judge::Stop;
use super::lockstep::Lockstep;
use super::log::{self, Entry};
use super::space::EdgeId;
use super::{Legality, Pattern, Reason, Step, Verdict};
use crate::Result;
use crate::graph::{Label, StepKind};

/// One call of a script.
#[derive(Clone)]
pub(super) struct Line {
    call: Arc<Step>,
    /// The objects that first appeared between this call and the next, in order. Leaving out a
    /// call renumbers the later objects, so they are known by the call that brought them.
    brings: Vec<Arc<str>>,
}

/// The calls among `labels`.
pub(super) fn script<'a>(labels: impl IntoIterator<Item = &'a Arc<Label>>) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut seen = HashSet::default();
    for label in labels {
        let step = Step::from(&**label);
        let brings = new_objects(&step, &mut seen);
        if label.kind == StepKind::Call {
            let call = Arc::new(step);
            lines.push(Line { call, brings });
        } else if let Some(line) = lines.last_mut() {
            line.brings.extend(brings);
        }
    }
    lines
}

fn new_objects(step: &Step, seen: &mut HashSet<Arc<str>>) -> Vec<Arc<str>> {
    let mut objects = Vec::new();
    step.visit(&mut |pattern| match pattern {
        Pattern::Object(name) if seen.insert(name.clone()) => objects.push(name.clone()),
        _ => {}
    });
    objects
}

/// Makes the calls of a script, and counts in `skipped` those that the model no longer allows.
pub(super) fn play(run: &mut Lockstep, script: &[Line], skipped: &mut usize) -> Result<(), Stop> {
    let mut names = Names::default();
    for line in script {
        let call = loop {
            while run.event_before_call()? {}
            names.learn(run);
            let call = names.find(run, &line.call);
            let offer = run.judge.offer();
            let may_wait = offer.events && !(offer.accepts && offer.calls);
            if call.is_some() || !may_wait || !run.is_quiet() || !run.await_event()? {
                break call;
            }
        };
        match call {
            Some(edge) => {
                names.awaited = line.brings.iter().rev().cloned().collect();
                run.call(edge)?;
            }
            None => *skipped += 1,
        }
    }
    Ok(())
}

/// Runs one test of a log against the system.
pub(super) fn replay(run: &mut Lockstep, test: &[Entry]) -> Result<Verdict> {
    run.judge.counts = false;
    let legality = log::check(&mut run.judge, test)?;
    run.judge.counts = true;
    if let Legality::Illegal { failure, .. } = legality
        && failure.reason == Reason::IllegalCall
    {
        return Ok(Verdict::Failed(failure));
    }
    let script = script(run.judge.trace.iter().map(|(action, _)| &action.label));
    let mut skipped = 0;
    Ok(match run.test(|run| play(run, &script, &mut skipped))? {
        Verdict::Passed | Verdict::Unfinished if skipped > 0 => Verdict::Inconclusive(format!(
            "the system took another legal branch, which left {skipped} of the calls disabled"
        )),
        Verdict::Unfinished => Verdict::Passed,
        other => other,
    })
}

/// Pairs the objects of the script with those of this run.
#[derive(Default)]
struct Names {
    /// From this run's names to the script's.
    old: HashMap<Arc<str>, Arc<str>>,
    seen: HashSet<Arc<str>>,
    /// The script's names for the objects that will appear next, last first.
    awaited: Vec<Arc<str>>,
    steps_read: usize,
}

impl Names {
    fn learn(&mut self, run: &Lockstep) {
        for (action, _) in &run.judge.trace[self.steps_read..] {
            for name in new_objects(&action.step, &mut self.seen) {
                self.old.extend(self.awaited.pop().map(|old| (name, old)));
            }
        }
        self.steps_read = run.judge.trace.len();
    }

    /// The enabled edge that makes the script's call.
    fn find(&self, run: &Lockstep, wanted: &Step) -> Option<EdgeId> {
        let step = |edge: EdgeId| &run.judge.space.edges[edge].action.step;
        let is_same = |&edge: &EdgeId| {
            let call = step(edge);
            run.judge.space.edges[edge].kind == StepKind::Call
                && call.action == wanted.action
                && self.all_same(call.target.as_slice(), wanted.target.as_slice())
                && self.all_same(&call.args, &wanted.args)
        };
        let calls = run.judge.enabled().filter(is_same);
        calls.min_by_key(|&edge| step(edge).args != wanted.args)
    }

    fn all_same(&self, now: &[Pattern], then: &[Pattern]) -> bool {
        now.len() == then.len() && now.iter().zip(then).all(|(now, then)| self.same(now, then))
    }

    fn same(&self, now: &Pattern, then: &Pattern) -> bool {
        match (now, then) {
            (Pattern::Object(now), Pattern::Object(then)) => self.old.get(now).unwrap_or(now) == then,
            (Pattern::Variable(_), Pattern::Variable(_)) => true,
            (Pattern::List(now), Pattern::List(then)) | (Pattern::Set(now), Pattern::Set(then)) => {
                self.all_same(now, then)
            }
            (Pattern::Record(ty, now), Pattern::Record(old_ty, then)) => {
                ty == old_ty && now.iter().zip(then).all(|(now, then)| self.same(&now.1, &then.1))
            }
            _ => now == then,
        }
    }
}
