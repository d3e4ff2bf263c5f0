//! `construct requirement coverage`: keeps what a tester needs to reach the requirements.

use ahash::{AHashSet, RandomState};
use indexmap::IndexMap;

use super::terrain::{Extent, Terrain};
use super::{Derived, TransformError, subgraph};
use crate::graph::{Budget, Graph, StateId, StepId};

/// Keeps the steps that capture a requirement, each with a path to it, a path on to an accepting
/// state, and the other answers that the system may give along both.
///
/// `selective` is content with one step for each requirement; `only` names those that count.
pub fn requirement_coverage(
    graph: &Graph,
    selective: bool,
    only: Option<&[String]>,
    minimum_count: usize,
) -> Result<Derived, TransformError> {
    requirement_coverage_within(graph, selective, only, minimum_count, &Budget::unlimited())
}

/// [`requirement_coverage`] under a budget.
pub fn requirement_coverage_within(
    graph: &Graph,
    selective: bool,
    only: Option<&[String]>,
    minimum_count: usize,
    budget: &Budget,
) -> Result<Derived, TransformError> {
    let terrain = Terrain::new(graph, |_| Extent::STEP, budget)?;
    let counted: Option<AHashSet<&str>> = only.map(|ids| ids.iter().map(String::as_str).collect());
    let counts = |id: &&str| counted.as_ref().is_none_or(|ids| ids.contains(id));

    let mut steps: Vec<StepId> = (terrain.approach.order.iter())
        .flat_map(|&state| terrain.moves(state))
        .filter(|&step| captures(graph, step).any(|id| counts(&id)))
        .collect();
    // Nearest first, and those with which a test can pass before the others.
    steps.sort_by_key(|&step| !terrain.home.includes(terrain.target(step)));
    let mut nearest = IndexMap::<&str, StepId, RandomState>::default();
    for &step in &steps {
        budget.allocate(size_of::<StepId>())?;
        for id in captures(graph, step).filter(counts) {
            nearest.entry(id).or_insert(step);
        }
    }
    if nearest.len() < minimum_count {
        return Err(TransformError::TooFewRequirements { found: nearest.len(), minimum: minimum_count });
    }

    let mut selection = Selection::new(&terrain);
    if selective {
        // The way to a far requirement often captures nearer ones.
        for (id, &step) in nearest.iter().rev() {
            if !selection.captured.contains(id) {
                budget.work(1)?;
                selection.include(step);
            }
        }
    } else {
        for &step in &steps {
            budget.work(terrain.calls(terrain.source(step)).len())?;
            selection.include(step);
        }
    }
    let idle = graph.initial().iter().copied();
    let idle = idle.filter(|&state| !selection.approached[state as usize]);
    selection.complete(idle.collect());

    let mut derived =
        subgraph(graph, graph.initial(), |step| selection.kept[step].then(|| terrain.target(step)), budget)?;
    let missing = only.into_iter().flatten().map(String::as_str);
    let missing: Vec<_> = missing.filter(|id| !nearest.contains_key(id)).collect();
    if !missing.is_empty() {
        let warning = format!("no step captures {}", missing.join(", "));
        derived.warnings.push(warning);
    } else if nearest.is_empty() {
        let warning = "no step captures a requirement, so there is nothing to cover";
        derived.warnings.push(warning.to_owned());
    }
    Ok(derived)
}

fn captures(graph: &Graph, step: StepId) -> impl Iterator<Item = &str> {
    let requirements = &graph.label(graph.steps()[step].label).requirements;
    requirements.iter().map(|captured| captured.id.as_str())
}

/// The steps kept so far.
struct Selection<'t> {
    terrain: &'t Terrain<'t>,
    kept: Vec<bool>,
    captured: AHashSet<&'t str>,
    /// The states to which a path is kept.
    approached: Vec<bool>,
    /// The states from which a way to an end is kept.
    completed: Vec<bool>,
}

impl<'t> Selection<'t> {
    fn new(terrain: &'t Terrain<'t>) -> Self {
        let states = terrain.graph.states().len();
        Self {
            terrain,
            kept: vec![false; terrain.graph.steps().len()],
            captured: AHashSet::new(),
            approached: vec![false; states],
            completed: vec![false; states],
        }
    }

    fn keep(&mut self, step: StepId) {
        self.kept[step] = true;
        self.captured.extend(captures(self.terrain.graph, step));
    }

    fn include(&mut self, wanted: StepId) {
        let terrain = self.terrain;
        let mut loose_ends = vec![terrain.target(wanted)];
        let mut next = Some(wanted);
        while let Some(step) = next {
            self.keep(step);
            let state = terrain.source(step);
            let is_new = !std::mem::replace(&mut self.approached[state as usize], true);
            if !terrain.home.includes(terrain.target(step)) {
                loose_ends.push(state);
            }
            let mut siblings = Vec::new();
            if is_new {
                siblings.extend(terrain.observations(state));
            }
            let call = Some(step).filter(|&step| terrain.is_call(step));
            if let Some(call) = call.or(terrain.homeward_call(state)) {
                siblings.extend(terrain.with_alternatives(state, call, |other| self.kept[other]));
            }
            for sibling in siblings.into_iter().filter(|&sibling| sibling != step) {
                self.keep(sibling);
                loose_ends.push(terrain.target(sibling));
            }
            next = terrain.approach.step(state).filter(|_| is_new);
        }
        self.complete(loose_ends);
    }

    fn complete(&mut self, mut states: Vec<StateId>) {
        let terrain = self.terrain;
        while let Some(state) = states.pop() {
            if !std::mem::replace(&mut self.completed[state as usize], true) {
                for step in terrain.tail_steps(state) {
                    self.keep(step);
                    states.push(terrain.target(step));
                }
            }
        }
    }
}
