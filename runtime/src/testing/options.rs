//! The settings of a test run.

use std::time::{Duration, Instant};

use mvm_compiler::cord::Switches;

use crate::explore::Cancel;

/// How often a wait looks whether the run was interrupted.
pub(super) const INTERRUPT_INTERVAL: Duration = Duration::from_millis(50);

/// The settings of a test run. [`Options::of`] reads them from a machine's switches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// How long to wait for an event before making a call, and at the end of a test.
    pub proceed_timeout: Duration,
    /// How long to wait for an event when nothing else can happen.
    pub quiescence_timeout: Duration,
    /// How long an adapter process may take to answer. Unless set: the quiescence time-out, but
    /// at least ten seconds.
    pub reply_timeout: Option<Duration>,
    /// The longest line that an adapter process may write, in bytes.
    pub max_message: usize,
    /// Decides the tester's choices. The model's own come from the switch `RandomSeed`.
    pub seed: u64,
    /// Ends an on-the-fly run. With none of the three limits, full coverage or 30 s end it.
    pub max_time: Option<Duration>,
    /// On the fly: the most steps of the whole run.
    pub max_steps: Option<u64>,
    /// On the fly: the most tests of the whole run.
    pub max_tests: Option<u64>,
    /// The calls, returns and events after which an on-the-fly test makes for an accepting state.
    /// Unless set, it varies.
    pub test_length: Option<u64>,
    /// An on-the-fly test goes on for at least so many steps, even past full coverage.
    pub min_test_length: u64,
    /// The chance in percent that an on-the-fly test ends early, at each accepting state.
    pub end_chance: u64,
    /// Whether an on-the-fly test may end where only events are possible without waiting the
    /// quiescence time-out for one.
    pub may_end_before_events: bool,
    /// How long after its time limit an on-the-fly run may take to reach an accepting state.
    pub grace_period: Option<Duration>,
    /// An on-the-fly run that covers fewer requirements is inconclusive.
    pub min_requirements: u64,
    /// How often each case of a suite runs.
    pub runs: u64,
    /// Whether a suite's first failure skips its other cases.
    pub fail_fast: bool,
    /// After a suite's cases, steering ends once it has covered nothing new for so long.
    pub steering_time: Duration,
    /// The time for shortening a failing trace; zero reports it as it was found.
    pub shrink_time: Duration,
    /// Ends the run with what was found so far.
    pub cancel: Cancel,
}

impl Options {
    /// The same with some fields changed: `.with(|options| options.seed = 7)`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// The options that a machine's switches set.
    pub fn of(switches: &Switches) -> Self {
        Self {
            proceed_timeout: Duration::from_millis(switches.proceed_control_timeout),
            quiescence_timeout: Duration::from_millis(switches.quiescence_timeout),
            reply_timeout: None,
            max_message: 16 << 20,
            seed: switches.random_seed as u64,
            max_time: switches.on_the_fly_timeout.map(Duration::from_millis),
            max_steps: None,
            max_tests: switches.on_the_fly_maximum_experiment_count,
            test_length: (switches.path_depth_bound).filter(|_| switches.is_set("PathDepthBound")),
            min_test_length: switches.on_the_fly_minimum_path_depth.unwrap_or(0),
            end_chance: match switches.is_set("OnTheFlyRandomAccept") {
                true => switches.on_the_fly_random_accept,
                false => 0,
            },
            may_end_before_events: switches.on_the_fly_allow_ending_at_event_states,
            grace_period: switches.on_the_fly_grace_period.map(Duration::from_millis),
            min_requirements: switches.on_the_fly_minimum_requirement_count.unwrap_or(0),
            runs: switches.re_runs.max(1),
            fail_fast: false,
            steering_time: Duration::from_secs(5),
            shrink_time: Duration::from_secs(20),
            cancel: Cancel::default(),
        }
    }

    pub(super) fn reply_limit(&self) -> Duration {
        let usual = self.quiescence_timeout.max(Duration::from_secs(10));
        self.reply_timeout.unwrap_or(usual)
    }
}

/// The moment `timeout` from now. A time-out of ages would overflow the clock, so it is cut.
pub(super) fn after(timeout: Duration) -> Instant {
    Instant::now() + timeout.min(Duration::from_secs(u32::MAX.into()))
}
