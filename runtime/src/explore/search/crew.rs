//! Threads that each do their part of a task, many thousand times a second.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::Scope;
use std::time::{Duration, Instant};

/// Waking a thread takes longer than most waits, so a thread spins for this long first.
const SPIN: Duration = Duration::from_micros(200);

/// Model code needs as much stack on a helper as on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// The helpers of the thread that made it. They end when it is dropped.
pub(super) struct Crew<T> {
    helpers: Vec<(Sender<T>, Receiver<()>)>,
}

impl<T: Copy + Send> Crew<T> {
    /// Starts members 1 to `size - 1`, or as many as the system allows. The caller is member 0.
    pub fn start<'scope>(
        scope: &'scope Scope<'scope, '_>,
        size: usize,
        work: &'scope (impl Fn(T, usize) + Sync),
    ) -> Self
    where
        T: 'scope,
    {
        let start_helper = |member| {
            let (give, tasks) = channel();
            let (report, done) = channel();
            let serve = move || {
                while let Some(task) = receive(&tasks) {
                    work(task, member);
                    let _ = report.send(());
                }
            };
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            builder.spawn_scoped(scope, serve).ok()?;
            Some((give, done))
        };
        Self { helpers: (1..size).map_while(start_helper).collect() }
    }

    pub fn size(&self) -> usize {
        self.helpers.len() + 1
    }

    /// Has every helper do `task` while the caller does `own_part`.
    pub fn run(&self, task: T, own_part: impl FnOnce()) {
        for (give, _) in &self.helpers {
            give.send(task).expect("a helper thread panicked");
        }
        own_part();
        for (_, done) in &self.helpers {
            receive(done).expect("a helper thread panicked");
        }
    }
}

fn receive<T>(messages: &Receiver<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match messages.try_recv() {
            Ok(message) => return Some(message),
            Err(TryRecvError::Empty) if start.elapsed() < SPIN => std::hint::spin_loop(),
            Err(_) => return messages.recv().ok(),
        }
    }
}
