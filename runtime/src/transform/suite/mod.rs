//! `construct test cases`: a suite in test normal form that covers every step.
//!
//! The graph is first made deterministic. A [`plan`] then says how often to take each step, and a
//! [`walk`] turns the plan into tests, which branch wherever the system has a choice.

mod flow;
mod plan;
mod search;
mod store;
mod walk;

use super::terrain::Terrain;
use super::{Derived, TestOptions, TransformError, determinize, warn_of};
use crate::graph::Graph;
use plan::Plan;
use walk::walk;

const MOST_STEPS_TO_TRY_TWICE: usize = 100_000;

/// The tests for `graph`, as a graph with one initial state for each.
///
/// A state of the suite keeps all returns and events, and at most one call. Where calls depend on
/// values seen earlier it has checks instead, of which the first that holds leads to its call.
pub fn test_cases(graph: &Graph, options: &TestOptions) -> Result<Derived, TransformError> {
    let deterministic = determinize(graph)?;
    let terrain = Terrain::new(deterministic.as_ref().map_or(graph, |found| &found.graph));
    let reachable = terrain.approach.order.iter();
    let has_choices = reachable.copied().any(|state| terrain.is_choice(state));

    let greedy = || walk(&terrain, Plan::each_step_once(&terrain), options);
    let tests = if options.long_tests {
        // The tour is the best there is unless tests branch, which it can only estimate.
        let tour = walk(&terrain, Plan::tour(&terrain), options);
        let is_small = terrain.graph.steps().len() <= MOST_STEPS_TO_TRY_TWICE;
        let rival = (has_choices && is_small).then(greedy).and_then(Result::ok);
        match (tour, rival) {
            (Ok(tour), Some(rival)) if tour.length <= rival.length => tour,
            (_, Some(rival)) => rival,
            (tour, None) => tour?,
        }
    } else {
        greedy()?
    };

    let mut suite = tests.into_graph(&terrain);
    suite.warnings = match &deterministic {
        Some(deterministic) => {
            for origin in &mut suite.origins {
                *origin = deterministic.origins[*origin as usize];
            }
            warnings(&Terrain::new(graph), options)
        }
        None => warnings(&terrain, options),
    };
    Ok(suite)
}

fn warnings(terrain: &Terrain, options: &TestOptions) -> Vec<String> {
    let graph = terrain.graph;
    let reachable = || terrain.approach.order.iter().copied();
    let steps = || reachable().flat_map(|state| graph.step_ids_from(state));
    let cut = steps().filter(|&step| !terrain.is_coverable(step));
    let doomed = steps().filter(|&step| {
        let (source, target) = (terrain.source(step), terrain.target(step));
        let could_pass = terrain.home.includes(source) || terrain.approach.step(source).is_none();
        terrain.is_coverable(step) && could_pass && !terrain.home.includes(target)
    });
    let mut warnings = Vec::new();
    let problem = "no test covers these steps, because a bound stopped the exploration before an \
                   accepting state after them";
    warnings.extend(warn_of(graph, problem, cut));
    let problem = "no test can pass after these steps, because no accepting state follows them";
    warnings.extend(warn_of(graph, problem, doomed));
    if !options.allow_undetermined_coverage {
        let choices = reachable().filter(|&state| terrain.is_choice(state));
        let answers = choices.flat_map(|state| terrain.observations(state));
        let problem = "the system decides whether a run covers these steps \
                       (AllowUndeterminedCoverage = true accepts that)";
        warnings.extend(warn_of(graph, problem, answers));
    }
    warnings
}
