//! Makes a graph by going through atomic steps one at a time, with every bound applied exactly.

use std::collections::VecDeque;
use std::sync::Arc;

use smallvec::SmallVec;

use super::atoms::{Atoms, NO_ID};
use super::causes::Causes;
use super::outcome::rule_steps;
use super::{Bounds, Exploration, Flow, Halt, Keep, Progress, Stop, Trace, Watch};
use crate::graph::{Counts, Flags, Graph, GraphBuilder, Header, LabelId, State, StateId, StepKind};
use crate::semantics::RuleId;

/// The clock is read once for this many states.
const STATES_BETWEEN_CHECKS: u32 = 64;

/// What a level of the breadth-first pass is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// One atomic step, as in Spec Explorer.
    Steps,
    /// One event, or one call with its return, as in the search.
    Transitions,
}

pub struct Passed<S> {
    /// Its `graph` is `None`.
    pub exploration: Exploration,
    pub graph: Graph,
    /// By the graph's state.
    pub states: Vec<S>,
}

pub fn run<A: Atoms>(
    atoms: &mut A,
    header: Header,
    (bounds, order): (&Bounds, Order),
    keep: Keep,
    watch: &mut Watch,
) -> Flow<Passed<A::State>> {
    let mut pass = Pass {
        atoms,
        bounds,
        keep,
        order,
        graph: GraphBuilder::new(header),
        states: Vec::new(),
        origins: Vec::new(),
        queue: VecDeque::new(),
        labels: Vec::new(),
        rules: Vec::new(),
        spare_steps: Vec::new(),
        causes: Causes::default(),
        dead_ends: Vec::new(),
        stops: Vec::new(),
        counts: Counts::default(),
    };
    match pass.search(watch) {
        Ok(()) => {}
        Err(Halt::Stopped(stop)) => {
            pass.note(stop);
            for (id, _) in (0..).zip(&pass.origins).filter(|(_, origin)| !origin.is_expanded) {
                pass.graph.state_mut(id).flags |= stop.flag();
            }
        }
        Err(halt) => return Err(halt),
    }
    pass.finish()
}

/// How a state was first reached.
#[derive(Clone, Copy)]
struct Origin {
    /// [`NO_ID`] for an initial state.
    source: StateId,
    label: LabelId,
    depth: u32,
    is_expanded: bool,
}

struct Pass<'a, A: Atoms> {
    atoms: &'a mut A,
    bounds: &'a Bounds,
    keep: Keep,
    order: Order,
    graph: GraphBuilder,
    states: Vec<A::State>,
    origins: Vec<Origin>,
    queue: VecDeque<StateId>,
    /// By the numbers that the atoms give them.
    labels: Vec<Option<(LabelId, StepKind)>>,
    /// By label: the rules that make its step.
    rules: Vec<SmallVec<[RuleId; 2]>>,
    spare_steps: Vec<Vec<(u32, A::State)>>,
    causes: Causes<StateId>,
    dead_ends: Vec<StateId>,
    stops: Vec<Stop>,
    /// For progress only: the graph gives the final counts.
    counts: Counts,
}

