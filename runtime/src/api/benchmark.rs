//! Measures how fast a machine explores, and how fast each of its rules runs.

use std::time::{Duration, Instant};

use mvm_vm::Vm;

use crate::explore::{Exploration, Explorer, Keep, Options, Packing};
use crate::graph::Slowdown;
use crate::{Machine, Result};

/// The states in which rules are timed, counting those between a call and its return.
const SAMPLE_STATES: u64 = 4000;

/// One timed exploration.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Benchmark {
    /// What it found in that time.
    pub exploration: Exploration,
    /// How long it took.
    pub time: Duration,
    /// Whether its states were packed. If not, it ran on the general encoding.
    pub packed: bool,
    /// What could not be packed, and why.
    pub slowdowns: Vec<Slowdown>,
    /// The memory that it took for each state: its tables, its queue and its interned values.
    pub state_bytes: usize,
    /// How many functions the JIT compiled.
    pub compiled_functions: usize,
    /// How long that took.
    pub jit_time: Duration,
}

/// How fast a rule or a condition runs, when it is called by itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleSpeed {
    /// `Class.Member`.
    pub name: String,
    /// How often it was called.
    pub evaluations: u64,
    /// Its calls in a second of its own time.
    pub per_second: f64,
}

impl Machine {
    /// Explores for no longer than `limit`, and measures that. States are packed from the start,
    /// unless the options say otherwise.
    pub fn benchmark(&self, options: &Options, limit: Duration) -> Result<Benchmark> {
        let mut switches = self.switches().clone();
        let limit = u64::try_from(limit.as_millis()).unwrap_or(u64::MAX);
        switches.exploration_timeout = Some(switches.exploration_timeout.map_or(limit, |own| own.min(limit)));
        let packing = if options.packing == Packing::Auto { Packing::Always } else { options.packing };
        let compiled = self.compiled().with_bounds_of(switches).for_exploration();
        let (explorer, started) =
            (Explorer::new(&compiled, &Options { packing, ..options.clone() }), Instant::now());
        let exploration = explorer.explore(&compiled)?;
        let (time, costs) = (started.elapsed(), explorer.costs().clone());
        let jit: Vec<_> = costs.vms.iter().chain([compiled.vm()]).map(Vm::jit_stats).collect();
        Ok(Benchmark {
            time,
            packed: costs.is_packed,
            slowdowns: costs.slowdowns,
            state_bytes: costs.bytes / exploration.counts.states.max(1) as usize,
            compiled_functions: jit.iter().map(|stats| stats.functions).sum(),
            jit_time: jit.iter().map(|stats| stats.time).sum(),
            exploration,
        })
    }

    /// Times every call that exploring the first states makes, on this machine's engine.
    pub fn rule_speeds(&self) -> Result<Vec<RuleSpeed>> {
        let mut switches = self.switches().clone();
        (switches.state_bound, switches.step_bound, switches.path_depth_bound) =
            (Some(SAMPLE_STATES), None, None);
        let options =
            Options { keep: Keep::Graph, threads: Some(1), packing: Packing::Never, ..Options::default() };
        let sample = || self.with_bounds_of(switches.clone()).explore(&options);
        // The first round compiles, and fills the interner.
        sample()?;
        let vm = self.compiled().vm();
        let (sampled, profile) = vm.profile(sample);
        sampled?;
        let speed = |(func, evaluations, time): (_, u64, Duration)| RuleSpeed {
            name: vm.program().function(func).name.clone(),
            evaluations,
            per_second: evaluations as f64 / time.as_secs_f64(),
        };
        Ok(profile.into_iter().map(speed).collect())
    }
}
