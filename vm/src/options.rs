//! What a host decides about a run.

use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Engine {
    /// Interprets, and compiles what gets hot.
    #[default]
    Auto,
    Interp,
    /// Compiles each function at its first call. Where there is no JIT, it interprets.
    Jit,
}

/// What one call from the host may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// Nested calls.
    pub depth: u32,
    /// Calls and loop iterations.
    pub fuel: u64,
    /// Bytes allocated since the last restore.
    pub arena_bytes: usize,
}

impl Limits {
    /// The same with some fields changed: `.with(|limits| limits.fuel = 1000)`.
    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { depth: 512, fuel: 100_000_000, arena_bytes: 1 << 30 }
    }
}

/// Takes what a model writes to `Console`.
pub type Console = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone, Default)]
pub struct Options {
    pub engine: Engine,
    /// Lets `Engine::Auto` compile on a thread of its own.
    pub compiles_in_background: bool,
    pub limits: Limits,
    /// `DateTime.Now` in ticks. Without it the clock is read, once.
    pub now: Option<i64>,
    pub seed: u64,
    /// Without one, the output is dropped.
    pub console: Option<Console>,
}
