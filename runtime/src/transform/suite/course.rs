//! The graph that tests are planned on. In a large one, a call and its only return are one step,
//! which leaves so few states that most work on them stays in the processor's cache.

use std::borrow::Cow;

use crate::graph::{Budget, Graph, GraphBuilder, LabelId, State, StateId, StepId, Stopped};
use crate::transform::graph_bytes;
use crate::transform::terrain::Extent;

/// A graph of up to this many steps is planned step by step, which lets tests meet inside a call.
const MOST_STEPS_APART: usize = 20_000;

pub(super) struct Course<'g> {
    pub machine: &'g Graph,
    pub graph: Cow<'g, Graph>,
    /// For each state, the machine's. This and the next two are empty if nothing is joined.
    origins: Vec<StateId>,
    /// By step.
    extents: Vec<Extent>,
    parts: Vec<Parts>,
}

/// The machine's steps behind a step of the course.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub label: LabelId,
    /// After a call that is joined to its return: the state between them, and the return's label.
    pub answer: Option<(StateId, LabelId)>,
}

impl<'g> Course<'g> {
    pub fn new(machine: &'g Graph, budget: &Budget) -> Result<Self, Stopped> {
        let (origins, extents, parts) = Default::default();
        let mut course = Self { machine, graph: Cow::Borrowed(machine), origins, extents, parts };
        if machine.steps().len() > MOST_STEPS_APART {
            course.join(budget)?;
        }
        Ok(course)
    }

    fn join(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let machine = self.machine;
        budget.allocate(machine.states().len() * size_of::<(StateId, u16)>())?;
        let is_passed = machine.passed_states();
        let mut builder = GraphBuilder::derived_from(machine);
        let mut numbers = vec![0; is_passed.len()];
        for state in machine.state_ids().filter(|&state| !is_passed[state as usize]) {
            budget.allocate(graph_bytes(1, 0))?;
            numbers[state as usize] = builder.add_state(State::new(machine.flags(state)));
            self.origins.push(state);
        }
        machine.initial().iter().for_each(|&state| builder.add_initial(numbers[state as usize]));
        let arrivals = arrivals(machine);
        for (source, &origin) in (0..).zip(&self.origins) {
            let steps = machine.steps_from(origin);
            budget.allocate(graph_bytes(0, steps.len()) + steps.len() * size_of::<(Extent, Parts)>())?;
            for step in steps {
                let (mut last, mut extent) = (step, Extent::STEP);
                if is_passed[step.target as usize] {
                    last = &machine.steps_from(step.target)[0];
                    extent = Extent { length: 2, own: 1 + u8::from(arrivals[step.target as usize] == 1) };
                }
                builder.add_step(source, step.label, numbers[last.target as usize]);
                self.extents.push(extent);
                let answer = (extent.length > 1).then_some((last.source, last.label));
                self.parts.push(Parts { label: step.label, answer });
            }
        }
        self.graph = Cow::Owned(builder.finish());
        Ok(())
    }

    /// The machine's number for a state.
    pub fn origin(&self, state: StateId) -> StateId {
        self.origins.get(state as usize).copied().unwrap_or(state)
    }

    pub fn extent(&self, step: StepId) -> Extent {
        self.extents.get(step).copied().unwrap_or(Extent::STEP)
    }

    pub fn parts(&self, step: StepId) -> Parts {
        let single = || Parts { label: self.graph.steps()[step].label, answer: None };
        self.parts.get(step).copied().unwrap_or_else(single)
    }
}

/// For each state, how many steps lead to it, up to 255.
pub(super) fn arrivals(graph: &Graph) -> Vec<u8> {
    let mut arrivals = vec![0u8; graph.states().len()];
    for step in graph.steps() {
        arrivals[step.target as usize] = arrivals[step.target as usize].saturating_add(1);
    }
    arrivals
}
