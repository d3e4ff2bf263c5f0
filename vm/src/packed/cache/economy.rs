//! Decides by the clock whether the cache is used, and how much may be spent on filling it.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

/// What the cache goes by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clock {
    #[default]
    Real,
    /// Times are made up from the work done, so a run on one thread repeats exactly. They make the
    /// cache pay from the first states on, and each of its answers is held against the rules.
    Simulated,
}

/// What the simulated clock charges for a state without and with the cache, and for learning.
const SIMULATED_COSTS: [Duration; 2] = [Duration::from_millis(4), Duration::from_millis(1)];
const SIMULATED_LEARNING: Duration = Duration::from_micros(100);

/// About what tracing one move takes, in nanoseconds.
const TRACING_TIME: f64 = 500.0;
/// Learning may take all the time that the cache has saved, and a share of that spent expanding.
/// The share grows with what a state costs beyond the nanoseconds that it would with the cache.
const LEARNING_SHARES: RangeInclusive<f64> = 0.08..=0.5;
const CACHED_COST: f64 = 120.0;
/// So a short run learns nothing.
const FIRST_ALLOWANCE: f64 = -6e6;

/// A round is timed as a whole, and has at least this much work.
const ROUND: Duration = Duration::from_micros(400);
const ROUND_STATES: usize = 64;
/// The way that seems slower is tried again for one round in so many.
const ROUNDS_BETWEEN_TRIALS: u64 = 40;

#[derive(Clone, Default)]
pub(in crate::packed) struct Economy {
    clock: Clock,
    /// Nanoseconds for a state without and with the cache, not counting learning.
    costs: [Option<f64>; 2],
    uses_cache: bool,
    has_learnt: bool,
    /// Nanoseconds that learning may still take.
    allowance: f64,
    rounds: u64,
    round: Round,
}

#[derive(Clone, Default)]
struct Round {
    states: usize,
    time: Duration,
    learning: Duration,
}

impl Economy {
    pub fn new(clock: Clock) -> Economy {
        Economy { clock, ..Economy::default() }
    }

    /// When some work starts, if the clock is real.
    pub fn now(&self) -> Option<Instant> {
        (self.clock == Clock::Real).then(Instant::now)
    }

    #[inline(always)]
    pub fn is_audited(&self) -> bool {
        self.clock == Clock::Simulated
    }

    /// After how many states moves are first grouped.
    pub(super) fn first_grouping(&self) -> u64 {
        if self.is_audited() { 4 } else { 1 << 10 }
    }

    #[inline(always)]
    pub(super) fn uses_cache(&self) -> bool {
        self.uses_cache
    }

    #[inline(always)]
    pub(super) fn may_learn(&self) -> bool {
        FIRST_ALLOWANCE + self.allowance > 0.0
    }

    #[cold]
    pub(super) fn learn<T>(&mut self, work: impl FnOnce(&Economy) -> T) -> T {
        let started = self.now();
        let outcome = work(self);
        let time = started.map_or(SIMULATED_LEARNING, |started| started.elapsed());
        self.has_learnt = true;
        self.round.learning += time;
        self.allowance -= time.as_nanos() as f64;
        outcome
    }

    /// How many entries of a group are worth making, where so many states with so many moves have
    /// been met. Twice as many are likely to come.
    pub(super) fn worthwhile_entries(&self, states: u64, moves: usize) -> usize {
        let move_time = self.costs[0].unwrap_or(0.0) / moves as f64;
        (2.0 * states as f64 * move_time / TRACING_TIME) as usize
    }

    /// Hears that some states have been expanded since `started`.
    pub(super) fn record(&mut self, states: usize, started: Option<Instant>) {
        self.round.states += states;
        self.round.time = match started {
            Some(started) => self.round.time + started.elapsed(),
            None => {
                SIMULATED_COSTS[usize::from(self.uses_cache)] * self.round.states as u32 + self.round.learning
            }
        };
        let is_short = self.round.states < ROUND_STATES && !self.is_audited();
        if self.round.time < ROUND + self.round.learning || is_short {
            return;
        }
        let Round { states, time, learning } = std::mem::take(&mut self.round);
        let (states, time) = (states as f64, time.saturating_sub(learning).as_nanos() as f64);
        let latest = time / states;
        let cost = self.costs[usize::from(self.uses_cache)].get_or_insert(latest);
        // A round in which code was compiled, or the thread had no processor, is too slow to say much.
        *cost = ((3.0 * *cost + latest.min(1.5 * *cost)) / 4.0).min(1.25 * latest);
        let [plain, cached] = self.costs.map(|cost| cost.unwrap_or(0.0));
        let saved = if self.uses_cache { (plain - cached).max(0.0) * states } else { 0.0 };
        let share =
            ((1.0 - CACHED_COST / plain) / 2.0).clamp(*LEARNING_SHARES.start(), *LEARNING_SHARES.end());
        self.allowance += share * time + saved;
        self.rounds += u64::from(self.has_learnt);
        // The cache must be used to be filled, so it wins a tie.
        self.uses_cache = self.has_learnt && (cached < 1.05 * plain) != self.is_trial();
    }

    /// Trials come more often at first, while the code is still getting faster.
    fn is_trial(&self) -> bool {
        match self.rounds {
            early @ ..ROUNDS_BETWEEN_TRIALS => early > 2 && early.is_power_of_two(),
            late => late.is_multiple_of(ROUNDS_BETWEEN_TRIALS),
        }
    }
}
