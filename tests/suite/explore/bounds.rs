//! Cord's bounds are hit exactly, and flag the states that they leave short of steps.

use mvm::Graph;
use mvm::explore::{Keep, Options, Stop};
use mvm::graph::{Flags, StepKind};

use super::maze::Maze;

const MAZE: Maze =
    Maze { seed: 3, rooms: 1 << 30, error_rarity: u64::MAX, dead_end_rarity: u64::MAX, ballast: 0 };

fn stopped(maze: Maze, stop: Stop, bound: u64) -> Graph {
    let options = Options::default().with(|it| it.keep = Keep::Graph);
    let exploration = maze.explore(&[format!("{} = {bound}", stop.name())], &options);
    assert_eq!(exploration.stopped_by[0], stop);
    let graph = exploration.graph.unwrap();
    for state in graph.state_ids().filter(|&state| graph.steps_from(state).is_empty()) {
        let flags = graph.flags(state);
        assert!(flags.has(Flags::STOPPED) != flags.has(Flags::NON_ACCEPTING_END), "S{state}");
    }
    graph
}

#[test]
fn state_and_step_bounds_count_atomic_steps() {
    for bound in [1, 2, 3, 50, 128] {
        let graph = stopped(MAZE, Stop::StateBound, bound);
        assert_eq!(graph.states().len() as u64, bound);
        let graph = stopped(MAZE, Stop::StepBound, bound);
        assert_eq!(graph.steps().len() as u64, bound);
    }
}

#[test]
fn the_depth_bound_cuts_at_the_least_distance() {
    let graph = stopped(MAZE, Stop::PathDepthBound, 5);
    let mut depths = vec![u32::MAX; graph.states().len()];
    depths[0] = 0;
    for step in graph.steps() {
        let reached = depths[step.source as usize] + 1;
        depths[step.target as usize] = depths[step.target as usize].min(reached);
    }
    for state in graph.state_ids() {
        assert_eq!(graph.flags(state).has(Flags::PATH_DEPTH_BOUND), depths[state as usize] == 5);
    }
}

#[test]
fn steps_per_state_are_capped() {
    let maze = Maze { rooms: 300, ..MAZE };
    let graph = stopped(maze, Stop::StepsPerStateBound, 2);
    assert!(graph.state_ids().all(|state| graph.steps_from(state).len() <= 2));
}

#[test]
fn the_error_bound_counts_error_states() {
    let maze = Maze { error_rarity: 20, ..MAZE };
    let graph = stopped(maze, Stop::ErrorBound, 3);
    assert_eq!(graph.states().iter().filter(|state| state.fault().is_some()).count(), 3);
}

#[test]
fn a_bound_that_is_just_enough_stops_nothing() {
    let maze = Maze { rooms: 20, ..MAZE };
    let whole = maze.explore(&[], &Options::default());
    let graph = whole.graph.as_ref().unwrap();
    let bounds =
        [format!("StateBound = {}", graph.states().len()), format!("StepBound = {}", graph.steps().len())];
    let bounded = maze.explore(&bounds, &Options::default());
    assert_eq!((bounded.summary(), bounded.graph.unwrap().steps()), (whole.summary(), graph.steps()));
    let calls = graph.steps().iter().filter(|step| graph.label(step.label).kind == StepKind::Call);
    assert_eq!(whole.counts.states as usize, graph.states().len() - calls.count());
}

#[test]
fn depth_first_finds_the_same_graph() {
    let maze = Maze { rooms: 500, ..MAZE };
    let [wide, deep] = [false, true].map(|depth_first| {
        let bounds = [format!("DepthFirst = {depth_first}")];
        maze.explore(&bounds, &Options::default()).counts
    });
    assert_eq!(wide, deep);
}
