//! The threads on which a command works.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::channel;
use std::thread::{Builder, scope};

/// As much as the main thread has on Linux and macOS.
const STACK_BYTES: usize = 8 << 20;

/// On Windows the main thread has only 1 MB, so that the VM would switch stacks at every call.
pub(super) fn with_full_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    if !cfg!(windows) {
        return work();
    }
    scope(|scope| match Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

/// Gives each machine its share of `threads`, and reports on them in the order of `names`.
pub(super) fn in_parallel<T: Send>(
    names: &[String],
    threads: usize,
    explore: impl Fn(&str, usize) -> T + Sync,
    mut report: impl FnMut(&str, T),
) {
    let workers = threads.min(names.len());
    let (next, (finish, finished)) = (AtomicUsize::new(0), channel());
    scope(|scope| {
        for _ in (0..workers).filter(|_| workers > 1) {
            let (finish, next, explore) = (finish.clone(), &next, &explore);
            let work = move || {
                let claims = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                for index in claims.take_while(|&index| index < names.len()) {
                    let _ = finish.send((index, explore(&names[index], threads / workers)));
                }
            };
            // What no worker takes on is explored below.
            let _ = Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        }
        drop(finish);
        let mut early = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            while !early.contains_key(&index)
                && let Ok((index, outcome)) = finished.recv()
            {
                early.insert(index, outcome);
            }
            report(name, early.remove(&index).unwrap_or_else(|| explore(name, threads)));
        }
    });
}
