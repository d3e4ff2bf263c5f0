//! Cuts a suite's graph into routines that read from top to bottom.
//!
//! A routine never nests: at a branch it goes on with one arm, and leaves for the others.

use std::collections::VecDeque;
use std::sync::Arc;

use mvm_compiler::cord::Switches;

use crate::graph::{self, Budget, Flags, Graph, Label, StateId, StepKind};
use crate::testing::{Pattern, Step, case_names, open_argument};
use crate::{Error, Result};

/// A test case, or a part that cases branch to.
pub(super) struct Routine {
    /// The name of a case.
    pub case: Option<String>,
    pub state: StateId,
    pub statements: Vec<Statement>,
    pub exit: Exit,
}

pub(super) enum Statement {
    Log(String),
    Call(Arc<Label>, Box<Step>),
    /// Each arm has the exit that it takes, or else goes on with the next statement.
    Branch(Question, Vec<(Step, Option<Exit>)>),
}

/// What a branch asks. Each is a method of the testers in the support code.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    Returns,
    /// An event that must come.
    Expect,
    /// An event that may come.
    Allow,
    /// An event that may come before the next call.
    Poll,
    /// Which pre-constraint holds.
    Select,
}

#[derive(Clone, PartialEq)]
pub(super) enum Exit {
    Routine(StateId),
    End,
    Fail(String),
    GiveUp,
}

pub(super) const GIVE_UP: &str = "a bound stopped the exploration here";

impl Question {
    pub(super) fn method(self) -> &'static str {
        match self {
            Self::Returns => "returns",
            Self::Expect => "expect",
            Self::Allow => "allow",
            Self::Poll => "poll",
            Self::Select => "select",
        }
    }

    /// Whether one of the arms is always taken.
    pub(super) fn is_exhaustive(self) -> bool {
        matches!(self, Self::Returns | Self::Expect)
    }
}

struct Outliner<'a> {
    suite: &'a Graph,
    budget: &'a Budget,
    /// The probes to log, each by its full name or the end of it.
    probes: Vec<&'a str>,
    /// How many steps and cases lead to each state.
    entries: Vec<usize>,
    has_routine: Vec<bool>,
    pending: VecDeque<StateId>,
}

/// Each case, followed by the parts that it is the first to need.
pub(super) fn routines(suite: &Graph, switches: &Switches, budget: &Budget) -> Result<Vec<Routine>> {
    budget.allocate(suite.states().len() * (size_of::<usize>() + 1))?;
    let mut outliner = Outliner {
        suite,
        budget,
        probes: switches.log_probes.iter().flat_map(|list| list.split(',')).map(str::trim).collect(),
        entries: vec![0; suite.states().len()],
        has_routine: vec![false; suite.states().len()],
        pending: VecDeque::new(),
    };
    let targets = suite.steps().iter().map(|step| &step.target);
    for &state in targets.chain(suite.initial()) {
        outliner.entries[state as usize] += 1;
    }
    let mut routines = Vec::new();
    for (name, &state) in case_names(suite).into_iter().zip(suite.initial()) {
        routines.push(outliner.routine(Some(name), state)?);
        while let Some(state) = outliner.pending.pop_front() {
            routines.push(outliner.routine(None, state)?);
        }
    }
    Ok(routines)
}

