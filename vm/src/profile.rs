//! Times the calls that the host makes, by function.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::program::FuncId;
use crate::vm::Vm;

const CLOCK_READINGS: u32 = 1000;

type Totals = BTreeMap<FuncId, (u64, Duration)>;

#[derive(Default)]
pub(crate) struct Profile {
    running: AtomicBool,
    totals: Mutex<Totals>,
}

impl Profile {
    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.totals.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.running.load(Ordering::Relaxed)
    }

    #[cold]
    pub fn time<T>(&self, func: FuncId, call: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let outcome = call();
        let (time, mut totals) = (started.elapsed(), self.totals());
        let total = totals.entry(func).or_default();
        *total = (total.0 + 1, total.1 + time);
        outcome
    }
}

impl Vm {
    /// Runs `work`, and tells how often and for how long it called each function, less the time of reading the clock.
    pub fn profile<T>(&self, work: impl FnOnce() -> T) -> (T, Vec<(FuncId, u64, Duration)>) {
        let profile = &self.code.image.profile;
        let reading = (0..CLOCK_READINGS).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        profile.running.store(true, Ordering::Relaxed);
        let outcome = work();
        profile.running.store(false, Ordering::Relaxed);
        let net = |(func, (calls, time)): (FuncId, (u64, Duration))| {
            (func, calls, time.saturating_sub(reading.mul_f64(calls as f64)).max(Duration::from_nanos(calls)))
        };
        (outcome, std::mem::take(&mut *profile.totals()).into_iter().map(net).collect())
    }
}