impl<A: Atoms> Pass<'_, A> {
    fn search(&mut self, watch: &mut Watch) -> Flow<()> {
        for state in self.atoms.initial() {
            if *self.atoms.id(state) == NO_ID {
                self.check_room(self.bounds.states, self.states.len(), Stop::StateBound)?;
                let id = self.add(state, Origin { source: NO_ID, label: 0, depth: 0, is_expanded: false })?;
                self.graph.add_initial(id);
                self.counts.states += 1;
                self.enqueue(id)?;
            }
        }
        for turn in 0.. {
            let next = if self.bounds.depth_first { self.queue.pop_back() } else { self.queue.pop_front() };
            let Some(state) = next else { break };
            // The first states may be slow ones, and later the atoms look at the clock as they expand.
            if turn < 1 << 16 || turn % STATES_BETWEEN_CHECKS == 0 {
                watch.check(|| self.progress(state))?;
            }
            let waiting = self.queue.len();
            self.expand(state, watch)?;
            if self.bounds.depth_first {
                // The first step's target goes on top of the stack.
                self.queue.make_contiguous()[waiting..].reverse();
            }
        }
        Ok(())
    }

    fn expand(&mut self, source: StateId, watch: &mut Watch) -> Flow<()> {
        let (depth, mut steps) =
            (self.origins[source as usize].depth, self.spare_steps.pop().unwrap_or_default());
        steps.clear();
        let ahead = self.queue.iter().take(if self.bounds.depth_first { 0 } else { usize::MAX });
        let ahead = ahead.map(|&id| self.states[id as usize]);
        self.atoms.steps(self.states[source as usize], ahead, watch, &mut steps)?;
        let allowed = self.allowed(source, steps.len());
        for &(number, state) in &steps[..allowed] {
            self.check_room(self.bounds.steps, self.graph.step_count(), Stop::StepBound)?;
            let known = *self.atoms.id(state);
            if known == NO_ID {
                self.check_room(self.bounds.states, self.states.len(), Stop::StateBound)?;
            }
            let (label, kind) = self.label(number);
            self.counts.transitions += u64::from(kind != StepKind::Return);
            if known != NO_ID {
                self.graph.add_step(source, label, known);
                continue;
            }
            self.counts.states += u64::from(kind != StepKind::Call);
            let target = self.add(state, Origin { source, label, depth: depth + 1, is_expanded: false })?;
            self.graph.add_step(source, label, target);
            self.enqueue(target)?;
            if self.order == Order::Transitions && self.atoms.is_inside_call(state) {
                self.queue.pop_back();
                self.expand(target, watch)?;
            }
        }
        self.origins[source as usize].is_expanded = true;
        self.spare_steps.push(steps);
        Ok(())
    }

    /// How many of a state's steps the bounds leave.
    fn allowed(&mut self, source: StateId, steps: usize) -> usize {
        let depth = self.origins[source as usize].depth;
        let (stop, allowed) = match self.bounds.steps_per_state {
            _ if steps == 0 => {
                let flags = &mut self.graph.state_mut(source).flags;
                if !flags.has(Flags::ACCEPTING | Flags::STOPPED) {
                    *flags |= Flags::NON_ACCEPTING_END;
                    self.dead_ends.push(source);
                }
                return 0;
            }
            _ if self.bounds.path_depth.is_some_and(|most| u64::from(depth) >= most) => {
                (Stop::PathDepthBound, 0)
            }
            Some(most) if steps as u64 > most => (Stop::StepsPerStateBound, most as usize),
            _ => return steps,
        };
        self.graph.state_mut(source).flags |= stop.flag();
        self.note(stop);
        allowed
    }

    #[inline]
    fn label(&mut self, number: u32) -> (LabelId, StepKind) {
        if self.labels.len() <= number as usize {
            self.labels.resize(number as usize + 1, None);
        }
        *self.labels[number as usize].get_or_insert_with(|| {
            let (label, rules) = self.atoms.label(number);
            let (kind, id) = (label.kind, self.graph.intern(label));
            self.rules.extend((id as usize == self.rules.len()).then_some(rules));
            (id, kind)
        })
    }

    fn check_room(&self, bound: Option<u64>, used: usize, stop: Stop) -> Flow<()> {
        match bound {
            Some(bound) if used as u64 >= bound => Err(stop.into()),
            _ if used >= NO_ID as usize => Err(Stop::Memory.into()),
            _ => Ok(()),
        }
    }

    fn add(&mut self, atom: A::State, origin: Origin) -> Flow<StateId> {
        let mut state = State::new(self.atoms.flags(atom)?);
        let is_error = state.flags.has(Flags::ERROR);
        if is_error {
            state.flags = state.flags.without(Flags::ACCEPTING) | Flags::NON_ACCEPTING_END;
        }
        let with_contents = self.keep == Keep::Contents;
        if is_error || with_contents {
            state.details = Some(Arc::new(self.atoms.details(atom, with_contents)?));
        }
        let id = self.graph.add_state(state);
        *self.atoms.id(atom) = id;
        self.states.push(atom);
        self.origins.push(Origin { is_expanded: is_error, ..origin });
        Ok(id)
    }

    fn enqueue(&mut self, id: StateId) -> Flow<()> {
        let state = self.graph.state_mut(id);
        if !state.flags.has(Flags::ERROR) {
            self.queue.push_back(id);
            return Ok(());
        }
        self.causes.add(id, || Ok::<_, Halt>(state.fault().cloned().unwrap_or_default()))?;
        self.bounds.stop_after(self.causes.errors).map_or(Ok(()), |stop| Err(stop.into()))
    }

    fn note(&mut self, stop: Stop) {
        if let Err(place) = self.stops.binary_search(&stop) {
            self.stops.insert(place, stop);
        }
    }

    fn progress(&self, state: StateId) -> Progress {
        let steps = self.graph.step_count() * size_of::<crate::graph::Step>();
        Progress {
            counts: self.counts,
            waiting: self.queue.len() as u64,
            depth: self.origins[state as usize].depth.into(),
            memory: (self.atoms.bytes() + steps) as u64,
        }
    }

    fn finish(self) -> Flow<Passed<A::State>> {
        let graph = self.graph.finish();
        let trace_to = |state: StateId| {
            let step_into =
                |state: StateId| Some(self.origins[state as usize]).filter(|origin| origin.source != NO_ID);
            let steps = std::iter::successors(step_into(state), |origin| step_into(origin.source));
            let mut trace: Trace = steps.map(|origin| graph.label(origin.label).clone()).collect();
            trace.reverse();
            trace
        };
        let machine = self.atoms.stepper().subject().machine.clone();
        let mut steps = vec![0; machine.rules.len()];
        let counts = graph.count_transitions(|first, last| {
            let (first, last) = (&self.rules[first as usize], &self.rules[last as usize]);
            first
                .iter()
                .chain(last.iter().filter(|it| !first.contains(it)))
                .for_each(|&rule| steps[rule] += 1)
        });
        let dead_end = self.dead_ends.first().copied();
        let exploration = Exploration {
            counts,
            stopped_by: self.stops,
            error_count: self.causes.errors,
            errors: self.causes.findings(|state| Ok::<_, Halt>(trace_to(state)))?,
            dead_end_count: self.dead_ends.len() as u64,
            dead_end: dead_end.map(trace_to),
            refusals: dead_end
                .map_or(Ok(Vec::new()), |state| self.atoms.refusals(self.states[state as usize]))?,
            rules: rule_steps(&machine, steps),
            ..Exploration::default()
        };
        Ok(Passed { exploration, graph, states: self.states })
    }
}
