//! A thread that prepares code while the program runs. It lives only as long as it has jobs.
//!
//! No result depends on a job, and nobody waits for one that has not begun: whoever needs that work
//! sooner does it instead. So a job holds weak references, and does nothing once its VM is gone.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

use crate::options::{Engine, Options};

/// As much as a thread that runs model code has, since that could do the same jobs.
const STACK_BYTES: usize = 8 << 20;

static HAS_SPARE_CORE: LazyLock<bool> =
    LazyLock::new(|| thread::available_parallelism().is_ok_and(|cores| cores.get() > 1));

type Job = Box<dyn FnOnce() + Send>;

#[derive(Clone, Default)]
pub(crate) struct Background(Arc<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    has_thread: bool,
}

impl Background {
    pub fn if_allowed(options: &Options) -> Option<Background> {
        (options.compiles_in_background && options.engine == Engine::Auto).then(Background::default)
    }

    /// Whether it would run beside its caller. The first answer takes a while.
    pub fn is_useful(&self) -> bool {
        *HAS_SPARE_CORE
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Jobs run in the order given. They are dropped if the system has no thread to spare.
    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        let mut queue = self.queue();
        if !queue.has_thread {
            let (this, thread) = (self.clone(), thread::Builder::new().name("mvm-compile".into()));
            queue.has_thread = thread.stack_size(STACK_BYTES).spawn(move || this.serve()).is_ok();
        }
        if queue.has_thread {
            queue.jobs.push_back(Box::new(job));
        }
    }

    /// A job that only guesses at what will be wanted should then give way.
    pub fn has_waiting_jobs(&self) -> bool {
        !self.queue().jobs.is_empty()
    }

    fn serve(&self) {
        std::iter::from_fn(|| self.next_job()).for_each(|job| job());
    }

    fn next_job(&self) -> Option<Job> {
        let mut queue = self.queue();
        queue.has_thread = !queue.jobs.is_empty();
        queue.jobs.pop_front()
    }
}
