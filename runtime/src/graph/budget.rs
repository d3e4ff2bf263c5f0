//! The limits on time and memory under which a graph is transformed or written.

use std::cell::{Cell, RefCell};

/// Work between two looks at the clock. A unit is about one step of a graph.
const WORK_PER_LOOK: usize = 1 << 15;

/// Growth between two measurements of memory.
const BYTES_PER_LOOK: usize = 4 << 20;

/// Why work on a graph was given up: the name of a limit, such as `memory`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped by {0}")]
pub struct Stopped(pub &'static str);

/// Tells whether work may go on and allocate so many bytes, which may be none.
type Guard = Box<dyn FnMut(usize) -> Result<(), Stopped>>;

/// Counts work and growth, and asks a guard now and then whether to go on. Small jobs end before
/// it first asks. `explore::Options::budget` makes one.
pub struct Budget {
    guard: RefCell<Guard>,
    work: Cell<usize>,
    bytes: Cell<usize>,
}

impl Budget {
    pub(crate) fn new(guard: impl FnMut(usize) -> Result<(), Stopped> + 'static) -> Self {
        Self { guard: RefCell::new(Box::new(guard)), work: Cell::new(0), bytes: Cell::new(0) }
    }

    /// One that never stops the work.
    pub fn unlimited() -> Self {
        Self::new(|_| Ok(()))
    }

    /// The same limits, with one cause for all of them.
    #[cfg(feature = "cli")]
    pub(crate) fn blaming(self, cause: Stopped) -> Self {
        let mut guard = self.guard.into_inner();
        Self::new(move |bytes| guard(bytes).map_err(|_| cause))
    }

    /// The result of a job that only a budget could stop.
    pub(crate) fn waived<T>(job: impl FnOnce(&Self) -> Result<T, Stopped>) -> T {
        job(&Self::unlimited()).expect("an unlimited budget stops nothing")
    }

    /// Notes work that takes no memory.
    #[inline]
    pub(crate) fn work(&self, units: usize) -> Result<(), Stopped> {
        self.work.set(self.work.get() + units);
        if self.work.get() < WORK_PER_LOOK { Ok(()) } else { self.ask(0) }
    }

    /// Notes memory that is about to be filled, and the work of that.
    #[inline]
    pub(crate) fn allocate(&self, bytes: usize) -> Result<(), Stopped> {
        self.bytes.set(self.bytes.get() + bytes);
        if self.bytes.get() < BYTES_PER_LOOK { self.work(1) } else { self.ask(self.bytes.take()) }
    }

    /// Notes one more entry for a hash table. A full one moves at once to twice the room.
    #[inline]
    pub(crate) fn insert(&self, entry_bytes: usize, length: usize, capacity: usize) -> Result<(), Stopped> {
        self.allocate(if length < capacity { entry_bytes } else { entry_bytes * length * 5 / 2 })
    }

    #[cold]
    fn ask(&self, bytes: usize) -> Result<(), Stopped> {
        self.work.set(0);
        self.guard.borrow_mut()(bytes)
    }
}
