//! The examples: correct variants pass and every planted bug is caught, offline and on the fly.

#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../../examples/cache/adapter/mod.rs"]
mod cache;

use std::process::Command;
use std::time::Duration;

use mvm::testing::{self, Adapter, Options, Process, Suite};
use mvm::{Machine, Model};
use mvm_tests::{ok, repository};

use super::{PYTHON, assert_passed, failure};

const EVENT_BUGS: &str = "lost-event doubled-event reordered-events";

fn check<A: Adapter>(
    [example, machine]: [&str; 2],
    [correct, bugs]: [&str; 2],
    adapter: impl Fn(&Machine, &Options, &str) -> A,
) {
    let machine = ok(ok(Model::open(repository().join("examples").join(example))).machine(machine));
    let suite = ok(Suite::of(&machine, &Default::default()));
    let patient = Options::of(machine.switches()).with(|it| {
        it.proceed_timeout = Duration::from_millis(1);
        it.quiescence_timeout = Duration::from_secs(30);
        it.shrink_time = Duration::ZERO;
        it.steering_time = Duration::from_millis(100);
        it.max_steps = Some(500);
    });
    for variant in correct.split_whitespace() {
        let adapter = &mut adapter(&machine, &patient, variant);
        assert_passed(&ok(suite.run(adapter, &patient)));
        assert_passed(&ok(testing::on_the_fly(&machine, adapter, &patient)));
    }
    let thorough = patient.with(|it| (it.max_steps, it.fail_fast) = (None, true));
    let bugs = Vec::from_iter(bugs.split_whitespace().chain(EVENT_BUGS.split(' ')));
    assert!(bugs.len() >= 10);
    for variant in bugs {
        println!("{variant}");
        let adapter = &mut adapter(&machine, &thorough, variant);
        failure(&ok(suite.run(adapter, &thorough)));
        failure(&ok(testing::on_the_fly(&machine, adapter, &thorough)));
    }
}

fn python(example: &str) -> impl Fn(&Machine, &Options, &str) -> Process {
    move |machine, options, variant| {
        let mut command = Command::new(PYTHON);
        command.arg(repository().join("examples").join(example).join("adapter.py"));
        command.arg(variant);
        Process::new(command, machine, options)
    }
}

#[test]
fn sqlite() {
    let bugs = "nested-begin-succeeds commit-rolls-back rollback-stops-at-savepoint release-commits
        release-rolls-back rollback-to-releases duplicate-savepoint-ignored dirty-read";
    check(["sqlite", "Suite"], ["plain slow contended", bugs], python("sqlite"));
}

#[test]
fn jobs() {
    let bugs = "urgent-waits cancelled-job-runs cancel-twice cancels-the-first id-reused
        third-worker count-not-reset empty-batch-crashes";
    check(["jobs", "Batches"], ["orderly slow erratic", bugs], python("jobs"));
}

#[test]
fn cache() {
    let bugs = "update-keeps-age update-ignored one-too-many evicts-the-newest read-keeps-age
        remove-reports-eviction removes-the-oldest";
    let adapter = |_: &Machine, _: &Options, variant: &str| cache::CacheAdapter::new(variant);
    check(["cache", "Lru"], ["plain slow erratic", bugs], adapter);
}
