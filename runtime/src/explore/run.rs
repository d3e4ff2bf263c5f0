//! One exploration from start to end: it picks the search or the pass, and sums up.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mvm_compiler::diagnostic::Diagnostic;
use mvm_vm::Vm;

use super::accepting;
use crate::graph::{Budget, Counts, Flags, Graph, Header, Slowdown};
use crate::search::breadth::{self, SMALL_GRAPH};
use crate::search::pass::{self, Order, Passed};
use crate::search::{
    Atoms, Bounds, Exploration, Flow, GraphAtoms, Halt, Keep, Options, Stop, Store, StoreAtoms, Variety,
    Watch, variety,
};
use crate::semantics::{self, CompiledMachine, Construction, Explored, Origins, Shared, Subject};
use crate::space::{Course, Packing};
use crate::{Error, Result};

/// Under a bound on states or steps of up to this size, only a pass is made.
const TIGHT_BOUND: u64 = 1 << 20;

/// Explores a machine and the operands of its constructs, all under the same options and deadline.
pub(crate) struct Explorer {
    options: Options,
    watch: Watch,
    costs: Mutex<Costs>,
}

/// What the explorations so far have taken.
#[derive(Clone, Default)]
pub(crate) struct Costs {
    pub slowdowns: Vec<Slowdown>,
    /// Those of the packed machines.
    pub vms: Vec<Vm>,
    /// Of the last store.
    pub is_packed: bool,
    pub bytes: usize,
}

/// An exploration, with its graph and the words of that graph's states if it has one.
struct Outcome {
    exploration: Exploration,
    graph: Option<(Graph, Origins)>,
}

impl Explorer {
    pub fn new(machine: &CompiledMachine, options: &Options) -> Arc<Explorer> {
        let watch = Watch::new(&Bounds::of(machine.switches()), options);
        Arc::new(Explorer { options: options.clone(), watch, costs: Mutex::default() })
    }

    pub fn costs(&self) -> MutexGuard<'_, Costs> {
        self.costs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn explore(self: &Arc<Self>, machine: &CompiledMachine) -> Result<Exploration> {
        // If its graph comes from one that the bounds cut, they have done their work.
        let bounds = if machine.is_derived() { Bounds::default() } else { Bounds::of(machine.switches()) };
        let Outcome { mut exploration, graph } =
            self.run(&machine.subject(self.clone()), machine.header(), &bounds, self.options.keep)?;
        let is_small = exploration.counts.transitions <= SMALL_GRAPH;
        exploration.graph =
            graph.filter(|_| is_small || self.options.keep > Keep::Verdict).map(|(graph, _)| graph);
        exploration.stopped_by.extend(Stop::of_flags(machine.shared.stopped(), self.watch.cause()));
        exploration.stopped_by.extend(machine.shared.has_guessed().then_some(Stop::Sample));
        exploration.stopped_by.sort();
        exploration.stopped_by.dedup();
        if exploration.is_complete() && exploration.error_count == 0 {
            warn_of_unused(&machine.shared);
        }
        Ok(exploration)
    }

    fn run(&self, subject: &Subject, header: Header, bounds: &Bounds, keep: Keep) -> Result<Outcome> {
        let attempt = |packing| match subject.construction() {
            Some(construction) => self.construct(construction, subject, header.clone(), bounds, keep),
            None => self.search(subject, packing, header.clone(), bounds, keep),
        };
        Ok(match attempt(self.options.packing) {
            Err(Halt::StartOver) => attempt(Packing::Never),
            outcome => outcome,
        }?)
    }

    fn store(&self, course: Arc<Course>, keeps_edges: bool) -> Flow<Store> {
        Store::new(course, self.options.thread_count(), keeps_edges)
    }

