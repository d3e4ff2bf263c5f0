//! Spreads independent work, such as reading and parsing files, over the cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Fewer items than this for each thread do not pay for starting it.
const ITEMS_PER_THREAD: usize = 16;

/// The result of `work` for each item, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let threads = match items.len() / ITEMS_PER_THREAD {
        0 | 1 => return items.iter().map(work).collect(),
        useful => thread::available_parallelism().map_or(1, usize::from).min(useful),
    };
    let next = AtomicUsize::new(0);
    let take_items = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let done = indices.map_while(|index| Some((index, work(items.get(index)?))));
        done.collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A thread that the system refuses only leaves more for the others.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_items).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = take_items();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
