//! The calls of an earlier test, made again as far as the model allows them.

use std::sync::Arc;

use ahash::{HashMap, HashSet};

use super::judge::Stop;
use super::lockstep::Lockstep;
use super::space::EdgeId;
use super::{Pattern, Step, clues};
use crate::graph::{Label, StepKind};

/// One call of a script.
#[derive(Clone)]
pub(super) struct Line {
    label: Arc<Label>,
    call: Arc<Step>,
    /// The objects that first appeared between this call and the next, in order. Leaving out a
    /// call renumbers the later objects, so they are known by the call that brought them.
    brings: Vec<Arc<str>>,
}

/// Makes lines of labels.
#[derive(Default)]
pub(super) struct Scribe {
    line: Option<Line>,
    seen: HashSet<Arc<str>>,
}

impl Scribe {
    /// Gives the line that this label ends.
    pub fn add(&mut self, label: &Arc<Label>) -> Option<Line> {
        let step = Step::from(&**label);
        let brings = new_objects(&step, &mut self.seen);
        if label.kind == StepKind::Call {
            return self.line.replace(Line { label: label.clone(), call: Arc::new(step), brings });
        }
        self.line.as_mut()?.brings.extend(brings);
        None
    }

    pub fn finish(&mut self) -> Option<Line> {
        self.line.take()
    }
}

/// The calls among `labels`.
pub(super) fn script<'a>(labels: impl IntoIterator<Item = &'a Arc<Label>>) -> Vec<Line> {
    let mut scribe = Scribe::default();
    let mut lines: Vec<Line> = labels.into_iter().filter_map(|label| scribe.add(label)).collect();
    lines.extend(scribe.finish());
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

/// Makes the calls of a script in one test, and pairs its objects with those of this run.
#[derive(Default)]
pub(super) struct Player {
    /// The calls that the model no longer allowed.
    pub skipped: usize,
    /// From the script's names to the numbers that their objects have in this run.
    numbers: HashMap<Arc<str>, Option<u32>>,
    /// From this run's names to the script's.
    old: HashMap<Arc<str>, Arc<str>>,
    seen: HashSet<Arc<str>>,
    /// The script's names for the objects that will appear next, last first.
    awaited: Vec<Arc<str>>,
    steps_read: usize,
}

impl Player {
    pub fn play(&mut self, run: &mut Lockstep, line: &Line) -> Result<(), Stop> {
        let call = loop {
            while run.event_before_call()? {}
            self.learn(run);
            let number = |name: &str| *self.numbers.get(name)?;
            run.judge.seek(|_| (Some(&line.call.action), clues::of_call(&line.label, number)))?;
            let call = self.find(run, &line.call);
            let offer = run.judge.offer();
            let may_wait = offer.events && !(offer.accepts && offer.calls);
            if call.is_some() || !may_wait || !run.is_quiet() || !run.await_event()? {
                break call;
            }
        };
        match call {
            Some(edge) => {
                self.awaited = line.brings.iter().rev().cloned().collect();
                run.call(edge)?;
            }
            None => self.skipped += 1,
        }
        Ok(())
    }

    /// Notes the objects that have appeared.
    pub fn learn(&mut self, run: &Lockstep) {
        for action in run.judge.trace.since(self.steps_read) {
            for name in new_objects(&action.step, &mut self.seen) {
                if let Some(old) = self.awaited.pop() {
                    self.numbers.insert(old.clone(), clues::object_number(&name));
                    self.old.insert(name, old);
                }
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