    fn search(
        &self,
        subject: &Subject,
        packing: Packing,
        header: Header,
        bounds: &Bounds,
        keep: Keep,
    ) -> Flow<Outcome> {
        let is_tight = |bound: Option<u64>| bound.is_some_and(|bound| bound <= TIGHT_BOUND);
        let labelled = || self.store(Course::new(subject.clone(), packing, true), true);
        if bounds.depth_first || is_tight(bounds.states) || is_tight(bounds.steps) {
            return self.pass(labelled()?, header, (bounds, Order::Steps), keep);
        }
        let mut store = match keep {
            Keep::Verdict => {
                self.store(Course::new(subject.clone(), packing, false), packing == Packing::Auto)?
            }
            Keep::Graph | Keep::Contents => labelled()?,
        };
        if keep == Keep::Verdict && store.keeps_edges() {
            store.course.label_for_now();
        }
        let found = breadth::search(&mut store, bounds, keep > Keep::Verdict, &mut self.watch.clone())?;
        store.course.keep_labels();
        self.note_costs(&store);
        let Some(mut exploration) = found else {
            let store = if store.keeps_edges() { store } else { labelled()? };
            return self.pass(store, header, (bounds, Order::Steps), keep);
        };
        let is_repeatable = exploration.stopped_by.iter().all(|stop| stop.is_repeatable());
        if keep == Keep::Verdict && (exploration.counts.transitions > SMALL_GRAPH || !is_repeatable) {
            if exploration.was_too_big() {
                let held = store.held();
                let sample = variety::sample(held.len()).map(|at| store.unpack(held.start + at));
                exploration.variety = explain(subject, sample)?;
            }
            return Ok(Outcome { exploration, graph: None });
        }
        let store = if store.keeps_edges() { store } else { labelled()? };
        if !is_repeatable {
            return self.pass_over_what_is_stored(store, header, exploration, keep);
        }
        // A search that stops at an error has seen what a pass in its own order sees.
        let order = if exploration.is_complete() || exploration.was_too_big() {
            Order::Steps
        } else {
            Order::Transitions
        };
        let passed = self.pass(store, header, (bounds, order), keep)?;
        let is_whole = passed.exploration.stopped_by.iter().all(|stop| stop.is_repeatable());
        exploration.variety = passed.exploration.variety.clone();
        Ok(if is_whole { Outcome { exploration, ..passed } } else { passed })
    }

    /// After a stop for time or memory, the graph is only the start of what has been found.
    fn pass_over_what_is_stored(
        &self,
        store: Store,
        header: Header,
        exploration: Exploration,
        keep: Keep,
    ) -> Flow<Outcome> {
        /// Making a graph takes memory and time that are no longer there.
        const MOST_STEPS: usize = 20_000;

        let mut atoms = StoreAtoms::new(store);
        let bounds =
            Bounds { steps: Some(atoms.store.link_count().min(MOST_STEPS) as u64), ..Bounds::default() };
        let mut watch = Watch::new(&bounds, &Options { max_memory: Some(u64::MAX), ..Options::default() });
        atoms.expands_no_more(exploration.stopped_by[0]);
        let mut passed = pass::run(&mut atoms, header, (&bounds, Order::Steps), keep, &mut watch)?;
        passed.graph.replace_flag(Flags::STEP_BOUND, Flags::USER_STOPPED);
        let outcome = finish(atoms, passed)?;
        Ok(Outcome {
            exploration: Exploration { variety: outcome.exploration.variety, ..exploration },
            ..outcome
        })
    }

    fn pass(&self, store: Store, header: Header, way: (&Bounds, Order), keep: Keep) -> Flow<Outcome> {
        let mut atoms = StoreAtoms::new(store);
        let passed = pass::run(&mut atoms, header, way, keep, &mut self.watch.clone())?;
        self.note_costs(&atoms.store);
        finish(atoms, passed)
    }

    fn construct(
        &self,
        construction: &Construction,
        subject: &Subject,
        header: Header,
        bounds: &Bounds,
        keep: Keep,
    ) -> Flow<Outcome> {
        let (operand, own_bounds) =
            (construction.operand(subject), Bounds::of(&subject.machine.definition.switches));
        let mut explored = None;
        // Counting what accepts needs no atomic steps, which take several times the memory of edges.
        if let Some(may_remove_answers) = construction.as_accepting_paths()
            && keep == Keep::Verdict
            && operand.construction().is_none()
            && !(own_bounds.limits_size() || bounds.limits_size())
        {
            let mut store = self.store(Course::new(operand.clone(), self.options.packing, true), true)?;
            let whole = breadth::search(&mut store, &own_bounds, true, &mut self.watch.clone());
            self.note_costs(&store);
            if let Ok(Some(whole)) = whole
                && whole.is_complete()
            {
                let counted =
                    (whole.error_count == 0).then(|| accepting::count(&store, may_remove_answers)).flatten();
                if let Some(exploration) = counted.filter(|it| it.counts.transitions > SMALL_GRAPH) {
                    return Ok(Outcome { exploration, graph: None });
                }
                let way = (&own_bounds, Order::Steps);
                explored =
                    Some(self.explored(self.pass(store, operand.machine.header(), way, Keep::Graph)?)?);
            }
        }
        let derivation = Arc::new(match explored {
            Some(explored) => construction.derive_from(&operand, explored)?,
            None => construction.derive(subject)?,
        });
        let copied = derivation.clone();
        let origins: Origins = Arc::new(move |state| copied.words(state));
        let mut atoms = GraphAtoms::new(&derivation.graph, origins.clone(), operand.stepper());
        let passed = pass::run(&mut atoms, header, (bounds, Order::Steps), keep, &mut self.watch.clone())?;
        let Passed { mut exploration, graph, states } = passed;
        if exploration.was_too_big() || subject.machine.stopped() != Flags::NONE {
            exploration.variety =
                explain(&operand, variety::sample(states.len()).map(|at| origins(states[at])))?;
        }
        Ok(Outcome {
            exploration,
            graph: Some((graph, Arc::new(move |state| origins(states[state as usize])))),
        })
    }

