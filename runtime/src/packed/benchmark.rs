//! Measures how fast a machine explores, and how fast each of its rules runs.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use mvm_vm::Vm;

use super::Attempts;
use crate::explore::{Bounds, Exploration, Options, record};
use crate::{Machine, Result};

/// The states in which rules are timed, counting those between a call and its return.
const SAMPLE_STATES: u64 = 4000;

/// One timed exploration.
#[derive(Clone, Debug)]
pub struct Benchmark {
    pub exploration: Exploration,
    pub time: Duration,
    /// Whether its states were packed. If not, it ran on the general encoding.
    pub packed: bool,
    /// The size of a state's encoding, without the search's table; a mean unless it is packed.
    pub state_bytes: usize,
    pub compiled_functions: usize,
    pub jit_time: Duration,
}

/// How fast a rule or a condition runs, when it is called by itself.
#[derive(Clone, Debug)]
pub struct RuleSpeed {
    pub name: String,
    pub evaluations: u64,
    pub per_second: f64,
}

impl Machine {
    /// Explores for no longer than `limit`, and measures that.
    pub fn benchmark(&self, options: &Options, limit: Duration) -> Result<Benchmark> {
        let explored = self.for_exploration();
        let (compiled, attempts) = (explored.compiled(), Attempts::new(explored.compiled()));
        let fast = || attempts.next();
        let mut subject = explored.subject(options, &fast);
        subject.bounds.timeout = Some(subject.bounds.timeout.map_or(limit, |timeout| timeout.min(limit)));
        let started = Instant::now();
        let exploration = subject.explore(options)?;
        let (time, report) = (started.elapsed(), attempts.report());
        let vms = report.iter().map(|report| &report.vm).chain([compiled.vm()]);
        let jit: Vec<_> = vms.map(Vm::jit_stats).collect();
        let packed_words = report.map(|report| report.width.load(Ordering::Relaxed));
        Ok(Benchmark {
            exploration,
            time,
            packed: packed_words.is_some(),
            state_bytes: packed_words.map_or_else(|| self.sample(), |words| Ok(words * 8))?,
            compiled_functions: jit.iter().map(|stats| stats.functions).sum(),
            jit_time: jit.iter().map(|stats| stats.time).sum(),
        })
    }

    /// Times every call that exploring the first states makes, on this machine's engine.
    pub fn rule_speeds(&self) -> Result<Vec<RuleSpeed>> {
        // The first round compiles, and fills the interner.
        self.sample()?;
        let vm = self.compiled().vm();
        let (sampled, profile) = vm.profile(|| self.sample());
        sampled?;
        let speed = |(func, evaluations, time): (_, u64, Duration)| RuleSpeed {
            name: vm.program().function(func).name.clone(),
            evaluations,
            per_second: evaluations as f64 / time.as_secs_f64(),
        };
        Ok(profile.into_iter().map(speed).collect())
    }

    /// Explores the first states on the general encoding, and gives their mean size in bytes.
    fn sample(&self) -> Result<usize> {
        let (compiled, options) = (self.compiled(), Options::default());
        let bounds = Bounds { states: Some(SAMPLE_STATES), ..Bounds::default() };
        let states =
            record(compiled.expander(&options)?.as_mut(), compiled.header(), &bounds, &options)?.states;
        Ok(states.words.len() * 8 / states.len().max(1))
    }
}
