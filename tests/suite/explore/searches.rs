//! An exploration gives the same whatever it keeps, for every encoding and thread count.

use std::collections::HashSet;
use std::sync::Arc;

use mvm::explore::{Exploration, Keep, Options, Packing, Stop};
use mvm::graph::Counts;

use super::maze::Maze;

const NEVER: u64 = u64::MAX;

fn on(threads: usize, packing: Packing) -> Options {
    Options::default().with(|it| (it.threads, it.packing) = (Some(threads), packing))
}

fn flawless(rooms: u64) -> Maze {
    Maze { seed: 7, rooms, error_rarity: NEVER, dead_end_rarity: NEVER, ballast: 0 }
}

fn count_naively(maze: Maze) -> Counts {
    let (mut seen, mut open, mut transitions) = (HashSet::from([0]), vec![0], 0);
    while let Some(room) = open.pop() {
        for target in maze.exits(room) {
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
    let expected = count_naively(flawless(3000));
    assert!(expected.states > 1500);
    for (ballast, threads, packing) in [
        (0, 2, Packing::Never),
        (0, 1, Packing::Auto),
        (1, 3, Packing::Always),
        (4, 2, Packing::Auto),
        (2, 6, Packing::Audited),
    ] {
        let exploration = Maze { ballast, ..flawless(3000) }.explore(&[], &on(threads, packing));
        assert_eq!(exploration.counts, expected, "{ballast} more words on {threads}");
        assert!(exploration.is_complete());
    }
}

#[test]
fn findings_do_not_depend_on_search_encoding_or_threads() {
    let mut stops = HashSet::new();
    for seed in 0..23 {
        let maze = Maze {
            seed,
            rooms: 600,
            error_rarity: [60, 150, NEVER][seed as usize % 3],
            dead_end_rarity: [60, NEVER][seed as usize % 2],
            ballast: seed as usize % 4,
        };
        let switches = [
            (seed / 7 % 2 == 0, "ExplorationErrorBound = 5"),
            (seed % 5 == 0, "StopAtError = true"),
            (seed % 11 == 0, "PathDepthBound = 14"),
        ];
        let switches: Vec<String> = switches.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect();
        let recorded = maze.explore(&switches, &on(1, Packing::Never).with(|it| it.keep = Keep::Graph));
        assert_eq!(recorded.graph.as_ref().unwrap().counts(), recorded.counts, "{maze:?}");
        let without_graph = |exploration| Exploration { graph: None, ..exploration };
        for (threads, packing) in [(1, Packing::Always), (2 + seed as usize % 4, Packing::Auto)] {
            let counted = without_graph(maze.explore(&switches, &on(threads, packing)));
            assert_eq!(counted, without_graph(recorded.clone()), "{maze:?} on {threads}");
        }
        stops.insert(recorded.stopped_by.first().map(|stop| stop.name()));
    }
    assert_eq!(stops.len(), 4, "the seeds should end in all four ways: {stops:?}");
}

#[test]
fn cancelling_returns_what_was_found() {
    for keep in [Keep::Verdict, Keep::Graph] {
        let mut options = on(2, Packing::Auto).with(|it| it.keep = keep);
        let cancel = options.cancel.clone();
        options.progress = Some(Arc::new(move |progress| {
            if progress.counts.states > 100 {
                cancel.cancel();
            }
        }));
        let exploration = flawless(1 << 40).explore(&[], &options);
        assert_eq!(exploration.stopped_by, [Stop::Interrupt]);
        assert!(exploration.counts.states > 100);
        assert_eq!(exploration.graph.is_some(), keep == Keep::Graph);
    }
}

#[test]
fn a_timeout_stops_the_search_and_the_pass() {
    for depth_first in [false, true] {
        let switches = ["ExplorationTimeout = 30".to_owned(), format!("DepthFirst = {depth_first}")];
        let exploration = Maze { seed: 3, ..flawless(1 << 40) }.explore(&switches, &on(1, Packing::Auto));
        assert_eq!(exploration.stopped_by, [Stop::Timeout]);
    }
}

#[test]
fn states_that_grow_too_wide_to_pack_go_on_as_general_ones() {
    let maze = Maze { ballast: 300, ..flawless(1500) };

    let [general, packed] =
        [Packing::Never, Packing::Always].map(|packing| maze.explore(&[], &on(2, packing)));
    assert_eq!(packed, general);
}
