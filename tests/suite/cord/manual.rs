//! Runs the examples of `docs/cord.md`.

use std::collections::BTreeSet;

use mvm::explore::Keep;
use mvm_tests::{explore_every_way, model};

const MANUAL: &str = include_str!("../../../docs/cord.md");

fn blocks(language: &str) -> String {
    MANUAL.split("```").filter_map(|block| block.strip_prefix(language)).collect()
}

#[test]
fn each_machine_has_the_runs_that_its_comments_list() {
    let cord = blocks("cord");
    let model = model(&blocks("csharp"), &cord);
    let mut checked = 0;
    for machine in cord.split("\nmachine ").skip(1) {
        let name = machine.split('(').next().unwrap();
        let listed: BTreeSet<String> =
            machine.lines().filter_map(|line| line.strip_prefix("// ")).map(str::to_owned).collect();
        if !listed.is_empty() {
            assert_eq!(
                super::runs(&explore_every_way(&model, name, Keep::Graph).graph.unwrap()),
                listed,
                "machine {name}"
            );
            checked += 1;
        }
    }
    assert!(checked > 20, "the manual has lost its examples");
}
