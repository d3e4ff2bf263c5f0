//! Warnings, which `--strict` turns into a finding.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mvm_compiler::diagnostic::Severity;
use serde::{Deserialize, Serialize};

use super::{Exit, terminal};
use crate::Report;

static IS_STRICT: AtomicBool = AtomicBool::new(false);
static HAS_WARNED: AtomicBool = AtomicBool::new(false);

/// A warning or a note, as it is printed.
#[derive(Serialize, Deserialize)]
pub(super) struct Rendered {
    pub text: String,
    pub is_warning: bool,
}

pub(super) fn rendered(report: &Report, styled: bool) -> Vec<Rendered> {
    let each = report.diagnostics.iter();
    each.map(|it| Rendered {
        text: it.render(&report.sources, styled),
        is_warning: it.severity() == Severity::Warning,
    })
    .collect()
}

pub(super) fn make_strict() {
    IS_STRICT.store(true, Relaxed);
}

/// Hears that a warning has been given, if `is_warning`.
pub(super) fn count(is_warning: bool) {
    HAS_WARNED.fetch_or(is_warning, Relaxed);
}

pub(super) fn count_all(report: &Report) {
    count(report.diagnostics.iter().any(|diagnostic| diagnostic.severity() == Severity::Warning));
}

/// How a command ends that would otherwise end with `exit`.
pub(super) fn apply_to(exit: Exit) -> Exit {
    if exit >= Exit::Finding || !(IS_STRICT.load(Relaxed) && HAS_WARNED.swap(false, Relaxed)) {
        return exit;
    }
    terminal::note("error: there are warnings, and --strict is set");
    Exit::Finding
}
