//! What steers an exploration: the machine's bounds, and the host's options.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use mvm_compiler::cord::Switches;
use serde::{Deserialize, Serialize};

use super::Stop;
use crate::graph::Counts;
use crate::space::Packing;

/// Cord's exploration switches. `None` is no bound. States, steps and depth count calls, returns
/// and the states between them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    /// `StateBound`.
    pub states: Option<u64>,
    /// `StepBound`.
    pub steps: Option<u64>,
    /// `PathDepthBound`.
    pub path_depth: Option<u64>,
    /// `StepsPerStateBound`.
    pub steps_per_state: Option<u64>,
    /// `ExplorationErrorBound`.
    pub errors: Option<u64>,
    /// `StopAtError`.
    pub stop_at_error: bool,
    /// `DepthFirst`.
    pub depth_first: bool,
    /// `ExplorationTimeout`.
    pub timeout: Option<Duration>,
}

impl Bounds {
    /// The bounds that these switches set.
    pub fn of(switches: &Switches) -> Self {
        Self {
            states: switches.state_bound,
            steps: switches.step_bound,
            path_depth: switches.path_depth_bound,
            steps_per_state: switches.steps_per_state_bound,
            errors: switches.exploration_error_bound,
            stop_at_error: switches.stop_at_error,
            depth_first: switches.depth_first,
            timeout: switches.exploration_timeout.map(Duration::from_millis),
        }
    }

    /// Whether it may leave out states or steps for no other reason than their number.
    pub(crate) fn limits_size(&self) -> bool {
        self.states.or(self.steps).is_some() || self.depth_first
    }

    /// What ends an exploration that has just found error state number `errors`.
    pub(super) fn stop_after(&self, errors: u64) -> Option<Stop> {
        match self.errors {
            _ if self.stop_at_error => Some(Stop::StopAtError),
            Some(most) if errors >= most => Some(Stop::ErrorBound),
            _ => None,
        }
    }
}

/// How much of the graph an exploration returns. It changes no count, verdict or trace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Keep {
    /// No graph, unless it is small. This is the fastest.
    #[default]
    Verdict,
    /// States and labelled steps.
    Graph,
    /// Also each state's description, probes and fields.
    Contents,
}

/// The host's choices for an exploration.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// How much of the graph is returned.
    pub keep: Keep,
    /// `None` uses all cores.
    pub threads: Option<usize>,
    /// In bytes. `None` allows most of the memory that is free.
    pub max_memory: Option<u64>,
    /// When states are packed. No result depends on it.
    pub packing: Packing,
    /// Ends the run from another thread.
    pub cancel: Cancel,
    /// Called several times a second during a long run.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Options {
    /// The same with some fields changed: `.with(|options| options.threads = Some(1))`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The most threads that an exploration uses.
    pub fn thread_count(&self) -> usize {
        /// Each thread deals states out to every other, which stops paying somewhere below this.
        const MOST: usize = 64;
        /// The address space that a thread's stacks, heap and allocator reserve.
        const RESERVED_BYTES: u64 = 256 << 20;
        let affordable = (super::watch::address_space() / RESERVED_BYTES).clamp(1, MOST as u64);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(cores).clamp(1, affordable as usize)
    }
}

/// Ends explorations from another thread. They return what they have found so far.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Stops every run that has this token or a clone of it.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether anyone has called `cancel`.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// How far an exploration has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// What has been found so far.
    pub counts: Counts,
    /// States that are found and not yet expanded.
    pub waiting: u64,
    /// The transitions on a shortest way to the states at hand.
    pub depth: u64,
    /// The bytes that hold states and steps.
    pub memory: u64,
}
