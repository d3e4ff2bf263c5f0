//! `construct test cases`: a suite in test normal form that covers every step.
//!
//! The graph is first made deterministic. A [`plan`] then says how often to take each step of its
//! [`course`], and a [`walk`] turns the plan into tests, which branch wherever the system has a choice.

mod components;
mod course;
mod flow;
mod plan;
mod search;
mod store;
mod unfold;
mod walk;

use super::terrain::Terrain;
use super::{Derived, TestOptions, TransformError, determinize, warn_of};
use crate::graph::{Budget, Graph, Step, StepId};
use course::Course;
use plan::Plan;
use unfold::unfold;
use walk::walk;

/// A suite may have this many steps, and this many more for each step of its machine.
const MOST_STEPS: usize = 20_000_000;
const MOST_STEPS_PER_STEP: usize = 8;

const MOST_STEPS_TO_TRY_TWICE: usize = 100_000;

/// The tests for `graph`, as a graph with one initial state for each.
///
/// A state of the suite keeps all returns and events, and at most one call. Where calls depend on
/// values seen earlier it has checks instead, of which the first that holds leads to its call.
pub fn test_cases(graph: &Graph, options: &TestOptions) -> Result<Derived, TransformError> {
    test_cases_within(graph, options, &Budget::unlimited())
}

/// [`test_cases`] under a budget.
pub fn test_cases_within(
    graph: &Graph,
    options: &TestOptions,
    budget: &Budget,
) -> Result<Derived, TransformError> {
    let Some(deterministic) = determinize(graph, budget)? else {
        return on_terrain(graph, budget, |course, terrain| {
            let warnings = warnings(course, terrain, options);
            Ok(Derived { warnings, ..suite(course, terrain, options, budget)? })
        });
    };
    let warnings = on_terrain(graph, budget, |course, terrain| Ok(warnings(course, terrain, options)))?;
    let mut suite =
        on_terrain(&deterministic.graph, budget, |course, terrain| suite(course, terrain, options, budget))?;
    for origin in &mut suite.origins {
        *origin = deterministic.origins[*origin as usize];
    }
    Ok(Derived { warnings, ..suite })
}

fn on_terrain<T>(
    graph: &Graph,
    budget: &Budget,
    work: impl FnOnce(&Course, &Terrain) -> Result<T, TransformError>,
) -> Result<T, TransformError> {
    let course = Course::new(graph, budget)?;
    work(&course, &Terrain::new(&course.graph, |step| course.extent(step), budget)?)
}

fn suite(
    course: &Course,
    terrain: &Terrain,
    options: &TestOptions,
    budget: &Budget,
) -> Result<Derived, TransformError> {
    let steps = course.machine.steps().len();
    let reachable = terrain.approach.order.iter();
    let has_choices = reachable.copied().any(|state| terrain.is_choice(state));

    let follow = |plan| walk(terrain, plan, options, MOST_STEPS + MOST_STEPS_PER_STEP * steps, budget);
    let greedy = || follow(Plan::each_step_once(terrain, budget)?);
    let tour = || follow(Plan::tour(terrain, budget)?);
    let tests = if !options.long_tests {
        greedy()?
    } else if has_choices && steps <= MOST_STEPS_TO_TRY_TWICE {
        // The tour is the best there is unless tests branch, which it can only estimate.
        match (tour(), greedy()) {
            // A limit that strikes at another point in each run must not pick the suite.
            (Err(stop @ TransformError::Stopped(_)), _) | (_, Err(stop @ TransformError::Stopped(_))) => {
                return Err(stop);
            }
            (Ok(tour), Ok(rival)) if tour.length <= rival.length => tour,
            (tour, rival) => rival.or(tour)?,
        }
    } else {
        tour()?
    };
    Ok(unfold(tests, course, terrain, budget)?)
}

fn warnings(course: &Course, terrain: &Terrain, options: &TestOptions) -> Vec<String> {
    let graph = terrain.graph;
    let in_machine =
        |step: StepId| Step { source: course.origin(terrain.source(step)), ..graph.steps()[step] };
    let reachable = || terrain.approach.order.iter().copied();
    let has_cuts = |&state: &_| terrain.moves(state).len() < graph.steps_from(state).len();
    let cut = reachable().filter(has_cuts).flat_map(|state| graph.step_ids_from(state));
    let cut = cut.filter(|&step| !terrain.is_coverable(step)).map(in_machine);
    let has_traps = terrain.home.order.len() < graph.states().len();
    let could_pass =
        |&state: &_| has_traps && (terrain.home.includes(state) || terrain.approach.step(state).is_none());
    let doomed = reachable().filter(could_pass).flat_map(|state| graph.step_ids_from(state));
    let doomed =
        doomed.filter(|&step| !terrain.home.includes(terrain.target(step)) && terrain.is_coverable(step));
    let mut warnings = Vec::new();
    let problem = "no test covers these steps, because a bound stopped the exploration before an \
                   accepting state after them";
    warnings.extend(warn_of(graph, problem, cut));
    let problem = "no test can pass after these steps, because no accepting state follows them";
    warnings.extend(warn_of(graph, problem, doomed.map(in_machine)));
    if !options.allow_undetermined_coverage {
        let choices = reachable().filter(|&state| terrain.is_choice(state));
        let answers = choices.flat_map(|state| terrain.observations(state));
        let problem = "the system decides whether a run covers these steps \
                       (AllowUndeterminedCoverage = true accepts that)";
        warnings.extend(warn_of(graph, problem, answers.map(in_machine)));
    }
    warnings
}
