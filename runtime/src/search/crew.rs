//! Threads that each do their part of a task, many thousand times a second.

use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Waking a thread takes longer than most waits, so a thread spins for this long first.
const SPIN: Duration = Duration::from_micros(200);

/// Model code needs as much stack on a helper as on the main thread.
const STACK_BYTES: usize = 8 << 20;

/// Where a thread gets a task and the crew's size, and where it says that it is done.
type Helper<T> = (Sender<(T, usize)>, Receiver<()>, JoinHandle<()>);

/// The helpers of the thread that made it. They end when it is dropped.
pub(super) struct Crew<T> {
    helpers: Vec<Helper<T>>,
}

impl<T: Copy + Send + 'static> Crew<T> {
    /// Starts members 1 to `size - 1`, or as many as the system allows. The caller is member 0.
    /// `work` takes a task, the member's number and the crew's size.
    pub fn start(size: usize, work: impl Fn(T, usize, usize) + Clone + Send + 'static) -> Self {
        let start_helper = |member| {
            let ((give, tasks), (report, done), work) = (channel(), channel(), work.clone());
            let serve = move || {
                while let Some((task, size)) = receive(&tasks) {
                    work(task, member, size);
                    let _ = report.send(());
                }
            };
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(serve).ok()?;
            Some((give, done, thread))
        };
        Self { helpers: (1..size).map_while(start_helper).collect() }
    }

    pub fn size(&self) -> usize {
        self.helpers.len() + 1
    }

    /// Has every helper do `task` while the caller does `own_part`.
    pub fn run(&self, task: T, own_part: impl FnOnce()) {
        for (give, ..) in &self.helpers {
            give.send((task, self.size())).expect("a helper thread panicked");
        }
        own_part();
        for (_, done, _) in &self.helpers {
            receive(done).expect("a helper thread panicked");
        }
    }
}

impl<T> Drop for Crew<T> {
    fn drop(&mut self) {
        for (give, _, thread) in self.helpers.drain(..) {
            drop(give);
            let _ = thread.join();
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