    fn explored(&self, Outcome { exploration, graph }: Outcome) -> Result<Explored> {
        if let Some(stop) = exploration.stopped_by.iter().find(|stop| !stop.is_repeatable()) {
            return Err(Error::NoVerdict(format!(
                "a construct needs the whole graph of a behavior, whose exploration was stopped: {}",
                stop.name()
            )));
        }
        let (graph, origins) = graph.expect("it was asked for");
        let stopped = exploration.stopped_by.iter().fold(Flags::NONE, |all, stop| all | stop.flag());
        Ok(Explored { graph, stopped, origins })
    }

    fn note_costs(&self, store: &Store) {
        let costs = &mut *self.costs();
        for slowdown in store.course.slowdowns() {
            costs.slowdowns.extend((!costs.slowdowns.contains(&slowdown)).then_some(slowdown));
        }
        costs.vms.extend(store.course.take_packed_vm());
        (costs.is_packed, costs.bytes) = (store.width().is_some(), store.bytes());
    }
}

impl semantics::Explorer for Explorer {
    fn budget(&self, counts: Counts) -> Budget {
        self.watch.budget(counts)
    }

    fn explore(&self, subject: &Subject, most_states: Option<u64>) -> Result<Explored> {
        let bounds = Bounds::of(&subject.machine.definition.switches);
        let bounds = Bounds { states: most_states.or(bounds.states), ..bounds };
        self.explored(self.run(subject, subject.machine.header(), &bounds, Keep::Graph)?)
    }
}

fn finish(mut atoms: StoreAtoms, passed: Passed<crate::search::Atom>) -> Flow<Outcome> {
    let Passed { mut exploration, graph, states } = passed;
    if exploration.was_too_big() {
        let subject = atoms.store.course.subject.clone();
        exploration.variety =
            explain(&subject, variety::sample(states.len()).map(|at| atoms.words(states[at])))?;
    }
    atoms.rest();
    let atoms = Mutex::new(atoms);
    let words =
        move |state| atoms.lock().unwrap_or_else(PoisonError::into_inner).words(states[state as usize]);
    Ok(Outcome { exploration, graph: Some((graph, Arc::new(words))) })
}

fn explain(subject: &Subject, sample: impl Iterator<Item = Result<Vec<u64>>>) -> Result<Vec<Variety>> {
    let mut stepper = subject.stepper();
    let contents =
        sample.map(|state| Ok(stepper.details(&state?, true)?.contents)).collect::<Result<Vec<_>>>()?;
    Ok(variety::of_contents(&contents.iter().collect::<Vec<_>>()))
}

/// After a whole exploration: what the model has that no step has used.
fn warn_of_unused(machine: &Shared) {
    let unused =
        |&(id, (_, rule)): &(usize, (_, &semantics::RuleInfo))| rule.is_offered && !machine.has_fired(id);
    for (_, (&span, rule)) in machine.rules.iter().enumerate().filter(unused) {
        let message = format!("the rule `{}` never fires in `{}`", rule.name, machine.definition.name);
        machine.warn(Diagnostic::warning(span, message).with_help(
            "in each state that the machine reaches, a condition is false or a scenario forbids the action",
        ));
    }
    for (id, span) in machine.named_requirements().into_iter().filter(|(id, _)| !machine.has_captured(id)) {
        let message = format!("no step of `{}` captures the requirement {id:?}", machine.definition.name);
        machine.warn(Diagnostic::warning(span, message));
    }
}
