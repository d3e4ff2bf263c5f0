//! The fast search must give what the recording gives, for every encoding and thread count.

use std::collections::HashSet;
use std::sync::Arc;

use mvm::explore::{Bounds, Exploration, Keep, Options, Stop};
use mvm::graph::Counts;

use super::maze::Maze;

const NEVER: u64 = u64::MAX;

const ENCODINGS: [&[Option<usize>]; 7] = [
    &[],
    &[Some(1)],
    &[Some(2)],
    &[Some(3)],
    &[None],
    &[Some(1), Some(1), Some(2), Some(5)],
    &[Some(2), None, Some(1)],
];

fn on_threads(threads: usize) -> Options {
    Options { threads: Some(threads), ..Options::default() }
}

fn flawless(rooms: u64) -> Maze {
    Maze { seed: 7, rooms, error_rarity: NEVER, dead_end_rarity: NEVER }
}

fn count_naively(maze: Maze) -> Counts {
    let (mut seen, mut open, mut transitions) = (HashSet::from([0]), vec![0], 0);
    while let Some(room) = open.pop() {
        for target in maze.doors(room).into_iter().flat_map(|door| door.targets) {
            transitions += 1;
            if seen.insert(target) {
                open.push(target);
            }
        }
    }
    Counts { states: seen.len() as u64, transitions }
}

#[test]
fn counts_are_exact_while_tables_grow_and_states_widen() {
    let maze = flawless(20_000);
    let expected = count_naively(maze);
    assert!(expected.states > 10_000);
    for (widths, threads) in ENCODINGS.into_iter().zip([2, 1, 3, 2, 6, 2, 1]) {
        let exploration = maze.explore(&Bounds::default(), widths, &on_threads(threads));
        assert_eq!(exploration.counts, expected, "{widths:?} on {threads}");
        assert!(exploration.is_complete());
    }
}

#[test]
fn findings_do_not_depend_on_search_encoding_or_threads() {
    let mut stops = HashSet::new();
    for seed in 0..42 {
        let maze = Maze {
            seed,
            rooms: 1500,
            error_rarity: [150, 400, NEVER][seed as usize % 3],
            dead_end_rarity: [60, NEVER][seed as usize % 2],
        };
        let bounds = Bounds {
            errors: [Some(5), None][seed as usize / 7 % 2],
            stop_at_error: seed % 5 == 0,
            path_depth: (seed % 11 == 0).then_some(14),
            ..Bounds::default()
        };
        let with_graph = Options { keep: Keep::Graph, ..Options::default() };
        let without_graph = |exploration| Exploration { graph: None, ..exploration };
        let recorded = without_graph(maze.explore(&bounds, &[], &with_graph));
        for threads in [1, 2 + seed as usize % 4] {
            let fast = maze.explore(&bounds, ENCODINGS[seed as usize % 7], &on_threads(threads));
            assert_eq!(without_graph(fast), recorded, "{maze:?} on {threads}");
        }
        stops.insert(recorded.stopped_by.first().map(|stop| stop.name()));
    }
    assert_eq!(stops.len(), 4, "the seeds should end in all four ways: {stops:?}");
}

#[test]
fn cancelling_returns_what_was_found() {
    let mut options = on_threads(2);
    let cancel = options.cancel.clone();
    options.progress = Some(Arc::new(move |_| cancel.cancel()));
    let exploration = flawless(1 << 40).explore(&Bounds::default(), &[Some(1)], &options);
    assert_eq!(exploration.stopped_by, [Stop::Interrupt]);
    assert!(exploration.counts.states > 0);
}

#[test]
fn a_timeout_stops_both_searches() {
    for depth_first in [false, true] {
        let bounds =
            Bounds { timeout: Some(std::time::Duration::from_millis(30)), depth_first, ..Bounds::default() };
        let exploration = flawless(1 << 40).explore(&bounds, &[], &on_threads(1));
        assert_eq!(exploration.stopped_by, [Stop::Timeout]);
    }
}

#[test]
fn an_expander_that_widens_without_end_is_replaced_by_the_general_one() {
    static ENDLESS: [Option<usize>; 1000] = [Some(1); 1000];
    let maze = flawless(900);
    let exploration = maze.explore(&Bounds::default(), &ENDLESS, &on_threads(2));
    assert_eq!(exploration.counts, count_naively(maze));
}
