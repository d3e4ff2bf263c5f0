//! Holds the work that follows an exploration to the same limits.

use std::time::{Duration, Instant};

use super::watch::Watch;
use super::{Bounds, Options, Progress, Stop};
use crate::graph::{Budget, Counts, Stopped};

impl Bounds {
    /// What is left of the time-out of a run that began at `start`.
    pub fn time_left(&self, start: Instant) -> Option<Duration> {
        self.timeout.map(|timeout| timeout.saturating_sub(start.elapsed()))
    }
}

impl Options {
    /// A budget for transforming or writing a graph of this size, with the memory limit and the
    /// interrupt of these options. It goes on reporting their progress.
    pub fn budget(&self, counts: Counts, time: Option<Duration>) -> Budget {
        Watch::new(&Bounds { timeout: time, ..Bounds::default() }, self).budget(counts)
    }
}

impl Watch {
    pub fn budget(&self, counts: Counts) -> Budget {
        let mut watch = self.clone();
        Budget::new(move |bytes| {
            let outcome = match watch.check_at(Instant::now(), || Progress { counts, ..Progress::default() })
            {
                // Only growth counts, so that a graph which has filled the memory can be written out.
                Ok(()) | Err(Stop::Memory) => watch.allow(bytes),
                stopped => stopped,
            };
            outcome.map_err(|stop| Stopped(stop.name()))
        })
    }
}
