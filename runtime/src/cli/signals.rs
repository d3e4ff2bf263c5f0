//! Ctrl-C, and the other signals that end a command.

use std::sync::OnceLock;

use crate::explore::Cancel;
use crate::testing;

/// What the first signal cancels. The second ends the process, and its adapter, at once.
pub(super) fn interrupt() -> &'static Cancel {
    static INTERRUPT: OnceLock<Cancel> = OnceLock::new();
    INTERRUPT.get_or_init(|| {
        let cancel = Cancel::default();
        let own = cancel.clone();
        let handler = move || match own.is_cancelled() {
            true => testing::exit_with_adapters(3),
            false => own.cancel(),
        };
        // Without a handler, Ctrl-C only ends the process sooner.
        sparing_nohup(|| _ = ctrlc::set_handler(handler));
        cancel
    })
}

/// Lets `install` set its handlers, but goes on ignoring hang-ups if the process was started so.
#[cfg(unix)]
#[expect(unsafe_code)]
fn sparing_nohup(install: impl FnOnce()) {
    use nix::sys::signal::{SigHandler, SigSet, Signal, signal};

    // SAFETY: to ignore a signal runs no code, and the earlier handler is only looked at.
    let ignore = || unsafe { signal(Signal::SIGHUP, SigHandler::SigIgn) };
    // A hang-up that comes in between waits, and ignoring it then discards it.
    let hang_up = SigSet::from(Signal::SIGHUP);
    let _ = hang_up.thread_block();
    let was_ignored = matches!(ignore(), Ok(SigHandler::SigIgn));
    install();
    if was_ignored {
        let _ = ignore();
    }
    let _ = hang_up.thread_unblock();
}

#[cfg(not(unix))]
fn sparing_nohup(install: impl FnOnce()) {
    install();
}
