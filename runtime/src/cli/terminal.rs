//! Standard output and error, and the progress line.

use std::fmt::Display;
use std::io::{self, Write, stderr, stdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

pub(super) use super::signals::interrupt;
use crate::explore::Progress;

/// A shorter run shows no progress.
const QUIET_FOR: Duration = Duration::from_millis(300);

static PROGRESS_LINES: OnceLock<MultiProgress> = OnceLock::new();
static HAS_LOST_RESULTS: AtomicBool = AtomicBool::new(false);

/// Prints a line of results.
pub(super) fn say(line: impl Display) {
    check_written(above_progress(|| writeln!(stdout(), "{line}")));
}

/// Reports the first failed write of results. A reader that has gone away, as after `| head`, is
/// no error.
pub(super) fn check_written(outcome: io::Result<()>) {
    if let Err(error) = outcome
        && error.kind() != io::ErrorKind::BrokenPipe
        && !HAS_LOST_RESULTS.swap(true, Relaxed)
    {
        note(format_args!("error: cannot write to standard output: {error}"));
    }
}

pub(super) fn has_lost_results() -> bool {
    HAS_LOST_RESULTS.load(Relaxed)
}

/// Prints a diagnostic, unless it is empty.
pub(super) fn note(text: impl Display) {
    let text = text.to_string();
    if !text.is_empty() {
        above_progress(|| _ = stderr().write_all(format!("{text}\n").as_bytes()));
    }
}

fn above_progress<T>(print: impl FnOnce() -> T) -> T {
    match PROGRESS_LINES.get() {
        Some(lines) => lines.suspend(print),
        None => print(),
    }
}

pub(super) fn styles_notes() -> bool {
    console::colors_enabled_stderr()
}

pub(super) fn styles_results() -> bool {
    console::colors_enabled()
}

/// Shows an exploration's progress on a terminal, until it is dropped.
pub(super) fn progress_line(machine: &str) -> Arc<dyn Fn(Progress) + Send + Sync> {
    let (machine, start, line) = (machine.to_owned(), Instant::now(), OnceLock::new());
    Arc::new(move |progress| {
        if start.elapsed() < QUIET_FOR {
            return;
        }
        let line = line.get_or_init(|| {
            let style = ProgressStyle::with_template("{spinner} {wide_msg}").expect("it is well formed");
            let line = ProgressBar::new_spinner().with_style(style);
            let lines = PROGRESS_LINES.get_or_init(MultiProgress::new);
            lines.add(line.with_finish(ProgressFinish::AndClear))
        });
        let rate = progress.counts.states as f64 / start.elapsed().as_secs_f64();
        line.set_message(format!(
            "{machine}: {} states ({}/s), {} waiting, depth {}, {}",
            HumanCount(progress.counts.states),
            HumanCount(rate as u64),
            HumanCount(progress.waiting),
            progress.depth,
            HumanBytes(progress.memory),
        ));
        line.tick();
    })
}

/// `1 state`, `2,000 states`.
pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
