//! Watches a running exploration for interrupts, time and memory, and reports its progress.

use std::path::Path;
use std::time::{Duration, Instant};

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::{Bounds, Options, Progress, Stop, cgroup};

/// How often memory is measured and progress reported. A shorter run pays for neither.
const PERIOD: Duration = Duration::from_millis(20);

/// Growth below this waits for the next measurement.
const NEGLIGIBLE_BYTES: usize = 1 << 20;

pub struct Watch {
    options: Options,
    deadline: Option<Instant>,
    next_look: Instant,
    /// The system's view and the limit in bytes, from the first measurement on.
    memory: Option<(System, u64)>,
}

/// The copy has the same deadline.
impl Clone for Watch {
    fn clone(&self) -> Self {
        Self {
            options: self.options.clone(),
            deadline: self.deadline,
            next_look: Instant::now() + PERIOD,
            memory: None,
        }
    }
}

impl Watch {
    pub fn new(bounds: &Bounds, options: &Options) -> Self {
        let now = Instant::now();
        Self {
            options: options.clone(),
            deadline: bounds.timeout.and_then(|timeout| now.checked_add(timeout)),
            next_look: now + PERIOD,
            memory: None,
        }
    }

    /// Tells whether the exploration may go on.
    pub fn check_at(&mut self, now: Instant, progress: impl FnOnce() -> Progress) -> Result<(), Stop> {
        if self.options.cancel.is_cancelled() {
            return Err(Stop::Interrupt);
        }
        if self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Stop::Timeout);
        }
        if now < self.next_look {
            return Ok(());
        }
        self.next_look = now + PERIOD;
        if let Some(report) = &self.options.progress {
            report(progress());
        }
        self.measure(0)
    }

    /// Looks only for an interrupt and at the deadline.
    pub fn check_stop(&mut self) -> Result<(), Stop> {
        match self.cause() {
            Stop::Memory => Ok(()),
            stop => Err(stop),
        }
    }

    pub fn check(&mut self, progress: impl FnOnce() -> Progress) -> Result<(), Stop> {
        self.check_at(Instant::now(), progress)
    }

    /// What must have stopped a search that ran under the same options and did not end.
    pub fn cause(&self) -> Stop {
        if self.options.cancel.is_cancelled() {
            Stop::Interrupt
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Stop::Timeout
        } else {
            Stop::Memory
        }
    }

    /// Tells whether the process may grow by `bytes`.
    pub fn allow(&mut self, bytes: usize) -> Result<(), Stop> {
        match bytes < NEGLIGIBLE_BYTES {
            true => Ok(()),
            false => self.measure(bytes as u64),
        }
    }

    fn measure(&mut self, growth: u64) -> Result<(), Stop> {
        let (system, limit) = self.memory.get_or_insert_with(|| {
            let mut system = System::new();
            let limit = self.options.max_memory.unwrap_or_else(|| default_limit(&mut system));
            // A growing vector briefly needs thrice its size in addresses.
            (system, limit.min(address_space() / 3))
        });
        match resident_bytes(system) + growth > *limit {
            true => Err(Stop::Memory),
            false => Ok(()),
        }
    }
}

fn resident_bytes(system: &mut System) -> u64 {
    let Ok(own) = sysinfo::get_current_pid() else {
        return 0;
    };
    let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, memory_only);
    system.process(own).map_or(0, sysinfo::Process::memory)
}

fn default_limit(system: &mut System) -> u64 {
    system.refresh_memory();
    // A system that does not tell what is free says 0.
    let available = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let free = available.into_iter().chain(cgroup::free_memory(Path::new("/"))).min();
    free.map_or(u64::MAX, |free| resident_bytes(system) + free / 5 * 4)
}

/// The address space that a `ulimit` allows.
pub(super) fn address_space() -> u64 {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, getrlimit};
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        limits.into_iter().flatten().min().unwrap_or(u64::MAX)
    }
    #[cfg(not(target_os = "linux"))]
    u64::MAX
}
