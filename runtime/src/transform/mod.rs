//! Graph-to-graph transforms: test cases, accepting paths, requirement coverage and cleanup.
//!
//! Each has a form that ends in `_within`, which a [`Budget`] can stop.

mod accepting;
mod cleanup;
mod determinize;
mod groups;
mod guards;
mod paths;
mod requirements;
mod steering;
mod suite;
mod terrain;

pub use accepting::{accepting_paths, accepting_paths_within};
pub use cleanup::{clean_up, clean_up_within};
pub(crate) use determinize::determinize;
pub use mvm_compiler::machine::TestOptions;
pub use requirements::{requirement_coverage, requirement_coverage_within};
pub(crate) use steering::{paths_toward, shortest_completion};
pub use suite::{test_cases, test_cases_within};

use crate::graph::{Budget, Flags, Graph, GraphBuilder, State, StateId, Step, StepId, Stopped};

const NO_STATE: StateId = StateId::MAX;

/// A graph made from another one.
#[derive(Clone, Debug)]
pub struct Derived {
    /// What the construct has made.
    pub graph: Graph,
    /// For each state, the state of the input that it copies.
    pub origins: Vec<StateId>,
    /// What the user should know of it.
    pub warnings: Vec<String>,
}

/// Why a transform gave no graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TransformError {
    /// `MinimumRequirementCount` cannot be met.
    #[error("the machine captures {found} requirements, but MinimumRequirementCount is {minimum}")]
    TooFewRequirements {
        /// Those that the graph captures.
        found: usize,
        /// What the script asks for.
        minimum: usize,
    },
    /// The suite would pass its limit.
    #[error("the test suite would have more than {limit} steps; slice the machine with a scenario")]
    SuiteTooLarge {
        /// The most steps that it may have.
        limit: usize,
    },
    /// Too many states can lie behind one sequence of labels.
    #[error(
        "a tester would have to tell more than {limit} situations apart, because steps with equal \
         labels lead to different states; let a result or an event show the model's choices"
    )]
    TooAmbiguous {
        /// The most states that it may have.
        limit: usize,
    },
    /// A limit of time or memory, or an interrupt, has ended the work.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

/// The memory that so many states, each with one number beside it, and steps take in a graph.
fn graph_bytes(states: usize, steps: usize) -> usize {
    states * (size_of::<State>() + size_of::<StateId>()) + steps * size_of::<Step>()
}

/// The part of `graph` that `initial` reaches by the steps for which `target` names a state, which
/// takes the place of the step's own target.
fn subgraph(
    graph: &Graph,
    initial: &[StateId],
    mut target: impl FnMut(StepId) -> Option<StateId>,
    budget: &Budget,
) -> Result<Derived, Stopped> {
    budget.allocate(graph.states().len() * size_of::<StateId>())?;
    let mut builder = GraphBuilder::derived_from(graph);
    let mut origins = Vec::new();
    let mut copies = vec![NO_STATE; graph.states().len()];
    let mut copy = |state: StateId, origins: &mut Vec<StateId>| {
        let copy = &mut copies[state as usize];
        if *copy == NO_STATE {
            *copy = origins.len() as StateId;
            origins.push(state);
        }
        *copy
    };
    for &state in initial {
        builder.add_initial(copy(state, &mut origins));
    }
    while let Some(&origin) = origins.get(builder.state_count()) {
        let (source, steps_before) = (builder.state_count() as StateId, builder.step_count());
        budget.allocate(graph_bytes(1, graph.steps_from(origin).len()))?;
        for step in graph.step_ids_from(origin) {
            if let Some(target) = target(step) {
                builder.add_step(source, graph.steps()[step].label, copy(target, &mut origins));
            }
        }
        let has_steps = builder.step_count() > steps_before;
        builder.add_state(with_end_flag(graph.state(origin).clone(), has_steps));
    }
    Ok(Derived { graph: builder.finish(), origins, warnings: Vec::new() })
}

/// Makes `NonAcceptingEnd` true of a state whose steps have changed.
fn with_end_flag(mut state: State, has_steps: bool) -> State {
    state.flags = state.flags.without(Flags::NON_ACCEPTING_END);
    if !has_steps && !state.flags.has(Flags::ACCEPTING | Flags::STOPPED) {
        state.flags |= Flags::NON_ACCEPTING_END;
    }
    state
}

/// A warning that names the first few of `steps`, if there are any.
fn warn_of(graph: &Graph, problem: &str, steps: impl Iterator<Item = Step>) -> Option<String> {
    const MOST_NAMED: usize = 20;

    let mut steps = steps.peekable();
    steps.peek()?;
    let mut warning = format!("{problem}:");
    for step in steps.by_ref().take(MOST_NAMED) {
        warning += &format!("\n  {} in S{}", graph.label(step.label), step.source);
    }
    match steps.count() {
        0 => Some(warning),
        more => Some(format!("{warning}\n  ... and {more} more")),
    }
}