impl Outliner<'_> {
    fn routine(&mut self, case: Option<String>, start: StateId) -> Result<Routine> {
        let mut statements = Vec::new();
        let (mut state, mut is_own) = (start, case.is_none());
        let exit = loop {
            if !std::mem::take(&mut is_own) && self.entries[state as usize] > 1 {
                break self.exit_to(state);
            }
            // A step for the call or each event, one for the return, and about as much for their values.
            self.budget.allocate((1 + self.suite.steps_from(state).len()) * 2 * size_of::<Step>())?;
            match self.statements_of(state, &mut statements)? {
                Ok(next) => state = next,
                Err(exit) => break exit,
            }
        };
        Ok(Routine { case, state: start, statements, exit })
    }

    /// Adds what a state does, and gives the state with which the routine goes on, or its exit.
    fn statements_of(
        &mut self,
        state: StateId,
        statements: &mut Vec<Statement>,
    ) -> Result<Result<StateId, Exit>> {
        let suite = self.suite;
        statements.extend(self.logged_probes(state).map(Statement::Log));
        let of_kind = |kind| {
            let steps = suite.steps_from(state).iter();
            Vec::from_iter(steps.filter(|step| suite.label(step.label).kind == kind))
        };
        let [calls, checks, events] = [StepKind::Call, StepKind::Check, StepKind::Event].map(of_kind);
        let accepts = suite.flags(state).has(Flags::ACCEPTING);
        if !events.is_empty() {
            let question = match calls.is_empty() && checks.is_empty() {
                true if accepts => Question::Allow,
                true => Question::Expect,
                false => Question::Poll,
            };
            if let Some(next) = self.branch(question, &events, &[], statements) {
                return Ok(Ok(next));
            }
        }
        if !checks.is_empty() {
            self.branch(Question::Select, &checks, &[], statements);
        }
        let Some(call) = calls.first() else {
            return Ok(Err(ending(self.suite, state)));
        };
        let label = suite.label(call.label);
        let returns = Vec::from_iter(suite.steps_from(call.target));
        if label.action.is_none() || suite.flags(call.target).has(Flags::ERROR) {
            return Ok(Err(ending(self.suite, call.target)));
        }
        let mut step = call_step(label)?;
        // A call's requirements count once its return is right.
        let requirements = std::mem::take(&mut step.requirements);
        step.given.clear();
        statements.push(Statement::Call(label.clone(), Box::new(step)));
        if returns.is_empty() {
            return Ok(Err(ending(self.suite, call.target)));
        }
        let next = self.branch(Question::Returns, &returns, &requirements, statements);
        Ok(next.ok_or(Exit::End))
    }

    /// Adds a branch. If one of its arms is always taken, the routine goes on with that arm's state.
    fn branch(
        &mut self,
        question: Question,
        steps: &[&graph::Step],
        requirements: &[String],
        statements: &mut Vec<Statement>,
    ) -> Option<StateId> {
        let suite = self.suite;
        let is_private = |step: &&graph::Step| {
            self.entries[step.target as usize] == 1 && !suite.steps_from(step.target).is_empty()
        };
        let onward = (question.is_exhaustive()).then(|| steps.iter().position(is_private).unwrap_or(0));
        let arms = steps.iter().enumerate().map(|(index, step)| {
            let mut arm = Step::from(&**suite.label(step.label));
            arm.requirements.splice(..0, requirements.iter().cloned());
            (arm, (Some(index) != onward).then(|| self.exit_to(step.target)))
        });
        let arms: Vec<_> = arms.collect();
        let says_nothing = question == Question::Returns && arms == [(Step::default(), None)];
        if !says_nothing {
            statements.push(Statement::Branch(question, arms));
        }
        onward.map(|index| steps[index].target)
    }

    fn logged_probes(&self, state: StateId) -> impl Iterator<Item = String> {
        let probes = self.suite.state(state).details.iter().flat_map(|details| &details.probes);
        let is_named = |full: &str, name: &str| {
            full.strip_suffix(name).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let logged = probes.filter(move |probe| self.probes.iter().any(|name| is_named(&probe.name, name)));
        logged.map(|probe| format!("probe {} = {}", probe.name, probe.value))
    }

    fn exit_to(&mut self, state: StateId) -> Exit {
        if self.suite.steps_from(state).is_empty() && self.logged_probes(state).next().is_none() {
            return ending(self.suite, state);
        }
        if !std::mem::replace(&mut self.has_routine[state as usize], true) {
            self.pending.push_back(state);
        }
        Exit::Routine(state)
    }
}

/// How a test ends that goes no further than `state`.
pub(super) fn ending(graph: &Graph, state: StateId) -> Exit {
    let state = graph.state(state);
    match state.fault() {
        Some(fault) => Exit::Fail(format!("the model reached an error state: {}", fault.message)),
        // Which events such a state allows is not known.
        None if state.flags.has(Flags::STOPPED) => Exit::GiveUp,
        None if state.flags.has(Flags::ACCEPTING) => Exit::End,
        None => Exit::Fail("reached a non-accepting end state".into()),
    }
}

/// The step of a call, which must have a value for each argument.
pub(super) fn call_step(label: &Label) -> Result<Step> {
    let step = Step::from(label);
    let mut is_open = !step.binds.is_empty();
    step.visit(&mut |pattern| is_open |= *pattern == Pattern::Any);
    match is_open {
        true => Err(Error::Usage(open_argument(label))),
        false => Ok(step),
    }
}
